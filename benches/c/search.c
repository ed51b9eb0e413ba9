/* Sets up, runs and times one search. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FEWEST_RUNS = 3 };
#define BOUND 5.12

_Noreturn void fail(const char *message) {
    fprintf(stderr, "zekit-bench: %s\n", message);
    exit(1);
}

void must(zekit_status status) {
    if (status) fail(zekit_last_error());
}

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double sphere(const double *x, size_t dimensions) {
    double sum = 0;
    for (size_t i = 0; i < dimensions; i++) sum += x[i] * x[i];
    return sum;
}

static int32_t on_batch(void *user_data, const double *points, size_t count, size_t dimensions,
                        double *values) {
    (void)user_data;
    for (size_t row = 0; row < count; row++)
        values[row] = sphere(points + row * dimensions, dimensions);
    return 0;
}

static int32_t on_point(void *user_data, const double *x, size_t dimensions, double *values,
                        size_t objective_count, double *constraints, size_t constraint_count) {
    (void)user_data, (void)objective_count, (void)constraints, (void)constraint_count;
    *values = sphere(x, dimensions);
    return 0;
}

static int is_called(Job job, const char *how) {
    return !job.formula && !strcmp(job.calling, how);
}

void *zeros(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) fail("out of memory");
    return memory;
}

static void ask_and_tell(zekit_optimizer *optimizer, Job job) {
    size_t length = job.population * job.dimensions, count;
    uint64_t *ids = zeros(job.population, sizeof *ids);
    double *points = zeros(length, sizeof *points), *values = zeros(job.population, sizeof *values);
    for (const char *stop = NULL; !stop;) {
        must(zekit_optimizer_ask(optimizer, ids, job.population, points, length, &count, &stop));
        on_batch(NULL, points, count, job.dimensions, values);
        must(zekit_optimizer_tell(optimizer, ids, count, values, count, NULL, 0));
    }
    free(ids);
    free(points);
    free(values);
}

static int has_front(Job job) {
    return !strncmp(job.algorithm, "nsga", 4);
}

/* The front's IGD from the lattice of 40 divisions on the unit sphere, which is DTLZ2's front. */
static double front_quality(const zekit_optimizer *optimizer) {
    enum { DIVISIONS = 40, AIMS = (DIVISIONS + 1) * (DIVISIONS + 2) / 2 };
    zekit_front *front;
    size_t count;
    must(zekit_optimizer_front(optimizer, &front));
    must(zekit_front_info(front, &count, NULL));
    double *values = zeros(3 * count, sizeof *values), sum = 0;
    must(zekit_front_read(front, NULL, 0, values, 3 * count));
    for (int i = 0; i <= DIVISIONS; i++) {
        for (int j = 0, k = DIVISIONS - i; k >= 0; j++, k--) {
            double length = sqrt(i * i + j * j + k * k), nearest = INFINITY;
            for (const double *f = values; f < values + 3 * count; f += 3) {
                double offset[] = {f[0] - i / length, f[1] - j / length, f[2] - k / length};
                nearest = fmin(nearest, sphere(offset, 3));
            }
            sum += sqrt(nearest);
        }
    }
    free(values);
    must(zekit_front_free(front));
    return sum / AIMS;
}

static zekit_problem *state_problem(Job job) {
    zekit_problem *problem;
    if (has_front(job)) {
        must(zekit_problem_new_builtin(job.formula, job.dimensions, 3, &problem));
        return problem;
    }
    must(zekit_problem_new(&problem));
    must(zekit_problem_add_variable(problem, "x", job.dimensions, -BOUND, BOUND));
    if (job.formula) must(zekit_problem_add_objective(problem, job.formula));
    if (is_called(job, "batch")) must(zekit_problem_add_batch_objective(problem, on_batch, NULL));
    if (is_called(job, "point")) must(zekit_problem_add_point_callback(problem, 1, on_point, NULL));
    if (!strcmp(job.algorithm, "cmaes")) {
        double *mean = zeros(job.dimensions, sizeof *mean);
        must(zekit_problem_set_starts(problem, mean, job.dimensions));
        free(mean);
    }
    return problem;
}

