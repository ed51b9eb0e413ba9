//! A whole operation, as a family writes one: `y = x + step`, and the sum of `y`.

use zekit::workspace::{Cost, Host, Input, Launcher, Operation, Output, Slice, Span};
use zekit::{Result, Workspace};
use zekit_compiler::ir::Kernel;
use zekit_compiler::number::Number;
use zekit_compiler::trace::{self, Memory, Val, Var};

/// Elements in one task of a thread.
pub const CHUNK: usize = 1 << 14;
const GROUP_SIZE: u32 = 64;
/// Elements for each work-item, and for each group.
const RUN: u32 = 16;
pub const TILE: usize = (GROUP_SIZE * RUN) as usize;

/// Inside the library this is a method, in an `impl Workspace<'_>` block.
pub fn raise<'a>(
    workspace: &Workspace<'_>,
    x: impl Into<Input<'a, u32>>,
    step: u32,
    y: impl Into<Output<'a, u32>>,
    total: impl Into<Output<'a, u32>>,
) -> Result<()> {
    let (x, y, total) = (x.into(), y.into(), total.into());
    let length = x.len();
    // Each array gets a name for messages, the length that it must have, and its use.
    let x = x.read("x", length).or_in_place_of(1);
    let arrays = [x, y.written("y", length), total.written("total", 1)];
    workspace.run(Raise { length, step }, arrays)
}

/// It owns its options, since a recording keeps it.
struct Raise {
    length: usize,
    step: u32,
}

fn cost(elements: usize) -> Cost {
    Cost { bytes: 8.0 * elements as f64, operations: 2.0 * elements as f64, f64: false }
}

impl Operation<3> for Raise {
    fn cost(&self) -> Cost {
        cost(self.length)
    }

    fn native(&self, host: &mut Host<'_>, [x, y, total]: [Slice<'_>; 3]) -> Result<()> {
        let (x, y) = (x.read_unless_in_place::<u32>(), y.write::<u32>());
        // One thread unless the cost says that more pay. Each has a sum of its own.
        let sums = host.scratch::<u32>(host.threads())?;
        sums.fill(0);
        host.cores().for_each(sums.iter_mut(), y.chunks_mut(CHUNK).enumerate(), |sum, (at, y)| {
            if let Some(x) = x {
                y.copy_from_slice(&x[at * CHUNK..][..y.len()]);
            }
            for y in y {
                *y = y.wrapping_add(self.step);
                **sum = sum.wrapping_add(*y);
            }
        });
        total.write()[0] = sums.iter().fold(0_u32, |total, &sum| total.wrapping_add(sum));
        Ok(())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, [x, y, total]: [Span; 3]) -> Result<()> {
        // The key is all that the kernel depends on. What changes between calls goes in words.
        let is_in_place = x.shares_buffer(y);
        let (raise, add) =
            (launcher.kernel(is_in_place, raise_runs)?, launcher.kernel((), add_up)?);
        let (groups, lanes) = (self.length.div_ceil(TILE), GROUP_SIZE as usize);
        launcher.fill(total, 0_u32)?;
        // Each piece starts further into the arrays, so 32-bit indices do for any length.
        launcher.in_pieces(groups, cost(TILE), |launcher, groups| {
            let [x, y] = [x, y].map(|it| it.skip(groups.start * TILE).take(groups.len() * TILE));
            let sums = launcher.scratch::<u32>(groups.len() * lanes)?;
            let buffers = &[sums, y, x][..if is_in_place { 2 } else { 3 }];
            launcher.launch(&raise, groups.len() as u32, buffers, &[y.len() as u32, self.step])?;
            launcher.launch(&add, 1, &[sums, total], &[sums.len() as u32])
        })
    }
}

fn raise_runs(is_in_place: bool) -> Kernel {
    trace::kernel("raise", GROUP_SIZE, || {
        let (sums, y) = (Memory::<u32>::buffer("sums"), Memory::<u32>::buffer("y"));
        let x = if is_in_place { y } else { Memory::buffer("x") };
        let (length, step) = (trace::word(), trace::word());
        let item = trace::group_id() * GROUP_SIZE + trace::local_id();
        let sum = Var::new(Val::from(0_u32));
        trace::for_range(item * RUN, item * RUN + RUN, 1, |i| {
            trace::when(i.is_below(length), || {
                let raised = x.load(i) + step;
                y.store(i, raised);
                sum.set(sum.get() + raised);
            });
        });
        sums.store(item, sum.get());
    })
}

fn add_up((): ()) -> Kernel {
    trace::kernel("add_up", 1, || {
        let (sums, total) = (Memory::<u32>::buffer("sums"), Memory::<u32>::buffer("total"));
        trace::for_range(0, trace::word(), 1, |i| total.store(0, total.load(0) + sums.load(i)));
    })
}
