//! Units in which the cube of a distance neither overflows nor underflows.
//!
//! Lengths and masses are multiplied by powers of two, which rounds nothing. The heaviest mass
//! becomes about 1, and the largest coordinate as large as it can be while the lightest body still
//! pulls across the whole system. The softening is then at least so large that its inverse cube is
//! finite. Coincident bodies therefore add a finite number times zero, and no pair needs a test.
//!
//! That least softening would falsify a pair that is very close. Only a tiny coordinate can be so
//! close to another, so such pairs are looked for only if the survey met one. They give NaN.
//!
//! Exponents are words that wrap, and so stand for signed numbers.

use zekit_compiler::number::{Integer, Mask, Number, Real};
use zekit_compiler::trace::Float;

use super::Law;

#[inline(always)]
const fn fraction_bits<R: Real>() -> usize {
    if R::IS_DOUBLE { 52 } else { 23 }
}

/// The exponent field of 1.
#[inline(always)]
const fn bias<R: Real>() -> u64 {
    if R::IS_DOUBLE { 1023 } else { 127 }
}

/// The largest power of two whose inverse is normal too.
#[inline(always)]
const fn limit<R: Real>() -> u64 {
    bias::<R>() - 1
}

#[inline(always)]
fn word<R: Real>(value: u64) -> R::Word {
    R::Word::of(value)
}

/// The biased exponent of `x`: 0 for zero and subnormals, and all ones if `x` is not finite.
#[inline(always)]
pub(super) fn exponent_field<R: Real>(x: R) -> R::Word {
    R::low_word(x.to_bits() >> fraction_bits::<R>()) & word::<R>(2 * bias::<R>() + 1)
}

/// The leading bits of `x` after its sign, which are 0 only if `x` is.
#[inline(always)]
fn magnitude<R: Real>(x: R) -> R::Word {
    let low = R::low_word(x.to_bits());
    match R::IS_DOUBLE {
        true => R::low_word(x.to_bits() >> 32) << 1 | low.at_most(word::<R>(1)),
        false => low << 1,
    }
}

#[inline(always)]
fn from_field<R: Real>(field: R::Word) -> R {
    R::from_bits(R::widen(field) << fraction_bits::<R>())
}

/// `x / 2^e` and `e`, for the `e` that takes numbers with this exponent field to about 1.
#[inline(always)]
pub(super) fn normalized<R: Real>(x: R, field: R::Word) -> (R, R::Word) {
    let field = field.at_most(word::<R>(2 * bias::<R>() - 1));
    (x * from_field(word::<R>(2 * bias::<R>()) - field), field - word::<R>(bias::<R>()))
}

/// The exponents of some bodies. Each part is a maximum, so the order of combining is free.
#[derive(Clone, Copy, Debug)]
pub struct Survey<R: Real> {
    /// The fields of the largest coordinate and of the heaviest mass, that of the
    /// lightest mass that is not zero, counted down from all ones; and minus the least [`magnitude`] of
    /// a coordinate that is not zero.
    pub(super) maxima: [R::Word; 4],
}

impl<R: Real> Survey<R> {
    /// Of no body.
    #[inline(always)]
    pub fn empty() -> Self {
        Self { maxima: [word::<R>(0); 4] }
    }

    /// With one more coordinate.
    #[inline(always)]
    pub fn with_coordinate(self, coordinate: R) -> Self {
        let [extent, heaviest, lightness, fineness] = self.maxima;
        let fineness = fineness.at_least(word::<R>(0) - magnitude(coordinate));
        Self {
            maxima: [extent.at_least(exponent_field(coordinate)), heaviest, lightness, fineness],
        }
    }

