/* Arrays for a trial, and what is in them. */
#include "arrays.h"

#include <stdlib.h>
#include <string.h>

enum { FEW = 16 };

static uint64_t split_mix(size_t index, uint64_t seed) {
    uint64_t z = (index + 1) * UINT64_C(0x9E3779B97F4A7C15) + seed;
    z = (z ^ (z >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94D049BB133111EB);
    return z ^ (z >> 31);
}

static float fraction(uint64_t bits) {
    return (float)(bits >> 40) / (1 << 24);
}

uint32_t random_u32(size_t index, uint64_t seed) {
    return (uint32_t)(split_mix(index, seed) >> 32);
}

float random_uniform(size_t index, uint64_t seed) {
    return fraction(split_mix(index, seed));
}

size_t element_bytes(const char *type) {
    if (*type && strchr("uif", *type)) {
        if (!strcmp(type + 1, "32")) return 4;
        if (!strcmp(type + 1, "64")) return 8;
    }
    refuse("an element type", type);
}

Array array_new(Trial *trial, size_t bytes) {
    if (trial->array_count == COUNT(trial->arrays)) fail("a trial has too many arrays");
    Array array = {.host = calloc(bytes ? bytes : 1, 1), .bytes = bytes};
    if (!array.host) fail("the host has too little memory");
    if (!trial->on_host && bytes)
        must(zekit_buffer_new(trial->device, bytes, "device", &array.buffer));
    return trial->arrays[trial->array_count++] = array;
}

Array array_input(Trial *trial, const char *type, size_t count, uint64_t seed) {
    size_t size = element_bytes(type);
    if (count > SIZE_MAX / size) fail("the host has too little memory");
    Array array = array_new(trial, count * size);
    int is_sorted = !strcmp(trial->input, "sorted"), is_few = !strcmp(trial->input, "few");
    int is_constant = !strcmp(trial->input, "constant");
    uint64_t step = UINT64_MAX / (count ? count : 1), sign = (uint64_t)(*type == 'i') << 63;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = split_mix(is_constant ? 0 : i, seed);
        if (is_few) bits = split_mix(bits % FEW, seed);
        if (is_sorted) bits = (i * step) ^ sign;
        if (*type == 'f' && size == 4)
            ((float *)array.host)[i] = fraction(bits);
        else if (*type == 'f')
            ((double *)array.host)[i] = fraction(bits);
        else if (size == 4)
            ((uint32_t *)array.host)[i] = (uint32_t)(bits >> 32);
        else
            ((uint64_t *)array.host)[i] = bits;
    }
    array_upload(array);
    return array;
}

void array_upload(Array array) {
    if (array.buffer) must(zekit_buffer_write(array.buffer, 0, array.host, array.bytes));
}

void *array_download(Array array) {
    if (array.buffer) must(zekit_buffer_read(array.buffer, 0, array.host, array.bytes));
    return array.host;
}

void array_copy(const Trial *trial, Array to, Array from) {
    if (from.buffer)
        must(zekit_queue_copy(trial->queue, from.buffer, 0, to.buffer, 0, from.bytes, NULL));
    else
        memcpy(to.host, from.host, from.bytes);
}
