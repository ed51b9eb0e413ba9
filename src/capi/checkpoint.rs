//! Saving a search, and taking it up again.

use std::ffi::{c_char, c_void};
use std::path::Path;

use super::arguments::{array, put, text};
use super::guard::guard;
use super::handle::{self, Object};
use super::optimizer::zekit_optimizer;
use super::status::{Outcome, zekit_status};

/// Keeps the bytes of a checkpoint, even after what it saved is freed.
pub struct zekit_checkpoint(Vec<u8>);

impl Object for zekit_checkpoint {
    const NAME: &'static str = "zekit_checkpoint";
}

/// Makes a handle for what `save` gives.
///
/// # Safety
/// Each pointer is null or writable.
pub(super) unsafe fn hand_out(
    save: impl FnOnce() -> crate::Result<Vec<u8>>,
    checkpoint: *mut *mut zekit_checkpoint,
    data: *mut *const c_void,
    bytes: *mut usize,
) -> Outcome {
    let mut saved = (std::ptr::null(), 0);
    // SAFETY: the caller's promise.
    unsafe {
        handle::create(checkpoint, || {
            let checkpoint = zekit_checkpoint(save()?);
            saved = (checkpoint.0.as_ptr().cast(), checkpoint.0.len());
            Ok(checkpoint)
        })?;
        put(data, saved.0);
        put(bytes, saved.1);
    }
    Ok(())
}

/// Saves the whole run and its options to `bytes` bytes at `data`, which last until `checkpoint` is
/// freed. Call it between runs, steps, asks and tells, or from the progress callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_save(
    optimizer: *const zekit_optimizer,
    checkpoint: *mut *mut zekit_checkpoint,
    data: *mut *const c_void,
    bytes: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let optimizer = handle::get(optimizer)?;
        hand_out(|| optimizer.search.save(), checkpoint, data, bytes)
    })
}

/// As zekit_optimizer_save, to a file. If that fails or the process dies, the file is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_save_file(
    optimizer: *const zekit_optimizer,
    path: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        Ok(handle::get(optimizer)?.search.save_file(Path::new(text("path", path)?))?)
    })
}

/// Takes up a saved run of the same problem and algorithm, from any device. Options that were set
/// on this optimizer stay, and the rest are the checkpoint's. Points that were asked for and not
/// told are handed out again, and may also be told at once.
///
/// ZEKIT_INVALID_CHECKPOINT: it is damaged, or is another search's. Nothing has changed. zekit
/// cannot tell whether a callback or a kernel is the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_restore(
    optimizer: *mut zekit_optimizer,
    data: *const c_void,
    bytes: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        Ok(handle::get(optimizer)?.search.restore(array("data", data.cast(), bytes)?)?)
    })
}

/// As zekit_optimizer_restore, from a file.
///
/// ZEKIT_FILE_FAILED: it does not exist, or cannot be read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_restore_file(
    optimizer: *mut zekit_optimizer,
    path: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        Ok(handle::get(optimizer)?.search.restore_file(Path::new(text("path", path)?))?)
    })
}

/// Frees the handle, after which its bytes must not be used.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_checkpoint_free(checkpoint: *mut zekit_checkpoint) -> zekit_status {
    guard(|| handle::free(checkpoint))
}
