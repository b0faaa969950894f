//! The real system calls of a real process fail, sled's among them. strace makes them.

use std::path::PathBuf;
use std::process::Command;

use sunstone_engine::Seed;

use super::bot::{check_has, save_on_the_brink};
use crate::shell::{Ran, Shell, files, lay_out};
use crate::trials;

/// Runs the tool with some calls failing. With `paths`, only those on these files do. strace counts
/// the calls of each thread apart.
fn failing(shell: &Shell, injections: &[String], paths: &[&str], arguments: &str) -> Ran {
    // The limit only turns a hang into a failure.
    let mut command = Command::new("timeout");
    command.args(["-s", "KILL", "120", "strace", "-f", "-qq", "-o", "calls"]);
    let calls: Vec<_> = injections
        .iter()
        .map(|it| it.split(':').next().unwrap())
        .collect();
    command.arg(format!("--trace={}", calls.join(",")));
    command.args(injections.iter().map(|it| format!("--inject={it}")));
    for path in paths {
        // strace remarks on a path that ends in a slash.
        let path: PathBuf = shell.path(path).components().collect();
        command.arg("-P").arg(path);
    }
    command
        .arg(env!("CARGO_BIN_EXE_sunstone-replay"))
        .args(arguments.split(' '));
    Ran::of(command.current_dir(shell.path("")))
}

fn has_failed(shell: &Shell) -> bool {
    shell.read("calls").contains("(INJECTED)")
}

#[test]
#[ignore = "needs strace"]
fn when_every_sync_fails_for_a_while_the_game_is_warned_and_loses_nothing() {
    let shell = Shell::new();
    let undisturbed = shell.json("bot --out whole --minutes 1");
    shell.ok("bot --out save --minutes 0");
    // The thread that opens the save makes fewer of each. sled calls fsync as it is dropped and opened.
    let syncs = [
        "fdatasync:error=EIO:when=40..44".to_owned(),
        "fsync:error=EIO:when=2..7".to_owned(),
    ];
    let paths = ["save/sled/db", "save/journal/tail", "save/head"];
    let ran = failing(
        &shell,
        &syncs,
        &paths,
        "bot --out save --minutes 1 --acks --json",
    );
    assert!(
        ran.status == 0 && ran.stderr.contains("being tried again"),
        "{ran:?}"
    );
    assert!(!ran.stderr.contains("panic"), "{ran:?}");
    let is_failed_fsync = |call: &&str| call.contains(" fsync(") && call.contains("INJECTED");
    assert_eq!(
        shell.read("calls").lines().filter(is_failed_fsync).count(),
        6
    );
    assert_eq!(shell.json("info save")["head"], undisturbed["head"]);
    shell.ok("audit save");
}

/// The delay lets the flush start waiting before the write fails.
#[test]
#[ignore = "needs strace"]
fn a_write_of_sleds_that_fails_while_a_flush_waits_for_it_does_not_hang_the_writer() {
    let shell = Shell::new();
    // In this time sled makes some 70 writes, which eight threads share.
    let undisturbed = shell.json("bot --out whole --minutes 15");
    for first in 3..9 {
        let save = format!("save-{first}");
        shell.ok(&format!("bot --out {save} --minutes 0"));
        let injection = format!("pwrite64:error=EIO:delay_enter=20ms:when={first}");
        let ran = failing(
            &shell,
            &[injection],
            &[],
            &format!("bot --out {save} --minutes 15 --acks"),
        );
        assert!(ran.status == 0 && has_failed(&shell), "{ran:?}");
        assert_eq!(
            shell.json(&format!("info {save}"))["head"],
            undisturbed["head"]
        );
    }
}

