//! Commands that are given many saves, or many scenarios.

use std::fs;

use serde_json::Value;

use crate::shell::{Shell, fixture};

/// `all/` has a mine that is rich, one that is not, and a Mini-World.
fn folder() -> Shell {
    let shell = Shell::new();
    fs::create_dir_all(shell.path("all/deeper")).unwrap();
    fs::copy(
        fixture("recordings/progress.sunlog"),
        shell.path("all/a-rich.sunlog"),
    )
    .unwrap();
    shell.ok("bot --minutes 0.2 --out all/deeper/b-poor");
    shell.ok("bot --minutes 0.2 --game cube --out all/c-cube.sunlog");
    shell
}

fn column(lines: &[Value], field: &str) -> Vec<Value> {
    lines.iter().map(|it| it[field].clone()).collect()
}

#[test]
fn info_and_events_say_which_save_and_pass_over_another_games() {
    let shell = folder();
    let info = shell.ok("info all --json");
    assert_eq!(column(&info.json_lines(), "game"), ["mine", "cube", "mine"]);
    let only_the_mine = shell.planted("none").ok("info all");
    assert!(only_the_mine.stderr.contains("passed over \"all/c-cube.sunlog\": it is of the game \"cube\", which this build does not have"));
    assert!(
        only_the_mine
            .stdout
            .ends_with("3 saves: 2 ok, 0 with findings, 0 could not be done, 1 passed over\n")
    );
    assert!(shell.json("info all/deeper").get("save").is_none());

    let (together, mut apart) = (shell.lines("events all --inputs"), Vec::new());
    for save in [
        "all/a-rich.sunlog",
        "all/c-cube.sunlog",
        "all/deeper/b-poor",
    ] {
        for mut line in shell.lines(&format!("events {save} --inputs")) {
            line["save"] = save.into();
            apart.push(line);
        }
    }
    assert!(together.len() > 10_000 && together == apart);
    let of_the_cube = shell.ok("events all --kind leaned");
    assert!(
        of_the_cube
            .stdout
            .lines()
            .all(|it| it.starts_with("\"all/c-cube.sunlog\": "))
            && !of_the_cube.stdout.is_empty()
    );
    assert!(
        of_the_cube
            .stderr
            .contains("it is of the game \"mine\", for which --kind")
    );
    shell.fails("events all --kind leened", 2, "there is no leened");
    shell.fails("events all --follow", 2, "takes one save");
    shell.fails(
        "events all/deeper all/a-rich.sunlog --kind leaned",
        2,
        "every one was passed over",
    );
}

#[test]
fn a_damaged_save_is_never_taken_for_no_match() {
    let shell = folder();
    let found = shell.ok("find all --when '.live.coins > 100' --json");
    assert_eq!(column(&found.json_lines(), "found"), [true, false]);
    assert!(
        found
            .stderr
            .contains("passed over \"all/c-cube.sunlog\": it is of the game \"cube\"")
    );
    shell.fails(
        "find all --when '.live.coins < 0'",
        1,
        "0 match, 2 do not, 0 could not be done, 1 passed over",
    );
    shell.fails(
        "find all --when '.live.coin < 0'",
        2,
        "the nearest is coins",
    );

    shell.flip("all/a-rich.sunlog", 20_000);
    let ran = shell.run("find all --when '.live.coins < 0' --json");
    let lines = ran.json_lines();
    assert_eq!(
        (ran.status, column(&lines, "found")),
        (2, vec![Value::Null, false.into()])
    );
    assert!(lines[0]["error"].as_str().unwrap().contains("damaged"));
    shell.fails(
        "find all/a-rich.sunlog --when '.live.coins < 0'",
        2,
        "damaged",
    );
}

#[test]
fn junit_has_a_case_for_each_scenario_or_save() {
    let shell = folder();
    let step = "[[step]]\nwait = 5\nexpect.live.coins =";
    shell.write("all/good.toml", &format!("seed = 1\n{step} 0"));
    shell.write("all/deeper/bad.toml", &format!("seed = 1\n{step} '<b>&\"'"));
    shell.write("all/broken.toml", "seed = ");
    shell.write("all/other.toml", "game = 'chess'");
    shell.write("all/tuning.toml", "[walls]");
    let ran = shell.run("run all --junit run.xml --json");
    assert_eq!(
        (ran.status, column(&ran.json_lines(), "ok")),
        (2, vec![false.into(), false.into(), true.into()])
    );
    assert!(ran.stderr.contains("tuning.toml\": it is not a scenario"));
    let xml = shell.read("run.xml");
    assert!(
        xml.contains(r#"name="sunstone-replay.run" tests="4" failures="1" errors="1" skipped="1""#),
        "{xml}"
    );
    assert!(xml.contains("&lt;b&gt;&amp;") && !xml.contains("<b>"));
    shell.ok("run all/good.toml --junit run.xml");
    assert!(shell.read("run.xml").contains(r#"tests="1" failures="0""#));
    shell.fails(
        "run all/good.toml all/other.toml --out kept",
        2,
        "--out takes one scenario",
    );

    shell.flip("all/a-rich.sunlog", 20_000);
    for command in ["verify", "audit"] {
        shell.run(&format!("{command} all --junit saves.xml"));
        assert!(
            shell
                .read("saves.xml")
                .contains(r#"tests="3" failures="1" errors="0" skipped="0""#),
            "{command}"
        );
    }
    shell.fails("verify all --junit all/good.toml", 2, "left alone");
}
