#include <chrono>
#include <random>

#include "check.hpp"

using namespace zekit;

// From v = 0, v = I*(1 - exp(-t/10)).
static Network leaky(int copies = 1) {
    Network network;
    network.set_option("dt", 0.5).set_option("copies", copies).set_option("seed", 7);
    network.add_neurons("cells", 2, {.equations = "dv/dt = (I - v)/tau : 1"});
    network.set("tau", 10).set("cells.I", 1);
    return network;
}

TEST(each_copy_and_neuron_follows_its_own_value) {
    Network network = leaky(3);
    CHECK(!network.state().device && network.shape("cells").copies == 3);
    CHECK(network.set("cells.I", {1, 2}).get("cells.I").flat() == Doubles{1, 2, 1, 2, 1, 2});
    CHECK(network.set("cells.I", {1, 2, 3}, 3).get("cells.I").flat() == Doubles{1, 1, 2, 2, 3, 3});
    CHECK(network.set("cells.I", {0}).get("cells.I")[2][1] == 0);
    CHECK(network.set("cells.I", "10*copy + i").get("cells.I")[2][1] == 21);

    network.set("cells.I", Doubles{1, 2, 3, 4, 5, 6}, 3).record("cells[1:].v", 20);
    network.run(std::chrono::microseconds(19'500));
    network.step();
    CHECK(network.state().steps == 40 && network.state().time == 20);
    CHECK(near(network.get("cells.v")[2][0], 5 * (1 - std::exp(-2))));
    const auto [times, values, shape] = network.samples("cells[1:].v");
    CHECK(times == Doubles{0, 10} && shape.copies == 3 && shape.size == 1);
    CHECK(near(values[1][1], 4 * (1 - std::exp(-1))));
    network.clear_records();
    CHECK(network.samples("cells[1:].v").times.empty());
}

TEST(a_loop_may_run_over_a_temporary_table) {
    const Network network = leaky(3);
    double sum = 0;
    for (const double value : network.get("cells.I").flat()) sum += value;
    for (const double value : network.get("cells.I")[1]) sum += value;
    CHECK(sum == 8);
}

TEST(a_series_changes_a_parameter_in_time) {
    Network network = leaky();
    network.set_series("cells.I", {0, 0, 1, 2}, 10, 2).run(20);
    CHECK(near(network.get("cells.v")[0][1], 2 * (1 - std::exp(-1))));
}

TEST(spikes_cross_the_synapses_that_were_listed) {
    Network network(Device::cpu());
    network.add_spike_list("input", 2).set_spikes("input", {1, 0}, {2, 1});
    network.add_poisson("silent", 3, 0).add_neurons("cells", 3, {.equations = "v : 1"});
    network.connect_list("links", "input", "cells", {1, 0, 1}, {2, 0, 0},
                         {.equations = "w : 1", .on_pre = "v += w"});
    network.connect("others", "cells", "cells", {.name = "all_to_all", .autapses = false});
    network.connect("all", "cells", "cells", {"probability", 1});
    network.set("links.w", {1, 2, 4}).record("input.spikes").run(3);

    CHECK(network.get("cells.v").flat() == Doubles{6, 0, 1});
    CHECK(network.synapses("links").sources == Words{1, 0, 1});
    CHECK(network.synapses("others").targets == Words{1, 2, 0, 2, 0, 1});
    CHECK(network.shape("all").size == 9);
    const auto [times, neurons, copies] = network.spikes("input.spikes");
    CHECK(neurons == Words{0, 1} && copies == Words{0, 0} && near(times[1], 2));
}

TEST(a_network_goes_back_to_a_checkpoint) {
    const auto file = std::filesystem::temp_directory_path() /
                      ("zekit-network-" + std::to_string(std::random_device()()));
    Network network = leaky(), other = leaky();
    network.run(5);
    const Checkpoint saved = network.save();
    network.save_file(file);
    network.run(5);
    network.restore(saved);
    other.restore_file(file);
    std::filesystem::remove(file);
    CHECK(network.state().time == 5 &&
          other.get("cells.v").flat() == network.get("cells.v").flat());
    FAILS(ZEKIT_FILE_FAILED, "", other.restore_file(file));
}

TEST(a_networks_callback_moves_with_it_and_throws_as_itself) {
    double time = 0, done = 0;
    Network first = leaky();
    first.on_progress(
        [&](Network &running, double fraction) { time = running.state().time, done = fraction; });
    Network network = std::move(first);
    network.run(2);
    CHECK(time == 2 && done == 1);

    network.on_progress([](Network &, double) { throw Oops{5}; });
    CHECK(number_thrown_by([&] { network.run(1e8); }) == 5);
    CHECK(number_thrown_by([&] { network.step(); }) == 5);
    network.on_progress({}).cancel();
    FAILS(ZEKIT_CANCELLED, "", network.step());
    network.step();
    FAILS(ZEKIT_INVALID_HANDLE, "moved", first.run(1));
    FAILS(ZEKIT_INVALID_HANDLE, "moved", first.on_progress({}));
}

TEST(a_network_refuses_arrays_that_do_not_match) {
    Network network = leaky(2);
    INVALID("whole rows", network.set("cells.I", {1, 2, 3}, 2));
    INVALID("whole rows of 2", network.set_series("cells.I", {1, 2, 3}, 1, 2));
    INVALID("`times`", network.add_spike_list("input", 2).set_spikes("input", {0, 1}, {1}));
    INVALID("`targets`", network.connect_list("links", "input", "cells", {0, 1}, {1}));
    INVALID("NUL", network.add_neurons("more", 1, {.equations = std::string("v\0: 1", 5)}));
}
