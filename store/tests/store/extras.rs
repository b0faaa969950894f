//! Bookmarks and attachments.

use sunstone_engine::Tick;
use sunstone_store::{Archive, FindingKind, Inspection, Notice, Session};
use tempfile::TempDir;

use crate::saves::{self, Orchard, files};
use crate::upgrade;

fn labels(log: &Archive) -> Vec<&str> {
    log.bookmarks().iter().map(|it| it.label.as_str()).collect()
}

fn marked() -> TempDir {
    let (folder, mut game) = saves::open_folder();
    for label in ["first", "second"] {
        saves::play(&mut game, 100);
        game.bookmark(label).unwrap();
    }
    folder
}

#[test]
fn bookmarks_leave_the_head_alone_and_go_wherever_their_moments_go() {
    let save = marked();
    let log = Archive::from_bundle(saves::bundle_bytes(&Archive::open(&save).unwrap())).unwrap();
    assert_eq!(
        (labels(&log), log.end()),
        (vec!["first", "second"], saves::in_memory(200).end())
    );
    let (first, replay) = (log.bookmarks()[0].tick, log.replay::<Orchard>().unwrap());
    assert_eq!(labels(&replay.trim(first.after(1u32)).unwrap()), ["second"]);
    let (early, copy) = (log.until(first).unwrap(), TempDir::new().unwrap());
    early.replay::<Orchard>().unwrap().save_as(&copy).unwrap();
    assert_eq!(labels(&Archive::open(&copy).unwrap()), ["first"]);
    replay.import(&copy).unwrap();
    assert_eq!(labels(&Archive::open(&copy).unwrap()), ["first", "second"]);
}

#[test]
fn either_copy_of_the_bookmarks_heals_the_other() {
    let whole = files(&marked());
    for path in ["bookmarks", "journal/bookmarks"] {
        let flipped = saves::folder_of(&saves::flipped(&whole, path, 14));
        let findings = saves::audit(&flipped).findings;
        assert!(
            matches!(&findings[..], [it] if it.kind == FindingKind::Bookmarks && it.file == path)
        );
        assert!(matches!(
            saves::open_and_close(&flipped)[..],
            [Notice::Healed(_)]
        ));
        let missing = saves::folder_of(&saves::without(&whole, &[path]));
        saves::open_and_close(&missing);
        for healed in [flipped, missing] {
            assert_eq!(
                files(&healed).get(std::path::Path::new(path)),
                whole.get(std::path::Path::new(path))
            );
        }
    }
}

fn with_attachment() -> Vec<u8> {
    let mut game = Session::in_memory(saves::SEED, saves::RIPEN_TICKS).unwrap();
    saves::play(&mut game, 20);
    game.bookmark(&"long ".repeat(1_000)).unwrap();
    let mut log = game.archive().unwrap();
    log.attach("note", b"it fell".to_vec());
    saves::bundle_bytes(&log)
}

#[test]
fn every_changed_byte_and_every_cut_of_a_bundle_with_extras_is_damage() {
    let bytes = with_attachment();
    let log = Archive::from_bundle(bytes.clone()).unwrap();
    assert_eq!(
        (log.attachment("note"), labels(&log)[0].len()),
        (Some(&b"it fell"[..]), 200)
    );
    for index in 4..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[index] ^= 1;
        for damaged in [flipped, bytes[..index].to_vec()] {
            assert!(
                Archive::from_bundle(damaged).is_err_and(|it| it.is_damage()),
                "{index}"
            );
        }
    }
}

#[test]
fn an_attachment_outlasts_a_migration_a_trim_and_a_repair_and_is_not_forked() {
    let (home, bytes) = (TempDir::new().unwrap(), with_attachment());
    let path = home.path().join("report.sunlog");
    std::fs::write(&path, &bytes).unwrap();
    sunstone_store::migrate::<upgrade::Orchard>(&path).unwrap();
    let migrated = Archive::open(&path).unwrap();
    let trimmed = migrated
        .replay::<upgrade::Orchard>()
        .unwrap()
        .trim(Tick(30))
        .unwrap();
    assert_eq!(migrated.until(Tick(30)).unwrap().attachment("note"), None);

    std::fs::write(&path, &bytes[..bytes.len() - 5]).unwrap();
    let repaired = Inspection::open(&path)
        .unwrap()
        .repair::<Orchard>(|_| {})
        .unwrap()
        .archive;
    for log in [migrated, trimmed, repaired] {
        assert_eq!(log.attachment("note"), Some(&b"it fell"[..]));
    }
}

#[test]
fn damage_to_the_extras_costs_no_record() {
    let (home, mut bytes) = (TempDir::new().unwrap(), with_attachment());
    let (path, end) = (
        home.path().join("report.sunlog"),
        Archive::from_bundle(bytes.clone()).unwrap().end(),
    );
    bytes[150] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    let recovery = Inspection::open(&path)
        .unwrap()
        .repair::<Orchard>(|_| {})
        .unwrap();
    assert!(recovery.audit.findings[0].problem.contains("attachments"));
    assert_eq!((recovery.archive.end(), recovery.lost), (end, vec![]));
}
