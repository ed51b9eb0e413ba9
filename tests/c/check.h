/* What the C tests share. Each test is a program that prints nothing unless it fails. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zekit.h>

#define RASTRIGIN "sum(x^2 - 10*cos(2*pi*x) + 10)"
enum { DIMENSIONS = 4 };

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == ZEKIT_OK)
/* The call fails in this way, with a message that contains `words`. */
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(zekit_last_error(), words))
#define INVALID(call, words) FAILS(call, ZEKIT_INVALID_ARGUMENT, words)

static inline void check(int holds, const char *text, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, text, zekit_last_error());
    _Exit(1);
}

static inline int is(const char *text, const char *expected) {
    return text && !strcmp(text, expected);
}

static inline void for_each_algorithm(void (*test)(const char *algorithm)) {
    size_t count;
    const char *name;
    OK(zekit_algorithm_count(&count));
    for (size_t i = 0; i < count; i++) {
        OK(zekit_algorithm_info(i, &name, NULL));
        test(name);
    }
}

/* A problem in x, without an objective. */
static inline zekit_problem *box(size_t dimensions) {
    zekit_problem *problem;
    OK(zekit_problem_new(&problem));
    OK(zekit_problem_add_variable(problem, "x", dimensions, -5.12, 5.12));
    return problem;
}

static inline zekit_problem *formula_problem(size_t dimensions, const char *formula) {
    zekit_problem *problem = box(dimensions);
    OK(zekit_problem_add_objective(problem, formula));
    return problem;
}

static inline zekit_problem *callback_problem(zekit_batch_objective objective, void *user_data) {
    zekit_problem *problem = box(DIMENSIONS);
    OK(zekit_problem_add_batch_objective(problem, objective, user_data));
    return problem;
}

/* An optimizer on a CPU device of its own. Frees the problem's handle. */
static inline zekit_optimizer *search(zekit_problem *problem, const char *algorithm, size_t threads,
                                      double population, double generations) {
    zekit_device *device;
    zekit_optimizer *optimizer;
    OK(zekit_device_open_cpu(threads, &device));
    OK(zekit_optimizer_new(device, problem, algorithm, &optimizer));
    OK(zekit_device_free(device));
    OK(zekit_problem_free(problem));
    OK(zekit_optimizer_set(optimizer, "seed", 1));
    OK(zekit_optimizer_set(optimizer, "population", population));
    OK(zekit_optimizer_set(optimizer, "generations", generations));
    return optimizer;
}

typedef struct {
    double x[DIMENSIONS], value;
} Best;

/* Runs from the start. */
static inline Best solve(zekit_optimizer *optimizer) {
    Best best;
    OK(zekit_optimizer_reset(optimizer));
    OK(zekit_optimizer_run(optimizer));
    OK(zekit_optimizer_best(optimizer, best.x, DIMENSIONS, &best.value));
    return best;
}

static inline int same_bits(Best a, Best b) {
    return !memcmp(&a, &b, sizeof a);
}

static inline double sum_of_squares(const double *x, size_t length) {
    double sum = 0;
    for (size_t i = 0; i < length; i++) sum += x[i] * x[i];
    return sum;
}

static inline int32_t sphere(void *user_data, const double *points, size_t count, size_t dimensions,
                             double *values) {
    (void)user_data;
    for (size_t row = 0; row < count; row++)
        values[row] = sum_of_squares(points + row * dimensions, dimensions);
    return 0;
}

#endif
