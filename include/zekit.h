/*
 * zekit: GPU compute with nothing to install.                       SPDX-License-Identifier: MIT
 *
 * These rules hold for every function.
 *
 * Failure   A function that can fail returns a zekit_status, which is 0 for success, and leaves
 *           the cause in zekit_last_error(). Outputs are written only on success. zekit prints
 *           only a log that was asked for, and a fault inside it is ZEKIT_INTERNAL_ERROR.
 * Handles   Every handle is checked: one that is NULL, freed or of another kind gives
 *           ZEKIT_INVALID_HANDLE. Free handles in any order, or not at all before exit; an object
 *           keeps alive what it needs. Freeing NULL does nothing. Where a function or a type
 *           says so, a NULL device or queue means the default one.
 * Pointers  zekit can tell NULL from other pointers, but not a valid one from a dangling one.
 *           Inputs are copied before the call returns, unless the function says otherwise. An
 *           array comes with its length, in elements or for void * in bytes, and may be NULL if
 *           that is 0. Pass NULL for any single output that you do not want, except a new handle.
 * Text      Strings are UTF-8 and end in NUL. Never free one that zekit gives you: it lasts for
 *           the life of the process, unless the function says otherwise.
 * Threads   Any thread may call any function. A child forked while no other thread is inside
 *           zekit can go on using the CPU device; a GPU gives it errors. Do not unload the
 *           library.
 * Numbers   Neither the locale nor, on x86-64 and AArch64, the caller's floating-point mode
 *           (rounding, flush-to-zero, traps) changes any result, and a call leaves both as they
 *           were.
 */

#ifndef ZEKIT_H
#define ZEKIT_H

/* Generated from src/capi by `make header`. Edit that, not this. */
#define ZEKIT_MAJOR 0
#define ZEKIT_MINOR 1
#define ZEKIT_PATCH 0


#include <stddef.h>
#include <stdint.h>

/**
 * How a call ended. A number keeps its meaning for ever, and later versions may add more.
 */
enum zekit_status
#ifdef __cplusplus
  : int32_t
#endif // __cplusplus
 {
    /**
     * The call succeeded.
     */
    ZEKIT_OK = 0,
    /**
     * An argument, an option or the order of calls is wrong.
     */
    ZEKIT_INVALID_ARGUMENT = 1,
    /**
     * A handle is NULL, was freed, is of another kind, or never came from zekit.
     */
    ZEKIT_INVALID_HANDLE = 2,
    /**
     * A formula does not compile. The message underlines the place.
     */
    ZEKIT_INVALID_FORMULA = 3,
    /**
     * There is no such device. The message says what is missing.
     */
    ZEKIT_NO_DEVICE = 4,
    /**
     * The device cannot do this job; another may.
     */
    ZEKIT_UNSUPPORTED = 5,
    /**
     * The host or the device has too little memory.
     */
    ZEKIT_OUT_OF_MEMORY = 6,
    /**
     * The device was reset, removed or stopped answering. Free what was made from it.
     */
    ZEKIT_DEVICE_LOST = 7,
    /**
     * A driver failed.
     */
    ZEKIT_DRIVER_FAILED = 8,
    /**
     * The object is running, on another thread or around this callback.
     */
    ZEKIT_BUSY = 9,
    /**
     * No point evaluated so far had a value other than NaN.
     */
    ZEKIT_NO_VALID_POINT = 10,
    /**
     * The call was cancelled. An optimiser's best point can still be read.
     */
    ZEKIT_CANCELLED = 11,
    /**
     * A fault in zekit itself. Please report it, with the message.
     */
    ZEKIT_INTERNAL_ERROR = 12,
    /**
     * A module does not build. The message has the compiler's log.
     */
    ZEKIT_BUILD_FAILED = 13,
    /**
     * A wait ran out of time. The work goes on.
     */
    ZEKIT_TIMED_OUT = 14,
    /**
     * A checkpoint is damaged, or belongs to another problem or algorithm.
     */
    ZEKIT_INVALID_CHECKPOINT = 15,
    /**
     * A checkpoint's file could not be read or written.
     */
    ZEKIT_FILE_FAILED = 16,
    /**
     * The run ended, and no point met the constraints. The one that came nearest can be read.
     */
    ZEKIT_INFEASIBLE = 17,
    /**
     * A zekit_device_callback returned a failure. Another run offers it the same batch.
     */
    ZEKIT_OBJECTIVE_FAILED = 18,
    /**
     * A fit was still improving when its iterations ran out. Its results can be read.
     */
    ZEKIT_NOT_CONVERGED = 19,
};
#ifndef __cplusplus
typedef int32_t zekit_status;
#endif // __cplusplus

/**
 * What a fit says of one value of a parameter.
 */
enum zekit_fit_flag
#ifdef __cplusplus
  : int32_t
#endif // __cplusplus
 {
    /**
     * It has a standard error.
     */
    ZEKIT_FIT_DETERMINED = 0,
    /**
     * The data cannot determine it, so its standard error is NaN.
     */
    ZEKIT_FIT_UNDETERMINED = 1,
    /**
     * It is on its lower bound, so its standard error is NaN.
     */
    ZEKIT_FIT_AT_LOWER = 2,
    /**
     * It is on its upper bound, so its standard error is NaN.
     */
    ZEKIT_FIT_AT_UPPER = 3,
    /**
     * Its bounds are equal, and its standard error is 0.
     */
    ZEKIT_FIT_FIXED = 4,
};
#ifndef __cplusplus
typedef int32_t zekit_fit_flag;
#endif // __cplusplus

/**
 * How the fit of one data set ended.
 */
enum zekit_fit_outcome
#ifdef __cplusplus
  : int32_t
#endif // __cplusplus
 {
    /**
     * At a minimum, where every free parameter has a standard error.
     */
    ZEKIT_FIT_CONVERGED = 0,
    /**
     * At a minimum, where some parameter is undetermined or on a bound.
     */
    ZEKIT_FIT_FLAGGED = 1,
    /**
     * Still improving when the iterations ran out. The results are those of the best point.
     */
    ZEKIT_FIT_UNFINISHED = 2,
    /**
     * The model was not finite at any point that was tried. The results are NaN.
     */
    ZEKIT_FIT_FAILED = 3,
};
#ifndef __cplusplus
typedef int32_t zekit_fit_outcome;
#endif // __cplusplus

/**
 * Bytes on a device. Each zekit_buffer function waits for earlier work on the buffer, on any
 * queue, and returns when its own is done. Offsets and sizes are in bytes.
 */
typedef struct zekit_buffer zekit_buffer;

/**
 * How to build a module.
 */
typedef struct zekit_build_options zekit_build_options;

/**
 * Lets another thread end the exact hypervolumes that are given it.
 */
typedef struct zekit_cancellation zekit_cancellation;

/**
 * Keeps the bytes of a checkpoint, even after what it saved is freed.
 */
typedef struct zekit_checkpoint zekit_checkpoint;

/**
 * An ant colony that searches for the shortest round trip through some cities. While it runs,
 * other threads and its callback may cancel it, free it, set its progress callback, and read its
 * best tour, progress and state. Any other call on it then returns ZEKIT_BUSY.
 */
typedef struct zekit_colony zekit_colony;

/**
 * An open device: a GPU, or the CPU. Any number of threads may use it at once.
 *
 * Where a buffer, kernel, module, queue or recording is made, a NULL device is the one that
 * zekit_device_open_default gives. It stays open while anything made from it is left.
 */
typedef struct zekit_device zekit_device;

/**
 * A point in a queue.
 */
typedef struct zekit_event zekit_event;

/**
 * A model, its parameters and data, and what the last run found. Any change forgets those results.
 * While it runs, other threads may cancel it or free it, and any other call returns ZEKIT_BUSY.
 */
typedef struct zekit_fit zekit_fit;

/**
 * The points of a run that no other dominates, as they were when it was made.
 */
typedef struct zekit_front zekit_front;

/**
 * A kernel from a module, the catalog or a formula, with the arguments of its next launch. Set
 * each by name, or with the _at functions by its index from 0. It keeps its value until set again,
 * and its kind and size are checked. Threads that need different arguments each use a clone.
 */
typedef struct zekit_kernel zekit_kernel;

/**
 * Kernels that were built together, for one device.
 */
typedef struct zekit_module zekit_module;

/**
 * Populations of neurons, the projections between them, their state and what was recorded.
 *
 * Plain numbers are in ms, mV, pA, nS and pF. Texts may also use Brian2's names for units, as in
 * "20*ms". A *path* is "cells.v" for a value of the population or projection "cells",
 * "cells[10:20].v" for some of its neurons or synapses, or "tau" for a value that every text may use.
 *
 * While it runs, other threads and its callback may make any call but another run. Each waits for
 * about a tenth of a second at most, and sees the state between two steps.
 */
typedef struct zekit_network zekit_network;

/**
 * One algorithm searching one problem. While it runs, other threads and its own callbacks may
 * cancel it, free it, set its progress callback, and read its results, progress and state. Any
 * other call on it then returns ZEKIT_BUSY, except that the progress callback may save it.
 */
typedef struct zekit_optimizer zekit_optimizer;

/**
 * What to optimise: variables with bounds, data, constraints and an objective. A point is the
 * values of all variables, in the order in which they were added. Without an objective, points are
 * evaluated through zekit_optimizer_ask. Any number of threads may use it at once.
 */
typedef struct zekit_problem zekit_problem;

/**
 * Work that runs in order while the host goes on; on the CPU device, the call that adds it does
 * it. Work also waits for work on other queues if they share a buffer that either writes.
 *
 * A NULL queue is the default queue of the device that the other arguments belong to. Each
 * function that adds work ends in `event`, which is usually NULL. Otherwise it receives a new
 * handle for the end of that work, which is then timed.
 */
typedef struct zekit_queue zekit_queue;

/**
 * Launches, copies and fills for zekit_queue_replay, which runs them in order with less overhead
 * than adding each. Nothing can be added after the first replay. It holds at most 1,048,576.
 */
typedef struct zekit_recording zekit_recording;

/**
 * Keeps a mapped buffer's address valid, even after the buffer's handle is freed.
 */
typedef struct zekit_view zekit_view;

/**
 * Runs operations on arrays, such as sorts and sums, and keeps their scratch, so that a repeated
 * call allocates nothing. Threads may use it at once. NULL is the default workspace.
 *
 * Each operation has a function for the host's arrays, and one that ends in `_buffers`. There an
 * array is a buffer and an offset in bytes, which is a multiple of 32 and of the device's
 * "offset_alignment". Counts are in elements, and `element_type` is one of "u32", "i32", "f32",
 * "u64", "i64" and "f64". What is written may overlap no other array, nor share a buffer with one,
 * unless the function says that it can work in place.
 *
 * A call runs on the device of its buffers. Without any, it runs on the workspace's device, or
 * the one that ZEKIT_DEVICE names, or else wherever it should finish first.
 */
typedef struct zekit_workspace zekit_workspace;

/**
 * As a zekit_progress_callback, for a colony.
 */
typedef int32_t (*zekit_colony_callback)(void *user_data, zekit_colony *colony);

/**
 * Receives one message. `level` is as for zekit_log_set_level, and `source` is the part of zekit
 * that speaks, such as "zekit::driver". `source` and `message` last until the callback returns.
 *
 * It may run on any thread, zekit's own included, but never on two at once. It must return
 * normally. Any zekit function that it calls returns ZEKIT_BUSY.
 */
typedef void (*zekit_log_callback)(void *user_data,
                                   const char *level,
                                   const char *source,
                                   const char *message);

/**
 * Is told, about ten times a second and at the end, what `fraction` of a run is done. Return 0 to
 * go on; anything else cancels the run. It is called as a zekit_batch_objective is.
 */
typedef int32_t (*zekit_network_callback)(void *user_data, zekit_network *network, double fraction);

/**
 * An objective written in C. `points` holds `count` rows of `dimensions` values. Write each row's
 * objective to `values`, which comes filled with NaN, the worst value. Return 0 to go on; anything
 * else counts this batch and then cancels the run.
 *
 * It runs on the thread that called zekit, in that thread's floating-point mode, with nothing
 * locked, and may call zekit. It must return: no longjmp, and no exception.
 */
typedef int32_t (*zekit_batch_objective)(void *user_data,
                                         const double *points,
                                         size_t count,
                                         size_t dimensions,
                                         double *values);

/**
 * As a zekit_batch_objective, with constraints. `values` has a row of `objective_count` for each
 * point, which is 1 for a problem with one objective. `constraints` has a row of the
 * `constraint_count` declared ones. Both come filled with NaN, and a NaN that is left in either
 * says that the point's evaluation failed. With "pso" and "de", `count` is the population, or what
 * is left of it. Other algorithms, and a polish, vary it.
 */
typedef int32_t (*zekit_batch_callback)(void *user_data,
                                        const double *points,
                                        size_t count,
                                        size_t dimensions,
                                        double *values,
                                        size_t objective_count,
                                        double *constraints,
                                        size_t constraint_count);

/**
 * As a zekit_batch_callback, for the one point `x`. Once one has returned anything but 0, the
 * calls under way finish and are counted, and the run is cancelled. zekit's own threads call it
 * in the floating-point mode of the thread that runs the optimizer.
 */
typedef int32_t (*zekit_point_callback)(void *user_data,
                                        const double *x,
                                        size_t dimensions,
                                        double *values,
                                        size_t objective_count,
                                        double *constraints,
                                        size_t constraint_count);

