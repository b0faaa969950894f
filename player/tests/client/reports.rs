//! F8, and the report that a panic writes.

use sunstone_app::KeyCode::*;
use sunstone_engine::{Record, View};
use sunstone_mine_client::play::actions;
use sunstone_plugin::report::{self, Report};
use sunstone_store::{Archive, Reason};

use super::fragile::{self, Fragile, IS_MENDED};
use super::*;

fn details(log: &Archive) -> Report {
    Report::read(log.attachment(report::DETAILS)).unwrap()
}

#[test]
fn f8_writes_one_bundle_whose_screenshot_is_the_frame_that_its_log_draws() {
    let mut player = Player::at_title();
    player.client.settings.reduced_flicker = true;
    player
        .client
        .settings
        .keys
        .bind(actions::TORCH, KeyQ, &[actions::ALL.to_vec()]);
    player
        .start_game("Secret name", "1")
        .hold(KeyS)
        .wait(40)
        .tap(&[F7])
        .wait(20);
    player
        .tap(&[F8])
        .wait(30)
        .type_in("It <b>fell</b> through")
        .look("report");
    assert_eq!((player.page(), player.now()), ("report", Tick(60)));
    player.tap(&[Enter]).look("reported");
    let [path] = &player.exports()[..] else {
        panic!()
    };
    assert!(player.told().contains(path.to_str().unwrap()));

    let log = Archive::open(path).unwrap();
    let report = details(&log);
    assert_eq!((log.end(), log.through()), (player.log().end(), Tick(60)));
    assert_eq!(
        (report.note.as_str(), report.page.as_str()),
        ("It <b>fell</b> through", "game")
    );
    assert!(report.build.starts_with(env!("CARGO_PKG_VERSION")));
    assert!(report.platform.contains(std::env::consts::ARCH));
    assert!(report.display.reduced_flicker && report.display.keys["torch"] == "Q");
    let marks: Vec<_> = log
        .bookmarks()
        .iter()
        .map(|it| (it.tick.0, it.label.as_str()))
        .collect();
    assert_eq!(marks, [(40, "Bookmark"), (60, report.note.as_str())]);

    let (moment, mut canvas) = (
        log.replay::<Mine>().unwrap().moment(Tick(60)).unwrap(),
        Canvas::default(),
    );
    let cache = Default::default();
    let view = View::new(&moment.state, &cache, moment.tick);
    <Mine as sunstone::Draw>::draw(
        view,
        &moment.recent,
        &report.display(),
        &mut Default::default(),
        &mut canvas,
    );
    assert!(log.attachment(report::SCREENSHOT).unwrap() == canvas.to_png().unwrap());
}

#[test]
fn a_report_has_no_folder_and_no_name_in_it_even_from_behind_a_dialog_that_shows_one() {
    let mut player = Player::at_title();
    let home = directories::BaseDirs::new()
        .unwrap()
        .home_dir()
        .display()
        .to_string();
    player
        .start_game("Secret name", "1")
        .wait(5)
        .tap(&[F8, Enter]);
    player
        .tap(&[F8])
        .type_in(&format!("see {home}/notes"))
        .tap(&[Enter]);
    let files = player.exports();
    let [first, second] = [0, 1].map(|it| Archive::open(&files[it]).unwrap());
    assert_eq!(details(&second).page, "dialog");
    assert!(first.attachment(report::SCREENSHOT) == second.attachment(report::SCREENSHOT));

    let bytes = std::fs::read(&files[1]).unwrap();
    let has = |text: &str| bytes.windows(text.len()).any(|it| it == text.as_bytes());
    assert!(has("/notes") && !has("Secret") && !has(player.home.path().to_str().unwrap()));
    assert!(home.len() == 1 || !has(&home));
}

