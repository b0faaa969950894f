//! A check that could not be made is never a pass.

use std::fs;
use std::process::Stdio;

use crate::shell::{Ran, Shell, files, fixture, lay_out};

/// Twenty old bundles in `saves`, the last of them cut short.
fn with_twenty_bundles() -> Shell {
    let (shell, whole) = (
        Shell::new(),
        fs::read(fixture("format-1/mine-new.sunlog")).unwrap(),
    );
    fs::create_dir(shell.path("saves")).unwrap();
    for number in 10..30 {
        let bytes = &whole[..whole.len() - usize::from(number == 29)];
        fs::write(shell.path(&format!("saves/{number}.sunlog")), bytes).unwrap();
    }
    shell
}

fn into_a_closed_pipe(shell: &Shell, arguments: &str) -> Ran {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Ran::of(shell.command(arguments).stdout(writer))
}

/// No file can be made where temporary ones go.
fn without_a_temporary_folder(shell: &Shell, arguments: &str) -> Ran {
    let mut command = shell.command(arguments);
    let nowhere = ["TMPDIR", "TMP", "TEMP"].map(|name| (name, shell.path("nowhere")));
    Ran::of(command.envs(nowhere).stdin(Stdio::null()))
}

#[cfg(target_os = "linux")]
#[test]
fn results_that_a_full_disk_does_not_take_are_an_error() {
    let shell = with_twenty_bundles();
    for command in [
        "audit saves",
        "verify saves",
        "migrate saves",
        "info saves/10.sunlog",
    ] {
        for json in ["", "--json"] {
            let full = fs::File::create("/dev/full").unwrap();
            let ran = Ran::of(shell.command(&format!("{command} {json}")).stdout(full));
            assert!(
                ran.status == 2 && ran.stderr.contains("No space left"),
                "{command}: {ran:?}"
            );
        }
    }
}

#[test]
fn a_reader_that_goes_away_never_turns_a_finding_or_undone_work_into_a_pass() {
    let shell = with_twenty_bundles();
    for command in ["audit", "verify", "migrate"] {
        let ran = into_a_closed_pipe(&shell, &format!("{command} saves --json"));
        assert!(
            ran.status == 2 && ran.stderr.contains("after 0 of 20 saves"),
            "{ran:?}"
        );
    }
    for (command, status) in [
        ("find saves/28.sunlog --when .live.coins>999", 1),
        ("bot --out played --minutes 1 --acks", 2),
        ("export saves/28.sunlog --out again.sunlog", 0),
    ] {
        assert_eq!(
            into_a_closed_pipe(&shell, command).status,
            status,
            "{command}"
        );
    }
}

#[test]
fn a_migration_is_checked_with_no_temporary_folder_and_says_when_it_cannot_be() {
    let (shell, mut old) = (Shell::new(), files(&fixture("format-1/mine-channel")));
    lay_out(&shell.path("old"), &old);
    for command in ["migrate old --dry-run --json", "migrate old --json"] {
        let ran = without_a_temporary_folder(&shell, command);
        assert!(
            ran.status == 0 && ran.json_lines()[0]["stored_agrees"] == true,
            "{ran:?}"
        );
    }
    old.retain(|path, _| !path.starts_with("sled"));
    lay_out(&shell.path("old"), &old);
    shell.fails("migrate old --dry-run", 1, "NOT CHECKED");
    let receipt = shell.finding("migrate old");
    assert!(receipt["ok"] == false && receipt["unchecked"] == "the database is damaged or missing");
}

#[test]
fn files_that_were_put_back_are_noticed_with_no_temporary_folder() {
    let shell = Shell::new();
    shell.ok("bot --out save --minutes 1");
    let older = files(&shell.path("save"));
    let latest = shell.json("bot --out save --minutes 1");
    for file in ["head", "journal/tail"] {
        fs::write(
            shell.path("save").join(file),
            &older[std::path::Path::new(file)],
        )
        .unwrap();
    }
    let ran = without_a_temporary_folder(&shell, "export save --out all.sunlog --json");
    assert_eq!(
        (ran.status, &ran.json_lines()[0]["head"]),
        (0, &latest["head"])
    );
    assert_eq!(without_a_temporary_folder(&shell, "audit save").status, 1);
}

