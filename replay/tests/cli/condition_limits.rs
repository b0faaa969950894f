//! A condition that would never end, or would take all the memory or the stack.

use crate::shell::Shell;

/// Far more than an ordinary condition takes, and short enough to wait for many times.
const FEW_SECONDS: &str = "0.25";

/// The exit status and the messages, with this limit on processor time.
fn run_within(shell: &Shell, seconds: &str, arguments: &str) -> (Option<i32>, String) {
    let mut command = shell.command(arguments);
    let output = command
        .env("SUNSTONE_CONDITION_SECONDS", seconds)
        .output()
        .unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[track_caller]
fn assert_refused(shell: &Shell, seconds: &str, arguments: &str, limit: &str) {
    let (status, messages) = run_within(shell, seconds, arguments);
    let names_it = messages.contains(&format!("past the limit of {limit}"));
    assert!(
        status == Some(2) && names_it,
        "{arguments}: {status:?} {messages}"
    );
}

#[test]
fn a_condition_without_an_end_runs_out_of_time() {
    let shell = Shell::after_first_dig();
    for condition in [
        "def f: f; f",
        "repeat(false)",
        "last(range(1e18))",
        "until(false; .)",
        "false | while(true; .)",
        "false | recurse(.)",
        "reduce range(1e18) as $i (0; .)",
        r#""a" * 1000000 | test("(a{1,100}){1,30}b")"#,
    ] {
        let arguments = format!("find dig --when '{condition}'");
        assert_refused(&shell, FEW_SECONDS, &arguments, "0.25 s of processor time");
    }
    let (status, messages) = run_within(&shell, "soon", "find dig --when true");
    assert!(status == Some(2) && messages.contains("give a number above 0"));
}

#[test]
fn the_time_is_for_one_record_and_not_for_the_log() {
    let shell = Shell::after_first_dig();
    let arguments = "find dig --when 'last(range(60000)) < 0'";
    assert_eq!(
        run_within(&shell, FEW_SECONDS, arguments),
        (Some(1), String::new())
    );
}

#[test]
fn a_condition_that_grows_runs_out_of_memory_or_stack() {
    let shell = Shell::after_first_dig();
    for (condition, limit) in [
        (r#""x" * 100000000000"#, "256 MiB of memory"),
        (r#""xxx" * 4000000000000000000"#, "256 MiB of memory"),
        (r#""x" | until(false; . + .)"#, "256 MiB of memory"),
        (r#"[range(1e9) | "x" * 100000]"#, "256 MiB of memory"),
        ("[1] | until(false; . + .)", "256 MiB of memory"),
        ("def f: 1 + f; f", "64 MiB of stack"),
    ] {
        assert_refused(
            &shell,
            "60",
            &format!("find dig --when '{condition}'"),
            limit,
        );
    }
    shell.ok("find dig --when 'def f: if . > 0 then 1 + (. - 1 | f) else 0 end; 2000 | f == 2000'");
}

#[test]
fn the_text_of_a_condition_has_limits() {
    let shell = Shell::after_first_dig();
    let nested = |depth| {
        format!(
            "find dig --when {}true{}",
            "(".repeat(depth),
            ")".repeat(depth)
        )
    };
    shell.ok(&nested(256));
    shell.fails(&nested(257), 2, "limit of 256 nested brackets");
    shell.fails(&nested(5000), 2, "limit of 256 nested brackets");
    shell.ok(&format!("find dig --when '\"{}\"'", "(".repeat(300)));
    for (condition, words) in [
        ("1+".repeat(40_000) + "1", "limit of 65536 bytes"),
        ("(".repeat(65_000), "past the limit of"),
    ] {
        shell.write(
            "long.toml",
            &format!("seed = 1\nnever = '{condition}'\n[[step]]"),
        );
        let ran = shell.run("run long.toml");
        assert!(
            ran.status == 2 && ran.stderr.contains(words) && ran.stderr.len() < 500,
            "{ran:?}"
        );
    }
}

#[test]
fn every_command_with_a_condition_has_the_limits() {
    let shell = Shell::after_first_dig();
    let condition = "if .tick > 300 then def f: 1 + f; f else false end";
    let words = "limit of 64 MiB of stack";
    shell.fails(
        &format!("shrink dig --out x --when '{condition}'"),
        2,
        words,
    );
    shell.write(
        "never.toml",
        &format!("never = '{condition}'\n{}", shell.read("dig.toml")),
    );
    shell.fails("run never.toml --bisect", 125, words);

    // What was found before the record that passes a limit still counts.
    let condition = ".tick <= 300 or (def f: 1 + f; f)";
    let ran = shell.run(&format!("events dig --json --when '{condition}'"));
    assert!(ran.status == 2 && ran.stderr.contains(words), "{ran:?}");
    assert_eq!(ran.json_lines(), shell.lines("events dig --to 300"));
    assert_eq!(
        shell.json("find dig --when '.seq == 0 or (def f: 1 + f; f)'")["seq"],
        0
    );
}

#[test]
fn what_jaq_refuses_by_itself_is_an_error_too() {
    let shell = Shell::after_first_dig();
    for (condition, words) in [
        ("[] | .[999999999999] = 1", "out of bounds"),
        ("halt_error", "it halts"),
        ("input", "unknown filter, input"),
    ] {
        shell.fails(&format!("find dig --when '{condition}'"), 2, words);
    }
}
