#include "core/loop_watch.h"

#include "core/cl_error.h"
#include "core/quirks.h"
#include <inttypes.h>
#include <string.h>

#define FLAG "clkit_cut_short"

/* A compiler would work out a loop from a known start, and would see that `turns < 3` cannot
   hold after it. So the loop starts from the flag, and the test is another. */
static const char PRELUDE[] = "void clkit_last_loop(__global uint *flag) {\n"
                              "    uint turns = *flag;\n"
                              "    while (turns < 3) turns++;\n"
                              "    if (turns == 1) *flag = 1;\n"
                              "}\n"
                              "#line 1\n";
static const char PARAMETER[] = "__global uint *" FLAG;
static const char LAST_LOOP[] = " clkit_last_loop(" FLAG ")";

bool loop_watch_is_needed(const clkit_context *context, const char *source)
{
    return quirk_loop_limit(context->device) != UINT64_MAX &&
           !strstr(source, "#define CLKIT_HANDLES_LOOP_LIMIT");
}

static const char *after_literal(const char *quote)
{
    const char *at = quote + 1;
    while (*at && *at != *quote && *at != '\n') {
        at += *at == '\\' && at[1] ? 2 : 1;
    }
    return at + (*at != '\0');
}

/* Steps over a comment, a directive's line, a literal, a word or one character. */
static const char *after_token(const char *at)
{
    if (strncmp(at, "/*", 2) == 0) {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (strncmp(at, "//", 2) == 0 || *at == '#') {
        return at + strcspn(at, "\n");
    }
    if (*at == '"' || *at == '\'') {
        return after_literal(at);
    }
    size_t word = strspn(at, "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return at + (word ? word : 1);
}

static bool is_token(const char *at, const char *word)
{
    return strncmp(at, word, strlen(word)) == 0 && after_token(at) == at + strlen(word);
}

typedef struct copier {
    const char *copied; /* How far the source is in `into`. */
    text *into;
} copier;

static void insert(copier *self, const char *before, const char *addition)
{
    text_printf(self->into, "%.*s%s", (int)(before - self->copied), self->copied, addition);
    self->copied = before;
}

/* Puts the last loop at each `return` and at the closing brace. Returns the body's end. */
static const char *watch_body(copier *self, const char *brace)
{
    const char *at = brace;
    for (size_t depth = 0; *at; at = after_token(at)) {
        depth += *at == '{';
        if (is_token(at, "return")) {
            insert(self, after_token(at), LAST_LOOP);
        } else if (*at == '}' && --depth == 0) {
            insert(self, at, LAST_LOOP);
            insert(self, at, ";");
            break;
        }
    }
    return at;
}

/* Takes the word `kernel`, and returns where to look for the next. */
static const char *watch_kernel(copier *self, const char *at)
{
    const char *opened = NULL;
    const char *closed = NULL;
    for (; *at && *at != '{' && *at != ';'; at = after_token(at)) {
        opened = *at == '(' ? at : opened;
        closed = *at == ')' ? at : closed;
    }
    if (*at != '{' || !opened || !closed || closed < opened) {
        return at;
    }
    const char *first = opened + 1 + strspn(opened + 1, " ");
    bool bare = first == closed || strncmp(first, "void)", strlen("void)")) == 0;
    insert(self, bare ? first : closed, bare ? "" : ", ");
    self->copied = closed;
    insert(self, closed, PARAMETER);
    return watch_body(self, at);
}

void loop_watch_insert(const char *source, text *watched)
{
    copier self = {source, watched};
    insert(&self, source, PRELUDE);
    const char *at = source;
    while (*at) {
        bool is_kernel = is_token(at, "kernel") || is_token(at, "__kernel");
        at = is_kernel ? watch_kernel(&self, at) : after_token(at);
    }
    insert(&self, at, "");
}

static bool ends_with_flag(const kernel *self, cl_uint *last)
{
    cl_uint count = 0;
    clGetKernelInfo(self->handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    *last = count - 1;
    char name[sizeof FLAG] = "";
    return count > 0 &&
           clGetKernelArgInfo(self->handle, *last, CL_KERNEL_ARG_NAME, sizeof name, name, NULL) ==
               CL_SUCCESS &&
           strncmp(name, FLAG, sizeof name) == 0;
}

clkit_status loop_watch_attach(kernel *self)
{
    clkit_context *context = self->context;
    cl_uint last = 0;
    if (!ends_with_flag(self, &last)) {
        context_notice(context,
                       "%s silently ends a work-item's loops after %" PRIu64 " turns, and %s "
                       "could not be watched for that: check the result on another device",
                       context->device->name, quirk_loop_limit(context->device), self->name);
        return CLKIT_OK;
    }
    cl_int code = CL_SUCCESS;
    if (!context->cut_short) {
        context->cut_short =
            clCreateBuffer(context->handle, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                           sizeof(cl_uint), &(cl_uint){0}, &code);
        TRY(cl_check(code, "allocate device memory"));
    }
    self->watched = true;
    return cl_check(clSetKernelArg(self->handle, last, sizeof(cl_mem), &context->cut_short),
                    "set an argument");
}

clkit_status loop_watch_check(clkit_context *context)
{
    cl_uint raised = 0;
    if (context->cut_short) {
        TRY(cl_check(clEnqueueReadBuffer(context->queue, context->cut_short, CL_TRUE, 0,
                                         sizeof raised, &raised, 0, NULL, NULL),
                     "copy data from the device"));
    }
    REQUIRE(!raised, CLKIT_UNSUPPORTED,
            "%s ended a work-item's loops at its limit of %" PRIu64 " turns, which spoils "
            "the result: use a larger -G, so that each has less to do, or another --device",
            context->device->name, quirk_loop_limit(context->device));
    return CLKIT_OK;
}

void loop_watch_forget(clkit_context *context)
{
    if (context->cut_short) {
        clEnqueueWriteBuffer(context->queue, context->cut_short, CL_TRUE, 0, sizeof(cl_uint),
                             &(cl_uint){0}, 0, NULL, NULL);
    }
}
