// An ant colony that searches for a short tour.
#ifndef ZEKIT_COLONY_HPP
#define ZEKIT_COLONY_HPP

#include "optimizer.hpp"

namespace zekit {

/// While it runs, other threads may cancel it, read it, and set its progress callback.
class Colony : public Handle<zekit_colony, zekit_colony_free> {
  public:
    struct Tour {
        std::vector<std::uint32_t> order;
        double length;
    };

    struct State {
        std::optional<std::string> stop, device;
    };

    using Progress = Optimizer::Progress;
    using ProgressCallback = std::function<void(Colony &)>;

    /// From a row of `dimensions` coordinates for each city.
    static Colony from_points(Input<double> points, std::size_t dimensions, const Text &metric = {},
                              Optional<Device> device = {}) {
        Colony colony(detail::row_count("points", points.size(), dimensions));
        colony.open(zekit_colony_from_points, device, points.data(), colony.cities_, dimensions,
                    metric);
        return colony;
    }
    /// From a row for each city, of the distances from it.
    static Colony from_matrix(Input<double> distances, std::size_t cities,
                              Optional<Device> device = {}) {
        detail::require_size("distances", distances.size(), detail::product(cities, cities));
        Colony colony(cities);
        colony.open(zekit_colony_from_matrix, device, distances.data(), cities);
        return colony;
    }

    static std::vector<Option> options() {
        return detail::options(detail::count(zekit_colony_option_count), zekit_colony_option_info);
    }

    template <Number T> Colony &set(const Text &name, T value) {
        // An integer goes as text, since a double would round a large seed.
        if constexpr (std::integral<T>)
            set(name, detail::decimal(value));
        else
            check(zekit_colony_set(get(), name, static_cast<double>(value)));
        return *this;
    }
    Colony &set(const Text &name, const Text &value) {
        check(zekit_colony_set_text(get(), name, value));
        return *this;
    }
    /// It is called after each step, and may read or cancel the run. `{}` removes it.
    Colony &on_progress(ProgressCallback callback) {
        check(
            zekit_colony_set_progress_callback(get(), callback ? report : nullptr, shared_.get()));
        shared_->replace(std::move(callback));
        return *this;
    }

    /// A run that is cancelled throws too. Its best tour can still be read.
    void run() {
        drive([raw = get()] { return zekit_colony_run(raw); });
    }
    /// Runs for about a tenth of a second. Gives the reason to stop, once there is one.
    std::optional<std::string> step() {
        const char *stop = nullptr;
        drive([&, raw = get()] { return zekit_colony_step(raw, &stop); });
        return detail::nullable(stop);
    }
    void cancel() {
        check(zekit_colony_cancel(get()));
    }
    void reset() {
        check(zekit_colony_reset(get()));
    }

    [[nodiscard]] Tour best() const {
        Tour tour{std::vector<std::uint32_t>(cities_), 0};
        check(zekit_colony_best(get(), tour.order.data(), cities_, &tour.length));
        return tour;
    }
    [[nodiscard]] Progress progress() const {
        Progress now{};
        check(zekit_colony_progress(get(), &now.generations, &now.evaluations, &now.seconds,
                                    &now.fraction, &now.best));
        return now;
    }
    [[nodiscard]] State state() const {
        const char *stop, *device;
        check(zekit_colony_state(get(), &stop, &device));
        return {detail::nullable(stop), detail::nullable(device)};
    }

  private:
    struct Shared : detail::Watcher<ProgressCallback> {
        std::size_t cities;
    };

    explicit Colony(std::size_t cities) : cities_(cities), shared_(std::make_shared<Shared>()) {
        shared_->cities = cities;
    }
    Colony(zekit_colony *raw, Shared &shared)
        : Handle(raw, Ownership::borrowed), cities_(shared.cities),
          shared_(std::static_pointer_cast<Shared>(shared.shared_from_this())) {
    }

    static std::int32_t report(void *user_data, zekit_colony *raw) noexcept {
        Colony running(raw, *static_cast<Shared *>(user_data));
        return running.shared_->tell(running);
    }

    template <class Call> void drive(Call call) {
        const std::shared_ptr<Shared> kept_alive = shared_;
        check(detail::with_callbacks(nullptr, call));
    }

    std::size_t cities_;
    std::shared_ptr<Shared> shared_;
};

} // namespace zekit

#endif
