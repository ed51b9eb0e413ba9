//! Arithmetic on single real numbers, as a graph that can be rearranged before it runs.
//!
//! It is for models that are more than a formula, such as differential equations.
//! [`formula::scalar`](crate::formula::scalar) reads text into it. It can then be traced into a
//! kernel, or compiled into a [`Map`] for the CPU, and both give the same bits. Truth is 1 or 0.

mod algebra;
mod map;
mod operation;
mod poisson;
mod range;

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

pub use map::{Map, Mapper};
pub(crate) use operation::Operation;
pub(crate) use poisson::MAX_SMALL_MEAN;
pub use range::Range;

use crate::formula::{Comparison, RealOp};
use crate::math::Function;
use crate::number::Real;
use crate::trace::{Float, Val};

/// One number of a [`Terms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

/// What a [`Terms`] calls the numbers that it is given.
pub trait Symbol: Copy + Eq + Hash {}
impl<S: Copy + Eq + Hash> Symbol for S {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Node<S> {
    /// The bits of an `f64`.
    Constant(u64),
    Symbol(S),
    /// Operands past its arity repeat the last.
    Apply(Operation, [Term; 4]),
}

/// Terms over symbols of type `S`. Equal ones are one, and each comes after its operands.
///
/// Constants are folded in f64, and adding 0 or multiplying by 0 or 1 is left out.
#[derive(Clone, Debug)]
pub struct Terms<S> {
    nodes: Vec<Node<S>>,
    known: HashMap<Node<S>, Term>,
}

impl<S> Default for Terms<S> {
    fn default() -> Self {
        Self { nodes: Vec::new(), known: HashMap::new() }
    }
}

impl<S: Symbol> Terms<S> {
    /// Whether it has passed the limit on a formula's graph.
    pub fn is_too_big(&self) -> bool {
        self.nodes.len() > crate::formula::limits::GRAPH_NODES
    }

    fn node(&self, term: Term) -> Node<S> {
        self.nodes[term.0 as usize]
    }

