/* The primitives. Each checks its result against a plain loop. The quality of `scan` and `reduce`
 * is as the peers define it: on the CPU the last sum, and on a GPU the error. */
#include "arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *operation;
    Array values, flags, out, count;
} Arrays;

static int is_float(const Trial *trial) {
    return *trial->variant == 'f';
}

static double real_at(size_t size, const void *array, size_t index) {
    return size == 4 ? ((const float *)array)[index] : ((const double *)array)[index];
}

static uint64_t bits_at(size_t size, const void *array, size_t index) {
    return size == 4 ? ((const uint32_t *)array)[index] : ((const uint64_t *)array)[index];
}

static Arrays with_input(Trial *trial, const char *type, size_t out_bytes) {
    return (Arrays){.values = array_input(trial, type, trial->count, 1),
                    .out = array_new(trial, out_bytes)};
}

/* Checks the last `count` running sums, which are in `out`, and reports. */
static void report_sums(const Trial *trial, Arrays arrays, size_t count) {
    const void *sums = array_download(arrays.out);
    size_t size = element_bytes(trial->variant), first = trial->count - count;
    uint64_t whole = 0, mask = size == 4 ? UINT32_MAX : UINT64_MAX;
    double exact = 0, error = 0;
    for (size_t i = 0; i < trial->count; i++) {
        if (is_float(trial)) {
            exact += real_at(size, arrays.values.host, i);
            if (i < first) continue;
            double off = fabs(real_at(size, sums, i - first) - exact);
            if (!(off <= error * exact)) error = off / exact;
        } else {
            whole = (whole + bits_at(size, arrays.values.host, i)) & mask;
            error += i >= first && bits_at(size, sums, i - first) != whole;
        }
    }
    if (!(error < 1e-5)) fail("a sum is wrong");
    double last = is_float(trial) ? real_at(size, sums, count - 1) : (double)whole;
    trial_line(trial, trial->on_cpu ? last : error);
    line_end();
}

static void scan(const Trial *trial, void *state) {
    const Arrays *a = state;
    must(trial->on_host ? zekit_scan(trial->workspace, "inclusive", trial->variant, a->values.host,
                                     trial->count, a->out.host)
                        : zekit_scan_buffers(trial->workspace, "inclusive", trial->variant,
                                             a->values.buffer, 0, trial->count, a->out.buffer, 0));
}

void scan_trial(Trial *trial) {
    Arrays arrays = with_input(trial, trial->variant, trial->count * element_bytes(trial->variant));
    trial_time(trial, scan, NULL, &arrays);
    report_sums(trial, arrays, trial->count);
}

static void reduce(const Trial *trial, void *state) {
    const Arrays *a = state;
    must(trial->on_host
             ? zekit_reduce(trial->workspace, a->operation, trial->variant, a->values.host,
                            trial->count, a->out.host)
             : zekit_reduce_buffers(trial->workspace, a->operation, trial->variant,
                                    a->values.buffer, 0, trial->count, a->out.buffer, 0));
}

static Arrays time_reduction(Trial *trial, const char *operation) {
    Arrays arrays = with_input(trial, trial->variant, sizeof(uint64_t));
    arrays.operation = operation;
    trial_time(trial, reduce, NULL, &arrays);
    return arrays;
}

void reduce_trial(Trial *trial) {
    report_sums(trial, time_reduction(trial, "sum"), 1);
}

/* Its quality is the index. */
void argmax_trial(Trial *trial) {
    Arrays arrays = time_reduction(trial, "argmax");
    size_t size = element_bytes(trial->variant), best = 0;
    /* No float is negative here, so they are ordered as their bits are. */
    uint64_t sign = (uint64_t)(*trial->variant == 'i') << (8 * size - 1);
    const void *values = arrays.values.host;
    for (size_t i = 0; i < trial->count; i++)
        if ((bits_at(size, values, i) ^ sign) > (bits_at(size, values, best) ^ sign)) best = i;
    if (*(uint64_t *)array_download(arrays.out) != best) fail("the index is wrong");
    trial_line(trial, (double)best);
    line_end();
}

