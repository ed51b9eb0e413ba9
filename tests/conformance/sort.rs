//! Sorts, against the standard library's stable sort.

use bytemuck::Pod;
use zekit::primitives::sort::{Cargo, Index, Order, Schedule};
use zekit::runtime::{Buffer, DeviceKind, Placement};
use zekit::workspace::{Input, Output, Tuning};
use zekit::{Device, Workspace};
use zekit_kernels::primitives::{Element, Kind};
use zekit_oracles::primitives::compare;

use crate::support::{Random, assert_refused};
use crate::{allocations, devices, label, tuned_workspaces, workspaces};

const ORDERS: [Order; 2] = [Order::Ascending, Order::Descending];

#[derive(Clone, Copy, Debug)]
enum Pattern {
    AnyBits,
    Ascending,
    Descending,
    /// Descending in runs of equal keys, which must not be reversed.
    Terraced,
    Constant,
    /// Zeros, infinities, NaNs and the ends of each type's range.
    Extremes,
    /// From -100 to 100, or from 0.
    Small,
    Fractions,
    /// Only one byte varies, so an odd number of passes has work to do.
    OneByte,
    /// Every magnitude is as likely, so most keys share their high bits, at every level.
    Magnitudes,
    /// A few far-apart clusters, within which only the lowest bits differ.
    Clusters,
    /// One key, but for a few that a sample misses.
    Outliers,
}

const PATTERNS: [Pattern; 12] = {
    use Pattern::*;
    [
        AnyBits, Ascending, Descending, Terraced, Constant, Extremes, Small, Fractions, OneByte,
        Magnitudes, Clusters, Outliers,
    ]
};

fn keys<K: Element>(pattern: Pattern, count: usize) -> Vec<K> {
    let mut random = Random(count as u64);
    let (width, base) = (8 * size_of::<K>() as u32, random.bits());
    let (sign, infinity) = (1 << (width - 1), K::from_f64(f64::INFINITY).bits());
    let extremes = [0, 1, infinity - 1, infinity, infinity.wrapping_add(1), sign - 2, sign - 1];
    let key = |place: usize| {
        let (bits, choice) = (random.bits(), random.bits());
        match pattern {
            Pattern::AnyBits => K::with_bits(bits),
            Pattern::Ascending => K::from_f64(place as f64),
            Pattern::Descending => K::from_f64((count - place) as f64),
            Pattern::Terraced => K::from_f64(((count - place) / 3) as f64),
            Pattern::Constant => K::with_bits(base),
            Pattern::Extremes => K::with_bits(extremes[choice as usize % 7] ^ bits & sign),
            Pattern::Small => K::from_f64((bits % 201) as f64 - 100.0),
            Pattern::Fractions if K::KIND.is_float() => K::from_f64(bits as f64 / u64::MAX as f64),
            Pattern::Fractions => K::with_bits(bits % 100_000),
            Pattern::OneByte => K::with_bits(base ^ bits & 0xff00),
            Pattern::Magnitudes => {
                K::with_bits(bits >> (64 - width) >> (choice % u64::from(width)))
            }
            Pattern::Clusters => K::with_bits(Random(choice % 40).bits() ^ bits & 15),
            Pattern::Outliers => K::with_bits(if choice % 2000 == 0 { bits } else { base }),
        }
    };
    (0..count).map(key).collect()
}

/// Keys, and where the standard library says that each comes from.
struct Case<K> {
    pattern: Pattern,
    order: Order,
    keys: Vec<K>,
    places: Vec<usize>,
}

impl<K: Element> Case<K> {
    fn new(pattern: Pattern, count: usize, order: Order) -> Self {
        let (keys, mut places) = (keys::<K>(pattern, count), Vec::from_iter(0..count));
        places.sort_by(|&a, &b| compare(keys[a], keys[b], order));
        Self { pattern, order, keys, places }
    }

