//! The bug is met by a bot and by a player, shrunk by the tool, and watched in the viewer.

#![cfg(target_os = "linux")]

#[allow(dead_code, reason = "Sunstone's own window tests use the rest")]
#[path = "../../../player/tests/window/desktop.rs"]
mod desktop;

use orchard::rules::Orchard;
use serde_json::{Value, json};
use sunstone_store::Archive;

use self::desktop::{Desktop, eventually};

const GAME: &str = env!("CARGO_BIN_EXE_orchard");
const TITLE: &str = "Orchard";

/// Runs the tool, which must exit with `status`, and returns what it printed.
#[track_caller]
fn tool(desktop: &Desktop, arguments: &str, status: i32) -> String {
    let mut command = desktop.command(env!("CARGO_BIN_EXE_orchard-replay"), arguments);
    let output = command.output().unwrap();
    assert_eq!(
        output.status.code(),
        Some(status),
        "{arguments}: {output:?}"
    );
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn json(desktop: &Desktop, arguments: &str, status: i32) -> Value {
    serde_json::from_str(&tool(desktop, &format!("{arguments} --json"), status)).unwrap()
}

#[test]
#[ignore = "needs Xvfb"]
fn a_bot_meets_the_bug_and_it_is_shrunk_and_watched() {
    let desktop = Desktop::start();
    tool(&desktop, "bot --seed 7 --minutes 30 --out bug.sunlog", 1);
    let found = json(&desktop, "verify bug.sunlog", 1);
    assert!(
        found.to_string().contains("the basket overflows"),
        "{found}"
    );

    let shrunk = json(&desktop, "shrink bug.sunlog --out small", 0);
    assert_eq!(
        (&shrunk["fault"], &shrunk["count"]),
        (&json!("panic"), &json!(1))
    );
    assert!(shrunk["original"]["inputs"].as_u64() > Some(20), "{shrunk}");
    assert_eq!(
        json(&desktop, "run small.toml", 1)["failures"][0]["kind"],
        "panic"
    );
    tool(&desktop, "report small.sunlog --html small.html", 0);
    let page = std::fs::read_to_string(desktop.path("small.html")).unwrap();
    assert!(
        page.contains("the basket overflows")
            && page.contains("data:image/png")
            && page.contains("orchard watch")
    );

    let end = Archive::open(desktop.path("small.sunlog"))
        .unwrap()
        .through()
        .0;
    let mut viewer = desktop.launch(&format!("watch small.sunlog --at {end}"), false);
    eventually("it shows a tick", || {
        viewer.so_far().has("watch").then_some(())
    });
    let seen = viewer.kill();
    assert_eq!(seen.number("watch", 0), end);
}

#[test]
#[ignore = "needs Xvfb"]
fn every_other_command_takes_its_saves() {
    let desktop = Desktop::start();
    let scenario =
        "seed = 7\n[[step]]\ninput = 'work'\n[[step]]\nwait = 300\n[[step]]\ninput = 'work'";
    std::fs::write(desktop.path("pick.toml"), scenario).unwrap();
    for arguments in [
        "run pick.toml --out save",
        "info save",
        "flags save",
        "audit save",
        "verify save",
        "migrate save",
        "frame save --png frame.png",
        "clip save --gif clip.gif",
        "export save --out save.sunlog",
        "import save.sunlog --out copy",
        "diff save copy",
        "fork save --at 100 --out fork",
        "repair save --out repaired",
        "completions bash",
    ] {
        tool(&desktop, arguments, 0);
    }
    assert_eq!(tool(&desktop, "--version", 0), "orchard-replay 0.1.0\n");
    assert!(!tool(&desktop, "migrate save", 0).contains("items"));
    tool(&desktop, "frame save --fog-off --png fog.png", 2);
    for command in ["events", "find", "blame", "shrink", "run", "report", "bot"] {
        let help = tool(&desktop, &format!("{command} --help"), 0);
        assert!(
            ["sunstone", "wall_dug", "backpack", "L3"]
                .iter()
                .all(|it| !help.contains(it)),
            "{help}"
        );
    }
    let picked = json(&desktop, "events save --kind picked", 0);
    assert_eq!(
        json(&desktop, "state save", 0)["live"]["basket"],
        picked["data"]["apples"]
    );
    assert_eq!(
        json(&desktop, "find save --when .live.basket>0", 0)["seq"],
        picked["seq"]
    );
    assert_eq!(json(&desktop, "blame save basket", 0)["seq"], picked["seq"]);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_player_meets_the_bug_and_gets_a_report_that_verify_reproduces_and_the_save_resumes() {
    let desktop = Desktop::start();
    std::fs::write(desktop.path("quick.toml"), "ripening_ticks = 1").unwrap();
    let mut game = desktop.launch(
        "--data-dir data --save save --seed 7 --tuning quick.toml",
        false,
    );
    eventually("the game has written a report", || {
        let is_written = desktop.path("data/exports/orchard-crash-1.sunlog").exists();
        is_written
            .then_some(())
            .or_else(|| desktop.xdotool("key space sleep 0.1").and(None))
    });
    desktop.click(&mut game, ("dialog", "Play on"), 1);
    desktop.keys("key a key space");
    eventually("the apples are sold", || {
        let save = Archive::open(desktop.path("save")).unwrap();
        let state = save
            .replay::<Orchard>()
            .unwrap()
            .state_at(save.through())
            .unwrap();
        (state.flags().coins > 0).then_some(())
    });
    game.kill();

    let said = tool(&desktop, "verify data/exports/orchard-crash-1.sunlog", 1);
    assert!(
        said.contains("the basket overflows") && said.contains("set off by: [input] work"),
        "{said}"
    );
    let mut game = desktop.launch("--data-dir data --save save", false);
    game.wait_for("game");
    assert!(game.kill().number("resume", 1) > 0);
}
