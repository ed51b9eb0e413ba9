// Spiking networks.
#ifndef ZEKIT_NETWORK_HPP
#define ZEKIT_NETWORK_HPP

#include <chrono>

#include "callback.hpp"
#include "checkpoint.hpp"
#include "device.hpp"

namespace zekit {

/// The texts of zekit_network_add_neurons. Name those that you need: {.equations = "lif"}.
struct NeuronModel {
    std::string equations{}, threshold{}, reset{}, refractory{}, each_step{}, method{};
};

/// The texts of zekit_network_connect.
struct SynapseModel {
    std::string equations{}, on_pre{}, on_post{};
};

/// Which neurons connect: {"one_to_one"}, or {"probability", 0.1}.
struct ConnectionRule {
    std::string name;
    double amount = 0;
    /// Whether a neuron may connect to itself, as it may in Brian2.
    bool autapses = true;
};

/// Times are in ms. While it runs, other threads and its callback may do anything but run it.
class Network : public Handle<zekit_network, zekit_network_free> {
  public:
    struct Shape {
        std::size_t copies, size;
    };

    struct State {
        std::uint64_t steps;
        double time;
        std::optional<std::string> device, precision;
    };

    struct Synapses {
        std::vector<std::uint32_t> sources, targets;
    };

    struct Spikes {
        std::vector<double> times;
        std::vector<std::uint32_t> neurons, copies;
    };

    /// `values` has a row for each time, in which each copy has its part in turn.
    struct Samples {
        std::vector<double> times;
        Table values;
        Shape shape;
    };

    using ProgressCallback = std::function<void(Network &, double fraction)>;

    explicit Network(Optional<Device> device = {}) : watcher_(std::make_shared<Watcher>()) {
        open(zekit_network_new, device);
    }

    template <Number T> Network &set_option(const Text &name, T value) {
        return set_option(name, detail::decimal(value));
    }
    Network &set_option(const Text &name, const Text &value) {
        return edit(zekit_network_set_option, name, value);
    }

    Network &add_neurons(const Text &name, std::size_t size, const NeuronModel &model) {
        return edit(zekit_network_add_neurons, name, size, Text(model.equations),
                    Text(model.threshold), Text(model.reset), Text(model.refractory),
                    Text(model.each_step), Text(model.method));
    }
    Network &add_poisson(const Text &name, std::size_t size, double hertz) {
        return edit(zekit_network_add_poisson, name, size, hertz);
    }
    Network &add_spike_list(const Text &name, std::size_t size) {
        return edit(zekit_network_add_spike_list, name, size);
    }
    Network &set_spikes(const Text &name, Input<std::uint32_t> neurons, Input<double> times) {
        detail::require_size("times", times.size(), neurons.size());
        return edit(zekit_network_set_spikes, name, neurons.data(), times.data(), times.size());
    }
    Network &connect(const Text &name, const Text &source, const Text &target,
                     const ConnectionRule &rule, const SynapseModel &model = {}) {
        return edit(zekit_network_connect, name, source, target, Text(rule.name), rule.amount,
                    rule.autapses, Text(model.equations), Text(model.on_pre), Text(model.on_post));
    }
    Network &connect_list(const Text &name, const Text &source, const Text &target,
                          Input<std::uint32_t> sources, Input<std::uint32_t> targets,
                          const SynapseModel &model = {}) {
        detail::require_size("targets", targets.size(), sources.size());
        return edit(zekit_network_connect_list, name, source, target, sources.data(),
                    targets.data(), sources.size(), Text(model.equations), Text(model.on_pre),
                    Text(model.on_post));
    }

    template <Number T> Network &set(const Text &path, T value) {
        return set(path, {static_cast<double>(value)}, 1);
    }
    Network &set(const Text &path, const Text &formula) {
        return edit(zekit_network_set_text, path, formula);
    }
    /// `values` has one row that all the copies share, or one for each.
    template <HostArrayOf<double> R = std::initializer_list<double>>
    Network &set(const Text &path, const R &values, std::size_t rows = 1) {
        return edit(zekit_network_set, path, std::ranges::data(values), rows,
                    detail::row_count("values", std::ranges::size(values), rows));
    }
    /// A row of `columns` values for each `interval`.
    Network &set_series(const Text &path, Input<double> values, double interval,
                        std::size_t columns = 1) {
        return edit(zekit_network_set_series, path, values.data(),
                    detail::row_count("values", values.size(), columns), columns, interval);
    }

