/* Equal masses of total 1 in the unit cube, with a constant of 1 and a softening of 0.01.
 *
 * A variant is an element type, after "repulsion-" or "energy-" if it is not for gravity's
 * accelerations. Quality is the accelerations' mean length, or the total energy. `error` is
 * relative to plain sums in double, for a sample of the bodies. */
#include "arrays.h"

#include <math.h>
#include <string.h>

#define SOFTENING 0.01
enum { SAMPLES = 32 };

typedef struct {
    const char *type, *law;
    size_t width, size, steps;
    Array positions, velocities, masses, output;
} System;

static double element(const System *system, Array array, size_t index) {
    return system->size == 4 ? ((float *)array.host)[index] : ((double *)array.host)[index];
}

static System system_new(Trial *trial) {
    const char *dash = strrchr(trial->variant, '-');
    int repels = strstr(trial->variant, "repulsion") != NULL;
    System system = {.type = dash ? dash + 1 : trial->variant,
                     .law = repels ? "repulsion" : "gravity",
                     .width = repels ? 2 : 3};
    system.size = element_bytes(system.type);
    system.positions = array_input(trial, system.type, trial->count * system.width, 1);
    system.velocities = array_new(trial, system.positions.bytes);
    system.masses = array_new(trial, trial->count * system.size);
    system.output = array_new(trial, system.positions.bytes + 2 * sizeof(double));
    for (size_t i = 0; i < trial->count; i++) {
        if (system.size == 4)
            ((float *)system.masses.host)[i] = (float)(1.0 / (double)trial->count);
        else
            ((double *)system.masses.host)[i] = 1.0 / (double)trial->count;
    }
    array_upload(system.masses);
    array_upload(system.velocities);
    return system;
}

#define FORCE(trial, s) (trial)->workspace, (s)->type, (s)->law, 1, SOFTENING

static void accelerate(const Trial *trial, void *state) {
    const System *s = state;
    must(trial->on_host ? zekit_nbody_accelerations(FORCE(trial, s), s->positions.host,
                                                    s->masses.host, trial->count, s->output.host)
                        : zekit_nbody_accelerations_buffers(FORCE(trial, s), s->positions.buffer, 0,
                                                            s->masses.buffer, 0, trial->count,
                                                            s->output.buffer, 0));
}

static void weigh(const Trial *trial, void *state) {
    const System *s = state;
    must(trial->on_host ? zekit_nbody_energy(FORCE(trial, s), s->positions.host, s->velocities.host,
                                             s->masses.host, trial->count, s->output.host)
                        : zekit_nbody_energy_buffers(FORCE(trial, s), s->positions.buffer, 0,
                                                     s->velocities.buffer, 0, s->masses.buffer, 0,
                                                     trial->count, s->output.buffer, 0));
}

static void leap(const Trial *trial, void *state) {
    const System *s = state;
    const double step = 1e-4;
    must(trial->on_host
             ? zekit_nbody_leapfrog(FORCE(trial, s), s->positions.host, s->velocities.host,
                                    s->masses.host, trial->count, step, s->steps)
             : zekit_nbody_leapfrog_buffers(FORCE(trial, s), s->positions.buffer, 0,
                                            s->velocities.buffer, 0, s->masses.buffer, 0,
                                            trial->count, step, s->steps));
}

static double total_energy(const System *system) {
    const double *parts = array_download(system->output);
    return parts[0] + parts[1];
}

static double sampled_error(const System *s, size_t count) {
    double wrong = 0, whole = 0;
    for (size_t i = 0; i < count; i += count / SAMPLES + 1) {
        double sum[3] = {0}, offset[3];
        for (size_t j = 0; j < count; j++) {
            double square = SOFTENING * SOFTENING;
            for (size_t k = 0; k < s->width; k++) {
                offset[k] = element(s, s->positions, j * s->width + k) -
                            element(s, s->positions, i * s->width + k);
                square += offset[k] * offset[k];
            }
            double pull = element(s, s->masses, j) / square / (s->width == 3 ? sqrt(square) : -1);
            for (size_t k = 0; k < s->width; k++) sum[k] += pull * offset[k];
        }
        for (size_t k = 0; k < s->width; k++) {
            wrong += pow(element(s, s->output, i * s->width + k) - sum[k], 2);
            whole += sum[k] * sum[k];
        }
    }
    return wrong == 0 ? 0 : sqrt(wrong / whole);
}

void nbody_trial(Trial *trial) {
    System system = system_new(trial);
    int is_energy = strstr(trial->variant, "energy") != NULL;
    double seconds = trial_time(trial, is_energy ? weigh : accelerate, NULL, &system);
    if (is_energy) {
        trial_line(trial, total_energy(&system));
    } else {
        array_download(system.output);
        double lengths = 0, error = sampled_error(&system, trial->count);
        for (size_t i = 0; i < trial->count; i++) {
            double square = 0;
            for (size_t k = 0; k < system.width; k++)
                square += pow(element(&system, system.output, i * system.width + k), 2);
            lengths += sqrt(square);
        }
        if (!(error < 1e-5)) fail("the accelerations are wrong");
        trial_line(trial, lengths / (double)trial->count);
        line_number("error", error);
    }
    line_number("pairs_per_second",
                (double)trial->count * (double)(trial->count - 1) / 2 / seconds);
    line_end();
}

void leapfrog_trial(Trial *trial) {
    System system = system_new(trial);
    system.steps = trial->overrides.generations ? trial->overrides.generations : 100;
    double seconds = trial_time(trial, leap, NULL, &system);
    weigh(trial, &system);
    trial_line(trial, total_energy(&system));
    line_number("step_seconds", seconds / (double)system.steps);
    line_end();
}
