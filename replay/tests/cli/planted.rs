//! Bugs that `examples/planted/` wraps round the rules, each of which first shows after more than an hour of play.

use serde_json::Value;

use crate::shell::Shell;

/// This seed's bot first comes to the depth of the bugs at 1:17:01.
const PLAY: &str = "bot --seed 11 --minutes 81";
const HOUR: u64 = 216_000;

/// A right build, and one with the bug that has recorded `bug.sunlog`.
fn builds(bug: &'static str) -> (Shell, Shell) {
    let right = Shell::new();
    let wrong = right.planted(bug);
    wrong.run(&format!("{PLAY} --out bug.sunlog"));
    (right, wrong)
}

/// The first record at that depth of which `condition` holds, in the game without the bug.
fn first(right: &Shell, condition: &str) -> Value {
    right.ok(&format!("{PLAY} --out right.sunlog"));
    let found = right
        .lines(&format!(
            "events right.sunlog --inputs --depth 19 --when '{condition}'"
        ))
        .remove(0);
    assert!(found["tick"].as_u64().unwrap() > HOUR);
    found
}

fn paths(report: &Value) -> Vec<&str> {
    let fields = report["fields"].as_array().unwrap().iter();
    fields.map(|it| it["path"].as_str().unwrap()).collect()
}

