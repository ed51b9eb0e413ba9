//! A launch's arguments and grid, checked against the kernel and the device.

use std::fmt;

use bytemuck::Pod;

use super::kernel::Origin;
use super::ledger::Access;
use super::{Buffer, Kernel, ParameterKind, Properties};
use crate::catalog::Direction;
use crate::error::require;
use crate::{Error, Result, backend};

/// The largest group that is chosen for a caller who gives none.
const PREFERRED_GROUP_SIZE: u32 = 256;
const POINTER_BYTES: u32 = 8;

/// One argument of a launch.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// A pointer to this many bytes past a buffer's start.
    Buffer(&'a Buffer, usize),
    /// A number or a structure, as the kernel lays it out.
    Value(&'a [u8]),
    /// This many bytes of local memory. A PTX kernel has no such parameter, but may be given one
    /// after its own: that is its dynamic shared memory.
    Local(u32),
}

impl<'a> Argument<'a> {
    /// The bytes of a number or a structure.
    pub fn value<T: Pod>(value: &'a T) -> Self {
        Self::Value(bytemuck::bytes_of(value))
    }

    pub(super) fn lower(&self) -> backend::Argument<'a> {
        match *self {
            Self::Buffer(buffer, offset) => backend::Argument::Buffer(buffer.location(offset)),
            Self::Value(bytes) => backend::Argument::Value(bytes),
            Self::Local(bytes) => backend::Argument::Local(bytes),
        }
    }

    /// Whether it can be passed for a parameter of this kind.
    pub fn suits(&self, kind: &ParameterKind) -> bool {
        use ParameterKind as Kind;
        match (self, kind) {
            (
                Self::Value(value),
                Kind::Value { bytes, .. } | Kind::Unknown { bytes: Some(bytes) },
            ) => value.len() == *bytes as usize,
            (Self::Value(value), Kind::Unknown { bytes: None }) => !value.is_empty(),
            (
                Self::Buffer(..),
                Kind::Buffer { .. } | Kind::Unknown { bytes: Some(POINTER_BYTES) },
            )
            | (Self::Local(_), Kind::Local)
            | (_, Kind::Unknown { bytes: None }) => true,
            _ => false,
        }
    }
}

impl fmt::Display for Argument<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Buffer(..) => write!(formatter, "a buffer"),
            Self::Value([_]) => write!(formatter, "a value of 1 byte"),
            Self::Value(value) => write!(formatter, "a value of {} bytes", value.len()),
            Self::Local(_) => write!(formatter, "local memory"),
        }
    }
}

/// Names one of a kernel's parameters in a message.
struct Slot<'a>(&'a Kernel, usize);

impl fmt::Display for Slot<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (signature, index) = (self.0.signature(), self.1);
        write!(formatter, "argument {index}")?;
        if let Some(name) = signature.parameters.get(index).and_then(|it| it.name.as_ref()) {
            write!(formatter, " (`{name}`)")?;
        }
        write!(formatter, " of `{}`", signature.name)
    }
}

/// Checks the arguments, and reports each buffer among them.
pub(super) fn check_arguments<'a>(
    kernel: &Kernel,
    arguments: &[Argument<'a>],
    mut report: impl FnMut(Access<'a>),
) -> Result<()> {
    let (compiled, device) = (&kernel.compiled, kernel.device().properties());
    let (name, parameters) = (&compiled.signature.name, &compiled.signature.parameters);
    let (arguments, dynamic_bytes) = match arguments {
        [own @ .., Argument::Local(bytes)] if kernel.takes_dynamic_shared_memory() => (own, *bytes),
        _ => (arguments, 0),
    };
    let (wanted, given) = (parameters.len(), arguments.len());
    let plural = if wanted == 1 { "" } else { "s" };
    require!(wanted == given, "`{name}` takes {wanted} argument{plural}, not {given}");
    let mut local_bytes = u64::from(compiled.limits.local_bytes) + u64::from(dynamic_bytes);
    let mut argument_bytes = 0;
    for (index, (argument, parameter)) in arguments.iter().zip(parameters).enumerate() {
        let (slot, kind) = (Slot(kernel, index), &parameter.kind);
        if let ParameterKind::Unsupported(what) = kind {
            return Err(Error::Unsupported(format!("{slot} is {what}, which zekit cannot pass")));
        }
        require!(argument.suits(kind), "{slot} must be {kind}, not {argument}");
        argument_bytes += match *argument {
            Argument::Value(value) => value.len(),
            Argument::Local(bytes) => {
                require!(bytes > 0, "{slot} needs at least one byte of local memory");
                local_bytes += u64::from(bytes);
                POINTER_BYTES as usize
            }
            Argument::Buffer(buffer, offset) => {
                let writes = *kind != ParameterKind::Buffer { written: false };
                check_buffer(&slot, buffer, offset)?;
                let is_exclusive = match kernel.entry() {
                    Some(entry) => entry.arguments[index].direction() != Direction::In,
                    None => writes && compiled.origin == Origin::Traced,
                };
                if is_exclusive {
                    let is_same = |it: &&Argument<'_>| matches!(it, Argument::Buffer(other, _) if other.is(buffer));
                    require!(
                        arguments.iter().filter(is_same).count() == 1,
                        "{slot} is written, so that buffer cannot be another argument too"
                    );
                }
                report(Access { buffer, writes });
                POINTER_BYTES as usize
            }
        };
    }
    require!(
        local_bytes <= device.local_memory.into(),
        "`{name}` would need {local_bytes} bytes of local memory, and the limit is {}",
        device.local_memory
    );
    require!(
        argument_bytes <= device.max_argument_bytes as usize,
        "the arguments of `{name}` have {argument_bytes} bytes, and the limit is {}",
        device.max_argument_bytes
    );
    Ok(())
}

/// What zekit's own kernels promise a driver's compiler of every buffer, so that loads can be wide.
pub const TRACED_ALIGNMENT: usize = 32;

fn check_buffer(slot: &Slot<'_>, buffer: &Buffer, offset: usize) -> Result<()> {
    let device = slot.0.device();
    device.require_own(buffer.device(), "buffer")?;
    let bytes = buffer.bytes();
    require!(offset < bytes, "{slot} starts at offset {offset} of a buffer of {bytes} bytes");
    if slot.0.compiled.origin == Origin::Traced || slot.0.entry().is_some() {
        return buffer.require_traced_start(offset, slot);
    }
    let alignment = device.properties().offset_alignment.max(1) as usize;
    require!(
        offset.is_multiple_of(alignment),
        "{slot} starts at offset {offset}, and {} needs a multiple of {alignment}",
        device.info().selector
    );
    Ok(())
}

/// The work-items of a launch. Exactly these run, so groups must divide them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// How many there are along each axis. With a zero, nothing runs.
    pub items: [u64; 3],
    /// How many are in a group along each axis. By default it is what the kernel requires, or else
    /// a size that divides the items.
    pub group_size: Option<[u32; 3]>,
}

