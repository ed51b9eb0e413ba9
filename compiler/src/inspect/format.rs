//! Telling kinds of module apart.

use std::fmt;

/// A kind of module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// SPIR-V in the Kernel flavour.
    Spirv,
    /// NVIDIA's assembly text.
    Ptx,
    /// OpenCL C source text.
    OpenClC,
    /// Machine code for Intel GPUs, from `ocloc` or a driver.
    IntelNative,
    /// WebGPU's source text.
    Wgsl,
}

/// How Intel's binaries begin: ELF, an archive for several targets, or the older patch tokens.
const INTEL_MAGICS: [&[u8]; 3] = [b"\x7fELF", b"!<arch>\n", b"CTNI"];

/// What every kernel in WGSL has.
const WGSL_MARKS: [&[u8]; 2] = [b"@compute", b"@workgroup_size"];

impl Format {
    /// What people call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spirv => "SPIR-V",
            Self::Ptx => "PTX",
            Self::OpenClC => "OpenCL C",
            Self::IntelNative => "Intel native",
            Self::Wgsl => "WGSL",
        }
    }

    /// The format that `bytes` begin as. OpenCL C has no mark of its own, so it is the rest.
    pub fn detect(bytes: &[u8]) -> Self {
        let magic = rspirv::spirv::MAGIC_NUMBER;
        if bytes.starts_with(&magic.to_le_bytes()) || bytes.starts_with(&magic.to_be_bytes()) {
            Self::Spirv
        } else if INTEL_MAGICS.iter().any(|magic| bytes.starts_with(magic)) {
            Self::IntelNative
        } else if skip_blanks(unwrapped(bytes)).starts_with(b".version") {
            Self::Ptx
        } else if WGSL_MARKS.iter().all(|mark| bytes.windows(mark.len()).any(|it| it == *mark)) {
            Self::Wgsl
        } else {
            Self::OpenClC
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A module's text, without the byte-order mark or trailing zeros that it may be saved with.
pub fn text(bytes: &[u8]) -> Result<&str, String> {
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        return Err("the module's text is UTF-16; save it as UTF-8".into());
    }
    let bytes = unwrapped(bytes);
    if let Some(position) = bytes.iter().position(|&byte| byte == 0) {
        return Err(format!("the module is not text: byte {position} is a zero"));
    }
    str::from_utf8(bytes)
        .map_err(|error| format!("the module's text is not UTF-8 at byte {}", error.valid_up_to()))
}

fn unwrapped(bytes: &[u8]) -> &[u8] {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}

/// What follows any leading white space and C comments. A comment that never ends is left.
pub(super) fn skip_blanks(mut text: &[u8]) -> &[u8] {
    loop {
        text = text.trim_ascii_start();
        text = match text {
            [b'/', b'/', rest @ ..] => {
                &rest[rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len())..]
            }
            [b'/', b'*', rest @ ..] => match rest.windows(2).position(|pair| pair == b"*/") {
                Some(end) => &rest[end + 2..],
                None => return text,
            },
            _ => return text,
        };
    }
}
