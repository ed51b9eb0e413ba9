//! Saving and restoring through the same calls.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::ops::RangeBounds;
use std::path::Path;

use crate::format::{self, Array, Arrays};
use crate::{Damage, Element, file, room_for};

/// Named arrays that are being saved or restored.
///
/// A method that takes a name and a mutable value copies the value in when saving, and overwrites
/// it when restoring.
pub struct Archive<'a> {
    kind: String,
    arrays: Arrays<'a>,
    /// What [`within`](Self::within) puts before names.
    scope: String,
    is_restoring: bool,
}

impl<'a> Archive<'a> {
    /// An empty archive to save into. `kind` says what it holds, such as `optimizer`.
    pub fn new(kind: &str) -> Self {
        Self { kind: kind.into(), arrays: Arrays::new(), scope: String::new(), is_restoring: false }
    }

    /// An archive to restore from, if `bytes` is an undamaged checkpoint of `kind`. It may have any
    /// alignment.
    pub fn from_bytes(kind: &str, bytes: &'a [u8]) -> Result<Self, Damage> {
        Ok(Self { arrays: format::decode(kind, bytes)?, is_restoring: true, ..Self::new(kind) })
    }

    /// The contents of a file, for [`from_bytes`](Self::from_bytes).
    pub fn read_file(path: &Path) -> Result<Vec<u8>, Damage> {
        file::read(path)
    }

