//! Checked handles.
//!
//! A handle is a serial number dressed as a pointer. It is looked up, never followed, and never
//! given out twice, so no value that a caller passes can reach the wrong object.

use std::any::Any;
use std::collections::BTreeMap;
use std::ptr;
use std::sync::Arc;

use super::status::{Failure, Outcome, zekit_status};
use crate::fork::Lock;
use crate::{Error, Result};

/// The object behind one kind of handle.
pub trait Object: Any + Send + Sync {
    /// Its type's name in C.
    const NAME: &'static str;
}

/// Some runtimes reject pointers that are small or unaligned.
const FIRST: usize = 0x1_0000;
const STRIDE: usize = 16;

struct Table {
    next: usize,
    live: BTreeMap<usize, (&'static str, Arc<dyn Any + Send + Sync>)>,
}

/// No object is used or dropped while this is locked.
static TABLE: Lock<Table> = Lock::new(Table { next: FIRST, live: BTreeMap::new() });

impl Table {
    fn find<T: Object>(&self, handle: usize) -> Outcome<Arc<T>> {
        let issued = (FIRST..self.next).contains(&handle) && handle.is_multiple_of(STRIDE);
        let fault = match self.live.get(&handle) {
            Some((kind, object)) => match object.clone().downcast() {
                Ok(object) => return Ok(object),
                Err(_) => format!("is a {kind}"),
            },
            None if handle == 0 => return Err(null::<T>()),
            None if issued => "was freed".to_owned(),
            None => "did not come from zekit".to_owned(),
        };
        Err(invalid::<T>(&fault))
    }
}

fn invalid<T: Object>(fault: &str) -> Failure {
    let message = format!("the handle given as a {} {fault}", T::NAME);
    Failure { status: zekit_status::ZEKIT_INVALID_HANDLE, message }
}

/// The refusal of a NULL handle.
pub fn null<T: Object>() -> Failure {
    invalid::<T>("is NULL")
}

/// Makes an object and writes its new handle to `output`.
///
/// # Safety
/// `output` is null or writable.
pub unsafe fn create<T: Object>(output: *mut *mut T, make: impl FnOnce() -> Outcome<T>) -> Outcome {
    if output.is_null() {
        return Err(Failure::argument(format!("the place for the new {} is NULL", T::NAME)));
    }
    let handle = issue(make()?)?;
    // SAFETY: the caller's promise.
    unsafe { output.write_unaligned(handle) };
    Ok(())
}

fn issue<T: Object>(object: T) -> Result<*mut T> {
    let object = Arc::new(object);
    let mut table = TABLE.lock()?;
    let handle = table.next;
    let exhausted = || Error::OutOfMemory("every handle has been used".to_owned());
    table.next = handle.checked_add(STRIDE).ok_or_else(exhausted)?;
    table.live.insert(handle, (T::NAME, object));
    Ok(ptr::without_provenance_mut(handle))
}

/// A handle for a callback, which is retired when this is dropped.
pub struct Loan<T: Object>(*mut T);

impl<T: Object> Loan<T> {
    pub fn new(object: T) -> Result<Self> {
        issue(object).map(Self)
    }

    pub fn handle(&self) -> *mut T {
        self.0
    }
}

impl<T: Object> Drop for Loan<T> {
    fn drop(&mut self) {
        // The callback may have freed it, which does no harm.
        let _ = free(self.0);
    }
}

/// The object, which stays alive for this call even if its handle is freed meanwhile.
pub fn get<T: Object>(handle: *const T) -> Outcome<Arc<T>> {
    TABLE.lock()?.find(handle.addr())
}

/// As [`get`], where NULL is allowed.
#[inline]
pub fn get_optional<T: Object>(handle: *const T) -> Outcome<Option<Arc<T>>> {
    (!handle.is_null()).then(|| get(handle)).transpose()
}

/// Retires a handle. NULL is ignored, as by `free`.
pub fn free<T: Object>(handle: *mut T) -> Outcome {
    if !handle.is_null() {
        let mut table = TABLE.lock()?;
        let object = table.find::<T>(handle.addr())?;
        table.live.remove(&handle.addr());
        drop(table);
        drop(object);
    }
    Ok(())
}
