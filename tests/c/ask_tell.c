/* Asking and telling: waiting against having ended, bad results, and several threads. */
#include "check.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>

enum { POPULATION = 8, LENGTH = POPULATION * DIMENSIONS, THREADS = 4 };

static void waiting_differs_from_the_end(void) {
    zekit_optimizer *optimizer = search(box(DIMENSIONS), "de", 1, POPULATION, 0);
    uint64_t ids[POPULATION], spare, evaluations;
    double points[LENGTH], point[DIMENSIONS], values[POPULATION] = {NAN, 5, 4, 3, 2, 1, 6, 7};
    size_t count = 99;
    const char *stop = "";
    INVALID(zekit_optimizer_run(optimizer), "ask and tell");
    INVALID(zekit_optimizer_ask(optimizer, NULL, POPULATION, points, LENGTH, &count, NULL),
            "`ids`");
    INVALID(zekit_optimizer_ask(optimizer, ids, POPULATION, NULL, LENGTH, &count, NULL),
            "`points`");
    INVALID(zekit_optimizer_ask(optimizer, ids, POPULATION, points, 5, &count, NULL), "not 5");
    CHECK(count == 99);
    OK(zekit_optimizer_ask(optimizer, ids, POPULATION, points, LENGTH, &count, &stop));
    CHECK(count == POPULATION && !stop);
    OK(zekit_optimizer_tell(optimizer, ids + 1, POPULATION - 1, values + 1, POPULATION - 1, NULL,
                            0));
    OK(zekit_optimizer_ask(optimizer, &spare, 1, point, DIMENSIONS, &count, &stop));
    CHECK(count == 0 && !stop);

    uint64_t twice[] = {ids[0], ids[0]};
    INVALID(zekit_optimizer_tell(optimizer, twice, 2, values, 2, NULL, 0), "twice");
    INVALID(zekit_optimizer_tell(optimizer, ids, 2, values, 2, NULL, 0), "awaits");
    INVALID(zekit_optimizer_tell(optimizer, ids, 1, values, 2, NULL, 0), "not 2");
    INVALID(zekit_optimizer_tell(optimizer, ids, 1, values, 1, values, 1), "constraints");
    INVALID(zekit_optimizer_tell(optimizer, ids, 1, NULL, 1, NULL, 0), "`values`");
    OK(zekit_optimizer_tell(optimizer, NULL, 0, NULL, 0, NULL, 0));
    OK(zekit_optimizer_tell(optimizer, ids, 1, values, 1, NULL, 0));
    OK(zekit_optimizer_ask(optimizer, &spare, 1, point, DIMENSIONS, &count, &stop));
    CHECK(count == 0 && is(stop, "generations"));

    Best best;
    OK(zekit_optimizer_best(optimizer, best.x, DIMENSIONS, &best.value));
    OK(zekit_optimizer_progress(optimizer, NULL, &evaluations, NULL, NULL, NULL));
    CHECK(best.value == 1 && !memcmp(best.x, points + 5 * DIMENSIONS, sizeof best.x));
    CHECK(evaluations == POPULATION);

    OK(zekit_optimizer_reset(optimizer));
    OK(zekit_optimizer_cancel(optimizer));
    OK(zekit_optimizer_ask(optimizer, &spare, 1, point, DIMENSIONS, &count, &stop));
    CHECK(count == 0 && is(stop, "cancelled"));
    OK(zekit_optimizer_free(optimizer));

    optimizer = search(callback_problem(sphere, NULL), "de", 1, POPULATION, 0);
    INVALID(zekit_optimizer_ask(optimizer, &spare, 1, point, DIMENSIONS, NULL, NULL), "objective");
    OK(zekit_optimizer_free(optimizer));
}

static void *work(void *optimizer) {
    for (const char *stop = NULL; !stop;) {
        uint64_t ids[3];
        double points[3 * DIMENSIONS], values[3];
        size_t count;
        OK(zekit_optimizer_ask(optimizer, ids, 3, points, 3 * DIMENSIONS, &count, &stop));
        sched_yield();
        sphere(NULL, points, count, DIMENSIONS, values);
        OK(zekit_optimizer_tell(optimizer, ids, count, values, count, NULL, 0));
    }
    return NULL;
}

static void threads_get_the_result_of_a_callback(const char *algorithm) {
    zekit_optimizer *asked = search(box(DIMENSIONS), algorithm, 1, POPULATION, 20);
    zekit_optimizer *called = search(callback_problem(sphere, NULL), algorithm, 1, POPULATION, 20);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) CHECK(!pthread_create(&threads[i], NULL, work, asked));
    for (int i = 0; i < THREADS; i++) CHECK(!pthread_join(threads[i], NULL));
    Best best;
    OK(zekit_optimizer_best(asked, best.x, DIMENSIONS, &best.value));
    CHECK(same_bits(best, solve(called)));
    OK(zekit_optimizer_free(asked));
    OK(zekit_optimizer_free(called));
}

int main(void) {
    waiting_differs_from_the_end();
    for_each_algorithm(threads_get_the_result_of_a_callback);
}
