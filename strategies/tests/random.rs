//! The random stream has the distributions that it names, and resumes exactly.

use zekit_checkpoint::Archive;
use zekit_compiler::simd::Level;
use zekit_strategies::Random;

const COUNT: usize = 40_001;

/// Checks the shares below some values against those of a table, to four standard errors.
#[track_caller]
fn assert_shares(samples: impl Iterator<Item = f64>, table: &[(f64, f64)]) {
    let samples: Vec<_> = samples.take(COUNT).collect();
    for &(limit, expected) in table {
        let share = samples.iter().filter(|&&sample| sample < limit).count() as f64 / COUNT as f64;
        let error = (expected * (1.0 - expected) / COUNT as f64).sqrt();
        assert!((share - expected).abs() <= 4.0 * error, "{share} are below {limit}");
    }
}

#[test]
fn distributions() {
    use std::iter::repeat_with;
    let mut random = Random::new(0, 0, Level::best());
    let normal = [(-3.0, 0.00135), (-1.0, 0.15866), (0.0, 0.5), (2.0, 0.97725)];
    assert_shares(repeat_with(|| random.uniform()), &[(0.0, 0.0), (0.3, 0.3), (1.0, 1.0)]);
    assert_shares(repeat_with(|| random.below(5) as f64), &[(1.0, 0.2), (4.0, 0.8), (5.0, 1.0)]);
    assert_shares(repeat_with(|| random.cauchy()), &[(-1.0, 0.25), (10.0, 0.96827)]);
    assert_shares(repeat_with(|| random.normal()), &normal);
    let mut filled = vec![f32::NAN; COUNT];
    random.fill_normal(&mut filled);
    assert_shares(filled.into_iter().map(f64::from), &normal);
}

#[test]
fn any_level_resumes_from_any_position() {
    let draw = |random: &mut Random| {
        let (first, mut normals, mut words) = (random.bits(), vec![0.0; 777], [0; 5]);
        random.fill_normal(&mut normals);
        random.fill_words(&mut words);
        (first, normals, words)
    };
    for (level, skipped) in
        Level::available().into_iter().flat_map(|level| [(level, 1), (level, 2)])
    {
        let (mut random, mut archive) = (Random::new(7, 1, Level::Baseline), Archive::new("test"));
        (0..skipped).for_each(|_| _ = random.bits());
        random.exchange(&mut archive).unwrap();
        let (mut restored, bytes) = (Random::new(7, 1, level), archive.to_bytes().unwrap());
        restored.exchange(&mut Archive::from_bytes("test", &bytes).unwrap()).unwrap();
        assert_eq!(draw(&mut restored), draw(&mut random));
    }
    let [first, second] = [0, 1].map(|stream| draw(&mut Random::new(7, stream, Level::best())));
    assert_ne!(first, second);
}
