//! Users' modules, checked against the device before its driver sees them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use zekit_compiler::emit;
use zekit_compiler::inspect::{self, MAX_MODULE_BYTES, SpirvInfo};

use super::kernel::Origin;
use super::{Device, Format, Kernel, Signature};
use crate::backend::{Binary, Code};
use crate::catalog::{self, Entry};
use crate::error::require;
use crate::{Error, Result};

/// How to build a module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BuildOptions {
    /// Options for the driver's compiler.
    pub options: String,
    /// Specialisation constants of a SPIR-V module: each one's id and its value's bytes.
    pub constants: Vec<(u32, Vec<u8>)>,
}

/// Kernels that were built together, for one device. Clones share it.
#[derive(Clone)]
pub struct Module(Arc<Built>);

struct Built {
    contents: Contents,
    signatures: Vec<Signature>,
    device: Device,
}

enum Contents {
    Binary(Box<dyn Binary>, Format, Option<&'static Entry>),
    Single(Kernel),
}

impl Device {
    /// Builds a module. If a driver's compiler refuses it, [`Error::Build`] has the log.
    ///
    /// The catalog's own SPIR-V is recognised, and so loads on devices that take no SPIR-V too.
    pub fn build(&self, format: Format, bytes: &[u8], options: &BuildOptions) -> Result<Module> {
        self.check()?;
        require!(!bytes.is_empty(), "the module is empty");
        require!(
            bytes.len() <= MAX_MODULE_BYTES,
            "the module is larger than the limit of {MAX_MODULE_BYTES} bytes"
        );
        require!(!options.options.contains('\0'), "the build options contain a zero byte");
        require!(
            format == Format::Spirv || options.constants.is_empty(),
            "only SPIR-V has specialisation constants, and the module is {format}"
        );
        // Text has no sure mark, so a module that shows none may be any kind of it.
        let found = Format::detect(bytes);
        let could_be = matches!(
            (format, found),
            (Format::Ptx | Format::Wgsl, Format::OpenClC) | (Format::OpenClC, Format::Wgsl)
        );
        if found != format && !could_be {
            let hint =
                if found == Format::OpenClC { String::new() } else { format!(", but as {found}") };
            return Err(Error::Build(format!("the module does not begin as {format} does{hint}")));
        }
        let entry = catalog::recognize(bytes).filter(|_| options.constants.is_empty());
        if let Some(entry) = entry
            && !catalog::runs_as_stored(self.properties())
        {
            return self.load_entry(entry).map(Module::from);
        }
        if !self.properties().formats.contains(&format) {
            return Err(self.refuse_format(format));
        }
        let text = || inspect::text(bytes).map_err(Error::Build);
        let (bytes, signatures) = match format {
            Format::Spirv => {
                let info = inspect::spirv(bytes).map_err(Error::Build)?;
                self.require_support(&info)?;
                check_constants(&info, &options.constants)?;
                (bytes, Some(info.kernels))
            }
            Format::Ptx => (text()?.as_bytes(), Some(inspect::ptx(text()?).map_err(Error::Build)?)),
            Format::OpenClC | Format::Wgsl => (text()?.as_bytes(), None),
            Format::IntelNative => (bytes, None),
        };
        let flags = match entry {
            Some(_) => &format!("{} {}", options.options, emit::spirv::BUILD_OPTIONS),
            None => &options.options,
        };
        let code = Code { format, bytes, options: flags, constants: &options.constants };
        let binary = self.call(|backend| backend.build(&code))?;
        let signatures = signatures.map_or_else(|| self.call(|_| binary.signatures()), Ok)?;
        let (contents, device) = (Contents::Binary(binary, format, entry), self.clone());
        Ok(Module(Arc::new(Built { contents, signatures, device })))
    }

    /// A kernel of the catalog, traced for this device.
    pub(crate) fn load_entry(&self, entry: &'static Entry) -> Result<Kernel> {
        let kernel = entry.kernel(self.properties().sub_group_size);
        Ok(self.load_as(kernel, entry.signature())?.serving(Some(entry)))
    }

    /// Builds the module in a file, whose contents tell its format.
    pub fn build_file(&self, path: &Path, options: &BuildOptions) -> Result<Module> {
        let bytes = read_module(path).map_err(|error| unreadable(path, &error))?;
        self.build(Format::detect(&bytes), &bytes, options)
    }

    fn refuse_format(&self, format: Format) -> Error {
        let formats: Vec<_> = self.properties().formats.iter().map(|it| it.name()).collect();
        let taken = match formats.is_empty() {
            true => "runs only formulas, traced kernels and the catalog's".to_owned(),
            false => format!("takes {}", formats.join(" and ")),
        };
        Error::Unsupported(format!("the module is {format}, but {} {taken}", self.info().selector))
    }

