//! What is done on the faulty disk. The service is driven from here and not by the writer thread,
//! so each story makes the same calls every time.

use std::path::Path;
use std::sync::LazyLock;

use sunstone_engine::{Edition, Game};

use super::faulty_disk::{Cut, FaultyDisk};
use super::saves::{self, Files, Orchard, RIPEN_TICKS, SEED};
use super::{SAVE, upgrade};
use crate::error::Result;
use crate::folder::{self, Opened, erased};
use crate::log::genesis::Genesis;
use crate::log::record::EncodedStep;
use crate::{Archive, Error, Inspection, Mark};

/// The one history that every story is a part of. It fills two segments, and is due a backup.
static STEPS: LazyLock<Vec<EncodedStep>> = LazyLock::new(|| {
    let log = saves::in_memory(7_000);
    log.encoded_steps().map(Result::unwrap).collect()
});
/// A step within the first segment's worth, and one that is well past it.
const EARLY: usize = 40;
const MIDDLE: usize = 9_000;

pub struct Story {
    pub name: &'static str,
    pub before: Files,
    /// What the save holds before the story starts.
    pub acknowledged: Mark,
    /// It goes on after a failure if a running game would, and ends at [`Story::end`].
    pub tell: fn(&FaultyDisk) -> Result<()>,
    pub end: Mark,
    /// Opens the save as the build that the story is about, and checks all of it.
    pub check: fn(&Path, &Mark) -> Option<Mark>,
}

impl Story {
    pub fn disk(&self, seed: u64) -> FaultyDisk {
        let disk = FaultyDisk::holding(&self.before, seed);
        disk.drive().acknowledged = self.acknowledged;
        disk
    }

    pub fn check_cut(&self, cut: &Cut) {
        println!("{}: cut after {}", self.name, cut.after);
        let folder = saves::folder_of(&cut.files);
        let save = folder.path().join(SAVE);
        // A cut is no damage, though a slot of the head that it tore cannot be told from some.
        if !self.name.starts_with("healing") && crate::is_save_folder(&save) {
            let audit = Inspection::open(&save)
                .unwrap()
                .audit::<upgrade::Orchard>(|_| {});
            let findings = audit.unwrap().findings;
            assert!(
                findings.iter().all(|it| it.problem.contains("slots")),
                "{findings:?}"
            );
        }
        (self.check)(&save, &cut.acknowledged);
    }
}

fn until(step: usize) -> Archive {
    saves::in_memory(7_000).until(STEPS[step].end.tick).unwrap()
}

/// A closed save with a backup if it is long enough for one, and several commits in its tail.
fn save_of(steps: usize) -> (Files, Mark) {
    let disk = FaultyDisk::holding(&Files::new(), 0);
    let opened = create(&disk).unwrap();
    play(&disk, opened, &[steps - 20, steps - 10, steps]).unwrap();
    (disk.files(), STEPS[steps].end)
}

fn create(disk: &FaultyDisk) -> Result<Opened> {
    match folder::create(
        erased::game::<Orchard>(),
        &disk.save(),
        &Genesis::new(SEED, &Edition::<Orchard>::new(1, RIPEN_TICKS))?,
    ) {
        Err(Error::AlreadyExists(_)) => folder::open(erased::game::<Orchard>(), &disk.save()),
        other => other,
    }
}

/// Commits up to each of `stops`, with all the maintenance in between, and closes. A failed commit is tried again,
/// as the writer would, and the player's warning must not change in the meantime.
fn play(disk: &FaultyDisk, mut opened: Opened, stops: &[usize]) -> Result<()> {
    let service = &mut opened.service;
    disk.drive().acknowledged = service.status.acknowledged;
    for &stop in stops {
        let next = service.status.acknowledged.records;
        let steps = STEPS[..=stop].iter().filter(|it| it.start.records >= next);
        service.take(
            steps.cloned().collect(),
            STEPS[stop].end.tick.max(service.status.through),
        );
        let mut warning = None;
        for tries in 0.. {
            assert!(tries < 1_000, "saving never resumes: {warning:?}");
            if service.is_behind() && service.commit().is_err() {
                let shown = service.status.failure.clone().unwrap();
                assert_eq!(*warning.get_or_insert(shown.clone()), shown);
                continue;
            }
            assert_eq!(service.status.failure, None);
            (warning, disk.drive().acknowledged) = (None, service.status.acknowledged);
            if !service.has_maintenance() {
                break;
            }
            service.maintain();
        }
    }
    let closed = (0..1_000).find(|_| service.finish().is_ok());
    assert!(closed.is_some(), "closing never succeeds");
    Ok(())
}

