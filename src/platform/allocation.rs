//! Host memory, with an error where Rust would abort.
//!
//! Only large allocations are checked. Each must leave room for the small ones that follow it.

use bytemuck::Zeroable;
use zekit_compiler::formula::limits::TEXT_BYTES;

use crate::{Error, Result};

/// From this size on, an allocation must be able to fail.
pub const LARGE_BYTES: usize = 256 << 10;
const SPARE_BYTES: usize = 8 << 20;
/// What the compiler needs for each byte of a formula.
const BYTES_PER_LETTER: u64 = 512;

/// `count` zeros, or an error where `vec!` would abort.
pub fn zeros<T: Zeroable>(count: usize) -> Result<Vec<T>> {
    leave_spare::<T>(count)?;
    let zeros = bytemuck::try_zeroed_vec(count).map_err(|()| shortage::<T>(count))?;
    #[cfg(target_os = "linux")]
    prefer_huge_pages(&zeros);
    Ok(zeros)
}

/// As `Vec::with_capacity`, with an error where that would abort.
pub fn room_for<T>(count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    make_room(&mut items, count)?;
    Ok(items)
}

/// `count` results of `make`, or an error where `collect` would abort.
pub fn filled<T>(count: usize, make: impl FnMut() -> T) -> Result<Vec<T>> {
    let mut items = room_for(count)?;
    items.resize_with(count, make);
    Ok(items)
}

/// As `collect`, with an error where that would abort.
pub fn collected<T>(mut source: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let (least, most) = source.size_hint();
    let mut items = room_for(least)?;
    if most == Some(least) {
        items.extend(source);
    } else {
        source.try_for_each(|item| reserve(&mut items, 1).map(|()| items.push(item)))?;
    }
    Ok(items)
}

/// A copy of `items`, or an error where `to_vec` would abort.
pub fn copied<T: Zeroable + Copy>(items: &[T]) -> Result<Vec<T>> {
    let mut copy = zeros(items.len())?;
    copy.copy_from_slice(items);
    Ok(copy)
}

/// As `Vec::resize`, with an error where that would abort.
pub fn resize<T: Clone>(items: &mut Vec<T>, count: usize, filler: T) -> Result<()> {
    make_room(items, count)?;
    items.resize(count, filler);
    Ok(())
}

/// As `Vec::reserve`, with an error where that would abort.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    if more <= items.capacity() - items.len() {
        return Ok(());
    }
    make_room(items, items.len().saturating_add(more).max(2 * items.capacity()).max(4))
}

/// As `Vec::extend_from_slice`, with an error where that would abort.
pub fn append<T: Clone>(items: &mut Vec<T>, more: &[T]) -> Result<()> {
    reserve(items, more.len())?;
    items.extend_from_slice(more);
    Ok(())
}

/// Replaces `items` by `count` copies of `filler`, in the same memory if that is enough.
pub fn refill<T: Clone>(items: &mut Vec<T>, count: usize, filler: T) -> Result<()> {
    items.clear();
    resize(items, count, filler)
}

/// Replaces `items` by what `convert` makes of `others`, in the same memory if that is enough.
pub fn convert<T, U: Copy>(
    items: &mut Vec<T>,
    others: &[U],
    convert: impl Fn(U) -> T,
) -> Result<()> {
    items.clear();
    make_room(items, others.len())?;
    items.extend(others.iter().map(|&other| convert(other)));
    Ok(())
}

/// Fails unless so many bytes could be allocated now, for code that could not report a failure.
pub fn require_memory(bytes: u64) -> Result<()> {
    let bytes = usize::try_from(bytes).unwrap_or(usize::MAX);
    if cfg!(target_arch = "wasm32") && bytes >= LARGE_BYTES {
        // An allocation that nothing uses could be optimised away.
        std::hint::black_box(room_for::<u8>(bytes)?);
    }
    leave_spare::<u8>(bytes)
}

/// Fails unless there is the memory to parse formulas and to make kernels of them.
pub fn require_memory_to_compile<'a>(texts: impl IntoIterator<Item = &'a str>) -> Result<()> {
    // A longer one is refused unread.
    let lengths = texts.into_iter().map(str::len).filter(|&length| length <= TEXT_BYTES);
    require_memory(lengths.map(|length| length as u64 * BYTES_PER_LETTER).sum())
}

/// Whether [`require_memory`] would succeed. Wasm never returns memory, so there this does not ask.
pub fn has_room(bytes: u64) -> bool {
    usize::try_from(bytes).is_ok_and(|bytes| leave_spare::<u8>(bytes).is_ok())
}

/// Makes `items` able to hold `count` in all.
#[inline]
fn make_room<T>(items: &mut Vec<T>, count: usize) -> Result<()> {
    if count > items.capacity() {
        leave_spare::<T>(count)?;
        items.try_reserve_exact(count - items.len()).map_err(|_| shortage::<T>(count))?;
    }
    Ok(())
}

/// Refuses a large array that would leave too little for small allocations.
#[inline]
fn leave_spare<T>(count: usize) -> Result<()> {
    let bytes = count.saturating_mul(size_of::<T>());
    let fits = bytes < LARGE_BYTES || is_granted(bytes.saturating_add(SPARE_BYTES));
    if fits { Ok(()) } else { Err(shortage::<T>(count)) }
}

/// Asks the system itself, since `malloc` would tune itself to such requests, and keep the memory.
#[cfg(any(unix, windows))]
fn is_granted(bytes: usize) -> bool {
    memmap2::MmapMut::map_anon(bytes).is_ok()
}

#[cfg(not(any(unix, windows)))]
fn is_granted(_: usize) -> bool {
    true
}

#[cold]
fn shortage<T>(count: usize) -> Error {
    let bytes = count as u128 * size_of::<T>() as u128;
    Error::OutOfMemory(format!("the host cannot spare {bytes} bytes"))
}

/// Optimisers visit rows in no order, and with small pages most visits would miss the TLB.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(memory: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = memory.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
    let bytes = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        let start = memory.as_ptr().cast_mut().wrapping_byte_add(skipped).cast();
        // SAFETY: the range is inside `memory`, and this advice changes none of its contents.
        unsafe { libc::madvise(start, bytes, libc::MADV_HUGEPAGE) };
    }
}
