//! The console's guards, and the triage behind it. The game's own tests try its pages in a browser.

use sunstone_engine::{Cause, Edition, Seed, Step, Tick};
use sunstone_store::{Recording, Session};
use sunstone_sync::codes::{account_of, support_code};
use sunstone_sync::id::Id;

use crate::device::files_within;
use crate::diary::{Diary, Input};
use crate::eventually;
use crate::servers::{Server, client};

fn crash(seed: u64) -> Vec<u8> {
    let (mut session, mut bytes) = (
        Session::<Diary>::in_memory(Seed(seed), ()).unwrap(),
        Vec::new(),
    );
    session.send(Input::Panic).unwrap_err();
    session
        .into_archive()
        .unwrap()
        .write_bundle(&mut bytes)
        .unwrap();
    bytes
}

fn ending_its_process() -> Vec<u8> {
    let (mut log, mut bytes) = (
        Recording::new(Seed(1), &Edition::<Diary>::new(1, ())).unwrap(),
        Vec::new(),
    );
    log.push(&Step::<Diary>::new(Tick(1), Cause::Input(Input::Abort)))
        .unwrap();
    log.finish(Tick(1))
        .unwrap()
        .write_bundle(&mut bytes)
        .unwrap();
    bytes
}

fn inbox(server: &Server, token: &str) -> String {
    eventually("all is examined", || {
        let page = server
            .ask(
                &format!("GET /console/\ncookie: a=b; sunstone_staff={token}"),
                "",
                b"",
            )
            .body;
        String::from_utf8(page)
            .ok()
            .filter(|it| !it.contains("id=\"pending\""))
    })
}

fn signature(page: &str) -> &str {
    page.split("groups/")
        .nth(1)
        .unwrap()
        .split('/')
        .next()
        .unwrap()
}

#[test]
fn reports_are_sorted_by_any_server_of_the_bucket_and_go_with_their_account() {
    let front = Server::with_a_folder("--verifiers 0");
    let ((credentials, _), token) = (front.new_account(), front.data.staff_token("Ada"));
    for report in [crash(1), crash(2), ending_its_process()] {
        client(&credentials).send_report(&report).unwrap();
    }
    let _behind = Server::on(&front.data, "");
    let page = inbox(&front, &token);
    for words in [
        "<strong>1</strong>open fault",
        "<strong>2</strong>with one of them",
        "the diary is on fire",
        "Still in this build",
        "the rules ended their process",
    ] {
        assert!(page.contains(words), "{words}: {page}");
    }
    let scenario = front.ask(
        &format!(
            "GET /console/groups/{0}/{0}.toml\ncookie: sunstone_staff={token}",
            signature(&page)
        ),
        "",
        b"",
    );
    assert!(
        String::from_utf8(scenario.body)
            .unwrap()
            .contains("input = \"Panic\"")
    );

    client(&credentials).delete_account().unwrap();
    assert!(!inbox(&front, &token).contains("on fire"));
    assert!(
        files_within(front.folder())
            .iter()
            .all(|it| !it.to_string_lossy().contains("findings"))
    );
}

#[test]
fn only_staff_reach_it_and_only_from_its_own_pages() {
    let server = Server::with_a_folder("");
    let ((credentials, _), token) = (server.new_account(), server.data.staff_token("Ada"));
    let (account, report) = (
        credentials.account().unwrap(),
        client(&credentials).send_report(&crash(1)).unwrap(),
    );
    let page = inbox(&server, &token);
    let (group, report) = (
        format!("groups/{}", signature(&page)),
        format!("reports/{account}-{report}"),
    );
    let pages = [
        String::new(),
        format!("{group}/"),
        format!("{group}/{}.sunlog", signature(&page)),
        format!("{report}/"),
        format!("{report}/moment?tick=0"),
        format!("{report}/report.sunlog"),
        format!("players/?code={}", support_code(account)),
    ];
    for path in pages {
        let status = |cookie: &str| {
            server
                .ask(
                    &format!("GET /console/{path}\ncookie: sunstone_staff={cookie}"),
                    &credentials.token,
                    b"",
                )
                .status
        };
        assert_eq!(
            [&token, "", &credentials.token].map(status),
            [200, 403, 403],
            "{path}"
        );
    }
    let post = |path: &str, headers: &str, body: &str| {
        server.ask(
            &format!(
                "POST /console/{path}\ncontent-type: application/x-www-form-urlencoded\r\n{headers}"
            ),
            "",
            body.as_bytes(),
        )
    };
    let (mark, cookie) = (
        format!("{group}/mark"),
        format!("cookie: sunstone_staff={token}"),
    );
    assert_eq!(post(&mark, "cookie: none", "build=1").status, 403);
    assert_eq!(
        post(
            &mark,
            &format!("{cookie}\r\nsec-fetch-site: cross-site"),
            "build=1"
        )
        .status,
        403
    );
    assert_eq!(post(&mark, &cookie, "build=+").status, 400);
    assert_eq!(
        post("groups/..%2Fstaff/mark", &cookie, "build=1").status,
        404
    );
    assert!(!inbox(&server, &token).contains("Fixed in"));
    assert_eq!(post(&mark, &cookie, "build=1").status, 303);
    assert!(inbox(&server, &token).contains("Fixed in"));
    assert_eq!(post(&mark, &cookie, "").status, 303);
    assert!(!inbox(&server, &token).contains("Fixed in"));

    let head = post(
        "sign-in",
        "origin: https://saves.example",
        &format!("token={token}&next=..%2F%0D%0Ax"),
    )
    .head;
    assert!(
        head.contains("HttpOnly; SameSite=Lax; Secure")
            && head.contains("location: ./\r")
            && head.contains("default-src 'none'"),
        "{head}"
    );
    assert!(!server.log().contains(&token) && server.log().contains("staff Ada"));
}

#[test]
fn a_support_code_is_taken_as_it_is_heard_and_a_slip_is_noticed() {
    let account = Id(0x0123_4567_89ab_cdef);
    let code = support_code(account);
    assert_eq!(
        account_of(&code.to_lowercase().replace('-', " ").replace('0', "o")),
        Some(account)
    );
    let slips = (0..code.len())
        .filter(|&it| !matches!(&code[it..=it], "-" | "X"))
        .map(|it| format!("{}X{}", &code[..it], &code[it + 1..]));
    assert!(
        slips
            .chain([code[1..].to_owned()])
            .all(|it| account_of(&it).is_none())
    );
}
