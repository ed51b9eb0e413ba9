//! Pheromone on the candidate edges, kept between a greatest and a least amount.

use zekit_compiler::math::Function;

use super::atlas::Atlas;

/// The most candidates of a city.
pub const MAX_CANDIDATES: u32 = 64;
/// So that the weights of a city's candidates add up within a word.
const MAX_WEIGHT: f32 = (1 << 25) as f32;

/// How ants weigh their choices. The greatest amount of pheromone is 1.
#[derive(Clone, Copy, Debug)]
pub struct Habits {
    /// The power of pheromone.
    pub alpha: f32,
    /// The power of nearness.
    pub beta: f32,
    /// The share of pheromone that is lost in a generation.
    pub evaporation: f32,
    /// The least amount.
    pub least: f32,
}

/// What a generation leaves for the next.
pub struct Trails {
    habits: Habits,
    pheromone: Vec<f32>,
    /// The weight of each candidate under the most pheromone.
    appeal: Vec<f32>,
    weights: Vec<u32>,
    guide: Vec<u32>,
}

impl Trails {
    /// Trails that are [level](Self::level), and a guide that takes the cities in order.
    pub fn new(atlas: &Atlas, habits: Habits) -> Self {
        let mut appeal = Vec::new();
        for row in atlas.candidates.as_chunks::<2>().0.chunks(atlas.width.max(1) as usize) {
            // A city that coincides with this one counts as the nearest that does not.
            let nearest = row.iter().map(|&[_, cost]| cost).find(|&cost| cost > 0).unwrap_or(1);
            let nearness = row.iter().map(|&[_, cost]| nearest as f32 / cost.max(nearest) as f32);
            appeal.extend(nearness.map(|it| MAX_WEIGHT * Function::Pow.apply(it, habits.beta)));
        }
        let (pheromone, weights) = (vec![0.0; appeal.len()], vec![0; appeal.len()]);
        let guide = (0..atlas.cities).chain(0..atlas.cities).collect();
        let mut trails = Self { habits, pheromone, appeal, weights, guide };
        trails.level();
        trails
    }

    /// The weight of each candidate in an ant's roulette, which is never 0.
    pub fn weights(&self) -> &[u32] {
        &self.weights
    }

    /// The last tour that laid pheromone, and then the place of each city in it.
    pub fn guide(&self) -> &[u32] {
        &self.guide
    }

    /// Gives every edge the most pheromone.
    pub fn level(&mut self) {
        self.pheromone.fill(1.0);
        self.weigh();
    }

    /// Evaporates pheromone, lays more along `tour`, and makes that the guide.
    pub fn lay(&mut self, atlas: &Atlas, tour: &[u32]) {
        let (Habits { evaporation, least, .. }, width) = (self.habits, atlas.width as usize);
        let (order, places) = self.guide.split_at_mut(tour.len());
        order.copy_from_slice(tour);
        let mut before = tour[tour.len() - 1];
        for (place, &city) in tour.iter().enumerate() {
            places[city as usize] = place as u32;
            let after = *tour.get(place + 1).unwrap_or(&tour[0]);
            let other = if atlas.shape.is_symmetric { before } else { after };
            let row = city as usize * width;
            let candidates = &atlas.candidates.as_chunks::<2>().0[row..][..width];
            for (amount, &[to, _]) in self.pheromone[row..][..width].iter_mut().zip(candidates) {
                let laid = if to == after || to == other { evaporation } else { 0.0 };
                *amount = (*amount * (1.0 - evaporation) + laid).clamp(least, 1.0);
            }
            before = city;
        }
        self.weigh();
    }

    fn weigh(&mut self) {
        let alpha = self.habits.alpha;
        let edges = self.weights.iter_mut().zip(self.pheromone.iter().zip(&self.appeal));
        for (weight, (&amount, &appeal)) in edges {
            let scent = if alpha == 1.0 { amount } else { Function::Pow.apply(amount, alpha) };
            *weight = (scent * appeal) as u32 + 1;
        }
    }
}
