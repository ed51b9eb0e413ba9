//! Running out of memory is a failure like any other, where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::process;

use crate::{FAILED, say};

struct Exiting;

#[global_allocator]
static ALLOCATOR: Exiting = Exiting;

fn granted(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() {
        // Saying this allocates nothing.
        say("error", format_args!("the host cannot spare {bytes} bytes"));
        process::exit(FAILED.into());
    }
    memory
}

// SAFETY: the system's allocator does all the work, and nothing here unwinds.
unsafe impl GlobalAlloc for Exiting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.realloc(memory, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}
