// One algorithm searching one problem.
#ifndef ZEKIT_OPTIMIZER_HPP
#define ZEKIT_OPTIMIZER_HPP

#include "checkpoint.hpp"
#include "problem.hpp"

namespace zekit {

struct Algorithm {
    std::string name, description;
    std::vector<Option> options;
};

inline std::vector<Algorithm> algorithms() {
    return detail::list(detail::count(zekit_algorithm_count), [](std::size_t algorithm) {
        const char *name, *description;
        check(zekit_algorithm_info(algorithm, &name, &description));
        const std::size_t count = detail::count(zekit_option_count, algorithm);
        return Algorithm{name, description, detail::options(count, zekit_option_info, algorithm)};
    });
}

/// While it runs, other threads may cancel it, read it, and set its progress callback.
class Optimizer : public Handle<zekit_optimizer, zekit_optimizer_free> {
  public:
    struct Best {
        std::vector<double> x;
        double value;
    };

    struct Solution {
        std::vector<double> x, constraints;
        double value, violation;
    };

    struct Front {
        Table x, values;
        double violation;
    };

    struct Progress {
        std::uint64_t generations, evaluations;
        double seconds, fraction, best;
    };

    struct State {
        std::optional<std::string> stop, device, precision, precision_note;
    };

    struct History {
        std::vector<std::uint64_t> evaluations;
        std::vector<double> values;
    };

    /// With no points and no `stop`, the search is waiting for results.
    struct Asked {
        std::vector<std::uint64_t> ids;
        Table points;
        std::optional<std::string> stop;
    };

    using ProgressCallback = std::function<void(Optimizer &)>;

    /// Takes the problem as it is now. Left out, the algorithm and the device are zekit's choice.
    explicit Optimizer(const Problem &problem, const Text &algorithm = {},
                       Optional<Device> device = {})
        : shared_(std::make_shared<Shared>()) {
        open(zekit_optimizer_new, device, problem.get(), algorithm);
        shared_->remember(problem);
    }

    template <std::floating_point T> Optimizer &set(const Text &name, T value) {
        check(zekit_optimizer_set(get(), name, static_cast<double>(value)));
        return *this;
    }
    /// An integer goes as text, since a double would round a large seed.
    template <std::integral T> Optimizer &set(const Text &name, T value) {
        return set(name, detail::decimal(value));
    }
    Optimizer &set(const Text &name, const Text &value) {
        check(zekit_optimizer_set_text(get(), name, value));
        return *this;
    }
    Optimizer &set_problem(const Problem &problem) {
        check(zekit_optimizer_set_problem(get(), problem.get()));
        shared_->remember(problem);
        return *this;
    }
    /// It is called after each step, and may read, save or cancel the run. `{}` removes it.
    Optimizer &on_progress(ProgressCallback callback) {
        Watcher *watcher = shared_.get();
        check(zekit_optimizer_set_progress_callback(get(), callback ? report : nullptr, watcher));
        watcher->replace(std::move(callback));
        return *this;
    }

    /// A run that is cancelled or infeasible throws too. Its best point can still be read.
    void run() {
        check(drive([raw = get()] { return zekit_optimizer_run(raw); }));
    }
    /// Runs for well under a second. Gives the reason to stop, once there is one.
    std::optional<std::string> step() {
        return advance(zekit_optimizer_step);
    }
    /// Pauses once so many generations have finished. Gives the reason if it has stopped instead.
    std::optional<std::string> run_until(std::uint64_t generation) {
        return advance(zekit_optimizer_run_until, generation);
    }
    void cancel() {
        check(zekit_optimizer_cancel(get()));
    }
    void reset() {
        check(zekit_optimizer_reset(get()));
    }

    /// Up to `capacity` points of a problem that has no objective.
    [[nodiscard]] Asked ask(std::size_t capacity) {
        const std::size_t dimensions = snapshot().dimensions;
        const std::size_t length = detail::product(capacity, dimensions);
        Asked asked{std::vector<std::uint64_t>(capacity), {capacity, dimensions}, {}};
        std::size_t count;
        asked.stop = detail::nullable(
            detail::output<const char *>(zekit_optimizer_ask, get(), asked.ids.data(), capacity,
                                         asked.points.flat().data(), length, &count));
        asked.ids.resize(count);
        asked.points.truncate(count);
        return asked;
    }
    void tell(Input<std::uint64_t> ids, Input<double> values, Input<double> constraints = {}) {
        check(zekit_optimizer_tell(get(), ids.data(), ids.size(), values.data(), values.size(),
                                   constraints.data(), constraints.size()));
    }

    /// Up to `capacity` good points, for other searches.
    [[nodiscard]] Table send_migrants(std::size_t capacity) {
        const std::size_t dimensions = snapshot().dimensions;
        const std::size_t length = detail::product(capacity, dimensions);
        Table points(capacity, dimensions);
        points.truncate(detail::count(zekit_optimizer_send_migrants, get(), capacity,
                                      points.flat().data(), length));
        return points;
    }
    void receive_migrants(Input<double> points) {
        check(zekit_optimizer_receive_migrants(get(), points.data(), points.size()));
    }
    template <std::same_as<Table> T> void receive_migrants(const T &points) {
        receive_migrants(points.flat());
    }
    [[nodiscard]] std::uint64_t migrations() const {
        return detail::output<std::uint64_t>(zekit_optimizer_migrations, get());
    }
    /// One front from those of several searches of this problem.
    [[nodiscard]] Front merge_fronts(std::span<const Front> fronts) const {
        std::vector<double> x, values, violations;
        for (const Front &part : fronts) {
            x.insert(x.end(), part.x.flat().begin(), part.x.flat().end());
            values.insert(values.end(), part.values.flat().begin(), part.values.flat().end());
            violations.insert(violations.end(), part.x.size(), part.violation);
        }
        return read(detail::make<RawFront>(zekit_optimizer_merge_fronts, get(), x.data(), x.size(),
                                           values.data(), values.size(), violations.data(),
                                           violations.size()));
    }

