/* Sets up, times and reports the workloads on arrays. */
#include "arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { QUEUED_CALLS = 20, GPU_ROUNDS = 11, CPU_ROUNDS = 30, SMALLEST = 100 };

typedef struct {
    const char *name;
    void (*run)(Trial *trial);
    const char *variants;
    size_t cpu_count, gpu_count, largest;
    const char *help;
} Workload;

static const Workload workloads[] = {
#define WORKLOAD(...) {__VA_ARGS__},
#include "workloads.h"
#undef WORKLOAD
};

void print_array_usage(void) {
    puts("\nWorkloads on arrays:\n");
    for (size_t w = 0; w < COUNT(workloads); w++)
        printf("  %-21s %s\n", workloads[w].name, workloads[w].help);
    puts("\n"
         "  --count N             elements, points or bodies\n"
         "  --sweep               each power of ten from 100 up\n"
         "  --variant NAME        such as an element type\n"
         "  --input random|sorted|constant|few\n"
         "  --arrays host|buffers default: host on the CPU, buffers on any other device\n"
         "\n"
         "`seconds` is for one warm call: the fastest on the CPU, and on a GPU the median of\n"
         "rounds of 20 queued back to back. With --arrays host and no device, zekit chooses.");
}

static void require_among(const char *given, const char *const *known, const char *what) {
    while (given && *known && strcmp(given, *known)) known++;
    if (!*known) refuse(what, given);
}

void check_request(Request request) {
    static const char *const inputs[] = {"random", "sorted", "constant", "few", NULL};
    static const char *const places[] = {"host", "buffers", NULL};
    require_among(request.input, inputs, "an input");
    require_among(request.arrays, places, "a place for arrays");
}

static void settle(const Trial *trial) {
    if (trial->queue) must(zekit_queue_finish(trial->queue, INFINITY));
}

/* The seconds for each of `calls` times `reset` and `call`, of which either may be NULL. */
static double time_steps(const Trial *trial, Step *call, Step *reset, void *state, int calls) {
    double start = now();
    for (int i = 0; i < calls; i++) {
        if (reset) reset(trial, state);
        if (call) call(trial, state);
    }
    settle(trial);
    return (now() - start) / calls;
}

/* One round's seconds for each call, of which `resetting` went on `reset`. */
static double time_round(const Trial *trial, Step *call, Step *reset, void *state, int calls,
                         double *resetting) {
    double alone = reset ? time_steps(trial, NULL, reset, state, calls) : 0;
    *resetting = calls == 1 ? 0 : alone;
    return time_steps(trial, call, calls == 1 ? NULL : reset, state, calls);
}

static double typical(const Trial *trial, const double *seconds, int count) {
    double least = seconds[0];
    for (int i = 1; i < count; i++)
        if (seconds[i] < least) least = seconds[i];
    return trial->on_cpu ? least : median(seconds, count);
}

double trial_time(Trial *trial, Step *call, Step *reset, void *state) {
    double seconds[CPU_ROUNDS], resetting[CPU_ROUNDS];
    double first = time_round(trial, call, reset, state, 1, resetting);
    double warm = time_round(trial, call, reset, state, 1, resetting);
    /* Enough calls for the clock to resolve, and no more than fit in half a second. */
    int calls = trial->on_cpu ? 1 + (int)(2e-4 / (warm + 2e-8)) : QUEUED_CALLS;
    if (calls * warm > 0.5) calls = 1 + (int)(0.5 / warm);
    int rounds = 0, most = trial->on_cpu ? CPU_ROUNDS : GPU_ROUNDS;
    double start = now();
    do {
        seconds[rounds] = time_round(trial, call, reset, state, calls, &resetting[rounds]);
    } while (++rounds < most && (rounds < 3 || now() - start < 2));
    double each = typical(trial, seconds, rounds) - typical(trial, resetting, rounds);
    trial->timing = (Timing){each, rounds};
    trial->setup_seconds = first > each ? first - each : 0;
    return each;
}

void trial_line(const Trial *trial, double quality) {
    size_t scratch;
    must(zekit_workspace_scratch_bytes(trial->workspace, &scratch));
    line_open(trial->workload, trial->variant, trial->timing.seconds, trial->selector);
    line_number("quality", quality);
    line_count("count", trial->count);
    line_text("input", trial->input);
    line_text("arrays", trial->on_host ? "host" : "buffers");
    line_count("scratch_bytes", scratch);
    line_number("setup_seconds", trial->setup_seconds);
    line_count("runs", (uint64_t)trial->timing.runs);
}

static void run_trial(const Workload *workload, Trial trial) {
    int is_automatic = !strcmp(trial.selector, "auto");
    must(zekit_workspace_new(is_automatic ? NULL : trial.device, &trial.workspace));
    if (!trial.on_host) {
        must(zekit_queue_new(trial.device, &trial.queue));
        must(zekit_workspace_set_queue(trial.workspace, trial.queue));
    }
    workload->run(&trial);
    must(zekit_workspace_free(trial.workspace));
    must(zekit_queue_free(trial.queue));
    for (size_t a = 0; a < trial.array_count; a++) {
        must(zekit_buffer_free(trial.arrays[a].buffer));
        free(trial.arrays[a].host);
    }
}

static void run_workload(const Workload *workload, Request request, Job overrides) {
    Trial trial = {.workload = workload->name, .overrides = overrides, .selector = "auto"};
    trial.input = request.input ? request.input : "random";
    trial.on_host = trial.on_cpu = request.arrays && !strcmp(request.arrays, "host");
    if (!trial.on_host || overrides.device || overrides.threads) {
        trial.device = open_device(overrides, &trial.selector);
        trial.on_cpu = !strncmp(trial.selector, "cpu", 3);
        if (!request.arrays) trial.on_host = trial.on_cpu;
    }
    size_t usual = trial.on_cpu ? workload->cpu_count : workload->gpu_count;
    size_t last = request.count ? request.count : request.is_sweep ? workload->largest : usual;
    size_t first = request.is_sweep && last > SMALLEST ? SMALLEST : last;
    const char *rest = request.variant ? request.variant : workload->variants;
    do {
        char variant[64];
        int length = (int)strcspn(rest, " ");
        snprintf(variant, sizeof variant, "%.*s", length, rest);
        rest += length + (rest[length] == ' ');
        trial.variant = variant;
        for (trial.count = first;; trial.count *= 10) {
            run_trial(workload, trial);
            if (trial.count > last / 10) break;
        }
    } while (*rest);
    must(zekit_device_free(trial.device));
}

int is_array_workload(const char *name) {
    for (size_t w = 0; w < COUNT(workloads); w++)
        if (!strcmp(workloads[w].name, name)) return 1;
    return 0;
}

void run_array_workloads(char **names, int name_count, Request request, Job overrides) {
    for (size_t w = 0; w < COUNT(workloads); w++) {
        int is_wanted = !name_count;
        for (int n = 0; n < name_count; n++) is_wanted |= !strcmp(workloads[w].name, names[n]);
        if (is_wanted) run_workload(&workloads[w], request, overrides);
    }
}
