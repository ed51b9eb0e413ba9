//! A batch on a device that has a driver, with a work-item for each set.

use std::ops::Range;

use zekit_compiler::ir;
use zekit_compiler::trace::Float;
use zekit_kernels::fit::Numbers;
use zekit_kernels::fit::sets::{self, Layout, Stage, Words};

use super::{converted, evaluation_cost, search_stage, shape, shared};
use crate::fit::job::Job;
use crate::fit::sample::{self, ATTEMPT_LIMIT, ATTEMPT_TOLERANCE};
use crate::precision::{Precision, with_float};
use crate::runtime::{Argument, Buffer, Grid, Kernel, Placement, Queue, UNTIL_DONE};
use crate::{Device, Result, platform};

const GROUP: usize = 64;
/// The longest launch by the model, if every set took all its evaluations.
const LAUNCH_SECONDS: f64 = 0.2;
/// The most numbers in one buffer.
const MOST_ELEMENTS: usize = 1 << 27;

/// A job's kernels and data on a device, which stay there for the next run.
pub(in crate::fit) struct Resident {
    pub device: Device,
    pub precision: Precision,
    queue: Queue,
    steps: Vec<Step>,
    shared: Buffer,
    doubts: Buffer,
    pieces: Vec<Piece>,
}

/// A search, or the refinement.
struct Step {
    kernel: Kernel,
    numbers: Buffer,
    points: Buffer,
    launches: Vec<Words>,
    /// Of a set's results.
    width: usize,
}

/// As many sets as one launch takes.
struct Piece {
    sets: usize,
    own: Buffer,
    /// The starts, and then each step's results, from which the next one starts.
    chain: Vec<Buffer>,
}

/// The last step's results, piece by piece, with their lengths.
pub(in crate::fit) struct Results(Precision, Vec<(Buffer, usize)>);

impl Results {
    pub fn read(&self, mut to: &mut [f64]) -> Result<()> {
        for (buffer, length) in &self.1 {
            let part = to.split_off_mut(..*length).expect("there is room for every set");
            if self.0 == Precision::F64 {
                buffer.read(0, part)?;
            } else {
                let mut narrow: Vec<f32> = platform::zeros(*length)?;
                buffer.read(0, &mut narrow)?;
                part.iter_mut().zip(narrow).for_each(|(to, from)| *to = from.into());
            }
        }
        Ok(())
    }
}

fn allocate<T>(device: &Device, length: usize) -> Result<Buffer> {
    device.uncleared_buffer(length.max(1) * size_of::<T>(), Placement::Device)
}

/// A buffer that holds `parts`, one after another.
fn upload<T: Float>(device: &Device, parts: &[&[f64]]) -> Result<Buffer> {
    let (buffer, mut offset) = (allocate::<T>(device, parts.iter().map(|it| it.len()).sum())?, 0);
    for part in parts {
        match T::IS_DOUBLE {
            true => buffer.write(offset, part)?,
            false => buffer.write(offset, &converted::<T>(part)?)?,
        }
        offset += part.len() * size_of::<T>();
    }
    Ok(buffer)
}

fn stages(job: &Job, refines: bool) -> impl Iterator<Item = Stage> {
    let search = (!job.sampled.is_empty()).then(|| search_stage(job));
    search.into_iter().chain(refines.then_some(Stage::Refine))
}

fn kernel<T: Float>(job: &Job, stage: Stage) -> ir::Kernel {
    sets::kernel::<T>(&job.model, &shape(job, stage, GROUP, Layout::BySet))
}

/// All that a GPU would load.
pub(in crate::fit) fn kernels(job: &Job) -> Vec<ir::Kernel> {
    let precision = job.precision().unwrap_or(Precision::F64);
    with_float!(precision, T => stages(job, true).map(|stage| kernel::<T>(job, stage)).collect())
}

impl Step {
    fn new<T: Float>(job: &Job, device: &Device, stage: Stage) -> Result<Self> {
        let (tolerance, (launches, points)) = match stage {
            Stage::Search { .. } => (ATTEMPT_TOLERANCE, sample::for_batch(job)?),
            Stage::Refine => {
                let words = Words { limit: job.limit, ..Words::default() };
                (job.numbers.tolerance, (vec![words], Vec::new()))
            }
        };
        let width = stage.width(&job.model);
        Ok(Self {
            kernel: device.load(kernel::<T>(job, stage))?,
            numbers: device.upload(&Numbers { tolerance, ..job.numbers.clone() }.packed::<T>())?,
            points: upload::<T>(device, &[&points])?,
            launches,
            width,
        })
    }
}