static void compact(const Trial *trial, void *state) {
    const Arrays *a = state;
    must(trial->on_host ? zekit_compact(trial->workspace, trial->variant, a->values.host, "u8",
                                        a->flags.host, trial->count, a->out.host, a->count.host)
                        : zekit_compact_buffers(trial->workspace, trial->variant, a->values.buffer,
                                                0, "u8", a->flags.buffer, 0, trial->count,
                                                a->out.buffer, 0, a->count.buffer, 0));
}

/* Its quality is how many are kept. */
void compact_trial(Trial *trial) {
    size_t size = element_bytes(trial->variant), count = 0;
    Arrays arrays = with_input(trial, trial->variant, trial->count * size);
    arrays.flags = array_new(trial, trial->count);
    arrays.count = array_new(trial, sizeof(uint64_t));
    uint8_t *flags = arrays.flags.host;
    for (size_t i = 0; i < trial->count; i++) flags[i] = random_u32(i, 2) & 1;
    array_upload(arrays.flags);
    trial_time(trial, compact, NULL, &arrays);
    const void *kept = array_download(arrays.out);
    for (size_t i = 0; i < trial->count; i++)
        if (flags[i] && bits_at(size, kept, count++) != bits_at(size, arrays.values.host, i))
            fail("a kept value is wrong");
    if (*(uint64_t *)array_download(arrays.count) != count) fail("the count is wrong");
    trial_line(trial, (double)count);
    line_end();
}

static void histogram(const Trial *trial, void *state) {
    const Arrays *a = state;
    size_t bins = a->out.bytes / sizeof(uint64_t);
    must(trial->on_host ? zekit_histogram(trial->workspace, "f32", a->values.host, trial->count, 0,
                                          1, a->out.host, bins)
                        : zekit_histogram_buffers(trial->workspace, "f32", a->values.buffer, 0,
                                                  trial->count, 0, 1, a->out.buffer, 0, bins));
}

/* Its quality is the largest count. */
void histogram_trial(Trial *trial) {
    size_t bins = strtoul(trial->variant, NULL, 10);
    if (!bins || bins > 1 << 24) refuse("a number of bins up to 2^24", trial->variant);
    Arrays arrays = with_input(trial, "f32", bins * sizeof(uint64_t));
    trial_time(trial, histogram, NULL, &arrays);
    uint64_t *counts = array_download(arrays.out), largest = 0;
    for (size_t bin = 0; bin < bins; bin++)
        if (counts[bin] > largest) largest = counts[bin];
    for (size_t i = 0; i < trial->count; i++) {
        float value = ((float *)arrays.values.host)[i];
        size_t bin = (size_t)(value * (double)bins);
        counts[bin + (value >= (float)((double)(bin + 1) * (1 / (double)bins)))]--;
    }
    for (size_t bin = 0; bin < bins; bin++)
        if (counts[bin]) fail("a bin's count is wrong");
    trial_line(trial, (double)largest);
    line_end();
}

static void fill(const Trial *trial, void *state) {
    const Array *out = state;
    int is_normal = !strcmp(trial->workload, "normal");
    must(trial->on_host
             ? (is_normal ? zekit_random_normal : zekit_random_uniform)(
                   trial->workspace, trial->variant, out->host, trial->count, 0, 1, 1, 0)
             : (is_normal ? zekit_random_normal_buffers : zekit_random_uniform_buffers)(
                   trial->workspace, trial->variant, out->buffer, 0, trial->count, 0, 1, 1, 0));
}

/* Its quality is the mean square. */
static void fill_trial(Trial *trial, double expected) {
    size_t size = element_bytes(trial->variant);
    Array out = array_new(trial, trial->count * size);
    trial_time(trial, fill, NULL, &out);
    const void *values = array_download(out);
    double mean = 0, count = (double)trial->count;
    for (size_t i = 0; i < trial->count; i++)
        mean += real_at(size, values, i) * real_at(size, values, i) / count;
    if (!((mean - expected) * (mean - expected) < 50 / count)) fail("the numbers are not random");
    trial_line(trial, mean);
    line_end();
}

void uniform_trial(Trial *trial) {
    fill_trial(trial, 1.0 / 3);
}

void normal_trial(Trial *trial) {
    fill_trial(trial, 1);
}
