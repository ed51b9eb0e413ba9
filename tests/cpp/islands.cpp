#include "check.hpp"

using namespace zekit;

static Optimizer island(const Problem &problem, int seed) {
    Optimizer optimizer(problem, "firefly");
    optimizer.set("seed", seed).set("population", 8).set("generations", 6);
    return optimizer;
}

TEST(islands_exchange_migrants) {
    Problem problem;
    problem.add_variable("x", 2, -5, 5).add_objective("sum((x - 1)^2)");
    Optimizer first = island(problem, 1), second = island(problem, 2);
    INVALID("has begun", first.receive_migrants({1, 1}));
    CHECK(!first.run_until(2) && !second.run_until(2) && first.progress().generations == 2);
    const Table sent = first.send_migrants(20);
    CHECK(sent.size() == 8 && std::ranges::equal(sent[0], first.best().x));
    second.receive_migrants(sent);
    second.receive_migrants({1, 1});
    CHECK(first.run_until(9) == "generations" && second.run_until(9) == "generations");
    CHECK(second.migrations() == 2 && second.progress().evaluations == 7 * 8 + 9);
    const Optimizer::Front best = first.merge_fronts(std::vector{first.front(), second.front()});
    CHECK(std::ranges::equal(best.x.flat(), Doubles{1, 1}) && best.values[0][0] == 0);
    FAILS(ZEKIT_NO_VALID_POINT, "none of the fronts", first.merge_fronts({}));
}

TEST(an_exception_passes_through_run_until) {
    Problem problem;
    problem.add_variable("x", 2, -5, 5).add_objective([](Point) -> double { throw Oops{4}; });
    CHECK(number_thrown_by([&] { island(problem, 1).run_until(1); }) == 4);
}
