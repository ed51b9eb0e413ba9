//! The typed array graph: what a formula means, with no names, statements or order.
//!
//! Equal nodes are one node, so assignments are shared. Operands come before their users, so a
//! pass is a loop over ids and needs no stack. A vector is its element as a function of an
//! [index](Op::Index), and is never held in memory unless a node [says so](Op::Stored).
//!
//! Every node is safe to evaluate wherever its indices have values, whatever conditions surround
//! its use. So a node may be lifted out of any loop whose index it does not depend on.

mod given;
mod long;
mod real;
mod scalar;
mod vector;
mod whole;

use std::collections::{HashMap, HashSet};
use std::ops;

pub use given::Source;
pub(super) use long::{Exactness, LongOp};
pub(crate) use real::RealOp;
pub(super) use scalar::{SMALL_POWER, whole_power};
pub(super) use vector::{SHORT, Vector};
pub(super) use whole::{Interval, WholeOp};

use long::LARGEST_CONSTANT;

use super::limits;
use crate::ir::Reduction;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Id(u32);

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The type of a node. A mask serves as a whole number, and a whole number as a real one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Mask,
    /// An `i32` that is always in the interval.
    Whole(Interval),
    /// An `i64` that is always in the interval. Only kernels have them.
    Long(Interval),
    Real,
    /// This many reals in memory.
    Array(u32),
    /// A part of the nodes that use it, with no value of its own.
    Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Less,
    LessEqual,
    Equal,
}

/// What a node computes. Its operands are in brackets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    /// The bits of an `f64`.
    Constant(u64),
    /// Counts from 0 and stays below `bound`. A [`Vector`](Op::Vector) or a [`Loop`](Op::Loop)
    /// gives it values.
    Index { serial: u32, bound: u32 },
    /// `[index]`: an element of this symbol.
    Read(usize),
    /// A number from a kernel's launch, which is whole if it has `bounds`. A gather has
    /// `[index, is inside, is wanted]`, and the rest have no operands.
    Given { source: Source, symbol: usize, bounds: Option<Interval> },
    /// `[a]` or `[a, b]`.
    Real(RealOp),
    /// `[terms…]`: the whole number `offset + Σ factor · term`.
    Linear { factors: Vec<i32>, offset: i32 },
    /// `[a, b]`.
    Whole(WholeOp),
    /// `[a, b]`, each whole or long.
    Long(LongOp),
    /// `[real]`, which is whole and fits an `i32`; or `[long]`, for its low word.
    ToWhole,
    /// `[a, b]`.
    Compare(Comparison),
    /// `[mask]`.
    Not,
    /// `[mask, mask]`.
    And,
    /// `[mask, mask]`.
    Or,
    /// `[mask, yes, no]`.
    Select,
    /// `[index, items…]`: an element of a short list.
    Choose,
    /// `[length, index, element]`.
    Vector,
    /// `[vector]`.
    Reduce(Reduction),
    /// `[vector]` of constant length, as an array.
    Stored,
    /// `[vector]` of constant length, handed to the caller from this place on.
    Output(u32),
    /// `[items…]`, as an array.
    List,
    /// `[array, index]`.
    Load,
    /// `[count, index, (state, first, next)…]`. For an array, `first` is a vector, and `next` is
    /// an array or a patch.
    Loop,
    /// `[index]` of a loop: what it carries into a step. A `length` of 1 is a real.
    State { slot: usize, length: u32 },
    /// `[(index, value)…]`: changes to a carried array, in order.
    Patch,
    /// `[loop]`: what it carries in this slot after its last step.
    Final(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub op: Op,
    pub operands: Vec<Id>,
    pub kind: Kind,
    /// The indices that it depends on, sorted.
    pub indices: Vec<Id>,
    /// Whether it differs between the items of a launch.
    pub varies: bool,
}

/// The nodes of a graph, for reading.
#[derive(Debug, Default)]
pub(super) struct Nodes {
    all: Vec<Node>,
    pub is_kernel: bool,
}

impl ops::Index<Id> for Nodes {
    type Output = Node;
    fn index(&self, id: Id) -> &Node {
        &self.all[id.index()]
    }
}

