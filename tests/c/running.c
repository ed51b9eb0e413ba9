/* A search from C: bounds, data, steps, progress and the answer. */
#include "check.h"

#include <math.h>

static void finds_the_nearest_point_of_a_box(const char *algorithm) {
    const double lower[] = {0, 0, 5, -1}, upper[] = {1, 9, 5, 1}, target[] = {2, 3, 4, -0.5};
    const double nearest[] = {1, 3, 5, -0.5};
    zekit_problem *problem = box(DIMENSIONS);
    OK(zekit_problem_set_bounds(problem, "x", lower, upper, DIMENSIONS));
    OK(zekit_problem_add_data(problem, "target", target, DIMENSIONS));
    OK(zekit_problem_add_objective(problem, "sum((x - target)^2)"));
    zekit_optimizer *optimizer;
    OK(zekit_optimizer_new(NULL, problem, algorithm, &optimizer));

    Best best = solve(optimizer);
    for (int i = 0; i < DIMENSIONS; i++) CHECK(fabs(best.x[i] - nearest[i]) < 1e-4);
    double again;
    OK(zekit_problem_evaluate(problem, NULL, "f64", best.x, DIMENSIONS, &again, 1));
    CHECK(again == best.value && fabs(again - 2) < 1e-7);
    OK(zekit_optimizer_free(optimizer));
    OK(zekit_problem_free(problem));
}

static void stepping_is_running(const char *algorithm) {
    zekit_optimizer *optimizer =
        search(formula_problem(DIMENSIONS, RASTRIGIN), algorithm, 1, 9, 40);
    OK(zekit_optimizer_set_text(optimizer, "precision", "f32"));
    const char *stop, *device, *precision;
    uint64_t generations, evaluations;
    double fraction, value;
    OK(zekit_optimizer_state(optimizer, &stop, NULL, NULL));
    OK(zekit_optimizer_progress(optimizer, NULL, &evaluations, NULL, &fraction, &value));
    CHECK(!stop && evaluations == 0 && fraction == 0 && isnan(value));

    while (!stop) OK(zekit_optimizer_step(optimizer, &stop));
    CHECK(is(stop, "generations"));
    Best stepped;
    OK(zekit_optimizer_best(optimizer, stepped.x, DIMENSIONS, &stepped.value));
    OK(zekit_optimizer_state(optimizer, &stop, &device, &precision));
    OK(zekit_optimizer_progress(optimizer, &generations, &evaluations, NULL, &fraction, &value));
    CHECK(is(stop, "generations") && is(device, "cpu:0") && is(precision, "f32"));
    CHECK(generations == 40 && evaluations > 40 && fraction == 1 && value == stepped.value);
    CHECK(same_bits(solve(optimizer), stepped));
    OK(zekit_optimizer_free(optimizer));
}

int main(void) {
    const char *const precise[] = {"auto", "cmaes", "lshade", "pso", "de", "firefly"};
    for (size_t i = 0; i < sizeof precise / sizeof *precise; i++)
        finds_the_nearest_point_of_a_box(precise[i]);
    for_each_algorithm(stepping_is_running);
    stepping_is_running(NULL);
}
