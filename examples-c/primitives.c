/* Sums, scans, compaction, histograms and random numbers, on the host's arrays and on buffers. */
#include "example.h"

enum { COUNT = 100000, SEED = 7 };

/* NULL is the default workspace. */
static void on_the_host(void) {
    float weights[] = {0.5f, 2, 0, 1.5f}, sums[4], total, kept[4];
    uint64_t heaviest, kept_count;
    TRY(zekit_reduce(NULL, "sum", "f32", weights, 4, &total));
    TRY(zekit_reduce(NULL, "argmax", "f32", weights, 4, &heaviest));
    TRY(zekit_scan(NULL, "exclusive", "f32", weights, 4, sums));
    EXPECT(total == 4 && heaviest == 1 && sums[0] == 0 && sums[3] == 2.5f);

    uint8_t is_heavy[] = {0, 1, 0, 1};
    TRY(zekit_compact(NULL, "f32", weights, "u8", is_heavy, 4, kept, &kept_count));
    EXPECT(kept_count == 2 && kept[0] == 2 && kept[1] == 1.5f);

    /* About 68% of normal numbers are within one deviation. */
    static float noise[COUNT];
    uint64_t counts[3];
    TRY(zekit_random_normal(NULL, "f32", noise, COUNT, 0, 1, SEED, 0));
    TRY(zekit_histogram(NULL, "f32", noise, COUNT, -3, 3, counts, 3));
    printf("%.1f%% are within one deviation\n", 100.0 * (double)counts[1] / COUNT);
    EXPECT(counts[1] > 0.675 * COUNT && counts[1] < 0.69 * COUNT);

    /* Any part of a sequence can be had by itself. */
    float last;
    TRY(zekit_random_normal(NULL, "f32", &last, 1, 0, 1, SEED, COUNT - 1));
    EXPECT(last == noise[COUNT - 1]);
}

static zekit_buffer *new_buffer(size_t bytes) {
    zekit_buffer *buffer;
    TRY(zekit_buffer_new(NULL, bytes, "device", &buffer));
    return buffer;
}

/* Tosses coins and finds the heads. Only the answers leave the device. */
static void on_buffers(void) {
    zekit_buffer *coins = new_buffer(COUNT * sizeof(uint32_t));
    zekit_buffer *heads = new_buffer(COUNT * sizeof(uint32_t));
    zekit_buffer *count = new_buffer(sizeof(uint64_t));
    uint32_t sides[] = {0, 1}, last_head, heads_so_far;
    uint64_t head_count;
    TRY(zekit_random_integers_buffers(NULL, "u32", coins, 0, COUNT, sides, SEED, 0));
    TRY(zekit_compact_indices_buffers(NULL, "u32", coins, 0, COUNT, heads, 0, count, 0));
    TRY(zekit_scan_buffers(NULL, "inclusive", "u32", coins, 0, COUNT, coins, 0));

    TRY(zekit_buffer_read(count, 0, &head_count, sizeof head_count));
    EXPECT(head_count > 0.49 * COUNT && head_count < 0.51 * COUNT);
    TRY(zekit_buffer_read(heads, (head_count - 1) * sizeof last_head, &last_head,
                          sizeof last_head));
    TRY(zekit_buffer_read(coins, last_head * sizeof last_head, &heads_so_far, sizeof heads_so_far));
    printf("toss %u was head number %u, the last\n", last_head + 1, heads_so_far);
    EXPECT(heads_so_far == head_count);
    zekit_buffer_free(coins);
    zekit_buffer_free(heads);
    zekit_buffer_free(count);
}

int main(void) {
    on_the_host();
    on_buffers();
}