    /// A driver may crash on what it does not support, or claim to have built it.
    fn require_support(&self, module: &SpirvInfo) -> Result<()> {
        let (device, selector) = (self.properties(), &self.info().selector);
        let (own, newest) = (module.version, device.spirv_version.unwrap_or((1, 0)));
        if own > newest {
            return Err(Error::Unsupported(format!(
                "the module is SPIR-V {}.{}, and the newest that {selector} takes is {}.{}",
                own.0, own.1, newest.0, newest.1
            )));
        }
        let is_lacking = |capability: &&String| match capability.as_str() {
            "Float64" | "AtomicFloat64AddEXT" | "AtomicFloat64MinMaxEXT" => !device.f64,
            "Float16" | "AtomicFloat16AddEXT" | "AtomicFloat16MinMaxEXT" => !device.f16,
            "Int64Atomics" => !device.atomics_64,
            // These need objects that zekit never makes.
            "Pipes" | "PipeStorage" | "DeviceEnqueue" => true,
            _ => false,
        };
        module.capabilities.iter().find(is_lacking).map_or(Ok(()), |capability| {
            Err(Error::Unsupported(format!(
                "the module needs the capability {capability}, which {selector} lacks"
            )))
        })
    }
}

/// A module's file, of which no more is read than it takes to refuse it.
pub(crate) fn read_module(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_MODULE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn unreadable(path: &Path, error: &std::io::Error) -> Error {
    Error::InvalidArgument(format!("cannot read {}: {error}", path.display()))
}

fn check_constants(module: &SpirvInfo, constants: &[(u32, Vec<u8>)]) -> Result<()> {
    let sizes: BTreeMap<_, _> = module.constants.iter().copied().collect();
    let mut seen = BTreeSet::new();
    for (id, value) in constants {
        let Some(&bytes) = sizes.get(id) else {
            let known = some_of(sizes.keys().map(u32::to_string));
            let message = format!("the module has no specialisation constant {id}: it has {known}");
            return Err(Error::InvalidArgument(message));
        };
        let given = value.len();
        require!(
            given == bytes as usize,
            "specialisation constant {id} has {bytes} bytes, not {given}"
        );
        require!(seen.insert(id), "specialisation constant {id} is given twice");
    }
    Ok(())
}

/// The first few of a list, for a message.
fn some_of(items: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 20;
    let count = items.len();
    let shown = items.take(SHOWN).collect::<Vec<_>>().join(", ");
    match count {
        0 => "none".into(),
        1..=SHOWN => shown,
        _ => format!("{shown} and {} more", count - SHOWN),
    }
}

/// A module of just this kernel.
impl From<Kernel> for Module {
    fn from(kernel: Kernel) -> Self {
        let (signatures, device) = (vec![kernel.signature().clone()], kernel.device().clone());
        Self(Arc::new(Built { contents: Contents::Single(kernel), signatures, device }))
    }
}

impl Module {
    /// The device that it is on.
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// Its kernels.
    pub fn signatures(&self) -> &[Signature] {
        &self.0.signatures
    }

    /// One of its kernels, which may outlive it.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let signatures = self.signatures();
        let signature = signatures.iter().find(|it| it.name == name).ok_or_else(|| {
            let known = some_of(signatures.iter().map(|it| format!("`{}`", it.name)));
            Error::InvalidArgument(format!("the module has no kernel `{name}`: it has {known}"))
        })?;
        self.device().call(|_| match &self.0.contents {
            Contents::Single(kernel) => Ok(kernel.clone()),
            Contents::Binary(binary, format, entry) => {
                let (program, origin) = (binary.program(name)?, Origin::Module(*format));
                Ok(Kernel::new(self.device(), program, signature.clone(), origin).serving(*entry))
            }
        })
    }

    /// The module as machine code that [`Device::build`] takes, if the device has such a format.
    pub fn native_binary(&self) -> Result<Option<Vec<u8>>> {
        self.device().call(|_| match &self.0.contents {
            Contents::Binary(binary, ..) => binary.native_binary(),
            Contents::Single(_) => Ok(None),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_constant_is_given_once_and_at_its_own_size() {
        let module = SpirvInfo { constants: vec![(3, 4), (9, 1)], ..SpirvInfo::default() };
        let check = |constants: &[(u32, usize)]| {
            let constants: Vec<_> =
                constants.iter().map(|&(id, bytes)| (id, vec![0; bytes])).collect();
            check_constants(&module, &constants).map_err(|error| error.to_string())
        };
        assert_eq!(check(&[(9, 1), (3, 4)]), Ok(()));
        assert_eq!(check(&[(3, 8)]).unwrap_err(), "specialisation constant 3 has 4 bytes, not 8");
        assert_eq!(
            check(&[(9, 1), (9, 1)]).unwrap_err(),
            "specialisation constant 9 is given twice"
        );
        assert!(check(&[(4, 4)]).unwrap_err().ends_with("constant 4: it has 3, 9"));
    }
}
