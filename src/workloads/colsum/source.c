#include "workloads/colsum/source.h"

#include "base/arithmetic.h"
#include "device/device.h"
#include "io/array/matrix_market.h"
#include "job/table_input.h"
#include "workloads/colsum/fill.h"
#include <inttypes.h>

/* Each launch on a CPU wakes a thread for every core, which takes 16 cores as long as reading 2 MiB
   of text. So with many cores a long file gets larger pieces, though still some for each core.
   Beyond 16 MiB they cost memory and gain little. */
static uint64_t text_piece_bytes(const matrix_source *self)
{
    uint64_t largest = min_u64(parallel_cores(), 16) * MIB;
    return max_u64(8 * MIB, min_u64(self->file.size / 16, largest));
}

/* Small enough for flat memory, and for a launch to take a tenth of a second at most. */
static uint64_t piece_bytes(const matrix_source *self, const clkit_device *device)
{
    uint64_t usual = device_is_cpu(device) || device->shares_host_memory ? GIB : 4 * GIB;
    if (self->kind == SOURCE_BINARY || self->kind == SOURCE_TEXT) {
        usual = self->kind == SOURCE_BINARY ? 32 * MIB : text_piece_bytes(self);
    }
    uint64_t wanted = self->options->piece_bytes ? self->options->piece_bytes : usual;
    return min_u64(wanted, min_u64(device->max_buffer_bytes, device->global_memory_bytes / 4));
}

static clkit_status take_shape(matrix_source *self, const clkit_device *device, const char *name,
                               const binary_layout *layout)
{
    REQUIRE(layout->rank == 1 || layout->rank == 2, CLKIT_BAD_INPUT,
            "%s has %zu dimensions, but a matrix has 2 and a column 1: reshape it", name,
            layout->rank);
    uint64_t columns = layout->rank == 2 ? layout->shape[1] : 1;
    self->rows = layout->shape[0];
    REQUIRE(columns >= 1 && columns <= MAX_COLUMNS, CLKIT_BAD_INPUT,
            "%s has %" PRIu64 " columns, but must have from 1 to 2^28: reshape or split it", name,
            columns);
    REQUIRE(self->rows <= INT64_MAX / 8 / columns, CLKIT_BAD_INPUT,
            "%s has over 2^60 cells: choose a smaller one", name);
    REQUIRE(layout->type != CLKIT_FLOAT64 || device->fp64, CLKIT_UNSUPPORTED,
            "%s holds float64, which %s lacks: choose another --device, or use float32 or CSV",
            name, device->name);
    self->shape = shape_in_pieces(layout->type, self->rows, columns, piece_bytes(self, device));
    const char *list = self->options->columns;
    return list ? selection_parse(&self->chosen, list, columns, NULL) : CLKIT_OK;
}

static binary_layout layout_of_options(const colsum_options *options)
{
    return (binary_layout){options->type, 2, {options->shape[0], options->shape[1]}};
}

static clkit_status open_array(matrix_source *self, const clkit_device *device)
{
    const clkit_array *array = self->array;
    self->kind = SOURCE_ARRAY;
    return take_shape(
        self, device, self->options->path,
        &(binary_layout){array->type, array->rank, {array->shape[0], array->shape[1]}});
}

static clkit_status open_binary(matrix_source *self, const clkit_device *device)
{
    self->kind = SOURCE_BINARY;
    if (self->options->has_shape) {
        binary_layout layout = layout_of_options(self->options);
        TRY(binary_reader_start(&self->binary, &self->file, &layout));
    } else {
        TRY(binary_reader_start_npy(&self->binary, &self->file));
    }
    TRY(take_shape(self, device, self->file.name, &self->binary.layout));
    /* A lone piece is kept for later runs, by when the file may be gone. */
    self->in_place = device_is_cpu(device) && self->shape.piece_rows < self->rows;
    return CLKIT_OK;
}

static clkit_status open_text(matrix_source *self, const clkit_device *device,
                              const table_options *options)
{
    table_reader *table = &self->table;
    self->kind = SOURCE_TEXT;
    TRY(table_reader_start(table, &self->file, options));
    size_t width = table->layout.width;
    uint64_t rows = max_u64(piece_bytes(self, device) / sizeof(int32_t) / width, 1);
    self->shape = (matrix_shape){CLKIT_INT32, width, rows, choose_fold(rows, width)};
    digit_reader_start(&self->digits, table, &self->shape);
    if (!self->options->columns) {
        return CLKIT_OK;
    }
    TRY(selection_parse(&self->chosen, self->options->columns, width, table->layout.columns));
    for (size_t column = 0; column < width; column++) {
        table->layout.columns[column].use = COLUMN_IGNORED;
    }
    for (size_t i = 0; i < self->chosen.count; i++) {
        table->layout.columns[self->chosen.columns[i]].use = COLUMN_NUMBERS;
    }
    return CLKIT_OK;
}

static clkit_status open_input(matrix_source *self, clkit_job *job)
{
    const colsum_options *options = self->options;
    const clkit_device *device = job->context->device;
    if (!options->path) {
        binary_layout layout = layout_of_options(options);
        self->kind = SOURCE_FILL;
        return take_shape(self, device, "the matrix", &layout);
    }
    self->array = job_bound_array(job, options->path);
    if (self->array) {
        return open_array(self, device);
    }
    TRY(input_file_open(&self->file, options->path));
    if (options->has_shape || input_is_npy(&self->file)) {
        return open_binary(self, device);
    }
    array_request request = {0};
    TRY(job_table_options(job, &request.table));
    if (!input_is_matrix_market(&self->file)) {
        return open_text(self, device, &request.table);
    }
    TRY(array_read_file(&self->file, &request, &self->own_array));
    self->array = self->own_array;
    return open_array(self, device);
}