/**
 * As a zekit_batch_callback, on buffers that hold floats or doubles and may be longer than needed.
 * `constraints` is NULL if there are none. Never write to `points`. The handles are zekit's, and
 * last until the callback returns.
 *
 * Add work to `queue`, or to its zekit_queue_native: zekit waits for it. To use the buffers'
 * zekit_buffer_native in any other way, call zekit_queue_finish first, and end that use before
 * returning.
 *
 * Return 0 to go on, or ZEKIT_CANCELLED to count this batch and then cancel the run. Anything
 * else, such as the status of a launch that failed, makes the run return ZEKIT_OBJECTIVE_FAILED.
 * The batch then does not count, and the next run offers it again.
 */
typedef int32_t (*zekit_device_callback)(void *user_data,
                                         zekit_queue *queue,
                                         const zekit_buffer *points,
                                         size_t count,
                                         size_t dimensions,
                                         zekit_buffer *values,
                                         size_t objective_count,
                                         zekit_buffer *constraints,
                                         size_t constraint_count);

/**
 * Is told that a run has made a step: about a tenth of a second's work, and with an objective
 * that is not a formula, at most one generation. It may read `optimizer` and save it. Return 0 to
 * go on; anything else cancels the run. It is called as a zekit_batch_objective is.
 */
typedef int32_t (*zekit_progress_callback)(void *user_data, zekit_optimizer *optimizer);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The version of the library that is running, such as "0.1.0".
 */
const char *zekit_version(void);

/**
 * How many optimisation algorithms there are.
 */
zekit_status zekit_algorithm_count(size_t *count);

/**
 * One algorithm's name, for zekit_optimizer_new, and its description.
 */
zekit_status zekit_algorithm_info(size_t index, const char **name, const char **description);

/**
 * How many options the algorithm with this index has, those common to all included.
 */
zekit_status zekit_option_count(size_t algorithm, size_t *count);

/**
 * One option's name, for zekit_optimizer_set, and in words: what it does, the values that it
 * takes, and its default.
 */
zekit_status zekit_option_info(size_t algorithm,
                               size_t index,
                               const char **name,
                               const char **description,
                               const char **values,
                               const char **default_value);

/**
 * Hands out up to `capacity` points of a problem that has no objective: an id in `ids` and a row
 * in `points` for each, so `points_length` is `capacity` times the dimensions. `count` receives
 * how many there are, and `stop` is as for zekit_optimizer_step:
 *
 *   count > 0             evaluate them, and tell the results
 *   count 0, stop NULL    the next generation needs results that have not been told
 *   count 0, stop given   the run has ended
 *
 * Several threads may ask and tell at once. The time between calls counts towards "seconds".
 * After zekit_optimizer_cancel, one ask gives "cancelled", and later ones carry on.
 */
zekit_status zekit_optimizer_ask(zekit_optimizer *optimizer,
                                 uint64_t *ids,
                                 size_t capacity,
                                 double *points,
                                 size_t points_length,
                                 size_t *count,
                                 const char **stop);

/**
 * Takes the results of `count` points that were asked for, in any order and any portions.
 * `values` has a row of objectives for each, so with one objective `values_length` is `count`.
 * `constraints` has a row of the declared ones. NaN in either says that an evaluation failed.
 *
 * ZEKIT_INVALID_ARGUMENT: an id awaits no result, say. None of the results was taken.
 */
zekit_status zekit_optimizer_tell(zekit_optimizer *optimizer,
                                  const uint64_t *ids,
                                  size_t count,
                                  const double *values,
                                  size_t values_length,
                                  const double *constraints,
                                  size_t constraints_length);

/**
 * Makes a buffer of zeros. `placement` is one of these, or NULL for "device":
 *
 *   "device"  fastest for kernels; cannot be mapped
 *   "shared"  for the host and the device in turn; on CUDA the same as "host"
 *   "host"    the host's memory, where kernels can reach it; the fastest source for a copy
 */
zekit_status zekit_buffer_new(const zekit_device *device,
                              size_t bytes,
                              const char *placement,
                              zekit_buffer **buffer);

/**
 * Makes a buffer of your own memory, without copying: a pointer that the device's context can use,
 * or on OpenCL a cl_mem. zekit never frees it. It must outlive the buffer, every kernel and
 * recording that names the buffer, and all work on it. Other use of it is yours to order.
 */
zekit_status zekit_buffer_wrap(const zekit_device *device,
                               void *memory,
                               size_t bytes,
                               zekit_buffer **buffer);

/**
 * Its size.
 */
zekit_status zekit_buffer_size(const zekit_buffer *buffer, size_t *bytes);

/**
 * The driver's pointer, or on OpenCL its cl_mem. It lasts as long as the buffer; do not free it.
 */
zekit_status zekit_buffer_native(const zekit_buffer *buffer, void **memory);

/**
 * Copies `data` in.
 */
zekit_status zekit_buffer_write(zekit_buffer *buffer,
                                size_t offset,
                                const void *data,
                                size_t bytes);

/**
 * Copies out to `data`. If the device fails meanwhile, part of `data` may have been written.
 */
zekit_status zekit_buffer_read(const zekit_buffer *buffer, size_t offset, void *data, size_t bytes);

/**
 * Repeats a pattern of 1, 2, 4, 8 or 16 bytes, whose length must divide `offset` and `bytes`.
 */
zekit_status zekit_buffer_fill(zekit_buffer *buffer,
                               size_t offset,
                               size_t bytes,
                               const void *pattern,
                               size_t pattern_bytes);

/**
 * Copies between ranges that do not overlap. The buffers may be on any two devices.
 */
zekit_status zekit_buffer_copy(const zekit_buffer *source,
                               size_t source_offset,
                               zekit_buffer *target,
                               size_t target_offset,
                               size_t bytes);

/**
 * Gives the host the bytes of a shared or host buffer, until `view` is freed. The buffer may stay
 * mapped while work uses it: leave `address` alone from when that work is added until a call has
 * waited for it.
 */
zekit_status zekit_buffer_map(zekit_buffer *buffer, zekit_view **view, void **address);

/**
 * Frees the handle, after which its address must not be used.
 */
zekit_status zekit_view_free(zekit_view *view);

/**
 * Frees the handle. The memory goes when no work, view, kernel or recording uses it any more.
 */
zekit_status zekit_buffer_free(zekit_buffer *buffer);

/**
 * How many kernels the catalog has.
 */
zekit_status zekit_catalog_count(size_t *count);

/**
 * One kernel's name, what it is for, and what it computes.
 */
zekit_status zekit_catalog_info(size_t index,
                                const char **name,
                                const char **description,
                                const char **equation);

/**
 * How many arguments the catalog's kernel with this index takes.
 */
zekit_status zekit_catalog_argument_count(size_t kernel, size_t *count);

/**
 * One argument's name, its layout, such as "f32[count][dimensions]" or "u32", its direction ("in",
 * "out" or "inout") and its meaning.
 */
zekit_status zekit_catalog_argument_info(size_t kernel,
                                         size_t index,
                                         const char **name,
                                         const char **layout,
                                         const char **direction,
                                         const char **description);

/**
 * A kernel's SPIR-V, which lasts for the life of the process. `target` is one such as "acm-g10",
 * or NULL for a module that suits any. zekit_module_new takes these bytes on every device.
 */
zekit_status zekit_catalog_spirv(const char *name,
                                 const char *target,
                                 const void **code,
                                 size_t *bytes);

/**
 * Loads a kernel by name, on any device. Its arguments give each launch its shape, and are checked
 * against its buffers' sizes. On a device that takes SPIR-V, a file in LEVELZERO_SPIRV_DIR or in
 * the package's folder comes before the library's own copy.
 */
zekit_status zekit_catalog_load(const zekit_device *device,
                                const char *name,
                                zekit_kernel **kernel);

/**
 * As zekit_catalog_load, from a SPIR-V file that must exist and take the same arguments.
 */
zekit_status zekit_catalog_load_file(const zekit_device *device,
                                     const char *name,
                                     const char *path,
                                     zekit_kernel **kernel);

/**
 * Where a catalog kernel came from: "explicit path", "LEVELZERO_SPIRV_DIR", "package", "embedded",
 * "embedded for tgllp" or "built in". `path` is the file, or NULL; it lasts until the kernel is
 * freed.
 */
zekit_status zekit_kernel_origin(const zekit_kernel *kernel, const char **step, const char **path);

/**
 * Saves the whole run and its options to `bytes` bytes at `data`, which last until `checkpoint` is
 * freed. Call it between runs, steps, asks and tells, or from the progress callback.
 */
zekit_status zekit_optimizer_save(const zekit_optimizer *optimizer,
                                  zekit_checkpoint **checkpoint,
                                  const void **data,
                                  size_t *bytes);

/**
 * As zekit_optimizer_save, to a file. If that fails or the process dies, the file is as it was.
 */
zekit_status zekit_optimizer_save_file(const zekit_optimizer *optimizer, const char *path);

/**
 * Takes up a saved run of the same problem and algorithm, from any device. Options that were set
 * on this optimizer stay, and the rest are the checkpoint's. Points that were asked for and not
 * told are handed out again, and may also be told at once.
 *
 * ZEKIT_INVALID_CHECKPOINT: it is damaged, or is another search's. Nothing has changed. zekit
 * cannot tell whether a callback or a kernel is the same.
 */
zekit_status zekit_optimizer_restore(zekit_optimizer *optimizer, const void *data, size_t bytes);

/**
 * As zekit_optimizer_restore, from a file.
 *
 * ZEKIT_FILE_FAILED: it does not exist, or cannot be read.
 */
zekit_status zekit_optimizer_restore_file(zekit_optimizer *optimizer, const char *path);

/**
 * Frees the handle, after which its bytes must not be used.
 */
zekit_status zekit_checkpoint_free(zekit_checkpoint *checkpoint);

/**
 * Makes a colony for `count` cities, from 1 to 100,000. `points` has a row of 1 to 3 `dimensions`
 * for each. With a NULL `device`, zekit follows ZEKIT_DEVICE, or else picks one by the size of the
 * job. `metric` is one of:
 *
 *   NULL or "euclidean", "manhattan", "chebyshev"
 *   "haversine"  kilometres over the Earth, from latitude and longitude in degrees
 *   "tsplib_euc", "tsplib_ceil", "tsplib_man", "tsplib_max", "tsplib_att", "tsplib_geo"
 *                the whole numbers that TSPLIB defines
 */
zekit_status zekit_colony_from_points(const zekit_device *device,
                                      const double *points,
                                      size_t count,
                                      size_t dimensions,
                                      const char *metric,
                                      zekit_colony **colony);

/**
 * As zekit_colony_from_points, where `distances[i*count + j]` is the way from city i to city j. It
 * may differ from the way back, and be negative. INFINITY bars it. The diagonal is ignored.
 */
zekit_status zekit_colony_from_matrix(const zekit_device *device,
                                      const double *distances,
                                      size_t count,
                                      zekit_colony **colony);

/**
 * Sets an option that is a number. It has an optimizer's "seed", "population", "generations",
 * "evaluations", "seconds", "target" and "stall"; zekit_colony_option_info lists them all. From
 * the first step until a reset, only those that end a run can change.
 */
zekit_status zekit_colony_set(zekit_colony *colony, const char *name, double value);

/**
 * Sets any option from text, with a decimal point in every locale.
 */
zekit_status zekit_colony_set_text(zekit_colony *colony, const char *name, const char *value);

/**
 * How many options a colony has.
 */
zekit_status zekit_colony_option_count(size_t *count);

/**
 * One option's name, for zekit_colony_set, and in words: what it does, the values that it takes,
 * and its default.
 */
zekit_status zekit_colony_option_info(size_t index,
                                      const char **name,
                                      const char **description,
                                      const char **values,
                                      const char **default_value);

/**
 * Has `callback` called after each step of zekit_colony_run and zekit_colony_step, the last
 * included. NULL removes it. `user_data` must stay valid until then, and while a call is under way.
 */
zekit_status zekit_colony_set_progress_callback(zekit_colony *colony,
                                                zekit_colony_callback callback,
                                                void *user_data);

/**
 * Runs until it has a reason to stop, which zekit_colony_state gives. With no budget, that is when
 * fresh starts find nothing shorter. After a cancel, or with a larger budget, another call carries
 * on.
 *
 * ZEKIT_CANCELLED: zekit_colony_cancel or the callback ended it early.
 * ZEKIT_NO_VALID_POINT: every tour that it found takes a barred way.
 */
zekit_status zekit_colony_run(zekit_colony *colony);

/**
 * Runs for about a tenth of a second, or for the first tour of very many cities. `stop` receives
 * NULL while there is more to do, and then the reason, as from zekit_colony_state.
 */
zekit_status zekit_colony_step(zekit_colony *colony, const char **stop);

/**
 * Asks the run in progress, or else the next one, to stop, and returns at once.
 */
zekit_status zekit_colony_cancel(zekit_colony *colony);

/**
 * Goes back to before the first step, keeping the options.
 */
zekit_status zekit_colony_reset(zekit_colony *colony);

/**
 * The shortest tour so far, which starts at city 0, and its length with the way back. `count` must
 * be the number of cities.
 *
 * ZEKIT_NO_VALID_POINT: there is none yet.
 */
zekit_status zekit_colony_best(const zekit_colony *colony,
                               uint32_t *tour,
                               size_t count,
                               double *length);

/**
 * As zekit_optimizer_progress. An evaluation is one ant's tour, and `best` is a length.
 */
