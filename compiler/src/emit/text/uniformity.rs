//! WGSL's uniformity analysis, on the IR.
//!
//! WGSL wants proof that the whole group reaches each barrier. It takes the local id, and whatever
//! is read from workgroup memory or a writable buffer, to differ between work-items. So does
//! anything computed from these, or assigned under a condition that differs. Control flow is
//! uniform again after each `if` and loop, since the IR has no early exit.
//!
//! Browsers enforce this and naga does not. We are stricter in one way: a variable that ever differs
//! always does, where WGSL would let a later assignment make it uniform again.

use std::collections::{HashMap, HashSet};

use crate::ir::{ArrayId, Input, Kernel, Operand, Scope, Space, Statement, ValueId, VariableId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// The source of every difference between work-items.
    Differs,
    Value(ValueId),
    Variable(VariableId),
    Array(ArrayId),
    /// Whether the blocks of the statement with this serial number run. The body's is 0.
    Control(usize),
    Barrier,
}

/// Leads from each node to those that differ if it does.
struct Graph {
    edges: HashMap<Node, Vec<Node>>,
    statements: usize,
}

/// Whether WGSL accepts the barriers and collectives of an expanded kernel.
pub fn barriers_are_uniform(kernel: &Kernel) -> bool {
    let mut graph = Graph { edges: HashMap::new(), statements: 0 };
    for (id, array) in (0..).zip(&kernel.arrays) {
        if matches!(array.space, Space::Local(_) | Space::Buffer { written: true }) {
            graph.link(Node::Differs, Node::Array(ArrayId(id)));
        }
    }
    graph.block(&kernel.body, Node::Control(0));

    let (mut reached, mut pending) = (HashSet::new(), vec![Node::Differs]);
    while let Some(node) = pending.pop() {
        let next = graph.edges.get(&node).into_iter().flatten();
        pending.extend(next.filter(|&&next| reached.insert(next)));
    }
    !reached.contains(&Node::Barrier)
}

/// Whether each turn of a loop waits for the whole group. Then all agree on whether there is
/// another, and the printer says so.
pub fn has_group_barrier(body: &[Statement]) -> bool {
    body.contains(&Statement::Barrier(Scope::Group))
}

impl Graph {
    fn link(&mut self, from: Node, to: Node) {
        self.edges.entry(from).or_default().push(to);
    }

    fn block(&mut self, block: &[Statement], control: Node) {
        for statement in block {
            self.statements += 1;
            let inner = Node::Control(self.statements);
            let (source, target) = match *statement {
                Statement::Input { input: Input::LocalId, .. } => (Some(Node::Differs), None),
                Statement::Get { variable, .. } => (Some(Node::Variable(variable)), None),
                Statement::Set { variable, .. } => (None, Some(Node::Variable(variable))),
                Statement::Load { array, .. } => (Some(Node::Array(array)), None),
                Statement::Store { array, .. } => (None, Some(Node::Array(array))),
                Statement::If { .. } | Statement::For { .. } => (None, Some(inner)),
                Statement::Repeat { again, ref body } => {
                    if let Operand::Value(again) = again
                        && !has_group_barrier(body)
                    {
                        self.link(Node::Value(again), inner);
                    }
                    (None, Some(inner))
                }
                Statement::Atomic { .. } => (Some(Node::Differs), None),
                Statement::Barrier(_) => (None, Some(Node::Barrier)),
                Statement::Collective { .. } => {
                    self.link(control, Node::Barrier);
                    (Some(Node::Differs), None)
                }
                _ => (None, None),
            };
            let operands = statement.operands().into_iter().filter_map(|operand| match operand {
                Operand::Value(value) => Some(Node::Value(value)),
                Operand::Constant(..) => None,
            });
            for from in operands.chain(source).chain([control]) {
                let results = statement.results().iter().map(|&result| Node::Value(result));
                results.chain(target).for_each(|to| self.link(from, to));
            }
            statement.blocks().for_each(|block| self.block(block, inner));
        }
    }
}
