//! `sync`, `link` and `account`. What sync itself does is tested with the server.

use serde_json::{Value, json};

use super::server::Server;
use crate::shell::{Shell, files};

fn outcomes(lines: &[Value]) -> Vec<String> {
    lines
        .iter()
        .map(|it| {
            format!(
                "{} {}",
                it["save"].as_str().unwrap(),
                it["outcome"].as_str().unwrap()
            )
        })
        .collect()
}

#[test]
fn both_games_go_through_a_folder_and_keeping_both_is_a_finding() {
    let shell = Shell::new();
    let sync = |saves: &str| shell.lines(&format!("sync {saves} --remote nas/copies"));
    shell.ok("bot --out a/mine --minutes 1");
    shell.ok("bot --out a/cube --game cube --minutes 1");
    assert_eq!(outcomes(&sync("a")), ["a/cube pushed", "a/mine pushed"]);
    let (arrived, info) = (sync("b"), shell.json("info a/mine"));
    assert_eq!(outcomes(&arrived), ["b/cube created", "b/mine created"]);
    assert_eq!(
        (&arrived[1]["records"], &arrived[1]["head"]),
        (&info["records"], &info["head"])
    );
    shell.ok("bot --out b/mine --minutes 1");
    sync("b");
    assert_eq!(
        outcomes(&sync("a")),
        ["a/cube up_to_date", "a/mine fast_forwarded"]
    );

    shell.ok("bot --out a/mine --minutes 1");
    shell.ok("bot --out b/mine --minutes 1 --style chaos");
    let parted = shell.finding("diff a/mine b/mine")["seq"].clone();
    sync("a");
    let ran = shell.run("sync b --remote nas/copies --json");
    let kept = &ran.json_lines()[2];
    assert_eq!(
        (ran.status, &kept["outcome"], &kept["parted"]["seq"]),
        (1, &json!("kept_both"), &parted)
    );
    assert_eq!(
        outcomes(&sync("b --delete cube"))[0].split(' ').nth(1),
        Some("deleted")
    );
    shell.fails(
        "sync a --remote nas/copies",
        1,
        "was played apart from \"a/mine\"",
    );
    // Two branches each, and what is in each trash.
    let audited = shell.ok("audit a b --json");
    assert_eq!(
        (audited.json_lines().len(), audited.stderr.as_str()),
        (6, "")
    );
}

#[test]
fn the_games_own_folder_within_a_remote_is_found_and_an_emptied_one_is_pointed_out() {
    let shell = Shell::new();
    shell.ok("bot --out a/mine --minutes 1");
    shell.ok("sync a --remote nas/sunstone");
    assert_eq!(
        outcomes(&shell.lines("sync b --remote nas")),
        ["b/mine created"]
    );
    std::fs::remove_dir_all(shell.path("nas")).unwrap();
    let ran = shell.ok("sync a --remote nas/sunstone");
    assert!(
        ran.stdout.starts_with("pushed") && ran.stderr.contains("is not mounted"),
        "{ran:?}"
    );
}

#[test]
fn a_second_device_joins_by_a_code_and_the_account_is_looked_after() {
    let shell = Shell::new();
    let server = Server::start(&shell, "");
    let (url, made) = (
        &server.1,
        shell.json(&format!("link {} --credentials a.json", server.1)),
    );
    shell.ok("bot --out a/mine --minutes 1");
    assert_eq!(
        outcomes(&shell.lines(&format!("sync a --remote {url} --credentials a.json"))),
        ["a/mine pushed"]
    );
    let short = shell.json("account --credentials a.json --join-code");
    for (name, code) in [("b", &made["code"]), ("c", &short["code"])] {
        let joined = shell.json(&format!(
            "link {url} --credentials {name}.json --code {}",
            code.as_str().unwrap()
        ));
        assert!(joined["account"] == made["account"] && joined.get("code").is_none());
        assert_eq!(
            shell.lines(&format!("sync {name} --credentials {name}.json"))[0]["outcome"],
            "created"
        );
    }
    let account = shell.json("account --credentials b.json");
    assert_eq!(
        (
            account["devices"].as_array().unwrap().len(),
            account["verdicts"].as_array().unwrap().len()
        ),
        (3, 1)
    );

    shell.fails(
        &format!("link {url} --credentials a.json"),
        2,
        "already exists",
    );
    shell.fails(
        &format!("link {url} --credentials d.json --code AAAA-AAAA"),
        2,
        "that code is wrong",
    );
    shell.ok(&format!(
        "account --credentials b.json --unlink {}",
        made["device"].as_str().unwrap()
    ));
    shell.fails("sync a --credentials a.json", 2, "not linked");
    shell.fails(
        "account --credentials b.json --delete 0000000000000000",
        2,
        "not of the account",
    );
    shell.ok(&format!(
        "account --credentials b.json --delete {}",
        made["account"].as_str().unwrap()
    ));
    shell.fails("sync c --credentials c.json", 2, "not linked");
    drop(server);
    shell.fails("sync c --credentials c.json", 2, "cannot be reached");
    assert!(!shell.path("d.json").exists() && shell.lines("audit a b c").len() == 3);
}

#[test]
fn a_mistake_is_named_and_changes_no_save() {
    let shell = Shell::new();
    shell.ok("bot --out a/mine --minutes 1");
    shell.write("odd.json", "{\"token\": \"hunter2\"}");
    let before = files(&shell.path("a"));
    let cases = [
        ("sync a/mine --remote nas", "is one save"),
        ("sync a --remote a/copies", "where the saves are"),
        ("sync b --remote a/mine/copies", "inside one"),
        ("sync a --remote odd.json", "cannot keep copies in"),
        ("sync a --remote http://127.0.0.1:9", "needs --credentials"),
        ("sync a --remote localhost:7420", "looks like a server"),
        ("sync a --remote saves.example.org", "looks like a server"),
        ("sync a --remote s3://saves", "through a server"),
        (
            "sync a --credentials odd.json",
            "not a file that `link` wrote",
        ),
        ("sync a --remote nas --delete other", "not one of the saves"),
        (
            "link ftp://127.0.0.1 --credentials c.json",
            "not a server's address",
        ),
    ];
    cases
        .iter()
        .for_each(|(command, words)| shell.fails(command, 2, words));
    assert!(
        files(&shell.path("a")) == before
            && !shell
                .run("sync a --credentials odd.json")
                .stderr
                .contains("hunter2")
    );
}
