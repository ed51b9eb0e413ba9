/* A bad handle is an error, and handles can be freed in any order. */
#include "check.h"

#define REFUSED(call) FAILS(call, ZEKIT_INVALID_HANDLE, words)

static void refused_as_device(void *bad, const char *words, zekit_problem *problem) {
    zekit_optimizer *optimizer;
    double x[DIMENSIONS] = {0}, value;
    REFUSED(zekit_device_text(bad, "name", NULL));
    REFUSED(zekit_device_number(bad, "memory", NULL));
    if (!bad) return; /* The calls below give NULL a meaning. */
    REFUSED(zekit_optimizer_new(bad, problem, "pso", &optimizer));
    REFUSED(zekit_problem_evaluate(problem, bad, "f64", x, DIMENSIONS, &value, 1));
    REFUSED(zekit_device_free(bad));
}

static void refused_as_problem(void *bad, const char *words) {
    zekit_optimizer *optimizer;
    double one = 1;
    REFUSED(zekit_problem_add_variable(bad, "y", 1, 0, 1));
    REFUSED(zekit_problem_set_bounds(bad, "y", &one, &one, 1));
    REFUSED(zekit_problem_add_data(bad, "t", &one, 1));
    REFUSED(zekit_problem_add_objective(bad, "1"));
    REFUSED(zekit_problem_add_batch_objective(bad, sphere, NULL));
    REFUSED(zekit_problem_set_integer(bad, "y"));
    REFUSED(zekit_problem_set_log_scale(bad, "y"));
    REFUSED(zekit_problem_set_data(bad, "t", &one, 1));
    REFUSED(zekit_problem_set_maximize(bad, 1));
    REFUSED(zekit_problem_add_constraint(bad, "y < 1"));
    REFUSED(zekit_problem_declare_constraints(bad, 1, 1));
    REFUSED(zekit_problem_set_tolerance(bad, 1));
    REFUSED(zekit_problem_set_starts(bad, &one, 1));
    REFUSED(zekit_problem_add_kernel_objective(bad, NULL, NULL));
    REFUSED(zekit_problem_add_device_callback(bad, NULL, "f32", NULL, NULL));
    REFUSED(zekit_problem_variable_scale(bad, 0, NULL, NULL));
    REFUSED(zekit_problem_variable_bounds(bad, 0, &one, &one, 1));
    REFUSED(zekit_problem_constraint_count(bad, NULL, NULL, NULL));
    REFUSED(zekit_problem_evaluate_all(bad, NULL, "f64", &one, 1, &one, 1, NULL, 0));
    REFUSED(zekit_problem_dimensions(bad, NULL));
    REFUSED(zekit_problem_variable_count(bad, NULL));
    REFUSED(zekit_problem_variable_info(bad, 0, NULL, NULL));
    REFUSED(zekit_problem_evaluate(bad, NULL, "f64", &one, 1, &one, 1));
    REFUSED(zekit_optimizer_new(NULL, bad, "pso", &optimizer));
    if (bad) REFUSED(zekit_problem_free(bad));
}

