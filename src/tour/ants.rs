//! Sends ants out, on the host's cores or as a kernel.

use std::ops::Range;

use zekit_kernels::tour::{self, Atlas, Orders, SCRATCH_ARRAYS, Trails};

use crate::runtime::{
    Argument, Buffer, Cores, DeviceKind, Grid, Kernel, Placement, Properties, Queue, UNTIL_DONE,
};
use crate::{Device, Error, Result, platform};

/// How long a batch of ants should take.
const BATCH_SECONDS: f64 = 0.05;
/// An ant cannot be split among launches, and a GPU's watchdog allows only a few seconds.
const MOST_ANT_SECONDS: f64 = 2.0;
/// Ants that a compute unit runs at once.
const RESIDENT_ANTS: u32 = 32;
const MOST_SCRATCH_BYTES: u64 = 1 << 31;

/// What ants are to do.
pub struct Errand<'a> {
    pub atlas: &'a Atlas,
    pub trails: &'a Trails,
    pub orders: Orders<u32>,
    /// The guide's.
    pub known_cost: Option<u64>,
}

/// The least wins: a tour that is not just the guide again, then the cheapest, then the first ant's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing {
    is_known: bool,
    pub cost: u64,
    number: u32,
}

/// The winner so far.
#[derive(Default)]
pub struct Leader {
    pub standing: Option<Standing>,
    pub tour: Vec<u32>,
}

impl Errand<'_> {
    fn standing(&self, cost: u64, number: u32) -> Standing {
        Standing { is_known: Some(cost) == self.known_cost, cost, number }
    }
}

impl Leader {
    /// Where the tour goes, if this `standing` takes the lead.
    fn challenge(&mut self, standing: Standing, cities: u32) -> Option<&mut [u32]> {
        self.standing.is_none_or(|own| standing < own).then(|| {
            self.standing = Some(standing);
            self.tour.resize(cities as usize, 0);
            &mut self.tour[..]
        })
    }
}

/// About how long one ant takes. The model only has to rank devices and size batches.
#[derive(Clone, Copy)]
pub struct Effort {
    pub cities: u32,
    pub new_edges: u32,
}

impl Effort {
    pub fn host_seconds(self) -> f64 {
        let (cities, new_edges) = (f64::from(self.cities), f64::from(self.new_edges));
        cities * 20e-9 + new_edges * (6e-6 + cities * 1.5e-9)
    }

    /// With so many `lanes`, however many others are resident.
    fn kernel_seconds(self, device: &Properties, lanes: u32) -> f64 {
        let slowness = if device.kind == DeviceKind::Cpu { 2.0 } else { 800.0 / f64::from(lanes) };
        self.host_seconds() * slowness
    }

    /// A generation on a GPU, if that can run such ants.
    pub fn generation_seconds(self, device: &Properties, population: u32) -> Option<f64> {
        let seconds = self.kernel_seconds(device, lanes(device));
        let waves = population.div_ceil(device.compute_units.max(1) * RESIDENT_ANTS);
        (seconds <= MOST_ANT_SECONDS).then_some(seconds * f64::from(waves))
    }
}

/// Work-items for one ant. A team meets in loops whose length depends on its tour, which only
/// independent sub-groups can be relied on to do.
fn lanes(device: &Properties) -> u32 {
    if device.has_forward_progress { device.sub_group_size } else { 1 }
}

/// Ants on the host's threads, each of which has scratch and a leader of its own.
pub struct HostAnts(Vec<(Vec<u32>, Leader)>);

impl HostAnts {
    pub fn new(threads: usize, cities: u32) -> Result<Self> {
        let worker =
            |_| Ok((platform::zeros(SCRATCH_ARRAYS * cities as usize)?, Leader::default()));
        (0..threads).map(worker).collect::<Result<_>>().map(Self)
    }

    pub fn batch(&self, effort: Effort) -> u32 {
        ((BATCH_SECONDS / effort.host_seconds()) as u32).clamp(1, 1 << 14) * self.0.len() as u32
    }

