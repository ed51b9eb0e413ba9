//! Compiled kernels, and binding their arguments.

use std::borrow::Cow;

use wgpu::{BufferBindingType, BufferUsages, ShaderRuntimeChecks};
use zekit_compiler::emit::text;
use zekit_compiler::ir::{Kernel, Space};

use super::context::{Context, Owned};
use super::memory::Place;
use crate::backend::{Program, ProgramLimits};
use crate::error::require;
use crate::{Error, Result};

/// Where a kernel takes a buffer or a uniform.
#[derive(Clone, Copy)]
pub struct Slot {
    pub group: u32,
    pub binding: u32,
    pub ty: BufferBindingType,
}

/// A kernel of a parsed module.
pub struct Entry<'a> {
    pub name: &'a str,
    /// In the order of its arguments.
    pub slots: Vec<Slot>,
    pub limits: ProgramLimits,
    /// Whether it is zekit's own, and so is folded, has one uniform, and stays within its arrays.
    pub is_traced: bool,
}

pub struct Pipeline {
    pipeline: Owned<wgpu::ComputePipeline>,
    layouts: Owned<Vec<wgpu::BindGroupLayout>>,
    slots: Vec<Slot>,
    limits: ProgramLimits,
    is_traced: bool,
}

/// A launch with its arguments bound.
pub struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bound: Vec<wgpu::BindGroup>,
    groups: [u32; 3],
}

impl Program for Pipeline {
    fn limits(&self) -> ProgramLimits {
        self.limits
    }
}

impl Pipeline {
    pub fn traced(context: &Context, kernel: &Kernel) -> Result<Self> {
        let source = context.limits.source(kernel)?;
        let module = naga::front::wgsl::parse_str(&source)
            .map_err(|error| Error::Internal(error.emit_to_string(&source)))?;
        let buffers = kernel.buffers().map(|array| BufferBindingType::Storage {
            read_only: array.space == Space::Buffer { written: false },
        });
        let types = (0..).zip(buffers.chain([BufferBindingType::Uniform]));
        let slots = types.map(|(binding, ty)| Slot { group: 0, binding, ty }).collect();
        let local_bytes = kernel.local_bytes() as u32;
        let limits = ProgramLimits { max_group_size: kernel.group_size, local_bytes };
        let name = &text::entry_point(kernel);
        Self::new(context, module, Entry { name, slots, limits, is_traced: true })
    }

    pub fn new(context: &Context, module: naga::Module, entry: Entry<'_>) -> Result<Self> {
        let Entry { name, slots, limits, is_traced } = entry;
        context.attempt(if is_traced { Error::Driver } else { Error::Build }, |device| {
            let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
            let descriptor = wgpu::ShaderModuleDescriptor { label: Some(name), source };
            let checks = match is_traced {
                true => ShaderRuntimeChecks::unchecked(),
                false => ShaderRuntimeChecks::checked(),
            };
            // SAFETY: traced kernels end, and the runtime's caller vouches for their indices.
            let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
            let groups = slots.iter().map(|slot| slot.group + 1).max().unwrap_or(0);
            let layouts: Vec<_> = (0..groups).map(|group| layout(device, &slots, group)).collect();
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &Vec::from_iter(layouts.iter().map(Some)),
                immediate_size: 0,
            });
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                module: &module,
                entry_point: Some(name),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &[],
                    zero_initialize_workgroup_memory: !is_traced,
                },
                cache: None,
            });
            let (pipeline, layouts) = (Owned::new(pipeline), Owned::new(layouts));
            Ok(Self { pipeline, layouts, slots, limits, is_traced })
        })
    }

    /// Binds a launch's buffers and values, each in order, within an [attempt](Context::attempt).
    pub fn bind(
        &self,
        context: &Context,
        mut groups: [u32; 3],
        buffers: &[Place<'_>],
        values: &[&[u8]],
    ) -> Result<Dispatch> {
        let uniform = |bytes: &[u8]| context.buffer_of(bytes, BufferUsages::UNIFORM);
        let uniforms = if self.is_traced {
            let words = [&values.concat()[..], &groups[0].to_le_bytes()].concat();
            groups = context.limits.fold(groups[0]);
            vec![uniform(&words)?]
        } else {
            let (count, limit) = (groups[0], context.limits.max_compute_workgroups_per_dimension);
            require!(
                count <= limit,
                "the launch has {count} groups along axis 0, and the limit for WGSL is {limit}: \
                 use a second axis"
            );
            values.iter().map(|bytes| uniform(bytes)).collect::<Result<_>>()?
        };
        let (mut buffers, mut uniforms) = (buffers.iter().copied(), uniforms.iter());
        let mut entries = vec![Vec::new(); self.layouts.len()];
        for &Slot { group, binding, ty } in &self.slots {
            let next = match ty {
                BufferBindingType::Uniform => uniforms.next().map(|buffer| (buffer, 0)),
                BufferBindingType::Storage { .. } => buffers.next(),
            };
            let (buffer, offset) = next.expect("the runtime checked the arguments");
            let whole = wgpu::BufferBinding { buffer, offset: offset as u64, size: None };
            let resource = wgpu::BindingResource::Buffer(whole);
            entries[group as usize].push(wgpu::BindGroupEntry { binding, resource });
        }
        let bound = self.layouts.iter().zip(&entries).map(|(layout, entries)| {
            let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries };
            context.device.create_bind_group(&descriptor)
        });
        Ok(Dispatch { pipeline: self.pipeline.clone(), bound: bound.collect(), groups })
    }
}

fn layout(device: &wgpu::Device, slots: &[Slot], group: u32) -> wgpu::BindGroupLayout {
    let entry = |&Slot { binding, ty, .. }: &Slot| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        count: None,
    };
    let entries = &Vec::from_iter(slots.iter().filter(|slot| slot.group == group).map(entry));
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

impl Dispatch {
    pub fn encode(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        (0..).zip(&self.bound).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        let [x, y, z] = self.groups;
        pass.dispatch_workgroups(x, y, z);
    }
}
