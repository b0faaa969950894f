//! Sets the build identifier for bug reports.

use std::env::var;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // A debug build leaves out the commit, so that committing does not trigger a rebuild.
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
