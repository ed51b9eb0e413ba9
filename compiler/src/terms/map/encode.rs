//! The few x86-64 instructions that a fused loop needs, as Intel's manual encodes them.

/// A vector register, or where an instruction says so, a general or a mask register.
pub type Register = u8;

pub const RAX: Register = 0;
/// The loop's offset in bytes.
const RCX: Register = 1;
/// General registers that a System V function may use as it likes, but for those above and the two
/// arguments: the table's address in `rdi`, and the columns' length in bytes in `rsi`.
pub const SPARE: [Register; 5] = [2, 8, 9, 10, 11];

/// An operand that may be in memory.
#[derive(Clone, Copy)]
pub enum Place {
    Register(Register),
    /// At the address in a general register.
    Uniform(Register),
    /// At that address plus the loop's offset.
    Column(Register),
}

/// An opcode, after its map: 1 for `0F`, 2 for `0F 38` and 3 for `0F 3A`.
#[derive(Clone, Copy)]
pub struct Opcode(u8, u8);

pub const LOAD: Opcode = Opcode(1, 0x10);
pub const STORE: Opcode = Opcode(1, 0x11);
pub const SQRT: Opcode = Opcode(1, 0x51);
pub const AND_NOT: Opcode = Opcode(1, 0x55);
pub const OR: Opcode = Opcode(1, 0x56);
pub const XOR: Opcode = Opcode(1, 0x57);
pub const ADD: Opcode = Opcode(1, 0x58);
pub const MULTIPLY: Opcode = Opcode(1, 0x59);
pub const SUBTRACT: Opcode = Opcode(1, 0x5c);
/// Exactly `a < b ? a : b`.
pub const AT_MOST: Opcode = Opcode(1, 0x5d);
pub const DIVIDE: Opcode = Opcode(1, 0x5e);
/// Adds the product of its operands to its result.
pub const ADD_PRODUCT: Opcode = Opcode(2, 0xb8);
const COMPARE: Opcode = Opcode(1, 0xc2);

/// Code for vectors of one width and precision.
pub struct Assembler {
    pub code: Vec<u8>,
    pub is_avx512: bool,
    pub is_double: bool,
}

impl Assembler {
    /// `to = a op b`. One of a single operand takes 0 for `a`, and a store writes `to` to `b`.
    pub fn vector(&mut self, opcode: Opcode, to: Register, a: Register, b: Place) {
        self.masked(opcode, [to, a, 0], b);
    }

    fn masked(&mut self, Opcode(map, opcode): Opcode, [to, a, mask]: [Register; 3], b: Place) {
        let (Place::Register(base) | Place::Uniform(base) | Place::Column(base)) = b;
        // Prefixes hold the high bits of registers' numbers, inverted.
        let high = |register: Register, bit: u8, place: u8| (!register >> bit & 1) << place;
        let extensions = high(to, 3, 7) | high(base, 4, 6) | high(base, 3, 5) | map;
        let is_wide = self.is_double && (self.is_avx512 || map == 2);
        let source =
            u8::from(is_wide) << 7 | (!a & 15) << 3 | 4 | u8::from(self.is_double || map > 1);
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
        match b {
            Place::Register(_) => self.code.extend([opcode, 0xc0 | to | base]),
            Place::Uniform(_) => self.code.extend([opcode, to | base]),
            Place::Column(_) => self.code.extend([opcode, to | 4, RCX << 3 | base]),
        }
    }

    /// To a whole number: `mode` is 0 for the nearest, 1 for down, 2 for up and 3 for toward zero.
    pub fn round(&mut self, to: Register, from: Register, mode: u8) {
        self.vector(Opcode(3, 0x08 + u8::from(self.is_double)), to, 0, Place::Register(from));
        self.code.push(8 | mode);
    }

    /// `to = a compared with b ? yes : no`, for one of the manual's predicates. It spoils `scratch`.
    pub fn choose(
        &mut self,
        predicate: u8,
        [to, scratch]: [Register; 2],
        [a, b, yes, no]: [Register; 4],
    ) {
        let mask = if self.is_avx512 { 1 } else { scratch };
        self.vector(COMPARE, mask, a, Place::Register(b));
        self.code.push(predicate);
        if self.is_avx512 {
            return self.masked(Opcode(2, 0x65), [to, no, mask], Place::Register(yes));
        }
        self.vector(Opcode(3, 0x4a + u8::from(self.is_double)), to, no, Place::Register(yes));
        self.code.push(mask << 4);
    }

    /// Reads an entry of the table into a general register.
    pub fn address(&mut self, to: Register, slot: usize) {
        self.code.extend([0x48 | (to >> 3) << 2, 0x8b, 0x87 | (to & 7) << 3]);
        self.code.extend((8 * slot as u32).to_le_bytes());
    }

    /// `endbr64; xor ecx, ecx`.
    pub fn enter(&mut self) {
        self.code.extend([0xf3, 0x0f, 0x1e, 0xfa, 0x31, 0xc9]);
    }

    /// `add rcx, bytes; cmp rcx, rsi; jb top; vzeroupper; ret`.
    pub fn repeat_and_leave(&mut self, top: usize) {
        let bytes = if self.is_avx512 { 64 } else { 32 };
        self.code.extend([0x48, 0x83, 0xc1, bytes, 0x48, 0x39, 0xf1, 0x0f, 0x82]);
        self.code.extend((top as i32 - (self.code.len() as i32 + 4)).to_le_bytes());
        self.code.extend([0xc5, 0xf8, 0x77, 0xc3]);
    }
}