#[test]
#[ignore = "needs strace"]
fn the_writer_outlives_a_run_of_failures_of_any_call() {
    let (shell, mut dice) = (Shell::new(), Seed(9).dice("calls", &[]));
    save_on_the_brink(&shell.path("save"), &mut dice);
    let before = files(&shell.path("save"));
    let undisturbed = shell.json("bot --out save --minutes 1")["head"].clone();
    // Each with about how many a thread makes, and the files that it is kept to.
    let own = ["save/sled/db", "save/journal/tail", "save/head"];
    let calls: [(&str, u32, &[&str]); 9] = [
        ("fsync,fdatasync", 130, &[]),
        ("pwrite64", 3, &[]),
        ("sync_file_range", 3, &[]),
        ("fsync,fdatasync,sync_file_range,pwrite64", 60, &[]),
        ("write", 120, &own),
        ("pread64,read", 80, &own),
        ("rename,ftruncate,mkdir,unlink", 4, &[]),
        ("openat,statx", 300, &own),
        ("getdents64", 20, &[]),
    ];
    let (rounds, mut failed, mut outlived) = (trials(9, 450), 0, 0);
    for round in 0..rounds {
        let (call, count, paths) = calls[round as usize % calls.len()];
        let (first, length) = (1 + dice.below(count), dice.below(8));
        let injection = format!("{call}:error=EIO:when={first}..{}", first + length);
        println!("round {round}: {injection}");
        lay_out(&shell.path("save"), &before);
        let ran = failing(
            &shell,
            std::slice::from_ref(&injection),
            paths,
            "bot --out save --minutes 1 --acks",
        );
        let acks = ran.stdout.lines().map(|it| it[4..].parse().unwrap());
        let acknowledged: Option<u64> = acks.max();
        assert!(
            !ran.stderr.contains("panic") && !ran.stderr.contains("stopped"),
            "{injection}: {ran:?}"
        );
        // A failure while the save is opened is an error, and once it is played it is waited out.
        assert!(
            ran.status == 0 || ran.stderr.contains("cannot play"),
            "{injection}: {ran:?}"
        );
        let reopened = shell.json("bot --out save --minutes 0");
        assert!(
            ran.status != 0 || reopened["head"] == undisturbed,
            "{injection}: {ran:?}"
        );
        check_has(&shell.path("save"), acknowledged.unwrap_or(0));
        failed += u32::from(has_failed(&shell));
        outlived += u32::from(ran.stderr.contains("being tried again"));
    }
    println!(
        "{rounds} runs in all, of which {failed} met failing calls and {outlived} had a commit fail"
    );
    assert!(failed > rounds / 2 && outlived > rounds / 5);
}

#[test]
#[ignore = "needs strace"]
fn a_volume_without_the_finer_calls_still_takes_saves_and_bundles() {
    let shell = Shell::new();
    shell.ok("bot --out save --minutes 1");
    for (number, injections) in [
        &["renameat2:error=EOPNOTSUPP"][..],
        &["renameat2:error=EINVAL", "link,linkat:error=EPERM"],
        // Only folders are synced with this.
        &["fsync:error=EINVAL"],
        // As a Mac's F_FULLFSYNC is on SMB.
        &["fdatasync:error=EOPNOTSUPP"],
    ]
    .into_iter()
    .enumerate()
    {
        let injections: Vec<_> = injections.iter().map(ToString::to_string).collect();
        let ran = failing(
            &shell,
            &injections,
            &[],
            &format!("export save --out {number}.sunlog"),
        );
        assert!(
            ran.status == 0 && has_failed(&shell),
            "{injections:?}: {ran:?}"
        );
        shell.ok(&format!("diff save {number}.sunlog"));
    }
    let no_rename = ["renameat2,link,linkat,fdatasync:error=EOPNOTSUPP".to_owned()];
    let no_folder_sync = ["fsync:error=EINVAL".to_owned()];
    for (save, injections, paths) in [
        ("a", &no_rename, &[][..]),
        (
            "b",
            &no_folder_sync,
            &[
                "",
                "b",
                "b/journal",
                "b/sled/blobs",
                "b/backups",
                "b/snapshots",
            ],
        ),
    ] {
        let ran = failing(
            &shell,
            injections,
            paths,
            &format!("bot --out {save} --minutes 20"),
        );
        assert!(
            ran.status == 0 && ran.stderr.is_empty() && has_failed(&shell),
            "{ran:?}"
        );
        shell.ok(&format!("audit {save}"));
    }
}
