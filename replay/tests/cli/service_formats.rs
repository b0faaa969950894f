//! What a release stored besides saves: a remote's folder, a server's store, a manifest and a grant.

use serde_json::{Value, json};

use super::server::Server;
use crate::shell::{Ran, Shell, files, fixture, lay_out};

fn copy_of_format_4() -> Shell {
    let shell = Shell::new();
    lay_out(&shell.path(""), &files(&fixture("format-4/service")));
    for save in [
        "mine-new",
        "mine-channel",
        "mine-deep",
        "mine-granted",
        "cube-deep",
    ] {
        lay_out(
            &shell.path(&format!("saves/{save}")),
            &files(&fixture(&format!("format-4/{save}"))),
        );
    }
    shell
}

/// A new machine gets just the saves that were left on the remote, and what it plays goes back there.
fn restores_and_takes_more(shell: &Shell, remote: &str) {
    let heads =
        |machine: &str| {
            std::fs::create_dir_all(shell.path(machine)).unwrap();
            shell.ok(&format!("sync {machine} {remote}"));
            let mut saves = shell.lines(&format!("info {machine}"));
            saves.sort_by_key(|it| it["head"].to_string());
            Value::from_iter(saves.iter().map(
                |it| json!({ "game": it["game"], "records": it["records"], "head": it["head"] }),
            ))
        };
    let recorded: Value = serde_json::from_str(&shell.read("synced.json")).unwrap();
    assert_eq!(
        (heads("first"), recorded.as_array().unwrap().len()),
        (recorded.clone(), 3)
    );
    shell.ok("bot --minutes 1 --out first/mine-channel");
    let played = heads("first");
    assert!(played != recorded && heads("second") == played);
}

#[test]
fn a_remotes_folder_audits_restores_and_takes_more() {
    let shell = copy_of_format_4();
    shell.ok("audit remote");
    restores_and_takes_more(&shell, "--remote remote");
}

#[test]
fn a_servers_store_keeps_its_account_saves_report_grant_and_staff() {
    let shell = copy_of_format_4().with_keys();
    shell.ok("audit server");
    assert!(
        shell
            .ok("triage server/reports --all")
            .stdout
            .contains("It stopped here")
    );
    let server = Server::start(&shell, "");
    let credentials = json!({ "server": server.1, "token": shell.read("device-token.txt").trim() });
    shell.write("old.json", &credentials.to_string());
    shell.ok(&format!(
        "link {} --credentials new.json --code '{}'",
        server.1,
        shell.read("recovery-code.txt").trim()
    ));
    restores_and_takes_more(&shell, "--credentials new.json");
    assert_eq!(
        shell.json("redeem first/mine-channel --credentials old.json")["ticket"],
        "1234"
    );

    shell.ok("sync first --credentials old.json");
    let code = shell.json("account --credentials old.json")["support_code"].clone();
    let player = format!("--server {} --player {}", server.1, code.as_str().unwrap());
    let mut grant = shell.command(&format!(
        "grant first/mine-channel --coins 1 --key ada --reason Sorry --out more.grant {player}"
    ));
    let sent = Ran::of(grant.env("SUNSTONE_STAFF_TOKEN", shell.read("staff-token.txt").trim()));
    assert_eq!(sent.status, 0, "{sent:?}");
}

#[test]
fn a_manifest_still_vouches_for_its_saves() {
    let shell = copy_of_format_4();
    shell.ok("bot --minutes 1 --out saves/mine-new");
    let (status, found) = super::attesting::against(
        &shell,
        "saves --against saves.manifest --trusted signer.pub",
    );
    assert_eq!(status, 0);
    assert_eq!(
        Vec::from_iter(found.values()),
        ["unchanged", "unchanged", "unchanged", "new", "continued"]
    );
}

#[test]
fn a_grant_is_taken_once_and_its_signature_still_holds() {
    let shell = copy_of_format_4();
    let coins = || {
        shell.json("state saves/mine-channel")["live"]["coins"]
            .as_u64()
            .unwrap()
    };
    let before = coins();
    shell.ok("redeem saves/mine-channel silver.grant --trusted signer.pub");
    assert_eq!(coins(), before + 25);
    assert_eq!(
        shell.finding("redeem saves/mine-granted silver.grant")["refused"],
        "taken_before"
    );
    assert_eq!(
        shell.json("info saves/mine-granted --trusted signer.pub")["grants"][0]["check"],
        "trusted"
    );
}
