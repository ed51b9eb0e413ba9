/*
 * What every binding must reproduce to the bit. Each line is a name and its values, between single
 * spaces. A double is the 16 hexadecimal digits of its bits, and an integer is in decimal.
 *
 *   cc -Iinclude tests/bindings/reference.c -LFOLDER -lzekit -Wl,-rpath,FOLDER -o reference
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zekit.h>

static void check(zekit_status status) {
    if (status == ZEKIT_OK) return;
    fprintf(stderr, "%s\n", zekit_last_error());
    exit(1);
}

static void print_doubles(const char *name, const double *values, size_t count) {
    fputs(name, stdout);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        printf(" %016" PRIx64, bits);
    }
    putchar('\n');
}

static void minimize(const zekit_device *cpu) {
    enum { DIMENSIONS = 8 };
    zekit_problem *problem;
    check(zekit_problem_new(&problem));
    check(zekit_problem_add_variable(problem, "x", DIMENSIONS, -5.12, 5.12));
    check(zekit_problem_add_objective(problem, "sum(x^2 - 10*cos(2*pi*x) + 10)"));

    zekit_optimizer *optimizer;
    check(zekit_optimizer_new(cpu, problem, "de", &optimizer));
    check(zekit_optimizer_set(optimizer, "seed", 7));
    check(zekit_optimizer_set_text(optimizer, "precision", "f64"));
    check(zekit_optimizer_set(optimizer, "population", 32));
    check(zekit_optimizer_set(optimizer, "generations", 50));
    check(zekit_optimizer_run(optimizer));

    double x[DIMENSIONS], value;
    check(zekit_optimizer_best(optimizer, x, DIMENSIONS, &value));
    print_doubles("value", &value, 1);
    print_doubles("x", x, DIMENSIONS);
    check(zekit_optimizer_free(optimizer));
    check(zekit_problem_free(problem));
}

static void simulate(const zekit_device *cpu) {
    enum { CELLS = 100 };
    zekit_network *network;
    check(zekit_network_new(cpu, &network));
    check(zekit_network_set_option(network, "seed", "1"));
    check(zekit_network_set_option(network, "precision", "f64"));
    check(zekit_network_add_neurons(network, "cells", CELLS, "dv/dt = (I - v)/tau : 1", "v > 1",
                                    "v = 0", NULL, NULL, NULL));
    check(zekit_network_set(network, "tau", &(double){10}, 1, 1));
    check(zekit_network_set_text(network, "cells.I", "1 + rand()"));
    check(zekit_network_connect(network, "links", "cells", "cells", "probability", 0.1, 0, NULL,
                                "v += 0.02", NULL));
    check(zekit_network_run(network, 100));

    double counts[CELLS];
    uint64_t spikes = 0;
    check(zekit_network_get(network, "cells.spike_count", counts, CELLS));
    for (size_t i = 0; i < CELLS; i++) spikes += (uint64_t)counts[i];
    printf("spikes %" PRIu64 "\n", spikes);
    check(zekit_network_free(network));
}

int main(void) {
    zekit_device *cpu;
    check(zekit_device_open("cpu", &cpu));
    minimize(cpu);
    simulate(cpu);
    check(zekit_device_free(cpu));
}
