//! Threads that join a job if they come in time. Offering one allocates nothing.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU32};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle, Thread};
use std::time::Duration;

use crate::fork;
use crate::platform::{self, Instant};

/// Waits shorter than this many spins do not trouble the scheduler.
const SPINS: u32 = 2000;
/// A thread stays awake this long after a job, since another phase or call often follows.
const LINGER: Duration = Duration::from_micros(200);
/// What Rust gives a thread.
const STACK_BYTES: u64 = 2 << 20;

// What a seat's thread is doing.
const IDLE: u32 = 0;
const OFFERED: u32 = 1;
const BUSY: u32 = 2;
const DISMISSED: u32 = 3;

/// Called with the place of the thread that runs it.
type Job<'a> = &'a (dyn Fn(usize) + Sync);

pub struct Pool {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
    /// The [generation](fork::generation) that owns the threads.
    owner: u32,
}

struct Shared {
    /// By place. The first is the caller's, and is not used.
    seats: Box<[Seat]>,
    /// Points to a [`Job`] while any seat is offered or busy.
    job: AtomicPtr<()>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

#[derive(Default)]
#[repr(align(128))]
struct Seat {
    state: AtomicU32,
    thread: OnceLock<Thread>,
}

/// Spins at first, then lets other threads run.
#[derive(Default)]
pub struct Patience(u32);

impl Patience {
    pub fn pause(&mut self) {
        if self.is_spent() {
            thread::yield_now();
        } else {
            self.0 += 1;
            std::hint::spin_loop();
        }
    }

    fn is_spent(&self) -> bool {
        self.0 == SPINS
    }
}

impl Pool {
    /// Room for `places` threads, the caller's included. None starts yet.
    pub fn new(places: usize) -> Self {
        let (job, panic) = Default::default();
        let shared = Shared { seats: (0..places).map(|_| Seat::default()).collect(), job, panic };
        Self { shared: Arc::new(shared), threads: Vec::new(), owner: fork::generation() }
    }

    /// Whether this process is a forked child, which has the pool without its threads.
    pub fn is_inherited(&self) -> bool {
        self.owner != fork::generation()
    }

    /// Runs `job` here at place 0, and at each other place below `places` whose thread takes it up
    /// before that returns. So any one place must be able to do all of the job.
    pub fn run(&mut self, places: usize, job: Job<'_>) {
        self.start(places);
        let shared = &*self.shared;
        let seats = &shared.seats[1..places.min(self.threads.len() + 1)];
        shared.job.store((&raw const job).cast_mut().cast(), Relaxed);
        // From the last, so that a thread that sees its offer wakes others to offers too.
        seats.iter().rev().for_each(|seat| seat.state.store(OFFERED, Release));
        shared.attend(job, 0);
        for seat in seats {
            let mut patience = Patience::default();
            let _ = seat.state.compare_exchange(OFFERED, IDLE, Relaxed, Relaxed);
            while seat.state.load(Acquire) != IDLE {
                patience.pause();
            }
        }
        let panic = platform::lock(&shared.panic).take();
        if let Some(panic) = panic {
            panic::resume_unwind(panic);
        }
    }

    /// Starts the threads that are missing, or as many as the system allows.
    fn start(&mut self, places: usize) {
        for place in self.threads.len() + 1..places {
            let (shared, name) = (self.shared.clone(), format!("zekit-{place}"));
            let spawn = || thread::Builder::new().name(name).spawn(move || shared.serve(place));
            let Some(Ok(thread)) = platform::has_room(STACK_BYTES).then(spawn) else { return };
            self.shared.seats[place].thread.get_or_init(|| thread.thread().clone());
            self.threads.push(thread);
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let threads = std::mem::take(&mut self.threads);
        if self.is_inherited() {
            return std::mem::forget(threads);
        }
        self.shared.seats.iter().for_each(|seat| seat.state.store(DISMISSED, Release));
        threads.iter().for_each(|thread| thread.thread().unpark());
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}

impl Shared {
    fn serve(&self, place: usize) {
        let state = &self.seats[place].state;
        while wait_for_news(state) == OFFERED {
            if state.compare_exchange(OFFERED, BUSY, Acquire, Relaxed).is_ok() {
                // SAFETY: `run` stored the pointer before its offer, and waits while we are busy.
                self.attend(unsafe { *self.job.load(Relaxed).cast::<Job<'_>>() }, place);
                state.store(IDLE, Release);
            }
        }
    }

    /// Wakes two more threads, since each costs a system call, and does a share of the job.
    fn attend(&self, job: Job<'_>, place: usize) {
        let next = self.seats.iter().skip(2 * place + 1).take(2);
        let offered = next.filter(|seat| seat.state.load(Relaxed) == OFFERED);
        offered.filter_map(|seat| seat.thread.get()).for_each(Thread::unpark);
        if let Err(panic) = panic::catch_unwind(AssertUnwindSafe(|| job(place))) {
            platform::lock(&self.panic).get_or_insert(panic);
        }
    }
}

/// The next state other than idle.
fn wait_for_news(state: &AtomicU32) -> u32 {
    let (mut patience, start) = (Patience::default(), Instant::now());
    loop {
        match state.load(Acquire) {
            IDLE if patience.is_spent() && start.elapsed() > LINGER => {
                thread::park();
                // The offer may be gone already, and then the next is likely to come soon.
                return OFFERED;
            }
            IDLE => patience.pause(),
            news => return news,
        }
    }
}
