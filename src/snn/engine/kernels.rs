//! The engine of a device that has a driver.

use std::collections::HashMap;
use std::ops::Range;

use zekit_compiler::ir;
use zekit_compiler::trace::Float;
use zekit_kernels::snn::{
    CLOCK, Delays, Kernels, Launch, Layout, PAGE_ROOM, PAGE_WORDS, Schedule, closing_kernel,
    pages_kernel, pages_per_group,
};

use super::{Engine, visit_nonzero};
use crate::runtime::{Argument, Buffer, Grid, Kernel, Placement, Properties, Recording, Work};
use crate::snn::Tuning;
use crate::snn::plan::{Array, Plan};
use crate::{Device, Error, Result};

const GROUP_SIZE: u32 = 256;
/// Teams that keep a compute unit busy. Past that, each takes more neurons.
const UNIT_TEAMS: u64 = 64;
/// The most neurons of one work-item, and the most operations that they may take together.
const MOST_ITEM_NEURONS: u32 = 2;
const MOST_ITEM_COST: f64 = 160.0;
/// Longer slices are cut to a power of two, so that the same few recordings come up again.
const LONGEST_ODD_SLICE: u32 = 32;
/// A longer one would take more to record than it saves in waits.
const LONGEST_SLICE: u32 = 512;
/// So many words of spikes are read sooner than they are packed.
const FEW_WORDS: usize = 1 << 14;

pub struct Resident {
    device: Device,
    schedule: Schedule,
    /// In the order of [`Array`].
    arrays: [Buffer; 4],
    report: Buffer,
    /// The launches of a step, the neurons' first.
    step: Vec<(Kernel, u32)>,
    closing: Kernel,
    /// A slice of each length that has been run.
    recordings: HashMap<u32, Recording>,
    pages: Option<(Kernel, Buffer)>,
}

fn schedule(layout: &Layout, device: &Properties, tuning: Tuning) -> Schedule {
    let (group_size, team_width) =
        (GROUP_SIZE.min(1 << device.max_group_size.ilog2()), device.sub_group_size);
    let populations = || {
        layout.populations.iter().filter_map(|it| Some((it.words(), &it.neurons.as_ref()?.update)))
    };
    let words = populations().map(|it| u64::from(it.0)).sum::<u64>() * u64::from(layout.copies);
    let cost =
        populations().map(|(_, update)| update.terms.cost(&update.outputs())).fold(1.0, f64::max);
    let item_neurons = MOST_ITEM_NEURONS.min((MOST_ITEM_COST / cost) as u32);
    let longest = populations().map(|it| it.0).max().unwrap_or(1);
    let wanted = words.div_ceil(UNIT_TEAMS * u64::from(device.compute_units.max(1)));
    let team_words = wanted.min((item_neurons * team_width / 32).min(longest).into()).max(1) as u32;
    Schedule {
        group_size,
        team_width,
        team_words: tuning.team_words.map_or(team_words, |it| it.get().into()),
    }
}

fn launches<T: Float>(layout: &Layout, schedule: Schedule) -> Result<Vec<Launch>> {
    if let Some(crews) =
        layout.pathways.iter().map(|it| it.crews(layout)).find(|&crews| crews >= Kernels::MAX_CREWS)
    {
        return Err(Error::Unsupported(format!(
            "a projection's sources, different delays and copies multiply to {}, which only the CPU can run",
            crews * 32
        )));
    }
    let Kernels { neurons, synapses } = Kernels::new::<T>(layout, schedule);
    Ok([neurons].into_iter().chain(synapses).collect())
}

/// Every kernel that such a device would need.
pub fn traced<T: Float>(layout: &Layout, device: &Properties) -> Result<Vec<ir::Kernel>> {
    let schedule = schedule(layout, device, Tuning::default());
    let step = launches::<T>(layout, schedule)?.into_iter().map(|launch| launch.0);
    Ok(step.chain([closing_kernel(), pages_kernel(schedule)]).collect())
}

impl Resident {
    pub fn new<T: Float>(plan: &Plan, device: &Device, tuning: Tuning) -> Result<Self> {
        let (layout, schedule) =
            (&plan.layout, schedule(&plan.layout, device.properties(), tuning));
        let allocate = |array: Array, size: usize| {
            device.buffer(layout.lengths[array as usize] as usize * size, Placement::Device)
        };
        let arrays = [
            allocate(Array::Reals, size_of::<T>())?,
            allocate(Array::Words, 4)?,
            allocate(Array::Wiring, 4)?,
            allocate(Array::Sums, 4)?,
        ];
        let put = |offset: u32, words: &[u8]| {
            arrays[Array::Wiring as usize].write(offset as usize * 4, words)
        };
        for (pathway, wires) in layout.pathways.iter().zip(&plan.wires) {
            let (rows, adjacency) = (pathway.rows, &wires.adjacency);
            let lists = [
                (rows.starts, &adjacency.starts),
                (Some(rows.ends), &adjacency.ends),
                (rows.synapses, &adjacency.synapses),
            ];
            for (offset, list) in lists {
                offset.map(|offset| put(offset, bytemuck::cast_slice(list))).transpose()?;
            }
            if let Delays::Each { offset, distinct, .. } = pathway.delays {
                put(offset, bytemuck::cast_slice(&adjacency.delays))?;
                put(distinct, bytemuck::cast_slice(&wires.delays))?;
            }
        }
        let load = |(kernel, groups): Launch| Ok((device.load(kernel)?, groups));
        Ok(Self {
            device: device.clone(),
            schedule,
            report: device.buffer(4, Placement::Host)?,
            step: launches::<T>(layout, schedule)?.into_iter().map(load).collect::<Result<_>>()?,
            closing: device.load(closing_kernel())?,
            recordings: HashMap::new(),
            pages: None,
            arrays,
        })
    }

