//! Which floats a compiler could merge with the operation that uses them.
//!
//! WGSL lets a device regroup and fuse arithmetic, which would turn `(x + shift) - shift` into `x`.
//! It cannot if it does not see where an operand came from.

use crate::ir::{self, Kernel, Op, Operand, Space, Statement, Type};

/// For each value, whether a sum or a product must have it pinned first.
pub fn exposed(kernel: &Kernel) -> Vec<bool> {
    let mut exposed: Vec<_> = kernel.values.iter().map(|&ty| ty == Type::F32).collect();
    // An approximation, and any multiple of one, has no exact bits to keep.
    let mut is_rough = vec![false; exposed.len()];
    ir::walk(&kernel.body, &mut |statement| match *statement {
        Statement::Load { ref results, array, .. }
            if !matches!(kernel.arrays[array.index()].space, Space::Private(_)) =>
        {
            results.iter().for_each(|result| exposed[result.index()] = false);
        }
        Statement::Compute { result, op, ref arguments } => {
            let rough = |it: &Operand| matches!(it, Operand::Value(id) if is_rough[id.index()]);
            is_rough[result.index()] = match op {
                Op::Mul => arguments.iter().any(rough),
                _ => matches!(op, Op::Approximate(_)),
            };
            exposed[result.index()] &= !is_rough[result.index()];
        }
        _ => {}
    });
    exposed
}
