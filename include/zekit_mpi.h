/*
 * zekit over MPI: a ring of islands, one for each rank.              SPDX-License-Identifier: MIT
 *
 * This is plain C99 over zekit.h, so it fits whichever MPI you compile it with.
 *
 *     zekit_ring ring = zekit_ring_on(MPI_COMM_WORLD);
 *     ring.checkpoints = "run";
 *     if (zekit_ring_open_device(&ring, &device)) puts(ring.error);
 *     ... make the problem and an optimizer on that device, with a budget ...
 *     if (zekit_ring_run(&ring, problem, optimizer)) puts(ring.error);
 *     if (zekit_ring_front(&ring, problem, optimizer, &front)) puts(ring.error);
 *
 * Every rank makes each call. If it fails on one rank, it returns that status on all, with the
 * cause in `error`. A new handle is then NULL. A failure of MPI itself goes to the communicator's
 * error handler.
 */
#ifndef ZEKIT_MPI_H
#define ZEKIT_MPI_H

#include <errno.h>
#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "zekit.h"

/* The settings, which must be the same on all ranks, and what the last call reported. */
typedef struct zekit_ring {
    MPI_Comm comm;
    /* Generations between migrations, and the most points that go to the next rank in each. */
    uint64_t interval;
    size_t migrants;
    /* Replaces the optimizers' own: rank r of n searches with the seed `seed * n + r`. */
    uint32_t seed;
    /* What the names of checkpoint files begin with, or NULL for none. */
    const char *checkpoints;
    /* The least time between checkpoints. One is always saved at the end. */
    double checkpoint_seconds;

    /* The migration that zekit_ring_run resumed from, or 0. */
    uint64_t resumed;
    char error[1024];
} zekit_ring;

/* A ring of the communicator's ranks, with the default settings. */
static inline zekit_ring zekit_ring_on(MPI_Comm comm) {
    zekit_ring ring;
    memset(&ring, 0, sizeof ring);
    ring.comm = comm;
    ring.interval = 50;
    ring.migrants = 4;
    ring.checkpoint_seconds = 60;
    return ring;
}

/*
 * Opens this rank's device. The ranks of a machine take its GPUs in turn, or without any share out
 * its cores. ZEKIT_DEVICE may name a back end for them to share, or with an index one device for
 * all.
 */
static inline zekit_status zekit_ring_open_device(zekit_ring *ring, zekit_device **device);

/*
 * Runs every rank's optimizer for `problem` until all have ended, or one has reached its target. It
 * first resumes from the latest checkpoint that all ranks have. An island that has ended goes on
 * sending its best points.
 *
 * ZEKIT_CANCELLED: a rank's run was cancelled. Another call carries on.
 * ZEKIT_INVALID_CHECKPOINT: a rank's files are damaged, lost or of another problem.
 */
static inline zekit_status zekit_ring_run(zekit_ring *ring, const zekit_problem *problem,
                                          zekit_optimizer *optimizer);

/*
 * Gives every rank the front of all islands together, which with one objective has just the best
 * point. zekit_front_info says whether it is feasible.
 *
 * ZEKIT_NO_VALID_POINT: no island has a point.
 */
static inline zekit_status zekit_ring_front(zekit_ring *ring, const zekit_problem *problem,
                                            const zekit_optimizer *optimizer, zekit_front **front);

/* The rest is the implementation. Names that end in an underscore are private. */

/* One call on one rank. After a failure it still takes part in whatever the others wait for. */
typedef struct {
    zekit_ring *ring;
    /* A duplicate, so that no message meets one of the caller's. */
    MPI_Comm comm;
    int rank, size;
    zekit_status status;
} zekit_island_;

static inline zekit_island_ zekit_island_begin_(zekit_ring *ring) {
    zekit_island_ island = {ring, MPI_COMM_NULL, 0, 1, ZEKIT_OK};
    MPI_Comm_dup(ring->comm, &island.comm);
    MPI_Comm_rank(island.comm, &island.rank);
    MPI_Comm_size(island.comm, &island.size);
    ring->error[0] = 0;
    return island;
}

