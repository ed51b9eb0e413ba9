//! Gives a loop's values their registers, and decides what is loaded and stored.

use std::collections::BTreeMap;

use super::encode::{Assembler, Memory, RAX, RDI, Register, SCRATCH, SPARE};
use super::{Addressing, Instruction, Slot};

/// An instruction whose result is needed, and what becomes of its values.
#[derive(Clone, Copy)]
struct Use {
    instruction: Instruction,
    /// Which instruction next reads each operand, and the result, counting back from the last.
    next_reads: [Option<usize>; 5],
    is_stored: bool,
}

pub fn assemble(
    assembler: &mut Assembler,
    addressing: Addressing,
    tape: &[Instruction],
    is_kept: &dyn Fn(Slot) -> bool,
) {
    let uses = uses(tape, is_kept);
    let named = uses.iter().map(|it| it.instruction);
    let mut slots: Vec<_> =
        named.flat_map(|it| it.operands.into_iter().chain([it.result])).collect();
    slots.sort_unstable();
    slots.dedup();
    assembler.is_double = slots.iter().any(|slot| slot.size == 8);
    let (uniforms, columns): (Vec<_>, Vec<_>) = slots.into_iter().partition(|it| it.is_uniform);
    let tabled = columns.into_iter().filter(|_| addressing == Addressing::Table);
    let (bases, entry) = (Vec::from_iter(tabled.zip(SPARE)), assembler.code.len());
    let mut emit = |pinned: &[Slot], is_trial| {
        assembler.code.truncate(entry);
        let free = (1..if assembler.is_avx512 { 32 } else { 16 }).collect();
        let (held, bases) = (Vec::new(), &bases[..]);
        let emitter = Emitter { assembler, addressing, bases, pinned: Vec::new(), free, held };
        emitter.emit(&uses, pinned, is_trial)
    };
    // A first try shows how many registers are left to hold uniforms from turn to turn. One
    // instruction may have to load four of those that find no room.
    let spare = emit(&uniforms, true);
    let kept = if uniforms.len() <= spare { uniforms.len() } else { spare.saturating_sub(4) };
    emit(&uniforms[..kept], false);
}

fn uses(tape: &[Instruction], is_kept: &dyn Fn(Slot) -> bool) -> Vec<Use> {
    // For each slot: its next read, and whether it is written later.
    let (mut later, mut uses) = (BTreeMap::<Slot, (Option<usize>, bool)>::new(), Vec::new());
    for &instruction in tape.iter().rev() {
        let (read, is_replaced) =
            later.insert(instruction.result, (None, true)).unwrap_or_default();
        let is_stored = !is_replaced && is_kept(instruction.result);
        if read.is_none() && !is_stored {
            continue;
        }
        let [a, b, c, d] = instruction.operands.map(|slot| later.get(&slot).and_then(|it| it.0));
        for slot in instruction.operands {
            later.entry(slot).or_default().0 = Some(uses.len());
        }
        uses.push(Use { instruction, next_reads: [a, b, c, d, read], is_stored });
    }
    uses.reverse();
    uses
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
    addressing: Addressing,
    /// Columns whose addresses stay in general registers.
    bases: &'a [(Slot, Register)],
    pinned: Vec<(Slot, Register)>,
    free: Vec<Register>,
    held: Vec<Held>,
}

fn register_of(slot: Slot, among: &[(Slot, Register)]) -> Option<Register> {
    among.iter().find(|it| it.0 == slot).map(|it| it.1)
}

impl Emitter<'_> {
    /// Returns how many registers were never needed. In a trial, `pinned` take none.
    fn emit(mut self, uses: &[Use], pinned: &[Slot], is_trial: bool) -> usize {
        self.assembler.enter();
        for &(slot, base) in self.bases {
            self.assembler.address(base, slot.index);
        }
        for &slot in pinned {
            let register = if is_trial { SCRATCH } else { self.take(&[]) };
            self.load(register, slot);
            self.pinned.push((slot, register));
        }
        let (top, spare) = (self.assembler.code.len(), self.free.len());
        let spare = uses.iter().fold(spare, |spare, &each| spare.min(self.instruction(each)));
        self.assembler.repeat_and_leave(top);
        spare
    }

    fn locate(&mut self, slot @ Slot { index, size, is_uniform }: Slot) -> Memory {
        let (base, offset) = match (self.addressing, register_of(slot, self.bases)) {
            (Addressing::Offsets, _) => (RDI, index as u32),
            (Addressing::Table, Some(base)) => (base, 0),
            (Addressing::Table, None) => {
                self.assembler.address(RAX, index);
                (RAX, 0)
            }
        };
        Memory { base, offset, size, is_uniform }
    }

    fn load(&mut self, register: Register, slot: Slot) {
        let memory = self.locate(slot);
        self.assembler.load(register, memory);
    }

    fn store(&mut self, register: Register, slot: Slot) {
        let memory = self.locate(slot);
        self.assembler.store(register, memory);
    }

    /// A free register, or else that of the value, other than those `wanted`, which is read last.
    fn take(&mut self, wanted: &[Slot]) -> Register {
        self.free.pop().unwrap_or_else(|| {
            let others = self.held.iter().enumerate().filter(|it| !wanted.contains(&it.1.slot));
            let (place, _) =
                others.min_by_key(|it| it.1.next_read).expect("enough are left unpinned");
            let Held { slot, register, is_in_memory, .. } = self.held.swap_remove(place);
            if !is_in_memory {
                self.store(register, slot);
            }
            register
        })
    }

    fn fetch(&mut self, slot: Slot, wanted: &[Slot]) -> Register {
        let held = self.held.iter().find(|held| held.slot == slot).map(|held| held.register);
        held.or(register_of(slot, &self.pinned)).unwrap_or_else(|| {
            let register = self.take(wanted);
            self.load(register, slot);
            self.held.push(Held { slot, register, next_read: 0, is_in_memory: true });
            register
        })
    }

    /// Returns how many registers were free at its busiest.
    fn instruction(&mut self, Use { instruction, next_reads, is_stored }: Use) -> usize {
        let Instruction { operation, result, operands } = instruction;
        let from = operands.map(|slot| self.fetch(slot, &operands));
        let to = self.take(&operands);
        let spare = self.free.len();
        self.assembler.compute(operation, to, from);
        if is_stored {
            self.store(to, result);
        }
        operands.into_iter().zip(next_reads).for_each(|(slot, read)| self.keep_until(slot, read));
        self.held.push(Held { slot: result, register: to, next_read: 0, is_in_memory: is_stored });
        self.keep_until(result, next_reads[4]);
        spare
    }

    fn keep_until(&mut self, slot: Slot, next_read: Option<usize>) {
        let Some(place) = self.held.iter().position(|held| held.slot == slot) else { return };
        match next_read {
            Some(next_read) => self.held[place].next_read = next_read,
            None => self.free.push(self.held.swap_remove(place).register),
        }
    }
}
