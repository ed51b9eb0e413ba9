//! The functions that `bindings/web/src/worker/webgpu.ts` gives the library.
//!
//! An object is a number above 0. A result below 0 is a failure, whose message `message` then has.
//! Most of a command's failures show only when a later mark is waited for.

use crate::{Error, Result};

/// A place in a buffer.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Place {
    pub buffer: i32,
    pub offset: usize,
}

impl Place {
    /// Another place in the same buffer.
    pub fn at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// Copies whole words in, at once.
    pub fn write(self, data: &[u8]) -> Result<()> {
        // SAFETY: the data is only read, during the call.
        checked(unsafe { write(self.buffer, self.offset, data.as_ptr(), data.len()) }).map(drop)
    }
}

#[link(wasm_import_module = "webgpu")]
unsafe extern "C" {
    /// Finds the adapter, and leaves its name and vendor as two lines of the message. Gives 0 for
    /// a software adapter and 1 for a GPU.
    pub safe fn discover() -> i32;
    /// Bytes in the largest buffer that a device's kernels can bind. Device 0 is the adapter.
    pub safe fn max_buffer(device: i32) -> u32;
    /// The same for a work-group's memory.
    pub safe fn group_memory(device: i32) -> u32;
    /// Copies out as much of the message as fits, and gives its whole length.
    fn message(to: *mut u8, capacity: usize) -> usize;
    /// A new device for 0, or else another name for the page's own.
    pub safe fn open(own: usize) -> i32;
    pub safe fn allocate(device: i32, bytes: f64) -> i32;
    /// Another name for the page's own buffer.
    pub safe fn wrap(device: i32, own: usize, bytes: usize) -> i32;
    /// Compiles WGSL that has one entry point.
    pub fn compile(device: i32, text: *const u8, bytes: usize) -> i32;
    pub safe fn list(device: i32) -> i32;
    /// Adds a launch to a list. The words are a uniform that follows the buffers.
    pub fn launch(
        list: i32,
        program: i32,
        groups: *const [u32; 3],
        places: *const Place,
        place_count: usize,
        words: *const u32,
        word_count: usize,
    ) -> i32;
    pub safe fn copy(list: i32, from: i32, start: usize, to: i32, at: usize, bytes: usize) -> i32;
    pub safe fn clear(list: i32, to: i32, at: usize, bytes: usize) -> i32;
    pub safe fn submit(list: i32) -> i32;
    fn write(to: i32, at: usize, from: *const u8, bytes: usize) -> i32;
    /// Takes any range. It has written to `to` by the time that a later mark is reached.
    pub fn read(from: i32, start: usize, to: *mut u8, bytes: usize) -> i32;
    /// The end of all the device's work so far.
    pub safe fn mark(device: i32) -> i32;
    /// 1 if the mark was reached in time, else 0.
    pub safe fn wait(mark: i32, seconds: f64) -> i32;
    /// How long the work since the previous mark took, by the host's clock.
    pub safe fn seconds(mark: i32) -> f64;
    safe fn release(object: i32);
}

/// The latest failure's cause, or what `discover` found.
pub fn last_message() -> String {
    // SAFETY: nothing is written.
    let mut text = vec![0; unsafe { message(std::ptr::null_mut(), 0) }];
    // SAFETY: it is given the vector's own length.
    unsafe { message(text.as_mut_ptr(), text.len()) };
    String::from_utf8_lossy(&text).into_owned()
}

/// The result of an import, or its failure.
pub fn checked(result: i32) -> Result<i32> {
    let kind = match result {
        0.. => return Ok(result),
        -1 => Error::InvalidArgument,
        -2 => Error::OutOfMemory,
        -3 => Error::DeviceLost,
        -4 => Error::Unsupported,
        _ => Error::Driver,
    };
    Err(kind(last_message()))
}

/// An object that JavaScript keeps until this is dropped.
pub struct Object(pub i32);

impl Object {
    /// Takes over the result of an import.
    pub fn new(result: i32) -> Result<Self> {
        checked(result).map(Self)
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        release(self.0);
    }
}
