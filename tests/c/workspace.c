/* What all operations on arrays share, tried on a scan. */
#define _POSIX_C_SOURCE 200809L
#include "runtime.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONG = 300007, THREADS = 4 };

/* Makes running sums of ones on the host, in place and from an odd address. */
static void count_up(zekit_workspace *workspace, size_t count) {
    uint32_t *memory = malloc((count + 1) * sizeof *memory), *x = memory + 1;
    CHECK(memory != NULL);
    for (size_t i = 0; i < count; i++) x[i] = 1;
    OK(zekit_scan(workspace, "inclusive", "u32", x, count, x));
    for (size_t i = 0; i < count; i++) CHECK(x[i] == i + 1);
    free(memory);
}

static zekit_status scan(zekit_workspace *workspace, zekit_buffer *x, zekit_buffer *sums) {
    return zekit_scan_buffers(workspace, "inclusive", "f32", x, 0, COUNT, sums, 0);
}

static float last(zekit_buffer *buffer) {
    float value;
    OK(zekit_buffer_read(buffer, BYTES - sizeof value, &value, sizeof value));
    return value;
}

static void bad_arrays(zekit_buffer *x, zekit_buffer *sums) {
    uint32_t host[8] = {0};
    const zekit_status invalid = ZEKIT_INVALID_ARGUMENT;
    const char *const types[] = {"", "u", "u3", "u16", "u321", "U32"};
    for (size_t t = 0; t < sizeof types / sizeof *types; t++)
        FAILS(zekit_scan(NULL, "inclusive", types[t], host, 4, host), invalid, "not one of u32");
    FAILS(zekit_scan(NULL, "inclusive", NULL, host, 4, host), invalid, "`element_type` is NULL");
    FAILS(zekit_scan(NULL, "inclusive", "u32", NULL, 4, host), invalid, "is NULL");
    FAILS(zekit_scan(NULL, "inclusive", "u32", host, SIZE_MAX, host), invalid, "so long");
    FAILS(zekit_scan(NULL, "inclusive", "u32", (char *)host + 1, 2, host + 4), invalid, "aligned");
    FAILS(zekit_scan(NULL, "inclusive", "u32", host, 4, host + 3), invalid, "cannot overlap");
    FAILS(zekit_scan(NULL, "inclusive", "u32", host + 3, 4, host), invalid, "cannot overlap");
    OK(zekit_scan(NULL, "inclusive", "u32", host, 4, host + 4));
    OK(zekit_scan(NULL, "inclusive", "u32", NULL, 0, NULL));

    FAILS(zekit_scan_buffers(NULL, "inclusive", "u32", x, 4, 1, sums, 0), invalid, "a multiple of");
    FAILS(zekit_scan_buffers(NULL, "inclusive", "u64", x, 0, COUNT, sums, 0), invalid, "needs 256");
    FAILS(zekit_scan_buffers(NULL, "inclusive", "u64", x, 0, SIZE_MAX, sums, 0), invalid, "needs");
    FAILS(scan(NULL, x, NULL), ZEKIT_INVALID_HANDLE, "is NULL");
    FAILS(scan((zekit_workspace *)x, x, sums), ZEKIT_INVALID_HANDLE, "is a zekit_buffer");
    OK(zekit_scan_buffers(NULL, "inclusive", "u32", NULL, 0, 0, NULL, 0));
    CHECK(holds(x, 1) && holds(sums, 0));
}

static void destinations(zekit_device *device, zekit_buffer *x, zekit_buffer *sums) {
    zekit_workspace *workspace;
    zekit_queue *queue;
    zekit_recording *recording;
    float two = 2, host = 0;
    size_t bytes;
    OK(zekit_workspace_new(device, &workspace));
    OK(zekit_queue_new(device, &queue));
    OK(zekit_recording_new(device, &recording));
    FAILS(zekit_workspace_set_queue(NULL, queue), ZEKIT_INVALID_HANDLE, "is NULL");

    OK(zekit_workspace_set_recording(workspace, recording));
    OK(scan(workspace, x, sums));
    FAILS(zekit_scan(workspace, "inclusive", "f32", &two, 1, &host), ZEKIT_INVALID_ARGUMENT,
          "takes only buffers");
    CHECK(holds(sums, 0));

    OK(zekit_workspace_set_queue(workspace, queue));
    OK(scan(workspace, x, sums));
    CHECK(last(sums) == COUNT);
    count_up(workspace, LONG);
    OK(zekit_queue_free(queue));
    FAILS(scan(workspace, x, sums), ZEKIT_INVALID_HANDLE, "zekit_queue was freed");
    OK(zekit_workspace_set_queue(workspace, NULL));
    count_up(workspace, 5);

    OK(zekit_workspace_release(workspace));
    OK(zekit_workspace_scratch_bytes(workspace, &bytes));
    CHECK(bytes == 0);
    OK(zekit_workspace_free(workspace));
    OK(zekit_buffer_fill(x, 0, BYTES, &two, sizeof two));
    OK(zekit_queue_replay(NULL, recording, NULL));
    CHECK(last(sums) == 2 * COUNT);
    OK(zekit_recording_free(recording));
}

static void *count_often(void *unused) {
    for (size_t round = 0; round < 6; round++) count_up(NULL, round % 2 ? LONG : 100);
    return unused;
}

static void in_a_forked_child(void) {
    zekit_device *cpu;
    zekit_workspace *workspace;
    OK(zekit_device_open_cpu(3, &cpu));
    OK(zekit_workspace_new(cpu, &workspace));
    count_up(workspace, LONG);
    pid_t child = fork();
    CHECK(child >= 0);
    alarm(child ? 0 : 60);
    count_up(workspace, LONG);
    OK(zekit_workspace_free(workspace));
    OK(zekit_device_free(cpu));
    if (!child) _exit(0);
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

int main(void) {
    in_a_forked_child();

    zekit_device *device;
    OK(zekit_device_open_default(&device));
    zekit_buffer *x = floats(device, "device", 1), *sums = floats(device, "device", 0);
    bad_arrays(x, sums);
    destinations(device, x, sums);

    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++) CHECK(!pthread_create(&threads[t], NULL, count_often, NULL));
    for (int t = 0; t < THREADS; t++) CHECK(!pthread_join(threads[t], NULL));

    /* With these goes all that the default workspace holds on the device. */
    OK(zekit_buffer_free(x));
    OK(zekit_buffer_free(sums));
    OK(zekit_device_free(device));
}
