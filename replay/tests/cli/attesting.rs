//! `attest`, `audit --against`, and signed receipts.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Command;

use serde_json::json;
use sunstone_mine::Mine;
use sunstone_signing::{Purpose, Signer};
use sunstone_store::Archive;

use crate::shell::{Ran, Shell, files, fixture, lay_out};

impl Shell {
    /// With the SSH keys `ada` and `eve`, and Ada's in `allowed`.
    pub fn with_keys(self) -> Self {
        ["ada", "eve"]
            .iter()
            .for_each(|it| super::ssh_keys::write_key(&self.path(""), it));
        self.write(
            "allowed",
            &format!("# Staff\nada@studio {}", self.read("ada.pub")),
        );
        self
    }
}

/// Returns the status, and each save's name with what `against` says of it.
pub fn against(shell: &Shell, arguments: &str) -> (i32, BTreeMap<String, String>) {
    let ran = shell.run(&format!("audit {arguments} --json"));
    let line = |it: serde_json::Value| {
        (
            it["save"].as_str().unwrap().to_owned(),
            it["against"].as_str().unwrap_or("?").to_owned(),
        )
    };
    (ran.status, ran.json_lines().into_iter().map(line).collect())
}

fn outcomes<const N: usize>(
    status: i32,
    all: [(&str, &str); N],
) -> (i32, BTreeMap<String, String>) {
    (
        status,
        all.map(|(save, outcome)| (save.to_owned(), outcome.to_owned()))
            .into(),
    )
}

fn bots(shell: &Shell, all: &[&str]) {
    fs::create_dir_all(shell.path("all")).unwrap();
    all.iter()
        .for_each(|it| _ = shell.ok(&format!("bot --out all/{it}")));
}

#[test]
fn each_save_is_unchanged_continued_rewritten_missing_or_new_through_migrations_and_moves() {
    let shell = Shell::new().with_keys();
    lay_out(
        &shell.path("all/old"),
        &files(&fixture("format-1/mine-channel")),
    );
    bots(
        &shell,
        &[
            "still --minutes 0.2 --game cube",
            "played --seed 2 --minutes 0.2",
            "moved --seed 3 --minutes 0.2",
            "redone.sunlog --seed 4 --minutes 0.2",
            "cut.sunlog --seed 5 --minutes 0.2",
            "gone.sunlog --seed 6 --minutes 0.2",
        ],
    );
    assert_eq!(shell.json("attest all --key ada --out m")["saves"], 7);
    let (status, first) = against(&shell, "all --against m --trusted allowed");
    assert!(status == 0 && first.len() == 7 && first.values().all(|it| it == "unchanged"));

    shell.ok("migrate all/old");
    shell.ok("export all/moved --out all/elsewhere.sunlog");
    shell.ok("fork all/cut.sunlog --at 5s --out cut.sunlog");
    fs::remove_dir_all(shell.path("all/moved")).unwrap();
    ["all/redone.sunlog", "all/gone.sunlog"]
        .iter()
        .for_each(|it| fs::remove_file(shell.path(it)).unwrap());
    shell.rename("cut.sunlog", "all/cut.sunlog");
    bots(
        &shell,
        &[
            "played --minutes 0.2",
            "redone.sunlog --seed 4 --minutes 0.4 --style random",
            "born.sunlog --seed 7 --minutes 0.2",
        ],
    );
    shell.rename("all", "now");
    let expected = [
        ("all/gone.sunlog", "missing"),
        ("now/born.sunlog", "new"),
        ("now/cut.sunlog", "rewritten"),
        ("now/elsewhere.sunlog", "unchanged"),
        ("now/old", "continued"),
        ("now/played", "continued"),
        ("now/redone.sunlog", "rewritten"),
        ("now/still", "unchanged"),
    ];
    assert_eq!(against(&shell, "now --against m"), outcomes(1, expected));
    shell.fails(
        "audit now --against m",
        1,
        "2 unchanged, 2 continued, 1 new, 2 rewritten, 1 missing",
    );
    shell.fails(
        "audit now --against m",
        1,
        "NOT CHECKED against any --trusted",
    );
    shell.rename("now/redone.sunlog", "now/hidden.sunlog");
    assert_eq!(
        against(&shell, "now --against m").1["now/hidden.sunlog"],
        "rewritten"
    );
}

