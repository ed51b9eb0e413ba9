/* Chooses among a few cars on the host, then ranks a large grid of points in buffers. */
#include "example.h"

#include <math.h>

enum { CARS = 6, SIDE = 60, POINTS = SIDE * SIDE };

static void choose_cars(void) {
    /* A low price and a long range are better. The last car repeats the second. */
    const double cars[CARS][2] = {{20, 300}, {30, 450}, {35, 400}, {60, 700}, {40, 350}, {30, 450}};
    const char *senses = "min,max";
    uint32_t ranks[CARS], counts[CARS], flags[CARS];
    TRY(zekit_pareto_ranks(NULL, "f64", senses, 2, cars, CARS, ranks));
    TRY(zekit_dominance_counts(NULL, "f64", senses, 2, cars, CARS, counts));
    TRY(zekit_non_dominated(NULL, "f64", senses, 2, cars, CARS, "first", flags));
    EXPECT(!memcmp(ranks, (uint32_t[]){0, 0, 1, 0, 2, 0}, sizeof ranks));
    EXPECT(!memcmp(counts, (uint32_t[]){0, 0, 2, 0, 3, 0}, sizeof counts));
    EXPECT(!memcmp(flags, (uint32_t[]){1, 1, 0, 1, 0, 0}, sizeof flags));
    for (int car = 0; car < CARS; car++)
        if (flags[car]) printf("worth a look: price %g, range %g\n", cars[car][0], cars[car][1]);
}

/* Each diagonal of a grid is a front, whose points are evenly spaced. */
static void rank_grid(void) {
    static float grid[POINTS][2], crowding[POINTS];
    static uint32_t fronts[POINTS];
    for (int i = 0; i < POINTS; i++) {
        grid[i][0] = (float)(i / SIDE);
        grid[i][1] = (float)(i % SIDE);
    }
    zekit_device *device;
    TRY(zekit_device_open_default(&device));
    zekit_buffer *points = upload(device, grid, sizeof grid);
    zekit_buffer *ranks = upload(device, fronts, sizeof fronts);
    zekit_buffer *distances = upload(device, crowding, sizeof crowding);
    TRY(zekit_pareto_ranks_buffers(NULL, "f32", NULL, 2, points, 0, POINTS, ranks, 0));
    TRY(zekit_crowding_buffers(NULL, "f32", NULL, 2, points, 0, POINTS, ranks, 0, distances, 0));
    TRY(zekit_buffer_read(ranks, 0, fronts, sizeof fronts));
    TRY(zekit_buffer_read(distances, 0, crowding, sizeof crowding));

    for (int i = 0; i < POINTS; i++) EXPECT(fronts[i] == grid[i][0] + grid[i][1]);
    /* On the diagonal from (0, 8) to (8, 0), each objective adds 2/8. */
    EXPECT(crowding[3 * SIDE + 5] == 0.5f && isinf(crowding[8]));
    printf("%d points lie in %u fronts\n", POINTS, fronts[POINTS - 1] + 1);
    TRY(zekit_buffer_free(points));
    TRY(zekit_buffer_free(ranks));
    TRY(zekit_buffer_free(distances));
    TRY(zekit_device_free(device));
}

int main(void) {
    choose_cars();
    rank_grid();
    return 0;
}
