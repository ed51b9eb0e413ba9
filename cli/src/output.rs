//! Files that a command writes.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use zekit::{Error, Result};

/// Makes sure, before the work and without changing it, that the file can be written and is none of
/// the command's `others`.
pub fn check_writable<'a>(path: &Path, mut others: impl Iterator<Item = &'a Path>) -> Result<()> {
    let refusal = |why: String| Error::InvalidArgument(cannot_write(path, why));
    let (opened, is_new) = match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            (File::options().append(true).create(true).open(path), false)
        }
        created => (created, true),
    };
    drop(opened.map_err(|error| refusal(error.to_string()))?);
    let own = path.canonicalize().ok();
    let is_shared = own.is_some() && others.any(|other| other.canonicalize().ok() == own);
    if is_new {
        let _ = fs::remove_file(path);
    }
    match is_shared {
        true => Err(refusal("another argument names the same file".into())),
        false => Ok(()),
    }
}

pub fn cannot_write(path: &Path, why: impl std::fmt::Display) -> String {
    format!("cannot write {}: {why}", path.display())
}
