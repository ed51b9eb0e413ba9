//! Stable sorts of keys, of pairs, and of indices by their keys.

mod host;
mod launches;
mod threads;

use zekit_kernels::primitives::sort::Ranking;
use zekit_kernels::primitives::sort::native::Bits;
use zekit_kernels::primitives::{Element, Kind};

pub(crate) use host::PairSorter;
pub use launches::Schedule;
pub use zekit_kernels::primitives::sort::Order;

use crate::error::require;
use crate::workspace::{Cost, Host, Input, Launcher, Operation, Output, Slice, Span};
use crate::{Result, Workspace};

/// `u32` or `u64`.
pub trait Index: Element + Bits {}
impl Index for u32 {}
impl Index for u64 {}

impl Workspace<'_> {
    /// Sorts `keys` in place.
    ///
    /// ```
    /// use zekit::Workspace;
    /// use zekit::primitives::sort::Order;
    ///
    /// let mut keys = [0.5, -2.0, 3.0];
    /// Workspace::shared().sort(&mut keys, Order::Descending)?;
    /// assert_eq!(keys, [3.0, 0.5, -2.0]);
    /// # Ok::<(), zekit::Error>(())
    /// ```
    pub fn sort<'a, K: Element>(&self, keys: impl Into<Output<'a, K>>, order: Order) -> Result<()> {
        let keys = keys.into();
        let sort = Sort { kind: K::KIND, order, count: keys.len(), cargo: Cargo::Nothing };
        self.run(
            sort,
            [keys.updated("keys", sort.count), Output::<K>::empty().written("values", 0)],
        )
    }

    /// Sorts `keys` in place, and moves each of `values` with its key.
    pub fn sort_pairs<'a, K: Element, V: Element>(
        &self,
        keys: impl Into<Output<'a, K>>,
        values: impl Into<Output<'a, V>>,
        order: Order,
    ) -> Result<()> {
        let keys = keys.into();
        let (count, cargo) = (keys.len(), Cargo::Values { is_wide: V::KIND.is_wide() });
        let arrays = [keys.updated("keys", count), values.into().updated("values", count)];
        self.run(Sort { kind: K::KIND, order, count, cargo }, arrays)
    }

    /// Writes the places of `keys` to `indices`, in the order that would sort them.
    pub fn argsort<'a, K: Element, I: Index>(
        &self,
        keys: impl Into<Input<'a, K>>,
        indices: impl Into<Output<'a, I>>,
        order: Order,
    ) -> Result<()> {
        let keys = keys.into();
        let (count, cargo) = (keys.len(), Cargo::Indices { is_wide: I::KIND.is_wide() });
        require!(
            count.saturating_sub(1) as u64 <= I::MAX.into(),
            "{count} keys are too many for u32 indices: use u64"
        );
        let arrays = [keys.read("keys", count), indices.into().written("indices", count)];
        self.run(Sort { kind: K::KIND, order, count, cargo }, arrays)
    }
}

/// Sorts `keys` and any `u32` values in place, ascending, as a step of another operation.
pub(crate) fn launch(
    launcher: &mut Launcher<'_>,
    kind: Kind,
    keys: Span,
    values: Option<Span>,
) -> Result<()> {
    let cargo = values.map_or(Cargo::Nothing, |_| Cargo::Values { is_wide: false });
    let sort = Sort { kind, order: Order::Ascending, count: keys.len(), cargo };
    launcher
        .scoped(|launcher| launches::emit(sort, launcher, [keys, values.unwrap_or(keys.take(0))]))
}

/// What moves with each key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cargo {
    /// Keys are sorted alone.
    Nothing,
    /// The caller's values.
    Values {
        /// Whether they have 64 bits.
        is_wide: bool,
    },
    /// The place where it began. The caller's keys stay as they are.
    Indices {
        /// Whether they have 64 bits.
        is_wide: bool,
    },
}

impl Cargo {
    fn words(self) -> u32 {
        match self {
            Self::Nothing => 0,
            Self::Values { is_wide } | Self::Indices { is_wide } => 1 + u32::from(is_wide),
        }
    }

    fn is_indices(self) -> bool {
        matches!(self, Self::Indices { .. })
    }
}

#[derive(Clone, Copy)]
struct Sort {
    kind: Kind,
    order: Order,
    count: usize,
    cargo: Cargo,
}

impl Sort {
    fn ranking(self) -> Ranking {
        Ranking::new(self.kind, self.order)
    }

    /// What the kernels do for each byte of a key. The CPU makes fewer passes, each dearer.
    fn pass_cost(self) -> Cost {
        let bytes = self.kind.bytes() + 4 * self.cargo.words() as usize;
        let count = self.count as f64;
        Cost { bytes: 2.0 * bytes as f64 * count, operations: 40.0 * count, f64: false }
    }

    fn on_host<K: Bits>(self, host: &mut Host<'_>, [keys, cargo]: [Slice<'_>; 2]) -> Result<()> {
        fn pairs<K: Bits, V: Bits>(
            sort: Sort,
            host: &mut Host<'_>,
            keys: Slice<'_>,
            values: &mut [V],
        ) -> Result<()> {
            match sort.cargo.is_indices() {
                true => host::argsort::<K, V>(host, sort.ranking(), keys.read(), values),
                false => host::sort::<K, V>(host, sort.ranking(), keys.write(), values),
            }
        }
        match self.cargo.words() {
            0 => host::sort::<K, ()>(host, self.ranking(), keys.write(), &mut vec![(); self.count]),
            1 => pairs::<K, u32>(self, host, keys, cargo.write()),
            _ => pairs::<K, u64>(self, host, keys, cargo.write()),
        }
    }
}

impl Operation<2> for Sort {
    fn cost(&self) -> Cost {
        let (pass, passes) = (self.pass_cost(), self.kind.bytes() as f64);
        Cost { bytes: pass.bytes * passes, operations: pass.operations * passes, ..pass }
    }

    fn native(&self, host: &mut Host<'_>, arrays: [Slice<'_>; 2]) -> Result<()> {
        match self.kind.is_wide() {
            false => self.on_host::<u32>(host, arrays),
            true => self.on_host::<u64>(host, arrays),
        }
    }

    fn launches(&self, launcher: &mut Launcher<'_>, arrays: [Span; 2]) -> Result<()> {
        launches::emit(*self, launcher, arrays)
    }
}
