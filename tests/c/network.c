/* A spiking network from C: bad input, callbacks, cancelling, threads and checkpoints. */
#include "check.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>

enum { CLOCKS = 3 };
static const uint64_t forever = 2000000000;

/* Neurons that count their steps in `n`. Neuron `i` fires once in `i + 2` of them. */
static zekit_network *clocks(void) {
    zekit_network *network;
    OK(zekit_network_new(NULL, &network));
    OK(zekit_network_set_option(network, "dt", "1"));
    OK(zekit_network_add_neurons(network, "clocks", CLOCKS, "dv/dt = 1\ndn/dt = 1", "v > period",
                                 "v = 0", NULL, NULL, "euler"));
    OK(zekit_network_set_text(network, "clocks.period", "i + 1.5"));
    return network;
}

static uint64_t steps_done(const zekit_network *network) {
    uint64_t steps;
    OK(zekit_network_state(network, &steps, NULL, NULL, NULL));
    return steps;
}

static void expect_counted(const zekit_network *network, uint64_t steps) {
    double counts[CLOCKS];
    OK(zekit_network_get(network, "clocks.spike_count", counts, CLOCKS));
    CHECK(steps_done(network) == steps);
    for (uint64_t i = 0; i < CLOCKS; i++) CHECK(counts[i] == (double)(steps / (i + 2)));
}

#define REFUSED(call) CHECK((call) == ZEKIT_INVALID_ARGUMENT)

static void bad_parts_are_refused_and_leave_nothing(void) {
    zekit_network *network = clocks();
    const uint32_t ends[] = {0, CLOCKS};
    const double times[] = {1, NAN};
    INVALID(zekit_network_new(NULL, NULL), "");
    INVALID(zekit_network_set_option(network, "sead", "1"), "seed");
    INVALID(zekit_network_set_option(network, "dt", "0.5"), "dt");
    INVALID(zekit_network_set_option(network, "seed", NULL), "value");
    INVALID(zekit_network_add_poisson(network, NULL, 1, 1), "name");
    INVALID(zekit_network_add_poisson(network, "clocks", 1, 1), "clocks");
    REFUSED(zekit_network_add_poisson(network, "a.b", 1, 1));
    REFUSED(zekit_network_add_poisson(network, "other", 1, NAN));
    REFUSED(zekit_network_add_poisson(network, "other", 1, -1));
    REFUSED(zekit_network_add_poisson(network, "other", SIZE_MAX, 1));
    FAILS(zekit_network_add_neurons(network, "other", 1, "dv/dt = (1", 0, 0, 0, 0, 0),
          ZEKIT_INVALID_FORMULA, "(1");
    INVALID(zekit_network_add_neurons(network, "other", 1, "dv/dt = 1", 0, 0, 0, 0, "rk9"), "rk9");
    OK(zekit_network_add_spike_list(network, "other", 2));
    REFUSED(zekit_network_set_spikes(network, "other", ends, times, 2));
    INVALID(zekit_network_set_spikes(network, "other", NULL, times, 1), "neurons");
    INVALID(zekit_network_set_spikes(network, "clocks", ends, times, 1), "clocks");

#define CONNECT(source, rule, amount)                                                              \
    zekit_network_connect(network, "links", source, "clocks", rule, amount, 1, NULL, "n += 1", NULL)
    INVALID(CONNECT("clock", "all_to_all", 0), "`clock`");
    INVALID(CONNECT("other", "random", 0), "random");
    REFUSED(CONNECT("other", "probability", 1.5));
    REFUSED(CONNECT("other", "probability", NAN));
    REFUSED(CONNECT("other", "out_degree", CLOCKS + 1));
    REFUSED(CONNECT("other", "in_degree", 0.5));
    REFUSED(CONNECT("other", "one_to_one", 0));
    REFUSED(zekit_network_connect_list(network, "links", "clocks", "clocks", ends, ends, 2, NULL,
                                       "n += 1", NULL));
    OK(CONNECT("other", "all_to_all", 0));
    uint32_t sources[2 * CLOCKS], targets[2 * CLOCKS];
    REFUSED(zekit_network_synapses(network, "links", sources, targets, CLOCKS));
    OK(zekit_network_synapses(network, "links", sources, targets, 2 * CLOCKS));
    CHECK(sources[CLOCKS] == 1 && targets[CLOCKS - 1] == CLOCKS - 1);

    OK(zekit_network_step(network, 12));
    REFUSED(zekit_network_add_poisson(network, "late", 1, 1));
    expect_counted(network, 12);
    OK(zekit_network_free(network));
    CHECK(zekit_network_step(network, 1) == ZEKIT_INVALID_HANDLE);
    CHECK(zekit_network_cancel(NULL) == ZEKIT_INVALID_HANDLE);
}