    /// A run that is cancelled throws, and another carries on.
    void run(double milliseconds) {
        drive(zekit_network_run, milliseconds);
    }
    void run(std::chrono::duration<double, std::milli> duration) {
        run(duration.count());
    }
    void step(std::uint64_t steps = 1) {
        drive(zekit_network_step, steps);
    }
    void cancel() {
        edit(zekit_network_cancel);
    }
    /// `{}` removes it.
    Network &on_progress(ProgressCallback callback) {
        edit(zekit_network_set_progress_callback, callback ? report : nullptr, watcher_.get());
        watcher_->replace(std::move(callback));
        return *this;
    }

    [[nodiscard]] State state() const {
        std::uint64_t steps;
        double time;
        const char *device, *precision;
        check(zekit_network_state(get(), &steps, &time, &device, &precision));
        return {steps, time, detail::nullable(device), detail::nullable(precision)};
    }
    [[nodiscard]] Shape shape(const Text &path) const {
        Shape shape{};
        check(zekit_network_shape(get(), path, &shape.copies, &shape.size));
        return shape;
    }
    using Handle::get;
    /// A row for each copy.
    [[nodiscard]] Table get(const Text &path) const {
        const auto [copies, size] = shape(path);
        Table values(copies, size);
        check(zekit_network_get(get(), path, values.flat().data(), values.flat().size()));
        return values;
    }
    [[nodiscard]] Synapses synapses(const Text &name) const {
        const std::size_t count = shape(name).size;
        Synapses ends{std::vector<std::uint32_t>(count), std::vector<std::uint32_t>(count)};
        check(zekit_network_synapses(get(), name, ends.sources.data(), ends.targets.data(), count));
        return ends;
    }

    /// With `every` 0 it stops, and forgets the record.
    Network &record(const Text &path, std::uint64_t every = 1) {
        return edit(zekit_network_record, path, every);
    }
    [[nodiscard]] Spikes spikes(const Text &path) const {
        const std::size_t count = recorded(path).first;
        Spikes spikes{std::vector<double>(count), std::vector<std::uint32_t>(count),
                      std::vector<std::uint32_t>(count)};
        check(zekit_network_spikes(get(), path, spikes.times.data(), spikes.neurons.data(),
                                   spikes.copies.data(), count));
        return spikes;
    }
    [[nodiscard]] Samples samples(const Text &path) const {
        const auto [count, shape] = recorded(path);
        Samples samples{std::vector<double>(count), {count, shape.copies * shape.size}, shape};
        const std::span values = samples.values.flat();
        check(zekit_network_samples(get(), path, samples.times.data(), count, values.data(),
                                    values.size()));
        return samples;
    }
    void clear_records() {
        edit(zekit_network_clear_records);
    }

    [[nodiscard]] Checkpoint save() const {
        return detail::save(zekit_network_save, get());
    }
    void save_file(const std::filesystem::path &path) const {
        check(zekit_network_save_file(get(), detail::utf8(path)));
    }
    void restore(std::span<const std::byte> bytes) {
        edit(zekit_network_restore, bytes.data(), bytes.size());
    }
    void restore_file(const std::filesystem::path &path) {
        edit(zekit_network_restore_file, detail::utf8(path));
    }

  private:
    using Watcher = detail::Watcher<ProgressCallback>;

    Network(zekit_network *raw, std::shared_ptr<Watcher> watcher)
        : Handle(raw, Ownership::borrowed), watcher_(std::move(watcher)) {
    }

    static std::int32_t report(void *user_data, zekit_network *raw, double fraction) noexcept {
        auto &watcher = *static_cast<Watcher *>(user_data);
        Network running(raw, watcher.shared_from_this());
        return watcher.tell(running, fraction);
    }

    template <class Function, class... Arguments>
    Network &edit(Function function, const Arguments &...arguments) {
        check(function(get(), arguments...));
        return *this;
    }

    template <class Function, class Length> void drive(Function function, Length length) {
        const std::shared_ptr<Watcher> kept_alive = watcher_;
        check(detail::with_callbacks(nullptr, [&, raw = get()] { return function(raw, length); }));
    }

    /// How many spikes or samples there are, and the shape of one.
    [[nodiscard]] std::pair<std::size_t, Shape> recorded(const Text &path) const {
        std::size_t count, copies, size;
        check(zekit_network_record_shape(get(), path, &count, &copies, &size));
        return {count, {copies, size}};
    }

    std::shared_ptr<Watcher> watcher_;
};

} // namespace zekit

#endif
