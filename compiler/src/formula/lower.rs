//! Traces a schedule into the IR.

use std::collections::HashMap;

use super::graph::{Id, Interval, Kind, LongOp, Nodes, Op, Source, WholeOp};
use super::schedule::{Block, Method, Schedule, Step};
use super::{Read, Write};
use crate::ir::Reduction;
use crate::number::{Mask, Number, Real};
use crate::trace::{self, Float, Long, Memory, Team, Val, Var};

type Fetch<'a, T> = &'a mut dyn FnMut(Request) -> Quantity<T>;

/// A number that a formula needs from outside.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// Where it comes from.
    pub source: Source,
    /// Which parameter, or which total.
    pub symbol: usize,
    /// Whether it must be given as a whole number.
    pub is_whole: bool,
    /// For a gather, which element.
    pub index: Val<u32>,
    /// Whether that element exists. If not, it must not be read.
    pub is_inside: Val<bool>,
    /// Whether the text reaches the gather, rather than passing it by under a condition.
    pub is_wanted: Val<bool>,
}

/// A number that enters or leaves a formula.
#[derive(Clone, Copy, Debug)]
pub enum Quantity<T> {
    /// A whole number.
    Whole(Long),
    /// Any number.
    Real(Val<T>),
}

impl<T: Float> Quantity<T> {
    /// The nearest float.
    pub fn real(self) -> Val<T> {
        match self {
            Self::Whole(long) => long.to_real(),
            Self::Real(real) => real,
        }
    }

    /// The whole part, which for a real must fit 32 bits.
    pub fn whole(self) -> Long {
        match self {
            Self::Whole(long) => long,
            Self::Real(real) => Long::signed(real.truncate().bitcast()),
        }
    }
}

/// The schedule's values that are numbers. Its outputs go to `write`.
pub(super) fn lower<T: Float>(
    schedule: &Schedule,
    team: Team,
    read: Read<T>,
    write: Option<Write<T>>,
) -> Vec<Val<T>> {
    let mut fetch = |request: Request| Quantity::Real(read(request.symbol, request.index));
    let mut lowering = Lowering::of(schedule, team, &mut fetch);
    let numbers = schedule.values.iter().filter(|&&id| schedule.nodes[id].kind != Kind::Part);
    let results = numbers.map(|&id| lowering.real(id)).collect();
    if let Some(write) = write {
        schedule.body.steps.iter().for_each(|step| lowering.hand_out(step, team, write));
    }
    results
}

pub(super) fn lower_all<T: Float>(
    schedule: &Schedule,
    are_whole: &[bool],
    fetch: Fetch<T>,
) -> Vec<Quantity<T>> {
    let lowering = Lowering::of(schedule, Team::SOLO, fetch);
    let quantity = |(&id, &is_whole): (&Id, &bool)| match is_whole {
        true => Quantity::Whole(lowering.long(id)),
        false => Quantity::Real(lowering.real(id)),
    };
    schedule.values.iter().zip(are_whole).map(quantity).collect()
}

#[derive(Clone, Copy)]
enum Scalar<T> {
    Mask(Val<bool>),
    /// Two's complement. It is unsigned so that indices meet the caller's without a conversion.
    Whole(Val<u32>),
    Long(Long),
    Real(Val<T>),
}

struct Lowering<'a, T> {
    nodes: &'a Nodes,
    fetch: Fetch<'a, T>,
    /// The latest value of each node. A block that is traced again overwrites its own.
    values: Vec<Option<Scalar<T>>>,
    arrays: HashMap<Id, Memory<T>>,
    /// The variable of each scalar state.
    variables: HashMap<Id, Var<T>>,
}

fn signed(word: Val<u32>) -> Val<i32> {
    word.bitcast()
}

fn long_op(op: LongOp, a: Long, b: Long) -> Long {
    match op {
        LongOp::Add => a + b,
        LongOp::Subtract => a - b,
        LongOp::Multiply => a * b,
        LongOp::FloorDivide => a.floor_divide(b)[0],
        LongOp::Modulo => a.floor_divide(b)[1],
        LongOp::Minimum => a.at_most(b),
        LongOp::Maximum => a.at_least(b),
    }
}

