/* Running out of memory is an error, and no more than that. Each job meets three caps, and each
 * time it must end with the result that it has without one.
 *
 *   memory [JOB]    by default every job, on the CPU
 */
#define _GNU_SOURCE
#define DO(call)                                                                                   \
    for (begin_call(); must_repeat(call, #call);) {                                                \
    }
#include <zekit.h>

static void begin_call(void);
static int must_repeat(zekit_status status, const char *call);

#include "jobs.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* As in docs/limits.md: every allocation this large may fail, and zekit leaves so much spare. */
enum { LARGE = 256 << 10, SPARE = 8 << 20 };
enum { MIB = 1 << 20, PATIENCE_SECONDS = 120 };

static enum {
    NO_CAP,
    /* A call starts with no memory, and each repeat gets just what the last was refused. So it
     * fails at each of its peaks in turn. This program's own malloc keeps the count. */
    EACH_PEAK,
    /* The system's cap on address space, which small allocations and threads meet too. It rises
     * after each failure. */
    RISING,
    /* The system's cap on data, and a size that is far beyond it. */
    ABSURD,
} cap;

/* --- An allocator that refuses large blocks */

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t),
    *__libc_memalign(size_t, size_t), __libc_free(void *);

/* Bytes in large blocks: now, at most, and had the most modest request that was refused succeeded.
 */
static _Atomic int64_t held, allowed = INT64_MAX, wanted;
static unsigned refusals;

static int64_t large_bytes(void *block) {
    const size_t bytes = malloc_usable_size(block);
    return bytes < LARGE ? 0 : (int64_t)bytes;
}

static int is_refused(size_t bytes, void *replaced) {
    if (allowed == INT64_MAX || bytes < LARGE) return 0;
    const int64_t total = held + (int64_t)bytes - large_bytes(replaced);
    if (total <= allowed || total <= held) return 0;
    if (total < wanted) wanted = total;
    errno = ENOMEM;
    return 1;
}

static void *counted(void *block) {
    held += large_bytes(block);
    return block;
}

void *malloc(size_t bytes) {
    return is_refused(bytes, NULL) ? NULL : counted(__libc_malloc(bytes));
}

void *calloc(size_t count, size_t size) {
    return is_refused(count * size, NULL) ? NULL : counted(__libc_calloc(count, size));
}

void *realloc(void *old, size_t bytes) {
    const int64_t before = large_bytes(old);
    void *block = is_refused(bytes, old) ? NULL : __libc_realloc(old, bytes);
    if (block) held -= before;
    return counted(block);
}

int posix_memalign(void **block, size_t alignment, size_t bytes) {
    *block = is_refused(bytes, NULL) ? NULL : counted(__libc_memalign(alignment, bytes));
    return *block ? 0 : ENOMEM;
}

void free(void *block) {
    held -= large_bytes(block);
    __libc_free(block);
}

/* zekit maps memory to ask whether there is room. The spare part is granted, and is then not
 * there, or it would hide any unchecked allocation of a job this small. */
void *mmap64(void *address, size_t bytes, int protection, int flags, int file, off64_t offset) {
    if (bytes > SPARE && is_refused(bytes - SPARE, NULL)) return MAP_FAILED;
    return (void *)syscall(SYS_mmap, address, bytes, protection, flags, file, offset);
}

/* --- The system's caps */

static rlim_t room;

/* Leaves `room` beyond what the process has now. */
static void set_limit(int resource) {
    unsigned long pages[2];
    struct rlimit limit;
    CHECK(!getrlimit(resource, &limit));
    limit.rlim_cur = limit.rlim_max;
    CHECK(!setrlimit(resource, &limit));
    if (!room) return;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fscanf(file, "%lu %*s %*s %*s %*s %lu", &pages[0], &pages[1]) == 2);
    fclose(file);
    limit.rlim_cur = pages[resource == RLIMIT_DATA] * (rlim_t)sysconf(_SC_PAGESIZE) + room;
    CHECK(!setrlimit(resource, &limit));
}

/* --- What jobs need */