/* The parameters of benches/peers. */
static void set_parameters(zekit_optimizer *optimizer, const char *algorithm) {
    must(zekit_optimizer_set(optimizer, "seed", 1));
    if (!strcmp(algorithm, "pso")) {
        must(zekit_optimizer_set_text(optimizer, "topology", "global"));
        must(zekit_optimizer_set(optimizer, "inertia", 0.7298));
        must(zekit_optimizer_set(optimizer, "cognitive", 1.49618));
        must(zekit_optimizer_set(optimizer, "social", 1.49618));
    } else if (!strcmp(algorithm, "de")) {
        must(zekit_optimizer_set(optimizer, "weight", 0.5));
        must(zekit_optimizer_set(optimizer, "crossover", 0.9));
    } else if (!strcmp(algorithm, "cmaes")) {
        /* The peers have no bounds. Ours are ten first deviations from the start. */
        must(zekit_optimizer_set(optimizer, "step", 0.5 / (2 * BOUND)));
        must(zekit_optimizer_set_text(optimizer, "covariance", "full"));
    }
}

zekit_device *open_device(Job overrides, const char **selector) {
    zekit_device *device;
    must(overrides.threads  ? zekit_device_open_cpu(overrides.threads, &device)
         : overrides.device ? zekit_device_open(overrides.device, &device)
                            : zekit_device_open_default(&device));
    must(zekit_device_text(device, "selector", selector));
    return device;
}

Search search_open(Job job) {
    Search search = {.job = job};
    double start = now();
    if (job.threads || job.device) search.device = open_device(job, NULL);
    search.open_seconds = now() - start;

    zekit_problem *problem = state_problem(job);
    must(zekit_optimizer_new(search.device, problem, job.algorithm, &search.optimizer));
    must(zekit_problem_free(problem));
    set_parameters(search.optimizer, job.algorithm);
    must(zekit_optimizer_set(search.optimizer, "population", (double)job.population));
    must(zekit_optimizer_set(search.optimizer, "generations", (double)job.generations));
    if (job.precision) must(zekit_optimizer_set_text(search.optimizer, "precision", job.precision));
    search.build_seconds = now() - start - search.open_seconds;
    return search;
}

void search_set_generations(Search *search, size_t generations) {
    search->job.generations = generations;
    must(zekit_optimizer_set(search->optimizer, "generations", (double)generations));
}

double search_run(Search *search) {
    double start = now();
    must(zekit_optimizer_reset(search->optimizer));
    if (is_called(search->job, "ask-tell"))
        ask_and_tell(search->optimizer, search->job);
    else
        must(zekit_optimizer_run(search->optimizer));
    return now() - start;
}

int repeat(double (*run)(void *state), void *state, double budget, double seconds[MOST_RUNS]) {
    double spent = 0;
    int runs = 0;
    do {
        spent += seconds[runs++] = run(state);
    } while (runs < MOST_RUNS && spent < (runs < FEWEST_RUNS ? 5 * budget : budget));
    return runs;
}

static double run_again(void *search) {
    return search_run(search);
}

Timing search_repeat(Search *search, double budget) {
    double seconds[MOST_RUNS];
    int runs = repeat(run_again, search, budget, seconds);
    Result result = search_result(search);
    return (Timing){seconds[representative(seconds, runs, &result)], runs};
}

void result_place(Result *result, const char *device, const char *precision, size_t threads) {
    snprintf(result->device, sizeof result->device, "%s", device);
    snprintf(result->precision, sizeof result->precision, "%s", precision);
    if (on_cpu(result)) {
        zekit_device *cpu;
        must(zekit_device_open_cpu(threads, &cpu));
        must(zekit_device_number(cpu, "compute_units", &result->threads));
        must(zekit_device_free(cpu));
    }
}

Result search_result(const Search *search) {
    Result result = {0};
    const char *device, *precision;
    must(zekit_optimizer_progress(search->optimizer, &result.generations, &result.evaluations, NULL,
                                  NULL, &result.quality));
    if (has_front(search->job)) result.quality = front_quality(search->optimizer);
    must(zekit_optimizer_state(search->optimizer, NULL, &device, &precision));
    result_place(&result, device, precision, search->job.threads);
    return result;
}

void search_close(Search *search) {
    must(zekit_optimizer_free(search->optimizer));
    must(zekit_device_free(search->device));
}

int on_cpu(const Result *result) {
    return !strncmp(result->device, "cpu", 3);
}

static int index_of_rank(const double *seconds, int count, int wanted) {
    for (int i = 0; i < count; i++) {
        int rank = 0;
        for (int j = 0; j < count; j++)
            rank += seconds[j] < seconds[i] || (seconds[j] == seconds[i] && j < i);
        if (rank == wanted) return i;
    }
    return 0;
}

int representative(const double *seconds, int count, const Result *result) {
    return index_of_rank(seconds, count, on_cpu(result) ? 0 : count / 2);
}

double median(const double *seconds, int count) {
    return seconds[index_of_rank(seconds, count, count / 2)];
}
