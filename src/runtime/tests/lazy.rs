//! A back end that does nothing until it is waited for, so that any missing wait shows.
//!
//! The host has a copy of its own of each buffer, as on OpenCL. Its kernels do nothing, and it
//! copies only between two buffers.

use std::any::Any;
use std::collections::VecDeque;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use zekit_compiler::ir::Kernel;

use crate::backend::cpu::Cpu;
use crate::backend::*;
use crate::platform::lock;
use crate::runtime::{Device, discovery};
use crate::{Error, Result};

pub const MEMORY: usize = 1 << 20;

/// What a test sees of the driver, and can do to it.
#[derive(Default)]
pub struct Driver {
    pub allocated: AtomicUsize,
    /// Waits still to fail, and how.
    pub failures: Mutex<Vec<Error>>,
    pub is_stalled: AtomicBool,
    /// Whoever holds it keeps a thread from returning once that has freed memory.
    pub after_free: Mutex<()>,
    /// Each queue's steps to come, and how many it has done.
    queues: Mutex<Vec<(VecDeque<Step>, usize)>>,
}

pub fn open() -> (Device, Arc<Driver>) {
    let info = discovery::describe("lazy", 0, &Cpu::new(Some(1), None).unwrap());
    let driver = Arc::<Driver>::default();
    (Device::new(info, Box::new(driver.clone())), driver)
}

#[derive(Clone)]
struct Place(Weak<Mutex<Vec<u8>>>, usize);

impl Place {
    fn of(location: Location<'_>) -> Self {
        let memory: &Memory = own(location.allocation);
        assert!(!memory.is_hosts.load(SeqCst), "work was given the host's memory");
        Self(Arc::downgrade(&memory.bytes), location.offset)
    }

    fn with<T>(&self, bytes: usize, access: impl FnOnce(&mut [u8]) -> T) -> T {
        let memory = self.0.upgrade().expect("memory was freed before its work ran");
        access(&mut lock(&memory)[self.1..][..bytes])
    }
}

#[derive(Clone)]
enum Step {
    Nothing,
    Copy(Place, Place, usize),
    Put(Place, Vec<u8>),
    Read(Place, usize, usize),
    Wait(usize, usize),
}

impl Step {
    fn of(command: &Command<'_>) -> Self {
        match *command {
            Command::Launch { .. } => Self::Nothing,
            Command::Copy { from, to, bytes } => Self::Copy(Place::of(from), Place::of(to), bytes),
            Command::Fill { to, bytes, pattern } => {
                Self::Put(Place::of(to), pattern.repeat(bytes / pattern.len()))
            }
            Command::Write { from, to, bytes } => {
                // SAFETY: the promise of `submit`.
                Self::Put(Place::of(to), unsafe { std::slice::from_raw_parts(from, bytes) }.into())
            }
            Command::Read { from, to, bytes } => {
                Self::Read(Place::of(from), to.expose_provenance(), bytes)
            }
        }
    }
}

fn run(queues: &mut [(VecDeque<Step>, usize)], queue: usize, count: usize) {
    while queues[queue].1 < count {
        match queues[queue].0.pop_front().unwrap() {
            Step::Nothing => {}
            Step::Wait(other, count) => run(queues, other, count),
            Step::Put(to, data) => to.with(data.len(), |to| to.copy_from_slice(&data)),
            Step::Copy(from, to, bytes) => {
                from.with(bytes, |from| to.with(bytes, |to| to.copy_from_slice(from)));
            }
            // SAFETY: the promise of `submit`.
            Step::Read(from, to, bytes) => from.with(bytes, |from| unsafe {
                from.as_ptr().copy_to(std::ptr::with_exposed_provenance_mut(to), bytes);
            }),
        }
        queues[queue].1 += 1;
    }
}

impl Driver {
    pub fn backlog(&self) -> usize {
        lock(&self.queues).iter().map(|(steps, _)| steps.len()).sum()
    }
}

impl Backend for Arc<Driver> {
    fn allocate(&self, bytes: usize, placement: Placement) -> Result<Box<dyn Allocation>> {
        let take = |used| Some(used + bytes).filter(|used| *used <= MEMORY);
        let taken = self.allocated.fetch_update(SeqCst, SeqCst, take);
        taken.map_err(|_| Error::OutOfMemory("full".into()))?;
        Ok(Box::new(Memory {
            bytes: Arc::new(vec![0xdd; bytes].into()),
            hosts: (placement != Placement::Device).then(|| vec![0xee; bytes].into()),
            is_hosts: false.into(),
            driver: self.clone(),
        }))
    }

