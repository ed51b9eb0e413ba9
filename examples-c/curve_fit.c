/* Fits a decay with no starting guess, and then one for each pixel of an image in a single call. */
#include "example.h"
#include <math.h>

enum { ROWS = 8, PIXELS = 1000 };
static const double times[ROWS] = {0, 1, 2, 3, 4, 6, 8, 12};
static const double counts[ROWS] = {85.3, 53.2, 34.6, 22.7, 15.9, 9.1, 6.3, 5.3};

static void fit_one(zekit_fit *fit) {
    double x[3], errors[3], rss, later = 20, expected;
    TRY(zekit_fit_set_data(fit, "y", counts, ROWS, 1));
    TRY(zekit_fit_run(fit));
    TRY(zekit_fit_parameters(fit, x, 3));
    TRY(zekit_fit_errors(fit, errors, 3));
    TRY(zekit_fit_rss(fit, &rss, 1));
    TRY(zekit_fit_predict(fit, 0, &later, 1, &expected, 1));
    printf("rate %.4f +- %.4f, sum of squares %.3f; at t = 20, %.2f\n", x[1], errors[1], rss,
           expected);
    EXPECT(x[1] - 0.5 < 3 * errors[1] && 0.5 - x[1] < 3 * errors[1]);
}

static void fit_image(zekit_fit *fit) {
    static double image[PIXELS][ROWS], x[PIXELS][3];
    static zekit_fit_outcome outcomes[PIXELS];
    /* Pixel p has p times the counts, so the first is dark. */
    for (int pixel = 0; pixel < PIXELS; pixel++)
        for (int row = 0; row < ROWS; row++) image[pixel][row] = pixel * counts[row];
    double start = 1;
    TRY(zekit_fit_set_start(fit, "rate", &start, 1));
    TRY(zekit_fit_set_data(fit, "y", image[0], ROWS, PIXELS));
    TRY(zekit_fit_run(fit));
    TRY(zekit_fit_parameters(fit, x[0], 3 * PIXELS));
    TRY(zekit_fit_outcomes(fit, outcomes, PIXELS));
    EXPECT(outcomes[0] == ZEKIT_FIT_FLAGGED);
    for (int pixel = 1; pixel < PIXELS; pixel++)
        EXPECT(outcomes[pixel] == ZEKIT_FIT_CONVERGED && x[pixel][1] > 0.49 && x[pixel][1] < 0.51);
    printf("%d pixels fitted; the last has amplitude %.0f\n", PIXELS, x[PIXELS - 1][0]);
}

int main(void) {
    zekit_fit *fit;
    TRY(zekit_fit_new(NULL, "y = a*exp(-rate*t) + background", &fit));
    /* The model is linear in two parameters, which therefore need neither bounds nor a start. */
    TRY(zekit_fit_add_parameter(fit, "a", 1, -INFINITY, INFINITY));
    TRY(zekit_fit_add_parameter(fit, "rate", 1, 0, 100));
    TRY(zekit_fit_add_parameter(fit, "background", 1, -INFINITY, INFINITY));
    TRY(zekit_fit_set_data(fit, "t", times, ROWS, 1));
    fit_one(fit);
    fit_image(fit);
    TRY(zekit_fit_free(fit));
    return 0;
}