    /// The checkpoint. Equal arrays give equal bytes, in whatever order they were saved.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Damage> {
        let pieces = format::encode(&self.kind, &self.arrays)?;
        let mut bytes = room_for(pieces.iter().map(|piece| piece.len()).sum())?;
        pieces.iter().for_each(|piece| bytes.extend_from_slice(piece));
        Ok(bytes)
    }

    /// Writes the checkpoint atomically and durably: a failure leaves the old file as it was.
    ///
    /// Symbolic links are followed. An old file passes on its permissions, and is not replaced if
    /// it is read-only.
    pub fn write_file(&self, path: &Path) -> Result<(), Damage> {
        file::replace(path, &format::encode(&self.kind, &self.arrays)?)
    }

    /// Whether values are overwritten, rather than saved.
    pub fn is_restoring(&self) -> bool {
        self.is_restoring
    }

    /// Whether there is an array of this name. Older checkpoints lack what later releases add.
    pub fn contains(&self, name: &str) -> bool {
        self.arrays.contains_key(&self.full(name))
    }

    /// Runs `exchange` with `scope` and a dot before every name.
    pub fn within<R, E>(
        &mut self,
        scope: &str,
        exchange: impl FnOnce(&mut Self) -> Result<R, E>,
    ) -> Result<R, E> {
        let outer = self.scope.len();
        self.scope.extend([scope, "."]);
        let result = exchange(self);
        self.scope.truncate(outer);
        result
    }

    /// One number.
    pub fn number<T: Element>(&mut self, name: &str, value: &mut T) -> Result<(), Damage> {
        if self.is_restoring {
            self.array(name, std::slice::from_mut(value))
        } else {
            self.put(name, Vec::new(), &[*value])
        }
    }

    /// One number, which is refused on restoring unless it is in `range`. NaN is in no bounded one.
    pub fn number_in<T: Element>(
        &mut self,
        name: &str,
        value: &mut T,
        range: impl RangeBounds<T> + Debug,
    ) -> Result<(), Damage> {
        self.number(name, value)?;
        self.confine(name, &[*value], range)
    }

    /// A truth value.
    pub fn flag(&mut self, name: &str, value: &mut bool) -> Result<(), Damage> {
        self.number(name, value)
    }

    /// An array whose length is known beforehand.
    pub fn array<T: Element>(&mut self, name: &str, values: &mut [T]) -> Result<(), Damage> {
        if !self.is_restoring {
            return self.put(name, vec![values.len()], values);
        }
        let saved = self.get_exactly(name, values.len())?;
        values
            .iter_mut()
            .zip(saved)
            .try_for_each(|(value, saved)| saved.map(|saved| *value = saved))
    }

    /// An [array](Self::array), which is refused on restoring unless all of it is in `range`.
    pub fn array_in<T: Element>(
        &mut self,
        name: &str,
        values: &mut [T],
        range: impl RangeBounds<T> + Debug,
    ) -> Result<(), Damage> {
        self.array(name, values)?;
        self.confine(name, values, range)
    }

    /// An array of any length. Restoring keeps the vector's spare capacity.
    pub fn vector<T: Element>(&mut self, name: &str, values: &mut Vec<T>) -> Result<(), Damage> {
        if !self.is_restoring {
            return self.array(name, values);
        }
        let mut saved = self.get(name)?;
        if values.capacity() < saved.len() {
            *values = room_for(saved.len())?;
        }
        values.clear();
        saved.try_for_each(|saved| saved.map(|saved| values.push(saved)))
    }

    /// A string, kept as an array of UTF-8.
    pub fn text(&mut self, name: &str, text: &mut String) -> Result<(), Damage> {
        if !self.is_restoring {
            return self.check_text(name, text);
        }
        let mut bytes = Vec::new();
        self.vector(name, &mut bytes)?;
        *text = String::from_utf8(bytes).map_err(|_| self.refusal(name, "is not UTF-8"))?;
        Ok(())
    }

    /// One of `choices`, kept as its label so that the order of an enum may change.
    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        name: &str,
        value: &mut T,
        choices: &[(&str, T)],
    ) -> Result<(), Damage> {
        let current = choices.iter().find(|(_, choice)| choice == value);
        let mut label = current.map_or("", |(label, _)| label).to_owned();
        self.text(name, &mut label)?;
        let chosen = choices.iter().find(|(known, _)| *known == label);
        *value = chosen.ok_or_else(|| self.refusal(name, format!("is an unknown {label:.60}")))?.1;
        Ok(())
    }

    /// A number that must have the same bits on restoring as it had on saving.
    pub fn check<T: Element>(&mut self, name: &str, value: T) -> Result<(), Damage> {
        if self.is_restoring {
            self.check_array(name, &[value])
        } else {
            self.put(name, Vec::new(), &[value])
        }
    }

    /// An array that must have the same bits on restoring as it had on saving.
    pub fn check_array<T: Element>(&mut self, name: &str, values: &[T]) -> Result<(), Damage> {
        if !self.is_restoring {
            return self.put(name, vec![values.len()], values);
        }
        let bits = |value: T| {
            let mut bytes = [0; 8];
            value.encode(&mut bytes[..T::BYTES]);
            bytes
        };
        for (index, (saved, &value)) in
            self.get_exactly(name, values.len())?.zip(values).enumerate()
        {
            let saved = saved?;
            if bits(saved) != bits(value) {
                let place = if values.len() > 1 { format!(" at index {index}") } else { "".into() };
                return Err(
                    self.refusal(name, format!("is {saved:?}{place}, but here it is {value:?}"))
                );
            }
        }
        Ok(())
    }

    /// A string that must be the same on restoring as it was on saving.
    pub fn check_text(&mut self, name: &str, text: &str) -> Result<(), Damage> {
        if !self.is_restoring {
            return self.put(name, vec![text.len()], text.as_bytes());
        }
        let mut saved = String::new();
        self.text(name, &mut saved)?;
        if saved == text {
            return Ok(());
        }
        Err(self.refusal(name, format!("is \"{saved:.200}\", but here it is \"{text:.200}\"")))
    }

    /// Refuses what was restored as `name` unless it `is_valid`. Saving is never refused.
    pub fn require(&self, name: &str, is_valid: bool) -> Result<(), Damage> {
        if is_valid || !self.is_restoring {
            return Ok(());
        }
        Err(self.refusal(name, "is out of range"))
    }

    /// The error that says of the array `name` that it has a `fault`, such as "is not sorted".
    pub fn refusal(&self, name: &str, fault: impl Display) -> Damage {
        Damage::Refused(format!("the checkpoint's `{}` {fault}", self.full(name)))
    }

    fn full(&self, name: &str) -> String {
        [&self.scope, name].concat()
    }

    fn confine<T: Element>(
        &self,
        name: &str,
        values: &[T],
        range: impl RangeBounds<T> + Debug,
    ) -> Result<(), Damage> {
        if self.is_restoring
            && let Some(value) = values.iter().find(|value| !range.contains(value))
        {
            return Err(self.refusal(name, format!("holds {value:?}, which is outside {range:?}")));
        }
        Ok(())
    }

    fn put<T: Element>(
        &mut self,
        name: &str,
        shape: Vec<usize>,
        values: &[T],
    ) -> Result<(), Damage> {
        if self.contains(name) || self.full(name) == format::RESERVED_NAME {
            return Err(self.refusal(name, "is a name that is taken"));
        }
        let length = values.len().saturating_mul(T::BYTES);
        let mut data = room_for(length)?;
        data.resize(length, 0);
        data.chunks_exact_mut(T::BYTES).zip(values).for_each(|(bytes, value)| value.encode(bytes));
        self.arrays
            .insert(self.full(name), Array { dtype: T::DTYPE, shape, data: Cow::Owned(data) });
        Ok(())
    }

    fn get<T: Element>(
        &self,
        name: &str,
    ) -> Result<impl ExactSizeIterator<Item = Result<T, Damage>>, Damage> {
        let array =
            self.arrays.get(&self.full(name)).ok_or_else(|| self.refusal(name, "is missing"))?;
        if array.dtype != T::DTYPE {
            return Err(self.refusal(name, format!("holds {}, not {}", array.dtype, T::DTYPE)));
        }
        let decode =
            move |bytes| T::decode(bytes).ok_or_else(|| self.refusal(name, "is out of range"));
        Ok(array.data.chunks_exact(T::BYTES).map(decode))
    }

    fn get_exactly<T: Element>(
        &self,
        name: &str,
        length: usize,
    ) -> Result<impl Iterator<Item = Result<T, Damage>>, Damage> {
        let saved = self.get(name)?;
        if saved.len() != length {
            return Err(self.refusal(name, format!("has {} elements, not {length}", saved.len())));
        }
        Ok(saved)
    }
}
