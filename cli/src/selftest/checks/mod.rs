//! The checks, with a module for each group. Sizes are odd, and span several groups of work-items.

pub mod catalog;
pub mod distances;
pub mod fits;
pub mod formulas;
pub mod maths;
pub mod nbody;
pub mod networks;
pub mod optimizers;
pub mod pareto;
pub mod primitives;
pub mod runtime;
pub mod tours;
