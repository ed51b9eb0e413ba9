//! Which floats a compiler could merge with the operation that uses them.
//!
//! WGSL lets a device regroup and fuse arithmetic, which would turn `(x + shift) - shift` into `x`.
//! It cannot if it does not see where an operand came from.

use crate::ir::{self, Kernel, Op, Operand, Space, Statement, Type};

/// What a compiler could do with a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// Nothing: it was read from memory, or is no float.
    Opaque,
    /// Nothing that matters: an approximation, or any multiple of one, has no exact bits to keep.
    Rough,
    /// Merge it into a sum or a product.
    Computed,
    /// That, or take a factor out of an `fma` of it.
    Product,
}

/// The origin of each value.
pub fn origins(kernel: &Kernel) -> Vec<Origin> {
    let first = |&ty: &Type| if ty == Type::F32 { Origin::Computed } else { Origin::Opaque };
    let mut origins: Vec<_> = kernel.values.iter().map(first).collect();
    ir::walk(&kernel.body, &mut |statement| match *statement {
        Statement::Load { ref results, array, .. }
            if !matches!(kernel.arrays[array.index()].space, Space::Private(_)) =>
        {
            results.iter().for_each(|result| origins[result.index()] = Origin::Opaque);
        }
        Statement::Compute { result, op, ref arguments }
            if kernel.values[result.index()] == Type::F32 =>
        {
            let has = |origin| {
                let is_such = |it: &Operand| matches!(it, Operand::Value(id) if origins[id.index()] == origin);
                arguments.iter().any(is_such)
            };
            origins[result.index()] = match op {
                Op::Approximate(_) => Origin::Rough,
                Op::Mul if has(Origin::Rough) => Origin::Rough,
                Op::Mul => Origin::Product,
                Op::Neg if has(Origin::Product) => Origin::Product,
                _ => Origin::Computed,
            };
        }
        _ => {}
    });
    origins
}
