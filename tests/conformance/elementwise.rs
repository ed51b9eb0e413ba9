//! Users' formulas as kernels, against plain loops.

use bytemuck::Pod;
use zekit::elementwise::FormulaKernel;
use zekit::runtime::{Argument, Buffer, Placement, UNTIL_DONE};
use zekit::{Device, Error, Result};
use zekit_oracles::primitives::in_fixed_order;

use crate::support::{Random, assert_refused};
use crate::{devices, label, reference};

/// Around a team, a wide load, each size of group, a block, and a group of blocks.
const LENGTHS: [usize; 25] = [
    0, 1, 2, 3, 4, 5, 31, 32, 33, 255, 256, 257, 511, 513, 1023, 1024, 1025, 2049, 8191, 8192,
    8193, 16_383, 16_384, 16_385, 33_000,
];
/// Words after each buffer's elements, which no launch may change.
const MARGIN: [u32; 8] = [0xdead_beef; 8];

/// A buffer's elements, or a value.
enum Input {
    Elements(Vec<u32>),
    Value(Vec<u8>),
}

fn elements<T: Pod>(data: &[T]) -> Input {
    Input::Elements(bytemuck::cast_slice(data).to_vec())
}

fn zeros<T: Pod>(length: usize) -> Input {
    elements(&vec![T::zeroed(); length])
}

fn value<T: Pod>(value: T) -> Input {
    Input::Value(bytemuck::bytes_of(&value).to_vec())
}

/// What a run said, and what it left in each buffer.
struct Outcome {
    said: Result<()>,
    buffers: Vec<Vec<u32>>,
}

impl Outcome {
    /// A buffer, counting from the last.
    fn back<T: Pod>(&self, place: usize) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.buffers[self.buffers.len() - 1 - place])
    }

    /// The last buffer of a run that succeeded.
    #[track_caller]
    fn last<T: Pod>(&self) -> Vec<T> {
        assert_eq!(self.said, Ok(()));
        self.back(0)
    }
}

#[track_caller]
fn compile(device: &Device, parameters: &str, text: &str) -> FormulaKernel {
    FormulaKernel::new(device, parameters, text).unwrap_or_else(|error| panic!("{error}"))
}

fn read<T: Pod>(buffer: &Buffer) -> Vec<T> {
    let mut found = vec![T::zeroed(); buffer.bytes() / size_of::<T>()];
    buffer.read(0, &mut found).unwrap();
    found
}

fn run(kernel: &FormulaKernel, inputs: &[Input]) -> Outcome {
    let upload = |input: &Input| match input {
        Input::Elements(words) => {
            Some(kernel.device().upload(&[words, &MARGIN[..]].concat()).unwrap())
        }
        Input::Value(_) => None,
    };
    let buffers: Vec<_> = inputs.iter().filter_map(upload).collect();
    let mut unused = buffers.iter();
    let arguments = inputs.iter().map(|input| match input {
        Input::Elements(_) => Argument::Buffer(unused.next().unwrap(), 0),
        Input::Value(bytes) => Argument::Value(bytes),
    });
    let said = kernel.run(&arguments.collect::<Vec<_>>());
    let without_margin = |buffer| read::<u32>(buffer).strip_suffix(&MARGIN).unwrap().to_vec();
    Outcome { said, buffers: buffers.iter().map(without_margin).collect() }
}

/// Gives `test` the kernel on each device that can have it.
fn everywhere(parameters: &str, text: &str, mut test: impl FnMut(&FormulaKernel)) {
    for device in devices() {
        println!("{text} on {}", label(&device));
        match parameters.contains("f64") && !device.properties().f64 {
            true => assert_refused(FormulaKernel::new(&device, parameters, text).map(drop), "f64"),
            false => test(&compile(&device, parameters, text)),
        }
    }
}

#[track_caller]
fn floats(seed: u64, length: usize) -> Vec<f32> {
    let mut random = Random(seed);
    (0..length).map(|_| random.within(2.0) as f32).collect()
}

