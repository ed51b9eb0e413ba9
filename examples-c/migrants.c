/* A swarm of fireflies and an evolution trade their best points. zekit_mpi.h does this over MPI. */
#include "example.h"

enum { DIMENSIONS = 8, MIGRANTS = 3, INTERVAL = 20, LENGTH = MIGRANTS * DIMENSIONS };

int main(void) {
    const char *const algorithms[] = {"firefly", "de"};
    zekit_problem *problem;
    zekit_optimizer *islands[2];
    TRY(zekit_problem_new(&problem));
    TRY(zekit_problem_add_variable(problem, "x", DIMENSIONS, -5, 5));
    TRY(zekit_problem_add_objective(problem, "sum((x - 1)^2)"));
    for (int i = 0; i < 2; i++) {
        TRY(zekit_optimizer_new(NULL, problem, algorithms[i], &islands[i]));
        TRY(zekit_optimizer_set(islands[i], "generations", 150));
    }

    const char *stop = NULL;
    for (uint64_t generation = INTERVAL; !stop; generation += INTERVAL) {
        double points[2][LENGTH];
        size_t counts[2];
        for (int i = 0; i < 2; i++) {
            TRY(zekit_optimizer_run_until(islands[i], generation, &stop));
            TRY(zekit_optimizer_send_migrants(islands[i], MIGRANTS, points[i], LENGTH, &counts[i]));
        }
        for (int i = 0; i < 2 && !stop; i++)
            TRY(zekit_optimizer_receive_migrants(islands[!i], points[i], counts[i] * DIMENSIONS));
    }

    double x[2 * DIMENSIONS], values[2], violations[2], value;
    uint64_t migrations;
    zekit_front *best;
    for (int i = 0; i < 2; i++)
        TRY(zekit_optimizer_solution(islands[i], x + i * DIMENSIONS, DIMENSIONS, NULL, 0,
                                     &values[i], &violations[i]));
    TRY(zekit_optimizer_merge_fronts(islands[0], x, 2 * DIMENSIONS, values, 2, violations, 2,
                                     &best));
    TRY(zekit_front_read(best, NULL, 0, &value, 1));
    TRY(zekit_optimizer_migrations(islands[0], &migrations));
    printf("%g after %d migrations\n", value, (int)migrations);
    EXPECT(migrations == 7 && value < 1e-8 && value <= values[0] && value <= values[1]);
    TRY(zekit_front_free(best));
    for (int i = 0; i < 2; i++) TRY(zekit_optimizer_free(islands[i]));
    TRY(zekit_problem_free(problem));
    return 0;
}
