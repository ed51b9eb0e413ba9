//! Terms as a loop over columns of numbers, on the CPU.
//!
//! The terms become a tape of instructions on numbered slots. Each instruction can run as a loop of
//! its own (`portable`). With AVX2 or AVX-512, each run of plain arithmetic instead becomes one
//! loop of machine code (`fused`).

mod fused;
mod portable;

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::{Node, Operation, Symbol, Term, Terms};
use crate::formula::RealOp;
use crate::ir::Type;
use crate::simd::Level;
use crate::trace::Float;

/// Runs some instructions, given each slot's address and the number of lanes.
type Step = Box<dyn Fn(&[*mut u8], usize) + Send + Sync>;

/// Room for [`Map::CHUNK`] numbers of either precision.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Chunk([u64; Map::CHUNK]);

/// An entry of the table of addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Slot {
    index: usize,
    /// Whether it holds one chunk of equal numbers, rather than a column.
    is_uniform: bool,
}

#[derive(Clone, Copy, Debug)]
struct Instruction {
    /// None copies its operand.
    operation: Option<Operation>,
    result: Slot,
    operands: [Slot; 4],
}

/// Computes outputs from inputs, lane by lane. Cheap to clone.
#[derive(Clone)]
pub struct Map(Arc<Compiled>);

struct Compiled {
    steps: Vec<Step>,
    ty: Type,
    /// What each slot is.
    homes: Vec<Home>,
}

#[derive(Clone, Copy, PartialEq)]
enum Home {
    /// A column that the caller gives.
    Given,
    /// A uniform, with its first value.
    Uniform(f64),
    Temporary,
}

impl Map {
    /// Lanes are read and written in multiples of this many.
    pub const CHUNK: usize = 16;
    /// The most lanes in one run.
    pub const BLOCK: usize = 512;

    /// Compiles `outputs` for numbers of type `T`. `inputs` lists their symbols, and says of each
    /// whether all lanes share it. Slots count the inputs, and then the outputs.
    pub fn new<T: Float, S: Symbol>(
        terms: &Terms<S>,
        inputs: &[(S, bool)],
        outputs: &[Term],
        level: Level,
    ) -> Self {
        let places: HashMap<_, _> = inputs.iter().enumerate().map(|(at, it)| (it.0, at)).collect();
        let mut own = Terms::default();
        let leaf = |own: &mut Terms<usize>, term| {
            own.symbol(places[&terms.as_symbol(term).expect("a leaf")])
        };
        let outputs = own.import(terms, outputs, |_| false, leaf);
        let homes = inputs.iter().map(|it| if it.1 { Home::Uniform(0.0) } else { Home::Given });
        Self::compile(&own, homes.collect(), &outputs, T::TYPE, level)
    }

    fn compile(
        terms: &Terms<usize>,
        homes: Vec<Home>,
        outputs: &[Term],
        ty: Type,
        level: Level,
    ) -> Self {
        let mut tape = Tape { homes, instructions: Vec::new(), free: Vec::new() };
        tape.write(terms, outputs);
        let Tape { homes, instructions, .. } = tape;
        let apart = || instructions.iter().map(|&each| portable::step(each, ty, level)).collect();
        let steps = fused::steps(&instructions, &homes, ty, level).unwrap_or_else(apart);
        Self(Arc::new(Compiled { steps, ty, homes }))
    }

    /// What one thread needs to run it.
    pub fn mapper(&self) -> Mapper {
        let Compiled { homes, ty, .. } = &*self.0;
        let chunks = |home: &Home| match home {
            Home::Given => 0,
            Home::Uniform(_) => 1,
            Home::Temporary => Self::BLOCK * ty.size() / size_of::<Chunk>(),
        };
        let mut memory = vec![Chunk::zeroed(); homes.iter().map(chunks).sum()];
        let mut next = memory.as_mut_ptr();
        let take = |home| {
            let start = next;
            next = next.wrapping_add(chunks(home));
            start.cast()
        };
        let mut mapper =
            Mapper { map: self.clone(), table: homes.iter().map(take).collect(), _memory: memory };
        for (slot, home) in homes.iter().enumerate() {
            match (home, ty) {
                (&Home::Uniform(value), Type::F32) => mapper.set(slot, value as f32),
                (&Home::Uniform(value), _) => mapper.set(slot, value),
                _ => {}
            }
        }
        mapper
    }
}

/// One thread's slots for a [`Map`].
pub struct Mapper {
    map: Map,
    table: Vec<*mut u8>,
    _memory: Vec<Chunk>,
}

