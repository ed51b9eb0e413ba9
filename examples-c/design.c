/* The cheapest pressure vessel: integers, constraints, and a requirement that changes.
 *
 * Its plates come in sixteenths of an inch. The least cost is known to be 6059.714335. */
#include "example.h"

#include <math.h>

enum { SHELL, HEAD, RADIUS, LENGTH, DIMENSIONS };
enum { CONSTRAINTS = 3 };

static zekit_problem *vessel(double volume) {
    zekit_problem *problem;
    TRY(zekit_problem_new(&problem));
    TRY(zekit_problem_add_variable(problem, "shell", 1, 1, 99));
    TRY(zekit_problem_add_variable(problem, "head", 1, 1, 99));
    TRY(zekit_problem_add_variable(problem, "r", 1, 10, 200));
    TRY(zekit_problem_add_variable(problem, "l", 1, 10, 200));
    TRY(zekit_problem_set_integer(problem, "shell"));
    TRY(zekit_problem_set_integer(problem, "head"));
    TRY(zekit_problem_add_data(problem, "volume", &volume, 1));
    TRY(zekit_problem_add_objective(problem,
                                    "s = shell/16; h = head/16;"
                                    "0.6224*s*r*l + 1.7781*h*r^2 + 3.1661*s^2*l + 19.84*s^2*r"));
    TRY(zekit_problem_add_constraint(problem, "s >= 0.0193*r"));
    TRY(zekit_problem_add_constraint(problem, "h >= 0.00954*r"));
    TRY(zekit_problem_add_constraint(problem, "pi*r^2*(l + 4/3*r) >= volume"));
    return problem;
}

int main(void) {
    zekit_problem *problem = vessel(1296000);
    zekit_optimizer *optimizer;
    double x[DIMENSIONS], constraints[CONSTRAINTS], cost, violation;
    TRY(zekit_optimizer_new(NULL, problem, NULL, &optimizer));
    TRY(zekit_optimizer_set(optimizer, "evaluations", 50000));
    TRY(zekit_optimizer_run(optimizer));
    TRY(zekit_optimizer_solution(optimizer, x, DIMENSIONS, constraints, CONSTRAINTS, &cost,
                                 &violation));
    printf("%.3f: shell %g/16, heads %g/16, radius %.4f, length %.4f\n", cost, x[SHELL], x[HEAD],
           x[RADIUS], x[LENGTH]);
    EXPECT(fabs(cost - 6059.714335) < 1e-3 && x[SHELL] == 13 && x[HEAD] == 7 && violation == 0);
    for (int i = 0; i < CONSTRAINTS; i++) EXPECT(constraints[i] <= 0);

    /* No vessel within the bounds holds this much. New data compiles nothing. */
    double too_much = 1e8;
    TRY(zekit_problem_set_data(problem, "volume", &too_much, 1));
    TRY(zekit_optimizer_set_problem(optimizer, problem));
    TRY(zekit_optimizer_set(optimizer, "evaluations", 10000));
    EXPECT(zekit_optimizer_run(optimizer) == ZEKIT_INFEASIBLE);
    puts(zekit_last_error());
    TRY(zekit_optimizer_solution(optimizer, x, DIMENSIONS, NULL, 0, NULL, &violation));
    EXPECT(violation > 0 && x[RADIUS] > 199 && x[LENGTH] > 199);

    zekit_optimizer_free(optimizer);
    zekit_problem_free(problem);
}
