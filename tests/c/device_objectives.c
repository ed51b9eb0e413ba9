/* Objectives on the default device's buffers: a callback's handles, and what a kernel must be. */
#include "check.h"

#include <math.h>

enum { POPULATION = 9, LARGEST_BATCH = 256 };

/* Frees the problem's handle. */
static zekit_optimizer *on_its_device(zekit_problem *problem, const char *algorithm) {
    zekit_optimizer *optimizer;
    OK(zekit_optimizer_new(NULL, problem, algorithm, &optimizer));
    OK(zekit_problem_free(problem));
    OK(zekit_optimizer_set(optimizer, "population", POPULATION));
    OK(zekit_optimizer_set(optimizer, "generations", 4));
    return optimizer;
}

typedef struct {
    zekit_queue *queue;
    const zekit_buffer *points;
    int calls;
    uint64_t evaluations;
    float least;
} Lent;

/* The first coordinate, where the second is at most 0. It fails once, and later stops the run. */
static int32_t by_copies(void *user_data, zekit_queue *queue, const zekit_buffer *points,
                         size_t count, size_t dimensions, zekit_buffer *values,
                         size_t objective_count, zekit_buffer *constraints,
                         size_t constraint_count) {
    Lent *lent = user_data;
    CHECK(count <= LARGEST_BATCH && objective_count == 1 && constraint_count == 1);
    float x[LARGEST_BATCH * DIMENSIONS], blank;
    lent->queue = queue;
    lent->points = points;
    if (++lent->calls == 2) return zekit_buffer_read(values, SIZE_MAX, &blank, sizeof blank);
    OK(zekit_buffer_read(values, 0, &blank, sizeof blank));
    CHECK(isnan(blank));
    OK(zekit_buffer_read(points, 0, x, count * dimensions * sizeof *x));
    for (size_t row = 0; row < count; row++) {
        size_t from = row * dimensions * sizeof *x, to = row * sizeof *x;
        OK(zekit_queue_copy(queue, points, from, values, to, sizeof *x, NULL));
        OK(zekit_queue_copy(NULL, points, from + sizeof *x, constraints, to, sizeof *x, NULL));
        if (x[row * dimensions + 1] <= 0) lent->least = fminf(lent->least, x[row * dimensions]);
    }
    lent->evaluations += count;
    if (lent->calls != 3) return 0;
    /* Freeing what was lent is a mistake, but a harmless one. */
    OK(zekit_queue_free(queue));
    OK(zekit_buffer_free(values));
    return ZEKIT_CANCELLED;
}

static void handles_are_lent_for_one_call(const char *algorithm) {
    zekit_problem *problem = box(DIMENSIONS);
    Lent lent = {.least = INFINITY};
    INVALID(zekit_problem_add_device_callback(problem, NULL, "f32", NULL, NULL), "`callback`");
    INVALID(zekit_problem_add_device_callback(problem, NULL, NULL, by_copies, NULL), "`precision`");
    INVALID(zekit_problem_add_device_callback(problem, NULL, "f16", by_copies, NULL), "f16");
    OK(zekit_problem_declare_constraints(problem, 1, 0));
    OK(zekit_problem_add_device_callback(problem, NULL, "f32", by_copies, &lent));
    zekit_optimizer *optimizer = on_its_device(problem, algorithm);
    FAILS(zekit_optimizer_run(optimizer), ZEKIT_OBJECTIVE_FAILED, "after this failure");
    FAILS(zekit_queue_finish(lent.queue, 0), ZEKIT_INVALID_HANDLE, "was freed");
    FAILS(zekit_buffer_size(lent.points, NULL), ZEKIT_INVALID_HANDLE, "was freed");
    CHECK(zekit_optimizer_run(optimizer) == ZEKIT_CANCELLED && lent.calls == 3);
    OK(zekit_optimizer_run(optimizer));
    uint64_t evaluations;
    double best;
    OK(zekit_optimizer_progress(optimizer, NULL, &evaluations, NULL, NULL, &best));
    CHECK(evaluations == lent.evaluations && best == lent.least);
    OK(zekit_optimizer_free(optimizer));
}

static zekit_kernel *compiled(const char *parameters, const char *formula) {
    zekit_kernel *kernel;
    OK(zekit_kernel_compile(NULL, parameters, formula, &kernel));
    return kernel;
}

static zekit_kernel *loaded(const char *name) {
    zekit_kernel *kernel;
    OK(zekit_catalog_load(NULL, name, &kernel));
    return kernel;
}

