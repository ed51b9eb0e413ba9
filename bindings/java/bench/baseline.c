/* Bench.java's workloads as a C program would call them. Each makes its call `repeats` times. */
#include <stdio.h>
#include <stdlib.h>
#include <zekit.h>

static zekit_device *cpu;
static zekit_buffer *buffer;
static zekit_kernel *kernel;
static zekit_network *network;

static void check(zekit_status status) {
    if (status == ZEKIT_OK) return;
    fprintf(stderr, "%s\n", zekit_last_error());
    exit(1);
}

#define WORKLOAD(name, call)                                                                       \
    void name(size_t repeats, void *in, void *out, size_t count) {                                 \
        (void)in, (void)out, (void)count;                                                          \
        while (repeats--) check(call);                                                             \
    }

static zekit_status prepare(size_t bytes) {
    check(zekit_device_open("cpu", &cpu));
    check(zekit_buffer_new(cpu, bytes, "shared", &buffer));
    check(zekit_kernel_compile(cpu, "size n, f32 a, f32 x[n]", "x = a", &kernel));
    check(zekit_kernel_set_buffer(kernel, "x", buffer, 0));
    check(zekit_kernel_set_float(kernel, "a", 2));
    return zekit_kernel_set_integer(kernel, "n", 1);
}

static double sphere(const double *x, size_t dimensions) {
    double total = 0;
    for (size_t i = 0; i < dimensions; i++) total += x[i] * x[i];
    return total;
}

static int32_t on_point(void *unused, const double *x, size_t dimensions, double *values,
                        size_t objectives, double *constraints, size_t constraint_count) {
    (void)unused, (void)objectives, (void)constraints, (void)constraint_count;
    *values = sphere(x, dimensions);
    return 0;
}

static int32_t on_batch(void *unused, const double *points, size_t count, size_t dimensions,
                        double *values) {
    (void)unused;
    for (size_t i = 0; i < count; i++) values[i] = sphere(points + i * dimensions, dimensions);
    return 0;
}

static zekit_status by_formula(zekit_problem *problem) {
    return zekit_problem_add_objective(problem, "sum(x^2 - 10*cos(2*pi*x) + 10)");
}

static zekit_status by_point(zekit_problem *problem) {
    return zekit_problem_add_point_callback(problem, 1, on_point, NULL);
}

static zekit_status by_batch(zekit_problem *problem) {
    return zekit_problem_add_batch_objective(problem, on_batch, NULL);
}

static zekit_status minimize(zekit_status add_objective(zekit_problem *), size_t dimensions,
                             size_t population) {
    zekit_problem *problem;
    zekit_optimizer *optimizer;
    check(zekit_problem_new(&problem));
    check(zekit_problem_add_variable(problem, "x", dimensions, -5.12, 5.12));
    check(add_objective(problem));
    check(zekit_optimizer_new(cpu, problem, "pso", &optimizer));
    check(zekit_optimizer_set(optimizer, "population", (double)population));
    check(zekit_optimizer_set(optimizer, "generations", 100));
    check(zekit_optimizer_run(optimizer));
    check(zekit_optimizer_free(optimizer));
    return zekit_problem_free(problem);
}

static zekit_status prepare_network(size_t neurons) {
    check(zekit_network_free(network));
    check(zekit_network_new(cpu, &network));
    check(zekit_network_add_neurons(network, "cells", neurons, "dv/dt = (I - v)/10", "v > 1",
                                    "v = 0", NULL, NULL, NULL));
    return zekit_network_set_text(network, "cells.I", "1 + rand()");
}

/* Fits a line to the doubles in `x`, against themselves. */
static zekit_status fit_line(const double *x, size_t rows) {
    zekit_fit *fit;
    check(zekit_fit_new(cpu, "y = a + b*x", &fit));
    check(zekit_fit_add_parameter(fit, "a", 1, -9, 9));
    check(zekit_fit_add_parameter(fit, "b", 1, -9, 9));
    check(zekit_fit_set_data(fit, "x", x, rows, 1));
    check(zekit_fit_set_data(fit, "y", x, rows, 1));
    check(zekit_fit_run(fit));
    return zekit_fit_free(fit);
}

static const double corner[] = {1, 1, 1};

WORKLOAD(set_up, prepare(count))
WORKLOAD(set_up_network, prepare_network(count))
WORKLOAD(c_size, zekit_buffer_size(buffer, out))
WORKLOAD(c_set, zekit_kernel_set_float(kernel, "a", 2))
WORKLOAD(c_launch, zekit_queue_launch(NULL, kernel, NULL))
WORKLOAD(c_write, zekit_buffer_write(buffer, 0, in, count * sizeof(float)))
WORKLOAD(c_sum, zekit_reduce(NULL, "sum", "f32", in, count, out))
WORKLOAD(c_scan, zekit_scan(NULL, "inclusive", "f32", in, count, out))
WORKLOAD(c_sort, zekit_sort(NULL, "f32", in, count, "ascending"))
WORKLOAD(c_distance, zekit_distance_matrix(NULL, "f32", "euclidean", 32, in, count / 32, out))
WORKLOAD(c_rank, zekit_pareto_ranks(NULL, "f32", NULL, 3, in, count / 3, out))
WORKLOAD(c_hypervolume, zekit_hypervolume(NULL, "f32", NULL, 3, in, count / 3, corner, NULL, out))
WORKLOAD(c_fit, fit_line(out, count))
WORKLOAD(c_step, zekit_network_step(network, 1))
WORKLOAD(c_simulate, zekit_network_run(network, 10))
WORKLOAD(c_get, zekit_network_get(network, "cells.v", out, count))
WORKLOAD(c_pso, minimize(by_formula, 128, count))
WORKLOAD(c_callback, minimize(by_point, count, 256))
WORKLOAD(c_segments, minimize(by_batch, count, 256))