/// A grid as drivers take it.
pub(super) struct Shape {
    pub groups: [u32; 3],
    pub group_size: [u32; 3],
}

impl Grid {
    /// This many work-items along the first axis.
    pub fn linear(items: u64) -> Self {
        Self { items: [items, 1, 1], group_size: None }
    }

    /// Its groups, unless it is empty.
    pub(super) fn shape(self, kernel: &Kernel) -> Result<Option<Shape>> {
        let (compiled, device) = (&kernel.compiled, kernel.device().properties());
        let (name, most) = (&compiled.signature.name, compiled.limits.max_group_size);
        let group_size = match (self.group_size, compiled.signature.required_group_size) {
            (Some(given), Some(required)) if given != required => {
                let (given, required) = (Extent(given), Extent(required));
                let message = format!("`{name}` requires groups of {required}, not {given}");
                return Err(Error::InvalidArgument(message));
            }
            (Some(size), _) | (_, Some(size)) => size,
            (None, None) => dividing_group(self.items, most, device),
        };
        let total: u128 = group_size.into_iter().map(u128::from).product();
        require!(
            (1..=most.into()).contains(&total),
            "a group of `{name}` has 1 to {most} work-items, not {}",
            Extent(group_size)
        );
        if self.items.contains(&0) {
            return Ok(None);
        }
        require!(
            compiled.origin != Origin::Traced || self.items[1..] == [1, 1],
            "`{name}` runs along one axis, not over {} work-items",
            Extent(self.items)
        );
        let mut groups = [0; 3];
        for axis in 0..3 {
            let (items, size) = (self.items[axis], u64::from(group_size[axis]));
            let (widest, limit) = (device.max_group_extent[axis], device.max_groups[axis]);
            require!(
                size <= widest.into(),
                "a group has {size} work-items along axis {axis}, and the limit is {widest}"
            );
            require!(
                items.is_multiple_of(size),
                "groups of {size} do not divide the {items} work-items along axis {axis}: \
                 launch {}, if `{name}` ignores those past the end",
                u128::from(items).next_multiple_of(size.into())
            );
            let count = items / size;
            require!(
                count <= limit.into(),
                "{items} work-items make {count} groups of {size} along axis {axis}, \
                 and the limit is {limit}"
            );
            groups[axis] = count as u32;
        }
        Ok(Some(Shape { groups, group_size }))
    }
}

/// A large group that divides `items`, in whole sub-groups if it can be.
fn dividing_group(items: [u64; 3], most: u32, device: &Properties) -> [u32; 3] {
    let mut room = most.min(PREFERRED_GROUP_SIZE);
    [0, 1, 2].map(|axis| {
        let widest = items[axis].min(room.min(device.max_group_extent[axis]).into()) as u32;
        let largest = |step: u32| {
            let mut sizes = (1..=widest / step).rev().map(|steps| steps * step);
            sizes.find(|&size| items[axis].is_multiple_of(size.into()))
        };
        let size = largest(device.sub_group_size.max(1)).or_else(|| largest(1)).unwrap_or(1);
        room /= size;
        size
    })
}

/// Sizes along the axes that matter, as in "8 x 4".
struct Extent<T>([T; 3]);

impl<T: Copy + Into<u64>> fmt::Display for Extent<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.map(Into::into) {
            [x, 1, 1] => write!(formatter, "{x}"),
            [x, y, 1] => write!(formatter, "{x} x {y}"),
            [x, y, z] => write!(formatter, "{x} x {y} x {z}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn device() -> Properties {
        Properties { sub_group_size: 32, max_group_extent: [1024, 1024, 64], ..Default::default() }
    }

    #[test]
    fn a_chosen_group_is_large_and_in_whole_sub_groups_where_it_can_be() {
        for (items, expected) in [
            ([1 << 20, 1, 1], [256, 1, 1]),
            ([960, 1, 1], [192, 1, 1]),
            ([1000, 1, 1], [250, 1, 1]),
            ([1009, 1, 1], [1, 1, 1]),
            ([8, 8, 8], [8, 8, 4]),
            ([1, 1, 512], [1, 1, 64]),
        ] {
            assert_eq!(dividing_group(items, 1024, &device()), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_chosen_group_divides_the_items_and_fits(items in [0..3000_u64, 0..300, 0..300], most in 1..600_u32) {
            let size = dividing_group(items, most, &device());
            assert!((0..3).all(|axis| items[axis] % u64::from(size[axis]) == 0));
            assert!(size.iter().product::<u32>() <= most && size[2] <= 64);
        }
    }
}
