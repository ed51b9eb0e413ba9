//! The arrays that operations take, and the checks that they pass.

use std::marker::PhantomData;
use std::ptr::NonNull;

use bytemuck::Pod;

use crate::error::require;
use crate::runtime::{Access, Buffer};
use crate::{Device, Result};

/// Host memory is a pointer, since arrays from C may overlap until they have been checked.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Host(*mut u8),
    Buffer(&'a Buffer, usize),
}

/// Elements to read: a slice, a whole [`Buffer`], or [part of one](Self::buffer).
#[derive(Clone, Copy)]
pub struct Input<'a, T> {
    place: Place<'a>,
    length: usize,
    element: PhantomData<&'a [T]>,
}

/// Elements to write: a mutable slice, a whole [`Buffer`], or [part of one](Self::buffer).
pub struct Output<'a, T>(Input<'a, T>, PhantomData<&'a mut [T]>);

impl<'a, T: Pod> Input<'a, T> {
    /// `length` elements from `offset` bytes into a buffer.
    pub fn buffer(buffer: &'a Buffer, offset: usize, length: usize) -> Self {
        Self { place: Place::Buffer(buffer, offset), length, element: PhantomData }
    }

    /// No elements, as for an optional array that is left out.
    pub fn empty() -> Self {
        Self::from(&[])
    }

    /// The host's memory, which other arrays may overlap.
    ///
    /// # Safety
    /// Unless there are none, the elements must be aligned and valid for `'a`, and nothing but this
    /// thread's operations may write them meanwhile.
    pub unsafe fn from_raw(start: *const T, length: usize) -> Self {
        Self { place: Place::Host(start.cast_mut().cast()), length, element: PhantomData }
    }

    /// How many elements it has.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Its elements, if they are the host's, for checks before an operation runs.
    pub(crate) fn on_host(&self) -> Option<&[T]> {
        match self.place {
            _ if self.is_empty() => Some(&[]),
            Place::Host(start) => {
                // SAFETY: the promise of `from_raw`. No operation runs while the checks do.
                Some(unsafe { std::slice::from_raw_parts(start.cast(), self.length) })
            }
            Place::Buffer(..) => None,
        }
    }

    /// As an operation's array `name`, which must have `length` elements.
    pub fn read(self, name: &'static str, length: usize) -> Array<'a> {
        let (place, size, given, usage) = (self.place, size_of::<T>(), self.length, Usage::Read);
        Array { name, place, size, length, given, usage, twin: None }
    }
}

impl<'a, T: Pod> Output<'a, T> {
    /// `length` elements from `offset` bytes into a buffer.
    pub fn buffer(buffer: &'a Buffer, offset: usize, length: usize) -> Self {
        Self(Input::buffer(buffer, offset, length), PhantomData)
    }

    /// No elements, as for an optional array that is left out.
    pub fn empty() -> Self {
        Self(Input::empty(), PhantomData)
    }

    /// One number on the host.
    pub fn one(value: &'a mut T) -> Self {
        std::slice::from_mut(value).into()
    }

    /// The host's memory, which other arrays may overlap.
    ///
    /// # Safety
    /// Unless there are none, the elements must be aligned and writable for `'a`, and nothing but
    /// this thread's operations may touch them meanwhile.
    pub unsafe fn from_raw(start: *mut T, length: usize) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { Input::from_raw(start, length) }, PhantomData)
    }

    /// The same elements as both input and output, for an operation that can work in place.
    pub fn in_place(elements: impl Into<Self>) -> (Input<'a, T>, Self) {
        let output = elements.into();
        (output.0, output)
    }

    /// The same elements, for one more operation.
    pub fn reborrow(&mut self) -> Output<'_, T> {
        Output(self.0, PhantomData)
    }

    /// How many elements it has.
    pub fn len(&self) -> usize {
        self.0.length
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As an operation's array `name`, which must have `length` elements. It writes them all.
    pub fn written(self, name: &'static str, length: usize) -> Array<'a> {
        Array { usage: Usage::Written, ..self.0.read(name, length) }
    }

    /// As [`written`](Self::written), where it reads them too, or leaves some as they were.
    pub fn updated(self, name: &'static str, length: usize) -> Array<'a> {
        Array { usage: Usage::Updated, ..self.0.read(name, length) }
    }
}

macro_rules! from_slices {
    ($($slice:ty $(where const $size:ident)?),*) => {$(
        impl<'a, T: Pod $(, const $size: usize)?> From<&'a $slice> for Input<'a, T> {
            fn from(slice: &'a $slice) -> Self {
                // SAFETY: the borrow lasts for `'a`.
                unsafe { Self::from_raw(slice.as_ptr(), slice.len()) }
            }
        }

        impl<'a, T: Pod $(, const $size: usize)?> From<&'a mut $slice> for Output<'a, T> {
            fn from(slice: &'a mut $slice) -> Self {
                let length = slice.len();
                // SAFETY: the borrow is exclusive for `'a`.
                unsafe { Self::from_raw(slice.as_mut_ptr(), length) }
            }
        }
    )*};
}
from_slices!([T], Vec<T>, [T; N] where const N);

