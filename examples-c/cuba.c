/* The CUBA network of Brette et al. (2007): 4000 neurons that keep each other firing at random. */
#include "example.h"

enum { NEURONS = 4000, DURATION = 300 };

int main(void) {
    zekit_network *network;
    TRY(zekit_network_new(NULL, &network));
    TRY(zekit_network_set_option(network, "seed", "1"));
    TRY(zekit_network_add_neurons(network, "cells", NEURONS,
                                  "dv/dt = (ge + gi - (v + 49))/20 (unless refractory)\n"
                                  "dge/dt = -ge/5\n"
                                  "dgi/dt = -gi/10",
                                  "v > -50", "v = -60", "5", NULL, NULL));
    TRY(zekit_network_set_text(network, "cells.v", "-60 + 10*rand()"));
    TRY(zekit_network_connect(network, "excite", "cells[:3200]", "cells", "probability", 0.02, 1,
                              NULL, "ge += 1.62", NULL));
    TRY(zekit_network_connect(network, "inhibit", "cells[3200:]", "cells", "probability", 0.02, 1,
                              NULL, "gi -= 9", NULL));
    TRY(zekit_network_record(network, "cells.spikes", 1));
    TRY(zekit_network_run(network, DURATION));

    size_t count;
    TRY(zekit_network_record_shape(network, "cells.spikes", &count, NULL, NULL));
    double *times = malloc(count * sizeof *times), rate = 1000.0 * count / NEURONS / DURATION;
    uint32_t *neurons = malloc(count * sizeof *neurons);
    EXPECT(times && neurons);
    TRY(zekit_network_spikes(network, "cells.spikes", times, neurons, NULL, count));
    printf("%zu spikes, at %.2f Hz\n", count, rate);
    EXPECT(4.5 < rate && rate < 7);
    printf("the last is neuron %u's, at %.1f ms\n", neurons[count - 1], times[count - 1]);

    /* No neuron fires again while it is refractory. */
    static double free_at[NEURONS];
    for (size_t i = 0; i < count; i++) {
        EXPECT(times[i] >= free_at[neurons[i]]);
        free_at[neurons[i]] = times[i] + 5;
    }
    free(times);
    free(neurons);
    zekit_network_free(network);
}
