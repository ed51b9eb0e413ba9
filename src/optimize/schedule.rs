//! How a generation is spread over a device. No choice made here changes a bit of any result.
//!
//! The models count operations. Their constants were fitted on a Zen 3 core and an H100, and only
//! need to rank the choices.

use zekit_compiler::trace::Team;
use zekit_kernels::optimize::{Generation, NEIGHBOURS, Objective, Shape, Stages, Workplace};

use super::Precision;
use super::job::Job;
use crate::error::require;
use crate::runtime::{Cores, Properties};
use crate::{Error, Result};

/// Overrides the schedule, for tests and measurements.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tuning {
    /// Run the GPU's kernels on the CPU too, instead of native loops.
    pub interpret: bool,
    /// Work-items that share an individual: a power of two, cut to what the device has.
    pub team: Option<u32>,
    /// Work-items in a group: a multiple of 32.
    pub group_size: Option<u32>,
    /// Groups in a launch.
    pub groups: Option<u32>,
    /// Where candidates are evaluated. A resident kernel's capacity is always the population.
    pub workplace: Option<Workplace>,
    /// The most individuals in one submission.
    pub piece: Option<u32>,
}

impl Tuning {
    pub(super) fn validate(self) -> Result<()> {
        let is_team = |width: u32| width.is_power_of_two() && width <= Team::MAX_WIDTH;
        require!(
            self.team.is_none_or(is_team)
                && self.group_size.is_none_or(|size| size > 0 && size.is_multiple_of(32))
                && self.groups.is_none_or(|groups| (1..=1 << 16).contains(&groups))
                && self.piece != Some(0),
            "no device can follow {self:?}"
        );
        Ok(())
    }
}

/// Operations to propose one coordinate, random word included.
const PROPOSE_WORK: f64 = 36.0;
/// Operations to be attracted by one neighbour: for each coordinate, and once.
const NEIGHBOUR_WORK: [f64; 2] = [10.0, 40.0];
/// Operations to plan and select for one individual.
const INDIVIDUAL_WORK: f64 = 60.0;

/// Operations to get one coordinate ready for the formula.
fn coordinate_work(job: Job<'_>) -> f64 {
    if job.method.is_some() { PROPOSE_WORK + neighbours(job) * NEIGHBOUR_WORK[0] } else { 4.0 }
}

/// Operations for one individual, besides those for its coordinates.
fn individual_work(job: Job<'_>) -> f64 {
    INDIVIDUAL_WORK + neighbours(job) * NEIGHBOUR_WORK[1]
}

/// How many others each individual is compared with.
fn neighbours(job: Job<'_>) -> f64 {
    let is_attracted = job.method.is_some_and(|method| method.is_attracted);
    if is_attracted { job.population.min(NEIGHBOURS).into() } else { 0.0 }
}

pub(super) fn widths(most: u32) -> impl Iterator<Item = u32> {
    (0..=most.ilog2()).map(|power| 1 << power)
}

pub(super) fn cheapest<C>(choices: impl Iterator<Item = C>, cost: impl Fn(&C) -> f64) -> C {
    choices.min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("there is always a choice")
}

/// How the host's cores run a generation: in tiles, each one group of the interpreter.
#[derive(Clone, Copy, Debug)]
pub(super) struct HostSchedule {
    pub team: Team,
    /// Individuals in a tile.
    pub rows: u32,
    pub threads: usize,
    pub round_seconds: f64,
}

impl HostSchedule {
    /// One operation on a vector.
    const VECTOR_SECONDS: f64 = 0.16e-9;
    /// A thread needs this much of each generation to outweigh meeting the others.
    const THREAD_SECONDS: f64 = 1.0e-6;
    const MAX_LANES: u32 = 256;
    /// A tile should stay in the second-level cache.
    const TILE_BYTES: u32 = 128 << 10;
    /// A step ends only between tiles.
    const TILE_SECONDS: f64 = 0.02;

