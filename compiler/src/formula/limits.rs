//! What [`Formula::compile`](super::Formula::compile) refuses.

/// Bytes of text. This is also the only limit on the length of a chain such as `a + b + c + …`.
pub const TEXT_BYTES: usize = 1 << 18;
/// Levels of brackets, operators and blocks inside one another.
pub const NESTING: u32 = 100;
/// Loops, generators and reductions that run inside one another.
pub const LOOP_DEPTH: usize = 8;
/// Elements in a vector, and steps in a loop.
pub const LENGTH: u32 = i32::MAX as u32;
/// Operations in the graph, where a vector operation counts once for each way that it is read.
pub const GRAPH_NODES: usize = 1 << 18;
/// Operations in the lowered code, with elementary functions written out.
pub const CODE_SIZE: u64 = 1 << 19;
/// Numbers that one evaluation keeps in memory.
pub const PRIVATE_ELEMENTS: u32 = 4096;
/// Operations executed in one evaluation.
pub const WORK: f64 = 1e10;

/// Operations of code in a model to fit, times one more than its free parameters.
pub const DERIVED_SIZE: u64 = 1 << 21;
/// The same for the numbers that it keeps in memory.
pub const DERIVED_ELEMENTS: u64 = 1 << 15;

/// Constraints of one problem, counting each element of a vector.
pub const CONSTRAINTS: u32 = 1 << 20;

/// Parameters of a kernel.
pub const PARAMETERS: usize = 32;
/// Reductions over a launch in one kernel.
pub const TOTALS: usize = 32;
/// Items in a launch, and the largest size.
pub const ITEMS: u64 = 1 << 40;

/// Visits to nodes while building or scheduling the graph, which bounds the time to compile.
pub(super) const EFFORT: usize = 8 * GRAPH_NODES;
