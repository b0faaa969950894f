//! Files, seeds and times as people give them.

use crate::shell::{Ran, Shell, files, fixture, lay_out};

fn with_a_short_save() -> Shell {
    let shell = Shell::new();
    shell.ok("bot --out save --minutes 2");
    shell
}

#[test]
fn a_part_of_a_save_or_the_folder_around_it_means_the_save_and_that_is_said() {
    let shell = with_a_short_save();
    lay_out(
        &shell.path("unzipped/backup/1"),
        &files(&shell.path("save")),
    );
    let head = shell.json("info save")["head"].clone();
    for path in [
        "save/head",
        "save/journal",
        "save/journal/tail",
        "save/sled/db",
        "save/sled/../lock",
        "unzipped",
    ] {
        let ran = shell.ok(&format!("info {path} --json"));
        assert!(
            ran.stdout.contains(head.as_str().unwrap())
                && ran.stderr.contains("is taken to mean the save"),
            "{path}"
        );
    }
    // As a shell expands `save/*`.
    assert_eq!(
        shell.lines("audit save/head save/journal save/sled").len(),
        1
    );
    assert!(
        Ran::of(
            shell
                .command("state tail")
                .current_dir(shell.path("save/journal"))
        )
        .stdout
        .contains("live")
    );
    shell.ok("import save/head --out other");
    shell.ok("floor save/head --depth 1");

    shell.fails("state .", 2, "has 3 in it; give one of them");
    std::fs::copy(shell.path("save/head"), shell.path("head")).unwrap();
    shell.fails("info head", 2, "one part of a save folder");
}

#[test]
fn a_file_that_is_not_what_its_name_says_is_called_what_it_is() {
    let shell = Shell::new();
    let cases: [(&[u8], &str); 4] = [
        (b"<!doctype html><p>Sign in", "a web page"),
        (b"7z\xbc\xaf\x27\x1c and so on", "7-Zip"),
        (b"U1VOTQEAAAA=", "base64"),
        (b"\0\x05\x16\x07\0\x02\0\0Mac OS X", "macOS"),
    ];
    for (bytes, words) in cases {
        std::fs::write(shell.path("a.sunlog"), bytes).unwrap();
        shell.fails("info a.sunlog", 2, words);
    }
    std::fs::copy(fixture("reports/crystal.sunlog"), shell.path("report.txt")).unwrap();
    shell.ok("info report.txt");
    shell.fails(
        "run report.txt",
        2,
        "it is a save, and a TOML file is needed",
    );
    shell.fails(
        "tuning report.txt",
        2,
        "it is a save, and a TOML file is needed",
    );
}

#[test]
fn a_time_is_taken_as_people_write_it() {
    let shell = with_a_short_save();
    for (time, name) in ["1:30", "90s", "1m30s", "0:01:30", "5400"]
        .into_iter()
        .zip(0..)
    {
        assert_eq!(
            shell.json(&format!("fork save --at {time} --out {name}.sunlog"))["ticks"],
            5_400
        );
        shell.write(
            "wait.toml",
            &format!("seed = 1\n[[step]]\nwait = \"{time}\""),
        );
        assert_eq!(shell.json("run wait.toml")["ticks"], 5_400);
    }
}

#[test]
fn a_seed_is_taken_as_the_window_takes_it() {
    let shell = Shell::new();
    let seed_of = |text: &str| {
        Ran::of(shell.command("floor --depth 1 --json --seed").arg(text)).json_lines()[0]["seed"]
            .clone()
    };
    for text in ["42", " 42\r", "0x2A", "４２", "\u{feff}42\u{a0}"] {
        assert_eq!(seed_of(text), "42");
    }
    assert_eq!(
        seed_of("-5"),
        "-5".parse::<sunstone_engine::Seed>().unwrap().to_string()
    );
}

#[test]
fn a_scenario_that_windows_saved_as_unicode_reads_the_same() {
    let (shell, text) = (Shell::new(), "seed = \"café\"\r\n[[step]]\r\nwait = 60\r\n");
    shell.write("plain.toml", text);
    let wide: Vec<_> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    std::fs::write(shell.path("wide.toml"), wide).unwrap();
    assert_eq!(shell.json("run wide.toml"), shell.json("run plain.toml"));
}
