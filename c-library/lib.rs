//! The C API is `src/capi`. Linking it in a crate of its own lets the libraries and the command
//! share one compilation of everything else.

use implementation as _;