#[test]
fn each_entry_needs_a_save_of_its_own_and_a_copy_elsewhere_excuses_nothing() {
    let shell = Shell::new().with_keys();
    bots(
        &shell,
        &["long.sunlog --minutes 0.4", "short.sunlog --minutes 0.2"],
    );
    shell.ok("attest all --key ada --out m");
    shell.rename("all/short.sunlog", "short.sunlog");
    assert_eq!(
        against(&shell, "all --against m"),
        outcomes(
            1,
            [
                ("all/long.sunlog", "unchanged"),
                ("all/short.sunlog", "missing")
            ]
        )
    );
    shell.rename("all/long.sunlog", "all/a.sunlog");
    shell.rename("short.sunlog", "all/b.sunlog");
    assert_eq!(
        against(&shell, "all --against m"),
        outcomes(
            0,
            [("all/a.sunlog", "unchanged"), ("all/b.sunlog", "unchanged")]
        )
    );
    bots(&shell, &["long.sunlog --minutes 0.4 --style chaos"]);
    assert_eq!(
        against(&shell, "all --against m").1["all/long.sunlog"],
        "rewritten"
    );
}

/// A base is outside the chain, so it could hold any state and keep the head.
#[test]
fn a_log_that_is_trimmed_afterwards_has_its_head_and_is_rewritten() {
    let shell = Shell::new().with_keys();
    bots(&shell, &["a.sunlog --minutes 0.5"]);
    shell.ok("attest all --key ada --out whole");
    let head = shell.json("export all/a.sunlog --from 20s --out b.sunlog")["head"].clone();
    assert_eq!(
        head,
        json!(
            Archive::open(shell.path("all/a.sunlog"))
                .unwrap()
                .end()
                .head
        )
    );
    shell.rename("b.sunlog", "all/a.sunlog");
    assert_eq!(
        against(&shell, "all --against whole"),
        outcomes(1, [("all/a.sunlog", "rewritten")])
    );
    shell.ok("attest all --key ada --out trimmed");
    Archive::open(shell.path("all/a.sunlog"))
        .unwrap()
        .replay::<Mine>()
        .unwrap()
        .save_as(shell.path("imported"))
        .unwrap();
    assert_eq!(
        against(&shell, "imported --against trimmed"),
        outcomes(0, [("imported", "unchanged")])
    );
}

#[test]
fn a_manifest_that_is_altered_unsigned_or_a_strangers_is_not_relied_on() {
    let shell = Shell::new().with_keys();
    bots(
        &shell,
        &["a.sunlog --minutes 0.1", "b.sunlog --minutes 0.1 --seed 2"],
    );
    shell.flip("all/b.sunlog", 200);
    assert_eq!(
        shell.finding("attest all --key eve --out m")["left_out"][0]["save"],
        "all/b.sunlog"
    );
    shell.fails(
        "audit all/a.sunlog --against m --trusted allowed",
        2,
        "not among the trusted keys",
    );
    // As Notepad saves a list of keys, with one that is trusted for other things only.
    let key = shell.read("eve.pub");
    shell.write(
        "list",
        &format!(
            "\u{feff}eve@x namespaces=\"git,sunstone-grant\" {}\r\n",
            key.trim()
        ),
    );
    shell.fails(
        "audit all/a.sunlog --against m --trusted list",
        2,
        "not among the trusted keys",
    );
    shell.write(
        "list",
        &format!(
            "\u{feff}\r\n\"Eve E\"\tnamespaces=\"git,sun*\" {} \r\n",
            key.trim()
        ),
    );
    shell.fails(
        "audit all/a.sunlog --against m --trusted list",
        0,
        "Eve E, who is trusted",
    );
    shell.write("list", &format!("eve valid-before=\"20200101\" {key}"));
    shell.write(
        "altered",
        &shell.read("m").replace("\"records\":", "\"records\":1"),
    );
    shell.write("altered.sig", &shell.read("m.sig"));
    shell.write("unsigned", &shell.read("m"));
    for (arguments, words) in [
        (
            "audit all --against m --trusted list",
            "line 1: the option valid-before",
        ),
        ("audit all --against m --trusted eve", "it is a private key"),
        ("audit all --against altered", "has been altered"),
        ("audit all --against unsigned", "unsigned.sig"),
        (
            "audit all --against all/a.sunlog",
            "does not start as one that `attest`",
        ),
        ("attest all --key ada --out m", "already exists"),
        ("attest all --key ada.pub --out n", "it is a public key"),
        ("attest all --key m --out n", "not a private key"),
        ("attest nowhere --key ada --out n", "there is no manifest"),
    ] {
        shell.fails(arguments, 2, words);
    }
    assert!(!shell.path("n").exists());
}

