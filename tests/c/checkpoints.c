/* The progress callback, and checkpoints in memory and in files. */
#define _POSIX_C_SOURCE 200809L
#include "check.h"

#include <unistd.h>

typedef struct {
    zekit_optimizer *optimizer;
    zekit_checkpoint *checkpoint;
    const void *data;
    size_t bytes;
    int calls;
} Saver;

static int32_t save_at_the_fifth_step(void *user_data, zekit_optimizer *optimizer) {
    Saver *saver = user_data;
    CHECK(optimizer == saver->optimizer);
    CHECK(zekit_optimizer_run(optimizer) == ZEKIT_BUSY);
    CHECK(zekit_optimizer_reset(optimizer) == ZEKIT_BUSY);
    CHECK(zekit_optimizer_restore(optimizer, NULL, 0) == ZEKIT_BUSY);
    if (++saver->calls < 5) return 0;
    OK(zekit_optimizer_save(optimizer, &saver->checkpoint, &saver->data, &saver->bytes));
    OK(zekit_optimizer_set_progress_callback(optimizer, NULL, NULL));
    return 1;
}

static zekit_optimizer *sphere_search(const char *algorithm) {
    return search(callback_problem(sphere, NULL), algorithm, 1, 8, 20);
}

static Best carry_on(zekit_optimizer *optimizer) {
    Best best;
    OK(zekit_optimizer_run(optimizer));
    OK(zekit_optimizer_best(optimizer, best.x, DIMENSIONS, &best.value));
    return best;
}

static void a_saved_run_goes_on_exactly(const char *algorithm) {
    Saver saver = {.optimizer = sphere_search(algorithm)};
    Best whole = solve(saver.optimizer);
    OK(zekit_optimizer_reset(saver.optimizer));
    OK(zekit_optimizer_set_progress_callback(saver.optimizer, save_at_the_fifth_step, &saver));
    CHECK(zekit_optimizer_run(saver.optimizer) == ZEKIT_CANCELLED);
    CHECK(same_bits(carry_on(saver.optimizer), whole) && saver.calls == 5);
    OK(zekit_optimizer_free(saver.optimizer));

    zekit_optimizer *optimizer = sphere_search(algorithm);
    uint64_t generations;
    OK(zekit_optimizer_restore(optimizer, saver.data, saver.bytes));
    OK(zekit_checkpoint_free(saver.checkpoint));
    FAILS(zekit_checkpoint_free(saver.checkpoint), ZEKIT_INVALID_HANDLE, "was freed");
    OK(zekit_optimizer_progress(optimizer, &generations, NULL, NULL, NULL, NULL));
    CHECK(generations == 4 && same_bits(carry_on(optimizer), whole));
    OK(zekit_optimizer_free(optimizer));
}

static void a_refusal_changes_nothing(void) {
    zekit_optimizer *optimizer = sphere_search("de"), *other = sphere_search("pso");
    zekit_checkpoint *checkpoint;
    const void *data;
    size_t bytes;
    Best before = solve(optimizer);
    INVALID(zekit_optimizer_save(optimizer, NULL, &data, &bytes), "NULL");
    OK(zekit_optimizer_save(optimizer, &checkpoint, &data, &bytes));
    FAILS(zekit_optimizer_restore(other, data, bytes), ZEKIT_INVALID_CHECKPOINT, "algorithm");

    /* A caller's copy need not be aligned. */
    char *copy = malloc(bytes + 1);
    CHECK(copy != NULL);
    memcpy(copy + 1, data, bytes);
    OK(zekit_optimizer_restore(optimizer, copy + 1, bytes));
    copy[bytes] ^= 1;
    CHECK(zekit_optimizer_restore(optimizer, copy + 1, bytes) == ZEKIT_INVALID_CHECKPOINT);
    CHECK(zekit_optimizer_restore(optimizer, data, bytes / 2) == ZEKIT_INVALID_CHECKPOINT);
    CHECK(zekit_optimizer_restore(optimizer, NULL, 0) == ZEKIT_INVALID_CHECKPOINT);
    INVALID(zekit_optimizer_restore(optimizer, NULL, bytes), "`data`");
    CHECK(same_bits(carry_on(optimizer), before));
    free(copy);
    OK(zekit_checkpoint_free(checkpoint));
    OK(zekit_optimizer_free(optimizer));
    OK(zekit_optimizer_free(other));
}

static void paths_are_utf8(void) {
    char folder[] = "/tmp/zekit-test-XXXXXX", path[64];
    CHECK(mkdtemp(folder) != NULL);
    snprintf(path, sizeof path, "%s/caf\xc3\xa9", folder);
    zekit_optimizer *optimizer = sphere_search("de");
    Best saved = solve(optimizer), restored;
    INVALID(zekit_optimizer_save_file(optimizer, NULL), "`path` is NULL");
    INVALID(zekit_optimizer_restore_file(optimizer, "caf\xe9"), "not UTF-8");
    FAILS(zekit_optimizer_restore_file(optimizer, path), ZEKIT_FILE_FAILED, path);
    OK(zekit_optimizer_save_file(optimizer, path));
    OK(zekit_optimizer_reset(optimizer));
    OK(zekit_optimizer_restore_file(optimizer, path));
    OK(zekit_optimizer_best(optimizer, restored.x, DIMENSIONS, &restored.value));
    CHECK(same_bits(saved, restored) && !remove(path) && !rmdir(folder));
    FAILS(zekit_optimizer_save_file(optimizer, path), ZEKIT_FILE_FAILED, path);
    OK(zekit_optimizer_free(optimizer));
}

static int32_t free_at_first(void *calls, zekit_optimizer *optimizer) {
    CHECK(zekit_optimizer_free(optimizer) == ((*(int *)calls)++ ? ZEKIT_INVALID_HANDLE : ZEKIT_OK));
    return 0;
}

static void the_progress_callback_may_free_its_optimizer(void) {
    zekit_optimizer *optimizer = sphere_search("pso");
    int calls = 0;
    OK(zekit_optimizer_set_progress_callback(optimizer, free_at_first, &calls));
    OK(zekit_optimizer_run(optimizer));
    CHECK(calls == 21);
}

int main(void) {
    for_each_algorithm(a_saved_run_goes_on_exactly);
    a_refusal_changes_nothing();
    paths_are_utf8();
    the_progress_callback_may_free_its_optimizer();
}
