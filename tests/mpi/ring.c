/* zekit_mpi.h on two ranks or more, in an empty folder, against the same ring in one process. */
#define _POSIX_C_SOURCE 200809L
#include <time.h>
#include <zekit_mpi.h>

#include "../c/check.h"

enum { INTERVAL = 4, MIGRANTS = 3, MOST_RANKS = 8, ROOM = 4096 };

static int rank, size;

typedef struct {
    double x[ROOM], values[ROOM];
} Answer;

static zekit_ring small_ring(const char *checkpoints) {
    zekit_ring ring = zekit_ring_on(MPI_COMM_WORLD);
    ring.interval = INTERVAL;
    ring.migrants = MIGRANTS;
    ring.seed = 5;
    ring.checkpoints = checkpoints;
    ring.checkpoint_seconds = 0;
    return ring;
}

static zekit_problem *problem_for(const char *algorithm) {
    zekit_problem *problem = formula_problem(DIMENSIONS, RASTRIGIN);
    if (is(algorithm, "nsga2")) OK(zekit_problem_add_objective(problem, "sum((x - 2)^2)"));
    return problem;
}

/* Islands end at different times. */
static zekit_optimizer *island(const char *algorithm, int place) {
    return search(problem_for(algorithm), algorithm, 1, 16, 22 + 9 * place);
}

/* Frees the front. */
static Answer answer_of(zekit_front *front, size_t objectives) {
    Answer answer = {{0}, {0}};
    size_t count;
    OK(zekit_front_info(front, &count, NULL));
    CHECK(count * DIMENSIONS <= ROOM);
    OK(zekit_front_read(front, answer.x, count * DIMENSIONS, answer.values, count * objectives));
    OK(zekit_front_free(front));
    return answer;
}

static Answer in_one_process(const char *algorithm) {
    zekit_optimizer *islands[MOST_RANKS];
    for (int i = 0; i < size; i++) {
        islands[i] = island(algorithm, i);
        OK(zekit_optimizer_set(islands[i], "seed", 5 * size + i));
    }
    const char *stops[MOST_RANKS] = {NULL};
    for (uint64_t generation = INTERVAL; !stops[size - 1]; generation += INTERVAL) {
        double points[MOST_RANKS][MIGRANTS * DIMENSIONS];
        size_t counts[MOST_RANKS];
        for (int i = 0; i < size; i++) {
            OK(zekit_optimizer_run_until(islands[i], generation, &stops[i]));
            OK(zekit_optimizer_send_migrants(islands[i], MIGRANTS, points[i], MIGRANTS * DIMENSIONS,
                                             &counts[i]));
        }
        for (int i = 0; i < size; i++)
            OK(zekit_optimizer_receive_migrants(islands[(i + 1) % size], points[i],
                                                counts[i] * DIMENSIONS));
    }
    static double x[ROOM], values[ROOM], violations[ROOM];
    size_t total = 0, count, objectives = is(algorithm, "nsga2") ? 2 : 1;
    zekit_front *front;
    for (int i = 0; i < size; i++, total += count) {
        OK(zekit_optimizer_front(islands[i], &front));
        OK(zekit_front_info(front, &count, NULL));
        OK(zekit_front_read(front, x + total * DIMENSIONS, count * DIMENSIONS,
                            values + total * objectives, count * objectives));
        OK(zekit_front_free(front));
    }
    OK(zekit_optimizer_merge_fronts(islands[0], x, total * DIMENSIONS, values, total * objectives,
                                    violations, total, &front));
    for (int i = 0; i < size; i++) OK(zekit_optimizer_free(islands[i]));
    return answer_of(front, objectives);
}

/* Delays a rank now and then, and cancels once `*last` migrations have been made. */
static int32_t meddle(void *last, zekit_optimizer *optimizer) {
    uint64_t migrations;
    OK(zekit_optimizer_migrations(optimizer, &migrations));
    if ((int)migrations % size == rank) nanosleep(&(struct timespec){0, 3000000}, NULL);
    return rank == 1 && migrations == *(uint64_t *)last;
}

/* Runs new islands. If that succeeds, they must have the expected answer. */
static zekit_status run(zekit_ring *ring, const char *algorithm, uint64_t last) {
    zekit_problem *problem = problem_for(algorithm);
    zekit_optimizer *optimizer = island(algorithm, rank);
    OK(zekit_optimizer_set_progress_callback(optimizer, meddle, &last));
    zekit_status status = zekit_ring_run(ring, problem, optimizer);
    if (!status) {
        zekit_front *front;
        OK(zekit_ring_front(ring, problem, optimizer, &front));
        Answer found = answer_of(front, is(algorithm, "nsga2") ? 2 : 1),
               expected = in_one_process(algorithm);
        CHECK(!memcmp(&found, &expected, sizeof found));
    }
    OK(zekit_optimizer_free(optimizer));
    OK(zekit_problem_free(problem));
    return status;
}

static const char *file(const char *prefix, char slot) {
    static char path[64];
    snprintf(path, sizeof path, "%s-%d-of-%d-%c.safetensors", prefix, rank, size, slot);
    return path;
}

static void agrees_and_resumes(const char *algorithm) {
    zekit_ring plain = small_ring(NULL), saved = small_ring(algorithm);
    OK(run(&plain, algorithm, UINT64_MAX));
    CHECK(run(&saved, algorithm, 4) == ZEKIT_CANCELLED);
    CHECK(is(saved.error, "rank 1: the run was cancelled"));
    /* As if one rank had died before it saved the fourth migration. */
    if (rank == 0) CHECK(!remove(file(algorithm, 'b')));
    OK(run(&saved, algorithm, UINT64_MAX));
    CHECK(saved.resumed == 3);
    OK(run(&saved, algorithm, UINT64_MAX));
    CHECK(saved.resumed > 4);
}

