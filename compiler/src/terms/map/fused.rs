//! Each run of plain arithmetic as one loop of AVX2 or AVX-512 code.

use std::collections::HashMap;
use std::sync::Arc;

use memmap2::MmapMut;

use super::encode::{self, Assembler, Place, RAX, Register, SPARE};
use super::{Home, Instruction, Slot, Step, portable};
use crate::formula::{Comparison, RealOp};
use crate::ir::Type;
use crate::simd::Level;
use crate::terms::Operation;

type Function = unsafe extern "sysv64" fn(table: *const *mut u8, bytes: usize);

/// Holds a mask, or half of a minimum.
const SCRATCH: Register = 0;

fn is_plain(instruction: &Instruction) -> bool {
    use RealOp::{FloorDivide, Math, Maximum, Modulo, Sign};
    !matches!(
        instruction.operation,
        Some(Operation::Poisson | Operation::Real(Math(_) | FloorDivide | Modulo | Sign | Maximum))
    )
}

/// None without such instructions, or where a process may not make code.
pub fn steps(tape: &[Instruction], homes: &[Home], ty: Type, level: Level) -> Option<Vec<Step>> {
    if matches!(level, Level::Baseline) {
        return None;
    }
    let is_avx512 = matches!(level, Level::Avx512(_));
    let mut assembler = Assembler { code: Vec::new(), is_avx512, is_double: ty == Type::F64 };
    let (next_reads, mut entries, mut start) = (next_reads(tape), Vec::new(), 0);
    for run in tape.chunk_by(|a, b| is_plain(a) && is_plain(b)) {
        entries.push((run[0], assembler.code.len()));
        if is_plain(&run[0]) {
            let run = Run { tape: run, start, next_reads: &next_reads[start..], homes };
            run.assemble(&mut assembler);
        }
        start += run.len();
    }
    let mut memory = MmapMut::map_anon(assembler.code.len()).ok()?;
    memory.copy_from_slice(&assembler.code);
    let memory = Arc::new(memory.make_exec().ok()?);
    let step = |(first, entry): (Instruction, usize)| -> Step {
        if !is_plain(&first) {
            return portable::step(first, ty, level);
        }
        // SAFETY: a function of this signature starts there, and the step keeps it mapped.
        let function: Function = unsafe { std::mem::transmute(memory[entry..].as_ptr()) };
        let (memory, size) = (memory.clone(), ty.size());
        Box::new(move |table, lanes| {
            let _mapped = &memory;
            // SAFETY: the level proves that the CPU has the instructions. The code touches only
            // whole vectors of the slots, which `Mapper::run` demands.
            unsafe { function(table.as_ptr(), lanes * size) }
        })
    };
    Some(entries.into_iter().map(step).collect())
}

/// When a value is next read, and when last.
#[derive(Clone, Copy)]
struct Reads {
    next: usize,
    last: usize,
}

/// For each instruction, the later reads of its four operands and of its result.
fn next_reads(tape: &[Instruction]) -> Vec<[Option<Reads>; 5]> {
    let (mut pending, mut all) = (HashMap::<Slot, Reads>::new(), vec![[None; 5]; tape.len()]);
    for (at, instruction) in tape.iter().enumerate().rev() {
        let [a, b, c, d] = instruction.operands.map(|slot| pending.get(&slot).copied());
        all[at] = [a, b, c, d, pending.remove(&instruction.result)];
        for slot in instruction.operands {
            pending.entry(slot).or_insert(Reads { next: at, last: at }).next = at;
        }
    }
    all
}

#[derive(Clone, Copy)]
struct Run<'a> {
    tape: &'a [Instruction],
    /// Its place on the whole tape.
    start: usize,
    next_reads: &'a [[Option<Reads>; 5]],
    homes: &'a [Home],
}

impl Run<'_> {
    /// A first try shows how many registers are left to hold uniforms from turn to turn.
    fn assemble(self, assembler: &mut Assembler) {
        let entry = assembler.code.len();
        let uniforms = self.slots(true);
        let spare = self.emit(assembler, &uniforms, true);
        assembler.code.truncate(entry);
        // One instruction may have to load four of those that find no room.
        let kept = if uniforms.len() <= spare { uniforms.len() } else { spare.saturating_sub(4) };
        self.emit(assembler, &uniforms[..kept], false);
    }

    /// The uniforms, or else the given columns, that it names.
    fn slots(self, is_uniform: bool) -> Vec<Slot> {
        let all = self.tape.iter().flat_map(|it| it.operands.into_iter().chain([it.result]));
        let is_wanted = |slot: &Slot| {
            slot.is_uniform == is_uniform && self.homes[slot.index] != Home::Temporary
        };
        let mut slots: Vec<_> = all.filter(is_wanted).collect();
        slots.sort_by_key(|slot| slot.index);
        slots.dedup();
        slots
    }

    /// Returns how many registers were never needed. In a trial, `pinned` take none.
    fn emit(self, assembler: &mut Assembler, pinned: &[Slot], is_trial: bool) -> usize {
        let count = if assembler.is_avx512 { 32 } else { 16 };
        let mut emitter = Emitter {
            bases: self.slots(false).into_iter().zip(SPARE).collect(),
            pinned: HashMap::new(),
            free: (1..count).collect(),
            held: Vec::new(),
            assembler,
        };
        emitter.assembler.enter();
        for &(slot, base) in &emitter.bases {
            emitter.assembler.address(base, slot.index);
        }
        for &slot in pinned {
            let register = if is_trial { SCRATCH } else { emitter.take(&[]) };
            emitter.transfer(encode::LOAD, register, slot);
            emitter.pinned.insert(slot, register);
        }
        let (top, end) = (emitter.assembler.code.len(), self.start + self.tape.len());
        let mut spare = emitter.free.len();
        for (&instruction, &reads) in self.tape.iter().zip(self.next_reads) {
            let is_output = self.homes[instruction.result.index] == Home::Given;
            spare = spare.min(emitter.instruction(instruction, reads, end, is_output));
        }
        emitter.assembler.repeat_and_leave(top);
        spare
    }
}

