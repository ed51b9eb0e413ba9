/* A callback for one point: its threads, their floating-point mode, and calls back into zekit. */
#include "check.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { THREADS = 4, POPULATION = 8 };

typedef struct {
    zekit_optimizer *optimizer;
    /* The first calls wait until so many have begun, which takes as many threads. */
    int together;
    int rounding, stop_at;
    atomic_int calls, inside;
} Meeting;

static int32_t meet(void *user_data, const double *x, size_t dimensions, double *values,
                    size_t objective_count, double *constraints, size_t constraint_count) {
    Meeting *meeting = user_data;
    CHECK(dimensions == DIMENSIONS && objective_count == 1 && isnan(*values));
    CHECK(!constraints && !constraint_count);
    CHECK(++meeting->inside <= meeting->together);
    int call = ++meeting->calls;
    while (meeting->calls < meeting->together) sched_yield();

    zekit_checkpoint *checkpoint;
    OK(zekit_optimizer_progress(meeting->optimizer, NULL, NULL, NULL, NULL, NULL));
    OK(zekit_optimizer_history_count(meeting->optimizer, NULL));
    CHECK(zekit_optimizer_run(meeting->optimizer) == ZEKIT_BUSY);
    CHECK(zekit_optimizer_save(meeting->optimizer, &checkpoint, NULL, NULL) == ZEKIT_BUSY);
    CHECK(zekit_optimizer_tell(meeting->optimizer, NULL, 0, NULL, 0, NULL, 0) == ZEKIT_BUSY);

    volatile double one = 1;
    CHECK((one + 0x1p-80 > 1) == (meeting->rounding == FE_UPWARD));
    if (x[0] < 4) *values = sum_of_squares(x, dimensions);
    meeting->inside--;
    return call == meeting->stop_at;
}

static void prepare(Meeting *meeting, const char *algorithm) {
    zekit_problem *problem = box(DIMENSIONS);
    OK(zekit_problem_add_point_callback(problem, (size_t)meeting->together, meet, meeting));
    meeting->optimizer = search(problem, algorithm, 1, POPULATION, 10);
}

static void threads_change_no_result(const char *algorithm) {
    Meeting alone = {.together = 1}, crowd = {.together = THREADS};
    prepare(&alone, algorithm);
    prepare(&crowd, algorithm);
    CHECK(same_bits(solve(alone.optimizer), solve(crowd.optimizer)) && alone.calls == crowd.calls);
    OK(zekit_optimizer_free(alone.optimizer));
    OK(zekit_optimizer_free(crowd.optimizer));
}

static void every_thread_has_the_mode_of_the_run(void) {
    Meeting meeting = {.together = THREADS, .rounding = FE_UPWARD};
    prepare(&meeting, "de");
    CHECK(!fesetround(FE_UPWARD));
    solve(meeting.optimizer);
    CHECK(!fesetround(FE_TONEAREST));
    meeting.rounding = FE_TONEAREST;
    meeting.calls = 0;
    solve(meeting.optimizer);
    OK(zekit_optimizer_free(meeting.optimizer));
}

static void a_stop_loses_no_evaluation(int threads) {
    Meeting meeting = {.together = threads, .stop_at = POPULATION + 3};
    uint64_t evaluations;
    prepare(&meeting, "de");
    CHECK(zekit_optimizer_run(meeting.optimizer) == ZEKIT_CANCELLED);
    OK(zekit_optimizer_progress(meeting.optimizer, NULL, &evaluations, NULL, NULL, NULL));
    CHECK(evaluations == (uint64_t)meeting.calls);
    CHECK(meeting.calls <= (threads == 1 ? meeting.stop_at : 2 * POPULATION));
    OK(zekit_optimizer_run(meeting.optimizer));
    CHECK(meeting.calls == 11 * POPULATION);
    OK(zekit_optimizer_free(meeting.optimizer));
}

int main(void) {
    zekit_problem *problem = box(DIMENSIONS);
    INVALID(zekit_problem_add_point_callback(problem, 1, NULL, NULL), "`callback` is NULL");
    INVALID(zekit_problem_add_point_callback(problem, SIZE_MAX, meet, NULL), "threads");
    OK(zekit_problem_add_point_callback(problem, 0, meet, NULL));
    OK(zekit_problem_free(problem));
    for_each_algorithm(threads_change_no_result);
    every_thread_has_the_mode_of_the_run();
    a_stop_loses_no_evaluation(1);
    a_stop_loses_no_evaluation(THREADS);
}
