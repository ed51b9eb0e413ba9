/* Tunes a network to two target rates. Each candidate of a generation is one copy of the network,
 * so a whole generation is one run. */
#include "example.h"

#include <math.h>

enum { COPIES = 12, EXCITATORY = 80, NEURONS = 100, DURATION = 100, UNKNOWNS = 2 };

/* In Hz, of the excitatory and the inhibitory neurons. */
static const double target_rates[2] = {30, 60};
static const char *const drives[UNKNOWNS] = {"exc.drive", "inh.drive"};

typedef struct {
    zekit_network *network;
    const void *start;
    size_t bytes;
} Experiment;

static zekit_network *build(void) {
    zekit_network *network;
    char copies[8];
    snprintf(copies, sizeof copies, "%d", COPIES);
    TRY(zekit_network_new(NULL, &network));
    TRY(zekit_network_set_option(network, "copies", copies));
    /* With the same random numbers in every copy, only the parameters tell two apart. */
    TRY(zekit_network_set_option(network, "noise", "shared"));
    const char *equations = "dv/dt = (drive + g - v)/20 (unless refractory)\ndg/dt = -g/5";
    TRY(zekit_network_add_neurons(network, "exc", EXCITATORY, equations, "v > 10", "v = 0", "2",
                                  NULL, NULL));
    TRY(zekit_network_add_neurons(network, "inh", NEURONS - EXCITATORY, equations, "v > 10",
                                  "v = 0", "2", NULL, NULL));
    TRY(zekit_network_connect(network, "excite", "exc", "inh", "probability", 0.2, 1, NULL,
                              "g += 1.5", NULL));
    TRY(zekit_network_connect(network, "inhibit", "inh", "exc", "probability", 0.3, 1, NULL,
                              "g -= 3", NULL));
    TRY(zekit_network_set_text(network, "exc.v", "10*rand()"));
    TRY(zekit_network_set_text(network, "inh.v", "10*rand()"));
    for (int k = 0; k < UNKNOWNS; k++) TRY(zekit_network_set_text(network, drives[k], "0"));
    return network;
}

/* Runs from the start with a candidate in each copy, and gives each copy's two rates. */
static void simulate(const Experiment *experiment, const double *candidates, size_t count,
                     double rates[COPIES][2]) {
    static const char *const paths[] = {"exc.spike_count", "inh.spike_count"};
    TRY(zekit_network_restore(experiment->network, experiment->start, experiment->bytes));
    for (size_t k = 0; k < UNKNOWNS; k++) {
        double column[COPIES] = {0};
        for (size_t copy = 0; copy < count; copy++) column[copy] = candidates[copy * UNKNOWNS + k];
        TRY(zekit_network_set(experiment->network, drives[k], column, COPIES, 1));
    }
    TRY(zekit_network_run(experiment->network, DURATION));
    for (int kind = 0; kind < 2; kind++) {
        size_t size = kind ? NEURONS - EXCITATORY : EXCITATORY;
        double spikes[COPIES * NEURONS];
        TRY(zekit_network_get(experiment->network, paths[kind], spikes, COPIES * size));
        for (size_t copy = 0; copy < count; copy++) {
            double total = 0;
            for (size_t i = 0; i < size; i++) total += spikes[copy * size + i];
            rates[copy][kind] = 1000 * total / (double)size / DURATION;
        }
    }
}

static int32_t miss(void *experiment, const double *points, size_t count, size_t dimensions,
                    double *values) {
    for (size_t first = 0; first < count; first += COPIES) {
        size_t batch = count - first < COPIES ? count - first : COPIES;
        double rates[COPIES][2];
        simulate(experiment, points + first * dimensions, batch, rates);
        for (size_t i = 0; i < batch; i++)
            values[first + i] = hypot(rates[i][0] - target_rates[0], rates[i][1] - target_rates[1]);
    }
    return 0;
}

int main(void) {
    Experiment experiment = {.network = build()};
    zekit_checkpoint *start;
    TRY(zekit_network_save(experiment.network, &start, &experiment.start, &experiment.bytes));

    zekit_problem *problem;
    zekit_optimizer *optimizer;
    TRY(zekit_problem_new(&problem));
    TRY(zekit_problem_add_variable(problem, "drives", UNKNOWNS, 0, 30));
    TRY(zekit_problem_add_batch_objective(problem, miss, &experiment));
    TRY(zekit_optimizer_new(NULL, problem, "cmaes", &optimizer));
    TRY(zekit_optimizer_set(optimizer, "seed", 1));
    TRY(zekit_optimizer_set(optimizer, "population", COPIES));
    TRY(zekit_optimizer_set(optimizer, "generations", 40));
    TRY(zekit_optimizer_set(optimizer, "target", 1));
    TRY(zekit_optimizer_run(optimizer));

    double best[UNKNOWNS], missed, rates[COPIES][2];
    TRY(zekit_optimizer_best(optimizer, best, UNKNOWNS, &missed));
    simulate(&experiment, best, 1, rates);
    printf("drives of %.3f and %.3f mV give %.2f and %.2f Hz\n", best[0], best[1], rates[0][0],
           rates[0][1]);
    EXPECT(fabs(rates[0][0] - target_rates[0]) <= 1 && fabs(rates[0][1] - target_rates[1]) <= 1);

    zekit_optimizer_free(optimizer);
    zekit_problem_free(problem);
    zekit_checkpoint_free(start);
    zekit_network_free(experiment.network);
}
