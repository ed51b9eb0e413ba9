/* Distances between points, and nearest neighbours. */
#include "example.h"

enum { POINTS = 4, DIMENSIONS = 2, K = 2 };

/* The corners of a 3 by 4 rectangle, far from the origin. */
static const float points[POINTS][DIMENSIONS] = {
    {5e6f, 7e6f}, {5e6f + 3, 7e6f}, {5e6f, 7e6f + 4}, {5e6f + 3, 7e6f + 4}};

static int is_near(float found, float expected) {
    return found >= expected * (1 - 1e-6f) && found <= expected * (1 + 1e-6f);
}

static void with_arrays(void) {
    float matrix[POINTS][POINTS], condensed[POINTS * (POINTS - 1) / 2];
    TRY(zekit_distance_matrix(NULL, "f32", "euclidean", DIMENSIONS, points, POINTS, matrix));
    TRY(zekit_condensed_distances(NULL, "f32", "euclidean", DIMENSIONS, points, POINTS, condensed));
    static const float sides[] = {3, 4, 5, 5, 4, 3};
    for (int i = 0, pair = 0; i < POINTS; i++) {
        EXPECT(matrix[i][i] == 0);
        for (int j = i + 1; j < POINTS; j++, pair++) {
            EXPECT(is_near(condensed[pair], sides[pair]));
            EXPECT(matrix[i][j] == condensed[pair] && matrix[j][i] == condensed[pair]);
        }
    }

    const float query[DIMENSIONS] = {5e6f + 2, 7e6f + 2};
    float row[POINTS], distances[K];
    TRY(zekit_distances_between(NULL, "f32", "manhattan", DIMENSIONS, query, 1, points, POINTS,
                                row));
    EXPECT(row[0] == 4 && row[1] == 3 && row[2] == 4 && row[3] == 3);

    /* Of two that are equally near, the lower index comes first. */
    uint32_t indices[K];
    TRY(zekit_nearest(NULL, "f32", "manhattan", DIMENSIONS, query, 1, points, POINTS, K, indices,
                      distances));
    EXPECT(indices[0] == 1 && indices[1] == 3 && distances[0] == 3 && distances[1] == 3);
}

/* Each point's neighbours among the others, left on the device. */
static void with_buffers(void) {
    uint32_t found[POINTS][K] = {{0}};
    zekit_buffer *from = upload(NULL, points, sizeof points),
                 *indices = upload(NULL, found, sizeof found), *distances;
    TRY(zekit_buffer_new(NULL, POINTS * K * sizeof(float), "device", &distances));
    TRY(zekit_nearest_within_buffers(NULL, "f32", "manhattan", DIMENSIONS, from, 0, POINTS, K,
                                     indices, 0, distances, 0));
    TRY(zekit_buffer_read(indices, 0, found, sizeof found));
    for (uint32_t i = 0; i < POINTS; i++) {
        printf("point %u is nearest to %u, then %u\n", i, found[i][0], found[i][1]);
        EXPECT(found[i][0] == (i ^ 1) && found[i][1] == (i ^ 2));
    }
    zekit_buffer_free(from);
    zekit_buffer_free(indices);
    zekit_buffer_free(distances);
}

int main(void) {
    with_arrays();
    with_buffers();
}
