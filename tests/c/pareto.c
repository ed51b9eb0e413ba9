/* Pareto analysis refuses bad input, and leaves the results as they were. */
#include "check.h"

#include <math.h>

#define BAD(call, words) FAILS(call, ZEKIT_INVALID_ARGUMENT, words)

static double points[6] = {1, 2, 1, 2, 3, 4}, spoilt[6] = {1, 2, 1, 2, 3, NAN}, distances[3];
static uint32_t found[3] = {7, 7, 7};

static void on_the_host(void) {
    BAD(zekit_pareto_ranks(NULL, "u32", NULL, 2, points, 3, found), "f32, f64");
    BAD(zekit_pareto_ranks(NULL, "f64", "min,up", 2, points, 3, found), "not `up`");
    BAD(zekit_pareto_ranks(NULL, "f64", "", 2, points, 3, found), "`min` or `max`");
    BAD(zekit_pareto_ranks(NULL, "f64", "min,max,min", 2, points, 3, found), "3 senses for 2");
    BAD(zekit_pareto_ranks(NULL, "f64", NULL, 0, points, 4, found), "objectives, not 0");
    BAD(zekit_pareto_ranks(NULL, "f64", NULL, 2, NULL, 3, found), "`points`");
    BAD(zekit_pareto_ranks(NULL, "f64", NULL, 2, points, SIZE_MAX, found), "no array can hold");
    BAD(zekit_pareto_ranks(NULL, "f64", NULL, 2, spoilt, 3, found), "NaN in row 2");
    BAD(zekit_dominance_counts(NULL, "f64", NULL, 2, points, 3, NULL), "`counts`");
    BAD(zekit_non_dominated(NULL, "f64", NULL, 2, points, 3, "none", found), "first, all");
    BAD(zekit_crowding(NULL, "f64", NULL, 2, points, 3, NULL, points + 3), "overlap");
    BAD(zekit_crowding(NULL, "f64", NULL, 2, spoilt, 3, found, distances), "NaN in row 2");
    for (int i = 0; i < 3; i++) CHECK(found[i] == 7 && distances[i] == 0);

    OK(zekit_pareto_ranks(NULL, "f32", NULL, 2, NULL, 0, NULL));
    OK(zekit_crowding(NULL, "f64", NULL, 2, points, 3, NULL, distances));
    CHECK(isinf(distances[0]) && distances[1] == 2 && isinf(distances[2]));
}

static void in_buffers(void) {
    zekit_device *device;
    zekit_buffer *from, *to;
    OK(zekit_device_open_cpu(1, &device));
    OK(zekit_buffer_new(device, sizeof points, "device", &from));
    OK(zekit_buffer_new(device, sizeof found, "device", &to));
    OK(zekit_buffer_write(from, 0, spoilt, sizeof spoilt));
    BAD(zekit_pareto_ranks_buffers(NULL, "f64", NULL, 2, from, 0, 3, to, 0), "NaN in row 2");
    BAD(zekit_pareto_ranks_buffers(NULL, "f64", NULL, 2, from, 0, 4, to, 0), "`points` needs 8");
    FAILS(zekit_crowding_buffers(NULL, "f64", NULL, 2, from, 0, 2, NULL, 0, NULL, 0),
          ZEKIT_INVALID_HANDLE, "`distances`");

    OK(zekit_buffer_write(from, 0, points, sizeof points));
    OK(zekit_dominance_counts_buffers(NULL, "f64", "max", 2, from, 0, 3, to, 0));
    OK(zekit_buffer_read(to, 0, found, sizeof found));
    CHECK(found[0] == 1 && found[1] == 1 && found[2] == 0);
    OK(zekit_non_dominated_buffers(NULL, "f64", "min", 2, from, 0, 3, "all", to, 0));
    OK(zekit_buffer_read(to, 0, found, sizeof found));
    CHECK(found[0] == 1 && found[1] == 1 && found[2] == 0);
    OK(zekit_buffer_free(from));
    OK(zekit_buffer_free(to));
    OK(zekit_device_free(device));
}

int main(void) {
    on_the_host();
    in_buffers();
}
