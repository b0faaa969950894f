//! Says whether this build reads gamepads, which on Linux is a feature, and which build it is.

use std::env::{var, var_os};
use std::process::Command;

fn main() {
    let has = |feature: &str| var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    let is_linux = var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux");
    println!("cargo::rustc-check-cfg=cfg(has_gamepad)");
    println!("cargo::rerun-if-changed=build.rs");
    if has("WINDOW") && (has("GAMEPAD") || !is_linux) {
        println!("cargo::rustc-cfg=has_gamepad");
    }
    // A debug build names no commit, so that making one does not build it again.
    let build = match var("PROFILE").as_deref() {
        Ok("release") => commit().map_or("release".to_owned(), |it| format!("commit {it}")),
        _ => "debug".to_owned(),
    };
    println!("cargo::rustc-env=SUNSTONE_BUILD={build}");
}

fn commit() -> Option<String> {
    let git = |arguments: &[&str]| {
        let output = Command::new("git").args(arguments).output().ok()?;
        let words = String::from_utf8(output.stdout).ok()?;
        output.status.success().then(|| words.trim().to_owned())
    };
    // An unpacked crate may lie within some other repository.
    git(&["ls-files", "--error-unmatch", "build.rs"])?;
    let moves_with_head = git(&["rev-parse", "--git-path", "logs/HEAD"])?;
    println!("cargo::rerun-if-changed={moves_with_head}");
    git(&["rev-parse", "--short=12", "HEAD"])
}