#[test]
fn each_element_is_computed_at_every_length() {
    let parameters = "size n, f32 a, f32 x[n], f32 y[n], f32 z[n]";
    everywhere(parameters, "t = a*x; y += t; z = y*y - t", |kernel| {
        for n in LENGTHS {
            let (a, x, y) = (n as f32 / 7.0, floats(1, n), floats(2, n));
            let found =
                run(kernel, &[value(n), value(a), elements(&x), elements(&y), zeros::<f32>(n)]);
            let y: Vec<_> = (0..n).map(|i| y[i] + a * x[i]).collect();
            let z: Vec<_> = (0..n).map(|i| y[i] * y[i] - a * x[i]).collect();
            assert_eq!((found.last(), found.back(1), found.back(2)), (z, y, x), "{n}");
        }
    });
}

#[test]
fn one_f64_makes_the_kernel_compute_in_f64() {
    let parameters = "size n, f64 a, f32 b, f32 x[n], f32 y[n], f64 s[1], f64 z[n]";
    everywhere(parameters, "z = a*x + b; y = z; s = sum(z)", |kernel| {
        for n in [1, 515, 9000] {
            let (a, b, x) = (0.1_f64, 0.3_f32, floats(3, n));
            let outputs = [zeros::<f32>(n), zeros::<f64>(1), zeros::<f64>(n)];
            let inputs = [value(n), value(a), value(b), elements(&x)].into_iter().chain(outputs);
            let found = run(kernel, &inputs.collect::<Vec<_>>());
            let z: Vec<_> = x.iter().map(|&x| a * f64::from(x) + f64::from(b)).collect();
            assert_eq!(found.back::<f32>(2), z.iter().map(|&z| z as f32).collect::<Vec<_>>());
            assert_eq!(found.back::<f64>(1).pop(), in_fixed_order(&z, |a, b| a + b));
            assert_eq!(found.last::<f64>(), z);
        }
    });
}

#[test]
fn reductions_follow_the_fixed_order() {
    let parameters = "size n, f32 x[n], f32 y[n], f32 s[1], f32 m[1], f32 p[1], f32 a[1], f32 b[1]";
    let text = "s = x @ y; m = mean(x); p = prod(1 + x/64); a = min(x); b = max(y)";
    everywhere(parameters, text, |kernel| {
        for n in LENGTHS.into_iter().chain([(1 << 20) + 1025]) {
            let (x, y) = (floats(4, n), floats(5, n));
            let mut inputs = vec![value(n), elements(&x), elements(&y)];
            inputs.extend((0..5).map(|_| zeros::<f32>(1)));
            let found = run(kernel, &inputs);
            let sum = |terms: &[f32]| in_fixed_order(terms, |a, b| a + b).unwrap_or(0.0);
            let factors: Vec<_> = x.iter().map(|x| 1.0 + x / 64.0).collect();
            let expected = [
                y.iter().copied().fold(f32::NEG_INFINITY, f32::max),
                x.iter().copied().fold(f32::INFINITY, f32::min),
                in_fixed_order(&factors, |a, b| a * b).unwrap_or(1.0),
                sum(&x) / n as f32,
                sum(&(0..n).map(|i| x[i] * y[i]).collect::<Vec<_>>()),
            ];
            let found: [f32; 5] = std::array::from_fn(|place| found.back(place)[0]);
            // The text tells -0 from 0, and no NaN from another.
            assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{n}");
        }
    });
}