#[test]
fn the_pause_screen_reports_too_and_escape_writes_nothing() {
    let mut player = Player::at_title();
    assert!(player.tap(&[F8]).told().contains("while you are playing"));
    player
        .click("OK")
        .start_game("Mine", "1")
        .tap(&[F8])
        .type_in("never mind")
        .tap(&[Escape]);
    assert_eq!((player.page(), player.exports().len()), ("game", 0));
    player
        .tap(&[Escape])
        .look("pause")
        .click("Report a bug")
        .click("Write the report")
        .click("Watch it");
    assert_eq!(
        (player.settle().page(), player.exports().len()),
        ("viewer", 1)
    );
    assert_eq!(player.tap(&[Escape]).page(), "game");
}

fn in_danger() -> Player {
    let mut player = Player::at_title_of(&fragile::APP);
    player.click("New game").click("Start").play_for(900);
    player
}

/// As the window does it.
fn press_and_wait(player: &mut Player, key: KeyCode) {
    let pressed = player.client.press(Button::Key(key), "", false);
    player.client.report_fault(pressed).unwrap();
    player
        .finish_work()
        .client
        .release(Button::Key(key))
        .unwrap();
    for _ in 0..100 {
        player.client.poll().unwrap();
        let ticked = if player.client.is_running() {
            player.client.tick()
        } else {
            Ok(())
        };
        player.client.report_fault(ticked).unwrap();
        player.finish_work();
    }
}

fn reproduced(player: &Player) -> (Tick, Option<Record<Fragile>>) {
    let [path] = &player.exports()[..] else {
        panic!()
    };
    let log = Archive::open(path).unwrap();
    assert_eq!(details(&log).panic.unwrap(), "a planted bug");
    let found = log.replay::<Fragile>().unwrap().verify().unwrap().unwrap();
    assert!(matches!(found.reason, Reason::Fault(it) if it.problem == "a planted bug"));
    IS_MENDED.set(true);
    assert_eq!(log.replay::<Fragile>().unwrap().verify().unwrap(), None);
    IS_MENDED.set(false);
    (found.tick, found.recorded)
}

#[test]
fn a_panic_on_an_input_writes_a_report_that_reproduces_it_and_the_game_goes_on() {
    let mut player = in_danger();
    let now = player.now();
    press_and_wait(&mut player, KeyS);
    assert!(
        player
            .look("crashed")
            .told()
            .contains("fragile-crash-1.sunlog")
    );
    assert_eq!(
        reproduced(&player),
        (now, Some(Record::Input(fragile::Input::Drop)))
    );

    press_and_wait(player.click("Play on"), KeyS);
    assert_eq!(player.exports().len(), 1);
    player.click("Play on").hold(KeyW).wait(30);
    let mut player = player.restart();
    assert_eq!(player.click("Continue").now(), now.after(30u32));
    assert_eq!(
        player.log().replay::<Fragile>().unwrap().verify().unwrap(),
        None
    );
}

#[test]
fn a_save_that_stopped_at_a_failing_timer_resumes_and_can_go_on_from_before() {
    let mut player = in_danger();
    press_and_wait(&mut player, KeyE);
    let stuck = player.now();
    assert_eq!(reproduced(&player), (stuck, Some(Record::Timer(()))));

    let mut player = player.restart();
    assert_eq!(player.click("Continue").now(), stuck);
    press_and_wait(&mut player, KeyW);
    assert_eq!(
        player
            .log()
            .replay::<Fragile>()
            .unwrap()
            .verify()
            .unwrap()
            .unwrap()
            .tick,
        stuck
    );
    player.click("Go back 10 seconds").click("OK").play_for(700);
    assert_eq!(
        (player.now(), player.names().len()),
        (stuck.after(100u32), 2)
    );
}

#[test]
fn a_panic_outside_the_rules_leaves_a_report_with_the_log() {
    let mut player = Player::at_title();
    let words = player
        .start_game("Mine", "1")
        .wait(25)
        .client
        .report_panic("index out of bounds");
    let [path] = &player.exports()[..] else {
        panic!()
    };
    let log = Archive::open(path).unwrap();
    assert!(words.contains("sunstone-crash-1.sunlog") && log.through() == Tick(25));
    assert_eq!(details(&log).panic.unwrap(), "index out of bounds");
}
