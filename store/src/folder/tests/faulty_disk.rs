//! A disk under one temporary folder that fails the calls it is told to, and can show what a power
//! cut would leave after each call. The same seed gives the same faults.

use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use sunstone_engine::{Dice, Seed};
use tempfile::TempDir;

use super::platter::Platter;
use super::saves::{self, Files};
use crate::Mark;
use crate::folder::disk::Call;

static MOUNTED: Mutex<Vec<(PathBuf, Arc<Mutex<Drive>>)>> = Mutex::new(Vec::new());

#[derive(Clone)]
pub struct Fault {
    /// Which of the calls that it `suits`, counted from when it was set.
    pub calls: Range<usize>,
    pub kind: ErrorKind,
    pub suits: fn(&Call<'_>) -> bool,
}

/// What a power cut left, and what had been promised by then.
pub struct Cut {
    pub after: String,
    pub files: Files,
    pub acknowledged: Mark,
}

pub struct Drive {
    platter: Platter,
    dice: Dice,
    fault: Option<Fault>,
    suited: usize,
    pub failures: usize,
    pub reads: usize,
    pub acknowledged: Mark,
    /// How many ways to cut the power after each call that changes anything.
    pub cuts_a_call: usize,
    pub cuts: Vec<Cut>,
    /// Called with the disk's folder before each call.
    pub watcher: Option<Watcher>,
}

type Watcher = Box<dyn FnMut(&Path) + Send>;

impl Drive {
    pub fn set_fault(&mut self, fault: Option<Fault>) {
        (self.fault, self.suited) = (fault, 0);
    }

    /// The first way keeps only what was synced, and the others are by the dice.
    pub fn cut_power(&mut self, after: &str, ways: usize) {
        for way in 0..ways {
            let files = self.platter.cut((way > 0).then_some(&mut self.dice));
            let acknowledged = self.acknowledged;
            let mut earlier = self.cuts.iter().rev().take(12);
            if !earlier.any(|cut| (cut.acknowledged, &cut.files) == (acknowledged, &files)) {
                self.cuts.push(Cut {
                    after: format!("{after}, way {way}"),
                    files,
                    acknowledged,
                });
            }
        }
    }

    fn failure(&mut self, path: &Path, call: Call<'_>) -> Option<io::Error> {
        let fault = self.fault.as_ref().filter(|fault| (fault.suits)(&call))?;
        self.suited += 1;
        let error = fault
            .calls
            .contains(&(self.suited - 1))
            .then(|| fault.kind.into())?;
        self.failures += 1;
        match call {
            Call::Sync => self.platter.forget_unsynced(path),
            // A write can get part of the way.
            Call::Write { offset, bytes } => {
                let bytes = &bytes[..self.dice.below(bytes.len() as u32) as usize];
                let mut real = std::fs::read(path).unwrap();
                super::platter::change(&mut real, offset as usize, Some(bytes));
                std::fs::write(path, real).unwrap();
                self.platter.apply(path, Call::Write { offset, bytes });
            }
            _ => {}
        }
        Some(error)
    }
}

pub struct FaultyDisk {
    root: TempDir,
    drive: Arc<Mutex<Drive>>,
}

impl FaultyDisk {
    pub fn holding(files: &Files, seed: u64) -> Self {
        let root = saves::folder_of(files);
        let drive = Arc::new(Mutex::new(Drive {
            platter: Platter::new(root.path()),
            dice: Seed(seed).dice("faults", &[]),
            fault: None,
            suited: 0,
            failures: 0,
            reads: 0,
            acknowledged: Mark::default(),
            cuts_a_call: 0,
            cuts: Vec::new(),
            watcher: None,
        }));
        let mount = (root.path().to_owned(), Arc::clone(&drive));
        MOUNTED.lock().unwrap().push(mount);
        Self { root, drive }
    }

    pub fn save(&self) -> PathBuf {
        self.root.path().join(super::SAVE)
    }

    pub fn files(&self) -> Files {
        saves::files(&self.root)
    }

    pub fn drive(&self) -> MutexGuard<'_, Drive> {
        self.drive.lock().unwrap()
    }
}

impl Drop for FaultyDisk {
    fn drop(&mut self) {
        MOUNTED
            .lock()
            .unwrap()
            .retain(|(root, _)| root != self.root.path());
    }
}

pub fn perform<T>(
    path: &Path,
    call: Call<'_>,
    real: impl FnOnce() -> io::Result<T>,
) -> io::Result<T> {
    let mounted = MOUNTED.lock().unwrap();
    let found = mounted
        .iter()
        .find(|(root, _)| path.starts_with(root))
        .cloned();
    drop(mounted);
    let Some((root, drive)) = found else {
        return real();
    };
    let mut drive = drive.lock().unwrap();
    if let Some(error) = drive.failure(path, call) {
        return Err(error);
    }
    if let Some(watcher) = &mut drive.watcher {
        watcher(&root);
    }
    let value = real()?;
    drive.platter.apply(path, call);
    if matches!(call, Call::Read) {
        drive.reads += 1;
    } else {
        let (call, ways) = (format!("{call:?}"), drive.cuts_a_call);
        let after = format!("{call:.24} on {:?}", path.strip_prefix(root).unwrap());
        drive.cut_power(&after, ways);
    }
    Ok(value)
}
