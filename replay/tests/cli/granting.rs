//! `grant` and `redeem`, and what the other commands say of a save that has taken one.

use std::sync::Arc;

use serde_json::{Value, json};
use sunstone_engine::{Cause, Grant, Simulation};
use sunstone_mine::Mine;
use sunstone_signing::grants;
use sunstone_store::{Archive, Recording, Session};

use super::server::Server;
use crate::shell::{Ran, Shell, files, fixture, lay_out};

const SILVER: &str = "--item silver=40 --coins 7 --reason 'Lost in a purge' --ticket T-12";

/// The save `save`, and a grant for it in `g`.
fn granted(key: &str) -> Shell {
    let shell = Shell::new().with_keys();
    shell.ok("bot --out save --minutes 0.5");
    shell.ok(&format!("grant save --key {key} {SILVER} --out g"));
    shell
}

fn silver(shell: &Shell, save: &str) -> Value {
    shell.json(&format!("state {save}"))["live"]["storage"]["silver"].clone()
}

#[test]
fn a_released_save_takes_a_grant_once_however_far_it_has_played_and_its_history_stays() {
    let shell = Shell::new().with_keys();
    lay_out(
        &shell.path("save"),
        &files(&fixture("format-1/mine-channel")),
    );
    shell.ok("export save --out theirs.sunlog");
    let made = shell.json(&format!("grant theirs.sunlog --key ada {SILVER} --out g"));
    assert_eq!(made["changes"]["silver"], json!([8, 48]));
    shell.ok("bot --out save --minutes 1");
    shell.ok("attest save --key ada --out before");
    let held = silver(&shell, "save").as_u64().unwrap_or(0);
    assert_eq!(shell.json("info save")["standard"], true);

    assert_eq!(
        shell.json("redeem save g --trusted allowed")["signer"],
        "ada@studio"
    );
    assert_eq!(shell.finding("redeem save g")["refused"], "taken_before");
    assert_eq!(silver(&shell, "save"), held + 40);
    // Past a segment's end, the grant is known only from snapshots and bases.
    shell.ok("bot --out save --minutes 8 --style chaos");
    assert_eq!(shell.finding("redeem save g")["refused"], "taken_before");
    shell.ok("export save --out whole.sunlog");
    shell.ok("export save --from 9:00 --out trimmed.sunlog");
    for (command, save) in [
        ("info", "save"),
        ("audit", "save"),
        ("verify", "save"),
        ("info", "whole.sunlog"),
        ("audit", "trimmed.sunlog"),
        ("verify", "trimmed.sunlog"),
    ] {
        let said = shell.json(&format!("{command} {save} --trusted allowed"));
        let [grant] = &said["grants"].as_array().unwrap()[..] else {
            panic!("{said}")
        };
        let facts = [
            &said["standard"],
            &grant["trusted"],
            &grant["by"],
            &grant["reason"],
            &grant["ticket"],
            &grant["items"],
        ];
        assert_eq!(
            json!(facts),
            json!([false, true, "ada", "Lost in a purge", "T-12", { "coins": 7, "silver": 40 }]),
            "{command} {save}"
        );
    }
    assert_eq!(
        shell.json("audit save --against before")["against"],
        "continued"
    );
    assert_eq!(
        shell.json("events save --inputs --kind grant")["data"]["id"],
        made["id"]
    );
    let mut blamed = shell.lines("blame save --item silver");
    blamed.retain(|it| it["data"]["source"] == "grant");
    assert_eq!(
        Vec::from_iter(blamed.iter().map(|it| &it["data"]["count"])),
        [40]
    );
}

/// Builds from before grants know the format 1 alone, and so refuse just these logs as too new.
#[test]
fn only_a_block_with_a_grant_is_of_format_two() {
    let shell = granted("ada");
    let has_format_two = |arguments: &str| {
        let path = shell.path("out.sunlog");
        _ = std::fs::remove_file(&path);
        shell.ok(&format!("export save {arguments} --out out.sunlog"));
        std::fs::read(path)
            .unwrap()
            .windows(5)
            .any(|it| it == b"SUNB\x02")
    };
    assert!(!has_format_two("") && !has_format_two("--from 20s"));
    shell.ok("redeem save g");
    shell.ok("bot --out save --minutes 0.5");
    assert!(has_format_two("") && has_format_two("--from 50s"));
}

