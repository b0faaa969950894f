//! `stats`, held against what the other commands say of the same saves.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::{Value, json};
use sunstone_engine::{Seed, Tick};
use sunstone_mine::Mine;
use sunstone_store::Session;

use crate::shell::{Ran, Shell, files, fixture};

const HOUR: f64 = 216_000.0;

/// The folder `all`, with three mines and a Mini-World.
fn with_saves() -> Shell {
    let shell = Shell::new();
    shell.ok("bot --out all/played --seed 3 --minutes 1");
    shell.ok("bot --out all/played --minutes 2");
    for (from, to) in [
        ("format-3/mine-deep", "deep"),
        ("recordings/chaos", "chaos"),
        ("format-1/cube-deep", "cube"),
    ] {
        std::fs::copy(
            fixture(&format!("{from}.sunlog")),
            shell.path(&format!("all/{to}.sunlog")),
        )
        .unwrap();
    }
    shell
}

/// One column of a table, by the first.
fn column(table: &Value, name: &str) -> BTreeMap<String, Value> {
    let row = |it: &Value| {
        (
            it.as_object()
                .unwrap()
                .values()
                .next()
                .unwrap()
                .as_str()
                .unwrap()
                .to_owned(),
            it[name].clone(),
        )
    };
    table["rows"].as_array().unwrap().iter().map(row).collect()
}

fn sums<'a>(amounts: impl Iterator<Item = (&'a str, u64)>) -> BTreeMap<String, Value> {
    let mut sums = BTreeMap::<_, u64>::new();
    amounts.for_each(|(name, amount)| *sums.entry(name).or_default() += amount);
    sums.into_iter()
        .map(|(name, sum)| (name.to_owned(), json!(sum)))
        .collect()
}

fn variant(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| value.as_object().unwrap().keys().next().unwrap())
}

#[test]
fn the_tables_agree_with_the_events() {
    let shell = with_saves();
    let (stats, infos) = (shell.json("stats all"), shell.lines("info all"));
    assert_eq!(
        json!([stats["saves"], stats["ticks"]]),
        json!([
            4,
            infos
                .iter()
                .map(|it| it["ticks"].as_u64().unwrap())
                .sum::<u64>()
        ])
    );
    let tables = &stats["games"]["mine"]["tables"];
    let events = shell.lines(
        "events all --kind coins_gained,coins_spent,elevator_repaired,depth_reached,node_mined",
    );
    let of_kind = |kind: &'static str| events.iter().filter(move |it| it["kind"] == kind);
    for (table, kind, field) in [
        ("coins_in", "coins_gained", "source"),
        ("coins_out", "coins_spent", "sink"),
    ] {
        assert_eq!(
            column(&tables[table], "coins"),
            sums(of_kind(kind).map(|it| (
                variant(&it["data"][field]),
                it["data"]["coins"].as_u64().unwrap()
            )))
        );
    }
    let times = of_kind("elevator_repaired").map(|it| {
        (
            it["place"].as_str().unwrap(),
            it["tick"].as_u64().unwrap() / 60,
        )
    });
    assert_eq!(
        column(&tables["elevators"], "median_seconds")
            .into_iter()
            .next(),
        sums(times).into_iter().next()
    );
    assert_eq!(
        column(&tables["stops"], "reached"),
        sums(of_kind("depth_reached").map(|it| (it["place"].as_str().unwrap(), 1)))
    );
    let total = |table: &str, name| {
        column(&tables[table], name)
            .values()
            .map(|it| it.as_f64().unwrap())
            .sum::<f64>()
    };
    assert_eq!(
        [
            total("ore", "mined"),
            total("stops", "stopped") + total("stops", "still_playing")
        ],
        [of_kind("node_mined").count() as f64, 3.0]
    );
    assert!(
        total("worth", "hours") > 1.0
            && total("worth", "hours") < stats["games"]["mine"]["ticks"].as_f64().unwrap() / HOUR
    );

    let refusals = shell.lines("events all/chaos.sunlog --inputs --kind out_of_reach");
    let rows =
        shell.json("stats all/chaos.sunlog")["games"]["mine"]["tables"]["refusals"]["rows"].clone();
    let times = rows
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["reason"] == "out_of_reach")
        .map(|it| it["times"].as_u64().unwrap());
    assert_eq!(times.sum::<u64>(), refusals.len() as u64);
    assert_eq!(
        column(&stats["games"]["cube"]["tables"]["lamps"], "saves").len() as u64,
        shell.json("flags all/cube.sunlog")["lamps_lit"]
    );
}