    [[nodiscard]] Best best() const {
        Best best{std::vector<double>(snapshot().dimensions), 0};
        check(zekit_optimizer_best(get(), best.x.data(), best.x.size(), &best.value));
        return best;
    }
    [[nodiscard]] Solution solution() const {
        const Snapshot sizes = snapshot();
        Solution s{std::vector<double>(sizes.dimensions), std::vector<double>(sizes.constraints), 0,
                   0};
        check(zekit_optimizer_solution(get(), s.x.data(), s.x.size(), s.constraints.data(),
                                       s.constraints.size(), &s.value, &s.violation));
        return s;
    }
    [[nodiscard]] Front front() const {
        return read(detail::make<RawFront>(zekit_optimizer_front, get()));
    }
    [[nodiscard]] History history() const {
        std::size_t count = detail::count(zekit_optimizer_history_count, get());
        History history{std::vector<std::uint64_t>(count), std::vector<double>(count)};
        check(zekit_optimizer_history(get(), history.evaluations.data(), history.values.data(),
                                      count, &count));
        history.evaluations.resize(count);
        history.values.resize(count);
        return history;
    }
    [[nodiscard]] Progress progress() const {
        Progress now{};
        check(zekit_optimizer_progress(get(), &now.generations, &now.evaluations, &now.seconds,
                                       &now.fraction, &now.best));
        return now;
    }
    [[nodiscard]] State state() const {
        const char *stop, *device, *precision, *note;
        check(zekit_optimizer_state(get(), &stop, &device, &precision));
        check(zekit_optimizer_precision_note(get(), &note));
        return {detail::nullable(stop), detail::nullable(device), detail::nullable(precision),
                detail::nullable(note)};
    }

    [[nodiscard]] Checkpoint save() const {
        return detail::save(zekit_optimizer_save, get());
    }
    void save_file(const std::filesystem::path &path) const {
        check(zekit_optimizer_save_file(get(), detail::utf8(path)));
    }
    void restore(std::span<const std::byte> bytes) {
        check(zekit_optimizer_restore(get(), bytes.data(), bytes.size()));
    }
    void restore_file(const std::filesystem::path &path) {
        check(zekit_optimizer_restore_file(get(), detail::utf8(path)));
    }

  private:
    using Watcher = detail::Watcher<ProgressCallback>;
    using RawFront = Handle<zekit_front, zekit_front_free>;

    /// What is needed of the problem, which itself may change or go.
    struct Snapshot {
        std::size_t dimensions, objectives, constraints;
        std::shared_ptr<detail::Callback> objective;
    };

    struct Shared : Watcher {
        void remember(const Problem &problem) {
            snapshot.replace({problem.dimensions(), problem.objective_count(),
                              problem.all_constraints(), problem.objective_});
        }

        detail::Guarded<Snapshot> snapshot;
    };

    Optimizer(zekit_optimizer *raw, std::shared_ptr<Shared> shared)
        : Handle(raw, Ownership::borrowed), shared_(std::move(shared)) {
    }

    static std::int32_t report(void *user_data, zekit_optimizer *raw) noexcept {
        auto &watcher = *static_cast<Watcher *>(user_data);
        Optimizer running(raw, std::static_pointer_cast<Shared>(watcher.shared_from_this()));
        return watcher.tell(running);
    }

    template <class Call> zekit_status drive(Call call) {
        const std::shared_ptr<Shared> kept_alive = shared_;
        return detail::with_callbacks(snapshot().objective, call);
    }

    template <class Function, class... Arguments>
    std::optional<std::string> advance(Function function, Arguments... arguments) {
        const char *stop = nullptr;
        zekit_status status = ZEKIT_OK;
        drive([&, raw = get()] {
            status = function(raw, arguments..., &stop);
            return stop && std::string_view(stop) == "cancelled" ? ZEKIT_CANCELLED : status;
        });
        check(status);
        return detail::nullable(stop);
    }

    [[nodiscard]] Front read(const RawFront &raw) const {
        std::size_t count;
        const auto violation = detail::output<double>(zekit_front_info, raw.get(), &count);
        const Snapshot sizes = snapshot();
        Front front{{count, sizes.dimensions}, {count, sizes.objectives}, violation};
        const std::span x = front.x.flat(), values = front.values.flat();
        check(zekit_front_read(raw.get(), x.data(), x.size(), values.data(), values.size()));
        return front;
    }

    [[nodiscard]] Snapshot snapshot() const {
        return static_cast<void>(get()), shared_->snapshot.read();
    }

    std::shared_ptr<Shared> shared_;
};

} // namespace zekit

#endif
