//! The bytes of a checkpoint.
//!
//! It is a safetensors file whose metadata has three keys:
//!
//! | Key | Value |
//! |---|---|
//! | `zekit.kind` | What was saved, such as `optimizer` |
//! | `zekit.format` | `1` |
//! | `zekit.crc32` | zlib's CRC-32 of the contents, as eight lower-case hexadecimal digits |
//!
//! The contents are a sequence of fields, each after its length as a little-endian u64: every other
//! key of the metadata and its value, by key; then every array's name, type (`F64`), shape (as
//! little-endian u64) and data, by name. So the checksum outlives a tool that reorders the file.

use std::borrow::Cow;
use std::collections::BTreeMap;

use safetensors::Dtype;
use safetensors::tensor::Metadata;
use serde_json::json;

use crate::Damage;

const KIND: &str = "zekit.kind";
const FORMAT: &str = "zekit.format";
const CHECKSUM: &str = "zekit.crc32";
const VERSION: u64 = 1;

/// The name that safetensors keeps for itself.
pub const RESERVED_NAME: &str = "__metadata__";
/// The bytes that give the header's length.
pub const PREFIX: usize = 8;
/// Room for ten thousand arrays. It bounds what parsing a header can allocate.
const LONGEST_HEADER: usize = 1 << 20;

pub struct Array<'a> {
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub data: Cow<'a, [u8]>,
}

pub type Arrays<'a> = BTreeMap<String, Array<'a>>;

/// The pieces of a file, in their order.
pub fn encode<'a>(kind: &str, arrays: &'a Arrays) -> Result<Vec<Cow<'a, [u8]>>, Damage> {
    let version = VERSION.to_string();
    let mut metadata = BTreeMap::from([(KIND, kind), (FORMAT, &version)]);
    let checksum = checksum(&metadata, arrays);
    metadata.insert(CHECKSUM, &checksum);

    // The safetensors crate writes metadata in a random order, and aborts when memory is short.
    let mut entries = serde_json::Map::from_iter([(RESERVED_NAME.to_owned(), json!(metadata))]);
    let mut widest_first: Vec<_> = arrays.iter().collect();
    widest_first.sort_by_key(|(_, array)| std::cmp::Reverse(array.dtype.bitsize()));
    let mut end = 0;
    for &(name, Array { dtype, shape, data }) in &widest_first {
        let offsets = [end, end + data.len()];
        entries
            .insert(name.clone(), json!({"dtype": dtype, "shape": shape, "data_offsets": offsets}));
        end += data.len();
    }
    let mut header = serde_json::Value::from(entries).to_string().into_bytes();
    header.resize(header.len().next_multiple_of(PREFIX), b' ');
    if header.len() > LONGEST_HEADER {
        return Err(Damage::Refused(format!(
            "naming {} arrays takes {} bytes, and a checkpoint's limit is {LONGEST_HEADER}",
            arrays.len(),
            header.len()
        )));
    }
    let front = [(header.len() as u64).to_le_bytes().to_vec(), header].map(Cow::Owned);
    let data = widest_first.into_iter().map(|(_, array)| Cow::Borrowed(&*array.data));
    Ok(front.into_iter().chain(data).collect())
}

/// The length of the header, from the first [`PREFIX`] bytes of a file, or all if it has fewer.
pub fn header_length(start: &[u8]) -> Result<usize, Damage> {
    let prefix = start.first_chunk().ok_or_else(|| truncated(start.len(), PREFIX))?;
    usize::try_from(u64::from_le_bytes(*prefix))
        .ok()
        .filter(|length| (2..=LONGEST_HEADER).contains(length))
        .ok_or_else(|| Damage::Refused("this is not a checkpoint, or its start is damaged".into()))
}

/// The arrays of a whole and undamaged checkpoint of `kind`.
pub fn decode<'a>(kind: &str, bytes: &'a [u8]) -> Result<Arrays<'a>, Damage> {
    let start = PREFIX + header_length(bytes)?;
    let (front, data) =
        bytes.split_at_checked(start).ok_or_else(|| truncated(bytes.len(), start))?;
    let header: Metadata = serde_json::from_slice(&front[PREFIX..])
        .map_err(|error| damaged(&format!("its header is unreadable ({error})")))?;
    let pairs = header.metadata().iter().flatten();
    let mut metadata: BTreeMap<_, _> = pairs.map(|(key, value)| (&**key, &**value)).collect();

    // First, since a later format may change everything else.
    check_version(metadata.get(FORMAT).copied())?;
    match data.len().checked_sub(header.data_len()) {
        None => return Err(truncated(bytes.len(), start.saturating_add(header.data_len()))),
        Some(0) => {}
        Some(extra) => return Err(damaged(&format!("{extra} bytes follow its end"))),
    }
    // Parsing has checked that the arrays tile the data, and have the lengths of their shapes.
    let arrays = (header.tensors().into_iter())
        .map(|(name, info)| {
            let data = Cow::Borrowed(&data[info.data_offsets.0..info.data_offsets.1]);
            (name, Array { dtype: info.dtype, shape: info.shape.clone(), data })
        })
        .collect();
    if metadata.remove(CHECKSUM) != Some(&checksum(&metadata, &arrays)) {
        return Err(damaged("its contents do not match its checksum"));
    }
    match metadata.get(KIND).copied().unwrap_or_default() {
        found if found == kind => Ok(arrays),
        found => Err(Damage::Refused(format!("the checkpoint's kind is {found:?}, not {kind:?}"))),
    }
}

fn check_version(version: Option<&str>) -> Result<(), Damage> {
    match version.map(str::parse) {
        Some(Ok(1..=VERSION)) => Ok(()),
        Some(Ok(newer @ 1..)) => Err(Damage::Refused(format!(
            "the checkpoint has format {newer}, from a newer zekit: this one reads up to {VERSION}"
        ))),
        Some(_) => Err(damaged("its format version is unreadable")),
        None => Err(Damage::Refused("this safetensors file is not a zekit checkpoint".into())),
    }
}

fn checksum(metadata: &BTreeMap<&str, &str>, arrays: &Arrays) -> String {
    let mut hasher = crc32fast::Hasher::new();
    let mut add = |field: &[u8]| {
        hasher.update(&(field.len() as u64).to_le_bytes());
        hasher.update(field);
    };
    for (key, value) in metadata {
        add(key.as_bytes());
        add(value.as_bytes());
    }
    for (name, Array { dtype, shape, data }) in arrays {
        add(name.as_bytes());
        add(dtype.to_string().as_bytes());
        add(&shape.iter().flat_map(|&side| (side as u64).to_le_bytes()).collect::<Vec<_>>());
        add(data);
    }
    format!("{:08x}", hasher.finalize())
}

fn damaged(how: &str) -> Damage {
    Damage::Refused(format!("the checkpoint is damaged: {how}"))
}

fn truncated(length: usize, needed: usize) -> Damage {
    Damage::Refused(format!(
        "the checkpoint is truncated: it has {length} of at least {needed} bytes"
    ))
}
