/* The workloads of Program.cs in C. It loads this, so that both take turns on the same memory. */
#include <stdlib.h>
#include <zekit.h>

static void check(zekit_status status) {
    if (status != ZEKIT_OK) abort();
}

void sum(zekit_workspace *workspace, const float *values, size_t count, int repeats) {
    float result;
    while (repeats--) check(zekit_reduce(workspace, "sum", "f32", values, count, &result));
}

void argsort(zekit_workspace *workspace, const float *keys, size_t count, uint32_t *indices,
             int repeats) {
    while (repeats--)
        check(zekit_argsort(workspace, "f32", keys, count, "ascending", "u32", indices));
}

void hypervolume(zekit_workspace *workspace, const float *points, size_t count, int repeats) {
    const double reference[] = {1, 1};
    double volume;
    while (repeats--)
        check(
            zekit_hypervolume(workspace, "f32", NULL, 2, points, count, reference, NULL, &volume));
}

void write_buffer(zekit_buffer *buffer, const float *values, size_t count, int repeats) {
    while (repeats--) check(zekit_buffer_write(buffer, 0, values, count * sizeof *values));
}

void set_argument(zekit_kernel *kernel, int repeats) {
    while (repeats--) check(zekit_kernel_set_integer(kernel, "dimensions", 8));
}

void launch(zekit_kernel *kernel, zekit_buffer *points, zekit_buffer *values, size_t count,
            int repeats) {
    while (repeats--) {
        check(zekit_kernel_set_buffer_at(kernel, 0, points, 0));
        check(zekit_kernel_set_buffer_at(kernel, 1, values, 0));
        check(zekit_kernel_set_integer_at(kernel, 2, (int64_t)count));
        check(zekit_kernel_set_integer_at(kernel, 3, 8));
        check(zekit_kernel_run(kernel));
    }
}

static double sphere(const double *x, size_t dimensions) {
    double total = 0;
    for (size_t i = 0; i < dimensions; i++) total += x[i] * x[i];
    return total;
}

static int32_t on_point(void *user_data, const double *x, size_t dimensions, double *values,
                        size_t objective_count, double *constraints, size_t constraint_count) {
    (void)user_data, (void)objective_count, (void)constraints, (void)constraint_count;
    *values = sphere(x, dimensions);
    return 0;
}

static int32_t on_batch(void *user_data, const double *points, size_t count, size_t dimensions,
                        double *values) {
    (void)user_data;
    for (size_t i = 0; i < count; i++) values[i] = sphere(points + i * dimensions, dimensions);
    return 0;
}

void add_point_callback(zekit_problem *problem) {
    check(zekit_problem_add_point_callback(problem, 1, on_point, NULL));
}

void add_batch_callback(zekit_problem *problem) {
    check(zekit_problem_add_batch_objective(problem, on_batch, NULL));
}

void search(zekit_optimizer *optimizer, int repeats) {
    while (repeats--) {
        check(zekit_optimizer_reset(optimizer));
        check(zekit_optimizer_run(optimizer));
    }
}

void run_fit(zekit_fit *fit, int repeats) {
    while (repeats--) check(zekit_fit_run(fit));
}

void predict(zekit_fit *fit, const double *x, double *y, size_t count, int repeats) {
    while (repeats--) check(zekit_fit_predict(fit, 0, x, count, y, count));
}

void step(zekit_network *network, int steps, int repeats) {
    while (repeats--) check(zekit_network_step(network, (uint64_t)steps));
}

void get_potentials(zekit_network *network, double *values, size_t count, int repeats) {
    while (repeats--) check(zekit_network_get(network, "cells.v", values, count));
}
