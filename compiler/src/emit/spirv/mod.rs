//! SPIR-V in the Kernel flavour, which Level Zero takes.
//!
//! A module has one entry point, named as the kernel is. Its parameters are the buffers and then
//! the words. It must be built with [`BUILD_OPTIONS`].

mod arithmetic;
mod exactness;
mod memory;
mod writer;

use std::collections::HashMap;

use rspirv::dr::Operand as Field;
use rspirv::spirv::{
    BuiltIn, Capability, ExecutionMode, ExecutionModel, MemorySemantics, Op as Opcode,
    Scope as SpirvScope, Word as Id,
};

use crate::inspect::Signature;
use crate::ir::{self, Collective, Input, Kernel, Operand, Scope, Space, Statement, Type, ValueId};
use crate::trace;
use writer::{Shape, Writer};

/// The major and minor version of SPIR-V that modules declare.
pub const VERSION: (u8, u8) = (1, 2);

/// The sub-group size that a kernel with shuffles requires of its device.
pub const SUB_GROUP_SIZE: u32 = 16;

/// What the driver's compiler must be told, since a module cannot say it. Without this, a binary32
/// division may be off by 2.5 ulp and a square root by 3.
pub const BUILD_OPTIONS: &str = "-cl-fp32-correctly-rounded-divide-sqrt";

/// The words of a module that holds `kernel`.
pub fn emit(kernel: &Kernel) -> Vec<u32> {
    emit_as(kernel, &Signature::of(kernel))
}

/// As [`emit`], with the parameters' names taken from `signature`, and each word that it calls a
/// float declared as one. It must list the kernel's buffers and words.
pub fn emit_as(kernel: &Kernel, signature: &Signature) -> Vec<u32> {
    let kernel = &trace::expand(kernel);
    let has_shuffles =
        ir::contains(&kernel.body, |each| matches!(each, Statement::Collective { .. }));
    let emitter = Emitter {
        kernel,
        has_shuffles,
        out: Writer::new(VERSION),
        values: vec![0; kernel.values.len()],
        arrays: Vec::new(),
        variables: Vec::new(),
        words: Vec::new(),
        group_id: 0,
        local_id: 0,
        low_halves: HashMap::new(),
    };
    emitter.entry_point(signature)
}

/// Translates one expanded kernel. The vectors give the SPIR-V id of each thing in the IR.
struct Emitter<'a> {
    kernel: &'a Kernel,
    has_shuffles: bool,
    out: Writer,
    values: Vec<Id>,
    arrays: Vec<Id>,
    variables: Vec<Id>,
    words: Vec<Id>,
    /// The group's place on all three axes.
    group_id: Id,
    /// The work-item's place in its group, likewise.
    local_id: Id,
    /// Products that a `MulHigh` has computed in passing, by block and factors.
    low_halves: HashMap<[Id; 3], Id>,
}

