//! Forks and imports: no step of either side is ever dropped.

use std::path::Path;

use sunstone_engine::{Seed, Tick};
use sunstone_store::{Archive, Arrival, Error, Import, Session};
use tempfile::TempDir;

use crate::orchard::Orchard;
use crate::saves::{self, LONG, files, play};

fn import(log: &Archive, folder: &Path) -> Import {
    let import = log.replay::<Orchard>().unwrap().import(folder).unwrap();
    assert_eq!(saves::audit(&import.save).findings, []);
    import
}

fn reach(save: impl AsRef<Path>) -> (sunstone_store::Mark, Tick) {
    let log = Archive::open(save).unwrap();
    (log.end(), log.through())
}

#[test]
fn a_fork_at_any_moment_is_the_save_as_it_was_and_plays_on_to_the_same_head() {
    let (folder, mut game) = saves::open_folder();
    play(&mut game, LONG);
    game.flush().unwrap();
    // The game is still open, as when a player goes back from within it.
    let whole = Archive::open(&folder).unwrap();
    let (entries, replay) = (
        whole.replay::<Orchard>().unwrap().steps(),
        whole.replay().unwrap(),
    );
    let entries: Vec<_> = entries.map(Result::unwrap).collect();
    for tick in [0, 1, 777, 30_000, whole.through().0].map(Tick) {
        let (branch, past) = (TempDir::new().unwrap(), whole.until(tick).unwrap());
        past.replay::<Orchard>().unwrap().save_as(&branch).unwrap();
        let mut again = Session::<Orchard>::open(&branch).unwrap();
        assert_eq!(
            (again.now(), again.view().state),
            (tick, &replay.state_at(tick).unwrap())
        );
        for step in entries
            .iter()
            .map(|it| &it.step)
            .filter(|it| it.tick > tick)
        {
            if let sunstone_engine::Cause::Input(plot) = step.cause {
                again.advance_to(step.tick).unwrap();
                again.send(plot).unwrap();
            }
        }
        again.advance_to(whole.through()).unwrap();
        let status = again.close().unwrap();
        assert_eq!((status.acknowledged, status.notices), (whole.end(), vec![]));
        let starts = |save| saves::segment_starts(&files(save));
        assert_eq!(starts(&branch), starts(&folder));
    }
    assert!(matches!(
        whole.until(Tick(u64::MAX)),
        Err(Error::PastTheEnd { .. })
    ));
    assert!(matches!(
        replay.save_as(&folder),
        Err(Error::AlreadyExists(_))
    ));
}

#[test]
fn an_import_creates_then_fast_forwards_and_never_goes_back() {
    let shelf = TempDir::new().unwrap();
    let save = shelf.path().join("new/save");
    let [short, long] = [40, LONG].map(saves::in_memory);
    let idle = short.until(Tick(short.through().0 - 1)).unwrap();
    for (log, arrival, holds) in [
        (&idle, Arrival::Created, &idle),
        (&short, Arrival::FastForwarded, &short),
        (&short, Arrival::AlreadyThere, &short),
        (&long, Arrival::FastForwarded, &long),
        (&short, Arrival::AlreadyThere, &long),
    ] {
        assert_eq!(import(log, &save).arrival, arrival);
        assert_eq!(reach(&save), (holds.end(), holds.through()));
    }
    let _playing = Session::<Orchard>::open(&save).unwrap();
    let refused = long.replay::<Orchard>().unwrap().import(&save);
    assert!(matches!(refused, Err(Error::InUse(_))));
}

#[test]
fn two_copies_played_apart_are_both_kept_and_the_parting_is_shown() {
    let shelf = TempDir::new().unwrap();
    let (save, together) = (shelf.path().join("save"), saves::in_memory(300));
    import(&together, &save);
    let mut here = Session::<Orchard>::open(&save).unwrap();
    here.send(200).unwrap();
    play(&mut here, 50);
    drop(here);
    let ours = files(&save);

    let [theirs, later] = [320, 400].map(saves::in_memory);
    let first = import(&theirs, &save);
    assert_eq!(
        (first.arrival, first.shared),
        (Arrival::KeptBoth, together.end())
    );
    assert_eq!(reach(&first.save).0, theirs.end());
    assert_eq!(import(&later, &save).save, first.save);
    assert_eq!(reach(&first.save).0, later.end());

    let stranger = Session::<Orchard>::in_memory(Seed(5), 1)
        .unwrap()
        .into_archive()
        .unwrap();
    let unrelated = import(&stranger, &save);
    assert_eq!(
        (unrelated.arrival, unrelated.shared.records),
        (Arrival::KeptBoth, 0)
    );
    assert!(files(&save) == ours);
    assert_eq!(std::fs::read_dir(&shelf).unwrap().count(), 3);
}
