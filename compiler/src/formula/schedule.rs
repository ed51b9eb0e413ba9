//! Places each node in the outermost loop that can compute it, and estimates what that costs.

use std::collections::HashMap;
use std::sync::Arc;

use super::error::{Mistake, Result};
use super::graph::{Id, Kind, LongOp, Nodes, Op, RealOp, SHORT, WholeOp};
use super::limits;
use crate::trace::Team;

/// Operations to count, test and branch, for each step of a loop.
const LOOP_COST: f64 = 2.0;
/// The most operations that the side-by-side copies of a reduction's term may total.
const COPIES_SIZE: u64 = 384;
const MOST_COPIES: u64 = 8;
/// With its rare paths, an elementary function takes NVIDIA's compiler as long as so many operations.
const FUNCTION_COMPILE_WORK: u64 = 250;

#[derive(Debug)]
pub(super) struct Schedule {
    pub nodes: Arc<Nodes>,
    pub body: Block,
    pub values: Vec<Id>,
    pub private_elements: u32,
}

/// What is computed for each value of one index.
#[derive(Debug)]
pub(super) struct Block {
    pub steps: Vec<Step>,
    /// At most about this many operations of code.
    pub size: u64,
}

#[derive(Debug)]
pub(super) struct Step {
    pub node: Id,
    /// One for each operand that is a vector. A loop's body comes last.
    pub blocks: Vec<Block>,
}

/// How a reduction is computed.
pub(super) enum Method {
    /// In index order, since its length varies.
    Sequential,
    /// In the fixed order, by the team unless `is_solo`.
    Fixed { length: u32, copies: u32, is_solo: bool },
}

impl Method {
    pub fn of(nodes: &Nodes, vector: Id, term: &Block) -> Self {
        let [length, index] = nodes.operands(vector);
        let Some(length) = nodes.known(length).map(|length| length as u32) else {
            return Self::Sequential;
        };
        // Written out in full, a term picks from a short list for nothing.
        let picks = |step: &Step| {
            nodes[step.node].op == Op::Choose && nodes[step.node].operands[0] == index
        };
        if length <= SHORT && term.size <= COPIES_SIZE / 4 && term.steps.iter().any(picks) {
            return Self::Fixed { length, copies: SHORT, is_solo: true };
        }
        let copies = (COPIES_SIZE / term.size.max(1)).clamp(1, MOST_COPIES);
        Self::Fixed { length, copies: 1 << copies.ilog2(), is_solo: false }
    }

    /// At most how often the term is traced.
    fn traces(&self) -> u64 {
        let &Self::Fixed { length, copies, .. } = self else { return 1 };
        let with_ragged_ends = if copies == 1 { 1 } else { length.min(2 * copies) };
        u64::from(with_ragged_ends * (1 + length.max(1).ilog(Team::BLOCK)))
    }
}

impl Schedule {
    pub fn new(nodes: Arc<Nodes>, values: Vec<Id>) -> Result<Self> {
        let mut planner =
            Planner { nodes: &nodes, open: Vec::new(), arrays: HashMap::new(), effort: 0 };
        let body = planner.block(&values)?;
        let elements: u64 = planner.arrays.values().map(|&length| u64::from(length)).sum();
        if elements > limits::PRIVATE_ELEMENTS.into() {
            let limit = limits::PRIVATE_ELEMENTS;
            let message =
                format!("the formula keeps {elements} numbers in memory; the limit is {limit}");
            let help = "carry shorter vectors round loops, and pass long lists of numbers as data";
            return Err(Mistake::general(message).help(help));
        }
        let schedule = Self { nodes, body, values, private_elements: elements as u32 };
        match schedule.work(1) {
            work if work <= limits::WORK => Ok(schedule),
            work => Err(Mistake::general(format!(
                "one evaluation of the formula takes about {work:.1e} operations; the limit is {:e}",
                limits::WORK
            ))),
        }
    }

    pub fn work(&self, width: u32) -> f64 {
        self.block_work(&self.body, width).max(1.0)
    }

    pub fn compile_work(&self) -> f64 {
        self.block_compile_work(&self.body) as f64
    }

    fn block_compile_work(&self, block: &Block) -> u64 {
        let of_step = |step: &Step| {
            let node = &self.nodes[step.node];
            let own = match node.op {
                Op::Real(RealOp::Math(_)) => FUNCTION_COMPILE_WORK,
                _ => cost(&self.nodes, step.node),
            };
            let method = matches!(node.op, Op::Reduce(_))
                .then(|| Method::of(&self.nodes, node.operands[0], &step.blocks[0]));
            let copies = if let Some(Method::Fixed { copies, .. }) = method { copies } else { 1 };
            let inner: u64 = step.blocks.iter().map(|inner| self.block_compile_work(inner)).sum();
            own + u64::from(copies) * inner
        };
        block.steps.iter().map(of_step).sum()
    }

    fn block_work(&self, block: &Block, width: u32) -> f64 {
        block.steps.iter().map(|step| self.step_work(step, width)).sum()
    }