#[test]
fn a_migrations_receipts_are_signed_as_they_are_printed() {
    let shell = Shell::new().with_keys();
    lay_out(&shell.path("old"), &files(&fixture("format-3/mine-new")));
    shell.fails("migrate old --receipts r --key ada.pub", 2, "public key");
    let printed = shell.ok("migrate old --receipts r --key ada --json");
    assert_eq!(
        (printed.json_lines()[0]["migrated"].clone(), shell.read("r")),
        (json!(true), printed.stdout)
    );
    Signer::of(
        shell.read("r").as_bytes(),
        &shell.read("r.sig"),
        Purpose::Attestation,
    )
    .unwrap();
}

#[test]
#[ignore = "needs ssh-keygen"]
fn ssh_keygen_accepts_a_manifest_by_each_kind_of_key_and_refuses_one_with_a_byte_changed() {
    let shell = Shell::new();
    bots(&shell, &["a.sunlog --minutes 0.1"]);
    let keygen = |arguments: &str, more: &[&str]| {
        let mut command = Command::new("ssh-keygen");
        command
            .args(arguments.split(' '))
            .args(more)
            .current_dir(shell.path(""));
        command
    };
    for (kind, passphrase) in [
        ("ed25519", ""),
        ("rsa -b 2048", ""),
        ("ecdsa", ""),
        ("ed25519 -a 1", "open sesame"),
    ] {
        let name = kind.replace(' ', "");
        assert_eq!(
            Ran::of(&mut keygen(
                &format!("-q -t {kind} -f {name} -N"),
                &[passphrase]
            ))
            .status,
            0
        );
        shell.write(
            "allowed",
            &format!("auditor {}", shell.read(&format!("{name}.pub"))),
        );
        let attest = |passphrase| {
            Ran::of(
                shell
                    .command(&format!("attest all --key {name} --out {name}.m"))
                    .env("SUNSTONE_PASSPHRASE", passphrase),
            )
        };
        assert!(passphrase.is_empty() || attest("wrong").stderr.contains("not its passphrase"));
        assert_eq!(attest(passphrase).status, 0);
        let manifest = format!("{name}.m");
        let verify = || {
            Ran::of(
                keygen(
                    &format!("-Y verify -f allowed -I auditor -n sunstone -s {manifest}.sig"),
                    &[],
                )
                .stdin(File::open(shell.path(&manifest)).unwrap()),
            )
            .status
        };
        assert_eq!(verify(), 0, "{kind}");
        shell.ok(&format!("audit all --against {manifest} --trusted allowed"));
        shell.flip(&manifest, 150);
        assert_ne!(verify(), 0, "{kind}");
    }
    // And the other way round.
    shell.flip("ed25519.m", 150);
    fs::remove_file(shell.path("ed25519.m.sig")).unwrap();
    assert_eq!(
        Ran::of(&mut keygen(
            "-Y sign -f rsa-b2048 -n sunstone ed25519.m",
            &[]
        ))
        .status,
        0
    );
    shell.ok("audit all --against ed25519.m --trusted rsa-b2048.pub");
}
