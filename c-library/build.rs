//! Gives the shared library the name by which programs look for it.

use std::env;

fn main() {
    let version = match (cfg!(feature = "versioned"), env!("CARGO_PKG_VERSION_MAJOR")) {
        (false, _) => String::new(),
        (true, "0") => format!(".0.{}", env!("CARGO_PKG_VERSION_MINOR")),
        (true, major) => format!(".{major}"),
    };
    let target_is = |key, value| env::var(key).is_ok_and(|found| found == value);
    if target_is("CARGO_CFG_TARGET_VENDOR", "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libzekit{version}.dylib");
    } else if target_is("CARGO_CFG_TARGET_FAMILY", "unix") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libzekit.so{version}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