#[test]
fn a_grant_that_is_altered_or_for_another_save_is_refused_and_nothing_changes() {
    let shell = granted("ada");
    shell.ok("bot --out other --minutes 1 --seed 2");
    shell.ok("bot --out apart --minutes 1 --style chaos");
    shell.ok("fork save --at 10s --out earlier");
    shell.ok("bot --out cube --game cube --minutes 0.1");
    let before = files(&shell.path(""));
    for save in ["other", "apart", "earlier", "cube"] {
        assert_eq!(
            shell.finding(&format!("redeem {save} g"))["refused"],
            "other_save"
        );
    }
    assert!(files(&shell.path("")) == before);
    let text = shell.read("g");
    let id = grants::parse(&text).unwrap().id.clone();
    for (from, to) in [
        (": 40", ": 400"),
        ("T-12", "T-13"),
        ("false", "true"),
        (&*id, "0123456789abcdef"),
        ("\"signature\": \"U1", "\"signature\": \"é"),
    ] {
        assert!(text.contains(from));
        shell.write("altered", &text.replace(from, to));
        assert_eq!(
            shell.finding("redeem save altered")["refused"],
            "altered",
            "{to}"
        );
    }
    shell.write(
        "newer",
        &text.replace("\"sunstone_grant\": 1", "\"sunstone_grant\": 2"),
    );
    shell.write("cut", &text[..200]);
    let grant = "grant save --key ada --reason Why --out h";
    for (arguments, words) in [
        ("redeem save newer", "newer build"),
        ("redeem save cut", "cut short"),
        ("redeem g save", "the save first"),
        ("import g --out x", "`redeem`"),
        (
            &format!("{grant} --item silvr=1"),
            "no item \"silvr\"; the nearest is silver",
        ),
        (&format!("{grant} --item silver"), "as in silver=40"),
        (&format!("{grant} --coins 99999999999"), "from 1 to"),
        (
            &format!("{grant} --coins 1 --ticket {}", "9".repeat(101)),
            "limited to 100",
        ),
        (grant, "--home"),
        (
            "grant cube --key ada --reason Why --out h --coins 1",
            "no items",
        ),
    ] {
        shell.fails(arguments, 2, words);
    }
    assert!(!shell.path("h").exists() && silver(&shell, "save").is_null());

    // As a mail program and Notepad leave it.
    let resaved = format!(
        "\u{feff}{}\r\n",
        text.replace('\n', "\r\n").replace("  ", "\t")
    );
    std::fs::write(
        shell.path("resaved.txt"),
        Vec::from_iter(resaved.encode_utf16().flat_map(u16::to_le_bytes)),
    )
    .unwrap();
    shell.ok("redeem save resaved.txt");
}

#[test]
fn a_grant_by_an_unknown_key_is_reported() {
    let shell = granted("eve");
    assert_eq!(
        shell.finding("redeem save g --trusted allowed")["refused"],
        "unknown_key"
    );
    shell.fails("redeem save g", 0, "NOT CHECKED");
    let said = &shell.json("audit save")["grants"][0];
    assert_eq!(
        json!([said["trusted"], said["check"]]),
        json!([false, "not_checked"])
    );
    assert_eq!(
        shell.finding("audit save --trusted allowed")["findings"][0]["kind"],
        "grant"
    );
    shell.fails("info save --trusted allowed", 0, "UNKNOWN KEY");
}

/// A changed game need not refuse anything, so the audit checks again.
#[test]
fn a_log_that_is_made_to_hold_a_bad_grant_is_found_out() {
    let shell = granted("ada");
    let (grant, log) = (
        grants::read(&shell.path("g")).unwrap(),
        Archive::open(shell.path("save")).unwrap(),
    );
    let mut altered = Grant::clone(&grant);
    altered.gift.items.insert("gold".to_owned(), 9);
    for (name, mut session, grant) in [
        (
            "altered",
            Session::<Mine>::from_archive(&log).unwrap(),
            Arc::new(altered),
        ),
        (
            "other_save",
            Session::in_memory(log.seed(), Default::default()).unwrap(),
            grant.clone(),
        ),
    ] {
        session.take_grant(grant).unwrap();
        session
            .into_archive()
            .unwrap()
            .export(shell.path(name))
            .unwrap();
        assert_eq!(
            shell.finding(&format!("audit {name} --trusted allowed"))["grants"][0]["check"],
            name
        );
    }

    let replay = log.replay::<Mine>().unwrap();
    let mut forged = Recording::new(log.seed(), &replay.genesis_state().editions()[0]).unwrap();
    let step = Simulation::new(replay.state_at(log.through()).unwrap(), log.through())
        .run(Cause::Grant(grant))
        .unwrap();
    replay
        .steps()
        .map(|it| it.unwrap().step)
        .chain([step.clone(), step])
        .for_each(|it| forged.push(&it).unwrap());
    forged
        .finish(log.through())
        .unwrap()
        .export(shell.path("twice"))
        .unwrap();
    shell.fails("audit twice", 1, "has taken that grant already");
    assert_eq!(shell.finding("verify twice")["cause"], "rules");
}

