//! What a warp's lanes do together. Every instruction names the whole warp.

use std::fmt::Write;

use super::{Emitter, SUB_GROUP_SIZE, Target, suffix};
use crate::ir::{Collective, Reduction, Type};

/// Whether there is better code for `op` than its expansion.
pub(super) fn is_native(target: Target, op: Collective, ty: Type, width: u32) -> bool {
    match op {
        Collective::Reduce(Reduction::Product) | Collective::Scan(Reduction::Product) => false,
        Collective::Reduce(_) => {
            target >= Target::Ampere
                && matches!(ty, Type::U32 | Type::I32)
                && width == SUB_GROUP_SIZE
        }
        _ => true,
    }
}

fn name(reduction: Reduction) -> &'static str {
    match reduction {
        Reduction::Minimum => "min",
        Reduction::Maximum => "max",
        Reduction::Sum => "add",
        Reduction::Product => unreachable!("it was expanded"),
    }
}

impl Emitter<'_> {
    /// `op` on arguments of which the first has type `ty`.
    pub(super) fn collective(
        &mut self,
        op: Collective,
        width: u32,
        ty: Type,
        to: &str,
        arguments: &[String],
    ) {
        let (t, a) = (suffix(ty), arguments[0].as_str());
        // A shuffle's last field has the bits that tell teams apart, and then the last lane it may read.
        let teams = (SUB_GROUP_SIZE - width) << 8;
        let up = |distance: u32| format!("{distance}, {teams}");
        match op {
            Collective::Reduce(reduction) => {
                put!(self, "redux.sync.{}.{t} {to}, {a}, -1;", name(reduction))
            }
            Collective::Scan(reduction) => {
                let below = if ty.size() == 4 { "%low" } else { "%wide" };
                put!(self, "mov.{t} {to}, {a};");
                for level in 0..width.ilog2() {
                    self.shuffle("up", ty, below, to, &up(1 << level));
                    put!(self, "@%done {}.{t} {to}, {to}, {below};", name(reduction));
                }
            }
            Collective::Shuffle => {
                self.shuffle("idx", ty, to, a, &format!("{}, {}", arguments[1], teams | 31))
            }
            Collective::ShuffleXor(mask) => self.shuffle("bfly", ty, to, a, &format!("{mask}, 31")),
            Collective::ShuffleUp(distance) => self.shuffle("up", ty, to, a, &up(distance)),
            Collective::Ballot => {
                put!(self, "vote.sync.ballot.b32 {to}, {a}, -1;");
                self.keep_team(to, width);
            }
            // Not `match.any`, whose time grows with the number of different values.
            Collective::Match(bits) => {
                put!(self, "mov.b32 {to}, -1;");
                for first in (0..bits).step_by(2) {
                    put!(self, "mov.b32 %high, -1;");
                    for (bit, lanes) in (first..bits).zip(["%low", "%high"]) {
                        put!(self, "and.b32 {lanes}, {a}, {}U;", 1_u32 << bit);
                        put!(self, "setp.ne.u32 %done, {lanes}, 0;");
                        put!(self, "vote.sync.ballot.b32 {lanes}, %done, -1;");
                        put!(self, "@!%done not.b32 {lanes}, {lanes};");
                    }
                    // The `and` of all three, which the driver does not find by itself.
                    put!(self, "lop3.b32 {to}, {to}, %low, %high, 0x80;");
                }
                self.keep_team(to, width);
            }
        }
    }

    /// Also sets `%done` to whether the source lane exists.
    fn shuffle(&mut self, mode: &str, ty: Type, to: &str, from: &str, source: &str) {
        let word = |word: &str| format!("shfl.sync.{mode}.b32 {word}|%done, {word}, {source}, -1;");
        put!(self, "mov.{} {to}, {from};", suffix(ty));
        if ty.size() == 4 {
            return put!(self, "{}", word(to));
        }
        put!(self, "mov.b64 {{%low, %high}}, {to};\n{}\n{}", word("%low"), word("%high"));
        put!(self, "mov.b64 {to}, {{%low, %high}};");
    }

    /// Cuts a bit for each of the warp's lanes down to one for each of this team's.
    fn keep_team(&mut self, lanes: &str, width: u32) {
        if width < SUB_GROUP_SIZE {
            put!(self, "mov.u32 %low, %tid.x;\nand.b32 %low, %low, {};", SUB_GROUP_SIZE - width);
            put!(self, "bfe.u32 {lanes}, {lanes}, %low, {width};");
        }
    }
}
