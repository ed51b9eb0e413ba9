/* Spiking networks, as benches/peers/cpu/snn.py defines them. Quality is the mean rate in Hz. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

enum { TARGETS = 80, STDP_INPUTS = 1000 };

typedef struct {
    const char *equations, *threshold, *reset, *refractory;
    const char *start, *current; /* formulas for v, and for I if the model has it */
    const char *inputs[2];       /* what excitation and inhibition add to */
    double weights[2];           /* with 80 targets; more share the same total */
} Cell;

#define CUBA(threshold)                                                                            \
    {"dv/dt = (ge + gi - (v + 49))/20 (unless refractory)\ndge/dt = -ge/5\ndgi/dt = -gi/10",       \
     threshold,                                                                                    \
     "v = -60",                                                                                    \
     "5",                                                                                          \
     "10*rand() - 60",                                                                             \
     NULL,                                                                                         \
     {"ge", "gi"},                                                                                 \
     {1.62, -9}}

static const Cell cuba = CUBA("v > -50"), eager = CUBA("v > -100");
static const Cell izhikevich = {.equations = "izhikevich",
                                .start = "10*rand() - 70",
                                .current = "3 + 3*rand()",
                                .inputs = {"v", "v"},
                                .weights = {0.25, -1}};
static const Cell hodgkin_huxley = {.equations = "hodgkin_huxley",
                                    .start = "10*rand() - 70",
                                    .current = "500 + 300*rand()",
                                    .inputs = {"v", "v"},
                                    .weights = {0.05, -0.2}};

/* How a run differs from its workload. 0 and NULL mean that it does not. */
typedef struct {
    const char *name, *help;
    const Cell *cell;
    size_t neurons, targets;
    const char *delay, *copies;
    int has_default_precision, is_recorded, is_stepwise, is_plastic;
} Variant;

static const Variant variants[] = {
    {"", .help = NULL},
    {"default", "the precision is left to zekit", .has_default_precision = 1},
    {"recorded", "every spike is recorded", .is_recorded = 1},
    {"stepwise", "a call for each step", .is_stepwise = 1},
    {"64-copies", "side by side, each with its own state", .copies = "64"},
    {"mixed-delays", "from 0.1 to 5 ms", .delay = "0.1*floor(1 + 50*rand())"},
    {"1000-synapses", "for each neuron, and weaker", .targets = 1000},
    {"plastic", "additive STDP in the excitatory synapses", .is_plastic = 1},
    {"100-neurons", "a tiny network", .neurons = 100},
    {"volleys", "all neurons fire at once, every 5 ms", .cell = &eager},
    {"izhikevich", "the built-in model", .cell = &izhikevich},
    {"hodgkin-huxley", "the built-in model", .cell = &hodgkin_huxley},
    {"ten-million", "neurons; not among \"all\"", .neurons = 10000000},
};

void print_network_usage(void) {
    puts("\nSpiking networks, in steps of 0.1 ms:\n\n"
         "  snn-cuba, snn-large   CUBA, 4000 and 100000 neurons with 80 synapses each, for 1 s\n"
         "  snn-huge              1000000; only when named\n"
         "  snn-stdp              1000 plastic inputs to one neuron, for 100 s\n"
         "\n"
         "  --population N, --generations N\n"
         "                        neurons and steps\n"
         "  --variant NAME        \"all\", or one of these; snn-stdp has the first four");
    for (size_t v = 1; v < COUNT(variants); v++)
        printf("    %-19s %s\n", variants[v].name, variants[v].help);
    puts("\n`seconds` is for the steps alone, each time from the same state. `setup_seconds` runs\n"
         "from opening the device to the end of the first step.");
}

/* Additive STDP with 20 ms traces, of weights from 0 to `most` that are added to `input`. */
static void connect_plastic(zekit_network *network, const char *source, const char *rule,
                            size_t targets, const char *input, double most) {
    char on_pre[128], on_post[128];
    snprintf(on_pre, sizeof on_pre, "%s_post += w; gain += %g; w = clip(w - loss, 0, %g)", input,
             0.01 * most, most);
    snprintf(on_post, sizeof on_post, "loss += %g; w = clip(w + gain, 0, %g)", 0.0105 * most, most);
    must(zekit_network_connect(network, "excite", source, "cells", rule, (double)targets, 1,
                               "w : 1\n"
                               "dgain/dt = -gain/20 : 1 (event-driven)\n"
                               "dloss/dt = -loss/20 : 1 (event-driven)",
                               on_pre, on_post));
}

static void build_recurrent(zekit_network *network, size_t neurons, const Variant *variant) {
    static const char *const names[] = {"excite", "inhibit"};
    const Cell *cell = variant->cell ? variant->cell : &cuba;
    size_t targets = variant->targets ? variant->targets : TARGETS;
    must(zekit_network_add_neurons(network, "cells", neurons, cell->equations, cell->threshold,
                                   cell->reset, cell->refractory, NULL, NULL));
    must(zekit_network_set_text(network, "cells.v", cell->start));
    if (cell->current) must(zekit_network_set_text(network, "cells.I", cell->current));
    for (int kind = 0; kind < 2; kind++) {
        char source[64], text[64];
        double weight = cell->weights[kind] * TARGETS / (double)targets;
        snprintf(source, sizeof source, kind ? "cells[%zu:]" : "cells[:%zu]", neurons * 4 / 5);
        if (variant->is_plastic && !kind) {
            connect_plastic(network, source, "out_degree", targets, cell->inputs[kind], 2 * weight);
            must(zekit_network_set(network, "excite.w", &weight, 1, 1));
        } else {
            snprintf(text, sizeof text, "%s += %g", cell->inputs[kind], weight);
            must(zekit_network_connect(network, names[kind], source, "cells", "out_degree",
                                       (double)targets, 1, NULL, text, NULL));
        }
        snprintf(text, sizeof text, "%s.delay", names[kind]);
        if (variant->delay) must(zekit_network_set_text(network, text, variant->delay));
    }
}

