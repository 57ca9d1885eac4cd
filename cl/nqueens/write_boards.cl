/* Turns the boards that a search has just found into the bytes of the output.

   A work-item writes one board. Every solution uses each column once, so all take the same number
   of bytes, and each work-item knows where to write without asking the others. The search skips
   mirror images, so odd work-items write the mirror image of their neighbour's board.

   Where one board of each class is wanted, most are dropped, and the rest claim their places from
   an atomic counter. */
#include "nqueens/counters.cl"

#define MAX_N 32

/* As board_format in formats.h. */
enum { ROWS, BOARD, BINARY, CSV };

/* Whether `image`, flipped as `flips` says, comes before `board` in dictionary order. */
bool precedes(const uchar *image, uint flips, const uchar *board, uint n)
{
    for (uint r = 0; r < n; r++) {
        uint column = image[flips & 1 ? n - 1 - r : r];
        column = flips & 2 ? n - 1 - column : column;
        if (column != board[r]) {
            return column < board[r];
        }
    }
    return false;
}

bool is_first_of_class(__global const uchar *found, uint n)
{
    uchar board[MAX_N];
    uchar transposed[MAX_N];
    for (uint r = 0; r < n; r++) {
        board[r] = found[r];
        transposed[found[r]] = r;
    }
    for (uint flips = 0; flips < 4; flips++) {
        if (precedes(board, flips, board, n) || precedes(transposed, flips, board, n)) {
            return false;
        }
    }
    return true;
}

/* Writes one row's share of a board, and returns where the next row's goes. */
__global uchar *write_row(__global uchar *out, uint format, uint column, uint n, bool last)
{
    if (format == BINARY) {
        *out++ = column;
    } else if (format == BOARD) {
        for (uint c = 0; c < n; c++) {
            *out++ = c == column ? 'Q' : '.';
            *out++ = c == n - 1 ? '\n' : ' ';
        }
        if (last) {
            *out++ = '\n';
        }
    } else {
        if (column >= 10) {
            *out++ = '0' + column / 10;
        }
        *out++ = '0' + column % 10;
        *out++ = last ? '\n' : format == CSV ? ',' : ' ';
    }
    return out;
}

/* `images` is 2 to add the mirror images, else 1. */
__kernel void write_boards(uint n, uint format, uint board_bytes, uint images, uint unique,
                           __global counters *shared, __global const uint *found, uint room,
                           __global uchar *output)
{
    uint slot = get_global_id(0);
    uint source = slot / images;
    if (source >= room || source >= shared->claimed) {
        return;
    }
    __global const uchar *board = (__global const uchar *)(found + source * ((n + 3) / 4));
    bool mirrored = slot % images;
    if (unique) {
        if (!is_first_of_class(board, n)) {
            return;
        }
        slot = atomic_inc(&shared->kept);
    }
    __global uchar *out = output + slot * board_bytes;
    for (uint r = 0; r < n; r++) {
        out = write_row(out, format, mirrored ? n - 1 - board[r] : board[r], n, r == n - 1);
    }
}