    #[track_caller]
    fn expect<T: Element>(&self, workspace: &Workspace<'_>, got: &[T], of: impl Fn(usize) -> T) {
        let is_wrong = |&at: &usize| got[at].bits() != of(self.places[at]).bits();
        let (count, device) = (self.keys.len(), label(workspace.device().unwrap()));
        let case = (K::KIND, self.pattern, self.order, count);
        assert_eq!((0..count).find(is_wrong), None, "first wrong place of {case:?} on {device}");
    }

    fn sort(&self, workspace: &Workspace<'_>) {
        let mut keys = self.keys.clone();
        workspace.sort(&mut keys, self.order).unwrap();
        self.expect(workspace, &keys, |place| self.keys[place]);
    }

    fn sort_pairs<V: Element>(&self, workspace: &Workspace<'_>) {
        let value = |place: usize| V::with_bits(Random(place as u64).bits());
        let (mut keys, mut values) =
            (self.keys.clone(), Vec::from_iter((0..self.keys.len()).map(value)));
        workspace.sort_pairs(&mut keys, &mut values, self.order).unwrap();
        self.expect(workspace, &keys, |place| self.keys[place]);
        self.expect(workspace, &values, value);
    }

    fn argsort<I: Index>(&self, workspace: &Workspace<'_>) {
        let mut indices = vec![I::MAX; self.keys.len()];
        workspace.argsort(&self.keys, &mut indices, self.order).unwrap();
        self.expect(workspace, &indices, |place| I::with_bits(place as u64));
    }
}

fn is_cpu(workspace: &Workspace<'_>) -> bool {
    workspace.device().unwrap().cores().is_some()
}

