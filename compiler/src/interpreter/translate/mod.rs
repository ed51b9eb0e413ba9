//! Turns statements into steps over registers.

mod flow;
mod fuse;
mod merge;

use std::collections::BTreeMap;
use std::rc::Rc;

use super::access::{self, Access, Index};
use super::analysis::{Analysis, Shape};
use super::arithmetic::{Lanes, Operation, Teams};
use super::atomic::AtomicAccess;
use super::chains::Chain;
use super::collective;
use super::control;
use super::frame::{CHUNK, Step};
use super::pairs::First;
use super::registers::{Allocator, Layout, Register, Scalar};
use crate::ir::semantics::{self, stored};
use crate::ir::{
    ArrayId, Collective, Input, Kernel, Op, Operand, Space, Statement, Type, ValueId, VariableId,
};
use crate::machine::{Addressing, Loops};
use crate::simd::Level;
use fuse::Fuser;

pub fn translate(kernel: &Kernel, level: Level) -> (Vec<Step>, Layout) {
    let fused = Loops::new(level, Addressing::Offsets).and_then(|loops| {
        let (steps, layout, fuser) = translate_with(kernel, level, Some(Fuser::new(loops)));
        i32::try_from(layout.bytes).ok()?;
        fuser?.loops.finish().map(|()| (steps, layout))
    });
    fused.unwrap_or_else(|| {
        let (steps, layout, _) = translate_with(kernel, level, None);
        (steps, layout)
    })
}

fn translate_with(
    kernel: &Kernel,
    level: Level,
    fuser: Option<Fuser>,
) -> (Vec<Step>, Layout, Option<Fuser>) {
    let lanes = Lanes { level, chunks: (kernel.group_size as usize).div_ceil(CHUNK) };
    let analysis = Analysis::of(kernel, lanes.count());
    let mut translator = Translator {
        kernel,
        lanes,
        allocator: Allocator::default(),
        homes: vec![Home::default(); analysis.facts.len()],
        analysis,
        expiring: BTreeMap::new(),
        masks: Vec::new(),
        position: 0,
        steps: Vec::new(),
        fuser,
        first: None,
        chain: None,
    };
    for array in &kernel.arrays {
        let elements = match array.space {
            Space::Local(length) => length as usize,
            Space::Private(length) => length as usize * lanes.count(),
            Space::Buffer { .. } | Space::Table(_) => 0,
        };
        let place = translator.allocator.reserve(elements * array.element.size());
        translator.allocator.layout.arrays.push(place);
    }
    (translator.block(&kernel.body), translator.allocator.layout, translator.fuser)
}

/// Where a value or a variable is kept.
#[derive(Clone, Default)]
struct Home {
    /// Its uniform part.
    scalar: Option<Scalar>,
    register: Option<Register>,
    /// For a variable, how many masks were in force when it was made.
    masks: usize,
}

struct Translator<'a> {
    kernel: &'a Kernel,
    lanes: Lanes,
    analysis: Analysis<'a>,
    allocator: Allocator,
    homes: Vec<Home>,
    /// Registers in use, by the position that last needs them: the owner's slot, and the bytes.
    expiring: BTreeMap<usize, Vec<(usize, usize)>>,
    masks: Vec<Register>,
    position: usize,
    /// One that is added here directly goes before the fuser's run.
    steps: Vec<Step>,
    fuser: Option<Fuser>,
    /// Without a fuser, the last operation that could start a pair, and how many steps there were after it.
    first: Option<(First, usize)>,
    /// The same for multiply-adds.
    chain: Option<(Chain, usize)>,
}

/// Calls a function that is generic over a lane's bits.
macro_rules! by_size {
    ($ty:expr, $T:ident => $call:expr) => {
        if $ty.size() == 4 {
            type $T = u32;
            $call
        } else {
            type $T = u64;
            $call
        }
    };
}

