//! The commands on a real server's store. The same in a bucket is among the server's tests.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};
use sunstone_sync::Credentials;

use super::attesting::against;
use super::server::Server;
use crate::shell::{Shell, files, fixture, lay_out};

/// `server/` has three accounts: with a mine and a Mini-World, with a save of format 1 and a report, and with a save of two segments.
fn with_a_store() -> (Shell, Server) {
    let shell = Shell::new().with_keys();
    let server = Server::start(&shell, "");
    for save in [
        "a/mine --minutes 0.3",
        "a/cube --game cube --minutes 0.3",
        "c/long --seed 3 --minutes 8 --style chaos",
    ] {
        shell.ok(&format!("bot --out {save}"));
    }
    lay_out(
        &shell.path("b/old"),
        &files(&fixture("format-1/mine-channel")),
    );
    ["a", "b", "c"]
        .iter()
        .for_each(|it| _ = server.join(&shell, it));
    let client =
        sunstone_sync::Server::new(&Credentials::read(shell.path("b.json")).unwrap()).unwrap();
    client
        .send_report(&fs::read(fixture("reports/crystal.sunlog")).unwrap())
        .unwrap();
    Server::staff_token(&shell);
    (shell, server)
}

fn field(lines: &[Value], name: &str) -> BTreeSet<String> {
    lines
        .iter()
        .filter_map(|it| Some(it[name].as_str()?.to_owned()))
        .collect()
}

/// The name in the store of the save that a folder is.
fn stored(shell: &Shell, folder: &str) -> String {
    let id = shell.read(&format!("{folder}/id"))[..16].to_owned();
    field(&shell.lines("info server"), "save")
        .into_iter()
        .find(|it| it.ends_with(&id))
        .unwrap()
}

fn objects(shell: &Shell, folder: &str, ending: &str) -> Vec<String> {
    let names = files(&shell.path(folder))
        .into_keys()
        .map(|it| format!("{folder}/{}", it.display()));
    names.filter(|it| it.ends_with(ending)).collect()
}

#[test]
fn every_command_reads_a_store_as_it_does_the_saves_themselves() {
    let (shell, server) = with_a_store();
    drop(server);
    let before = files(&shell.path("server"));
    for command in ["audit", "verify", "info"] {
        let [in_store, on_disk] =
            ["server", "a b c"].map(|it| field(&shell.lines(&format!("{command} {it}")), "head"));
        assert!(in_store.len() == 4 && in_store == on_disk, "{command}");
    }
    assert_eq!(
        shell.json("stats server --idle-days 0"),
        shell.json("stats a b c --idle-days 0")
    );
    let receipts = shell.lines("migrate server --dry-run");
    assert_eq!(
        receipts
            .iter()
            .filter(|it| it["up_to_date"] == false)
            .count(),
        1
    );
    shell.fails("migrate server", 2, "--dry-run");
    let group = shell.finding("triage server/reports --html inbox");
    assert_eq!(
        json!([group["kind"], group["count"]]),
        json!(["rules_changed", 1])
    );
    shell.fails("triage server", 1, "5 saves, 4 of them new");

    let (save, report) = (
        stored(&shell, "a/mine"),
        group["saves"][0].as_str().unwrap(),
    );
    assert_eq!(
        shell.json(&format!("state {save}")),
        shell.json("state a/mine")
    );
    assert_eq!(shell.json(&format!("diff {save} a/mine"))["same"], true);
    shell.ok(&format!(
        "grant {save} --key ada --coins 1 --reason Why --out g"
    ));
    shell.fails(
        &format!("verify {report} --rules latest"),
        1,
        "crystal_placed",
    );
    shell.fails("state server", 2, "is not one save of a store");
    shell.fails(
        "audit server/accounts/0123456789abcdef",
        2,
        "there is nothing at",
    );
    assert!(files(&shell.path("server")) == before);

    shell.ok("sync a --remote nas");
    assert_eq!(
        field(&shell.lines("audit nas"), "head"),
        field(&shell.lines("audit a"), "head")
    );
    shell.write("server/sunstone-layout", "2\n");
    shell.fails("audit server", 2, "a newer server");
}

