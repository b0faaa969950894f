//! The server replays what it is sent, keeps it whatever comes of that, and outlives any rules.

use sunstone_engine::{Cause, Edition, Seed, Tick};
use sunstone_mine::Mine;
use sunstone_store::{Archive, Recording, Session};
use sunstone_sync::api::Finding;
use sunstone_sync::{Credentials, Outcome, Remote};

use crate::device::{Device, LARGE, files_within, write_page};
use crate::diary::{Diary, Input};
use crate::eventually;
use crate::servers::{Server, client, verdicts};

/// Makes a save of so many large pages, with right checksums, in which `change` has been at the page with that index.
fn forge(
    device: &Device,
    save: &str,
    (pages, at): (usize, usize),
    change: impl Fn(&mut sunstone_engine::Step<Diary>),
) {
    let mut session = Session::<Diary>::in_memory(Seed(1), ()).unwrap();
    (0..pages).for_each(|_| _ = write_page(&mut session, LARGE));
    let (honest, mut forged) = (
        session.into_archive().unwrap(),
        Recording::new(Seed(1), &Edition::<Diary>::new(1, ())).unwrap(),
    );
    for (index, mut entry) in honest
        .replay::<Diary>()
        .unwrap()
        .steps()
        .map(Result::unwrap)
        .enumerate()
    {
        if index == at {
            change(&mut entry.step);
        }
        forged.push(&entry.step).unwrap();
    }
    forged
        .finish(honest.through())
        .unwrap()
        .replay::<Diary>()
        .unwrap()
        .save_as(device.path(save))
        .unwrap();
}

fn only_verdict(credentials: &Credentials) -> (Finding, Option<Tick>, u64) {
    let all = verdicts(credentials);
    assert_eq!(all.len(), 1, "{all:?}");
    (all[0].verdict, all[0].tick, all[0].records)
}

#[test]
fn a_forged_event_with_right_checksums_is_kept_and_marked_at_its_tick() {
    let server = Server::with_a_folder("");
    let ((credentials, remote), device) = (server.new_remote(), Device::new());
    // It lies past the segments of a first turn.
    forge(&device, "forged", (42, 38), |step| {
        step.events = vec![1_000_000]
    });
    assert_eq!(device.sync(&remote), [Outcome::Pushed]);
    assert_eq!(
        (only_verdict(&credentials), verdicts(&credentials)[0].seq),
        ((Finding::Failed, Some(Tick(39 * 60)), 85), Some(78))
    );
    // Honest play on top of it does not wash it.
    device.play("forged", &[9]).sync(&remote);
    assert_eq!(
        only_verdict(&credentials),
        (Finding::Failed, Some(Tick(39 * 60)), 87)
    );
    let other = Device::new();
    other.sync(&remote);
    assert_eq!(other.pages("forged"), device.pages("forged"));
    let staff = server.data.staff_token("Ada");
    let seen = server
        .ask(
            &format!(
                "GET /v1/staff/accounts/{}/verdicts",
                credentials.account().unwrap()
            ),
            &staff,
            b"",
        )
        .json();
    assert_eq!(
        (&seen[0]["verdict"], &seen[0]["tick"]),
        (&"failed".into(), &2340.into())
    );
}

#[test]
fn each_push_is_replayed_on_from_the_last_and_one_verdict_stays() {
    let server = Server::with_a_folder("");
    let ((credentials, remote), device) = (server.new_remote(), Device::new());
    device.play("home", &[LARGE; 5]).sync(&remote);
    assert_eq!(only_verdict(&credentials), (Finding::Verified, None, 11));
    let mut session = device.open("home");
    device.saves.push(&remote, &device.path("home")).unwrap();
    verdicts(&credentials);
    // Replaying from the start would need these.
    files_within(server.folder())
        .iter()
        .filter(|it| it.extension().is_some_and(|it| it == "segment"))
        .for_each(|it| std::fs::write(it, "").unwrap());
    for records in [13, 15] {
        write_page(&mut session, 9);
        session.flush().unwrap();
        device.saves.push(&remote, &device.path("home")).unwrap();
        assert_eq!(
            only_verdict(&credentials),
            (Finding::Verified, None, records)
        );
    }
    let stored = || {
        files_within(server.folder())
            .iter()
            .filter(|it| it.to_string_lossy().ends_with(".verdict"))
            .count()
    };
    eventually("the earlier verdicts are gone", || {
        (stored() == 1).then_some(())
    });
}