/* Keeps the first failure, and says whether there is none. */
static inline int zekit_island_note_(zekit_island_ *island, zekit_status status, const char *why) {
    if (status && !island->status) {
        island->status = status;
        snprintf(island->ring->error, sizeof island->ring->error, "rank %d: %.1000s", island->rank,
                 why);
    }
    return !island->status;
}

static inline int zekit_island_try_(zekit_island_ *island, zekit_status status) {
    return zekit_island_note_(island, status, zekit_last_error());
}

static inline void *zekit_island_allocate_(zekit_island_ *island, size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) zekit_island_note_(island, ZEKIT_OUT_OF_MEMORY, "there is no memory for messages");
    return memory;
}

/* Makes the first rank's failure that of all, and says whether there is none. */
static inline int zekit_island_agree_(zekit_island_ *island) {
    int own = island->status ? island->rank : island->size, first, status = (int)island->status;
    MPI_Allreduce(&own, &first, 1, MPI_INT, MPI_MIN, island->comm);
    if (first == island->size) return 1;
    MPI_Bcast(&status, 1, MPI_INT, first, island->comm);
    MPI_Bcast(island->ring->error, sizeof island->ring->error, MPI_CHAR, first, island->comm);
    island->status = (zekit_status)status;
    return 0;
}

static inline zekit_status zekit_island_end_(zekit_island_ *island) {
    if (!island->status) island->ring->error[0] = 0;
    MPI_Comm_free(&island->comm);
    return island->status;
}

/* Whether a selector such as "cuda:1" is of the back end, if one is named. */
static inline int zekit_is_of_(const char *selector, const char *backend) {
    size_t length = strlen(backend);
    return !length || (!strncmp(selector, backend, length) && selector[length] == ':');
}

/* The selector of the GPU for a machine's `place`th rank, or NULL if there is none. */
static inline const char *zekit_gpu_for_(const char *backend, size_t place) {
    zekit_status (*info)(size_t, const char **, const char **) =
        *backend ? zekit_route_info : zekit_device_info;
    size_t count = 0, gpus = 0;
    const char *selector;
    if (!strcmp(backend, "cpu") || (*backend ? zekit_route_count : zekit_device_count)(&count))
        return NULL;
    /* What is listed after the CPU is only another driver for it. */
    for (size_t i = 0; i < count && !info(i, &selector, NULL) && strncmp(selector, "cpu", 3); i++)
        if (zekit_is_of_(selector, backend)) gpus++;
    for (size_t i = 0, seen = 0; i < count && gpus; i++)
        if (!info(i, &selector, NULL) && zekit_is_of_(selector, backend) && seen++ == place % gpus)
            return selector;
    return NULL;
}

static inline zekit_status zekit_open_share_of_cpu_(size_t ranks, zekit_device **device) {
    zekit_device *whole;
    uint64_t cores = 1;
    zekit_status status = zekit_device_open_cpu(0, &whole);
    if (status) return status;
    zekit_device_number(whole, "compute_units", &cores);
    zekit_device_free(whole);
    /* ZEKIT_THREADS is already one process's share. */
    const char *threads = getenv("ZEKIT_THREADS");
    if (threads && *threads) ranks = 1;
    return zekit_device_open_cpu(cores > ranks ? (size_t)cores / ranks : 1, device);
}

