/* Distances refuse bad input, and leave the results as they were. */
#include "check.h"

#define BAD(call, words) FAILS(call, ZEKIT_INVALID_ARGUMENT, words)

static double points[6] = {0, 0, 3, 4, 3, 0}, found[9];
static uint32_t indices[9];

static void on_the_host(void) {
    BAD(zekit_distance_matrix(NULL, "u32", "dot", 2, points, 3, found), "f32, f64");
    BAD(zekit_distance_matrix(NULL, "f64", "cityblock", 2, points, 3, found), "manhattan");
    BAD(zekit_distance_matrix(NULL, "f64", NULL, 2, points, 3, found), "`metric` is NULL");
    BAD(zekit_distance_matrix(NULL, "f64", "dot", 0, points, 3, found), "`dimensions`");
    BAD(zekit_distance_matrix(NULL, "f64", "dot", 2, NULL, 3, found), "`points`");
    BAD(zekit_distance_matrix(NULL, "f64", "dot", 2, points, 3, NULL), "`distances`");
    BAD(zekit_distance_matrix(NULL, "f64", "dot", 2, points, SIZE_MAX, found), "no array can hold");
    BAD(zekit_distances_between(NULL, "f64", "dot", 2, points, 0, points, SIZE_MAX, found),
        "no array can hold");
    BAD(zekit_condensed_distances(NULL, "f64", "dot", 2, points, 3, points + 3), "overlap");
    BAD(zekit_nearest(NULL, "f64", "dot", 2, points, 1, points, 3, 0, indices, found),
        "at least 1");
    BAD(zekit_nearest(NULL, "f64", "dot", 2, points, 1, points, 3, 4, indices, found),
        "only 3 points");
    BAD(zekit_nearest(NULL, "f64", "dot", 2, points, 1, NULL, 0, 1, indices, found),
        "only 0 points");
    BAD(zekit_nearest_within(NULL, "f64", "dot", 2, points, 3, 3, indices, found), "only 2 other");
    BAD(zekit_nearest_within(NULL, "f64", "dot", 2, points, 3, 1, NULL, found), "`indices`");
    for (int i = 0; i < 9; i++) CHECK(found[i] == 0 && indices[i] == 0);

    OK(zekit_distance_matrix(NULL, "f32", "dot", 2, NULL, 0, NULL));
    OK(zekit_condensed_distances(NULL, "f32", "dot", 2, points, 1, NULL));
    OK(zekit_nearest(NULL, "f32", "dot", 2, NULL, 0, points, 3, 2, NULL, NULL));
}

static void in_buffers(void) {
    zekit_device *device;
    zekit_buffer *from, *to, *places;
    OK(zekit_device_open_cpu(1, &device));
    OK(zekit_buffer_new(device, sizeof points, "device", &from));
    OK(zekit_buffer_new(device, sizeof found, "device", &to));
    OK(zekit_buffer_new(device, sizeof indices, "device", &places));
    OK(zekit_buffer_write(from, 0, points, sizeof points));
    BAD(zekit_distance_matrix_buffers(NULL, "f64", "dot", 2, from, 0, 3, to, 32),
        "`distances` needs 9");
    BAD(zekit_distance_matrix_buffers(NULL, "f64", "dot", 2, from, 0, 1, from, 32), "its buffer");
    BAD(zekit_condensed_distances_buffers(NULL, "f64", "dot", 2, from, 0, 4, to, 0),
        "`points` needs 8");
    FAILS(zekit_nearest_within_buffers(NULL, "f64", "dot", 2, from, 0, 3, 1, NULL, 0, to, 0),
          ZEKIT_INVALID_HANDLE, "`indices`");

    OK(zekit_distances_between_buffers(NULL, "f64", "sqeuclidean", 2, from, 0, 2, from, 32, 1, to,
                                       0));
    OK(zekit_nearest_buffers(NULL, "f64", "euclidean", 2, from, 32, 1, from, 0, 2, 2, places, 0, to,
                             32));
    OK(zekit_buffer_read(to, 0, found, sizeof found));
    CHECK(found[0] == 9 && found[1] == 16 && found[4] == 3 && found[5] == 4);
    OK(zekit_buffer_free(from));
    OK(zekit_buffer_free(to));
    OK(zekit_buffer_free(places));
    OK(zekit_device_free(device));
}

int main(void) {
    on_the_host();
    in_buffers();
}
