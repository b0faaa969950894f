//! Says whether this build reads gamepads: always but on Linux, where it is a feature.

fn main() {
    let has = |feature: &str| std::env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    let is_linux = std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux");
    println!("cargo::rustc-check-cfg=cfg(has_gamepad)");
    println!("cargo::rerun-if-changed=build.rs");
    if has("WINDOW") && (has("GAMEPAD") || !is_linux) {
        println!("cargo::rustc-cfg=has_gamepad");
    }
}
