//! An axis that suits its values. The library's own cannot span decades on both sides of zero, nor
//! a range that is empty, a few bits wide or too wide to subtract.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

/// Magnitudes that are more decades apart than this get a log scale.
const LINEAR_DECADES: f64 = 2.5;
/// Measurements below this share of the greatest are hard to tell apart on a linear scale.
const CROWDED: f64 = 0.1;
/// More decades than this are the tails of a peak, which would dwarf it on a log scale.
const MEASURED_DECADES: f64 = 12.0;
/// About the most ticks.
const TICKS: f64 = 8.0;
/// The share of the values' span that is left free at each end.
const PADDING: f64 = 0.04;
/// Values that differ by less than this share are drawn as one.
const RESOLUTION: f64 = 1e-12;

#[derive(Clone, Copy)]
enum Scale {
    Linear,
    /// A log scale on each side of zero, which stands `gap` decades before 10^`least`.
    Log {
        least: f64,
        gap: f64,
    },
}

impl Scale {
    /// A value's position, in units such that two can be subtracted.
    fn place(self, value: f64) -> f64 {
        match self {
            Self::Linear => value / 4.0,
            Self::Log { least, gap } => {
                (value.abs().log10() - least + gap).max(0.0).copysign(value)
            }
        }
    }
}

#[derive(Clone)]
pub struct Axis {
    scale: Scale,
    /// The least and the greatest value.
    values: Range<f64>,
    /// The places of its ends.
    ends: Range<f64>,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// The values must be finite.
    pub fn fitting(values: impl Iterator<Item = f64> + Clone) -> Self {
        let Some((low, high)) = extremes(values.clone()) else {
            return Self { scale: Scale::Linear, values: 0.0..1.0, ends: 0.0..1.0, ticks: vec![] };
        };
        let decades = extremes(values.filter(|&it| it != 0.0).map(|it| it.abs().log10()));
        match decades.filter(|(least, most)| most - least > LINEAR_DECADES) {
            Some((least, most)) => Self::logarithmic(low..high, least, most),
            None => Self::linear(low..high),
        }
    }

    /// As [`fitting`](Self::fitting), but measurements get a log scale only if they are positive and
    /// a linear one would crowd most of them together.
    pub fn of_measurements(values: impl Iterator<Item = f64> + Clone) -> Self {
        let (low, high) = extremes(values.clone()).unwrap_or_default();
        let crowded = values.clone().filter(|&value| value < high * CROWDED).count();
        let decades = high.log10() - low.log10();
        match low > 0.0 && decades < MEASURED_DECADES && 2 * crowded > values.clone().count() {
            true => Self::fitting(values),
            false => Self::linear(low..high),
        }
    }

    /// `count` values from its least to its greatest, evenly spaced in the picture.
    pub fn steps(&self, count: usize) -> impl Iterator<Item = f64> {
        let Range { start, end } = self.values;
        let is_geometric = matches!(self.scale, Scale::Log { .. }) && start > 0.0;
        (0..count).map(move |at| at as f64 / (count - 1) as f64).map(
            move |share| match is_geometric {
                true => start.powf(1.0 - share) * end.powf(share),
                false => start * (1.0 - share) + end * share,
            },
        )
    }

    /// Whether `value` lies between its ends.
    pub fn shows(&self, value: f64) -> bool {
        value.is_finite() && self.ends.contains(&self.scale.place(value))
    }

    pub fn linear(Range { start, end }: Range<f64>) -> Self {
        let size = start.abs().max(end.abs());
        let widening = match size {
            ..1e-300 => 1.0,
            _ if end - start <= size * RESOLUTION => size / 10.0,
            _ => 0.0,
        };
        let (start, end) = ((start - widening).max(f64::MIN), (end + widening).min(f64::MAX));
        let rough = end / TICKS - start / TICKS;
        let exponent = rough.log10().floor();
        let factor = [1.0, 2.0, 5.0].into_iter().find(|&it| decimal(it, exponent) >= rough);
        let factor = factor.unwrap_or(10.0);
        let step = decimal(factor, exponent);
        let counts = (start / step).floor() as i64..=(end / step).ceil() as i64;
        let ticks = counts.map(|count| decimal(count as f64 * factor, exponent));
        let is_plain = (1e-3..1e7).contains(&start.abs().max(end.abs()));
        Self::new(Scale::Linear, start..end, ticks, is_plain)
    }

