/* Prints measurements as JSON lines. */
#include "bench.h"

#include <inttypes.h>
#include <math.h>

void line_text(const char *key, const char *text) {
    printf(", \"%s\": \"", key);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\')
            printf("\\u%04x", *c);
        else
            putchar(*c);
    }
    putchar('"');
}

void line_count(const char *key, uint64_t count) {
    printf(", \"%s\": %" PRIu64, key, count);
}

void line_number(const char *key, double value) {
    if (isfinite(value))
        printf(", \"%s\": %.6g", key, value);
    else
        printf(", \"%s\": null", key);
}

void line_open(const char *workload, const char *variant, double seconds, const char *device) {
    printf("{\"workload\": \"%s\"", workload);
    line_text("peer", "zekit");
    line_text("version", zekit_version());
    line_text("variant", variant);
    line_number("seconds", seconds);
    line_text("device", device);
}

void line_begin(const char *workload, const char *variant, Job job, Result result, Timing timing) {
    line_open(workload, variant, timing.seconds, result.device);
    line_number("quality", result.quality);
    line_number("ns_per_coordinate",
                1e9 * timing.seconds / ((double)result.evaluations * (double)job.dimensions));
    line_text("precision", result.precision);
    if (on_cpu(&result)) line_count("threads", result.threads);
    line_text("algorithm", job.algorithm);
    line_count("population", job.population);
    line_count("dimensions", job.dimensions);
    line_count("generations", result.generations);
    line_count("runs", (uint64_t)timing.runs);
    if (job.formula) line_text("formula", job.formula);
}

void line_end(void) {
    puts("}");
    fflush(stdout);
}
