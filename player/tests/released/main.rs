//! Uses every path that the release at 765d509 documents. Change nothing in it.

mod games;
mod tally;

use std::path::Path;

use sunstone::{Canvas, Display, Draw};
use sunstone_core::{Cause, Digest, Edition, Fault, InvalidTime, Record, Seed, Tick, View};
use sunstone_store::{
    Archive, Arrival, Audit, Bookmark, Crash, Divergence, Entry, Error, Finding, FindingKind,
    Import, Inspection, Mark, Moment, Notice, Origin, RECENT_TICKS, Reason, Receipt, Recovery,
    Remedy, Replay, Rules, SaveStatus, Session, is_save_folder, migrate, schema_listing,
};

use self::tally::Tally;

#[test]
fn a_program_of_an_earlier_release_works() {
    main().unwrap();
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let home = tempfile::tempdir()?;
    let (save, bundle) = (home.path().join("save"), home.path().join("save.sunlog"));
    let end = play(&save, &bundle)?;
    read(&Archive::open(&save)?, end)?;
    read_report(&Archive::from_bundle(std::fs::read(&bundle)?)?)?;
    maintain(&save, &home.path().join("fork"))?;
    assert!(schema_listing::<Tally>()?.starts_with("tally, schema 1"));
    assert!(
        "soon"
            .parse::<Tick>()
            .is_err_and(|it: InvalidTime| !it.to_string().is_empty())
    );
    games::check()?;
    println!("the released API works");
    Ok(())
}

fn play(save: &Path, bundle: &Path) -> Result<Mark, Error> {
    Session::<Tally>::create(save, Seed(7), 2)?.close()?;
    drop(Session::<Tally>::open(save)?);
    let mut game = Session::<Tally>::open_or_create(save, Seed(7), 2)?;
    let committed = game.subscribe();
    assert_eq!(game.send(0)?[0].refusal.as_deref(), Some("nothing"));
    game.send(3)?;
    game.advance_to(game.now().after(RECENT_TICKS))?;
    game.retune(4)?;
    game.bookmark("Here")?;
    game.flush()?;
    let Entry {
        seq: 1, step, end, ..
    } = committed.recv().unwrap()
    else {
        panic!()
    };
    assert!(matches!(step.cause, Cause::Input(0)) && end.records == 1 + step.record_count());
    assert_eq!(
        (*game.view().state.live(), game.recent().len()),
        ((6, None), 1)
    );

    let Err(Error::Fault(Fault { problem, .. })) = game.send(13) else {
        panic!()
    };
    assert_eq!(game.crash().map(|it| &it.problem), Some(&problem));
    let mut report = game.archive()?;
    report.attach("note", b"unlucky".to_vec());
    report.export(bundle)?;
    let SaveStatus {
        acknowledged,
        through,
        failure,
        notices,
        ..
    } = game.status();
    assert!(failure.is_none() && notices == Vec::<Notice>::new() && through == game.now());
    assert_eq!(acknowledged, game.end());
    Ok(game.into_archive()?.end())
}

fn read(log: &Archive, end: Mark) -> Result<(), Error> {
    let Mark {
        schema: 1,
        rules: 1,
        head,
        ..
    } = end
    else {
        panic!()
    };
    assert_eq!(
        (log.game(), log.seed(), Digest::as_bytes(&head).len()),
        ("tally", Seed(7), 32)
    );
    assert!(log.saved_at().is_some() && !log.is_in_use() && log.origin() == Origin::default());
    assert!(matches!(log.bookmarks(), [Bookmark { label, .. }] if label == "Here"));
    let replay: Replay<'_, Tally> = log.replay()?;
    assert_eq!(*replay.genesis_state().live(), (0, None));
    assert_eq!(replay.steps_after(end).count(), 0);
    let last = replay.steps().last().unwrap()?.step;
    assert!(matches!(
        last.records().next(),
        Some(Record::Upgrade(Edition { rules: 1, .. }))
    ));
    let (state, _steps) = replay.resume_by(log.through());
    assert_eq!(state, replay.state_at(log.through())?);
    assert!(replay.verify()?.is_none() && replay.verify_with(Rules::Latest, |_| {})?.is_none());

    let moment: Moment<Tally> = replay.moment(log.through())?;
    let trimmed = replay.trim(log.through())?;
    assert_eq!(
        trimmed
            .replay::<Tally>()?
            .moment(moment.tick)?
            .state_hash()?,
        moment.state_hash()?
    );
    let (mut canvas, mut display) = (Canvas::default(), Display::default());
    (display.reduced_flicker, display.reduced_shake) = (true, true);
    display.keys.insert("add".to_owned(), "Q".to_owned());
    let view = View::new(&moment.state, &(), moment.tick);
    Tally::draw(view, &moment.recent, &display, &mut (), &mut canvas);
    assert_eq!(
        (canvas.size(), canvas.rgba()[0]),
        ((Canvas::WIDTH, Canvas::HEIGHT), 6)
    );
    assert!(display.key("add", "A") == "Q" && canvas.to_png().is_ok());
    Ok(())
}

fn read_report(report: &Archive) -> Result<(), Error> {
    let crash: &Crash = report.crash().unwrap();
    assert!(!crash.is_of_a_timer() && crash.input::<Tally>()? == Some(13));
    assert_eq!(report.attachment("note"), Some(&b"unlucky"[..]));
    let Some(Divergence {
        reason, recorded, ..
    }) = report.replay::<Tally>()?.verify()?
    else {
        panic!()
    };
    assert!(matches!(reason, Reason::Fault(_)) && recorded == Some(Record::Input(13)));
    report.write_bundle(Vec::new())
}

fn maintain(save: &Path, fork: &Path) -> Result<(), Error> {
    let log = Archive::open(save)?;
    let early = log.until(Tick(0))?;
    early.replay::<Tally>()?.save_as(fork)?;
    assert!(is_save_folder(fork) && log.last_shared(&early)? == early.end());
    let Import { arrival, .. } = log.replay::<Tally>()?.import(fork)?;
    assert_eq!(arrival, Arrival::FastForwarded);
    let Receipt {
        from,
        to,
        backup: None,
        ..
    } = migrate::<Tally>(fork)?
    else {
        panic!()
    };
    assert!(from == to && log.replay::<Tally>()?.plan_migration()?.stored_agrees == Some(true));

    std::fs::write(fork.join("head"), "garbled").unwrap();
    let inspection = Inspection::open(fork)?;
    assert_eq!(
        (inspection.game(), inspection.records()),
        (Some("tally"), to.records)
    );
    let Audit { findings, .. } = inspection.audit::<Tally>(|_| {})?;
    assert!(matches!(
        findings[..],
        [Finding {
            kind: FindingKind::Head,
            remedy: Remedy::Play,
            ..
        }]
    ));
    let Recovery { archive, lost, .. } = inspection.repair::<Tally>(|_| {})?;
    assert!(archive.end() == to && lost.is_empty());
    assert!(Archive::open(fork.join("absent")).is_err_and(|it| !it.is_damage()));
    Ok(())
}