/* The caller's own arrays are not what is tested, so they come on top of any cap. */
static void *zeros(size_t count, size_t size) {
    const rlim_t kept = room;
    if (cap == RISING) room = 0, set_limit(RLIMIT_AS);
    void *memory = counted(__libc_calloc(count, size));
    CHECK(memory != NULL);
    if (cap == RISING) room = kept, set_limit(RLIMIT_AS);
    return memory;
}

static void begin_call(void) {
    if (cap == EACH_PEAK) allowed = held;
    wanted = INT64_MAX;
}

static uint64_t run(const Kind *kind, size_t size, size_t threads) {
    Job job = {NULL, kind->variant, size, 1, 0, 1};
    DO(zekit_device_open_cpu(threads, &job.device));
    kind->work(&job);
    DO(zekit_device_free(job.device));
    return job.digest;
}

static int must_repeat(zekit_status status, const char *call) {
    if (status == ZEKIT_OK) return 0;
    const int is_beyond_limit = status == ZEKIT_INVALID_ARGUMENT || status == ZEKIT_INVALID_FORMULA;
    if (cap == ABSURD && (status == ZEKIT_OUT_OF_MEMORY || is_beyond_limit)) _Exit(0);
    check(cap != NO_CAP && status == ZEKIT_OUT_OF_MEMORY, call, __FILE__, __LINE__);
    refusals++;
    if (cap == RISING) {
        room += room / 8;
        set_limit(RLIMIT_AS);
    } else {
        check(wanted != INT64_MAX, call, __FILE__, __LINE__);
        allowed = atomic_exchange(&wanted, INT64_MAX);
    }
    return 1;
}

/* --- The tests, each in a process of its own */

static void at_each_peak(const Kind *kind, size_t size) {
    const uint64_t expected = run(kind, size, 2);
    cap = EACH_PEAK;
    CHECK(run(kind, size, 2) == expected);
    /* On the CPU, more ants need no more memory. */
    CHECK(refusals > 0 || kind->work == ants);
}

static void under_a_rising_cap(const Kind *kind, size_t size) {
    cap = RISING, room = SPARE;
    set_limit(RLIMIT_AS);
    /* Most of so many threads cannot start. */
    const uint64_t result = run(kind, size, 16);
    cap = NO_CAP, room = 0;
    set_limit(RLIMIT_AS);
    CHECK(run(kind, size, 16) == result);
}

static void at_an_absurd_size(const Kind *kind, size_t size) {
    cap = ABSURD, room = 32 * MIB;
    set_limit(RLIMIT_DATA);
    run(kind, size, 1);
    CHECK(!"a job that cannot fit has ended");
}

static int passes(void (*test)(const Kind *, size_t), const Kind *kind, size_t size) {
    int status;
    const pid_t child = fork();
    if (!child) {
        alarm(PATIENCE_SECONDS);
        test(kind, size);
        _Exit(0);
    }
    CHECK(waitpid(child, &status, 0) == child);
    if (status) fprintf(stderr, "in %s %s of size %zu\n", kind->name, kind->variant, size);
    return !status;
}

/* Whether its size is only a number, which no array of the caller's has to match. */
static int takes_any_size(const Kind *kind) {
    void (*const works[])(Job *) = {population, dimensions, callbacks, constraints, objectives,
                                    neurons,    copies,     buffers,   recordings,  terms};
    for (size_t i = 0; i < LENGTH(works); i++)
        if (kind->work == works[i]) return 1;
    return 0;
}

int main(int argc, char **argv) {
    const size_t absurd[] = {1 << 23,         (1 << 24) + 1,    1 << 30,
                             (size_t)1 << 32, SIZE_MAX / 8 + 2, SIZE_MAX};
    int has_passed = 1;
    for (const Kind *kind = KINDS; kind < KINDS + LENGTH(KINDS); kind++) {
        if (argc > 1 && !is(argv[1], kind->name)) continue;
        has_passed &= passes(at_each_peak, kind, kind->large);
        has_passed &= passes(under_a_rising_cap, kind, kind->large);
        for (size_t i = 0; i < LENGTH(absurd) && takes_any_size(kind); i++)
            has_passed &= passes(at_an_absurd_size, kind, absurd[i]);
    }
    return !has_passed;
}