/* After four migrations, by generation 16, the rest come at each multiple of the new interval. */
static void a_resumed_run_keeps_to_another_interval(const char *checkpoints, uint64_t interval) {
    zekit_ring ring = small_ring(checkpoints);
    CHECK(run(&ring, "de", 4) == ZEKIT_CANCELLED);
    zekit_problem *problem = problem_for("de");
    zekit_optimizer *optimizer = island("de", rank);
    uint64_t migrations, last = 22 + 9 * ((uint64_t)size - 1);
    ring.interval = interval;
    OK(zekit_ring_run(&ring, problem, optimizer));
    OK(zekit_optimizer_migrations(optimizer, &migrations));
    CHECK(ring.resumed == 4 && migrations == 4 + (last - 1) / interval - 16 / interval);
    OK(zekit_optimizer_free(optimizer));
    OK(zekit_problem_free(problem));
}

static void lost_and_damaged_files(void) {
    zekit_ring ring = small_ring("lost");
    CHECK(run(&ring, "de", 1) == ZEKIT_CANCELLED);
    if (rank == 1) CHECK(!remove(file("lost", 'a')));
    OK(run(&ring, "de", UINT64_MAX));
    CHECK(ring.resumed == 0);
    CHECK(run(&ring, "pso", UINT64_MAX) == ZEKIT_INVALID_CHECKPOINT);

    if (rank == 1) CHECK(!fclose(fopen(file("lost", 'a'), "w")));
    CHECK(run(&ring, "de", UINT64_MAX) == ZEKIT_INVALID_CHECKPOINT &&
          strstr(ring.error, "rank 1: "));
    if (rank == 1) CHECK(!remove(file("lost", 'a')) && !remove(file("lost", 'b')));
    CHECK(run(&ring, "de", UINT64_MAX) == ZEKIT_INVALID_CHECKPOINT &&
          strstr(ring.error, "in common"));

    ring.checkpoints = rank == 1 ? "no/such/folder" : "unwritten";
    CHECK(run(&ring, "de", UINT64_MAX) && strstr(ring.error, "no/such/folder"));
}

static void bad_settings_fail_on_every_rank(void) {
    zekit_ring ring = small_ring(NULL);
    ring.interval = 0;
    CHECK(run(&ring, "de", 0) == ZEKIT_INVALID_ARGUMENT && strstr(ring.error, "`interval`"));
    ring.interval = 1 + (rank == 1);
    CHECK(run(&ring, "de", 0) == ZEKIT_INVALID_ARGUMENT &&
          strstr(ring.error, "rank 1: the ring's"));
    ring.interval = 1;
    ring.migrants = SIZE_MAX;
    CHECK(run(&ring, "de", 0) == ZEKIT_INVALID_ARGUMENT && strstr(ring.error, "`migrants`"));
    CHECK(zekit_ring_run(&ring, NULL, NULL) == ZEKIT_INVALID_HANDLE);
}

static void one_target_ends_all_and_an_island_may_have_no_point(void) {
    zekit_ring ring = small_ring(NULL);
    zekit_problem *problem = box(DIMENSIONS);
    zekit_optimizer *optimizer = search(
        formula_problem(DIMENSIONS, rank ? "sum(x^2)" : "sqrt(-1 - sum(x^2))"), "de", 1, 16, 1e9);
    zekit_front *front;
    CHECK(zekit_ring_front(&ring, problem, optimizer, &front) == ZEKIT_NO_VALID_POINT);
    OK(zekit_optimizer_set(optimizer, "target", 0.5));
    OK(zekit_ring_run(&ring, problem, optimizer));
    OK(zekit_ring_front(&ring, problem, optimizer, &front));
    CHECK(answer_of(front, 1).values[0] <= 0.5);
    OK(zekit_optimizer_free(optimizer));
    OK(zekit_problem_free(problem));
}

static void ranks_share_out_the_cores(void) {
    zekit_ring ring = small_ring(NULL);
    zekit_device *devices[2];
    uint64_t threads[2];
    CHECK(!setenv("ZEKIT_DEVICE", "cpu", 1) && !unsetenv("ZEKIT_THREADS"));
    OK(zekit_ring_open_device(&ring, &devices[0]));
    OK(zekit_device_open_cpu(0, &devices[1]));
    for (int i = 0; i < 2; i++) {
        OK(zekit_device_number(devices[i], "compute_units", &threads[i]));
        OK(zekit_device_free(devices[i]));
    }
    CHECK(threads[0] == (threads[1] < (uint64_t)size ? 1 : threads[1] / (uint64_t)size));
    if (rank == 1) CHECK(!setenv("ZEKIT_DEVICE", "abacus:3", 1));
    CHECK(zekit_ring_open_device(&ring, devices) && strstr(ring.error, "abacus"));
}

int main(int count, char **arguments) {
    int threads;
    MPI_Init_thread(&count, &arguments, MPI_THREAD_FUNNELED, &threads);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    CHECK(size > 1 && size <= MOST_RANKS);
    const char *const algorithms[] = {"firefly", "auto", "nsga2"};
    for (int i = 0; i < 3; i++) agrees_and_resumes(algorithms[i]);
    a_resumed_run_keeps_to_another_interval("shorter", 2);
    a_resumed_run_keeps_to_another_interval("longer", 7);
    lost_and_damaged_files();
    bad_settings_fail_on_every_rank();
    one_target_ends_all_and_an_island_may_have_no_point();
    ranks_share_out_the_cores();
    return MPI_Finalize();
}
