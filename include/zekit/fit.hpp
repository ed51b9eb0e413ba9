// Fitting a model to data.
#ifndef ZEKIT_FIT_HPP
#define ZEKIT_FIT_HPP

#include <limits>

#include "device.hpp"

namespace zekit {

/// Results have each data set's part in turn, and values in the order of their parameters. While it
/// runs, other threads may cancel it.
class Fit : public Handle<zekit_fit, zekit_fit_free> {
  public:
    struct Shape {
        std::size_t values, rows, sets, predictors;
    };

    struct State {
        std::string device, precision;
        double seconds;
    };

    static constexpr double unbounded = std::numeric_limits<double>::infinity();

    using Handle::Handle;

    /// As in Fit("y = a*exp(-b*x) + c").
    explicit Fit(const Text &model, Optional<Device> device = {}) {
        open(zekit_fit_new, device, model);
    }

    static std::vector<Option> options() {
        return detail::options(detail::count(zekit_fit_option_count), zekit_fit_option_info);
    }

    /// Unless the model is linear in it, a parameter needs finite bounds or a start.
    Fit &add_parameter(const Text &name, std::size_t length = 1) {
        return add_parameter(name, length, -unbounded, unbounded);
    }
    Fit &add_parameter(const Text &name, std::size_t length, double lower, double upper) {
        return edit(zekit_fit_add_parameter, name, length, lower, upper);
    }
    Fit &set_bounds(const Text &name, Input<double> lower, Input<double> upper) {
        detail::require_size("upper", upper.size(), lower.size());
        return edit(zekit_fit_set_bounds, name, lower.data(), upper.data(), lower.size());
    }
    /// One start for all the sets, or one for each in turn. `{}` takes it away.
    Fit &set_start(const Text &name, Input<double> values) {
        return edit(zekit_fit_set_start, name, values.data(), values.size());
    }
    /// A column of each of `sets` data sets, one after another. With 1, all the sets share it.
    Fit &set_data(const Text &name, Input<double> values, std::size_t sets = 1) {
        return edit(zekit_fit_set_data, name, values.data(),
                    detail::row_count("values", values.size(), sets), sets);
    }
    /// `{}` takes them away.
    Fit &set_weights(Input<double> values, std::size_t sets = 1) {
        return edit(zekit_fit_set_weights, values.data(),
                    detail::row_count("values", values.size(), sets), sets);
    }

    template <Number T> Fit &set(const Text &name, T value) {
        // A double would round a large seed.
        if constexpr (std::integral<T>)
            return set(name, detail::decimal(value));
        else
            return edit(zekit_fit_set, name, static_cast<double>(value));
    }
    Fit &set(const Text &name, const Text &value) {
        return edit(zekit_fit_set_text, name, value);
    }

    /// One set that runs out of iterations throws too, and its results can still be read. A batch
    /// has outcomes() instead.
    void run() {
        edit(zekit_fit_run);
    }
    void cancel() {
        edit(zekit_fit_cancel);
    }

    [[nodiscard]] Shape shape() const {
        Shape n{};
        check(zekit_fit_shape(get(), &n.values, &n.rows, &n.sets, &n.predictors));
        return n;
    }
    [[nodiscard]] State state() const {
        const char *device, *precision;
        const auto seconds = detail::output<double>(zekit_fit_state, get(), &device, &precision);
        return {device, precision, seconds};
    }

    [[nodiscard]] std::vector<double> parameters() const {
        return read<double>(zekit_fit_parameters, shape().values);
    }
    /// Standard errors, which are NaN where flags() says that there can be none.
    [[nodiscard]] std::vector<double> errors() const {
        return read<double>(zekit_fit_errors, shape().values);
    }
    [[nodiscard]] std::vector<zekit_fit_flag> flags() const {
        return read<zekit_fit_flag>(zekit_fit_flags, shape().values);
    }
    [[nodiscard]] std::vector<double> covariance() const {
        const std::size_t values = shape().values;
        return read<double>(zekit_fit_covariance, values * values);
    }
    [[nodiscard]] std::vector<double> residuals() const {
        return read<double>(zekit_fit_residuals, shape().rows);
    }
    [[nodiscard]] std::vector<double> rss() const {
        return read<double>(zekit_fit_rss, 1);
    }
    [[nodiscard]] std::vector<zekit_fit_outcome> outcomes() const {
        return read<zekit_fit_outcome>(zekit_fit_outcomes, 1);
    }
    [[nodiscard]] std::vector<std::uint32_t> iterations() const {
        return read<std::uint32_t>(zekit_fit_iterations, 1);
    }

    /// The columns that the model's right side reads.
    [[nodiscard]] std::vector<std::string> predictors() const {
        return detail::list(shape().predictors, [&](std::size_t index) {
            return std::string(detail::output<const char *>(zekit_fit_predictor, get(), index));
        });
    }
    /// The right side in new rows. `columns` has one for each of predictors(), one after another. A
    /// model with none gives its one value.
    [[nodiscard]] std::vector<double> predict(Input<double> columns, std::size_t set = 0) const {
        const std::size_t count = shape().predictors;
        std::vector<double> values(count ? detail::row_count("columns", columns.size(), count) : 1);
        check(zekit_fit_predict(get(), set, columns.data(), columns.size(), values.data(),
                                values.size()));
        return values;
    }

  private:
    template <class Function, class... Arguments>
    Fit &edit(Function function, const Arguments &...arguments) {
        check(function(get(), arguments...));
        return *this;
    }

    template <class T, class Function>
    std::vector<T> read(Function function, std::size_t in_each_set) const {
        std::vector<T> results(shape().sets * in_each_set);
        check(function(get(), results.data(), results.size()));
        return results;
    }
};

} // namespace zekit

#endif
