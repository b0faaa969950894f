//! The Wilds through the tools: one dungeon's whole life, and its floor from seed plus deltas.

use serde_json::Value;

use crate::shell::{Shell, fixture};

fn with_the_recording() -> Shell {
    let shell = Shell::new();
    std::fs::copy(fixture("recordings/wilds.sunlog"), shell.path("log.sunlog")).unwrap();
    shell
}

#[test]
fn the_recording_verifies_and_shows_a_dungeons_whole_life() {
    let shell = with_the_recording();
    shell.ok("verify log.sunlog");
    shell.ok("audit log.sunlog");
    let life = [
        "site_appeared",
        "summoning_began",
        "dungeon_summoned",
        "raid_announced",
        "raid_began",
        "monster_defeated",
        "rot_began",
        "claim_staked",
        "monster_returned",
    ];
    let events = shell.lines(&format!("events log.sunlog --kind {}", life.join(",")));
    let lives = |summoning: &Value| {
        let (glade, dungeon) = (&summoning["data"]["glade"], &summoning["data"]["dungeon"]);
        let is_its = |it: &&Value| match it["kind"].as_str().unwrap() {
            "raid_began" => true,
            "raid_announced" => it["data"]["from"] == *dungeon,
            "site_appeared" | "summoning_began" | "claim_staked" => it["data"]["glade"] == *glade,
            _ => it["data"]["dungeon"] == *dungeon,
        };
        let mut its = events.iter().filter(is_its);
        life.iter().all(|kind| its.any(|it| it["kind"] == *kind))
    };
    assert!(
        events
            .iter()
            .filter(|it| it["kind"] == "dungeon_summoned")
            .any(lives)
    );
    assert!(
        !shell
            .lines("events log.sunlog --kind dungeon_crumbled")
            .is_empty()
    );
}

#[test]
fn floor_rebuilds_a_dungeon_from_its_seed_and_its_deltas() {
    let shell = with_the_recording();
    let (seed, crumbled) = (
        shell.json("info log.sunlog")["seed"].clone(),
        shell.lines("events log.sunlog --kind dungeon_crumbled"),
    );
    let (place, gone) = (
        crumbled[0]["data"]["dungeon"].as_str().unwrap(),
        crumbled[0]["tick"].as_u64().unwrap(),
    );
    let pristine = shell.json(&format!(
        "floor --seed {} --place {place} --generator 1",
        seed.as_str().unwrap()
    ));
    let played = shell.json(&format!(
        "floor log.sunlog --place {place} --at {} --png it.png",
        gone - 1
    ));
    assert!(played["pristine_hash"] == pristine["hash"] && played["hash"] != pristine["hash"]);

    // The events alone, laid over the pristine rows, give the same rows.
    let rows = |floor: &Value| {
        floor["rows"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let mut expected = rows(&pristine);
    for event in shell.lines(&format!(
        "events log.sunlog --place {place} --kind wall_dug,plank_laid"
    )) {
        let [x, y] = [0, 1].map(|axis| event["data"]["at"][axis].as_u64().unwrap() as usize);
        expected[y].replace_range(
            x..=x,
            if event["kind"] == "wall_dug" {
                "."
            } else {
                "="
            },
        );
    }
    assert!(rows(&played) == expected && expected != rows(&pristine));
    let open_gates = |floor: &Value| {
        floor["features"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["kind"] == "gate" && it["used"] == true)
            .count()
    };
    assert!(open_gates(&pristine) == 0 && open_gates(&played) > 0);

    shell.fails(
        &format!("floor log.sunlog --place {place}"),
        0,
        &format!("--at {}", gone - 1),
    );
    shell.fails(
        "floor log.sunlog --place nest-0",
        2,
        "a dungeon such as nest-1",
    );
}
