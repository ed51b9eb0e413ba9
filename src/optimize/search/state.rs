//! A rule's population in a checkpoint, the same for every device and schedule.

use zekit_checkpoint::{Archive, Damage};
use zekit_compiler::trace::Float;
use zekit_kernels::optimize::{Shape, Standing};

use super::Method;
use crate::optimize::problem::Codec;
use crate::{Result, platform};

/// A population that has finished at least one round.
pub struct State<'a, T: Float> {
    /// Every individual's rows.
    pub points: &'a mut [T],
    /// The standings before the round that is under way.
    pub before: &'a mut [Standing<T>],
    /// The standings after it, for the individuals that are through it.
    pub after: &'a mut [Standing<T>],
    pub is_through: &'a mut [bool],
}

impl<T: Float> State<'_, T> {
    pub fn exchange(
        &mut self,
        archive: &mut Archive,
        shape: Shape,
        method: Method,
        codec: &Codec<T>,
    ) -> Result<()> {
        let (dimensions, stride) = (shape.dimensions as usize, shape.stride as usize);
        let mut packed = platform::zeros::<T>(self.points.len() / stride * dimensions)?;
        for (to, from) in packed.chunks_mut(dimensions).zip(self.points.chunks(stride)) {
            to.copy_from_slice(&from[..dimensions]);
        }
        exchange_floats(archive, "rows", &mut packed)?;
        if archive.is_restoring() {
            for (to, from) in self.points.chunks_mut(stride).zip(packed.chunks(dimensions)) {
                from.iter().enumerate().for_each(|(at, &from)| to[at] = codec.clamp(at, from));
            }
        }
        archive.array("is_through", self.is_through)?;
        let (everybody, through) = (0..self.before.len(), |&at: &usize| self.is_through[at]);
        archive.within("before", |archive| {
            standings(archive, method, self.before, everybody.clone())
        })?;
        archive.within("after", |archive| {
            standings(archive, method, self.after, everybody.filter(through))
        })
    }

    /// The best standing before the round, and the best of those that are through it.
    pub fn leaders(&self) -> [Standing<T>; 2] {
        let through =
            self.after.iter().zip(&*self.is_through).filter(|(_, is_through)| **is_through);
        let better = |best: Standing<T>, &other: &Standing<T>| best.better(other);
        [
            self.before.iter().fold(Standing::last(), better),
            through.map(|(it, _)| it).fold(Standing::last(), better),
        ]
    }
}

pub fn exchange_floats<T: Float>(
    archive: &mut Archive,
    name: &str,
    all: &mut [T],
) -> Result<(), Damage> {
    match T::IS_DOUBLE {
        true => archive.array::<f64>(name, bytemuck::cast_slice_mut(all)),
        false => archive.array::<f32>(name, bytemuck::cast_slice_mut(all)),
    }
}

fn standings<T: Float>(
    archive: &mut Archive,
    method: Method,
    all: &mut [Standing<T>],
    individuals: impl Iterator<Item = usize> + Clone,
) -> Result<()> {
    let encoded = || individuals.clone().map(|at| all[at].encode());
    let mut ranks = platform::collected(encoded().map(|(rank, _)| rank))?;
    let mut tags = platform::collected(encoded().map(|(_, tag)| tag))?;
    archive.array("ranks", &mut ranks)?;
    archive.array("tags", &mut tags)?;
    for ((at, rank), tag) in individuals.zip(ranks).zip(tags) {
        archive.require("tags", (method.is_possible)(at as u32, tag))?;
        all[at] = Standing::decode(rank, tag);
    }
    Ok(())
}
