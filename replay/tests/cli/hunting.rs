//! `hunt`.

use serde_json::Value;

use crate::shell::{Ran, Shell};

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn each_fault_is_found_once_and_given_as_a_scenario_that_a_fix_passes() {
    let right = Shell::new();
    let wrong = right.planted("panic_on_input,duplicated_item@1");
    let hunt = wrong.finding("hunt --out found --steps 8000");
    let mut faults = hunt["faults"].as_array().unwrap().clone();
    faults.sort_by_key(|it| it["fault"].to_string());
    assert_eq!(
        Vec::from_iter(faults.iter().map(|it| text(&it["fault"]))),
        ["invariant", "panic"],
        "{hunt}"
    );
    for fault in &faults {
        let run = format!("run {}", text(&fault["scenario"]));
        wrong.fails(&run, 1, text(&fault["problem"]));
        right.ok(&run);
        assert!(fault["count"].as_u64() <= Some(3));
        assert_eq!(
            right.json(&format!("info {}", text(&fault["whole"])))["standard"],
            true
        );
    }
}

#[test]
fn a_hunt_is_the_same_on_any_number_of_threads() {
    let shell = Shell::new();
    let hunt = |threads: &str, seed| {
        let mut command = shell.command(&format!("hunt --out found --json --steps 14000 --maximise ledger.items.iron.gained --seed {seed}"));
        let mut result = Ran::of(command.env("RAYON_NUM_THREADS", threads))
            .json_lines()
            .remove(0);
        let log = result["highest"]["log"].take();
        (
            shell.json(&format!("info {}", text(&log)))["head"].clone(),
            result,
        )
    };
    let (head, result) = hunt("1", 5);
    assert_eq!(hunt("3", 5), (head.clone(), result.clone()));
    assert_ne!(hunt("3", 6).0, head);
    let has = |list: &str, kind: &str| result[list].as_array().unwrap().contains(&kind.into());
    assert!(
        has("kinds_reached", "marker_placed")
            && has("kinds_never_reached", "monster_defeated")
            && result["faults"] == Value::Array(Vec::new())
    );
}

#[test]
fn it_starts_from_a_players_save_and_stops_at_a_condition() {
    let shell = Shell::with_a_save();
    let when = r#"'.kind == "marker_placed" and .flags.deepest >= 12'"#;
    let hunt = shell.finding(&format!("hunt save --out found --when {when}"));
    assert!(hunt["steps"].as_u64() < Some(20_000) && hunt["faults"][0]["save"] == "save");
    assert_eq!(
        shell.finding("run found/fault-1.toml")["failures"][0]["kind"],
        "condition"
    );
    shell.fails(
        "hunt save --out found --game cube",
        2,
        "it is of the game \"mine\"",
    );
    shell.fails(
        "hunt --out found --when .live.coin",
        2,
        "the nearest is coins",
    );
    shell.fails("hunt --out found --maximise backpack", 2, "not a number");
    shell.fails("hunt --out save", 2, "is a save");
}

#[test]
fn endless_money_is_found_where_dropping_and_picking_up_pays() {
    let right = Shell::new();
    let wrong = right.planted("paid_for_picking_up");
    let hunt = wrong.finding("hunt --out found --maximise coins --steps 60000");
    assert_eq!(hunt["faults"][0]["fault"], "endless");
    wrong.fails("run found/fault-1.toml", 1, "the condition holds");
    right.ok("run found/fault-1.toml");
}
