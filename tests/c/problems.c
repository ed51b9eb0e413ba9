/* Scales, constraints and starting points from C, and the refusal of bad ones. */
#include "check.h"

#include <math.h>

static void scales_and_bounds_can_be_read_back(void) {
    zekit_problem *problem = box(2);
    double lower[2] = {-0.5, 1.2}, upper[2] = {2.5, 7};
    int32_t is_integer, is_logarithmic;
    INVALID(zekit_problem_set_integer(problem, NULL), "`name` is NULL");
    INVALID(zekit_problem_set_integer(problem, "y"), "no variable `y`");
    INVALID(zekit_problem_set_log_scale(problem, "x"), "above 0");
    OK(zekit_problem_set_bounds(problem, "x", lower, upper, 2));
    OK(zekit_problem_set_integer(problem, "x"));
    OK(zekit_problem_add_variable(problem, "rate", 1, 1e-9, 1));
    OK(zekit_problem_set_log_scale(problem, "rate"));
    OK(zekit_problem_variable_scale(problem, 0, &is_integer, &is_logarithmic));
    CHECK(is_integer == 1 && is_logarithmic == 0);
    OK(zekit_problem_variable_scale(problem, 1, &is_integer, &is_logarithmic));
    CHECK(is_integer == 0 && is_logarithmic == 1);
    INVALID(zekit_problem_variable_scale(problem, 2, NULL, NULL), "no variable 2");
    INVALID(zekit_problem_variable_bounds(problem, 0, lower, upper, 1), "2 values, not 1");
    INVALID(zekit_problem_variable_bounds(problem, 0, lower, NULL, 2), "`upper`");
    CHECK(lower[0] == -0.5);
    OK(zekit_problem_variable_bounds(problem, 0, lower, upper, 2));
    CHECK(lower[0] == 0 && lower[1] == 2 && upper[0] == 2 && upper[1] == 7);
    OK(zekit_problem_free(problem));
}

/* The sum, with the inequality x[0] - 10 and the equality x[1] - 20. */
static int32_t summed(void *user_data, const double *points, size_t count, size_t dimensions,
                      double *values, size_t objective_count, double *constraints,
                      size_t constraint_count) {
    CHECK(!user_data && dimensions == 2 && objective_count == 1 && constraint_count == 2);
    for (size_t row = 0; row < count; row++, points += 2, constraints += 2) {
        CHECK(isnan(values[row]) && isnan(constraints[0]) && isnan(constraints[1]));
        values[row] = points[0] + points[1];
        constraints[0] = points[0] - 10;
        constraints[1] = points[1] - 20;
    }
    return 0;
}

static void constraints_come_in_the_stated_order(void) {
    zekit_problem *problem = box(2);
    size_t inequalities, equalities, declared;
    INVALID(zekit_problem_add_constraint(problem, NULL), "`formula` is NULL");
    FAILS(zekit_problem_add_constraint(problem, "y <= 1"), ZEKIT_INVALID_FORMULA, "^");
    INVALID(zekit_problem_declare_constraints(problem, SIZE_MAX, SIZE_MAX), "allowed");
    INVALID(zekit_problem_set_tolerance(problem, NAN), "tolerance");
    INVALID(zekit_problem_add_batch_callback(problem, NULL, NULL), "`callback` is NULL");
    OK(zekit_problem_add_constraint(problem, "x[0] == 3*x[1]"));
    OK(zekit_problem_add_constraint(problem, "x >= 100"));
    OK(zekit_problem_declare_constraints(problem, 1, 1));
    OK(zekit_problem_add_batch_callback(problem, summed, NULL));
    INVALID(zekit_problem_add_objective(problem, "1"), "already");
    OK(zekit_problem_constraint_count(problem, &inequalities, &equalities, &declared));
    CHECK(inequalities == 3 && equalities == 2 && declared == 2);

    const double x[] = {1, 2, 3, 4}, expected[] = {99, 98, -9, -5, -18, 97, 96, -7, -9, -16};
    double values[2] = {0}, rows[10] = {0};
    INVALID(zekit_problem_evaluate_all(problem, NULL, "f32", x, 4, values, 2, rows, 9), "not 9");
    INVALID(zekit_problem_evaluate_all(problem, NULL, "f32", x, 4, values, 2, NULL, 10), "NULL");
    CHECK(values[0] == 0 && rows[0] == 0);
    OK(zekit_problem_evaluate_all(problem, NULL, "f32", x, 4, values, 2, rows, 10));
    CHECK(values[0] == 3 && values[1] == 7 && !memcmp(rows, expected, sizeof rows));
    OK(zekit_problem_free(problem));
}

static void a_function_without_constraints_cannot_have_them_declared(void) {
    zekit_problem *problem = callback_problem(sphere, NULL);
    zekit_optimizer *optimizer;
    OK(zekit_problem_declare_constraints(problem, 1, 0));
    INVALID(zekit_optimizer_new(NULL, problem, NULL, &optimizer), "gives one value");
    OK(zekit_problem_free(problem));
}

