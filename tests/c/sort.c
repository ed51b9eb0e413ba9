/* Sorts refuse bad arguments by name and then change nothing. */
#include "runtime.h"

#define BAD ZEKIT_INVALID_ARGUMENT
#define UP "ascending"

static void host_arrays(void) {
    int64_t keys[] = {4, -9, 0, -1};
    double values[] = {0, 1, 2, 3};
    uint64_t indices[4];
    FAILS(zekit_sort(NULL, "i16", keys, 4, UP), BAD, "`i16` is not one of u32");
    FAILS(zekit_sort(NULL, NULL, keys, 4, UP), BAD, "element_type");
    FAILS(zekit_sort(NULL, "i64", keys, 4, "up"), BAD, "not one of ascending, descending");
    FAILS(zekit_sort(NULL, "i64", keys, 4, NULL), BAD, "order");
    FAILS(zekit_sort(NULL, "i64", NULL, 4, UP), BAD, "keys");
    FAILS(zekit_sort(NULL, "i64", (char *)keys + 4, 3, UP), BAD, "aligned");
    FAILS(zekit_sort(NULL, "i64", keys, SIZE_MAX, UP), BAD, "keys");
    FAILS(zekit_sort_pairs(NULL, "i64", keys, "u8", values, 4, UP), BAD, "value type `u8`");
    FAILS(zekit_sort_pairs(NULL, "i64", keys, NULL, values, 4, UP), BAD, "value_type");
    FAILS(zekit_sort_pairs(NULL, "i64", keys, "f64", NULL, 4, UP), BAD, "values");
    FAILS(zekit_sort_pairs(NULL, "i64", keys, "i64", keys + 1, 3, UP), BAD, "overlap");
    FAILS(zekit_argsort(NULL, "i64", keys, 4, UP, "i64", indices), BAD, "index type `i64`");
    FAILS(zekit_argsort(NULL, "i64", keys, 4, UP, "u64", NULL), BAD, "indices");
    FAILS(zekit_argsort(NULL, "i64", keys, 4, UP, "u64", keys), BAD, "overlap");
    CHECK(!memcmp(keys, (int64_t[]){4, -9, 0, -1}, sizeof keys));

    OK(zekit_sort(NULL, "f32", NULL, 0, UP));
    OK(zekit_argsort(NULL, "f32", NULL, 0, UP, "u32", NULL));
    OK(zekit_sort_pairs(NULL, "i64", keys, "f64", values, 4, UP));
    CHECK(!memcmp(keys, (int64_t[]){-9, -1, 0, 4}, sizeof keys));
    CHECK(!memcmp(values, (double[]){1, 3, 2, 0}, sizeof values));
}

static void buffers(zekit_device *device) {
    zekit_buffer *keys = floats(device, "device", 1), *other = floats(device, "device", 2);
    FAILS(zekit_sort_buffers(NULL, "f32", keys, 0, COUNT + 1, UP), BAD, "its buffer has");
    FAILS(zekit_sort_buffers(NULL, "f32", keys, 4, 1, UP), BAD, "multiple of");
    FAILS(zekit_sort_pairs_buffers(NULL, "f32", keys, 0, "u64", other, 0, COUNT, UP), BAD,
          "values");
    FAILS(zekit_sort_pairs_buffers(NULL, "f32", keys, 0, "u32", keys, 512, 8, UP), BAD, "cannot");
    CHECK(zekit_argsort_buffers(NULL, "f32", keys, 0, COUNT, UP, "u32", NULL, 0) != ZEKIT_OK);
    CHECK(holds(keys, 1) && holds(other, 2));

    uint32_t indices[COUNT];
    OK(zekit_sort_buffers(NULL, "f32", NULL, 0, 0, UP));
    OK(zekit_sort_buffers(NULL, "f32", keys, 0, COUNT, UP));
    OK(zekit_argsort_buffers(NULL, "f32", keys, 0, COUNT, "descending", "u32", other, 0));
    OK(zekit_buffer_read(other, 0, indices, sizeof indices));
    for (uint32_t i = 0; i < COUNT; i++) CHECK(indices[i] == i);
    OK(zekit_buffer_free(keys));
    OK(zekit_buffer_free(other));
}

int main(void) {
    zekit_device *device;
    OK(zekit_device_open_default(&device));
    host_arrays();
    buffers(device);
    OK(zekit_device_free(device));
    return 0;
}
