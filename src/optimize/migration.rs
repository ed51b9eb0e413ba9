//! Points that come from other runs. They are evaluated again, in a batch of their own between two
//! generations, so nothing is taken on trust, and the runs may differ in algorithm and precision.

use zekit_checkpoint::Archive;

use super::Precision;
use super::problem::{Codec, Model};
use crate::precision::with_float;
use crate::{Result, platform};

/// What a track has been sent, as rows of values.
#[derive(Default)]
pub(super) struct Migrants {
    /// How often it has received some, or none.
    pub migrations: u64,
    waiting: Vec<f64>,
    /// Those of the open batch.
    arriving: Vec<f64>,
}

impl Migrants {
    pub fn receive(&mut self, points: &[f64]) -> Result<()> {
        platform::append(&mut self.waiting, points).map(|()| self.migrations += 1)
    }

    pub fn are_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn are_arriving(&self) -> bool {
        !self.arriving.is_empty()
    }

    /// Makes those that wait the open batch.
    pub fn call(&mut self) -> Result<()> {
        platform::append(&mut self.arriving, &self.waiting).map(|()| self.waiting.clear())
    }

    pub fn dismiss(&mut self) {
        self.arriving.clear();
    }

    /// The open batch's coordinates, each exact in `precision`. Their values go to `points`.
    pub fn batch(
        &self,
        model: &Model,
        precision: Precision,
        points: &mut Vec<f64>,
    ) -> Result<Vec<f64>> {
        let (dimensions, mut coordinates) = (model.dimensions(), Vec::new());
        platform::resize(points, self.arriving.len(), 0.0)?;
        with_float!(precision, T => {
            let (codec, mut rows) = (Codec::<T>::new(model)?, platform::zeros::<T>(points.len())?);
            for (place, (to, &value)) in rows.iter_mut().zip(&self.arriving).enumerate() {
                *to = codec.encode(place % dimensions, value);
            }
            for (row, point) in rows.chunks(dimensions).zip(points.chunks_mut(dimensions)) {
                codec.decode(row, point);
            }
            platform::convert(&mut coordinates, &rows, f64::from)?;
        });
        Ok(coordinates)
    }

    /// A run that never had any leaves nothing in a checkpoint.
    pub fn exchange(&mut self, model: &Model, archive: &mut Archive) -> Result<()> {
        if self.migrations == 0 && !archive.contains("migrations") {
            return Ok(());
        }
        archive.number_in("migrations", &mut self.migrations, 1..1 << 62)?;
        for (name, rows) in
            [("waiting_migrants", &mut self.waiting), ("arriving_migrants", &mut self.arriving)]
        {
            archive.vector(name, rows)?;
            archive.require(name, model.problem.check_points("migrant", rows).is_ok())?;
        }
        Ok(())
    }
}

/// The places of `most` of a front's `count` points, evenly spread, and others in each round.
pub(super) fn spread(count: usize, most: usize, round: u32) -> impl Iterator<Item = usize> {
    let (count, taken) = (count as u64, count.min(most) as u64);
    let phase = (u64::from(round.wrapping_mul(0x9E37_79B9)) * count) >> 32;
    (0..taken).map(move |place| ((place * count + phase) / taken) as usize)
}
