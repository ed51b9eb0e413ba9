//! The few x86-64 instructions that a loop needs, as Intel's manual encodes them.

use super::Plain;
use crate::formula::Comparison;

/// A vector register, or where an instruction says so, a general or a mask register.
pub type Register = u8;

pub const RAX: Register = 0;
/// The loop's first lane.
const RCX: Register = 1;
/// The first argument. The second, in `rsi`, is the number of lanes.
pub const RDI: Register = 7;
/// The other general registers that a System V function may use as it likes.
pub const SPARE: [Register; 5] = [2, 8, 9, 10, 11];
/// The vector register that any instruction here may spoil.
pub const SCRATCH: Register = 0;
/// The same for AVX-512's masks.
const MASK: Register = 1;

/// Numbers of `size` bytes, `offset` bytes past the address in a general register.
#[derive(Clone, Copy)]
pub struct Memory {
    pub base: Register,
    pub offset: u32,
    pub size: u8,
    /// Whether it is one number, rather than a column of which the loop takes its lanes.
    pub is_uniform: bool,
}

#[derive(Clone, Copy)]
enum Place {
    Register(Register),
    Memory(Memory),
}

#[derive(Clone, Copy)]
struct Opcode {
    /// 0 for none, 1 for `66` and 2 for `F3`.
    prefix: u8,
    /// 1 for `0F`, 2 for `0F 38` and 3 for `0F 3A`.
    map: u8,
    byte: u8,
    /// The manual's `W`.
    is_wide: bool,
}

const fn opcode(prefix: u8, map: u8, byte: u8) -> Opcode {
    Opcode { prefix, map, byte, is_wide: false }
}

/// Code for vectors of one width and precision.
pub struct Assembler {
    pub code: Vec<u8>,
    pub is_avx512: bool,
    /// If so, a 32-bit number lies in the low half of its lane, and a mask fills both halves.
    pub is_double: bool,
}

impl Assembler {
    /// The form for these lanes of an opcode that has one for each precision.
    fn packed(&self, map: u8, byte: u8) -> Opcode {
        let is_wide = self.is_double && (self.is_avx512 || map == 2);
        Opcode { prefix: u8::from(self.is_double || map > 1), map, byte, is_wide }
    }

    /// `to = a op b`. One of a single operand takes 0 for `a`, and a store writes `to` to `b`.
    fn masked(&mut self, opcode: Opcode, [to, a, mask]: [Register; 3], b: Place) {
        let (Place::Register(base) | Place::Memory(Memory { base, .. })) = b;
        // Prefixes hold the high bits of registers' numbers, inverted.
        let high = |register: Register, bit: u8, place: u8| (!register >> bit & 1) << place;
        let extensions = high(to, 3, 7) | high(base, 4, 6) | high(base, 3, 5) | opcode.map;
        let source = u8::from(opcode.is_wide) << 7 | (!a & 15) << 3 | 4 | opcode.prefix;
        match self.is_avx512 {
            true => self.code.extend([
                0x62,
                extensions | high(to, 4, 4),
                source,
                0x40 | high(a, 4, 3) | mask,
            ]),
            false => self.code.extend([0xc4, extensions, source]),
        }
        let (to, base) = ((to & 7) << 3, base & 7);
        let Place::Memory(Memory { offset, size, is_uniform, .. }) = b else {
            return self.code.extend([opcode.byte, 0xc0 | to | base]);
        };
        let (mode, scale) = (if offset == 0 { 0 } else { 0x80 }, (size.ilog2() as u8) << 6);
        match is_uniform {
            true => self.code.extend([opcode.byte, mode | to | base]),
            false => self.code.extend([opcode.byte, mode | to | 4, scale | RCX << 3 | base]),
        }
        if offset != 0 {
            self.code.extend(offset.to_le_bytes());
        }
    }

    fn registers(&mut self, opcode: Opcode, [to, a, b]: [Register; 3]) {
        self.masked(opcode, [to, a, 0], Place::Register(b));
    }

    fn with_byte(&mut self, opcode: Opcode, registers: [Register; 3], immediate: u8) {
        self.registers(opcode, registers);
        self.code.push(immediate);
    }

    /// One of SSE's, in the map `0F`.
    fn basic(&mut self, byte: u8, registers: [Register; 3]) {
        self.registers(self.packed(1, byte), registers);
    }

    fn is_narrow(&self, memory: Memory) -> bool {
        self.is_double && memory.size == 4
    }

    pub fn load(&mut self, to: Register, from: Memory) {
        let opcode = match (from.is_uniform, from.size) {
            // vbroadcastss and vbroadcastsd
            (true, 4) => opcode(1, 2, 0x18),
            (true, _) => Opcode { is_wide: self.is_avx512, ..opcode(1, 2, 0x19) },
            // vpmovsxdq
            _ if self.is_narrow(from) => opcode(1, 2, 0x25),
            _ => self.packed(1, 0x10),
        };
        self.masked(opcode, [to, 0, 0], Place::Memory(from));
    }

