//! A user's own kernel, as formula text over named buffers, on any device.
//!
//! Parameters are declared as in C, and a launch passes one [`Argument`] for each, in order. The
//! sizes among them give the launch its shape. `docs/kernels.md` has the language.

mod arguments;

use std::sync::OnceLock;

use smallvec::SmallVec;
use zekit_compiler::formula::kernel::Interface;
use zekit_compiler::formula::{FormulaError, limits};
use zekit_kernels::elementwise::{BufferRole, Plan, SMALL, Step, Tuning};

pub use zekit_compiler::formula::kernel::{Extent, Parameter};

use crate::fork::Lock;
use crate::runtime::{
    Argument, Buffer, Grid, Kernel, Placement, Queue, Recorder, UNTIL_DONE, Work,
};
use crate::{Device, Error, Result, platform};
use arguments::Checked;

/// A pass with more arguments than this costs an allocation.
const INLINE_ARGUMENTS: usize = 24;

type Faults = [u32; limits::PARAMETERS];

/// A formula, compiled for one device. Several threads may launch it at once.
pub struct FormulaKernel {
    device: Device,
    interface: Interface,
    text: String,
    small: Loaded,
    /// For sizes above [`SMALL`], compiled when one first comes.
    large: OnceLock<Loaded>,
    /// For reductions. It only grows.
    scratch: Lock<Option<Buffer>>,
    faults: Buffer,
    /// For [`run`](Self::run): a queue and a record of faults for each call at once, so that none
    /// hears of another's.
    idle: Lock<Vec<(Queue, Buffer)>>,
}

struct Loaded {
    plan: Plan,
    kernels: Vec<Kernel>,
}

fn refusal(error: FormulaError) -> Error {
    Error::Formula(error.to_string())
}

fn new_faults(device: &Device) -> Result<Buffer> {
    device.buffer(size_of::<Faults>(), Placement::Device)
}

fn get_or_make<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

impl Loaded {
    fn new(device: &Device, interface: &Interface, text: &str, is_large: bool) -> Result<Self> {
        let properties = device.properties();
        let tuning = Tuning {
            is_interpreted: device.cores().is_some(),
            max_group_size: properties.max_group_size,
            max_groups: properties.max_groups[0],
            sub_group_size: properties.sub_group_size,
        };
        platform::require_memory_to_compile([text])?;
        let plan = Plan::new(interface, text, is_large, tuning).map_err(refusal)?;
        let kernels = plan.passes.iter().map(|pass| device.load(pass.kernel.clone()));
        Ok(Self { kernels: kernels.collect::<Result<_>>()?, plan })
    }
}

impl FormulaKernel {
    /// Compiles `text` over the declared `parameters`, as in `y = a*x + y` over
    /// `size n, f32 a, f32 x[n], f32 y[n]`.
    pub fn new(device: &Device, parameters: &str, text: &str) -> Result<Self> {
        let interface = Interface::parse(parameters).map_err(refusal)?;
        if interface.is_double() && !device.properties().f64 {
            let selector = &device.info().selector;
            return Err(Error::Unsupported(format!(
                "the kernel declares f64, which {selector} lacks"
            )));
        }
        Ok(Self {
            small: Loaded::new(device, &interface, text, false)?,
            faults: new_faults(device)?,
            device: device.clone(),
            interface,
            text: text.into(),
            large: OnceLock::new(),
            scratch: Lock::default(),
            idle: Lock::default(),
        })
    }

    /// The device that it is for.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// What a launch takes.
    pub fn parameters(&self) -> &[Parameter] {
        &self.interface.parameters
    }

    /// Whether the formula stores to the parameter with this index.
    pub fn writes(&self, parameter: usize) -> bool {
        self.small.plan.written.contains(&parameter)
    }

