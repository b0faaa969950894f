//! A running game outlives whatever is done to its folder.

#![cfg(unix)]

use std::fs;
use std::path::Path;

use sunstone_store::{Archive, Notice, SaveStatus, Session};
use tempfile::TempDir;

use crate::orchard::Orchard;
use crate::saves::{self, RIPEN_TICKS, SEED, files, play};

/// Plays more than a segment, lets `meddle` at the folder, and plays `turns` more.
fn survives(turns: u32, meddle: impl FnOnce(&Path)) -> (TempDir, SaveStatus) {
    let home = TempDir::new().unwrap();
    let save = home.path().join("saves/1");
    let mut game = Session::<Orchard>::create(&save, SEED, RIPEN_TICKS).unwrap();
    play(&mut game, 3_500);
    game.bookmark("Here").unwrap();
    game.flush().unwrap();
    meddle(&save);
    if turns > 0 {
        play(&mut game, turns);
        game.flush().unwrap();
        assert!(matches!(
            Session::<Orchard>::open(&save),
            Err(sunstone_store::Error::InUse(_))
        ));
    }
    let status = game.close().unwrap();
    let (whole, log) = (
        saves::in_memory(3_500 + turns),
        Archive::open(&save).unwrap(),
    );
    assert_eq!((log.end(), log.through()), (whole.end(), whole.through()));
    assert_eq!(
        (log.bookmarks().len(), saves::audit(&save).findings),
        (1, vec![])
    );
    assert!(matches!(&status.notices[0], Notice::Healed(it) if it.contains("Nothing is lost")));
    (home, status)
}

/// The writer may be putting it back already.
fn remove(folder: &Path) {
    _ = fs::remove_dir_all(folder);
}

#[test]
fn saving_resumes_with_nothing_lost_when_the_folder_is_removed() {
    survives(10, remove);
    survives(10, |save| remove(save.parent().unwrap()));
}

#[test]
fn and_when_it_is_removed_from_a_game_that_is_then_only_closed() {
    survives(0, remove);
}

#[test]
fn and_when_it_is_moved() {
    let (home, _) = survives(10, |save| {
        fs::rename(save, save.with_file_name("moved")).unwrap()
    });
    let moved = saves::audit(home.path().join("saves/moved"));
    assert_eq!(
        (moved.findings, moved.end),
        (vec![], saves::in_memory(3_500).end())
    );
}

#[test]
fn a_paused_game_puts_its_folder_back_by_itself() {
    survives(0, |save| {
        remove(save);
        // The limit only turns a hang into a failure.
        assert!((0..6_000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            Archive::open(save).is_ok_and(|it| it.end() == saves::in_memory(3_500).end())
        }));
    });
}

#[test]
fn another_history_that_is_copied_over_a_running_game_is_kept_beside_it() {
    let (theirs, their_log) = saves::played_apart(&files(&saves::folder(3_200)), 200, 50);
    let (_home, status) = survives(10, |save| {
        for (path, bytes) in theirs.iter().filter(|it| !it.0.ends_with("lock")) {
            fs::write(save.join(path), bytes).unwrap();
        }
    });
    assert_eq!(status.branches[0].shared, saves::in_memory(3_200).end());
    assert_eq!(
        Archive::open(&status.branches[0].bundle).unwrap().end(),
        their_log.end()
    );
}

#[test]
fn a_dead_link_in_the_place_of_any_file_or_folder_is_damage_that_heals() {
    let (whole, end) = (files(&saves::folder(3_500)), saves::in_memory(3_500).end());
    let folders = ["journal", "sled", "snapshots"].map(Path::new);
    for path in whole
        .keys()
        .map(AsRef::as_ref)
        .chain(folders)
        .filter(|it: &&Path| !it.ends_with("lock"))
    {
        let save = saves::folder_of(&saves::without(&whole, &[path.to_str().unwrap()]));
        let link = save.path().join(path);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink("nowhere/at/all", link).unwrap();
        assert!(!saves::audit(&save).findings.is_empty(), "{path:?}");
        let status = Session::<Orchard>::open(&save).unwrap().close().unwrap();
        assert!(
            status.acknowledged == end && !status.notices.is_empty(),
            "{path:?}"
        );
        assert_eq!(saves::audit(&save).findings, [], "{path:?}");
    }
}
