/* Ascending sorts. Their quality is the key that ends in the middle. Every result is checked. */
#include "arrays.h"

#include <string.h>

typedef struct {
    Array source, keys, places, values;
} Sort;

static void reset(const Trial *trial, void *state) {
    const Sort *sort = state;
    array_copy(trial, sort->keys, sort->source);
    if (sort->places.host) array_copy(trial, sort->values, sort->places);
}

static void keys_only(const Trial *t, void *state) {
    Array keys = ((Sort *)state)->keys;
    must(t->on_host
             ? zekit_sort(t->workspace, t->variant, keys.host, t->count, "ascending")
             : zekit_sort_buffers(t->workspace, t->variant, keys.buffer, 0, t->count, "ascending"));
}

static void pairs(const Trial *t, void *state) {
    Array keys = ((Sort *)state)->keys, values = ((Sort *)state)->values;
    must(t->on_host ? zekit_sort_pairs(t->workspace, t->variant, keys.host, "u32", values.host,
                                       t->count, "ascending")
                    : zekit_sort_pairs_buffers(t->workspace, t->variant, keys.buffer, 0, "u32",
                                               values.buffer, 0, t->count, "ascending"));
}

static void indices(const Trial *t, void *state) {
    Array keys = ((Sort *)state)->source, values = ((Sort *)state)->values;
    must(t->on_host ? zekit_argsort(t->workspace, t->variant, keys.host, t->count, "ascending",
                                    "u32", values.host)
                    : zekit_argsort_buffers(t->workspace, t->variant, keys.buffer, 0, t->count,
                                            "ascending", "u32", values.buffer, 0));
}

static uint64_t bits_at(const char *type, const void *keys, size_t i) {
    return type[1] == '3' ? ((const uint32_t *)keys)[i] : ((const uint64_t *)keys)[i];
}

/* Orders as the key does, since no float here is negative. */
static uint64_t rank_at(const char *type, const void *keys, size_t i) {
    return bits_at(type, keys, i) ^ (uint64_t)(*type == 'i') << (type[1] == '3' ? 31 : 63);
}

static double number_at(const char *type, const void *keys, size_t i) {
    int is_narrow = type[1] == '3';
    if (*type == 'f') return is_narrow ? ((const float *)keys)[i] : ((const double *)keys)[i];
    if (*type == 'u') return (double)bits_at(type, keys, i);
    return is_narrow ? ((const int32_t *)keys)[i] : (double)((const int64_t *)keys)[i];
}

static void check_keys(const Trial *trial, const void *keys, const void *source) {
    const char *type = trial->variant;
    uint64_t balance = 0;
    for (size_t i = 0; i < trial->count; i++) {
        if (i && rank_at(type, keys, i - 1) > rank_at(type, keys, i)) fail("keys are out of order");
        balance += random_u32(0, bits_at(type, keys, i));
        balance -= random_u32(0, bits_at(type, source, i));
    }
    if (balance) fail("the keys are not those that were given");
}

/* Each (key, place) must follow the last, so none can come twice. */
static void check_places(const Trial *trial, const uint32_t *places, const void *source) {
    uint64_t last = 0;
    for (size_t i = 0; i < trial->count; i++) {
        if (places[i] >= trial->count) fail("an index is out of range");
        uint64_t rank = rank_at(trial->variant, source, places[i]);
        if (i && (rank < last || (rank == last && places[i] <= places[i - 1])))
            fail("values are out of order");
        last = rank;
    }
}

static void run(Trial *trial, Step *call) {
    size_t count = trial->count, middle = count / 2;
    Sort sort = {.source = array_input(trial, trial->variant, count, 1)};
    if (call != indices) sort.keys = array_new(trial, sort.source.bytes);
    if (call != keys_only) sort.values = array_new(trial, count * sizeof(uint32_t));
    if (call == pairs) {
        sort.places = array_new(trial, sort.values.bytes);
        for (size_t i = 0; i < count; i++) ((uint32_t *)sort.places.host)[i] = (uint32_t)i;
        array_upload(sort.places);
    }
    trial_time(trial, call, call == indices ? NULL : reset, &sort);

    if (call != indices) check_keys(trial, array_download(sort.keys), sort.source.host);
    if (call != keys_only) check_places(trial, array_download(sort.values), sort.source.host);
    if (call == indices) middle = ((uint32_t *)sort.values.host)[middle];
    Array ordered = call == indices ? sort.source : sort.keys;
    trial_line(trial, number_at(trial->variant, ordered.host, middle));
    line_end();
}

void sort_trial(Trial *trial) {
    run(trial, keys_only);
}

void sort_pairs_trial(Trial *trial) {
    run(trial, pairs);
}

void argsort_trial(Trial *trial) {
    run(trial, indices);
}
