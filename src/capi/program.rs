//! Modules', the catalog's and formulas' kernels behind one kind of handle.

use std::fmt;
use std::sync::Arc;

use zekit_compiler::ir::Type;

use super::context::Context;
use super::slot::{Given, Setting, Slot};
use super::texts::Texts;
use crate::catalog::{Entry, Origin};
use crate::elementwise::{self, FormulaKernel};
use crate::runtime::{
    Argument, Event, Grid, Kernel, Parameter, ParameterKind, Queue, Recorder, ValueClass, Work,
};
use crate::{Device, Error, Result};

/// What a kernel handle shares with its clones.
pub struct Program {
    code: Code,
    pub slots: Vec<Slot>,
    pub texts: Texts,
    pub context: Arc<Context>,
}

enum Code {
    /// A module's or the catalog's, with an origin if it was asked for by name.
    Compiled(Kernel, Option<Origin>),
    Formula(Box<FormulaKernel>),
}

/// Where work goes.
pub enum Destination<'a> {
    Queue(&'a Queue),
    /// To a queue, with an event for its end.
    Timed(&'a Queue),
    Recorder(&'a mut Recorder),
    /// It is done before the call returns.
    Now(&'a Device),
}

impl Destination<'_> {
    /// Gives an event only for timed work.
    pub fn take(self, work: Work<'_>) -> Result<Option<Event>> {
        match self {
            Self::Queue(queue) => queue.submit(work)?,
            Self::Timed(queue) => return queue.time(work).map(Some),
            Self::Recorder(recorder) => recorder.add(work)?,
            Self::Now(device) => device.run(work)?,
        }
        Ok(None)
    }
}

impl Program {
    fn new(context: Arc<Context>, code: Code, slots: Vec<Slot>) -> Self {
        Self { code, slots, texts: Texts::default(), context }
    }

    pub fn of_kernel(context: Arc<Context>, kernel: Kernel, origin: Option<Origin>) -> Self {
        // An override may name the catalog's parameters otherwise, and callers cannot know how.
        let (parameters, is_signed) = match kernel.entry() {
            Some(entry) => (entry.signature().parameters, Some(false)),
            None => (kernel.signature().parameters.clone(), None),
        };
        let slots = parameters.into_iter().map(|parameter| Slot { parameter, is_signed }).collect();
        Self::new(context, Code::Compiled(kernel, origin), slots)
    }

    pub fn of_formula(context: Arc<Context>, parameters: &str, text: &str) -> Result<Self> {
        let kernel = FormulaKernel::new(&context.device, parameters, text)?;
        let declared = kernel.parameters().iter().enumerate();
        let slots = declared.map(|(at, it)| formula_slot(it, kernel.writes(at))).collect();
        Ok(Self::new(context, Code::Formula(Box::new(kernel)), slots))
    }

    /// Names the kernel in a message.
    pub fn title(&self) -> impl fmt::Display {
        fmt::from_fn(|formatter| match &self.code {
            Code::Compiled(kernel, _) => write!(formatter, "`{}`", kernel.signature().name),
            Code::Formula(_) => write!(formatter, "the formula"),
        })
    }

    /// Names one of its parameters in a message.
    pub fn label(&self, index: usize) -> impl fmt::Display {
        fmt::from_fn(move |formatter| match &self.slots[index].parameter.name {
            Some(name) => write!(formatter, "`{name}`, argument {index} of {},", self.title()),
            None => write!(formatter, "argument {index} of {}", self.title()),
        })
    }

    /// The refusal of a launch without this argument.
    pub fn unset(&self, index: usize) -> Error {
        Error::InvalidArgument(format!("{} is not set", self.label(index)))
    }

    /// `given` as the type of one of its parameters.
    pub fn accept(&self, index: usize, given: Given<'_>) -> Result<Setting> {
        self.slots[index].accept(given, self.label(index))
    }

    pub fn formula(&self) -> Option<&FormulaKernel> {
        match &self.code {
            Code::Formula(kernel) => Some(kernel),
            Code::Compiled(..) => None,
        }
    }

    /// Its entry, if it is the catalog's.
    pub fn entry(&self) -> Option<&'static Entry> {
        match &self.code {
            Code::Compiled(kernel, _) => kernel.entry(),
            Code::Formula(_) => None,
        }
    }

    /// The type of a buffer parameter's elements, unless the kernel is a module's.
    pub fn element_type(&self, index: usize) -> Option<&'static str> {
        if !matches!(self.slots.get(index)?.parameter.kind, ParameterKind::Buffer { .. }) {
            return None;
        }
        match &self.code {
            Code::Compiled(kernel, _) => Some(kernel.entry()?.arguments[index].element_type()),
            Code::Formula(kernel) => Some(kernel.parameters()[index].type_name()),
        }
    }

    pub fn index_of(&self, name: &str) -> Result<usize> {
        let names = || self.slots.iter().map(|slot| slot.parameter.name.as_deref());
        names().position(|known| known == Some(name)).ok_or_else(|| {
            let hint = match &*names().flatten().collect::<Vec<_>>() {
                [] if !self.slots.is_empty() => "its module kept no names, so use an index".into(),
                [] => "it has none".into(),
                known => format!("it has {}", known.join(", ")),
            };
            Error::InvalidArgument(format!("{} has no parameter `{name}`: {hint}", self.title()))
        })
    }

    /// The kernel, if it is a module's and so has a grid that the caller chooses.
    pub fn module_kernel(&self) -> Result<&Kernel> {
        match &self.code {
            Code::Compiled(kernel, _) if kernel.entry().is_none() => Ok(kernel),
            _ => Err(Error::InvalidArgument(format!(
                "{} takes the shape of a launch from its arguments",
                self.title()
            ))),
        }
    }

    pub fn takes_dynamic_shared_memory(&self) -> bool {
        matches!(&self.code, Code::Compiled(kernel, _) if kernel.takes_dynamic_shared_memory())
    }

    pub fn origin(&self) -> Result<&Origin> {
        let Code::Compiled(_, Some(origin)) = &self.code else {
            return Err(Error::InvalidArgument(format!(
                "{} was not loaded from the catalog",
                self.title()
            )));
        };
        Ok(origin)
    }

    pub fn launch(
        &self,
        to: Destination<'_>,
        arguments: &[Argument<'_>],
        items: Option<[u64; 3]>,
        group_size: Option<[u32; 3]>,
    ) -> Result<Option<Event>> {
        match &self.code {
            Code::Compiled(kernel, _) => {
                // The runtime sizes the catalog's launches itself.
                let items = items.or(kernel.entry().map(|_| [1; 3])).ok_or_else(|| {
                    let advice = "call zekit_kernel_set_items first";
                    Error::InvalidArgument(format!("{} has no work-items: {advice}", self.title()))
                })?;
                to.take(Work::launch(kernel, Grid { items, group_size }, arguments))
            }
            Code::Formula(kernel) => match to {
                Destination::Queue(queue) => kernel.launch(queue, arguments).map(|()| None),
                Destination::Recorder(recorder) => {
                    kernel.record(recorder, arguments).map(|()| None)
                }
                Destination::Now(_) => kernel.run(arguments).map(|()| None),
                // A formula may be several launches, which one event must time together.
                Destination::Timed(queue) => {
                    let mut recorder = self.context.device.recorder();
                    kernel.record(&mut recorder, arguments)?;
                    queue.time(Work::replay(&recorder.finish()?)).map(Some)
                }
            },
        }
    }

    pub fn check(&self) -> Result<()> {
        match &self.code {
            Code::Formula(kernel) => kernel.check(),
            _ => self.context.device.check(),
        }
    }
}

fn formula_slot(declared: &elementwise::Parameter, written: bool) -> Slot {
    let class = if declared.ty.is_float() { ValueClass::Float } else { ValueClass::Integer };
    let kind = match declared.is_buffer() {
        true => ParameterKind::Buffer { written },
        false => ParameterKind::Value { bytes: declared.ty.size() as u32, class },
    };
    let parameter = Parameter { name: Some(declared.name.clone()), kind };
    Slot { parameter, is_signed: Some(declared.ty == Type::I32) }
}