impl<'a, T: Float> Lowering<'a, T> {
    /// Traces all of `schedule`.
    fn of(schedule: &'a Schedule, team: Team, fetch: Fetch<'a, T>) -> Self {
        let (nodes, values) = (&*schedule.nodes, vec![None; schedule.nodes.len()]);
        let mut lowering =
            Self { nodes, fetch, values, arrays: HashMap::new(), variables: HashMap::new() };
        lowering.block(&schedule.body, team);
        lowering
    }

    fn scalar(&self, id: Id) -> Scalar<T> {
        match (self.nodes.known(id), self.nodes[id].kind) {
            (Some(value), Kind::Real) => Scalar::Real(Real::of(value)),
            (Some(value), Kind::Long(_)) => Scalar::Long((value as i64).into()),
            (Some(value), _) => Scalar::Whole((value as i32 as u32).into()),
            (None, _) => self.values[id.index()].expect("operands are scheduled first"),
        }
    }

    fn real(&self, id: Id) -> Val<T> {
        match self.scalar(id) {
            Scalar::Mask(mask) => mask.select(Real::of(1.0), Real::of(0.0)),
            Scalar::Whole(word) => Val::from_signed(word),
            Scalar::Long(long) => long.to_real(),
            Scalar::Real(real) => real,
        }
    }

    fn whole(&self, id: Id) -> Val<u32> {
        match self.scalar(id) {
            Scalar::Mask(mask) => mask.select(1.into(), 0.into()),
            Scalar::Whole(word) | Scalar::Long(Long { low: word, .. }) => word,
            Scalar::Real(real) => real.truncate().bitcast(),
        }
    }

    fn long(&self, id: Id) -> Long {
        match (self.scalar(id), self.nodes.bounds(id)) {
            (_, Some(Interval { low: 0.., high: ..=0xffff_ffff })) => {
                Long::unsigned(self.whole(id))
            }
            (Scalar::Long(long), _) => long,
            _ => Long::signed(self.whole(id)),
        }
    }

    fn mask(&self, id: Id) -> Val<bool> {
        match self.scalar(id) {
            Scalar::Mask(mask) => mask,
            _ => !self.real(id).equals(Real::of(0.0)),
        }
    }

    fn set(&mut self, id: Id, value: Scalar<T>) {
        self.values[id.index()] = Some(value);
    }

    /// The memory of an array, and its length. Every trace of one node shares it.
    fn array(&mut self, id: Id) -> (Memory<T>, u32) {
        let node = &self.nodes[id];
        match (&node.op, node.kind) {
            (&Op::Final(slot), _) => self.array(self.nodes.slots(node.operands[0])[slot][0]),
            (_, Kind::Array(length)) => (
                *self.arrays.entry(id).or_insert_with(|| Memory::private("vector", length)),
                length,
            ),
            _ => unreachable!("only arrays are loaded from and stored to"),
        }
    }

    /// `team` is who arrives here together with the same indices.
    fn block(&mut self, block: &Block, team: Team) {
        for step in &block.steps {
            let (id, node) = (step.node, &self.nodes[step.node]);
            match node.op {
                Op::Reduce(reduction) => {
                    let total = self.reduce(reduction, node.operands[0], &step.blocks[0], team);
                    self.set(id, Scalar::Real(total));
                }
                Op::Stored => self.fill(id, node.operands[0], &step.blocks[0], team),
                Op::Loop => self.repeat(step, team),
                Op::Output(_) => {}
                Op::Read(symbol) => self.receive(id, Source::Gather, symbol),
                Op::Given { source, symbol, .. } => self.receive(id, source, symbol),
                _ => self.compute(id),
            }
        }
    }

    /// The element of `vector` at `at`.
    fn element(&mut self, vector: Id, block: &Block, team: Team, at: Val<u32>) -> Val<T> {
        let [_, index, element] = self.nodes.operands(vector);
        self.set(index, Scalar::Whole(at));
        self.block(block, team);
        self.real(element)
    }