zekit_status zekit_colony_progress(const zekit_colony *colony,
                                   uint64_t *generations,
                                   uint64_t *evaluations,
                                   double *seconds,
                                   double *fraction,
                                   double *best);

/**
 * Why the run stopped, as from zekit_optimizer_state, and the selector of its device. Each is NULL
 * until it is known.
 */
zekit_status zekit_colony_state(const zekit_colony *colony, const char **stop, const char **device);

/**
 * Frees the handle. A run in progress goes on to its end, so cancel it first.
 */
zekit_status zekit_colony_free(zekit_colony *colony);

/**
 * 1 if there is a GPU, else 0. Without one, the default device is the CPU.
 */
int32_t zekit_gpu_available(void);

/**
 * How many devices there are, the CPU included, and each GPU once. This starts every GPU driver,
 * which can take a second; nothing else in this header needs it to be called.
 */
zekit_status zekit_device_count(size_t *count);

/**
 * One device's selector, for zekit_device_open, and its name. Discrete GPUs come first, then
 * integrated ones, then the CPU.
 */
zekit_status zekit_device_info(size_t index, const char **selector, const char **name);

/**
 * As zekit_device_count, but a GPU counts once for each back end that sees it.
 */
zekit_status zekit_route_count(size_t *count);

/**
 * As zekit_device_info, for the list that zekit_route_count counts.
 */
zekit_status zekit_route_info(size_t index, const char **selector, const char **name);

/**
 * How many back ends have no device. This starts every GPU driver.
 */
zekit_status zekit_missing_backend_count(size_t *count);

/**
 * One back end that has no device, and why, in words for the user.
 */
zekit_status zekit_missing_backend_info(size_t index, const char **backend, const char **reason);

/**
 * Opens "cpu", "level-zero", "cuda", "opencl" or "webgpu", each with an optional index, as in
 * "cuda:1". Only that back end's driver is started. Handles to one device share its compiled
 * kernels, and can use each other's buffers. A device that was lost is opened afresh.
 *
 * ZEKIT_NO_DEVICE: the driver or the device is missing.
 */
zekit_status zekit_device_open(const char *selector, zekit_device **device);

/**
 * Opens the device that ZEKIT_DEVICE names, or else the first of the list that opens.
 */
zekit_status zekit_device_open_default(zekit_device **device);

/**
 * As zekit_device_open_default, among the devices that have at least `memory` bytes and, unless
 * `f64` is 0, compute in binary64.
 */
zekit_status zekit_device_open_for(int32_t f64, uint64_t memory, zekit_device **device);

/**
 * Opens a device in your own context, with handles as zekit_device_native gives them. They must be
 * that back end's, and outlive everything made from the device. zekit never destroys them.
 */
zekit_status zekit_device_wrap(const char *backend,
                               void *native_context,
                               void *native_device,
                               zekit_device **device);

/**
 * The driver's handles, which last while the device is open:
 *
 *   "level-zero"  ze_context_handle_t, ze_device_handle_t
 *   "cuda"        CUcontext, and a CUdevice cast through intptr_t
 *   "opencl"      cl_context, cl_device_id
 *   "cpu"         NULL, NULL
 */
zekit_status zekit_device_native(const zekit_device *device,
                                 void **native_context,
                                 void **native_device);

/**
 * 1 if it builds modules in a format that zekit_module_new names, else 0. NULL is the default
 * device.
 */
zekit_status zekit_device_takes(const zekit_device *device, const char *format, int32_t *answer);

/**
 * 1 if its arithmetic gives the same bits as every other such device, else 0. The first call runs
 * a short kernel to find out. NULL is the default device.
 */
zekit_status zekit_device_is_reproducible(const zekit_device *device, int32_t *answer);

/**
 * Opens a CPU device that works on at most `threads` threads, the caller's included. With 0 it
 * follows ZEKIT_THREADS, or else uses every core. The number changes no result.
 */
zekit_status zekit_device_open_cpu(size_t threads, zekit_device **device);

/**
 * A property that is text:
 *
 *   "selector"         such as "cuda:0"
 *   "backend"          such as "cuda"
 *   "name", "vendor"   what its driver calls it, and who made it
 *   "uuid"             the same through every back end; NULL if unknown
 *   "driver_version"
 *   "target"           its architecture, such as "acm-g10", "sm_90" or "avx2"; NULL if unknown
 *   "kind"             "cpu", "integrated" or "discrete"
 *   "sub_group_sizes"  such as "8, 16, 32"
 *   "formats"          the modules that it builds, in words; see zekit_device_takes
 *   "spirv_version"    the newest that it takes, such as "1.2", or NULL
 */
zekit_status zekit_device_text(const zekit_device *device,
                               const char *property,
                               const char **value);

/**
 * A property that is a number:
 *
 *   "memory", "max_buffer", "local_memory"  bytes in all, in one buffer, and for one work-group
 *   "compute_units"                         threads, streaming multiprocessors or Xe cores
 *   "max_group_size", "sub_group_size"      work-items
 *   "max_group_size_x", "max_groups_x"      limits along one axis; also _y and _z
 *   "max_argument_bytes"                    in all the arguments of one launch
 *   "offset_alignment"                      divides the offset of a buffer argument
 *   "f64", "f16", "atomics_64"              1 if kernels can use it, else 0
 */
zekit_status zekit_device_number(const zekit_device *device, const char *property, uint64_t *value);

/**
 * Frees the handle. The device closes when nothing uses it any more.
 */
zekit_status zekit_device_free(zekit_device *device);

/**
 * The distance between every two of `count` points, as `count` rows of `count`. The matrix is
 * exactly symmetric and, except for "dot", has zeros on its diagonal.
 *
 * Each point's `dimensions` coordinates lie together. `element_type`, of the points and the
 * distances, is "f32" or "f64". `metric` is "euclidean", "sqeuclidean", "manhattan", "cosine" (one
 * minus the cosine; NaN for a zero vector) or "dot". Close points keep their accuracy however far
 * they are from the origin.
 */
zekit_status zekit_distance_matrix(zekit_workspace *workspace,
                                   const char *element_type,
                                   const char *metric,
                                   size_t dimensions,
                                   const void *points,
                                   size_t count,
                                   void *distances);

/**
 * As zekit_distance_matrix, for buffers.
 */
zekit_status zekit_distance_matrix_buffers(zekit_workspace *workspace,
                                           const char *element_type,
                                           const char *metric,
                                           size_t dimensions,
                                           const zekit_buffer *points,
                                           size_t points_offset,
                                           size_t count,
                                           zekit_buffer *distances,
                                           size_t distances_offset);

/**
 * As zekit_distance_matrix, but only the count*(count - 1)/2 distances above the diagonal, by rows.
 * That is the order of SciPy's pdist.
 */
zekit_status zekit_condensed_distances(zekit_workspace *workspace,
                                       const char *element_type,
                                       const char *metric,
                                       size_t dimensions,
                                       const void *points,
                                       size_t count,
                                       void *distances);

/**
 * As zekit_condensed_distances, for buffers.
 */
zekit_status zekit_condensed_distances_buffers(zekit_workspace *workspace,
                                               const char *element_type,
                                               const char *metric,
                                               size_t dimensions,
                                               const zekit_buffer *points,
                                               size_t points_offset,
                                               size_t count,
                                               zekit_buffer *distances,
                                               size_t distances_offset);

/**
 * As zekit_distance_matrix, from each point of `rows` to each of `columns`.
 */
zekit_status zekit_distances_between(zekit_workspace *workspace,
                                     const char *element_type,
                                     const char *metric,
                                     size_t dimensions,
                                     const void *rows,
                                     size_t row_count,
                                     const void *columns,
                                     size_t column_count,
                                     void *distances);

/**
 * As zekit_distances_between, for buffers.
 */
zekit_status zekit_distances_between_buffers(zekit_workspace *workspace,
                                             const char *element_type,
                                             const char *metric,
                                             size_t dimensions,
                                             const zekit_buffer *rows,
                                             size_t rows_offset,
                                             size_t row_count,
                                             const zekit_buffer *columns,
                                             size_t columns_offset,
                                             size_t column_count,
                                             zekit_buffer *distances,
                                             size_t distances_offset);

/**
 * The `k` nearest of `points` to each of `queries`, without storing the matrix. `indices` and
 * `distances` get `k` elements for each query: nearest first, ties to the lower index, and NaN last.
 * For "dot", the nearest has the largest product. `k` is from 1 to `count`. The rest is as for
 * zekit_distance_matrix.
 */
zekit_status zekit_nearest(zekit_workspace *workspace,
                           const char *element_type,
                           const char *metric,
                           size_t dimensions,
                           const void *queries,
                           size_t query_count,
                           const void *points,
                           size_t count,
                           size_t k,
                           uint32_t *indices,
                           void *distances);

/**
 * As zekit_nearest, for buffers.
 */
zekit_status zekit_nearest_buffers(zekit_workspace *workspace,
                                   const char *element_type,
                                   const char *metric,
                                   size_t dimensions,
                                   const zekit_buffer *queries,
                                   size_t queries_offset,
                                   size_t query_count,
                                   const zekit_buffer *points,
                                   size_t points_offset,
                                   size_t count,
                                   size_t k,
                                   zekit_buffer *indices,
                                   size_t indices_offset,
                                   zekit_buffer *distances,
                                   size_t distances_offset);

/**
 * As zekit_nearest, for each of `points` among the others. `k` is below `count`.
 */
zekit_status zekit_nearest_within(zekit_workspace *workspace,
                                  const char *element_type,
                                  const char *metric,
                                  size_t dimensions,
                                  const void *points,
                                  size_t count,
                                  size_t k,
                                  uint32_t *indices,
                                  void *distances);

/**
 * As zekit_nearest_within, for buffers.
 */
zekit_status zekit_nearest_within_buffers(zekit_workspace *workspace,
                                          const char *element_type,
                                          const char *metric,
                                          size_t dimensions,
                                          const zekit_buffer *points,
                                          size_t points_offset,
                                          size_t count,
                                          size_t k,
                                          zekit_buffer *indices,
                                          size_t indices_offset,
                                          zekit_buffer *distances,
                                          size_t distances_offset);

/**
 * Makes a fit of `model`, a formula for one row that ends in an equation, such as
 * "y = a*exp(-b*x) + c" or "log(y) = a - b*x1*x2". Its left side is made of data. It is compiled by
 * zekit_fit_run, once its names are known.
 *
 * One data set is fitted on the CPU's cores. A batch of them runs on `device`; if that is NULL,
 * zekit follows ZEKIT_DEVICE, or else picks one by the size of the job.
 */
zekit_status zekit_fit_new(const zekit_device *device, const char *model, zekit_fit **fit);

/**
 * Adds a parameter of `length` values, each between `lower` and `upper` inclusive. The bounds may
 * be infinite; equal bounds fix it. A parameter in which the model is linear needs nothing more.
 * Any other needs finite bounds, which are then searched, or a start.
 */
zekit_status zekit_fit_add_parameter(zekit_fit *fit,
                                     const char *name,
                                     size_t length,
                                     double lower,
                                     double upper);

/**
 * Gives each value of a parameter bounds of its own. Both arrays have `length` values, which must
 * be the parameter's length.
 */
zekit_status zekit_fit_set_bounds(zekit_fit *fit,
                                  const char *name,
                                  const double *lower,
                                  const double *upper,
                                  size_t length);

/**
 * Says where a parameter starts, within its bounds, which are then not searched unless the option
 * "search" is "all". `length` is the parameter's length; or that times the number of sets, to give
 * each set in turn a start of its own; or 0, to take the start away.
 */
zekit_status zekit_fit_set_start(zekit_fit *fit,
                                 const char *name,
                                 const double *values,
                                 size_t length);

/**
 * Adds or replaces a column of data. `values` has `rows` values for each of `sets` independent
 * data sets, one set after another. `sets` is 1 for a single fit, and for a column that all the
 * sets of a batch share. A NaN or an infinity is refused, with its row.
 */
zekit_status zekit_fit_set_data(zekit_fit *fit,
                                const char *name,
                                const double *values,
                                size_t rows,
                                size_t sets);

/**
 * Sets what each squared residual is multiplied by, which for a standard deviation s is 1/(s*s).
 * The layout is that of zekit_fit_set_data. A weight of 0 leaves its row out, and 0 `rows` take
 * the weights away.
 */
zekit_status zekit_fit_set_weights(zekit_fit *fit, const double *values, size_t rows, size_t sets);

/**
 * Sets an option that is a number, such as "loss_scale" or "seed". zekit_fit_option_info lists
 * them all.
 */
zekit_status zekit_fit_set(zekit_fit *fit, const char *name, double value);

/**
 * Sets any option from text: a choice, such as "loss" to "huber" or "errors" to "absolute", or a
 * number, with a decimal point in every locale.
 */
zekit_status zekit_fit_set_text(zekit_fit *fit, const char *name, const char *value);

/**
 * How many options a fit has.
 */
zekit_status zekit_fit_option_count(size_t *count);

/**
 * One option's name, for zekit_fit_set, and in words: what it does, the values that it takes, and
 * its default.
 */
zekit_status zekit_fit_option_info(size_t index,
                                   const char **name,
                                   const char **description,
                                   const char **values,
                                   const char **default_value);

/**
 * Fits every data set. A batch succeeds whatever becomes of its sets: see zekit_fit_outcomes.
 *
 * ZEKIT_INVALID_FORMULA: the model does not compile. The message underlines the place.
 * ZEKIT_CANCELLED: zekit_fit_cancel ended it, and there are no results.
 * ZEKIT_NO_VALID_POINT: there is one set, and the model was not finite at any point that was tried.
 * ZEKIT_NOT_CONVERGED: there is one set, and its iterations ran out. The results can be read.
 */
