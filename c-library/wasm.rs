//! What JavaScript needs of the Wasm file besides the C API.

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::ptr;

fn layout(bytes: usize) -> Option<Layout> {
    Layout::from_size_align(bytes.max(1), 64).ok()
}

/// Memory for a call's arguments, or NULL.
#[unsafe(no_mangle)]
extern "C" fn allocate(bytes: usize) -> *mut u8 {
    // SAFETY: the size is not zero.
    layout(bytes).map_or(ptr::null_mut(), |layout| unsafe { alloc::alloc(layout) })
}

/// # Safety
/// `memory` is what `allocate(bytes)` gave.
#[unsafe(no_mangle)]
unsafe extern "C" fn deallocate(memory: *mut u8, bytes: usize) {
    if let Some(layout) = layout(bytes) {
        // SAFETY: the caller's promise.
        unsafe { alloc::dealloc(memory, layout) }
    }
}

/// A `zekit_network_callback` that ends each run after one slice, so that JavaScript has the loop.
#[unsafe(no_mangle)]
extern "C" fn one_slice() -> extern "C" fn(*mut c_void, *mut c_void, f64) -> i32 {
    extern "C" fn stop(_: *mut c_void, _: *mut c_void, _: f64) -> i32 {
        1
    }
    stop
}