/// A value in a register.
struct Held {
    slot: Slot,
    register: Register,
    next_read: usize,
    is_in_memory: bool,
}

struct Emitter<'a> {
    assembler: &'a mut Assembler,
    /// Columns whose addresses stay in general registers.
    bases: Vec<(Slot, Register)>,
    pinned: HashMap<Slot, Register>,
    free: Vec<Register>,
    held: Vec<Held>,
}

impl Emitter<'_> {
    fn transfer(&mut self, opcode: encode::Opcode, register: Register, slot: Slot) {
        let base = self.bases.iter().find(|it| it.0 == slot).map_or(RAX, |it| it.1);
        if base == RAX {
            self.assembler.address(RAX, slot.index);
        }
        let place = if slot.is_uniform { Place::Uniform(base) } else { Place::Column(base) };
        self.assembler.vector(opcode, register, 0, place);
    }

    /// A free register, or else that of the value, other than those `wanted`, which is read last.
    fn take(&mut self, wanted: &[Slot]) -> Register {
        self.free.pop().unwrap_or_else(|| {
            let others = self.held.iter().enumerate().filter(|it| !wanted.contains(&it.1.slot));
            let (place, _) =
                others.max_by_key(|it| it.1.next_read).expect("enough are left unpinned");
            let Held { slot, register, is_in_memory, .. } = self.held.swap_remove(place);
            if !is_in_memory {
                self.transfer(encode::STORE, register, slot);
            }
            register
        })
    }

    fn fetch(&mut self, slot: Slot, wanted: &[Slot]) -> Register {
        let held = self.held.iter().find(|held| held.slot == slot).map(|held| held.register);
        held.or(self.pinned.get(&slot).copied()).unwrap_or_else(|| {
            let register = self.take(wanted);
            self.transfer(encode::LOAD, register, slot);
            self.held.push(Held { slot, register, next_read: 0, is_in_memory: true });
            register
        })
    }

    /// `end` is the place after the run. Returns how many registers were free at its busiest.
    fn instruction(
        &mut self,
        Instruction { operation, result, operands }: Instruction,
        reads: [Option<Reads>; 5],
        end: usize,
        is_output: bool,
    ) -> usize {
        let from = operands.map(|slot| self.fetch(slot, &operands));
        let to = self.take(&operands);
        let spare = self.free.len();
        match (is_output, operation) {
            (true, _) => self.transfer(encode::STORE, from[0], result),
            (_, None) => self.assembler.vector(encode::LOAD, to, 0, Place::Register(from[0])),
            (_, Some(operation)) => compute(self.assembler, operation, to, from),
        }
        let is_in_memory = reads[4].is_some_and(|reads| reads.last >= end);
        if is_in_memory {
            self.transfer(encode::STORE, to, result);
        }
        self.held.push(Held { slot: result, register: to, next_read: 0, is_in_memory });
        for (slot, reads) in operands.into_iter().chain([result]).zip(reads) {
            let Some(place) = self.held.iter().position(|held| held.slot == slot) else { continue };
            match reads {
                Some(Reads { next, .. }) if next < end => self.held[place].next_read = next,
                _ => self.free.push(self.held.swap_remove(place).register),
            }
        }
        spare
    }
}

/// `to` is none of the operands.
fn compute(
    assembler: &mut Assembler,
    operation: Operation,
    to: Register,
    from @ [a, b, c, _]: [Register; 4],
) {
    let mut vector = |opcode, to, a, b| assembler.vector(opcode, to, a, Place::Register(b));
    match operation {
        Operation::Real(RealOp::Add) => vector(encode::ADD, to, a, b),
        Operation::Real(RealOp::Subtract) => vector(encode::SUBTRACT, to, a, b),
        Operation::Real(RealOp::Multiply) => vector(encode::MULTIPLY, to, a, b),
        Operation::Real(RealOp::Divide) => vector(encode::DIVIDE, to, a, b),
        Operation::Real(RealOp::Sqrt) => vector(encode::SQRT, to, 0, a),
        // The tape gives these two the sign bit as their second operand.
        Operation::Real(RealOp::Negate) => vector(encode::XOR, to, a, b),
        Operation::Real(RealOp::Abs) => vector(encode::AND_NOT, to, b, a),
        Operation::Real(RealOp::Minimum) => {
            vector(encode::AT_MOST, to, a, b);
            vector(encode::AT_MOST, SCRATCH, b, a);
            vector(encode::OR, to, to, SCRATCH);
        }
        Operation::Fma => {
            vector(encode::LOAD, to, 0, c);
            vector(encode::ADD_PRODUCT, to, a, b);
        }
        Operation::Real(RealOp::Round) => assembler.round(to, a, 0),
        Operation::Real(RealOp::Floor) => assembler.round(to, a, 1),
        Operation::Real(RealOp::Ceil) => assembler.round(to, a, 2),
        Operation::Real(RealOp::Trunc) => assembler.round(to, a, 3),
        Operation::Choose(Comparison::Equal) => assembler.choose(0x00, [to, SCRATCH], from),
        Operation::Choose(Comparison::Less) => assembler.choose(0x11, [to, SCRATCH], from),
        Operation::Choose(Comparison::LessEqual) => assembler.choose(0x12, [to, SCRATCH], from),
        _ => unreachable!("{operation:?} is not plain"),
    }
}