// SAFETY: the table points to its own memory, and to columns that `run`'s caller vouches for.
unsafe impl Send for Mapper {}

impl Mapper {
    /// Gives a value to an input that all lanes share.
    #[inline]
    pub fn set<T: Float>(&mut self, slot: usize, value: T) {
        assert!(matches!(self.map.0.homes[slot], Home::Uniform(_)));
        // SAFETY: a uniform has a chunk of our own memory.
        unsafe { self.table[slot].cast::<[T; Map::CHUNK]>().write([value; Map::CHUNK]) };
    }

    /// Says where any other input, or an output, starts.
    #[inline]
    pub fn bind<T: Float>(&mut self, slot: usize, column: *mut T) {
        assert!(matches!(self.map.0.homes[slot], Home::Given) && T::TYPE == self.map.0.ty);
        self.table[slot] = column.cast();
    }

    /// Computes `lanes` lanes, up to [`Map::BLOCK`]. The rest of their last chunk may get anything.
    ///
    /// # Safety
    /// Each column must be bound, and have room for whole chunks. Nothing else may use an output, nor
    /// write an input, meanwhile. An output may be the very column of an input, but not part of one.
    #[inline]
    pub unsafe fn run(&mut self, lanes: usize) {
        assert!((1..=Map::BLOCK).contains(&lanes));
        self.map.0.steps.iter().for_each(|step| step(&self.table, lanes));
    }
}

struct Tape {
    homes: Vec<Home>,
    instructions: Vec<Instruction>,
    /// Temporaries that hold nothing.
    free: Vec<Slot>,
}

impl Tape {
    fn slot(&mut self, home: Home) -> Slot {
        self.homes.push(home);
        Slot { index: self.homes.len() - 1, is_uniform: matches!(home, Home::Uniform(_)) }
    }

    /// Adds an instruction, whose result shares no slot with an operand.
    fn push(&mut self, operation: Option<Operation>, operands: [Slot; 4]) -> Slot {
        let result = self.free.pop().unwrap_or_else(|| self.slot(Home::Temporary));
        self.instructions.push(Instruction { operation, result, operands });
        result
    }

    fn write(&mut self, terms: &Terms<usize>, outputs: &[Term]) {
        let places: Vec<_> = outputs.iter().map(|_| self.slot(Home::Given)).collect();
        let (order, sign) = (terms.needed(outputs, |_| false), self.slot(Home::Uniform(-0.0)));
        let mut last_uses = HashMap::new();
        for &term in &order {
            if let Node::Apply(_, operands) = terms.node(term) {
                last_uses.extend(operands.map(|operand| (operand, term)));
            }
        }
        outputs.iter().for_each(|output| _ = last_uses.remove(output));
        let mut slots: HashMap<Term, Slot> = HashMap::new();
        for term in order {
            let slot = match terms.node(term) {
                Node::Constant(bits) => self.slot(Home::Uniform(f64::from_bits(bits))),
                Node::Symbol(index) => {
                    Slot { index, is_uniform: matches!(self.homes[index], Home::Uniform(_)) }
                }
                Node::Apply(operation, operands) => {
                    let mut from = operands.map(|operand| slots[&operand]);
                    match operation {
                        Operation::Real(RealOp::Negate | RealOp::Abs) => from[1..].fill(sign),
                        // Elementary functions take only columns.
                        Operation::Real(RealOp::Math(_)) => {
                            let uniforms =
                                from[..operation.arity()].iter_mut().filter(|slot| slot.is_uniform);
                            uniforms.for_each(|slot| *slot = self.push(None, [*slot; 4]));
                            from = [from[0], from[operation.arity() - 1], from[0], from[0]];
                        }
                        _ => {}
                    }
                    let result = self.push(Some(operation), from);
                    for operand in operands {
                        let is_last = last_uses.get(&operand) == Some(&term);
                        if is_last && matches!(terms.node(operand), Node::Apply(..)) {
                            last_uses.remove(&operand);
                            self.free.push(slots[&operand]);
                        }
                    }
                    result
                }
            };
            slots.insert(term, slot);
        }
        // No output is written until every input has been read.
        let mut values: Vec<_> = outputs.iter().map(|output| slots[output]).collect();
        for value in &mut values {
            if self.homes[value.index] == Home::Given {
                *value = self.push(None, [*value; 4]);
            }
        }
        let copy = |(result, value)| Instruction { operation: None, result, operands: [value; 4] };
        self.instructions.extend(places.into_iter().zip(values).map(copy));
    }
}
