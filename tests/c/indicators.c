/* Hypervolumes and indicators refuse bad input, can be cancelled, and then write nothing. */
#include "check.h"

#include <math.h>
#include <pthread.h>

#define BAD(call, words) FAILS(call, ZEKIT_INVALID_ARGUMENT, words)

enum { MANY = 1000, WIDE = 30 };

static const float points[4] = {1, 3, 3, 1}, holed[4] = {1, 3, NAN, 1};
static const double corner[2] = {4, 4};
static double found[2];

static void on_the_host(void) {
    BAD(zekit_hypervolume(NULL, "u32", NULL, 2, points, 2, corner, NULL, found), "f32, f64");
    BAD(zekit_hypervolume(NULL, "f32", NULL, 0, points, 2, corner, NULL, found), "objectives");
    BAD(zekit_hypervolume(NULL, "f32", NULL, 2, NULL, 2, corner, NULL, found), "`points`");
    BAD(zekit_hypervolume(NULL, "f32", NULL, 2, points, 2, NULL, NULL, found), "`reference`");
    BAD(zekit_hypervolume(NULL, "f32", NULL, 2, holed, 2, corner, NULL, found), "row 1");
    BAD(zekit_hypervolume(NULL, "f32", NULL, 2, points, SIZE_MAX, corner, NULL, found), "no array");
    BAD(zekit_hypervolume_contributions(NULL, "f32", NULL, 2, points, 2, corner, NULL, NULL),
        "`contributions`");
    BAD(zekit_hypervolume_estimate(NULL, "f32", NULL, 2, points, 2, corner, UINT64_MAX, 0, found,
                                   NULL),
        "`samples`");
    BAD(zekit_indicator(NULL, "f32", NULL, 2, points, 2, points, 2, "igd+", found), "igd_plus");
    BAD(zekit_indicator(NULL, "f32", NULL, 2, points, 2, NULL, 0, "igd", found), "no points");
    CHECK(found[0] == 0 && found[1] == 0);
}

static void in_buffers(void) {
    zekit_device *device;
    zekit_buffer *from, *to;
    OK(zekit_device_open_cpu(1, &device));
    OK(zekit_buffer_new(device, sizeof points, "device", &from));
    OK(zekit_buffer_new(device, sizeof found, "device", &to));
    OK(zekit_buffer_write(from, 0, points, sizeof points));
    BAD(zekit_hypervolume_buffers(NULL, "f32", NULL, 2, from, 0, 3, corner, NULL, found),
        "`points` needs 6");
    OK(zekit_hypervolume_buffers(NULL, "f32", NULL, 2, from, 0, 2, corner, NULL, found));
    OK(zekit_hypervolume_estimate_buffers(NULL, "f32", NULL, 2, from, 0, 1, corner, 9, 0, found + 1,
                                          NULL));
    CHECK(found[0] == 5 && found[1] == 3);
    OK(zekit_hypervolume_contributions_buffers(NULL, "f32", NULL, 2, from, 0, 2, corner, NULL, to,
                                               0));
    OK(zekit_buffer_read(to, 0, found, sizeof found));
    CHECK(found[0] == 2 && found[1] == 2);
    OK(zekit_buffer_free(from));
    OK(zekit_buffer_free(to));
    OK(zekit_device_free(device));
}

static void *cancel(void *cancellation) {
    OK(zekit_cancellation_request(cancellation));
    return NULL;
}

/* Uncancelled, this would take years. */
static void cancelled(void) {
    static double many[MANY * WIDE], ones[WIDE];
    uint32_t state = 1;
    for (int at = 0; at < MANY * WIDE; at++) {
        state = state * 1664525 + 1013904223;
        many[at] = state / 0x1p32;
        ones[at % WIDE] = 1;
    }
    zekit_cancellation *cancellation;
    pthread_t thread;
    double volume = -1;
    OK(zekit_cancellation_new(&cancellation));
    CHECK(!pthread_create(&thread, NULL, cancel, cancellation));
    FAILS(zekit_hypervolume(NULL, "f64", NULL, WIDE, many, MANY, ones, cancellation, &volume),
          ZEKIT_CANCELLED, "cancelled");
    CHECK(!pthread_join(thread, NULL) && volume == -1);
    OK(zekit_cancellation_free(cancellation));
    FAILS(zekit_hypervolume(NULL, "f32", NULL, 2, points, 2, corner, cancellation, &volume),
          ZEKIT_INVALID_HANDLE, "was freed");
}

int main(void) {
    on_the_host();
    in_buffers();
    cancelled();
}
