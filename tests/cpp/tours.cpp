#include "check.hpp"

using namespace zekit;

TEST(a_colony_goes_round_a_square_and_down_one_way_streets) {
    Colony square = Colony::from_points({0, 0, 1, 1, 1, 0, 0, 1}, 2, "manhattan");
    square.set("generations", 5).set("evaporation", 0.5).run();
    CHECK(square.best().order == Words{0, 2, 1, 3} && square.best().length == 4);
    CHECK(square.progress().generations == 5 && square.state().stop == "generations");
    square.reset();
    FAILS(ZEKIT_NO_VALID_POINT, "no tour", square.best());

    Colony streets = Colony::from_matrix({0, 5, 1, 1, 0, 5, 5, 1, 0}, 3);
    CHECK(streets.set("generations", "0").step() == "generations");
    CHECK(streets.best().order == Words{0, 2, 1});
    INVALID("needs 4", Colony::from_matrix({0, 1, 1}, 2));
    CHECK(Colony::options().front().name == "generations");
}

TEST(a_colonys_callback_may_cancel_or_throw) {
    Colony colony = Colony::from_points({0, 3, 1, 2}, 1);
    double seen = 0;
    colony.set("seconds", 1e6).on_progress([&](Colony &running) {
        seen = running.best().length;
        running.cancel();
    });
    FAILS(ZEKIT_CANCELLED, "cancelled", colony.run());
    CHECK(seen == 6);
    colony.on_progress([](Colony &) { throw Oops{7}; });
    CHECK(number_thrown_by([&] { colony.run(); }) == 7);
}
