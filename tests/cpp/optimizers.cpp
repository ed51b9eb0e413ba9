#include <atomic>
#include <latch>
#include <thread>

#include "check.hpp"

using namespace zekit;
using Out = std::span<double>;

static Problem box() {
    Problem problem;
    problem.add_variable("x", 2, -5.5, 5.5);
    return problem;
}

static double sphere(Point x) {
    return x[0] * x[0] + x[1] * x[1];
}

static Optimizer search(const Problem &problem, int generations = 20) {
    Optimizer optimizer(problem, "de");
    optimizer.set("seed", 7).set("population", 16).set("generations", generations);
    optimizer.set("precision", "f64");
    return optimizer;
}

static Doubles solve(Optimizer optimizer) {
    optimizer.run();
    return optimizer.best().x;
}

// The sphere as each kind of function, which first calls `hook`.
static std::vector<Problem> spheres(const std::function<void()> &hook) {
    std::vector<Problem> all;
    const auto next = [&]() -> Problem & { return all.emplace_back(box()); };
    for (const std::size_t threads : {1U, 4U})
        next().add_objective([=](Point x) { return hook(), sphere(x); }, threads);
    next().add_objective([=](Point x, Out values, Out) { hook(), values[0] = sphere(x); });
    next().add_batch_objective([=](Rows<const double> points, Out values) {
        hook();
        for (std::size_t i = 0; i < points.size(); i++) values[i] = sphere(points[i]);
    });
    next().add_batch_objective([=](auto points, Rows<double> values, Rows<double>) {
        hook();
        for (std::size_t i = 0; i < points.size(); i++) values[i][0] = sphere(points[i]);
    });
    // A function that cannot be copied.
    Kernel kernel("size n, f64 x[n, 2], f64 y[n]", "y = x[i, 0]*x[i, 0] + x[i, 1]*x[i, 1]");
    next().add_device_objective<double>([=, own = std::move(kernel)](const auto &batch) mutable {
        hook();
        batch.queue.launch(own.set_all(batch.count, batch.points, batch.values));
    });
    return all;
}

TEST(every_kind_of_objective_gives_the_same_run) {
    const Doubles expected = solve(search(box().add_objective("x[0]*x[0] + x[1]*x[1]")));
    CHECK(sphere(expected) < 0.1);
    for (const Problem &problem : spheres([] {})) CHECK(solve(search(problem)) == expected);
    CHECK(solve(search(box().add_objective(sphere))) == expected);
    CHECK(box().add_objective(catalog::load("fitness_eval")).evaluate({3, 4}, "f32")[0] == 25);

    Optimizer optimizer = search(box());
    for (auto asked = optimizer.ask(5); !asked.stop; asked = optimizer.ask(5))
        for (std::size_t i = 0; i < asked.points.size(); i++)
            optimizer.tell({asked.ids[i]}, {sphere(asked.points[i])});
    CHECK(optimizer.best().x == expected);
}

TEST(an_exception_comes_back_as_itself_and_once) {
    std::atomic<bool> is_broken;
    const auto hook = [&] {
        if (is_broken) throw Oops{42};
    };
    for (const Problem &problem : spheres(hook)) {
        Optimizer optimizer = search(problem);
        is_broken = true;
        CHECK(number_thrown_by([&] { optimizer.run(); }) == 42);
        CHECK(number_thrown_by([&] { optimizer.step(); }) == 42);
        CHECK(number_thrown_by([&] { (void)problem.evaluate({1, 2}); }) == 42);
        CHECK(number_thrown_by([&] { (void)problem.evaluate_all({1, 2}); }) == 42);
        is_broken = false;
        optimizer.run();
        CHECK(optimizer.state().stop == "generations");
    }
}

TEST(a_half_made_value_is_never_the_best) {
    bool is_broken = false;
    const auto write = [&](Out values) {
        for (double &value : values) value = is_broken ? -1 : 1;
        if (is_broken) throw Oops{5};
    };
    std::vector<Problem> problems;
    for (int kind = 0; kind < 3; kind++) problems.push_back(box());
    problems[0].add_objective([&](Point, Out values, Out) { write(values); });
    problems[1].add_batch_objective([&](Rows<const double>, Out values) { write(values); });
    problems[2].add_batch_objective(
        [&](Rows<const double>, Rows<double> values, Rows<double>) { write(values.flat()); });
    for (const Problem &problem : problems) {
        Optimizer optimizer = search(problem);
        is_broken = true;
        CHECK(number_thrown_by([&] { optimizer.run(); }) == 5);
        is_broken = false;
        optimizer.run();
        CHECK(optimizer.best().value == 1);
    }
}

TEST(an_exception_leaves_the_librarys_own_threads) {
    const auto caller = std::this_thread::get_id();
    std::atomic_flag has_thrown;
    const auto objective = [&](Point) {
        if (std::this_thread::get_id() == caller) return has_thrown.wait(false), 0.0;
        has_thrown.test_and_set(), has_thrown.notify_all();
        throw Oops{7};
    };
    CHECK(number_thrown_by([&] { search(box().add_objective(objective, 3), 1).run(); }) == 7);
}

