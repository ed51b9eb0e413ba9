use zekit::primitives::{Draws, Element, Integer};
use zekit::{Result, Workspace};
use zekit_oracles::primitives::{uniform, words};

use super::{assert_same_bits, lengths, subjects};
use crate::support::{Random, assert_refused};

const SEED: u64 = 0x0123_4567_89AB_CDEF;

/// Checks fills from offsets of every alignment, also across a carry in the counter and at its end.
fn check<T: Element>(
    is_essential: bool,
    fill: impl Fn(&Workspace<'_>, &mut [T], Draws) -> Result<()>,
    number: impl Fn(u64) -> T,
) {
    let (subjects, random) = (subjects(), &mut Random(9));
    for (case, length) in
        lengths(&[384, 4096, 12_288], random).into_iter().chain([40_000]).enumerate()
    {
        let offsets = [
            0,
            1,
            2,
            (1 << 32) - 101,
            (1 << 33) - 50,
            (1 << 34) - 7,
            (length as u64).wrapping_neg(),
        ];
        let offset = offsets[case % offsets.len()];
        let expected: Vec<_> = (0..length as u64).map(|at| number(offset + at)).collect();
        for subject in
            subjects.iter().filter(|it| it.takes::<T>() && (is_essential || it.gets_all()))
        {
            let mut values = vec![T::with_bits(7); length];
            fill(&subject.workspace, &mut values, Draws { seed: SEED, offset }).unwrap();
            assert_same_bits(&values, &expected, (offset, &subject.name));
        }
    }
}

#[test]
fn uniform_numbers_are_the_top_bits_of_their_words() {
    check(
        true,
        |it, values, draws| it.fill_uniform(values, -1.0..2.0, draws),
        |at| uniform::<f32>(SEED, at) * 3.0 - 1.0,
    );
    check(
        false,
        |it, values, draws| it.fill_uniform(values, 0.0..1.0, draws),
        |at| uniform::<f64>(SEED, at),
    );
    let mut values = [0.0; 1000];
    Workspace::shared().fill_uniform(&mut values, 1.0..1_f32.next_up(), Draws::default()).unwrap();
    assert_eq!(values, [1.0; 1000]);
}

fn check_integers<T: Integer>(is_essential: bool, least: T, greatest: T) {
    let choices = u128::from(T::with_bits(greatest.bits().wrapping_sub(least.bits())).bits()) + 1;
    let number = |at: u64| {
        let above = if T::KIND.is_wide() {
            let [low, high] =
                bytemuck::cast::<_, [u64; 2]>(words(SEED, at, 8, 258)).map(u128::from);
            (high * choices + ((low * choices) >> 64)) >> 64
        } else {
            (u128::from(
                bytemuck::cast::<_, [u64; 2]>(words(SEED, at / 2, 4, 258))[at as usize % 2],
            ) * choices)
                >> 64
        };
        T::with_bits(least.bits().wrapping_add(above as u64))
    };
    check(
        is_essential,
        |it, values, draws| it.fill_integers(values, least..=greatest, draws),
        number,
    );
}

#[test]
fn integers_are_a_fraction_of_their_range() {
    check_integers(false, -3, 2_i32);
    check_integers(false, 0, u32::MAX);
    check_integers(true, -5_000_000_000_000_000_000_i64, 7_123_456_789_012_345_678);
    check_integers(false, 0, u64::MAX);
}

fn check_normal<T: Element + zekit_compiler::trace::Float>(is_essential: bool) {
    let fill = |it: &Workspace<'_>, values: &mut [T], draws| {
        it.fill_normal(values, T::of(3.0), T::of(2.0), draws)
    };
    let host = Workspace::new(Some(&crate::reference()));
    let number = |offset| {
        let mut alone = [T::zeroed()];
        fill(&host, &mut alone, Draws { seed: SEED, offset }).unwrap();
        alone[0]
    };
    check(is_essential, fill, number);
    let mut values = vec![T::zeroed(); 200_000];
    fill(&host, &mut values, Draws::default()).unwrap();
    // The standard normal distribution function, within four standard errors.
    for (deviations, share) in [(-3.0, 0.001_350), (-1.0, 0.158_655), (0.0, 0.5), (2.0, 0.977_250)]
    {
        let below =
            values.iter().filter(|it| it.to_f64() < 3.0 + 2.0 * deviations).count() as f64 / 2e5;
        assert!(
            (below - share).abs() < 4.0 * (share * (1.0 - share) / 2e5_f64).sqrt(),
            "{deviations}: {below}"
        );
    }
}

#[test]
fn normal_numbers_are_normal_and_the_same_however_they_are_cut() {
    check_normal::<f32>(true);
    check_normal::<f64>(false);
}

#[test]
fn bad_parameters_are_refused() {
    let (workspace, values, draws) = (Workspace::shared(), &mut [0_f32; 2], Draws::default());
    assert_refused(workspace.fill_uniform(&mut *values, 1.0..-1.0, draws), "ends below its start");
    assert_refused(
        workspace.fill_uniform(&mut *values, f32::MIN..f32::MAX, draws),
        "no finite width",
    );
    assert_refused(
        workspace.fill_normal(&mut *values, f32::NAN, 1.0, draws),
        "mean must be finite",
    );
    assert_refused(workspace.fill_normal(&mut *values, 0.0, -1.0, draws), "not negative");
    let last = Draws { seed: 0, offset: u64::MAX };
    assert_refused(workspace.fill_normal(values, 0.0, 1.0, last), "there are not 2 from offset");
}
