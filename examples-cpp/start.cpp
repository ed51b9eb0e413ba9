// The quick start. With --bits, it prints its results as tests/bindings/reference.c does.
#include <algorithm>
#include <bit>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <zekit.hpp>

static zekit::Optimizer::Best minimize(const zekit::Device &device) {
    zekit::Problem problem;
    problem.add_variable("x", 8, -5.12, 5.12).add_objective("sum(x^2 - 10*cos(2*pi*x) + 10)");
    zekit::Optimizer optimizer(problem, "de", device);
    optimizer.set("seed", 7).set("precision", "f64").set("population", 32).set("generations", 50);
    optimizer.run();
    return optimizer.best();
}

static float sum_of_squares() {
    zekit::Buffer<float> points(32 * 32, "shared"), values(32, "shared");
    std::ranges::fill(points.map(), 3.0f);
    zekit::catalog::load("fitness_eval").set_all(points, values, 32, 32).run();
    return values.map()[31];
}

static double count_spikes(const zekit::Device &device) {
    zekit::Network network(device);
    network.set_option("seed", 1).set_option("precision", "f64");
    network.add_neurons(
        "cells", 100,
        {.equations = "dv/dt = (I - v)/tau : 1", .threshold = "v > 1", .reset = "v = 0"});
    network.set("tau", 10).set("cells.I", "1 + rand()");
    network.connect("links", "cells", "cells",
                    {.name = "probability", .amount = 0.1, .autapses = false},
                    {.on_pre = "v += 0.02"});
    network.run(100);
    const zekit::Table counts = network.get("cells.spike_count");
    return std::reduce(counts.flat().begin(), counts.flat().end());
}

static void print_bits(const char *name, zekit::Input<double> values) {
    std::cout << name << std::hex << std::setfill('0');
    for (const double value : values)
        std::cout << ' ' << std::setw(16) << std::bit_cast<std::uint64_t>(value);
    std::cout << std::dec << '\n';
}

int main(int count, char **arguments) try {
    const zekit::Device cpu("cpu");
    const auto [x, value] = minimize(cpu);
    const float squares = sum_of_squares();
    const double volume = zekit::hypervolume(std::vector{1.0, 3.0, 3.0, 1.0}, {4, 4});
    const double spikes = count_spikes(cpu);

    if (count > 1 && arguments[1] == std::string_view("--bits")) {
        print_bits("value", {value});
        print_bits("x", x);
        std::cout << "spikes " << spikes << '\n';
    } else {
        std::cout << "Rastrigin's function: " << value << "\nA sum of squares: " << squares
                  << "\nA hypervolume: " << volume << "\nA network's spikes: " << spikes << '\n';
    }
    return squares != 32 * 9 || volume != 5;
} catch (const zekit::Error &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
