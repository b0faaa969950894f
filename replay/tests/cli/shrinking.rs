//! `shrink`, `export --from`, and scenarios that start from a state.

use serde_json::json;

use crate::shell::Shell;

#[test]
fn from_an_early_base_just_the_inputs_that_matter_are_left() {
    let shell = Shell::new();
    let noise = "[[step]]\ninput = 'swap_sunstone'\n[[step]]\ninput = { place_marker = 'west' }\nwait = 20\n";
    let dig = std::fs::read_to_string(crate::shell::fixture("scenarios/first-dig.toml")).unwrap();
    shell.write(
        "noisy.toml",
        &dig.replace("[[step]]", &format!("{}[[step]]", noise.repeat(12))),
    );
    shell.run("run noisy.toml --out noisy.sunlog");
    let shrunk = shell
        .json(r#"shrink noisy.sunlog --from 0 --when '.kind == "node_mined"' --out small.toml"#);
    let kinds: Vec<_> = shrunk["inputs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["kind"])
        .collect();
    assert_eq!(
        json!(kinds),
        json!(["walk", "swing", "swing", "swing", "swing", "swing"])
    );
    assert!(shrunk["original"]["inputs"].as_u64() > Some(40) && shrunk["minimal"] == true);
    assert!(shrunk["tick"].as_u64() < shrunk["original"]["tick"].as_u64());

    let ran = shell.finding("run small.toml --out again.sunlog");
    assert_eq!(
        (&ran["failures"][0]["tick"], &ran["head"]),
        (&shrunk["tick"], &shell.json("verify small.sunlog")["head"])
    );
    shell.fails("audit small.sunlog", 0, "SYNTHETIC");
    shell.fails(
        "shrink noisy.sunlog --when true --out small",
        2,
        "already exists",
    );
    shell.fails("shrink noisy.sunlog --out none", 1, "no panic");
    assert!(!shell.path("none.toml").exists());
}

#[test]
fn a_fault_that_time_alone_brings_needs_no_input_and_one_after_a_retuning_keeps_that() {
    let shell = Shell::new();
    shell.ok("bot --out save --minutes 1");
    shell.write("fast.toml", "miner.tiles_per_second = 5");
    shell.ok("bot --out save --minutes 3 --tuning fast.toml");
    let shrunk = shell.json(r#"shrink save --when '.kind == "sunstone_dimmed"' --out dim"#);
    assert_eq!(shrunk["count"], 0);
    assert_eq!(
        shell.finding("run dim.toml")["failures"][0]["tick"],
        shrunk["original"]["tick"]
    );
    assert_eq!(shell.json("info dim.sunlog")["tuning"], "custom");
}

#[test]
fn a_trimmed_bundle_is_small_draws_the_same_and_says_where_it_starts() {
    let shell = Shell::with_a_save();
    let (whole, trimmed) = (
        shell.json("info save"),
        shell.json("export save --from 0:29:00 --out end.sunlog"),
    );
    assert!(
        trimmed["bytes"].as_u64().unwrap() * 8 < shell.path("log.sunlog").metadata().unwrap().len()
    );
    assert_eq!(
        (
            &shell.json("verify end.sunlog")["head"],
            &shell.json("info end.sunlog")["state_hash"]
        ),
        (&whole["head"], &whole["state_hash"])
    );
    let audit = shell.json("audit end.sunlog");
    assert_eq!(
        (&audit["base"]["tick"], &audit["synthetic"]),
        (&104_400.into(), &false.into())
    );
    shell.fails("audit end.sunlog", 0, "starts at a base at 0:29:00");
    for log in ["save", "end.sunlog"] {
        shell.ok(&format!("frame {log} --at 0:29:00 --png {log}.png"));
    }
    assert!(shell.png("save.png") == shell.png("end.sunlog.png"));
    assert_eq!(
        shell.lines("events save --from 0:29:00"),
        shell.lines("events end.sunlog --from 0:29:00")
    );
    shell.fails(
        "frame end.sunlog --at 0:28:59 --png x.png",
        2,
        "before the start",
    );
    shell.fails(
        "export save --from 0:31:00 --out x.sunlog",
        2,
        "past the end",
    );
}

#[test]
fn a_setup_gives_that_state_and_its_save_is_marked_for_good() {
    let shell = Shell::new();
    std::fs::copy(
        crate::shell::fixture("scenarios/deep-start.toml"),
        shell.path("deep.toml"),
    )
    .unwrap();
    shell.ok("run deep.toml --out deep");
    shell.ok("bot --out deep --minutes 2");
    shell.ok("export deep --from 0:01:00 --out end.sunlog");
    for log in ["deep", "end.sunlog"] {
        assert_eq!(shell.json(&format!("audit {log}"))["synthetic"], true);
        shell.fails(&format!("audit {log}"), 0, "SYNTHETIC");
        shell.ok(&format!("verify {log}"));
    }
    shell.write(
        "town.toml",
        "seed = 1\n[setup]\ndepth = 0\n[[step]]\nwait = 5\nexpect.live.place = 'base'",
    );
    shell.ok("run town.toml");
    assert_eq!(
        Shell::after_first_dig().json("audit dig")["synthetic"],
        false
    );
}

#[test]
fn what_cannot_be_set_up_is_named_and_git_bisect_is_told_to_skip() {
    let shell = Shell::new();
    for (script, words) in [
        (
            "seed = 1\n[setup]\nbackpack.iron = 9999",
            "line 2: the setup cannot be: the backpack holds more",
        ),
        ("seed = 1\n[setup]\nat = [0, 0]", "not open ground"),
        ("seed = 1\n[setup]\nelevators = [7]", "every tenth floor"),
        ("seed = 1\n[setup]\nupgrades.speed = 99", "at most 5 levels"),
        ("seed = 1\n[setup]\nsunstones = 0", "from 1 to"),
        (
            "seed = 1\n[setup]\npickaxe = 6",
            "line 3: a tier is from 1 to 5",
        ),
        ("seed = 1\n[setup]\nbackpack.cheese = 1", "line 3"),
        ("seed = 1\nbase = 'x.sunlog'\n[[step]]", "leave those out"),
        (
            "base = 'x.sunlog'\n[[step]]",
            "its base \"x.sunlog\": there is no save",
        ),
        ("[[step]]", "needs a `seed`"),
        ("seed = 1", "nothing to play"),
        (
            "seed = 1\nnever = '.live.coinz'\n[[step]]",
            "there is no coinz",
        ),
    ] {
        shell.write("script.toml", script);
        shell.fails("run script.toml --out save", 2, words);
        shell.fails("run script.toml --bisect", 125, words);
    }
    assert!(!shell.path("save").exists());
    shell.write(
        "script.toml",
        "seed = 1\nnever = '.flags.deepest > 0'\n[[step]]",
    );
    shell.fails(
        "run script.toml --bisect",
        1,
        "the condition holds at tick 0",
    );
}