#[test]
fn reductions_see_what_the_text_says_they_do() {
    let text = "x -= mean(x); s += sum(x*x); x /= max(abs(x)); at = min(where(x == min(x), i, n))";
    everywhere("size n, f32 s[1], u32 at[1], f32 x[n]", text, |kernel| {
        let x = floats(6, 3000);
        let found =
            run(kernel, &[value(3000), elements(&[5.0_f32]), zeros::<u32>(1), elements(&x)]);
        let sum = |terms: Vec<f32>| in_fixed_order(&terms, |a, b| a + b).unwrap();
        let mean = sum(x.clone()) / 3000.0;
        let x: Vec<_> = x.iter().map(|x| x - mean).collect();
        assert_eq!(found.back::<f32>(2), [5.0 + sum(x.iter().map(|x| x * x).collect())]);
        let largest = x.iter().fold(0.0, |largest, x| x.abs().max(largest));
        assert_eq!(found.last::<f32>(), x.iter().map(|x| x / largest).collect::<Vec<_>>());
        let least = (0..3000).min_by(|&a, &b| x[a].total_cmp(&x[b])).unwrap();
        assert_eq!(found.back::<u32>(1), [least as u32]);
    });
}

/// Every pair of awkward words, and then random ones.
fn word_pairs() -> (Vec<i32>, Vec<u32>) {
    let awkward = [0, 1, 2, 7, -1, -2, -7, (1 << 24) + 1, (1 << 30) + 5, i32::MAX, i32::MIN];
    let pairs = awkward.into_iter().flat_map(|a| awkward.map(|b| (a, b as u32)));
    let mut random = Random(7);
    let mut word = || random.within(2e9) as i32;
    pairs.chain((0..1000).map(|_| (word(), word() as u32))).unzip()
}

#[test]
fn whole_numbers_are_exact() {
    fn floor(a: i128, b: i128) -> i128 {
        if b == 0 { 0 } else { (a * b.signum()).div_euclid(b.abs()) }
    }
    fn rest(a: i128, b: i128) -> i128 {
        if b == 0 { 0 } else { a - b * floor(a, b) }
    }
    type Plain = fn(i128, i128) -> i128;
    let cases: [(&str, Plain); 9] = [
        ("a + b - 2^30", |a, b| a + b - (1 << 30)),
        ("a*b // 1000003", |a, b| floor(a * b, 1_000_003)),
        ("(b*1000003 - a) % (a*5)", |a, b| rest(b * 1_000_003 - a, a * 5)),
        ("b // a + a // b", |a, b| floor(b, a) + floor(a, b)),
        ("a % b + b % a", |a, b| rest(a, b) + rest(b, a)),
        ("max(abs(a), b) - min(a, b)", |a, b| a.abs().max(b) - a.min(b)),
        ("4294967295 if a < b else -a", |a, b| if a < b { u32::MAX.into() } else { -a }),
        ("(a*b >= b*3) + 2*(a == b)", |a, b| i128::from(a * b >= b * 3) + 2 * i128::from(a == b)),
        ("b*b*2654435761 - a^3", |a, b| b * b * 2_654_435_761 - a.pow(3)),
    ];
    let (a, b) = word_pairs();
    let n = a.len();
    let each = |plain: Plain| a.iter().zip(&b).map(move |(&a, &b)| plain(a.into(), b.into()));
    let inputs = [value(n), elements(&a), elements(&b), zeros::<u32>(n)];
    for (text, plain) in cases {
        everywhere("size n, i32 a[n], u32 b[n], u32 c[n]", &format!("c = {text}"), |kernel| {
            let expected: Vec<_> = each(plain).map(|whole| whole as u32).collect();
            assert_eq!(run(kernel, &inputs).last::<u32>(), expected);
        });
    }
    everywhere("size n, i32 a[n], u32 b[n], f32 c[n]", "c = a*b", |kernel| {
        let expected: Vec<_> = each(|a, b| a * b).map(|whole| whole as f32).collect();
        assert_eq!(run(kernel, &inputs).last::<f32>(), expected);
    });
    let totals = [
        ("sum(b + a) // 2^20", floor(each(|a, b| a + b).sum(), 1 << 20)),
        ("sum(a*b)", each(|a, b| a * b).sum()),
        ("sum(a > 0)", each(|a, _| (a > 0).into()).sum()),
        (
            "min(a*b + i) % 1000003",
            rest(each(|a, b| a * b).zip(0..).map(|(p, i)| p + i).min().unwrap(), 1_000_003),
        ),
        ("max(a - b) + max(b)", each(|a, b| a - b).max().unwrap() + i128::from(u32::MAX)),
    ];
    for (text, expected) in totals {
        everywhere("size n, i32 a[n], u32 b[n], u32 c[1]", &format!("c = {text}"), |kernel| {
            assert_eq!(run(kernel, &inputs).last::<u32>()[0], expected as u32);
        });
    }
}

