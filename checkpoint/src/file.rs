//! Reading a file, and replacing one so that a crash leaves either the old or the new.

use std::borrow::Cow;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use crate::{Damage, draft, format, room_for};

/// As on Linux.
const MOST_LINKS: usize = 40;

/// The whole of a file that starts as a checkpoint does.
pub fn read(path: &Path) -> Result<Vec<u8>, Damage> {
    let failed = |error| Damage::File(format!("cannot read {}: {error}", path.display()));
    // Before opening it, which for a pipe would wait.
    fs::metadata(path).and_then(regular).map_err(failed)?;
    let mut file = File::open(path).map_err(failed)?;
    let length = file.metadata().map_err(failed)?.len();

    let mut start = Vec::new();
    (&mut file).take(format::PREFIX as u64).read_to_end(&mut start).map_err(failed)?;
    format::header_length(&start)?;
    let mut bytes = room_for(length.try_into().map_err(|_| Damage::OutOfMemory(length))?)?;
    start.as_slice().chain(file).take(length).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// Makes `pieces` the contents of the file that `path` leads to.
pub fn replace(path: &Path, pieces: &[Cow<[u8]>]) -> Result<(), Damage> {
    replace_with(path, |file| pieces.iter().try_for_each(|piece| file.write_all(piece)))
        .map_err(|error| Damage::File(format!("cannot write {}: {error}", path.display())))
}

fn replace_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        found => Some(regular(found?)?),
    };
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let path = std::path::absolute(follow_links(path)?)?;
    let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;

    let draft = draft::beside(&path, |name| create(name, old.as_ref()))?;
    let mut writer = BufWriter::new(draft.as_file());
    write(&mut writer)?;
    writer.into_inner()?.sync_all()?;
    draft.persist(&path)?;
    // The file is in place by now, and some systems cannot sync a folder.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// A new file that is open to those who could use the `old` one.
#[cfg(unix)]
fn create(path: &Path, old: Option<&Metadata>) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};

    let mode = if old.is_some() { 0o600 } else { 0o666 };
    let file = File::options().write(true).create_new(true).mode(mode).open(path)?;
    if let Some(old) = old {
        // Only root may give a file away, and some file systems have no owners or modes.
        _ = fchown(&file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(&file, None, Some(old.gid())));
        _ = file.set_permissions(old.permissions());
    }
    Ok(file)
}

#[cfg(not(unix))]
fn create(path: &Path, _old: Option<&Metadata>) -> io::Result<File> {
    File::create_new(path)
}

fn regular(metadata: Metadata) -> io::Result<Metadata> {
    if metadata.is_file() {
        Ok(metadata)
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..=MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        let target = path.read_link()?;
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("it leads through too many links"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("state");
        fs::write(&path, "old").unwrap();
        let result = replace_with(&path, |file| {
            file.write_all(&[7; 100_000])?;
            Err(ErrorKind::StorageFull.into())
        });
        assert_eq!(result.unwrap_err().kind(), ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
