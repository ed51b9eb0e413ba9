//! NSGA-III's keys, which spread a population over reference directions.
//!
//! The paper fills the emptiest niche, one member at a time. Sorting by rank, and then by how many
//! members of its niche come before a member, makes the same choices all at once.

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Team, Val, Var};

use super::{GROUP_SIZE, for_each, store_key, words};
use crate::optimize::Standing;
use crate::optimize::control::Controls;
use crate::optimize::draws::{self, Purpose};
use crate::optimize::election::{Held, best_in_group};

/// The most objectives, for each of which a work-item has a register.
pub const MAX_NICHE_OBJECTIVES: u32 = 32;
/// Offsets from the ideal point below this share of their scale count as none, and a point's distance
/// from an axis outweighs its distance along it by the second figure.
const NEAR_AXIS: f64 = 1e-3;
const OFF_AXIS_WEIGHT: f64 = 1e6;
/// A scale must be at least this share of the first front's range.
const LEAST_SCALE: f64 = 1e-6;

/// The kernels for a number of objectives, in the order of their use. Each one's first word is the
/// population, and its buffers come in the order that it names them.
///
/// The `frame` has a row each for the ideal point, the scales, the worst costs of the first front and
/// of the pool, and then each axis's extreme point. It begins as infinities.
#[derive(Clone, Copy)]
pub struct Niches {
    /// How many objectives there are.
    pub objectives: u32,
    /// The widest team that the device has.
    pub sub_group: Team,
}

const IDEAL: u32 = 0;
const SCALE: u32 = 1;
const FRONT_WORST: u32 = 2;
const POOL_WORST: u32 = 3;
const EXTREMES: u32 = 4;

fn is_finite<T: Float>(value: Val<T>) -> Val<bool> {
    value.abs().is_below(Real::of(f64::INFINITY))
}

impl Niches {
    /// Elements in the `frame`.
    pub fn frame_length(self) -> u32 {
        (EXTREMES + self.objectives) * self.objectives
    }

    fn at(self, row: impl Into<Val<u32>>, column: impl Into<Val<u32>>) -> Val<u32> {
        row.into() * self.objectives + column.into()
    }

    /// The member with the least `value` in the whole group, and that value, or else NaN.
    fn least<T: Float>(
        self,
        members: Val<u32>,
        value: impl FnOnce(Val<u32>) -> Val<T>,
    ) -> (Val<u32>, Val<T>) {
        let best = Held::<T>::new(Standing::last());
        trace::for_range(trace::local_id(), members, GROUP_SIZE, |member| {
            best.offer(Standing { rank: Standing::rank_of(value(member)), tag: member });
        });
        let best = best_in_group(self.sub_group, GROUP_SIZE, best.get());
        (best.tag, best.value())
    }

    /// With a group for each objective, finds its least and worst finite costs: `judged`, `ranks`,
    /// `frame`.
    pub fn bound<T: Float>(self) -> Kernel {
        trace::kernel("bound_costs", GROUP_SIZE, || {
            let (judged, ranks) = (Memory::<T>::buffer("judged"), Memory::<u32>::buffer("ranks"));
            let (frame, members, axis) =
                (Memory::<T>::buffer("frame"), trace::word() * 2, trace::group_id());
            let extreme = |sign: f64, only_front: bool| {
                let signed = |member| {
                    let cost = judged.load(self.at(member, axis));
                    let counts =
                        is_finite(cost) & (ranks.load(member).equals(0.into()) | !only_front);
                    counts.select(cost * Val::<T>::of(sign), Real::of(f64::NAN))
                };
                self.least(members, signed).1 * Val::<T>::of(sign)
            };
            let [least, front, pool] =
                [extreme(1.0, false), extreme(-1.0, true), extreme(-1.0, false)];
            trace::when(trace::local_id().equals(0.into()), || {
                frame.store(self.at(IDEAL, axis), least.at_most(frame.load(self.at(IDEAL, axis))));
                frame.store(self.at(FRONT_WORST, axis), front);
                frame.store(self.at(POOL_WORST, axis), pool);
            });
        })
    }