zekit_status zekit_fit_run(zekit_fit *fit);

/**
 * Asks the run in progress, or else the next one, to stop, and returns at once.
 */
zekit_status zekit_fit_cancel(zekit_fit *fit);

/**
 * Frees the handle. A run in progress goes on to its end, so cancel it first.
 */
zekit_status zekit_fit_free(zekit_fit *fit);

/**
 * The sizes of the last run's results: how many values all the parameters have, fixed ones
 * included; the rows in a set; the sets; and how many columns the model's right side reads. Every
 * array of results has each set's part in turn, with values in the order in which their parameters
 * were added, and its length must be exact.
 */
zekit_status zekit_fit_shape(const zekit_fit *fit,
                             size_t *values,
                             size_t *rows,
                             size_t *sets,
                             size_t *predictors);

/**
 * The selector of the device that did most of the last run, the precision of its results ("f32" or
 * "f64"), and how long it took.
 */
zekit_status zekit_fit_state(const zekit_fit *fit,
                             const char **device,
                             const char **precision,
                             double *seconds);

/**
 * The fitted parameters. `length` is sets * values.
 */
zekit_status zekit_fit_parameters(const zekit_fit *fit, double *parameters, size_t length);

/**
 * Their standard errors. One is NaN where zekit_fit_flags says that there can be none. `length` is
 * sets * values.
 */
zekit_status zekit_fit_errors(const zekit_fit *fit, double *errors, size_t length);

/**
 * Their covariance matrix. An element is 0 if either value is fixed, and otherwise NaN if either
 * has no standard error. `length` is sets * values * values.
 */
zekit_status zekit_fit_covariance(const zekit_fit *fit, double *covariance, size_t length);

/**
 * Whether each value has a standard error, and if not, why. `length` is sets * values.
 */
zekit_status zekit_fit_flags(const zekit_fit *fit, zekit_fit_flag *flags, size_t length);

/**
 * How each set's fit ended. `length` is sets.
 */
zekit_status zekit_fit_outcomes(const zekit_fit *fit, zekit_fit_outcome *outcomes, size_t length);

/**
 * How often each set's last descent evaluated the model. `length` is sets.
 */
zekit_status zekit_fit_iterations(const zekit_fit *fit, uint32_t *iterations, size_t length);

/**
 * Each set's sum of squared residuals, each times its weight, whatever the loss. `length` is sets.
 */
zekit_status zekit_fit_rss(const zekit_fit *fit, double *rss, size_t length);

/**
 * The model's left side less its right side in each row, without any weights. `length` is
 * sets * rows.
 */
zekit_status zekit_fit_residuals(const zekit_fit *fit, double *residuals, size_t length);

/**
 * The name of one of the columns that the model's right side reads. They are in the order in which
 * they were first set, and zekit_fit_shape counts them. The name lasts as long as the fit.
 */
zekit_status zekit_fit_predictor(const zekit_fit *fit, size_t index, const char **name);

/**
 * The right side of the model, with the parameters of one set, in `rows` new rows. `predictors` has
 * that many values for each zekit_fit_predictor, one column after another.
 */
zekit_status zekit_fit_predict(const zekit_fit *fit,
                               size_t set,
                               const double *predictors,
                               size_t predictors_length,
                               double *values,
                               size_t rows);

/**
 * Says how many values a callback, a kernel or zekit_optimizer_tell gives for each point. The
 * default is 1. For formulas, call zekit_problem_add_objective once for each instead.
 */
zekit_status zekit_problem_declare_objectives(zekit_problem *problem, size_t count);

/**
 * As zekit_problem_set_maximize, for the one objective at `index`.
 */
zekit_status zekit_problem_set_maximize_objective(zekit_problem *problem,
                                                  size_t index,
                                                  int32_t maximize);

/**
 * How many objectives there are.
 */
zekit_status zekit_problem_objective_count(const zekit_problem *problem, size_t *count);

/**
 * How many built-in problems there are.
 */
zekit_status zekit_builtin_count(size_t *count);

/**
 * One built-in problem's name, such as "zdt1" or "dtlz2", and its description.
 */
zekit_status zekit_builtin_info(size_t index, const char **name, const char **description);

/**
 * Makes a built-in problem, whose variable is "x". For `dimensions` and `objectives`, 0 means the
 * usual number.
 */
zekit_status zekit_problem_new_builtin(const char *name,
                                       size_t dimensions,
                                       size_t objectives,
                                       zekit_problem **problem);

/**
 * The front as of the last generation, in the order of the first objective from best to worst.
 * With one objective it has just the best point. This works during a run too.
 *
 * ZEKIT_NO_VALID_POINT: there is none yet.
 */
zekit_status zekit_optimizer_front(const zekit_optimizer *optimizer, zekit_front **front);

/**
 * How many points a front has, and what each misses the constraints by: 0, unless no feasible
 * point was found.
 */
zekit_status zekit_front_info(const zekit_front *front, size_t *count, double *violation);

/**
 * Copies out a row of coordinates and a row of objectives for each point. Either length is the
 * count times that of a row, or 0 to leave the array out.
 */
zekit_status zekit_front_read(const zekit_front *front,
                              double *x,
                              size_t x_length,
                              double *values,
                              size_t values_length);

/**
 * Frees the handle.
 */
zekit_status zekit_front_free(zekit_front *front);

/**
 * Makes a cancellation that is not yet requested.
 */
zekit_status zekit_cancellation_new(zekit_cancellation **cancellation);

/**
 * Makes the calls that are given it, now or later, return ZEKIT_CANCELLED and write nothing. Any
 * thread may call this, but a signal handler may not.
 */
zekit_status zekit_cancellation_request(zekit_cancellation *cancellation);

/**
 * Frees the handle. Calls that were given it go on.
 */
zekit_status zekit_cancellation_free(zekit_cancellation *cancellation);

/**
 * The exact volume that `count` points dominate, up to `reference`, which has a finite value for
 * each objective. A point that is not better than it in every objective adds nothing. The points
 * are as for zekit_pareto_ranks, and NaN is always refused. `cancellation` may be NULL.
 *
 * It is computed in f64 on the CPU, whatever the device. The call waits, and cannot be recorded.
 * The time grows steeply with the objectives: see zekit_hypervolume_estimate.
 */
zekit_status zekit_hypervolume(zekit_workspace *workspace,
                               const char *element_type,
                               const char *senses,
                               size_t objectives,
                               const void *points,
                               size_t count,
                               const double *reference,
                               const zekit_cancellation *cancellation,
                               double *volume);

/**
 * As zekit_hypervolume, with `points` in a buffer.
 */
zekit_status zekit_hypervolume_buffers(zekit_workspace *workspace,
                                       const char *element_type,
                                       const char *senses,
                                       size_t objectives,
                                       const zekit_buffer *points,
                                       size_t points_offset,
                                       size_t count,
                                       const double *reference,
                                       const zekit_cancellation *cancellation,
                                       double *volume);

/**
 * Writes what zekit_hypervolume would lose without each point. That is 0 for one that another
 * dominates or equals, and dominated points count among those that remain.
 */
zekit_status zekit_hypervolume_contributions(zekit_workspace *workspace,
                                             const char *element_type,
                                             const char *senses,
                                             size_t objectives,
                                             const void *points,
                                             size_t count,
                                             const double *reference,
                                             const zekit_cancellation *cancellation,
                                             double *contributions);

/**
 * As zekit_hypervolume_contributions, with `points` and `contributions` in buffers.
 */
zekit_status zekit_hypervolume_contributions_buffers(zekit_workspace *workspace,
                                                     const char *element_type,
                                                     const char *senses,
                                                     size_t objectives,
                                                     const zekit_buffer *points,
                                                     size_t points_offset,
                                                     size_t count,
                                                     const double *reference,
                                                     const zekit_cancellation *cancellation,
                                                     zekit_buffer *contributions,
                                                     size_t contributions_offset);

/**
 * An estimate of zekit_hypervolume, and its standard error, from 1 to 4294967295 uniform `samples`
 * of the box between `reference` and the best value of each objective. A `seed` gives the same
 * result on every device. The call waits, and cannot be recorded.
 */
zekit_status zekit_hypervolume_estimate(zekit_workspace *workspace,
                                        const char *element_type,
                                        const char *senses,
                                        size_t objectives,
                                        const void *points,
                                        size_t count,
                                        const double *reference,
                                        uint64_t samples,
                                        uint64_t seed,
                                        double *estimate,
                                        double *standard_error);

/**
 * As zekit_hypervolume_estimate, with `points` in a buffer.
 */
zekit_status zekit_hypervolume_estimate_buffers(zekit_workspace *workspace,
                                                const char *element_type,
                                                const char *senses,
                                                size_t objectives,
                                                const zekit_buffer *points,
                                                size_t points_offset,
                                                size_t count,
                                                const double *reference,
                                                uint64_t samples,
                                                uint64_t seed,
                                                double *estimate,
                                                double *standard_error);

/**
 * How far `count` points are from a reference set of at least one point. `indicator` is "gd",
 * "igd", "igd_plus" or "epsilon_additive". Both sets are as for zekit_pareto_ranks, and NaN is always
 * refused. Every device gives the same bits, in f64. The call waits, and cannot be recorded.
 */
zekit_status zekit_indicator(zekit_workspace *workspace,
                             const char *element_type,
                             const char *senses,
                             size_t objectives,
                             const void *points,
                             size_t count,
                             const void *reference_set,
                             size_t reference_count,
                             const char *indicator,
                             double *value);

/**
 * As zekit_indicator, with `points` and `reference_set` in buffers.
 */
zekit_status zekit_indicator_buffers(zekit_workspace *workspace,
                                     const char *element_type,
                                     const char *senses,
                                     size_t objectives,
                                     const zekit_buffer *points,
                                     size_t points_offset,
                                     size_t count,
                                     const zekit_buffer *reference_set,
                                     size_t reference_set_offset,
                                     size_t reference_count,
                                     const char *indicator,
                                     double *value);

/**
 * Runs until `generation` generations have finished, and pauses there. Unlike a budget, that
 * changes nothing of the run. `stop` receives NULL if it has paused, and otherwise why it has
 * ended, as from zekit_optimizer_step.
 */
zekit_status zekit_optimizer_run_until(zekit_optimizer *optimizer,
                                       uint64_t generation,
                                       const char **stop);

/**
 * Copies out up to `capacity` points for other searches, a row each, so `points_length` is
 * `capacity` times the dimensions. `count` receives how many there are. They are the best, in
 * order, or with several objectives are spread over the front. "auto" and "cmaes" have only one.
 */
zekit_status zekit_optimizer_send_migrants(zekit_optimizer *optimizer,
                                           size_t capacity,
                                           double *points,
                                           size_t points_length,
                                           size_t *count);

/**
 * Takes rows of points, or none, from other searches of the same variables. They are evaluated
 * before the next generation, within the budget, and the good ones take the places of the worst.
 * The run must have begun. Checkpoints hold those that wait.
 */
zekit_status zekit_optimizer_receive_migrants(zekit_optimizer *optimizer,
                                              const double *points,
                                              size_t points_length);

/**
 * How often zekit_optimizer_receive_migrants has succeeded in this run. Checkpoints keep the
 * count, so islands can tell which of theirs belong together.
 */
zekit_status zekit_optimizer_migrations(const zekit_optimizer *optimizer, uint64_t *count);

/**
 * Makes one front of `count` points from the fronts of several searches of this problem: those that
 * no other dominates, among those of the least violation. Each has a row of `x`, a row of `values`
 * and a violation. With one objective that leaves the best point. The optimizer does not change.
 *
 * ZEKIT_NO_VALID_POINT: there is no point without a NaN.
 */
zekit_status zekit_optimizer_merge_fronts(const zekit_optimizer *optimizer,
                                          const double *x,
                                          size_t x_length,
                                          const double *values,
                                          size_t values_length,
                                          const double *violations,
                                          size_t count,
                                          zekit_front **front);

/**
 * Compiles an element-wise or reducing kernel from formula text, for any device. `parameters` are
 * declared as in "size n, f32 a, f32 x[n], f32 y[n]", and `formula` is then "y = a*x + y", say.
 * The sizes give each launch its shape. See docs/kernels.md.
 *
 * ZEKIT_INVALID_FORMULA: either text has a mistake.
 */
zekit_status zekit_kernel_compile(const zekit_device *device,
                                  const char *parameters,
                                  const char *formula,
                                  zekit_kernel **kernel);

/**
 * Makes another handle to the same code, with a copy of the arguments. Nothing is compiled.
 */
zekit_status zekit_kernel_clone(const zekit_kernel *kernel, zekit_kernel **clone);

/**
 * How many parameters it has.
 */
zekit_status zekit_kernel_parameter_count(const zekit_kernel *kernel, size_t *count);

/**
 * One parameter. `name` lasts until the kernel is freed, and is NULL if the module kept none.
 * `bytes` is the size of a value, and otherwise 0. `kind` is one of:
 *
 *   "buffer", "read-only buffer", "integer", "float", "local"
 *   "bytes"        a structure, a vector, or bits of no stated type
 *   "unknown"      the format does not say; in PTX, 64 bits may be a buffer or a number
 *   "unsupported"  such as an image
 */