static void refused_as_optimizer(void *bad, const char *words) {
    double x[DIMENSIONS];
    REFUSED(zekit_optimizer_set(bad, "seed", 1));
    REFUSED(zekit_optimizer_set_text(bad, "seed", "1"));
    REFUSED(zekit_optimizer_run(bad));
    REFUSED(zekit_optimizer_step(bad, NULL));
    REFUSED(zekit_optimizer_cancel(bad));
    REFUSED(zekit_optimizer_reset(bad));
    REFUSED(zekit_optimizer_best(bad, x, DIMENSIONS, NULL));
    REFUSED(zekit_optimizer_progress(bad, NULL, NULL, NULL, NULL, NULL));
    REFUSED(zekit_optimizer_state(bad, NULL, NULL, NULL));
    REFUSED(zekit_optimizer_set_problem(bad, NULL));
    REFUSED(zekit_optimizer_set_progress_callback(bad, NULL, NULL));
    REFUSED(zekit_optimizer_solution(bad, x, DIMENSIONS, NULL, 0, NULL, NULL));
    REFUSED(zekit_optimizer_history_count(bad, NULL));
    REFUSED(zekit_optimizer_history(bad, NULL, NULL, 0, NULL));
    REFUSED(zekit_optimizer_precision_note(bad, NULL));
    REFUSED(zekit_optimizer_ask(bad, NULL, 0, NULL, 0, NULL, NULL));
    REFUSED(zekit_optimizer_tell(bad, NULL, 0, NULL, 0, NULL, 0));
    REFUSED(zekit_optimizer_save(bad, NULL, NULL, NULL));
    REFUSED(zekit_optimizer_save_file(bad, ""));
    REFUSED(zekit_optimizer_restore(bad, NULL, 0));
    REFUSED(zekit_optimizer_restore_file(bad, ""));
    if (bad) REFUSED(zekit_checkpoint_free(bad));
    if (bad) REFUSED(zekit_optimizer_free(bad));
}

static void refused_everywhere(void *bad, const char *words, zekit_problem *problem) {
    refused_as_device(bad, words, problem);
    refused_as_problem(bad, words);
    refused_as_optimizer(bad, words);
}

static void bad_handles(void) {
    zekit_problem *problem = formula_problem(DIMENSIONS, RASTRIGIN);
    zekit_device *device;
    zekit_optimizer *optimizer;
    OK(zekit_device_open("cpu", &device));
    OK(zekit_optimizer_new(device, problem, "pso", &optimizer));

    refused_everywhere(NULL, "is NULL", problem);
    refused_everywhere(&device, "did not come from zekit", problem);
    refused_everywhere((void *)1, "did not come from zekit", problem);
    refused_everywhere((void *)UINTPTR_MAX, "did not come from zekit", problem);
    refused_as_device(problem, "is a zekit_problem", problem);
    refused_as_problem(optimizer, "is a zekit_optimizer");
    refused_as_optimizer(device, "is a zekit_device");

    /* Being refused harmed none of them. */
    OK(zekit_device_free(device));
    OK(zekit_optimizer_free(optimizer));
    refused_everywhere(device, "was freed", problem);
    refused_everywhere(optimizer, "was freed", problem);
    OK(zekit_problem_free(problem));

    OK(zekit_device_free(NULL));
    OK(zekit_problem_free(NULL));
    OK(zekit_optimizer_free(NULL));
}

static void a_freed_handle_never_returns(void) {
    zekit_problem *stale = box(1);
    OK(zekit_problem_free(stale));
    for (int i = 0; i < 10000; i++) {
        zekit_problem *fresh = box(1);
        FAILS(zekit_problem_dimensions(stale, NULL), ZEKIT_INVALID_HANDLE, "was freed");
        OK(zekit_problem_free(fresh));
    }
}

static void any_order_of_freeing(void) {
    static const char *const orders[] = {"dpo", "dop", "pdo", "pod", "odp", "opd"};
    Best first;
    for (int i = 0; i < 6; i++) {
        zekit_problem *problem = formula_problem(DIMENSIONS, RASTRIGIN);
        zekit_device *device;
        zekit_optimizer *optimizer;
        OK(zekit_device_open_cpu(2, &device));
        OK(zekit_optimizer_new(device, problem, "de", &optimizer));
        OK(zekit_optimizer_set(optimizer, "seed", 1));
        OK(zekit_optimizer_set(optimizer, "generations", 5));
        for (const char *next = orders[i]; *next; next++) {
            if (*next == 'd') OK(zekit_device_free(device));
            if (*next == 'p') OK(zekit_problem_free(problem));
            if (*next != 'o') continue;
            Best best = solve(optimizer);
            if (i == 0) first = best;
            CHECK(same_bits(best, first));
            OK(zekit_optimizer_free(optimizer));
        }
    }
}

int main(void) {
    bad_handles();
    a_freed_handle_never_returns();
    any_order_of_freeing();
}
