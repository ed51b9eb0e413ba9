//! The buffers and the recorded work of a generation.

use zekit_compiler::ir;
use zekit_compiler::trace::{Float, Team};
use zekit_kernels::optimize::Control;
use zekit_kernels::optimize::nsga::{self, GROUP_SIZE, Niches};

use super::gather::gather;
use super::judge::judge;
use super::{Breed, Survival, directions};
use crate::optimize::evaluate::Layout;
use crate::optimize::job::Job;
use crate::pareto::Objectives;
use crate::primitives::sort::Order;
use crate::runtime::{Buffer, Kernel, Placement, Properties, Recorder};
use crate::workspace::{self, Input, Output};
use crate::{Device, Result, Workspace, platform};

/// The most groups in a launch. Kernels loop over whatever that leaves.
const MOST_GROUPS: usize = 16_384;

/// Multiplications in one launch that finds niches, which keeps it short on any GPU.
const PIECE_PRODUCTS: usize = 2_000_000_000;

/// Groups with a work-item for each of `items`, or as many as are allowed.
pub fn groups_for(items: usize) -> u32 {
    items.div_ceil(GROUP_SIZE as usize).min(MOST_GROUPS) as u32
}

/// The parents, and then their children.
pub struct Pool {
    pub points: Buffer,
    pub costs: Buffer,
    pub violations: Buffer,
}

/// The kernels of `job`, in the order of [`Stages::new`], with the team that evaluates if that is fused.
pub fn trace<T: Float>(
    device: &Properties,
    job: Job<'_>,
    survival: Survival,
    is_fused: bool,
) -> Result<(Vec<ir::Kernel>, Option<Team>)> {
    let objectives = job.model.objectives() as u32;
    let mut kernels = vec![nsga::breed::<T>(job.shape)];
    let niches = Niches { objectives, sub_group: Team::new(device.sub_group_size) };
    match survival {
        Survival::Crowding => kernels.extend([nsga::crowding_keys::<T>(), nsga::prune()]),
        Survival::Niches => kernels.extend([
            niches.bound::<T>(),
            niches.find_extremes::<T>(),
            niches.scale::<T>(),
            niches.associate::<T>(),
            niches.place::<T>(),
        ]),
    }
    let Some(objective) = job.formula.filter(|_| is_fused) else { return Ok((kernels, None)) };
    let team = Layout::choose(device, job.model, job.population as usize, job.precision)?.team;
    kernels.push(nsga::evaluate::<T>(objective, job.shape, team));
    Ok((kernels, Some(team)))
}

pub struct Stages {
    workspace: Workspace<'static>,
    kernels: Vec<Kernel>,
    team: Option<Team>,
    breed: Breed,
    /// The population, the dimensions and the objectives.
    sizes: [usize; 3],
    /// The parents of even generations are in the first.
    pub pools: [Pool; 2],
    pub constants: Buffer,
    pub control: Buffer,
    /// NSGA-III's.
    pub frame: Option<Buffer>,
    directions: Option<Buffer>,
    judged: Buffer,
    ranks: Buffer,
    /// NSGA-II's crowding distances, or NSGA-III's first keys.
    spread: Buffer,
    keys: Buffer,
    order: Buffer,
}

impl Stages {
    pub fn new<T: Float>(
        device: &Device,
        job: Job<'_>,
        breed: Breed,
        constants: &[T],
        is_fused: bool,
    ) -> Result<Self> {
        let sizes @ [population, dimensions, objectives] =
            [job.population as usize, job.model.dimensions(), job.model.objectives()];
        let each = |bytes: usize| device.buffer(2 * population * bytes, Placement::Device);
        let pool = || -> Result<_> {
            let [points, costs, violations] =
                [dimensions, objectives, 1].map(|width| each(width * size_of::<T>()));
            Ok(Pool { points: points?, costs: costs?, violations: violations? })
        };
        let (mut frame, mut lines) = (None, None);
        if breed.survival == Survival::Niches {
            let length = Niches { objectives: objectives as u32, sub_group: Team::SOLO }
                .frame_length() as usize;
            let all = directions::directions(objectives, population)?;
            let all = platform::collected(all.into_iter().map(T::of))?;
            (frame, lines) = (
                Some(device.buffer(length * size_of::<T>(), Placement::Device)?),
                Some(device.upload(&all)?),
            );
        }
        let (kernels, team) = trace::<T>(device.properties(), job, breed.survival, is_fused)?;
        let tuning = workspace::Tuning { interpret: job.tuning.interpret, ..Default::default() };
        Ok(Self {
            pools: [pool()?, pool()?],
            workspace: Workspace::tuned(Some(device), tuning),
            kernels: kernels
                .into_iter()
                .map(|kernel| device.load(kernel))
                .collect::<Result<_>>()?,
            team,
            breed,
            sizes,
            constants: device.upload(constants)?,
            control: device.buffer(Control::LENGTH * size_of::<T>(), Placement::Device)?,
            frame,
            directions: lines,
            judged: each(objectives * size_of::<T>())?,
            ranks: each(4)?,
            spread: each(8)?,
            keys: each(8)?,
            order: each(4)?,
        })
    }

