//! Scenarios that are very long, in ticks, in inputs or in steps.

use crate::shell::Shell;

#[test]
fn a_scenario_past_a_limit_is_refused_at_its_line() {
    let shell = Shell::new();
    let ticks = "limit of 216000000 ticks";
    let many = "[[step]]\ninput = 'let_go'\nrepeat = 65535\n";
    for (steps, line, limit) in [
        ("[[step]]\nwait = 9223372036854775807", 3, ticks),
        ("[[step]]\nwait = 9223372036854775807\nrepeat = 2", 3, ticks),
        ("[[step]]\nwait = '1:00:00'\nrepeat = 1001", 3, ticks),
        (
            "[[step]]\nwait = '1000:00:00'\n[[step]]\nwait = 1",
            5,
            ticks,
        ),
        (&many.repeat(153), 3 + 152 * 3, "limit of 10000000 inputs"),
    ] {
        shell.write("script.toml", &format!("game = 'cube'\nseed = 1\n{steps}"));
        let ran = shell.run("run script.toml --out save");
        let has_line = ran.stderr.contains(&format!("line {line}: "));
        assert!(
            ran.status == 2 && has_line && ran.stderr.contains(limit),
            "{ran:?}"
        );
    }
    assert!(!shell.path("save").exists());
    shell.write(
        "script.toml",
        "game = 'cube'\nseed = 1\n[[step]]\nwait = '1000:00:00'",
    );
    assert_eq!(shell.json("run script.toml")["ticks"], 216_000_000);
}

#[test]
fn a_long_wait_is_checked_all_through_and_played_to_its_end() {
    let shell = Shell::new();
    let step = "[[step]]\nwait = '1:00:00'\nevents = ['sunstone_dimmed']";
    shell.write("script.toml", &format!("seed = 1\n{step}"));
    let whole = shell.json("run script.toml --out save");
    let dimmed = &shell.lines("events save --kind sunstone_dimmed")[0]["tick"];
    assert!(dimmed.as_u64() > Some(3600));

    let never = r#"never = '.kind == "sunstone_dimmed"'"#;
    shell.write("script.toml", &format!("seed = 1\n{never}\n{step}"));
    let failed = shell.finding("run script.toml");
    assert_eq!(&failed["failures"][0]["tick"], dimmed);
    assert_eq!(
        (&failed["ticks"], &failed["head"]),
        (&whole["ticks"], &whole["head"])
    );
}

#[test]
fn each_failure_of_many_steps_has_its_own_line() {
    let shell = Shell::new();
    let steps = "[[step]]\nrepeat = 65535\n\n[[step]]\nevents = ['wall_dug']\n".repeat(2000);
    shell.write("script.toml", &format!("seed = 1\n{steps}"));
    let report = shell.finding("run script.toml");
    let lines = report["failures"].as_array().unwrap().iter();
    assert!(
        lines
            .map(|it| it["line"].as_u64().unwrap())
            .eq((1..=2000).map(|it| 5 * it))
    );
}