/// The save must open with all that was acknowledged, in the one history, and then audit clean.
fn check<G: Game>(save: &Path, acknowledged: &Mark) -> Option<Mark> {
    let mut opened = match folder::open(erased::game::<G>(), save) {
        Err(Error::NotFound(_) | Error::NotASave(_)) if acknowledged.records == 0 => return None,
        other => other.unwrap(),
    };
    opened.service.finish().unwrap();
    let status = opened.service.status.clone();
    drop(opened);
    let end = status.acknowledged;
    assert!(
        end.records >= acknowledged.records,
        "{end:?} is short of {acknowledged:?}"
    );
    let is_told_of_loss = |notice: &crate::Notice| matches!(notice, crate::Notice::Damaged(_));
    assert!(
        !status.notices.iter().any(is_told_of_loss),
        "{:?}",
        status.notices
    );
    let audit = Inspection::open(save).unwrap().audit::<G>(|_| {}).unwrap();
    assert_eq!((audit.findings, audit.end), (vec![], end));
    Some(end)
}

fn check_first(save: &Path, acknowledged: &Mark) -> Option<Mark> {
    let end = check::<Orchard>(save, acknowledged)?;
    assert!(
        STEPS.iter().any(|step| step.end == end),
        "{end:?} is of another history"
    );
    Some(end)
}

static UPGRADED: LazyLock<Mark> = LazyLock::new(|| {
    let folder = saves::folder_of(&save_of(MIDDLE).0);
    let log = Archive::open(folder.path().join(SAVE)).unwrap();
    log.replay::<upgrade::Orchard>()
        .unwrap()
        .plan_migration()
        .unwrap()
        .to
});

/// Wherever a migration was cut off, it ends with one upgrade, and with the old save in a backup.
fn check_upgraded(save: &Path, acknowledged: &Mark) -> Option<Mark> {
    let end = check::<upgrade::Orchard>(save, acknowledged)?;
    assert_eq!(end, *UPGRADED);
    let old = STEPS[MIDDLE].end;
    let backup = save.join(format!("backups/before-upgrade-{:012}.sunlog", old.records));
    assert_eq!(Archive::open(backup).unwrap().end(), old);
    Some(end)
}

pub fn playing() -> Story {
    Story {
        name: "playing",
        before: Files::new(),
        acknowledged: Mark::default(),
        tell: |disk| {
            // The head carries the second and third commits, and has no room for the fourth.
            let stops = [
                1,
                EARLY,
                300,
                600,
                MIDDLE,
                MIDDLE + 1,
                STEPS.len() - 2,
                STEPS.len() - 1,
            ];
            play(disk, create(disk)?, &stops)
        },
        end: STEPS[STEPS.len() - 1].end,
        check: check_first,
    }
}

/// A save with some of its files scribbled on, opened and played a little further.
fn healing(name: &'static str, damaged: &[&str]) -> Story {
    let (mut before, acknowledged) = save_of(STEPS.len() - 10);
    for file in damaged {
        let bytes = before.get_mut(&Path::new(SAVE).join(file)).unwrap();
        bytes[20..].fill(0);
    }
    Story {
        name,
        before,
        acknowledged,
        tell: |disk| {
            play(
                disk,
                folder::open(erased::game::<Orchard>(), &disk.save())?,
                &[STEPS.len() - 1],
            )
        },
        end: STEPS[STEPS.len() - 1].end,
        check: check_first,
    }
}

pub fn healing_the_journal() -> Story {
    let files = ["journal/tail", "journal/000000000001.segment", "head"];
    healing("healing the journal", &files)
}

pub fn healing_sled() -> Story {
    healing("healing sled", &["sled/db"])
}

pub fn migrating() -> Story {
    let (before, acknowledged) = save_of(MIDDLE);
    Story {
        name: "migrating",
        before,
        acknowledged,
        tell: |disk| {
            let receipt = crate::migrate::<upgrade::Orchard>(disk.save())?;
            if receipt.backup.is_some() {
                disk.drive().acknowledged = receipt.to;
            }
            Ok(())
        },
        end: *UPGRADED,
        check: check_upgraded,
    }
}

/// A new save from one bundle, and then a fast-forward from another.
pub fn importing() -> Story {
    Story {
        name: "importing",
        before: Files::new(),
        acknowledged: Mark::default(),
        tell: |disk| {
            static BUNDLES: LazyLock<[Vec<u8>; 2]> =
                LazyLock::new(|| [EARLY, MIDDLE].map(|step| saves::bundle_bytes(&until(step))));
            for bytes in &*BUNDLES {
                let log = Archive::from_bundle(bytes.clone())?;
                if log.replay::<Orchard>()?.import(disk.save())?.arrival
                    != crate::Arrival::AlreadyThere
                {
                    disk.drive().acknowledged = log.end();
                }
            }
            Ok(())
        },
        end: until(MIDDLE).end(),
        check: check_first,
    }
}