    fn logarithmic(values: Range<f64>, least: f64, most: f64) -> Self {
        let sides = if values.start < 0.0 && values.end > 0.0 { 2.0 } else { 1.0 };
        let stride = ((most - least) * sides / TICKS).ceil();
        let (first, last) = ((least / stride).floor(), (most / stride).ceil());
        let powers = (first as i32..=last as i32).map(|it| decimal(1.0, f64::from(it) * stride));
        let ticks = powers.filter(|&power| power > 0.0).flat_map(|power| [-power, power]);
        let scale = Scale::Log { least: first * stride, gap: stride };
        Self::new(scale, values, ticks.chain([0.0]), least >= -3.0 && most < 6.0)
    }

    fn new(
        scale: Scale,
        values: Range<f64>,
        ticks: impl Iterator<Item = f64>,
        is_plain: bool,
    ) -> Self {
        let [start, end] = [values.start, values.end].map(|value| scale.place(value));
        let ends = start - (end - start) * PADDING..end + (end - start) * PADDING;
        let label = |tick: f64| match is_plain || tick == 0.0 {
            true => (tick, format!("{tick}")),
            false => (tick, format!("{tick:e}")),
        };
        let ticks = ticks.filter(|&tick| ends.contains(&scale.place(tick))).map(label).collect();
        Self { scale, values, ends, ticks }
    }

    pub fn with_whole_ticks(mut self) -> Self {
        self.ticks.retain(|(tick, _)| tick.fract() == 0.0 && self.values.contains(tick));
        self
    }

    /// What to add to its label.
    pub fn remark(&self) -> &'static str {
        match self.scale {
            Scale::Linear => "",
            Scale::Log { .. } if self.values.start > 0.0 => " (log scale)",
            Scale::Log { .. } => " (symmetric log scale)",
        }
    }

    /// In characters.
    pub fn widest_label(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.len()).max().unwrap_or(0)
    }
}

fn extremes(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// `digits` times 10^`exponent`, rounded once, so that it prints as those digits.
fn decimal(digits: f64, exponent: f64) -> f64 {
    format!("{digits}e{exponent}").parse().expect("both are finite and whole")
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, (first, last): (i32, i32)) -> i32 {
        let share = (self.scale.place(value) - self.ends.start) / (self.ends.end - self.ends.start);
        first + (share * f64::from(last - first)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let wanted = !hint.weight().allow_light_points();
        self.ticks.iter().filter(|_| wanted).map(|&(tick, _)| tick).collect()
    }

    fn range(&self) -> Range<f64> {
        self.values.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|(tick, _)| tick == value);
        tick.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64]) -> String {
        let mut ticks = Axis::fitting(values.iter().copied()).ticks;
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        Vec::from_iter(ticks.into_iter().map(|(_, label)| label)).join(" ")
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(labels(&[0.1, 0.7]), "0.1 0.2 0.3 0.4 0.5 0.6 0.7");
        assert_eq!(labels(&[1.0, 1e4]), "1 10 100 1000 10000");
        assert_eq!(labels(&[1e3, 1.0, -10.0]), "-10 -1 0 1 10 100 1000");
        assert_eq!(labels(&[10.0, 10.0]), "9 9.5 10 10.5 11");
        assert_eq!(labels(&[]), "");
    }

    #[test]
    fn any_finite_values_lie_in_order_on_an_axis_with_a_few_ticks() {
        let sizes =
            [0.0, 5e-324, 1e-300, 1e-9, 1.0, 1.0 + 1e-15, 1.0 + 1e-11, 7e3, 1e300, f64::MAX];
        let values = Vec::from_iter(sizes.into_iter().flat_map(|size| [-size, size]));
        for (&low, &high) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
            let axis = Axis::fitting([low, high].into_iter());
            let [first, last] = [low.min(high), low.max(high)].map(|it| axis.map(&it, (0, 500)));
            assert!(0 <= first && first <= last && last <= 500, "{low:e} {high:e}");
            assert!((2..=12).contains(&axis.ticks.len()), "{low:e} {high:e}: {:?}", axis.ticks);
        }
    }
}
