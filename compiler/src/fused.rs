//! A fused multiply-add for Wasm, which has no such instruction.
//!
//! The standard library's is a call that works on integers, which no loop can vectorise. These
//! round twice, the first time with at least 29 bits to spare. So they give the fused result except
//! next to a tie, or where a binary64 product overflows or is below 2^-969.

/// A number that has such a multiply-add.
pub trait Emulated {
    /// `self * factor + addend`.
    fn emulated_fma(self, factor: Self, addend: Self) -> Self;
}

impl Emulated for f32 {
    #[inline(always)]
    fn emulated_fma(self, factor: Self, addend: Self) -> Self {
        (f64::from(self) * f64::from(factor) + f64::from(addend)) as f32
    }
}

impl Emulated for f64 {
    #[inline(always)]
    fn emulated_fma(self, factor: Self, addend: Self) -> Self {
        // Dekker's product and Knuth's sum, each with exactly what its rounding lost.
        let ([a, a_low], [b, b_low]) = (halves(self), halves(factor));
        let product = self * factor;
        let product_rest = (a * b - product) + a * b_low + a_low * b + a_low * b_low;
        let sum = product + addend;
        let share = sum - product;
        let rest = (product - (sum - share)) + (addend - share) + product_rest;
        // Adding nothing would lose the sign of a zero, and an infinity leaves a rest of NaN.
        if (rest.abs() > 0.0) & (rest.abs() < f64::INFINITY) { sum + rest } else { sum }
    }
}

/// Two numbers of at most 26 bits that add up to `value`.
#[inline(always)]
fn halves(value: f64) -> [f64; 2] {
    let high = f64::from_bits(value.to_bits().wrapping_add(1 << 26) & (u64::MAX << 27));
    [high, value - high]
}

#[cfg(test)]
mod tests {
    use super::Emulated;

    #[test]
    fn it_is_the_fused_result_even_where_the_terms_cancel() {
        let mut state = 1_u64;
        let mut draw = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state as i64 as f64) * 2_f64.powi((state >> 40) as i32 % 40 - 83)
        };
        for _ in 0..100_000 {
            let (a, b, c) = (draw(), draw(), draw());
            for c in [c, -(a * b), 0.0] {
                assert_eq!(a.emulated_fma(b, c).to_bits(), a.mul_add(b, c).to_bits());
            }
            let (a, b, c) = (a as f32, b as f32, c as f32);
            for c in [c, -(a * b), 0.0] {
                assert_eq!(a.emulated_fma(b, c).to_bits(), a.mul_add(b, c).to_bits());
            }
        }
    }

    #[test]
    fn zeros_keep_their_sign_and_infinities_stay() {
        let values = [0.0, -0.0, 1.5, -3.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
        for (a, b) in values.iter().flat_map(|&a| values.map(|b| (a, b))) {
            for c in values {
                let (found, fused) = (a.emulated_fma(b, c), a.mul_add(b, c));
                assert!(found.to_bits() == fused.to_bits() || (found.is_nan() && fused.is_nan()));
            }
        }
    }
}
