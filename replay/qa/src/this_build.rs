//! Which build this is, for results that hold only for the build that made them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sunstone_engine::Digest;

const CHUNK_BYTES: u64 = 1 << 20;

/// The running program's file. On Linux this is still that program after an upgrade has replaced it.
pub fn this_program() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") {
        Ok("/proc/self/exe".into())
    } else {
        std::env::current_exe()
    }
}

/// A fix need not raise any version, so a build is known by its bytes.
pub fn this_build() -> Result<Digest> {
    this_program()
        .and_then(|it| hash_of_file(&it))
        .context("could not read this program's own file")
}

pub fn hash_of_file(path: &Path) -> io::Result<Digest> {
    let (mut file, mut hash, mut chunk) = (File::open(path)?, Digest::default(), Vec::new());
    while file.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? > 0 {
        hash = Digest::of(&[hash.as_bytes(), &chunk]);
        chunk.clear();
    }
    Ok(hash)
}