#[test]
fn a_real_that_does_not_fit_a_whole_buffer_is_reported() {
    let x = [2.9, -0.9, -2.9, -2_147_483_648.0, 3e9, 5e9, f32::NAN];
    everywhere("size n, f32 x[n], i32 a[n], u32 b[n]", "a = x; b = x", |kernel| {
        let found = run(kernel, &[value(7), elements(&x), elements(&[9; 7]), elements(&[9; 7])]);
        assert_eq!(found.back::<i32>(1), [2, 0, -2, i32::MIN, 0, 0, 0]);
        assert_eq!(found.back::<u32>(0), [2, 0, 0, 0, 3_000_000_000, 0, 0]);
        assert_refused(found.said.clone(), "a number for `a`");
        assert_refused(found.said, "a number for `b`");
    });
    everywhere("size n, i32 c[n]", "for step in range(3) { c += 1 }", |kernel| {
        assert_eq!(run(kernel, &[value(1), elements(&[4])]).last::<i32>(), [7]);
        assert_refused(
            run(kernel, &[value(1), elements(&[1 << 24])]).said,
            "too large to be exact",
        );
    });
}

#[test]
fn runs_at_once_hear_only_of_their_own_faults() {
    let kernel =
        &compile(&reference(), "size m, size n, f32 x[m], i32 at[n], f32 y[n]", "y = x[at[i]]");
    std::thread::scope(|scope| {
        for at in [0, 1] {
            scope.spawn(move || {
                let inputs =
                    [value(1), value(1), zeros::<f32>(1), elements(&[at]), zeros::<f32>(1)];
                (0..300).for_each(|_| assert_eq!(run(kernel, &inputs).said.is_ok(), at == 0));
            });
        }
    });
}

#[test]
fn a_gather_out_of_range_reads_nothing_and_is_reported_once() {
    let parameters = "size m, size n, f32 x[m], i32 at[n], f32 y[n]";
    everywhere(parameters, "y = x[at[i]]", |kernel| {
        let x = floats(8, 100);
        let gather = |at: &[i32]| {
            let n = at.len();
            run(kernel, &[value(100), value(n), elements(&x), elements(at), zeros::<f32>(n)])
        };
        let mut at: Vec<_> = (0..2500).map(|i| i * 37 % 100).collect();
        let expected: Vec<_> = at.iter().map(|&at| x[at as usize]).collect();
        for stray in [100, -1, i32::MAX, i32::MIN] {
            assert_eq!(gather(&at).last::<f32>(), expected);
            let kept = std::mem::replace(&mut at[1500], stray);
            let found = gather(&at);
            assert_refused(found.said.clone(), "out of range for `x`");
            assert!(found.back::<f32>(0)[1500].is_nan());
            assert_eq!(found.back::<f32>(0)[..1500], expected[..1500]);
            at[1500] = kept;
        }
    });
    // Each axis is checked, so a row does not run on into the next, and nothing wraps into range.
    for index in ["i, j + 1", "i + 2^32*(n - 1), j", "i + (n*2^15)*(n*2^15)*n, j", "i, j + 0.5"] {
        let text = format!("b = a[{index}]");
        everywhere("size n, u32 a[n, 3], u32 b[n, 3]", &text, |kernel| {
            let found = run(kernel, &[value(2), elements(&[1, 2, 3, 4, 5, 6]), zeros::<u32>(6)]);
            assert_refused(found.said.clone(), "out of range for `a`");
            assert_eq!(found.back::<u32>(0)[2], 0);
        });
    }
}