    /// With one more mass.
    #[inline(always)]
    pub fn with_mass(self, mass: R) -> Self {
        let ([extent, heaviest, lightness, fineness], field) = (self.maxima, exponent_field(mass));
        let (word, top) = (word::<R>, 2 * bias::<R>() + 1);
        let subnormal = word(top + fraction_bits::<R>() as u64);
        let least = R::Word::select(mass.equals(R::of(0.0)), word(0), subnormal);
        let own = R::Word::select(field.equals(word(0)), least, word(top) - field);
        Self { maxima: [extent, heaviest.at_least(field), lightness.at_least(own), fineness] }
    }
}

/// A law's parameters.
#[derive(Clone, Copy, Debug)]
pub struct Field<R: Real> {
    /// The law.
    pub law: Law,
    /// The constant is this times two to the `exponent`, so it may be outside the range of `R`.
    pub mantissa: R,
    /// See `mantissa`.
    pub exponent: R::Word,
    /// Plummer's softening length.
    pub softening: R,
}

impl<R: Real> Field<R> {
    /// With a constant that `R` holds.
    pub fn new(law: Law, constant: R, softening: R) -> Self {
        let (mantissa, exponent) = normalized(constant, exponent_field(constant));
        Self { law, mantissa, exponent, softening }
    }
}

impl Field<f64> {
    /// The same in another precision.
    pub fn rounded<T: Float>(self) -> Field<T> {
        let Self { law, mantissa, exponent, softening } = self;
        Field { law, mantissa: T::of(mantissa), exponent, softening: T::of(softening) }
    }
}

/// The way into working units, and back.
#[derive(Clone, Copy, Debug)]
pub struct Scale<R: Real> {
    /// What lengths are multiplied by.
    pub length: R,
    /// What masses are multiplied by.
    pub mass: R,
    /// The square of the softening, in working units. It is at least [`Self::floor`].
    pub softening: R,
    /// The exponent of `length`.
    pub(super) stretch: R::Word,
    /// The exponent of the unit of mass.
    weight: R::Word,
    /// Whether all is finite, and the masses are within the range.
    is_valid: R::Mask,
    /// Whether `softening` is the floor, and not the caller's.
    is_floored: R::Mask,
    /// The exponent field of the least gap between bodies, in working units, that is accurate.
    resolution: R::Word,
    field: Field<R>,
}

impl<R: Real> Scale<R> {
    /// The least square of a softening. A pair whose `s^2` is no more is coincident.
    #[inline(always)]
    pub fn floor() -> R {
        from_field(word::<R>(bias::<R>() - 2 * (limit::<R>() / 3 - 1)))
    }

    /// For the bodies that were surveyed.
    #[inline(always)]
    pub fn new(survey: Survey<R>, field: Field<R>) -> Self {
        let (word, bias, limit) = (word::<R>, bias::<R>(), limit::<R>());
        let [extent, heaviest, lightness, _] = survey.with_coordinate(field.softening).maxima;
        let (top, widest) = (word(2 * bias + 1), word(limit - 12));
        let true_range = (heaviest + lightness).at_least(top) - top;
        let mass_range = true_range.at_most(widest);
        // No `s` is above 8 times two to the exponent of the largest coordinate.
        let reach = (word(limit) - mass_range) / word(3) - word(3);
        let length_field = (word(2 * bias) + reach - extent).at_most(word(2 * bias));
        let length = from_field::<R>(length_field);
        let (mass, weight) = normalized(R::of(1.0), heaviest);
        let softening = field.softening * length;
        let is_floored = (softening * softening).is_at_most(Self::floor());
        // The floor is lost in the rounding of this gap's square.
        let clear = bias - (limit / 3 - 1) + fraction_bits::<R>() as u64 / 2;
        Self {
            length,
            mass,
            softening: (softening * softening).at_least(Self::floor()),
            stretch: length_field - word(bias),
            weight,
            is_valid: extent.at_least(heaviest).is_at_most(word(2 * bias))
                & true_range.is_at_most(widest),
            is_floored,
            resolution: R::Word::select(is_floored, word(clear), word(1)),
            field,
        }
    }

