/* A round trip through some capitals, and a delivery round with one-way streets. */
#include "example.h"

#include <math.h>

static void capitals(void) {
    const char *names[] = {"Lisbon", "Warsaw", "Madrid", "Oslo", "Rome", "Dublin"};
    const double places[] = {38.72, -9.14, 52.23, 21.01, 40.42, -3.70,
                             59.91, 10.75, 41.90, 12.50, 53.35, -6.26};
    zekit_colony *colony;
    uint32_t tour[6];
    double length;
    TRY(zekit_colony_from_points(NULL, places, 6, 2, "haversine", &colony));
    TRY(zekit_colony_set(colony, "generations", 20));
    TRY(zekit_colony_run(colony));
    TRY(zekit_colony_best(colony, tour, 6, &length));
    for (int stop = 0; stop < 6; stop++) printf("%s, ", names[tour[stop]]);
    printf("and back: %.0f km\n", length);
    EXPECT(tour[0] == 0 && tour[3] == 1);
    zekit_colony_free(colony);
}

static void deliveries(void) {
    /* A row has the minutes from one stop to each. */
    const double minutes[4][4] = {
        {0, 9, 2, INFINITY}, {INFINITY, 0, 9, 3}, {9, 4, 0, 9}, {1, 9, INFINITY, 0}};
    zekit_colony *colony;
    uint32_t tour[4];
    double length;
    TRY(zekit_colony_from_matrix(NULL, (const double *)minutes, 4, &colony));
    TRY(zekit_colony_set(colony, "stall", 20));
    TRY(zekit_colony_run(colony));
    TRY(zekit_colony_best(colony, tour, 4, &length));
    printf("the round takes %g minutes\n", length);
    EXPECT(length == 10 && tour[1] == 2);
    zekit_colony_free(colony);
}

int main(void) {
    capitals();
    deliveries();
}
