//! Multiply-adds in a row, each onto the one before, in one loop that stores only the last.

use super::arithmetic::Lanes;
use super::frame::{CHUNK, Step};
use super::registers::Register;
use crate::ir::{Type, ValueId};
use crate::number::Real;

/// The most multiply-adds in one step.
pub const LONGEST: usize = 4;

/// A sum of products, which the operation after it may extend.
pub struct Chain {
    pub result: ValueId,
    /// What the first product is added to.
    pub start: Register,
    pub products: Vec<[Register; 2]>,
}

impl Chain {
    pub fn step(&self, lanes: Lanes, ty: Type, to: Register) -> Step {
        match ty {
            Type::F32 => self.of_reals::<f32>(lanes, to),
            _ => self.of_reals::<f64>(lanes, to),
        }
    }

    fn of_reals<R: bytemuck::Pod + Real>(&self, lanes: Lanes, to: Register) -> Step {
        match self.products.len() {
            2 => self.unrolled::<R, 2>(lanes, to),
            3 => self.unrolled::<R, 3>(lanes, to),
            _ => self.unrolled::<R, LONGEST>(lanes, to),
        }
    }

    fn unrolled<R: bytemuck::Pod + Real, const N: usize>(
        &self,
        lanes: Lanes,
        to: Register,
    ) -> Step {
        let (start, products) =
            (self.start, std::array::from_fn::<_, N, _>(|at| self.products[at]));
        lanes.step(
            #[inline(always)]
            move |file| {
                for chunk in 0..lanes.chunks {
                    let mut sum: [R; CHUNK] = file.read(start, chunk);
                    for [a, b] in products {
                        let (a, b): ([R; CHUNK], [R; CHUNK]) =
                            (file.read(a, chunk), file.read(b, chunk));
                        for i in 0..CHUNK {
                            sum[i] = a[i].fma(b[i], sum[i]);
                        }
                    }
                    file.write(to, chunk, sum);
                }
            },
        )
    }
}
