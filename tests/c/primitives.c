/* The primitives refuse bad input, and write nothing when they do. */
#include "check.h"

#include <math.h>

#define REFUSED(call, words) FAILS(call, ZEKIT_INVALID_ARGUMENT, words)

static void reductions_and_scans(void) {
    int32_t values[] = {3, -1, 4, -1}, result = 7;
    uint64_t index = 7;
    REFUSED(zekit_reduce(NULL, "mean", "i32", values, 4, &result), "sum, min, max, argmin, argmax");
    REFUSED(zekit_reduce(NULL, NULL, "i32", values, 4, &result), "`operation` is NULL");
    REFUSED(zekit_reduce(NULL, "sum", "i16", values, 4, &result), "`i16` is not one of");
    REFUSED(zekit_reduce(NULL, "sum", "i32", NULL, 4, &result), "`values`");
    REFUSED(zekit_reduce(NULL, "sum", "i32", values, 4, NULL), "`result`");
    REFUSED(zekit_reduce(NULL, "sum", "i32", (char *)values + 1, 3, &result), "aligned");
    REFUSED(zekit_reduce(NULL, "sum", "i32", values, SIZE_MAX, &result), "so long");
    REFUSED(zekit_reduce(NULL, "sum", "i32", values, 4, values + 1), "overlap");
    REFUSED(zekit_reduce(NULL, "argmin", "i32", NULL, 0, &index), "empty");
    REFUSED(zekit_scan(NULL, "both", "i32", values, 4, values), "inclusive, exclusive");
    REFUSED(zekit_scan(NULL, "inclusive", "i32", values, 3, values + 1), "overlap");
    CHECK(result == 7 && index == 7 && values[1] == -1);

    OK(zekit_reduce(NULL, "argmin", "i32", values, 4, &index));
    OK(zekit_reduce(NULL, "max", "i32", NULL, 0, &result));
    OK(zekit_scan(NULL, "inclusive", "i32", NULL, 0, NULL));
    OK(zekit_scan(NULL, "inclusive", "i32", values, 4, values));
    CHECK(index == 1 && result == INT32_MIN && values[3] == 5);
}

static void compaction_and_histograms(void) {
    float values[] = {0.5f, NAN, 1}, kept[3];
    uint32_t flags[] = {256, 0, 1}, indices[3];
    uint64_t count = 7, counts[2] = {7, 7};
    REFUSED(zekit_compact(NULL, "f32", values, "bool", flags, 3, kept, &count), "u8, u32");
    REFUSED(zekit_compact(NULL, "f32", values, "u32", flags, 3, values, &count), "overlap");
    REFUSED(zekit_compact(NULL, "f32", values, "u32", flags, 3, kept, NULL), "`kept_count`");
    REFUSED(zekit_compact_indices(NULL, "u8", flags, (size_t)1 << 32, indices, &count), "at most");
    REFUSED(zekit_histogram(NULL, "f32", values, 3, 0, 1, counts, 0), "bins");
    REFUSED(zekit_histogram(NULL, "f32", values, 3, 0, 1, counts, (size_t)1 << 29), "bins");
    REFUSED(zekit_histogram(NULL, "f32", values, 3, 0, INFINITY, counts, 2), "not finite");
    CHECK(count == 7 && counts[0] == 7);

    OK(zekit_compact_indices(NULL, "u32", flags, 3, indices, &count));
    OK(zekit_histogram(NULL, "f32", values, 3, 0, 1, counts, 2));
    CHECK(count == 2 && indices[0] == 0 && indices[1] == 2 && counts[0] == 0 && counts[1] == 2);
}

static void random_fills(void) {
    float values[2] = {7, 7};
    int64_t wholes[2], backwards[] = {1, -1}, only[] = {INT64_MIN, INT64_MIN};
    REFUSED(zekit_random_uniform(NULL, "u32", values, 2, 0, 1, 0, 0), "f32, f64");
    REFUSED(zekit_random_uniform(NULL, "f32", values, 2, 0, 1e39, 0, 0), "finite");
    REFUSED(zekit_random_normal(NULL, "f32", values, 2, 0, NAN, 0, 0), "deviation");
    REFUSED(zekit_random_integers(NULL, "f32", values, 2, NULL, 0, 0), "u32, i32, u64, i64");
    REFUSED(zekit_random_integers(NULL, "i64", wholes, 2, backwards, 0, 0), "below its start");
    CHECK(values[0] == 7);

    OK(zekit_random_integers(NULL, "i64", wholes, 2, only, 0, 0));
    CHECK(wholes[0] == INT64_MIN && wholes[1] == INT64_MIN);
    OK(zekit_random_integers(NULL, "i64", wholes, 2, NULL, 0, 0));
    CHECK(wholes[0] != wholes[1]);
}

static void buffers(void) {
    zekit_buffer *values, *out;
    OK(zekit_buffer_new(NULL, 64, "device", &values));
    OK(zekit_buffer_new(NULL, 4, "device", &out));
    REFUSED(zekit_reduce_buffers(NULL, "sum", "u32", values, 0, 17, out, 0), "has 64 bytes");
    REFUSED(zekit_reduce_buffers(NULL, "argmax", "u32", values, 0, 16, out, 0), "has 4 bytes");
    REFUSED(zekit_reduce_buffers(NULL, "sum", "u32", values, 4, 1, out, 0), "multiple");
    REFUSED(zekit_histogram_buffers(NULL, "u32", values, 0, 16, 0, 1, out, 0, 1), "`counts`");
    REFUSED(zekit_random_uniform_buffers(NULL, "f32", out, 0, 2, 0, 1, 0, 0), "`values`");
    OK(zekit_buffer_free(out));
    CHECK(zekit_scan_buffers(NULL, "inclusive", "u32", values, 0, 1, out, 0) != ZEKIT_OK);
    CHECK(strstr(zekit_last_error(), "`sums`") != NULL);
    OK(zekit_buffer_free(values));
}

int main(void) {
    reductions_and_scans();
    compaction_and_histograms();
    random_fills();
    buffers();
}