#[test]
fn a_first_floor_offers_its_nodes_and_its_worth_is_counted_by_the_hour() {
    let shell = Shell::new();
    shell.ok("bot --out save --minutes 1");
    assert_eq!(shell.json("flags save")["deepest"], 1);
    let (tables, floor) = (
        &shell.json("stats save")["games"]["mine"]["tables"],
        shell.json("floor save --depth 1 --pristine"),
    );
    assert_eq!(
        column(&tables["ore"], "offered"),
        sums(
            floor["nodes"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| (it["ore"].as_str().unwrap(), 1))
        )
    );
    let tuning = sunstone_mine::content::tuning::Tuning::default();
    let gained = shell.lines("events save --kind items_gained");
    let mined = gained
        .iter()
        .filter(|it| ["node", "vein"].contains(&variant(&it["data"]["source"])));
    let price = |it: &Value| {
        sunstone_mine::systems::town::shop::value(it.as_str().unwrap().parse().unwrap(), &tuning)
            .unwrap()
    };
    let worth: u64 = mined
        .map(|it| price(&it["data"]["item"]) * it["data"]["count"].as_u64().unwrap())
        .sum();
    assert!(worth > 0);
    assert_eq!(
        column(&tables["worth"], "an_hour")["L1-10"],
        json!(worth as f64 * 60.0)
    );
}

#[test]
fn sittings_travel_with_a_save_and_a_builds_name_stays_text() {
    const BUILD: &str = "=1+1,\"<marquee>\u{1b}[2J";
    let shell = Shell::new();
    let mut session =
        Session::<Mine>::create(shell.path("a/save"), Seed(1), Default::default()).unwrap();
    session.begin_sitting(BUILD).unwrap();
    session.advance_to(Tick(600)).unwrap();
    session.flush().unwrap();
    // As a kill leaves it.
    crate::shell::lay_out(&shell.path("killed"), &files(&shell.path("a/save")));
    let head = session.close().unwrap().acknowledged.head;
    shell.ok("bot --out a/save --minutes 0.5");
    shell.ok("bot --out killed --minutes 0.5");
    let spans = |save: &str| {
        Vec::from_iter(
            shell.json(&format!("info {save}"))["sittings"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| json!([it["from"], it["to"], it["ended_at"].is_u64()])),
        )
    };
    for arguments in [
        "sync a --remote nas",
        "sync b --remote nas",
        "export b/save --out c.sunlog",
        "import c.sunlog --out d",
        "repair d --out e",
    ] {
        shell.ok(arguments);
    }
    assert_eq!(
        spans("e"),
        [json!([0, 600, true]), json!([600, 2400, true])]
    );
    assert_eq!(
        spans("killed"),
        [json!([0, null, false]), json!([600, 2400, true])]
    );
    assert_eq!(shell.json("fork e --at 599 --out f")["head"], json!(head));
    assert_eq!(
        shell.json("info killed")["head"],
        shell.json("info e")["head"]
    );

    let printed = shell.ok("stats e killed --csv csv --html page.html").stdout;
    assert!(!printed.contains('\u{1b}') && !shell.read("page.html").contains("<marquee"));
    let csv = shell.read("csv/mine-sittings.csv");
    assert_eq!(
        Vec::from_iter(csv.lines().take(2)),
        [
            "build,sittings,hours,median_seconds,not_closed",
            "\"'=1+1,\"\"<marquee>\u{1b}[2J\",2,0.01,10,1"
        ]
    );
    let stops = |flags: &str| {
        shell.json(&format!("stats e {flags}"))["games"]["mine"]["tables"]["stops"]["rows"][0]
            .clone()
    };
    assert_eq!(
        json!([
            stops("")["still_playing"],
            stops("--idle-days 0")["stopped"],
            stops("")["sittings_ended"]
        ]),
        json!([1, 1, 2])
    );
}

