//! What every kind of remote must do: a folder, a server with a folder, and a server with a bucket.

use std::fs;
use std::path::{Path, PathBuf};

use sunstone_engine::Tick;
use sunstone_store::{Archive, Inspection};
use sunstone_sync::Outcome::*;
use sunstone_sync::Remote;
use sunstone_sync::keys::Name;
use tempfile::TempDir;

use crate::device::{Device, LARGE, copy_folder, files_within, write_page};
use crate::diary::Diary;
use crate::rig::Rig;
use crate::servers::{Minio, Server};

fn assert_sound(save: &Path) {
    assert_eq!(
        Inspection::open(save)
            .unwrap()
            .audit::<Diary>(|_| {})
            .unwrap()
            .findings,
        []
    );
}

fn play_goes_back_and_forth_and_only_new_steps_are_sent(rig: &Rig) {
    let (a, b, remote) = rig.shared();
    assert_eq!(
        (b.pages("home"), b.sync(remote), a.sync(remote)),
        (a.pages("home"), vec![UpToDate], vec![UpToDate])
    );
    rig.traffic();
    assert_eq!(a.play("home", &[50]).sync(remote), [Pushed]);
    assert!(rig.traffic()[1] < 500);
    assert_eq!(b.sync(remote), [FastForwarded]);
    assert_eq!(
        (b.play("home", &[LARGE; 5]).sync(remote), a.sync(remote)),
        (vec![Pushed], vec![FastForwarded])
    );
    let [here, there] = [a, b].map(|it| Archive::open(it.path("home")).unwrap());
    assert_eq!(
        (here.end(), here.through(), a.pages("home").len()),
        (there.end(), there.through(), 15)
    );
    assert_sound(&a.path("home"));
}

fn a_sync_with_nothing_to_do_is_one_request_and_reads_no_log(rig: &Rig) {
    (0..4).for_each(|it| _ = rig.a.play(&it.to_string(), &[9]));
    assert_eq!(rig.a.sync(&rig.remote), [Pushed; 4]);
    // The same size and time, but bytes that no reader would take.
    for file in files_within(&rig.a.path(""))
        .iter()
        .filter(|it| it.to_string_lossy().contains("/journal/"))
    {
        let was = fs::metadata(file).unwrap();
        fs::write(file, vec![0; was.len() as usize]).unwrap();
        fs::File::options()
            .write(true)
            .open(file)
            .unwrap()
            .set_modified(was.modified().unwrap())
            .unwrap();
    }
    (0..4).for_each(|it| fs::remove_dir_all(rig.a.path(&format!("{it}/sled"))).unwrap());
    rig.traffic();
    assert_eq!(
        (rig.a.sync(&rig.remote), rig.traffic()),
        (vec![UpToDate; 4], [1, 0])
    );
    assert!(
        rig.a
            .saves
            .check(&rig.remote)
            .unwrap()
            .saves
            .iter()
            .all(|it| it.outcome == Healed)
    );
}

fn two_games_played_apart_are_both_kept_once_and_one_can_be_deleted(rig: &Rig) {
    let (a, b, remote) = rig.shared();
    let parted = Archive::open(a.path("home")).unwrap().end();
    a.play("home", &[9]).sync(remote);
    let report = b.play("home", &[LARGE; 4]).saves.sync(remote).unwrap();
    let [ours, theirs] = &report.saves[..] else {
        panic!("{report:?}")
    };
    assert_eq!(
        (ours.outcome, theirs.outcome, &theirs.parted),
        (Pushed, KeptBoth, &Some((b.path("home"), parted)))
    );
    assert_eq!(
        (crate::device::pages(&theirs.folder), a.sync(remote)),
        (a.pages("home"), vec![UpToDate, KeptBoth])
    );
    assert_eq!(
        (a.play("home", &[9]).sync(remote), b.sync(remote)),
        (vec![Pushed, UpToDate], vec![UpToDate, FastForwarded])
    );
    assert_eq!(rig.restored(), [a.pages("home"), b.pages("home")]);
    // Play on one branch is nothing to a game that is open on the other.
    a.play("home", &[9]).sync(remote);
    let open = b.open("home");
    assert!(
        b.saves
            .push(remote, &b.path("home"))
            .unwrap()
            .saves
            .iter()
            .all(|it| !it.is_behind)
    );
    open.close().unwrap();
    [b, a].iter().for_each(|it| _ = it.sync(remote));
    b.delete("home");
    assert_eq!(
        (b.sync(remote), a.sync(remote)),
        (vec![UpToDate, Deleted], vec![UpToDate, Deleted])
    );
    assert_eq!(rig.restored(), [a.pages("home")]);
}

