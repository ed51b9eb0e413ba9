// Distances between points, and forces between bodies. Each point's coordinates lie together.
#ifndef ZEKIT_GEOMETRY_HPP
#define ZEKIT_GEOMETRY_HPP

#include "workspace.hpp"

namespace zekit {

struct DistanceOptions {
    Text metric = "euclidean";
    Optional<Workspace> workspace = {};
};

template <Array P, ArrayOf<ValueOf<P>> D>
void distance_matrix(const P &points, std::size_t dimensions, D &&distances,
                     const DistanceOptions &options = {}) {
    const auto in = detail::view(points);
    const std::size_t count = detail::row_count("points", in.size(), dimensions);
    detail::operate(zekit_distance_matrix, zekit_distance_matrix_buffers, options.workspace,
                    detail::type_of<P>, options.metric, dimensions, in, count,
                    detail::sized("distances", distances, detail::product(count, count)));
}

/// The count*(count - 1)/2 distances above the diagonal.
template <Array P, ArrayOf<ValueOf<P>> D>
void condensed_distances(const P &points, std::size_t dimensions, D &&distances,
                         const DistanceOptions &options = {}) {
    const auto in = detail::view(points);
    const std::size_t count = detail::row_count("points", in.size(), dimensions);
    detail::operate(zekit_condensed_distances, zekit_condensed_distances_buffers, options.workspace,
                    detail::type_of<P>, options.metric, dimensions, in, count,
                    detail::sized("distances", distances, detail::product(count, count - 1) / 2));
}

template <Array R, ArrayOf<ValueOf<R>> C, ArrayOf<ValueOf<R>> D>
void distances_between(const R &rows, const C &columns, std::size_t dimensions, D &&distances,
                       const DistanceOptions &options = {}) {
    const auto from = detail::view(rows);
    const auto to = detail::view(columns);
    const std::size_t height = detail::row_count("rows", from.size(), dimensions),
                      width = detail::row_count("columns", to.size(), dimensions);
    detail::operate(zekit_distances_between, zekit_distances_between_buffers, options.workspace,
                    detail::type_of<R>, options.metric, dimensions, from, height, to, width,
                    detail::sized("distances", distances, detail::product(height, width)));
}

/// `indices` and `distances` have `k` elements for each query.
template <Array Q, ArrayOf<ValueOf<Q>> P, ArrayOf<std::uint32_t> I, ArrayOf<ValueOf<Q>> D>
void nearest(const Q &queries, const P &points, std::size_t dimensions, std::size_t k, I &&indices,
             D &&distances, const DistanceOptions &options = {}) {
    const auto from = detail::view(queries);
    const auto among = detail::view(points);
    const std::size_t count = detail::row_count("queries", from.size(), dimensions),
                      found = detail::product(count, k);
    detail::operate(
        zekit_nearest, zekit_nearest_buffers, options.workspace, detail::type_of<Q>, options.metric,
        dimensions, from, count, among, detail::row_count("points", among.size(), dimensions), k,
        detail::sized("indices", indices, found), detail::sized("distances", distances, found));
}

template <Array P, ArrayOf<std::uint32_t> I, ArrayOf<ValueOf<P>> D>
void nearest_within(const P &points, std::size_t dimensions, std::size_t k, I &&indices,
                    D &&distances, const DistanceOptions &options = {}) {
    const auto in = detail::view(points);
    const std::size_t count = detail::row_count("points", in.size(), dimensions),
                      found = detail::product(count, k);
    detail::operate(zekit_nearest_within, zekit_nearest_within_buffers, options.workspace,
                    detail::type_of<P>, options.metric, dimensions, in, count, k,
                    detail::sized("indices", indices, found),
                    detail::sized("distances", distances, found));
}

namespace nbody {

/// A law comes with its dimensions, which say how long the arrays must be.
class Law {
  public:
    static Law gravity(double constant, double softening = 0) {
        return {"gravity", 3, constant, softening};
    }
    static Law repulsion(double constant, double softening = 0) {
        return {"repulsion", 2, constant, softening};
    }

    const char *const name;
    const std::size_t dimensions;
    const double constant, softening;

  private:
    Law(const char *law, std::size_t axes, double strength, double length)
        : name(law), dimensions(axes), constant(strength), softening(length) {
    }
};

} // namespace nbody

namespace detail {

template <Array P, class Velocities, Array M, Array E>
void energy(const nbody::Law &law, const P &positions, Velocities velocities, const M &masses,
            E &energies, Optional<Workspace> workspace) {
    const auto bodies = view(masses);
    operate(zekit_nbody_energy, zekit_nbody_energy_buffers, workspace, type_of<P>, law.name,
            law.constant, law.softening,
            sized("positions", positions, bodies.size() * law.dimensions), velocities, bodies,
            bodies.size(), sized("energies", energies, 2));
}

} // namespace detail

namespace nbody {

template <Array P, ArrayOf<ValueOf<P>> M, ArrayOf<ValueOf<P>> A>
void accelerations(const Law &law, const P &positions, const M &masses, A &&accelerations,
                   Optional<Workspace> workspace = {}) {
    const auto bodies = detail::view(masses);
    const std::size_t size = bodies.size() * law.dimensions;
    detail::operate(zekit_nbody_accelerations, zekit_nbody_accelerations_buffers, workspace,
                    detail::type_of<P>, law.name, law.constant, law.softening,
                    detail::sized("positions", positions, size), bodies, bodies.size(),
                    detail::sized("accelerations", accelerations, size));
}

/// `energies` receives the kinetic and then the potential energy.
template <Array P, ArrayOf<ValueOf<P>> V, ArrayOf<ValueOf<P>> M, ArrayOf<double> E>
void energy(const Law &law, const P &positions, const V &velocities, const M &masses, E &&energies,
            Optional<Workspace> workspace = {}) {
    const auto moving = detail::sized("velocities", velocities, detail::view(positions).size());
    detail::energy(law, positions, moving, masses, energies, workspace);
}

/// The same for bodies at rest.
template <Array P, ArrayOf<ValueOf<P>> M, ArrayOf<double> E>
void energy(const Law &law, const P &positions, const M &masses, E &&energies,
            Optional<Workspace> workspace = {}) {
    detail::energy(law, positions, detail::absent<ValueOf<P>, P>(), masses, energies, workspace);
}

template <Array P, ArrayOf<ValueOf<P>> V, ArrayOf<ValueOf<P>> M>
void leapfrog(const Law &law, P &&positions, V &&velocities, const M &masses, double step,
              std::uint64_t steps, Optional<Workspace> workspace = {}) {
    const auto bodies = detail::view(masses);
    const std::size_t size = bodies.size() * law.dimensions;
    detail::operate(
        zekit_nbody_leapfrog, zekit_nbody_leapfrog_buffers, workspace, detail::type_of<P>, law.name,
        law.constant, law.softening, detail::sized("positions", positions, size),
        detail::sized("velocities", velocities, size), bodies, bodies.size(), step, steps);
}

} // namespace nbody

} // namespace zekit

#endif
