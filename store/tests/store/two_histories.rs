//! Two histories in one folder are both kept, whatever their files are called.

use std::path::{Path, PathBuf};

use sunstone_store::{Archive, FindingKind, Inspection, Mark, Notice, Session};

use crate::orchard::Orchard;
use crate::saves::{self, Files, files, folder_of, mixed, played_apart, without};

const COPIES: [&str; 3] = ["head", "journal/tail", "sled/db"];

struct Apart {
    parting: Mark,
    ours: (Files, Archive),
    theirs: (Files, Archive),
}

fn apart() -> Apart {
    let together = files(&saves::folder(300));
    Apart {
        parting: saves::in_memory(300).end(),
        ours: played_apart(&together, 100, 60),
        theirs: played_apart(&together, 200, 40),
    }
}

/// Checks that each way of looking at the folder shows `played`, and tells of `other`.
#[track_caller]
fn keeps_both(mix: &Files, played: &Archive, other: &Archive, parting: Mark) {
    let save = folder_of(mix);
    let place = format!("after {} (tick {}", parting.tick, parting.tick.0);
    let read = Archive::open(&save).unwrap();
    assert_eq!(read.end(), played.end());
    assert!(matches!(read.notices(), [it] if it.to_string().contains(&place)));
    let recovery = Inspection::open(&save)
        .unwrap()
        .repair::<Orchard>(|_| {})
        .unwrap();
    let finding = recovery
        .audit
        .findings
        .iter()
        .find(|it| it.kind == FindingKind::Branch);
    assert!(finding.unwrap().problem.contains(&place));
    let branches: Vec<_> = recovery.branches.iter().map(Archive::end).collect();
    assert_eq!(
        (recovery.archive.end(), branches),
        (played.end(), vec![other.end()])
    );
    assert!(files(&save) == *mix);

    let status = Session::<Orchard>::open(&save).unwrap().close().unwrap();
    let [branch] = &status.branches[..] else {
        panic!("{status:?}")
    };
    assert_eq!(
        (status.acknowledged, branch.shared),
        (played.end(), parting)
    );
    assert_eq!(status.notices, [Notice::Damaged(branch.to_string())]);
    assert!(branch.to_string().contains(&place));
    let kept = Archive::open(&branch.bundle).unwrap();
    assert_eq!((kept.end(), kept.through()), (other.end(), other.through()));
    assert_eq!(
        (saves::open_and_close(&save), saves::audit(&save).findings),
        (vec![], vec![])
    );
}

#[test]
fn one_that_a_sync_tool_has_given_conflict_names_is_kept() {
    let Apart {
        parting,
        ours,
        theirs,
    } = apart();
    let mut mix = theirs.0.clone();
    for file in COPIES {
        let name = format!("{file}.sync-conflict-20260101-120000-ABCDEFG");
        mix.insert(name.into(), ours.0[Path::new(file)].clone());
    }
    keeps_both(&mix, &theirs.1, &ours.1, parting);
}

#[test]
fn one_that_is_left_only_in_sled_is_kept() {
    let Apart {
        parting,
        ours,
        theirs,
    } = apart();
    let mix = mixed(&ours.0, &theirs.0, &["head", "journal/tail"]);
    keeps_both(&mix, &theirs.1, &ours.1, parting);
}

#[test]
fn one_that_was_copied_into_the_other_is_kept() {
    let Apart {
        parting,
        ours,
        theirs,
    } = apart();
    let nested = theirs
        .0
        .iter()
        .map(|(path, bytes)| (Path::new("from laptop").join(path), bytes.clone()));
    let mix = ours.0.clone().into_iter().chain(nested).collect();
    keeps_both(&mix, &ours.1, &theirs.1, parting);
}

#[test]
fn a_later_bundle_fast_forwards_the_save_whatever_it_is_called() {
    let (older, later) = (files(&saves::folder(60)), saves::in_memory(200));
    for name in [
        "backups/000000033194 (conflicted copy).sunlog",
        "backups/x",
        "mine.txt",
    ] {
        let mut mix = older.clone();
        mix.insert(name.into(), saves::bundle_bytes(&later));
        let save = folder_of(&mix);
        assert!(Archive::open(&save).is_err_and(|error| error.is_damage()));
        assert!(!saves::audit(&save).findings.is_empty());
        let repaired = Inspection::open(&save)
            .unwrap()
            .repair::<Orchard>(|_| {})
            .unwrap();
        assert_eq!(
            (repaired.archive.end(), repaired.branches.len()),
            (later.end(), 0)
        );

        let status = Session::<Orchard>::open(&save).unwrap().close().unwrap();
        assert_eq!(
            (status.acknowledged, status.through),
            (later.end(), later.through())
        );
        assert!(matches!(&status.notices[..], [it] if it.to_string().contains("brought up to")));
        assert_eq!(
            (status.branches, saves::audit(&save).findings),
            (vec![], vec![])
        );
    }
}

