//! Philox4x32-10 against the known answers that its authors publish with Random123, and
//! the real numbers that are made of its words.

use std::num::Wrapping;
use std::path::PathBuf;
use std::{env, fs};

use zekit_compiler::philox::{normal, per_call, philox, uniform};
use zekit_compiler::trace::Float;

#[test]
#[ignore = "needs ZEKIT_TEST_DATA"]
fn known_answers() {
    let data = PathBuf::from(env::var_os("ZEKIT_TEST_DATA").expect("ZEKIT_TEST_DATA is set"));
    for name in ["philox4x32_10_kat.txt", "philox4x32_10_old_kat.txt"] {
        let text = fs::read_to_string(data.join("philox").join(name)).expect(name);
        assert!(text.lines().count() >= 3, "{name} has too few cases");
        for line in text.lines() {
            let words: Vec<_> = line
                .strip_prefix("philox4x32 10 ")
                .expect(line)
                .split_whitespace()
                .map(|word| Wrapping(u32::from_str_radix(word, 16).expect(line)))
                .collect();
            let [a, b, c, d, key0, key1, ref expected @ ..] = words[..] else {
                panic!("{name}: too few words in {line}");
            };
            assert_eq!(philox([a, b, c, d], [key0, key1]), expected, "{line}");
        }
    }
}

fn draws<T: Float>(draw: fn([Wrapping<u32>; 4]) -> [T; 4], calls: u32) -> Vec<f64> {
    let call = |call| draw(philox([call, 0, 0, 0].map(Wrapping), [7, 0].map(Wrapping)));
    (0..calls).flat_map(|at| call(at).into_iter().take(per_call::<T>())).map(T::into).collect()
}

#[test]
fn extreme_words_stay_in_range() {
    fn check<T: Float>(greatest_uniform: f64, widest_normal: f64) {
        let mut widest = 0.0_f64;
        for pattern in 0..16 {
            let words =
                [1, 2, 4, 8].map(|bit| Wrapping(if pattern & bit == 0 { 0 } else { u32::MAX }));
            assert!(
                uniform::<T>(words).iter().all(|&x| (0.0..=greatest_uniform).contains(&x.into()))
            );
            for x in normal::<T>(words).map(T::into) {
                assert!(f64::is_finite(x));
                widest = widest.max(f64::abs(x));
            }
        }
        assert_eq!(uniform::<T>([Wrapping(u32::MAX); 4])[0].into(), greatest_uniform);
        assert!((widest_normal - 0.1..widest_normal).contains(&widest), "{widest}");
    }
    check::<f32>(1.0 - 2_f64.powi(-24), 6.7);
    check::<f64>(1.0 - 2_f64.powi(-53), 8.6);
}

#[test]
fn draws_have_the_moments_of_their_distribution() {
    fn check(draws: &[f64], moments: [f64; 8]) {
        let count = draws.len() as f64;
        for power in 1..=4 {
            let found = draws.iter().map(|x| x.powi(power as i32)).sum::<f64>() / count;
            let (mean, square) = (moments[power - 1], moments[2 * power - 1]);
            let error = ((square - mean * mean) / count).sqrt();
            assert!((found - mean).abs() < 4.0 * error, "moment {power} is {found}");
        }
        let (mean, variance) = (moments[0], moments[1] - moments[0] * moments[0]);
        for lag in 1..4 {
            let products = draws.iter().zip(&draws[lag..]).map(|(x, y)| (x - mean) * (y - mean));
            let correlation = products.sum::<f64>() / count / variance;
            assert!(correlation.abs() < 4.0 / count.sqrt(), "lag {lag}: {correlation}");
        }
    }
    let flat = std::array::from_fn(|place| 1.0 / (place + 2) as f64);
    let bell = [0.0, 1.0, 0.0, 3.0, 0.0, 15.0, 0.0, 105.0];
    check(&draws::<f32>(uniform, 20_000), flat);
    check(&draws::<f64>(uniform, 40_000), flat);
    check(&draws::<f32>(normal, 20_000), bell);
    check(&draws::<f64>(normal, 40_000), bell);
}
