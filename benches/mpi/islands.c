/*
 * The throughput of a ring with one thread for each rank, as a JSON line: differential evolution on
 * Rastrigin's function in 128 dimensions, with the ring's default settings. `apart` is that of the
 * same ranks at once, but each in a ring of its own, which shows what the machine itself allows.
 *
 *     mpirun -n 16 ./islands [POPULATION [GENERATIONS]]
 */
#include <zekit_mpi.h>

enum { DIMENSIONS = 128, PASSES = 3 };

static void must(zekit_status status, const char *cause) {
    if (!status) return;
    fprintf(stderr, "%s\n", cause ? cause : zekit_last_error());
    MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Evaluations by all ranks in each second, until the last has ended. */
static double throughput(MPI_Comm comm, zekit_problem *problem, zekit_optimizer *optimizer) {
    zekit_ring ring = zekit_ring_on(comm);
    uint64_t own, all;
    must(zekit_optimizer_reset(optimizer), NULL);
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    must(zekit_ring_run(&ring, problem, optimizer), ring.error);
    must(zekit_optimizer_progress(optimizer, NULL, &own, NULL, NULL, NULL), NULL);
    MPI_Allreduce(&own, &all, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return (double)all / (MPI_Wtime() - start);
}

int main(int count, char **arguments) {
    int rank, size;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const char *population = count > 1 ? arguments[1] : "256",
               *generations = count > 2 ? arguments[2] : "5000";
    zekit_device *device;
    zekit_problem *problem;
    zekit_optimizer *optimizer;
    must(zekit_device_open_cpu(1, &device), NULL);
    must(zekit_problem_new(&problem), NULL);
    must(zekit_problem_add_variable(problem, "x", DIMENSIONS, -5.12, 5.12), NULL);
    must(zekit_problem_add_objective(problem, "sum(x^2 - 10*cos(2*pi*x) + 10)"), NULL);
    must(zekit_optimizer_new(device, problem, "de", &optimizer), NULL);
    must(zekit_optimizer_set_text(optimizer, "population", population), NULL);
    must(zekit_optimizer_set_text(optimizer, "generations", generations), NULL);

    double best[2] = {0, 0};
    for (int pass = 0; pass < 2 * PASSES; pass++) {
        double found = throughput(pass % 2 ? MPI_COMM_SELF : MPI_COMM_WORLD, problem, optimizer);
        if (found > best[pass % 2]) best[pass % 2] = found;
    }
    if (rank == 0)
        printf("{\"workload\": \"islands\", \"peer\": \"zekit\", \"ranks\": %d, "
               "\"evaluations_per_second\": %.0f, \"apart\": %.0f}\n",
               size, best[0], best[1]);
    return MPI_Finalize();
}
