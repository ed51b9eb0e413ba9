/* A plain copy. Its quality is GB/s, counting bytes read and bytes written. */
#include "arrays.h"

#include <string.h>

static void copy(const Trial *trial, void *state) {
    const Array *arrays = state;
    array_copy(trial, arrays[1], arrays[0]);
}

void copy_trial(Trial *trial) {
    Array from = array_input(trial, trial->variant, trial->count, 1);
    Array arrays[] = {from, array_new(trial, from.bytes)};
    double seconds = trial_time(trial, copy, NULL, arrays);
    if (memcmp(array_download(arrays[1]), from.host, from.bytes)) fail("the copy is wrong");
    trial_line(trial, 2e-9 * (double)from.bytes / seconds);
    line_end();
}