fn games_of_one_seed_and_forks_and_copies_are_saves_of_their_own(rig: &Rig) {
    let (a, b, remote) = rig.shared();
    copy_folder(&a.path("home"), &a.path("a copy"));
    let log = Archive::open(a.path("home"))
        .unwrap()
        .until(Tick(120))
        .unwrap();
    log.replay::<Diary>()
        .unwrap()
        .save_as(a.path("fork"))
        .unwrap();
    a.play("new", &[]).sync(remote);
    assert_eq!(
        b.play("new", &[]).sync(remote),
        [Created, Created, UpToDate, Pushed, Created]
    );
    assert_eq!(
        (a.play("home", &[9]).sync(remote).len(), b.sync(remote)),
        (
            5,
            vec![UpToDate, UpToDate, FastForwarded, UpToDate, UpToDate]
        )
    );
    // A folder that is moved is still the same save.
    fs::rename(a.path("home"), a.path("moved")).unwrap();
    assert_eq!(a.sync(remote), [UpToDate; 5]);
}

fn names_and_bookmarks_travel_and_are_never_a_key_or_a_path(rig: &Rig) {
    let (a, b, remote) = rig.shared();
    let name = "../<b>鉱山</b> \"x\" %2e";
    fs::write(a.path("home/name.txt"), name).unwrap();
    for (device, label) in [(a, "first"), (b, "second")] {
        device.open("home").bookmark(label).unwrap();
    }
    [a, b, a].iter().for_each(|it| _ = it.sync(remote));
    for device in [a, b] {
        let log = Archive::open(device.path("home")).unwrap();
        assert_eq!(
            Vec::from_iter(log.bookmarks().iter().map(|it| it.label.as_str())),
            ["first", "second"]
        );
        assert_eq!(
            fs::read_to_string(device.path("home/name.txt")).unwrap(),
            name
        );
    }
    // The later name counts, whatever the alphabet says.
    fs::write(b.path("home/name.txt"), "!").unwrap();
    [b, a].iter().for_each(|it| _ = it.sync(remote));
    assert_eq!(fs::read_to_string(a.path("home/name.txt")).unwrap(), "!");
    a.play("CON. <a>", &[9]).sync(remote);
    assert_eq!(
        (b.sync(remote).len(), b.pages("save")),
        (2, a.pages("CON. <a>"))
    );
}

fn a_deleted_save_goes_to_the_trash_elsewhere_unless_it_was_played_since(rig: &Rig) {
    let (a, b, remote) = rig.shared();
    a.play("home", &[LARGE; 4]).sync(remote);
    let trashed = a.delete("home");
    // The other device has only its beginning.
    assert_eq!(
        (a.sync(remote), b.sync(remote), b.has("home")),
        (vec![Deleted], vec![Deleted], false)
    );
    assert!(a.sync(remote).is_empty() && b.sync(remote).is_empty() && rig.restored().is_empty());
    fs::rename(trashed, a.path("home")).unwrap();
    assert_eq!(
        (a.sync(remote), b.sync(remote)),
        (vec![Pushed], vec![Created])
    );

    a.delete("home");
    a.sync(remote);
    assert_eq!(
        (b.play("home", &[9]).sync(remote), a.sync(remote)),
        (vec![Pushed], vec![Created])
    );
    assert_eq!(a.pages("home"), b.pages("home"));
}

fn a_deleted_save_leaves_the_remote_when_it_leaves_the_trash(rig: &Rig) {
    let (a, _, remote) = rig.shared();
    let trashed = a.delete("home");
    a.sync(remote);
    a.sync(remote);
    assert_eq!(rig.keys().len(), 5);
    fs::remove_dir_all(trashed).unwrap();
    a.sync(remote);
    assert!(matches!(&rig.keys()[..], [only] if only.to_string().ends_with(".deleted")));
    assert_eq!(rig.b.sync(remote), [Deleted]);
}

