//! A run keeps within the memory that it announces, and a generation allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use zekit_strategies::cma::{Covariance, Run, Start};
use zekit_strategies::{Outcomes, Score, Space};

use crate::{space, sphere};

thread_local!(static ALLOCATED: Cell<u64> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get() + layout.size() as u64);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn all_memory_is_taken_at_the_start() {
    for (n, population) in [(1, 2), (2, 3000), (100, 256), (200, 4), (3000, 5)] {
        let space = Space { inequalities: 1, ..space(&vec![(-5.0, 5.0); n]) };
        let (mean, mut scores) = (vec![0.0; n], vec![Score::FAILED; population]);
        let constraints = vec![1.0; population];
        let before = ALLOCATED.get();
        let mut run = Run::new(&space, &Start { population, ..Start::new(&mean) });
        let mut points = Vec::with_capacity(n * population);
        let after = ALLOCATED.get();
        assert!(after - before <= Run::bytes(&space, population, Covariance::Auto), "{n}");
        for _ in 0..15 {
            run.propose(&mut points);
            for (score, point) in scores.iter_mut().zip(points.chunks(n)) {
                *score = Score { value: sphere(point), violation: 1.0 };
            }
            run.select(Outcomes { scores: &scores, constraints: &constraints });
        }
        assert_eq!(ALLOCATED.get(), after);
    }
}