/* A problem with so many declared constraints and this objective. Frees the kernel's handle. */
static zekit_problem *kernel_problem(zekit_kernel *kernel, const char *precision, size_t declared) {
    zekit_problem *problem = box(DIMENSIONS);
    OK(zekit_problem_declare_constraints(problem, declared, 0));
    OK(zekit_problem_add_kernel_objective(problem, kernel, precision));
    OK(zekit_kernel_free(kernel));
    return problem;
}

/* At (1, 2, 3, 4) and twice that. A constraint must be the last coordinate. Frees the problem. */
static void gives(zekit_problem *problem, size_t declared, double first, double second) {
    const double x[] = {1, 2, 3, 4, 2, 4, 6, 8};
    double values[2], rows[2] = {4, 8};
    if (declared) rows[0] = rows[1] = 0;
    OK(zekit_problem_evaluate_all(problem, NULL, "f32", x, 8, values, 2, rows, 2 * declared));
    CHECK(values[0] == first && values[1] == second && rows[0] == 4 && rows[1] == 8);
    OK(zekit_problem_free(problem));
}

static void parameters_are_found_by_name_or_position(void) {
    gives(kernel_problem(loaded("fitness_eval"), NULL, 0), 0, 30, 120);
    gives(kernel_problem(compiled("size n, f32 values[n], f32 points[n, 2, 2], m < n",
                                  "values = points[m, 1, 0]"),
                         "f32", 0),
          0, 3, 6);

    /* Sizes in any order, and an argument that changes only afterwards. */
    zekit_kernel *kernel = compiled("size d, size n, f32 a, f32 x[n, d], f32 y[n], f32 g[n]",
                                    "y = a*x[i, 0]; g = x[i, d - 1]"),
                 *clone;
    OK(zekit_kernel_set_float(kernel, "a", 5));
    zekit_problem *problem = box(DIMENSIONS);
    OK(zekit_problem_declare_constraints(problem, 0, 1));
    OK(zekit_problem_add_kernel_objective(problem, kernel, NULL));
    OK(zekit_kernel_set_float(kernel, "a", 7));
    OK(zekit_kernel_clone(kernel, &clone));
    INVALID(zekit_kernel_run(kernel), "is not set");
    OK(zekit_kernel_free(kernel));
    gives(problem, 1, 5, 10);
    gives(kernel_problem(clone, NULL, 1), 1, 7, 14);
}

/* Frees the kernel's handle. */
static void refused(zekit_kernel *kernel, const char *precision, size_t declared, const char *why) {
    zekit_problem *problem = box(DIMENSIONS);
    OK(zekit_problem_declare_constraints(problem, declared, 0));
    INVALID(zekit_problem_add_kernel_objective(problem, kernel, precision), why);
    OK(zekit_problem_add_batch_objective(problem, sphere, NULL));
    OK(zekit_problem_free(problem));
    OK(zekit_kernel_free(kernel));
}

