/* Fits: every result, bad input, and a cancel from another thread. */
#include "check.h"
#include <math.h>
#include <pthread.h>
#include <stdint.h>

enum { ROWS = 4 };
static const double x[ROWS] = {0, 1, 2, 3}, y[ROWS] = {1, 3, 4, 8};

static zekit_fit *model(const char *formula) {
    zekit_fit *fit;
    OK(zekit_fit_new(NULL, formula, &fit));
    OK(zekit_fit_add_parameter(fit, "a", 1, -INFINITY, INFINITY));
    OK(zekit_fit_add_parameter(fit, "b", 1, 0, 10));
    OK(zekit_fit_set_data(fit, "x", x, ROWS, 1));
    OK(zekit_fit_set_data(fit, "y", y, ROWS, 1));
    return fit;
}

static int near(double found, double expected) {
    return fabs(found - expected) < 1e-6;
}

/* By hand, the line is 0.7 + 2.2 x, and its residuals are 0.3, 0.1, -1.1 and 0.7. */
static void results(void) {
    zekit_fit *fit = model("y = a + b*x + c");
    double values[9], zero = 0, at[2] = {10, 20};
    size_t count, rows, sets, predictors;
    const char *name, *device, *precision;
    zekit_fit_flag flags[3];
    zekit_fit_outcome outcome;
    uint32_t iterations;
    OK(zekit_fit_add_parameter(fit, "c", 1, -1, 1));
    OK(zekit_fit_set_bounds(fit, "c", &zero, &zero, 1));
    OK(zekit_fit_run(fit));
    OK(zekit_fit_shape(fit, &count, &rows, &sets, &predictors));
    CHECK(count == 3 && rows == ROWS && sets == 1 && predictors == 1);
    OK(zekit_fit_state(fit, &device, &precision, NULL));
    CHECK(is(device, "cpu:0") && is(precision, "f64"));
    OK(zekit_fit_parameters(fit, values, 3));
    CHECK(near(values[0], 0.7) && near(values[1], 2.2) && values[2] == 0);
    OK(zekit_fit_rss(fit, values, 1));
    CHECK(near(values[0], 1.8));
    OK(zekit_fit_errors(fit, values, 3));
    CHECK(near(values[1], sqrt(0.9 / 5)) && values[2] == 0);
    OK(zekit_fit_covariance(fit, values, 9));
    CHECK(near(values[1], -0.27) && values[3] == values[1] && values[5] == 0);
    OK(zekit_fit_residuals(fit, values, ROWS));
    CHECK(near(values[2], -1.1));
    OK(zekit_fit_flags(fit, flags, 3));
    OK(zekit_fit_outcomes(fit, &outcome, 1));
    OK(zekit_fit_iterations(fit, &iterations, 1));
    CHECK(flags[1] == ZEKIT_FIT_DETERMINED && flags[2] == ZEKIT_FIT_FIXED);
    CHECK(outcome == ZEKIT_FIT_CONVERGED && iterations > 1);
    OK(zekit_fit_predictor(fit, 0, &name));
    OK(zekit_fit_predict(fit, 0, at, 2, at, 2));
    CHECK(is(name, "x") && near(at[0], 22.7) && near(at[1], 44.7));

    INVALID(zekit_fit_parameters(fit, values, 2), "must hold 3 values, not 2");
    INVALID(zekit_fit_errors(fit, NULL, 3), "NULL");
    INVALID(zekit_fit_residuals(fit, values, 5), "4 residuals");
    INVALID(zekit_fit_predictor(fit, 1, &name), "no predictor 1");
    INVALID(zekit_fit_predict(fit, 1, at, 2, values, 2), "no set 1");
    INVALID(zekit_fit_predict(fit, 0, at, 2, values, 3), "3 values for each of x");
    OK(zekit_fit_set(fit, "seed", 1));
    INVALID(zekit_fit_rss(fit, values, 1), "has not run");
    OK(zekit_fit_free(fit));
    FAILS(zekit_fit_run(fit), ZEKIT_INVALID_HANDLE, "was freed");
}

static void bad_input(void) {
    zekit_fit *fit = model("y = a + x^b");
    double bad[ROWS] = {1, 2, 3, NAN}, start = 9;
    zekit_fit_outcome outcome;
    INVALID(zekit_fit_new(NULL, NULL, &fit), "`model` is NULL");
    INVALID(zekit_fit_set_data(fit, "y", bad, ROWS, 1), "NaN in row 3");
    INVALID(zekit_fit_set_data(fit, "y", NULL, ROWS, 1), "NULL");
    INVALID(zekit_fit_set_data(fit, "y", y, ROWS, 0), "at least 1");
    INVALID(zekit_fit_set_data(fit, "y", y, SIZE_MAX / 2, 4), "cannot be so long");
    INVALID(zekit_fit_set_weights(fit, bad, 2, 2), "row 1 of set 1");
    INVALID(zekit_fit_add_parameter(fit, "2c", 1, 0, 1), "cannot be a name");
    INVALID(zekit_fit_set_bounds(fit, "b", x, y, 2), "is 1, not 2");
    INVALID(zekit_fit_set(fit, "tolerance", -1), "from 0 to 0.1");
    INVALID(zekit_fit_set_text(fit, "loss", "hubert"), "one of squares");
    OK(zekit_fit_set_weights(fit, NULL, 0, 0));
    OK(zekit_fit_set_start(fit, "b", &start, 1));
    OK(zekit_fit_set(fit, "iterations", 2));
    FAILS(zekit_fit_run(fit), ZEKIT_NOT_CONVERGED, "after 2 iterations");
    OK(zekit_fit_outcomes(fit, &outcome, 1));
    CHECK(outcome == ZEKIT_FIT_UNFINISHED);
    OK(zekit_fit_free(fit));

    fit = model("y = a*expo(b*x)");
    FAILS(zekit_fit_run(fit), ZEKIT_INVALID_FORMULA, "expo");
    OK(zekit_fit_free(fit));
    fit = model("y = a*log(b*x)");
    FAILS(zekit_fit_run(fit), ZEKIT_NO_VALID_POINT, "row 0");
    OK(zekit_fit_free(fit));
}

static void defaults_can_be_set(void) {
    zekit_fit *fit = model("y = a");
    size_t count;
    const char *name, *value;
    OK(zekit_fit_option_count(&count));
    for (size_t i = 0; i < count; i++) {
        OK(zekit_fit_option_info(i, &name, NULL, NULL, &value));
        OK(zekit_fit_set_text(fit, name, value));
    }
    INVALID(zekit_fit_option_info(count, &name, NULL, NULL, NULL), "no option");
    OK(zekit_fit_free(fit));
}

static void *cancel_once_busy(void *fit) {
    while (zekit_fit_shape(fit, NULL, NULL, NULL, NULL) != ZEKIT_BUSY) continue;
    OK(zekit_fit_cancel(fit));
    return NULL;
}

static void cancelling(void) {
    zekit_fit *fit = model("u = a; for i in range(1000) { u = sin(u + b*x) }; y = u");
    double start = 0;
    pthread_t thread;
    OK(zekit_fit_set_start(fit, "a", &start, 1));
    OK(zekit_fit_set(fit, "attempts", 1 << 24));
    CHECK(!pthread_create(&thread, NULL, cancel_once_busy, fit));
    FAILS(zekit_fit_run(fit), ZEKIT_CANCELLED, "cancelled");
    CHECK(!pthread_join(thread, NULL));
    OK(zekit_fit_free(fit));
}

int main(void) {
    results();
    bad_input();
    defaults_can_be_set();
    cancelling();
    return 0;
}
