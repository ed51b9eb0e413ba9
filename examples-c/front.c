/* Trades a beam's weight against its deflection, then solves a built-in test problem. */
#include "example.h"

#include <math.h>

enum { POPULATION = 60 };

/* Runs, and returns how many points the front has. Each has a row of `x` and of `values`. */
static size_t search(zekit_problem *problem, double *x, double *values) {
    zekit_optimizer *optimizer;
    zekit_front *front;
    size_t count, dimensions, objectives;
    TRY(zekit_problem_dimensions(problem, &dimensions));
    TRY(zekit_problem_objective_count(problem, &objectives));
    TRY(zekit_optimizer_new(NULL, problem, "auto", &optimizer));
    TRY(zekit_optimizer_set(optimizer, "population", POPULATION));
    TRY(zekit_optimizer_set(optimizer, "generations", 80));
    TRY(zekit_optimizer_run(optimizer));
    TRY(zekit_optimizer_front(optimizer, &front));
    TRY(zekit_front_info(front, &count, NULL));
    TRY(zekit_front_read(front, x, count * dimensions, values, count * objectives));
    TRY(zekit_front_free(front));
    TRY(zekit_optimizer_free(optimizer));
    TRY(zekit_problem_free(problem));
    return count;
}

int main(void) {
    double x[POPULATION * 4], values[POPULATION * 3];
    zekit_problem *problem;
    TRY(zekit_problem_new(&problem));
    TRY(zekit_problem_add_variable(problem, "width", 1, 1, 5));
    TRY(zekit_problem_add_variable(problem, "height", 1, 1, 10));
    TRY(zekit_problem_add_objective(problem, "width*height"));
    TRY(zekit_problem_add_objective(problem, "1000/(width*height^3)"));
    TRY(zekit_problem_add_constraint(problem, "height <= 4*width"));
    size_t count = search(problem, x, values);
    printf("%zu beams, of weight %.2f to %.2f\n", count, values[0], values[2 * count - 2]);
    EXPECT(count > POPULATION / 2 && values[0] < 1.1 && values[2 * count - 2] > 45);
    for (size_t i = 1; i < count; i++) {
        EXPECT(x[2 * i + 1] <= 4 * x[2 * i]);
        EXPECT(values[2 * i] > values[2 * i - 2] && values[2 * i + 1] < values[2 * i - 1]);
    }

    /* DTLZ2's front is part of the unit sphere. */
    TRY(zekit_problem_new_builtin("dtlz2", 4, 3, &problem));
    count = search(problem, x, values);
    double radius = 0;
    for (double *f = values; f < values + 3 * count; f += 3)
        radius += sqrt(f[0] * f[0] + f[1] * f[1] + f[2] * f[2]) / (double)count;
    printf("%zu points at a mean radius of %.4f\n", count, radius);
    EXPECT(radius > 0.9999 && radius < 1.02);
    return 0;
}
