/* The workloads on arrays. Each has a name; the function that runs one trial; the variants to run
 * by default; the count on the CPU, on a GPU, and at the end of a sweep; and a line of help. */

/* Primitives */

/* Sorting */

/* Distances */

/* N-body */

/* The bound on whatever reads and writes each element once */
WORKLOAD("copy", copy_trial, "u32", 1 << 24, 1 << 26, 100000000, "a plain copy, for comparison")