static clkit_status read_binary(matrix_source *self, piece *next)
{
    if (self->in_place) {
        binary_reader_view(&self->binary, next->rows, &next->view, &next->cells[0]);
        if (next->cells[0]) {
            return CLKIT_OK;
        }
    }
    TRY(piece_use_plane(next, &self->shape, 0));
    return binary_reader_read(&self->binary, next->rows, next->memory[0]);
}

/* Gets the piece after the current one into the host's memory. It may run in the reader thread. */
static clkit_status read_next(matrix_source *self)
{
    piece *next = &self->next;
    if (self->kind == SOURCE_TEXT) {
        return digit_reader_read(&self->digits, next);
    }
    uint64_t first_row = self->first_row + self->current.rows;
    next->rows = min_u64(self->shape.piece_rows, self->rows - first_row);
    next->last = first_row + next->rows == self->rows;
    if (next->rows > 0 && self->kind == SOURCE_ARRAY) {
        next->cells[0] = (const char *)self->array->data + shape_bytes(&self->shape, first_row);
    } else if (next->rows > 0 && self->kind == SOURCE_BINARY) {
        return read_binary(self, next);
    }
    return CLKIT_OK;
}

static void *read_in_thread(void *source)
{
    matrix_source *self = source;
    self->read_status = read_next(self);
    if (self->read_status != CLKIT_OK) {
        text_printf(&self->read_failure, "%s", clkit_error_message());
    }
    return NULL;
}

void source_read_ahead(matrix_source *self)
{
    if (self->file.stream && !self->current.last && !self->reading) {
        self->reading = pthread_create(&self->reader, NULL, read_in_thread, self) == 0;
    }
}

static clkit_status wait_for_next(matrix_source *self)
{
    if (!self->reading) {
        return read_next(self);
    }
    pthread_join(self->reader, NULL);
    self->reading = false;
    TRY(text_status(&self->read_failure));
    REQUIRE(self->read_status == CLKIT_OK, self->read_status, "%s", self->read_failure.chars);
    return CLKIT_OK;
}

static clkit_status send_current(matrix_source *self, clkit_context *context)
{
    const piece *current = &self->current;
    if (self->kind == SOURCE_FILL) {
        return fill_rows(context, self->options, self->first_row, current->rows, &self->planes[0]);
    }
    for (size_t plane = 0; plane < MAX_PLANES; plane++) {
        buffer_release(&self->planes[plane]);
        if (current->cells[plane] && current->rows > 0) {
            TRY(buffer_share(context, current->cells[plane],
                             shape_bytes(&self->shape, current->rows), &self->planes[plane]));
        }
    }
    return CLKIT_OK;
}

static clkit_status report_progress(const matrix_source *self, clkit_job *job)
{
    if (self->kind == SOURCE_TEXT) {
        return job_progress(job, (double)self->file.position, (double)self->file.size, "bytes");
    }
    return job_progress(job, (double)self->first_row, (double)self->rows, "rows");
}

clkit_status source_advance(matrix_source *self, clkit_job *job)
{
    TRY(job_enter_phase(job, PHASE_FILES));
    self->at_start = false;
    TRY(wait_for_next(self));
    self->first_row += self->current.rows;
    piece spent = self->current;
    self->current = self->next;
    self->next = spent;
    TRY(report_progress(self, job));
    TRY(job_enter_phase(job, PHASE_TRANSFER));
    return send_current(self, job->context);
}

clkit_status source_open(matrix_source *self, clkit_job *job, const colsum_options *options)
{
    self->options = options;
    TRY(open_input(self, job));
    TRY(source_advance(self, job));
    self->shape.busies_cores = self->kind == SOURCE_TEXT && !self->current.last;
    if (self->kind == SOURCE_TEXT && self->current.last) {
        self->shape.piece_rows = self->current.rows;
        self->shape.fold = choose_fold(self->current.rows, self->shape.columns);
    }
    /* Later runs reuse the piece, so it must be known to have arrived. */
    TRY(queue_finish(job->context));
    self->at_start = true;
    return CLKIT_OK;
}

void source_close(matrix_source *self)
{
    if (self->reading) {
        pthread_join(self->reader, NULL);
    }
    for (size_t plane = 0; plane < MAX_PLANES; plane++) {
        buffer_release(&self->planes[plane]);
    }
    piece_release(&self->current);
    piece_release(&self->next);
    selection_release(&self->chosen);
    digit_reader_release(&self->digits);
    table_reader_release(&self->table);
    clkit_array_free(self->own_array);
    input_file_close(&self->file);
    text_release(&self->read_failure);
    *self = (matrix_source){0};
}

clkit_status source_rewind(matrix_source *self, clkit_job *job, const colsum_options *options)
{
    if (self->at_start) {
        return CLKIT_OK;
    }
    REQUIRE(!self->file.stream || self->file.reopens, CLKIT_BAD_INPUT,
            "%s is too large to keep for another run, and cannot be read again: save it to a file",
            self->file.name);
    source_close(self);
    return source_open(self, job, options);
}