    fn reduce(&mut self, reduction: Reduction, vector: Id, term: &Block, team: Team) -> Val<T> {
        match Method::of(self.nodes, vector, term) {
            Method::Fixed { length, copies, is_solo } => {
                let team = if is_solo { Team::SOLO } else { team };
                team.reduce(reduction, length, copies, &mut |at| {
                    self.element(vector, term, Team::SOLO, at)
                })
            }
            Method::Sequential => {
                let total = Var::new(Real::of(reduction.identity() + 0.0));
                trace::for_range(0, self.whole(self.nodes[vector].operands[0]), 1, |at| {
                    let term = self.element(vector, term, Team::SOLO, at);
                    total.set(reduction.combine(total.get(), term));
                });
                total.get()
            }
        }
    }

    /// Shares an output's elements among the team. Any other step is passed over.
    fn hand_out(&mut self, step: &Step, team: Team, write: Write<T>) {
        let Op::Output(start) = self.nodes[step.node].op else { return };
        let [vector] = self.nodes.operands(step.node);
        trace::for_range(
            team.lane(),
            self.whole(self.nodes[vector].operands[0]),
            team.width(),
            |at| {
                write(at + start, self.element(vector, &step.blocks[0], Team::SOLO, at));
            },
        );
    }

    fn fill(&mut self, array: Id, vector: Id, block: &Block, team: Team) {
        let (memory, length) = self.array(array);
        trace::for_range(0, length, 1, |at| {
            memory.store(at, self.element(vector, block, team, at))
        });
    }

    fn repeat(&mut self, step: &Step, team: Team) {
        let nodes = self.nodes;
        let (slots, [count, index]) = (nodes.slots(step.node), nodes.operands(step.node));
        let mut blocks = step.blocks.iter();
        let mut next_block = || blocks.next().expect("each vector and the body have a block");
        for &[state, first, _] in slots {
            match nodes[state].kind {
                Kind::Real => _ = self.variables.insert(state, Var::new(self.real(first))),
                _ => self.fill(state, first, next_block(), team),
            }
        }
        // Collectives need the whole group, whose teams might disagree on a count that varies.
        let team = if nodes.known(count).is_some() { team } else { Team::SOLO };
        trace::for_range(0, self.whole(count), 1, |at| {
            self.set(index, Scalar::Whole(at));
            for &[state, ..] in slots {
                if let Some(variable) = self.variables.get(&state) {
                    self.set(state, Scalar::Real(variable.get()));
                }
            }
            self.block(next_block(), team);
            // Nothing is written until everything has been read.
            slots.iter().for_each(|&[state, _, next]| self.advance(state, next));
        });
    }

    fn advance(&mut self, state: Id, next: Id) {
        if let Some(variable) = self.variables.get(&state) {
            return variable.set(self.real(next));
        }
        let (memory, length) = self.array(state);
        if self.nodes[next].op == Op::Patch {
            for &[index, value] in self.nodes[next].operands.as_chunks().0 {
                memory.store(self.whole(index), self.real(value));
            }
        } else {
            let (source, _) = self.array(next);
            trace::for_range(0, length, 1, |at| memory.store(at, source.load(at)));
        }
    }

    /// Traces a node whose value comes from outside.
    #[inline(never)]
    fn receive(&mut self, id: Id, source: Source, symbol: usize) {
        let operands = &self.nodes[id].operands;
        let index = operands.first().map_or(0.into(), |&index| self.whole(index));
        let [is_inside, is_wanted] =
            [1, 2].map(|place| operands.get(place).map_or(true.into(), |&mask| self.mask(mask)));
        let is_whole = self.nodes[id].kind != Kind::Real;
        let request = Request { source, symbol, is_whole, index, is_inside, is_wanted };
        let value = match (self.fetch)(request) {
            Quantity::Whole(long) if self.nodes.is_whole(id) => Scalar::Whole(long.low),
            Quantity::Whole(long) => Scalar::Long(long),
            Quantity::Real(real) => Scalar::Real(real),
        };
        self.set(id, value);
    }

