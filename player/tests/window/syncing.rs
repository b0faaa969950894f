//! One save on two machines, through a real server.

use sunstone_store::Archive;

use super::desktop::{Desktop, Game, eventually};
use crate::server::Server;

fn open_sync(desktop: &Desktop, data: &str, button: &str) -> Game {
    let mut game = desktop.launch(&format!("--data-dir {data}"), false);
    for target in [
        ("title", "Settings"),
        ("settings", "Sync"),
        ("sync", button),
    ] {
        desktop.click(&mut game, target, 1);
    }
    game.wait_for("sync_server");
    game
}

fn back_to_title(desktop: &Desktop, game: &mut Game) {
    game.wait_for("sync");
    desktop.keys("key Escape Escape");
}

fn join(desktop: &Desktop, data: &str, server: &Server, code: &str) -> Game {
    let mut game = open_sync(desktop, data, "Join or restore with a code");
    for text in [&server.url, code] {
        desktop.keys(&format!("type {text}"));
        desktop.keys("key Return");
    }
    back_to_title(desktop, &mut game);
    desktop.click(&mut game, ("title", "Continue"), 1);
    game
}

/// Walks a little and quits. Returns the head and the tick that it resumed at, and those that it ended at.
fn walk_and_quit(desktop: &Desktop, mut game: Game, data: &str, key: &str) -> [(String, u64); 2] {
    game.wait_for("game");
    desktop.keys(&format!("keydown {key}"));
    game.wait_for_ticks(20);
    desktop.keys(&format!("keyup {key} key ctrl+q"));
    let (trace, log) = (
        game.ends_well(),
        Archive::open(desktop.path(data).join("saves/1")).unwrap(),
    );
    [
        (
            trace.last("resume")[2].to_owned(),
            trace.number("resume", 1),
        ),
        (log.end().head.to_string(), log.through().0),
    ]
}

#[test]
#[ignore = "needs Xvfb"]
fn play_goes_on_at_a_second_machine_and_a_dead_disk_is_restored_by_the_recovery_code() {
    let (desktop, server) = (Desktop::start(), Server::start());
    let mut game = open_sync(&desktop, "first", "New account on a server");
    desktop.keys(&format!("type {}", server.url));
    desktop.keys("key Return");
    desktop.click(&mut game, ("recovery_code", "Copy it"), 1);
    let pasted = || {
        desktop
            .command("xclip", "-o -selection clipboard")
            .output()
            .ok()
            .and_then(|it| String::from_utf8(it.stdout).ok())
    };
    let code = eventually("the code is on the clipboard", || {
        pasted().filter(|it| !it.is_empty())
    });
    desktop.keys("mousemove 0 0 key Up");
    desktop.keys(&format!("type {}", &code[code.len() - 4..]));
    desktop.keys("key Return");
    back_to_title(&desktop, &mut game);
    desktop.click(&mut game, ("title", "New game"), 1);
    game.wait_for("new_game");
    desktop.keys("key Return");
    let [_, first] = walk_and_quit(&desktop, game, "first", "d");

    let [resumed, second] = walk_and_quit(
        &desktop,
        join(&desktop, "second", &server, &code),
        "second",
        "a",
    );
    assert!(
        resumed == first && second.0 != first.0,
        "{first:?} {resumed:?} {second:?}"
    );

    std::fs::remove_dir_all(desktop.path("first")).unwrap();
    let [restored, _] = walk_and_quit(
        &desktop,
        join(&desktop, "first", &server, &code),
        "first",
        "s",
    );
    assert_eq!(restored, second);
}
