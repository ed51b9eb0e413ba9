//! An open device: its one queue, its errors, and waiting for it.

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::task::{Poll, Waker};
use std::time::Duration;

use wgpu::{BufferUsages, ErrorFilter};

use super::adapter::Found;
use super::program::Pipeline;
use crate::backend::poll;
use crate::backend::webgpu::{Limits, padded};
use crate::fork::{self, Lock};
use crate::{Error, Result};

/// How long the back end waits for any progress before it takes the device for lost.
const PATIENCE: Duration = Duration::from_secs(60);

/// Objects of wgpu's, which a forked child must leave alone.
pub struct Owned<T> {
    objects: ManuallyDrop<T>,
    made_in: u32,
}

impl<T> Owned<T> {
    pub fn new(objects: T) -> Self {
        Self { objects: ManuallyDrop::new(objects), made_in: fork::generation() }
    }

    fn is_inherited(&self) -> bool {
        self.made_in != fork::generation()
    }
}

impl<T> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.objects
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        if !self.is_inherited() {
            // SAFETY: nothing uses them after this.
            unsafe { ManuallyDrop::drop(&mut self.objects) }
        }
    }
}

/// What one of wgpu's futures gives.
pub fn ready<T>(future: impl Future<Output = T>) -> T {
    match std::pin::pin!(future).poll(&mut std::task::Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => unreachable!("outside a browser, wgpu answers at once"),
    }
}

/// What wgpu's callbacks report.
#[derive(Default)]
struct News {
    /// The number of the last submission that has finished.
    finished: AtomicU64,
    loss: OnceLock<String>,
}

/// What everything on an open device shares.
pub struct Context {
    pub device: Owned<wgpu::Device>,
    pub queue: Owned<wgpu::Queue>,
    pub limits: Limits,
    /// The kernels of [`bytes`](crate::backend::webgpu::bytes), once they are needed.
    pub filler: OnceLock<Pipeline>,
    pub splicer: OnceLock<Pipeline>,
    /// The number of the last submission.
    submitted: Lock<u64>,
    news: Arc<News>,
}

