/* STDP's window, measured as in a slice: pairs of spikes at known intervals change each weight. */
#include "example.h"

#include <math.h>

enum { PAIRS = 8 };

/* From the source's spike to the target's, in ms. */
static const double intervals[PAIRS] = {-40, -20, -10, -1, 1, 10, 20, 40};

/* Fires each pair once in the 100 ms from `start`, and reads the weights. */
static void pair_spikes(zekit_network *network, double start, double *weights) {
    uint32_t neurons[PAIRS];
    double sources[PAIRS], targets[PAIRS];
    for (uint32_t i = 0; i < PAIRS; i++) {
        neurons[i] = i;
        sources[i] = start + 50;
        targets[i] = start + 50 + intervals[i];
    }
    TRY(zekit_network_set_spikes(network, "sources", neurons, sources, PAIRS));
    TRY(zekit_network_set_spikes(network, "targets", neurons, targets, PAIRS));
    TRY(zekit_network_run(network, 100));
    TRY(zekit_network_get(network, "links.w", weights, PAIRS));
}

int main(void) {
    zekit_network *network;
    TRY(zekit_network_new(NULL, &network));
    TRY(zekit_network_add_spike_list(network, "sources", PAIRS));
    TRY(zekit_network_add_spike_list(network, "targets", PAIRS));
    TRY(zekit_network_connect(network, "links", "sources", "targets", "one_to_one", 0, 1,
                              "w : 1\n"
                              "dgain/dt = -gain/20 : 1 (event-driven)\n"
                              "dloss/dt = -loss/30 : 1 (event-driven)",
                              "gain += 0.1; w = clip(w - learning*loss, 0, 1)",
                              "loss += 0.07; w = clip(w + learning*gain, 0, 1)"));
    TRY(zekit_network_set_text(network, "links.w", "0.5"));
    TRY(zekit_network_set_text(network, "links.learning", "1"));

    double learnt[PAIRS], later[PAIRS];
    pair_spikes(network, 0, learnt);
    for (int i = 0; i < PAIRS; i++) {
        double interval = intervals[i], change = learnt[i] - 0.5;
        printf("%+4.0f ms changes the weight by %+.5f\n", interval, change);
        double expected = interval > 0 ? 0.1 * exp(-interval / 20) : -0.07 * exp(interval / 30);
        EXPECT(fabs(change - expected) < 1e-6);
    }

    /* A parameter switches learning off, and nothing is compiled again. */
    TRY(zekit_network_set_text(network, "links.learning", "0"));
    pair_spikes(network, 100, later);
    EXPECT(!memcmp(learnt, later, sizeof later));
    zekit_network_free(network);
}