static void bad_values_and_lengths_are_refused(void) {
    zekit_network *network = clocks();
    double values[CLOCKS + 1] = {0}, times[2];
    INVALID(zekit_network_set(network, "clocks.peroid", values, 1, 1), "period");
    INVALID(zekit_network_set(network, "clocks.v", NULL, 1, 1), "values");
    REFUSED(zekit_network_set(network, "clocks.v", values, 1, 2));
    REFUSED(zekit_network_set(network, "clocks.v", values, 2, 1));
    REFUSED(zekit_network_set(network, "clocks.v", values, SIZE_MAX, SIZE_MAX));
    REFUSED(zekit_network_set_series(network, "clocks.period", values, 2, 1, 0));
    REFUSED(zekit_network_set_series(network, "clocks.period", values, 0, 1, 1));
    REFUSED(zekit_network_get(network, "clocks.v", values, CLOCKS + 1));
    REFUSED(zekit_network_get(network, "clocks[1:", values, 2));
    REFUSED(zekit_network_run(network, -1));
    REFUSED(zekit_network_run(network, NAN));
    REFUSED(zekit_network_run(network, INFINITY));
    REFUSED(zekit_network_record(network, "clocks.spikes", 2));
    INVALID(zekit_network_spikes(network, "clocks.spikes", NULL, NULL, NULL, 0), "clocks.spikes");

    OK(zekit_network_record(network, "clocks.spikes", 1));
    OK(zekit_network_record(network, "clocks[1:].n", 2));
    OK(zekit_network_step(network, 3));
    uint32_t neurons[2];
    INVALID(zekit_network_spikes(network, "clocks.spikes", times, neurons, NULL, 3), "2 spikes");
    OK(zekit_network_spikes(network, "clocks.spikes", times, neurons, NULL, 2));
    CHECK(times[0] == 1 && neurons[0] == 0 && times[1] == 2 && neurons[1] == 1);
    INVALID(zekit_network_samples(network, "clocks[1:].n", times, 3, values, 6), "2 samples");
    REFUSED(zekit_network_samples(network, "clocks[1:].n", times, 2, values, 3));
    REFUSED(zekit_network_samples(network, "clocks.spikes", times, 1, values, 3));
    OK(zekit_network_samples(network, "clocks[1:].n", times, 2, values, 4));
    CHECK(times[1] == 2 && values[1] == 0 && values[2] == 2);
    OK(zekit_network_free(network));
}

static void a_parameter_without_a_value_can_still_be_given_one(void) {
    zekit_network *network = clocks();
    OK(zekit_network_add_neurons(network, "leaky", 1, "dv/dt = -v/span", 0, 0, 0, 0, 0));
    INVALID(zekit_network_step(network, 5), "span");
    OK(zekit_network_set_text(network, "leaky.span", "20*ms"));
    OK(zekit_network_step(network, 5));
    expect_counted(network, 5);
    OK(zekit_network_free(network));
}

static int32_t look_and_stop(void *fraction_seen, zekit_network *network, double fraction) {
    *(double *)fraction_seen = fraction;
    expect_counted(network, steps_done(network));
    CHECK(zekit_network_step(network, 1) == ZEKIT_BUSY);
    return 1;
}

static int32_t free_the_network(void *user_data, zekit_network *network, double fraction) {
    (void)user_data, (void)fraction;
    OK(zekit_network_free(network));
    return 1;
}

static void a_callback_may_look_cancel_and_free(void) {
    zekit_network *network = clocks();
    double fraction = -1;
    OK(zekit_network_set_progress_callback(network, look_and_stop, &fraction));
    OK(zekit_network_step(network, 1));
    CHECK(fraction == 1);
    FAILS(zekit_network_step(network, forever), ZEKIT_CANCELLED, "cancelled");
    uint64_t steps = steps_done(network);
    CHECK(fraction > 0 && fraction == (double)(steps - 1) / (double)forever);

    OK(zekit_network_set_progress_callback(network, NULL, NULL));
    OK(zekit_network_cancel(network));
    FAILS(zekit_network_step(network, 7), ZEKIT_CANCELLED, "after 0 of 7");
    OK(zekit_network_step(network, 7));
    expect_counted(network, steps + 7);
    OK(zekit_network_set_progress_callback(network, free_the_network, NULL));
    CHECK(zekit_network_step(network, forever) == ZEKIT_CANCELLED);
}

static void *run_for_ever(void *network) {
    FAILS(zekit_network_step(network, forever), ZEKIT_CANCELLED, "cancelled");
    return NULL;
}

static void another_thread_may_look_save_and_cancel(void) {
    zekit_network *network = clocks(), *twin = clocks();
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, run_for_ever, network));
    while (!steps_done(network)) sched_yield();
    CHECK(zekit_network_run(network, 1) == ZEKIT_BUSY);
    zekit_checkpoint *checkpoint;
    const void *data;
    size_t bytes;
    OK(zekit_network_save(network, &checkpoint, &data, &bytes));
    OK(zekit_network_cancel(network));
    CHECK(!pthread_join(thread, NULL));
    expect_counted(network, steps_done(network));
    OK(zekit_network_free(network));

    CHECK(zekit_network_restore(twin, data, bytes - 1) == ZEKIT_INVALID_CHECKPOINT);
    FAILS(zekit_network_restore_file(twin, "no/such/file"), ZEKIT_FILE_FAILED, "no/such/file");
    expect_counted(twin, 0);
    OK(zekit_network_restore(twin, data, bytes));
    uint64_t saved = steps_done(twin);
    OK(zekit_network_step(twin, 5));
    expect_counted(twin, saved + 5);
    CHECK(saved > 0);
    OK(zekit_checkpoint_free(checkpoint));
    OK(zekit_network_free(twin));
}

static void *run_own_network(void *unused) {
    zekit_network *network = clocks();
    for (int step = 0; step < 50; step++) OK(zekit_network_step(network, 1));
    expect_counted(network, 50);
    OK(zekit_network_free(network));
    return unused;
}

static void threads_may_each_run_their_own(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) CHECK(!pthread_create(&threads[i], NULL, run_own_network, NULL));
    for (int i = 0; i < 4; i++) CHECK(!pthread_join(threads[i], NULL));
}

int main(void) {
    bad_parts_are_refused_and_leave_nothing();
    bad_values_and_lengths_are_refused();
    a_parameter_without_a_value_can_still_be_given_one();
    a_callback_may_look_cancel_and_free();
    another_thread_may_look_save_and_cancel();
    threads_may_each_run_their_own();
}