fn a_save_that_is_lost_or_put_back_or_has_lost_both_copies_is_made_whole(rig: &Rig) {
    let (a, _, remote) = rig.shared();
    let old = a.home.path().join("old");
    copy_folder(&a.path("home"), &old);
    let whole = a.play("home", &[LARGE; 4]).pages("home");
    a.sync(remote);
    fs::remove_dir_all(a.path("home")).unwrap();
    fs::rename(old, a.path("home")).unwrap();
    assert_eq!(
        (a.sync(remote), a.pages("home")),
        (vec![FastForwarded], whole.clone())
    );
    fs::remove_dir_all(a.path("home")).unwrap();
    assert_eq!(
        (a.sync(remote), a.pages("home")),
        (vec![Created], whole.clone())
    );

    let ruin = |parts: &[&str]| {
        for path in parts
            .iter()
            .chain(&["sled", "backups"])
            .map(|it| a.path("home").join(it))
            .filter(|it| it.exists())
        {
            fs::remove_file(&path)
                .or_else(|_| fs::remove_dir_all(path))
                .unwrap();
        }
    };
    ruin(&["journal"]);
    assert_eq!((a.sync(remote), a.pages("home")), (vec![Healed], whole));
    // Play that the remote never had is kept too.
    let whole = a.play("home", &[9]).pages("home");
    ruin(&["journal/000000000001.segment"]);
    assert_eq!(
        (a.sync(remote), a.pages("home")),
        (vec![Healed], whole.clone())
    );
    assert_sound(&a.path("home"));

    a.play("home", &[9]);
    ruin(&["journal"]);
    let report = a.saves.sync(remote).unwrap();
    assert!(
        format!("{:#}", report.failures[0]).contains("its copy is put beside this one"),
        "{report:?}"
    );
    assert_eq!(a.pages("home-2"), whole);
    a.delete("home");
    assert_eq!(a.sync(remote), [UpToDate]);
}

fn a_save_heals_the_remote(rig: &Rig) {
    let (a, b, remote) = rig.shared();
    a.play("home", &[9]).sync(remote);
    b.sync(remote);
    for index in 0..rig.keys().len() {
        let lost = rig.keys()[index];
        remote.objects().remove(&[lost]).unwrap();
        a.saves.sync(remote).unwrap();
        a.saves.sync(remote).unwrap();
        assert_eq!(rig.restored(), [a.pages("home")], "{lost}");
        a.play("home", &[9]).sync(remote);
    }
    let Some(folder) = &rig.files else { return };
    for part in ["/segments/", "/tips/"] {
        let is_it = |it: &PathBuf| {
            it.to_string_lossy().contains(part) && !it.to_string_lossy().ends_with(".verdict")
        };
        for file in files_within(folder).into_iter().filter(is_it) {
            let mut bytes = fs::read(&file).unwrap();
            bytes[30] ^= 1;
            fs::write(file, bytes).unwrap();
        }
        let fresh = Device::new();
        let report = fresh.saves.sync(remote).unwrap();
        assert!(
            format!("{:#}", report.failures[0]).contains("does not match its checksum")
                && !fresh.has("home"),
            "{report:?}"
        );
        assert_eq!(
            (a.sync(remote), rig.restored()),
            (vec![Pushed], vec![a.pages("home")])
        );
    }
}

fn what_has_half_arrived_is_taken_as_far_as_it_is_whole_and_the_rest_later(rig: &Rig) {
    let (a, b, remote) = rig.shared();
    let mut stages = Vec::new();
    for sizes in [&[9][..], &[9], &[LARGE; 4]] {
        let before = rig.keys();
        a.play("home", sizes).sync(remote);
        stages.push(Vec::from_iter(
            rig.keys().into_iter().filter(|it| !before.contains(it)),
        ));
    }
    let late = [
        stages[1][0],
        *stages[2]
            .iter()
            .find(|it| matches!(it.name, Name::Segment(_)))
            .unwrap(),
    ];
    let bytes = late.map(|it| remote.objects().get(&it).unwrap().unwrap());
    remote.objects().remove(&late).unwrap();
    let report = b.saves.sync(remote).unwrap();
    assert_eq!(
        (
            report.failures.len(),
            report.waiting.len(),
            b.pages("home").len()
        ),
        (0, 1, 10)
    );
    assert!(report.waiting[0].contains("\"home\""));
    late.iter()
        .zip(&bytes)
        .for_each(|(key, bytes)| remote.objects().put(key, bytes).unwrap());
    assert_eq!(
        (b.sync(remote), b.pages("home")),
        (vec![FastForwarded], a.pages("home"))
    );
}

