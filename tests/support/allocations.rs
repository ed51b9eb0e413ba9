//! Counts allocations. Including this file makes it the program's allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use zekit::Device;

thread_local! {
    /// Tests run side by side, so each has its own count.
    static COUNT: Cell<Option<&'static AtomicUsize>> = const { Cell::new(None) };
}

struct Counting;

fn note() {
    COUNT.get().map(|count| count.fetch_add(1, Relaxed));
}

// SAFETY: the system's allocator does the work, and counting needs no allocation of its own.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note();
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note();
        // SAFETY: the caller's promise.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note();
        // SAFETY: the caller's promise.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// How many allocations `call` makes when it is repeated, on this thread and on those of `device`.
/// Every new buffer is among them. The interpreter allocates for each launch.
pub fn when_repeated(device: &Device, mut call: impl FnMut()) -> usize {
    let count: &AtomicUsize = Box::leak(Box::default());
    COUNT.set(Some(count));
    if let Some(cores) = device.cores() {
        let (threads, arrived, start) = (cores.threads(), AtomicUsize::new(0), Instant::now());
        cores.for_each(0..threads, 0..threads, |_, _| {
            COUNT.set(Some(count));
            arrived.fetch_add(1, Relaxed);
            while arrived.load(Relaxed) < threads {
                assert!(start.elapsed() < Duration::from_secs(60), "its threads are in use");
                std::thread::yield_now();
            }
        });
    }
    (0..3).for_each(|_| call());
    // A driver's queue may need a new event for a wait that happens to be long.
    let counts = [(); 3].map(|()| {
        count.store(0, Relaxed);
        call();
        count.load(Relaxed)
    });
    let counts = counts.into_iter();
    if device.cores().is_some() { counts.max() } else { counts.min() }.unwrap()
}