    /// Whether some surveyed body has so tiny a coordinate that it [may blur](Self::blurs).
    #[inline(always)]
    pub(super) fn may_blur(&self, survey: Survey<R>) -> R::Mask {
        let least = !survey.maxima[3] >> if R::IS_DOUBLE { 21 } else { 24 };
        let ulp = word::<R>(fraction_bits::<R>() as u64);
        let tiny = self.resolution + ulp + word::<R>(bias::<R>());
        self.is_valid & (least + exponent_field(self.length)).is_below(tiny)
    }

    /// Whether the caller's softening is too faint for these units, though it is not zero.
    #[inline(always)]
    pub(super) fn is_faint(&self) -> R::Mask {
        self.is_valid & self.is_floored & self.field.softening.is_above(R::of(0.0))
    }

    /// Whether two positions, in the caller's units, are too close for working units. Equal ones
    /// are only if `even_equal`.
    #[inline(always)]
    pub(super) fn blurs(&self, from: &[R], to: &[R], even_equal: R::Mask) -> R::Mask {
        let gaps = from.iter().zip(to).map(|(&from, &to)| (to - from).abs());
        let gap = gaps.fold(R::of(0.0), Number::at_least);
        (gap.is_above(R::of(0.0)) | even_equal)
            & (gap * self.length).is_below(from_field(self.resolution))
    }

    /// The law that it is for.
    #[inline(always)]
    pub fn law(&self) -> Law {
        self.field.law
    }

    /// For sums of `m * d / s^dimensions`.
    #[inline(always)]
    pub fn acceleration(self) -> Unit<R> {
        let Field { law, mantissa, exponent, .. } = self.field;
        let mantissa = if law == Law::Gravity { mantissa } else { -mantissa };
        let lengths = self.stretch * word::<R>((law.dimensions() - 1).into());
        self.unit(mantissa, exponent + self.weight + lengths)
    }

    /// For a sum over pairs of `m1 * m2 / s`, or of `m1 * m2 * log(s^2)` in the caller's lengths.
    #[inline(always)]
    pub fn potential(self) -> Unit<R> {
        let Field { law, mantissa, exponent, .. } = self.field;
        let rest = if law == Law::Gravity { self.stretch } else { !word::<R>(0) };
        self.unit(-mantissa, exponent + self.weight + self.weight + rest)
    }

    /// For a sum of `m * |v|^2`, if it was velocities that were surveyed.
    #[inline(always)]
    pub fn kinetic(self) -> Unit<R> {
        self.unit(R::of(0.5), self.weight - self.stretch - self.stretch)
    }

    #[inline(always)]
    fn unit(self, mantissa: R, exponent: R::Word) -> Unit<R> {
        Unit { mantissa: self.is_valid.select(mantissa, R::of(f64::NAN)), exponent }
    }
}

/// What a sum in working units is multiplied by. It is NaN if some input was not finite, or if the
/// masses differ too widely.
#[derive(Clone, Copy, Debug)]
pub struct Unit<R: Real> {
    pub(super) mantissa: R,
    pub(super) exponent: R::Word,
}

impl<R: Real> Unit<R> {
    /// `sum` in the caller's units. It overflows or underflows only if the true value does.
    #[inline(always)]
    pub fn restore(self, sum: R) -> R {
        const OFFSET: u64 = 1 << 16;
        let (word, most) = (word::<R>, 3 * limit::<R>());
        let clamped = (self.exponent + word(OFFSET)).at_least(word(OFFSET - most));
        let above_least = clamped.at_most(word(OFFSET + most)) - word(OFFSET - most);
        // Three factors that are all on one side of 1.
        let factor = |part: u64| from_field::<R>((above_least + word(part + 3)) / word(3));
        let restored = sum * self.mantissa * factor(0) * factor(1) * factor(2);
        restored.is_nan().select(R::of(f64::NAN), restored)
    }
}

impl<T: Float> Unit<T> {
    /// The same for sums in binary64.
    pub fn widened(self) -> Unit<f64> {
        Unit { mantissa: self.mantissa.into(), exponent: self.exponent }
    }
}
