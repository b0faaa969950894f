//! What released builds stored: it opens whole, migrates, and plays on.

use std::path::PathBuf;

use serde_json::Value;
use sunstone_cube::Cube;
use sunstone_engine::Game;
use sunstone_mine::Mine;

use crate::shell::{Files, Shell, files, fixture, lay_out};

/// A format's files, less those that `service_formats.rs` tests.
fn saves_of(format: &str) -> Files {
    let mut found = files(&fixture(format));
    found.retain(|path, _| !path.starts_with("service"));
    found
}

/// Each save of a format by name, with what was recorded beside it.
fn recorded(format: &str) -> Vec<(String, Value)> {
    let is_contents = |(path, _): &(PathBuf, _)| path.extension().is_some_and(|it| it == "json");
    let read = |(path, bytes): (PathBuf, Vec<u8>)| {
        (
            path.with_extension("").to_str().unwrap().to_owned(),
            serde_json::from_slice(&bytes).unwrap(),
        )
    };
    let saves: Vec<_> = saves_of(format)
        .into_iter()
        .filter(is_contents)
        .map(read)
        .collect();
    assert!(saves.len() >= 17);
    saves
}

fn copy_of(format: &str) -> Shell {
    let shell = Shell::new();
    lay_out(&shell.path("old"), &saves_of(format));
    shell
}

/// A later build may have more flags, but has every one that was recorded.
#[track_caller]
fn assert_holds(found: &Value, contents: &Value, save: &str) {
    assert_eq!(
        (&found["coins"], &found["items"]),
        (&contents["coins"], &contents["items"]),
        "{save}"
    );
    for (flag, value) in contents["flags"].as_object().unwrap() {
        assert_eq!(&found["flags"][flag], value, "{save}: {flag}");
    }
}

#[track_caller]
fn assert_floors(shell: &Shell, save: &str, contents: &Value) {
    for (place, hashes) in contents["floors"].as_object().unwrap() {
        let floor = shell.json(&format!("floor {save} --place {place}"));
        assert_eq!(
            (&floor["hash"], &floor["pristine_hash"]),
            (&hashes["hash"], &hashes["pristine_hash"]),
            "{save} {place}"
        );
    }
}

fn opens_whole_and_is_not_changed_by_it(format: &str, generator: u32) {
    let shell = copy_of(format);
    for (name, contents) in recorded(format) {
        let save = format!("old/{name}");
        let info = shell.json(&format!("info {save}"));
        for field in [
            "game", "seed", "schema", "rules", "ticks", "records", "head",
        ] {
            assert_eq!(info[field], contents[field], "{save}: {field}");
        }
        assert_floors(&shell, &save, &contents);
        assert_eq!(
            name.contains("report"),
            info["report"]["note"] == "It stopped here",
            "{save}"
        );
    }
    assert_eq!(shell.lines("audit old").len(), recorded(format).len());
    shell.ok("verify old");
    assert!(files(&shell.path("old")) == saves_of(format));
    let listed = shell.read("old/catalog.txt");
    let depths = listed.lines().count() / 2;
    assert!(depths >= 120);
    assert_eq!(
        shell
            .ok(&format!(
                "catalog --seed 1 --seeds 2 --depths 1..{depths} --generator {generator}"
            ))
            .stdout,
        listed
    );
}

fn migrates_and_plays_on(format: &str, is_wanted: impl Fn(&str) -> bool) {
    let shell = copy_of(format);
    for (name, contents) in recorded(format).into_iter().filter(|it| is_wanted(&it.0)) {
        let (mut save, is_mine) = (format!("old/{name}"), contents["game"] == "mine");
        let receipt = shell.json(&format!("migrate {save}"));
        assert_holds(&receipt["before"], &contents, &save);
        assert_holds(&receipt["after"], &contents, &save);
        assert_eq!(receipt["head"]["from"], contents["head"], "{save}");
        assert_eq!(
            receipt["migrated"],
            contents["rules"] != if is_mine { Mine::RULES } else { Cube::RULES },
            "{save}"
        );
        assert!(
            receipt["stored_agrees"] == true
                || name.ends_with(".sunlog")
                || name.ends_with("killed"),
            "{save}"
        );
        assert_floors(&shell, &save, &contents);

        if name.ends_with(".sunlog") {
            shell.ok(&format!("import {save} --out {name}-imported"));
            save = format!("{name}-imported");
        }
        let style = if is_mine { "wilds" } else { "chaos" };
        let from = contents["ticks"].as_u64().unwrap();
        let is_in_a_dungeon = || {
            shell.run(&format!("find {save} --from {from} --when '.kind == \"place_entered\" and (.data.place | test(\"-\"))'")).status == 0
        };
        // Playing every save on into a dungeon and to a relic takes minutes, so `.ci/soak` does that.
        let is_whole = crate::trials(false, true);
        let goes_far = is_mine && (is_whole || name == "mine-deep");
        let played = (0..4).find(|_| {
            shell.ok(&format!(
                "bot --out {save} --style {style} --minutes {}",
                if goes_far { 30 } else { 1 }
            ));
            !goes_far || is_in_a_dungeon()
        });
        assert!(played.is_some(), "{save} came to no dungeon");
        let has_a_relic = || {
            shell
                .ok(&format!("flags {save} --json"))
                .stdout
                .contains("\"relic\"")
        };
        let found = (0..8).find(|_| {
            !goes_far || has_a_relic() || {
                shell.ok(&format!("bot --out {save} --minutes 30"));
                false
            }
        });
        assert!(found.is_some(), "{save} found no relic");
        shell.ok(&format!("verify {save}"));
        shell.ok(&format!("audit {save}"));
        let history = shell.run(&format!(
            "diff {save} {} --json",
            fixture(&format!("{format}/{name}")).display()
        ));
        assert_eq!(
            history.json_lines()[0]["relation"],
            "a_continues_b",
            "{save}"
        );
    }
}