impl Emitter<'_> {
    fn entry_point(mut self, signature: &Signature) -> Vec<u32> {
        let kernel = self.kernel;
        let function = self.begin_function(signature);
        self.group_id = self.out.built_in(BuiltIn::WorkgroupId);
        self.local_id = self.out.built_in(BuiltIn::LocalInvocationId);
        self.block(&kernel.body);
        let (mut builder, inputs) = self.out.end_function();

        builder.entry_point(ExecutionModel::Kernel, function, kernel.name, inputs);
        builder.execution_mode(function, ExecutionMode::ContractionOff, []);
        builder.execution_mode(function, ExecutionMode::LocalSize, [kernel.group_size, 1, 1]);
        // Without shuffles, the driver is left to pick the width that suits the kernel.
        if self.has_shuffles {
            builder.extension("SPV_INTEL_subgroups");
            builder.capability(Capability::SubgroupShuffleINTEL);
            builder.capability(Capability::SubgroupDispatch);
            builder.execution_mode(function, ExecutionMode::SubgroupSize, [SUB_GROUP_SIZE]);
        }
        rspirv::binary::Assemble::assemble(&builder.module())
    }

    fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn shape_of(&self, value: ValueId) -> Shape {
        self.kernel.values[value.index()].into()
    }

    fn statement(&mut self, statement: &Statement) {
        match *statement {
            Statement::Input { result, input } => self.values[result.index()] = self.input(input),
            Statement::Compute { result, op, ref arguments } => {
                self.values[result.index()] = self.compute(op, arguments);
            }
            Statement::Collective { result, op, width, ref arguments } => {
                self.values[result.index()] = self.collective(op, width, arguments);
            }
            Statement::Atomic { ref results, op, array, index, ref values } => {
                self.atomic(op, array, index, results, values);
            }
            Statement::Repeat { ref body, again } => self.repeat(body, again),
            Statement::Get { result, variable } => {
                let pointer = self.variables[variable.index()];
                self.values[result.index()] = self.out.load(self.shape_of(result), pointer);
            }
            Statement::Set { variable, value } => {
                let (shape, value) = (self.kernel.type_of(value).into(), self.operand(value));
                self.out.store(shape, self.variables[variable.index()], value);
            }
            Statement::Load { ref results, array, index, .. } => self.load(results, array, index),
            Statement::Prefetch { .. } => {}
            Statement::Store { array, index, ref values, .. } => self.store(array, index, values),
            Statement::If { condition, ref then, ref otherwise } => {
                self.branch(condition, then, otherwise);
            }
            Statement::For { index, start, end, step, ref body } => {
                self.for_range(index, [start, end, step], body);
            }
            Statement::Barrier(scope) => self.barrier(scope),
            Statement::Philox { .. } => {
                unreachable!("the kernel was expanded")
            }
        }
    }

    fn input(&mut self, input: Input) -> Id {
        let axes = match input {
            Input::Word(position) => return self.words[position as usize],
            Input::LocalId => self.local_id,
            Input::GroupId => self.group_id,
            Input::GroupCount => self.out.built_in(BuiltIn::NumWorkgroups),
        };
        let first = self.out.extract(Type::U64, axes, 0);
        self.out.value(Opcode::UConvert, Type::U32, &[first])
    }

    fn collective(&mut self, op: Collective, width: u32, arguments: &[Operand]) -> Id {
        let (ty, value) = (self.kernel.type_of(arguments[0]), self.operand(arguments[0]));
        let (opcode, source) = match op {
            Collective::ShuffleXor(mask) => (Opcode::SubgroupShuffleXorINTEL, self.out.word(mask)),
            Collective::Shuffle => {
                let (own, lane) = (self.input(Input::LocalId), self.operand(arguments[1]));
                let parts = [(own, SUB_GROUP_SIZE.saturating_sub(width)), (lane, width - 1)].map(
                    |(id, mask)| {
                        let mask = self.out.word(mask);
                        self.out.value(Opcode::BitwiseAnd, Type::U32, &[id, mask])
                    },
                );
                (Opcode::SubgroupShuffleINTEL, self.out.value(Opcode::BitwiseOr, Type::U32, &parts))
            }
            _ => unreachable!("the kernel was expanded"),
        };
        let other = self.out.value(opcode, ty, &[value, source]);
        self.disguised(ty, other)
    }

    fn repeat(&mut self, body: &[Statement], again: Operand) {
        let [first, after] = self.out.fresh_ids();
        self.out.effect(Opcode::Branch, &[first]);
        self.out.begin_block(first);
        self.block(body);
        let again = self.operand(again);
        self.out.effect(Opcode::BranchConditional, &[again, first, after]);
        self.out.begin_block(after);
    }

    fn branch(&mut self, condition: Operand, then: &[Statement], otherwise: &[Statement]) {
        let condition = self.operand(condition);
        let [then_label, otherwise_label, after] = self.out.fresh_ids();
        self.out.effect(Opcode::BranchConditional, &[condition, then_label, otherwise_label]);
        for (label, block) in [(then_label, then), (otherwise_label, otherwise)] {
            self.out.begin_block(label);
            self.block(block);
            self.out.effect(Opcode::Branch, &[after]);
        }
        self.out.begin_block(after);
    }

    fn for_range(&mut self, index: ValueId, range: [Operand; 3], body: &[Statement]) {
        let [start, end, step] = range.map(|operand| self.operand(operand));
        let [header, first, latch, after, next] = self.out.fresh_ids();
        let before = self.out.current_block();
        self.out.effect(Opcode::Branch, &[header]);

        self.out.begin_block(header);
        let current = self.out.value(Opcode::Phi, Type::U32, &[start, before, next, latch]);
        self.values[index.index()] = current;
        let is_due = self.out.value(Opcode::ULessThan, Type::Bool, &[current, end]);
        if stays_rolled(range, body) {
            self.out.keep_rolled(after, latch);
        }
        self.out.effect(Opcode::BranchConditional, &[is_due, first, after]);

        self.out.begin_block(first);
        self.block(body);
        self.out.effect(Opcode::Branch, &[latch]);

        self.out.begin_block(latch);
        self.out.define(next, Opcode::IAdd, Type::U32, [current, step].map(Field::IdRef));
        self.out.effect(Opcode::Branch, &[header]);
        self.out.begin_block(after);
    }

    fn barrier(&mut self, scope: Scope) {
        // Only a kernel with shuffles knows the size of its sub-groups. Every work-item reaches
        // every barrier, so the others can wait for the whole group instead.
        let scope = match scope {
            Scope::SubGroup if self.has_shuffles => SpirvScope::Subgroup,
            _ => SpirvScope::Workgroup,
        };
        let fenced = self.kernel.arrays.iter().map(|array| match array.space {
            Space::Buffer { written: true } => MemorySemantics::CROSS_WORKGROUP_MEMORY,
            Space::Local(_) => MemorySemantics::WORKGROUP_MEMORY,
            _ => MemorySemantics::empty(),
        });
        let semantics = fenced.collect::<MemorySemantics>() | MemorySemantics::ACQUIRE_RELEASE;
        let [scope, semantics] = [scope as u32, semantics.bits()].map(|word| self.out.word(word));
        self.out.effect(Opcode::ControlBarrier, &[scope, scope, semantics]);
    }
}

/// Left alone, Intel's compiler also unrolls long loops of large bodies. That multiplies the code
/// and its build time, to save a few instructions in a hundred.
fn stays_rolled(range: [Operand; 3], body: &[Statement]) -> bool {
    const LARGE_BODY: u64 = 64;
    const MOST_UNROLLED: u64 = 600;
    let mut size = 0;
    ir::walk(body, &mut |_| size += 1);
    let trips = match range {
        [Operand::Constant(_, start), Operand::Constant(_, end), Operand::Constant(_, step)] => {
            end.saturating_sub(start).div_ceil(step.max(1))
        }
        _ => u64::MAX,
    };
    size >= LARGE_BODY && trips.saturating_mul(size) > MOST_UNROLLED
}