#[test]
fn audit_finds_each_damaged_object_and_each_that_does_not_belong() {
    let (shell, server) = with_a_store();
    drop(server);
    let (whole, long) = (files(&shell.path("server")), stored(&shell, "c/long"));
    let one = |folder: &str, ending| objects(&shell, folder, ending).pop().unwrap();
    let (segment, tip, report) = (
        one(&long, ".segment"),
        one(&long, ".full"),
        one("server/reports", ".sunlog"),
    );
    let account = long.split("/saves").next().unwrap();
    let (flip, remove) = (
        |name: &str| shell.flip(name, 30),
        |name: &str| fs::remove_file(shell.path(name)).unwrap(),
    );
    let garble = |name: &str| shell.write(name, "{}");
    type Spoil<'a> = &'a dyn Fn(&str);
    let cases: [(Spoil<'_>, &str, &str); 11] = [
        (&flip, &segment, "object"),
        (&remove, &segment, "object"),
        (&garble, &segment, "object"),
        (&flip, &tip, "object"),
        (&remove, &tip, "object"),
        (&flip, &report, "layout"),
        (&garble, &one(&format!("{account}/devices"), ""), "layout"),
        (&garble, &one("server/staff", ""), "layout"),
        (&garble, "server/notes.txt", "layout"),
        (&garble, &format!("{long}/tips/copy of a tip"), "layout"),
        (&remove, "server/sunstone-layout", "layout"),
    ];
    for (spoil, object, kind) in cases {
        lay_out(&shell.path("server"), &whole);
        spoil(object);
        let ran = shell.run("audit server --json");
        let bad = Vec::from_iter(ran.json_lines().into_iter().filter(|it| it["ok"] != true));
        assert!(
            ran.status == 1 && bad.len() == 1 && bad[0]["findings"][0]["kind"] == kind,
            "{object}: {ran:?}"
        );
        assert!(
            object.starts_with(bad[0]["save"].as_str().unwrap()),
            "{object}: {ran:?}"
        );
        if kind == "object" {
            assert_eq!(
                shell.finding(&format!("verify {long}"))["cause"],
                "damaged_bytes"
            );
        }
    }
}

#[test]
fn a_rerun_reads_only_what_has_changed_and_a_store_is_held_against_its_manifest() {
    let (shell, _server) = with_a_store();
    let first = shell.ok("audit server --json");
    assert!(!first.stderr.contains("had not changed"));
    let again = shell.ok("audit server --json");
    assert!(
        again.stdout == first.stdout && again.stderr.contains("4 saves had not changed"),
        "{again:?}"
    );
    assert!(
        !shell
            .ok("audit server --no-cache")
            .stderr
            .contains("had not changed")
    );
    shell.ok("attest server --key ada --out m");
    shell.ok("stats server --parquet tables");

    // One is played on, and one is played apart on a second device, and for longer.
    let code = shell.json("account --credentials a.json --join-code")["code"]
        .as_str()
        .unwrap()
        .to_owned();
    let url = serde_json::from_str::<Value>(&shell.read("a.json")).unwrap()["server"]
        .as_str()
        .unwrap()
        .to_owned();
    shell.ok(&format!("link {url} --credentials d.json --code {code}"));
    shell.ok("sync d --credentials d.json");
    for arguments in [
        "bot --out b/old --minutes 0.1",
        "sync b --credentials b.json",
        "bot --out a/mine --minutes 0.1",
        "sync a --credentials a.json",
        "bot --out d/mine --minutes 0.2 --style random",
    ] {
        shell.ok(arguments);
    }
    assert_eq!(shell.run("sync d --credentials d.json").status, 1);
    let (status, outcomes) = against(&shell, "server --against m");
    let count = |outcome| outcomes.values().filter(|it| *it == outcome).count();
    assert_eq!(
        (status, ["unchanged", "continued", "new"].map(count)),
        (0, [2, 2, 1]),
        "{outcomes:?}"
    );
    shell.ok(&format!(
        "info {}",
        outcomes.keys().find(|it| it.contains('@')).unwrap()
    ));
    shell.fails(
        "stats server --parquet tables",
        0,
        "2 saves had not changed",
    );
    fs::remove_dir_all(shell.path("tables/inputs")).unwrap();
    shell.ok("stats server --parquet tables");
    assert_eq!(files(&shell.path("tables/inputs")).len(), 5);

    // Its size and its time are put back.
    let (long, old) = (stored(&shell, "c/long"), stored(&shell, "b/old"));
    let segment = objects(&shell, &long, ".segment").remove(0);
    let time = shell.path(&segment).metadata().unwrap().modified().unwrap();
    shell.flip(&segment, 40);
    fs::File::options()
        .write(true)
        .open(shell.path(&segment))
        .unwrap()
        .set_modified(time)
        .unwrap();
    fs::remove_dir_all(shell.path(&old)).unwrap();
    let (status, outcomes) = against(&shell, "server --against m");
    assert_eq!((status, &*outcomes[&old]), (1, "missing"));
    assert!(!cfg!(unix) || outcomes[&long] == "rewritten");
}

#[test]
fn the_shares_together_are_the_whole() {
    let (shell, _server) = with_a_store();
    shell.ok("attest server a b c --key ada --out m");
    let (whole, mut lines) = (shell.lines("audit server a b c --against m"), Vec::new());
    for share in ["1/3", "2/3", "3/3"] {
        lines.extend(shell.lines(&format!("audit server a b c --against m --share {share}")));
        assert_eq!(lines.pop().unwrap(), json!({ "share_done": share }));
        shell.ok(&format!("stats server --parquet tables --share {share}"));
    }
    assert!(lines.len() == 8 && whole.iter().all(|it| lines.contains(it)));
    assert_eq!(
        ["events", "saves"].map(|it| files(&shell.path("tables").join(it)).len()),
        [4, 3]
    );
    shell.ok("stats server --parquet tables");
    assert_eq!(
        ["events", "saves"].map(|it| files(&shell.path("tables").join(it)).len()),
        [4, 1]
    );
    shell.fails("audit server --share 4/3", 2, "such as 3/8");
}
