//! The types that an array may hold.

use std::fmt::Debug;

use safetensors::Dtype;

/// A type with the same little-endian encoding on every machine.
pub trait Element: Copy + Debug + PartialOrd {
    /// What the file calls it.
    const DTYPE: Dtype;
    /// The length of its encoding.
    const BYTES: usize;

    /// Writes the encoding to `bytes`, which has its length.
    fn encode(self, bytes: &mut [u8]);

    /// The value that `bytes` encodes, if this machine's type can hold it.
    fn decode(bytes: &[u8]) -> Option<Self>;
}

macro_rules! elements {
    ($($type:ty as $stored:ty: $dtype:ident),*) => {$(
        impl Element for $type {
            const DTYPE: Dtype = Dtype::$dtype;
            const BYTES: usize = size_of::<$stored>();

            #[inline]
            fn encode(self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&(self as $stored).to_le_bytes());
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Option<Self> {
                <$stored>::from_le_bytes(bytes.try_into().ok()?).try_into().ok()
            }
        }
    )*};
}

elements!(
    u8 as u8: U8, u16 as u16: U16, u32 as u32: U32, u64 as u64: U64, usize as u64: U64,
    i32 as i32: I32, i64 as i64: I64, f32 as f32: F32, f64 as f64: F64
);

impl Element for bool {
    const DTYPE: Dtype = Dtype::BOOL;
    const BYTES: usize = 1;

    #[inline]
    fn encode(self, bytes: &mut [u8]) {
        bytes[0] = self.into();
    }

    #[inline]
    fn decode(bytes: &[u8]) -> Option<Self> {
        matches!(bytes, [0 | 1]).then(|| bytes == [1])
    }
}
