//! Arrays, addresses and accesses.

use std::fmt::Write;

use super::{Emitter, Target, suffix};
use crate::ir::{ArrayId, Atomic, Op, Operand, Space, Type, ValueId};

/// More terms would cost more to add up again than a constant does.
const MOST_TERMS: usize = 4;
/// The machine's instructions hold an offset of 24 bits, with its sign.
const OFFSET_LIMIT: i64 = 1 << 23;

/// A `U32` as a constant plus multiples of other values, all of which wraps.
#[derive(Clone)]
pub(super) struct Sum {
    terms: Vec<(ValueId, u32)>,
    constant: u32,
}

impl Sum {
    fn times(self, factor: u32) -> Self {
        let terms = self.terms.into_iter().map(|(value, own)| (value, own.wrapping_mul(factor)));
        Self { terms: terms.collect(), constant: self.constant.wrapping_mul(factor) }
    }

    fn plus(self, other: Self) -> Self {
        let constant = self.constant.wrapping_add(other.constant);
        Self { terms: [self.terms, other.terms].concat(), constant }
    }
}

impl Emitter<'_> {
    pub(super) fn array_bases(&mut self) {
        let mut local_offset = 0;
        for (id, array) in self.kernel.arrays.iter().enumerate() {
            let size = array.element.size();
            match array.space {
                Space::Buffer { .. } => {
                    put!(self, ".reg .b64 %base{id};\nld.param.u64 %base{id}, [array{id}];");
                    put!(self, "cvta.to.global.u64 %base{id}, %base{id};");
                }
                Space::Local(length) => {
                    put!(self, ".reg .b32 %base{id};\nmov.u32 %base{id}, local_memory;");
                    put!(self, "add.u32 %base{id}, %base{id}, {local_offset};");
                    local_offset += (length as usize * size).next_multiple_of(32);
                }
                Space::Private(_) | Space::Table(_) => {
                    if let Space::Private(length) = array.space {
                        put!(self, ".local .align 32 .b8 array{id}[{}];", length as usize * size);
                    }
                    put!(self, ".reg .b64 %base{id};\nmov.u64 %base{id}, array{id};");
                }
            }
        }
    }

    fn sum(&self, operand: Operand) -> Sum {
        match operand {
            Operand::Constant(_, bits) => Sum { terms: Vec::new(), constant: bits as u32 },
            Operand::Value(value) => {
                let whole = || Sum { terms: vec![(value, 1)], constant: 0 };
                self.sums.get(&value).cloned().unwrap_or_else(whole)
            }
        }
    }

    /// Remembers the constant in `result`, if it has one, in case it becomes an index.
    pub(super) fn note_sum(&mut self, result: ValueId, op: Op, arguments: &[Operand]) {
        let sum = match (op, arguments) {
            _ if self.kernel.values[result.index()] != Type::U32 => return,
            (Op::Add, &[a, b]) => self.sum(a).plus(self.sum(b)),
            (Op::Sub, &[a, b]) => self.sum(a).plus(self.sum(b).times(u32::MAX)),
            (Op::Mul, &[a, Operand::Constant(_, factor)]) => self.sum(a).times(factor as u32),
            (Op::Shl, &[a, Operand::Constant(_, count @ ..32)]) => self.sum(a).times(1 << count),
            _ => return,
        };
        if sum.constant != 0 && sum.terms.len() <= MOST_TERMS {
            self.sums.insert(result, sum);
        }
    }

    /// Computes an element's address. Gives its space, its register, and the bytes still to add.
    ///
    /// The driver merges the computations of addresses that differ only in those bytes.
    fn address(&mut self, id: ArrayId, index: Operand) -> (&'static str, &'static str, i64) {
        let array = self.kernel.arrays[id.index()];
        let (size, sum) = (array.element.size(), self.sum(index));
        let bytes = i64::from(sum.constant as i32) * size as i64;
        // What is left of an index without its constant may be negative. A wide address can tell
        // that from a large index only if there are none.
        let is_short =
            self.kernel.hints.has_short_indices || !matches!(array.space, Space::Buffer { .. });
        let (space, multiply, register, least) = match array.space {
            Space::Local(_) => ("shared", "lo", "%low", -OFFSET_LIMIT),
            Space::Private(_) => ("local", "wide", "%address", 0),
            Space::Buffer { .. } | Space::Table(_) => ("global", "wide", "%address", 0),
        };
        let folds = is_short && (least..OFFSET_LIMIT).contains(&bytes);
        put!(self, "mov.u32 %low, {};", if folds { "0".into() } else { self.operand(index) });
        for (term, factor) in sum.terms.into_iter().filter(|_| folds) {
            put!(self, "mad.lo.u32 %low, {}, {factor}U, %low;", self.value(term));
        }
        let ty = if is_short { "s32" } else { "u32" };
        put!(self, "mad.{multiply}.{ty} {register}, %low, {size}, %base{};", id.0);
        (space, register, if folds { bytes } else { 0 })
    }

    /// Cuts an access into ones of at most 16 bytes: each with its space and type, its address and
    /// its registers.
    pub(super) fn transfers(
        &mut self,
        id: ArrayId,
        index: Operand,
        is_streaming: bool,
        values: &[String],
    ) -> Vec<(String, String, String)> {
        let array = self.kernel.arrays[id.index()];
        let (space, register, offset) = self.address(id, index);
        let cache = match array.space {
            Space::Buffer { .. } if is_streaming => ".cs",
            // This needs memory that nothing writes while the kernel lives. One that is launched
            // early is alive while the kernel before it writes.
            Space::Buffer { written: false } if self.target < Target::Hopper => ".nc",
            _ => "",
        };
        let ty = suffix(array.element);
        let transfer = |(place, values): (i64, &[String])| {
            let address = format!("[{register}+{}]", offset + 16 * place);
            match values {
                [value] => (format!("{space}{cache}.{ty}"), address, value.clone()),
                _ => (
                    format!("{space}{cache}.v{}.{ty}", values.len()),
                    address,
                    format!("{{{}}}", values.join(", ")),
                ),
            }
        };
        (0..).zip(values.chunks(16 / array.element.size())).map(transfer).collect()
    }

    pub(super) fn prefetch(&mut self, id: ArrayId, index: Operand) {
        let (space, register, offset) = self.address(id, index);
        put!(self, "prefetch.{space}.L2 [{register}+{offset}];");
    }

    pub(super) fn atomic(
        &mut self,
        op: Atomic,
        id: ArrayId,
        index: Operand,
        results: &[String],
        values: &[String],
    ) {
        let (space, register, offset) = self.address(id, index);
        let address = format!("[{register}+{offset}]");
        let order = if self.target >= Target::Ampere && space == "global" {
            "relaxed.gpu"
        } else {
            "volatile"
        };
        let update = match (op, results, values) {
            (Atomic::Load, [first, second], _) => {
                put!(self, "ld.{order}.{space}.b64 %wide, {address};");
                return put!(self, "mov.b64 {{{first}, {second}}}, %wide;");
            }
            (Atomic::Store, _, [first, second]) => {
                put!(
                    self,
                    "mov.u32 %low, {first};\nmov.u32 %high, {second};\nmov.b64 %wide, {{%low, %high}};"
                );
                return put!(self, "st.{order}.{space}.b64 {address}, %wide;");
            }
            (Atomic::Load, ..) => {
                return put!(self, "ld.{order}.{space}.u32 {}, {address};", results[0]);
            }
            (Atomic::Store, ..) | (Atomic::Exchange, [], _) => {
                return put!(self, "st.{order}.{space}.u32 {address}, {};", values[0]);
            }
            (Atomic::Exchange, ..) => "exch.b32",
            (Atomic::Add, ..) => "add.u32",
            (Atomic::Minimum, ..) => "min.u32",
            (Atomic::Maximum, ..) => "max.u32",
            (Atomic::Or, ..) => "or.b32",
        };
        match results.first() {
            Some(to) => put!(self, "atom.{space}.{update} {to}, {address}, {};", values[0]),
            None => put!(self, "red.{space}.{update} {address}, {};", values[0]),
        }
    }
}
