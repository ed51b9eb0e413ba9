/* Makes the calls of compare.py from C, on the same arrays. Each gives its time for one call. */
#include <stdlib.h>
#include <time.h>
#include <zekit.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

#define TIMED(name, statement)                                                                     \
    double name(size_t calls, const double *x, size_t count, double *out, void *handle) {          \
        (void)x, (void)count, (void)out, (void)handle;                                             \
        double start = now();                                                                      \
        for (size_t call = 0; call < calls; call++)                                                \
            if (statement) abort();                                                                \
        return (now() - start) / calls;                                                            \
    }

static const double REFERENCE[] = {2, 2, 2, 2};

TIMED(sum, zekit_reduce(NULL, "sum", "f64", x, count, out))
TIMED(cumsum, zekit_scan(NULL, "inclusive", "f64", x, count, out))
TIMED(argsort, zekit_argsort(NULL, "f64", x, count, "ascending", "u64", out))
TIMED(pdist, zekit_condensed_distances(NULL, "f64", "euclidean", 4, x, count / 4, out))
TIMED(pareto_ranks, zekit_pareto_ranks(NULL, "f64", NULL, 4, x, count / 4, (uint32_t *)out))
TIMED(hypervolume, zekit_hypervolume(NULL, "f64", NULL, 4, x, count / 4, REFERENCE, NULL, out))
TIMED(write_buffer, zekit_buffer_write(handle, 0, x, count * sizeof *x))
TIMED(kernel, zekit_kernel_run(handle))
TIMED(launch, zekit_queue_launch(NULL, handle, NULL))
TIMED(network_step, zekit_network_step(handle, count))
TIMED(network_set, zekit_network_set(handle, "cells.I", x, 1, count))
TIMED(network_get, zekit_network_get(handle, "cells.I", out, count))
TIMED(search, zekit_optimizer_reset(handle) || zekit_optimizer_run(handle))
