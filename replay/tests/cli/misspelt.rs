//! A name that the game does not have is refused, and one that only the log lacks is not.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::shell::{Shell, fixture};

#[test]
fn a_misspelt_name_in_a_condition_is_refused_with_the_nearest() {
    let shell = Shell::after_first_dig();
    for (condition, nearest) in [
        (r#".kind == "item_spent""#, "items_spent"),
        (r#""item_spent" != .kind"#, "items_spent"),
        (r#".kind == ("wall_dug", "wall_dugg")"#, "wall_dug"),
        (r#".record == "evnt""#, "event"),
        (r#".place == "bse""#, "base"),
        (r#".place == "3""#, "L3"),
        (r#".data.item == "silvr""#, "silver"),
        (".data.cout > 9", "count"),
        (".live.backpack.silvr", "silver"),
        (r#".live.storage["iron_ingt"]"#, "iron_ingot"),
        (r#".live.backpack | has("silvr")"#, "silver"),
        (".live.upgrades.sped", "speed"),
        (".live.channel.open.begun", "began"),
        (r#".masks["nst-1"]"#, "nest-1"),
        (".masks[.place].dugg[]?", "dug"),
        (".live.crystal as $it | $it.redy", "ready"),
        (".live as {coinz: $it} | $it", "coins"),
        ("any(.live.sunstones[]; .sinse > 0)", "since"),
        ("[.masks[]] | map(select(.plank)) != []", "planks"),
        ("def rich: .live.backpack.gld; rich", "gold"),
    ] {
        let words = format!("the nearest is {nearest}");
        shell.fails(&format!("find dig --when '{condition}'"), 2, &words);
    }
    for command in ["events dig", "shrink dig --out x"] {
        let arguments = format!("{command} --when .data.cout");
        shell.fails(&arguments, 2, "the nearest is count");
    }
}

#[test]
fn a_valid_condition_runs_whatever_the_log_has() {
    let shell = Shell::after_first_dig();
    for condition in [
        r#".kind == "dungeon_summoned" or .kind == "upgrade""#,
        r#".place == "nest-12" or .masks.L99 or .flags.hazards."12""#,
        ".live.backpack.silver or .live.storage.copper_pump",
        r#"(.data.item? // "nothing") == "no item""#,
        "{live: {mine: false}} | .live.mine",
        ".extra = false | .extra",
        ".live.backpack | to_entries[] | .value > 999",
        r#".live.coins | def size: if type == "object" then .wide else . end; size < 0"#,
        "def select(f): {odd: false}; select(.) | .odd",
        ".live as $it | {odd: false} as $it | $it.odd",
    ] {
        let arguments = format!("find dig --to 0 --when '{condition}'");
        shell.fails(&arguments, 1, "It never holds");
    }
}

#[test]
fn blame_and_events_tell_a_misspelt_name_from_one_that_never_came() {
    let shell = Shell::after_first_dig();
    for (arguments, nearest) in [
        ("blame dig backpack.silvr", "silver"),
        ("blame dig pickaxe.durabilty", "durability"),
        ("blame dig masks.L1.dugg", "dug"),
        ("blame dig masks.1", "L1"),
        ("blame dig coinz", "coins"),
        ("events dig --kind wall_dug,item_spent", "items_spent"),
    ] {
        shell.fails(arguments, 2, &format!("the nearest is {nearest}"));
    }
    shell.fails("blame dig coins.gold", 2, "there is no gold");
    for path in ["backpack.silver", "masks.L7.dug.3", "expedition.buffer.9"] {
        shell.fails(&format!("blame dig {path}"), 0, "Nothing has changed it");
    }
    shell.fails(
        "events dig --kind dungeon_summoned",
        0,
        "nothing here is of kind",
    );
    shell.fails("events dig --kind swing", 0, "only with --inputs");
}

#[test]
fn a_misspelt_name_in_a_scenario_is_refused_before_it_is_played() {
    let shell = Shell::new();
    for (game, check, nearest) in [
        ("mine", "absent = ['live.backpack.silvr']", "silver"),
        ("mine", "absent = ['live.expedtion']", "expedition"),
        ("mine", "absent = ['masks.l1']", "L1"),
        ("mine", "absent = ['maskz.L2']", "masks"),
        ("mine", "expect.live.backpack.silvr = 1", "silver"),
        ("mine", "events = ['item_spent']", "items_spent"),
        ("cube", "absent = ['flags.won']", "won_at"),
        ("cube", "absent = ['masks.s5']", "S5"),
        ("cube", "events = ['lamp_light']", "lamp_lit"),
    ] {
        let script = format!("game = '{game}'\nseed = 1\n[[step]]\n[[step]]\n{check}");
        shell.write("script.toml", &script);
        let ran = shell.run("run script.toml --out save");
        let names_it = ran.stderr.contains(&format!("the nearest is {nearest}"));
        assert!(
            ran.status == 2 && names_it && ran.stderr.contains("line 4"),
            "{check}: {ran:?}"
        );
    }
    shell.write(
        "script.toml",
        "seed = 1\nnever = '.live.backpack.silvr'\n[[step]]",
    );
    shell.fails("run script.toml --out save", 2, "the nearest is silver");
    assert!(!shell.path("save").exists());
    shell.write(
        "script.toml",
        "seed = 1\n[[step]]\nabsent = ['live.backpack.silver', 'masks.L2']",
    );
    shell.ok("run script.toml");
}

/// A term of jq for each path in `value`, which compares the path with the text that is there.
fn gather_terms(path: &str, value: &Value, terms: &mut BTreeSet<String>) {
    match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                gather_terms(&format!("{path}.{key:?}"), value, terms);
            }
        }
        Value::Array(items) => {
            for item in items {
                gather_terms(&format!("{path}[]"), item, terms);
            }
        }
        Value::String(text) => _ = terms.insert(format!("{path} == {text:?}")),
        _ => _ = terms.insert(path.to_owned()),
    }
}

/// The names come from how the types are read, and the JSON from how they are written.
#[test]
fn every_name_that_a_real_game_writes_is_known() {
    let shell = Shell::new();
    for name in ["mine-chaos", "mine-wilds-trimmed", "cube-deep"] {
        let log = fixture(&format!("format-3/{name}.sunlog"));
        std::fs::copy(log, shell.path("log.sunlog")).unwrap();
        let mut terms = BTreeSet::new();
        gather_terms("", &shell.json("state log.sunlog"), &mut terms);
        for record in shell.lines("events log.sunlog --inputs") {
            gather_terms("", &record, &mut terms);
        }
        assert!(terms.len() > 100, "{name}");
        // A command line on Windows has at most 32,767 characters.
        for some in Vec::from_iter(terms).chunks(300) {
            shell.ok(&format!(
                "find log.sunlog --when 'true or ({})'",
                some.join(", ")
            ));
        }
    }
}
