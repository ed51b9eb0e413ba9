//! Inputs for checks, and comparisons that name the first value which is wrong.

use zekit::primitives::Element;
use zekit::runtime::Buffer;
use zekit_oracles::Random;

use super::check::{Objection, Verdict};

/// Within `±limit`, and exact in f32.
pub fn scattered<T: Element>(seed: u64, count: usize, limit: f64) -> Vec<T> {
    let mut random = Random(seed);
    (0..count).map(|_| T::from_f64(random.within(limit))).collect()
}

pub fn wide<T: Element>(values: &[T]) -> Vec<f64> {
    values.iter().map(|value| value.to_f64()).collect()
}

pub fn contents<T: Element>(buffer: &Buffer) -> zekit::Result<Vec<T>> {
    let mut contents = vec![T::zeroed(); buffer.bytes() / size_of::<T>()];
    buffer.read(0, &mut contents).map(|()| contents)
}

pub fn require(holds: bool, complaint: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(Objection::Wrong(complaint())) }
}

/// All NaNs count as one.
pub fn same_bits<T: Element>(what: &str, found: &[T], expected: &[T]) -> Verdict {
    let is_nan = |value: T| value.to_f64().is_nan();
    each(what, found, expected, |found, expected| {
        let is_same = found.bits() == expected.bits() || is_nan(found) && is_nan(expected);
        (!is_same).then(|| format!("{found:?}, not {expected:?}"))
    })
}

/// Each expected value comes with the error that it allows. NaN and infinities allow none.
pub fn near<T: Element>(
    what: &str,
    found: &[T],
    expected: impl IntoIterator<Item = (f64, f64)>,
) -> Verdict {
    each(what, found, &Vec::from_iter(expected), |found, (expected, error)| {
        let (value, rounded) = (found.to_f64(), T::from_f64(expected).to_f64());
        let is_near = match rounded.is_finite() {
            true => (value - expected).abs() <= error,
            false => value == rounded || value.is_nan() && rounded.is_nan(),
        };
        (!is_near).then(|| format!("{found:?}, not {expected:?} ± {error:.1e}"))
    })
}

fn each<F: Copy, E: Copy>(
    what: &str,
    found: &[F],
    expected: &[E],
    difference: impl Fn(F, E) -> Option<String>,
) -> Verdict {
    let count = expected.len();
    require(found.len() == count, || format!("{what} has {} values, not {count}", found.len()))?;
    let differences = found.iter().zip(expected).map(|(&a, &b)| difference(a, b));
    let mut wrong = differences.enumerate().filter_map(|(at, text)| Some((at, text?)));
    let Some((at, text)) = wrong.next() else { return Ok(()) };
    Err(Objection::Wrong(match count {
        1 => format!("{what} is {text}"),
        _ => format!("{what}[{at}] is {text} ({} of {count} wrong)", 1 + wrong.count()),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrong(text: &str) -> Verdict {
        Err(Objection::Wrong(text.into()))
    }

    #[test]
    fn the_first_difference_is_named_and_all_are_counted() {
        assert_eq!(same_bits("x", &[1.0, f32::NAN], &[1.0, -f32::NAN]), Ok(()));
        assert_eq!(
            same_bits("x", &[1.0_f32, -0.0, 3.0], &[1.0, 0.0, 4.0]),
            wrong("x[1] is -0.0, not 0.0 (2 of 3 wrong)")
        );
        assert_eq!(same_bits::<u32>("x", &[], &[1]), wrong("x has 0 values, not 1"));
    }

    #[test]
    fn no_tolerance_excuses_nan_or_an_infinity() {
        assert_eq!(near("x", &[1.5, f32::INFINITY], [(1.0, 0.5), (1e300, 0.0)]), Ok(()));
        assert_eq!(near("x", &[1.75], [(1.0, 0.5)]), wrong("x is 1.75, not 1.0 ± 5.0e-1"));
        assert!(near("x", &[f64::NAN], [(1.0, f64::INFINITY)]).is_err());
        assert!(near("x", &[1.0], [(f64::INFINITY, f64::INFINITY)]).is_err());
        assert!(near("x", &[1.0], [(f64::NAN, 1.0)]).is_err());
    }
}
