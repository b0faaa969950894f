//! Reading writes nothing anywhere, and a command that is interrupted leaves nothing behind.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::shell::{Ran, Shell, files, fixture, lay_out};

/// How many bytes a command has read and written, by the kernel's count, less what it printed.
fn bytes_moved(shell: &Shell, arguments: &str) -> [u64; 2] {
    let tool = env!("CARGO_BIN_EXE_sunstone-replay");
    // A shell's count takes in each child that it has waited for.
    let script = format!("'{tool}' {arguments} && exec cat /proc/self/io");
    let ran = Ran::of(
        Command::new("sh")
            .args(["-c", &script])
            .current_dir(shell.path("")),
    );
    let (printed, counts) = ran
        .stdout
        .split_at(ran.stdout.find("rchar").expect(&ran.stderr));
    let mut counts = counts
        .lines()
        .map(|it| it.split(' ').nth(1).unwrap().parse::<u64>().unwrap());
    [
        counts.next().unwrap(),
        counts.next().unwrap() - (printed.len() + ran.stderr.len()) as u64,
    ]
}

#[test]
fn reading_a_save_of_this_format_or_an_old_one_writes_not_a_byte() {
    let shell = Shell::with_a_save();
    lay_out(
        &shell.path("old"),
        &files(&fixture("format-1/mine-channel")),
    );
    for save in ["save", "old"] {
        for command in [
            "info",
            "state",
            "events --to 60",
            "verify",
            "audit",
            "migrate --dry-run",
        ] {
            assert_eq!(
                bytes_moved(&shell, &format!("{command} {save}"))[1],
                0,
                "{command} {save}"
            );
        }
    }
}

#[test]
fn a_long_history_takes_no_more_bytes_to_sum_up_than_a_short_one() {
    let shell = Shell::new();
    let deep = fixture("format-3/mine-deep.sunlog");
    shell.ok(&format!(
        "fork '{}' --at 0:30:00 --out short",
        deep.display()
    ));
    shell.ok(&format!("fork '{}' --out long", deep.display()));
    let [short, long] = ["short", "long"].map(|it| bytes_moved(&shell, &format!("info {it}"))[0]);
    // sled's newest segment is read as far as its file goes, which is at most this much.
    let sled = |save: &str| {
        fs::metadata(shell.path(save).join("sled/db"))
            .unwrap()
            .len()
            .min(512 << 10)
    };
    let journal: usize = files(&shell.path("long/journal"))
        .values()
        .map(Vec::len)
        .sum();
    assert!(
        long - sled("long") < short - sled("short") + journal as u64 / 2,
        "{short} and {long}"
    );
}

#[test]
fn a_signal_in_the_middle_of_writing_leaves_nothing() {
    let shell = Shell::new();
    fs::copy(
        fixture("format-3/mine-deep.sunlog"),
        shell.path("deep.sunlog"),
    )
    .unwrap();
    let (out, temporary) = (shell.path("out"), shell.path("tmp"));
    let is_empty = |folder: &std::path::Path| folder.read_dir().unwrap().next().is_none();
    for (signal, command) in [(2, "fork deep.sunlog"), (15, "import deep.sunlog")] {
        // The command may be done before the signal comes, and is then tried again.
        let was_stopped = (0..20).any(|_| {
            for folder in [&out, &temporary] {
                _ = fs::remove_dir_all(folder);
                fs::create_dir(folder).unwrap();
            }
            let mut command = shell.command(&format!("{command} --out out/save"));
            let mut child = command
                .env("TMPDIR", &temporary)
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            while is_empty(&out) && child.try_wait().unwrap().is_none() {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            let kill = format!("kill -{signal} {}", child.id());
            Command::new("sh").args(["-c", &kill]).status().unwrap();
            child.wait().unwrap().signal() == Some(signal) && !out.join("save").exists()
        });
        assert!(
            was_stopped && is_empty(&out) && is_empty(&temporary),
            "{command}"
        );
    }
}