static inline zekit_status zekit_ring_open_device(zekit_ring *ring, zekit_device **device) {
    zekit_island_ island = zekit_island_begin_(ring);
    MPI_Comm machine;
    int place, ranks;
    MPI_Comm_split_type(island.comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place);
    MPI_Comm_size(machine, &ranks);
    MPI_Comm_free(&machine);

    const char *named = getenv("ZEKIT_DEVICE"), *backend = named ? named : "";
    const char *gpu = strchr(backend, ':') ? NULL : zekit_gpu_for_(backend, (size_t)place);
    zekit_device *own = NULL;
    if (!device) {
        zekit_island_note_(&island, ZEKIT_INVALID_ARGUMENT, "`device` is NULL");
    } else if (!gpu && (!*backend || !strncmp(backend, "cpu", 3))) {
        zekit_island_try_(&island, zekit_open_share_of_cpu_((size_t)ranks, &own));
    } else {
        zekit_island_try_(&island, zekit_device_open(gpu ? gpu : backend, &own));
    }
    if (!zekit_island_agree_(&island)) zekit_device_free(own);
    if (device) *device = island.status ? NULL : own;
    return zekit_island_end_(&island);
}

/*
 * A rank writes two files in turn. No rank passes a checkpoint until all have saved it, so whenever
 * the job is killed, one of each rank's files belongs to the same migration.
 */
static inline const char *zekit_island_file_(zekit_island_ *island, int slot,
                                             char path[FILENAME_MAX]) {
    int length = snprintf(path, FILENAME_MAX, "%s-%d-of-%d-%c.safetensors",
                          island->ring->checkpoints, island->rank, island->size, 'a' + slot);
    if (length < 0 || length >= FILENAME_MAX)
        zekit_island_note_(island, ZEKIT_INVALID_ARGUMENT, "`checkpoints` is too long");
    return path;
}

/* Restores a file, and returns its count of migrations, or -1 if there is no such file. */
static inline int64_t zekit_island_load_(zekit_island_ *island, zekit_optimizer *optimizer,
                                         int slot) {
    char path[FILENAME_MAX];
    uint64_t migrations = 0;
    FILE *file = fopen(zekit_island_file_(island, slot, path), "rb");
    if (!file && errno == ENOENT) return -1;
    if (file) fclose(file);
    if (!island->status && zekit_island_try_(island, zekit_optimizer_restore_file(optimizer, path)))
        zekit_optimizer_migrations(optimizer, &migrations);
    return (int64_t)migrations;
}

/* Goes back to the latest state that all ranks have, and returns the slot to write next. */
static inline int zekit_island_resume_(zekit_island_ *island, zekit_optimizer *optimizer) {
    int64_t held[2], common = INT64_MAX;
    for (int slot = 0; slot < 2; slot++) held[slot] = zekit_island_load_(island, optimizer, slot);
    if (!zekit_island_agree_(island)) return 0;
    for (int is_settled = 0; !is_settled;) {
        int64_t offer = -1, bar = common;
        for (int slot = 0; slot < 2; slot++)
            if (held[slot] <= bar && held[slot] > offer) offer = held[slot];
        MPI_Allreduce(&offer, &common, 1, MPI_INT64_T, MPI_MIN, island->comm);
        is_settled = common == bar;
    }
    int slot = held[1] == common;
    if (common >= 0) {
        island->ring->resumed = (uint64_t)zekit_island_load_(island, optimizer, slot);
    } else if (held[1] >= 0) {
        /* A second file is written only once every rank has a first. */
        zekit_island_note_(
            island, ZEKIT_INVALID_CHECKPOINT,
            "the ranks have no checkpoint in common: bring back the missing files, or "
            "remove them all to start again");
    } else if (held[0] >= 0) {
        zekit_island_try_(island, zekit_optimizer_reset(optimizer));
    }
    return common >= 0 && !slot;
}

/*
 * What to add to the count of migrations to get the intervals that have passed. It is 0 unless the
 * run began with another interval, or outside a ring.
 */
static inline int64_t zekit_island_lead_(zekit_island_ *island, const zekit_optimizer *optimizer) {
    uint64_t own = 0, generations, migrations = 0, interval = island->ring->interval;
    zekit_optimizer_progress(optimizer, &own, NULL, NULL, NULL, NULL);
    zekit_optimizer_migrations(optimizer, &migrations);
    MPI_Allreduce(&own, &generations, 1, MPI_UINT64_T, MPI_MAX, island->comm);
    /* A run that ended just at a meeting has yet to migrate there. */
    if (generations == (migrations + 1) * interval) return 0;
    return (int64_t)(generations / interval) - (int64_t)migrations;
}

