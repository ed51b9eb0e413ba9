//! The file that a checkpoint is written to before it takes its place.
//!
//! A draft's name follows from its target's, so the next save finds one that a killed process left.
//! Its writer keeps it locked, and only the holder of that lock may rename or remove it.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;

use tempfile::NamedTempFile;

/// Saves to one target that overlap take a number each.
const MOST_DRAFTS: u32 = 1024;

/// An empty draft beside `target`, which dropping removes. `create` must refuse a name that is taken.
pub fn beside(
    target: &Path,
    create: impl Fn(&Path) -> io::Result<File>,
) -> io::Result<NamedTempFile> {
    let (folder, name) = target.parent().zip(target.file_name()).ok_or(ErrorKind::InvalidInput)?;
    // The target's own name may be as long as any can be.
    let mark = crc32fast::hash(name.as_encoded_bytes());
    let claim = |path: &Path| {
        _ = remove_if_abandoned(path);
        let file = create(path)?;
        match file.try_lock() {
            Ok(()) if is_at(&file, path)? => Ok(file),
            // Where files have no locks, no draft is taken to be abandoned.
            Err(TryLockError::Error(_)) => Ok(file),
            _ => Err(ErrorKind::AlreadyExists.into()),
        }
    };
    for number in 0..MOST_DRAFTS {
        let name = format!(".zekit-{mark:08x}-{number}.tmp");
        match tempfile::Builder::new().prefix(&name).rand_bytes(0).make_in(folder, claim) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            draft => return draft,
        }
    }
    Err(io::Error::other(format!("{MOST_DRAFTS} other saves to it are under way")))
}

fn remove_if_abandoned(path: &Path) -> io::Result<()> {
    if fs::symlink_metadata(path)?.is_file() {
        let file = File::options().write(true).open(path)?;
        if file.try_lock().is_ok() && is_at(&file, path)? {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

/// Between opening a file and locking it, another save may have renamed or removed it.
#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;

    // Unlike opening it again, this needs no descriptor and no right to read.
    let identity = |it: fs::Metadata| (it.dev(), it.ino());
    is_found_as(fs::symlink_metadata(path).map(identity), identity(file.metadata()?))
}

#[cfg(not(unix))]
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    use same_file::Handle;

    is_found_as(Handle::from_path(path), Handle::from_file(file.try_clone()?)?)
}

fn is_found_as<T: PartialEq>(named: io::Result<T>, own: T) -> io::Result<bool> {
    match named {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        named => Ok(named? == own),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_in_use_is_left_alone_and_an_abandoned_one_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let draft = || beside(&folder.path().join("state"), |path| File::create_new(path)).unwrap();
        let (first, second) = (draft(), draft());
        assert!(first.path() != second.path() && first.path().exists());

        let (_, abandoned) = first.keep().unwrap();
        fs::write(&abandoned, "half").unwrap();
        let third = draft();
        assert_eq!(third.path(), abandoned);
        assert_eq!(fs::read(&abandoned).unwrap(), b"");
    }
}
