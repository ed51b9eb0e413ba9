//! Checks a launch's arguments against what the kernel declares, before any of its passes starts.

use zekit_compiler::formula::kernel::{Extent, Interface, Parameter};
use zekit_compiler::formula::limits;
use zekit_kernels::elementwise::{BufferRole, Plan};

use crate::error::require;
use crate::runtime::{Argument, Buffer};
use crate::{Device, Error, Result};

/// Arguments of the right kinds and lengths.
pub(super) struct Checked<'a> {
    arguments: &'a [Argument<'a>],
    /// The encoding of each size and number.
    pub bits: [u64; limits::PARAMETERS],
    /// How many items there are.
    pub count: u64,
    /// The largest size, or the count if that is larger.
    pub largest: u64,
}

impl<'a> Checked<'a> {
    /// `target` is the device of the queue or the recorder.
    pub fn new(
        device: &Device,
        target: &Device,
        interface: &Interface,
        arguments: &'a [Argument<'a>],
    ) -> Result<Self> {
        require!(device.is(target), "the kernel belongs to another device");
        let (wanted, given) = (interface.parameters.len(), arguments.len());
        require!(wanted == given, "the kernel takes {wanted} arguments, not {given}");
        let mut checked = Self { arguments, bits: [0; limits::PARAMETERS], count: 0, largest: 0 };
        // A size comes before the buffers that use it.
        for (symbol, (parameter, argument)) in
            interface.parameters.iter().zip(arguments).enumerate()
        {
            match (*argument, parameter.is_buffer()) {
                (Argument::Buffer(buffer, offset), true) => {
                    check_start(device, &parameter.name, buffer, offset)?;
                    checked.check_length(parameter, buffer.bytes().saturating_sub(offset))?;
                }
                (Argument::Value(bytes), false)
                    if bytes.len() == parameter.ty.size()
                        || (parameter.is_size() && bytes.len() == size_of::<u32>()) =>
                {
                    checked.take_value(symbol, parameter, bytes)?;
                }
                _ => return Err(mismatch(symbol, parameter, argument)),
            }
        }
        let (count, limit) = (checked.elements(&interface.shape), limits::ITEMS);
        require!(count <= limit.into(), "the launch has {count} items, and the limit is {limit}");
        checked.count = count as u64;
        checked.largest = checked.largest.max(checked.count);
        Ok(checked)
    }

    fn take_value(&mut self, symbol: usize, parameter: &Parameter, bytes: &[u8]) -> Result<()> {
        let bits = match bytemuck::try_pod_read_unaligned::<u32>(bytes) {
            Ok(word) => word.into(),
            Err(_) => bytemuck::pod_read_unaligned(bytes),
        };
        self.bits[symbol] = bits;
        if parameter.is_size() {
            let (name, limit) = (&parameter.name, limits::ITEMS);
            require!(bits <= limit, "the size `{name}` is {bits}, and the limit is {limit}");
            self.largest = self.largest.max(bits);
        }
        Ok(())
    }

    fn elements(&self, shape: &[Extent]) -> u128 {
        let length = |&extent: &Extent| match extent {
            Extent::Fixed(length) => u128::from(length),
            Extent::Size(symbol) => self.bits[symbol].into(),
        };
        shape.iter().map(length).product()
    }

    fn check_length(&self, parameter: &Parameter, bytes: usize) -> Result<()> {
        let (name, ty) = (&parameter.name, parameter.type_name());
        let (needed, found) = (self.elements(&parameter.shape), bytes / parameter.ty.size());
        require!(
            needed <= found as u128,
            "`{name}` needs {needed} elements of {ty}, and its buffer has {found}"
        );
        Ok(())
    }

    /// Checks what depends on how `plan` uses each buffer.
    pub fn suit(&self, interface: &Interface, plan: &Plan) -> Result<()> {
        let buffers = self.arguments.iter().enumerate().filter_map(|(symbol, it)| match it {
            Argument::Buffer(buffer, _) => Some((symbol, *buffer)),
            _ => None,
        });
        for (symbol, buffer) in buffers.clone() {
            let Parameter { name, shape, .. } = &interface.parameters[symbol];
            let (elements, limit) = (self.elements(shape), u32::MAX);
            require!(
                elements <= limit.into() || !plan.takes(BufferRole::Whole(symbol)),
                "`{name}` is indexed, so it can have {limit} elements and not {elements}"
            );
            if plan.written.contains(&symbol)
                && let Some((twin, _)) =
                    buffers.clone().find(|it| it.0 != symbol && it.1.is(buffer))
            {
                let twin = &interface.parameters[twin].name;
                let message = format!("`{name}` is written, so its buffer cannot be `{twin}` too");
                return Err(Error::InvalidArgument(message));
            }
        }
        Ok(())
    }

    /// A buffer, from `skipped` bytes past its first element.
    pub fn buffer(&self, symbol: usize, skipped: usize) -> Argument<'a> {
        match self.arguments[symbol] {
            Argument::Buffer(buffer, offset) => Argument::Buffer(buffer, offset + skipped),
            _ => unreachable!("it was checked to be a buffer"),
        }
    }
}

fn check_start(device: &Device, name: &str, buffer: &Buffer, offset: usize) -> Result<()> {
    require!(buffer.device().is(device), "the buffer for `{name}` belongs to another device");
    let bytes = buffer.bytes();
    require!(offset < bytes, "`{name}` starts at offset {offset} of a buffer of {bytes} bytes");
    buffer.require_traced_start(offset, format_args!("`{name}`"))
}

fn mismatch(symbol: usize, parameter: &Parameter, argument: &Argument<'_>) -> Error {
    let (name, ty) = (&parameter.name, parameter.type_name());
    let wanted = match parameter {
        _ if parameter.is_buffer() => format!("a buffer of {ty}"),
        _ if parameter.is_size() => "a size of 4 or 8 bytes".into(),
        _ => format!("one {ty} of {} bytes", parameter.ty.size()),
    };
    Error::InvalidArgument(format!("argument {symbol} (`{name}`) must be {wanted}, not {argument}"))
}