    fn step_work(&self, step: &Step, width: u32) -> f64 {
        let nodes = &self.nodes;
        // `owner` is a vector or a loop. A count that varies is taken at the middle of its range,
        // but a kernel's may be any size that its caller chooses, and is taken at its least.
        let repeated = |owner: Id, block, extra: f64| {
            let count = nodes.interval(nodes[owner].operands[0]);
            let width = if count.low == count.high { width } else { 1 };
            let high = if nodes.is_kernel { count.low } else { count.high };
            (count.low + high) as f64 / 2.0 * (self.block_work(block, width) + LOOP_COST + extra)
        };
        match (&nodes[step.node].op, &step.blocks[..]) {
            (Op::Reduce(_), [term]) => {
                let [vector] = nodes.operands(step.node);
                let Method::Fixed { length, copies, is_solo } = Method::of(nodes, vector, term)
                else {
                    return repeated(vector, term, 1.0);
                };
                let width = if is_solo { 1 } else { width };
                let round = self.block_work(term, 1) + 1.0 + LOOP_COST / f64::from(copies);
                let shuffles = length.div_ceil(Team::BLOCK) * width.ilog2();
                f64::from(length.div_ceil(width)) * round + 2.0 * f64::from(shuffles)
            }
            (Op::Stored, [element]) => repeated(nodes[step.node].operands[0], element, 1.0),
            (Op::Loop, [fills @ .., body]) => {
                let moves = |&[_, _, next]: &[Id; 3]| match nodes[next].kind {
                    Kind::Array(length) => f64::from(length) * (2.0 + LOOP_COST),
                    _ => 1.0,
                };
                let fills = vectors(nodes, step.node).zip(fills);
                fills.map(|(vector, fill)| repeated(vector, fill, 1.0)).sum::<f64>()
                    + repeated(step.node, body, nodes.slots(step.node).iter().map(moves).sum())
            }
            _ => cost(nodes, step.node) as f64,
        }
    }
}

fn vectors(nodes: &Nodes, id: Id) -> impl Iterator<Item = Id> {
    nodes[id].operands.iter().copied().filter(|&operand| nodes[operand].op == Op::Vector)
}

/// The operations of a node itself, without its blocks.
fn cost(nodes: &Nodes, id: Id) -> u64 {
    let operands = nodes[id].operands.len() as u64;
    match nodes[id].op {
        Op::Real(op) => op.cost().into(),
        Op::Whole(WholeOp::FloorDivide | WholeOp::Modulo) => 4,
        Op::Linear { .. } | Op::List | Op::Patch | Op::Loop => operands,
        Op::Long(LongOp::FloorDivide | LongOp::Modulo) => 100,
        Op::Long(_) | Op::Given { .. } => 6,
        Op::Choose => 2 * operands,
        Op::Reduce(_) => 32,
        _ => 1,
    }
}

struct Planner<'a> {
    nodes: &'a Nodes,
    /// The indices of the loops around the block being planned.
    open: Vec<Id>,
    /// The length of each array that needs memory of its own.
    arrays: HashMap<Id, u32>,
    effort: usize,
}

impl Planner<'_> {
    /// Plans what `roots` need that depends on the innermost open index, and on none further in.
    fn block(&mut self, roots: &[Id]) -> Result<Block> {
        let nodes = self.nodes;
        let mut block = Block { steps: Vec::new(), size: 0 };
        for id in nodes.needed(roots, self.open.last().copied()) {
            let node = &nodes[id];
            self.effort += node.operands.len();
            let is_given = matches!(
                node.op,
                Op::Constant(_) | Op::Index { .. } | Op::State { .. } | Op::Vector
            );
            if !is_given && node.indices.iter().all(|index| self.open.contains(index)) {
                let step = self.step(id)?;
                let traces = match node.op {
                    Op::Reduce(_) => Method::of(nodes, node.operands[0], &step.blocks[0]).traces(),
                    _ => 1,
                };
                let inner: u64 = step.blocks.iter().map(|inner| inner.size + 2).sum();
                block.size += cost(nodes, id) + traces * inner;
                block.steps.push(step);
            }
            if block.size > limits::CODE_SIZE || self.effort > limits::EFFORT {
                let limit = limits::CODE_SIZE;
                let message = format!("the formula needs more than {limit} operations of code");
                return Err(
                    Mistake::general(message).help("write repeated terms as a sum or a loop")
                );
            }
        }
        Ok(block)
    }

    fn step(&mut self, id: Id) -> Result<Step> {
        let nodes = self.nodes;
        let mut blocks = Vec::new();
        for vector in vectors(nodes, id) {
            let [_, index, element] = nodes.operands(vector);
            blocks.push(self.inside(index, &[element])?);
        }
        match nodes[id].op {
            Op::Stored | Op::List => self.reserve(id),
            Op::Loop => {
                let slots = nodes.slots(id);
                slots.iter().for_each(|&[state, ..]| self.reserve(state));
                let next: Vec<_> = slots.iter().map(|&[.., next]| next).collect();
                blocks.push(self.inside(nodes[id].operands[1], &next)?);
            }
            _ => {}
        }
        Ok(Step { node: id, blocks })
    }

    fn reserve(&mut self, id: Id) {
        if let Kind::Array(length) = self.nodes[id].kind {
            self.arrays.insert(id, length);
        }
    }

    fn inside(&mut self, index: Id, roots: &[Id]) -> Result<Block> {
        if self.open.len() == limits::LOOP_DEPTH {
            return Err(Mistake::general(too_many_loops()));
        }
        self.open.push(index);
        let block = self.block(roots);
        self.open.pop();
        block
    }
}

pub(super) fn too_many_loops() -> String {
    format!("more than {} loops and reductions run inside one another", limits::LOOP_DEPTH)
}
