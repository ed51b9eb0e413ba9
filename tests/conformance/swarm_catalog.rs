//! The catalog's kernels for fireflies and ants, against plain loops in f64.

use std::num::Wrapping;

use zekit_compiler::philox::philox;

use crate::catalog::Everywhere;
use crate::support::Random;

fn numbers(random: &mut Random, count: usize, limit: f64) -> Vec<f32> {
    (0..count).map(|_| random.within(limit) as f32).collect()
}

/// From the position of `own` to that of `other`, and the square of its length.
fn gap(positions: &[f32], dimensions: usize, [own, other]: [usize; 2]) -> (Vec<f64>, f64) {
    let coordinate = |row, at| f64::from(positions[row * dimensions + at]);
    let gap = Vec::from_iter((0..dimensions).map(|at| coordinate(other, at) - coordinate(own, at)));
    let squared = gap.iter().map(|part| part * part).sum();
    (gap, squared)
}

#[test]
fn fireflies_are_drawn_to_the_brighter_ones() {
    let (kernel, mut random) = (Everywhere::load("firefly_attraction"), Random(1));
    for (count, dimensions) in [(1, 1), (259, 2), (67, 30), (35, 129), (5, 1024)] {
        let (beta, gamma) = (0.75, 0.5 / dimensions as f64);
        let positions = numbers(&mut random, count * dimensions, 2.0);
        // There are many ties, and the first neither draws nor is drawn.
        let mut light = Vec::from_iter((0..count).map(|_| random.within(9.0).round() as f32));
        light[0] = f32::NAN;
        let data = [&positions[..], &light, &vec![f32::NAN; positions.len()]];
        let [.., moves] = kernel.run(data, &[count, dimensions], &[beta, gamma]);
        for (own, found) in moves.chunks(dimensions).enumerate() {
            let mut expected = vec![0.0; dimensions];
            for other in (0..count).filter(|&other| light[other] > light[own]) {
                let (gap, squared) = gap(&positions, dimensions, [own, other]);
                let weight = beta * (-gamma * squared).exp();
                expected.iter_mut().zip(gap).for_each(|(sum, part)| *sum += weight * part);
            }
            for (&found, expected) in found.iter().zip(expected) {
                let is_near = (f64::from(found) - expected).abs() < 1e-6 * count as f64;
                assert!(is_near, "{own} of {count} by {dimensions}: {found} is not {expected}");
            }
        }
    }
}

#[test]
fn phases_are_pulled_by_the_flashes_within_the_radius() {
    let (kernel, mut random) = (Everywhere::load("flash_coupling"), Random(2));
    for (count, dimensions, radius) in
        [(1, 1, 1.0), (300, 2, 5.0), (70, 3, 0.0), (70, 3, -5.0), (40, 16, f64::INFINITY)]
    {
        // On a grid, some are exactly at the radius, and some coincide.
        let grid = numbers(&mut random, count * dimensions, 4.0).into_iter().map(f32::round);
        let (positions, phases) = (Vec::from_iter(grid), numbers(&mut random, count, 7.0));
        let flashing = Vec::from_iter((0..count).map(|_| f32::from(random.within(1.0) > 0.0)));
        let data = [&positions[..], &phases, &flashing, &vec![f32::NAN; count]];
        let [.., pulls] = kernel.run(data, &[count, dimensions], &[1.5, 0.125, radius]);
        for (own, &found) in pulls.iter().enumerate() {
            let is_near = |other| gap(&positions, dimensions, [own, other]).1.sqrt() <= radius;
            let seen = (0..count).filter(|&other| flashing[other] == 1.0 && is_near(other));
            let leads = seen.map(|other| f64::from(phases[other]) - f64::from(phases[own]));
            let expected = 1.5 * 0.125 * leads.map(f64::sin).sum::<f64>();
            assert!((f64::from(found) - expected).abs() < 1e-5, "{own}: {found} is not {expected}");
        }
    }
}

#[test]
fn ants_spin_the_wheel_alike_at_any_scale() {
    let (ants, cities, [seed, step], [alpha, beta]) = (300, 23, [5, 9], [1.5, 8.0]);
    let (kernel, mut random) = (Everywhere::load("aco_transition"), Random(3));
    let [pheromone, heuristic] =
        [(); 2].map(|()| Vec::from_iter((0..cities * cities).map(|_| 2.0 + random.within(1.0))));
    let current = Vec::from_iter((0..ants).map(|ant| (ant % cities) as f32));
    let visited = Vec::from_iter((0..ants * cities).map(|_| f32::from(random.within(1.0) > 0.0)));
    // At the other scales, the plain product would be 0 or infinite in f32.
    for scale in [1.0, 1e-6, 1e6] {
        let [trails, hints] = [&pheromone, &heuristic]
            .map(|all| Vec::from_iter(all.iter().map(|x| (x * scale) as f32)));
        let data = [&trails[..], &hints, &current, &visited, &vec![f32::NAN; ants]];
        let [.., next] = kernel.run_with(data, &[ants, cities], &[alpha, beta], &[seed, step]);
        for (ant, &choice) in next.iter().enumerate() {
            let weight = |city: usize| {
                let is_open = visited[ant * cities + city] == 0.0 && city != ant % cities;
                let way = ant % cities * cities + city;
                f64::from(is_open) * pheromone[way].powf(alpha) * heuristic[way].powf(beta)
            };
            let share =
                |end| (0..end).map(weight).sum::<f64>() / (0..cities).map(weight).sum::<f64>();
            let word = philox([0, ant as u32, step, 1].map(Wrapping), [seed, 0].map(Wrapping))[0].0;
            let (mark, choice) = (f64::from(word) / 2_f64.powi(32), choice as usize);
            let slot = share(choice) - 1e-4..share(choice + 1) + 1e-4;
            assert!(weight(choice) > 0.0 && slot.contains(&mark), "ant {ant} at scale {scale}");
        }
    }
}

#[test]
fn ants_choose_an_open_city_whatever_the_weights() {
    const ANTS: usize = 64;
    let kernel = Everywhere::load("aco_transition");
    let choices = |hints: [f32; 4], beta: f64, current: f32, visited: [f32; 4]| {
        let (hints, visited) = (hints.repeat(4), visited.repeat(ANTS));
        let data = [&[1.0; 16][..], &hints, &[current; ANTS], &visited, &[f32::NAN; ANTS]];
        let [.., mut next] = kernel.run_with(data, &[ANTS, 4], &[1.0, beta], &[1, 0]);
        next.sort_by(f32::total_cmp);
        next.dedup();
        next
    };
    let (nowhere, endless) = ([0.0; 4], f32::INFINITY);
    assert_eq!(choices([endless, 1.0, endless, endless], 2.0, 0.0, nowhere), [2.0, 3.0]);
    assert_eq!(choices([0.0; 4], 2.0, 1.0, [0.0, 0.0, 1.0, 0.0]), [0.0, 3.0]);
    assert_eq!(choices([f32::NAN, -1.0, 1e-30, 0.0], 3.0, 3.0, nowhere), [2.0]);
    assert_eq!(choices([0.0, endless, 1.0, 1.0], 0.0, 3.0, nowhere), [0.0, 1.0, 2.0]);
    assert_eq!(choices([1.0; 4], 2.0, 0.0, [0.0, 1.0, 1.0, 1.0]), [-1.0]);
    for lost in [-1.0, 4.0, f32::NAN] {
        assert_eq!(choices([1.0; 4], 2.0, lost, nowhere), [-1.0]);
    }
}