#[test]
fn a_gather_that_a_condition_passes_by_is_not_reported() {
    let text = "y = (x[i - 1] if i > 0 else 0) + x[(i + 2) % n] + (i + 1 < n and x[i + 1] > 0) \
                + sum(x[k] for k in range(i - 1, i + 1) if k >= 0)";
    everywhere("size n, f32 x[n], f32 y[n]", text, |kernel| {
        for n in [1, 2, 1024, 2051] {
            let x = floats(9, n);
            let plain = |i: usize| {
                let (left, rises) =
                    (if i > 0 { x[i - 1] } else { 0.0 }, i + 1 < n && x[i + 1] > 0.0);
                left + x[(i + 2) % n] + f32::from(rises) + (left + x[i])
            };
            let found = run(kernel, &[value(n), elements(&x), zeros::<f32>(n)]);
            assert_eq!(found.last::<f32>(), (0..n).map(plain).collect::<Vec<_>>());
        }
    });
}

#[test]
fn items_have_up_to_three_indices() {
    let parameters = "size p, size q, size r, i32 a[r, q, p], i32 b[p][q][r]";
    everywhere(parameters, "b[i, j, k] = a[k, j, i] + len(a)*j", |kernel| {
        for [p, q, r] in [[1, 1, 1], [3, 0, 2], [5, 7, 33], [40, 1, 31]] {
            let a: Vec<_> = (0..(p * q * r) as i32).map(|place| place * 1001).collect();
            let sizes = [p, q, r].map(value).into_iter();
            let inputs: Vec<_> = sizes.chain([elements(&a), zeros::<i32>(a.len())]).collect();
            let places =
                (0..p).flat_map(|i| (0..q).flat_map(move |j| (0..r).map(move |k| [i, j, k])));
            let expected = places.map(|[i, j, k]| a[(k * q + j) * p + i] + (r * j) as i32);
            assert_eq!(run(kernel, &inputs).last::<i32>(), expected.collect::<Vec<_>>());
        }
    });
}

#[test]
fn an_index_is_exact_though_its_terms_might_not_fit_64_bits() {
    let parameters = "size n, size p, u32 x[n], u32 y[1]";
    everywhere(parameters, "y = x[p*p*p - (p*p*p - 3)]", |kernel| {
        let found = run(kernel, &[value(4), value(1001), elements(&[5, 6, 7, 8]), zeros::<u32>(1)]);
        assert_eq!(found.last::<u32>(), [8]);
    });
}

#[test]
fn an_item_can_loop_as_far_as_its_data_says() {
    let parameters = "size rows, size ends, size m, u32 start[ends], u32 column[m], f32 a[m], \
                      f32 x[rows], f32 y[rows]";
    let text = "y = sum(a[k]*x[column[k]] for k in range(start[i], start[i + 1]))";
    everywhere(parameters, text, |kernel| {
        let start: Vec<u32> = (0..=300).map(|row| row * 3 + row % 4).collect();
        let m = start[300] as usize;
        let column: Vec<u32> = (0..m as u32).map(|k| k * 7 % 300).collect();
        let (a, x) = (floats(10, m), floats(11, 300));
        let buffers = [elements(&start), elements(&column), elements(&a), elements(&x)];
        let inputs = [300, 301, m].map(value).into_iter().chain(buffers).chain([zeros::<f32>(300)]);
        let row = |ends: &[u32]| {
            (ends[0] as usize..ends[1] as usize)
                .fold(0.0, |sum, k| sum + a[k] * x[column[k] as usize])
        };
        let expected: Vec<f32> = start.windows(2).map(row).collect();
        assert_eq!(run(kernel, &inputs.collect::<Vec<_>>()).last::<f32>(), expected);
    });
}