    fn intern(&mut self, node: Node<S>) -> Term {
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Term(self.nodes.len() as u32 - 1)
        })
    }

    /// A number that is known now.
    pub fn constant(&mut self, value: f64) -> Term {
        self.intern(Node::Constant(value.to_bits()))
    }

    /// A number that will be given.
    pub fn symbol(&mut self, symbol: S) -> Term {
        self.intern(Node::Symbol(symbol))
    }

    /// The value of a constant.
    pub fn value(&self, term: Term) -> Option<f64> {
        let Node::Constant(bits) = self.node(term) else { return None };
        Some(f64::from_bits(bits))
    }

    /// The symbol, if the term is no more than that.
    pub fn as_symbol(&self, term: Term) -> Option<S> {
        let Node::Symbol(symbol) = self.node(term) else { return None };
        Some(symbol)
    }

    /// Whether it is a comparison, or logic on such: a choice that can only give 0 or 1.
    pub fn is_condition(&self, term: Term) -> bool {
        let (mut waiting, mut seen) = (vec![term], HashSet::new());
        while let Some(side) = waiting.pop() {
            match self.node(side) {
                Node::Apply(Operation::Choose(_), [_, _, yes, no]) => {
                    waiting.extend([yes, no].into_iter().filter(|&side| seen.insert(side)));
                }
                _ if side != term && matches!(self.value(side), Some(0.0 | 1.0)) => {}
                _ => return false,
            }
        }
        true
    }

    pub(crate) fn apply(&mut self, operation: Operation, operands: &[Term]) -> Term {
        use RealOp::{Add, Divide, Maximum, Minimum, Multiply, Negate, Subtract};
        let operands: [Term; 4] = std::array::from_fn(|at| operands[at.min(operands.len() - 1)]);
        let ([a, b, yes, no], values) = (operands, operands.map(|term| self.value(term)));
        match (operation, values) {
            (_, [Some(a), Some(b), Some(c), Some(d)]) => {
                self.constant(operation.plain([a, b, c, d]))
            }
            (Operation::Choose(comparison), [Some(a), Some(b), ..]) => {
                if comparison.apply(a, b) {
                    yes
                } else {
                    no
                }
            }
            (Operation::Choose(_), _) if yes == no => yes,
            (Operation::Real(Add | Subtract), [_, Some(0.0), ..])
            | (Operation::Real(Multiply | Divide), [_, Some(1.0), ..] | [Some(0.0), ..]) => a,
            (Operation::Real(Add), [Some(0.0), ..])
            | (Operation::Real(Multiply), [Some(1.0), ..] | [_, Some(0.0), ..]) => b,
            (Operation::Real(Subtract), [Some(0.0), ..]) => self.negate(b),
            (Operation::Real(Maximum), _) => {
                let negated = [a, b].map(|term| self.negate(term));
                let least = self.apply(Operation::Real(Minimum), &negated);
                self.negate(least)
            }
            (Operation::Real(Negate), _) => match self.node(a) {
                Node::Apply(Operation::Real(Negate), [inner, ..]) => inner,
                _ => self.intern(Node::Apply(operation, operands)),
            },
            _ => self.intern(Node::Apply(operation, operands)),
        }
    }

    /// `a + b`.
    pub fn add(&mut self, a: Term, b: Term) -> Term {
        self.apply(Operation::Real(RealOp::Add), &[a, b])
    }

    /// `a - b`.
    pub fn subtract(&mut self, a: Term, b: Term) -> Term {
        self.apply(Operation::Real(RealOp::Subtract), &[a, b])
    }

    /// `a * b`.
    pub fn multiply(&mut self, a: Term, b: Term) -> Term {
        self.apply(Operation::Real(RealOp::Multiply), &[a, b])
    }

    /// `a / b`.
    pub fn divide(&mut self, a: Term, b: Term) -> Term {
        self.apply(Operation::Real(RealOp::Divide), &[a, b])
    }

    /// `a * b + c`.
    pub fn multiply_add(&mut self, a: Term, b: Term, c: Term) -> Term {
        let product = self.multiply(a, b);
        self.add(product, c)
    }

    /// `-a`.
    pub fn negate(&mut self, a: Term) -> Term {
        self.apply(Operation::Real(RealOp::Negate), &[a])
    }

    /// The greatest whole number that is not above `a`.
    pub fn floor(&mut self, a: Term) -> Term {
        self.apply(Operation::Real(RealOp::Floor), &[a])
    }

    /// An elementary function of one argument.
    pub fn math(&mut self, function: Function, a: Term) -> Term {
        self.apply(Operation::Real(RealOp::Math(function)), &[a])
    }

    /// `(exp(a) - 1)/a`, which is 1 at 0.
    pub fn exprel(&mut self, a: Term) -> Term {
        let (rise, one) = (self.math(Function::Expm1, a), self.constant(1.0));
        let slope = self.divide(rise, a);
        self.select(a, slope, one)
    }

    /// `yes` if `a < b`, and otherwise `no`.
    pub fn if_below(&mut self, [a, b]: [Term; 2], yes: Term, no: Term) -> Term {
        self.apply(Operation::Choose(Comparison::Less), &[a, b, yes, no])
    }

    /// `yes` if `condition` is not 0, and otherwise `no`.
    pub fn select(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        if let Node::Apply(choice @ Operation::Choose(_), [a, b, first, second]) =
            self.node(condition)
            && let (Some(first), Some(second)) = (self.value(first), self.value(second))
        {
            let [first, second] = [first, second].map(|truth| if truth != 0.0 { yes } else { no });
            return self.apply(choice, &[a, b, first, second]);
        }
        let zero = self.constant(0.0);
        self.apply(Operation::Choose(Comparison::Equal), &[condition, zero, no, yes])
    }

    /// What `roots` need, operands first. Nothing is looked for inside a term that `is_leaf`.
    fn needed(&self, roots: &[Term], is_leaf: impl Fn(Term) -> bool) -> Vec<Term> {
        let (mut found, mut waiting) = (HashSet::new(), roots.to_vec());
        while let Some(term) = waiting.pop() {
            if found.insert(term)
                && let Node::Apply(_, operands) = self.node(term)
                && !is_leaf(term)
            {
                waiting.extend(operands);
            }
        }
        let mut found = Vec::from_iter(found);
        found.sort_unstable();
        found
    }

    /// The symbols that `roots` depend on, each once.
    pub fn symbols(&self, roots: &[Term]) -> Vec<S> {
        let needed = self.needed(roots, |_| false);
        needed.into_iter().filter_map(|term| self.as_symbol(term)).collect()
    }

    /// Roughly how many operations `roots` take.
    pub fn cost(&self, roots: &[Term]) -> f64 {
        let cost = |term| match self.node(term) {
            Node::Apply(operation, _) => f64::from(operation.cost()),
            _ => 0.0,
        };
        self.needed(roots, |_| false).into_iter().map(cost).sum()
    }

    /// Gives every term that `roots` need a value, from those of its operands.
    fn fold<V: Copy>(
        &self,
        roots: &[Term],
        constant: impl Fn(f64) -> V,
        mut symbol: impl FnMut(S) -> V,
        mut apply: impl FnMut(Operation, [V; 4]) -> V,
    ) -> HashMap<Term, V> {
        let mut values = HashMap::new();
        for term in self.needed(roots, |_| false) {
            let value = match self.node(term) {
                Node::Constant(bits) => constant(f64::from_bits(bits)),
                Node::Symbol(own) => symbol(own),
                Node::Apply(operation, operands) => {
                    apply(operation, operands.map(|at| values[&at]))
                }
            };
            values.insert(term, value);
        }
        values
    }

    /// Traces `roots` into the kernel that is being built.
    pub fn trace<T: Float>(&self, roots: &[Term], symbol: impl FnMut(S) -> Val<T>) -> Vec<Val<T>> {
        let values = self.fold(roots, Real::of, symbol, Operation::traced);
        roots.iter().map(|root| values[root]).collect()
    }
}
