//! WebGPU's limits, and how traced kernels are kept from meeting them.

use zekit_compiler::emit::text::{self, WgslTarget};
use zekit_compiler::ir::Kernel;

use crate::backend::Properties;
use crate::{Error, Result};

/// Every device allows this group, even to a kernel that needs many registers.
const LARGEST_TRACED_GROUP: u32 = 256;
/// A binding is whole words, and a uniform whole vectors.
const GRAIN: u64 = 16;

/// The size to allocate for a buffer or a uniform of `bytes`.
pub fn padded(bytes: usize) -> u64 {
    (bytes as u64).next_multiple_of(GRAIN)
}

/// What a device allows. Each is named after its `GPUSupportedLimits`.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub max_buffer_size: u64,
    pub max_storage_buffer_binding_size: u64,
    pub max_uniform_buffer_binding_size: u64,
    pub max_storage_buffers_per_shader_stage: u32,
    pub min_storage_buffer_offset_alignment: u32,
    pub max_compute_workgroup_storage_size: u32,
    pub max_compute_invocations_per_workgroup: u32,
    pub max_compute_workgroup_size: [u32; 3],
    pub max_compute_workgroups_per_dimension: u32,
    /// See [`WgslTarget::has_sub_groups`].
    pub has_sub_groups: bool,
    /// See [`WgslTarget::fuses_in_f64`].
    pub fuses_in_f64: bool,
}

/// What WebGPU guarantees.
impl Default for Limits {
    fn default() -> Self {
        Self {
            max_buffer_size: 256 << 20,
            max_storage_buffer_binding_size: 128 << 20,
            max_uniform_buffer_binding_size: 64 << 10,
            max_storage_buffers_per_shader_stage: text::MAX_WGSL_BUFFERS as u32,
            min_storage_buffer_offset_alignment: 256,
            max_compute_workgroup_storage_size: 16 << 10,
            max_compute_invocations_per_workgroup: 256,
            max_compute_workgroup_size: [256, 256, 64],
            max_compute_workgroups_per_dimension: 65_535,
            has_sub_groups: false,
            fuses_in_f64: false,
        }
    }
}

impl Limits {
    /// All that follows from them. The caller adds the names, `kind`, `memory`, `compute_units`
    /// and `formats`.
    pub fn properties(&self) -> Properties {
        let widest = self.max_compute_workgroup_size[0].min(LARGEST_TRACED_GROUP);
        let max_group_size = 1 << widest.min(self.max_compute_invocations_per_workgroup).ilog2();
        let sub_group_size = if self.has_sub_groups { 32 } else { text::SUB_GROUP_SIZE };
        let scratch = text::wgsl_scratch_bytes(max_group_size, self.has_sub_groups);
        let side = self.max_compute_workgroups_per_dimension;
        // So any part of any buffer can be bound.
        let largest = self.max_buffer_size.min(self.max_storage_buffer_binding_size);
        Properties {
            max_buffer: largest.min(u32::MAX.into()) / GRAIN * GRAIN,
            offset_alignment: self.min_storage_buffer_offset_alignment,
            max_group_size,
            max_group_extent: self.max_compute_workgroup_size,
            max_groups: [side.saturating_mul(side).min(i32::MAX as u32), side, side],
            max_argument_bytes: self.max_uniform_buffer_binding_size.min(64 << 10) as u32,
            local_memory: self.max_compute_workgroup_storage_size.saturating_sub(scratch),
            sub_group_size,
            ..Properties::default()
        }
    }

    /// The text of a traced kernel, whose name is [`text::entry_point`]. Group 0 binds its buffers
    /// in order, and then a uniform of its words and the number of groups.
    pub fn source(&self, kernel: &Kernel) -> Result<String> {
        let target = WgslTarget {
            max_buffers: self.max_storage_buffers_per_shader_stage as usize,
            is_folded: true,
            has_sub_groups: self.has_sub_groups,
            fuses_in_f64: self.fuses_in_f64,
        };
        text::wgsl_for(kernel, target).map_err(|error| {
            Error::Unsupported(format!("`{}` cannot run on WebGPU: {error}", kernel.name))
        })
    }

    /// What to dispatch for one or more groups of a traced kernel.
    pub fn fold(&self, groups: u32) -> [u32; 3] {
        let rows = groups.div_ceil(self.max_compute_workgroups_per_dimension);
        [groups.div_ceil(rows), rows, 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folded_grid_fits_and_wastes_less_than_a_column() {
        let limits = Limits::default();
        for groups in [1, 65_535, 65_536, 65_537, 131_071, limits.properties().max_groups[0]] {
            let [columns, rows, depth] = limits.fold(groups);
            assert!(columns.max(rows) <= 65_535 && depth == 1);
            assert!((groups..groups + rows).contains(&(columns * rows)), "{groups}");
        }
    }
}
