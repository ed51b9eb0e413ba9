/* Times zekit through its C API, as the scripts in benches/peers time other libraries. */
#ifndef BENCH_H
#define BENCH_H

#include <stdio.h>
#include <zekit.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { MOST_RUNS = 30 };

/* A search or network. In the command line's overrides, 0 and NULL mean "as the workload says". */
typedef struct {
    const char *algorithm;
    const char *formula; /* of a vector x; NULL for a sum of squares in C; for NSGA, a built-in */
    const char *calling; /* how that is called: "batch", "point" or "ask-tell" */
    const char *precision, *variant;
    size_t population, dimensions, generations;
    const char *device;
    size_t threads;
} Job;

/* A job that is ready to run. */
typedef struct {
    Job job;
    zekit_device *device;
    zekit_optimizer *optimizer;
    double open_seconds, build_seconds;
} Search;

/* What the latest run reached, and where. */
typedef struct {
    double quality;
    uint64_t generations, evaluations, threads;
    char device[32], precision[8];
} Result;

typedef struct {
    double seconds;
    int runs;
} Timing;

_Noreturn void refuse(const char *what, const char *text);
_Noreturn void fail(const char *message);
void must(zekit_status status);
void *zeros(size_t count, size_t size);
double now(void);
double median(const double *seconds, int count);
/* The device that the command line names, or else the default one. */
zekit_device *open_device(Job overrides, const char **selector);
Job overridden(Job job, Job by);
/* Calls `run`, which returns its seconds, for about `budget` of them. Returns how often. */
int repeat(double (*run)(void *state), void *state, double budget, double seconds[MOST_RUNS]);

void print_network_usage(void);
void cuba_workload(const char *name, Job job, Job overrides);
void stdp_workload(const char *name, Job job, Job overrides);
void launch_workload(const char *name, Job job, Job overrides);
void bandwidth_workload(const char *name, Job job, Job overrides);

Search search_open(Job job);
void search_set_generations(Search *search, size_t generations);
/* Resets and runs once, and returns the seconds that both took. */
double search_run(Search *search);
/* Warm runs for about `budget` seconds: the fastest on the CPU, the median on a GPU. */
Timing search_repeat(Search *search, double budget);
Result search_result(const Search *search);
void search_close(Search *search);

/* Fills in where a job that asked for so many `threads` ran. */
void result_place(Result *result, const char *device, const char *precision, size_t threads);
int on_cpu(const Result *result);
/* The index of the time to report: the fastest on the CPU, the median on a GPU. */
int representative(const double *seconds, int count, const Result *result);

/* Prints a JSON line in pieces: the common fields, any number of others, and the end. */
void line_open(const char *workload, const char *variant, double seconds, const char *device);
/* As line_open, with the fields of a search. */
void line_begin(const char *workload, const char *variant, Job job, Result result, Timing timing);
void line_text(const char *key, const char *text);
void line_count(const char *key, uint64_t count);
void line_number(const char *key, double value);
void line_end(void);

#endif
