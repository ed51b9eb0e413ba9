// What to optimise.
#ifndef ZEKIT_PROBLEM_HPP
#define ZEKIT_PROBLEM_HPP

#include "callback.hpp"
#include "queue.hpp"

namespace zekit {

/// What an objective on a device's buffers is given. Each array has a row for each point.
template <class T> struct DeviceBatch {
    /// zekit waits for the work that is added to this.
    Queue &queue;
    std::size_t count, dimensions;
    Slice<const T> points;
    Slice<T> values, constraints;
};

using Point = std::span<const double>;

/// A function's copy lives as long as the problem, or any optimizer made from it. What it throws
/// ends the run, and is thrown again by the call that ran it.
class Problem : public Handle<zekit_problem, zekit_problem_free> {
  public:
    struct Variable {
        std::string name;
        bool is_integer, is_logarithmic;
        std::vector<double> lower, upper;
    };

    struct ConstraintCount {
        std::size_t inequalities, equalities, declared;
    };

    struct Evaluation {
        Table values, constraints;
    };

    struct Builtin {
        std::string name, description;
    };

    using Handle::Handle;

    Problem() {
        open(zekit_problem_new);
    }

    static Problem builtin(const Text &name, std::size_t dimensions = 0,
                           std::size_t objectives = 0) {
        return detail::make<Problem>(zekit_problem_new_builtin, name, dimensions, objectives);
    }
    static std::vector<Builtin> builtins() {
        return detail::pairs<Builtin>(zekit_builtin_count, zekit_builtin_info);
    }

    Problem &add_variable(const Text &name, std::size_t length, double lower, double upper) {
        return edit(zekit_problem_add_variable, name, length, lower, upper);
    }
    Problem &set_bounds(const Text &name, Input<double> lower, Input<double> upper) {
        detail::require_size("upper", upper.size(), lower.size());
        return edit(zekit_problem_set_bounds, name, lower.data(), upper.data(), lower.size());
    }
    Problem &set_integer(const Text &name) {
        return edit(zekit_problem_set_integer, name);
    }
    Problem &set_log_scale(const Text &name) {
        return edit(zekit_problem_set_log_scale, name);
    }
    Problem &add_data(const Text &name, Input<double> values) {
        return edit(zekit_problem_add_data, name, values.data(), values.size());
    }
    Problem &set_data(const Text &name, Input<double> values) {
        return edit(zekit_problem_set_data, name, values.data(), values.size());
    }
    Problem &set_starts(Input<double> points) {
        return edit(zekit_problem_set_starts, points.data(), points.size());
    }

    Problem &add_objective(const Text &formula) {
        return edit(zekit_problem_add_objective, formula);
    }
    Problem &add_objective(const Kernel &kernel, const Text &precision = {}) {
        return edit(zekit_problem_add_kernel_objective, kernel.get(), precision);
    }
    /// A function that returns a point's value. Up to `threads` call it at once; 0 is every core.
    template <class F>
        requires std::is_invocable_r_v<double, F &, Point>
    Problem &add_objective(F function, std::size_t threads = 1) {
        auto single = [f = std::move(function)](Point x, std::span<double> values,
                                                std::span<double> constraints) mutable {
            if (values.size() + constraints.size() != 1)
                detail::refuse("the objective returns one number, and the problem declares more");
            values[0] = static_cast<double>(f(x));
        };
        return add_objective(std::move(single), threads);
    }
    /// A function of (x, values, constraints), which writes the last two.
    template <std::invocable<Point, std::span<double>, std::span<double>> F>
    Problem &add_objective(F function, std::size_t threads = 1) {
        const zekit_point_callback forward = [](void *self, const double *x, std::size_t dimensions,
                                                double *values, std::size_t objectives,
                                                double *constraints, std::size_t width) noexcept {
            return detail::CallbackOf<F>::evaluate(self, {values, objectives}, [&](F &f) {
                f(Point(x, dimensions), std::span(values, objectives),
                  std::span(constraints, width));
            });
        };
        return adopt(std::move(function), zekit_problem_add_point_callback, threads, forward);
    }
    /// A function of (points, values), which writes a value for each row.
    template <std::invocable<Rows<const double>, std::span<double>> F>
    Problem &add_batch_objective(F function) {
        const zekit_batch_objective forward = [](void *self, const double *points,
                                                 std::size_t count, std::size_t dimensions,
                                                 double *values) noexcept {
            return detail::CallbackOf<F>::evaluate(self, {values, count}, [&](F &f) {
                f(Rows(points, count, dimensions), std::span(values, count));
            });
        };
        return adopt(std::move(function), zekit_problem_add_batch_objective, forward);
    }
    /// A function of (points, values, constraints), each with a row for each point.
    template <std::invocable<Rows<const double>, Rows<double>, Rows<double>> F>
    Problem &add_batch_objective(F function) {
        const zekit_batch_callback forward = [](void *self, const double *points, std::size_t count,
                                                std::size_t dimensions, double *values,
                                                std::size_t objectives, double *constraints,
                                                std::size_t width) noexcept {
            return detail::CallbackOf<F>::evaluate(self, {values, count * objectives}, [&](F &f) {
                f(Rows(points, count, dimensions), Rows(values, count, objectives),
                  Rows(constraints, count, width));
            });
        };
        return adopt(std::move(function), zekit_problem_add_batch_callback, forward);
    }
    /// A function of a DeviceBatch<T>, where T is float or double.
    template <std::floating_point T, std::invocable<const DeviceBatch<T> &> F>
    Problem &add_device_objective(F function, Optional<Device> device = {}) {
        const zekit_device_callback forward =
            [](void *self, zekit_queue *raw, const zekit_buffer *points, std::size_t count,
               std::size_t dimensions, zekit_buffer *values, std::size_t objectives,
               zekit_buffer *constraints, std::size_t width) noexcept {
                return detail::CallbackOf<F>::enter(self, [&](F &f) {
                    Queue queue(raw, Ownership::borrowed);
                    f(DeviceBatch<T>{.queue = queue,
                                     .count = count,
                                     .dimensions = dimensions,
                                     .points = {points, 0, count * dimensions},
                                     .values = {values, 0, count * objectives},
                                     .constraints = {constraints, 0, count * width}});
                });
            };
        return adopt(std::move(function), zekit_problem_add_device_callback, device, type_name<T>,
                     forward);
    }

