//! `run`.

use crate::shell::{Shell, fixture};

#[test]
fn every_shipped_scenario_passes_even_as_saved_on_windows() {
    let shell = Shell::new();
    for (name, bytes) in crate::shell::files(&fixture("scenarios")) {
        std::fs::write(shell.path("").join(name), bytes).unwrap();
    }
    let scripts: Vec<_> = std::fs::read_dir(fixture("scenarios"))
        .unwrap()
        .map(Result::unwrap)
        .filter(|it| it.path().extension().is_some_and(|it| it == "toml"))
        .collect();
    assert!(!scripts.is_empty());
    for script in scripts {
        let text = std::fs::read_to_string(script.path())
            .unwrap()
            .replace('\r', "");
        shell.write("plain.toml", &text);
        shell.write(
            "windows.toml",
            &format!("\u{feff}{}", text.replace('\n', "\r\n")),
        );
        assert_eq!(
            shell.json("run plain.toml"),
            shell.json("run windows.toml"),
            "{script:?}"
        );
    }
}

#[test]
fn each_kind_of_expectation_can_fail_and_names_its_step() {
    let shell = Shell::new();
    for (expectation, words) in [
        (
            "expect.live.place = 'L2'",
            "live.place should be \"L2\", and is \"L1\"",
        ),
        (
            "expect = { 'live.backpack.iron' = 1 }",
            "should be 1, and is absent",
        ),
        ("absent = ['masks.L1']", "masks.L1 should be absent"),
        (
            "absent = ['masks.L2.dug']",
            "nothing for masks.L2.dug to be absent from",
        ),
        ("events = ['wall_dug']", "wall_dug should have happened"),
        (
            "input = 'descend'",
            "should be accepted, and was refused as out_of_reach",
        ),
        (
            "input = 'swing'\nrefused = 'busy'",
            "should be refused as busy, and was accepted",
        ),
    ] {
        shell.write(
            "script.toml",
            &format!("seed = 1\n[[step]]\nwait = '0:00:01'\n[[step]]\n{expectation}"),
        );
        shell.fails("run script.toml", 1, words);
        shell.fails("run script.toml", 1, "line 4");
    }
}

#[test]
fn a_mistake_in_a_scenario_names_its_line() {
    let shell = Shell::new();
    for (step, words) in [
        ("input = 'dance'", "line 3: unknown variant `dance`"),
        (
            "refused = 'busy'",
            "line 2: the step has `refused` but no `input`",
        ),
        ("wiat = 3", "line 3: unknown field `wiat`"),
        ("wait = -3", "line 3: \"-3\" is not a time"),
    ] {
        shell.write("script.toml", &format!("seed = 1\n[[step]]\n{step}"));
        shell.fails("run script.toml", 2, words);
    }
}
