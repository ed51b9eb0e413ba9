//! Stores every distance.

use zekit_kernels::distance::{self, Layout};

use super::pairs::{Pairs, REACH};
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
        let piece =
            if shape(4, 64).local_bytes::<T>() <= device.local_memory as usize { 64 } else { 32 };
        // Larger tiles load less for each pair. GPUs with narrower sub-groups lack the registers.
        let large = shape(8, piece);
        let is_large_better = device.sub_group_size == 32
            && !T::IS_DOUBLE
            && large.local_bytes::<T>() <= device.local_memory as usize
            && rows.min(columns) > 64
            && large.tiles([rows, columns]) >= 4 * u64::from(device.compute_units);
        if is_large_better { large } else { shape(4, piece) }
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
        let (sets, shape) =
            (self.pairs.on_device(launcher, rows, columns)?, self.shape(launcher.properties()));
        let kernel = launcher.kernel(shape, |shape| shape.kernel::<T>())?;
        let ([height, width], side) = (self.pairs.counts, shape.tile.size()[0] as usize);
        let area = (side * side) as f64;
        let each =
            self.pairs.cost(area, if shape.layout == Layout::Mirrored { 2.0 * area } else { area });
        // A result that 32 bits cannot index is stored in bands of rows.
        let band = match REACH / width {
            _ if distances.len() <= REACH => height,
            rows if rows >= side => rows - rows % side,
            rows => rows.max(1),
        };
        let mut start = 0;
        for top in (0..height).step_by(band) {
            let rows = top..height.min(top + band);
            let columns = if self.is_condensed { top..width } else { 0..width };
            let mut arguments = sets.arguments([&rows, &columns]);
            arguments.add_span(launcher, distances, start);
            arguments.add_words([if self.pairs.is_one { top } else { width }]);
            let [down, across] = [rows.len() as u64, columns.len() as u64];
            arguments.launch(launcher, &kernel, shape.tiles([down, across]) as usize, each)?;
            start += (down * across - if self.is_condensed { down * (down + 1) / 2 } else { 0 })
                as usize;
        }
        Ok(())
    }
}
