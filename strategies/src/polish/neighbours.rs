//! A compass search over the integer coordinates, whose strides double while they succeed.

use zekit_checkpoint::{Archive, Damage};

use crate::Space;
use crate::candidate::{Candidate, Row, append};

pub(super) struct Neighbours {
    /// For each axis, how many steps of its grid away the neighbours are.
    strides: Vec<f64>,
    /// The centre, with every coordinate changed that gave a better neighbour.
    pub combined: Vec<f64>,
    /// The first axis that is yet to be polled.
    cursor: usize,
    /// Whether any stride of this poll was above 1.
    pub was_coarse: bool,
}

impl Neighbours {
    pub fn new(space: &Space) -> Self {
        let n = space.dimensions();
        Self { strides: vec![1.0; n], combined: vec![0.0; n], cursor: 0, was_coarse: false }
    }

    pub fn reset(&mut self) {
        self.strides.fill(1.0);
        self.cursor = 0;
    }

    fn pending<'a>(&self, space: &'a Space) -> impl Iterator<Item = usize> + use<'a> {
        (self.cursor..space.dimensions()).filter(|&index| !space.axes[index].is_continuous())
    }

    /// The one or two values beside a coordinate.
    fn beside(&self, space: &Space, index: usize, value: f64) -> impl Iterator<Item = f64> + use<> {
        let (axis, stride) = (space.axes[index], self.strides[index]);
        let [down, up] = [-stride, stride].map(|steps| axis.snap(axis.step(value, steps)));
        let here = axis.snap(value);
        [(down != here).then_some(down), (up != here || down == here).then_some(up)]
            .into_iter()
            .flatten()
    }

    pub fn propose(&self, space: &Space, point: &[f64], points: &mut Vec<f64>) {
        for index in self.pending(space).take(space.batch_rows() / 2) {
            for value in self.beside(space, index, point[index]) {
                append(points, point)[index] = value;
            }
        }
    }

    /// Learns from neighbours of `centre`, and says whether every axis has now been polled.
    pub fn select<'a>(
        &mut self,
        space: &Space,
        centre: &Candidate,
        rows: impl Iterator<Item = Row<'a>>,
    ) -> bool {
        if self.cursor == 0 {
            self.combined.copy_from_slice(&centre.point);
            self.was_coarse = false;
        }
        let mut rows = rows.peekable();
        for index in self.pending(space) {
            if rows.peek().is_none() {
                self.cursor = index;
                return false;
            }
            let mut best = centre.score;
            for row in rows.by_ref().take(self.beside(space, index, centre.point[index]).count()) {
                if row.score.beats(best) {
                    (best, self.combined[index]) = (row.score, row.point[index]);
                }
            }
            let stride = &mut self.strides[index];
            self.was_coarse |= *stride > 1.0;
            *stride =
                if best.beats(centre.score) { 2.0 * *stride } else { (0.25 * *stride).ceil() };
        }
        self.cursor = 0;
        true
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.within("neighbours", |archive| {
            archive.array_in("strides", &mut self.strides, 1.0..)?;
            archive.array("combined", &mut self.combined)?;
            archive.number_in("cursor", &mut self.cursor, ..self.strides.len())?;
            archive.flag("was_coarse", &mut self.was_coarse)
        })
    }
}
