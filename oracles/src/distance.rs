//! Distances, and the errors that the manual allows.

use zekit_compiler::trace::Float;
use zekit_kernels::distance::Metric;

/// A sum with the error of each addition carried along, so that it can judge f64 too.
fn sum(terms: impl Iterator<Item = f64>) -> f64 {
    let (mut total, mut lost) = (0.0, 0.0);
    for term in terms {
        let next: f64 = total + term;
        lost += (total - (next - (next - total))) + (term - (next - total));
        total = next;
    }
    if total.is_finite() { total + lost } else { total }
}

fn norm(x: &[f64]) -> f64 {
    let largest = x.iter().fold(f64::MIN_POSITIVE, |largest, x| largest.max(x.abs()));
    let scale = largest.min(1e300).log2().floor().exp2();
    sum(x.iter().map(|x| (x / scale).powi(2))).sqrt() * scale
}

/// The distance, and how far from it a result in `T` may be.
pub fn expected<T: Float>(metric: Metric, a: &[T], b: &[T]) -> (f64, f64) {
    let [a, b] = [a, b].map(|point| Vec::from_iter(point.iter().map(|&x| x.into())));
    let pairs = || a.iter().copied().zip(b.iter().copied());
    let unit = if T::IS_DOUBLE { f64::EPSILON } else { f32::EPSILON.into() } / 2.0;
    let bound = (a.len().min(128) + a.len() / 128 + 10) as f64 * unit;
    let relative = |value: f64| (value, bound * value);
    let (value, error) = match metric {
        Metric::Euclidean => {
            relative(norm(&Vec::from_iter(pairs().map(|(a, b): (f64, f64)| a - b))))
        }
        Metric::SquaredEuclidean => relative(sum(pairs().map(|(a, b)| (a - b).powi(2)))),
        Metric::Manhattan => relative(sum(pairs().map(|(a, b)| (a - b).abs()))),
        Metric::Dot => {
            (sum(pairs().map(|(a, b)| a * b)), bound * sum(pairs().map(|(a, b)| (a * b).abs())))
        }
        Metric::Cosine => {
            let norms = [norm(&a), norm(&b)];
            let value = sum(pairs().map(|(a, b)| (a / norms[0] - b / norms[1]).powi(2))) / 2.0;
            // In f64 this loop rounds the directions too.
            let turning = if T::IS_DOUBLE { 6.0 } else { 3.0 } * unit * value.sqrt();
            (value, 2.0 * bound * value + turning + bound * bound)
        }
    };
    let least = if T::IS_DOUBLE { f64::from_bits(1) } else { f32::from_bits(1).into() };
    (value, error + least)
}
