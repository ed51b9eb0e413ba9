/* A save that is killed, or finds the disk full, leaves a whole checkpoint and no pile of drafts.
 */
#define _GNU_SOURCE
#define DO OK
#include "jobs.h"

#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KILLS = 25, SAVERS = 2, SIZE = 2000 };

static zekit_optimizer *optimizer;
static zekit_network *network;

static void *zeros(size_t count, size_t size) {
    return calloc(count, size);
}

/* Each moves on from what the file holds, and saves over it. */
static zekit_status save_optimizer(void) {
    uint64_t generation;
    OK(zekit_optimizer_progress(optimizer, &generation, NULL, NULL, NULL, NULL));
    OK(zekit_optimizer_run_until(optimizer, generation + 1, NULL));
    return zekit_optimizer_save_file(optimizer, "state");
}

static zekit_status save_network(void) {
    OK(zekit_network_step(network, 1));
    return zekit_network_save_file(network, "state");
}

/* Each opens the file, and says how far its run has come. */
static uint64_t open_optimizer(void) {
    uint64_t generation;
    OK(zekit_optimizer_restore_file(optimizer, "state"));
    OK(zekit_optimizer_progress(optimizer, &generation, NULL, NULL, NULL, NULL));
    return generation;
}

static uint64_t open_network(void) {
    uint64_t steps;
    OK(zekit_network_restore_file(network, "state"));
    OK(zekit_network_state(network, &steps, NULL, NULL, NULL));
    return steps;
}

static int drafts(void) {
    int count = 0;
    DIR *folder = opendir(".");
    for (struct dirent *entry; (entry = readdir(folder));) count += !!strstr(entry->d_name, ".tmp");
    closedir(folder);
    return count;
}

/* Saves for ever, unless one fails. Past a `limit` on files' sizes, the system kills it. */
static pid_t start_saver(zekit_status (*save)(void), rlim_t limit) {
    const pid_t child = fork();
    if (child) return child;
    alarm(60);
    CHECK(!setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}));
    CHECK(!limit || !setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, limit}));
    for (;;) OK(save());
}

static void await_death(pid_t child, int signal) {
    int status;
    CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == signal);
}

static void survive(zekit_status (*save)(void), uint64_t (*open)(void)) {
    OK(save());
    const uint64_t first = open();

    /* Death at chosen bytes of the file. */
    for (rlim_t limit = 1; limit < 8 * SIZE; limit *= 5) {
        await_death(start_saver(save, limit), SIGXFSZ);
        CHECK(open() == first && drafts() == 1);
    }

    /* A full disk. */
    struct rlimit usual;
    CHECK(!getrlimit(RLIMIT_FSIZE, &usual) && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    CHECK(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){SIZE, usual.rlim_max}));
    const zekit_status status = save();
    CHECK(!setrlimit(RLIMIT_FSIZE, &usual) && signal(SIGXFSZ, SIG_DFL) != SIG_ERR);
    FAILS(status, ZEKIT_FILE_FAILED, "cannot write state");
    CHECK(open() == first && drafts() == 0);

    /* One descriptor is enough for a save. */
    const int spare = dup(STDERR_FILENO);
    CHECK(spare >= 0 && !close(spare) && !getrlimit(RLIMIT_NOFILE, &usual));
    CHECK(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)spare + 1, usual.rlim_max}));
    OK(save());
    CHECK(!setrlimit(RLIMIT_NOFILE, &usual) && open() > first && drafts() == 0);

    /* Death at any moment, of savers that race each other. */
    for (unsigned round = 0; round < KILLS; round++) {
        pid_t savers[SAVERS];
        for (int i = 0; i < SAVERS; i++) savers[i] = start_saver(save, 0);
        usleep(400 * round);
        for (int i = 0; i < SAVERS; i++) kill(savers[i], SIGKILL);
        for (int i = 0; i < SAVERS; i++) await_death(savers[i], SIGKILL);
        /* A saver also passes over a draft that the other is removing. */
        CHECK(open() >= first && drafts() <= 2 * SAVERS);
    }
    CHECK(!system("rm -f state .zekit-*.tmp"));
}

int main(void) {
    char folder[] = "/tmp/zekit-crashes-XXXXXX";
    Job job = {NULL, "de", SIZE, 1, 0, 1};
    CHECK(mkdtemp(folder) && !chdir(folder));
    OK(zekit_device_open_cpu(1, &job.device));
    optimizer = optimizer_of(&job, rastrigin(&job, 3), SIZE, 1000000);
    network = cells(&job, SIZE, 1);
    survive(save_optimizer, open_optimizer);
    survive(save_network, open_network);
    CHECK(!rmdir(folder));
}
