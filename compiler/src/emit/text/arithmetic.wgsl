// WGSL has no wide product, so this one is put together from 16-bit halves. No sum overflows.
fn mul_high(a: u32, b: u32) -> u32 {
  let low = (a & 0xffffu) * (b & 0xffffu);
  let first = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u);
}

// The same number, of which a compiler no longer knows the origin.
fn pin(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) ^ zero);
}

// A compiler may assume that no float is NaN, so this looks at the bits.
fn is_number(x: f32) -> bool {
  return (bitcast<u32>(x) << 1u) <= 0xff000000u;
}

fn exponent_of(x: f32) -> u32 {
  return (bitcast<u32>(x) >> 23u) & 0xffu;
}

fn is_normal(x: f32) -> bool {
  return exponent_of(x) - 1u < 254u;
}

fn with_exponent(x: f32, exponent: u32) -> f32 {
  return bitcast<f32>((bitcast<u32>(x) & 0x807fffffu) | (exponent << 23u));
}

// A device's own quotient is only close, and only for a moderate divisor.
fn quotient(a: f32, b: f32, zero: u32) -> f32 {
  let top = select(a, with_exponent(a, 127u), is_normal(a));
  let bottom = select(b, with_exponent(b, 127u), is_normal(b));
  // Otherwise zero over itself could be taken for one.
  let rough = pin(pin(top, zero) / bottom, zero);
  let near = pin(1.0 / bottom, zero);
  let inverse = fused(fused(-bottom, near, 1.0), near, near);
  let close = fused(fused(-bottom, rough, top), inverse, rough);
  let nearest = fused(fused(-bottom, close, top), inverse, close);
  let exponent = i32(exponent_of(nearest) + exponent_of(a)) - i32(exponent_of(b));
  let limit = (bitcast<u32>(nearest) & 0x80000000u) | select(0u, 0x7f800000u, exponent > 0);
  let fits = u32(exponent - 1) < 254u;
  let scaled = select(bitcast<f32>(limit), with_exponent(nearest, u32(exponent)), fits);
  return select(rough, scaled, is_normal(a) & is_normal(b));
}

// A device's own root is only close.
fn root(x: f32, zero: u32) -> f32 {
  let exponent = exponent_of(x);
  let square = with_exponent(x, 128u - (exponent & 1u));
  let inverse = pin(inverseSqrt(square), zero);
  let rough = pin(sqrt(square), zero);
  let nearest = fused(fused(-rough, rough, square), 0.5 * inverse, rough);
  let scaled = with_exponent(nearest, exponent_of(nearest) + ((exponent + 1u) >> 1u) - 64u);
  let is_negative = bitcast<i32>(x) < 0;
  let special = select(select(x, bitcast<f32>(zero ^ 0x7fc00000u), is_negative), x * bitcast<f32>(zero), exponent == 0u);
  return select(special, scaled, is_normal(x) & !is_negative);
}
