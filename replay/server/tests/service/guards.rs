//! Accounts are kept apart, and every limit is a quick, clear refusal.

use std::fs;

use serde_json::json;
use sunstone_store::Archive;
use sunstone_sync::keys::{Key, Name};
use sunstone_sync::{Credentials, Outcome, Remote, RemoteError};

use crate::device::{Device, LARGE, files_within};
use crate::eventually;
use crate::servers::{Server, client, exchange, verdicts};

fn keys(remote: &Remote) -> Vec<Key> {
    remote
        .objects()
        .list(None)
        .unwrap()
        .iter()
        .map(|it| it.key)
        .collect()
}

fn bundle(device: &Device) -> Vec<u8> {
    let mut bytes = Vec::new();
    Archive::open(device.path("home"))
        .unwrap()
        .write_bundle(&mut bytes)
        .unwrap();
    bytes
}

fn refusal_of<T>(outcome: anyhow::Result<T>) -> String {
    match outcome.err().and_then(|it| it.downcast().ok()) {
        Some(RemoteError::Refused { code, .. }) => code,
        other => panic!("{other:?}"),
    }
}

#[test]
fn no_account_can_read_list_or_change_anothers_and_no_player_reaches_a_staff_route() {
    let (server, device) = (Server::with_a_folder(""), Device::new());
    let [(ours, remote), (theirs, their_remote)] = [(); 2].map(|()| server.new_remote());
    device.play("home", &[9]).sync(&remote);
    let (account, report) = (
        ours.account().unwrap(),
        client(&ours).send_report(&bundle(&device)).unwrap(),
    );
    let (before, key) = (keys(&remote), keys(&remote)[0]);

    assert!(
        keys(&their_remote).is_empty()
            && their_remote
                .objects()
                .list(Some(key.save))
                .unwrap()
                .is_empty()
            && verdicts(&theirs).is_empty()
    );
    assert_eq!(their_remote.objects().get(&key).unwrap(), None);
    their_remote.objects().remove(&before).unwrap();
    client(&theirs).unlink(ours.device().unwrap()).unwrap();
    for path in [
        format!("saves/../../{account}/{key}"),
        format!("saves/%2e%2e%2f%2e%2e%2f{account}"),
        format!("saves/{}/..%2f../devices", key.save),
    ] {
        assert_eq!(
            server
                .ask(&format!("GET /v1/{path}"), &theirs.token, b"")
                .status,
            404,
            "{path}"
        );
        assert_eq!(
            server
                .ask(
                    "POST /v1/removals",
                    &theirs.token,
                    json!({ "keys": [path] }).to_string().as_bytes()
                )
                .status,
            400
        );
    }
    let their_secret = theirs.token.rsplit('.').next().unwrap();
    let (staff, borrowed) = (
        server.data.staff_token("Ada"),
        format!("{account}.{}.{their_secret}", ours.device().unwrap()),
    );
    for token in ["", &borrowed, &ours.token[..ours.token.len() - 1], &staff] {
        assert_eq!(
            server.ask("GET /v1/saves", token, b"").refusal(),
            (401, "unlinked".to_owned())
        );
    }
    client(&theirs).delete_account().unwrap();
    assert_eq!(keys(&remote), before);

    for path in [
        "reports".to_owned(),
        format!("reports/{account}/{report}"),
        format!("accounts/{account}/verdicts"),
    ] {
        let status = |token: &str| {
            server
                .ask(&format!("GET /v1/staff/{path}"), token, b"")
                .status
        };
        assert_eq!(
            ["", &ours.token, &format!("staff.{}", ours.token), &staff].map(status),
            [403, 403, 403, 200]
        );
    }
    assert_eq!(
        server
            .ask(
                &format!("GET /v1/staff/reports/{account}/{report}"),
                &staff,
                b""
            )
            .body,
        bundle(&device)
    );
    assert!(
        server
            .data
            .command("staff remove Ada")
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(server.ask("GET /v1/staff/reports", &staff, b"").status, 403);
}

#[test]
fn a_join_code_works_once_and_expires_and_a_recovery_code_works_until_it_is_replaced() {
    let server = Server::with_a_folder("");
    let (first, recovery) = server.new_account();
    let join = |code: &str| Credentials::link(&server.url, Some(code)).map(|it| it.0);
    let [replaced, code] = [(); 2].map(|()| client(&first).new_join_code().unwrap().code);
    let second = join(&format!(
        " {}\n",
        code.to_lowercase()
            .replace('-', " ")
            .replace('0', "O")
            .replace('1', "l")
    ))
    .unwrap();
    assert_eq!(
        [&code, &replaced].map(|it| refusal_of(join(it))),
        ["wrong_code"; 2]
    );
    for device in [
        second.clone(),
        join(&recovery).unwrap(),
        join(&recovery).unwrap(),
    ] {
        assert_eq!(device.account().unwrap(), first.account().unwrap());
    }
    let newer = client(&first).new_recovery_code().unwrap().code;
    assert!(refusal_of(join(&recovery)) == "wrong_code" && join(&newer).is_ok());

    let of_the_unlinked = client(&second).new_join_code().unwrap().code;
    client(&first).unlink(second.device().unwrap()).unwrap();
    assert_eq!(
        [
            refusal_of(client(&second).account()),
            refusal_of(join(&of_the_unlinked))
        ],
        ["unlinked", "wrong_code"]
    );
    assert_eq!(client(&first).account().unwrap().devices.len(), 4);

    let brief = Server::on(&server.data, "--join-code-seconds 1");
    let code = client(&first.at(&brief.url).unwrap())
        .new_join_code()
        .unwrap()
        .code;
    std::thread::sleep(std::time::Duration::from_millis(1100));
    assert_eq!(refusal_of(join(&code)), "wrong_code");
}

#[test]
fn no_secret_or_name_is_in_a_key_and_no_secret_is_stored_or_logged_and_deleting_leaves_nothing() {
    let (server, device) = (Server::with_a_folder(""), Device::new());
    let (credentials, recovery) = server.new_account();
    let (remote, staff) = (
        Remote::server(&credentials).unwrap(),
        server.data.staff_token("Ada"),
    );
    fs::write(
        device.play("home", &[LARGE; 5]).path("home/name.txt"),
        "Marigold",
    )
    .unwrap();
    device.sync(&remote);
    client(&credentials).send_report(&bundle(&device)).unwrap();
    let join = client(&credentials).new_join_code().unwrap().code;
    Credentials::link(&server.url, Some(&join)).unwrap();
    server.ask(
        &format!("GET /v1/{recovery}?token={}", credentials.token),
        &staff,
        b"",
    );
    server.ask(
        "POST /v1/devices",
        "",
        format!("{{\"code\": [\"{recovery}\"]}}").as_bytes(),
    );
    verdicts(&credentials);

    let files = files_within(server.folder());
    let names = format!("{files:?}");
    let texts = files
        .iter()
        .map(|it| String::from_utf8_lossy(&fs::read(it).unwrap_or_default()).into_owned());
    let everything = texts
        .chain([
            names.clone(),
            server.log(),
            String::from_utf8(server.ask("GET /metrics", "", b"").body).unwrap(),
        ])
        .collect::<String>();
    for secret in [&credentials.token, &staff, &recovery, &join] {
        let secret = secret.rsplit('.').next().unwrap();
        assert!(!everything.contains(secret) && !everything.contains(&secret.replace('-', "")));
    }
    assert!(
        !names.contains("Marigold") && !names.contains("home") && everything.contains("Marigold")
    );

    client(&credentials).delete_account().unwrap();
    assert_eq!(
        refusal_of(Credentials::link(&server.url, Some(&recovery))),
        "wrong_code"
    );
    assert_eq!(refusal_of(device.saves.sync(&remote)), "unlinked");
    // The next start takes away the note that it is being deleted.
    let _next = Server::on(&server.data, "");
    eventually("only the layout and the staff are left", || {
        (files_within(server.folder()).len() == 2).then_some(())
    });
    assert_eq!(device.pages("home").len(), 5);
}

#[test]
fn a_damaged_upload_is_refused_whole() {
    let (server, device) = (Server::with_a_folder(""), Device::new());
    let [(_, remote), (credentials, empty)] = [(); 2].map(|()| server.new_remote());
    device.play("home", &[LARGE; 5]).sync(&remote);
    let all = keys(&remote);
    for (index, key) in all.iter().enumerate() {
        let bytes = remote.objects().get(key).unwrap().unwrap();
        let mut flipped = bytes.clone();
        flipped[bytes.len() / 2] ^= 4;
        let another = remote
            .objects()
            .get(&all[(index + 1) % all.len()])
            .unwrap()
            .unwrap();
        for bad in [
            &flipped,
            &bytes[..bytes.len() - 1],
            &[&bytes[..], b"\0"].concat(),
            &another,
            b"x",
        ] {
            assert_eq!(
                refusal_of(empty.objects().put(key, bad)),
                "damaged",
                "{key}"
            );
        }
        // A right checksum around steps that do not lead to the head.
        if let Name::Segment(_) = key.name {
            let mut forged = bytes[..bytes.len() - 16].to_vec();
            forged[120.min(bytes.len() - 25)] ^= 1;
            forged.extend(&sunstone_engine::Digest::of(&[&forged]).as_bytes()[..16]);
            assert!(
                key.to_string().contains("/000000000001-")
                    || refusal_of(empty.objects().put(key, &forged)) == "damaged"
            );
        }
    }
    let report = bundle(&device);
    assert_eq!(
        refusal_of(client(&credentials).send_report(&report[..report.len() - 9])),
        "damaged"
    );
    assert_eq!(client(&credentials).account().unwrap().used_bytes, 0);
}

#[test]
fn a_body_that_is_too_large_is_refused_before_it_is_sent() {
    let server = Server::with_a_folder("");
    let (credentials, _) = server.new_account();
    let segment = format!(
        "PUT /v1/saves/{0}/segments/000000000001-{0}-{0}.segment",
        "0".repeat(16)
    );
    for (line, length) in [
        (segment.as_str(), 17u64 << 20),
        ("POST /v1/reports", 33 << 20),
        ("POST /v1/accounts", 70_000),
        ("POST /v1/reports", 1 << 60),
    ] {
        let request = format!(
            "{line} HTTP/1.1\r\nhost: test\r\nconnection: close\r\nauthorization: Bearer {}\r\ncontent-length: {length}\r\n\r\n",
            credentials.token
        );
        assert_eq!(
            exchange(&server.url, request.as_bytes(), false)
                .unwrap()
                .refusal(),
            (413, "too_large".to_owned())
        );
    }
}

#[test]
fn a_full_account_is_told_so_and_can_still_pull_and_delete() {
    let server = Server::with_a_folder("--account-megabytes 1");
    let ((credentials, remote), device) = (server.new_remote(), Device::new());
    device.play("home", &[9]).sync(&remote);
    let mut log = Archive::open(device.path("home")).unwrap();
    let mut send = |bytes: usize| {
        let mut bundle = Vec::new();
        log.attach("padding", vec![7; bytes]);
        log.write_bundle(&mut bundle).unwrap();
        client(&credentials).send_report(&bundle)
    };
    assert_eq!(refusal_of(send(1_000_000)), "storage_full");
    send(993_000).unwrap();
    let report = device
        .play("home", &[LARGE; 9])
        .saves
        .sync(&remote)
        .unwrap();
    assert_eq!(
        (
            report.saves.len(),
            report.failures[0].root_cause().to_string()
        ),
        (
            0,
            "the server refused: this account's 1 MB are used up".to_owned()
        )
    );
    assert_eq!(Device::new().sync(&remote), [Outcome::Created]);
    device.delete("home");
    assert_eq!(device.sync(&remote), [Outcome::Deleted]);
}

#[test]
fn requests_new_accounts_and_guesses_are_limited_and_the_client_backs_off() {
    let server =
        Server::with_a_folder("--requests-a-minute 3 --accounts-an-hour 2 --guesses-an-hour 3");
    let [(first, code), (second, _)] = [(); 2].map(|()| server.new_account());
    assert_eq!(
        refusal_of(Credentials::link(&server.url, None)),
        "too_many_accounts"
    );
    // Unless the server is behind a proxy, a client cannot choose its address.
    assert_eq!(
        server
            .ask("POST /v1/accounts\nx-forwarded-for: 192.0.2.1", "", b"")
            .status,
        429
    );

    let limited = client(&first);
    (0..3).for_each(|_| _ = limited.account().unwrap());
    assert_eq!(
        [(); 4].map(|()| refusal_of(limited.account())),
        ["too_many_requests"; 4]
    );
    assert_eq!(server.log().matches("too_many_requests").count(), 1);
    assert!(
        server
            .ask("GET /v1/saves", &first.token, b"")
            .head
            .contains("retry-after: ")
            && client(&second).account().is_ok()
    );

    let join = |code: &str| Credentials::link(&server.url, Some(code));
    assert!(join(&code).is_ok());
    assert_eq!(
        ["AAAA-AAAA", "nonsense!", &"B".repeat(24), &code].map(|it| refusal_of(join(it))),
        ["wrong_code", "wrong_code", "wrong_code", "too_many_guesses"]
    );

    let proxied = Server::with_a_folder("--behind-proxy --accounts-an-hour 1");
    let status = |addresses| {
        proxied
            .ask(
                &format!("POST /v1/accounts\nx-forwarded-for: {addresses}"),
                "",
                b"",
            )
            .status
    };
    assert_eq!(
        [
            "192.0.2.1",
            "192.0.2.9, 192.0.2.1",
            "192.0.2.2",
            "2001:db8::1",
            "2001:db8::2"
        ]
        .map(status),
        [200, 429, 200, 200, 429]
    );
}

#[test]
fn plain_http_goes_only_to_loopback_and_credentials_are_the_users_alone() {
    use sunstone_sync::Address;
    let url = |text, allows_http| {
        Address::parse(text, allows_http)
            .map(|it| it.url)
            .map_err(|it| it.to_string())
    };
    for (typed, meant) in [
        (" saves.example.org/ ", "https://saves.example.org"),
        ("HTTP://[::1]:80/game", "http://[::1]:80/game"),
        ("localhost:7420", "http://localhost:7420"),
    ] {
        assert_eq!(url(typed, false).unwrap(), meant);
    }
    for remote in [
        "http://192.0.2.1",
        "http://localhost.example.org",
        "http://127.0.0.1.example.org",
    ] {
        assert!(
            url(remote, false).unwrap_err().contains("plain http") && url(remote, true).is_ok()
        );
    }
    for bad in [
        "",
        "ftp://a",
        "http://127.0.0.1@example.org",
        "a b",
        "https://a?b",
    ] {
        assert!(
            url(bad, true)
                .unwrap_err()
                .contains("not a server's address"),
            "{bad}"
        );
    }

    let (server, folder) = (Server::with_a_folder(""), tempfile::tempdir().unwrap());
    let ((credentials, _), path) = (
        server.new_account(),
        folder.path().join("new/credentials.json"),
    );
    assert!(
        credentials
            .clone()
            .at("https://saves.example.org")
            .err()
            .unwrap()
            .to_string()
            .contains("these credentials are for")
    );
    credentials.write(&path).unwrap();
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(&path).unwrap()) & 0o777,
        0o600
    );
    assert!(Credentials::read(&path).unwrap() == credentials && credentials.write(&path).is_err());
}
