/* Several objectives through callbacks, and misuse of fronts. */
#include "check.h"

/* Schaffer's problem, whose front is 0 <= x <= 2. */
static int32_t schaffer(void *user_data, const double *points, size_t count, size_t dimensions,
                        double *values, size_t objectives, double *constraints, size_t width) {
    (void)user_data, (void)constraints;
    CHECK(dimensions == 1 && objectives == 2 && width == 0);
    for (size_t i = 0; i < count; i++) {
        values[2 * i] = points[i] * points[i];
        values[2 * i + 1] = -(points[i] - 2) * (points[i] - 2);
    }
    return 0;
}

int main(void) {
    zekit_problem *problem = box(1);
    zekit_optimizer *optimizer;
    zekit_front *front;
    INVALID(zekit_problem_declare_objectives(problem, 0), "from 1 to");
    OK(zekit_problem_declare_objectives(problem, 2));
    INVALID(zekit_problem_set_maximize_objective(problem, 2, 1), "no objective 2");
    OK(zekit_problem_set_maximize_objective(problem, 1, 1));
    OK(zekit_problem_add_batch_callback(problem, schaffer, NULL));
    INVALID(zekit_optimizer_new(NULL, problem, "pso", &optimizer), "takes one objective");
    OK(zekit_optimizer_new(NULL, problem, NULL, &optimizer));
    FAILS(zekit_optimizer_front(optimizer, &front), ZEKIT_NO_VALID_POINT, "no point");
    OK(zekit_optimizer_set(optimizer, "generations", 30));
    OK(zekit_optimizer_run(optimizer));
    OK(zekit_optimizer_front(optimizer, &front));

    double x[100], violation;
    size_t count;
    INVALID(zekit_optimizer_best(optimizer, x, 1, NULL), "ask for the front");
    OK(zekit_optimizer_free(optimizer));
    OK(zekit_front_info(front, &count, &violation));
    CHECK(count > 80 && count <= 100 && violation == 0);
    INVALID(zekit_front_read(front, x, count - 1, NULL, 0), "`x`");
    OK(zekit_front_read(front, x, count, NULL, 0));
    CHECK(x[0] > -0.02 && x[0] < 0.02 && x[count - 1] > 1.98 && x[count - 1] < 2.02);
    OK(zekit_front_free(front));
    FAILS(zekit_front_info(front, &count, NULL), ZEKIT_INVALID_HANDLE, "zekit_front");
    OK(zekit_problem_free(problem));

    const char *name;
    OK(zekit_builtin_count(&count));
    for (size_t i = 0; i < count; i++) {
        OK(zekit_builtin_info(i, &name, NULL));
        OK(zekit_problem_new_builtin(name, 0, 0, &problem));
        OK(zekit_problem_free(problem));
    }
    INVALID(zekit_problem_new_builtin("zdt", 0, 0, &problem), "no built-in problem");
    return 0;
}