static void an_infeasible_run_is_no_success(const char *algorithm) {
    zekit_problem *problem = formula_problem(1, "x[0]");
    double x = 7, constraint = 7, value, violation;
    size_t count;
    OK(zekit_problem_add_constraint(problem, "x[0]^2 == -1"));
    zekit_optimizer *optimizer = search(problem, algorithm, 1, 16, 60);
    FAILS(zekit_optimizer_solution(optimizer, NULL, 0, NULL, 0, NULL, NULL), ZEKIT_NO_VALID_POINT,
          "yet");
    FAILS(zekit_optimizer_run(optimizer), ZEKIT_INFEASIBLE, "no feasible point");
    INVALID(zekit_optimizer_solution(optimizer, &x, 1, &constraint, 2, NULL, NULL), "not 2");
    CHECK(x == 7 && constraint == 7);
    OK(zekit_optimizer_solution(optimizer, &x, 1, &constraint, 1, &value, &violation));
    CHECK(fabs(x) < 0.05 && value == x && fabs(constraint - (x * x + 1)) < 1e-12);
    CHECK(violation == constraint - 1e-4);
    OK(zekit_optimizer_history_count(optimizer, &count));
    CHECK(count == 0);

    /* Within a wider tolerance the same constraint can be met. */
    problem = formula_problem(1, "x[0]");
    OK(zekit_problem_add_constraint(problem, "x[0]^2 == -1"));
    OK(zekit_problem_set_tolerance(problem, 5));
    OK(zekit_problem_set_maximize(problem, 1));
    OK(zekit_optimizer_set_problem(optimizer, problem));
    OK(zekit_optimizer_run(optimizer));
    OK(zekit_optimizer_best(optimizer, &x, 1, NULL));
    CHECK(x > 1.99 && x < 2 + 1e-12);
    OK(zekit_optimizer_free(optimizer));
    OK(zekit_problem_free(problem));
}

static void data_and_starts_reach_the_search(const char *algorithm) {
    zekit_problem *problem = box(DIMENSIONS);
    double needle[DIMENSIONS] = {0}, outside[DIMENSIONS] = {9};
    const char *stop, *note;
    OK(zekit_problem_add_data(problem, "needle", needle, DIMENSIONS));
    OK(zekit_problem_add_objective(problem, "sum(x != needle)"));
    needle[2] = 1.25;
    INVALID(zekit_problem_set_data(problem, "noodle", needle, DIMENSIONS), "noodle");
    INVALID(zekit_problem_set_data(problem, "needle", needle, 3), "not 3");
    INVALID(zekit_problem_set_data(problem, "needle", NULL, DIMENSIONS), "is NULL");
    INVALID(zekit_problem_set_starts(problem, needle, 3), "whole number of points");
    INVALID(zekit_problem_set_starts(problem, outside, DIMENSIONS), "x[0]");
    INVALID(zekit_problem_set_starts(problem, NULL, DIMENSIONS), "is NULL");
    OK(zekit_problem_set_data(problem, "needle", needle, DIMENSIONS));
    OK(zekit_problem_set_starts(problem, needle, DIMENSIONS));
    zekit_optimizer *optimizer = search(problem, algorithm, 1, 8, 5);
    OK(zekit_optimizer_set(optimizer, "target", 0));
    OK(zekit_optimizer_precision_note(optimizer, &note));
    CHECK(!note);
    Best best = solve(optimizer);
    OK(zekit_optimizer_state(optimizer, &stop, NULL, NULL));
    OK(zekit_optimizer_precision_note(optimizer, &note));
    CHECK(!memcmp(best.x, needle, sizeof needle) && is(stop, "target") && strstr(note, "f64"));
    OK(zekit_optimizer_free(optimizer));
}

static void history_gives_the_latest_that_fit(void) {
    enum { ROOM = 64 };
    zekit_optimizer *optimizer = search(formula_problem(DIMENSIONS, "sum(x^2)"), "de", 1, 8, 40);
    double best = solve(optimizer).value, values[ROOM], last[2];
    uint64_t evaluations[ROOM], when[2];
    size_t all, count;
    OK(zekit_optimizer_history_count(optimizer, &all));
    INVALID(zekit_optimizer_history(optimizer, evaluations, NULL, ROOM, &count), "`values`");
    INVALID(zekit_optimizer_history(optimizer, NULL, values, ROOM, &count), "`evaluations`");
    OK(zekit_optimizer_history(optimizer, evaluations, values, ROOM, &count));
    CHECK(count == all && all > 2 && evaluations[0] == 8 && values[all - 1] == best);
    for (size_t i = 1; i < all; i++)
        CHECK(evaluations[i] > evaluations[i - 1] && values[i] < values[i - 1]);
    OK(zekit_optimizer_history(optimizer, when, last, 2, &count));
    CHECK(count == 2 && when[0] == evaluations[all - 2] && last[1] == best);
    OK(zekit_optimizer_free(optimizer));
}

int main(void) {
    scales_and_bounds_can_be_read_back();
    constraints_come_in_the_stated_order();
    a_function_without_constraints_cannot_have_them_declared();
    for_each_algorithm(an_infeasible_run_is_no_success);
    for_each_algorithm(data_and_starts_reach_the_search);
    history_gives_the_latest_that_fit();
}
