//! The server as its operator meets it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use serde_json::Value;
use sunstone_engine::Seed;
use sunstone_mine::Mine;
use sunstone_store::Session;
use sunstone_sync::api::Finding;
use sunstone_sync::{Credentials, Remote};

use crate::device::Device;
use crate::eventually;
use crate::servers::{Process, Server, request, verdicts};

fn program(folder: &std::path::Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sunstone-server"));
    command
        .env_clear()
        .current_dir(folder)
        .args(arguments.split_whitespace());
    command
}

#[test]
fn the_program_serves_a_local_folder_and_verifies_the_mine() {
    let device = Device::new();
    let mut server = Process(
        program(device.home.path(), "--listen 127.0.0.1:0")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let line = BufReader::new(server.0.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let (credentials, _) =
        Credentials::link(line.strip_prefix("listening ").unwrap(), None).unwrap();
    let (remote, mut bot) = (
        Remote::server(&credentials).unwrap(),
        sunstone_mine::bots::Progress::default(),
    );
    let mut session =
        Session::<Mine>::create(device.path("mine"), Seed(3), Default::default()).unwrap();
    for _ in 0..4 {
        for _ in 0..150 {
            let turn = sunstone_engine::Bot::turn(&mut bot, session.view());
            turn.input.map(|it| session.send(it).unwrap());
            session
                .advance_to(session.now().after(turn.wait_ticks))
                .unwrap();
        }
        session.flush().unwrap();
        device.saves.push(&remote, &device.path("mine")).unwrap();
        let found = verdicts(&credentials);
        assert!(
            found
                .iter()
                .all(|it| it.verdict == Finding::Verified && !it.base)
                && found[0].records == session.end().records,
            "{found:?}"
        );
    }
    assert!(
        device
            .home
            .path()
            .join("server-data/sunstone-layout")
            .is_file()
    );
}

#[test]
fn it_refuses_to_start_with_a_message_that_names_the_cause() {
    let (folder, taken) = (
        tempfile::tempdir().unwrap(),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    std::fs::write(folder.path().join("sunstone-layout"), "2\n").unwrap();
    let in_use = format!("--listen {}", taken.local_addr().unwrap());
    let cases = [
        ("--data s3://saves/live", "set AWS_ACCESS_KEY_ID"),
        ("--data gs://saves", "neither a folder nor"),
        ("--data .", "a newer server"),
        ("--data sunstone-layout", "cannot keep data in"),
        (&in_use, "cannot listen on"),
        ("staff remove Nobody", "no token has the name"),
    ];
    for (arguments, words) in cases {
        // If the first guard were gone, nothing but loopback would be asked.
        let closed = [
            ("AWS_ENDPOINT_URL", "http://127.0.0.1:9"),
            ("AWS_METADATA_ENDPOINT", "http://127.0.0.1:9"),
        ];
        let output = program(folder.path(), arguments)
            .envs(closed)
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(2)
                && String::from_utf8_lossy(&output.stderr).contains(words),
            "{arguments}: {output:?}"
        );
    }
}

#[test]
fn health_metrics_and_logs_say_how_it_is() {
    let server = Server::with_a_folder("");
    let (credentials, remote) = server.new_remote();
    Device::new().play("home", &[9]).sync(&remote);
    verdicts(&credentials);
    let lines = [
        "sunstone_requests_total{method=\"PUT\",route=\"/v1/saves/{save}/{folder}/{name}\",status=\"200\"} 2\n",
        "sunstone_verdicts_total{verdict=\"verified\"} 1\n",
    ];
    let metrics = || String::from_utf8(server.ask("GET /metrics", "", b"").body).unwrap();
    eventually("the metrics count it", || {
        lines.iter().all(|it| metrics().contains(it)).then_some(())
    });
    let log: Vec<Value> = server
        .log()
        .lines()
        .map(|it| serde_json::from_str(it).unwrap())
        .collect();
    assert!(
        log.iter().any(|it| it["method"] == "PUT"
            && it["caller"] == credentials.account().unwrap().to_string())
    );

    assert_eq!(server.ask("GET /health", "", b"").status, 200);
    std::fs::remove_dir_all(server.folder()).unwrap();
    // A player must not be told that their account is gone.
    assert_eq!(
        [("GET /health", ""), ("GET /v1/saves", &credentials.token)]
            .map(|it| server.ask(it.0, it.1, b"").status),
        [503; 2]
    );
}

#[cfg(unix)]
#[test]
fn sigterm_lets_a_request_finish_and_then_stops_it_cleanly() {
    let mut server = Server::with_a_folder("");
    let (address, whole) = (
        server.url["http://".len()..].to_owned(),
        request("POST /v1/accounts\nexpect: 100-continue", "", b"{}"),
    );
    let mut stream = TcpStream::connect(&address).unwrap();
    stream.write_all(&whole[..whole.len() - 2]).unwrap();
    stream.read_exact(&mut [0; 25]).unwrap();
    assert!(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -TERM {}", server.process.0.id()))
            .status()
            .unwrap()
            .success()
    );
    eventually("it takes no more", || TcpStream::connect(&address).err());
    stream.write_all(b"{}").unwrap();
    assert!(
        std::io::read_to_string(stream)
            .unwrap()
            .contains("\"token\"")
    );
    assert!(server.process.0.wait().unwrap().success() && server.log().contains("stopped"));
}
