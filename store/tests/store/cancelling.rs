//! Work that is cancelled at any point loses nothing, and can be done again.

use std::path::Path;

use sunstone_store::{Archive, Error, Session, observe_this_thread};
use tempfile::TempDir;

use crate::orchard::Orchard;
use crate::saves::{self, Files, files, folder_of, played_apart, without};

/// Cancels `work` at each report in turn, on a new copy of the files, and then has `check` look at that copy.
fn cancel_everywhere(
    start: &Files,
    work: impl Fn(&Path) -> Result<(), Error>,
    check: impl Fn(&TempDir),
) {
    for allowed in 0.. {
        let (save, mut reports) = (folder_of(start), 0);
        observe_this_thread(move |share| {
            assert!((0.0..=1.0).contains(&share));
            reports += 1;
            reports <= allowed
        });
        let outcome = work(save.path());
        observe_this_thread(|_| true);
        check(&save);
        match outcome {
            Err(error) => assert!(matches!(error, Error::Cancelled), "{error}"),
            Ok(()) => return assert!(allowed > 1, "it could not be cancelled"),
        }
    }
}

fn open(save: &Path) -> Result<(), Error> {
    Session::<Orchard>::open(save).map(drop)
}

#[test]
fn healing_that_is_cancelled_is_finished_by_the_next_opening() {
    let whole = saves::folder(3_500);
    let end = Archive::open(&whole).unwrap().end();
    cancel_everywhere(
        &without(&files(&whole), &["sled", "snapshots"]),
        open,
        |save| {
            open(save.path()).unwrap();
            assert_eq!(
                (
                    Archive::open(save).unwrap().end(),
                    saves::audit(save).findings
                ),
                (end, vec![])
            );
        },
    );
}

#[test]
fn two_histories_are_both_kept_wherever_the_opening_is_cancelled() {
    let together = files(&saves::folder(30));
    let [(mut mixed, ours), (other, theirs)] =
        [100, 200].map(|plot| played_apart(&together, plot, 30));
    for name in ["head", "journal/tail"] {
        mixed.insert(
            format!("{name} (conflicted copy)").into(),
            other[Path::new(name)].clone(),
        );
    }
    cancel_everywhere(&mixed, open, |save| {
        open(save.path()).unwrap();
        let branches = sunstone_store::branches(save.path()).unwrap();
        let ends: Vec<_> = branches
            .iter()
            .map(|it| Archive::open(it).unwrap().end())
            .collect();
        assert_eq!(
            (Archive::open(save).unwrap().end(), ends),
            (ours.end(), vec![theirs.end()])
        );
    });
}

#[test]
fn an_import_or_export_that_is_cancelled_leaves_nothing_or_all() {
    let log = saves::in_memory(3_500);
    let replay = log.replay::<Orchard>().unwrap();
    let is_whole_or_absent = |folder: &TempDir| {
        for entry in std::fs::read_dir(folder).unwrap() {
            assert_eq!(
                Archive::open(entry.as_ref().unwrap().path()).unwrap().end(),
                log.end()
            );
            assert_eq!(entry.unwrap().file_name(), "new");
        }
    };
    cancel_everywhere(
        &Files::new(),
        |it| replay.save_as(it.join("new")),
        is_whole_or_absent,
    );
    cancel_everywhere(
        &Files::new(),
        |it| log.export(it.join("new")),
        is_whole_or_absent,
    );
    cancel_everywhere(
        &files(&saves::folder(30)),
        |it| replay.import(it).map(drop),
        |save| {
            replay.import(save).unwrap();
            assert_eq!(
                (
                    Archive::open(save).unwrap().end(),
                    saves::audit(save).findings
                ),
                (log.end(), vec![])
            );
        },
    );
}
