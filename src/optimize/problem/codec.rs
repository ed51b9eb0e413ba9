//! Between the values that an objective sees and the coordinates that algorithms move.

use zekit_compiler::math::Function;
use zekit_compiler::trace::Float;
use zekit_kernels::optimize::{Scale, Shape, Starts, decode};
use zekit_strategies::{Axis, Grid};

use super::Model;
use crate::optimize::Precision;
use crate::{Error, Result, platform};

/// How far a search goes past an integer's ends, so that they are as likely as its other values.
const MARGIN: f64 = 0.499;

/// A problem's coordinates in one precision.
pub struct Codec<T> {
    shape: Shape,
    /// The kernels' `constants`: the [coding](Shape::coding_length), and perhaps data and starts.
    pub constants: Vec<T>,
    pub starts: Starts,
    /// The fixed coordinates that `T` has no exact value for.
    inexact: Vec<(usize, f64)>,
}

impl<T: Float> Codec<T> {
    /// The coding alone. Bounds are rounded inwards, so that the user's own always hold.
    pub fn new(model: &Model) -> Result<Self> {
        Self::with_room(model, model.shape.coding_length() as usize)
    }

    /// With the starting points, and the data if a kernel will read that.
    pub fn for_kernels(model: &Model) -> Result<Self> {
        let (shape, count) = (model.shape, model.starts().len());
        let (coding, stride) = (shape.coding_length() as usize, shape.stride as usize);
        let data = if model.is_all_formula { model.data_length() } else { 0 };
        let first = (coding + data).next_multiple_of(4);
        let mut codec = Self::with_room(model, first + count * stride)?;
        if model.is_all_formula {
            model.write_data(&mut codec.constants[coding..first])?;
        }
        for (row, point) in model.starts().enumerate() {
            for (at, &value) in point.iter().enumerate() {
                codec.constants[first + row * stride + at] = codec.encode(at, value);
            }
        }
        Ok(Self { starts: Starts { count: count as u32, first: first as u32 }, ..codec })
    }

    fn with_room(model: &Model, length: usize) -> Result<Self> {
        let (shape, precision) = (model.shape, Precision::of::<T>());
        let (mut constants, mut inexact) = (platform::zeros::<T>(length)?, Vec::new());
        for (at, (variable, index, [least, most])) in model.problem.coordinates().enumerate() {
            let rows = coding(precision, variable.scale, [least, most]).map_err(|fault| {
                let (name, precision) = (variable.label(index), precision.name());
                Error::InvalidArgument(format!(
                    "the bounds of `{name}`, {least:?} and {most:?}, {fault} for {precision}"
                ))
            })?;
            let column = constants[at..shape.coding_length() as usize].iter_mut();
            column.step_by(shape.stride as usize).zip(rows).for_each(|(to, row)| *to = T::of(row));
            if least == most && precision.round(least) != least {
                inexact.push((at, least));
            }
        }
        Ok(Self { shape, constants, starts: Starts::default(), inexact })
    }

    fn row(&self, row: usize) -> &[T] {
        &self.constants[row * self.shape.stride as usize..][..self.shape.dimensions as usize]
    }

    /// The search's lower and upper bounds.
    pub fn bounds(&self) -> [&[T]; 2] {
        [self.row(0), self.row(1)]
    }

    fn scale(&self, at: usize) -> f64 {
        if self.shape.is_coded { self.row(4)[at].into() } else { 0.0 }
    }

    /// A coordinate as a strategy sees it, unless it is fixed.
    pub fn axis(&self, at: usize) -> Option<Axis> {
        let [lower, upper] = self.bounds().map(|row| row[at].into());
        let grid = match self.scale(at) {
            1.0 => Grid::Linear,
            3.0 => Grid::Logarithmic,
            _ => Grid::None,
        };
        (lower < upper).then_some(Axis { lower, upper, grid })
    }

    /// The nearest coordinate within the bounds.
    pub fn clamp(&self, at: usize, coordinate: T) -> T {
        coordinate.at_least(self.row(0)[at]).at_most(self.row(1)[at])
    }

    /// The coordinate of a value.
    pub fn encode(&self, at: usize, value: f64) -> T {
        self.clamp(at, T::of(if self.scale(at) >= 2.0 { logarithm(value) } else { value }))
    }

    /// Writes the values of a row of coordinates.
    #[inline(always)]
    pub fn decode(&self, coordinates: &[T], point: &mut [f64]) {
        if !self.shape.is_coded {
            return self.widen(coordinates, point);
        }
        let [least, most, scales] = [2, 3, 4].map(|row| self.row(row));
        for (at, value) in point.iter_mut().enumerate() {
            *value = decode(coordinates[at], [least[at], most[at], scales[at]]).into();
        }
        self.fix(point);
    }

    /// Writes a row of values that a kernel has decoded.
    #[inline(always)]
    pub fn widen(&self, values: &[T], point: &mut [f64]) {
        const BLOCK: usize = 8;
        let widen = |to: &mut [f64; BLOCK], from: &[T; BLOCK]| {
            (0..BLOCK).for_each(|at| to[at] = from[at].into())
        };
        let values = &values[..point.len()];
        // The last block overlaps the one before, as a scalar tail is most of a short row's time.
        if let (Some(to), Some(from)) = (point.last_chunk_mut(), values.last_chunk::<BLOCK>()) {
            widen(to, from);
            for (to, from) in point.as_chunks_mut().0.iter_mut().zip(values.as_chunks::<BLOCK>().0)
            {
                widen(to, from);
            }
        } else {
            point.iter_mut().zip(values).for_each(|(to, &from)| *to = from.into());
        }
        self.fix(point);
    }

    #[inline(always)]
    fn fix(&self, point: &mut [f64]) {
        self.inexact.iter().for_each(|&(at, value)| point[at] = value);
    }
}

/// Ours, so that every machine has the same bits.
fn logarithm(value: f64) -> f64 {
    Function::Log.apply(value, value)
}

/// One coordinate's entry in each row of the coding, or what is wrong with its range.
fn coding(precision: Precision, scale: Scale, range: [f64; 2]) -> Result<[f64; 5], &'static str> {
    let [least, most] = precision.narrow(range[0], range[1])?;
    if scale.is_whole && least < most && least.abs().max(most.abs()) > precision.max_whole() {
        return Err("hold integers that are too large");
    }
    // Neighbouring integers need a few logarithms between theirs.
    if scale.is_whole
        && scale.is_logarithmic
        && least < most
        && 4.0 * precision.epsilon() * most * logarithm(most) > 1.0
    {
        return Err("hold integers that are too large on a log scale");
    }
    let margin = if scale.is_whole && least < most { MARGIN } else { 0.0 };
    let [mut lower, mut upper] =
        if margin > 0.0 { [least - margin, most + margin] } else { [least, most] };
    if scale.is_logarithmic {
        if lower <= 0.0 {
            return Err("are too small");
        }
        [lower, upper] = [lower, upper].map(logarithm);
        // Slightly outwards, so that a coordinate at its end is decoded to the very bound.
        let slack = |end: f64| {
            if least < most { 4.0 * precision.epsilon() * end.abs().max(1.0) } else { 0.0 }
        };
        [lower, upper] = [lower - slack(lower), upper + slack(upper)];
    }
    let [lower, upper] = precision.narrow(lower, upper)?;
    Ok([lower, upper, least, most, scale.number().into()])
}