    pub fn choose(cores: &Cores, job: Job<'_>) -> Self {
        let vector = f64::from(cores.level().vector_bytes() / job.precision.bytes());
        let stride = f64::from(job.shape.stride);
        let plan = |width: u32| {
            // A load copies each team's coordinates on their own.
            let gather = 3.0 * stride * (vector / f64::from(width)).max(1.0);
            let evaluate = 2.0 * job.work(width) * f64::from(width) + gather;
            let propose = coordinate_work(job) * stride + individual_work(job) * vector;
            let seconds =
                |work: f64| work * f64::from(job.population) / vector * Self::VECTOR_SECONDS;
            let threads = match job.method {
                Some(_) => (seconds(evaluate + propose) / Self::THREAD_SECONDS) as u32,
                // Between batches the threads go to sleep.
                None => cores.threads_for(seconds(evaluate + propose)) as u32,
            };
            let row_bytes = job.shape.stride * job.precision.bytes();
            // All the tiles together may add a fifth to the memory, or whatever is too small to matter.
            let spare =
                (job.population * job.rows() / 5).max(8 * Self::TILE_BYTES / row_bytes).max(1);
            let threads = threads.clamp(1, job.population.min(spare).min(cores.threads() as u32));
            let brief = Self::TILE_SECONDS / seconds(evaluate) * f64::from(job.population);
            let most = (Self::TILE_BYTES / row_bytes)
                .min(brief as u32)
                .clamp(32 / width, Self::MAX_LANES / width);
            let tiles = job.population.div_ceil(most.min(spare / threads));
            let rows = job.population.div_ceil(tiles.next_multiple_of(threads));
            // Padding lanes are computed too, and dispatch costs as much as some more.
            let lanes = f64::from((rows * width).next_multiple_of(32)) + 8.0 * vector;
            let total = seconds(evaluate * lanes / f64::from(rows * width) + propose);
            let (team, round_seconds) = (Team::new(width), total / f64::from(threads));
            Self { team, rows, threads: threads as usize, round_seconds }
        };
        let allowed = widths(Team::MAX_WIDTH)
            .filter(|&width| job.tuning.team.is_none_or(|team| team == width));
        let best = cheapest(allowed.map(plan), |schedule| schedule.round_seconds);
        match job.formula {
            Some(_) => best,
            None => Self { team: Team::SOLO, rows: job.population, threads: 1, ..best },
        }
    }

    /// Work-items in the group that evaluates a tile.
    pub fn group_size(self) -> u32 {
        self.rows * self.team.width()
    }
}

/// How a device that runs kernels does a generation.
#[derive(Clone, Copy, Debug)]
pub(super) struct KernelSchedule {
    pub team: Team,
    pub sub_group: Team,
    pub group_size: u32,
    pub groups: u32,
    pub workplace: Workplace,
    pub round_seconds: f64,
}

impl KernelSchedule {
    /// One operation of a lane that has its compute unit almost to itself.
    const LATENCY_SECONDS: f64 = 2.5e-9;
    /// One operation of each lane of a compute unit.
    const ISSUE_SECONDS: f64 = 0.8e-9;
    const UNIT_LANES: f64 = 128.0;
    /// Work-items that keep a compute unit busy.
    const UNIT_ITEMS: u32 = 1024;
    /// What the work-items that run at once may take together.
    const WAVE_SECONDS: f64 = 0.02;
    const LAUNCH_SECONDS: f64 = 2.5e-6;
    /// A GPU's watchdog may end a submission after two seconds.
    const LONGEST_EVALUATION_SECONDS: f64 = 0.2;
    /// Bytes of private arrays in one work-item. Drivers set that aside for all that can run at once.
    const MAX_PRIVATE_BYTES: u32 = 16 << 10;

    pub fn choose(device: &Properties, job: Job<'_>) -> Result<Self> {
        // A team meets inside the loop over neighbours, which may have no turn.
        let works_alone = neighbours(job) > 0.0 && device.has_fragile_barriers;
        let widest = if works_alone { 1 } else { device.sub_group_size };
        let allowed = || {
            let forced = job.tuning.team.map(|team| team.min(widest));
            widths(widest).filter(move |&width| forced.is_none_or(|team| team == width))
        };
        let spread = allowed().map(|width| Self::spread(device, job, Team::new(width)));
        let resident = allowed().filter_map(|width| Self::resident(device, job, Team::new(width)));
        let best = cheapest(spread.chain(resident), |schedule| {
            let is_resident = |workplace| matches!(workplace, Workplace::Resident(_));
            match job.tuning.workplace {
                Some(forced) if is_resident(forced) != is_resident(schedule.workplace) => f64::MAX,
                _ => schedule.round_seconds,
            }
        });
        let check = |objective| Self::require_feasible(device, objective, best.team, job.precision);
        job.formula.map_or(Ok(()), check).map(|()| best)
    }

    /// Refuses a formula that no schedule could fit on a GPU.
    pub fn require_feasible(
        device: &Properties,
        objective: &Objective,
        team: Team,
        precision: Precision,
    ) -> Result<()> {
        let private = objective.formula.private_elements() * precision.bytes();
        let lack = if objective.formula.work(team.width())
            * f64::from(precision.bytes() / 4)
            * Self::LATENCY_SECONDS
            > Self::LONGEST_EVALUATION_SECONDS
        {
            "one evaluation would take longer than a GPU's watchdog allows".to_owned()
        } else if private > Self::MAX_PRIVATE_BYTES {
            format!(
                "its loops carry {private} bytes of state, and the limit is {}",
                Self::MAX_PRIVATE_BYTES
            )
        } else {
            return Ok(());
        };
        Err(Error::Unsupported(format!(
            "the formula cannot run on {}: {lack}. Use the CPU",
            device.name
        )))
    }

