//! Checks an array of points, and describes it to kernels.

use std::marker::PhantomData;

use zekit_compiler::trace::Float;
use zekit_kernels::pareto::{self as kernels, GROUP_SIZE, SENSE_WORDS};
use zekit_kernels::primitives::Element;

use super::Objectives;
use super::native::Lane;
use crate::error::require;
use crate::runtime::Kernel;
use crate::workspace::{Array, Cost, Host, Input, Launcher, Operation, Output, Slice, Span};
use crate::{Error, Result, Workspace};

/// The most points in a set.
pub const MAX_POINTS: usize = 1 << 30;
/// Kernels index the words of so many coordinates with 31 bits.
const MAX_DEVICE_COORDINATES: usize = 1 << 29;
/// Coordinates that are searched for NaN at once.
const RUN: usize = 1024;

/// `f32` or `f64`.
pub trait Coordinate: Float + Element + Lane {}
impl Coordinate for f32 {}
impl Coordinate for f64 {}

/// The shape of an array of points.
#[derive(Clone, Copy)]
pub(super) struct Set<T> {
    pub count: usize,
    pub objectives: Objectives,
    coordinate: PhantomData<T>,
}

impl<T: Coordinate> Set<T> {
    /// That of the array `name`, which has `length` elements.
    pub fn of(name: &str, length: usize, objectives: Objectives) -> Result<Self> {
        let width = objectives.count();
        let set = Self { count: length / width, objectives, coordinate: PhantomData };
        require!(
            set.coordinates() == length,
            "`{name}` has {length} elements, which are not whole rows of {width} objectives"
        );
        require!(
            set.count <= MAX_POINTS,
            "`{name}` has {} rows; the limit is {MAX_POINTS}",
            set.count
        );
        Ok(set)
    }

    pub fn coordinates(&self) -> usize {
        self.count * self.objectives.count()
    }

    /// The words that kernels take as its shape, and then `more`.
    pub fn words(&self, more: &[u32]) -> Result<smallvec::SmallVec<[u32; SENSE_WORDS + 4]>> {
        let coordinates = self.coordinates();
        if coordinates > MAX_DEVICE_COORDINATES {
            return Err(Error::Unsupported(format!(
                "a GPU takes at most {MAX_DEVICE_COORDINATES} coordinates, not {coordinates}; \
                 the CPU has no such limit"
            )));
        }
        let sizes = [self.count as u32, self.objectives.count() as u32];
        Ok(sizes.iter().chain(&self.objectives.maximized).chain(more).copied().collect())
    }
}

/// Launches a kernel whose work-items share `items` among themselves.
pub(super) fn launch_over(
    launcher: &mut Launcher<'_>,
    (kernel, items): (&Kernel, usize),
    buffers: &[Span],
    words: &[u32],
) -> Result<()> {
    let groups = items.div_ceil(GROUP_SIZE as usize).min(launcher.max_groups() as usize);
    launcher.launch(kernel, groups as u32, buffers, words)
}

impl Workspace<'_> {
    /// Checks that `points` has whole rows and, unless that would mean waiting, no NaN.
    pub(super) fn admit<'a, T: Coordinate>(
        &self,
        name: &'static str,
        points: Input<'a, T>,
        objectives: Objectives,
    ) -> Result<(Set<T>, Array<'a>)> {
        let (length, width) = (points.len(), objectives.count());
        let set = Set::of(name, length, objectives)?;
        let mut first = u64::MAX;
        if let Some(coordinates) = points.on_host() {
            first = first_nan(coordinates);
        } else if self.is_blocking() {
            let arrays = [points.read(name, length), Output::one(&mut first).written("first", 1)];
            self.run(FindNan(set), arrays)?;
        }
        require!(
            first >= length as u64,
            "`{name}` has NaN in row {}, objective {}",
            first / width as u64,
            first % width as u64
        );
        Ok((set, points.read(name, length)))
    }
}

/// The index of the first NaN, or else one that is past the end.
fn first_nan<T: Coordinate>(coordinates: &[T]) -> u64 {
    let is_clean = |run: &&[T]| !run.iter().fold(false, |any, value| any | value.is_nan());
    let clean = coordinates.chunks(RUN).take_while(is_clean).count() * RUN;
    (clean + coordinates.iter().skip(clean).take_while(|value| !value.is_nan()).count()) as u64
}

/// [`first_nan`], for a buffer.
struct FindNan<T>(Set<T>);

impl<T: Coordinate> Operation<2> for FindNan<T> {
    fn cost(&self) -> Cost {
        Cost { bytes: (self.0.coordinates() * size_of::<T>()) as f64, ..Cost::default() }
    }

    fn native(&self, _: &mut Host<'_>, [points, first]: [Slice<'_>; 2]) -> Result<()> {
        first.write::<u64>()[0] = first_nan(points.read::<T>());
        Ok(())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, [points, first]: [Span; 2]) -> Result<()> {
        self.0.words(&[])?;
        let kernel = launcher.kernel(T::IS_DOUBLE, kernels::find_nan)?;
        // The kernel lowers only the low word.
        launcher.fill(first, u64::from(u32::MAX))?;
        launch_over(launcher, (&kernel, points.len()), &[points, first], &[points.len() as u32])
    }
}
