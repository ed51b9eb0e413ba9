//! A kernel of each kind that the primitives build.

use zekit::runtime::Properties;
use zekit_compiler::ir::Kernel;
use zekit_compiler::trace::Team;
use zekit_kernels::primitives::compact::Payload;
use zekit_kernels::primitives::random::{Distribution, Shape};
use zekit_kernels::primitives::reduce::{Round, Terms};
use zekit_kernels::primitives::scan::{Prefix, Schedule, Stage};
use zekit_kernels::primitives::{Kind, compact, histogram, random, reduce, scan};

const GROUP_SIZE: u32 = 256;

/// Those for `device` in `f64`, or else those that need no 64-bit type. Each has a name.
pub fn of_primitives(device: &Properties, precision: &str) -> Vec<(String, Kernel)> {
    let is_wide = precision == "f64";
    let kinds: &[_] = if is_wide { &[Kind::F64] } else { &[Kind::F32, Kind::U32, Kind::U64] };
    let (group_size, team) = (GROUP_SIZE, Team::new(device.sub_group_size));
    let stage = if device.has_forward_progress { Stage::Waiting } else { Stage::Merged };
    let schedule = Schedule {
        stage,
        group_size,
        tile: Schedule::FLOAT_TILE,
        depth: 4,
        is_streaming: true,
        ahead: 256,
    };
    let totals = Schedule { stage: Stage::Totals, depth: 0, ..schedule };
    let round = |terms, last_blocks| {
        reduce::kernel(Round { terms, team, group_size, last_blocks, is_streaming: false })
    };
    let mut kernels = Vec::new();
    for &kind in kinds {
        kernels.extend([
            round(Terms::Summands(kind), None),
            round(Terms::Summands(kind), Some(32)),
            scan::kernel(scan::Key {
                kind,
                schedule,
                prefix: Some(Prefix::Exclusive),
                is_in_place: false,
            }),
            scan::kernel(scan::Key { kind, schedule: totals, prefix: None, is_in_place: true }),
            scan::merge_kernel((kind, group_size)),
            histogram::kernel(histogram::Key { kind, group_size, is_sampled: kind != Kind::U32 }),
        ]);
    }
    let fill = |shape, is_wide| random::kernel((Distribution { shape, is_wide }, group_size));
    kernels.push(fill(Shape::Normal, is_wide));
    if !is_wide {
        let keep = |has_byte_flags, payload| {
            compact::kernel(compact::Key { schedule, has_byte_flags, payload: Some(payload) })
        };
        kernels.extend([
            round(Terms::Elements { is_wide: false }, None),
            round(Terms::Elements { is_wide: true }, Some(32)),
            keep(true, Payload::Wide),
            keep(false, Payload::Indices),
            fill(Shape::Integers, true),
        ]);
    }
    let named = kernels.into_iter().enumerate();
    named.map(|(place, kernel)| (format!("primitive-{}-{place}", kernel.name), kernel)).collect()
}