    fn record(&self, steps: u32) -> Result<Recording> {
        let (mut recorder, arrays @ [_, words, _, sums]) =
            (self.device.recorder(), self.arrays.each_ref());
        let (neurons, groups) = &self.step[0];
        for place in 0..steps {
            recorder.launch_groups(neurons, *groups, &arrays, &[place, 1])?;
            for (kernel, groups) in &self.step[1..] {
                recorder.launch_groups(kernel, *groups, &arrays, &[place])?;
            }
        }
        recorder.launch_groups(neurons, *groups, &arrays, &[steps, 0])?;
        recorder.launch_groups(&self.closing, 1, &[words, sums, &self.report], &[steps])?;
        recorder.finish()
    }

    /// Packs some words into pages in the host's memory.
    fn pack(&mut self, words: &Range<u32>) -> Result<&Buffer> {
        let group_pages = pages_per_group(self.schedule);
        let groups = (words.len() as u32).div_ceil(PAGE_WORDS * group_pages);
        let bytes = (groups * group_pages) as usize * PAGE_ROOM as usize * 4;
        let pages = match self.pages.take().filter(|(_, pages)| pages.bytes() >= bytes) {
            Some(pages) => pages,
            None => (
                self.device.load(pages_kernel(self.schedule))?,
                self.device.uncleared_buffer(bytes, Placement::Host)?,
            ),
        };
        let ((kernel, pages), length) = (self.pages.insert(pages), words.len() as u32);
        let buffers =
            [&self.arrays[Array::Words as usize], pages].map(|buffer| Argument::Buffer(buffer, 0));
        let arguments =
            [buffers[0], buffers[1], Argument::value(&words.start), Argument::value(&length)];
        let grid = Grid::linear(u64::from(groups) * u64::from(self.schedule.group_size));
        self.device.run(Work::launch(kernel, grid, &arguments))?;
        Ok(pages)
    }
}

impl Engine for Resident {
    fn write(&mut self, array: Array, offset: usize, bytes: &[u8]) -> Result<()> {
        self.arrays[array as usize].write(offset, bytes)
    }

    fn read(&self, array: Array, offset: usize, bytes: &mut [u8]) -> Result<()> {
        self.arrays[array as usize].read(offset, bytes)
    }

    fn jump(&mut self, step: u32) -> Result<()> {
        self.arrays[Array::Words as usize].write(CLOCK as usize * 4, &[step])
    }

    fn portion(&self, most: u32) -> u32 {
        if most <= LONGEST_ODD_SLICE { most } else { LONGEST_SLICE.min(1 << most.ilog2()) }
    }

    fn run(&mut self, _: &Layout, steps: Range<u32>) -> Result<u32> {
        let (count, mut fault) = (steps.len() as u32, [0]);
        if !self.recordings.contains_key(&count) {
            self.recordings.insert(count, self.record(count)?);
        }
        self.recordings[&count].run()?;
        self.report.read(0, &mut fault).map(|()| fault[0])
    }

    fn spikes(&mut self, words: Range<u32>, visit: &mut dyn FnMut(u32, u32)) -> Result<()> {
        if words.len() <= FEW_WORDS {
            let mut all = vec![0_u32; words.len()];
            self.arrays[Array::Words as usize].read(words.start as usize * 4, &mut all)?;
            visit_nonzero(&all, visit);
            return Ok(());
        }
        let view = self.pack(&words)?.map()?;
        for page in 0..words.len().div_ceil(PAGE_WORDS as usize) {
            // SAFETY: the buffer has room for these pages, and no work on it is left. The kernel wrote
            // each page's count, and so many pairs.
            let pairs = unsafe {
                let start = view.as_ptr().cast::<u32>().add(page * PAGE_ROOM as usize);
                std::slice::from_raw_parts(
                    start.cast::<[u32; 2]>().add(1),
                    start.read().min(PAGE_WORDS) as usize,
                )
            };
            pairs.iter().for_each(|&[place, bits]| visit(place, bits));
        }
        Ok(())
    }
}