/// The scenario must fail with the bug, and pass without it. Gives the inputs that are left.
fn shrinks(right: &Shell, wrong: &Shell, (when, kind): (&str, &str), tick: &Value) -> Vec<String> {
    let shrunk = wrong.json(&format!("shrink bug.sunlog {when} --out small"));
    assert_eq!(
        (&shrunk["fault"], &shrunk["original"]["tick"]),
        (&kind.into(), tick)
    );
    assert!(
        shrunk["original"]["inputs"].as_u64() > Some(9_000) && shrunk["count"].as_u64() <= Some(20)
    );
    assert_eq!(wrong.finding("run small.toml")["failures"][0]["kind"], kind);
    right.ok("run small.toml");
    assert_eq!(wrong.json("info small.sunlog")["synthetic"], true);
    let inputs = shrunk["inputs"].as_array().unwrap().iter();
    inputs
        .map(|it| it["kind"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_wrong_drop() {
    let (right, wrong) = builds("wrong_drop");
    let drop = first(&right, r#".kind == "items_gained" and .data.source.node"#);
    let report = right.finding("verify bug.sunlog");
    assert_eq!(
        (&report["tick"], &report["seq"]),
        (&drop["tick"], &drop["seq"])
    );
    assert_eq!(
        (&report["cause"], paths(&report)),
        (&"rules".into(), vec!["data.item"])
    );
    assert_eq!(
        (
            &report["fields"][0]["recorded"],
            &report["fields"][0]["replayed"]
        ),
        (&"starmetal".into(), &drop["data"]["item"])
    );
    let inputs = report["inputs"].as_array().unwrap();
    assert!(inputs.len() == 8 && inputs.iter().any(|it| it["kind"] == "swing"));

    let when = "--when .live.backpack.starmetal";
    assert_eq!(
        wrong.json(&format!("find bug.sunlog {when}"))["seq"],
        drop["seq"]
    );
    let blamed = &wrong.lines("blame bug.sunlog backpack.starmetal")[0];
    assert_eq!(
        (&blamed["seq"], &blamed["input"]["kind"]),
        (&drop["seq"], &"swing".into())
    );
    assert_eq!(
        shrinks(&right, &wrong, (when, "condition"), &drop["tick"]),
        ["swing"]
    );
}

#[test]
fn a_duplicated_item() {
    let (right, wrong) = builds("duplicated_item");
    let gain = first(&right, r#".kind == "items_gained""#);
    let finding = &wrong.finding("audit bug.sunlog")["findings"][0];
    assert_eq!(
        (&finding["kind"], &finding["ticks"][0]),
        (&"invariant".into(), &gain["tick"])
    );
    assert!(
        finding["problem"]
            .as_str()
            .unwrap()
            .contains(gain["data"]["item"].as_str().unwrap())
    );
    assert_eq!(
        wrong.json("report bug.sunlog --html bug.html")["tick"],
        gain["tick"]
    );
    shrinks(&right, &wrong, ("", "invariant"), &gain["tick"]);

    // The bug is in how an event is applied, so what that build stored is not what the log folds to.
    wrong.ok(&format!("fork bug.sunlog --at {} --out save", gain["tick"]));
    let report = right.finding("verify save");
    assert_eq!(
        (&report["cause"], &report["tick"]),
        (&"stale_snapshot".into(), &gain["tick"])
    );
    assert_eq!(
        paths(&report),
        [format!(
            "live.backpack.{}",
            gain["data"]["item"].as_str().unwrap()
        )]
    );
}

#[test]
fn a_roll_from_the_wrong_stream() {
    let (right, _) = builds("wrong_stream");
    let opened = first(&right, r#".kind == "cache_opened""#);
    let report = right.finding("verify bug.sunlog");
    assert_eq!(
        (&report["cause"], &report["tick"]),
        (&"rules".into(), &opened["tick"])
    );
    assert_eq!(
        report["seq"].as_u64(),
        opened["seq"].as_u64().map(|it| it + 1)
    );
    assert_eq!(
        right.finding("diff bug.sunlog right.sunlog")["seq"],
        report["seq"]
    );
}

#[test]
fn a_generator_change() {
    let (right, wrong) = builds("changed_generator");
    let generated = first(&right, r#".kind == "floor_generated""#);
    for report in [
        right.finding("verify bug.sunlog"),
        wrong.finding("verify right.sunlog"),
    ] {
        assert_eq!(
            (&report["cause"], &report["seq"]),
            (&"drifted_generator".into(), &generated["seq"])
        );
        assert_eq!(report["tick"], generated["tick"]);
        assert!(paths(&report).contains(&"data.origin.pristine_hash"));
    }
}

#[test]
fn a_panic_on_an_input() {
    let (right, wrong) = builds("panic_on_input");
    let input = first(&right, r#".kind == "place_marker""#);
    for log in ["bug.sunlog", "right.sunlog"] {
        let report = wrong.finding(&format!("verify {log}"));
        assert_eq!(
            (&report["cause"], &report["tick"]),
            (&"panic".into(), &input["tick"])
        );
        assert_eq!(
            (&report["seq"], &report["recorded"]["kind"]),
            (&input["seq"], &input["kind"])
        );
        assert!(
            report["location"]
                .as_str()
                .unwrap()
                .starts_with("replay/examples/planted/main.rs:")
        );
    }
    right.fails("verify bug.sunlog", 0, "does not happen in this build");
    assert_eq!(
        shrinks(&right, &wrong, ("", "panic"), &input["tick"]),
        ["place_marker"]
    );
    assert_eq!(wrong.finding("verify small.sunlog")["cause"], "panic");
}

#[test]
fn a_panic_on_a_timer() {
    let (right, wrong) = builds("panic_on_timer");
    let ended = first(&right, r#".kind == "swing_ended""#);
    let report = wrong.finding("verify bug.sunlog");
    assert_eq!(
        (&report["cause"], &report["tick"]),
        (&"panic".into(), &ended["tick"])
    );
    assert_eq!(
        shrinks(&right, &wrong, ("", "panic"), &ended["tick"]),
        ["swing"]
    );
}

#[test]
fn a_wall_that_can_be_walked_through() {
    let (right, wrong) = builds("ghost_wall");
    let report = right.finding("verify bug.sunlog");
    assert_eq!(
        (&report["cause"], &report["recorded"]["kind"]),
        (&"rules".into(), &"moved".into())
    );
    let (ours, theirs) = (
        first(&right, "true"),
        right.lines("events bug.sunlog --depth 19"),
    );
    let from = format!("events right.sunlog --depth 19 --from {}", ours["tick"]);
    let parted = right
        .lines(&from)
        .into_iter()
        .zip(theirs)
        .find(|(a, b)| a != b)
        .unwrap()
        .0;
    assert_eq!(
        (&report["tick"], &report["seq"]),
        (&parted["tick"], &parted["seq"])
    );

    let finding = &wrong.finding("audit bug.sunlog")["findings"][0];
    assert_eq!(finding["problem"], "the miner is not on open ground");
    let tick = &finding["ticks"][0];
    let state = wrong.json(&format!("state bug.sunlog --at {tick}"));
    assert!(tick.as_u64() >= parted["tick"].as_u64() && state["live"]["place"] == "L19");
    assert!(shrinks(&right, &wrong, ("", "invariant"), tick).contains(&"walk".to_owned()));
}
