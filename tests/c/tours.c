/* A colony checks its arguments, and can be read but not changed while it runs. */
#include "check.h"

static const double SQUARE[] = {0, 0, 1, 1, 1, 0, 0, 1};

static int32_t look_and_stop(void *user_data, zekit_colony *colony) {
    uint32_t tour[4];
    OK(zekit_colony_best(colony, tour, 4, user_data));
    FAILS(zekit_colony_set(colony, "seconds", 1), ZEKIT_BUSY, "running");
    FAILS(zekit_colony_step(colony, NULL), ZEKIT_BUSY, "running");
    FAILS(zekit_colony_reset(colony), ZEKIT_BUSY, "running");
    return 1;
}

int main(void) {
    zekit_colony *colony;
    uint32_t tour[4];
    double length = 0;
    const char *stop;
    INVALID(zekit_colony_from_points(NULL, NULL, 4, 2, NULL, &colony), "NULL");
    INVALID(zekit_colony_from_points(NULL, SQUARE, 4, 0, NULL, &colony), "not 0");
    INVALID(zekit_colony_from_points(NULL, SQUARE, 4, 2, "taxi", &colony), "no metric `taxi`");
    INVALID(zekit_colony_from_matrix(NULL, SQUARE, SIZE_MAX, &colony), "from 1 to");
    INVALID(zekit_colony_option_info(99, NULL, NULL, NULL, NULL), "no option 99");

    OK(zekit_colony_from_points(NULL, SQUARE, 4, 2, NULL, &colony));
    FAILS(zekit_colony_best(colony, tour, 4, NULL), ZEKIT_NO_VALID_POINT, "no tour");
    OK(zekit_colony_set_text(colony, "seconds", "1.5e6"));
    OK(zekit_colony_set_progress_callback(colony, look_and_stop, &length));
    FAILS(zekit_colony_run(colony), ZEKIT_CANCELLED, "cancelled");
    OK(zekit_colony_state(colony, &stop, NULL));
    CHECK(length == 4 && is(stop, "cancelled"));
    INVALID(zekit_colony_best(colony, tour, 3, NULL), "must hold 4");
    OK(zekit_colony_free(colony));
    FAILS(zekit_colony_run(colony), ZEKIT_INVALID_HANDLE, "was freed");
}