    /// Once `is_late`, what they find is worse than it should be, and most do not set out.
    pub fn send(
        &mut self,
        cores: &Cores,
        errand: &Errand<'_>,
        numbers: Range<u32>,
        leader: &mut Leader,
        is_late: &(dyn Fn() -> bool + Sync),
    ) {
        let (&Errand { atlas, trails, orders, .. }, first) = (errand, numbers.start);
        cores.for_each(self.0.iter_mut(), numbers, |(scratch, own), number| {
            if number == first || !is_late() {
                let cost = tour::native(atlas, trails, orders, number, scratch, is_late);
                if let Some(tour) = own.challenge(errand.standing(cost, number), atlas.cities) {
                    tour.copy_from_slice(&scratch[..tour.len()]);
                }
            }
        });
        for (_, own) in &mut self.0 {
            if let Some(tour) =
                own.standing.take().and_then(|it| leader.challenge(it, atlas.cities))
            {
                tour.copy_from_slice(&own.tour);
            }
        }
    }
}

/// Ants as a kernel.
pub struct DeviceAnts {
    queue: Queue,
    kernel: Kernel,
    lanes: u32,
    group_size: u32,
    buffers: [Buffer; 6],
    /// The most ants in a launch.
    pub batch: u32,
}

impl DeviceAnts {
    pub fn new(
        device: &Device,
        atlas: &Atlas,
        effort: Effort,
        population: u32,
        wanted_lanes: Option<u32>,
    ) -> Result<Self> {
        let properties = device.properties();
        let lanes = lanes(properties).min(wanted_lanes.unwrap_or(u32::MAX));
        let seconds = effort.kernel_seconds(properties, lanes);
        if seconds > MOST_ANT_SECONDS {
            return Err(Error::Unsupported(format!(
                "one ant would keep {} busy for about {seconds:.0} s: lower `new_edges`, or use the CPU",
                device.info().selector
            )));
        }
        let cities = atlas.cities as usize;
        let room = MOST_SCRATCH_BYTES.min(properties.max_buffer).min(properties.memory / 4);
        let in_memory = (room / (4 * SCRATCH_ARRAYS * cities) as u64) as u32;
        let resident = match properties.kind {
            DeviceKind::Cpu => properties.compute_units,
            _ => properties.compute_units * RESIDENT_ANTS,
        };
        let in_time = resident.saturating_mul(((BATCH_SECONDS / seconds) as u32).max(1));
        let batch = population.min(in_memory).min(in_time).min(properties.max_groups[0]).max(1);
        let words = |count: usize| device.uncleared_buffer(4 * count, Placement::Device);
        let kernel = tour::kernel(atlas.shape, lanes);
        Ok(Self {
            queue: device.private_queue()?,
            group_size: kernel.group_size,
            kernel: device.load(kernel)?,
            lanes,
            buffers: [
                device.upload(&atlas.table)?,
                device.upload(&atlas.candidates)?,
                words(cities * atlas.width as usize)?,
                words(2 * cities)?,
                words(SCRATCH_ARRAYS * cities * batch as usize)?,
                words(2 * batch as usize)?,
            ],
            batch,
        })
    }

    pub fn send(
        &self,
        errand: &Errand<'_>,
        numbers: Range<u32>,
        leader: &mut Leader,
    ) -> Result<()> {
        let (&Errand { atlas, trails, orders, .. }, count) = (errand, numbers.len() as u32);
        let [_, _, weights, guide, scratch, costs] = &self.buffers;
        if numbers.start == 0 {
            weights.write(0, trails.weights())?;
            guide.write(0, trails.guide())?;
        }
        let mut words = vec![atlas.cities, atlas.width];
        orders.map(|word| words.push(word));
        words.extend([numbers.start, count]);
        let buffers = self.buffers.iter().map(|buffer| Argument::Buffer(buffer, 0));
        let arguments = Vec::from_iter(buffers.chain(words.iter().map(Argument::value)));
        let grid = Grid::linear((count * self.lanes).next_multiple_of(self.group_size).into());
        self.queue.launch(&self.kernel, grid, &arguments)?;
        self.queue.finish(UNTIL_DONE)?;
        let mut found: Vec<[u32; 2]> = platform::zeros(count as usize)?;
        costs.read(0, &mut found)?;
        let standings = found.into_iter().zip(numbers.clone()).map(|([low, high], number)| {
            errand.standing(u64::from(high) << 32 | u64::from(low), number)
        });
        let winner = standings.min().expect("a batch has an ant");
        let start =
            (winner.number - numbers.start) as usize * SCRATCH_ARRAYS * atlas.cities as usize;
        let mut tour: Vec<u32> = platform::zeros(atlas.cities as usize)?;
        scratch.read(4 * start, &mut tour)?;
        if let Some(own) = leader.challenge(winner, atlas.cities) {
            own.copy_from_slice(&tour);
        }
        Ok(())
    }
}
