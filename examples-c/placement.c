/* Two kernels with two axes, as formulas: agents on a mesh of tiles, and the mesh's latencies. */
#include "example.h"

#include <math.h>

enum { WIDTH = 7, TILES = WIDTH * 5, AGENTS = 50 };

static int hops(int a, int b) {
    return abs(a % WIDTH - b % WIDTH) + abs(a / WIDTH - b / WIDTH);
}

/* Runs a kernel whose other arguments are set, and frees it. */
static void run_into(zekit_kernel *kernel, const char *name, void *result, size_t bytes) {
    zekit_buffer *buffer;
    TRY(zekit_buffer_new(NULL, bytes, "device", &buffer));
    TRY(zekit_kernel_set_buffer(kernel, name, buffer, 0));
    TRY(zekit_kernel_set_integer(kernel, "tiles", TILES));
    TRY(zekit_kernel_set_integer(kernel, "width", WIDTH));
    TRY(zekit_kernel_run(kernel));
    TRY(zekit_buffer_read(buffer, 0, result, bytes));
    zekit_buffer_free(buffer);
    zekit_kernel_free(kernel);
}

/* The kernel keeps the buffer for as long as it needs it. */
static void give(zekit_kernel *kernel, const char *name, const void *data, size_t bytes) {
    zekit_buffer *buffer = upload(NULL, data, bytes);
    TRY(zekit_kernel_set_buffer(kernel, name, buffer, 0));
    zekit_buffer_free(buffer);
}

/* An agent's traffic times its distance from home, or infinite on a tile that is full. */
static void placement_costs(void) {
    static float traffic[AGENTS], cost[AGENTS][TILES];
    int32_t home[AGENTS];
    uint32_t room[TILES];
    for (int a = 0; a < AGENTS; a++) {
        traffic[a] = 0.5f * (float)(a % 9);
        home[a] = a * 11 % TILES;
    }
    for (uint32_t t = 0; t < TILES; t++) room[t] = t % 4;

    zekit_kernel *kernel;
    TRY(zekit_kernel_compile(
        NULL,
        "size agents, size tiles, size width, a < agents, t < tiles, f32 traffic[agents], "
        "i32 home[agents], u32 room[tiles], f32 cost[agents, tiles]",
        "hops = abs(home[a] % width - t % width) + abs(home[a] // width - t // width)\n"
        "cost = traffic[a]*hops if room[t] > 0 else inf",
        &kernel));
    TRY(zekit_kernel_set_integer(kernel, "agents", AGENTS));
    give(kernel, "traffic", traffic, sizeof traffic);
    give(kernel, "home", home, sizeof home);
    give(kernel, "room", room, sizeof room);
    run_into(kernel, "cost", cost, sizeof cost);
    for (int a = 0; a < AGENTS; a++)
        for (int t = 0; t < TILES; t++)
            EXPECT(cost[a][t] == (room[t] ? traffic[a] * (float)hops(home[a], t) : INFINITY));
    printf("agent 1 costs %g on tile 2 and %g on tile 4\n", cost[1][2], cost[1][4]);
}

/* A base, and a cost for each hop. */
static void latencies(void) {
    static float latency[TILES][TILES];
    zekit_kernel *kernel;
    TRY(zekit_kernel_compile(
        NULL,
        "size tiles, size width, a < tiles, b < tiles, f32 base, f32 hop, "
        "f32 latency[tiles, tiles]",
        "latency = base + hop*(abs(a % width - b % width) + abs(a // width - b // width))",
        &kernel));
    TRY(zekit_kernel_set_float(kernel, "base", 10));
    TRY(zekit_kernel_set_float(kernel, "hop", 2.5));
    run_into(kernel, "latency", latency, sizeof latency);
    for (int a = 0; a < TILES; a++)
        for (int b = 0; b < TILES; b++) EXPECT(latency[a][b] == 10 + 2.5f * (float)hops(a, b));
    printf("the latency between opposite corners is %g\n", latency[0][TILES - 1]);
}

int main(void) {
    placement_costs();
    latencies();
}
