//! Lays out the register file.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use bytemuck::{Pod, Zeroable};

/// A cache line of the register file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line([u8; 64]);

/// Room for a value in every lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Register(usize);

impl Register {
    #[inline(always)]
    pub fn offset(self) -> usize {
        self.0
    }
}

/// Room for a value that all lanes share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Scalar(pub Register);

/// What a thread needs to make its own register file.
#[derive(Default)]
pub struct Layout {
    pub bytes: usize,
    presets: Vec<(usize, Vec<u8>)>,
    /// Where each local or private array lies.
    pub arrays: Vec<Range<usize>>,
}

impl Layout {
    pub fn instantiate(&self) -> Vec<Line> {
        let mut lines = vec![Line::zeroed(); self.bytes.div_ceil(size_of::<Line>())];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut lines);
        for (offset, preset) in &self.presets {
            bytes[*offset..][..preset.len()].copy_from_slice(preset);
        }
        lines
    }
}

/// Hands out registers, the most recently freed first, so that the working set stays in cache.
#[derive(Default)]
pub struct Allocator {
    pub layout: Layout,
    free: HashMap<usize, Vec<Register>>,
    /// The offsets of those.
    idle: HashSet<usize>,
    presets: HashMap<(usize, Rc<[u64]>), Register>,
}

impl Allocator {
    /// Bytes that are never shared with anything else.
    pub fn reserve(&mut self, bytes: usize) -> Range<usize> {
        let alignment = if bytes <= 8 { 8 } else { size_of::<Line>() };
        let start = self.layout.bytes.next_multiple_of(alignment);
        self.layout.bytes = start + bytes;
        start..self.layout.bytes
    }

    pub fn take(&mut self, bytes: usize, suits: impl Fn(Register) -> bool) -> Register {
        let free = self.free.entry(bytes).or_default();
        let reused = free.iter().rposition(|&register| suits(register)).map(|at| free.remove(at));
        let register = reused.unwrap_or_else(|| Register(self.reserve(bytes).start));
        self.idle.remove(&register.0);
        register
    }

    pub fn release(&mut self, register: Register, bytes: usize) {
        self.free.entry(bytes).or_default().push(register);
        self.idle.insert(register.0);
    }

    pub fn is_free(&self, offset: usize) -> bool {
        self.idle.contains(&offset)
    }

    pub fn scalar(&mut self) -> Scalar {
        Scalar(Register(self.reserve(8).start))
    }

    /// A register that holds `lanes`, each of `size` bytes, from the start.
    pub fn preset(&mut self, size: usize, lanes: Rc<[u64]>) -> Register {
        if let Some(&register) = self.presets.get(&(size, lanes.clone())) {
            return register;
        }
        let bytes: Vec<u8> = match size {
            4 => lanes.iter().flat_map(|&lane| (lane as u32).to_ne_bytes()).collect(),
            _ => bytemuck::cast_slice(&lanes).to_vec(),
        };
        let register = Register(self.reserve(bytes.len()).start);
        self.layout.presets.push((register.0, bytes));
        self.presets.insert((size, lanes), register);
        register
    }
}