    /// Traces a node that has no blocks. Out of line, to keep the frames of nested loops small.
    #[inline(never)]
    fn compute(&mut self, id: Id) {
        let node = &self.nodes[id];
        let operands = &node.operands[..];
        let (Some(&a), Some(&b)) = (operands.first(), operands.last()) else { return };
        let value = match node.op {
            Op::Real(op) => Scalar::Real(op.apply(self.real(a), self.real(b), Val::math)),
            Op::Linear { ref factors, offset } => {
                let add = |sum: Val<u32>, (&factor, &term): (&i32, &Id)| match factor {
                    -1 => sum - self.whole(term),
                    _ => sum + self.whole(term) * factor as u32,
                };
                Scalar::Whole(factors.iter().zip(operands).fold(0.into(), add) + offset as u32)
            }
            Op::Whole(op) => Scalar::Whole(self.whole_op(op, a, b)),
            Op::Long(op) => Scalar::Long(long_op(op, self.long(a), self.long(b))),
            Op::ToWhole => Scalar::Whole(self.whole(a)),
            Op::Compare(comparison) if self.nodes.is_whole(a) && self.nodes.is_whole(b) => {
                Scalar::Mask(comparison.apply(signed(self.whole(a)), signed(self.whole(b))))
            }
            Op::Compare(comparison) if self.nodes.bounds(a).and(self.nodes.bounds(b)).is_some() => {
                Scalar::Mask(comparison.apply(self.long(a), self.long(b)))
            }
            Op::Compare(comparison) => Scalar::Mask(comparison.apply(self.real(a), self.real(b))),
            Op::Not => Scalar::Mask(!self.mask(a)),
            Op::And => Scalar::Mask(self.mask(a) & self.mask(b)),
            Op::Or => Scalar::Mask(self.mask(a) | self.mask(b)),
            Op::Select => self.pick(id, &operands[1..], |_| self.mask(a)),
            Op::Choose => self.pick(id, &operands[1..], |place| self.whole(a).equals(place.into())),
            Op::Load => Scalar::Real(self.array(a).0.load(self.whole(b))),
            Op::List => {
                let (memory, _) = self.array(id);
                return (0..)
                    .zip(operands)
                    .for_each(|(at, &item)| memory.store(at, self.real(item)));
            }
            Op::Final(slot) if node.kind == Kind::Real => {
                Scalar::Real(self.variables[&self.nodes.slots(a)[slot][0]].get())
            }
            _ => return,
        };
        self.set(id, value);
    }

    /// The first of `items` whose place `is_chosen`, or else the last.
    fn pick(&self, id: Id, items: &[Id], is_chosen: impl Fn(u32) -> Val<bool>) -> Scalar<T> {
        fn first<N: Number>(
            items: &[Id],
            value: impl Fn(Id) -> N,
            is_chosen: impl Fn(u32) -> N::Mask,
        ) -> N {
            let last = items.len() - 1;
            (0..last).rev().fold(value(items[last]), |later, place| {
                is_chosen(place as u32).select(value(items[place]), later)
            })
        }
        match self.nodes[id].kind {
            Kind::Real => Scalar::Real(first(items, |item| self.real(item), is_chosen)),
            Kind::Long(_) => Scalar::Long(first(items, |item| self.long(item), is_chosen)),
            _ => Scalar::Whole(first(items, |item| self.whole(item), is_chosen)),
        }
    }

    fn whole_op(&self, op: WholeOp, a: Id, b: Id) -> Val<u32> {
        let (dividend, divisor) = (self.nodes.interval(a), self.nodes.interval(b).low);
        let is_within = |low, high| dividend.is_within(Interval { low, high });
        let (a, b) = (self.whole(a), self.whole(b));
        let is_negative = |word| signed(word).is_below(0.into());
        let lifted = |word| is_negative(word).select(word + b, word);
        let remainder = || (signed(a) % signed(b)).bitcast::<u32>();
        match op {
            WholeOp::Multiply => a * b,
            WholeOp::Minimum => signed(a).at_most(signed(b)).bitcast(),
            WholeOp::Maximum => signed(a).at_least(signed(b)).bitcast(),
            WholeOp::FloorDivide if dividend.low >= 0 => a / b,
            WholeOp::FloorDivide => {
                let quotient = (signed(a) / signed(b)).bitcast::<u32>();
                is_negative(remainder()).select(quotient - 1, quotient)
            }
            // Negative indices and neighbours on a ring need no division.
            WholeOp::Modulo if is_within(-divisor, divisor - 1) => lifted(a),
            WholeOp::Modulo if is_within(0, 2 * divisor - 1) => lifted(a - b),
            WholeOp::Modulo if dividend.low >= 0 => a % b,
            WholeOp::Modulo => lifted(remainder()),
        }
    }
}