    /// Adds a launch to `queue`. A size is a value of 4 or 8 bytes, and a number one of its type.
    pub fn launch(&self, queue: &Queue, arguments: &[Argument<'_>]) -> Result<()> {
        self.launch_noting(queue, arguments, &self.faults)
    }

    fn launch_noting(
        &self,
        queue: &Queue,
        arguments: &[Argument<'_>],
        faults: &Buffer,
    ) -> Result<()> {
        let (loaded, checked) = self.prepare(queue.device(), arguments)?;
        let bytes = loaded.plan.scratch_bytes(checked.count) as usize;
        if bytes == 0 {
            return self.emit(loaded, &checked, None, faults, |work| queue.submit(work));
        }
        // Held until every pass is in, so that no other launch comes between two of them.
        let mut scratch = self.scratch.lock()?;
        if scratch.as_ref().is_none_or(|scratch| scratch.bytes() < bytes) {
            *scratch = Some(self.new_scratch(bytes.next_power_of_two())?);
        }
        self.emit(loaded, &checked, scratch.as_ref(), faults, |work| queue.submit(work))
    }

    /// Adds a launch to a recording.
    pub fn record(&self, recorder: &mut Recorder, arguments: &[Argument<'_>]) -> Result<()> {
        let (loaded, checked) = self.prepare(recorder.device(), arguments)?;
        let bytes = loaded.plan.scratch_bytes(checked.count) as usize;
        let scratch = (bytes > 0).then(|| self.new_scratch(bytes)).transpose()?;
        self.emit(loaded, &checked, scratch.as_ref(), &self.faults, |work| recorder.add(work))
    }

    /// Launches, waits, and fails as [`check`](Self::check) would for this launch alone.
    pub fn run(&self, arguments: &[Argument<'_>]) -> Result<()> {
        let idle = self.idle.lock()?.pop();
        let (queue, faults) = match idle {
            Some(idle) => idle,
            None => (self.device.queue()?, new_faults(&self.device)?),
        };
        self.launch_noting(&queue, arguments, &faults)?;
        queue.finish(UNTIL_DONE)?;
        self.report(&faults)?;
        self.idle.lock()?.push((queue, faults));
        Ok(())
    }

    /// Fails, naming the buffer, if a launch since the last check had an index out of range or
    /// stored a number that does not fit. It waits for launches that could have.
    pub fn check(&self) -> Result<()> {
        self.report(&self.faults)
    }

    fn report(&self, noted: &Buffer) -> Result<()> {
        let mut plans = self.large.get().into_iter().chain([&self.small]);
        if !plans.any(|loaded| loaded.plan.takes(BufferRole::Faults)) {
            return self.device.check();
        }
        let mut faults = Faults::default();
        noted.read(0, &mut faults)?;
        let mut messages = Vec::new();
        for (symbol, _) in faults.iter().enumerate().filter(|fault| *fault.1 != 0) {
            noted.write(symbol * size_of::<u32>(), &[0_u32])?;
            let Parameter { name, ty, .. } = &self.parameters()[symbol];
            let instead = if ty.is_float() { "NaN" } else { "0" };
            messages.push(match self.small.plan.written.contains(&symbol) {
                true => format!(
                    "a number for `{name}` was NaN, out of range or too large to be exact, \
                     and 0 was stored"
                ),
                false => format!("an index was out of range for `{name}`, and gave {instead}"),
            });
        }
        if messages.is_empty() { Ok(()) } else { Err(Error::InvalidArgument(messages.join("; "))) }
    }

    fn new_scratch(&self, bytes: usize) -> Result<Buffer> {
        self.device.uncleared_buffer(bytes, Placement::Device)
    }

    fn prepare<'a>(
        &self,
        device: &Device,
        arguments: &'a [Argument<'a>],
    ) -> Result<(&Loaded, Checked<'a>)> {
        let checked = Checked::new(&self.device, device, &self.interface, arguments)?;
        let loaded = match checked.largest <= SMALL {
            true => &self.small,
            false => get_or_make(&self.large, || {
                Loaded::new(&self.device, &self.interface, &self.text, true)
            })?,
        };
        checked.suit(&self.interface, &loaded.plan)?;
        Ok((loaded, checked))
    }

    /// Hands each piece of work to `add`.
    fn emit(
        &self,
        Loaded { plan, kernels }: &Loaded,
        checked: &Checked<'_>,
        scratch: Option<&Buffer>,
        faults: &Buffer,
        mut add: impl FnMut(Work<'_>) -> Result<()>,
    ) -> Result<()> {
        plan.steps(checked.count, |step: Step| {
            let pass = &plan.passes[step.pass];
            let buffers = pass.buffers.iter().map(|&role| match role {
                BufferRole::Piece(symbol) => checked
                    .buffer(symbol, step.first as usize * self.parameters()[symbol].ty.size()),
                BufferRole::Whole(symbol) => checked.buffer(symbol, 0),
                BufferRole::Scratch => Argument::Buffer(scratch.expect("it has reductions"), 0),
                BufferRole::Faults => Argument::Buffer(faults, 0),
            });
            let words =
                pass.words.iter().map(|role| role.value(&step, checked.count, &checked.bits));
            let words: SmallVec<[_; INLINE_ARGUMENTS]> = words.collect();
            let arguments: SmallVec<[_; INLINE_ARGUMENTS]> =
                buffers.chain(words.iter().map(Argument::value)).collect();
            let grid = Grid::linear(u64::from(step.groups) * u64::from(pass.kernel.group_size));
            add(Work::launch(&kernels[step.pass], grid, &arguments))
        })
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/kernels.md")]
struct Manual;
