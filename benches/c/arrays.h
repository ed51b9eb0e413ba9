/* What the workloads on arrays share. copy.c is the smallest of them. */
#ifndef ARRAYS_H
#define ARRAYS_H

#include "bench.h"

/* What the command line asks. 0 and NULL mean "as the workload says". */
typedef struct {
    size_t count;
    const char *variant, *input, *arrays;
    int is_sweep;
} Request;

/* Bytes on the host and, unless the trial is of the host's arrays, in a buffer too. */
typedef struct {
    void *host;
    zekit_buffer *buffer;
    size_t bytes;
} Array;

/* One measurement: a workload in one variant and size. */
typedef struct {
    const char *workload, *variant, *input;
    size_t count;
    Job overrides;
    int on_host; /* whether to call the functions for the host's arrays, or those for buffers */
    int on_cpu;
    const char *selector;
    zekit_device *device;
    zekit_workspace *workspace; /* for buffers, it points at the queue */
    zekit_queue *queue;
    Array arrays[16];
    size_t array_count;
    Timing timing;
    double setup_seconds;
} Trial;

#define WORKLOAD(name, function, ...) void function(Trial *trial);
#include "workloads.h"
#undef WORKLOAD

/* The peers' inputs: the high half of output `index`, from 0, of SplitMix64 started at `seed`; and
 * its top 24 bits as a fraction. The peers' seed is 1 unless they say otherwise. */
uint32_t random_u32(size_t index, uint64_t seed);
float random_uniform(size_t index, uint64_t seed);

/* Bytes in an element of a type such as "u32". Any other name ends the program. */
size_t element_bytes(const char *type);

/* Zeros, which last until the end of the trial. */
Array array_new(Trial *trial, size_t bytes);
/* `count` elements of `type`, as --input says. Random ones are the peers': floats are in [0, 1). */
Array array_input(Trial *trial, const char *type, size_t count, uint64_t seed);
/* From the host to the buffer and back, if there is one. The second returns the host's bytes. */
void array_upload(Array array);
void *array_download(Array array);
/* Copies on the side that the trial uses, in order with its calls. */
void array_copy(const Trial *trial, Array to, Array from);

typedef void Step(const Trial *trial, void *state);
/* Times warm calls, and returns the seconds for one: the fastest on the CPU, and on a GPU the
 * median of rounds of 20 back to back. `reset`, unless NULL, comes before each and is not counted.
 * The last call's results are left in the arrays. */
double trial_time(Trial *trial, Step *call, Step *reset, void *state);
/* Opens the line of a trial that was timed. Add any other numbers, then call line_end. */
void trial_line(const Trial *trial, double quality);

void check_request(Request request);
void print_array_usage(void);
int is_array_workload(const char *name);
/* Runs those that are among the names, or all if there are no names. */
void run_array_workloads(char **names, int name_count, Request request, Job overrides);

#endif
