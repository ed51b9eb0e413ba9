//! Dominance, crowding and hypervolume, of rows that are all minimised.

use zekit_compiler::trace::Float;

/// What dominance says of each point.
#[derive(Debug, PartialEq)]
pub struct Answers {
    /// Its front, from 0.
    pub ranks: Vec<u32>,
    /// How many dominate it.
    pub counts: Vec<u32>,
    /// 1 if none does.
    pub optimal: Vec<u32>,
    /// 1 if none does, and no earlier point equals it.
    pub first: Vec<u32>,
}

/// Whether `a` is no worse in every objective, and better in one.
pub fn dominates(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a <= b) && a != b
}

/// By Deb's fast non-dominated sort.
pub fn answers(points: &[f64], width: usize) -> Answers {
    let rows: Vec<_> = points.chunks(width).collect();
    let all = || 0..rows.len();
    let beaten: Vec<Vec<_>> =
        rows.iter().map(|a| all().filter(|&b| dominates(a, rows[b])).collect()).collect();
    let mut counts = vec![0; rows.len()];
    beaten.iter().flatten().for_each(|&point| counts[point] += 1);
    let (mut left, mut ranks) = (counts.clone(), vec![0; rows.len()]);
    let mut front: Vec<_> = all().filter(|&point| counts[point] == 0).collect();
    while !front.is_empty() {
        for winner in std::mem::take(&mut front) {
            for &loser in &beaten[winner] {
                left[loser] -= 1;
                if left[loser] == 0 {
                    ranks[loser] = ranks[winner] + 1;
                    front.push(loser);
                }
            }
        }
    }
    let is_first = |point: usize| counts[point] == 0 && !rows[..point].contains(&rows[point]);
    let first = all().map(|point| u32::from(is_first(point))).collect();
    Answers { optimal: counts.iter().map(|&it| u32::from(it == 0)).collect(), first, ranks, counts }
}

/// Crowding distances, for ranges that do not overflow.
pub fn crowding<T: Float>(points: &[f64], width: usize, ranks: &[u32]) -> Vec<T> {
    let (mut distances, infinity) = (vec![T::of(0.0); ranks.len()], T::of(f64::INFINITY));
    let mut members: Vec<_> = (0..ranks.len()).collect();
    members.sort_by_key(|&point| ranks[point]);
    for front in members.chunk_by(|&a, &b| ranks[a] == ranks[b]) {
        for objective in 0..width {
            let value = |point: usize| T::of(points[point * width + objective]);
            let mut order = front.to_vec();
            order.sort_by(|&a, &b| value(a).partial_cmp(&value(b)).unwrap());
            let last = order.len() - 1;
            let range = value(order[last]) - value(order[0]);
            for (place, &point) in order.iter().enumerate() {
                let share = match place {
                    _ if last < 2 => infinity,
                    _ if range == T::of(0.0) => T::of(0.0),
                    _ if place == 0 || place == last => infinity,
                    _ => (value(order[place + 1]) - value(order[place - 1])) / range,
                };
                distances[point] = distances[point] + share;
            }
        }
    }
    distances
}

/// The hypervolume and each contribution, by visiting every cell of the points' grid.
pub fn by_cells(points: &[Vec<f64>], reference: &[f64]) -> (f64, Vec<f64>) {
    let edges = |(at, &limit): (usize, &f64)| {
        let mut edges: Vec<_> = points.iter().map(|it| it[at].min(limit)).chain([limit]).collect();
        edges.sort_by(f64::total_cmp);
        edges.dedup();
        edges
    };
    let edges: Vec<_> = reference.iter().enumerate().map(edges).collect();
    let (mut volume, mut contributions) = (0.0, vec![0.0; points.len()]);
    for mut cell in 0..edges.iter().map(|edges| edges.len() - 1).product() {
        let (mut size, mut owners) = (1.0, Vec::from_iter(0..points.len()));
        for (objective, edges) in edges.iter().enumerate() {
            let at = cell % (edges.len() - 1);
            cell /= edges.len() - 1;
            size *= edges[at + 1] - edges[at];
            owners.retain(|&row| points[row][objective] <= edges[at]);
        }
        if !owners.is_empty() {
            volume += size;
        }
        if let [owner] = owners[..] {
            contributions[owner] += size;
        }
    }
    (volume, contributions)
}