#[test]
fn a_size_past_32_bits_is_exact() {
    everywhere("size n, size big, u32 y[n]", "y = (big + i) // 3 + sum(i + big)", |kernel| {
        for big in [(1 << 30) + 5, (1_u64 << 39) + 77] {
            let found = run(kernel, &[value(1500), value(big), zeros::<u32>(1500)]);
            let total: u64 = (0..1500).map(|i| i + big).sum();
            let expected = (0..1500).map(|i| ((big + i) / 3 + total) as u32);
            assert_eq!(found.last::<u32>(), expected.collect::<Vec<_>>());
        }
    });
}

#[test]
#[ignore = "needs 6 GiB"]
fn a_buffer_above_4_gib_is_computed_on() {
    let n = 5_usize << 28;
    for device in devices().into_iter().filter(|it| it.cores().is_none()).chain([reference()]) {
        let x = match device.uncleared_buffer(4 * n, Placement::Device) {
            Err(refusal) if device.properties().max_buffer < 4 * n as u64 => {
                assert_refused::<()>(Err(refusal), &device.properties().max_buffer.to_string());
                continue;
            }
            x => x.unwrap(),
        };
        let (s, arguments) =
            (device.upload(&[0_u32]).unwrap(), [Argument::value(&n), Argument::Buffer(&x, 0)]);
        compile(&device, "size n, u32 x[n]", "x = i").run(&arguments).unwrap();
        for place in [5, (1 << 30) - 1, (1 << 30) + 5, n - 1] {
            let mut found = [0_u32];
            x.read(4 * place, &mut found).unwrap();
            assert_eq!(found, [place as u32], "{}", label(&device));
        }
        let count = compile(&device, "size n, u32 x[n], u32 s[1]", "s = sum(x == i) + x[n - 1]");
        count.run(&[arguments[0], arguments[1], Argument::Buffer(&s, 0)]).unwrap();
        assert_eq!(read::<u32>(&s), [(2 * n - 1) as u32], "{}", label(&device));
    }
}

#[test]
fn launches_can_be_queued_recorded_and_shared_by_threads() {
    everywhere("size n, i32 step, i32 x[n], i32 s[1]", "x += step; s = sum(x)", |kernel| {
        let work = |n: usize| {
            let device = kernel.device();
            let [x, s] = [n, 1].map(|length| device.buffer(4 * length, Placement::Device).unwrap());
            let (queue, mut recorder) = (device.queue().unwrap(), device.recorder());
            let with = |step| {
                let [x, s] = [&x, &s].map(|buffer| Argument::Buffer(buffer, 0));
                [Argument::value(&n), Argument::value::<i32>(step), x, s]
            };
            kernel.record(&mut recorder, &with(&100)).unwrap();
            let recording = recorder.finish().unwrap();
            for _ in 0..5 {
                queue.replay(&recording).unwrap();
                kernel.launch(&queue, &with(&-1)).unwrap();
            }
            assert!(queue.finish(UNTIL_DONE).unwrap());
            assert_eq!((read(&x), read(&s)), (vec![495; n], vec![495 * n as i32]));
        };
        std::thread::scope(|scope| [10, 3000, 9000].map(|n| drop(scope.spawn(move || work(n)))));
    });
}

