//! Loads an entry by name.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::resolve::Search;
use super::{Entry, OVERRIDE_VARIABLE, Origin, package};
use crate::runtime::{self, BuildOptions, Format, Kernel, ParameterKind, Signature, ValueClass};
use crate::{Device, Error, Result};

/// A kernel of the catalog, and where it was found.
#[derive(Clone)]
pub struct Loaded {
    /// The kernel. See [`Kernel::entry`] for how it is launched.
    pub kernel: Kernel,
    /// The step of the search that answered.
    pub origin: Origin,
}

/// Loads an entry from the first of these that has it: the file `explicit`, which must exist; the
/// folder that [`OVERRIDE_VARIABLE`] names; `spirv/` beside the library; the library itself. A
/// device that takes no SPIR-V looks in no folder.
///
/// A file must hold a kernel with the entry's name and arguments.
pub fn load(device: &Device, name: &str, explicit: Option<&Path>) -> Result<Loaded> {
    let (entry, properties) = (super::entry(name)?, device.properties());
    let announce = |origin: &Origin| {
        log::debug!(target: "zekit::catalog", "`{name}` for {}: {origin:?}", device.info().selector);
    };
    // Wasm has no files, and no device that takes SPIR-V. This keeps the modules out of its download.
    if cfg!(target_arch = "wasm32") {
        announce(&Origin::BuiltIn);
        return Ok(Loaded { kernel: device.load_entry(entry)?, origin: Origin::BuiltIn });
    }
    let overrides = std::env::var_os(OVERRIDE_VARIABLE).map(PathBuf::from);
    let package = package::folder();
    let search = Search {
        takes_spirv: properties.formats.contains(&Format::Spirv),
        target: properties.target.as_deref(),
        explicit,
        overrides: overrides.as_deref(),
        package: package.as_deref(),
    };
    let (origin, bytes) = search.resolve(entry, read)?;
    announce(&origin);
    let build = || {
        let module = device.build(Format::detect(&bytes), &bytes, &BuildOptions::default())?;
        let kernel = module.kernel(name)?;
        check(entry, kernel.signature()).map_err(Error::InvalidArgument)?;
        Ok(kernel.serving(Some(entry)))
    };
    let kernel = build().map_err(|error| blame(origin.path(), error))?;
    Ok(Loaded { kernel, origin })
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match runtime::read_module(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(runtime::unreadable(path, &error)),
    }
}

/// Names the file in an error that is its fault, since the caller may not know that it was read.
fn blame(file: Option<&Path>, mut error: Error) -> Error {
    if let Some(file) = file
        && let Error::InvalidArgument(text) | Error::Build(text) | Error::Unsupported(text) =
            &mut error
    {
        *text = format!("{}: {text}", file.display());
    }
    error
}

/// Whether a kernel can be launched as the entry is. Its parameters' names are its own affair.
fn check(entry: &Entry, found: &Signature) -> Result<(), String> {
    let (name, wanted) = (entry.name, entry.signature().parameters);
    if found.parameters.len() != wanted.len() {
        let (found, wanted) = (found.parameters.len(), wanted.len());
        return Err(format!("its `{name}` takes {found} arguments, and the catalog's {wanted}"));
    }
    for (index, (found, wanted)) in found.parameters.iter().zip(wanted).enumerate() {
        let (argument, found, wanted) = (entry.arguments[index].name, &found.kind, wanted.kind);
        if !can_serve(found, &wanted) {
            return Err(format!(
                "argument {index} (`{argument}`) of its `{name}` is {found}, and must be {wanted}"
            ));
        }
    }
    match found.required_group_size {
        None | Some([_, 1, 1]) => Ok(()),
        Some(size) => Err(format!("its `{name}` requires groups of {size:?}, not of one axis")),
    }
}

/// Only a contradiction counts: compilers and formats often say less than the catalog does.
fn can_serve(found: &ParameterKind, wanted: &ParameterKind) -> bool {
    use ParameterKind::{Buffer, Unknown, Value};
    match (found, wanted) {
        (Buffer { written }, Buffer { written: is_output }) => *written || !is_output,
        (
            Value { bytes, class: ValueClass::Other } | Unknown { bytes: Some(bytes) },
            Value { .. },
        ) => *bytes == 4,
        (Unknown { bytes: Some(8) }, Buffer { .. }) | (Unknown { bytes: None }, _) => true,
        _ => found == wanted,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The verdict on `de_mutation` with one parameter changed.
    fn with(index: usize, kind: ParameterKind) -> Result<(), String> {
        let entry = Entry::named("de_mutation").unwrap();
        let mut signature = entry.signature();
        signature.parameters[index].kind = kind;
        check(entry, &signature)
    }

    #[test]
    fn an_override_may_say_less_but_nothing_else() {
        use ParameterKind::{Buffer, Local, Unknown, Value};
        use ValueClass::{Float, Integer, Other};
        assert_eq!(with(0, Buffer { written: true }), Ok(()));
        assert_eq!(with(1, Unknown { bytes: Some(8) }), Ok(()));
        assert_eq!(with(4, Value { bytes: 4, class: Other }), Ok(()));
        for (index, name, kind) in [
            (0, "points", Local),
            (1, "mutants", Buffer { written: false }),
            (2, "count", Value { bytes: 8, class: Integer }),
            (2, "count", Unknown { bytes: Some(8) }),
            (3, "dimensions", Value { bytes: 4, class: Float }),
            (4, "weight", Value { bytes: 4, class: Integer }),
        ] {
            assert!(with(index, kind).unwrap_err().contains(name));
        }
    }

    #[test]
    fn an_override_has_as_many_arguments_and_one_axis() {
        let entry = Entry::named("ackley").unwrap();
        let mut signature = Signature { required_group_size: Some([8, 8, 1]), ..entry.signature() };
        assert!(check(entry, &signature).unwrap_err().contains("one axis"));
        signature.parameters.pop();
        assert!(check(entry, &signature).unwrap_err().contains("takes 3 arguments"));
    }
}
