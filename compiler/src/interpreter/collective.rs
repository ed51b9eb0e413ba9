//! What a team's lanes do together, but for reductions, which are [arithmetic](super::arithmetic).

use bytemuck::Pod;

use super::Fault;
use super::arithmetic::Teams;
use super::control::Active;
use super::frame::{File, Step};
use super::registers::Register;
use crate::ir::{Collective, Type};

/// Fails unless each team runs whole or not at all.
pub fn require_whole_teams(Active { mask, lanes }: Active, width: u32) -> Step {
    Box::new(move |frame| {
        let runs = |lane: usize| frame.file.read::<u32>(mask, lane) != 0;
        match (0..lanes).all(|lane| runs(lane) == runs(lane & !(width as usize - 1))) {
            true => Ok(()),
            false => Err(frame.fail(Fault::DivergentTeam)),
        }
    })
}

impl Teams {
    /// The step for `op` on values of type `ty`, which `T` holds. `chosen` is its last argument.
    pub fn step<T>(self, op: Collective, ty: Type, lanes: usize, chosen: Register) -> Step
    where
        T: Pod + Into<u64> + TryFrom<u64>,
    {
        let Self { to, from, .. } = self;
        let width = self.width as usize;
        match op {
            Collective::Shuffle => self.each(lanes, move |file, first, lane| {
                let source = file.read::<u32>(chosen, first + lane) as usize % width;
                file.read::<T>(from, first + source)
            }),
            Collective::ShuffleXor(mask) => self.each(lanes, move |file, first, lane| {
                file.read::<T>(from, first + (lane ^ mask as usize) % width)
            }),
            Collective::ShuffleUp(distance) => self.each(lanes, move |file, first, lane| {
                file.read::<T>(from, first + lane.checked_sub(distance as usize).unwrap_or(lane))
            }),
            Collective::Scan(reduction) => self.each(lanes, move |file, first, lane| {
                let own = file.read::<T>(from, first + lane);
                let Some(below) = lane.checked_sub(1) else { return own };
                let pair = [file.read::<T>(to, first + below).into(), own.into()];
                let combined = reduction.integer_op().evaluate(ty, &pair);
                combined.try_into().ok().expect("a result fits its type")
            }),
            Collective::Ballot => self.each(lanes, move |file, first, lane| match lane {
                0 => self.lanes_where(file, first, |condition| condition != 0),
                _ => file.read(to, first),
            }),
            Collective::Match(bits) => self.each(lanes, move |file, first, lane| {
                let own = file.read::<u32>(from, first + lane);
                self.lanes_where(file, first, |other| (other ^ own) << (32 - bits) == 0)
            }),
            Collective::Reduce(_) => unreachable!("reductions have SIMD loops of their own"),
        }
    }

    /// Gives each lane in turn `result(file, its team's first, its place in the team)`.
    fn each<T: Pod>(
        self,
        lanes: usize,
        result: impl Fn(File, usize, usize) -> T + Send + Sync + 'static,
    ) -> Step {
        assert!(self.to != self.from && lanes.is_multiple_of(self.width as usize));
        Box::new(move |frame| {
            for at in 0..lanes {
                let lane = at & (self.width as usize - 1);
                frame.file.write(self.to, at, result(frame.file, at - lane, lane));
            }
            Ok(())
        })
    }

    /// A bit for each lane of the team from `first` whose word passes `test`.
    fn lanes_where(self, file: File, first: usize, test: impl Fn(u32) -> bool) -> u32 {
        let bit = |lane| u32::from(test(file.read(self.from, first + lane))) << lane;
        (0..self.width as usize).map(bit).fold(0, |lanes, bit| lanes | bit)
    }
}