impl<'a, T: Pod> From<&'a Buffer> for Input<'a, T> {
    fn from(buffer: &'a Buffer) -> Self {
        Self::buffer(buffer, 0, buffer.bytes() / size_of::<T>())
    }
}

impl<'a, T: Pod> From<&'a Buffer> for Output<'a, T> {
    fn from(buffer: &'a Buffer) -> Self {
        Self(buffer.into(), PhantomData)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Read,
    Written,
    Updated,
}

/// An [`Input`] or an [`Output`], with what an operation asks of it.
pub struct Array<'a> {
    pub(super) name: &'static str,
    pub(super) place: Place<'a>,
    /// Bytes in an element.
    pub(super) size: usize,
    pub(super) length: usize,
    given: usize,
    usage: Usage,
    /// The output that this input may be; after [`check`], the one that it is.
    pub(super) twin: Option<usize>,
}

impl<'a> Array<'a> {
    /// Lets this input be the very same elements as the operation's array number `output`.
    #[inline]
    pub fn or_in_place_of(self, output: usize) -> Self {
        Self { twin: Some(output), ..self }
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.length * self.size
    }

    pub(super) fn is_read(&self) -> bool {
        self.usage != Usage::Written
    }

    #[inline]
    pub(super) fn is_written(&self) -> bool {
        self.usage != Usage::Read
    }

    /// Where it starts, if it has elements and they are the host's.
    pub(super) fn on_host(&self) -> Option<*mut u8> {
        match self.place {
            Place::Host(start) if self.length > 0 => Some(start),
            _ => None,
        }
    }

    pub(super) fn access(&self) -> Option<Access<'a>> {
        match self.place {
            Place::Buffer(buffer, _) if self.length > 0 => {
                Some(Access { buffer, writes: self.is_written() })
            }
            _ => None,
        }
    }

    /// Where native code finds it, if it can.
    #[inline]
    fn address(&self) -> Option<*mut u8> {
        match self.place {
            Place::Host(start) => Some(start),
            Place::Buffer(buffer, offset) => Some(buffer.native_address()?.wrapping_add(offset)),
        }
    }

    /// Its elements, which must be the host's or the CPU device's.
    #[inline]
    pub(super) fn region(&self) -> Region {
        let start = self.address().and_then(NonNull::new).unwrap_or(NonNull::dangling());
        let (is_written, is_in_place) = (self.is_written(), self.twin.is_some());
        Region { start, bytes: self.bytes(), is_written, is_in_place }
    }

    fn check_in(&self, buffer: &Buffer, offset: usize, device: &Device) -> Result<()> {
        let (name, length, size, bytes) = (self.name, self.length, self.size, buffer.bytes());
        require!(
            buffer.device().is(device),
            "the buffer for `{name}` belongs to another device than this {}",
            device.info().selector
        );
        require!(
            offset <= bytes && length <= (bytes - offset) / size,
            "`{name}` needs {length} elements of {size} bytes from offset {offset}, \
             and its buffer has {bytes} bytes"
        );
        buffer.require_traced_start(offset, format_args!("`{name}`"))
    }

    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        let has_same_start = match (self.place, other.place) {
            (Place::Host(own), Place::Host(others)) => own == others,
            (Place::Buffer(a, own), Place::Buffer(b, others)) => a.is(b) && own == others,
            _ => false,
        };
        has_same_start && self.length > 0 && self.bytes() == other.bytes()
    }

    /// Refuses `other` if writing this could change it.
    fn check_apart(&self, other: &Self) -> Result<()> {
        let (name, others) = (self.name, other.name);
        if let (Some(own), Some(other)) = (self.access(), other.access()) {
            require!(
                !own.buffer.is(other.buffer),
                "`{name}` is written, so its buffer cannot hold `{others}` too"
            );
        }
        require!(!self.overlaps(other), "`{name}` is written, so it cannot overlap `{others}`");
        Ok(())
    }

    #[inline]
    fn overlaps(&self, other: &Self) -> bool {
        let (Some(own), Some(start)) = (self.address(), other.address()) else { return false };
        let first = if own <= start { self } else { other };
        own.addr().abs_diff(start.addr()) < first.bytes()
    }

    /// The output among `arrays` that this input may be, if it is.
    #[inline]
    fn twin_among(&self, arrays: &[Self]) -> Option<usize> {
        let is_twin = |other: &Self| other.is_written() && self.is_same(other);
        self.twin.filter(|&twin| !self.is_written() && is_twin(&arrays[twin]))
    }
}

