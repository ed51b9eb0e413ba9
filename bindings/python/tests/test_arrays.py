"""Operations on arrays, against NumPy, SciPy and plain loops."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree, distance

import zekit

TYPES = [np.uint32, np.int32, np.float32, np.uint64, np.int64, np.float64]


def unaligned(array):
    moved = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[...] = array
    return moved


FORMS = {
    "list": np.ndarray.tolist,
    "fortran": np.asfortranarray,
    "strided": lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    "reversed": lambda a: a[::-1].copy()[::-1],
    "big-endian": lambda a: a.astype(">f8"),
    "int8": lambda a: a.astype(np.int8),
    "int64": lambda a: a.astype(np.int64),
    "read-only": lambda a: np.broadcast_to(a, a.shape),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_an_array_gives_the_same(form, rng):
    plain = rng.integers(0, 100, (20, 3)).astype(float)
    given = form(plain)
    assert_allclose(zekit.pdist(given), distance.pdist(plain))
    assert_array_equal(zekit.cumsum(given), np.cumsum(plain))
    assert zekit.argmax(given) == np.argmax(plain)
    assert zekit.hypervolume(given, [100] * 3) == zekit.hypervolume(plain, [100] * 3)
    assert_array_equal(zekit.to_device(given).read(), plain)


@pytest.mark.parametrize("bad", [[1j], ["1"], [None], np.ma.array([1.0], mask=[True])])
def test_what_is_no_real_number_is_refused(bad):
    with pytest.raises(TypeError):
        zekit.sum(bad)


def test_arrays_are_not_copied(rng):
    values = rng.random(1 << 18)
    out = np.empty_like(values)
    tracemalloc.start()
    try:
        zekit.sum(values)
        assert zekit.cumsum(values, out=out) is out
        zekit.sort(values, out=values)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < values.nbytes / 20
    assert (np.diff(values) >= 0).all()


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("size", [1, 1001])
def test_primitives_agree_with_numpy(place, dtype, size, rng):
    values = rng.integers(0, 50, size).astype(dtype)
    given, order = place(values), np.argsort(values, kind="stable")
    assert zekit.sum(given, dtype) == values.sum()
    assert (zekit.min(given), zekit.max(given)) == (values.min(), values.max())
    assert (zekit.argmin(given), zekit.argmax(given)) == (values.argmin(), values.argmax())
    assert_array_equal(zekit.cumsum(given, dtype), values.cumsum())
    assert_array_equal(zekit.cumsum(given, dtype, exclusive=True), values.cumsum() - values)
    assert_array_equal(zekit.sort(given), values[order], strict=False)
    assert_array_equal(zekit.sort(given, descending=True), values[order][::-1])
    assert_array_equal(zekit.argsort(given), order)
    assert_array_equal(zekit.sort_pairs(given, np.arange(size))[1], order)
    assert_array_equal(zekit.extract(values > 20, given), values[values > 20])
    assert_array_equal(zekit.flatnonzero(place(values > 20)), np.flatnonzero(values > 20))
    for ours, theirs in zip(zekit.histogram(given, 7), np.histogram(values, 7), strict=True):
        assert_allclose(ours, theirs, rtol=1e-6)
    assert_array_equal(given, values)
    assert type(zekit.sort(given)) is type(given)


def test_sums_of_32_bit_integers_do_not_wrap_unasked():
    values = np.full(4, 2**30, np.int32)
    assert zekit.sum(values) == zekit.cumsum(values)[-1] == 2**32
    assert zekit.sum(values, np.int32) == 0
    with pytest.raises(TypeError, match=r"dtype=numpy\.int32"):
        zekit.sum(zekit.to_device(values))


def test_flags_of_any_type_are_compared_with_zero():
    for flags in [0, 256, 0], [0.0, 0.5, -0.0], np.array([0, 256, 0], np.int16):
        assert zekit.flatnonzero(flags).tolist() == [1]


def test_empty_arrays(place):
    empty = place(np.empty(0))
    assert zekit.sum(empty) == 0
    assert zekit.sort(empty).shape == zekit.cumsum(empty).shape == (0,)
    assert zekit.hypervolume(place(np.empty((0, 2))), [1, 1]) == 0
    with pytest.raises(ValueError, match="empty"):
        zekit.min(empty)


POINTS = np.ones((4, 2))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: zekit.sort(POINTS), "one dimension"),
        (lambda: zekit.pdist([1, 2]), "two dimensions"),
        (lambda: zekit.pdist(POINTS, out=np.empty(5)), r"shape \(6,\)"),
        (lambda: zekit.pdist(POINTS, out=np.empty(12)[::2]), "contiguous"),
        (lambda: zekit.pdist(POINTS, "euclid\0ean"), "NUL"),
        (lambda: zekit.cdist(POINTS, np.ones((4, 3))), "shape"),
        (lambda: zekit.extract([True], [1, 2]), "shape"),
        (lambda: zekit.sort_pairs([1, 2], [1]), "shape"),
        (lambda: zekit.nearest(POINTS, k=10**12), "1000000000000"),
        (lambda: zekit.hypervolume(POINTS, [2]), "reference"),
        (lambda: zekit.igd(POINTS, [[1, 2, 3]]), "reference set"),
        (lambda: zekit.crowding_distance(POINTS, [0]), "ranks"),
        (lambda: zekit.crowding_distance(POINTS, [-1] * 4), "ranks"),
        (lambda: zekit.pareto_ranks(POINTS, maximize=[True]), "maximize"),
        (lambda: zekit.nbody.accelerations(POINTS, [1] * 4), r"\(4, 3\)"),
        (lambda: zekit.nbody.accelerations(POINTS, [1], law="repulsion"), "masses"),
        (lambda: zekit.nbody.leapfrog(POINTS, POINTS, [1] * 4, 1, -1, law="repulsion"), "steps"),
        (lambda: zekit.random.uniform(size=1, seed=-1), "seed"),
        (lambda: zekit.random.uniform(size=1, seed=2**64), "seed"),
    ],
)
def test_what_c_cannot_check_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cityblock", "cosine"])
def test_distances_agree_with_scipy(place, metric, rng):
    a, b = rng.random((9, 4)), rng.random((5, 4))
    assert_allclose(zekit.pdist(place(a), metric), distance.pdist(a, metric))
    assert_allclose(zekit.cdist(place(a), b, metric), distance.cdist(a, b, metric))
    assert_allclose(zekit.cdist(place(a), metric=metric), distance.cdist(a, a, metric), atol=1e-15)


def test_mixed_precisions_are_promoted():
    found = zekit.cdist(np.ones((1, 1), np.float32), [[1 + 1e-12]])
    assert_allclose(found, [[1e-12]], rtol=1e-3)


def test_nearest_agrees_with_a_tree(place, rng):
    points, queries = rng.random((30, 3)), rng.random((6, 3))
    tree = KDTree(points)
    assert_allclose(zekit.nearest(place(points), queries, 3), tree.query(queries, 3))
    assert_allclose(zekit.nearest(place(points), k=2), tree.query(points, [2, 3]))


def test_pareto_analysis(place):
    points = np.array([[0, 4], [1, 2], [3, 1], [4, 0], [3, 3], [1, 2]], float)
    for given, maximize in (points, False), (points * [1, -1], [False, True]), (-points, True):
        given = place(given)
        assert_array_equal(zekit.pareto_ranks(given, maximize=maximize), [0, 0, 0, 0, 1, 0])
        assert_array_equal(zekit.non_dominated(given, maximize=maximize), [1, 1, 1, 1, 0, 0])
        assert_array_equal(zekit.dominance_counts(given, maximize=maximize), [0, 0, 0, 0, 3, 0])
    assert len(points[zekit.non_dominated(points, duplicates="all")]) == 5
    front = place(points[:4])
    assert_array_equal(zekit.crowding_distance(front), [np.inf, 1.5, 1.25, np.inf])
    assert_array_equal(zekit.crowding_distance(front, [0, 0, 1, 1]), [np.inf] * 4)


def test_indicators(place):
    points = place(np.array([[1.0, 3], [3, 1]]))
    assert zekit.hypervolume(points, [4, 4]) == 5
    assert_array_equal(zekit.hypervolume_contributions(points, [4, 5]), [4, 2])
    estimate = zekit.hypervolume_estimate(points, [4, 4], 10_000, seed=1)
    assert abs(estimate.value - 5) < 4 * estimate.standard_error < 0.5
    assert zekit.igd(points, [[1, 0]]) == pytest.approx(5**0.5)
    assert zekit.gd(points, [[1, 1]]) == pytest.approx(2)
    assert zekit.igd_plus(points, [[5, 0]]) == 1
    assert zekit.epsilon_additive(points, [[0, 0]]) == 3


def test_indicators_never_narrow_the_wider_set(place):
    narrow, wide = place(np.ones((1, 1), np.float32)), np.array([[1 + 2.0**-40]])
    for other in wide, place(wide):
        assert zekit.igd(narrow, other) == zekit.igd(other, narrow) == 2.0**-40


def test_bodies(place, rng):
    positions, velocities, masses = rng.random((6, 3)), rng.random((6, 3)), rng.random(6)

    def pull(at):
        apart = at[None] - at[:, None]
        return (masses[:, None] * apart / ((apart**2).sum(2, keepdims=True) + 0.01) ** 1.5).sum(1)

    given = place(positions)
    assert_allclose(zekit.nbody.accelerations(given, masses, softening=0.1), pull(positions))
    potential = -(np.outer(masses, masses)[np.triu_indices(6, 1)] / distance.pdist(positions)).sum()
    kinetic = masses @ (velocities**2).sum(1) / 2
    assert_allclose(zekit.nbody.energy(given, velocities, masses), [kinetic, potential])
    assert_allclose(zekit.nbody.energy(given, None, masses), [0, potential])
    x, v = positions, velocities
    for _ in range(3):
        v = v + 0.005 * pull(x)
        x = x + 0.01 * v
        v = v + 0.005 * pull(x)
    assert_allclose(zekit.nbody.leapfrog(given, velocities, masses, 0.01, 3, softening=0.1), [x, v])
    assert_array_equal(given, positions)


def test_a_run_of_bodies_that_is_cut_up_is_the_same(monkeypatch, rng):
    arguments = rng.random((5, 3)), rng.random((5, 3)), rng.random(5), 1e-3, 150
    whole = zekit.nbody.leapfrog(*arguments)
    monkeypatch.setattr(zekit.nbody, "_PAIRS_IN_A_CALL", 0)
    assert_array_equal(zekit.nbody.leapfrog(*arguments), whole)


def test_random_arrays():
    uniform = zekit.random.uniform(2, 3, (100, 100), seed=1)
    assert 2 <= uniform.min() < 2.01 < 2.99 < uniform.max() < 3
    assert_array_equal(zekit.random.uniform(2, 3, 100, seed=1, position=100), uniform[1])
    normal = zekit.random.normal(5, 2, 10_000, seed=1)
    assert_allclose([normal.mean(), normal.std()], [5, 2], atol=0.1)
    assert set(zekit.random.integers(3, size=100, seed=1)) == {0, 1, 2}
    assert set(zekit.random.integers(-1, 1, 100, seed=1, endpoint=True)) == {-1, 0, 1}
    for fill, dtype in (
        (zekit.random.uniform, "f4"),
        (zekit.random.normal, "f4"),
        (zekit.random.integers, "u4"),
    ):
        on_device = fill(1, 9, seed=3, out=zekit.Buffer(50, dtype))
        assert_array_equal(on_device, fill(1, 9, 50, seed=3, dtype=dtype))


def test_an_out_that_overlaps_another_array_is_refused_before_any_is_written(place):
    before = np.arange(12.0)[::-1]
    whole = place(before.copy())
    keys, values, astride, spare = whole[:4], whole[4:8], whole[7:11], whole[8:]
    for out in (values, keys), (values, None), (None, keys), (astride, None), (spare, spare):
        with pytest.raises(zekit.InvalidArgumentError, match="overlaps another"):
            zekit.sort_pairs(keys, values, out=out)
    x, v, masses = whole[:6].reshape(2, 3), whole[6:].reshape(2, 3), place(np.ones(2))
    for m, out in (masses, (v, x)), (masses, (v, None)), (whole[6:8], (None, v)):
        with pytest.raises(zekit.InvalidArgumentError, match="overlaps another"):
            zekit.nbody.leapfrog(x, v, m, 0.1, out=out)
    assert_array_equal(whole.read() if isinstance(whole, zekit.Buffer) else whole, before)


def test_pairs_that_only_touch_are_sorted_in_place():
    both = np.array([2.0, 1, 20, 10])
    zekit.sort_pairs(both[:2], both[2:], out=(both[:2], both[2:]))
    assert_array_equal(both, [1, 2, 10, 20])