    /// With a group for each axis, keeps the point of the first front that is nearest to it:
    /// `judged`, `ranks`, `frame`.
    pub fn find_extremes<T: Float>(self) -> Kernel {
        trace::kernel("find_extremes", GROUP_SIZE, || {
            let (judged, ranks) = (Memory::<T>::buffer("judged"), Memory::<u32>::buffer("ranks"));
            let (frame, members, axis) =
                (Memory::<T>::buffer("frame"), trace::word() * 2, trace::group_id());
            let achievement = |cost: &dyn Fn(u32) -> Val<T>| {
                (0..self.objectives).fold(Val::<T>::of(0.0), |most, column| {
                    let [ideal, scale, worst] =
                        [IDEAL, SCALE, FRONT_WORST].map(|row| frame.load(self.at(row, column)));
                    let scale = is_finite(scale).select(
                        scale,
                        (worst - ideal).at_least(Real::of(f32::MIN_POSITIVE.into())),
                    );
                    let offset = (cost(column) - ideal) / scale;
                    let aside = offset
                        .is_below(Real::of(NEAR_AXIS))
                        .select(Real::of(0.0), offset * Val::<T>::of(OFF_AXIS_WEIGHT));
                    most.maximum(axis.equals(column.into()).select(offset, aside))
                })
            };
            let (member, best) = self.least(members, |member| {
                let value = achievement(&|column| judged.load(self.at(member, column)));
                ranks.load(member).equals(0.into()).select(value, Real::of(f64::NAN))
            });
            trace::when(trace::local_id().equals(0.into()), || {
                let old = achievement(&|column| frame.load(self.at(axis + EXTREMES, column)));
                trace::when(is_finite(best) & !old.is_at_most(best), || {
                    trace::for_range(0, self.objectives, 1, |column| {
                        frame.store(
                            self.at(axis + EXTREMES, column),
                            judged.load(self.at(member, column)),
                        );
                    });
                });
            });
        })
    }

    /// With one group, makes the scales the intercepts of the plane through the extreme points, or
    /// the first front's worst costs where there is no such plane: `frame`.
    pub fn scale<T: Float>(self) -> Kernel {
        let count = self.objectives;
        trace::kernel("scale_costs", GROUP_SIZE, || {
            let (frame, _) = (Memory::<T>::buffer("frame"), trace::word());
            let (matrix, row) =
                (Memory::<T>::local("matrix", count * (count + 1)), trace::local_id());
            let (entry, is_row) = (
                |row: Val<u32>, column: Val<u32>| row * (count + 1) + column,
                row.is_below(count.into()),
            );
            let offset = |row: Val<u32>, column| {
                frame.load(self.at(row, column)) - frame.load(self.at(IDEAL, column))
            };
            // The pool's range may be far larger, with a penalty for a bad point.
            let range = |column| {
                let [front, pool] = [FRONT_WORST, POOL_WORST].map(|row| offset(row.into(), column));
                front.is_above(Real::of(0.0)).select(front, pool)
            };
            trace::when(is_row, || {
                trace::for_range(0, count, 1, |column| {
                    matrix.store(entry(row, column), offset(row + EXTREMES, column) / range(column))
                });
                matrix.store(entry(row, count.into()), Real::of(1.0));
            });
            // Gauss-Jordan, with a work-item for each row. Each extreme point lies near its own axis,
            // so there is no need to pivot: if that fails, the points are degenerate anyway.
            trace::for_range(0, count, 1, |pivot| {
                trace::barrier(Scope::Group);
                trace::when(is_row & !row.equals(pivot), || {
                    let factor = matrix.load(entry(row, pivot)) / matrix.load(entry(pivot, pivot));
                    trace::for_range(pivot, count + 1, 1, |column| {
                        let own = matrix.load(entry(row, column));
                        matrix.store(
                            entry(row, column),
                            (-factor).fma(matrix.load(entry(pivot, column)), own),
                        );
                    });
                });
            });
            trace::barrier(Scope::Group);
            let intercept =
                |row| matrix.load(entry(row, row)) / matrix.load(entry(row, count.into()));
            trace::when(is_row, || {
                let faults = Var::new(Val::from(0_u32));
                trace::for_range(0, count, 1, |other| {
                    let is_sound = intercept(other).is_above(Real::of(LEAST_SCALE));
                    faults.set(is_sound.select(faults.get(), 1.into()));
                });
                let plane = (intercept(row) * range(row)).at_most(offset(POOL_WORST.into(), row));
                let scale = faults.get().equals(0.into()).select(plane, range(row));
                frame.store(
                    self.at(SCALE, row),
                    (scale.is_above(Real::of(0.0)) & is_finite(scale)).select(scale, Real::of(1.0)),
                );
            });
        })
    }

