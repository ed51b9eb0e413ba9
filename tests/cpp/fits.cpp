#include "check.hpp"

using namespace zekit;

static Fit line() {
    Fit fit("y = a + b*x");
    fit.add_parameter("a").add_parameter("b").set_data("x", {-1, 0, 1});
    return fit;
}

// By hand: a is the mean of y, b is (4 - 0)/2, and the variances are 2/3 over 3 and over 2.
TEST(a_line_has_its_textbook_errors) {
    Fit fit = line();
    fit.set_data("y", {0, 1, 4}).set("seed", 7).set("loss_scale", 0.5).run();
    CHECK(near(fit.parameters()[0], 5.0 / 3) && near(fit.parameters()[1], 2));
    CHECK(near(fit.rss()[0], 2.0 / 3) && near(fit.residuals()[1], -2.0 / 3));
    CHECK(near(fit.covariance()[0], 2.0 / 9) && near(fit.errors()[1], std::sqrt(1.0 / 3)));
    CHECK(fit.outcomes() == std::vector{ZEKIT_FIT_CONVERGED} && fit.iterations().size() == 1);
    CHECK(fit.predictors().at(0) == "x" && near(fit.predict({0, 10})[1], 65.0 / 3));
    CHECK(fit.state().precision == "f64" && !Fit::options().at(0).description.empty());

    fit.set_weights({1, 0, 1}).set("errors", "absolute").set_bounds("b", {3}, {3}).run();
    CHECK(near(fit.parameters()[0], 2) && fit.flags()[1] == ZEKIT_FIT_FIXED);
}

TEST(a_batch_has_each_sets_results_in_turn) {
    Fit fit("y = a*exp(-b*x)", Device::cpu());
    fit.add_parameter("a").add_parameter("b", 1, 0, Fit::unbounded).set_start("b", {1});
    fit.set_data("x", {0, 1, 2}).set_data("y", {4, 2, 1, 9, 3, 1}, 2).set("precision", "f64").run();
    const Doubles found = fit.parameters();
    CHECK(fit.shape().sets == 2 && near(found[1], std::log(2)) && near(found[2], 9));
    CHECK(near(fit.predict({3}, 1)[0], 1.0 / 3));
    INVALID("whole rows of 2", fit.set_data("y", {1, 2, 3}, 2));
}

TEST(a_fit_says_why_it_has_no_results) {
    Fit fit = line();
    fit.set_data("y", {0, 1, 4}).cancel();
    FAILS(ZEKIT_CANCELLED, "", fit.run());
    INVALID("", fit.parameters());
    fit.close();
    FAILS(ZEKIT_INVALID_HANDLE, "closed", fit.run());
}
