/* The Sun and the Earth for a year, in SI units and f32; and the repulsion of graph layout. */
#include "example.h"

#include <math.h>

#define G 6.6743e-11
#define YEAR 31557600.0

static void orbit(void) {
    const float masses[] = {1.9885e30f, 5.972e24f};
    float positions[] = {0, 0, 0, 1.496e11f, 0, 0}, velocities[] = {0, 0, 0, 0, 29785, 0};
    double before[2], after[2];
    TRY(zekit_nbody_energy(NULL, "f32", "gravity", G, 0, positions, velocities, masses, 2, before));
    TRY(zekit_nbody_leapfrog(NULL, "f32", "gravity", G, 0, positions, velocities, masses, 2,
                             YEAR / 1000, 1000));
    TRY(zekit_nbody_energy(NULL, "f32", "gravity", G, 0, positions, velocities, masses, 2, after));
    printf("after a year the Earth is at (%.4g, %.4g) m, with %.4g J\n", positions[3], positions[4],
           after[0] + after[1]);
    EXPECT(hypot(positions[3] - 1.496e11, positions[4]) < 1e9);
    EXPECT(fabs((after[0] + after[1]) / (before[0] + before[1]) - 1) < 1e-4);
}

/* On buffers, nothing leaves the device until it is read. Two of these nodes coincide. */
static void layout(void) {
    const float nodes[] = {0, 0, 0, 0, 2, 0}, weights[] = {1, 1, 1};
    float pushes[6];
    zekit_buffer *positions = upload(NULL, nodes, sizeof nodes);
    zekit_buffer *masses = upload(NULL, weights, sizeof weights);
    zekit_buffer *output = upload(NULL, nodes, sizeof nodes);
    TRY(zekit_nbody_accelerations_buffers(NULL, "f32", "repulsion", 1, 0, positions, 0, masses, 0,
                                          3, output, 0));
    TRY(zekit_buffer_read(output, 0, pushes, sizeof pushes));
    EXPECT(fabs(pushes[0] + 0.5) < 1e-6 && fabs(pushes[4] - 1) < 1e-6 && pushes[5] == 0);
    zekit_buffer_free(positions);
    zekit_buffer_free(masses);
    zekit_buffer_free(output);
}

int main(void) {
    orbit();
    layout();
}