/// A driver takes long to build each kernel, so it gets one form of sort for each type.
fn check_forms(workspaces: &[Workspace<'_>], pattern: Pattern, count: usize, order: Order) {
    fn check<K: Element>(workspaces: &[Workspace<'_>], case: Case<K>, on_drivers: usize) {
        let forms: [fn(&Case<K>, &Workspace<'_>); 5] = [
            Case::sort,
            Case::sort_pairs::<u32>,
            Case::sort_pairs::<f64>,
            Case::argsort::<u32>,
            Case::argsort::<u64>,
        ];
        for workspace in workspaces {
            let forms =
                if is_cpu(workspace) { &forms[..] } else { &forms[on_drivers..=on_drivers] };
            forms.iter().for_each(|form| form(&case, workspace));
        }
    }
    check(workspaces, Case::<u32>::new(pattern, count, order), 0);
    check(workspaces, Case::<i32>::new(pattern, count, order), 0);
    check(workspaces, Case::<f32>::new(pattern, count, order), 4);
    check(workspaces, Case::<u64>::new(pattern, count, order), 1);
    check(workspaces, Case::<i64>::new(pattern, count, order), 1);
    check(workspaces, Case::<f64>::new(pattern, count, order), 0);
}

fn contents<T: Pod>(buffer: &Buffer) -> Vec<T> {
    let mut contents = vec![T::zeroed(); buffer.bytes() / size_of::<T>()];
    buffer.read(0, &mut contents).unwrap();
    contents
}

#[test]
fn signs_zeros_and_nans_have_their_documented_places() {
    for workspace in workspaces() {
        let mut floats = [0.5_f64, -2.0, 3.0, -0.25, 0.0];
        workspace.sort(&mut floats, Order::Descending).unwrap();
        assert_eq!(floats, [3.0, 0.5, 0.0, -0.25, -2.0]);
        let (mut integers, mut values) = ([4_i64, -9, 0, -1], [0_u32, 1, 2, 3]);
        workspace.sort_pairs(&mut integers, &mut values, Order::Ascending).unwrap();
        assert_eq!((integers, values), ([-9, -1, 0, 4], [1, 3, 2, 0]));

        let mut indices = [0_u64; 5];
        workspace
            .argsort(&[0.5_f32, -2.0, 3.0, -0.25, 0.0], &mut indices, Order::Descending)
            .unwrap();
        assert_eq!(indices, [2, 0, 4, 3, 1]);
        let special = [f32::NAN, 0.0, -f32::NAN, f32::INFINITY, -0.0];
        for (order, expected) in ORDERS.into_iter().zip([[4, 1, 3, 0, 2], [3, 1, 4, 0, 2]]) {
            workspace.argsort(&special, &mut indices, order).unwrap();
            assert_eq!(indices, expected);
        }
    }
}

#[test]
fn every_type_form_and_pattern_is_sorted_stably() {
    let workspaces = workspaces();
    for (number, pattern) in PATTERNS.into_iter().enumerate() {
        check_forms(&workspaces, pattern, 97, ORDERS[number % 2]);
        check_forms(&workspaces, pattern, 4500, ORDERS[1 - number % 2]);
    }
}

#[test]
fn lengths_around_every_window_and_tile_work() {
    for workspace in workspaces() {
        let device = workspace.device().unwrap().properties();
        let tile = |count| {
            Schedule::new(device, u32::MAX, (Kind::U32, Cargo::Nothing), count).unwrap().tile()
        };
        let edges = [1, 32, 128, 256, tile(1), tile(1000), tile(100_000), 4 * tile(100_000)];
        for count in edges.into_iter().flat_map(|edge| edge - 1..=edge + 1) {
            for pattern in [Pattern::AnyBits, Pattern::Extremes] {
                let case = Case::<i32>::new(pattern, count, ORDERS[count % 2]);
                case.sort(&workspace);
                case.sort_pairs::<u32>(&workspace);
            }
        }
    }
}

#[test]
fn seeded_lengths_and_patterns_agree_with_the_standard_library() {
    let (mut random, workspaces) = (Random(4), workspaces());
    for _ in 0..12 {
        let mut below = |end: usize| random.bits() as usize % end;
        let (pattern, order) = (PATTERNS[below(PATTERNS.len())], ORDERS[below(2)]);
        check_forms(&workspaces, pattern, 1500 + below(6000), order);
    }
}

#[test]
fn a_few_groups_can_do_it_all_without_waiting() {
    let workspaces = tuned_workspaces(Tuning { max_groups: Some(3), ..Tuning::default() });
    for pattern in [Pattern::AnyBits, Pattern::Extremes, Pattern::OneByte] {
        check_forms(&workspaces, pattern, 10_001, Order::Descending);
    }
}

#[test]
fn arrays_too_large_for_a_cache_are_sorted_with_any_number_of_threads() {
    let cpus = [1, 2, 5].map(|threads| Device::cpu(Some(threads), None).unwrap());
    let gpus = devices().into_iter().filter(|device| device.cores().is_none());
    let is_wanted = devices().iter().any(|device| device.cores().is_some());
    let all = gpus.chain(cpus.into_iter().filter(|_| is_wanted));
    let workspaces: Vec<_> = all.map(|device| Workspace::new(Some(&device))).collect();
    for (number, pattern) in PATTERNS.into_iter().enumerate() {
        let narrow = Case::<f32>::new(pattern, 190_001, ORDERS[number % 2]);
        let wide = Case::<i64>::new(pattern, 190_001, ORDERS[1 - number % 2]);
        for workspace in &workspaces {
            narrow.argsort::<u64>(workspace);
            wide.sort_pairs::<u32>(workspace);
            if is_cpu(workspace) {
                narrow.sort(workspace);
            }
        }
    }
    let case = Case::<u32>::new(Pattern::AnyBits, 600_000, Order::Ascending);
    workspaces.iter().for_each(|workspace| case.sort(workspace));
}

#[test]
fn only_the_given_part_of_a_buffer_changes() {
    for workspace in workspaces() {
        for count in [300, 9000] {
            let case = Case::<u32>::new(Pattern::AnyBits, count, Order::Ascending);
            let all = [&[7; 1024][..], &case.keys, &[7; 5]].concat();
            let buffer = workspace.device().unwrap().upload(&all).unwrap();
            workspace.sort(Output::<u32>::buffer(&buffer, 4096, count), case.order).unwrap();
            let after = contents::<u32>(&buffer);
            case.expect(&workspace, &after[1024..], |place| case.keys[place]);
            assert!(after[..1024].iter().chain(&after[1024 + count..]).all(|&word| word == 7));
        }
    }
}

#[test]
fn a_recording_sorts_whatever_the_buffers_hold_at_each_replay() {
    const COUNT: usize = 9000;
    for workspace in workspaces() {
        let device = workspace.device().unwrap();
        let [keys, indices] =
            [4, 8].map(|size| device.buffer(size * COUNT, Placement::Device).unwrap());
        let mut recorder = device.recorder();
        workspace
            .recorded(&mut recorder)
            .argsort::<f32, u64>(&keys, &indices, Order::Ascending)
            .unwrap();
        let recording = recorder.finish().unwrap();
        workspace.release();
        // Each needs other passes than the last.
        for pattern in [Pattern::AnyBits, Pattern::Constant, Pattern::OneByte, Pattern::Extremes] {
            let case = Case::<f32>::new(pattern, COUNT, Order::Ascending);
            keys.write(0, &case.keys).unwrap();
            recording.run().unwrap();
            case.expect(&workspace, &contents::<u64>(&indices), |place| place as u64);
            assert_eq!(contents::<u32>(&keys), bytemuck::cast_slice::<_, u32>(&case.keys));
        }
    }
}

#[test]
fn scratch_is_one_copy_and_a_repeated_call_allocates_nothing() {
    const COUNT: usize = 1 << 20;
    let source = keys::<u32>(Pattern::AnyBits, COUNT);
    for device in crate::frugal_devices() {
        let (workspace, keys) = (Workspace::new(Some(&device)), device.upload(&source).unwrap());
        let mut orders = ORDERS.into_iter().cycle();
        let sort = || workspace.sort::<u32>(&keys, orders.next().unwrap()).unwrap();
        assert_eq!(allocations::when_repeated(&device, sort), 0, "{}", label(&device));
        let threads = device.cores().map_or(0, |cores| cores.threads());
        let allowed = 4 * COUNT * 107 / 100 + threads * (280 << 10);
        assert!(workspace.scratch_bytes() <= allowed, "{}", workspace.scratch_bytes());
    }
}

#[test]
fn bad_arrays_and_counts_are_refused_and_nothing_moves() {
    for workspace in workspaces() {
        let mut keys = [3_u32, 1, 2];
        let result = workspace.sort_pairs(&mut keys, &mut [0_u32; 2], Order::Ascending);
        assert_refused(result, "`values` must have 3 elements, not 2");
        let (input, output) = Output::in_place(&mut keys);
        assert_refused(workspace.argsort(input, output, Order::Ascending), "cannot overlap");
        assert_eq!(keys, [3, 1, 2]);

        let device = workspace.device().unwrap();
        let (buffer, count) = (device.upload(&keys).unwrap(), (1 << 32) + 1);
        let (keys, indices) = (Input::<u32>::buffer(&buffer, 0, count), Output::<u32>::empty());
        assert_refused(workspace.argsort(keys, indices, Order::Ascending), "too many for u32");
        let schedule = Schedule::new(device.properties(), 1, (Kind::U32, Cargo::Nothing), 1 << 31);
        assert_refused(schedule, "at most 2147418112 keys");
    }
}

#[test]
#[ignore = "needs 10 GiB of memory, on the host and on each device"]
fn more_than_four_gibibytes_are_sorted() {
    const COUNT: u64 = (1 << 29) + 12_345;
    // A step that shares no factor with the count visits every number once.
    let key = |place: u64| place * (COUNT / 2 + 1) % COUNT * 0x1_0000_0001;
    let gpus = devices().into_iter().filter(|it| it.properties().kind != DeviceKind::Cpu);
    let gpus = gpus.filter(|it| it.properties().max_buffer > 20 * COUNT);
    for device in gpus.chain([Device::cpu(None, None).unwrap()]) {
        let mut keys: Vec<_> = (0..COUNT).map(key).collect();
        Workspace::new(Some(&device)).sort(&mut keys, Order::Ascending).unwrap();
        assert!(keys.into_iter().eq((0..COUNT).map(|rank| rank * 0x1_0000_0001)));
    }
}
