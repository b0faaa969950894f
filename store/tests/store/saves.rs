//! Saves to test on, and ways to look at their files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use sunstone_core::Seed;
use sunstone_store::{Archive, Session};
use tempfile::TempDir;

use crate::orchard::Orchard;

pub const SEED: Seed = Seed(11);
pub const RIPEN_TICKS: u32 = 100;
/// Enough turns for three sealed segments after the genesis, and a tail.
pub const LONG: u32 = 11_000;

/// Each turn plants a plot, or is refused, and lets some time pass.
pub fn play(game: &mut Session<Orchard>, turns: u32) {
    for _ in 0..turns {
        let now = game.now();
        game.send((now.0 % 23) as u8).unwrap();
        game.advance_to(now.after(1 + now.0 % 11)).unwrap();
    }
}

pub fn in_memory(turns: u32) -> Archive {
    let mut game = Session::in_memory(SEED, RIPEN_TICKS).unwrap();
    play(&mut game, turns);
    game.into_archive().unwrap()
}

pub fn open_folder() -> (TempDir, Session<Orchard>) {
    let folder = TempDir::new().unwrap();
    let game = Session::create(&folder, SEED, RIPEN_TICKS).unwrap();
    (folder, game)
}

/// A closed save whose last turns are in several commits.
pub fn folder(turns: u32) -> TempDir {
    let (folder, mut game) = open_folder();
    for turns in [turns - 20, 10, 10] {
        play(&mut game, turns);
        game.flush().unwrap();
    }
    folder
}

pub fn bundle_bytes(archive: &Archive) -> Vec<u8> {
    let mut bytes = Vec::new();
    archive.write_bundle(&mut bytes).unwrap();
    bytes
}

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Every file under a folder, by its path within it.
pub fn files(folder: &impl AsRef<Path>) -> Files {
    let mut found = Files::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            found.extend(
                files(&entry.path())
                    .into_iter()
                    .map(|(path, bytes)| (name.join(path), bytes)),
            );
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

pub fn folder_of(files: &Files) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}
