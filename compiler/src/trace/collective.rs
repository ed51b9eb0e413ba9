//! What a team's lanes do together, and sums over a group on top of that.
//!
//! The whole group must reach each of these. On a device with forward progress, a whole sub-group
//! is enough for all but [`Team::group_sums`].

use super::builder::with_builder;
use super::{Memory, Numeric, Team, Val, barrier, when};
use crate::ir::{Collective, Operand, Reduction, Scope, Statement};
use crate::number::{Integer, Mask, Number};

/// Up to this many teams, adding their totals one by one is quicker than scanning them.
const FEW_TEAMS: u32 = 16;

/// Sums of one integer from each work-item of a group. They wrap.
#[derive(Clone, Copy, Debug)]
pub struct GroupSums<T> {
    /// Over the work-items before this one.
    pub before: Val<T>,
    /// Over them all.
    pub total: Val<T>,
}

pub(super) fn collective(op: Collective, width: u32, arguments: &[Operand]) -> Operand {
    with_builder(|builder| {
        let (ty, arguments) = (builder.kernel.type_of(arguments[0]), arguments.to_vec());
        let statement = |result| Statement::Collective { result, op, width, arguments };
        builder.produce(op.result_type(ty), statement)
    })
}

impl Team {
    /// `op`, which must leave a lone lane's value as it is.
    pub(super) fn exchange<T: Numeric>(self, op: Collective, value: Val<T>) -> Val<T> {
        match self.width() {
            1 => value,
            width => Val::new(collective(op, width, &[value.operand()])),
        }
    }

    /// A bit for each lane of the team.
    pub fn all_lanes(self) -> u32 {
        u32::MAX >> (32 - self.width())
    }

    /// A bit for each lane below this one.
    pub fn lanes_below(self) -> Val<u32> {
        !Val::from(u32::MAX).shift_left(self.lane())
    }

    /// A bit for each lane where `condition` holds.
    pub fn ballot(self, condition: Val<bool>) -> Val<u32> {
        match self.width() {
            1 => condition.select(1.into(), 0.into()),
            width => Val::new(collective(Collective::Ballot, width, &[condition.operand()])),
        }
    }

    /// Whether `condition` holds in any lane.
    pub fn any(self, condition: Val<bool>) -> Val<bool> {
        !self.ballot(condition).equals(0.into())
    }

    /// A bit for each lane, this one included, whose `value` has the same low `bits` bits.
    /// It costs about a ballot for each bit.
    pub fn matching(self, value: Val<u32>, bits: u32) -> Val<u32> {
        assert!(bits <= 32);
        if self.width() == 1 || bits == 0 {
            return self.all_lanes().into();
        }
        self.exchange(Collective::Match(bits), value)
    }

    /// The `value` of `lane`, which is taken modulo the width and may differ between lanes.
    pub fn shuffle<T: Numeric>(self, value: Val<T>, lane: impl Into<Val<u32>>) -> Val<T> {
        let arguments = [value.operand(), lane.into().operand()];
        match self.width() {
            1 => value,
            width => Val::new(collective(Collective::Shuffle, width, &arguments)),
        }
    }

    /// The `value` of the lane `distance` below, or this lane's own if there is none.
    pub fn shuffle_up<T: Numeric>(self, value: Val<T>, distance: u32) -> Val<T> {
        if distance == 0 || distance >= self.width() {
            return value;
        }
        self.exchange(Collective::ShuffleUp(distance), value)
    }

    /// The `value` of the lane whose number is this one's xor `mask`, a power of two.
    pub fn shuffle_xor<T: Numeric>(self, value: Val<T>, mask: u32) -> Val<T> {
        assert!(mask.is_power_of_two() && mask < self.width());
        self.exchange(Collective::ShuffleXor(mask), value)
    }

    /// Combines the integers of this lane and of those below it.
    pub fn scan<T: Numeric>(self, reduction: Reduction, value: Val<T>) -> Val<T> {
        assert!(!T::TYPE.is_float(), "the order of a team's scan differs between devices");
        self.exchange(Collective::Scan(reduction), value)
    }

    /// Adds one integer from each work-item of the group, by teams of this width.
    ///
    /// It holds a barrier of the group, and takes an element of local memory for each team.
    pub fn group_sums<T: Numeric>(self, value: Val<T>) -> GroupSums<T> {
        let (group_size, is_in_loop) =
            with_builder(|builder| (builder.kernel.group_size, builder.is_in_loop()));
        assert!(group_size.is_multiple_of(self.width()));
        let (teams, zero) = (group_size / self.width(), Val::from(T::zeroed()));
        let through = self.scan(Reduction::Sum, value);
        let totals = Memory::<T>::local("team totals", teams);
        when(self.lane().equals((self.width() - 1).into()), || totals.store(self.index(), through));
        barrier(Scope::Group);
        let (mut earlier, mut total) = (zero, zero);
        if teams > FEW_TEAMS && teams <= self.width() {
            let own = totals.load(self.lane().at_most((teams - 1).into()));
            let scanned = self.scan(Reduction::Sum, own);
            earlier = self.shuffle(scanned - own, self.index());
            total = self.shuffle(scanned, teams - 1);
        } else {
            for team in 0..teams {
                earlier = self.index().equals(team.into()).select(total, earlier);
                total = total + totals.load(team);
            }
        }
        if is_in_loop {
            // The next turn overwrites the totals.
            barrier(Scope::Group);
        }
        GroupSums { before: earlier + through - value, total }
    }
}
