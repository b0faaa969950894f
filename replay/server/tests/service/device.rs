//! One machine, with a folder of diaries.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use sunstone_engine::{Cause, Seed};
use sunstone_plugin::locate;
use sunstone_store::{Archive, Session, is_save_folder};
use sunstone_sync::{Outcome, Plugin, Remote, Saves, move_to_trash};
use tempfile::TempDir;

use crate::diary::{Diary, Input};

/// Four of these fill a segment.
pub const LARGE: usize = 17_000;

thread_local! {
    /// How many pages this test has written.
    pub static PAGES: Cell<u64> = const { Cell::new(0) };
}

pub struct Device {
    pub home: TempDir,
    pub saves: Saves,
}

/// Writes a page that no other save has, and returns its number.
pub fn write_page(session: &mut Session<Diary>, bytes: usize) -> u64 {
    let page = PAGES.replace(PAGES.get() + 1);
    let mut dice = Seed(page).dice("noise", &[]);
    let line: String = (0..400)
        .map(|_| char::from(b'a' + dice.below(26) as u8))
        .collect();
    session.advance_to(session.now().after(60u32)).unwrap();
    session
        .send(Input::Write {
            page,
            noise: line.repeat(bytes / 400 + 1)[..bytes].to_owned(),
        })
        .unwrap();
    page
}

pub fn pages(save: &Path) -> Vec<u64> {
    let log = Archive::open(save).unwrap();
    let pages =
        log.replay::<Diary>()
            .unwrap()
            .steps()
            .filter_map(|it| match it.unwrap().step.cause {
                Cause::Input(Input::Write { page, .. }) => Some(page),
                _ => None,
            });
    pages.collect()
}

pub fn files_within(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path())
        .collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|it| {
            if it.is_dir() {
                files_within(&it)
            } else {
                vec![it]
            }
        })
        .collect()
}

pub fn copy_folder(from: &Path, to: &Path) {
    for file in files_within(from) {
        let copy = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
}

impl Device {
    pub fn new() -> Self {
        let home = TempDir::new().unwrap();
        let saves = Saves::new(home.path().join("saves")).trash(home.path().join("trash"));
        Self {
            saves: saves.game(Plugin::<Diary>::new()),
            home,
        }
    }

    pub fn path(&self, save: &str) -> PathBuf {
        self.home.path().join("saves").join(save)
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        locate::saves_within(&self.path(""), 1)
    }

    pub fn open(&self, save: &str) -> Session<Diary> {
        Session::open_or_create(self.path(save), Seed(1), ()).unwrap()
    }

    pub fn play(&self, save: &str, sizes: &[usize]) -> &Self {
        let mut session = self.open(save);
        sizes
            .iter()
            .for_each(|&it| _ = write_page(&mut session, it));
        session.close().unwrap();
        self
    }

    pub fn pages(&self, save: &str) -> Vec<u64> {
        pages(&self.path(save))
    }

    pub fn has(&self, save: &str) -> bool {
        is_save_folder(self.path(save))
    }

    pub fn delete(&self, save: &str) -> PathBuf {
        move_to_trash(&self.path(save), &self.home.path().join("trash")).unwrap()
    }

    /// A sync that must go well. Returns each save's outcome, in the order of their folders.
    #[track_caller]
    pub fn sync(&self, remote: &Remote) -> Vec<Outcome> {
        let report = self.saves.sync(remote).unwrap();
        assert!(
            report.failures.is_empty() && report.waiting.is_empty(),
            "{report:?}"
        );
        report.saves.iter().map(|it| it.outcome).collect()
    }
}
