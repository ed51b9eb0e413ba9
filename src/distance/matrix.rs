//! Stores every distance.

use std::ops::Range;

use zekit_kernels::distance::{self, Layout};

use super::pairs::{Pairs, REACH, Staged};
use super::{Coordinate, native};
use crate::Result;
use crate::runtime::Properties;
use crate::workspace::{Cost, Host, Launcher, Operation, Slice, Span};

pub struct Matrix<T> {
    pub pairs: Pairs<T>,
    pub is_condensed: bool,
}

impl<T: Coordinate> Matrix<T> {
    fn shape(&self, device: &Properties) -> distance::Matrix {
        let [rows, columns] = self.pairs.counts.map(|count| count as u64);
        let layout = match self.pairs.is_one && rows * columns <= REACH as u64 {
            _ if self.is_condensed => Layout::Condensed,
            true => Layout::Mirrored,
            false => Layout::Rectangle,
        };
        let shape =
            |share, piece| distance::Matrix { tile: self.pairs.tile([share; 2]), layout, piece };
        // Larger tiles load less for each pair. GPUs with narrower sub-groups lack the registers.
        if device.sub_group_size < 32 && T::IS_DOUBLE {
            return shape(2, 32);
        }
        let piece =
            if shape(4, 64).local_bytes::<T>() <= device.local_memory as usize { 64 } else { 32 };
        let large = shape(8, piece);
        let is_large_better = device.sub_group_size == 32
            && !T::IS_DOUBLE
            && large.local_bytes::<T>() <= device.local_memory as usize
            && rows.min(columns) > 64
            && large.tiles([rows, columns]) >= 4 * u64::from(device.compute_units);
        if is_large_better { large } else { shape(4, piece) }
    }

    /// Stores some rows, from element `start` of `distances`.
    pub fn store_band(
        &self,
        launcher: &mut Launcher<'_>,
        sets: &Staged,
        rows: Range<usize>,
        (distances, start): (Span, usize),
    ) -> Result<()> {
        let (shape, width) = (self.shape(launcher.properties()), self.pairs.counts[1]);
        let columns = if self.is_condensed { rows.start..width } else { 0..width };
        let mut arguments = sets.arguments([&rows, &columns]);
        arguments.add_span(launcher, distances, start);
        arguments.add_words([if self.pairs.is_one { rows.start } else { width }]);
        let area = f64::from(shape.tile.size()[0].pow(2));
        let each =
            self.pairs.cost(area, if shape.layout == Layout::Mirrored { 2.0 * area } else { area });
        let kernel = launcher.kernel(shape, |shape| shape.kernel::<T>())?;
        let tiles = shape.tiles([rows.len() as u64, columns.len() as u64]);
        arguments.launch(launcher, &kernel, tiles as usize, each)
    }
}

impl<T: Coordinate> Operation<3> for Matrix<T> {
    fn cost(&self) -> Cost {
        let all = self.pairs.counts[0] as f64 * self.pairs.counts[1] as f64;
        let halved = |is_half| if is_half { all / 2.0 } else { all };
        self.pairs.whole_cost(halved(self.pairs.is_one), halved(self.is_condensed))
    }

    fn native(
        &self,
        host: &mut Host<'_>,
        [rows, columns, distances]: [Slice<'_>; 3],
    ) -> Result<()> {
        native::matrix(
            host,
            self.pairs.on_host(rows, columns),
            self.is_condensed,
            distances.write(),
        )
    }

    fn launches(
        &self,
        launcher: &mut Launcher<'_>,
        [rows, columns, distances]: [Span; 3],
    ) -> Result<()> {
        let (sets, [height, width]) =
            (self.pairs.on_device(launcher, rows, columns)?, self.pairs.counts);
        let side = self.shape(launcher.properties()).tile.size()[0] as usize;
        // A result that 32 bits cannot index is stored in bands of rows.
        let band = match REACH / width {
            _ if distances.len() <= REACH => height,
            rows if rows >= side => rows - rows % side,
            rows => rows.max(1),
        };
        (0..height).step_by(band).try_for_each(|top| {
            let missing = if self.is_condensed { top * (top + 1) / 2 } else { 0 };
            self.store_band(
                launcher,
                &sets,
                top..height.min(top + band),
                (distances, top * width - missing),
            )
        })
    }
}
