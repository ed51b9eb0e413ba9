/* Objectives that stay on the device: one kernel as it is, and a callback that launches two. */
#include "example.h"

#include <math.h>

enum { DIMENSIONS = 5, POPULATION = 64 };
static const float centre[DIMENSIONS] = {1, -2, 3, -4, 0.5};

static zekit_problem *box(void) {
    zekit_problem *problem;
    TRY(zekit_problem_new(&problem));
    TRY(zekit_problem_add_variable(problem, "x", DIMENSIONS, -10, 10));
    return problem;
}

/* Frees the problem. */
static void find_the_centre(const char *how, zekit_problem *problem) {
    zekit_optimizer *optimizer;
    double x[DIMENSIONS], value;
    const char *device;
    TRY(zekit_optimizer_new(NULL, problem, "de", &optimizer));
    TRY(zekit_optimizer_set(optimizer, "population", POPULATION));
    TRY(zekit_optimizer_set(optimizer, "generations", 150));
    TRY(zekit_optimizer_run(optimizer));
    TRY(zekit_optimizer_best(optimizer, x, DIMENSIONS, &value));
    TRY(zekit_optimizer_state(optimizer, NULL, &device, NULL));
    printf("%s reached %g on %s\n", how, value, device);
    for (int i = 0; i < DIMENSIONS; i++) EXPECT(fabs(x[i] - centre[i]) < 1e-3);
    zekit_optimizer_free(optimizer);
    zekit_problem_free(problem);
}

/* zekit sets `count`, `dimensions`, `points` and `values`. The rest stay as they are set here. */
static void with_a_kernel(zekit_buffer *on_device) {
    zekit_problem *problem = box();
    zekit_kernel *kernel;
    TRY(zekit_kernel_compile(
        NULL,
        "size count, size dimensions, f32 centre[dimensions], f32 points[count, dimensions], "
        "f32 values[count]",
        "values = sum((points[i, k] - centre[k])^2 for k in range(dimensions))", &kernel));
    TRY(zekit_kernel_set_buffer(kernel, "centre", on_device, 0));
    TRY(zekit_problem_add_kernel_objective(problem, kernel, NULL));
    zekit_kernel_free(kernel);
    find_the_centre("a kernel", problem);
}

typedef struct {
    zekit_kernel *shift, *ackley;
} Stages;

/* Ackley's function about the centre. Nothing waits here: zekit does that afterwards. */
static int32_t launch_both(void *user_data, zekit_queue *queue, const zekit_buffer *points,
                           size_t count, size_t dimensions, zekit_buffer *values,
                           size_t objective_count, zekit_buffer *constraints,
                           size_t constraint_count) {
    const Stages *stages = user_data;
    EXPECT(dimensions == DIMENSIONS && objective_count == 1 && !constraints && !constraint_count);
    return zekit_kernel_set_integer(stages->shift, "n", (int64_t)count) ||
           zekit_kernel_set_buffer(stages->shift, "x", points, 0) ||
           zekit_queue_launch(queue, stages->shift, NULL) ||
           zekit_kernel_set_integer(stages->ackley, "count", (int64_t)count) ||
           zekit_kernel_set_buffer(stages->ackley, "values", values, 0) ||
           zekit_queue_launch(queue, stages->ackley, NULL);
}

static void with_a_callback(zekit_buffer *on_device) {
    Stages stages;
    zekit_buffer *shifted;
    TRY(zekit_buffer_new(NULL, POPULATION * sizeof centre, NULL, &shifted));
    TRY(zekit_kernel_compile(NULL, "size n, size d, f32 centre[d], f32 x[n, d], f32 y[n, d]",
                             "y = x - centre[j]", &stages.shift));
    TRY(zekit_kernel_set_integer(stages.shift, "d", DIMENSIONS));
    TRY(zekit_kernel_set_buffer(stages.shift, "centre", on_device, 0));
    TRY(zekit_kernel_set_buffer(stages.shift, "y", shifted, 0));
    TRY(zekit_catalog_load(NULL, "ackley", &stages.ackley));
    TRY(zekit_kernel_set_integer(stages.ackley, "dimensions", DIMENSIONS));
    TRY(zekit_kernel_set_buffer(stages.ackley, "points", shifted, 0));

    zekit_problem *problem = box();
    TRY(zekit_problem_add_device_callback(problem, NULL, "f32", launch_both, &stages));
    find_the_centre("a callback", problem);
    zekit_kernel_free(stages.shift);
    zekit_kernel_free(stages.ackley);
    zekit_buffer_free(shifted);
}

int main(void) {
    zekit_buffer *on_device = upload(NULL, centre, sizeof centre);
    with_a_kernel(on_device);
    with_a_callback(on_device);
    zekit_buffer_free(on_device);
}
