/* Distances and nearest neighbours. The quality is the mean of the distances, as the CPU's peers
 * give it. `error` is the largest relative one in a sample, against plain loops in double. */
#include "arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 2000 };

typedef enum { FULL, CONDENSED, BETWEEN } Layout;

typedef struct {
    char metric[64];
    const char *type;
    Layout layout;
    size_t dimensions, k, query_count; /* with no queries, the points are their own */
    Array points, queries, indices, distances;
} Pairs;

static size_t parse_setting(const char *word) {
    char *end;
    size_t value = strtoul(strchr(word, '=') + 1, &end, 10);
    if (*end || !value) refuse("a positive setting", word);
    return value;
}

static Pairs prepare(Trial *trial) {
    Pairs pairs = {.type = "f32", .k = 10};
    pairs.dimensions = trial->overrides.dimensions ? trial->overrides.dimensions : 32;
    snprintf(pairs.metric, sizeof pairs.metric, "%s", trial->variant);
    strtok(pairs.metric, ",");
    for (const char *word; (word = strtok(NULL, ","));) {
        if (!strcmp(word, "f64"))
            pairs.type = "f64";
        else if (!strcmp(word, "condensed"))
            pairs.layout = CONDENSED;
        else if (!strcmp(word, "between"))
            pairs.layout = BETWEEN;
        else if (!strncmp(word, "k=", 2))
            pairs.k = parse_setting(word);
        else if (!strncmp(word, "queries=", 8))
            pairs.query_count = parse_setting(word);
        else
            refuse("part of a variant", word);
    }
    pairs.queries = pairs.points =
        array_input(trial, pairs.type, trial->count * pairs.dimensions, 1);
    if (pairs.query_count)
        pairs.queries = array_input(trial, pairs.type, pairs.query_count * pairs.dimensions, 2);
    return pairs;
}

static double element(const Pairs *pairs, Array array, size_t at) {
    return pairs->type[1] == '6' ? ((double *)array.host)[at] : ((float *)array.host)[at];
}

/* The relative error of element `at` of the distances, which is between a query and a point. */
static double error_of(const Pairs *pairs, size_t at, size_t query, size_t point) {
    double squares = 0, steps = 0, dot = 0, aa = 0, bb = 0;
    for (size_t d = 0; d < pairs->dimensions; d++) {
        double a = element(pairs, pairs->queries, query * pairs->dimensions + d);
        double b = element(pairs, pairs->points, point * pairs->dimensions + d);
        squares += (a - b) * (a - b), steps += fabs(a - b);
        dot += a * b, aa += a * a, bb += b * b;
    }
    double exact = !strcmp(pairs->metric, "euclidean")     ? sqrt(squares)
                   : !strcmp(pairs->metric, "sqeuclidean") ? squares
                   : !strcmp(pairs->metric, "manhattan")   ? steps
                   : !strcmp(pairs->metric, "dot")         ? dot
                                                           : 1 - dot / sqrt(aa * bb);
    double error = fabs(element(pairs, pairs->distances, at) - exact);
    return exact > 1e-9 ? error / exact : error;
}

static void report(const Trial *trial, const Pairs *pairs, size_t length, double error) {
    double sum = 0;
    for (size_t at = 0; at < length; at++) sum += element(pairs, pairs->distances, at);
    trial_line(trial, sum / (double)length);
    line_count("dimensions", pairs->dimensions);
    line_number("error", error);
    line_end();
}

static void store(const Trial *trial, void *state) {
    const Pairs *p = state;
    zekit_workspace *w = trial->workspace;
    size_t n = trial->count, d = p->dimensions;
    if (p->layout == BETWEEN && trial->on_host)
        must(zekit_distances_between(w, p->type, p->metric, d, p->points.host, n, p->points.host, n,
                                     p->distances.host));
    else if (p->layout == BETWEEN)
        must(zekit_distances_between_buffers(w, p->type, p->metric, d, p->points.buffer, 0, n,
                                             p->points.buffer, 0, n, p->distances.buffer, 0));
    else if (trial->on_host)
        must((p->layout == FULL ? zekit_distance_matrix : zekit_condensed_distances)(
            w, p->type, p->metric, d, p->points.host, n, p->distances.host));
    else
        must(
            (p->layout == FULL ? zekit_distance_matrix_buffers : zekit_condensed_distances_buffers)(
                w, p->type, p->metric, d, p->points.buffer, 0, n, p->distances.buffer, 0));
}

void distance_trial(Trial *trial) {
    Pairs pairs = prepare(trial);
    if (pairs.query_count) refuse("a variant of distance", trial->variant);
    size_t n = trial->count, length = pairs.layout == CONDENSED ? n * (n - 1) / 2 : n * n;
    pairs.distances = array_new(trial, length * element_bytes(pairs.type));
    trial_time(trial, store, NULL, &pairs);
    array_download(pairs.distances);
    double error = 0;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        size_t i = random_u32(sample, 3) % n, j = random_u32(sample, 4) % n;
        size_t missing = pairs.layout == CONDENSED ? (i + 1) * (i + 2) / 2 : 0;
        if (!missing || i < j) error = fmax(error, error_of(&pairs, i * n + j - missing, i, j));
    }
    report(trial, &pairs, length, error);
}

static void search(const Trial *trial, void *state) {
    const Pairs *p = state;
    zekit_workspace *w = trial->workspace;
    size_t n = trial->count, d = p->dimensions, q = p->query_count;
    if (q && trial->on_host)
        must(zekit_nearest(w, p->type, p->metric, d, p->queries.host, q, p->points.host, n, p->k,
                           p->indices.host, p->distances.host));
    else if (q)
        must(zekit_nearest_buffers(w, p->type, p->metric, d, p->queries.buffer, 0, q,
                                   p->points.buffer, 0, n, p->k, p->indices.buffer, 0,
                                   p->distances.buffer, 0));
    else if (trial->on_host)
        must(zekit_nearest_within(w, p->type, p->metric, d, p->points.host, n, p->k,
                                  p->indices.host, p->distances.host));
    else
        must(zekit_nearest_within_buffers(w, p->type, p->metric, d, p->points.buffer, 0, n, p->k,
                                          p->indices.buffer, 0, p->distances.buffer, 0));
}

void nearest_trial(Trial *trial) {
    Pairs pairs = prepare(trial);
    size_t length = (pairs.query_count ? pairs.query_count : trial->count) * pairs.k;
    pairs.indices = array_new(trial, length * sizeof(uint32_t));
    pairs.distances = array_new(trial, length * element_bytes(pairs.type));
    trial_time(trial, search, NULL, &pairs);
    array_download(pairs.distances);
    const uint32_t *indices = array_download(pairs.indices);
    double error = 0;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        size_t at = random_u32(sample, 3) % length;
        if (indices[at] >= trial->count) fail("a neighbour does not exist");
        error = fmax(error, error_of(&pairs, at, at / pairs.k, indices[at]));
    }
    report(trial, &pairs, length, error);
}
