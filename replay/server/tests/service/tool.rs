//! The tool on a store in a real bucket.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use sunstone_sync::Credentials;
use tempfile::TempDir;

use crate::servers::{Minio, Server, client};

fn tool(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(
        Path::new(env!("CARGO_BIN_EXE_sunstone-server")).with_file_name("sunstone-replay"),
    );
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

fn lines(output: &Output) -> Vec<Value> {
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(|it| serde_json::from_str(it).unwrap())
        .collect()
}

fn says(output: &Output, status: i32, words: &str) -> bool {
    output.status.code() == Some(status) && String::from_utf8_lossy(&output.stderr).contains(words)
}

#[test]
#[ignore = "needs MinIO"]
fn the_tool_streams_a_bucket_in_shares_and_keeps_its_results() {
    let (mut minio, folder) = (Minio::new(), TempDir::new().unwrap());
    let (data, run) = (minio.data("live"), |arguments: &str| {
        tool(&folder, arguments).output().unwrap()
    });
    let (server, mut heads) = (Server::on(&data, ""), BTreeSet::new());
    for player in 0..6 {
        heads.insert(
            lines(&run(&format!(
                "bot --out {player}/save --seed {player} --minutes 0.1 --json"
            )))[0]["head"]
                .to_string(),
        );
        assert!(
            run(&format!("link {} --credentials {player}.json", server.url))
                .status
                .success()
        );
        assert!(
            run(&format!("sync {player} --credentials {player}.json"))
                .status
                .success()
        );
    }
    let in_bucket = |arguments: &str| {
        data.name_last(tool(&folder, &format!("{arguments} --json --cache cache")))
            .output()
            .unwrap()
    };
    let heads_of = |lines: Vec<Value>| {
        Vec::from_iter(
            lines
                .iter()
                .filter_map(|it| Some(it.get("head")?.to_string())),
        )
    };
    let whole = in_bucket("audit");
    assert!(whole.status.success(), "{whole:?}");
    assert_eq!(BTreeSet::from_iter(heads_of(lines(&whole))), heads);
    let shares =
        (1..=5).flat_map(|it| heads_of(lines(&in_bucket(&format!("verify --share {it}/5")))));
    assert_eq!(Vec::from_iter(shares), heads_of(lines(&whole)));
    assert!(says(&in_bucket("audit"), 0, "6 saves had not changed"));
    assert_eq!(lines(&in_bucket("stats"))[0]["saves"], 6);
    let one = lines(&whole)[0]["save"].as_str().unwrap().to_owned();
    let mut info = data.name_last(tool(&folder, "info --json"));
    let variables = Vec::from_iter(
        info.get_envs()
            .filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned()))),
    );
    assert_eq!(lines(&info.output().unwrap()).len(), 6);
    assert_eq!(
        lines(
            &tool(&folder, &format!("info --json {one}"))
                .envs(variables)
                .output()
                .unwrap()
        )[0]["head"],
        lines(&whole)[0]["head"]
    );

    let player = client(&Credentials::read(folder.path().join("0.json")).unwrap());
    let keys = sunstone_sync::Objects::list(&player, None)
        .unwrap()
        .into_iter()
        .map(|it| it.key);
    sunstone_sync::Objects::remove(
        &player,
        &Vec::from_iter(keys.filter(|it| it.to_string().ends_with(".segment"))),
    )
    .unwrap();
    let damaged = in_bucket("audit");
    assert!(
        says(&damaged, 1, "5 saves had not changed")
            && lines(&damaged)
                .iter()
                .filter(|it| it["ok"] == false)
                .count()
                == 1
    );

    assert!(says(
        &minio
            .data("unused")
            .name_last(tool(&folder, "audit"))
            .output()
            .unwrap(),
        2,
        "no server has used it"
    ));
    // It refuses before it makes any request.
    assert!(says(
        &data
            .name_last(tool(&folder, "audit"))
            .env_remove("AWS_ACCESS_KEY_ID")
            .output()
            .unwrap(),
        2,
        "AWS_ACCESS_KEY_ID"
    ));
    drop(server);
    minio.kill();
    assert!(says(&in_bucket("audit"), 2, "cannot read the store"));
}