static void build_stdp(zekit_network *network, size_t neurons, const Variant *variant) {
    (void)variant;
    must(zekit_network_add_poisson(network, "inputs", STDP_INPUTS, 15));
    must(zekit_network_add_neurons(network, "cells", neurons,
                                   "dv/dt = (-g*v - 74 - v)/10\ndg/dt = -g/5", "v > -54", "v = -60",
                                   NULL, NULL, "euler"));
    must(zekit_network_set_text(network, "cells.v", "-60"));
    connect_plastic(network, "inputs", "all_to_all", 0, "g", 0.01);
    must(zekit_network_set_text(network, "excite.w", "0.01*rand()"));
}

typedef void Builder(zekit_network *network, size_t neurons, const Variant *variant);

/* A network that has done its first step, and so has its kernels. */
static zekit_network *prepare(Job job, Builder *build, const Variant *variant) {
    zekit_device *device = job.threads || job.device ? open_device(job, NULL) : NULL;
    zekit_network *network;
    must(zekit_network_new(device, &network));
    must(zekit_device_free(device));
    must(zekit_network_set_option(network, "seed", "1"));
    if (!variant->has_default_precision)
        must(zekit_network_set_option(network, "precision", job.precision));
    if (variant->copies) must(zekit_network_set_option(network, "copies", variant->copies));
    build(network, job.population, variant);
    if (variant->is_recorded) must(zekit_network_record(network, "cells.spikes", 1));
    must(zekit_network_step(network, 1));
    return network;
}

typedef struct {
    zekit_network *network;
    const void *start;
    size_t bytes, calls, steps_per_call;
} Replay;

static double replay(void *state) {
    const Replay *run = state;
    must(zekit_network_restore(run->network, run->start, run->bytes));
    /* This step puts the state back on the device. */
    must(zekit_network_step(run->network, 1));
    double start = now();
    for (size_t call = 0; call < run->calls; call++)
        must(zekit_network_step(run->network, run->steps_per_call));
    return now() - start;
}

static double mean_rate(const zekit_network *network) {
    size_t copies, size;
    double milliseconds, total = 0;
    must(zekit_network_shape(network, "cells", &copies, &size));
    double *counts = zeros(copies * size, sizeof *counts);
    must(zekit_network_get(network, "cells.spike_count", counts, copies * size));
    must(zekit_network_state(network, NULL, &milliseconds, NULL, NULL));
    for (size_t i = 0; i < copies * size; i++) total += counts[i];
    free(counts);
    return 1000 * total / (double)(copies * size) / milliseconds;
}

static void measure(const char *name, Job job, Builder *build, const Variant *variant) {
    if (variant->neurons) job.population = variant->neurons;
    double start = now();
    Replay run = {.network = prepare(job, build, variant)};
    double setup_seconds = now() - start;
    run.calls = variant->is_stepwise ? job.generations : 1;
    run.steps_per_call = job.generations / run.calls;
    zekit_checkpoint *checkpoint;
    must(zekit_network_save(run.network, &checkpoint, &run.start, &run.bytes));

    double seconds[MOST_RUNS];
    int runs = repeat(replay, &run, 2, seconds);
    const char *device, *precision;
    must(zekit_network_state(run.network, NULL, NULL, &device, &precision));
    Result result = {0};
    result_place(&result, device, precision, job.threads);
    double typical = seconds[representative(seconds, runs, &result)];
    line_open(name, variant->name, typical, device);
    line_number("quality", mean_rate(run.network));
    line_number("step_seconds", typical / (double)job.generations);
    line_text("precision", precision);
    if (on_cpu(&result)) line_count("threads", result.threads);
    line_count("neurons", job.population);
    line_count("steps", job.generations);
    line_count("runs", (uint64_t)runs);
    line_number("setup_seconds", setup_seconds);
    line_end();
    must(zekit_checkpoint_free(checkpoint));
    must(zekit_network_free(run.network));
}

/* Without --variant: as the peers do it, and by default. */
static int is_wanted(const Variant *variant, Job overrides) {
    if (overrides.variant && strcmp(overrides.variant, "all"))
        return !strcmp(overrides.variant, variant->name);
    if (variant->has_default_precision) return !overrides.precision;
    return overrides.variant ? variant->neurons < 1000000 : !*variant->name;
}

static void measure_variants(const char *name, Job job, Job overrides, Builder *build) {
    int measured = 0;
    for (const Variant *it = variants; it < variants + COUNT(variants); it++) {
        int is_rewired = it->cell || it->neurons || it->targets || it->delay || it->is_plastic;
        if (!is_wanted(it, overrides) || (is_rewired && build != build_recurrent)) continue;
        measure(name, overridden(job, overrides), build, it);
        measured++;
    }
    if (!measured) refuse("a variant of this network", overrides.variant);
}

void cuba_workload(const char *name, Job job, Job overrides) {
    measure_variants(name, job, overrides, build_recurrent);
}

void stdp_workload(const char *name, Job job, Job overrides) {
    measure_variants(name, job, overrides, build_stdp);
}