TEST(runs_that_share_a_function_keep_their_own_exceptions) {
    static thread_local int mine;
    std::latch inside(2);
    Problem problem = box();
    problem.add_objective([&](Point) -> double {
        inside.arrive_and_wait();
        throw Oops{mine};
    });
    const auto run = [&](int number) {
        mine = number;
        CHECK(number_thrown_by([&] { search(problem).run(); }) == number);
    };
    std::thread other(run, 1);
    run(2);
    other.join();
}

TEST(a_nested_runs_exception_stays_inside) {
    const auto outer = [](Point x) {
        Problem inner = box();
        inner.add_objective([](Point) -> double { throw Oops{3}; });
        CHECK(number_thrown_by([&] { search(inner).run(); }) == 3);
        return sphere(x);
    };
    CHECK(solve(search(box().add_objective(outer), 1)).size() == 2);
}

TEST(a_function_lives_exactly_as_long_as_it_can_be_called) {
    const auto token = std::make_shared<int>();
    Optimizer optimizer = search(box().add_objective([token](Point x) { return sphere(x); }));
    optimizer.run();
    CHECK(token.use_count() == 2);
    optimizer.set_problem(box().add_objective("sum(x)"));
    CHECK(token.use_count() == 1);

    auto doomed = std::make_unique<Optimizer>(search(box().add_objective(sphere)));
    int steps = 0;
    doomed->on_progress([&](Optimizer &) { doomed.reset(), steps++; }).run();
    CHECK(steps > 1);
}

TEST(progress_can_save_cancel_throw_and_remove_itself) {
    Problem problem = box();
    problem.add_objective(sphere);
    Optimizer optimizer = search(problem);
    std::optional<Checkpoint> saved;
    optimizer.on_progress([&](Optimizer &running) {
        if (running.progress().generations < 5) return;
        running.on_progress({});
        FAILS(ZEKIT_BUSY, "", running.reset());
        saved = running.save();
        running.cancel();
    });
    FAILS(ZEKIT_CANCELLED, "", optimizer.run());
    CHECK(optimizer.progress().generations == 5);
    optimizer.save_file("run.safetensors");
    optimizer.on_progress([](Optimizer &) { throw Oops{9}; });
    CHECK(number_thrown_by([&] { optimizer.run(); }) == 9);
    optimizer.close();
    FAILS(ZEKIT_INVALID_HANDLE, "closed", optimizer.best());

    Optimizer from_bytes(problem, "de"), from_file(problem, "de");
    from_bytes.restore(*saved);
    from_file.restore_file("run.safetensors");
    std::filesystem::remove("run.safetensors");
    CHECK(solve(std::move(from_bytes)) == solve(search(problem)));
    CHECK(solve(std::move(from_file)) == solve(search(problem)));
}

TEST(a_problem_is_stated_and_read_back) {
    Problem problem = box();
    problem.set_bounds("x", {0, 1}, {2, 3}).add_variable("k", 1, 1, 9).set_integer("k");
    problem.set_log_scale("k").add_data("w", {0, 0}).set_data("w", {1.5, 2}).set_starts({0, 1, 9});
    problem.add_objective("sum(w*x) + k").add_constraint("x[0] <= 0.5").set_maximize();
    const auto variables = problem.variables();
    CHECK(variables[0].upper == Doubles{2, 3} && !variables[0].is_integer);
    CHECK(variables[1].name == "k" && variables[1].is_integer && variables[1].is_logarithmic);
    const auto [values, constraints] = problem.evaluate_all({0, 1, 1, 2, 1, 1});
    CHECK(values[1][0] == 6 && constraints[1][0] == 1.5);
    INVALID("whole rows of 3", problem.evaluate({1, 2}));
    INVALID("`upper` has 1", problem.set_bounds("x", {0, 1}, {2}));

    Optimizer optimizer = search(problem, 200);
    while (!optimizer.set("target", 15.7).step()) {
    }
    const auto solution = optimizer.solution();
    CHECK(solution.value >= 15.7 && solution.violation == 0 && solution.constraints.size() == 1);
    CHECK(optimizer.history().values.back() == solution.value);
    INVALID("9007199254740993", optimizer.set("seed", 9007199254740993));
    CHECK(!algorithms().front().options.front().default_value.empty());
}

TEST(constraints_and_several_objectives_come_from_a_function) {
    Problem problem = box();
    problem.declare_objectives(2).declare_constraints(1).set_maximize_objective(1);
    problem.set_tolerance(0.5).add_objective([](Point x, Out values, Out constraints) {
        values[0] = x[0], values[1] = x[0] - x[1] * x[1], constraints[0] = -x[0];
    });
    CHECK(problem.evaluate({3, 1, 2, 2}) == Doubles{3, 2, 2, -2});
    Optimizer optimizer(problem, "nsga2");
    optimizer.set("population", 16).set("generations", 20).run();
    const auto front = optimizer.front();
    CHECK(front.x.size() > 1 && front.violation == 0 && !Problem::builtins().empty());
    CHECK(Problem::builtin("dtlz2", 9, 4).objective_count() == 4);
    for (std::size_t i = 0; i < front.x.size(); i++)
        CHECK(front.x[i][0] == front.values[i][0] && front.x[i][0] >= 0);
    INVALID("declares more", search(box().declare_constraints(1).add_objective(sphere)).run());
}
