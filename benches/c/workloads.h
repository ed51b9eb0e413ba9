/* The workloads on arrays. Each has a name; the function that runs one trial; the variants to run
 * by default; the count on the CPU, on a GPU, and at the end of a sweep; and a line of help. */

/* Primitives */
WORKLOAD("scan", scan_trial, "u32 f32", 1 << 24, 1 << 26, 100000000, "inclusive prefix sums")
WORKLOAD("reduce", reduce_trial, "u32 f32", 1 << 24, 1 << 26, 100000000, "a sum")
WORKLOAD("argmax", argmax_trial, "f32", 1 << 24, 1 << 26, 100000000, "the place of the greatest")
WORKLOAD("compact", compact_trial, "u32", 1 << 24, 1 << 26, 100000000, "keeps half, by byte flags")
WORKLOAD("histogram", histogram_trial, "256 1000000", 1 << 24, 1 << 26, 100000000,
         "f32 in so many bins")
WORKLOAD("uniform", uniform_trial, "f32", 1 << 24, 1 << 26, 100000000, "a random fill")
WORKLOAD("normal", normal_trial, "f32", 1 << 24, 1 << 26, 100000000, "a random fill")

/* Sorting */
WORKLOAD("sort", sort_trial, "u32", 1 << 24, 1 << 26, 100000000, "keys, ascending and in place")
WORKLOAD("sort-pairs", sort_pairs_trial, "u32", 1 << 24, 1 << 26, 100000000, "with u32 values")
WORKLOAD("argsort", argsort_trial, "u32", 1 << 24, 1 << 26, 100000000, "to u32 indices")

/* Distances */
WORKLOAD("distance", distance_trial, "euclidean", 8192, 32768, 10000,
         "the full matrix in 32 dimensions; a variant is METRIC[,f64][,condensed|between]")
WORKLOAD("nearest", nearest_trial, "euclidean", 8192, 32768, 100000,
         "each point's 10 nearest; a variant is METRIC[,f64][,k=N][,queries=N]")

/* Hypervolumes */
WORKLOAD("hv-3", hv_3_trial, "f64", 100000, 100000, 1000000, "exact, in 3 objectives; f32 or f64")
WORKLOAD("hv-5", hv_5_trial, "f64", 500, 500, 10000, "exact, in 5")
WORKLOAD("hv-approx", hv_approx_trial, "f64", 1000, 1000, 100000, "an estimate from 2^20, in 8")

/* N-body */
WORKLOAD("nbody", nbody_trial, "f32", 16384, 262144, 1000000,
         "one evaluation of gravity; variants f32, f64, repulsion-f32, energy-f64, ...")
WORKLOAD("leapfrog", leapfrog_trial, "f32", 1000, 1000, 10000,
         "100 steps of gravity, or as --generations says")

/* Pareto analysis; --input sorted is a chain, and a variant is TYPE[,front] for a single front */
WORKLOAD("rank-2", pareto_trial, "f64 f32", 100000, 100000, 1000000, "Pareto ranks, 2 objectives")
WORKLOAD("rank-3", pareto_trial, "f64 f32", 100000, 100000, 1000000, "in 3")
WORKLOAD("rank-5", pareto_trial, "f64 f32", 20000, 20000, 100000, "in 5")
WORKLOAD("rank-10", pareto_trial, "f64 f32", 20000, 20000, 100000, "in 10")
WORKLOAD("crowding-3", pareto_trial, "f64 f32", 20000, 20000, 1000000, "within the fronts")

/* Curve fits; `whole` also times handing over the data and reading the parameters */
WORKLOAD("fit-large", fit_large_trial, "f64 f64,whole", 1000000, 1000000, 10000000,
         "two Gaussians and a baseline; a variant is f64[,whole][,search]")
WORKLOAD("fit-batch", fit_batch_trial, "f64 f64,whole f32", 100000, 100000, 1000000,
         "decays of 64 points; a variant is f32|f64[,whole][,search]")

/* The bound on whatever reads and writes each element once */
WORKLOAD("copy", copy_trial, "u32", 1 << 24, 1 << 26, 100000000, "a plain copy, for comparison")
