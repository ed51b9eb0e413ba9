//! Buffers.
//!
//! OpenCL 1.2 has no pointer that host and device share. It does promise that mapping a buffer made
//! over the host's own memory gives that same address, so host and shared memory are such buffers,
//! mapped while they are the host's.

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::ptr::{NonNull, null, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::Context;
use super::api::*;
use super::driver::{Kind, Owned, call, create, query};
use super::queue::{self, enqueued};
use crate::backend::{Allocation, Native, Placement};
use crate::error::require;
use crate::platform::lock;
use crate::{Error, Result};

/// Drivers work on the host's memory in place only if it starts a page and fills whole cache lines.
const PAGE: usize = 4096;
const CACHE_LINE: usize = 64;
/// With so many sub-buffers, a buffer gives up those that nothing uses.
const MOST_TAILS: usize = 16;

/// The host's memory under a buffer.
struct Pages {
    start: NonNull<u8>,
    layout: Layout,
}

impl Pages {
    fn new(bytes: usize) -> Option<Box<Self>> {
        let bytes = bytes.max(1).checked_next_multiple_of(CACHE_LINE)?;
        let layout = Layout::from_size_align(bytes, PAGE).ok()?;
        // SAFETY: the size is not zero.
        Some(Box::new(Self { start: NonNull::new(unsafe { alloc::alloc(layout) })?, layout }))
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it so.
        unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) };
    }
}

/// Only the driver knows when it has finished with a buffer's pages.
unsafe extern "system" fn free_pages(_: cl_mem, pages: *mut c_void) {
    // SAFETY: `Memory::over_pages` gave up this box, and the driver calls once.
    drop(unsafe { Box::from_raw(pages.cast::<Pages>()) });
}

pub struct Memory {
    /// Its sub-buffers, by offset. Kept, since PoCL 7.1 may crash if a finishing command frees one
    /// while another command on the buffer is enqueued.
    tails: Mutex<Vec<(usize, Owned)>>,
    buffer: Owned,
    bytes: usize,
    /// The buffer that it is part of and where it starts there, if it is a caller's sub-buffer.
    parent: Option<(cl_mem, usize)>,
    host: Option<NonNull<u8>>,
    is_mapped: AtomicBool,
    context: Arc<Context>,
}

// SAFETY: only the runtime follows the pointer, and it orders its accesses.
unsafe impl Send for Memory {}
// SAFETY: as above, and OpenCL's calls on buffers are thread-safe.
unsafe impl Sync for Memory {}

impl Memory {
    pub fn new(context: &Arc<Context>, bytes: usize, placement: Placement) -> Result<Self> {
        if placement != Placement::Device {
            return Self::over_pages(context, bytes);
        }
        // SAFETY: these flags take no pointer.
        let buffer = unsafe {
            create!(
                context.driver(),
                Memory,
                clCreateBuffer(context.handle(), CL_MEM_READ_WRITE, bytes, null_mut())
            )
        }?;
        Ok(Self::of(context, buffer, bytes))
    }

    fn of(context: &Arc<Context>, buffer: Owned, bytes: usize) -> Self {
        let (context, tails) = (context.clone(), Mutex::default());
        Self { tails, buffer, bytes, parent: None, host: None, is_mapped: false.into(), context }
    }

    fn over_pages(context: &Arc<Context>, bytes: usize) -> Result<Self> {
        let pages = Pages::new(bytes)
            .ok_or_else(|| Error::OutOfMemory(format!("the host cannot spare {bytes} bytes")))?;
        let largest = usize::try_from(context.found.properties.max_buffer).unwrap_or(usize::MAX);
        let (driver, start) = (context.driver(), pages.start);
        let (flags, bytes) =
            (CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, pages.layout.size().min(largest.max(bytes)));
        // SAFETY: the pages hold that many bytes, and are freed only after the buffer.
        let buffer = unsafe {
            create!(
                driver,
                Memory,
                clCreateBuffer(context.handle(), flags, bytes, start.as_ptr().cast())
            )
        }?;
        let pages = Box::into_raw(pages).cast();
        // SAFETY: the box is the driver's if the call succeeds, and otherwise still ours.
        unsafe {
            let handle = buffer.handle();
            if let Err(error) =
                call!(driver, clSetMemObjectDestructorCallback(handle, free_pages, pages))
            {
                drop(buffer);
                free_pages(handle, pages);
                return Err(error);
            }
        }
        let mut memory = Self::of(context, buffer, bytes);
        memory.host = Some(start);
        Ok(memory)
    }