static inline void zekit_island_check_(zekit_island_ *island, size_t dimensions) {
    const zekit_ring *ring = island->ring;
    uint64_t own[4] = {ring->interval, ring->migrants, dimensions, ring->checkpoints != NULL},
             first[4];
    memcpy(first, own, sizeof own);
    MPI_Bcast(first, 4, MPI_UINT64_T, 0, island->comm);
    const char *fault = NULL;
    if (!ring->interval) fault = "`interval` must be at least 1";
    if (dimensions && ring->migrants > INT_MAX / dimensions)
        fault = "`migrants` is too many for one message";
    if (memcmp(first, own, sizeof own))
        fault = "the ring's settings or the problem's size differ from rank 0's";
    if (fault) zekit_island_note_(island, ZEKIT_INVALID_ARGUMENT, fault);
}

/* Passes points to the next rank. `room` holds two messages. */
static inline void zekit_island_migrate_(zekit_island_ *island, zekit_optimizer *optimizer,
                                         size_t dimensions, double *room, int has_ended) {
    size_t most = island->size > 1 ? island->ring->migrants : 0, length = most * dimensions,
           count = 0;
    int next = (island->rank + 1) % island->size,
        previous = (island->rank + island->size - 1) % island->size, received;
    MPI_Status message;
    zekit_island_try_(island, zekit_optimizer_send_migrants(optimizer, most, room, length, &count));
    MPI_Sendrecv(room, (int)(count * dimensions), MPI_DOUBLE, next, 0, room + length, (int)length,
                 MPI_DOUBLE, previous, 0, island->comm, &message);
    MPI_Get_count(&message, MPI_DOUBLE, &received);
    if (!island->status)
        zekit_island_try_(island, zekit_optimizer_receive_migrants(
                                      optimizer, room + length, has_ended ? 0 : (size_t)received));
}

static inline zekit_status zekit_ring_run(zekit_ring *ring, const zekit_problem *problem,
                                          zekit_optimizer *optimizer) {
    enum { IS_RUNNING, IS_ON_TARGET, IS_SAVE_DUE, FLAGS };
    zekit_island_ island = zekit_island_begin_(ring);
    size_t dimensions = 0;
    double *room = NULL, seed = (double)ring->seed * island.size + island.rank,
           saved_at = MPI_Wtime();
    int slot = 0;
    ring->resumed = 0;
    zekit_island_try_(&island, zekit_problem_dimensions(problem, &dimensions));
    zekit_island_check_(&island, dimensions);
    if (zekit_island_try_(&island, zekit_optimizer_set(optimizer, "seed", seed)))
        room = (double *)zekit_island_allocate_(&island, ring->migrants * dimensions,
                                                2 * sizeof *room);
    if (zekit_island_agree_(&island) && ring->checkpoints)
        slot = zekit_island_resume_(&island, optimizer);
    int64_t lead = zekit_island_agree_(&island) ? zekit_island_lead_(&island, optimizer) : 0;

    for (int is_over = 0; zekit_island_agree_(&island) && !is_over;) {
        const char *stop = NULL;
        uint64_t migrations = 0;
        zekit_optimizer_migrations(optimizer, &migrations);
        uint64_t meeting = (uint64_t)((int64_t)migrations + lead + 1) * ring->interval;
        zekit_island_try_(&island, zekit_optimizer_run_until(optimizer, meeting, &stop));
        if (stop && !strcmp(stop, "cancelled"))
            zekit_island_note_(&island, ZEKIT_CANCELLED, "the run was cancelled");
        if (!zekit_island_agree_(&island)) break;

        /* The clock decides only when to save, which changes no result. */
        int own[FLAGS] = {!stop, stop && !strcmp(stop, "target"),
                          MPI_Wtime() - saved_at >= ring->checkpoint_seconds},
            any[FLAGS];
        MPI_Allreduce(own, any, FLAGS, MPI_INT, MPI_MAX, island.comm);
        is_over = any[IS_ON_TARGET] || !any[IS_RUNNING];
        if (!is_over) zekit_island_migrate_(&island, optimizer, dimensions, room, stop != NULL);
        if (ring->checkpoints && (is_over || any[IS_SAVE_DUE]) && !island.status) {
            char path[FILENAME_MAX];
            zekit_island_try_(&island, zekit_optimizer_save_file(
                                           optimizer, zekit_island_file_(&island, slot, path)));
            slot = !slot;
            saved_at = MPI_Wtime();
        }
    }
    free(room);
    return zekit_island_end_(&island);
}

