/* Times one job through the C API, with default options and the host's arrays: see run.py.
 *
 *   zekit-wide JOB SIZE SECONDS
 *
 * It prints the seconds of the process's first call, and of the fastest in SECONDS of repeats. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <zekit.h>

#define RASTRIGIN "sum(x^2 - 10*cos(2*pi*x) + 10)"
#define ROSENBROCK "sum(100*(x[1:] - x[:-1]^2)^2 + (1 - x[:-1])^2)"

enum { DIMENSIONS = 32, OBJECTIVES = 4, DECAY_ROWS = 64, BINS = 256, NEIGHBOURS = 8 };

static const char *name;
static size_t size;
/* Uniform numbers in [0, 1), or what `prepare` makes of them; and room for results. */
static double *in, *out;
static const double corner[OBJECTIVES] = {1, 1, 1, 1};

static void must(zekit_status status) {
    if (!status) return;
    fprintf(stderr, "zekit-wide: %s\n", zekit_last_error());
    exit(1);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static zekit_problem *box(const char *objective, size_t dimensions) {
    zekit_problem *problem;
    must(zekit_problem_new(&problem));
    must(zekit_problem_add_variable(problem, "x", dimensions, -5, 5));
    must(zekit_problem_add_objective(problem, objective));
    return problem;
}

/* With a population, it runs so many generations. Without, it ends by itself. */
static void optimize(zekit_problem *problem, size_t population, double generations) {
    zekit_optimizer *optimizer;
    must(zekit_optimizer_new(NULL, problem, name, &optimizer));
    if (population) {
        must(zekit_optimizer_set(optimizer, "population", (double)population));
        must(zekit_optimizer_set(optimizer, "generations", generations));
    }
    must(zekit_optimizer_run(optimizer));
    must(zekit_optimizer_free(optimizer));
    must(zekit_problem_free(problem));
}

static void strategy(void) {
    optimize(box(ROSENBROCK, size), 0, 0);
}
static void swarm(void) {
    optimize(box(RASTRIGIN, DIMENSIONS), size, 1000);
}

static void front(void) {
    zekit_problem *problem;
    must(zekit_problem_new(&problem));
    must(zekit_problem_add_variable(problem, "x", 12, 0, 1));
    must(zekit_problem_add_objective(problem, "sum(x^2)"));
    must(zekit_problem_add_objective(problem, "sum((x - 1)^2)"));
    must(zekit_problem_add_objective(problem, "sum((x[:6] - 1)^2) + sum(x[6:]^2)"));
    optimize(problem, size, 100);
}

/* Noisy decays after their times, each of `rows`. */
static void make_decays(size_t rows, size_t sets) {
    for (size_t row = 0; row < rows; row++) in[row] = 10.0 * (double)row / (double)rows;
    for (size_t i = rows; i < rows * (sets + 1); i++) in[i] += 80 * exp(-0.5 * in[i % rows]);
}

static void make_decay(void) {
    make_decays(size, 1);
}
static void make_batch(void) {
    make_decays(DECAY_ROWS, size);
}

static void fit_decays(size_t rows, size_t sets) {
    zekit_fit *fit;
    must(zekit_fit_new(NULL, "y = a*exp(-k*t) + c", &fit));
    must(zekit_fit_add_parameter(fit, "a", 1, -INFINITY, INFINITY));
    must(zekit_fit_add_parameter(fit, "k", 1, 0, 10));
    must(zekit_fit_add_parameter(fit, "c", 1, -INFINITY, INFINITY));
    must(zekit_fit_set_data(fit, "t", in, rows, 1));
    must(zekit_fit_set_data(fit, "y", in + rows, rows, sets));
    must(zekit_fit_run(fit));
    must(zekit_fit_parameters(fit, out, 3 * sets));
    must(zekit_fit_free(fit));
}

static void fit(void) {
    fit_decays(size, 1);
}
static void fit_batch(void) {
    fit_decays(DECAY_ROWS, size);
}

static void network(void) {
    char parts[2][32];
    snprintf(parts[0], sizeof parts[0], "cells[:%zu]", size * 4 / 5);
    snprintf(parts[1], sizeof parts[1], "cells[%zu:]", size * 4 / 5);
    zekit_network *cuba;
    must(zekit_network_new(NULL, &cuba));
    must(zekit_network_add_neurons(cuba, "cells", size,
                                   "dv/dt = (ge + gi - (v + 49))/20 (unless refractory)\n"
                                   "dge/dt = -ge/5\ndgi/dt = -gi/10",
                                   "v > -50", "v = -60", "5", NULL, NULL));
    must(zekit_network_set_text(cuba, "cells.v", "-60 + 10*rand()"));
    double chance = 80 / (double)size;
    must(zekit_network_connect(cuba, "excite", parts[0], "cells", "probability", chance, 1, NULL,
                               "ge += 1.62", NULL));
    must(zekit_network_connect(cuba, "inhibit", parts[1], "cells", "probability", chance, 1, NULL,
                               "gi -= 9", NULL));
    must(zekit_network_record(cuba, "cells.spikes", 1));
    must(zekit_network_run(cuba, 1000));
    must(zekit_network_free(cuba));
}

static void tour(void) {
    zekit_colony *colony;
    must(zekit_colony_from_points(NULL, in, size, 2, "euclidean", &colony));
    must(zekit_colony_set(colony, "generations", 200));
    must(zekit_colony_run(colony));
    must(zekit_colony_free(colony));
}

static void reduce(void) {
    must(zekit_reduce(NULL, "sum", "f64", in, size, out));
}
static void scan(void) {
    must(zekit_scan(NULL, "inclusive", "f64", in, size, out));
}

static void sort(void) {
    must(zekit_sort(NULL, "f64", memcpy(out, in, size * sizeof *in), size, "ascending"));
}

static void argsort(void) {
    must(zekit_argsort(NULL, "f64", in, size, "ascending", "u64", out));
}

static void make_flags(void) {
    for (size_t i = 0; i < size; i++) ((unsigned char *)(in + size))[i] = in[i] < 0.5;
}

static void compact(void) {
    uint64_t kept;
    must(zekit_compact(NULL, "f64", in, "u8", in + size, size, out, &kept));
}

static void histogram(void) {
    must(zekit_histogram(NULL, "f64", in, size, 0, 1, (uint64_t *)out, BINS));
}

static void normal(void) {
    must(zekit_random_normal(NULL, "f64", out, size, 0, 1, 1, 0));
}

static void distances(void) {
    must(zekit_condensed_distances(NULL, "f64", "euclidean", DIMENSIONS, in, size, out));
}

static void nearest(void) {
    uint32_t *indices = (uint32_t *)(out + size * NEIGHBOURS);
    must(zekit_nearest_within(NULL, "f64", "euclidean", DIMENSIONS, in, size, NEIGHBOURS, indices,
                              out));
}

static void nbody(void) {
    must(zekit_nbody_accelerations(NULL, "f64", "gravity", 1, 0.01, in, in + 3 * size, size, out));
}

static void ranks(void) {
    must(zekit_pareto_ranks(NULL, "f64", NULL, OBJECTIVES, in, size, (uint32_t *)out));
}

/* Points on a sphere, of which none dominates another. */
static void make_front(void) {
    for (double *point = in; point < in + 2 * size * OBJECTIVES; point += OBJECTIVES) {
        double square = 0;
        for (int k = 0; k < OBJECTIVES; k++) square += point[k] * point[k];
        for (int k = 0; k < OBJECTIVES; k++) point[k] /= sqrt(square);
    }
}

static void hypervolume(void) {
    must(zekit_hypervolume(NULL, "f64", NULL, OBJECTIVES, in, size, corner, NULL, out));
}

static void estimate(void) {
    must(zekit_hypervolume_estimate(NULL, "f64", NULL, OBJECTIVES, in, size, corner, 100 * size, 0,
                                    out, out + 1));
}

static void igd(void) {
    const double *others = in + size * OBJECTIVES;
    must(zekit_indicator(NULL, "f64", NULL, OBJECTIVES, in, size, others, size, "igd", out));
}

static void formula(void) {
    static zekit_kernel *kernel;
    static zekit_buffer *y;
    size_t bytes = size * sizeof *in;
    if (!kernel) {
        zekit_device *device;
        must(zekit_device_open_default(&device));
        must(zekit_buffer_new(device, bytes, "device", &y));
        must(zekit_buffer_write(y, 0, in, bytes));
        must(zekit_kernel_compile(device, "size n, f64 y[n]", "y = sin(3*y) + 1", &kernel));
        must(zekit_kernel_set_integer(kernel, "n", (int64_t)size));
        must(zekit_kernel_set_buffer(kernel, "y", y, 0));
    }
    must(zekit_kernel_run(kernel));
}

static const struct {
    const char *name;
    void (*run)(void);
    size_t numbers; /* of input, for each unit of its size */
    void (*prepare)(void);
} jobs[] = {
    {"auto", strategy, 0, NULL},
    {"cmaes", strategy, 0, NULL},
    {"lshade", strategy, 0, NULL},
    {"pso", swarm, 0, NULL},
    {"de", swarm, 0, NULL},
    {"firefly", swarm, 0, NULL},
    {"nsga2", front, 0, NULL},
    {"nsga3", front, 0, NULL},
    {"fit", fit, 2, make_decay},
    {"fit-batch", fit_batch, DECAY_ROWS, make_batch},
    {"network", network, 0, NULL},
    {"tour", tour, 2, NULL},
    {"reduce", reduce, 1, NULL},
    {"scan", scan, 1, NULL},
    {"sort", sort, 1, NULL},
    {"argsort", argsort, 1, NULL},
    {"compact", compact, 2, make_flags},
    {"histogram", histogram, 1, NULL},
    {"normal", normal, 1, NULL},
    {"distances", distances, DIMENSIONS, NULL},
    {"nearest", nearest, DIMENSIONS, NULL},
    {"nbody", nbody, 4, NULL},
    {"ranks", ranks, OBJECTIVES, NULL},
    {"hypervolume", hypervolume, 2 * OBJECTIVES, make_front},
    {"estimate", estimate, 2 * OBJECTIVES, make_front},
    {"igd", igd, 2 * OBJECTIVES, make_front},
    {"formula", formula, 1, NULL},
};

static double timed(void (*run)(void)) {
    double start = now();
    run();
    return now() - start;
}

int main(int argc, char **argv) {
    size_t count = sizeof jobs / sizeof *jobs, job = 0;
    while (argc == 4 && job < count && strcmp(jobs[job].name, argv[1])) job++;
    if (argc != 4 || job == count) {
        fputs("Usage: zekit-wide JOB SIZE SECONDS\n", stderr);
        return 2;
    }
    name = argv[1];
    size = strtoull(argv[2], NULL, 10);
    size_t length = size * jobs[job].numbers + BINS;
    in = malloc(length * sizeof *in);
    out = malloc((length + (jobs[job].run == distances ? size * size / 2 : 0)) * sizeof *out);
    if (!in || !out) abort();
    for (size_t i = 0; i < length; i++) in[i] = drand48();
    if (jobs[job].prepare) jobs[job].prepare();

    double first = timed(jobs[job].run), again = INFINITY, budget = atof(argv[3]);
    /* As the manual advises for many runs on a GPU. */
    zekit_device *held;
    if (getenv("ZEKIT_DEVICE")) must(zekit_device_open_default(&held));
    for (double start = now(); now() - start < budget;) again = fmin(again, timed(jobs[job].run));
    printf("%g %g\n", first, again);
    return 0;
}
