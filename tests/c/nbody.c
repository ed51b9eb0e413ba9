/* The N-body functions refuse bad input, and leave the arrays as they were. */
#include "check.h"

#include <math.h>

#define REFUSED(call, words) FAILS(call, ZEKIT_INVALID_ARGUMENT, words)

static float x[6] = {0, 0, 0, 1, 0, 0}, v[6], m[2] = {1, 1}, a[6];

static zekit_status pull(const char *type, const char *law, double constant, double softening) {
    return zekit_nbody_accelerations(NULL, type, law, constant, softening, x, m, 2, a);
}

static zekit_status run(float *positions, float *velocities, size_t count, double step) {
    return zekit_nbody_leapfrog(NULL, "f32", "gravity", 1, 0, positions, velocities, m, count, step,
                                1);
}

static void buffers(void) {
    zekit_buffer *positions, *masses, *output;
    OK(zekit_buffer_new(NULL, sizeof x, "device", &positions));
    OK(zekit_buffer_new(NULL, sizeof m, "device", &masses));
    OK(zekit_buffer_new(NULL, sizeof a, "device", &output));
    OK(zekit_buffer_write(positions, 0, x, sizeof x));
    OK(zekit_buffer_write(masses, 0, m, sizeof m));
    REFUSED(zekit_nbody_accelerations_buffers(NULL, "f32", "gravity", 1, 0, positions, 0, masses, 0,
                                              3, output, 0),
            "`positions` needs 9 elements");
    REFUSED(zekit_nbody_leapfrog_buffers(NULL, "f32", "gravity", 1, 0, positions, 0, positions, 0,
                                         masses, 0, 2, 0.1, 1),
            "cannot hold `velocities`");
    double energy[2];
    OK(zekit_nbody_energy_buffers(NULL, "f32", "gravity", 1, 0, positions, 0, NULL, 0, masses, 0, 2,
                                  output, 0));
    OK(zekit_buffer_read(output, 0, energy, sizeof energy));
    CHECK(energy[0] == 0 && fabs(energy[1] + 1) < 1e-6);
    OK(zekit_buffer_free(positions));
    OK(zekit_buffer_free(masses));
    OK(zekit_buffer_free(output));
}

int main(void) {
    REFUSED(pull("u32", "gravity", 1, 0), "u32");
    REFUSED(pull("f32", "gravty", 1, 0), "gravity");
    REFUSED(pull("f32", NULL, 1, 0), "law");
    REFUSED(pull("f32", "gravity", NAN, 0), "`constant`");
    REFUSED(pull("f32", "gravity", 1, -1), "`softening`");
    REFUSED(pull("f32", "gravity", 1, NAN), "`softening`");
    REFUSED(pull("f32", "gravity", 1, 1e39), "f32 can hold");
    REFUSED(zekit_nbody_accelerations(NULL, "f32", "gravity", 1, 0, x, m, 2, x), "overlap");
    REFUSED(zekit_nbody_energy(NULL, "f32", "gravity", 1, 0, x, v, m, 2, NULL), "energy");
    REFUSED(run(NULL, v, 2, 0.1), "positions");
    REFUSED(run(x, NULL, 2, 0.1), "velocities");
    REFUSED(run(x, x, 2, 0.1), "overlap");
    REFUSED(run(x, v, SIZE_MAX, 0.1), "the limit is 16777216");
    REFUSED(run(x, v, 2, INFINITY), "`step`");
    REFUSED(run(x, v, 2, 1e-50), "`step`");
    CHECK(x[3] == 1 && v[0] == 0 && a[0] == 0);

    double energy[2] = {1, 1};
    OK(run(NULL, NULL, 0, 0.1));
    OK(zekit_nbody_energy(NULL, "f32", "repulsion", 1, 0, NULL, NULL, NULL, 0, energy));
    CHECK(energy[0] == 0 && energy[1] == 0);
    buffers();
}