#[test]
fn a_damaged_head_heals_with_no_temporary_folder() {
    let shell = Shell::new();
    for name in ["save", "unhurt"] {
        lay_out(&shell.path(name), &files(&fixture("format-3/mine-channel")));
    }
    let head = shell.json("info save")["head"].clone();
    let upgraded = shell.json("bot --out unhurt --minutes 0")["head"].clone();
    shell.flip("save/head", 20);
    for (command, head) in [
        ("repair save --out repaired --json", head),
        ("bot --out save --minutes 0 --json", upgraded),
    ] {
        let ran = without_a_temporary_folder(&shell, command);
        assert!(
            ran.status == 0 && ran.json_lines()[0]["head"] == head,
            "{ran:?}"
        );
    }
    shell.ok("audit save repaired");
}

#[test]
fn a_bundle_is_known_by_its_first_bytes_a_zip_is_called_one_and_the_rest_is_named() {
    let (shell, whole) = (
        Shell::new(),
        fs::read(fixture("format-3/mine-new.sunlog")).unwrap(),
    );
    fs::create_dir(shell.path("inbox")).unwrap();
    fs::write(shell.path("inbox/good.sunlog"), &whole).unwrap();
    shell.write("inbox/notes.txt", "It crashed");
    shell.fails("audit inbox", 0, "notes.txt\": it is not a save");

    fs::write(shell.path("inbox/a.sunlog.txt"), &whole[..whole.len() - 9]).unwrap();
    shell.fails("audit inbox", 1, "a.sunlog.txt");
    fs::write(
        shell.path("inbox/b.zip"),
        [b"PK\x03\x04", &whole[..]].concat(),
    )
    .unwrap();
    for command in ["audit inbox", "verify inbox", "info inbox/b.zip"] {
        shell.fails(command, 2, "is a zip archive");
    }
}

/// Permissions mean nothing to root, so there the tool runs as another user.
#[cfg(unix)]
#[test]
fn a_tail_that_may_not_be_read_is_restored_from_sled() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let shell = Shell::new();
    let is_root = fs::metadata(shell.path("")).unwrap().uid() == 0;
    fs::set_permissions(shell.path(""), fs::Permissions::from_mode(0o777)).unwrap();
    // `cp` writes it, since a file that this process has had open to write may be too busy to run.
    let tool = [
        env!("CARGO_BIN_EXE_sunstone-replay").into(),
        shell.path("tool"),
    ];
    assert!(
        std::process::Command::new("cp")
            .args(&tool)
            .status()
            .unwrap()
            .success()
    );
    let run = |arguments: &str| {
        let mut command = std::process::Command::new(&tool[1]);
        command
            .args(arguments.split(' '))
            .current_dir(shell.path(""));
        Ran::of(if is_root {
            command.uid(65_534)
        } else {
            &mut command
        })
    };
    let head = run("bot --out save --minutes 1 --json").json_lines()[0]["head"].clone();
    fs::set_permissions(
        shell.path("save/journal/tail"),
        fs::Permissions::from_mode(0o000),
    )
    .unwrap();
    let audit = run("audit save");
    assert!(
        audit.status == 1 && audit.stdout.contains("Permission denied"),
        "{audit:?}"
    );
    for command in [
        "repair save --out repaired --json",
        "bot --out save --minutes 0 --json",
    ] {
        let ran = run(command);
        assert!(
            ran.status == 0 && ran.json_lines()[0]["head"] == head,
            "{ran:?}"
        );
    }
    assert_eq!(run("audit save repaired").status, 0);
}
