//! A formula at given points, as a kernel.

use std::sync::Arc;

use zekit_compiler::ir;
use zekit_compiler::trace::{Float, Team};
use zekit_kernels::optimize::Objective;

use super::Measure;
use crate::optimize::Precision;
use crate::optimize::budget::Clock;
use crate::optimize::problem::Model;
use crate::optimize::schedule::{KernelSchedule, cheapest, widths};
use crate::runtime::{Buffer, Kernel, Placement, Properties, Recording};
use crate::{Device, Result, platform};

const GROUP_SIZE: u32 = 128;
/// One submission holds at most about this many elements, and this many operations.
const PIECE_ELEMENTS: usize = 1 << 20;
const PIECE_WORK: f64 = 1e10;

/// How points are spread over a device.
#[derive(Clone, Copy)]
pub struct Layout {
    pub team: Team,
    group_size: u32,
    /// The most points in one submission.
    piece: usize,
}

impl Layout {
    /// For batches of about `count` points.
    pub fn choose(
        device: &Properties,
        model: &Model,
        count: usize,
        precision: Precision,
    ) -> Result<Self> {
        let objective = formula(model);
        let lanes = f64::from(device.compute_units * GROUP_SIZE);
        // Wide teams finish a few points soonest, and narrow ones waste the least on many.
        let width = cheapest(widths(device.sub_group_size), |&width| {
            objective.formula.work(width) * (lanes + count as f64 * f64::from(width))
        });
        let team = Team::new(width);
        KernelSchedule::require_feasible(device, objective, team, precision)?;
        let fitting =
            PIECE_ELEMENTS / model.dimensions().max(objective.outputs().max(width) as usize);
        // Long rows get one group of the fewest teams, or padding it would take much memory.
        let teams = ((GROUP_SIZE / width) as usize).min(fitting).max(1) as u32;
        let group_size =
            (teams * width).next_multiple_of(if width > 1 { device.sub_group_size } else { 1 });
        let affordable = (PIECE_WORK / (objective.formula.work(width) * f64::from(width))) as usize;
        Ok(Self { team, group_size, piece: affordable.min(fitting).max(1) })
    }

    pub fn kernel<T: Float>(self, model: &Model) -> ir::Kernel {
        formula(model).measuring::<T>(model.shape.dimensions, self.team, self.group_size)
    }

    fn teams(self) -> usize {
        (self.group_size / self.team.width()) as usize
    }
}

fn formula(model: &Model) -> &Objective {
    model.formula.as_ref().expect("only a formula is measured")
}

pub struct OnGpu<T> {
    model: Arc<Model>,
    layout: Layout,
    kernel: Kernel,
    data: Buffer,
    /// One for each power of two of groups that has been needed.
    pieces: Vec<Piece>,
    staging: Vec<T>,
}

struct Piece {
    groups: usize,
    points: Buffer,
    outputs: Buffer,
    recording: Recording,
}

impl<T: Float> OnGpu<T> {
    pub fn new(device: &Device, model: &Arc<Model>, count: usize) -> Result<Self> {
        let layout = Layout::choose(device.properties(), model, count, Precision::of::<T>())?;
        let (kernel, data) =
            (device.load(layout.kernel::<T>(model))?, device.upload(&model.data::<T>()?)?);
        Ok(Self {
            model: model.clone(),
            layout,
            kernel,
            data,
            pieces: Vec::new(),
            staging: Vec::new(),
        })
    }

    fn record(&self, groups: usize) -> Result<Piece> {
        let (device, row_bytes) =
            (self.data.device(), groups * self.layout.teams() * size_of::<T>());
        let bytes = row_bytes * self.model.dimensions();
        let points = device.buffer(bytes, Placement::Host)?;
        let near = device.uncleared_buffer(bytes, Placement::Device)?;
        let outputs = formula(&self.model).outputs() as usize;
        let outputs = device.uncleared_buffer(row_bytes * outputs, Placement::Host)?;
        let mut recorder = device.recorder();
        recorder.copy((&points, 0), (&near, 0), bytes)?;
        recorder.launch_groups(&self.kernel, groups as u32, &[&near, &self.data, &outputs], &[])?;
        Ok(Piece { groups, points, outputs, recording: recorder.finish()? })
    }
}

impl<T: Float> Measure for OnGpu<T> {
    fn portion(&mut self, _: usize, _: f64) -> Result<usize> {
        Ok(self.layout.piece)
    }

    fn measure(&mut self, points: &[f64], outputs: &mut [f64], _: &Clock<'_>) -> Result<bool> {
        let groups = |count: usize| count.div_ceil(self.layout.teams());
        let needed = groups(points.len() / self.model.dimensions());
        let groups = needed.next_power_of_two().min(groups(self.layout.piece));
        let known = self.pieces.iter().position(|piece| piece.groups == groups);
        if known.is_none() {
            self.pieces.push(self.record(groups)?);
        }
        let piece = &self.pieces[known.unwrap_or(self.pieces.len() - 1)];
        piece.points.write_converted(points, T::of)?;
        piece.recording.run()?;
        platform::refill(&mut self.staging, outputs.len(), T::zeroed())?;
        piece.outputs.read(0, &mut self.staging)?;
        outputs.iter_mut().zip(&self.staging).for_each(|(to, &from)| *to = from.into());
        Ok(true)
    }
}
