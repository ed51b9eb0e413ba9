/* Tunes a simulator that sometimes fails, on four threads, and survives an interruption. */
#define _POSIX_C_SOURCE 200809L
#include "example.h"

#include <math.h>
#include <unistd.h>

enum { STIFFNESS, DAMPING, DIMENSIONS };
enum { STEPS = 200, BUDGET = 1500 };

/* Releases a spring, and gives how far it strays in all. It must not pull harder than 30. */
static int32_t simulate(void *user_data, const double *x, size_t dimensions, double *values,
                        size_t objective_count, double *constraints, size_t constraint_count) {
    (void)user_data;
    EXPECT(dimensions == DIMENSIONS && objective_count == 1 && constraint_count == 1);
    double position = 1, velocity = 0, strayed = 0, strongest = 0, dt = 0.05;
    for (int step = 0; step < STEPS; step++) {
        double force = -x[STIFFNESS] * position - x[DAMPING] * velocity;
        velocity += force * dt;
        position += velocity * dt;
        if (fabs(position) > 100) return 0; /* It blew up: the results stay NaN. */
        strayed += fabs(position) * dt;
        strongest = fmax(strongest, fabs(force));
    }
    values[0] = strayed;
    constraints[0] = strongest - 30;
    return 0;
}

typedef struct {
    const char *path;
    uint64_t saved_at, interrupt_at;
} Watch;

/* Reports and saves every 200 evaluations. */
static int32_t watch_over(void *user_data, zekit_optimizer *optimizer) {
    Watch *watch = user_data;
    uint64_t evaluations;
    double fraction, best;
    TRY(zekit_optimizer_progress(optimizer, NULL, &evaluations, NULL, &fraction, &best));
    if (evaluations >= watch->saved_at + 200) {
        printf("%3.0f%%  %.6f\n", 100 * fraction, best);
        TRY(zekit_optimizer_save_file(optimizer, watch->path));
        watch->saved_at = evaluations;
    }
    return evaluations >= watch->interrupt_at;
}

static zekit_optimizer *tuner(size_t threads) {
    zekit_problem *problem;
    zekit_optimizer *optimizer;
    TRY(zekit_problem_new(&problem));
    TRY(zekit_problem_add_variable(problem, "stiffness", 1, 0.01, 10000));
    TRY(zekit_problem_add_variable(problem, "damping", 1, 0.01, 1000));
    TRY(zekit_problem_set_log_scale(problem, "stiffness"));
    TRY(zekit_problem_set_log_scale(problem, "damping"));
    TRY(zekit_problem_declare_constraints(problem, 1, 0));
    TRY(zekit_problem_add_point_callback(problem, threads, simulate, NULL));
    TRY(zekit_optimizer_new(NULL, problem, NULL, &optimizer));
    TRY(zekit_optimizer_set(optimizer, "evaluations", BUDGET));
    zekit_problem_free(problem);
    return optimizer;
}

/* Runs to the end, and frees the optimizer. */
static double finish(zekit_optimizer *optimizer, double *x) {
    double value;
    TRY(zekit_optimizer_run(optimizer));
    TRY(zekit_optimizer_best(optimizer, x, DIMENSIONS, &value));
    zekit_optimizer_free(optimizer);
    return value;
}

int main(void) {
    char path[] = "/tmp/zekit-simulator-XXXXXX";
    int file = mkstemp(path);
    EXPECT(file >= 0 && !close(file));

    Watch watch = {.path = path, .interrupt_at = 700};
    zekit_optimizer *optimizer = tuner(4);
    TRY(zekit_optimizer_set_progress_callback(optimizer, watch_over, &watch));
    EXPECT(zekit_optimizer_run(optimizer) == ZEKIT_CANCELLED);
    zekit_optimizer_free(optimizer);

    /* As a new process would. */
    double x[DIMENSIONS], whole[DIMENSIONS];
    optimizer = tuner(4);
    TRY(zekit_optimizer_restore_file(optimizer, path));
    double value = finish(optimizer, x);
    printf("%.6f at stiffness %.4f and damping %.4f\n", value, x[STIFFNESS], x[DAMPING]);

    /* Neither the interruption nor the threads changed a bit. The first pull is the stiffness. */
    EXPECT(finish(tuner(1), whole) == value && !memcmp(x, whole, sizeof x));
    EXPECT(x[STIFFNESS] > 29.9 && x[STIFFNESS] <= 30);
    EXPECT(!remove(path));
}
