//! A save's whole history is reported, and so is a second one in its folder.

use std::fs;

use serde_json::{Value, json};
use sunstone_engine::{Game, Tick};
use sunstone_mine::Mine;

use crate::shell::{Shell, files, fixture, lay_out};

/// What `info`, `verify`, `audit` and `report` all say.
#[track_caller]
fn history(shell: &Shell, save: &str) -> Value {
    let fields = |command: &str| {
        let result = shell.json(&format!("{command} {save}"));
        json!(["standard", "editions", "synthetic"].map(|name| result[name].clone()))
    };
    for command in ["verify", "audit", "report --html page.html"] {
        assert_eq!(fields(command), fields("info"), "{command}");
    }
    fields("info")
}

fn edition(from: Option<u64>, tuning: &str) -> Value {
    json!({ "from": from, "rules": Mine::RULES, "tuning": tuning })
}

#[test]
fn every_stretch_is_given_with_its_tuning() {
    let shell = Shell::new();
    shell.write("cheat.toml", "miner.tiles_per_second = 5");
    shell.write("defaults.toml", &shell.ok("tuning --defaults").stdout);
    shell.ok("bot --out save --minutes 1");
    let first = edition(Some(0), "default");
    assert_eq!(history(&shell, "save"), json!([true, [first], false]));

    // Each change is then behind a snapshot.
    shell.ok("bot --out save --minutes 25 --tuning cheat.toml");
    shell.ok("bot --out save --minutes 25 --tuning defaults.toml");
    let editions = [
        first,
        edition(Some(3_600), "custom"),
        edition(Some(93_600), "default"),
    ];
    shell.ok("export save --out all.sunlog");
    for save in ["save", "all.sunlog"] {
        assert_eq!(history(&shell, save), json!([false, editions, false]));
    }
    for command in ["info", "verify", "audit"] {
        shell.fails(&format!("{command} save"), 0, "NOT STANDARD");
        shell.fails(
            &format!("{command} save"),
            0,
            "from 0:01:00: rules 5, custom tuning",
        );
    }
    assert!(
        shell
            .read("page.html")
            .contains("from 0:01:00: rules 5, custom tuning")
    );

    shell.ok("export save --from 0:50:00 --out end.sunlog");
    let editions = [
        edition(None, "default"),
        edition(None, "custom"),
        edition(Some(180_000), "default"),
    ];
    assert_eq!(
        history(&shell, "end.sunlog"),
        json!([false, editions, false])
    );
    assert_eq!(shell.json("verify end.sunlog")["base"]["tick"], 180_000);
}

#[test]
fn a_synthetic_start_is_not_standard_and_a_migration_is() {
    let shell = Shell::new();
    let scenario = fixture("scenarios/deep-start.toml");
    shell.ok(&format!("run '{}' --out deep", scenario.display()));
    assert_eq!(
        history(&shell, "deep"),
        json!([false, [edition(Some(0), "default")], true])
    );

    lay_out(&shell.path("old"), &files(&fixture("format-1/mine-new")));
    shell.ok("migrate old");
    let first = json!({ "from": 0, "rules": 2, "tuning": "default" });
    assert_eq!(
        history(&shell, "old"),
        json!([true, [first, edition(Some(0), "default")], false])
    );
}

#[test]
fn a_second_history_in_an_old_folder_is_told_by_every_command_and_kept_by_a_repair() {
    let shell = Shell::new();
    let heads = [("ours", "progress"), ("theirs", "random")].map(|(save, style)| {
        lay_out(&shell.path(save), &files(&fixture("format-3/mine-channel")));
        shell.json(&format!("bot --out {save} --minutes 1 --style {style}"))["head"].clone()
    });
    let shared = shell.finding("diff ours theirs")["shared"].clone();
    for file in ["head", "journal/tail"] {
        fs::copy(
            shell.path("theirs").join(file),
            shell.path("ours").join(file),
        )
        .unwrap();
    }
    let parting = &format!(
        "played apart from this one after {}",
        Tick(shared["tick"].as_u64().unwrap())
    );
    for (command, status) in [
        ("info", 0),
        ("verify", 0),
        ("export --out a.sunlog", 0),
        ("audit", 1),
    ] {
        shell.fails(&format!("{command} ours"), status, parting);
    }
    for out in ["repaired", "repaired.sunlog"] {
        let repair = shell.json(&format!("repair ours --out {out}"));
        let branch = repair["branches"][0]["bundle"].as_str().unwrap();
        assert_eq!(
            [
                &shell.json(&format!("info {branch}"))["head"],
                &repair["head"]
            ],
            heads.each_ref()
        );
    }
    shell.fails("bot --out ours --minutes 0", 0, parting);
    shell.ok("audit ours repaired");
}

#[test]
fn the_last_tick_can_be_drawn_and_a_log_that_runs_past_it_is_refused() {
    let shell = Shell::new();
    for game in ["mine", "cube"] {
        let whole = fs::read(fixture(&format!("format-3/{game}-deep.sunlog"))).unwrap();
        for (through, status, words) in [
            (1 << 40, 0, "Drew"),
            (u64::MAX, 2, "limited to 1099511627776 ticks"),
        ] {
            fs::write(shell.path("late.sunlog"), running_through(&whole, through)).unwrap();
            shell.fails("frame late.sunlog --png frame.png", status, words);
        }
        shell.fails("audit late.sunlog", 2, "1099511627776 ticks");
    }
    shell.fails(
        "bot --out endless --minutes 400000000",
        2,
        "1099511627776 ticks",
    );
}

/// The same bundle, with a manifest that says that time ran on until `through`.
fn running_through(bundle: &[u8], mut through: u64) -> Vec<u8> {
    let past_varint = |at: usize| at + 1 + bundle[at..].iter().position(|&it| it < 128).unwrap();
    let mark_end = past_varint(past_varint(past_varint(past_varint(9)) + 32));
    let mut body = bundle[9..mark_end].to_vec();
    while through >= 128 {
        body.push(through as u8 | 128);
        through >>= 7;
    }
    body.extend([through as u8, 0]);
    let frame = [&b"SUNM\x01"[..], &(body.len() as u32).to_le_bytes(), &body].concat();
    let rest = &bundle[9 + usize::from(bundle[5]) + 16..];
    [
        &frame,
        &sunstone_engine::Digest::of(&[&frame]).as_bytes()[..16],
        rest,
    ]
    .concat()
}