fn an_open_game_is_pushed_in_one_request_and_warns_the_other_device_and_old_tips_go(rig: &Rig) {
    let (a, b, remote) = rig.shared();
    let (mut session, mut requests) = (a.open("home"), Vec::new());
    for _ in 0..24 {
        write_page(&mut session, LARGE / 2);
        session.flush().unwrap();
        rig.traffic();
        assert_eq!(
            a.saves.push(remote, &a.path("home")).unwrap().saves[0].outcome,
            Pushed
        );
        requests.push(rig.traffic()[0]);
    }
    assert_eq!(
        requests.iter().filter(|it| **it == 1).count(),
        20,
        "{requests:?}"
    );
    assert!(
        rig.keys()
            .iter()
            .filter(|it| matches!(it.name, Name::Tip(_)))
            .count()
            <= 16
    );
    let is_warned = || {
        b.saves
            .status(remote, &b.path("home"))
            .elsewhere
            .is_some_and(|it| it.was_playing_a_moment_ago())
    };

    let open_here_too = b.open("home");
    assert!(b.saves.push(remote, &b.path("home")).unwrap().saves[0].is_behind && is_warned());
    assert_eq!(b.pages("home").len(), 9);
    open_here_too.close().unwrap();
    assert_eq!((b.sync(remote), is_warned()), (vec![FastForwarded], true));
    session.close().unwrap();
    a.saves.push(remote, &a.path("home")).unwrap();
    assert_eq!(
        (b.sync(remote), is_warned(), b.pages("home")),
        (vec![UpToDate], false, a.pages("home"))
    );
    assert!(b.saves.status(remote, &b.path("home")).is_current);
    assert!(
        !b.play("home", &[9])
            .saves
            .status(remote, &b.path("home"))
            .is_current
    );
}

fn a_whole_machine_that_is_cloned_loses_neither_game(rig: &Rig) {
    let (a, clone, remote) = (&rig.a, &rig.b, &rig.remote);
    a.play("home", &[9]).sync(remote);
    copy_folder(a.home.path(), clone.home.path());
    for _ in 0..3 {
        a.play("home", &[LARGE; 3]).sync(remote);
        clone.play("home", &[LARGE; 2]).sync(remote);
    }
    assert_eq!(rig.restored(), [a.pages("home"), clone.pages("home")]);
}

macro_rules! suite {
    ($($case:ident,)*) => {
        mod on_a_folder {
            use super::*;
            $(#[test]
            fn $case() {
                let folder = TempDir::new().unwrap();
                super::$case(&Rig::new(Remote::new_folder(&folder, "saves").unwrap(), Some(folder.path().to_owned())));
            })*
        }

        mod on_a_server {
            use super::*;
            $(#[test]
            fn $case() {
                super::$case(&Rig::on(&Server::with_a_folder("")));
            })*
        }

        #[test]
        #[ignore = "needs a bucket"]
        fn on_a_server_with_a_bucket() {
            let minio = Minio::new();
            let server = Server::on(&minio.data("suite"), "");
            $($case(&Rig::on(&server));)*
        }
    };
}

suite! {
    play_goes_back_and_forth_and_only_new_steps_are_sent,
    a_sync_with_nothing_to_do_is_one_request_and_reads_no_log,
    two_games_played_apart_are_both_kept_once_and_one_can_be_deleted,
    games_of_one_seed_and_forks_and_copies_are_saves_of_their_own,
    names_and_bookmarks_travel_and_are_never_a_key_or_a_path,
    a_deleted_save_goes_to_the_trash_elsewhere_unless_it_was_played_since,
    a_deleted_save_leaves_the_remote_when_it_leaves_the_trash,
    a_save_that_is_lost_or_put_back_or_has_lost_both_copies_is_made_whole,
    a_save_heals_the_remote,
    what_has_half_arrived_is_taken_as_far_as_it_is_whole_and_the_rest_later,
    an_open_game_is_pushed_in_one_request_and_warns_the_other_device_and_old_tips_go,
    a_whole_machine_that_is_cloned_loses_neither_game,
}
