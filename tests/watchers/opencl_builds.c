/* Shared builds. The caller's program stays unbuilt, and questions about it go to a twin that has
   the same source and options. Twins last as long as the process, and are not counted as held. */
#include "watchers/watchers.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TWINS = 256, MAX_RECENT = 256 };

typedef struct twin {
    char *recipe;
    cl_program program;
    cl_int code;
} twin;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool sharing;
static cl_context shared_context;
static twin twins[MAX_TWINS];
static size_t twin_count;
/* A ring. Handles are reused, so the newest entry for one holds. */
static struct {
    cl_program asked, built;
} recent[MAX_RECENT];
static size_t recent_count;

void builds_start_sharing(void)
{
    sharing = true;
}

cl_context builds_lend_context(cl_device_id device)
{
    if (!sharing) {
        return NULL;
    }
    pthread_mutex_lock(&lock);
    if (!shared_context) {
        shared_context = REAL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    }
    pthread_mutex_unlock(&lock);
    REAL(clRetainContext)(shared_context);
    return shared_context;
}

/* The options, a line break and the source. */
static char *new_recipe(cl_program program, const char *options)
{
    size_t start = strlen(options) + 1;
    size_t bytes = 0;
    REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, NULL, &bytes);
    char *recipe = calloc(start + bytes + 1, 1);
    if (!recipe) {
        abort();
    }
    snprintf(recipe, start + 1, "%s\n", options);
    REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, bytes, recipe + start, NULL);
    return recipe;
}

static const twin *find_twin(cl_program program, const char *options)
{
    char *recipe = new_recipe(program, options);
    for (size_t i = 0; i < twin_count; i++) {
        if (strcmp(twins[i].recipe, recipe) == 0) {
            free(recipe);
            return &twins[i];
        }
    }
    if (twin_count == MAX_TWINS) {
        abort();
    }
    const char *source = recipe + strlen(options) + 1;
    twin *made = &twins[twin_count++];
    made->recipe = recipe;
    made->program = REAL(clCreateProgramWithSource)(shared_context, 1, &source, NULL, NULL);
    made->code = REAL(clBuildProgram)(made->program, 0, NULL, options, NULL, NULL);
    return made;
}

cl_int builds_build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options)
{
    if (!sharing) {
        return REAL(clBuildProgram)(program, count, devices, options, NULL, NULL);
    }
    pthread_mutex_lock(&lock);
    const twin *found = find_twin(program, options ? options : "");
    recent[recent_count % MAX_RECENT].asked = program;
    recent[recent_count++ % MAX_RECENT].built = found->program;
    pthread_mutex_unlock(&lock);
    return found->code;
}

cl_program builds_twin(cl_program program)
{
    if (!sharing) {
        return program;
    }
    cl_program built = program;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < MAX_RECENT; i++) {
        size_t oldest_first = (recent_count + i) % MAX_RECENT;
        built = recent[oldest_first].asked == program ? recent[oldest_first].built : built;
    }
    pthread_mutex_unlock(&lock);
    return built;
}