impl Translator<'_> {
    /// The steps that `emit` adds.
    fn capture(&mut self, emit: impl FnOnce(&mut Self)) -> Vec<Step> {
        self.end_run();
        let outer = std::mem::take(&mut self.steps);
        (self.first, self.chain) = (None, None);
        emit(self);
        self.end_run();
        (self.first, self.chain) = (None, None);
        std::mem::replace(&mut self.steps, outer)
    }

    fn block(&mut self, block: &[Statement]) -> Vec<Step> {
        self.capture(|this| {
            for (place, statement) in block.iter().enumerate() {
                this.release_expired();
                this.position += 1;
                this.statement(statement, block.get(place + 1));
            }
        })
    }

    fn release_expired(&mut self) {
        while let Some(entry) = self.expiring.first_entry().filter(|e| *e.key() < self.position) {
            for (slot, bytes) in entry.remove() {
                // A variable's life grows when a value shares its register.
                match self.analysis.facts[slot].last_use {
                    later if later >= self.position => {
                        self.expiring.entry(later).or_default().push((slot, bytes));
                    }
                    _ => self.allocator.release(self.homes[slot].register.expect("held"), bytes),
                }
            }
        }
    }

    /// The register of a value or a variable, taken on first use.
    fn home(&mut self, slot: usize, ty: Type, shuns_run: bool) -> Register {
        let shunned = self.fuser.as_ref().filter(|_| shuns_run);
        *self.homes[slot].register.get_or_insert_with(|| {
            let bytes = self.lanes.count() * ty.size();
            let last_use = self.analysis.facts[slot].last_use;
            self.expiring.entry(last_use).or_default().push((slot, bytes));
            self.allocator.take(bytes, |register| shunned.is_none_or(|run| !run.touches(register)))
        })
    }

    fn result(&mut self, value: ValueId) -> Register {
        self.home(value.index(), self.kernel.values[value.index()], false)
    }

    fn register(&mut self, operand: Operand) -> Register {
        let size = self.kernel.type_of(operand).size();
        match (operand, self.analysis.shape(operand)) {
            (Operand::Constant(ty, bits), _) => {
                self.allocator.preset(size, vec![stored(ty, bits); self.lanes.count()].into())
            }
            (_, Shape::Fixed(lanes)) => self.allocator.preset(size, lanes.clone()),
            (Operand::Value(value), _) => self.homes[value.index()].register.expect("in lanes"),
        }
    }

    /// The uniform part of `operand`.
    fn scalar(&mut self, operand: Operand) -> Scalar {
        let (ty, bits) = match operand {
            Operand::Constant(ty, bits) => (ty, stored(ty, bits)),
            Operand::Value(value) => match self.homes[value.index()].scalar {
                Some(scalar) => return scalar,
                None => (Type::U32, 0),
            },
        };
        Scalar(self.allocator.preset(ty.size(), Rc::new([bits])))
    }

    /// Defines the uniform part of `value` by `define`, and spells it out if anything needs that.
    fn uniform(&mut self, value: ValueId, define: impl FnOnce(&mut Self, Scalar)) {
        let scalar = self.allocator.scalar();
        self.homes[value.index()].scalar = Some(scalar);
        define(self, scalar);
        if self.analysis.facts[value.index()].in_lanes {
            let (ty, register) = (self.kernel.values[value.index()], self.result(value));
            match self.fuser {
                Some(_) => self.fuse(Op::Bitcast(ty), ty, register, &[fuse::shared(scalar, ty)]),
                None => self.push(by_size!(ty, T => self.lanes.spread::<T>(register, scalar))),
            }
            if let Shape::Shifted(pattern) = &self.analysis.facts[value.index()].shape {
                let pattern = self.allocator.preset(ty.size(), pattern.clone());
                self.apply(Op::Add, ty, register, &[register, pattern]);
            }
        }
    }

    fn operation(&mut self, lanes: Lanes, op: Op, ty: Type, result: Register, from: &[Register]) {
        let arguments = [0, 1, 2].map(|place| from[place.min(from.len() - 1)]);
        self.steps.push(semantics::visit(op, ty, Operation { lanes, result, arguments }));
    }

    fn apply(&mut self, op: Op, ty: Type, result: Register, arguments: &[Register]) {
        if self.can_fuse(op, ty) {
            let type_at = |place| if op == Op::Select && place == 0 { Type::Bool } else { ty };
            let slots =
                arguments.iter().zip(0..).map(|(&it, place)| fuse::column(it, type_at(place)));
            return self.fuse(op, ty, result, &Vec::from_iter(slots));
        }
        self.end_run();
        self.operation(self.lanes, op, ty, result, arguments);
    }

    fn copy(&mut self, ty: Type, to: Register, from: Register) {
        if to != from {
            self.apply(Op::Bitcast(ty), ty, to, &[from]);
        }
    }

    fn statement(&mut self, statement: &Statement, next: Option<&Statement>) {
        match *statement {
            Statement::Input { input: Input::LocalId, .. }
            | Statement::Prefetch { .. }
            | Statement::Barrier(_) => {}
            Statement::Input { result, input } => {
                self.uniform(result, |this, to| this.steps.push(control::input(input, to)));
            }
            Statement::Compute { result, op, ref arguments } => {
                self.compute(result, op, arguments, next);
            }
            Statement::Philox { results, arguments } => {
                let arguments = arguments.map(|argument| self.register(argument));
                let results = results.map(|result| self.result(result));
                self.push(self.lanes.philox(results, arguments));
            }
            Statement::Collective { result, op, width, ref arguments } => {
                self.collective(result, op, width, arguments);
            }
            Statement::Atomic { ref results, op, array: id, index, ref values } => {
                let access = AtomicAccess {
                    op,
                    id,
                    array: self.kernel.arrays[id.index()],
                    index: self.register(index),
                    values: values.iter().map(|&value| self.register(value)).collect(),
                    results: results.iter().map(|&result| self.result(result)).collect(),
                    mask: self.masks.last().copied(),
                    group_size: self.kernel.group_size as usize,
                };
                self.push(access.step());
            }
            Statement::Repeat { ref body, again } => self.repeat_while(body, again),
            Statement::Get { result, variable } => self.get(result, variable),
            Statement::Set { variable, value } => {
                let (ty, from) = (self.kernel.type_of(value), self.register(value));
                match self.target(variable) {
                    (to, None) => self.copy(ty, to, from),
                    (to, Some(mask)) => self.apply(Op::Select, ty, to, &[mask, from, to]),
                }
            }
            Statement::Load { ref results, array, index, .. } => {
                for (offset, &result) in (0..).zip(results) {
                    self.load(result, array, index, offset);
                }
            }
            Statement::Store { array, index, ref values, .. } => {
                for (offset, &value) in (0..).zip(values) {
                    let register = self.register(value);
                    self.access::<true>(array, index, offset, register);
                }
            }
            Statement::If { condition, ref then, ref otherwise } => {
                self.branch(condition, then, otherwise);
            }
            Statement::For { index, start, end, step, ref body } => {
                self.repeat(index, [start, end, step], body);
            }
        }
    }

    fn collective(&mut self, result: ValueId, op: Collective, width: u32, arguments: &[Operand]) {
        if let Some(&mask) = self.masks.last() {
            self.push(collective::require_whole_teams(self.active(mask), width));
        }
        let (ty, last) = (self.kernel.type_of(arguments[0]), arguments[arguments.len() - 1]);
        let (from, last) = (self.register(arguments[0]), self.register(last));
        let teams = Teams { from, to: self.result(result), width };
        self.push(match op {
            Collective::Reduce(reduction) => self.lanes.team_reduce(ty, reduction, teams),
            _ => by_size!(ty, T => teams.step::<T>(op, ty, self.lanes.count(), last)),
        });
    }

    /// A variable's register, and the mask that setting it here must obey.
    fn target(&mut self, variable: VariableId) -> (Register, Option<Register>) {
        let slot = self.analysis.slot(variable);
        if self.homes[slot].register.is_none() {
            self.homes[slot].masks = self.masks.len();
        }
        let mask = self.masks.last().copied().filter(|_| self.masks.len() > self.homes[slot].masks);
        (self.home(slot, self.kernel.variables[variable.index()], false), mask)
    }

    fn get(&mut self, result: ValueId, variable: VariableId) {
        let (from, _) = self.target(variable);
        if self.analysis.outlasts(variable, result) {
            let (slot, facts) = (self.analysis.slot(variable), &mut self.analysis.facts);
            facts[slot].last_use = facts[slot].last_use.max(facts[result.index()].last_use);
            self.homes[result.index()].register = Some(from);
        }
        let to = self.result(result);
        self.copy(self.kernel.variables[variable.index()], to, from);
    }

    fn load(&mut self, result: ValueId, id: ArrayId, index: Operand, offset: u32) {
        if self.analysis.facts[result.index()].shape == Shape::Varying {
            let register = self.home(result.index(), self.kernel.values[result.index()], true);
            return self.access::<false>(id, index, offset, register);
        }
        let (array, at) = (self.kernel.arrays[id.index()], (self.scalar(index), offset));
        self.uniform(result, |this, to| {
            let load = by_size!(array.element, T => access::uniform_load::<T>(id, array, at, to));
            this.steps.push(load);
        });
    }

    fn access<const STORE: bool>(
        &mut self,
        id: ArrayId,
        at: Operand,
        offset: u32,
        register: Register,
    ) {
        let lanes = self.lanes.count();
        let pattern = match self.analysis.shape(at) {
            Shape::Uniform => Some(vec![0; lanes]),
            Shape::Fixed(pattern) | Shape::Shifted(pattern) => {
                Some(pattern.iter().map(|&index| index as u32).collect())
            }
            Shape::Varying => None,
        };
        let index = match pattern {
            Some(pattern) => Index::Pattern { pattern, shift: self.scalar(at) },
            None => Index::Lanes(self.register(at)),
        };
        let (array, mask) = (self.kernel.arrays[id.index()], self.masks.last().copied());
        // A load that owes nothing to the run goes before it, and so leaves it whole.
        let indices = if let Index::Lanes(indices) = index { Some(indices) } else { None };
        let owes = |run: &Fuser| indices.into_iter().chain(mask).any(|it| run.writes(it));
        if STORE || self.fuser.as_ref().is_some_and(|run| run.touches(register) || owes(run)) {
            self.end_run();
        }
        let group_size = self.kernel.group_size as usize;
        let access = Access { id, array, index, offset, register, mask, group_size, lanes };
        self.steps.push(by_size!(array.element, T => access.step::<T, STORE>(self.lanes.level)));
    }
}
