//! `pace`.

use serde_json::{Value, json};

use crate::shell::Shell;

#[test]
fn its_times_and_coins_are_those_of_the_bots_own_log() {
    let shell = Shell::new();
    shell.write("quick.toml", "miner.tiles_per_second = 8");
    let pace = shell.json("pace --tuning quick.toml --seeds 1 --depth 12");
    shell.ok("bot --out log.sunlog --seed 1 --minutes 45 --tuning quick.toml");
    let events =
        shell.lines("events log.sunlog --kind elevator_repaired,depth_reached,coins_gained");
    let tick_of = |kind: &str, depth: u32| {
        events
            .iter()
            .find(|it| it["kind"] == kind && it["data"]["depth"] == depth)
            .unwrap()["tick"]
            .as_u64()
            .unwrap()
    };
    let only = |value: u64| json!({ "least": value, "median": value, "most": value, "seeds": 1 });
    assert_eq!(
        pace["tuning"]["elevators"],
        json!([{ "depth": 10, "ticks": only(tick_of("elevator_repaired", 10)) }])
    );
    assert_eq!(pace["tuning"]["goal"], only(tick_of("depth_reached", 12)));
    let end = tick_of("depth_reached", 10);
    let coins: u64 = events
        .iter()
        .filter(|it| it["tick"].as_u64().unwrap() <= end)
        .filter_map(|it| it["data"]["coins"].as_u64())
        .sum();
    assert_eq!(
        pace["tuning"]["coins_an_hour"],
        json!([{ "from": 1, "to": 9, "coins": only(coins * 216_000 / end) }])
    );
    assert!(
        coins > 0
            && pace["against"]["goal"]["median"].as_u64()
                > pace["tuning"]["goal"]["median"].as_u64()
    );

    let words = shell
        .ok("pace --against quick.toml --seeds 2 --depth 12")
        .stdout;
    let row = words
        .lines()
        .find(|it| it.starts_with("Elevator on L10"))
        .unwrap();
    assert!(
        row.contains("0:32:47 (0:29:58 to 0:35:36)") && row.ends_with('%') && row.contains('+'),
        "{words}"
    );
    let coins = words.lines().find(|it| it.starts_with("Coins")).unwrap();
    assert!(!row.contains('?') && coins.ends_with("?-1%"), "{words}");
}

#[test]
fn tuning_gives_each_ores_share_at_the_depths_that_are_asked_for() {
    let shell = Shell::new();
    let weights = "[ores]\ncopper.curve = [[4, 0], [5, 60]]";
    shell.write("copper.toml", weights);
    let rows = shell.json("tuning copper.toml --depths 4..5")["depths"].clone();
    let share = |row: usize| rows[row]["shares"]["copper"].as_f64().unwrap_or(0.0);
    assert_eq!((rows.as_array().unwrap().len(), share(0)), (2, 0.0));
    let all = rows[1]["shares"].as_object().unwrap().values();
    let total: f64 = all.filter_map(Value::as_f64).sum();
    assert!((total - 100.0).abs() < 0.5 && share(1) > 20.0, "{rows}");
    let words = shell.ok("tuning copper.toml --depths 5").stdout;
    assert!(
        words.contains(&format!("copper {:.0}%", share(1))),
        "{words}"
    );
    shell.fails("tuning --depths 1..5000", 2, "at most 1000");
}

#[test]
fn a_tuning_that_the_bot_cannot_get_through_is_a_finding_and_one_that_is_wrong_is_refused() {
    let shell = Shell::new();
    shell.write(
        "dear.toml",
        "hazards = { first_depth = 12, fee = 1000000000 }\nminer.tiles_per_second = 15",
    );
    let pace = shell.finding("pace --tuning dear.toml --against dear.toml --seeds 1 --depth 20");
    assert_eq!(
        (&pace["tuning"]["goal"], &pace["tuning"]["stopped"]),
        (
            &Value::Null,
            &json!([{ "seed": "1", "depth": 11, "why": "no new floor in 8 hours" }])
        )
    );
    shell.write("bad.toml", "walls.hp = 0");
    shell.fails("pace --against bad.toml", 2, "line 1");
    shell.fails("pace --seeds 0", 2, "1..=1000");
}

#[test]
fn tuning_warns_of_what_is_allowed_but_unlikely_to_be_meant() {
    let shell = Shell::new();
    assert_eq!(shell.json("tuning")["warnings"], json!([]));
    let text = "[ores]\nstone.curve = [[4, 0], [5, 9]]\niron.curve = [[4, 0], [5, 9]]\n\
                bronze.curve = [[1, 0]]\nsilver.curve = [[3, 0], [4, 9]]\nruby.curve = [[69, 0], [70, 9]]\n\
                [hazards]\ngas = [[1, 0]]\nflood = [[1, 0]]\ndermin = [[31, 0], [32, 9]]";
    shell.write("odd.toml", text);
    let warnings = [
        "No ore occurs from L1 to L3.",
        "The tier 1 pickaxe is meant from L1, but its iron first occurs on L5.",
        "There is ruby from L70 to L78, before the tier 4 pickaxe that it needs.",
        "No kind of hazard has any weight on L31.",
    ];
    assert_eq!(shell.json("tuning odd.toml")["warnings"], json!(warnings));
}