impl Nodes {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// The value of a constant.
    pub fn known(&self, id: Id) -> Option<f64> {
        match self[id].op {
            Op::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub fn is_whole(&self, id: Id) -> bool {
        matches!(self[id].kind, Kind::Mask | Kind::Whole(_))
    }

    /// Where a whole number lies.
    pub fn interval(&self, id: Id) -> Interval {
        match self[id].kind {
            Kind::Mask => Interval { low: 0, high: 1 },
            Kind::Whole(interval) => interval,
            _ => Interval::ALL,
        }
    }

    /// The operands of a node that has `N` or more.
    pub fn operands<const N: usize>(&self, id: Id) -> [Id; N] {
        std::array::from_fn(|place| self[id].operands[place])
    }

    /// The `[state, first, next]` of each slot of a loop.
    pub fn slots(&self, id: Id) -> &[[Id; 3]] {
        self[id].operands[2..].as_chunks().0
    }

    pub fn depends(&self, id: Id, index: Id) -> bool {
        self[id].indices.contains(&index)
    }

    /// What `roots` need, operands first. With an `index`, only what depends on it.
    pub fn needed(&self, roots: &[Id], index: Option<Id>) -> Vec<Id> {
        let (mut found, mut waiting) = (HashSet::new(), roots.to_vec());
        while let Some(id) = waiting.pop() {
            if index.is_none_or(|index| self.depends(id, index)) && found.insert(id) {
                waiting.extend(&self[id].operands);
            }
        }
        let mut found = Vec::from_iter(found);
        found.sort_unstable();
        found
    }

    /// The narrowest kind for a number that, if it has `bounds`, is whole.
    fn kind_within(&self, bounds: Option<Interval>) -> Kind {
        match bounds {
            Some(bounds) if bounds.is_within(Interval::ALL) => Kind::Whole(bounds),
            Some(bounds) if self.is_kernel => Kind::Long(bounds),
            _ => Kind::Real,
        }
    }

    fn kind_of(&self, op: &Op, operands: &[Id]) -> Kind {
        match op {
            &Op::Constant(bits) => {
                let whole =
                    (f64::from_bits(bits) as i64).clamp(-LARGEST_CONSTANT, LARGEST_CONSTANT);
                let is_whole = (whole as f64).to_bits() == bits;
                self.kind_within(is_whole.then_some(Interval::point(whole)))
            }
            &Op::Given { bounds, .. } => self.kind_within(bounds),
            Op::Long(op) => {
                let both = self.bounds(operands[0]).zip(self.bounds(operands[1]));
                Kind::Long(both.and_then(|(a, b)| op.interval(a, b)).unwrap_or(Interval::LONG))
            }
            &Op::Index { bound, .. } => {
                Kind::Whole(Interval { low: 0, high: i64::from(bound.max(1)) - 1 })
            }
            Op::Linear { factors, offset } => {
                Kind::Whole(self.linear_interval(factors, operands, *offset).wrapped())
            }
            Op::Whole(op) => {
                let [a, b] = [0, 1].map(|place| self.interval(operands[place]));
                Kind::Whole(op.interval(a, b).wrapped())
            }
            Op::ToWhole => {
                Kind::Whole(self.bounds(operands[0]).map_or(Interval::ALL, Interval::wrapped))
            }
            Op::Compare(_) | Op::Not | Op::And | Op::Or => Kind::Mask,
            Op::Select | Op::Choose => {
                let bounds = operands[1..].iter().map(|&id| self.bounds(id));
                self.kind_within(bounds.reduce(|a, b| Some(a?.hull(b?))).flatten())
            }
            Op::Read(_) | Op::Real(_) | Op::Reduce(_) | Op::Load => Kind::Real,
            Op::Stored => Kind::Array(self.interval(self[operands[0]].operands[0]).high as u32),
            Op::List => Kind::Array(operands.len() as u32),
            Op::State { length: 1, .. } => Kind::Real,
            &Op::State { length, .. } => Kind::Array(length),
            &Op::Final(slot) => self[self.slots(operands[0])[slot][0]].kind,
            Op::Vector | Op::Loop | Op::Patch | Op::Output(_) => Kind::Part,
        }
    }
}

/// A graph under construction. It simplifies each node as it is made.
#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Nodes,
    /// A kernel's reductions over its launch. Each needs only earlier ones.
    pub totals: Vec<given::Total>,
    ids: HashMap<(Op, Vec<Id>), Id>,
    /// The [`Op::Vector`] of each lazy vector that has needed one.
    closed: HashMap<Vector, Id>,
    indices_made: u32,
    /// Elements that are in memory only to save work.
    elements_cached: u32,
    effort: usize,
}

impl Graph {
    pub fn for_kernel() -> Self {
        Self { nodes: Nodes { all: Vec::new(), is_kernel: true }, ..Self::default() }
    }

