//! Users' WGSL.
//!
//! A kernel's parameters are the bindings that it uses, by group and then by number. Storage is a
//! buffer, and a uniform is a value.

use std::sync::Arc;

use naga::back::{PipelineConstants, pipeline_constants::process_overrides};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, GlobalVariable, ScalarKind, ShaderStage, StorageAccess, TypeInner};
use wgpu::BufferBindingType;
use zekit_compiler::inspect::{self, Parameter, ParameterKind, Signature, ValueClass};

use super::context::Context;
use super::program::{Entry, Pipeline, Slot};
use crate::backend::{Binary, Code, Program, ProgramLimits};
use crate::error::require;
use crate::{Error, Result};

pub struct Module {
    module: naga::Module,
    info: ModuleInfo,
    context: Arc<Context>,
}

impl Module {
    pub fn new(context: &Arc<Context>, code: &Code<'_>) -> Result<Self> {
        let source = inspect::text(code.bytes).map_err(Error::Build)?;
        let module = naga::front::wgsl::parse_str(source)
            .map_err(|error| Error::Build(error.emit_to_string(source)))?;
        // What this device lacks is refused when a kernel is made.
        let info = Validator::new(ValidationFlags::all(), Capabilities::all())
            .validate(&module)
            .map_err(|error| Error::Build(error.emit_to_string(source)))?;
        let (module, info) = process_overrides(&module, &info, None, &overrides(code.options)?)
            .map_err(|error| {
                Error::Build(format!("the module's overrides: {}", with_causes(&error)))
            })?;
        let (module, info) = (module.into_owned(), info.into_owned());
        let module = Self { module, info, context: context.clone() };
        if module.kernels().next().is_none() {
            return Err(Error::Build("the WGSL module has no kernels".into()));
        }
        Ok(module)
    }

    /// Each kernel with the variables that it uses, bindings in order.
    fn kernels(&self) -> impl Iterator<Item = (&naga::EntryPoint, Vec<&GlobalVariable>)> {
        let entries = self.module.entry_points.iter().enumerate();
        entries.filter(|(_, entry)| entry.stage == ShaderStage::Compute).map(|(index, entry)| {
            let (uses, all) = (self.info.get_entry_point(index), &self.module.global_variables);
            let used = all.iter().filter(|(handle, _)| !uses[*handle].is_empty());
            let mut used: Vec<_> = used.map(|(_, variable)| variable).collect();
            used.sort_by_key(|variable| variable.binding);
            (entry, used)
        })
    }

    fn bytes(&self, variable: &GlobalVariable) -> u32 {
        self.module.types[variable.ty].inner.size(self.module.to_ctx())
    }

    fn parameter(&self, variable: &GlobalVariable) -> Parameter {
        let kind = match slot(variable).map(|slot| slot.ty) {
            Some(BufferBindingType::Storage { read_only }) => {
                ParameterKind::Buffer { written: !read_only }
            }
            Some(BufferBindingType::Uniform) => {
                let class = match self.module.types[variable.ty].inner {
                    TypeInner::Scalar(it) if it.kind == ScalarKind::Float => ValueClass::Float,
                    TypeInner::Scalar(_) => ValueClass::Integer,
                    _ => ValueClass::Other,
                };
                ParameterKind::Value { bytes: self.bytes(variable), class }
            }
            None => ParameterKind::Unsupported("a texture or a sampler".into()),
        };
        Parameter { name: variable.name.clone(), kind }
    }
}

fn slot(variable: &GlobalVariable) -> Option<Slot> {
    let naga::ResourceBinding { group, binding } = variable.binding?;
    let ty = match variable.space {
        AddressSpace::Uniform => BufferBindingType::Uniform,
        AddressSpace::Storage { access } => {
            BufferBindingType::Storage { read_only: !access.contains(StorageAccess::STORE) }
        }
        _ => return None,
    };
    Some(Slot { group, binding, ty })
}

fn with_causes(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    Vec::from_iter(causes.map(ToString::to_string)).join(": ")
}

/// Reads build options such as `width=64 gain=0.5`.
fn overrides(options: &str) -> Result<PipelineConstants> {
    let read = |option: &str| {
        let (name, value) = option.split_once('=')?;
        let truth = || value.parse::<bool>().ok().map(f64::from);
        Some((name.to_owned(), value.parse().ok().or_else(truth)?))
    };
    let refuse = |option: &str| {
        Error::InvalidArgument(format!(
            "a build option for WGSL sets an override, as in `width=64`, and `{option}` does not"
        ))
    };
    options.split_whitespace().map(|option| read(option).ok_or_else(|| refuse(option))).collect()
}

impl Binary for Module {
    fn signatures(&self) -> Result<Vec<Signature>> {
        let signature = |(entry, used): (&naga::EntryPoint, Vec<&GlobalVariable>)| Signature {
            name: entry.name.clone(),
            parameters: (used.into_iter().filter(|variable| variable.binding.is_some()))
                .map(|variable| self.parameter(variable))
                .collect(),
            required_group_size: Some(entry.workgroup_size),
        };
        Ok(self.kernels().map(signature).collect())
    }

    fn program(&self, name: &str) -> Result<Box<dyn Program>> {
        let (entry, used) = self.kernels().find(|it| it.0.name == name).expect("it exists");
        let slots: Vec<_> = used.iter().copied().filter_map(slot).collect();
        let groups = self.context.device.limits().max_bind_groups;
        require!(
            slots.iter().all(|slot| slot.group < groups),
            "`{name}` uses a @group past the {groups} that the device has"
        );
        let local = used.iter().filter(|variable| variable.space == AddressSpace::WorkGroup);
        let limits = ProgramLimits {
            max_group_size: entry.workgroup_size.into_iter().fold(1, u32::saturating_mul),
            local_bytes: local.map(|variable| self.bytes(variable)).fold(0, u32::saturating_add),
        };
        let entry = Entry { name, slots, limits, is_traced: false };
        Ok(Box::new(Pipeline::new(&self.context, self.module.clone(), entry)?))
    }

    fn native_binary(&self) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }
}
