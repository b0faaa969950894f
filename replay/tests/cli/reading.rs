//! `info`, `events`, `state`, `flags` and `frame`, and how any command fails.

use std::process::Stdio;

use serde_json::json;

use crate::shell::Shell;

#[test]
fn events_are_filtered_by_kind_place_and_time() {
    let shell = Shell::new();
    shell.ok("bot --out save --minutes 10");
    let all = shell.lines("events save");
    assert!(all.is_sorted_by(|a, b| a["seq"].as_u64() < b["seq"].as_u64()));

    let filtered =
        shell.lines("events save --kind node_mined,wall_dug --depth 2 --from 60 --to 0:04:00");
    let wanted = all.iter().filter(|event| {
        (event["kind"] == "node_mined" || event["kind"] == "wall_dug")
            && event["place"] == "L2"
            && (60..=14_400).contains(&event["tick"].as_u64().unwrap())
    });
    assert!(!filtered.is_empty() && filtered.iter().eq(wanted));

    let with_inputs = shell.lines("events save --inputs");
    assert!(
        with_inputs
            .iter()
            .filter(|line| line["record"] == "event")
            .eq(&all)
    );
    assert!(
        with_inputs
            .iter()
            .any(|line| line["record"] == "input" && line["kind"] == "swing")
    );
    shell.fails("events save --kind node_mind", 2, "node_mined");
}

#[test]
fn state_and_flags_are_as_of_the_moment_asked_for() {
    let shell = Shell::new();
    shell.ok("bot --out save.sunlog --minutes 10");
    let descent = &shell.lines("events save.sunlog --kind depth_reached")[1];
    let tick = descent["tick"].as_u64().unwrap();
    for (at, depth) in [(tick - 1, 1), (tick, 2)] {
        let flags = shell.json(&format!("flags save.sunlog --at {at}"));
        assert_eq!(
            [&flags["deepest"], &flags["elevators"], &flags["clearances"]],
            [&json!(depth), &json!([]), &json!([])]
        );
        assert_eq!(
            shell.json(&format!("state save.sunlog --at {at}"))["live"]["place"],
            format!("L{depth}")
        );
    }
    shell.fails("state save.sunlog --at 0:10:01", 2, "past the end");
}

#[test]
fn a_frame_is_the_same_from_a_folder_and_a_bundle_and_changes_with_time() {
    let shell = Shell::after_first_dig();
    shell.ok("export dig --out dig.sunlog");
    for (save, at, png) in [
        ("dig", 100, "a"),
        ("dig.sunlog", 100, "b"),
        ("dig", 200, "c"),
    ] {
        shell.ok(&format!("frame {save} --at {at} --png {png}"));
    }
    assert!(shell.png("a") == shell.png("b") && shell.png("a") != shell.png("c"));
    assert_eq!(
        (shell.png("a").0, shell.png("a").1.len()),
        (480, 480 * 270 * 4)
    );
}

#[test]
fn what_cannot_be_read_gets_its_own_message() {
    let shell = Shell::new();
    shell.write("empty.sunlog", "");
    shell.write("notes.txt", "not a log at all");
    std::fs::create_dir(shell.path("folder")).unwrap();
    for command in [
        "info",
        "events",
        "state",
        "flags",
        "verify",
        "floor --depth 1",
        "export --out x.sunlog",
        "find --when true",
        "blame --tile 1,1",
        "shrink --out x",
        "clip --gif x.gif",
        "report --html x.html",
    ] {
        shell.fails(&format!("{command} missing"), 2, "there is no save");
        shell.fails(&format!("{command} empty.sunlog"), 2, "the file is empty");
        shell.fails(&format!("{command} notes.txt"), 2, "not a .sunlog bundle");
        shell.fails(&format!("{command} folder"), 2, "the folder is empty");
    }
    shell.fails("state missing --at 1:75", 2, "h:mm:ss");
    shell.fails("floor --seed 1 --depth 0", 2, "is not a place");
    shell.fails(
        "bot --out save --game chess",
        2,
        "possible values: mine, cube",
    );
}

#[test]
fn escapes_in_a_file_never_reach_the_terminal() {
    let shell = Shell::new();
    shell.write("sly.toml", "\"\\u001b[2J\" = 1");
    let ran = shell.run("catalog --seed 1 --depths 1..1 --tuning sly.toml");
    assert!(
        ran.status == 2 && ran.stderr.contains("[2J") && !ran.stderr.contains('\u{1b}'),
        "{ran:?}"
    );
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let shell = Shell::new();
    let mut command = shell.command("catalog --seed 1 --depths 1..4000000000 --json");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
