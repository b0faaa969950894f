//! `triage`, on reports from builds with planted bugs.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};
use sunstone_store::Archive;

use crate::shell::{Shell, fixture};

const MARKUP: &str = "<img src=x onerror=alert(1)>";

/// Plays a bundle in a build with a bug, and gives it a player's note.
fn report(shell: &Shell, bug: &'static str, seed: u32, details: Value) {
    let name = format!("in/{}-{seed}.sunlog", bug.split('@').next().unwrap());
    shell.planted(bug).run(&format!(
        "bot --seed {seed} --minutes 6 --out played.sunlog"
    ));
    let mut log = Archive::open(shell.path("played.sunlog")).unwrap();
    log.attach("report.json", details.to_string().into_bytes());
    log.export(shell.path(&name)).unwrap();
    fs::remove_file(shell.path("played.sunlog")).unwrap();
}

fn inbox() -> Shell {
    let shell = Shell::new();
    fs::create_dir(shell.path("in")).unwrap();
    let bugs = [
        &[
            "panic_on_timer@1",
            "panic_on_timer@2",
            "panic_on_timer@3",
            "panic_on_timer@2",
        ][..],
        &["wrong_drop@1", "wrong_drop@2", "wrong_drop@3"],
        &["ghost_wall@1", "ghost_wall@2"],
        &["none"],
    ];
    for (seed, bug) in bugs.iter().flat_map(|it| (1..).zip(*it)) {
        report(
            &shell,
            bug,
            seed,
            json!({ "note": format!("{bug} {MARKUP}"), "build": format!("1.{}", seed % 2) }),
        );
    }
    fs::copy(
        fixture("reports/crystal.sunlog"),
        shell.path("in/crystal.sunlog"),
    )
    .unwrap();
    shell.ok("bot --minutes 0.2 --out in/healthy");
    fs::copy(
        fixture("recordings/progress.sunlog"),
        shell.path("in/torn.sunlog"),
    )
    .unwrap();
    shell.flip("in/torn.sunlog", 20_000);
    shell
}

fn groups(shell: &Shell, arguments: &str) -> Vec<Value> {
    let ran = shell.run(&format!("triage in --json {arguments}"));
    assert!(
        ran.status == 1 && ran.stderr.contains("torn.sunlog"),
        "{ran:?}"
    );
    ran.json_lines()
}

#[test]
fn reports_are_grouped_alike_by_a_build_with_the_bug_and_one_without() {
    let right = inbox();
    let fixed = groups(&right, "");
    let summary = |it: &Value| json!([it["kind"], it["count"], it["in_this_build"]]);
    assert_eq!(
        Value::from_iter(fixed.iter().map(summary)),
        json!([
            ["panic", 4, false],
            ["divergence", 3, true],
            ["invariant", 2, false],
            ["rules_changed", 1, false]
        ])
    );
    assert_eq!(fixed[0]["builds"], json!({ "1.0": 2, "1.1": 2 }));
    assert_eq!(fixed[0]["places"], json!({ "L2": 2, "L1": 1, "L3": 1 }));
    assert_eq!(
        (&fixed[1]["problem"], &fixed[3]["problem"]),
        (
            &json!("items_gained differs, where its source is node"),
            &json!("crystal_placed.at differs")
        )
    );

    // The two panics have one message, and are told apart by what sets them off.
    let wrong = right.planted("panic_on_timer,panic_on_input@1");
    fs::remove_file(right.path("in/crystal.sunlog")).unwrap();
    right.write(
        "marker.toml",
        "seed = 1\n[[step]]\nwait = 5\n[[step]]\ninput = { place_marker = 'east' }",
    );
    wrong.run("run marker.toml --out in/marker.sunlog");
    let by_signature: BTreeMap<_, _> = groups(&wrong, "--html pages")
        .into_iter()
        .map(|it| (it["signature"].to_string(), it))
        .collect();
    assert!(
        by_signature
            .values()
            .any(|it| it["saves"] == json!(["in/marker.sunlog"]))
    );
    assert_eq!(by_signature[&fixed[2]["signature"].to_string()]["count"], 2);
    let reproduction = &by_signature[&fixed[0]["signature"].to_string()];
    assert_eq!(reproduction["in_this_build"], true);
    let reproduction = &reproduction["reproduction"];
    assert!(
        reproduction["count"] == 1
            && reproduction["location"]
                .as_str()
                .unwrap()
                .contains("planted"),
        "{reproduction}"
    );
    let run = format!("run {}", reproduction["scenario"].as_str().unwrap());
    wrong.fails(&run, 1, "a planted bug");
    right.ok(&run);
}

#[test]
fn a_rerun_does_only_what_is_new_and_the_pages_follow() {
    let shell = inbox();
    shell.fails("triage in --html in/pages", 1, "13 saves, 13 of them new: 10 with 4 faults, 1 with only a note, 1 healthy, 1 could not be read");
    let index = shell.read("in/pages/index.html");
    assert!(
        index.contains("none &lt;img src=x") && !index.contains(MARKUP) && !index.contains("in/")
    );
    let rest = groups(&shell, "--all --html in/pages").split_off(4);
    assert_eq!(
        (&rest[0]["notes"], &rest[1]["save"]),
        (&json!([format!("none {MARKUP}")]), &json!("in/torn.sunlog"))
    );
    let divergence = &groups(&shell, "--html in/pages")[1]["reproduction"]["bundle"];
    assert_eq!(
        shell.finding(&format!("verify {}", divergence.as_str().unwrap()))["cause"],
        "rules"
    );

    let count = |folder: &str| shell.path(folder).read_dir().unwrap().count();
    assert_eq!(
        [count("in/pages/groups"), count("in/pages/reports")],
        [4, 12]
    );
    fs::remove_file(shell.path("in/crystal.sunlog")).unwrap();
    shell.ok("bot --minutes 0.1 --out in/healthy");
    shell.fails("triage in --html in/pages", 1, "12 saves, 1 of them new");
    assert_eq!(
        [count("in/pages/groups"), count("in/pages/reports")],
        [3, 11]
    );
    shell.fails("triage in --html in", 2, "left alone");
    shell.ok("triage in/healthy in/none-1.sunlog --no-cache");
}

#[test]
fn a_panics_signature_leaves_out_its_numbers_places_and_items() {
    let shell = Shell::new();
    let wrong = shell.planted("panic_with_data@1");
    for (seed, depth, item) in [
        (1, 1, "iron"),
        (2, 7, "copper_ingot"),
        (3, 12, "tier_1_blueprint"),
    ] {
        let steps = "[[step]]\ninput = { walk = 'north' }\nwait = 600\n[[step]]\ninput = 'swing'\nwait = 120";
        shell.write("s.toml", &format!("seed = {seed}\nallow_refusals = true\n[setup]\ndepth = {depth}\nbackpack = {{ {item} = {depth} }}\n{steps}"));
        wrong.fails(
            &format!("run s.toml --out {seed}.sunlog"),
            1,
            &format!("on L{depth}"),
        );
    }
    assert_eq!(
        shell.finding("triage 1.sunlog 2.sunlog 3.sunlog")["count"],
        3
    );
}