#[test]
fn a_miner_who_is_stuck_on_a_timer_that_panics_is_brought_home() {
    let shell = Shell::new().with_keys();
    let buggy = shell.planted("panic_on_timer@1");
    for _ in 0..2 {
        buggy.fails("bot --out save --minutes 5", 1, "a planted bug");
    }
    buggy.ok("grant save --key ada --home --reason Stuck --out g");
    buggy.ok("redeem save g");
    assert_eq!(buggy.json("info save")["place"], "base");
    buggy.ok("bot --out save --minutes 0.02");
    shell.ok("verify save");
    shell.ok("audit save");

    shell.ok("bot --out cube --game cube --minutes 0.5");
    shell.ok("grant cube --key ada --home --reason Stuck --out c");
    shell.ok("redeem cube c");
    assert_eq!(
        shell.lines("events cube --kind died").pop().unwrap()["data"]["death"],
        "gave_up"
    );
    shell.ok("verify cube");
}

#[test]
fn a_grant_goes_through_the_server_to_its_own_account_and_save_alone() {
    let shell = Shell::new().with_keys();
    let (server, token) = (
        Server::start(&shell, "--trusted allowed"),
        Server::staff_token(&shell),
    );
    for save in ["a/one", "a/two --seed 2", "b/three --seed 3"] {
        shell.ok(&format!("bot --out {save} --minutes 0.2"));
    }
    let [_, other] = ["a", "b"].map(|it| server.join(&shell, it));
    let code = shell.json("account --credentials a.json")["support_code"]
        .as_str()
        .unwrap()
        .to_owned();
    let send = |(key, out): (&str, &str), player: &str, token: &str| {
        let arguments = format!(
            "grant a/one --key {key} {SILVER} --out {out} --server {} --player {player}",
            server.1
        );
        Ran::of(shell.command(&arguments).env("SUNSTONE_STAFF_TOKEN", token))
    };
    let players_token = serde_json::from_str::<Value>(&shell.read("a.json")).unwrap()["token"]
        .as_str()
        .unwrap()
        .to_owned();
    for (ran, words) in [
        (send(("eve", "1"), &code, &token), "UNKNOWN KEY"),
        (send(("ada", "2"), &other, &token), "ANOTHER SAVE"),
        (send(("ada", "3"), &code, &players_token), "staff"),
    ] {
        assert!(ran.status == 2 && ran.stderr.contains(words), "{ran:?}");
    }
    assert_eq!(send(("ada", "4"), &code, &token).status, 0);
    shell.ok("bot --out a/one --minutes 0.2");
    let taken = |arguments| shell.lines(&format!("redeem {arguments}")).len();
    assert_eq!(
        [
            "a/one --credentials b.json",
            "a/two --credentials a.json",
            "a/one --credentials a.json",
            "a/one --credentials a.json"
        ]
        .map(taken),
        [0, 0, 1, 0]
    );
    assert_eq!(silver(&shell, "a/one"), 40);
    shell.ok("sync a --credentials a.json");
    let audited = shell.lines("audit server --trusted allowed");
    assert_eq!(
        audited
            .iter()
            .filter(|it| it["grants"][0]["trusted"] == true)
            .count(),
        1
    );
    shell.ok("verify server");
}

#[test]
fn support_is_warned_of_a_slip_a_paid_ticket_and_an_unlisted_key_and_blame_names_the_grant() {
    let shell = granted("ada");
    shell.fails("blame save --item sliver", 2, "the nearest is silver");
    shell.fails(
        "grant save --key ada --item sliver=1 --reason R --out h",
        2,
        "the nearest is silver",
    );
    shell.fails(
        &format!("grant save --key eve --trusted allowed {SILVER} --out h"),
        2,
        "UNKNOWN KEY",
    );
    assert!(!shell.path("h").exists());
    assert_eq!(
        shell.json("grant save --key ada --item 'Iron Ingot=2' --reason R --out h")["items"],
        json!({ "iron_ingot": 2 })
    );

    shell.ok("redeem save g");
    shell.fails(
        &format!("grant save --key ada {SILVER} --out i"),
        0,
        "THIS TICKET HAS BEEN PAID",
    );
    let blamed = shell.ok("blame save --item silver").stdout;
    assert!(
        blamed.contains("by a grant from \"ada\", with the ticket \"T-12\"")
            && blamed.contains("+40  items_gained after a grant"),
        "{blamed}"
    );
}
