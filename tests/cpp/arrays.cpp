// Each operation runs on the host's arrays and on buffers, against results that are plain to see.
#include "check.hpp"

using namespace zekit;
using Counts = std::vector<std::uint64_t>;

namespace {

struct OnHost {
    template <class T> static std::vector<T> put(std::vector<T> values) {
        return values;
    }
    template <class T> static std::vector<T> get(const std::vector<T> &array) {
        return array;
    }
};

struct InBuffers {
    template <class T> static Buffer<T> put(const std::vector<T> &values) {
        return Buffer<T>::upload(values);
    }
    template <class T> static std::vector<T> get(const Buffer<T> &array) {
        return array.read();
    }
};

template <class A> void primitives() {
    auto values = A::put(Floats{3, 1, 2}), out = A::put(Floats(3)), one = A::put(Floats(1));
    auto count = A::put(Counts(1)), bins = A::put(Counts(2));
    auto indices = A::put(Words(3));
    const auto flags = A::put(std::vector<std::uint8_t>{0, 1, 1});
    reduce("sum", values, one);
    reduce("argmin", values, count);
    CHECK(A::get(one)[0] == 6 && A::get(count)[0] == 1);
    INVALID("must hold u64", reduce("argmax", values, one));
    scan("exclusive", values, out);
    CHECK(A::get(out) == Floats{0, 3, 4});
    INVALID("`sums` has 1", scan("inclusive", values, one));
    compact(values, flags, out, count);
    CHECK(A::get(count)[0] == 2 && A::get(out)[0] == 1 && A::get(out)[1] == 2);
    compact_indices(flags, indices, count);
    CHECK(A::get(indices)[0] == 1 && A::get(indices)[1] == 2);
    histogram(values, 0, 4, bins);
    CHECK(A::get(bins) == Counts{1, 2});

    argsort(values, indices);
    CHECK(A::get(indices) == Words{1, 2, 0});
    sort_pairs(values, indices, {.order = "descending"});
    CHECK(A::get(values) == Floats{3, 2, 1} && A::get(indices) == Words{1, 0, 2});
    zekit::sort(values);
    CHECK(A::get(values) == Floats{1, 2, 3});

    random_uniform(out, 5, 6, {.seed = 7});
    random_uniform(one, 5, 6, {.seed = 7, .position = 2});
    CHECK(A::get(one)[0] == A::get(out)[2] && A::get(one)[0] >= 5 && A::get(one)[0] < 6);
    random_normal(one, 100, 1, {.seed = 7});
    random_integers(indices, 8, 8, {.seed = 7});
    CHECK(std::abs(A::get(one)[0] - 100) < 9 && A::get(indices) == Words{8, 8, 8});
}

template <class A> void geometry() {
    const auto points = A::put(Floats{0, 0, 3, 0, 3, 4}), query = A::put(Floats{3, 3});
    auto three = A::put(Floats(3)), nine = A::put(Floats(9));
    auto indices = A::put(Words(3));
    distance_matrix(points, 2, nine);
    CHECK(A::get(nine) == Floats{0, 3, 5, 3, 0, 4, 5, 4, 0});
    condensed_distances(points, 2, three, {.metric = "manhattan"});
    CHECK(A::get(three) == Floats{3, 7, 4});
    distances_between(query, points, 2, three, {.metric = "sqeuclidean"});
    CHECK(A::get(three) == Floats{18, 9, 1});
    nearest(query, points, 2, 3, indices, three);
    CHECK(A::get(indices) == Words{2, 1, 0});
    nearest_within(points, 2, 1, indices, three);
    CHECK(A::get(indices) == Words{1, 0, 1} && A::get(three) == Floats{3, 3, 4});
    INVALID("needs 9", distance_matrix(points, 2, three));
    INVALID("whole rows of 4", distance_matrix(points, 4, nine));

    const auto gravity = nbody::Law::gravity(1);
    const auto masses = A::put(Floats{4, 8});
    auto places = A::put(Floats{0, 0, 0, 2, 0, 0}), speeds = A::put(Floats(6));
    auto energies = A::put(Doubles(2));
    nbody::accelerations(gravity, places, masses, speeds);
    CHECK(near(A::get(speeds)[0], 2) && near(A::get(speeds)[3], -1));
    nbody::energy(gravity, places, speeds, masses, energies);
    CHECK(near(A::get(energies)[0], 12) && near(A::get(energies)[1], -16));
    nbody::energy(gravity, places, masses, energies);
    CHECK(A::get(energies)[0] == 0);
    nbody::leapfrog(gravity, places, speeds, masses, 0.25, 1);
    CHECK(near(A::get(places)[0], 0.5625));
    INVALID("needs 4", nbody::accelerations(nbody::Law::repulsion(1), places, masses, speeds));
}

template <class A> void fronts() {
    const auto points = A::put(Floats{1, 3, 3, 1, 4, 4});
    auto words = A::put(Words(3));
    auto crowds = A::put(Floats(3));
    auto shares = A::put(Doubles(3));
    dominance_counts(points, 2, words);
    CHECK(A::get(words) == Words{0, 0, 2});
    non_dominated(points, 2, "all", words, {.senses = "max"});
    CHECK(A::get(words) == Words{0, 0, 1});
    pareto_ranks(points, 2, words);
    CHECK(A::get(words) == Words{0, 0, 1});
    crowding(points, 2, words, crowds);
    CHECK(std::isinf(A::get(crowds)[1]));
    crowding(A::put(Floats{0, 1, 4}), 1, crowds);
    CHECK(A::get(crowds)[1] == 1);

    CHECK(hypervolume(points, {4, 4}) == 5);
    hypervolume_contributions(points, {4, 4}, shares);
    CHECK(A::get(shares) == Doubles{2, 2, 0});
    const auto [estimate, error] = hypervolume_estimate(points, {4, 4}, 10000, 7);
    CHECK(std::abs(estimate - 5) < 5 * error && error < 0.1);
    CHECK(indicator("igd", points, A::put(Floats{1, 1}), 2) == 2);
    INVALID("objectives", hypervolume(points, {}));
    Cancellation cancellation;
    cancellation.request();
    FAILS(ZEKIT_CANCELLED, "", hypervolume(points, {4, 4}, {.cancellation = cancellation}));
}

} // namespace

TEST(operations_take_either_kind_of_array) {
    primitives<OnHost>(), primitives<InBuffers>();
    geometry<OnHost>(), geometry<InBuffers>();
    fronts<OnHost>(), fronts<InBuffers>();
}

TEST(results_on_the_host_are_returned) {
    const long long values[] = {-5, 9, 2};
    const bool flags[] = {true, false, true};
    CHECK(sum(values) == 6 && minimum(values) == -5 && maximum(std::span(values)) == 9);
    CHECK(argmin(values) == 0 && argmax(values, Workspace::shared()) == 1);
    CHECK(compact(values, flags) == std::vector<long long>{-5, 2} && sum(Doubles()) == 0);
}

TEST(a_workspace_queues_and_records_slices) {
    Buffer<std::uint32_t> numbers(2048);
    numbers.fill(1);
    const auto half = numbers.slice(1024, 1024);
    Workspace workspace;
    Queue queue;
    Recording recording;
    workspace.set_recording(recording);
    scan("inclusive", half, half, workspace);
    CHECK(numbers.read()[2047] == 1);
    queue.replay(recording);
    workspace.set_queue(queue);
    zekit::sort(half, {.order = "descending", .workspace = workspace});
    CHECK(numbers.slice(1023, 2).read() == Words{1, 1024});
    workspace.release();
    CHECK(workspace.scratch_bytes() == 0);
}
