#include "workloads/nqueens/reference.h"

#include "workloads/nqueens/search.h"
#include <string.h>

enum { SYMMETRIES = 8, ROWS_BETWEEN_REPORTS = 1 << 22, ROWS_THAT_SHOW_PROGRESS = 4 };

bool board_is_solution(const uint8_t *board, unsigned n)
{
    uint64_t columns = 0;
    uint64_t rising = 0;
    uint64_t falling = 0;
    for (unsigned row = 0; row < n; row++) {
        if (board[row] >= n) {
            return false;
        }
        uint64_t queen = UINT64_C(1) << board[row];
        if ((columns & queen) || (rising & queen << row) || (falling & queen << (n - 1 - row))) {
            return false;
        }
        columns |= queen;
        rising |= queen << row;
        falling |= queen << (n - 1 - row);
    }
    return true;
}

bool board_is_first_of_class(const uint8_t *board, unsigned n)
{
    for (unsigned symmetry = 1; symmetry < SYMMETRIES; symmetry++) {
        uint8_t image[SEARCH_MAX_N];
        for (unsigned row = 0; row < n; row++) {
            unsigned y = symmetry & 1 ? n - 1 - row : row;
            unsigned x = symmetry & 2 ? n - 1 - board[row] : board[row];
            image[symmetry & 4 ? x : y] = (uint8_t)(symmetry & 4 ? y : x);
        }
        if (memcmp(image, board, n) < 0) {
            return false;
        }
    }
    return true;
}

uint64_t board_hash(const uint8_t *board, unsigned n)
{
    uint64_t hash = 1;
    for (unsigned row = 0; row < n; row++) {
        hash = (hash + board[row]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

typedef struct walk {
    clkit_job *job;
    unsigned n;
    bool unique;
    uint64_t limit;
    uint8_t board[SEARCH_MAX_N];
    uint64_t rows_entered;
    board_tally tally;
    clkit_status status;
} walk;

static clkit_status report_progress(const walk *self)
{
    double share = 0;
    for (unsigned row = ROWS_THAT_SHOW_PROGRESS; row-- > 0;) {
        share = (share + self->board[row]) / self->n;
    }
    double count = (double)self->tally.count;
    double expected = share > 0 ? count / share : 0;
    return job_progress(self->job, count,
                        expected < (double)self->limit ? expected : (double)self->limit,
                        "reference boards");
}

/* Returns false once the walk should end. */
static bool fill_row(walk *self, unsigned row, uint64_t unused, uint64_t left, uint64_t right)
{
    if (row == self->n) {
        if (!self->unique || board_is_first_of_class(self->board, self->n)) {
            self->tally.count++;
            self->tally.hash_sum += board_hash(self->board, self->n);
        }
        return self->tally.count < self->limit;
    }
    if (++self->rows_entered % ROWS_BETWEEN_REPORTS == 0) {
        self->status = report_progress(self);
        if (self->status != CLKIT_OK) {
            return false;
        }
    }
    for (uint64_t safe = unused & ~(left | right); safe; safe &= safe - 1) {
        uint64_t queen = safe & -safe;
        self->board[row] = (uint8_t)__builtin_ctzll(queen);
        if (!fill_row(self, row + 1, unused ^ queen, (left | queen) << 1, (right | queen) >> 1)) {
            return false;
        }
    }
    return true;
}

clkit_status queens_reference(clkit_job *job, unsigned n, bool unique, uint64_t limit,
                              board_tally *tally)
{
    walk self = {.job = job, .n = n, .unique = unique, .limit = limit};
    fill_row(&self, 0, (UINT64_C(1) << n) - 1, 0, 0);
    *tally = self.tally;
    return self.status;
}