static inline zekit_status zekit_ring_front(zekit_ring *ring, const zekit_problem *problem,
                                            const zekit_optimizer *optimizer, zekit_front **front) {
    zekit_island_ island = zekit_island_begin_(ring);
    zekit_front *own = NULL, *merged = NULL;
    /* Of a row of coordinates, of values, and of a violation. */
    size_t widths[3] = {0, 0, 1}, count = 0;
    double violation = 0, *arrays[3] = {NULL, NULL, NULL};
    zekit_island_try_(&island, zekit_problem_dimensions(problem, &widths[0]));
    zekit_island_try_(&island, zekit_problem_objective_count(problem, &widths[1]));
    if (!front) zekit_island_note_(&island, ZEKIT_INVALID_ARGUMENT, "`front` is NULL");
    zekit_status status = zekit_optimizer_front(optimizer, &own);
    if (status != ZEKIT_NO_VALID_POINT && zekit_island_try_(&island, status))
        zekit_front_info(own, &count, &violation);

    uint64_t rows = count, total;
    MPI_Allreduce(&rows, &total, 1, MPI_UINT64_T, MPI_SUM, island.comm);
    int *counts = (int *)zekit_island_allocate_(&island, (size_t)island.size, 2 * sizeof *counts);
    for (int i = 0; i < 3; i++) {
        if (total * widths[i] > INT_MAX)
            zekit_island_note_(&island, ZEKIT_UNSUPPORTED,
                               "the fronts are too large for one message");
        if (!island.status)
            arrays[i] = (double *)zekit_island_allocate_(
                &island, (size_t)(total + rows) * widths[i], sizeof(double));
    }
    /* Each array has this rank's rows after those of all. */
    if (own && !island.status) {
        zekit_island_try_(&island,
                          zekit_front_read(own, arrays[0] + total * widths[0], count * widths[0],
                                           arrays[1] + total * widths[1], count * widths[1]));
        for (size_t row = 0; row < count; row++) arrays[2][total + row] = violation;
    }
    if (zekit_island_agree_(&island)) {
        for (int i = 0, *starts = counts + island.size; i < 3; i++) {
            int length = (int)(count * widths[i]);
            MPI_Allgather(&length, 1, MPI_INT, counts, 1, MPI_INT, island.comm);
            for (int rank = 1; rank < island.size; rank++)
                starts[rank] = starts[rank - 1] + counts[rank - 1];
            MPI_Allgatherv(arrays[i] + total * widths[i], length, MPI_DOUBLE, arrays[i], counts,
                           starts, MPI_DOUBLE, island.comm);
        }
        count = (size_t)total;
        zekit_island_try_(&island, zekit_optimizer_merge_fronts(
                                       optimizer, arrays[0], count * widths[0], arrays[1],
                                       count * widths[1], arrays[2], count, &merged));
        if (!zekit_island_agree_(&island)) zekit_front_free(merged);
    }
    if (front) *front = island.status ? NULL : merged;
    for (int i = 0; i < 3; i++) free(arrays[i]);
    free(counts);
    zekit_front_free(own);
    return zekit_island_end_(&island);
}

#endif
