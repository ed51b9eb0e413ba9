/* Eight threads do mixed work for a long time. Each result must be what that seed first gave, and
 * the process must not grow.
 *
 *   soak [SECONDS [DEVICE]]    by default 3 seconds, on the default device
 */
#define _GNU_SOURCE
#define DO OK
#include "jobs.h"

#include <dirent.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 8, SEEDS = 2, FEWEST_ROUNDS = 6, ROUND_SECONDS = 60, PATIENCE_SECONDS = 600 };

static const char *selector;
static zekit_device *shared_device;
static atomic_ulong jobs_begun;
static double round_end;

static void *zeros(size_t count, size_t size) {
    void *memory = calloc(count, size);
    CHECK(memory != NULL);
    return memory;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* --- Jobs that only a soak needs */

static void *cancel(void *optimizer) {
    OK(zekit_optimizer_cancel(optimizer));
    return NULL;
}

/* Wherever another thread's cancel falls, the run goes on to the same end, here through a file. */
static void cancelling(Job *job) {
    char path[] = "/tmp/zekit-soak-XXXXXX";
    pthread_t thread;
    zekit_problem *problem = rastrigin(job, 5);
    zekit_optimizer *first = optimizer_of(job, problem, job->size, 30),
                    *second = optimizer_of(job, problem, job->size, 30);
    OK(zekit_optimizer_run_until(first, 1, NULL));
    CHECK(!pthread_create(&thread, NULL, cancel, first));
    const zekit_status status = zekit_optimizer_run(first);
    CHECK(status == ZEKIT_OK || status == ZEKIT_CANCELLED);
    CHECK(!pthread_join(thread, NULL) && !close(mkstemp(path)));
    OK(zekit_optimizer_save_file(first, path));
    OK(zekit_optimizer_restore_file(second, path));
    CHECK(!unlink(path));
    OK(zekit_optimizer_free(first));
    conclude(job, problem, second);
}

static void mistakes(Job *job) {
    char text[256];
    zekit_problem *problem = rastrigin(job, job->size);
    zekit_optimizer *optimizer = optimizer_of(job, problem, 8, 2);
    zekit_network *network = cells(job, job->size, 1);
    zekit_module *module;
    fresh(job, text, "unknown%lu");
    FAILS(zekit_problem_add_constraint(problem, text), ZEKIT_INVALID_FORMULA, text);
    INVALID(zekit_optimizer_set(optimizer, text, 1), text);
    FAILS(zekit_optimizer_restore(optimizer, text, strlen(text)), ZEKIT_INVALID_CHECKPOINT, "");
    FAILS(zekit_optimizer_restore_file(optimizer, text), ZEKIT_FILE_FAILED, text);
    CHECK(zekit_module_new(job->device, "spirv", text, 16, NULL, &module) != ZEKIT_OK);
    INVALID(zekit_network_record(network, text, 1), text);
    OK(zekit_network_free(network));
    FAILS(zekit_network_step(network, 1), ZEKIT_INVALID_HANDLE, "");
    conclude(job, problem, optimizer);
}

static const Kind OWN_KINDS[] = {
    KIND(cancelling, "auto", 30, 0),
    KIND(cancelling, "de", 500, 0),
    KIND(cancelling, "nsga2", 30, 0),
    KIND(mistakes, "pso", 3, 0),
};

enum { KIND_COUNT = LENGTH(KINDS) + LENGTH(OWN_KINDS), JOB_COUNT = KIND_COUNT * SEEDS };
static uint64_t first_results[JOB_COUNT];

/* --- The work */

static zekit_device *open_device(void) {
    zekit_device *device;
    OK(selector ? zekit_device_open(selector, &device) : zekit_device_open_default(&device));
    return device;
}

/* Handles to a GPU share it. A CPU device can be a job's own, threads and all. */
static zekit_device *private_device(size_t threads) {
    const char *backend;
    zekit_device *device;
    OK(zekit_device_text(shared_device, "backend", &backend));
    if (!is(backend, "cpu")) return open_device();
    OK(zekit_device_open_cpu(threads, &device));
    return device;
}

static void do_next_job(void) {
    const unsigned long serial = jobs_begun++;
    const uint64_t random = serial * 0x9e3779b97f4a7c15 >> 24;
    const int is_first = serial < JOB_COUNT, is_private = !is_first && random % 5 == 0;
    const size_t index = is_first ? serial : random / 5 % JOB_COUNT, which = index / SEEDS;
    const Kind *kind = which < LENGTH(KINDS) ? KINDS + which : OWN_KINDS + (which - LENGTH(KINDS));
    Job job = {is_private ? private_device(1 + serial % 3) : shared_device,
               kind->variant,
               kind->small,
               index % SEEDS,
               serial,
               1};
    kind->work(&job);
    if (is_private) OK(zekit_device_free(job.device));
    if (is_first) first_results[index] = job.digest;
    if (job.digest == first_results[index]) return;
    fprintf(stderr, "job %lu, %s %s, has another result\n", serial, kind->name, kind->variant);
    _Exit(1);
}

static void *work(void *unused) {
    do do_next_job();
    while (now() < round_end);
    return unused;
}

/* --- What the process holds */

enum { RESIDENT, HEAP, TASKS, FILES, MAPPINGS, MEASURES };
static const char *const NAMES[MEASURES] = {"resident KiB", "heap KiB", "threads", "files",
                                            "mappings"};
/* What the allocator and the caches of kernels and stacks may add. Drivers' threads come and go. */
static const long SLACK[MEASURES] = {64 << 10, 4 << 10, 2, 0, 64};

static long entries(const char *path) {
    long count = 0;
    DIR *folder = opendir(path);
    CHECK(folder != NULL);
    for (struct dirent *entry; (entry = readdir(folder));) count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

static void measure(long held[MEASURES]) {
    FILE *memory = fopen("/proc/self/statm", "r"), *maps = fopen("/proc/self/maps", "r");
    CHECK(memory && maps && fscanf(memory, "%*s %ld", &held[RESIDENT]) == 1);
    held[RESIDENT] *= sysconf(_SC_PAGESIZE) >> 10;
    held[MAPPINGS] = 0;
    for (int letter; (letter = getc(maps)) != EOF;) held[MAPPINGS] += letter == '\n';
    fclose(memory), fclose(maps);
    const struct mallinfo2 heap = mallinfo2();
    held[HEAP] = (long)((heap.uordblks + heap.hblkhd) >> 10);
    held[TASKS] = entries("/proc/self/task");
    held[FILES] = entries("/proc/self/fd");
}

int main(int argc, char **argv) {
    const double seconds = argc > 1 ? atof(argv[1]) : 3;
    const int rounds = (int)fmax(FEWEST_ROUNDS, seconds / ROUND_SECONDS);
    struct {
        unsigned long jobs;
        long held[MEASURES];
    } *const after = zeros((size_t)rounds + 1, sizeof *after);
    /* What the allocator keeps of freed memory takes minutes to settle, so it keeps little. */
    if (seconds < FEWEST_ROUNDS * ROUND_SECONDS) mallopt(M_MMAP_THRESHOLD, 128 << 10);
    selector = argc > 2 ? argv[2] : NULL;
    shared_device = open_device();
    while (jobs_begun < JOB_COUNT) do_next_job();

    printf("%8s %10s", "seconds", "jobs");
    for (int i = 0; i < MEASURES; i++) printf(" %12s", NAMES[i]);
    const double start = now();
    for (int round = 1; round <= rounds; round++) {
        pthread_t threads[THREADS];
        alarm(ROUND_SECONDS + PATIENCE_SECONDS); /* Ends a process that hangs. */
        round_end = start + seconds * round / rounds;
        for (int i = 0; i < THREADS; i++) CHECK(!pthread_create(&threads[i], NULL, work, NULL));
        for (int i = 0; i < THREADS; i++) CHECK(!pthread_join(threads[i], NULL));
        after[round].jobs = jobs_begun;
        measure(after[round].held);
        printf("\n%8.1f %10lu", now() - start, (unsigned long)jobs_begun);
        for (int i = 0; i < MEASURES; i++) printf(" %12ld", after[round].held[i]);
        fflush(stdout);
    }
    puts("");

    int grew = 0;
    for (int i = 0; i < MEASURES; i++) {
        /* The first third is one of the work, since a busy machine may give little time at first.
         */
        long early = after[1].held[i], last = after[rounds].held[i];
        for (int round = 2; 3 * after[round].jobs <= jobs_begun; round++)
            if (after[round].held[i] > early) early = after[round].held[i];
        if (last <= early + SLACK[i]) continue;
        fprintf(stderr, "%s grew from %ld in the first third to %ld\n", NAMES[i], early, last);
        grew = 1;
    }
    OK(zekit_device_free(shared_device));
    free(after);
    return grew;
}