    /// Keys that sort by niche, rank and distance from the niche's line: `judged`, `ranks`, `frame`,
    /// `directions`, `violations`, `keys`. Its other words are how many directions there are, each of
    /// unit length, and the first and the count of the members to work on.
    pub fn associate<T: Float>(self) -> Kernel {
        /// Ranks past this are not told apart within a niche.
        const RANKS: u32 = (1 << 12) - 1;
        trace::kernel("associate", GROUP_SIZE, || {
            let (judged, ranks) = (Memory::<T>::buffer("judged"), Memory::<u32>::buffer("ranks"));
            let [frame, directions, violations] =
                ["frame", "directions", "violations"].map(Memory::<T>::buffer);
            let (keys, [_, lines, first, count]) =
                (Memory::buffer("keys"), [(); 4].map(|()| trace::word()));
            for_each(count, |place| {
                let member = first + place;
                let scaled = |column| {
                    let offset =
                        judged.load(self.at(member, column)) - frame.load(self.at(IDEAL, column));
                    offset / frame.load(self.at(SCALE, column))
                };
                let point: Vec<_> = (0..self.objectives).map(scaled).collect();
                let sum = |line, term: &dyn Fn(Val<T>, Val<T>, Val<T>) -> Val<T>| {
                    (0..).zip(&point).fold(Val::<T>::of(0.0), |sum, (column, &x)| {
                        term(sum, x, directions.load(self.at(line, column as u32)))
                    })
                };
                let (niche, longest) = (Var::new(Val::from(0_u32)), Var::new(Val::<T>::of(0.0)));
                trace::for_range(0, lines, 1, |line| {
                    let along = sum(line, &|sum, x, direction| x.fma(direction, sum));
                    niche.set(along.is_above(longest.get()).select(line, niche.get()));
                    longest.set(along.at_least(longest.get()));
                });
                let distance = sum(niche.get(), &|sum, x, direction| {
                    let aside = (-longest.get()).fma(direction, x);
                    aside.fma(aside, sum)
                });
                let distance = words(distance.at_most(Real::of(f64::INFINITY)))[0] >> 11;
                let own = [niche.get(), ranks.load(member).at_most(RANKS.into()) << 20 | distance];
                store_key(keys, member, own, violations.load(member));
            });
        })
    }

    /// Keys that sort by rank and place in the niche, and then at random: `order`, `niche_keys`,
    /// `ranks`, `violations`, `control`, `keys`. Its second word is the step.
    pub fn place<T: Float>(self) -> Kernel {
        trace::kernel("place", GROUP_SIZE, || {
            let [order, niche_keys, ranks] =
                ["order", "niche_keys", "ranks"].map(Memory::<u32>::buffer);
            let (violations, control) =
                (Memory::<T>::buffer("violations"), Controls::<T>::read(Memory::buffer("control")));
            let (keys, members, step) = (Memory::buffer("keys"), trace::word() * 2, trace::word());
            let niche = |position| niche_keys.load(order.load(position) * 2 + 1);
            for_each(members, |position| {
                let (first, end) = (Var::new(Val::from(0_u32)), Var::new(position));
                trace::while_loop(
                    || first.get().is_below(end.get()),
                    || {
                        let middle = (first.get() + end.get()) >> 1;
                        trace::branch(
                            niche(middle).is_below(niche(position)),
                            || first.set(middle + 1),
                            || end.set(middle),
                        );
                    },
                );
                let (member, place) =
                    (order.load(position), (position - first.get()).at_most(0xFFFF.into()));
                let random = trace::philox(
                    draws::counter(Purpose::Origin, control.base + step, member, 0.into()),
                    control.seed,
                )[0];
                store_key(
                    keys,
                    member,
                    [ranks.load(member), place << 16 | random >> 16],
                    violations.load(member),
                );
            });
        })
    }
}
