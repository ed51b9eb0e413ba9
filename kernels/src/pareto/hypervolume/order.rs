//! The order of rows by one coordinate.

/// Bits that rise with the number.
fn key(number: f64) -> u64 {
    let bits = number.to_bits();
    bits ^ ((bits.cast_signed() >> 63).cast_unsigned() | 1 << 63)
}

/// Fills `order` with the numbers of the rows, by rising `column`. Equal ones keep their order.
pub fn sort_rows(points: &[f64], width: usize, column: usize, order: &mut [u64]) {
    // Plain words sort fastest, so a row's number takes the place of its key's last bits.
    let row_bits = (order.len() as u64).next_power_of_two() - 1;
    for ((entry, point), row) in order.iter_mut().zip(points.chunks_exact(width)).zip(0..) {
        *entry = key(point[column]) & !row_bits | row;
    }
    order.sort_unstable();
    for run in order.chunk_by_mut(|a, b| a ^ b <= row_bits) {
        run.iter_mut().for_each(|entry| *entry &= row_bits);
        if run.len() > 1 {
            run.sort_unstable_by_key(|&row| (key(points[row as usize * width + column]), row));
        }
    }
}