#[test]
fn format_1_opens_whole() {
    opens_whole_and_is_not_changed_by_it("format-1", 1);
}

#[test]
fn format_1_folders_migrate_and_play_on_into_a_dungeon() {
    migrates_and_plays_on("format-1", |name| !name.ends_with(".sunlog"));
}

#[test]
fn format_1_bundles_migrate_and_play_on_into_a_dungeon() {
    migrates_and_plays_on("format-1", |name| name.ends_with(".sunlog"));
}

#[test]
fn format_2_opens_whole() {
    opens_whole_and_is_not_changed_by_it("format-2", 1);
}

#[test]
fn format_2_folders_migrate_and_play_on() {
    migrates_and_plays_on("format-2", |name| !name.ends_with(".sunlog"));
}

/// A bundle with a folder's name holds that folder's log.
fn has_no_folder(format: &str, name: &str) -> bool {
    name.strip_suffix(".sunlog")
        .is_some_and(|it| !fixture(&format!("{format}/{it}")).exists())
}

#[test]
fn format_2_bundles_migrate_and_play_on() {
    migrates_and_plays_on("format-2", |name| has_no_folder("format-2", name));
}

#[test]
fn format_3_opens_whole() {
    opens_whole_and_is_not_changed_by_it("format-3", 1);
}

#[test]
fn format_3_folders_play_on() {
    migrates_and_plays_on("format-3", |name| !name.ends_with(".sunlog"));
}

#[test]
fn format_3_bundles_play_on() {
    migrates_and_plays_on("format-3", |name| has_no_folder("format-3", name));
}

#[test]
fn format_4_opens_whole() {
    opens_whole_and_is_not_changed_by_it("format-4", 2);
}

#[test]
fn format_4_folders_play_on() {
    migrates_and_plays_on("format-4", |name| !name.ends_with(".sunlog"));
}

#[test]
fn format_4_bundles_play_on() {
    migrates_and_plays_on("format-4", |name| has_no_folder("format-4", name));
}

/// If a default changes, the old one goes in `Game::is_default_tuning`.
#[test]
fn every_released_default_tuning_is_standard() {
    for format in ["format-1", "format-2", "format-3", "format-4"] {
        for name in ["mine-new", "mine-new.sunlog", "cube-new", "cube-new.sunlog"] {
            let save = fixture(&format!("{format}/{name}"));
            let info = Shell::new().json(&format!("info '{}'", save.display()));
            assert_eq!(info["standard"], true, "{save:?}");
        }
    }
}

#[test]
fn the_wilds_and_the_dungeons_of_format_2_are_generated_as_they_were() {
    assert_dungeons("format-2", 1);
}

#[test]
fn the_wilds_and_the_dungeons_of_format_4_are_generated_as_they_were() {
    assert_dungeons("format-4", 2);
}

fn assert_dungeons(format: &str, generator: u32) {
    let listed = std::fs::read_to_string(fixture(&format!("{format}/dungeons.txt"))).unwrap();
    assert_eq!(listed.lines().count(), 39);
    for words in listed.lines().map(|it| it.split(' ').collect::<Vec<_>>()) {
        let floor = Shell::new().json(&format!(
            "floor --seed {} --place {} --generator {generator}",
            words[0], words[1]
        ));
        assert_eq!(floor["hash"], words[2], "{words:?}");
    }
}