zekit_status zekit_kernel_parameter_info(const zekit_kernel *kernel,
                                         size_t index,
                                         const char **name,
                                         const char **kind,
                                         size_t *bytes);

/**
 * The type of a buffer parameter's elements, such as "f32", in a formula's kernel or the
 * catalog's. It is NULL for any other parameter or kernel. A buffer is only bytes to zekit, so it
 * is for the caller to compare the two. The parameter is `name`, or if that is NULL, `index`.
 */
zekit_status zekit_kernel_element_type(const zekit_kernel *kernel,
                                       const char *name,
                                       size_t index,
                                       const char **element_type);

/**
 * Passes a pointer to `offset` bytes past the buffer's start, which must be a multiple of the
 * device's "offset_alignment". The kernel keeps the buffer alive.
 */
zekit_status zekit_kernel_set_buffer(zekit_kernel *kernel,
                                     const char *name,
                                     const zekit_buffer *buffer,
                                     size_t offset);

/**
 * As zekit_kernel_set_buffer, by index.
 */
zekit_status zekit_kernel_set_buffer_at(zekit_kernel *kernel,
                                        size_t index,
                                        const zekit_buffer *buffer,
                                        size_t offset);

/**
 * Passes an integer of 8 to 64 bits, whichever the parameter is. One that does not fit is refused.
 */
zekit_status zekit_kernel_set_integer(zekit_kernel *kernel, const char *name, int64_t value);

/**
 * As zekit_kernel_set_integer, by index.
 */
zekit_status zekit_kernel_set_integer_at(zekit_kernel *kernel, size_t index, int64_t value);

/**
 * Passes a float or a double, whichever the parameter is.
 */
zekit_status zekit_kernel_set_float(zekit_kernel *kernel, const char *name, double value);

/**
 * As zekit_kernel_set_float, by index.
 */
zekit_status zekit_kernel_set_float_at(zekit_kernel *kernel, size_t index, double value);

/**
 * Passes any value, such as a structure, exactly as the kernel lays it out.
 */
zekit_status zekit_kernel_set_bytes(zekit_kernel *kernel,
                                    const char *name,
                                    const void *value,
                                    size_t bytes);

/**
 * As zekit_kernel_set_bytes, by index.
 */
zekit_status zekit_kernel_set_bytes_at(zekit_kernel *kernel,
                                       size_t index,
                                       const void *value,
                                       size_t bytes);

/**
 * Gives each work-group this much local memory.
 */
zekit_status zekit_kernel_set_local(zekit_kernel *kernel, const char *name, uint32_t bytes);

/**
 * As zekit_kernel_set_local, by index. The index after a PTX kernel's last parameter is its
 * dynamic shared memory.
 */
zekit_status zekit_kernel_set_local_at(zekit_kernel *kernel, size_t index, uint32_t bytes);

/**
 * Sets how many work-items of a module's kernel run along each axis; give 1 for an unused axis.
 * Exactly these run. Other kernels take their shape from their arguments, and refuse this.
 */
zekit_status zekit_kernel_set_items(zekit_kernel *kernel, uint64_t x, uint64_t y, uint64_t z);

/**
 * Sets the work-items in a group of a module's kernel. A launch is refused unless they divide its
 * items. The default, which 0, 0, 0 restores, is the size that the kernel requires, or else one
 * that divides the items.
 */
zekit_status zekit_kernel_set_group_size(zekit_kernel *kernel, uint32_t x, uint32_t y, uint32_t z);

/**
 * The most work-items in a group of a module's kernel, and the size that it requires along each
 * axis, or zeros if it requires none.
 */
zekit_status zekit_kernel_group_limits(const zekit_kernel *kernel,
                                       uint32_t *most,
                                       uint32_t *x,
                                       uint32_t *y,
                                       uint32_t *z);

/**
 * Launches after earlier work on its buffers, waits, and fails as zekit_kernel_check would for
 * this launch alone.
 */
zekit_status zekit_kernel_run(const zekit_kernel *kernel);

/**
 * Fails if a queued launch of a formula, or of its clones, used an index out of range since the
 * last check. Such an index never reaches memory. It waits only for launches that could have, so
 * it is no substitute for zekit_queue_finish. Other kernels have nothing to report.
 */
zekit_status zekit_kernel_check(const zekit_kernel *kernel);

/**
 * Frees the handle. Its launches go on.
 */
zekit_status zekit_kernel_free(zekit_kernel *kernel);

/**
 * Gives the objective as a kernel, with the arguments that it has now. Add the variables and
 * declare the constraints first. Runs then use the kernel's device, and `precision`, which is what
 * its buffers hold: "f32", "f64", or NULL unless it is a module's. zekit sets these parameters:
 *
 *   "points"       a buffer of `count` rows of `dimensions`, to read
 *   "values"       a buffer of `count` rows of objectives, to write; NaN says that an evaluation failed
 *   "count"        an integer
 *   "dimensions"   an integer
 *   "constraints"  if any are declared, a buffer with a row of them for each point, to write
 *
 * Each is found by its name, or else, in this order, is the first parameter of its kind that is
 * not set. A formula's sizes are those in the shape of its points, which may also be fixed, as in
 * "size n, f32 x[n, 2], f32 y[n]". A module's kernel gets a work-item for each point, rounded up
 * to whole groups if it has a group size.
 *
 * The catalog's "fitness_eval" and "ackley" will do as they are. A formula's index out of range
 * makes the run return ZEKIT_INVALID_ARGUMENT.
 */
zekit_status zekit_problem_add_kernel_objective(zekit_problem *problem,
                                                const zekit_kernel *kernel,
                                                const char *precision);

/**
 * Sets how much is logged, in place of ZEKIT_LOG: "off", which is the default, "error", "warn",
 * "info", "debug", or "trace", which shows each call to a driver. Messages go to the callback, or
 * else to the file that ZEKIT_LOG_FILE names, or else to standard error.
 */
zekit_status zekit_log_set_level(const char *level);

/**
 * Sends messages to `callback`, or with NULL to the file or the console again. The level stays as
 * it is. Once this returns, the previous callback is not running and is never called again.
 */
zekit_status zekit_log_set_callback(zekit_log_callback callback, void *user_data);

/**
 * Makes options with no flags and no constants.
 */
zekit_status zekit_build_options_new(zekit_build_options **options);

/**
 * Sets what the driver's compiler is told, such as "-DWIDTH=8" for OpenCL C.
 */
zekit_status zekit_build_options_set_flags(zekit_build_options *options, const char *flags);

/**
 * Sets a specialisation constant of a SPIR-V module. Its id and size are checked by the build.
 */
zekit_status zekit_build_options_set_constant(zekit_build_options *options,
                                              uint32_t id,
                                              const void *value,
                                              size_t bytes);

/**
 * Frees the handle.
 */
zekit_status zekit_build_options_free(zekit_build_options *options);

/**
 * Builds a module. `format` is "spirv" (the Kernel flavour), "ptx", "opencl-c", "wgsl",
 * "intel-native", or NULL to tell from the bytes. Text may include its NUL or not. `options` may
 * be NULL.
 *
 * ZEKIT_BUILD_FAILED: the module is damaged or does not compile. The message has the log.
 * ZEKIT_UNSUPPORTED: the device does not take the format, the version or a capability.
 */
zekit_status zekit_module_new(const zekit_device *device,
                              const char *format,
                              const void *code,
                              size_t bytes,
                              const zekit_build_options *options,
                              zekit_module **module);

/**
 * As zekit_module_new, from a file, whose contents tell its format.
 */
zekit_status zekit_module_load(const zekit_device *device,
                               const char *path,
                               const zekit_build_options *options,
                               zekit_module **module);

/**
 * How many kernels it has.
 */
zekit_status zekit_module_kernel_count(const zekit_module *module, size_t *count);

/**
 * One kernel's name, which lasts until the module is freed.
 */
zekit_status zekit_module_kernel_info(const zekit_module *module, size_t index, const char **name);

/**
 * Makes a handle to one of its kernels. Give that its arguments and zekit_kernel_set_items.
 */
zekit_status zekit_module_kernel(const zekit_module *module,
                                 const char *name,
                                 zekit_kernel **kernel);

/**
 * The module as machine code, which builds much faster on the same kind of device. It lasts until
 * the module is freed.
 *
 * ZEKIT_UNSUPPORTED: the device has no such format.
 */
zekit_status zekit_module_native_binary(const zekit_module *module,
                                        const void **code,
                                        size_t *bytes);

/**
 * Frees the handle. Its kernels go on working.
 */
zekit_status zekit_module_free(zekit_module *module);

/**
 * Each of `count` bodies' acceleration: the force on it over its mass, which may be 0.
 *
 * `element_type` is "f32" or "f64". With `d` from a body to another of mass `m`, and
 * `s^2 = |d|^2 + softening^2`, the law "gravity" adds `constant*m*d/s^3` in three dimensions, and
 * "repulsion" adds `-constant*m*d/s^2` in two. `positions` and `accelerations` have a row for each
 * body. Coincident bodies add nothing. If a position or a mass is not finite, every result is NaN.
 * Results beyond the range of lengths and masses in docs/nbody.md are NaN too. `count` is at most
 * 16,777,216.
 */
zekit_status zekit_nbody_accelerations(zekit_workspace *workspace,
                                       const char *element_type,
                                       const char *law,
                                       double constant,
                                       double softening,
                                       const void *positions,
                                       const void *masses,
                                       size_t count,
                                       void *accelerations);

/**
 * As zekit_nbody_accelerations, on buffers.
 */
zekit_status zekit_nbody_accelerations_buffers(zekit_workspace *workspace,
                                               const char *element_type,
                                               const char *law,
                                               double constant,
                                               double softening,
                                               const zekit_buffer *positions,
                                               size_t positions_offset,
                                               const zekit_buffer *masses,
                                               size_t masses_offset,
                                               size_t count,
                                               zekit_buffer *accelerations,
                                               size_t accelerations_offset);

/**
 * Two doubles, whatever the element type: the kinetic and then the potential energy. `velocities`
 * is NULL for bodies at rest. The rest is as for zekit_nbody_accelerations.
 */
zekit_status zekit_nbody_energy(zekit_workspace *workspace,
                                const char *element_type,
                                const char *law,
                                double constant,
                                double softening,
                                const void *positions,
                                const void *velocities,
                                const void *masses,
                                size_t count,
                                double *energy);

/**
 * As zekit_nbody_energy, on buffers.
 */
zekit_status zekit_nbody_energy_buffers(zekit_workspace *workspace,
                                        const char *element_type,
                                        const char *law,
                                        double constant,
                                        double softening,
                                        const zekit_buffer *positions,
                                        size_t positions_offset,
                                        const zekit_buffer *velocities,
                                        size_t velocities_offset,
                                        const zekit_buffer *masses,
                                        size_t masses_offset,
                                        size_t count,
                                        zekit_buffer *energy,
                                        size_t energy_offset);

/**
 * Moves the bodies by `steps` kick-drift-kick steps, each of the time `step`, which may be
 * negative. On one device, splitting a run into several calls changes no bit. Where none is named,
 * the choice of device depends on `steps`. The rest is as for zekit_nbody_accelerations.
 */
zekit_status zekit_nbody_leapfrog(zekit_workspace *workspace,
                                  const char *element_type,
                                  const char *law,
                                  double constant,
                                  double softening,
                                  void *positions,
                                  void *velocities,
                                  const void *masses,
                                  size_t count,
                                  double step,
                                  uint64_t steps);

/**
 * As zekit_nbody_leapfrog, on buffers.
 */
zekit_status zekit_nbody_leapfrog_buffers(zekit_workspace *workspace,
                                          const char *element_type,
                                          const char *law,
                                          double constant,
                                          double softening,
                                          zekit_buffer *positions,
                                          size_t positions_offset,
                                          zekit_buffer *velocities,
                                          size_t velocities_offset,
                                          const zekit_buffer *masses,
                                          size_t masses_offset,
                                          size_t count,
                                          double step,
                                          uint64_t steps);

/**
 * Makes an empty network. With a NULL `device`, zekit follows ZEKIT_DEVICE, or else picks one by
 * the size of each run. Every device gives the same spikes.
 */
zekit_status zekit_network_new(const zekit_device *device, zekit_network **network);

/**
 * Sets an option from text.
 *
 *   "dt"         The step in ms: 0.1. Set it before adding a population.
 *   "copies"     How many copies run side by side: 1. They share their connections and delays, and
 *                have their own state and parameters. Set it before adding a population.
 *   "noise"      Whether copies have their "own" random numbers, the default, or "shared" ones.
 *   "seed"       0. It decides every random number that is drawn from now on.
 *   "precision"  "f32", "f64" or "auto", which is f64 unless a named device lacks it. Set it
 *                before the first run.
 */
zekit_status zekit_network_set_option(zekit_network *network, const char *name, const char *value);

/**
 * Runs for `duration` ms more, to the nearest step.
 *
 * ZEKIT_CANCELLED: zekit_network_cancel or the callback ended it early. Another call carries on.
 * ZEKIT_INVALID_ARGUMENT: among other things, a parameter has no value, a variable is no longer
 * finite, or a synapse added more than its input can hold.
 */
zekit_status zekit_network_run(zekit_network *network, double duration);

/**
 * As zekit_network_run, for a number of steps. One at a time is cheap.
 */
zekit_status zekit_network_step(zekit_network *network, uint64_t steps);

/**
 * Has `callback` called during each run. NULL removes it. `user_data` must stay valid until then,
 * and while a call is under way.
 */
