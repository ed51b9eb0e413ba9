/* Seeded work of any size on every feature, which the soak and the memory test share. */
#ifndef JOBS_H
#define JOBS_H

#include "../c/check.h"

#include <math.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

typedef struct {
    zekit_device *device;
    const char *variant;
    size_t size;
    uint64_t seed;
    /* Goes into formulas, where it changes the code and no result. */
    unsigned long serial;
    /* Of every result. */
    uint64_t digest;
} Job;

/* Each program defines DO(call), which may repeat a call that fails, and gives a job's arrays as
 * zeros that free() takes. */
static void *zeros(size_t count, size_t size);

static void digest(Job *job, const void *data, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        job->digest = (job->digest ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
}

/* From 0 up to 1. */
static double *uniform(const Job *job, size_t rows, size_t columns) {
    double *values = zeros(rows, columns * sizeof *values);
    uint64_t state = job->seed + 1;
    for (size_t i = 0; i < rows * columns; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        values[i] = (double)(state >> 11) * 0x1p-53;
    }
    return values;
}

/* `format` has one %lu, for a number that is too large to matter. */
static const char *fresh(const Job *job, char text[static 256], const char *format) {
    snprintf(text, 256, format, 1000000000 + job->serial);
    return text;
}

/* --- Optimisers, whose variant is the algorithm */

static int has_front(const Job *job) {
    return !strncmp(job->variant, "nsga", 4);
}

static zekit_problem *variables(size_t dimensions) {
    zekit_problem *problem;
    DO(zekit_problem_new(&problem));
    DO(zekit_problem_add_variable(problem, "x", dimensions, -5, 5));
    return problem;
}

static zekit_problem *rastrigin(const Job *job, size_t dimensions) {
    char text[256];
    zekit_problem *problem = variables(dimensions);
    DO(zekit_problem_add_objective(problem, fresh(job, text, "minimum(" RASTRIGIN ", %lu)")));
    if (has_front(job)) DO(zekit_problem_add_objective(problem, "sum((x - 1)^2)"));
    return problem;
}

static zekit_optimizer *optimizer_of(const Job *job, const zekit_problem *problem,
                                     size_t population, size_t generations) {
    zekit_optimizer *optimizer;
    DO(zekit_optimizer_new(job->device, problem, job->variant, &optimizer));
    DO(zekit_optimizer_set(optimizer, "seed", (double)job->seed));
    DO(zekit_optimizer_set(optimizer, "population", (double)population));
    DO(zekit_optimizer_set(optimizer, "generations", (double)generations));
    return optimizer;
}

/* Takes the result, and frees both. */
static void collect(Job *job, zekit_problem *problem, zekit_optimizer *optimizer) {
    zekit_front *front;
    size_t count, objectives;
    DO(zekit_problem_objective_count(problem, &objectives));
    DO(zekit_problem_free(problem));
    DO(zekit_optimizer_front(optimizer, &front));
    DO(zekit_optimizer_free(optimizer));
    DO(zekit_front_info(front, &count, NULL));
    double *values = zeros(count, objectives * sizeof *values);
    DO(zekit_front_read(front, NULL, 0, values, count * objectives));
    digest(job, values, count * objectives * sizeof *values);
    DO(zekit_front_free(front));
    free(values);
}

static void conclude(Job *job, zekit_problem *problem, zekit_optimizer *optimizer) {
    DO(zekit_optimizer_run(optimizer));
    collect(job, problem, optimizer);
}

/* A run that changes hands through a checkpoint, and takes migrants. */
static void resume(Job *job, size_t dimensions, size_t population) {
    zekit_problem *problem = rastrigin(job, dimensions);
    zekit_optimizer *first = optimizer_of(job, problem, population, 4),
                    *second = optimizer_of(job, problem, population, 4);
    zekit_checkpoint *checkpoint;
    const void *data;
    size_t bytes, count;
    DO(zekit_optimizer_run_until(first, 2, NULL));
    DO(zekit_optimizer_save(first, &checkpoint, &data, &bytes));
    DO(zekit_optimizer_restore(second, data, bytes));
    double *migrants = zeros(dimensions, 2 * sizeof *migrants);
    DO(zekit_optimizer_send_migrants(first, 2, migrants, 2 * dimensions, &count));
    DO(zekit_optimizer_free(first));
    DO(zekit_checkpoint_free(checkpoint));
    DO(zekit_optimizer_receive_migrants(second, migrants, count * dimensions));
    conclude(job, problem, second);
    free(migrants);
}

static void population(Job *job) {
    resume(job, 3, job->size);
}

static void dimensions(Job *job) {
    resume(job, job->size, 8);
}

static void constrained_data(Job *job) {
    char text[256];
    zekit_problem *problem = variables(2);
    double *y = uniform(job, job->size, 1);
    DO(zekit_problem_add_variable(problem, "k", 1, -3, 3));
    DO(zekit_problem_set_integer(problem, "k"));
    DO(zekit_problem_add_data(problem, "y", y, job->size));
    DO(zekit_problem_add_objective(problem,
                                   fresh(job, text, "minimum(sum((y - x[0])^2), %lu) + k")));
    DO(zekit_problem_add_constraint(problem, "x[0] + x[1] <= 4"));
    DO(zekit_problem_set_data(problem, "y", y, job->size));
    conclude(job, problem, optimizer_of(job, problem, 8, 3));
    free(y);
}

static int32_t one_sphere(void *user_data, const double *x, size_t dimensions, double *values,
                          size_t objective_count, double *constraints, size_t constraint_count) {
    (void)user_data;
    for (size_t i = 0; i < objective_count; i++) values[i] = sum_of_squares(x, dimensions - i % 2);
    for (size_t i = 0; i < constraint_count; i++) constraints[i] = x[0] - 4;
    return 0;
}

static void call_back(Job *job, size_t population, size_t objectives, size_t constraints) {
    zekit_problem *problem = variables(3);
    DO(zekit_problem_declare_objectives(problem, objectives));
    DO(zekit_problem_declare_constraints(problem, constraints, 0));
    DO(zekit_problem_add_point_callback(problem, 2, one_sphere, NULL));
    conclude(job, problem, optimizer_of(job, problem, population, 3));
}

static void callbacks(Job *job) {
    call_back(job, job->size, has_front(job) ? 2 : 1, 1);
}

static void constraints(Job *job) {
    call_back(job, 8, has_front(job) ? 2 : 1, job->size);
}

static void objectives(Job *job) {
    call_back(job, 2 * job->size, job->size, 0);
}

static void ask_and_tell(Job *job) {
    zekit_problem *problem = variables(3);
    zekit_optimizer *optimizer = optimizer_of(job, problem, job->size, 3);
    double *points = zeros(job->size, 3 * sizeof *points), *values = uniform(job, job->size, 1);
    uint64_t *ids = zeros(job->size, sizeof *ids);
    for (const char *stop = NULL; !stop;) {
        size_t count;
        DO(zekit_optimizer_ask(optimizer, ids, job->size, points, 3 * job->size, &count, &stop));
        sphere(NULL, points, count, 3, values);
        if (count) DO(zekit_optimizer_tell(optimizer, ids, count, values, count, NULL, 0));
    }
    collect(job, problem, optimizer);
    free(points), free(values), free(ids);
}

static void kernel_objective(Job *job) {
    zekit_problem *problem = variables(3);
    zekit_kernel *kernel;
    DO(zekit_catalog_load(job->device, "ackley", &kernel));
    DO(zekit_problem_add_kernel_objective(problem, kernel, NULL));
    DO(zekit_kernel_free(kernel));
    conclude(job, problem, optimizer_of(job, problem, job->size, 3));
}

static void starts(Job *job) {
    zekit_problem *problem = rastrigin(job, 3);
    double *points = uniform(job, job->size, 3), *values = zeros(job->size, sizeof *values);
    DO(zekit_problem_evaluate(problem, job->device, "f32", points, 3 * job->size, values,
                              job->size));
    digest(job, values, job->size * sizeof *values);
    DO(zekit_problem_set_starts(problem, points, 3 * job->size));
    conclude(job, problem, optimizer_of(job, problem, job->size, 2));
    free(points), free(values);
}

/* A formula of so many terms, or of as many as a megabyte holds. */
static void terms(Job *job) {
    const size_t count = job->size < 80000 ? job->size : 80000;
    char *text = zeros(count, 20), *end = text;
    for (size_t i = 0; i < count; i++) end += sprintf(end, "+sin(%zu*x[%zu])", i, i % 3);
    zekit_problem *problem = variables(3);
    DO(zekit_problem_add_objective(problem, text));
    conclude(job, problem, optimizer_of(job, problem, 8, 2));
    free(text);
}

/* --- Fits */

static void fit_decays(Job *job, size_t rows, size_t sets) {
    char text[256];
    zekit_fit *fit;
    double *t = uniform(job, rows, 1), *y = uniform(job, rows, sets), start = 1;
    for (size_t i = 0; i < rows * sets; i++) y[i] = 3 / (1 + 2 * t[i % rows]) + 0.01 * y[i] * y[i];
    DO(zekit_fit_new(job->device, fresh(job, text, "y = a/(1 + b*minimum(t, %lu))"), &fit));
    DO(zekit_fit_add_parameter(fit, "a", 1, -INFINITY, INFINITY));
    DO(zekit_fit_add_parameter(fit, "b", 1, 0, 10));
    if (is(job->variant, "start")) DO(zekit_fit_set_start(fit, "b", &start, 1));
    DO(zekit_fit_set_data(fit, "t", t, rows, 1));
    DO(zekit_fit_set_data(fit, "y", y, rows, sets));
    DO(zekit_fit_set_weights(fit, y, rows, sets));
    DO(zekit_fit_run(fit));
    DO(zekit_fit_residuals(fit, y, rows * sets));
    digest(job, y, rows * sets * sizeof *y);
    DO(zekit_fit_predict(fit, 0, t, rows, y, rows));
    DO(zekit_fit_covariance(fit, y, 4 * sets));
    digest(job, y, rows * sizeof *y);
    DO(zekit_fit_free(fit));
    free(t), free(y);
}

static void fit_rows(Job *job) {
    fit_decays(job, job->size, 1);
}

static void fit_sets(Job *job) {
    fit_decays(job, 8, job->size);
}

/* --- Tours */

static void tour(Job *job, size_t cities, size_t ants) {
    zekit_colony *colony;
    const int matrix = is(job->variant, "matrix");
    double *values = uniform(job, cities, matrix ? cities : 2), length;
    DO(matrix ? zekit_colony_from_matrix(job->device, values, cities, &colony)
              : zekit_colony_from_points(job->device, values, cities, 2, NULL, &colony));
    DO(zekit_colony_set(colony, "seed", (double)job->seed));
    DO(zekit_colony_set(colony, "population", (double)ants));
    DO(zekit_colony_set(colony, "generations", 2));
    DO(zekit_colony_run(colony));
    DO(zekit_colony_best(colony, (uint32_t *)values, cities, &length));
    digest(job, &length, sizeof length);
    DO(zekit_colony_free(colony));
    free(values);
}

static void cities(Job *job) {
    tour(job, job->size, 2);
}

static void ants(Job *job) {
    tour(job, 8, job->size);
}

/* --- Spiking networks */

static zekit_network *cells(const Job *job, size_t size, size_t copies) {
    char text[256];
    zekit_network *network;
    DO(zekit_network_new(job->device, &network));
    snprintf(text, sizeof text, "%lu", (unsigned long)job->seed);
    DO(zekit_network_set_option(network, "seed", text));
    snprintf(text, sizeof text, "%zu", copies);
    DO(zekit_network_set_option(network, "copies", text));
    DO(zekit_network_add_neurons(network, "cells", size, "dv/dt = (I - v)/2 : 1\nI : 1",
                                 fresh(job, text, "minimum(v, %lu) > 1"), "v = 0", "0.2", NULL,
                                 NULL));
    DO(zekit_network_set_text(network, "cells.I", "2 + rand()"));
    DO(zekit_network_set_text(network, "cells.v", "rand()"));
    return network;
}

/* The variant is the rule. */
static void connect(const Job *job, zekit_network *network, double amount, const char *delay) {
    DO(zekit_network_connect(network, "links", "cells", "cells", job->variant, amount, 1, "w : 1",
                             "v_post += w", "w = 0.9*w"));
    DO(zekit_network_set_text(network, "links.w", "0.01*rand()"));
    DO(zekit_network_set_text(network, "links.delay", delay));
}

/* A run that fails may have come part of the way. */
static zekit_status step_until(zekit_network *network, uint64_t steps) {
    uint64_t done;
    OK(zekit_network_state(network, &done, NULL, NULL, NULL));
    return zekit_network_step(network, steps - done);
}

/* Runs twice, with a checkpoint between, and frees the network. */
static void simulate(Job *job, zekit_network *network, uint64_t steps) {
    zekit_checkpoint *checkpoint;
    const void *data;
    size_t bytes, copies, size, spikes, samples;
    DO(zekit_network_record(network, "cells.spikes", 1));
    DO(zekit_network_record(network, "cells.v", 2));
    DO(zekit_network_record(network, "cells.rate", 1));
    DO(step_until(network, 2));
    DO(zekit_network_save(network, &checkpoint, &data, &bytes));
    DO(zekit_network_restore(network, data, bytes));
    DO(zekit_checkpoint_free(checkpoint));
    DO(step_until(network, steps));
    DO(zekit_network_shape(network, "cells", &copies, &size));
    DO(zekit_network_record_shape(network, "cells.spikes", &spikes, NULL, NULL));
    DO(zekit_network_record_shape(network, "cells.v", &samples, NULL, NULL));
    const size_t length = samples * copies * size;
    double *values = zeros(length + spikes, sizeof *values);
    DO(zekit_network_samples(network, "cells.v", NULL, samples, values, length));
    DO(zekit_network_spikes(network, "cells.spikes", values + length, NULL, NULL, spikes));
    digest(job, values, (length + spikes) * sizeof *values);
    DO(zekit_network_get(network, "cells.v", values, copies * size));
    digest(job, values, copies * size * sizeof *values);
    DO(zekit_network_free(network));
    free(values);
}

static void neurons(Job *job) {
    zekit_network *network = cells(job, job->size, 1);
    connect(job, network, is(job->variant, "probability") ? 2.0 / (double)job->size : 2,
            "0.3*rand()");
    simulate(job, network, 8);
}

static void copies(Job *job) {
    zekit_network *network = cells(job, 4, job->size);
    connect(job, network, 2, "0.2");
    simulate(job, network, 8);
}

static void delay(Job *job) {
    char text[32];
    zekit_network *network = cells(job, 40, 1);
    snprintf(text, sizeof text, "0.1*%zu*rand()", job->size);
    connect(job, network, 2, text);
    simulate(job, network, 8);
}

static void records(Job *job) {
    simulate(job, cells(job, 8, 1), job->size);
}

/* Spikes, synapses and a series from the caller's arrays. */
static void lists(Job *job) {
    zekit_network *network = cells(job, 4, 1);
    uint32_t *ends = zeros(job->size, 2 * sizeof *ends), *targets = ends + job->size;
    double *values = uniform(job, job->size, 1);
    for (size_t i = 0; i < job->size; i++) ends[i] = (uint32_t)i, targets[i] = i % 4;
    DO(zekit_network_add_spike_list(network, "input", job->size));
    DO(zekit_network_set_spikes(network, "input", ends, values, job->size));
    DO(zekit_network_connect_list(network, "links", "input", "cells", ends, targets, job->size,
                                  "w : 1", "v_post += w", NULL));
    DO(zekit_network_set(network, "links.w", values, 1, job->size));
    DO(zekit_network_synapses(network, "links", ends, targets, job->size));
    DO(zekit_network_set_series(network, "cells.I", values, job->size, 1, 0.2));
    simulate(job, network, 8);
    free(ends), free(values);
}

/* --- Operations on arrays */

typedef struct {
    zekit_workspace *workspace;
    double *in, *out;
    size_t length;
} Arrays;

static Arrays arrays(const Job *job, size_t columns) {
    Arrays made = {NULL, uniform(job, job->size, columns), NULL, job->size * columns};
    made.out = zeros(made.length, sizeof *made.out);
    DO(zekit_workspace_new(job->device, &made.workspace));
    return made;
}

#define COMPUTE(function, ...)                                                                     \
    do {                                                                                           \
        DO(function(a.workspace, __VA_ARGS__));                                                    \
        digest(job, a.out, (a.length < 512 ? a.length : 512) * sizeof *a.out);                     \
    } while (0)

static void release(Arrays a) {
    DO(zekit_workspace_free(a.workspace));
    free(a.in), free(a.out);
}

static void primitives(Job *job) {
    const Arrays a = arrays(job, 1);
    const size_t n = job->size;
    uint64_t kept;
    COMPUTE(zekit_reduce, "sum", "f64", a.in, n, a.out);
    COMPUTE(zekit_scan, "inclusive", "f64", a.in, n, a.out);
    COMPUTE(zekit_histogram, "f64", a.in, n, 0, 1, (uint64_t *)a.out, n);
    COMPUTE(zekit_random_normal, "f64", a.out, n, 0, 1, job->seed, 0);
    COMPUTE(zekit_sort, "f64", a.out, n, "descending");
    COMPUTE(zekit_argsort, "f64", a.in, n, "ascending", "u64", a.out);
    COMPUTE(zekit_sort_pairs, "f64", a.in, "u64", a.out, n, "ascending");
    DO(zekit_compact_indices(a.workspace, "u8", a.in, n, (uint32_t *)a.out, &kept));
    digest(job, a.out, kept * sizeof(uint32_t));
    release(a);
}

/* The variant is the number of objectives. */
static void pareto(Job *job) {
    const size_t n = job->size, m = (size_t)atoi(job->variant);
    const Arrays a = arrays(job, m);
    const double reference[] = {1, 1, 1, 1, 1};
    uint32_t *ranks = (uint32_t *)a.out;
    COMPUTE(zekit_non_dominated, "f64", NULL, m, a.in, n, "first", ranks);
    COMPUTE(zekit_dominance_counts, "f64", NULL, m, a.in, n, ranks);
    COMPUTE(zekit_pareto_ranks, "f64", NULL, m, a.in, n, ranks);
    COMPUTE(zekit_crowding, "f64", NULL, m, a.in, n, ranks, a.out + n);
    COMPUTE(zekit_hypervolume, "f64", NULL, m, a.in, n, reference, NULL, a.out);
    COMPUTE(zekit_hypervolume_contributions, "f64", NULL, m, a.in, n, reference, NULL, a.out);
    COMPUTE(zekit_hypervolume_estimate, "f64", NULL, m, a.in, n, reference, 64, 1, a.out, NULL);
    COMPUTE(zekit_indicator, "f64", NULL, m, a.in, n, a.in + m, 2, "igd_plus", a.out);
    COMPUTE(zekit_indicator, "f64", NULL, m, a.in + m, 2, a.in, n, "igd", a.out);
    release(a);
}

static void distances(Job *job) {
    const Arrays a = arrays(job, 4);
    const size_t n = job->size;
    COMPUTE(zekit_distances_between, "f64", "euclidean", 4, a.in, 4, a.in, n, a.out);
    COMPUTE(zekit_distances_between, "f64", "cosine", 4, a.in, n, a.in, 4, a.out);
    COMPUTE(zekit_distance_matrix, "f64", "manhattan", n, a.in, 4, a.out);
    COMPUTE(zekit_nearest, "f64", "euclidean", 4, a.in, 2, a.in, n, n, (uint32_t *)a.out,
            a.out + n);
    release(a);
}

static void bodies(Job *job) {
    const Arrays a = arrays(job, 3);
    const size_t n = job->size;
    double *masses = uniform(job, n, 1);
    COMPUTE(zekit_nbody_leapfrog, "f64", "gravity", 1, 0.1, a.in, a.out, masses, n, 0.01, 1);
    COMPUTE(zekit_nbody_energy, "f64", "gravity", 1, 0.1, a.in, NULL, masses, n, a.out);
    release(a);
    free(masses);
}

/* --- The runtime, whose variant is the buffers' placement */

static void pipeline(Job *job, size_t count, size_t launches) {
    char text[256];
    const size_t bytes = count > SIZE_MAX / sizeof(double) ? SIZE_MAX : count * sizeof(double);
    zekit_buffer *x, *y;
    zekit_kernel *kernel;
    zekit_queue *queue;
    zekit_recording *recording;
    zekit_workspace *workspace;
    zekit_event *event;
    DO(zekit_buffer_new(job->device, bytes, job->variant, &x));
    DO(zekit_buffer_new(job->device, bytes, NULL, &y));
    double *values = uniform(job, count, 1);
    DO(zekit_kernel_compile(job->device, "size n, f64 x[n], f64 y[n]",
                            fresh(job, text, "y = minimum(y + sin(x), %lu)"), &kernel));
    DO(zekit_kernel_set_integer(kernel, "n", (int64_t)count));
    DO(zekit_kernel_set_buffer(kernel, "x", x, 0));
    DO(zekit_kernel_set_buffer(kernel, "y", y, 0));
    DO(zekit_recording_new(job->device, &recording));
    for (size_t i = 0; i < launches; i++) DO(zekit_recording_launch(recording, kernel));
    DO(zekit_workspace_new(job->device, &workspace));
    DO(zekit_workspace_set_recording(workspace, recording));
    DO(zekit_scan_buffers(workspace, "inclusive", "f64", y, 0, count, x, 0));
    DO(zekit_workspace_free(workspace));
    DO(zekit_kernel_free(kernel));
    DO(zekit_queue_new(job->device, &queue));
    DO(zekit_queue_write(queue, x, 0, values, bytes, NULL));
    DO(zekit_queue_replay(queue, recording, &event));
    DO(zekit_recording_free(recording));
    DO(zekit_buffer_copy(x, 0, y, 0, bytes));
    DO(zekit_event_wait(event, INFINITY));
    DO(zekit_buffer_read(y, 0, values, bytes));
    digest(job, values, bytes);
    DO(zekit_event_free(event) | zekit_queue_free(queue));
    DO(zekit_buffer_free(x) | zekit_buffer_free(y));
    free(values);
}

static void buffers(Job *job) {
    pipeline(job, job->size, 2);
}

static void recordings(Job *job) {
    pipeline(job, 4, job->size);
}

typedef struct {
    const char *name;
    void (*work)(Job *);
    const char *variant;
    /* A size that takes milliseconds, and one whose arrays are large. */
    size_t small, large;
} Kind;

#define KIND(work, ...) {#work, work, __VA_ARGS__}
static const Kind KINDS[] = {
    KIND(population, "auto", 40, 40000),
    KIND(population, "cmaes", 40, 40000),
    KIND(population, "lshade", 40, 40000),
    KIND(population, "pso", 3000, 40000),
    KIND(population, "de", 40, 40000),
    KIND(population, "firefly", 40, 12000),
    KIND(population, "nsga2", 40, 40000),
    KIND(population, "nsga3", 40, 3000),
    KIND(dimensions, "auto", 20, 40000),
    KIND(dimensions, "cmaes", 20, 200),
    KIND(dimensions, "cmaes", 300, 40000),
    KIND(dimensions, "lshade", 20, 40000),
    KIND(dimensions, "pso", 20, 40000),
    KIND(dimensions, "firefly", 20, 40000),
    KIND(dimensions, "nsga2", 20, 40000),
    KIND(constrained_data, "auto", 100, 40000),
    KIND(constrained_data, "de", 100, 40000),
    KIND(callbacks, "cmaes", 20, 40000),
    KIND(callbacks, "pso", 20, 40000),
    KIND(callbacks, "nsga2", 20, 40000),
    KIND(constraints, "auto", 3, 40000),
    KIND(constraints, "de", 3, 40000),
    KIND(objectives, "nsga3", 5, 32),
    KIND(ask_and_tell, "lshade", 20, 40000),
    KIND(ask_and_tell, "de", 20, 40000),
    KIND(kernel_objective, "de", 20, 40000),
    KIND(starts, "pso", 20, 40000),
    KIND(terms, "de", 10, 2000),
    KIND(fit_rows, "search", 50, 40000),
    KIND(fit_sets, "search", 8, 5000),
    KIND(fit_sets, "start", 100, 40000),
    KIND(cities, "points", 50, 10000),
    KIND(cities, "matrix", 20, 400),
    KIND(ants, "points", 20, 10000),
    KIND(neurons, "in_degree", 100, 40000),
    KIND(neurons, "out_degree", 5000, 40000),
    KIND(neurons, "probability", 100, 40000),
    KIND(neurons, "all_to_all", 20, 300),
    KIND(copies, "one_to_one", 5, 40000),
    KIND(delay, "out_degree", 20, 40000),
    KIND(records, "", 200, 40000),
    KIND(lists, "", 50, 40000),
    KIND(primitives, "", 70000, 300000),
    KIND(pareto, "2", 300, 40000),
    KIND(pareto, "3", 200, 40000),
    KIND(pareto, "4", 50, 10000),
    KIND(distances, "", 200, 40000),
    KIND(bodies, "", 100, 11000),
    KIND(buffers, "device", 20000, 100000),
    KIND(buffers, "host", 100, 100000),
    KIND(recordings, "shared", 20, 6000),
};

#endif
