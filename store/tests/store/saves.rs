//! Saves to test on, and ways to look at their files.

#[path = "../../examples/orchard_upgrade.rs"]
pub mod upgrade;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use sunstone_engine::Seed;
use sunstone_store::{Archive, Audit, Inspection, Notice, Session};
use tempfile::TempDir;

pub use self::upgrade::first as orchard;
pub use self::upgrade::first::Orchard;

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

/// Opens and closes a save, and gives what the player was told.
pub fn open_and_close(save: impl AsRef<Path>) -> Vec<Notice> {
    Session::<Orchard>::open(save)
        .unwrap()
        .close()
        .unwrap()
        .notices
}

pub fn audit(save: impl AsRef<Path>) -> Audit {
    Inspection::open(&save)
        .unwrap()
        .audit::<Orchard>(|_| {})
        .unwrap()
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

/// `older`, with the files under each of `paths` as they are in `newer`.
pub fn mixed(older: &Files, newer: &Files, paths: &[&str]) -> Files {
    let is_listed = |path: &Path| paths.iter().any(|listed| path.starts_with(listed));
    let kept = older.iter().filter(|(path, _)| !is_listed(path));
    let taken = newer.iter().filter(|(path, _)| is_listed(path));
    kept.chain(taken)
        .map(|(path, bytes)| (path.clone(), bytes.clone()))
        .collect()
}

pub fn without(files: &Files, paths: &[&str]) -> Files {
    mixed(files, &Files::new(), paths)
}

pub fn flipped(files: &Files, path: &str, offset: usize) -> Files {
    let mut files = files.clone();
    files.get_mut(Path::new(path)).unwrap()[offset] ^= 4;
    files
}

/// The first record of each segment.
pub fn segment_starts(files: &Files) -> Vec<u64> {
    let names = files.keys().filter_map(|path| path.file_name()?.to_str());
    names
        .filter_map(|name| name.strip_suffix(".segment")?.parse().ok())
        .collect()
}

pub fn segment(first: u64) -> String {
    format!("journal/{first:012}.segment")
}

/// Changes the values under a prefix in a save's sled, as `docs/format.md` lays them out, in a way
/// that sled itself cannot notice.
pub fn edit_sled(save: &TempDir, prefix: &[u8], change: impl Fn(&mut Vec<u8>)) {
    let open = || {
        std::thread::sleep(std::time::Duration::from_millis(5));
        sled::open(save.path().join("sled")).ok()
    };
    let sled = (0..1000).find_map(|_| open()).unwrap();
    let found: Vec<_> = sled.scan_prefix(prefix).map(Result::unwrap).collect();
    assert!(!found.is_empty());
    for (key, value) in found {
        let mut value = value.to_vec();
        change(&mut value);
        sled.insert(key, value).unwrap();
    }
    sled.flush().unwrap();
}

pub fn log_key(first: u64) -> Vec<u8> {
    [&b"l"[..], &first.to_be_bytes()].concat()
}

/// A copy of a save, played on from `plot`, with its end.
pub fn played_apart(together: &Files, plot: u8, turns: u32) -> (Files, Archive) {
    let save = folder_of(together);
    let mut game = Session::<Orchard>::open(&save).unwrap();
    game.send(plot).unwrap();
    for turns in [turns, 3] {
        play(&mut game, turns);
        game.flush().unwrap();
    }
    let log = game.into_archive().unwrap();
    (
        files(&save),
        Archive::from_bundle(bundle_bytes(&log)).unwrap(),
    )
}