#[test]
fn wrong_arguments_are_refused_before_anything_is_written() {
    everywhere("size n, f32 a, f32 x[n], f32 s[1], f32 y[n]", "y = a; s = sum(x)", |kernel| {
        let buffer = |device: &Device, bytes| device.buffer(bytes, Placement::Device).unwrap();
        let [x, s, y, short] = [400, 400, 400, 399].map(|bytes| buffer(kernel.device(), bytes));
        let (foreign, at) = (buffer(&reference(), 400), Argument::Buffer);
        let right =
            [Argument::value(&100), Argument::value(&1.0_f32), at(&x, 0), at(&s, 0), at(&y, 0)];
        let cases = [
            (0, Argument::value(&101_u64), "`x` needs 101 elements of f32, and its buffer has 100"),
            (0, Argument::value(&u64::MAX), "the size `n` is 18446744073709551615"),
            (0, Argument::value(&1_u16), "(`n`) must be a size"),
            (1, Argument::value(&1.0_f64), "(`a`) must be one f32 of 4 bytes, not a value of 8"),
            (1, at(&x, 0), "(`a`) must be one f32"),
            (2, Argument::Local(4), "(`x`) must be a buffer"),
            (2, at(&short, 0), "its buffer has 99"),
            (2, at(&foreign, 0), "`x` belongs to another device"),
            (3, at(&s, 4), "`s` starts at offset 4, and"),
            (3, at(&s, usize::MAX), "of a buffer of 400 bytes"),
            (3, at(&x, 0), "`s` is written, so its buffer cannot be `x` too"),
        ];
        for (place, wrong, words) in cases {
            let mut arguments = right;
            arguments[place] = wrong;
            assert!(matches!(kernel.run(&arguments), Err(Error::InvalidArgument(_))));
            assert_refused(kernel.run(&arguments), words);
        }
        assert_refused(kernel.run(&right[1..]), "takes 5 arguments, not 4");
        assert_refused(kernel.launch(&reference().queue().unwrap(), &right), "another device");
        assert_eq!(read::<f32>(&y), [0.0; 100]);
    });
}

/// The parameters and the text of each example in the manual.
fn examples() -> Vec<(&'static str, &'static str)> {
    let (_, rest) = include_str!("../../docs/kernels.md").split_once("```python\n").unwrap();
    let examples = rest.split("```").next().unwrap().split("\n\n");
    examples.map(|example| example.split_once('\n').unwrap()).collect()
}

#[test]
fn the_manuals_examples_do_what_it_says() {
    let reals = |data: &[f32]| elements(data);
    let (x, y, inf) = ([3.0, -4.0, 0.0, -4.0], [4.0, 0.0, 2.0, 0.5], f32::INFINITY);
    let places = [elements(&[0, 3]), elements(&[1, 1, 0, 1])];
    let cases = [
        (
            vec![value(1), reals(&[-3.0]), reals(&[0.0]), reals(&[0.0])],
            reals(&[std::f32::consts::PI]),
        ),
        (vec![value(4), reals(&x), reals(&y)], reals(&[10.0])),
        (vec![value(4), reals(&x)], elements(&[1])),
        (vec![value(4), reals(&[1.0, 5.0, 5.0, 1.0])], reals(&[-0.5, 0.5, 0.5, -0.5])),
        (vec![value(4), value(2), reals(&x), elements(&[2, 0])], reals(&[0.0, 3.0])),
        (vec![value(4), reals(&y)], reals(&[3.0, 1.5, 1.125, 0.875])),
        (vec![value(2), value(2), reals(&x), reals(&[1.0, 10.0])], reals(&[-37.0, -40.0])),
        (
            [value(2), value(4), value(2), reals(&[1.0, 10.0])].into_iter().chain(places).collect(),
            reals(&[0.0, 1.0, inf, 2.0, 20.0, 10.0, inf, 0.0]),
        ),
        (
            vec![value(3), value(2), value(5.0_f32), value(0.5_f32)],
            reals(&[5.0, 5.5, 5.5, 5.5, 5.0, 6.0, 5.5, 6.0, 5.0]),
        ),
    ];
    assert_eq!(cases.len(), examples().len());
    for ((parameters, text), (mut inputs, expected)) in examples().into_iter().zip(cases) {
        let Input::Elements(expected) = expected else { unreachable!("it is a buffer") };
        everywhere(parameters, text, |kernel| {
            inputs.resize_with(kernel.parameters().len(), || zeros::<u32>(expected.len()));
            assert_eq!(run(kernel, &inputs).last::<u32>(), expected);
        });
    }
}
