//! `migrate`, and the recorded saves that every build must open.

use serde_json::json;
use sunstone_engine::{Edition, Game};
use sunstone_mine::Mine;
use sunstone_store::{Archive, Recording};

use crate::shell::{Shell, files, fixture};

/// The recording as if it had been played under another version of the rules.
fn write_under(rules: u32, shell: &Shell, name: &str) {
    let log = Archive::open(fixture("recordings/progress.sunlog")).unwrap();
    let edition = Edition::<Mine>::new(
        rules,
        sunstone_mine::generator::Generator::ALL[0]
            .tuning("")
            .unwrap(),
    );
    let mut copy = Recording::new(log.seed(), &edition).unwrap();
    for entry in log.replay::<Mine>().unwrap().steps() {
        copy.push(&entry.unwrap().step).unwrap();
    }
    copy.finish(log.through())
        .unwrap()
        .export(shell.path(name))
        .unwrap();
}

#[test]
fn a_dry_run_prints_a_receipt_for_each_save_and_the_real_run_keeps_to_it() {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("all")).unwrap();
    write_under(Mine::RULES - 1, &shell, "all/a.sunlog");
    shell.ok("import all/a.sunlog --out all/b");
    let (before, state) = (files(&shell.path("all")), shell.json("state all/b"));

    let planned = shell.lines("migrate all --dry-run");
    shell.fails("migrate all --dry-run", 0, "would be migrated");
    assert!(planned.len() == 2 && files(&shell.path("all")) == before);
    for (plan, done) in planned.iter().zip(shell.lines("migrate all")) {
        assert_eq!(
            done["rules"],
            json!({ "from": Mine::RULES - 1, "to": Mine::RULES })
        );
        for field in ["from", "to", "head", "before", "after"] {
            assert_eq!(plan[field], done[field]);
        }
        let held = &done["after"];
        assert_eq!(
            (&held["coins"], &held["flags"]),
            (&state["live"]["coins"], &state["flags"])
        );
        let places = |masks: &serde_json::Value| {
            masks
                .as_object()
                .unwrap()
                .keys()
                .cloned()
                .collect::<Vec<_>>()
        };
        assert_eq!(places(&held["masks"]), places(&state["masks"]));
        let backup = shell.json(&format!("info {}", done["backup"].as_str().unwrap()));
        assert_eq!(backup["head"], done["head"]["from"]);
    }

    let after = files(&shell.path("all"));
    assert!(
        shell
            .lines("migrate all")
            .iter()
            .all(|it| it["up_to_date"] == true)
    );
    assert!(files(&shell.path("all")) == after);
    shell.ok("audit all");
    shell.ok("verify all");
}

#[test]
fn playing_an_old_save_migrates_it_and_a_newer_one_is_refused() {
    let shell = Shell::new();
    write_under(Mine::RULES - 1, &shell, "old.sunlog");
    shell.ok("import old.sunlog --out old");
    shell.fails("bot --out old --minutes 1", 0, "before-upgrade");
    assert_eq!(shell.json("info old")["rules"], Mine::RULES);

    write_under(Mine::RULES + 1, &shell, "new.sunlog");
    let before = files(&shell.path(""));
    shell.fails("migrate new.sunlog", 2, "a newer build");
    shell.fails("import new.sunlog --out new", 2, "a newer build");
    assert!(files(&shell.path("")) == before);
}

#[test]
fn every_recorded_save_loads_plays_on_and_saves_again() {
    let shell = Shell::new();
    crate::shell::lay_out(&shell.path("recorded"), &files(&fixture("recordings")));
    for (index, audit) in shell.lines("audit recorded").iter().enumerate() {
        shell.ok(&format!(
            "import {} --out {index}",
            audit["save"].as_str().unwrap()
        ));
        shell.ok(&format!("bot --out {index} --minutes 1"));
        // The progress bot has nothing left to do in a game that is won.
        let played = shell.json(&format!("bot --out {index} --minutes 1 --style chaos"));
        assert!(played["records"].as_u64() > audit["records"].as_u64());
        assert_eq!(
            shell.json(&format!("verify {index}"))["head"],
            played["head"]
        );
        shell.ok(&format!("audit {index}"));
    }
}
