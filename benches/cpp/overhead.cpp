// Times calls through zekit.hpp beside the same through zekit.h, on the CPU. Prints JSON lines.
#include <algorithm>
#include <cstdio>
#include <zekit.hpp>

template <class F> static double seconds_a_call(int calls, F call) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; i++) call();
    return zekit::Seconds(std::chrono::steady_clock::now() - start).count() / calls;
}

// The two take turns, so that a change in the machine's load reaches both.
template <class C, class Cpp> static void compare(const char *workload, int calls, C c, Cpp cpp) {
    double bare = HUGE_VAL, wrapped = HUGE_VAL;
    for (int round = 0; round < 25; round++) {
        bare = std::min(bare, seconds_a_call(calls, [&] { zekit::check(c()); }));
        wrapped = std::min(wrapped, seconds_a_call(calls, cpp));
    }
    std::printf(R"({"workload": "%s", "peer": "zekit.hpp", "seconds": %.4g, "c_seconds": %.4g})"
                "\n",
                workload, wrapped, bare);
}

static void scan(const char *workload, std::size_t count, int calls, const zekit::Device &cpu) {
    const zekit::Workspace workspace(cpu);
    std::vector<float> values(count, 1), sums(count);
    compare(
        workload, calls,
        [&] {
            return zekit_scan(workspace.get(), "inclusive", "f32", values.data(), count,
                              sums.data());
        },
        [&] { zekit::scan("inclusive", values, sums, workspace); });
}

static void callback(const zekit::Device &cpu) {
    zekit::Problem bare, wrapped;
    for (zekit::Problem *problem : {&bare, &wrapped}) problem->add_variable("x", 8, -1, 1);
    const zekit_point_callback square = [](void *, const double *x, std::size_t, double *values,
                                           std::size_t, double *,
                                           std::size_t) { return values[0] = x[0] * x[0], 0; };
    zekit::check(zekit_problem_add_point_callback(bare.get(), 1, square, nullptr));
    wrapped.add_objective([](zekit::Point x) { return x[0] * x[0]; });
    zekit::Optimizer c(bare, "de", cpu), cpp(wrapped, "de", cpu);
    for (zekit::Optimizer *each : {&c, &cpp}) each->set("population", 500).set("generations", 100);
    compare(
        "callback-50000", 1, [&] { return c.reset(), zekit_optimizer_run(c.get()); },
        [&] { cpp.reset(), cpp.run(); });
}

static void network_step(const zekit::Device &cpu) {
    zekit::Network network(cpu);
    network.add_neurons("cells", 16, {.equations = "dv/dt = (1 - v)/10 : 1"});
    compare(
        "network-step", 1000, [&] { return zekit_network_step(network.get(), 1); },
        [&] { network.step(); });
}

int main() {
    const zekit::Device cpu = zekit::Device::cpu(1);
    zekit::Kernel kernel("size n, f32 a, f32 x[n]", "x = a", cpu);
    compare(
        "set-argument", 10000, [&] { return zekit_kernel_set_float(kernel.get(), "a", 2); },
        [&] { kernel.set("a", 2.0); });
    scan("scan-small", 16, 10000, cpu);
    scan("scan-large", 1 << 22, 1, cpu);
    callback(cpu);
    network_step(cpu);
}