    unsafe fn wrap(&self, _: Native, _: usize) -> Result<Box<dyn Allocation>> {
        unreachable!()
    }

    fn load(&self, _: &Kernel) -> Result<Box<dyn Program>> {
        Ok(Box::new(Idle))
    }

    fn build(&self, _: &Code<'_>) -> Result<Box<dyn Binary>> {
        Err(Error::Driver("the driver saw it".into()))
    }

    fn record(&self, commands: &[Command<'_>]) -> Result<Box<dyn Replay>> {
        Ok(Box::new(List { steps: commands.iter().map(Step::of).collect(), last: None }))
    }

    fn queue(&self) -> Result<Box<dyn Queue>> {
        let mut queues = lock(&self.queues);
        queues.push(Default::default());
        Ok(Box::new(Position { driver: self.clone(), queue: queues.len() - 1, count: 0 }))
    }

    unsafe fn wrap_queue(&self, _: Native) -> Result<Box<dyn Queue>> {
        unreachable!()
    }

    fn native(&self) -> NativeDevice {
        NativeDevice::default()
    }
}

struct Memory {
    bytes: Arc<Mutex<Vec<u8>>>,
    hosts: Option<Mutex<Vec<u8>>>,
    is_hosts: AtomicBool,
    driver: Arc<Driver>,
}

impl Allocation for Memory {
    fn host_address(&self) -> Option<NonNull<u8>> {
        NonNull::new(lock(self.hosts.as_ref()?).as_mut_ptr())
    }

    fn native(&self) -> Native {
        0
    }

    fn acquire_for_host(&self) -> Result<()> {
        assert!(!self.is_hosts.swap(true, SeqCst));
        lock(self.hosts.as_ref().unwrap()).copy_from_slice(&lock(&self.bytes));
        Ok(())
    }

    fn release_to_device(&self) -> Result<()> {
        assert!(self.is_hosts.swap(false, SeqCst));
        let hosts = lock(self.hosts.as_ref().unwrap());
        lock(&self.bytes).copy_from_slice(&hosts);
        Ok(())
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.driver.allocated.fetch_sub(lock(&self.bytes).len(), SeqCst);
        drop(lock(&self.driver.after_free));
    }
}

struct Idle;

impl Program for Idle {
    fn limits(&self) -> ProgramLimits {
        ProgramLimits { max_group_size: 256, local_bytes: 0 }
    }
}

struct List {
    steps: Vec<Step>,
    last: Option<Position>,
}

impl Replay for List {}

/// A count of one queue's steps: an event, or the queue's own end.
#[derive(Clone)]
struct Position {
    driver: Arc<Driver>,
    queue: usize,
    count: usize,
}

impl Position {
    fn push(&mut self, step: Step) {
        lock(&self.driver.queues)[self.queue].0.push_back(step);
        self.count += 1;
    }
}

impl Queue for Position {
    unsafe fn submit(&mut self, work: Work<'_>, timed: bool) -> Result<Option<Box<dyn Event>>> {
        match work {
            Work::Command(command) => self.push(Step::of(&command)),
            Work::Replay(replay) => {
                let list = (replay as &mut dyn Any).downcast_mut::<List>().unwrap();
                let has_ended = |last: &Position| Event::wait(last, Duration::ZERO) == Ok(true);
                assert!(list.last.as_ref().is_none_or(has_ended), "the list is still running");
                list.steps.iter().for_each(|step| self.push(step.clone()));
                list.last = Some(self.clone());
            }
        }
        timed.then(|| self.mark()).transpose()
    }

    fn mark(&mut self) -> Result<Box<dyn Event>> {
        Ok(Box::new(self.clone()))
    }

    fn wait_for(&mut self, event: &dyn Event) -> Result<()> {
        let other: &Self = own(event);
        self.push(Step::Wait(other.queue, other.count));
        Ok(())
    }

    fn wait(&mut self, timeout: Duration) -> Result<bool> {
        Event::wait(self, timeout)
    }

    fn native(&self) -> Native {
        0
    }
}

impl Event for Position {
    fn wait(&self, timeout: Duration) -> Result<bool> {
        lock(&self.driver.failures).pop().map_or(Ok(()), Err)?;
        let mut queues = lock(&self.driver.queues);
        if !timeout.is_zero() && !self.driver.is_stalled.load(SeqCst) {
            run(&mut queues, self.queue, self.count);
        }
        Ok(queues[self.queue].1 >= self.count)
    }

    fn seconds(&self) -> Result<f64> {
        Ok(1.0)
    }
}