    pub fn store(&mut self, from: Register, to: Memory) {
        let place = Place::Memory(to);
        if !self.is_narrow(to) {
            return self.masked(self.packed(1, 0x11), [from, 0, 0], place);
        }
        if self.is_avx512 {
            // vpmovqd
            return self.masked(opcode(2, 2, 0x35), [from, 0, 0], place);
        }
        // vshufps and vpermpd gather the low halves, and vextractf128 stores them.
        self.with_byte(opcode(0, 1, 0xc6), [SCRATCH, from, from], 0b10_00);
        let permute = Opcode { is_wide: true, ..opcode(1, 3, 0x01) };
        self.with_byte(permute, [SCRATCH, 0, SCRATCH], 0b10_00);
        self.masked(opcode(1, 3, 0x19), [SCRATCH, 0, 0], place);
        self.code.push(0);
    }

    /// `to` is none of the operands.
    pub fn compute(&mut self, operation: Plain, to: Register, [a, b, c, d]: [Register; 4]) {
        match operation {
            Plain::Copy => self.basic(0x28, [to, 0, a]),
            Plain::Sqrt => self.basic(0x51, [to, 0, a]),
            Plain::And => self.basic(0x54, [to, a, b]),
            Plain::AndNot => self.basic(0x55, [to, a, b]),
            Plain::Or => self.basic(0x56, [to, a, b]),
            Plain::Xor => self.basic(0x57, [to, a, b]),
            Plain::Add => self.basic(0x58, [to, a, b]),
            Plain::Multiply => self.basic(0x59, [to, a, b]),
            Plain::Subtract => self.basic(0x5c, [to, a, b]),
            Plain::AtMost => self.basic(0x5d, [to, a, b]),
            Plain::Divide => self.basic(0x5e, [to, a, b]),
            Plain::AtLeast => self.basic(0x5f, [to, a, b]),
            Plain::AddWords => self.registers(opcode(1, 1, 0xfe), [to, a, b]),
            Plain::Minimum => {
                self.compute(Plain::AtMost, to, [a, b, b, b]);
                self.compute(Plain::AtMost, SCRATCH, [b, a, a, a]);
                self.compute(Plain::Or, to, [to, SCRATCH, to, to]);
            }
            Plain::Fma => {
                self.compute(Plain::Copy, to, [c; 4]);
                self.registers(self.packed(2, 0xb8), [to, a, b]);
            }
            Plain::Round(mode) => {
                let round = self.packed(3, 0x08 + u8::from(self.is_double));
                self.with_byte(round, [to, 0, a], 8 | mode as u8);
            }
            Plain::Compare(comparison) if self.is_avx512 => {
                self.compare(comparison, [MASK, a, b]);
                // vpmovm2d or vpmovm2q
                self.registers(Opcode { prefix: 2, ..self.packed(2, 0x38) }, [to, 0, MASK]);
            }
            Plain::Compare(comparison) => self.compare(comparison, [to, a, b]),
            Plain::Choose(comparison) if self.is_avx512 => {
                self.compare(comparison, [MASK, a, b]);
                self.masked(self.packed(2, 0x65), [to, d, MASK], Place::Register(c));
            }
            Plain::Choose(comparison) => {
                self.compare(comparison, [SCRATCH, a, b]);
                self.compute(Plain::Select, to, [SCRATCH, c, d, d]);
            }
            Plain::Select if self.is_avx512 => {
                self.compute(Plain::Copy, to, [a; 4]);
                // vpternlog, with the truth table of `to ? b : c`
                self.with_byte(self.packed(3, 0x25), [to, b, c], 0xca);
            }
            Plain::Select => {
                let blend = self.packed(3, 0x4a + u8::from(self.is_double));
                self.with_byte(blend, [to, c, b], a << 4);
            }
        }
    }

    fn compare(&mut self, comparison: Comparison, registers: [Register; 3]) {
        let predicate = match comparison {
            Comparison::Equal => 0x00,
            Comparison::Less => 0x11,
            Comparison::LessEqual => 0x12,
        };
        self.with_byte(self.packed(1, 0xc2), registers, predicate);
    }

    /// Reads an entry of the table at `rdi` into a general register.
    pub fn address(&mut self, to: Register, entry: usize) {
        self.code.extend([0x48 | (to >> 3) << 2, 0x8b, 0x80 | (to & 7) << 3 | RDI]);
        self.code.extend((8 * entry as u32).to_le_bytes());
    }

    /// `endbr64; xor ecx, ecx`.
    pub fn enter(&mut self) {
        self.code.extend([0xf3, 0x0f, 0x1e, 0xfa, 0x31, 0xc9]);
    }

    /// `add rcx, lanes; cmp rcx, rsi; jb top; vzeroupper; ret`.
    pub fn repeat_and_leave(&mut self, top: usize) {
        let lanes = 8 << u8::from(self.is_avx512) >> u8::from(self.is_double);
        self.code.extend([0x48, 0x83, 0xc1, lanes, 0x48, 0x39, 0xf1, 0x0f, 0x82]);
        self.code.extend((top as i32 - (self.code.len() as i32 + 4)).to_le_bytes());
        self.code.extend([0xc5, 0xf8, 0x77, 0xc3]);
    }
}