#[test]
fn what_is_left_out_is_named_and_is_no_pass() {
    let shell = Shell::new();
    shell.ok("bot --out all/a --minutes 0.2");
    shell.ok("export all/a --from 5s --out all/trimmed.sunlog");
    shell.ok("export all/a --out all/torn.sunlog");
    shell.ok("stats all --parquet tables");
    shell.write("tables/events/mine.txt", "someone's own");
    assert_eq!(files(&shell.path("tables")).len(), 3 + 3 + 1 + 1 + 1);
    shell.flip("all/torn.sunlog", 900);
    let stats = shell.finding("stats all --standard --parquet tables");
    assert_eq!(
        json!([stats["saves"], stats["left_out"][0]["save"]]),
        json!([1, "all/torn.sunlog"])
    );
    assert_eq!(files(&shell.path("tables")).len(), 1 + 1 + 1 + 1 + 1);
    shell.fails("stats all/a --html all/trimmed.sunlog", 2, "left alone");
    shell.fails("stats nowhere", 2, "there is no save");
}

#[test]
#[ignore = "needs DuckDB"]
fn duckdb_counts_what_events_lists_and_runs_the_manuals_queries() {
    let shell = with_saves();
    shell.ok("stats all --parquet parquet");
    let ask = |query: &str| {
        let mut command =
            Command::new(std::env::var_os("SUNSTONE_DUCKDB").unwrap_or("duckdb".into()));
        let ran = Ran::of(
            command
                .args(["-json", "-c", query])
                .current_dir(shell.path("")),
        );
        assert_eq!(ran.status, 0, "{query}: {ran:?}");
        serde_json::from_str::<Vec<Value>>(&ran.stdout).unwrap_or_default()
    };
    let listed = shell.lines("events all --inputs");
    for (table, records) in [
        ("events", &["event"][..]),
        ("inputs", &["input", "upgrade", "grant"]),
    ] {
        let mut expected = BTreeMap::<_, u64>::new();
        for line in listed
            .iter()
            .filter(|it| records.contains(&it["record"].as_str().unwrap()))
        {
            *expected
                .entry(json!([line["save"], line["kind"]]).to_string())
                .or_default() += 1;
        }
        let counted = ask(&format!(
            "select save, kind, count(*) as n from 'parquet/{table}/*.parquet' group by all"
        ));
        assert_eq!(
            BTreeMap::from_iter(counted.iter().map(|it| (
                json!([it["save"], it["kind"]]).to_string(),
                it["n"].as_u64().unwrap()
            ))),
            expected
        );
    }
    let rows = ask(
        "select save, seq, tick, kind, place, data::varchar as data, item, count from 'parquet/events/*.parquet' where save = 'all/chaos.sunlog' order by seq",
    );
    let events = Vec::from_iter(
        listed
            .iter()
            .filter(|it| it["save"] == "all/chaos.sunlog" && it["record"] == "event"),
    );
    assert_eq!(rows.len(), events.len());
    for (row, event) in rows.iter().zip(events) {
        let data: Value = serde_json::from_str(row["data"].as_str().unwrap_or("null")).unwrap();
        assert_eq!(
            json!([
                row["seq"],
                row["tick"],
                row["place"],
                data,
                row["item"],
                row["count"]
            ]),
            json!([
                event["seq"],
                event["tick"],
                event["place"],
                event["data"],
                event["data"]["item"],
                event["data"]["count"]
            ])
        );
    }
    let queries = Vec::from_iter(
        include_str!("../../../docs/stats.md")
            .split("```sql")
            .skip(1)
            .filter_map(|it| it.split("```").next()),
    );
    assert_eq!(queries.len(), 5);
    queries
        .iter()
        .for_each(|it| assert!(!ask(it).is_empty(), "{it}"));
}
