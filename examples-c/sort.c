/* Ranks scores on the host, then sorts a million pairs where they are, in buffers. */
#include "example.h"

#include <math.h>

enum { SCORES = 6, PAIRS = 1000000, BINS = 1000 };

static void rank_scores(void) {
    float scores[SCORES] = {0.5f, -2, NAN, 3, 0.5f, -0.25f};
    uint32_t best_first[SCORES];
    TRY(zekit_argsort(NULL, "f32", scores, SCORES, "descending", "u32", best_first));
    /* Equal scores keep their order, and NaN is last in either direction. */
    EXPECT(!memcmp(best_first, (uint32_t[]){3, 0, 4, 5, 1, 2}, sizeof best_first));

    TRY(zekit_sort(NULL, "f32", scores, SCORES, "ascending"));
    EXPECT(scores[0] == -2 && scores[4] == 3 && isnan(scores[5]));
    printf("scores run from %g to %g\n", scores[0], scores[4]);
}

static int32_t bin_of(uint32_t item) {
    return (int32_t)(item * 2654435761u % BINS) - BINS / 2;
}

static void group_by_bin(void) {
    static int32_t bins[PAIRS];
    static uint32_t items[PAIRS];
    for (uint32_t item = 0; item < PAIRS; item++) {
        bins[item] = bin_of(item);
        items[item] = item;
    }
    zekit_device *device;
    TRY(zekit_device_open_default(&device));
    zekit_buffer *keys = upload(device, bins, sizeof bins);
    zekit_buffer *values = upload(device, items, sizeof items);
    TRY(zekit_sort_pairs_buffers(NULL, "i32", keys, 0, "u32", values, 0, PAIRS, "ascending"));
    TRY(zekit_buffer_read(keys, 0, bins, sizeof bins));
    TRY(zekit_buffer_read(values, 0, items, sizeof items));

    for (size_t i = 1; i < PAIRS; i++) {
        EXPECT(bins[i] == bin_of(items[i]));
        EXPECT(bins[i - 1] < bins[i] || (bins[i - 1] == bins[i] && items[i - 1] < items[i]));
    }
    printf("%d items are in bins %d to %d\n", PAIRS, bins[0], bins[PAIRS - 1]);
    TRY(zekit_buffer_free(keys));
    TRY(zekit_buffer_free(values));
    TRY(zekit_device_free(device));
}

int main(void) {
    rank_scores();
    group_by_bin();
    return 0;
}