impl Piece {
    fn new<T: Float>(
        job: &Job,
        device: &Device,
        steps: &[Step],
        sets: Range<usize>,
    ) -> Result<Self> {
        let own = job.cells.iter().filter(|column| column.is_own());
        let own: Vec<_> =
            own.map(|it| &it.values[sets.start * job.rows..sets.end * job.rows]).collect();
        let [first, last] = [sets.start, sets.end - 1].map(|set| set * job.start_stride());
        let starts = upload::<T>(device, &[&job.starts[first..last + job.model.free]]);
        let results = steps.iter().map(|step| allocate::<T>(device, sets.len() * step.width));
        let chain = [starts].into_iter().chain(results).collect::<Result<_>>()?;
        Ok(Self { sets: sets.len(), own: upload::<T>(device, &own)?, chain })
    }
}

impl Resident {
    /// Unless it `refines`, its results are those of the search.
    pub fn new(job: &Job, device: &Device, precision: Precision, refines: bool) -> Result<Self> {
        with_float!(precision, T => {
            let steps = stages(job, refines).map(|stage| Step::new::<T>(job, device, stage));
            let steps = steps.collect::<Result<Vec<_>>>()?;
            let size = piece_size(job, device, precision, &steps);
            let piece = |first: usize| {
                Piece::new::<T>(job, device, &steps, first..job.sets.min(first + size))
            };
            Ok(Self {
                device: device.clone(),
                precision,
                queue: device.private_queue()?,
                shared: upload::<T>(device, &[&shared(job)?])?,
                doubts: allocate::<u32>(device, 1)?,
                pieces: (0..job.sets).step_by(size).map(piece).collect::<Result<_>>()?,
                steps,
            })
        })
    }

    /// The results, and how many of them are in doubt.
    pub fn run(&self, job: &Job) -> Result<(Results, u32)> {
        self.queue.fill((&self.doubts, 0), size_of::<u32>(), &[0; 4])?;
        let mut results = Vec::new();
        for piece in &self.pieces {
            let mut stride = job.start_stride();
            for (step, chain) in self.steps.iter().zip(piece.chain.windows(2)) {
                let (numbers, points, shared) = (&step.numbers, &step.points, &self.shared);
                let buffers =
                    [numbers, shared, &piece.own, &chain[0], points, &chain[1], &self.doubts];
                let [items, rows, start_stride] =
                    [piece.sets, job.rows, stride].map(|it| it as u32);
                for &words in &step.launches {
                    job.canceller.check()?;
                    let words = Words { items, rows, start_stride, ..words }.packed();
                    let buffers = buffers.iter().map(|buffer| Argument::Buffer(buffer, 0));
                    let arguments: Vec<_> =
                        buffers.chain(words.iter().map(Argument::value)).collect();
                    let grid = Grid::linear(piece.sets.next_multiple_of(GROUP) as u64);
                    self.queue.launch(&step.kernel, grid, &arguments)?;
                    self.queue.finish(UNTIL_DONE)?;
                }
                stride = step.width;
            }
            results.push((piece.chain[self.steps.len()].clone(), piece.sets * stride));
        }
        let mut doubts = [0];
        self.doubts.read(0, &mut doubts)?;
        Ok((Results(self.precision, results), doubts[0]))
    }
}

/// How many sets keep a launch short and its buffers within the device's limits.
fn piece_size(job: &Job, device: &Device, precision: Precision, steps: &[Step]) -> usize {
    let properties = device.properties();
    let evaluations = f64::from(job.limit.max(ATTEMPT_LIMIT));
    let seconds = evaluations * evaluation_cost(job, precision).kernel_seconds(properties);
    let in_time =
        ((LAUNCH_SECONDS / seconds) as usize).max(properties.compute_units as usize * GROUP);
    let widest = steps.iter().map(|step| step.width).fold(job.cells.len() * job.rows, usize::max);
    let elements = (properties.max_buffer / 8).min(MOST_ELEMENTS as u64) as usize;
    in_time
        .min(elements / widest)
        .min((properties.max_groups[0] as usize).saturating_mul(GROUP))
        .max(1)
}