#[test]
fn a_folder_with_any_whole_copy_of_the_log_is_a_save() {
    let (whole, log) = played_apart(&files(&saves::folder(60)), 100, 10);
    let only = |name: &str, bytes: &[u8]| Files::from([(PathBuf::from(name), bytes.to_vec())]);
    let renamed = without(&whole, &["sled", "lock"])
        .into_iter()
        .map(|(path, bytes)| {
            (
                PathBuf::from(format!("{} (conflicted copy)", path.display())),
                bytes,
            )
        });
    for left in [
        only("backups/000000000200.sunlog", &saves::bundle_bytes(&log)),
        only("backups/my game.sunlog", &saves::bundle_bytes(&log)),
        only("sled/db", &whole[Path::new("sled/db")]),
        only("sled/db.sync-conflict-1", &whole[Path::new("sled/db")]),
        renamed.collect(),
    ] {
        let save = folder_of(&left);
        assert!(sunstone_store::is_save_folder(&save), "{:?}", left.keys());
        let repaired = Inspection::open(&save)
            .unwrap()
            .repair::<Orchard>(|_| {})
            .unwrap();
        assert_eq!(repaired.archive.end(), log.end(), "{:?}", left.keys());
        let game = Session::<Orchard>::open_or_create(&save, sunstone_engine::Seed(99), 1).unwrap();
        let status = game.close().unwrap();
        assert_eq!(
            (status.acknowledged, status.through),
            (log.end(), log.through())
        );
        assert!(!status.notices.is_empty() && saves::audit(&save).findings.is_empty());
    }
}

#[test]
fn a_history_whose_files_arrive_one_at_a_time_is_kept_once_it_is_whole() {
    let together = files(&saves::folder(30));
    let (ours, theirs) = (
        played_apart(&together, 100, 9),
        played_apart(&together, 200, 4_000),
    );
    let save = folder_of(&ours.0);
    let arrive = |file: &str| {
        std::fs::write(
            save.path().join(format!("{file} 2")),
            &theirs.0[Path::new(file)],
        )
        .unwrap();
        Session::<Orchard>::open(&save).unwrap().close().unwrap()
    };
    let first = arrive("journal/tail");
    assert!(matches!(&first.notices[..], [it] if it.to_string().contains("not all of that game")));
    let second = arrive(&saves::segment(1));
    assert_eq!(
        Archive::open(&second.branches[0].bundle).unwrap().end(),
        theirs.1.end()
    );
    assert_eq!(second.acknowledged, ours.1.end());
}

#[test]
fn another_historys_backup_that_arrives_during_play_never_takes_a_turn() {
    let Apart { ours, theirs, .. } = apart();
    let save = folder_of(&ours.0);
    let mut game = Session::<Orchard>::open(&save).unwrap();
    std::fs::create_dir(save.path().join("backups")).unwrap();
    for (number, log) in [(1, &theirs.1), (2, &ours.1), (3, &ours.1), (4, &ours.1)] {
        log.export(save.path().join(format!("backups/{number:012}.sunlog")))
            .unwrap();
    }
    game.advance_to(game.now().after(40_000u32)).unwrap();
    assert_eq!(game.close().unwrap().branches, []);
    assert!(!save.path().join("backups/000000000002.sunlog").exists());
    let status = Session::<Orchard>::open(&save).unwrap().close().unwrap();
    assert_eq!(
        Archive::open(&status.branches[0].bundle).unwrap().end(),
        theirs.1.end()
    );
}

#[test]
fn a_backup_from_a_newer_build_is_named_and_left_alone() {
    let mut newer = b"SUNM\x09\0\0\0\0".to_vec();
    newer.extend_from_slice(&blake3::hash(&newer).as_bytes()[..16]);
    let (mut mix, name) = (
        files(&saves::folder(30)),
        Path::new("backups/000000009999.sunlog"),
    );
    mix.insert(name.into(), newer.clone());
    let save = folder_of(&mix);
    assert!(matches!(&saves::audit(&save).findings[..], [it] if it.kind == FindingKind::Unread));
    assert!(
        matches!(&saves::open_and_close(&save)[..], [Notice::Unchecked(it)] if it.contains("newer"))
    );
    assert_eq!(files(&save)[name], newer);
}
