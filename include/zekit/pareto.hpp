// Ranking points by dominance, and scoring fronts. Each point's objectives lie together.
#ifndef ZEKIT_PARETO_HPP
#define ZEKIT_PARETO_HPP

#include "workspace.hpp"

namespace zekit {

/// Lets another thread end the exact hypervolumes that are given it.
class Cancellation : public Handle<zekit_cancellation, zekit_cancellation_free> {
  public:
    using Handle::Handle;

    Cancellation() {
        open(zekit_cancellation_new);
    }

    void request() {
        check(zekit_cancellation_request(get()));
    }
};

/// `senses` is "min", "max", or a list such as "min,max".
struct ParetoOptions {
    Text senses = {};
    Optional<Workspace> workspace = {};
};

struct HypervolumeOptions {
    Text senses = {};
    Optional<Workspace> workspace = {};
    Optional<Cancellation> cancellation = {};
};

struct Estimate {
    double value, standard_error;
};

namespace detail {

template <Array P> std::size_t point_count(const P &points, std::size_t objectives) {
    return row_count("points", view(points).size(), objectives);
}

/// Passes the arguments that every function here begins with, and then `rest`.
template <class OnHost, class OnBuffers, class Options, Array P, class... Rest>
void on_points(OnHost on_host, OnBuffers on_buffers, const Options &options, const P &points,
               std::size_t objectives, const Rest &...rest) {
    operate(on_host, on_buffers, options.workspace, type_of<P>, options.senses, objectives,
            view(points), point_count(points, objectives), rest...);
}

} // namespace detail

template <Array P, ArrayOf<std::uint32_t> R>
void pareto_ranks(const P &points, std::size_t objectives, R &&ranks,
                  const ParetoOptions &options = {}) {
    detail::on_points(zekit_pareto_ranks, zekit_pareto_ranks_buffers, options, points, objectives,
                      detail::sized("ranks", ranks, detail::point_count(points, objectives)));
}

/// `duplicates` is "first" or "all".
template <Array P, ArrayOf<std::uint32_t> F>
void non_dominated(const P &points, std::size_t objectives, const Text &duplicates, F &&flags,
                   const ParetoOptions &options = {}) {
    detail::on_points(zekit_non_dominated, zekit_non_dominated_buffers, options, points, objectives,
                      duplicates,
                      detail::sized("flags", flags, detail::point_count(points, objectives)));
}

template <Array P, ArrayOf<std::uint32_t> C>
void dominance_counts(const P &points, std::size_t objectives, C &&counts,
                      const ParetoOptions &options = {}) {
    detail::on_points(zekit_dominance_counts, zekit_dominance_counts_buffers, options, points,
                      objectives,
                      detail::sized("counts", counts, detail::point_count(points, objectives)));
}

/// Among the points of equal rank.
template <Array P, ArrayOf<std::uint32_t> R, ArrayOf<ValueOf<P>> D>
void crowding(const P &points, std::size_t objectives, const R &ranks, D &&distances,
              const ParetoOptions &options = {}) {
    const std::size_t count = detail::point_count(points, objectives);
    detail::on_points(zekit_crowding, zekit_crowding_buffers, options, points, objectives,
                      detail::sized("ranks", ranks, count),
                      detail::sized("distances", distances, count));
}

/// Among all the points.
template <Array P, ArrayOf<ValueOf<P>> D>
void crowding(const P &points, std::size_t objectives, D &&distances,
              const ParetoOptions &options = {}) {
    const std::size_t count = detail::point_count(points, objectives);
    detail::on_points(zekit_crowding, zekit_crowding_buffers, options, points, objectives,
                      detail::absent<std::uint32_t, P>(),
                      detail::sized("distances", distances, count));
}

/// There is an objective for each value of `reference`.
template <Array P>
double hypervolume(const P &points, Input<double> reference,
                   const HypervolumeOptions &options = {}) {
    double volume = 0;
    detail::on_points(zekit_hypervolume, zekit_hypervolume_buffers, options, points,
                      reference.size(), reference.data(), options.cancellation, &volume);
    return volume;
}

template <Array P, ArrayOf<double> C>
void hypervolume_contributions(const P &points, Input<double> reference, C &&contributions,
                               const HypervolumeOptions &options = {}) {
    const std::size_t count = detail::point_count(points, reference.size());
    detail::on_points(zekit_hypervolume_contributions, zekit_hypervolume_contributions_buffers,
                      options, points, reference.size(), reference.data(), options.cancellation,
                      detail::sized("contributions", contributions, count));
}

template <Array P>
Estimate hypervolume_estimate(const P &points, Input<double> reference, std::uint64_t samples,
                              std::uint64_t seed, const ParetoOptions &options = {}) {
    Estimate estimate{};
    detail::on_points(zekit_hypervolume_estimate, zekit_hypervolume_estimate_buffers, options,
                      points, reference.size(), reference.data(), samples, seed, &estimate.value,
                      &estimate.standard_error);
    return estimate;
}

/// `name` is "gd", "igd", "igd_plus" or "epsilon_additive".
template <Array P, ArrayOf<ValueOf<P>> R>
double indicator(const Text &name, const P &points, const R &reference_set, std::size_t objectives,
                 const ParetoOptions &options = {}) {
    const auto set = detail::view(reference_set);
    double value = 0;
    detail::on_points(zekit_indicator, zekit_indicator_buffers, options, points, objectives, set,
                      detail::row_count("reference_set", set.size(), objectives), name, &value);
    return value;
}

} // namespace zekit

#endif