#[test]
fn rules_that_panic_or_never_end_or_take_all_memory_cost_only_their_own_verdict() {
    let server = Server::with_a_folder("--verify-seconds 1 --verify-megabytes 100 --verifiers 1");
    let cases = [
        (Input::Panic, Finding::Failed, "the diary is on fire"),
        (Input::Spin, Finding::OverBudget, "more than 1 s"),
        (Input::Hoard, Finding::OverBudget, "more than 100 MB"),
        (Input::Abort, Finding::OverBudget, "ended their process"),
        (
            Input::Write {
                page: 0,
                noise: String::new(),
            },
            Finding::Verified,
            "",
        ),
    ];
    for (input, finding, words) in cases {
        let ((credentials, remote), device) = (server.new_remote(), Device::new());
        forge(&device, "odd", (2, 1), |step| {
            step.cause = Cause::Input(input.clone())
        });
        device.sync(&remote);
        let verdict = verdicts(&credentials).remove(0);
        assert!(
            verdict.verdict == finding
                && verdict.problem.clone().unwrap_or_default().contains(words),
            "{verdict:?}"
        );
        assert_eq!(Device::new().sync(&remote), [Outcome::Created]);
    }
}

#[test]
fn a_save_of_another_game_or_a_newer_build_is_marked_and_kept() {
    let server = Server::with_a_folder("");
    let ((credentials, remote), device) = (server.new_remote(), Device::new());
    Session::<Mine>::create(device.path("mine"), Seed(1), Default::default())
        .unwrap()
        .close()
        .unwrap();
    let log = Recording::new(Seed(1), &Edition::<Diary>::new(2, ()))
        .unwrap()
        .finish(Tick(0))
        .unwrap();
    put_whole(&remote, &log);
    let report = device.saves.sync(&remote).unwrap();
    assert!(
        format!("{:#}", report.failures[0]).contains("rules version 2, and this build has 1"),
        "{report:?}"
    );
    assert_eq!((report.saves.len(), device.folders().len()), (1, 1));
    let mut problems: Vec<_> = verdicts(&credentials)
        .into_iter()
        .filter(|it| it.verdict == Finding::Unsupported)
        .filter_map(|it| it.problem)
        .collect();
    problems.sort();
    assert!(
        problems[0].contains("rules version 2") && problems[1].contains("no game called \"mine\""),
        "{problems:?}"
    );
}

/// Pushes a log of one segment as a build that could play it would.
fn put_whole(remote: &Remote, log: &Archive) {
    use sunstone_sync::id::Id;
    use sunstone_sync::keys::{Key, Name, SegmentName, TipKind};
    use sunstone_sync::push::{Details, Header, Push};
    let segment = log
        .cut_after(Default::default())
        .unwrap()
        .segments
        .remove(0);
    let name = SegmentName::of(&segment);
    let details = Details {
        game: log.game().to_owned(),
        name: Default::default(),
        annotations: Default::default(),
        folder: "newer".to_owned(),
        device_name: String::new(),
    };
    let header = Header {
        kind: TipKind::Full,
        device: 1,
        link: name.end.0,
        tip: log.tip(),
        pushed_at: 0,
        is_playing: false,
        details: Some(details),
    };
    let (tip, bytes) = Push {
        header,
        piece: None,
    }
    .encode()
    .unwrap();
    remote
        .objects()
        .put(
            &Key {
                save: Id(7),
                name: Name::Segment(name),
            },
            segment.frame(),
        )
        .unwrap();
    remote
        .objects()
        .put(
            &Key {
                save: Id(7),
                name: Name::Tip(tip),
            },
            &bytes,
        )
        .unwrap();
}

#[test]
fn what_one_server_left_unverified_another_finds() {
    let idle = Server::with_a_folder("--verifiers 0");
    let ((credentials, remote), device) = (idle.new_remote(), Device::new());
    device.play("home", &[9]).sync(&remote);
    assert_eq!(
        client(&credentials).verdicts().unwrap()[0].verdict,
        Finding::Pending
    );
    let _sweeper = Server::on(&idle.data, "");
    assert_eq!(only_verdict(&credentials), (Finding::Verified, None, 3));
}
