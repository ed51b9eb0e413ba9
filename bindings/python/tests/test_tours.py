"""Ant colonies."""

import numpy as np
import pytest

import zekit

SQUARE = [[0, 0], [1, 1], [1, 0], [0, 1]]


def test_points_and_distances_give_their_shortest_tours() -> None:
    tour = zekit.shortest_tour(SQUARE, "manhattan", generations=5, evaporation=0.5)
    assert (list(tour.order), tour.length, tour.stop) == ([0, 2, 1, 3], 4, "generations")
    streets = np.array([[0, np.inf, 1], [1, 0, 5], [5, 1, 0]])
    assert list(zekit.shortest_tour(distances=streets, stall=3).order) == [0, 2, 1]
    assert list(zekit.shortest_tour(distances=streets.T, stall=3).order) == [0, 1, 2]


def test_a_callback_cancels_or_raises_and_the_run_carries_on() -> None:
    colony = zekit.Colony(SQUARE, seconds=1e6)
    assert colony.run(lambda running: running.progress.best == 4).stop == "cancelled"
    with pytest.raises(ZeroDivisionError):
        colony.run(lambda _: 1 / 0)
    colony.cancel()
    assert colony.step() == "cancelled"
    assert colony.set(target=4).run().stop == "target"
    colony.reset()
    with pytest.raises(zekit.NoValidPointError):
        colony.best()


def test_bad_input_is_named() -> None:
    with pytest.raises(TypeError, match="either"):
        zekit.Colony(SQUARE, distances=SQUARE)
    with pytest.raises(zekit.InvalidArgumentError, match=r"\(4, 4\)"):
        zekit.Colony(distances=SQUARE)
    assert zekit.tour_options()["population"].default == "32"