    /// # Safety
    /// `handle` must be null or a live `cl_mem`.
    pub unsafe fn wrap(context: &Arc<Context>, handle: cl_mem, bytes: usize) -> Result<Self> {
        require!(handle != 0, "the cl_mem is null");
        let driver = context.driver();
        // SAFETY: the caller vouches for the handle.
        let ask =
            |name| unsafe { query!(driver, clGetMemObjectInfo(handle, name)).value::<usize>() };
        // SAFETY: as above.
        let kind: cl_uint =
            unsafe { query!(driver, clGetMemObjectInfo(handle, CL_MEM_TYPE)).value() }?;
        require!(kind == CL_MEM_OBJECT_BUFFER, "the cl_mem is not a buffer");
        require!(ask(CL_MEM_CONTEXT)? == context.handle(), "the cl_mem belongs to another context");
        // SAFETY: as above.
        let flags: cl_bitfield =
            unsafe { query!(driver, clGetMemObjectInfo(handle, CL_MEM_FLAGS)).value() }?;
        require!(
            flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) == 0,
            "kernels must be allowed both to read and to write the cl_mem"
        );
        let size = ask(CL_MEM_SIZE)?;
        require!(bytes <= size, "the cl_mem holds {size} bytes, not {bytes}");
        let parent = (ask(CL_MEM_ASSOCIATED_MEMOBJECT)?, ask(CL_MEM_OFFSET)?);
        // SAFETY: as above.
        let mut memory = Self::of(context, unsafe { retained(context, handle) }?, bytes);
        memory.parent = Some(parent).filter(|&(parent, _)| parent != 0);
        Ok(memory)
    }

    /// Another reference to the buffer.
    pub fn share(&self) -> Result<Owned> {
        // SAFETY: we hold a reference.
        unsafe { retained(&self.context, self.buffer.handle()) }
    }

    /// The part from an aligned `offset` on, which is how a kernel is given a pointer into a
    /// buffer.
    pub fn tail(&self, offset: usize) -> Result<Owned> {
        let mut tails = lock(&self.tails);
        let place = match tails.iter().position(|&(start, _)| start == offset) {
            Some(place) => place,
            None => {
                if tails.len() >= MOST_TAILS {
                    tails.retain(|(_, tail)| is_shared(tail));
                }
                tails.push((offset, self.new_tail(offset)?));
                tails.len() - 1
            }
        };
        // SAFETY: we hold a reference.
        unsafe { retained(&self.context, tails[place].1.handle()) }
    }

    fn new_tail(&self, offset: usize) -> Result<Owned> {
        // A sub-buffer cannot have its own. With no flags, it takes its parent's.
        let (whole, start) = self.parent.unwrap_or((self.buffer.handle(), 0));
        let region = [start + offset, self.bytes - offset];
        // SAFETY: the buffer is alive, and a `cl_buffer_region` is an origin and a size.
        unsafe {
            create!(
                self.buffer.driver,
                Memory,
                clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, region.as_ptr().cast())
            )
        }
    }

    /// Starts to give mapped memory back to the device.
    fn unmap(&self, host: NonNull<u8>) -> Result<Owned> {
        let (driver, queue) = (self.buffer.driver, self.context.service.handle());
        let (buffer, host) = (self.buffer.handle(), host.as_ptr().cast());
        // SAFETY: the buffer is mapped at that address, and the call makes an event.
        let event = unsafe {
            enqueued(driver, |event| {
                call!(driver, clEnqueueUnmapMemObject(queue, buffer, host, 0, null(), event))
            })
        }?;
        self.is_mapped.store(false, Ordering::Release);
        Ok(event)
    }
}

/// Whether anything else holds a buffer. Letting it go is legal either way.
fn is_shared(buffer: &Owned) -> bool {
    // SAFETY: we hold a reference.
    let count: Result<cl_uint> = unsafe {
        query!(buffer.driver, clGetMemObjectInfo(buffer.handle(), CL_MEM_REFERENCE_COUNT)).value()
    };
    count.is_ok_and(|count| count > 1)
}

/// # Safety
/// `handle` must be a live `cl_mem`.
unsafe fn retained(context: &Context, handle: cl_mem) -> Result<Owned> {
    let driver = context.driver();
    // SAFETY: the caller vouches for the handle, and the new reference is ours.
    unsafe {
        call!(driver, clRetainMemObject(handle))?;
        Ok(Owned::new(driver, Kind::Memory, handle))
    }
}

impl Allocation for Memory {
    fn host_address(&self) -> Option<NonNull<u8>> {
        self.host
    }

    fn native(&self) -> Native {
        self.buffer.handle()
    }

    fn acquire_for_host(&self) -> Result<()> {
        let Some(host) = self.host.filter(|_| !self.is_mapped.load(Ordering::Acquire)) else {
            return Ok(());
        };
        let (driver, service) = (self.buffer.driver, &self.context.service);
        let (queue, buffer, access) = (service.handle(), self.native(), CL_MAP_READ | CL_MAP_WRITE);
        let (mut address, mut status) = (null_mut(), CL_SUCCESS);
        // SAFETY: the range is the buffer's, the outputs are live, and the call makes an event.
        let event = unsafe {
            enqueued(driver, |event| {
                driver.call("clEnqueueMapBuffer", || {
                    let map = driver.core.clEnqueueMapBuffer;
                    address = map(
                        queue,
                        buffer,
                        CL_FALSE,
                        access,
                        0,
                        self.bytes,
                        0,
                        null(),
                        event,
                        &mut status,
                    );
                    status
                })
            })
        }?;
        if address != host.as_ptr().cast() {
            NonNull::new(address.cast()).map(|address| self.unmap(address)).transpose()?;
            return Err(Error::Driver("OpenCL mapped a buffer away from its host memory".into()));
        }
        self.is_mapped.store(true, Ordering::Release);
        // Unmapped again, so that a second attempt does not take a failed mapping for a good one.
        queue::complete(service, &event).inspect_err(|_| drop(self.unmap(host)))
    }

    fn release_to_device(&self) -> Result<()> {
        let Some(host) = self.host else { return Ok(()) };
        let service = &self.context.service;
        let event = match self.is_mapped.load(Ordering::Acquire) {
            true => self.unmap(host)?,
            // An earlier attempt may have failed with its unmapping still under way.
            false => queue::marker(service)?,
        };
        queue::complete(service, &event)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // A mapping may hold a reference of the driver's, which would keep the buffer for ever.
        if *self.is_mapped.get_mut() {
            let _ = self.release_to_device();
        }
    }
}
