/* Pareto ranks and crowding distance. Their quality is the number of fronts. */
#include "arrays.h"

#include <stdlib.h>
#include <string.h>

enum { PROBES = 200 };

typedef struct {
    char type[4];
    size_t objectives;
    Array points, ranks, distances;
} Pareto;

static void rank(const Trial *t, void *state) {
    const Pareto *p = state;
    must(t->on_host
             ? zekit_pareto_ranks(t->workspace, p->type, NULL, p->objectives, p->points.host,
                                  t->count, p->ranks.host)
             : zekit_pareto_ranks_buffers(t->workspace, p->type, NULL, p->objectives,
                                          p->points.buffer, 0, t->count, p->ranks.buffer, 0));
}

static void crowd(const Trial *t, void *state) {
    const Pareto *p = state;
    must(t->on_host
             ? zekit_crowding(t->workspace, p->type, NULL, p->objectives, p->points.host, t->count,
                              p->ranks.host, p->distances.host)
             : zekit_crowding_buffers(t->workspace, p->type, NULL, p->objectives, p->points.buffer,
                                      0, t->count, p->ranks.buffer, 0, p->distances.buffer, 0));
}

static double coordinate(const Pareto *p, size_t point, size_t objective) {
    size_t i = point * p->objectives + objective;
    return p->type[1] == '3' ? ((float *)p->points.host)[i] : ((double *)p->points.host)[i];
}

static int dominates(const Pareto *p, size_t a, size_t b) {
    int is_better = 0;
    for (size_t k = 0; k < p->objectives; k++) {
        if (coordinate(p, a, k) > coordinate(p, b, k)) return 0;
        is_better |= coordinate(p, a, k) < coordinate(p, b, k);
    }
    return is_better;
}

/* Moves the points to a plane on which none dominates another, but for rounding. */
static void flatten(const Pareto *p, size_t count) {
    for (size_t point = 0; point < count; point++) {
        double sum = 0;
        for (size_t k = 1; k < p->objectives; k++) sum += coordinate(p, point, k);
        if (p->type[1] == '3')
            ((float *)p->points.host)[point * p->objectives] = (float)-sum;
        else
            ((double *)p->points.host)[point * p->objectives] = -sum;
    }
    array_upload(p->points);
}

/* Checks some points against the definition, and returns the number of fronts. */
static uint32_t fronts(const Pareto *p, size_t count) {
    const uint32_t *ranks = array_download(p->ranks);
    for (size_t probe = 0; probe < count; probe += 1 + count / PROBES) {
        uint32_t expected = 0;
        for (size_t rival = 0; rival < count; rival++)
            if (ranks[rival] >= expected && dominates(p, rival, probe)) expected = ranks[rival] + 1;
        if (ranks[probe] != expected) fail("a rank does not follow from its dominators'");
    }
    uint32_t last = 0;
    for (size_t point = 0; point < count; point++)
        if (ranks[point] > last) last = ranks[point];
    return last + 1;
}

void pareto_trial(Trial *trial) {
    Pareto p = {.objectives = strtoul(strchr(trial->workload, '-') + 1, NULL, 10)};
    snprintf(p.type, sizeof p.type, "%.3s", trial->variant);
    const char *form = trial->variant + strlen(p.type);
    if (*form && strcmp(form, ",front")) refuse("a variant", trial->variant);
    p.points = array_input(trial, p.type, trial->count * p.objectives, 1);
    p.ranks = array_new(trial, trial->count * sizeof(uint32_t));
    if (*form) flatten(&p, trial->count);
    int is_crowding = !strncmp(trial->workload, "crowding", strlen("crowding"));
    if (is_crowding) {
        p.distances = array_new(trial, trial->count * element_bytes(p.type));
        rank(trial, &p);
    }
    trial_time(trial, is_crowding ? crowd : rank, NULL, &p);
    trial_line(trial, fronts(&p, trial->count));
    line_end();
}