    /// Whether building should stop.
    pub fn is_too_big(&self) -> bool {
        self.nodes.len() > limits::GRAPH_NODES || self.effort > limits::EFFORT
    }

    pub fn constant(&mut self, value: impl Into<f64>) -> Id {
        let value = value.into();
        self.intern(Op::Constant(if value.is_nan() { f64::NAN } else { value }.to_bits()), &[])
    }

    /// A new index, for counting up to `count`.
    pub fn new_index(&mut self, count: Id) -> Id {
        self.indices_made += 1;
        let bound = self.nodes.interval(count).high as u32;
        self.intern(Op::Index { serial: self.indices_made, bound }, &[])
    }

    /// `op(operands)`, or something simpler that equals it.
    pub fn make(&mut self, op: Op, operands: &[Id]) -> Id {
        let simpler = match op {
            Op::Linear { ref factors, offset } => {
                let terms: Vec<_> = factors.iter().copied().zip(operands.iter().copied()).collect();
                return self.linear(&terms, offset);
            }
            Op::Whole(op) => self.simplify_whole(op, operands[0], operands[1]),
            _ => self.simplify(&op, operands),
        };
        simpler.unwrap_or_else(|| self.intern(op, operands))
    }

    fn intern(&mut self, op: Op, operands: &[Id]) -> Id {
        let key = (op, operands.to_vec());
        if let Some(&id) = self.ids.get(&key) {
            return id;
        }
        let (op, id) = (key.0.clone(), Id(self.nodes.len() as u32));
        let kind = self.nodes.kind_of(&op, operands);
        if let Kind::Whole(Interval { low, high }) = kind
            && low == high
            && !operands.is_empty()
        {
            return self.constant(low as f64);
        }
        let mut indices: Vec<_> =
            operands.iter().flat_map(|&id| &self.nodes[id].indices).copied().collect();
        indices.sort_unstable();
        indices.dedup();
        match op {
            Op::Index { .. } => indices.push(id),
            Op::Vector | Op::Loop => indices.retain(|&index| index != operands[1]),
            _ => {}
        }
        let varies = matches!(op, Op::Given { source: Source::Item | Source::Own, .. })
            || operands.iter().any(|&id| self.nodes[id].varies);
        self.nodes.all.push(Node { op, operands: operands.to_vec(), kind, indices, varies });
        self.ids.insert(key, id);
        id
    }

    /// What `root` needs that depends on `index`, operands first.
    fn dependents(&mut self, root: Id, index: Id) -> Vec<Id> {
        let found = self.nodes.needed(&[root], Some(index));
        self.effort += found.iter().map(|&id| self.nodes[id].operands.len()).sum::<usize>();
        found
    }

    /// `root`, with `value` in place of `index`. The value must keep to the index's bound.
    ///
    /// Nothing is captured: `value` depends only on indices that nothing has bound yet.
    fn substitute(&mut self, root: Id, index: Id, value: Id) -> Id {
        if index == value {
            return root;
        }
        let mut replaced = HashMap::from([(index, value)]);
        for id in self.dependents(root, index).into_iter().filter(|&id| id != index) {
            let Node { op, operands, .. } = &self.nodes[id];
            let operands: Vec<_> =
                operands.iter().map(|old| *replaced.get(old).unwrap_or(old)).collect();
            replaced.insert(id, self.make(op.clone(), &operands));
        }
        *replaced.get(&root).unwrap_or(&root)
    }
}
