//! Backups are bundles that take turns, and they bear witness when the rest is put back.

use std::path::PathBuf;

use sunstone_store::{Archive, Error, FindingKind, Inspection, Notice, Session};
use tempfile::TempDir;

use crate::orchard::Orchard;
use crate::saves::{self, files, folder_of, mixed, play};

const TEN_MINUTES: u32 = 36_000;

fn backups(save: &TempDir) -> Vec<PathBuf> {
    let paths = files(save).into_keys();
    paths.filter(|path| path.starts_with("backups")).collect()
}

fn play_for(save: &TempDir, ticks: u32) -> Archive {
    let mut game = Session::<Orchard>::open(save).unwrap();
    let until = game.now().after(ticks);
    play(&mut game, 10);
    game.advance_to(until).unwrap();
    game.into_archive().unwrap()
}

#[test]
fn one_is_made_for_each_ten_minutes_of_play_and_the_newest_three_are_kept() {
    let save = saves::folder(30);
    play_for(&save, TEN_MINUTES / 2);
    assert_eq!(backups(&save).len(), 0);
    let ends: Vec<_> = (0..5).map(|_| play_for(&save, TEN_MINUTES).end()).collect();
    let kept = backups(&save).into_iter().map(|path| {
        let backup = Archive::open(save.path().join(path)).unwrap();
        assert_eq!(backup.replay::<Orchard>().unwrap().verify().unwrap(), None);
        backup.end()
    });
    assert_eq!(kept.collect::<Vec<_>>(), ends[2..]);
}

#[test]
fn a_damaged_one_is_found_set_aside_and_made_again() {
    let save = saves::folder(30);
    play_for(&save, TEN_MINUTES);
    let name = backups(&save).remove(0);
    let save = folder_of(&saves::flipped(&files(&save), name.to_str().unwrap(), 99));
    assert_eq!(saves::audit(&save).findings[0].kind, FindingKind::Backup);
    assert!(matches!(
        saves::open_and_close(&save)[..],
        [Notice::Healed(_)]
    ));
    assert_eq!(
        (saves::audit(&save).findings, backups(&save)),
        (vec![], vec![name])
    );
}

#[test]
fn a_backup_that_cannot_be_made_is_told_and_saving_goes_on() {
    let save = saves::folder(30);
    std::fs::create_dir_all(save.path().join("backups/draft.unfinished")).unwrap();
    let mut game = Session::<Orchard>::open(&save).unwrap();
    game.advance_to(game.now().after(TEN_MINUTES)).unwrap();
    let (end, status) = (game.end(), game.close().unwrap());
    assert_eq!((status.acknowledged, status.failure), (end, None));
    assert!(matches!(status.notices[..], [Notice::BackupFailed(_)]));
}

#[test]
fn a_save_whose_every_file_was_put_back_is_not_opened_as_if_it_were_the_latest() {
    let save = saves::folder(30);
    let older = files(&save);
    let latest = play_for(&save, TEN_MINUTES).end();
    let put_back = mixed(&older, &files(&save), &["backups"]);
    let save = folder_of(&put_back);
    let error = Archive::open(&save).err();
    assert!(
        matches!(error, Some(Error::Lost { acknowledged, .. }) if acknowledged == latest.records)
    );
    let recovery = Inspection::open(&save)
        .unwrap()
        .repair::<Orchard>(|_| {})
        .unwrap();
    assert_eq!((recovery.archive.end(), recovery.lost), (latest, vec![]));
    assert!(files(&save) == put_back);

    let status = Session::<Orchard>::open(&save).unwrap().close().unwrap();
    assert_eq!(status.acknowledged, latest);
    assert!(matches!(status.notices[..], [Notice::Damaged(_)]));
}

#[test]
fn a_backup_of_another_branch_is_kept_for_good_and_never_taken_for_this_one() {
    let together = files(&saves::folder(30));
    let branch = |plot, turns| {
        let save = folder_of(&together);
        let mut game = Session::<Orchard>::open(&save).unwrap();
        game.send(plot).unwrap();
        play(&mut game, turns);
        drop(game);
        let end = play_for(&save, TEN_MINUTES).end();
        (files(&save), end)
    };
    let [short, long] = [branch(100, 5), branch(200, 50)];
    for ((ours, end), (theirs, their_end)) in [(&short, &long), (&long, &short)] {
        let save = folder_of(&mixed(ours, theirs, &["backups"]));
        let recovery = Inspection::open(&save)
            .unwrap()
            .repair::<Orchard>(|_| {})
            .unwrap();
        let kinds: Vec<_> = recovery.audit.findings.iter().map(|it| it.kind).collect();
        assert_eq!(
            (recovery.archive.end(), kinds),
            (*end, vec![FindingKind::Backup])
        );

        assert!(matches!(
            saves::open_and_close(&save)[..],
            [Notice::Damaged(_)]
        ));
        (0..4).for_each(|_| drop(play_for(&save, TEN_MINUTES)));
        let kept = Archive::open(save.path().join(backups(&save).pop().unwrap())).unwrap();
        assert_eq!(
            (kept.end(), saves::audit(&save).findings),
            (*their_end, vec![])
        );
    }
}
