//! Kernels that try atomics, collectives, open loops, folded addresses and approximations.
//!
//! Each has an input buffer and an output buffer that starts as zeros.

use zekit_compiler::ir::{Kernel, Reduction, Scope};
use zekit_compiler::number::{Mask, Number, Real, Word};
use zekit_compiler::trace::{self, Float, Memory, Numeric, Team, Val, Var};

pub const GROUP: u32 = 64;
/// How many counters each atomic operation has.
pub const BINS: u32 = 8;

pub fn item() -> Val<u32> {
    trace::group_id() * GROUP + trace::local_id()
}

fn buffers<T: Numeric>() -> [Memory<T>; 2] {
    ["input", "output"].map(Memory::buffer)
}

/// A kernel that stores a row of results for each element.
fn rows<T: Numeric>(name: &'static str, row: impl FnOnce(Val<T>) -> Vec<Val<T>>) -> Kernel {
    trace::kernel(name, GROUP, || {
        let [input, output] = buffers();
        let row = row(input.load(item()));
        for (place, &result) in (0..).zip(&row) {
            output.store(item() * row.len() as u32 + place, result);
        }
    })
}

pub fn bit_counts() -> Kernel {
    rows("bit_counts", |x: Val<u32>| vec![x.count_ones(), x.leading_zeros(), x.trailing_zeros()])
}

/// Divisors whose reciprocals take 32 bits, and 33, and the ends of the range.
pub const DIVISORS: [u32; 12] =
    [3, 5, 6, 7, 19, 24, 641, 1000, 0x7fff_ffff, 0x8000_0001, 0xffff_fffe, u32::MAX];

pub fn divisions() -> Kernel {
    rows("divisions", |x: Val<u32>| DIVISORS.iter().flat_map(|&by| [x / by, x % by]).collect())
}

pub fn approximations<T: Float>() -> Kernel {
    rows("approximations", |x: Val<T>| vec![x.approx_rsqrt(), x.approx_sqrt(), x.approx_recip()])
}

pub fn teams(width: u32) -> Kernel {
    let team = Team::new(width);
    rows("teams", |x: Val<u32>| {
        vec![
            team.ballot((x % 3).equals(0.into())),
            team.any((x % 32).equals(0.into())).select(1.into(), 0.into()),
            team.lanes_below(),
            team.matching(x, 3),
            team.shuffle(x, x >> 8),
            team.shuffle_up(x, 3),
            team.scan(Reduction::Sum, x),
            team.scan(Reduction::Product, x | 1),
            team.scan(Reduction::Maximum, x),
            team.scan(Reduction::Minimum, x.bitcast::<i32>()).bitcast(),
        ]
    })
}

pub fn wide_teams(width: u32) -> Kernel {
    let team = Team::new(width);
    rows("wide_teams", |x: Val<u64>| {
        let reversed = team.shuffle(x, !team.lane());
        vec![
            reversed,
            team.shuffle_up(x, 1),
            team.scan(Reduction::Sum, x),
            team.group_sums(x).before,
        ]
    })
}

/// One group's running sum of as many elements as the first says, which follow it.
pub fn running_sum(group_size: u32, width: u32) -> Kernel {
    trace::kernel("running_sum", group_size, || {
        let ([input, output], carry) = (buffers::<u32>(), Var::new(0.into()));
        trace::for_range(0, input.load(0), group_size, |first| {
            let at = first + trace::local_id();
            let sums = Team::new(width).group_sums(input.load(at + 1));
            output.store(at, carry.get() + sums.before);
            carry.set(carry.get() + sums.total);
        });
    })
}

/// Stores [`BINS`] sums, complemented minima, maxima and unions, a count and an exchanged word.
/// Then each item has its ticket, and what its exchange gave. `through_local` gathers by groups.
pub fn atomics(through_local: bool) -> Kernel {
    trace::kernel("atomics", GROUP, || {
        let ([input, output], id) = (buffers::<u32>(), trace::local_id());
        let (x, local) = (input.load(item()), Memory::<u32>::local("bins", GROUP));
        let (bin, is_minimum) = (x % BINS, (id / BINS).equals(1.into()));
        let bins = if through_local { local } else { output };
        local.store(id, is_minimum.select(u32::MAX.into(), 0.into()));
        trace::barrier(Scope::Group);
        bins.atomic_add(bin, x);
        local.atomic_min(bin + BINS, x);
        bins.atomic_max(bin + 2 * BINS, x);
        trace::when((x % 5).equals(0.into()), || {
            _ = bins.atomic_or(bin + 3 * BINS, x & (x >> 3) & (x >> 9) & (x >> 14))
        });
        let mut ticket = bins.atomic_add(4 * BINS, 1.into());
        trace::barrier(Scope::Group);
        trace::when(is_minimum, || _ = output.atomic_max(id, !local.atomic_load(id)));
        if through_local {
            trace::when(id.is_below(BINS.into()), || {
                output.atomic_add(id, local.load(id));
                output.atomic_max(id + 2 * BINS, local.load(id + 2 * BINS));
                output.atomic_or(id + 3 * BINS, local.load(id + 3 * BINS));
            });
            trace::when(id.equals(0.into()), || {
                local.atomic_store(5 * BINS, output.atomic_add(4 * BINS, local.load(4 * BINS)));
            });
            trace::barrier(Scope::Group);
            ticket = ticket + local.load(5 * BINS);
        }
        let exchanged = output.atomic_exchange(4 * BINS + 1, item() + 1);
        output.store_many(item() * 2 + (4 * BINS + 2), &[ticket, exchanged]);
    })
}