zekit_status zekit_network_set_progress_callback(zekit_network *network,
                                                 zekit_network_callback callback,
                                                 void *user_data);

/**
 * Asks the run in progress, or else the next one, to stop, and returns at once.
 */
zekit_status zekit_network_cancel(zekit_network *network);

/**
 * How many steps are done and what time that is; the selector of the device, and the precision
 * ("f32" or "f64"), which are NULL before the first run.
 */
zekit_status zekit_network_state(const zekit_network *network,
                                 uint64_t *steps,
                                 double *time,
                                 const char **device,
                                 const char **precision);

/**
 * Saves the time, every value and the spikes in flight to `bytes` bytes at `data`, which last until
 * `checkpoint` is freed. Records are not saved.
 */
zekit_status zekit_network_save(const zekit_network *network,
                                zekit_checkpoint **checkpoint,
                                const void **data,
                                size_t *bytes);

/**
 * As zekit_network_save, to a file. If that fails or the process dies, the file is as it was.
 */
zekit_status zekit_network_save_file(const zekit_network *network, const char *path);

/**
 * Goes back, or on, to a saved state of the same populations and projections, from any device. It
 * empties the records.
 *
 * ZEKIT_INVALID_CHECKPOINT: it is damaged, or is another network's. Nothing has changed.
 */
zekit_status zekit_network_restore(zekit_network *network, const void *data, size_t bytes);

/**
 * As zekit_network_restore, from a file.
 *
 * ZEKIT_FILE_FAILED: it does not exist, or cannot be read.
 */
zekit_status zekit_network_restore_file(zekit_network *network, const char *path);

/**
 * Frees the handle. A run in progress goes on to its end, so cancel it first.
 */
zekit_status zekit_network_free(zekit_network *network);

/**
 * Adds a population of `size` neurons, in Brian2's notation. Any text after `name` may be NULL.
 *
 *   equations   Lines such as "dv/dt = (I - v)/tau : volt (unless refractory)", "J = g*v" and
 *               "I : amp"; or one of the models "lif", "lif_conductance", "izhikevich", "adex" and
 *               "hodgkin_huxley", which brings the other texts and its parameters' values.
 *   threshold   "v > -50"
 *   reset       "v = -60; u += d"
 *   refractory  A time, as in "5", or a condition that keeps it going, as in "v > -40"
 *   each_step   Statements that follow the threshold's test, as in "v += J*poisson(2.5)"
 *   method      "exact", "euler", "exponential_euler", "rk2" or "rk4". By default it is exact if
 *               the equations are linear, and otherwise Euler's.
 *
 * Variables start at 0. Any other name is a parameter, which needs a value before the first run.
 */
zekit_status zekit_network_add_neurons(zekit_network *network,
                                       const char *name,
                                       size_t size,
                                       const char *equations,
                                       const char *threshold,
                                       const char *reset,
                                       const char *refractory,
                                       const char *each_step,
                                       const char *method);

/**
 * Adds `size` sources that each fire at random, `hertz` times a second. Their parameter "hertz" can
 * be set as any other.
 */
zekit_status zekit_network_add_poisson(zekit_network *network,
                                       const char *name,
                                       size_t size,
                                       double hertz);

/**
 * Adds `size` sources that fire when zekit_network_set_spikes says.
 */
zekit_status zekit_network_add_spike_list(zekit_network *network, const char *name, size_t size);

/**
 * Replaces the spikes that a list has yet to fire, at any time between runs: source `neurons[k]`
 * fires in the step that holds `times[k]`, in ms from the network's start. They may come in any
 * order. A time that is past, or two spikes of one source in a step, are refused.
 */
zekit_status zekit_network_set_spikes(zekit_network *network,
                                      const char *name,
                                      const uint32_t *neurons,
                                      const double *times,
                                      size_t count);

/**
 * Adds a projection between two populations, or parts of them such as "cells[:3200]".
 *
 * `rule` is "one_to_one" or "all_to_all", which ignore `amount`; "probability", of each pair; or
 * "in_degree" or "out_degree", a number of partners drawn without repeats. A neuron may connect to
 * itself only if `autapses` is not 0. Synapses are in order of source, and then of target.
 *
 * Any of the three texts may be NULL.
 *
 *   equations  Lines such as "w : 1" and "dx/dt = -x/tau : 1 (event-driven)"; or the model "stdp"
 *              or "stdp_multiplicative", whose statements follow those given here.
 *   on_pre     What an arriving spike does: "ge += w". It may assign the synapse's variables, and
 *              read and add to those of its neurons, as "v_post" (or "v") and "v_pre".
 *   on_post    The same for a spike of the target, after every on_pre of that step.
 *
 * Its parameter "delay", in ms, is 0 unless set before the first step.
 */
zekit_status zekit_network_connect(zekit_network *network,
                                   const char *name,
                                   const char *source,
                                   const char *target,
                                   const char *rule,
                                   double amount,
                                   int32_t autapses,
                                   const char *equations,
                                   const char *on_pre,
                                   const char *on_post);

/**
 * As zekit_network_connect, with a synapse from each of `sources` to the same entry of `targets`.
 * Both count from the start of their part, pairs may repeat, and the synapses keep this order.
 */
zekit_status zekit_network_connect_list(zekit_network *network,
                                        const char *name,
                                        const char *source,
                                        const char *target,
                                        const uint32_t *sources,
                                        const uint32_t *targets,
                                        size_t count,
                                        const char *equations,
                                        const char *on_pre,
                                        const char *on_post);

/**
 * The two ends of each synapse of a projection, counted from the starts of their parts. `count` must
 * be its size, from zekit_network_shape.
 */
zekit_status zekit_network_synapses(const zekit_network *network,
                                    const char *name,
                                    uint32_t *sources,
                                    uint32_t *targets,
                                    size_t count);

/**
 * Records from now on, until the records are cleared or the host's memory is full.
 *
 *   "cells.spikes"   Every spike. `every` must be 1.
 *   "cells.rate"     The mean rate in Hz, over each `every` steps
 *   "cells[:10].v"   Anything that zekit_network_get reads, at the start of each step whose
 *                    number is a multiple of `every`
 *
 * With `every` 0 it stops, and forgets the record. Other calls name a record by the same path.
 */
zekit_status zekit_network_record(zekit_network *network, const char *path, uint64_t every);

/**
 * How many spikes or samples a record has, and the shape of a sample: a row for each copy, and a
 * column for each neuron or synapse, or just one for a rate.
 */
zekit_status zekit_network_record_shape(const zekit_network *network,
                                        const char *path,
                                        size_t *count,
                                        size_t *rows,
                                        size_t *columns);

/**
 * The first `count` spikes of a record such as "cells.spikes", in order of time, copy and neuron.
 * Neurons count from the start of the population. Any array may be NULL.
 */
zekit_status zekit_network_spikes(const zekit_network *network,
                                  const char *path,
                                  double *times,
                                  uint32_t *neurons,
                                  uint32_t *copies,
                                  size_t count);

/**
 * The first `count` samples of any other record, and their times, for which `times` may be NULL. A
 * rate's time is the start of its steps. `length` must be `count` times a sample's size.
 */
zekit_status zekit_network_samples(const zekit_network *network,
                                   const char *path,
                                   double *times,
                                   size_t count,
                                   double *values,
                                   size_t length);

/**
 * Empties every record. Recording goes on.
 */
zekit_status zekit_network_clear_records(zekit_network *network);

/**
 * How many copies there are, and how many neurons or synapses a population, a projection or a
 * path has in each.
 */
zekit_status zekit_network_shape(const zekit_network *network,
                                 const char *path,
                                 size_t *copies,
                                 size_t *size);

/**
 * Sets a variable or a parameter, before or between runs. `values` has 1 row or one for each copy,
 * and 1 column or one for each neuron or synapse. A single row or column serves them all, and takes
 * no more memory than that if it is a parameter's.
 */
zekit_status zekit_network_set(zekit_network *network,
                               const char *path,
                               const double *values,
                               size_t rows,
                               size_t columns);

/**
 * As zekit_network_set, to what a formula gives now: "20*ms", or "Vr + (Vt - Vr)*rand()". It may
 * use other values, `rand()`, `randn()`, `copy`, the size `N`, and `i`: the neuron's index, or with
 * `j` those of a synapse's ends.
 */
zekit_status zekit_network_set_text(zekit_network *network, const char *path, const char *formula);

/**
 * Makes a parameter of a whole population vary in time. Row `r` of `values` holds from
 * `r * interval` ms after the network's start, and the last for ever. It has 1 column, or one for
 * each neuron. All copies share it.
 */
zekit_status zekit_network_set_series(zekit_network *network,
                                      const char *path,
                                      const double *values,
                                      size_t rows,
                                      size_t columns,
                                      double interval);

/**
 * Reads a variable, a parameter, a named expression, or a population's "spike_count", which each
 * neuron keeps. `values` receives a row for each copy, and `length` must be what zekit_network_shape
 * gives, multiplied.
 */
zekit_status zekit_network_get(const zekit_network *network,
                               const char *path,
                               double *values,
                               size_t length);

/**
 * Gives the objective as a function. `user_data` is passed to it untouched, and must stay valid
 * while the problem, or an optimizer made from it, is evaluated or run.
 */
zekit_status zekit_problem_add_batch_objective(zekit_problem *problem,
                                               zekit_batch_objective objective,
                                               void *user_data);

/**
 * As zekit_problem_add_batch_objective, for a function that also gives the declared constraints.
 */
zekit_status zekit_problem_add_batch_callback(zekit_problem *problem,
                                              zekit_batch_callback callback,
                                              void *user_data);

/**
 * As zekit_problem_add_batch_callback, for a function of one point, which up to `threads` threads
 * call at once. 1 is only the thread that called zekit, and 0 is one for each core. Their number
 * changes no result. Each generation starts its own, which pays from about 0.1 ms a call.
 */
zekit_status zekit_problem_add_point_callback(zekit_problem *problem,
                                              size_t threads,
                                              zekit_point_callback callback,
                                              void *user_data);

/**
 * As zekit_problem_add_batch_callback, for a function that works on a device's buffers, which hold
 * `precision`: "f32" or "f64". Runs then use that device and precision, and "pso" and "de" keep
 * their points on it. A NULL `device` is the default one.
 */
zekit_status zekit_problem_add_device_callback(zekit_problem *problem,
                                               const zekit_device *device,
                                               const char *precision,
                                               zekit_device_callback callback,
                                               void *user_data);

/**
 * Makes an optimizer for the problem as it is now. `algorithm` is "auto", "cmaes", "lshade", "pso",
 * "de" or "firefly"; for several objectives "auto", "nsga2" or "nsga3"; or NULL for the default,
 * which is "auto". With a NULL `device`, zekit follows
 * ZEKIT_DEVICE, or else picks one by the size of the job when the run begins. An objective that is
 * a kernel or works on buffers brings its own.
 */
zekit_status zekit_optimizer_new(const zekit_device *device,
                                 const zekit_problem *problem,
                                 const char *algorithm,
                                 zekit_optimizer **optimizer);

/**
 * Sets an option that is a number. Every algorithm has "seed", "population", and the budgets
 * "generations", "evaluations" and "seconds", and stops at a "target" or after a "stall";
 * zekit_option_info lists them all, with their ranges. Those that shape the state, such as
 * "population", are fixed from the first step until a reset.
 */
zekit_status zekit_optimizer_set(zekit_optimizer *optimizer, const char *name, double value);

/**
 * Sets any option from text: a choice, such as "precision" to "f32", or a number, with a decimal
 * point in every locale.
 */
zekit_status zekit_optimizer_set_text(zekit_optimizer *optimizer,
                                      const char *name,
                                      const char *value);

/**
 * Starts again on the problem as it is now, keeping the options and the progress callback. If it
 * differs only in data, bounds, tolerance or starting points, nothing is compiled again.
 */
zekit_status zekit_optimizer_set_problem(zekit_optimizer *optimizer, const zekit_problem *problem);

/**
 * Has `callback` called after each step of zekit_optimizer_run and zekit_optimizer_step, the last
 * included. NULL removes it. `user_data` must stay valid until then, and while a call is under way.
 */
zekit_status zekit_optimizer_set_progress_callback(zekit_optimizer *optimizer,
                                                   zekit_progress_callback callback,
                                                   void *user_data);

/**
 * Runs until it has a reason to stop, which zekit_optimizer_state gives. After a cancel, or with a
 * larger budget, another call carries on.
 *
 * ZEKIT_CANCELLED: zekit_optimizer_cancel or a callback ended it early.
 * ZEKIT_NO_VALID_POINT: every evaluation failed, with NaN.
 * ZEKIT_INFEASIBLE: no point met the constraints. The best point is the one that came nearest.
 */
zekit_status zekit_optimizer_run(zekit_optimizer *optimizer);

/**
 * Runs for well under a second, as far as the objective allows. `stop` receives NULL while there
 * is more to do, and then the reason, as from zekit_optimizer_state. Stepping to the end gives the
 * same result as zekit_optimizer_run; zekit_optimizer_solution then says whether it is feasible.
 */
zekit_status zekit_optimizer_step(zekit_optimizer *optimizer, const char **stop);

/**
 * Asks the run in progress, or else the next one, to stop, and returns at once. Not for signal
 * handlers: there, set a flag that a loop over zekit_optimizer_step reads.
 */
zekit_status zekit_optimizer_cancel(zekit_optimizer *optimizer);

/**
 * Goes back to before the first generation, keeping the options, the memory and the compiled code.
 */
