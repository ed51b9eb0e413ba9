/* Curve fits, as benches/peers/cpu/fit.py defines them. Quality is the mean squared residual. */
#include "arrays.h"

#include <math.h>
#include <string.h>

enum { POINTS = 64 };

typedef struct {
    zekit_fit *fit;
    size_t values, rows, sets;
    double *y, *found;
    int is_whole; /* whether a call also hands over the data and reads the parameters */
} Fitting;

typedef struct {
    const char *name;
    double start, lower, upper;
} Parameter;

static int has(const Trial *trial, const char *word) {
    return strstr(trial->variant, word) != NULL;
}

static double noise(size_t index) {
    return 0.2 * ((double)random_uniform(index, 1) - 0.5);
}

static double *numbers(Trial *trial, size_t count) {
    trial->on_host = 1;
    return array_new(trial, count * sizeof(double)).host;
}

static void run(const Trial *trial, void *state) {
    (void)trial;
    Fitting *f = state;
    if (f->is_whole) must(zekit_fit_set_data(f->fit, "y", f->y, f->rows, f->sets));
    must(zekit_fit_run(f->fit));
    if (f->is_whole) must(zekit_fit_parameters(f->fit, f->found, f->sets * f->values));
}

static void measure(Trial *trial, const char *model, const Parameter *parameters, const double *x,
                    Fitting f) {
    must(zekit_fit_new(trial->device, model, &f.fit));
    for (const Parameter *p = parameters; p < parameters + f.values; p++) {
        int is_searched = has(trial, "search");
        must(zekit_fit_add_parameter(f.fit, p->name, 1, is_searched ? p->lower : -INFINITY,
                                     is_searched ? p->upper : INFINITY));
        if (!is_searched) must(zekit_fit_set_start(f.fit, p->name, &p->start, 1));
    }
    must(zekit_fit_set_text(f.fit, "precision", has(trial, "f32") ? "f32" : "f64"));
    must(zekit_fit_set_data(f.fit, "x", x, f.rows, 1));
    must(zekit_fit_set_data(f.fit, "y", f.y, f.rows, f.sets));
    f.found = numbers(trial, f.sets * f.values);
    f.is_whole = has(trial, "whole");
    trial_time(trial, run, NULL, &f);

    uint32_t *iterations = (uint32_t *)numbers(trial, f.sets);
    double squares = 0, evaluations = 0;
    must(zekit_fit_rss(f.fit, f.found, f.sets));
    must(zekit_fit_iterations(f.fit, iterations, f.sets));
    for (size_t set = 0; set < f.sets; set++) {
        squares += f.found[set];
        evaluations += iterations[set];
    }
    must(zekit_fit_state(f.fit, &trial->selector, NULL, NULL));
    trial_line(trial, squares / (double)(f.sets * f.rows));
    line_number("iterations", evaluations / (double)f.sets);
    line_end();
    must(zekit_fit_free(f.fit));
}

void fit_large_trial(Trial *trial) {
    static const Parameter parameters[] = {
        {"a1", 2, -INFINITY, INFINITY}, {"m1", 3.3, 0, 10}, {"s1", 1.1, 0.01, 10},
        {"a2", 2, -INFINITY, INFINITY}, {"m2", 6.1, 0, 10}, {"s2", 1.1, 0.01, 10},
        {"c", 0, -INFINITY, INFINITY},
    };
    size_t rows = trial->count;
    double *x = numbers(trial, rows), *y = numbers(trial, rows);
    for (size_t row = 0; row < rows; row++) {
        x[row] = 10 * (double)row / (double)rows;
        y[row] = 3 * exp(-pow((x[row] - 3.5) / 0.8, 2)) + 1.5 * exp(-pow((x[row] - 6) / 1.3, 2)) +
                 0.5 + noise(row);
    }
    measure(trial, "y = a1*exp(-((x - m1)/s1)^2) + a2*exp(-((x - m2)/s2)^2) + c", parameters, x,
            (Fitting){.values = COUNT(parameters), .rows = rows, .sets = 1, .y = y});
}

void fit_batch_trial(Trial *trial) {
    static const Parameter parameters[] = {
        {"a", 3, -INFINITY, INFINITY}, {"k", 1, 0.01, 100}, {"c", 0.5, -INFINITY, INFINITY}};
    size_t sets = trial->count;
    double x[POINTS], *y = numbers(trial, sets * POINTS);
    for (size_t row = 0; row < POINTS; row++) x[row] = (double)row / 16;
    for (size_t set = 0; set < sets; set++) {
        double a = 2 + 3 * (double)random_uniform(3 * set, 2);
        double k = 0.5 + 1.5 * (double)random_uniform(3 * set + 1, 2);
        double c = random_uniform(3 * set + 2, 2);
        for (size_t row = 0; row < POINTS; row++)
            y[set * POINTS + row] = a * exp(-k * x[row]) + c + noise(set * POINTS + row);
    }
    measure(trial, "y = a*exp(-k*x) + c", parameters, x,
            (Fitting){.values = COUNT(parameters), .rows = POINTS, .sets = sets, .y = y});
}
