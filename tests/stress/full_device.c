/* Jobs start on a GPU whose memory is full. A call that is refused is repeated with a little more,
 * and each job must end with the result that it has on an empty GPU.
 *
 *   full_device [JOB VARIANT]…    by default every job; ZEKIT_DEVICE names a discrete GPU
 */
#define DO(call)                                                                                   \
    while (must_repeat(call, #call)) {                                                             \
    }
#include <zekit.h>

static int must_repeat(zekit_status status, const char *call);

#include "jobs.h"

enum { SMALLEST_BYTES = 64 << 10 };

static zekit_device *device;
static zekit_buffer *ballast[1 << 14];
static size_t held, refusals;

static void *zeros(size_t count, size_t size) {
    void *memory = calloc(count, size);
    CHECK(memory != NULL);
    return memory;
}

static int take(size_t bytes) {
    CHECK(held + 1 < LENGTH(ballast));
    const zekit_status status = zekit_buffer_new(device, bytes, "device", &ballast[held]);
    CHECK(status == ZEKIT_OK || status == ZEKIT_OUT_OF_MEMORY);
    held += status == ZEKIT_OK;
    return status == ZEKIT_OK;
}

/* The small buffers are taken while there is room for them, and listed last, to be freed first. */
static void fill(size_t bytes, size_t memory) {
    zekit_buffer *own = NULL;
    if (bytes <= memory / 16) {
        OK(zekit_buffer_new(device, bytes, "device", &own));
        fill(2 * bytes, memory);
    }
    while (take(bytes)) {
    }
    if (own) ballast[held++] = own;
}

static int must_repeat(zekit_status status, const char *call) {
    if (status == ZEKIT_OK) return 0;
    check(status == ZEKIT_OUT_OF_MEMORY && held > 0, call, __FILE__, __LINE__);
    OK(zekit_buffer_free(ballast[--held]));
    refusals++;
    return 1;
}

static uint64_t run(const Kind *kind) {
    Job job = {device, kind->variant, kind->large, 1, 0, 1};
    kind->work(&job);
    return job.digest;
}

static int is_named(const Kind *kind, int argc, char **argv) {
    for (int i = 1; i + 1 < argc; i += 2)
        if (is(argv[i], kind->name) && is(argv[i + 1], kind->variant)) return 1;
    return argc == 1;
}

int main(int argc, char **argv) {
    const char *device_kind;
    uint64_t memory;
    OK(zekit_device_open_default(&device));
    /* Any other device's memory is the host's, which the system promises beyond what it has. */
    OK(zekit_device_text(device, "kind", &device_kind));
    CHECK(is(device_kind, "discrete"));
    OK(zekit_device_number(device, "memory", &memory));
    FAILS(zekit_buffer_new(device, memory + 1, NULL, ballast), ZEKIT_OUT_OF_MEMORY, "bytes");
    for (const Kind *kind = KINDS; kind < KINDS + LENGTH(KINDS); kind++) {
        if (!is_named(kind, argc, argv)) continue;
        const size_t before = refusals;
        printf("%s %s: ", kind->name, kind->variant), fflush(stdout);
        fill(SMALLEST_BYTES, memory);
        const uint64_t result = run(kind);
        while (held) OK(zekit_buffer_free(ballast[--held]));
        CHECK(run(kind) == result);
        printf("the same result after %zu refusals\n", refusals - before);
    }
    CHECK(refusals > 0);
    OK(zekit_device_free(device));
}
