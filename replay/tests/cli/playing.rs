//! `demo`, `bot` and `export`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::shell::Shell;

#[test]
fn the_demo_plays_reopens_verifies_and_draws() {
    let shell = Shell::new();
    let report = shell.json("demo --out demo");
    assert_eq!(report["ok"], true);
    assert_eq!(shell.json("info demo/demo.sunlog")["head"], report["head"]);
    assert_eq!(shell.png("demo/frame.png").0, 480);
    shell.fails("demo --out demo", 2, "already exists");
}

#[test]
fn the_same_seed_and_inputs_give_one_head_in_any_process_folder_or_bundle() {
    let shell = Shell::new();
    for out in ["one", "two", "three.sunlog"] {
        shell.ok(&format!(
            "bot --out {out} --seed 0x2a --minutes 45 --style chaos"
        ));
    }
    shell.ok("export one --out four.sunlog");
    shell.ok("bot --out other --seed 43 --minutes 45 --style chaos");
    let identity = |save: &str| {
        let info = shell.json(&format!("info {save}"));
        ["seed", "ticks", "records", "head", "state_hash"].map(|field| info[field].clone())
    };
    let first = identity("one");
    assert_eq!(
        (first[0].as_str(), first[1].as_u64()),
        (Some("42"), Some(45 * 3600))
    );
    for save in ["two", "three.sunlog", "four.sunlog"] {
        assert_eq!(identity(save), first, "{save}");
    }
    assert_ne!(identity("other")[3], first[3]);
}

#[test]
fn a_folder_is_continued_and_nothing_is_overwritten() {
    let shell = Shell::new();
    shell.ok("bot --out save --minutes 0.5");
    shell.write("slow.toml", "[miner]\ntiles_per_second = 2");
    shell.ok("bot --out save --minutes 1 --tuning slow.toml");
    let info = shell.json("info save");
    assert_eq!(
        (info["ticks"].as_u64(), info["tuning"].as_str()),
        (Some(5400), Some("custom"))
    );
    shell.ok("verify save");

    shell.ok("export save --out kept.sunlog");
    shell.fails("export save --out kept.sunlog", 2, "already exists");
    shell.fails("bot --out kept.sunlog", 2, "already exists");
    shell.fails("frame save --png kept.sunlog", 2, "not a PNG");
    assert_eq!(shell.json("info kept.sunlog")["head"], info["head"]);
}

#[test]
fn a_bad_tuning_file_is_refused_by_line_before_a_save_is_made() {
    let shell = Shell::new();
    shell.write("typo.toml", "[miner]\n\ntiles_per_secnd = 2");
    shell.fails(
        "bot --out save --tuning typo.toml",
        2,
        "line 3: unknown field `tiles_per_secnd`",
    );
    assert!(!shell.path("save").exists());
}

#[test]
fn following_a_running_game_lists_each_event_once() {
    let shell = Shell::new();
    let mut bot = shell
        .command("bot --out save --minutes 30 --acks")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut acks = BufReader::new(bot.stdout.take().unwrap()).lines();
    acks.next();
    let followed = shell.ok("events save --follow").stdout;
    assert!(bot.wait().unwrap().success());
    assert!(followed == shell.ok("events save").stdout);
}
