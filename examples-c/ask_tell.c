/* Keeps five slow workers busy from a loop of your own. Their results come back in any order. */
#include "example.h"

#include <math.h>

enum { DIMENSIONS = 3, WORKERS = 5 };

/* The most volume for an open box with so much surface: a square base, and half as high. */
static const double surface = 12, best_volume = 4;

typedef struct {
    uint64_t id;
    double sides[DIMENSIONS];
} Job;

static void report(zekit_optimizer *optimizer, Job job) {
    double width = job.sides[0], depth = job.sides[1], height = job.sides[2];
    double volume = width * depth * height;
    double excess = width * depth + 2 * height * (width + depth) - surface;
    TRY(zekit_optimizer_tell(optimizer, &job.id, 1, &volume, 1, &excess, 1));
}

int main(void) {
    zekit_problem *problem;
    zekit_optimizer *optimizer;
    TRY(zekit_problem_new(&problem));
    TRY(zekit_problem_add_variable(problem, "sides", DIMENSIONS, 0, 10));
    TRY(zekit_problem_set_maximize(problem, 1));
    TRY(zekit_problem_declare_constraints(problem, 1, 0));
    TRY(zekit_optimizer_new(NULL, problem, NULL, &optimizer));
    TRY(zekit_optimizer_set(optimizer, "evaluations", 3000));

    Job jobs[WORKERS];
    size_t busy = 0;
    for (const char *stop = NULL; !stop;) {
        size_t count = 0;
        if (busy < WORKERS) {
            Job *job = &jobs[busy];
            TRY(zekit_optimizer_ask(optimizer, &job->id, 1, job->sides, DIMENSIONS, &count, &stop));
            busy += count;
        }
        /* Every worker is busy, or the search needs their results: wait for whichever is next. */
        if (!count && busy) {
            size_t done = (size_t)rand() % busy;
            report(optimizer, jobs[done]);
            jobs[done] = jobs[--busy];
        }
    }

    double sides[DIMENSIONS], volume, violation;
    TRY(zekit_optimizer_solution(optimizer, sides, DIMENSIONS, NULL, 0, &volume, &violation));
    printf("%.4f x %.4f x %.4f holds %.6f\n", sides[0], sides[1], sides[2], volume);
    EXPECT(violation == 0 && fabs(volume - best_volume) < 1e-4);

    uint64_t evaluations[3];
    double volumes[3];
    size_t count;
    TRY(zekit_optimizer_history(optimizer, evaluations, volumes, 3, &count));
    for (size_t i = 0; i < count; i++)
        printf("  %.12f after %llu\n", volumes[i], (unsigned long long)evaluations[i]);
    EXPECT(count == 3 && volumes[0] < volumes[1] && volumes[2] == volume);

    zekit_optimizer_free(optimizer);
    zekit_problem_free(problem);
}