/// The regions of arrays that are all the host's and would pass [`check`], which is not called.
/// Inlined into an operation, this comes down to a few comparisons.
#[inline(always)]
pub(super) fn plain_regions<const N: usize>(arrays: &[Array<'_>; N]) -> Option<[Region; N]> {
    let is_plain =
        |array: &Array<'_>| matches!(array.place, Place::Host(_)) && array.given == array.length;
    if !arrays.iter().all(is_plain) {
        return None;
    }
    let mut regions = [arrays.first()?.region(); N];
    for (region, array) in regions.iter_mut().zip(arrays) {
        *region = Region { is_in_place: array.twin_among(arrays).is_some(), ..array.region() };
    }
    let is_distinct = |index: usize| regions[index].bytes > 0 && !regions[index].is_in_place;
    for own in (0..N).filter(|&own| arrays[own].is_written() && is_distinct(own)) {
        if (0..N).any(|it| it != own && is_distinct(it) && arrays[own].overlaps(&arrays[it])) {
            return None;
        }
    }
    Some(regions)
}

/// Checks an operation's arrays and settles which are in place. Returns the device of their
/// buffers, which must be `device` if that is given.
pub(super) fn check<'a: 'd, 'd>(
    arrays: &mut [Array<'a>],
    mut device: Option<&'d Device>,
) -> Result<Option<&'d Device>> {
    for array in &*arrays {
        let Array { name, length, given, .. } = *array;
        require!(given == length, "`{name}` must have {length} elements, not {given}");
        if let Place::Buffer(buffer, offset) = array.place {
            array.check_in(buffer, offset, device.get_or_insert(buffer.device()))?;
        }
    }
    for index in 0..arrays.len() {
        arrays[index].twin = arrays[index].twin_among(arrays);
        if let Some(twin) = arrays[index].twin {
            arrays[twin].usage = Usage::Updated;
        }
    }
    let distinct =
        || arrays.iter().enumerate().filter(|(_, it)| it.length > 0 && it.twin.is_none());
    for (index, array) in distinct().filter(|(_, array)| array.is_written()) {
        distinct().filter(|it| it.0 != index).try_for_each(|it| array.check_apart(it.1))?;
    }
    Ok(device)
}

/// A checked array in the host's address space.
#[derive(Clone, Copy)]
pub(super) struct Region {
    start: NonNull<u8>,
    bytes: usize,
    is_written: bool,
    is_in_place: bool,
}

// SAFETY: it is only an address until it is given to `Slice::new`.
unsafe impl Send for Region {}
// SAFETY: as above.
unsafe impl Sync for Region {}

/// An array as native code gets it. It may be taken as any type that fits its size and alignment.
pub struct Slice<'a>(Region, PhantomData<&'a mut [u8]>);

impl<'a> Slice<'a> {
    /// # Safety
    /// The region must be valid for `'a`. Meanwhile nothing else may write it, or read it if it is
    /// written.
    #[inline]
    pub(super) unsafe fn new(region: Region) -> Self {
        Self(region, PhantomData)
    }

    /// Its elements.
    ///
    /// # Panics
    /// If it is in place.
    #[inline]
    pub fn read<T: Pod>(self) -> &'a [T] {
        self.read_unless_in_place().expect("an input that is in place is read through its output")
    }

    /// Its elements, unless they are [those of an output](Array::or_in_place_of).
    #[inline]
    pub fn read_unless_in_place<T: Pod>(self) -> Option<&'a [T]> {
        let Region { start, bytes, is_in_place, .. } = self.0;
        (!is_in_place).then(|| match bytes {
            0 => &[][..],
            // SAFETY: the promise of `new`.
            _ => bytemuck::cast_slice(unsafe {
                NonNull::slice_from_raw_parts(start, bytes).as_ref()
            }),
        })
    }

    /// Its elements, to change.
    ///
    /// # Panics
    /// If it is an input.
    #[inline]
    pub fn write<T: Pod>(self) -> &'a mut [T] {
        let Region { start, bytes, is_written, .. } = self.0;
        assert!(is_written, "an input cannot be written");
        match bytes {
            0 => &mut [],
            // SAFETY: the promise of `new`.
            _ => bytemuck::cast_slice_mut(unsafe {
                NonNull::slice_from_raw_parts(start, bytes).as_mut()
            }),
        }
    }
}
