//! Every call fails in turn. The save stays whole, and the work goes through once the disk does.

use std::io::ErrorKind;

use super::faulty_disk::{Fault, FaultyDisk};
use super::saves::{self, Orchard, RIPEN_TICKS};
use super::stories::{self, Story};
use crate::folder::disk::Call;
use crate::{Error, Session};

fn is_write(call: &Call<'_>) -> bool {
    !matches!(call, Call::Read)
}

/// Fails a run of `length` calls from each call on, and cuts the power when the story has ended.
fn fail_in_turn(story: &Story, kind: ErrorKind, suits: fn(&Call<'_>) -> bool, length: usize) {
    // The quick runs are three calls long, so they still fail every call.
    for first in (0..).step_by(if super::is_thorough() { 1 } else { 2 }) {
        println!("{}: {length} of {kind:?} from call {first}", story.name);
        let disk = story.disk(first as u64);
        let calls = first..first + length;
        disk.drive().set_fault(Some(Fault { calls, kind, suits }));
        if let Err(error) = (story.tell)(&disk) {
            assert!(disk.drive().failures > 0, "{error}");
            disk.drive().set_fault(None);
            (story.tell)(&disk).unwrap();
        }
        disk.drive().set_fault(None);
        if disk.drive().failures == 0 {
            assert!(first > 5, "the story makes no such calls");
            return println!("{}: {first} runs of {kind:?} in all", story.name);
        }
        disk.drive().cut_power("the end", 1);
        story.check_cut(&disk.drive().cuts[0]);
        if super::is_thorough() {
            assert_eq!((story.check)(&disk.save(), &story.end), Some(story.end));
        }
    }
}

fn fail_every_call(story: &Story) {
    fail_in_turn(story, ErrorKind::StorageFull, is_write, 3);
    if super::is_thorough() {
        fail_in_turn(story, ErrorKind::StorageFull, is_write, 40);
        for length in [1, 2, 5, 40] {
            fail_in_turn(story, ErrorKind::Other, |_| true, length);
        }
    }
}

#[test]
fn while_creating_committing_sealing_and_backing_up() {
    fail_every_call(&stories::playing());
}

#[test]
fn while_healing_the_journal() {
    fail_every_call(&stories::healing_the_journal());
}

#[test]
fn while_rebuilding_sled() {
    fail_every_call(&stories::healing_sled());
}

#[test]
fn while_migrating() {
    fail_every_call(&stories::migrating());
}

#[test]
fn while_importing() {
    fail_every_call(&stories::importing());
}

#[test]
fn closing_succeeds_with_a_notice_if_all_is_acknowledged_and_only_sled_fails() {
    let disk = FaultyDisk::holding(&saves::Files::new(), 0);
    let mut game = Session::<Orchard>::create(disk.save(), saves::SEED, RIPEN_TICKS).unwrap();
    for _ in 0..3 {
        saves::play(&mut game, 2);
        game.flush().unwrap();
    }
    disk.drive().set_fault(Some(Fault {
        calls: 0..usize::MAX,
        kind: ErrorKind::Other,
        suits: |call| matches!(call, Call::SledWrite | Call::SledSync),
    }));
    let (end, status) = (game.end(), game.close().unwrap());
    assert_eq!((status.acknowledged, status.failure), (end, None));
    let is_told = |it: &crate::Notice| it.to_string().starts_with("All play is saved");
    assert!(status.notices.iter().any(is_told), "{:?}", status.notices);

    disk.drive().set_fault(None);
    assert_eq!(saves::audit(disk.save()).findings, []);
    assert_eq!(Session::<Orchard>::open(disk.save()).unwrap().end(), end);
}

#[test]
fn closing_outlives_a_run_of_failures_with_steps_still_to_save() {
    let disk = FaultyDisk::holding(&saves::Files::new(), 0);
    let mut game = Session::<Orchard>::create(disk.save(), saves::SEED, RIPEN_TICKS).unwrap();
    disk.drive().set_fault(Some(Fault {
        calls: 0..8,
        kind: ErrorKind::Other,
        suits: |call| matches!(call, Call::Sync),
    }));
    saves::play(&mut game, 2);
    let (end, status) = (game.end(), game.close().unwrap());
    assert_eq!((status.acknowledged, disk.drive().failures), (end, 8));
    disk.drive().set_fault(None);
    assert_eq!(Session::<Orchard>::open(disk.save()).unwrap().end(), end);
}

#[test]
fn a_passing_not_found_never_leads_to_a_new_game_or_an_older_one() {
    let story = stories::migrating();
    let is_read = |call: &Call<'_>| matches!(call, Call::Read);
    for (first, length) in (0..24).flat_map(|first| [(first, 1), (first, 6), (first, 1_000)]) {
        let disk = story.disk(0);
        disk.drive().set_fault(Some(Fault {
            calls: first..first + length,
            kind: ErrorKind::NotFound,
            suits: is_read,
        }));
        let other_seed = sunstone_engine::Seed(99);
        if let Ok(game) = Session::<Orchard>::open_or_create(disk.save(), other_seed, RIPEN_TICKS) {
            assert_eq!(game.end(), story.acknowledged, "{length} from call {first}");
        }
        disk.drive().set_fault(None);
        let game = Session::<Orchard>::open(disk.save()).unwrap();
        assert_eq!(game.end(), story.acknowledged, "{length} from call {first}");
    }
}

#[test]
fn a_blocked_rename_is_tried_again_and_then_named_with_the_old_data_whole() {
    let story = stories::migrating();
    let open_with = |calls| {
        let disk = story.disk(0);
        disk.drive().set_fault(Some(Fault {
            calls,
            kind: ErrorKind::PermissionDenied,
            suits: |call| matches!(call, Call::Rename { .. }),
        }));
        (
            Session::<Orchard>::open(disk.save()).map(|game| game.end()),
            disk,
        )
    };
    let (opened, disk) = open_with(0..3);
    assert_eq!(
        (opened.unwrap(), disk.drive().failures),
        (story.acknowledged, 3)
    );

    let (opened, disk) = open_with(0..usize::MAX);
    let error = opened.unwrap_err();
    assert!(matches!(error, Error::Io { .. }) && error.to_string().contains("virus scanner"));
    let ours = |(path, _): &(std::path::PathBuf, _)| !path.starts_with("save/sled");
    let [before, after] =
        [story.before.clone(), disk.files()].map(|it| it.into_iter().filter(ours));
    assert!(before.eq(after));
}