    /// Launches the kernel at `place` over `items`.
    fn launch(
        &self,
        recorder: &mut Recorder,
        place: usize,
        items: usize,
        buffers: &[&Buffer],
        words: &[u32],
    ) -> Result<()> {
        recorder.launch_groups(
            &self.kernels[place],
            groups_for(items),
            buffers,
            &[&[self.sizes[0] as u32], words].concat(),
        )
    }

    /// `step` is added to the control's generation, which is even.
    pub fn breed(&self, recorder: &mut Recorder, step: u32) -> Result<()> {
        let buffers = [&self.pools[step as usize % 2].points, &self.constants, &self.control];
        self.launch(
            recorder,
            0,
            self.sizes[0].div_ceil(2) * self.sizes[1],
            &buffers,
            &[step, self.breed.variation.crossing()],
        )
    }

    pub fn evaluate(&self, recorder: &mut Recorder, step: u32) -> Result<()> {
        let Pool { points, costs, violations } = &self.pools[step as usize % 2];
        let lanes = self.sizes[0] * self.team.expect("it is fused").width() as usize;
        self.launch(
            recorder,
            self.kernels.len() - 1,
            lanes,
            &[points, &self.constants, costs, violations],
            &[],
        )
    }

    pub fn select<T: crate::pareto::Coordinate>(
        &self,
        recorder: &mut Recorder,
        step: u32,
    ) -> Result<()> {
        let Self { judged, ranks, spread, keys, order, sizes: [population, _, objectives], .. } =
            self;
        let [pool, next] = [step, step + 1].map(|step| &self.pools[step as usize % 2]);
        let (members, senses) = (2 * population, Objectives::minimized(*objectives)?);
        let sort = |recorder: &mut Recorder, keys| {
            self.workspace.recorded(recorder).argsort(
                Input::<u64>::from(keys),
                Output::<u32>::from(order),
                Order::Ascending,
            )
        };
        judge::<T>(&self.workspace.recorded(recorder), self.sizes, pool, judged)?;
        self.workspace.recorded(recorder).pareto_ranks(Input::<T>::from(judged), senses, ranks)?;
        if let (Some(frame), Some(directions)) = (&self.frame, &self.directions) {
            let (axes, lines) = (
                objectives * GROUP_SIZE as usize,
                directions.bytes() / size_of::<T>() / objectives,
            );
            self.launch(recorder, 1, axes, &[judged, ranks, frame], &[])?;
            self.launch(recorder, 2, axes, &[judged, ranks, frame], &[])?;
            self.launch(recorder, 3, 1, &[frame], &[])?;
            let piece = (PIECE_PRODUCTS / (lines * objectives)).max(GROUP_SIZE as usize);
            for first in (0..members).step_by(piece) {
                let (buffers, count) = (
                    [judged, ranks, frame, directions, &pool.violations, spread],
                    piece.min(members - first),
                );
                self.launch(
                    recorder,
                    4,
                    count,
                    &buffers,
                    &[lines, first, count].map(|it| it as u32),
                )?;
            }
            sort(recorder, spread)?;
            self.launch(
                recorder,
                5,
                members,
                &[order, spread, ranks, &pool.violations, &self.control, keys],
                &[step],
            )?;
        } else {
            for pass in 0..=self.breed.prunings {
                if pass > 0 {
                    sort(recorder, keys)?;
                    let kept = population + (population >> (2 * pass));
                    self.launch(recorder, 2, members - kept, &[order, ranks], &[kept as u32])?;
                }
                let distances = Output::<T>::buffer(spread, 0, members);
                self.workspace.recorded(recorder).crowding(
                    Input::<T>::from(judged),
                    senses,
                    ranks,
                    distances,
                )?;
                self.launch(recorder, 1, members, &[ranks, spread, &pool.violations, keys], &[])?;
            }
        }
        sort(recorder, keys)?;
        gather::<T>(&self.workspace.recorded(recorder), self.sizes, order, [pool, next])
    }
}
