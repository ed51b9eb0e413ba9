/* Hypervolumes of points on the unit sphere, up to 1.1. The quality is the volume. */
#include "arrays.h"

#include <math.h>
#include <string.h>

enum { MAX_OBJECTIVES = 256, SAMPLES = 1 << 20 };

typedef struct {
    size_t objectives;
    Array points;
    double reference[MAX_OBJECTIVES], volume, error;
} Front;

/* Rounded to float, so that both precisions see the peers' input. */
static Front front_new(Trial *trial, size_t objectives) {
    if (trial->overrides.dimensions) objectives = trial->overrides.dimensions;
    if (objectives > MAX_OBJECTIVES) fail("there are at most 256 objectives");
    int is_wide = !strcmp(trial->variant, "f64");
    if (!is_wide && strcmp(trial->variant, "f32")) refuse("f32 or f64", trial->variant);
    size_t length = trial->count * objectives;
    Front front = {.objectives = objectives};
    front.points = array_new(trial, length * element_bytes(trial->variant));
    for (size_t k = 0; k < objectives; k++) front.reference[k] = 1.1;
    for (size_t row = 0; row < length; row += objectives) {
        double squares = 0;
        for (size_t at = row; at < row + objectives; at++) squares += pow(random_uniform(at, 1), 2);
        for (size_t at = row; at < row + objectives; at++) {
            float value = (float)(random_uniform(at, 1) / sqrt(squares));
            if (is_wide)
                ((double *)front.points.host)[at] = value;
            else
                ((float *)front.points.host)[at] = value;
        }
    }
    array_upload(front.points);
    return front;
}

static void exact(const Trial *t, void *state) {
    Front *f = state;
    if (t->on_host)
        must(zekit_hypervolume(t->workspace, t->variant, NULL, f->objectives, f->points.host,
                               t->count, f->reference, NULL, &f->volume));
    else
        must(zekit_hypervolume_buffers(t->workspace, t->variant, NULL, f->objectives,
                                       f->points.buffer, 0, t->count, f->reference, NULL,
                                       &f->volume));
}

static void estimate(const Trial *t, void *state) {
    Front *f = state;
    if (t->on_host)
        must(zekit_hypervolume_estimate(t->workspace, t->variant, NULL, f->objectives,
                                        f->points.host, t->count, f->reference, SAMPLES, 1,
                                        &f->volume, &f->error));
    else
        must(zekit_hypervolume_estimate_buffers(t->workspace, t->variant, NULL, f->objectives,
                                                f->points.buffer, 0, t->count, f->reference,
                                                SAMPLES, 1, &f->volume, &f->error));
}

static void measure(Trial *trial, Step *step, size_t objectives) {
    Front front = front_new(trial, objectives);
    trial_time(trial, step, NULL, &front);
    trial_line(trial, front.volume);
    line_count("objectives", front.objectives);
    if (step == estimate) line_number("standard_error", front.error);
    line_end();
}

void hv_3_trial(Trial *trial) {
    measure(trial, exact, 3);
}
void hv_5_trial(Trial *trial) {
    measure(trial, exact, 5);
}
void hv_approx_trial(Trial *trial) {
    measure(trial, estimate, 8);
}
