//! Tells the compiler whether this build has gamepad support, which on Linux needs the `gamepad` feature.

use std::env::{var, var_os};

fn main() {
    println!("cargo::rustc-check-cfg=cfg(has_gamepad)");
    println!("cargo::rerun-if-changed=build.rs");
    let is_linux = var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux");
    if var_os("CARGO_FEATURE_GAMEPAD").is_some() || !is_linux {
        println!("cargo::rustc-cfg=has_gamepad");
    }
}
