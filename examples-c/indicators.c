/* Judges a front of designs, each with a cost to minimise and a yield to maximise. */
#include "example.h"

#include <math.h>

enum { DESIGNS = 4 };

/* The last is dominated by the second. */
static const double designs[DESIGNS][2] = {{1, 2}, {2, 4}, {4, 5}, {3, 3}};
/* The worst cost and yield that are of any use. */
static const double reference[2] = {5, 0};

static void volumes(void) {
    double volume, own[DESIGNS], estimate, error;
    TRY(zekit_hypervolume(NULL, "f64", "min,max", 2, designs, DESIGNS, reference, NULL, &volume));
    TRY(zekit_hypervolume_contributions(NULL, "f64", "min,max", 2, designs, DESIGNS, reference,
                                        NULL, own));
    TRY(zekit_hypervolume_estimate(NULL, "f64", "min,max", 2, designs, DESIGNS, reference, 100000,
                                   1, &estimate, &error));
    printf("the hypervolume is %g; an estimate is %.3f +- %.3f\n", volume, estimate, error);
    EXPECT(volume == 15 && own[0] == 2 && own[1] == 3 && own[2] == 1 && own[3] == 0);
    EXPECT(error < 0.03 && fabs(estimate - volume) < 4 * error);
}

static void distances(void) {
    const double best_known[2][2] = {{1, 3}, {4, 5}};
    double igd_plus, epsilon;
    zekit_buffer *points = upload(NULL, designs, sizeof designs);
    zekit_buffer *set = upload(NULL, best_known, sizeof best_known);
    TRY(zekit_indicator_buffers(NULL, "f64", "min,max", 2, points, 0, DESIGNS, set, 0, 2,
                                "igd_plus", &igd_plus));
    TRY(zekit_indicator(NULL, "f64", "min,max", 2, designs, DESIGNS, best_known, 2,
                        "epsilon_additive", &epsilon));
    printf("IGD+ is %g, and epsilon is %g\n", igd_plus, epsilon);
    EXPECT(igd_plus == 0.5 && epsilon == 1);
    zekit_buffer_free(points);
    zekit_buffer_free(set);
}

int main(void) {
    volumes();
    distances();
}
