/* Bad pointers, lengths, strings and values are refused by name, and leave outputs alone. */
#include "check.h"

#include <math.h>

static void pointers(void) {
    zekit_problem *problem = box(DIMENSIONS);
    zekit_device *device = NULL;
    double x[DIMENSIONS + 1] = {0}, value = 7;
    const double *unaligned = (const double *)((uintptr_t)x + 1);

    INVALID(zekit_problem_new(NULL), "NULL");
    INVALID(zekit_device_open("cpu", NULL), "NULL");
    INVALID(zekit_device_open_cpu(1, NULL), "NULL");
    INVALID(zekit_device_open(NULL, &device), "`selector` is NULL");
    INVALID(zekit_problem_add_variable(problem, NULL, 1, 0, 1), "`name` is NULL");
    INVALID(zekit_problem_add_variable(problem, "\xff", 1, 0, 1), "`name` is not UTF-8");
    INVALID(zekit_problem_set_bounds(problem, "x", NULL, x, DIMENSIONS), "`lower`");
    INVALID(zekit_problem_set_bounds(problem, "x", x, NULL, DIMENSIONS), "`upper`");
    INVALID(zekit_problem_add_data(problem, "t", NULL, 3), "is NULL");
    INVALID(zekit_problem_add_data(problem, "t", unaligned, 3), "not aligned");
    INVALID(zekit_problem_add_data(problem, "t", x, SIZE_MAX), "so long");
    INVALID(zekit_problem_add_objective(problem, NULL), "`formula` is NULL");
    INVALID(zekit_problem_add_batch_objective(problem, NULL, NULL), "`objective` is NULL");

    OK(zekit_problem_add_objective(problem, "sum(x) + 2"));
    INVALID(zekit_optimizer_new(NULL, problem, "pso", NULL), "NULL");
    INVALID(zekit_problem_evaluate(problem, NULL, NULL, x, DIMENSIONS, &value, 1), "`precision`");
    INVALID(zekit_problem_evaluate(problem, NULL, "f16", x, DIMENSIONS, &value, 1), "f16");
    INVALID(zekit_problem_evaluate(problem, NULL, "f64", NULL, DIMENSIONS, &value, 1), "`points`");
    INVALID(zekit_problem_evaluate(problem, NULL, "f64", x, DIMENSIONS, NULL, 1), "`values`");
    INVALID(zekit_problem_evaluate(problem, NULL, "f64", x, DIMENSIONS + 1, &value, 1), "5");
    CHECK(value == 7 && !device);
    OK(zekit_problem_evaluate(problem, NULL, "f64", NULL, 0, NULL, 0));
    OK(zekit_problem_evaluate(problem, NULL, "f64", x, DIMENSIONS, x, 1));
    CHECK(x[0] == 2);

    zekit_optimizer *optimizer = search(problem, "pso", 1, 8, 2);
    INVALID(zekit_optimizer_set(optimizer, NULL, 1), "`name` is NULL");
    INVALID(zekit_optimizer_set_text(optimizer, "seed", NULL), "`value` is NULL");
    FAILS(zekit_optimizer_best(optimizer, x, DIMENSIONS, &value), ZEKIT_NO_VALID_POINT, "");
    OK(zekit_optimizer_run(optimizer));
    INVALID(zekit_optimizer_best(optimizer, NULL, DIMENSIONS, &value), "is NULL");
    INVALID(zekit_optimizer_best(optimizer, x, DIMENSIONS - 1, &value), "4 values, not 3");
    INVALID(zekit_optimizer_best(optimizer, x, DIMENSIONS + 1, &value), "4 values, not 5");
    CHECK(value == 7 && x[0] == 2);
    OK(zekit_optimizer_free(optimizer));
}

static void values(void) {
    zekit_problem *problem = box(DIMENSIONS);
    zekit_device *device;
    zekit_optimizer *optimizer;
    INVALID(zekit_device_open("abacus", &device), "abacus");
    FAILS(zekit_device_open("cpu:9", &device), ZEKIT_NO_DEVICE, "cpu:9");
    INVALID(zekit_device_open_cpu(SIZE_MAX, &device), "threads");
    INVALID(zekit_problem_add_variable(problem, "width", 1, 2, 1), "width");
    INVALID(zekit_problem_add_variable(problem, "width", 1, NAN, 1), "width");
    INVALID(zekit_problem_add_variable(problem, "width", SIZE_MAX, 0, 1), "width");
    OK(zekit_optimizer_new(NULL, problem, "pso", &optimizer));
    INVALID(zekit_optimizer_run(optimizer), "objective");
    OK(zekit_optimizer_free(optimizer));
    FAILS(zekit_problem_add_objective(problem, "sum(coss(x))"), ZEKIT_INVALID_FORMULA, "^^^^");
    OK(zekit_problem_add_objective(problem, "sqrt(-1 - sum(x^2))"));
    INVALID(zekit_optimizer_new(NULL, problem, "psso", &optimizer), "psso");

    optimizer = search(problem, "pso", 1, 8, 2);
    INVALID(zekit_optimizer_set(optimizer, "popultion", 8), "population");
    INVALID(zekit_optimizer_set(optimizer, "population", -8), "population");
    INVALID(zekit_optimizer_set_text(optimizer, "topology", "star"), "ring");
    FAILS(zekit_optimizer_run(optimizer), ZEKIT_NO_VALID_POINT, "NaN");
    OK(zekit_optimizer_free(optimizer));
}

int main(void) {
    CHECK(is(zekit_last_error(), ""));
    pointers();
    values();
}