/// Each item writes its element and the complement as one pair, and counts the torn pairs it reads.
pub fn atomic_pairs() -> Kernel {
    trace::kernel("atomic_pairs", GROUP, || {
        let [input, output] = buffers::<u32>();
        let x = input.load(item());
        output.atomic_store_pair(x % 2 * 2, [x, !x]);
        let [first, second] = output.atomic_load_pair(x % 2 * 2);
        trace::when(!first.equals(!second), || _ = output.atomic_add(4, 1.into()));
    })
}

/// Steps of Collatz's rule, counted by nested loops that lanes leave at different turns.
pub fn collatz() -> Kernel {
    rows("collatz", |x: Val<u32>| {
        let (number, steps) = (Var::new(x), Var::new(0.into()));
        let step = |next| {
            number.set(next);
            steps.set(steps.get() + 1);
        };
        let is_odd = || (number.get() % 2).equals(1.into());
        trace::while_loop(
            || number.get().is_above(1.into()),
            || {
                trace::when(is_odd(), || step(number.get() * 3 + 1));
                trace::repeat_while(|| {
                    step(number.get() / 2);
                    !is_odd()
                });
            },
        );
        vec![steps.get()]
    })
}

/// Indices whose constant PTX moves into the address, though what is left is negative at times.
pub fn offsets(has_short_indices: bool) -> Kernel {
    trace::kernel("offsets", GROUP, || {
        if has_short_indices {
            trace::assume_short_indices();
            trace::resident_groups(4);
        }
        let [input, output] = buffers::<u32>().map(Memory::streaming);
        let (id, last) = (trace::local_id(), Val::from(GROUP - 1));
        let (local, private) = (Memory::<u32>::local("tile", 2 * GROUP), Memory::private("own", 4));
        local.store_many((last - id) * 2, &input.load_many(id * 2, 2));
        for place in 0..4 {
            private.store(place, input.load(last - id + place));
        }
        trace::barrier(Scope::Group);
        let row = [
            local.load(last - id + GROUP),
            local.load((id | GROUP) - GROUP),
            private.load(Val::from(3) - id % 4),
            input.load((id | GROUP) - 1),
        ];
        output.store_many((last - id) << 2, &row);
    })
}

/// A prefix sum in one pass, in which one team looks back over the groups before its own. After
/// the `groups * GROUP` sums come a pair for each group, and then the count of tickets.
pub fn look_back(width: u32) -> Kernel {
    const OWN_SUM: u32 = 1;
    const PREFIX: u32 = 2;
    trace::kernel("look_back", GROUP, || {
        let ([input, output], team) = (buffers::<u32>(), Team::new(width));
        let (id, shared) = (trace::local_id(), Memory::<u32>::local("shared", 2));
        let status = |group: Val<u32>| trace::group_count() * GROUP + group * 2;
        let as_leader = |work: &dyn Fn()| trace::when(id.equals(0.into()), work);
        as_leader(&|| shared.store(0, output.atomic_add(status(trace::group_count()), 1.into())));
        trace::barrier(Scope::Group);
        let group = shared.load(0);
        let sums = team.group_sums(input.load(group * GROUP + id));
        as_leader(&|| output.atomic_store_pair(status(group), [OWN_SUM.into(), sums.total]));
        trace::when(team.index().equals(0.into()), || {
            let (prefix, distance) = (Var::new(0.into()), Var::new(team.lane() + 1));
            trace::repeat_while(|| {
                let [flag, sum] = [PREFIX, 0].map(|word| Var::new(word.into()));
                trace::when(distance.get().is_at_most(group), || {
                    trace::repeat_while(|| {
                        let pair = output.atomic_load_pair(status(group - distance.get()));
                        flag.set(pair[0]);
                        sum.set(pair[1]);
                        pair[0].equals(0.into())
                    });
                });
                let complete = team.ballot(flag.get().equals(PREFIX.into()));
                let term =
                    team.lane().is_at_most(complete.trailing_zeros()).select(sum.get(), 0.into());
                prefix.set(prefix.get() + team.combine(Reduction::Sum, term));
                distance.set(distance.get() + width);
                complete.equals(0.into())
            });
            as_leader(&|| {
                output.atomic_store_pair(status(group), [PREFIX.into(), prefix.get() + sums.total]);
                shared.store(1, prefix.get());
            });
        });
        trace::barrier(Scope::Group);
        output.store(group * GROUP + id, shared.load(1) + sums.before);
    })
}