    Problem &declare_objectives(std::size_t count) {
        return edit(zekit_problem_declare_objectives, count);
    }
    Problem &set_maximize(bool maximize = true) {
        return edit(zekit_problem_set_maximize, maximize);
    }
    Problem &set_maximize_objective(std::size_t index, bool maximize = true) {
        return edit(zekit_problem_set_maximize_objective, index, maximize);
    }

    Problem &add_constraint(const Text &formula) {
        return edit(zekit_problem_add_constraint, formula);
    }
    Problem &declare_constraints(std::size_t inequalities, std::size_t equalities = 0) {
        return edit(zekit_problem_declare_constraints, inequalities, equalities);
    }
    Problem &set_tolerance(double tolerance) {
        return edit(zekit_problem_set_tolerance, tolerance);
    }

    [[nodiscard]] std::size_t dimensions() const {
        return detail::count(zekit_problem_dimensions, get());
    }
    [[nodiscard]] std::size_t objective_count() const {
        return detail::count(zekit_problem_objective_count, get());
    }
    [[nodiscard]] ConstraintCount constraint_count() const {
        ConstraintCount n{};
        check(zekit_problem_constraint_count(get(), &n.inequalities, &n.equalities, &n.declared));
        return n;
    }
    [[nodiscard]] std::vector<Variable> variables() const {
        return detail::list(detail::count(zekit_problem_variable_count, get()), [&](std::size_t i) {
            const char *name;
            std::int32_t is_integer, is_logarithmic;
            const std::size_t length = detail::count(zekit_problem_variable_info, get(), i, &name);
            std::vector<double> lower(length), upper(length);
            check(zekit_problem_variable_scale(get(), i, &is_integer, &is_logarithmic));
            check(zekit_problem_variable_bounds(get(), i, lower.data(), upper.data(), length));
            return Variable{name, is_integer != 0, is_logarithmic != 0, std::move(lower),
                            std::move(upper)};
        });
    }

    /// The objectives of each row of `points`, one after another.
    [[nodiscard]] std::vector<double> evaluate(Input<double> points, const Text &precision = "f64",
                                               Optional<Device> device = {}) const {
        const std::size_t count = detail::row_count("points", points.size(), dimensions());
        std::vector<double> values(count * objective_count());
        check(detail::with_callbacks(objective_, [&, raw = get()] {
            return zekit_problem_evaluate(raw, device, precision, points.data(), points.size(),
                                          values.data(), values.size());
        }));
        return values;
    }
    [[nodiscard]] Evaluation evaluate_all(Input<double> points, const Text &precision = "f64",
                                          Optional<Device> device = {}) const {
        const std::size_t count = detail::row_count("points", points.size(), dimensions());
        Evaluation result{{count, objective_count()}, {count, all_constraints()}};
        const std::span values = result.values.flat(), constraints = result.constraints.flat();
        check(detail::with_callbacks(objective_, [&, raw = get()] {
            return zekit_problem_evaluate_all(raw, device, precision, points.data(), points.size(),
                                              values.data(), values.size(), constraints.data(),
                                              constraints.size());
        }));
        return result;
    }

  private:
    friend class Optimizer;

    template <class Function, class... Arguments>
    Problem &edit(Function function, const Arguments &...arguments) {
        check(function(get(), arguments...));
        return *this;
    }

    template <class F, class Add, class... Arguments>
    Problem &adopt(F function, Add add, const Arguments &...arguments) {
        auto callback = std::make_shared<detail::CallbackOf<F>>(std::move(function));
        edit(add, arguments..., callback.get());
        objective_ = std::move(callback);
        return *this;
    }

    [[nodiscard]] std::size_t all_constraints() const {
        const ConstraintCount count = constraint_count();
        return count.inequalities + count.equalities;
    }

    std::shared_ptr<detail::Callback> objective_;
};

} // namespace zekit

#endif