impl Context {
    pub fn new(found: &Found) -> Result<Self> {
        if found.adapter.is_inherited() {
            return Err(Error::Unsupported("WebGPU cannot be used in a forked child".into()));
        }
        let (device, queue) = ready(found.adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: found.features,
            required_limits: found.adapter.limits(),
            ..Default::default()
        }))
        .map_err(|error| Error::Driver(format!("the WebGPU device does not open: {error}")))?;
        let news = Arc::<News>::default();
        let told = news.clone();
        device.set_device_lost_callback(move |_, reason| _ = told.loss.set(reason));
        // wgpu would panic.
        device.on_uncaptured_error(Arc::new(|error| log::error!("WebGPU: {error}")));
        let (filler, splicer, submitted) = Default::default();
        let (device, queue) = (Owned::new(device), Owned::new(queue));
        Ok(Self { device, queue, limits: found.limits, filler, splicer, submitted, news })
    }

    /// Makes calls of wgpu's, which report their failures on the side. `invalid` is for any that
    /// break WebGPU's rules.
    pub fn attempt<T>(
        &self,
        invalid: fn(String) -> Error,
        calls: impl FnOnce(&wgpu::Device) -> Result<T>,
    ) -> Result<T> {
        let [memory, internal, validation] =
            [ErrorFilter::OutOfMemory, ErrorFilter::Internal, ErrorFilter::Validation]
                .map(|filter| self.device.push_error_scope(filter));
        let outcome = calls(&self.device);
        let [validation, internal, memory] =
            [validation, internal, memory].map(|it| ready(it.pop()));
        self.check()?;
        let text = |error: wgpu::Error| format!("WebGPU: {}", error.to_string().trim());
        let memory =
            memory.map(|_| Error::OutOfMemory("the WebGPU device is out of memory".into()));
        let others = || internal.map(text).map(Error::Driver).or(validation.map(text).map(invalid));
        memory.or_else(others).map_or(outcome, Err)
    }

    fn check(&self) -> Result<()> {
        self.news.loss.get().map_or(Ok(()), |reason| Err(lost(reason)))
    }

    /// A buffer of zeros, within an [`attempt`](Self::attempt).
    pub fn buffer(&self, bytes: usize, usage: BufferUsages) -> wgpu::Buffer {
        let (label, size) = (None, padded(bytes));
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A buffer that holds `data`, within an [`attempt`](Self::attempt).
    pub fn buffer_of(&self, data: &[u8], usage: BufferUsages) -> Result<wgpu::Buffer> {
        let (label, size) = (None, padded(data.len()));
        let descriptor = wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: true };
        let buffer = self.device.create_buffer(&descriptor);
        let mut view = buffer.get_mapped_range_mut(..).map_err(unmapped)?;
        view.slice(..data.len()).copy_from_slice(data);
        drop(view);
        buffer.unmap();
        Ok(buffer)
    }

    /// Starts what `encode` adds, after all earlier work. Returns its number.
    pub fn submit(&self, encode: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<u64> {
        // Only a user's kernel can break a rule here, by binding a written buffer twice.
        let commands = self.attempt(Error::InvalidArgument, |device| {
            let mut encoder = device.create_command_encoder(&Default::default());
            encode(&mut encoder);
            Ok(encoder.finish())
        })?;
        let mut submitted = self.submitted.lock()?;
        self.attempt(Error::Driver, |_| Ok(self.queue.submit([commands])))?;
        *submitted += 1;
        let (number, news) = (*submitted, self.news.clone());
        self.queue.on_submitted_work_done(move || {
            news.finished.fetch_max(number, Ordering::Release);
        });
        Ok(number)
    }

    /// Whether callbacks make `is_done` true within `timeout`.
    fn wait_until(&self, timeout: Duration, is_done: impl Fn() -> bool) -> Result<bool> {
        // wgpu's own `poll` panics if the device is lost.
        let core = self.device.as_core().expect("outside a browser, wgpu has its core");
        poll(timeout, || {
            if !is_done() {
                core.poll(wgpu::wgt::PollType::Poll).map_err(lost)?;
            }
            self.check().map(|()| is_done())
        })
    }

    fn finished(&self) -> u64 {
        self.news.finished.load(Ordering::Acquire)
    }

    /// Whether the submission with this number finishes within `timeout`.
    pub fn wait(&self, number: u64, timeout: Duration) -> Result<bool> {
        self.wait_until(timeout, || self.finished() >= number)
    }

    /// Waits for as long as the device keeps finishing work.
    fn persist(&self, is_done: impl Fn() -> bool) -> Result<()> {
        while !is_done() {
            let before = self.finished();
            if !self.wait_until(PATIENCE, || is_done() || self.finished() > before)? {
                return Err(lost(format!("it did not answer in {PATIENCE:?}")));
            }
        }
        Ok(())
    }

    /// Waits for the submission with this number.
    pub fn complete(&self, number: u64) -> Result<()> {
        self.persist(|| self.finished() >= number)
    }

    /// Waits for the work on a mappable buffer, and shows its bytes to `read`.
    pub fn inspect<T>(&self, buffer: &wgpu::Buffer, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let outcome = Arc::new(OnceLock::new());
        let told = outcome.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = told.set(result));
        self.persist(|| outcome.get().is_some())?;
        let result = read(&buffer.get_mapped_range(..).map_err(unmapped)?);
        buffer.unmap();
        Ok(result)
    }
}

fn lost(reason: impl std::fmt::Display) -> Error {
    Error::DeviceLost(format!("the WebGPU device was lost: {reason}"))
}

fn unmapped(error: wgpu::MapRangeError) -> Error {
    Error::Driver(format!("WebGPU cannot map a buffer: {error}"))
}
