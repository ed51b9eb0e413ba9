/*
 * Preloaded, this kills MPICH's rank 1 without warning while it writes its KILL_AT-th checkpoint,
 * and gives the other ranks time to finish theirs.
 */
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int fsync(int file) {
    static int saves;
    struct stat about;
    int is_save = !fstat(file, &about) && S_ISREG(about.st_mode);
    if (is_save && atoi(getenv("PMI_RANK")) == 1 && ++saves == atoi(getenv("KILL_AT"))) {
        usleep(200000);
        raise(SIGKILL);
    }
    return fdatasync(file);
}