static void what_cannot_work_is_refused_at_once(void) {
    static const char *const faults[][3] = {
        {"size n, f32 x[n]", "x = 1", "no parameter `values`"},
        {"size n, f32 x[n, 3], f32 y[n]", "y = x[i, 0]", "rows of 3, and needs 4"},
        {"size n, f32 x[n, 4], f32 y[1]", "y = sum(x)", "a row for each point"},
        {"size n, f32 x[4, n], f32 y[n]", "y = x[0, i]", "a row for each point"},
        {"size n, f32 x[n, 4], i32 y[n]", "y = x[i, 0]", "holds i32"},
        {"size n, f32 values[n], f32 points[n, 4]", "points = values[i]", "never written"},
        {"size n, f32 x[n, 4], f32 y[n], f32 a", "y = a*x[i, 0]", "`a`"},
        {"size n, f32 x[n, 4], f32 y[n], f32 constraints[n]", "y = 1; constraints = 2", "declare"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        refused(compiled(faults[i][0], faults[i][1]), NULL, 0, faults[i][2]);
    refused(loaded("ackley"), "f64", 0, "works in f32");
    refused(loaded("ackley"), NULL, 1, "`constraints`");
    refused(loaded("de_mutation"), NULL, 0, "a value for each point");

    zekit_buffer *small;
    zekit_kernel *kernel = compiled("size n, f32 t[9], f32 x[n, 4], f32 y[n]", "y = t[8]*x[i, 0]");
    OK(zekit_buffer_new(NULL, 32, NULL, &small));
    OK(zekit_kernel_set_buffer(kernel, "t", small, 0));
    OK(zekit_buffer_free(small));
    refused(kernel, NULL, 0, "needs 9 elements");

    zekit_problem *problem = kernel_problem(loaded("ackley"), NULL, 0);
    FAILS(zekit_problem_add_kernel_objective(problem, NULL, NULL), ZEKIT_INVALID_HANDLE, "NULL");
    OK(zekit_problem_add_variable(problem, "late", 1, 0, 1));
    zekit_optimizer *optimizer = on_its_device(problem, "pso");
    INVALID(zekit_optimizer_run(optimizer), "after the kernel");
    OK(zekit_optimizer_free(optimizer));
}

static void a_formulas_fault_ends_the_run(void) {
    zekit_kernel *kernel = compiled("size n, size d, f32 x[n, d], f32 y[n]", "y = x[i, i]");
    zekit_optimizer *optimizer = on_its_device(kernel_problem(kernel, NULL, 0), "pso");
    INVALID(zekit_optimizer_run(optimizer), "out of range for `x`");
    OK(zekit_optimizer_free(optimizer));
}

static void a_kernel_is_searched(const char *algorithm) {
    zekit_optimizer *optimizer =
        on_its_device(kernel_problem(loaded("fitness_eval"), "f32", 0), algorithm);
    Best best = solve(optimizer);
    CHECK(fabs(best.value - sum_of_squares(best.x, DIMENSIONS)) <= 1e-6 * best.value);
    OK(zekit_optimizer_free(optimizer));
}

/* The first coordinate, with the last as its constraint. */
static const char ends_opencl_c[] =
    "kernel void ends(global const float *x, global float *y, global float *g, uint n, uint d) {"
    "    size_t i = get_global_id(0);"
    "    if (i < n) y[i] = x[i*d], g[i] = x[i*d + d - 1];"
    "}";
static const char ends_ptx[] =
    ".version 6.0\n.target sm_50\n.address_size 64\n"
    ".visible .entry ends(.param .u64 x, .param .u64 y, .param .u64 g, .param .u32 n,\n"
    "                     .param .u32 d) {\n"
    ".reg .u32 i, group, size, rows, width, at; .reg .u64 from, to; .reg .f32 v; .reg .pred past;\n"
    "mov.u32 i, %tid.x; mov.u32 group, %ctaid.x; mov.u32 size, %ntid.x;\n"
    "mad.lo.u32 i, group, size, i; ld.param.u32 rows, [n]; ld.param.u32 width, [d];\n"
    "setp.ge.u32 past, i, rows; @past ret;\n"
    "mul.lo.u32 at, i, width; ld.param.u64 from, [x]; mad.wide.u32 from, at, 4, from;\n"
    "ld.f32 v, [from]; ld.param.u64 to, [y]; mad.wide.u32 to, i, 4, to; st.f32 [to], v;\n"
    "mad.wide.u32 from, width, 4, from;\n"
    "ld.f32 v, [from+-4]; ld.param.u64 to, [g]; mad.wide.u32 to, i, 4, to; st.f32 [to], v;\n"
    "ret;\n}\n";

/* NULL if the device does not take the format. */
static zekit_kernel *built(const char *format, const void *code, size_t bytes, const char *name) {
    int32_t is_taken;
    zekit_module *module;
    zekit_kernel *kernel;
    OK(zekit_device_takes(NULL, format, &is_taken));
    if (!is_taken) return NULL;
    OK(zekit_module_new(NULL, format, code, bytes, NULL, &module));
    OK(zekit_module_kernel(module, name, &kernel));
    OK(zekit_module_free(module));
    return kernel;
}

static void a_modules_kernel_gets_whole_groups(const char *format, const char *code) {
    zekit_kernel *kernel = built(format, code, strlen(code), "ends"), *clone;
    if (!kernel) return;
    OK(zekit_kernel_clone(kernel, &clone));
    refused(clone, NULL, 1, "`precision` is NULL");
    OK(zekit_kernel_clone(kernel, &clone));
    refused(clone, "f32", 0, "is not set");
    OK(zekit_kernel_clone(kernel, &clone));
    OK(zekit_kernel_set_group_size(clone, 32, 1, 1));
    gives(kernel_problem(clone, "f32", 1), 1, 1, 2);
    gives(kernel_problem(kernel, "f32", 1), 1, 1, 2);
}

int main(void) {
    zekit_device *device;
    OK(zekit_device_open_default(&device)); /* It keeps its compiled kernels while it is open. */
    for_each_algorithm(handles_are_lent_for_one_call);
    parameters_are_found_by_name_or_position();
    what_cannot_work_is_refused_at_once();
    a_formulas_fault_ends_the_run();
    for_each_algorithm(a_kernel_is_searched);
    a_modules_kernel_gets_whole_groups("opencl-c", ends_opencl_c);
    a_modules_kernel_gets_whole_groups("ptx", ends_ptx);
    OK(zekit_device_free(device));
}
