//! Compiled kernels, and each device's cache of the traced ones.

use std::collections::VecDeque;
use std::sync::Arc;

use zekit_compiler::ir::{self, Statement, walk};

use super::{Device, Format, Properties, Signature};
use crate::backend::{Program, ProgramLimits};
use crate::catalog::Entry;
use crate::fork::Lock;
use crate::{Error, Result};

/// How many kernels a device keeps after their last user has gone.
const CACHED_KERNELS: usize = 64;

/// A kernel compiled for one device. It holds no arguments, so threads may launch it at once.
#[derive(Clone)]
pub struct Kernel {
    pub(super) compiled: Arc<Compiled>,
    entry: Option<&'static Entry>,
    device: Device,
}

pub(super) struct Compiled {
    pub program: Box<dyn Program>,
    pub limits: ProgramLimits,
    pub signature: Signature,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Traced,
    Module(Format),
    Native,
}

/// The most recently used first. The whole kernel is the key, so nothing stale can match.
#[derive(Default)]
pub(super) struct Cache(Lock<VecDeque<(ir::Kernel, Arc<Compiled>)>>);

impl Cache {
    fn find(&self, kernel: &ir::Kernel, signature: &Signature) -> Result<Option<Arc<Compiled>>> {
        let mut entries = self.0.lock()?;
        let position = entries
            .iter()
            .position(|(known, compiled)| known == kernel && compiled.signature == *signature);
        Ok(position.map(|position| {
            entries.make_contiguous()[..=position].rotate_right(1);
            entries[0].1.clone()
        }))
    }

    fn insert(&self, kernel: ir::Kernel, compiled: Arc<Compiled>) -> Result<()> {
        let mut entries = self.0.lock()?;
        entries.push_front((kernel, compiled));
        let evicted = (entries.len() > CACHED_KERNELS).then(|| entries.pop_back());
        // A driver may take its time over unloading.
        drop((entries, evicted));
        Ok(())
    }
}

impl Device {
    /// Compiles a traced kernel, unless this device has done so lately. It takes its buffers, then
    /// four bytes for each word.
    pub fn load(&self, kernel: ir::Kernel) -> Result<Kernel> {
        let signature = Signature::of(&kernel);
        self.load_as(kernel, signature)
    }

    /// As [`load`](Self::load), with the kernel's own signature in which words have names and types.
    pub(crate) fn load_as(&self, kernel: ir::Kernel, signature: Signature) -> Result<Kernel> {
        self.check()?;
        if let Some(lack) = lack(self.properties(), &kernel) {
            let (name, device) = (kernel.name, &self.info().selector);
            return Err(Error::Unsupported(format!("`{name}` cannot run on {device}: {lack}")));
        }
        if let Some(compiled) = self.kernels().find(&kernel, &signature)? {
            return Ok(Kernel { compiled, entry: None, device: self.clone() });
        }
        let program = self.call(|backend| backend.load(&kernel))?;
        let loaded = Kernel::new(self, program, signature, Origin::Traced);
        self.kernels().insert(kernel, loaded.compiled.clone())?;
        Ok(loaded)
    }
}

impl Kernel {
    pub(super) fn new(
        device: &Device,
        program: Box<dyn Program>,
        signature: Signature,
        origin: Origin,
    ) -> Self {
        let compiled = Arc::new(Compiled { limits: program.limits(), program, signature, origin });
        Self { compiled, entry: None, device: device.clone() }
    }

    /// The same kernel, whose launches are checked and sized as `entry` says. It must take the
    /// entry's arguments.
    pub(crate) fn serving(self, entry: Option<&'static Entry>) -> Self {
        Self { entry, ..self }
    }

    /// Its entry, if it is the catalog's. Then a launch is sized by its arguments, whatever grid is
    /// given, and is refused if a buffer is too small.
    pub fn entry(&self) -> Option<&'static Entry> {
        self.entry
    }

    /// The device that it is on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Its name, its parameters and the group size that it requires.
    pub fn signature(&self) -> &Signature {
        &self.compiled.signature
    }

    /// Work-items in its largest group, which may be fewer than the device allows.
    pub fn max_group_size(&self) -> u32 {
        self.compiled.limits.max_group_size
    }

    /// Whether it may be given local memory after its own arguments, as a PTX kernel may.
    pub fn takes_dynamic_shared_memory(&self) -> bool {
        self.compiled.origin == Origin::Module(Format::Ptx)
    }

    /// Bytes of local memory that it uses besides its arguments'.
    pub fn local_bytes(&self) -> u32 {
        self.compiled.limits.local_bytes
    }
}

/// What `kernel` needs that the device does not have.
fn lack(device: &Properties, kernel: &ir::Kernel) -> Option<String> {
    let mut team = 1;
    walk(&kernel.body, &mut |statement| {
        if let Statement::Collective { width, .. } = *statement {
            team = team.max(width);
        }
    });
    let (group, sub_group) = (kernel.group_size, device.sub_group_size);
    if kernel.uses_f64() && !device.f64 {
        Some("it uses f64, which the device lacks".to_owned())
    } else if kernel.uses_atomic_pairs() && !device.atomics_64 {
        Some("it uses 64-bit atomics, which the device lacks".to_owned())
    } else if !(1..=device.max_group_size).contains(&group) {
        Some(format!(
            "its groups have {group} work-items, and the limit is {}",
            device.max_group_size
        ))
    } else if kernel.local_bytes() > device.local_memory as usize {
        let (needed, limit) = (kernel.local_bytes(), device.local_memory);
        Some(format!("it needs {needed} bytes of local memory, and the limit is {limit}"))
    } else if team > sub_group || (team > 1 && !group.is_multiple_of(sub_group)) {
        Some(format!("teams of {team} in groups of {group} do not fit sub-groups of {sub_group}"))
    } else {
        None
    }
}
