//! The game is ended from outside, by a signal or by the loss of the X server.

use sunstone_store::Archive;

use super::desktop::{Desktop, Game, Trace, eventually};
use super::replay;

/// Starts a game that has ticks which are not committed, and a key's label which is not stored.
fn game_with_unsaved_changes(has_vulkan: bool) -> (Desktop, Game) {
    let desktop = Desktop::start();
    let layout = desktop.command("setxkbmap", "fr").status().unwrap();
    assert!(layout.success());
    let mut game = desktop.launch("--data-dir data --save save --seed 1", has_vulkan);
    // The key that is W in America.
    desktop.keys("key 25");
    game.wait_for_ticks(10);
    eventually("the game is ahead of its save", || {
        let trace = Some(game.so_far()).filter(|it| it.has("ack"))?;
        (trace.number("tick", 0) > trace.number("ack", 1)).then_some(())
    });
    assert!(!desktop.path("data/settings.toml").exists());
    (desktop, game)
}

fn assert_all_is_saved(desktop: &Desktop, trace: &Trace) {
    let save = Archive::open(desktop.path("save")).unwrap();
    assert_eq!(save.through().0, trace.number("tick", 0));
    let settings = std::fs::read_to_string(desktop.path("data/settings.toml")).unwrap();
    assert!(settings.contains("KeyW = \"Z\""), "{settings}");
    assert!(replay(desktop, "verify save").contains("ok"));
    assert!(!desktop.path("data/exports").exists(), "it reported a bug");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_signal_closes_the_save_and_stores_the_settings() {
    // At log-off, systemd sends SIGHUP right after SIGTERM.
    for signals in [&["TERM"][..], &["INT"], &["HUP"], &["TERM", "HUP"]] {
        let (desktop, game) = game_with_unsaved_changes(false);
        signals.iter().for_each(|name| game.signal(name));
        assert_all_is_saved(&desktop, &game.ends_well());
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_signal_wakes_a_paused_game() {
    let desktop = Desktop::start();
    let mut game = desktop.launch("--save save --seed 1", true);
    game.wait_for_ticks(1);
    desktop.keys("key Escape");
    game.wait_for("pause");
    eventually("it is saved, and has nothing to wake for", || {
        let trace = Some(game.so_far()).filter(|it| it.has("ack"))?;
        (trace.number("tick", 0) == trace.number("ack", 1)).then_some(())
    });
    game.signal("TERM");
    game.ends_well();
}

#[test]
#[ignore = "needs Xvfb"]
fn losing_the_x_server_closes_the_save_and_stores_the_settings() {
    for has_vulkan in [true, false] {
        let (desktop, game) = game_with_unsaved_changes(has_vulkan);
        desktop.signal_server("TERM");
        let (status, trace) = game.ends();
        assert!(matches!(status.code(), Some(1 | 2)), "{status}");
        assert_all_is_saved(&desktop, &trace);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_second_signal_ends_a_stuck_game() {
    let desktop = Desktop::start();
    let game = desktop.launch("--save save --seed 1", false);
    // The game can neither draw nor close its window without an answer from the server.
    desktop.signal_server("STOP");
    game.signal("TERM");
    game.signal("INT");
    assert_eq!(game.ends().0.code(), Some(130));
    assert!(replay(&desktop, "verify save").contains("ok"));
}