    /// Operations that each lane spends on one individual.
    fn lane_work(job: Job<'_>, team: Team) -> f64 {
        let quads = job.shape.quads().div_ceil(team.width());
        let precision = f64::from(job.precision.bytes() / 4);
        (4.0 * coordinate_work(job) * f64::from(quads)
            + individual_work(job)
            + job.work(team.width()))
            * precision
    }

    /// The time for compute units to get through the population.
    fn seconds(job: Job<'_>, team: Team, units: u32) -> f64 {
        let lanes = f64::from(job.population) * f64::from(team.width()) / f64::from(units);
        Self::lane_work(job, team)
            * (Self::LATENCY_SECONDS + Self::ISSUE_SECONDS * lanes / Self::UNIT_LANES)
    }

    fn tile_bytes(job: Job<'_>, team: Team, group_size: u32) -> u64 {
        let row =
            u64::from(Generation::tile_stride(job.shape, team)) * u64::from(job.precision.bytes());
        u64::from(group_size / team.width()) * row
    }

    /// A launch for each generation, over the whole device.
    fn spread(device: &Properties, job: Job<'_>, team: Team) -> Self {
        let (items, units) = (job.population * team.width(), device.compute_units);
        // A long formula fills the units less, so that the smallest submission stays short.
        let issue_seconds = Self::lane_work(job, team) * Self::ISSUE_SECONDS / Self::UNIT_LANES;
        let unit_items =
            1 << ((Self::WAVE_SECONDS / issue_seconds) as u32).clamp(64, Self::UNIT_ITEMS).ilog2();
        // One large group for each unit was fastest: every group costs an election.
        let fitting = items.div_ceil(units).next_power_of_two().clamp(64, unit_items);
        let group_size = job.tuning.group_size.unwrap_or(fitting).min(device.max_group_size);
        let most = units * unit_items.div_ceil(group_size);
        let groups = job.tuning.groups.unwrap_or(items.div_ceil(group_size).min(most));
        // Tiles must not keep a compute unit from holding its share of groups.
        let tiles = Self::tile_bytes(job, team, group_size) * u64::from(groups.div_ceil(units));
        let workplace = match job.tuning.workplace {
            Some(Workplace::Rows) => Workplace::Rows,
            _ if tiles + 4096 > u64::from(device.local_memory) => Workplace::Rows,
            _ => Workplace::Tile,
        };
        // A team whose loads cover less than a cache line wastes bandwidth.
        let wanted = job.shape.quads().next_power_of_two().min(8);
        let scatter = f64::from(wanted.div_ceil(team.width())).sqrt();
        let rereading = if workplace == Workplace::Rows { 1.3 } else { 1.0 };
        let round_seconds =
            Self::LAUNCH_SECONDS + Self::seconds(job, team, units) * scatter * rereading;
        let sub_group = Team::new(device.sub_group_size);
        Self { team, sub_group, group_size, groups, workplace, round_seconds }
    }

    /// One group that keeps the whole population in local memory, if it fits.
    fn resident(device: &Properties, job: Job<'_>, team: Team) -> Option<Self> {
        job.formula.and(job.method)?;
        let items = (job.population * team.width()).next_multiple_of(32);
        let group_size = job.tuning.group_size.unwrap_or(items).min(device.max_group_size);
        // Rounded up, so that nearby populations share a kernel.
        let capacity = job.population.next_multiple_of(group_size / team.width());
        let each =
            (u64::from(job.rows() * job.shape.stride) + 4) * u64::from(job.precision.bytes());
        let bytes = u64::from(capacity) * each + Self::tile_bytes(job, team, group_size);
        let (workplace, round_seconds) =
            (Workplace::Resident(capacity), Self::seconds(job, team, 1));
        let sub_group = Team::new(device.sub_group_size);
        (bytes + 128 <= u64::from(device.local_memory) && round_seconds < 1e-3).then_some(Self {
            team,
            sub_group,
            group_size,
            groups: 1,
            workplace,
            round_seconds,
        })
    }

    /// The kernel that runs `stages` this way.
    pub fn generation(self, shape: Shape, stages: Stages<'_>) -> Generation<'_> {
        Generation {
            shape,
            stages,
            team: self.team,
            sub_group: self.sub_group,
            group_size: self.group_size,
        }
    }

    /// Individuals that the groups of one launch take on at once.
    pub fn wave(self) -> u32 {
        self.groups * (self.group_size / self.team.width())
    }
}
