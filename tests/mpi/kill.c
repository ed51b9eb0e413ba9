/*
 * Preloaded, this kills a rank without warning just before its KILL_AT-th checkpoint takes its
 * name, while the other ranks go on to save theirs.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int rename(const char *from, const char *to) {
    static int saves;
    if (strstr(to, "-1-of-2-") && ++saves == atoi(getenv("KILL_AT"))) {
        usleep(200000);
        raise(SIGKILL);
    }
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