zekit_status zekit_optimizer_reset(zekit_optimizer *optimizer);

/**
 * The best point so far, and its value. `length` must be the problem's dimensions. While no point
 * has met the constraints, it is the one that came nearest.
 *
 * ZEKIT_NO_VALID_POINT: there is none yet.
 */
zekit_status zekit_optimizer_best(const zekit_optimizer *optimizer,
                                  double *x,
                                  size_t length,
                                  double *value);

/**
 * As zekit_optimizer_best, with the point's constraints, as zekit_problem_constraint_count orders
 * them, and its violation: the sum of what they are missed by, which is 0 if it is feasible. Give
 * a length of 0 for an array that you do not want.
 */
zekit_status zekit_optimizer_solution(const zekit_optimizer *optimizer,
                                      double *x,
                                      size_t length,
                                      double *constraints,
                                      size_t constraints_length,
                                      double *value,
                                      double *violation);

/**
 * How many entries zekit_optimizer_history has now.
 */
zekit_status zekit_optimizer_history_count(const zekit_optimizer *optimizer, size_t *count);

/**
 * For each generation that improved the best feasible value: the evaluations made by its end, and
 * that value. Both arrays have room for `capacity` entries. They receive the latest that fit,
 * oldest first, and `count` how many that is. Past 16,384 entries, older ones are thinned out.
 */
zekit_status zekit_optimizer_history(const zekit_optimizer *optimizer,
                                     uint64_t *evaluations,
                                     double *values,
                                     size_t capacity,
                                     size_t *count);

/**
 * How far the run has come: generations, evaluations, seconds spent, the fraction of its budget
 * from 0 to 1, and the best value, which is NaN while there is none.
 */
zekit_status zekit_optimizer_progress(const zekit_optimizer *optimizer,
                                      uint64_t *generations,
                                      uint64_t *evaluations,
                                      double *seconds,
                                      double *fraction,
                                      double *best);

/**
 * Why the run stopped, the selector of its device, and the precision of its best value ("f32" or
 * "f64"). Each is NULL until it is known. The reasons are:
 *
 *   "generations", "evaluations", "seconds"  that budget is spent
 *   "target"     a feasible point reached it
 *   "stall"      the best point stopped improving, which says nothing of how good it is
 *   "converged"  with no budget set, the algorithm expects no better feasible point
 *   "cancelled"
 */
zekit_status zekit_optimizer_state(const zekit_optimizer *optimizer,
                                   const char **stop,
                                   const char **device,
                                   const char **precision);

/**
 * Which precisions the run has used and why, in words for people. NULL before the first step.
 */
zekit_status zekit_optimizer_precision_note(const zekit_optimizer *optimizer, const char **note);

/**
 * Frees the handle. A run in progress goes on to its end, so cancel it first.
 */
zekit_status zekit_optimizer_free(zekit_optimizer *optimizer);

/**
 * Writes the front of each of `count` points: 0 if no other dominates it, or else one more than
 * the highest rank among those that do. One point dominates another if it is no worse in every
 * objective and better in one, so equal points share a rank.
 *
 * `points` has a row of from 1 to 256 `objectives` for each, in "f32" or "f64". `senses` is "min" or
 * "max", or a list such as "min,max,min"; NULL means "min". Infinities are allowed, and -0 equals +0.
 * NaN is refused, except in a buffer when the work is queued or recorded: there it counts as the
 * worst infinity. Every device gives the same result.
 */
zekit_status zekit_pareto_ranks(zekit_workspace *workspace,
                                const char *element_type,
                                const char *senses,
                                size_t objectives,
                                const void *points,
                                size_t count,
                                uint32_t *ranks);

/**
 * As zekit_pareto_ranks, in buffers.
 */
zekit_status zekit_pareto_ranks_buffers(zekit_workspace *workspace,
                                        const char *element_type,
                                        const char *senses,
                                        size_t objectives,
                                        const zekit_buffer *points,
                                        size_t points_offset,
                                        size_t count,
                                        zekit_buffer *ranks,
                                        size_t ranks_offset);

/**
 * Writes 1 for each point that no other dominates, and 0 for the rest. `duplicates` says which of
 * several equal points get a 1: "first" or "all". The other arguments are as for zekit_pareto_ranks.
 */
zekit_status zekit_non_dominated(zekit_workspace *workspace,
                                 const char *element_type,
                                 const char *senses,
                                 size_t objectives,
                                 const void *points,
                                 size_t count,
                                 const char *duplicates,
                                 uint32_t *flags);

/**
 * As zekit_non_dominated, in buffers.
 */
zekit_status zekit_non_dominated_buffers(zekit_workspace *workspace,
                                         const char *element_type,
                                         const char *senses,
                                         size_t objectives,
                                         const zekit_buffer *points,
                                         size_t points_offset,
                                         size_t count,
                                         const char *duplicates,
                                         zekit_buffer *flags,
                                         size_t flags_offset);

/**
 * Writes how many points dominate each. The arguments are as for zekit_pareto_ranks.
 */
zekit_status zekit_dominance_counts(zekit_workspace *workspace,
                                    const char *element_type,
                                    const char *senses,
                                    size_t objectives,
                                    const void *points,
                                    size_t count,
                                    uint32_t *counts);

/**
 * As zekit_dominance_counts, in buffers.
 */
zekit_status zekit_dominance_counts_buffers(zekit_workspace *workspace,
                                            const char *element_type,
                                            const char *senses,
                                            size_t objectives,
                                            const zekit_buffer *points,
                                            size_t points_offset,
                                            size_t count,
                                            zekit_buffer *counts,
                                            size_t counts_offset);

/**
 * Writes each point's crowding distance among those of equal rank, or among all if `ranks` is NULL.
 * Each objective adds the gap between the point's two neighbours over the front's range: infinity
 * at either end, and 0 if there is no range. In a front of one or two points it is infinite. It is
 * never NaN. `distances` has the points' type, and the rest is as for zekit_pareto_ranks.
 */
zekit_status zekit_crowding(zekit_workspace *workspace,
                            const char *element_type,
                            const char *senses,
                            size_t objectives,
                            const void *points,
                            size_t count,
                            const uint32_t *ranks,
                            void *distances);

/**
 * As zekit_crowding, in buffers.
 */
zekit_status zekit_crowding_buffers(zekit_workspace *workspace,
                                    const char *element_type,
                                    const char *senses,
                                    size_t objectives,
                                    const zekit_buffer *points,
                                    size_t points_offset,
                                    size_t count,
                                    const zekit_buffer *ranks,
                                    size_t ranks_offset,
                                    zekit_buffer *distances,
                                    size_t distances_offset);

/**
 * Reduces `count` values to one `result`. `operation` is "sum", "min" or "max", whose result is an
 * element, or "argmin" or "argmax", whose result is a uint64_t: the lowest index of that element.
 *
 * Integer sums wrap, and float sums have the same bits on every device. Any NaN is the minimum and
 * the maximum, and -0 is below +0. With no values the sum is 0, the minimum is the type's greatest
 * number and the maximum its least, and an index is refused.
 */
zekit_status zekit_reduce(zekit_workspace *workspace,
                          const char *operation,
                          const char *element_type,
                          const void *values,
                          size_t count,
                          void *result);

/**
 * As zekit_reduce, on buffers.
 */
zekit_status zekit_reduce_buffers(zekit_workspace *workspace,
                                  const char *operation,
                                  const char *element_type,
                                  const zekit_buffer *values,
                                  size_t values_offset,
                                  size_t count,
                                  zekit_buffer *result,
                                  size_t result_offset);

/**
 * The running sums of `count` values. It can work in place. `prefix` is "inclusive", or "exclusive"
 * for the same sums one place later, after a 0.
 *
 * Integers wrap. Floats have the same bits on every device, and never decrease unless a value is
 * negative.
 */
zekit_status zekit_scan(zekit_workspace *workspace,
                        const char *prefix,
                        const char *element_type,
                        const void *values,
                        size_t count,
                        void *sums);

/**
 * As zekit_scan, on buffers.
 */
zekit_status zekit_scan_buffers(zekit_workspace *workspace,
                                const char *prefix,
                                const char *element_type,
                                const zekit_buffer *values,
                                size_t values_offset,
                                size_t count,
                                zekit_buffer *sums,
                                size_t sums_offset);

/**
 * Copies the values whose flags are not 0 to the start of `kept`, in order, and sets `kept_count`.
 * `flag_type` is "u8" or "u32". `kept` has room for all `count` values, which must take under 16 GiB,
 * and the rest of it may hold anything afterwards.
 */
zekit_status zekit_compact(zekit_workspace *workspace,
                           const char *element_type,
                           const void *values,
                           const char *flag_type,
                           const void *flags,
                           size_t count,
                           void *kept,
                           uint64_t *kept_count);

/**
 * As zekit_compact, on buffers. The count is a uint64_t in a buffer too, so nothing need wait for it.
 */
zekit_status zekit_compact_buffers(zekit_workspace *workspace,
                                   const char *element_type,
                                   const zekit_buffer *values,
                                   size_t values_offset,
                                   const char *flag_type,
                                   const zekit_buffer *flags,
                                   size_t flags_offset,
                                   size_t count,
                                   zekit_buffer *kept,
                                   size_t kept_offset,
                                   zekit_buffer *kept_count,
                                   size_t kept_count_offset);

/**
 * As zekit_compact, keeping the indices of the flags that are not 0.
 */
zekit_status zekit_compact_indices(zekit_workspace *workspace,
                                   const char *flag_type,
                                   const void *flags,
                                   size_t count,
                                   uint32_t *indices,
                                   uint64_t *kept_count);

/**
 * As zekit_compact_indices, on buffers.
 */
zekit_status zekit_compact_indices_buffers(zekit_workspace *workspace,
                                           const char *flag_type,
                                           const zekit_buffer *flags,
                                           size_t flags_offset,
                                           size_t count,
                                           zekit_buffer *indices,
                                           size_t indices_offset,
                                           zekit_buffer *kept_count,
                                           size_t kept_count_offset);

/**
 * Counts values in `bin_count` equal bins from `low` to `high`, as NumPy's histogram does. A bin has
 * its lower edge, and the last its upper one too. NaN and values outside are not counted.
 */
zekit_status zekit_histogram(zekit_workspace *workspace,
                             const char *element_type,
                             const void *values,
                             size_t count,
                             double low,
                             double high,
                             uint64_t *counts,
                             size_t bin_count);

/**
 * As zekit_histogram, on buffers. Each count is a uint64_t.
 */
zekit_status zekit_histogram_buffers(zekit_workspace *workspace,
                                     const char *element_type,
                                     const zekit_buffer *values,
                                     size_t values_offset,
                                     size_t count,
                                     double low,
                                     double high,
                                     zekit_buffer *counts,
                                     size_t counts_offset,
                                     size_t bin_count);

/**
 * Makes an empty problem.
 */
zekit_status zekit_problem_new(zekit_problem **problem);

/**
 * Adds a variable of `length` values, each between `lower` and `upper` inclusive. The bounds must
 * be finite; equal bounds fix the variable.
 */
zekit_status zekit_problem_add_variable(zekit_problem *problem,
                                        const char *name,
                                        size_t length,
                                        double lower,
                                        double upper);

/**
 * Gives each value of a variable bounds of its own. Both arrays have `length` values, which must
 * be the variable's length.
 */
zekit_status zekit_problem_set_bounds(zekit_problem *problem,
                                      const char *name,
                                      const double *lower,
                                      const double *upper,
                                      size_t length);

/**
 * Makes a variable take only the whole numbers within its bounds, at every evaluation.
 */
zekit_status zekit_problem_set_integer(zekit_problem *problem, const char *name);

/**
 * Makes the search treat each factor of ten of a variable alike. Its bounds must be above 0.
 * Formulas, callbacks and results still have the variable itself.
 */
zekit_status zekit_problem_set_log_scale(zekit_problem *problem, const char *name);

/**
 * Adds a constant array that the formula can use by name.
 */
zekit_status zekit_problem_add_data(zekit_problem *problem,
                                    const char *name,
                                    const double *values,
                                    size_t length);

/**
 * Replaces an array from zekit_problem_add_data by as many other values. An optimizer gets them,
 * without compiling anything, from zekit_optimizer_set_problem.
 */
zekit_status zekit_problem_set_data(zekit_problem *problem,
                                    const char *name,
                                    const double *values,
                                    size_t length);

/**
 * Adds an objective as a formula, such as "sum(x^2 - 10*cos(2*pi*x) + 10)". It is compiled at
 * once, so add its variables and data first. With more than one, a run gives a zekit_front.
 *
 * ZEKIT_INVALID_FORMULA: the message underlines the place.
 */
zekit_status zekit_problem_add_objective(zekit_problem *problem, const char *formula);

/**
 * Says whether greater values are better. Values and targets keep their own sign either way.
 */
zekit_status zekit_problem_set_maximize(zekit_problem *problem, int32_t maximize);

/**
 * Adds a constraint as a formula, such as "x[0] + x[1] <= 1" or "sum(x) == 1", whatever the
 * objective is. A comparison of arrays is a constraint for each element. It may use the names that
 * earlier formulas assigned.
 *
 * ZEKIT_INVALID_FORMULA: the message underlines the place.
 */
zekit_status zekit_problem_add_constraint(zekit_problem *problem, const char *formula);

/**
 * Says how many constraints a callback, a kernel or zekit_optimizer_tell gives for each point:
 * first inequalities, which are met where they are at most 0, and then equalities, met where they
 * are 0.
 */
