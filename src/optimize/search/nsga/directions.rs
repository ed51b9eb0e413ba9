//! NSGA-III's reference directions: the lattice of Das and Dennis (1998), and where that has only
//! points on the simplex's faces, a second one inside it.

use crate::{Result, platform};

/// Points in the lattice of a simplex whose edges have so many divisions, or a number above `most`.
fn size(objectives: usize, divisions: usize, most: usize) -> usize {
    (1..objectives)
        .try_fold(1, |size, k| Some(size * (divisions + k) / k).filter(|&size| size <= most))
        .unwrap_or(most + 1)
}

/// The divisions of each layer, for at most `most` directions, which must cover the axes.
fn layers(objectives: usize, most: usize) -> Vec<usize> {
    let finest =
        |most| (1..=most).take_while(|&divisions| size(objectives, divisions, most) <= most).last();
    let outer = if objectives == 1 { 1 } else { finest(most).expect("the axes fit") };
    let inner =
        (outer < objectives).then(|| finest(most - size(objectives, outer, most))).flatten();
    [outer].into_iter().chain(inner).collect()
}

/// How many directions a population of `most` gets.
pub fn count(objectives: usize, most: usize) -> usize {
    layers(objectives, most).into_iter().map(|divisions| size(objectives, divisions, most)).sum()
}

/// Those directions, as rows of unit length.
pub fn directions(objectives: usize, most: usize) -> Result<Vec<f64>> {
    let mut all = platform::zeros(count(objectives, most) * objectives)?;
    let mut rows = all.chunks_mut(objectives);
    for (divisions, share) in layers(objectives, most).into_iter().zip([1.0, 0.5]) {
        let mut parts = vec![0; objectives];
        parts[0] = divisions;
        for row in rows.by_ref().take(size(objectives, divisions, most)) {
            for (to, &part) in row.iter_mut().zip(&parts) {
                *to = share * part as f64 / divisions as f64 + (1.0 - share) / objectives as f64;
            }
            let length = row.iter().map(|x| x * x).sum::<f64>().sqrt();
            row.iter_mut().for_each(|x| *x /= length);
            // The next way to share out the divisions.
            if let Some(first) = parts[..objectives - 1].iter().position(|&part| part > 0) {
                parts[0] = std::mem::take(&mut parts[first]) - 1;
                parts[first + 1] += 1;
            }
        }
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    #[test]
    fn the_papers_sets_have_their_sizes_and_no_direction_twice() {
        for (objectives, size) in [(2, 100), (3, 91), (5, 210), (8, 156), (10, 275), (15, 135)] {
            let all = super::directions(objectives, size + usize::from(objectives > 2)).unwrap();
            let distinct: HashSet<_> =
                all.chunks(objectives).map(|row| format!("{row:.9?}")).collect();
            assert_eq!((all.len(), distinct.len()), (size * objectives, size));
        }
    }
}
