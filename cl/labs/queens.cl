/* Counts the ways to place n queens so that none attacks another.

   Every way to put a queen in each of the first three rows, legal or not, is a task: n^3 in all.
   Work-items take every Gth task, so any G is right, and finish it by backtracking on a private
   board. OpenCL has no recursion, so the board is also the stack. `counts` has G elements. */

#define MAX_N 32
#define TASK_ROWS 3

/* board[r] is the column of the queen in row r. */
bool is_safe(const int *board, int row)
{
    for (int above = 0; above < row; above++) {
        int apart = abs(board[above] - board[row]);
        if (apart == 0 || apart == row - above) {
            return false;
        }
    }
    return true;
}

/* The task's digits, in base n, are the columns. */
bool place_task(int *board, int n, int rows, uint task)
{
    for (int row = 0; row < rows; row++, task /= n) {
        board[row] = task % n;
        if (!is_safe(board, row)) {
            return false;
        }
    }
    return true;
}

ulong count_completions(int *board, int n, int first_row)
{
    if (first_row == n) {
        return 1;
    }
    ulong found = 0;
    int row = first_row;
    board[row] = -1;
    while (row >= first_row) {
        if (++board[row] == n) {
            row--;
        } else if (is_safe(board, row)) {
            if (row == n - 1) {
                found++;
            } else {
                board[++row] = -1;
            }
        }
    }
    return found;
}

kernel void queens(int n, global ulong *counts)
{
    if (n > MAX_N) {
        if (get_global_id(0) == 0) {
            printf("Nothing was counted: n must be at most %d.\n", MAX_N);
        }
        return;
    }
    int board[MAX_N];
    int rows = min(n, TASK_ROWS);
    uint tasks = 1;
    for (int row = 0; row < rows; row++) {
        tasks *= n;
    }
    ulong found = 0;
    for (size_t task = get_global_id(0); task < tasks; task += get_global_size(0)) {
        if (place_task(board, n, rows, task)) {
            found += count_completions(board, n, rows);
        }
    }
    counts[get_global_id(0)] = found;
}
