/*
 * Minimises Rastrigin's function on a ring of islands. Kill it, and the same command carries on.
 *
 *     mpicc islands.c $(pkg-config --cflags --libs zekit) -o islands
 *     mpirun -n 4 ./islands [CHECKPOINTS [SECONDS_BETWEEN_THEM]]
 */
#include <zekit_mpi.h>

enum { DIMENSIONS = 60 };

static void check(zekit_status status, const char *cause) {
    if (!status) return;
    fprintf(stderr, "%s\n", cause ? cause : zekit_last_error());
    MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(int count, char **arguments) {
    int rank, threads;
    /* zekit has threads of its own, which never call MPI. */
    MPI_Init_thread(&count, &arguments, MPI_THREAD_FUNNELED, &threads);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    zekit_ring ring = zekit_ring_on(MPI_COMM_WORLD);
    if (count > 1) ring.checkpoints = arguments[1];
    if (count > 2) ring.checkpoint_seconds = atof(arguments[2]);

    zekit_device *device = NULL;
    zekit_problem *problem;
    zekit_optimizer *optimizer;
    check(zekit_ring_open_device(&ring, &device), ring.error);
    check(zekit_problem_new(&problem), NULL);
    check(zekit_problem_add_variable(problem, "x", DIMENSIONS, -5.12, 5.12), NULL);
    check(zekit_problem_add_objective(problem, "sum(x^2 - 10*cos(2*pi*x) + 10)"), NULL);
    check(zekit_optimizer_new(device, problem, "de", &optimizer), NULL);
    check(zekit_optimizer_set(optimizer, "population", 256), NULL);
    check(zekit_optimizer_set(optimizer, "crossover", 0.05), NULL);
    check(zekit_optimizer_set(optimizer, "generations", 2000), NULL);
    check(zekit_ring_run(&ring, problem, optimizer), ring.error);

    zekit_front *best;
    double x[DIMENSIONS], value;
    check(zekit_ring_front(&ring, problem, optimizer, &best), ring.error);
    check(zekit_front_read(best, x, DIMENSIONS, &value, 1), NULL);
    if (rank == 0) {
        printf("resumed from migration %llu\n", (unsigned long long)ring.resumed);
        printf("value %.17g at x[0] = %.17g\n", value, x[0]);
    }
    zekit_front_free(best);
    zekit_optimizer_free(optimizer);
    zekit_problem_free(problem);
    zekit_device_free(device);
    return MPI_Finalize();
}
