//! Moves rows of numbers to an engine and back.

use std::ops::Range;

use bytemuck::Pod;

use super::engine::Engine;
use super::model::Table;
use super::plan::{Array, Home};
use crate::precision::Precision;
use crate::{Result, platform};

/// About the most numbers that are moved at once, unless a row has more.
const STAGED: usize = 1 << 20;
/// Reading so many numbers more costs less than another transfer.
const GAP: usize = 2048;

/// An engine, as arrays of f64.
pub struct Store {
    pub engine: Box<dyn Engine>,
    pub precision: Precision,
}

impl Store {
    fn write_as<T: Pod>(
        &mut self,
        array: Array,
        offset: usize,
        values: &[f64],
        convert: impl Fn(f64) -> T,
    ) -> Result<()> {
        let mut converted = Vec::new();
        for (offset, piece) in (offset..).step_by(STAGED).zip(values.chunks(STAGED)) {
            platform::convert(&mut converted, piece, &convert)?;
            self.engine.write(array, offset * size_of::<T>(), bytemuck::cast_slice(&converted))?;
        }
        Ok(())
    }

    fn read_as<T: Pod + Into<f64>>(
        &self,
        array: Array,
        offset: usize,
        values: &mut [f64],
    ) -> Result<()> {
        let mut stored = platform::zeros::<T>(values.len().min(STAGED))?;
        for (offset, piece) in (offset..).step_by(STAGED).zip(values.chunks_mut(STAGED)) {
            self.engine.read(
                array,
                offset * size_of::<T>(),
                bytemuck::cast_slice_mut(&mut stored[..piece.len()]),
            )?;
            piece.iter_mut().zip(&stored).for_each(|(value, &stored)| *value = stored.into());
        }
        Ok(())
    }

    pub fn write(&mut self, array: Array, offset: usize, values: &[f64]) -> Result<()> {
        match (array, self.precision) {
            (Array::Reals, Precision::F64) => {
                self.engine.write(array, offset * size_of::<f64>(), bytemuck::cast_slice(values))
            }
            (Array::Reals, Precision::F32) => self.write_as(array, offset, values, |it| it as f32),
            _ => self.write_as(array, offset, values, |it| it as u32),
        }
    }

    pub fn read(&self, array: Array, offset: usize, values: &mut [f64]) -> Result<()> {
        match (array, self.precision) {
            // A slice may have no sample, and is then worth no transfer.
            _ if values.is_empty() => Ok(()),
            (Array::Reals, Precision::F64) => {
                self.engine.read(array, offset * size_of::<f64>(), bytemuck::cast_slice_mut(values))
            }
            (Array::Reals, Precision::F32) => self.read_as::<f32>(array, offset, values),
            _ => self.read_as::<u32>(array, offset, values),
        }
    }

    /// Writes `span` of each row as `fill` makes it. If it `is_whole`, padding may be written too.
    pub fn write_rows(
        &mut self,
        Home { array, column, rows }: Home,
        span: Range<usize>,
        is_whole: bool,
        mut fill: impl FnMut(usize, &mut [f64]),
    ) -> Result<()> {
        if span.is_empty() {
            return Ok(());
        }
        let stride = (column.stride as usize).max(span.len());
        let together = if is_whole { STAGED.div_ceil(stride).min(rows) } else { 1 };
        let mut staged = platform::zeros::<f64>((together - 1) * stride + span.len())?;
        for first in (0..rows).step_by(together) {
            let staged = &mut staged[..(together.min(rows - first) - 1) * stride + span.len()];
            (first..)
                .zip(staged.chunks_mut(stride))
                .for_each(|(row, out)| fill(row, &mut out[..span.len()]));
            self.write(array, column.offset as usize + first * stride + span.start, staged)?;
        }
        Ok(())
    }

    pub fn read_rows(
        &self,
        Home { array, column, rows }: Home,
        span: Range<usize>,
    ) -> Result<Table> {
        let (mut table, stride) = (Table::zeros([rows, span.len()])?, column.stride as usize);
        let start = |row: usize| column.offset as usize + row * stride + span.start;
        if rows == 1 || stride > span.len() + GAP {
            let mut all = table.data.chunks_mut(span.len()).enumerate();
            return all
                .try_for_each(|(row, out)| self.read(array, start(row), out))
                .map(|()| table);
        }
        let (together, mut staged) = (STAGED.div_ceil(stride), Vec::new());
        for (batch, out) in table.data.chunks_mut(together * span.len()).enumerate() {
            platform::resize(&mut staged, (out.len() / span.len() - 1) * stride + span.len(), 0.0)?;
            self.read(array, start(batch * together), &mut staged)?;
            out.chunks_mut(span.len())
                .zip(staged.chunks(stride))
                .for_each(|(out, row)| out.copy_from_slice(&row[..span.len()]));
        }
        Ok(table)
    }
}
