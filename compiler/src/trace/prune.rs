//! Drops statements whose results nothing uses.

use crate::ir::{Atomic, Block, Kernel, Operand, Statement, walk};

pub(super) fn remove_unused(kernel: &mut Kernel) {
    // Dropping a variable's last read makes its writes unused in turn.
    let mut previously_read = None;
    loop {
        let mut read = vec![false; kernel.variables.len()];
        walk(&kernel.body, &mut |statement| {
            if let Statement::Get { variable, .. } = statement {
                read[variable.index()] = true;
            }
        });
        if previously_read.as_ref() == Some(&read) {
            return;
        }
        sweep(&mut kernel.body, &read, &mut vec![false; kernel.values.len()]);
        previously_read = Some(read);
    }
}

/// Goes backwards, so that every use of a value is seen before its definition.
fn sweep(block: &mut Block, read: &[bool], used: &mut [bool]) {
    block.reverse();
    block.retain_mut(|statement| {
        let needed = match statement {
            Statement::Store { .. } | Statement::Prefetch { .. } | Statement::Barrier(_) => true,
            Statement::Set { variable, .. } => read[variable.index()],
            Statement::If { then, otherwise, .. } => {
                sweep(then, read, used);
                sweep(otherwise, read, used);
                !(then.is_empty() && otherwise.is_empty())
            }
            Statement::Atomic { results, op, .. } if *op != Atomic::Load => {
                results.retain(|result| used[result.index()]);
                true
            }
            // Even with nothing to show for it, it may be waiting for another group.
            Statement::Repeat { body, again } => {
                if let Operand::Value(value) = again {
                    used[value.index()] = true;
                }
                sweep(body, read, used);
                true
            }
            Statement::For { body, .. } => {
                sweep(body, read, used);
                !body.is_empty()
            }
            _ => statement.results().iter().any(|result| used[result.index()]),
        };
        if needed {
            for operand in statement.operands() {
                if let Operand::Value(value) = operand {
                    used[value.index()] = true;
                }
            }
        }
        needed
    });
    block.reverse();
}