zekit_status zekit_problem_declare_constraints(zekit_problem *problem,
                                               size_t inequalities,
                                               size_t equalities);

/**
 * Says how far from 0 an equality may be and still count as met. The default is 1e-4.
 */
zekit_status zekit_problem_set_tolerance(zekit_problem *problem, double tolerance);

/**
 * Replaces the points, a row each, that a search evaluates first and goes on from. Add all the
 * variables first. A point must be within the bounds, and whole where a variable is an integer.
 */
zekit_status zekit_problem_set_starts(zekit_problem *problem, const double *points, size_t length);

/**
 * How many values a point has.
 */
zekit_status zekit_problem_dimensions(const zekit_problem *problem, size_t *dimensions);

/**
 * How many variables there are.
 */
zekit_status zekit_problem_variable_count(const zekit_problem *problem, size_t *count);

/**
 * One variable's name, which lasts until the problem is freed, and its length.
 */
zekit_status zekit_problem_variable_info(const zekit_problem *problem,
                                         size_t index,
                                         const char **name,
                                         size_t *length);

/**
 * Whether one variable is an integer, and whether it has a log scale: 1 or 0.
 */
zekit_status zekit_problem_variable_scale(const zekit_problem *problem,
                                          size_t index,
                                          int32_t *is_integer,
                                          int32_t *is_logarithmic);

/**
 * The least and the greatest that each value of one variable can be, which for an integer are
 * whole. Both arrays have `length` values, which must be the variable's length.
 */
zekit_status zekit_problem_variable_bounds(const zekit_problem *problem,
                                           size_t index,
                                           double *lower,
                                           double *upper,
                                           size_t length);

/**
 * How many inequalities and equalities there are, and how many of all those are declared. Results
 * list the inequalities first, and within each kind those of formulas before the declared ones. A
 * formula's value is its lesser side minus its greater, or its left minus its right.
 */
zekit_status zekit_problem_constraint_count(const zekit_problem *problem,
                                            size_t *inequalities,
                                            size_t *equalities,
                                            size_t *declared);

/**
 * Evaluates the objective in `precision`, "f32" or "f64", to the same bits as an optimizer would.
 * `points` holds `count` points in rows, so `points_length` is `count` times the dimensions, and
 * `values` receives `count` values. A NULL `device` is ZEKIT_DEVICE, or else the CPU.
 */
zekit_status zekit_problem_evaluate(const zekit_problem *problem,
                                    const zekit_device *device,
                                    const char *precision,
                                    const double *points,
                                    size_t points_length,
                                    double *values,
                                    size_t count);

/**
 * As zekit_problem_evaluate, where `constraints` receives a row of all the inequalities and
 * equalities for each point.
 */
zekit_status zekit_problem_evaluate_all(const zekit_problem *problem,
                                        const zekit_device *device,
                                        const char *precision,
                                        const double *points,
                                        size_t points_length,
                                        double *values,
                                        size_t count,
                                        double *constraints,
                                        size_t constraints_length);

/**
 * Frees the handle. Optimizers made from the problem go on working.
 */
zekit_status zekit_problem_free(zekit_problem *problem);

/**
 * Makes a queue.
 */
zekit_status zekit_queue_new(const zekit_device *device, zekit_queue **queue);

/**
 * Makes a queue of your own in-order CUstream, immediate command list or cl_command_queue. It must
 * belong to the device's context, and outlive the queue and its events. zekit never destroys it.
 */
zekit_status zekit_queue_wrap(const zekit_device *device, void *native, zekit_queue **queue);

/**
 * The driver's handle, as zekit_queue_wrap takes it. It lasts until the queue is freed, so `queue`
 * may not be NULL.
 */
zekit_status zekit_queue_native(const zekit_queue *queue, void **native);

/**
 * Adds a launch, with the arguments that the kernel has now. They may be changed at once.
 */
zekit_status zekit_queue_launch(zekit_queue *queue,
                                const zekit_kernel *kernel,
                                zekit_event **event);

/**
 * Adds a copy from `data`, which must stay as it is until a call has waited for the copy.
 */
zekit_status zekit_queue_write(zekit_queue *queue,
                               zekit_buffer *buffer,
                               size_t offset,
                               const void *data,
                               size_t bytes,
                               zekit_event **event);

/**
 * Adds a copy to `data`, which must be left alone until a call has waited for the copy.
 */
zekit_status zekit_queue_read(zekit_queue *queue,
                              const zekit_buffer *buffer,
                              size_t offset,
                              void *data,
                              size_t bytes,
                              zekit_event **event);

/**
 * Adds a fill, as by zekit_buffer_fill.
 */
zekit_status zekit_queue_fill(zekit_queue *queue,
                              zekit_buffer *buffer,
                              size_t offset,
                              size_t bytes,
                              const void *pattern,
                              size_t pattern_bytes,
                              zekit_event **event);

/**
 * Adds a copy between ranges that do not overlap, both on the queue's device.
 */
zekit_status zekit_queue_copy(zekit_queue *queue,
                              const zekit_buffer *source,
                              size_t source_offset,
                              zekit_buffer *target,
                              size_t target_offset,
                              size_t bytes,
                              zekit_event **event);

/**
 * Adds a run of a recording. If its last run has not ended, this first waits for that.
 */
zekit_status zekit_queue_replay(zekit_queue *queue,
                                zekit_recording *recording,
                                zekit_event **event);

/**
 * Makes an event for the end of everything added so far. A NULL queue is the default device's.
 */
zekit_status zekit_queue_mark(zekit_queue *queue, zekit_event **event);

/**
 * Makes later work wait for an event of the same device. The host does not wait.
 */
zekit_status zekit_queue_wait_for(zekit_queue *queue, const zekit_event *event);

/**
 * Waits for everything added so far; with NULL, to every device's default queue. `seconds` may be
 * 0, to ask without waiting, or INFINITY, to wait until the device is taken to be lost.
 *
 * ZEKIT_TIMED_OUT: the work goes on, and can be waited for again.
 */
zekit_status zekit_queue_finish(zekit_queue *queue, double seconds);

/**
 * Waits for the queue's work, and frees the handle.
 */
zekit_status zekit_queue_free(zekit_queue *queue);

/**
 * Waits for the event, as zekit_queue_finish does for a queue.
 */
zekit_status zekit_event_wait(const zekit_event *event, double seconds);

/**
 * Waits for the event, and gives how long its work took by the device's clock. An event from
 * zekit_queue_mark has no work.
 */
zekit_status zekit_event_seconds(const zekit_event *event, double *seconds);

/**
 * Frees the handle. The work goes on.
 */
zekit_status zekit_event_free(zekit_event *event);

/**
 * Fills `count` values of type "f32" or "f64" uniformly from `low` up to, but not including, `high`.
 *
 * Value i is number `position` + i of the seed's sequence, with the same bits on every device. So
 * an array can be filled in parts, and advancing `position` by `count` gives fresh numbers.
 */
zekit_status zekit_random_uniform(zekit_workspace *workspace,
                                  const char *element_type,
                                  void *values,
                                  size_t count,
                                  double low,
                                  double high,
                                  uint64_t seed,
                                  uint64_t position);

/**
 * As zekit_random_uniform, on buffers.
 */
zekit_status zekit_random_uniform_buffers(zekit_workspace *workspace,
                                          const char *element_type,
                                          zekit_buffer *values,
                                          size_t values_offset,
                                          size_t count,
                                          double low,
                                          double high,
                                          uint64_t seed,
                                          uint64_t position);

/**
 * As zekit_random_uniform, from a normal distribution.
 */
zekit_status zekit_random_normal(zekit_workspace *workspace,
                                 const char *element_type,
                                 void *values,
                                 size_t count,
                                 double mean,
                                 double deviation,
                                 uint64_t seed,
                                 uint64_t position);

/**
 * As zekit_random_normal, on buffers.
 */
zekit_status zekit_random_normal_buffers(zekit_workspace *workspace,
                                         const char *element_type,
                                         zekit_buffer *values,
                                         size_t values_offset,
                                         size_t count,
                                         double mean,
                                         double deviation,
                                         uint64_t seed,
                                         uint64_t position);

/**
 * As zekit_random_uniform, for the four integer types. `range` points to two elements on the host,
 * the least and the greatest to give, or is NULL for all that the type has.
 */
zekit_status zekit_random_integers(zekit_workspace *workspace,
                                   const char *element_type,
                                   void *values,
                                   size_t count,
                                   const void *range,
                                   uint64_t seed,
                                   uint64_t position);

/**
 * As zekit_random_integers, on buffers.
 */
zekit_status zekit_random_integers_buffers(zekit_workspace *workspace,
                                           const char *element_type,
                                           zekit_buffer *values,
                                           size_t values_offset,
                                           size_t count,
                                           const void *range,
                                           uint64_t seed,
                                           uint64_t position);

/**
 * Makes an empty recording.
 */
zekit_status zekit_recording_new(const zekit_device *device, zekit_recording **recording);

/**
 * Adds a launch, which keeps the arguments that the kernel has now.
 */
zekit_status zekit_recording_launch(zekit_recording *recording, const zekit_kernel *kernel);

/**
 * Adds a fill, as by zekit_buffer_fill.
 */
zekit_status zekit_recording_fill(zekit_recording *recording,
                                  zekit_buffer *buffer,
                                  size_t offset,
                                  size_t bytes,
                                  const void *pattern,
                                  size_t pattern_bytes);

/**
 * Adds a copy, as by zekit_queue_copy.
 */
zekit_status zekit_recording_copy(zekit_recording *recording,
                                  const zekit_buffer *source,
                                  size_t source_offset,
                                  zekit_buffer *target,
                                  size_t target_offset,
                                  size_t bytes);

/**
 * Frees the handle. A run in progress goes on.
 */
zekit_status zekit_recording_free(zekit_recording *recording);

/**
 * Sorts `count` keys in place. `order` is "ascending" or "descending". In both, equal keys keep
 * their order, and NaNs come last and count as equal. -0 is less than +0. No key's bits change, and
 * every device gives the same result. A GPU takes at most 2,147,418,112 keys.
 */
zekit_status zekit_sort(zekit_workspace *workspace,
                        const char *element_type,
                        void *keys,
                        size_t count,
                        const char *order);

/**
 * As zekit_sort, in a buffer.
 */
zekit_status zekit_sort_buffers(zekit_workspace *workspace,
                                const char *element_type,
                                zekit_buffer *keys,
                                size_t keys_offset,
                                size_t count,
                                const char *order);

/**
 * As zekit_sort, and moves each of `count` values with its key. `value_type` is any element type.
 * Only its size matters, so "u64" does for pointers too.
 */
zekit_status zekit_sort_pairs(zekit_workspace *workspace,
                              const char *element_type,
                              void *keys,
                              const char *value_type,
                              void *values,
                              size_t count,
                              const char *order);

/**
 * As zekit_sort_pairs, in two buffers.
 */
zekit_status zekit_sort_pairs_buffers(zekit_workspace *workspace,
                                      const char *element_type,
                                      zekit_buffer *keys,
                                      size_t keys_offset,
                                      const char *value_type,
                                      zekit_buffer *values,
                                      size_t values_offset,
                                      size_t count,
                                      const char *order);

/**
 * Writes the `count` indices that put the keys in the order of zekit_sort, and leaves the keys as
 * they are: keys[indices[0]] would come first. `index_type` is "u32" or "u64".
 */
zekit_status zekit_argsort(zekit_workspace *workspace,
                           const char *element_type,
                           const void *keys,
                           size_t count,
                           const char *order,
                           const char *index_type,
                           void *indices);

/**
 * As zekit_argsort, in two buffers.
 */
zekit_status zekit_argsort_buffers(zekit_workspace *workspace,
                                   const char *element_type,
                                   const zekit_buffer *keys,
                                   size_t keys_offset,
                                   size_t count,
                                   const char *order,
                                   const char *index_type,
                                   zekit_buffer *indices,
                                   size_t indices_offset);

/**
 * Why this thread's latest failed call failed, or "" if none has. Never NULL. The text may have
 * several lines, has no final newline, and lasts until another call fails on this thread.
 */
const char *zekit_last_error(void);

/**
 * Makes a workspace, whose calls return when their work is done. With a NULL device, each call
 * that has no buffers chooses its own.
 */
zekit_status zekit_workspace_new(const zekit_device *device, zekit_workspace **workspace);

/**
 * Makes later calls add their work to `queue`, or for NULL wait for it as at first. A call with an
 * array on the host always waits. `workspace` may not be NULL. Once the queue is freed, calls fail.
 */
zekit_status zekit_workspace_set_queue(zekit_workspace *workspace, zekit_queue *queue);

/**
 * As zekit_workspace_set_queue, for a recording, which takes only buffers. It keeps working
 * whatever becomes of the workspace.
 */
zekit_status zekit_workspace_set_recording(zekit_workspace *workspace, zekit_recording *recording);

/**
 * Bytes of scratch, and of devices' copies of the host's arrays, that it keeps for later calls.
 */
zekit_status zekit_workspace_scratch_bytes(const zekit_workspace *workspace, size_t *bytes);

/**
 * Frees that memory, and lets go of the GPUs that it opened by itself. Running calls, queued work
 * and recordings keep what they need.
 */
zekit_status zekit_workspace_release(zekit_workspace *workspace);

/**
 * Frees the handle. Queued work goes on.
 */
zekit_status zekit_workspace_free(zekit_workspace *workspace);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ZEKIT_H */
