//! How far each target is from the nearest of some points. All objectives are minimised.

use zekit_compiler::ir::Kernel;
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::simd::Level;
use zekit_compiler::trace::{self, Float, Memory, Val, Var};

use super::GROUP_SIZE;

/// Targets are stored in batches of this many, with each objective's coordinates together.
pub const BATCH: usize = 16;
/// Points that a work-item measures at once.
const ABREAST: u32 = 4;

/// A measure of how far a point is from a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The square of the Euclidean distance.
    Squared,
    /// The same, over only the objectives in which the point is worse.
    SquaredShortfall,
    /// The most by which the point is worse in any objective.
    Worst,
}

impl Gap {
    #[inline(always)]
    fn start<R: Real>(self) -> R {
        R::of(if self == Self::Worst { f64::NEG_INFINITY } else { 0.0 })
    }

    #[inline(always)]
    fn extend<R: Real>(self, gap: R, point: R, target: R) -> R {
        // Equal infinities are no distance apart.
        let excess = point.equals(target).select(R::of(0.0), point - target);
        let shortfall = R::of(0.0).at_least(excess);
        match self {
            Self::Squared => gap + excess * excess,
            Self::SquaredShortfall => gap + shortfall * shortfall,
            Self::Worst => excess.at_least(gap),
        }
    }

    /// The least gap from each of a batch of targets to the rows of `points`, on the CPU.
    pub fn least(self, level: Level, targets: &[[f64; BATCH]], points: &[f64]) -> [f64; BATCH] {
        level.run(
            #[inline(always)]
            || match self {
                Self::Squared => Self::Squared.least_of_batch(targets, points),
                Self::SquaredShortfall => Self::SquaredShortfall.least_of_batch(targets, points),
                Self::Worst => Self::Worst.least_of_batch(targets, points),
            },
        )
    }

    #[inline(always)]
    fn least_of_batch(self, targets: &[[f64; BATCH]], points: &[f64]) -> [f64; BATCH] {
        let mut least = [f64::INFINITY; BATCH];
        for point in points.chunks_exact(targets.len()) {
            let mut gaps = [self.start::<f64>(); BATCH];
            for (&coordinate, targets) in point.iter().zip(targets) {
                for lane in 0..BATCH {
                    gaps[lane] = self.extend(gaps[lane], coordinate, targets[lane]);
                }
            }
            for lane in 0..BATCH {
                least[lane] = gaps[lane].at_most(least[lane]);
            }
        }
        least
    }

    /// The least gap from one target, given by objective, to the rows from `first` to `end`.
    pub fn trace_least<T: Float>(
        self,
        (points, objectives): (Memory<T>, Val<u32>),
        [first, end]: [Val<u32>; 2],
        target: impl FnOnce(Val<u32>) -> Val<T>,
    ) -> Val<T> {
        let least = Var::new(Val::<T>::of(f64::INFINITY));
        trace::for_range(first, end, ABREAST, |first| {
            let gaps = [(); ABREAST as usize].map(|()| Var::new(self.start()));
            trace::for_range(0, objectives, 1, |objective| {
                let target = target(objective);
                for (offset, gap) in (0_u32..).zip(gaps) {
                    let row = (first + offset).at_most(end - 1);
                    let coordinate = points.load(row * objectives + objective);
                    gap.set(self.extend(gap.get(), coordinate, target));
                }
            });
            gaps.iter().for_each(|gap| least.set(gap.get().at_most(least.get())));
        });
        least.get()
    }

    /// Lowers a gap for each target and each part of the points. It takes the targets, the points and
    /// the gaps. Its words are the first group; the targets, points, objectives and points in a part;
    /// and the range within each part that this launch measures.
    pub fn kernel(self) -> Kernel {
        trace::kernel("least_gaps", GROUP_SIZE, || {
            let [targets, points, gaps] = ["targets", "points", "gaps"].map(Memory::<f64>::buffer);
            let [group, target_count, count, objectives, part_length, from, to] =
                [(); 7].map(|()| trace::word());
            let (group, tiles) = (group + trace::group_id(), target_count.div_ceil(GROUP_SIZE));
            let (part, target) = (group / tiles, group % tiles * GROUP_SIZE + trace::local_id());
            trace::when(target.is_below(target_count), || {
                let rows = [from, to].map(|row| (part * part_length + row).at_most(count));
                let (batch, lane) = (target / BATCH as u32, target % BATCH as u32);
                let least = self.trace_least((points, objectives), rows, |objective| {
                    targets.load((batch * objectives + objective) * BATCH as u32 + lane)
                });
                let at = part * target_count + target;
                gaps.store(at, least.at_most(gaps.load(at)));
            });
        })
    }
}
