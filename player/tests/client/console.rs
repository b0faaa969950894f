//! The server's console and `triage --html`, in a real browser.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;
use sunstone_app::KeyCode::*;
use sunstone_store::Archive;
use sunstone_sync::Credentials;

use super::browser::{Browser, ENTER, LEFT};
use super::*;
use crate::server::{Server, tool};

const MARKUP: &str = "\"'><marquee>x</marquee>";

/// A report of a panic, with markup in all that a changed client could write.
fn forged_report(build: &str) -> Vec<u8> {
    let mut session = Session::<Mine>::in_memory(Seed(3), Default::default()).unwrap();
    session.advance_to(Tick(90)).unwrap();
    session.bookmark(MARKUP).unwrap();
    let (mut log, mut bytes) = (session.into_archive().unwrap(), Vec::new());
    let details = json!({
        "note": MARKUP, "panic": format!("no {MARKUP}"), "build": build, "platform": MARKUP, "page": MARKUP,
        "display": { "keys": { "swing": MARKUP } },
    });
    log.attach("report.json", details.to_string().into_bytes());
    log.write_bundle(&mut bytes).unwrap();
    bytes
}

impl Browser {
    fn inbox(&self, server: &Server) -> &Self {
        while self
            .open(&format!("{}/console", server.url))
            .value("!!document.querySelector('#pending')")
            == true
        {}
        self
    }

    /// Returns the PNG of the frame, once it is that of a tick.
    fn frame_at(&self, tick: u64) -> Vec<u8> {
        let source = self
            .wait_for(&format!("#frame[data-tick=\"{tick}\"]"))
            .value("document.querySelector('#frame').src");
        STANDARD
            .decode(source.as_str().unwrap().split_once(',').unwrap().1)
            .unwrap()
    }
}

#[test]
#[ignore = "needs a browser"]
fn a_report_sent_by_f8_is_followed_to_its_frame_and_a_fix_is_reopened() {
    let (server, mut player, note) = (
        Server::start(),
        Player::at_title(),
        format!("The ladder floats {MARKUP}"),
    );
    player.make_account(&server);
    player
        .back_to_title()
        .open_sync()
        .look("sync-support-code")
        .back_to_title()
        .start_game(MARKUP, "1");
    player
        .hold(KeyD)
        .play_for(120)
        .tap(&[KeyD, Space])
        .play_for(400);
    let tick = player.now().0;
    player
        .tap(&[F8])
        .type_in(&note)
        .tap(&[Enter])
        .click("Send it")
        .sync();
    let (home, sent) = (player.home.path(), server.reports().remove(0));
    std::fs::copy(sent, home.join("sent.sunlog")).unwrap();
    let drawn = |tick: u64| {
        tool(
            home,
            &format!("frame sent.sunlog --at {tick} --png frame.png"),
        );
        std::fs::read(home.join("frame.png")).unwrap()
    };
    let client =
        sunstone_sync::Server::new(&Credentials::read(home.join("credentials.json")).unwrap())
            .unwrap();
    let join = json!({ "name": MARKUP, "code": client.new_join_code().unwrap().code });
    ureq::post(format!("{}/v1/devices", server.url))
        .config()
        .proxy(None)
        .build()
        .send(join.to_string())
        .unwrap();
    client
        .send_report(&forged_report(&format!("1.1 {MARKUP}")))
        .unwrap();

    let browser = Browser::start();
    browser
        .open(&format!("{}/console", server.url))
        .look("console-sign-in")
        .click("#token")
        .press("staff.wrong")
        .press(ENTER);
    assert!(browser.text("[role=alert]").contains("not a token"));
    let token = server.staff(["add", "Ada"]);
    browser
        .click("#token")
        .press(&token)
        .press(ENTER)
        .wait_for("#filter");
    browser
        .inbox(&server)
        .look("console-inbox")
        .press("/ladder")
        .press(ENTER)
        .press(ENTER);
    assert_eq!(browser.text("#note"), note);
    assert!(browser.text("#verdict").contains("replays exactly"));
    assert!(browser.frame_at(tick) == drawn(tick));
    browser.look("console-report");
    assert!(
        browser.text("#events").contains("swing_began")
            && !browser.text("#events").contains("tiles_explored")
            && browser.text("#state").contains("deepest: 1")
    );
    browser
        .click("#movement")
        .wait_until("document.querySelector('#events').innerText.includes('tiles_explored')");
    browser.press(LEFT).frame_at(tick - 1);
    assert!(browser.press("g2s").press(ENTER).frame_at(120) == drawn(120));
    browser
        .press("gsoon")
        .press(ENTER)
        .wait_until("document.querySelector('#trouble').innerText");
    let dragged = browser
        .drag("#tick", [-100, 0])
        .value("Number(document.querySelector('#tick').value)")
        .as_u64()
        .unwrap();
    assert!(dragged.abs_diff(tick / 2) < 5 && browser.frame_at(dragged) == drawn(dragged));

    // A link opens at its tick, even for one who must sign in first.
    let link = browser.value("document.querySelector('#link').href");
    browser
        .click("header .quiet")
        .wait_for("#token")
        .open(link.as_str().unwrap())
        .click("#token")
        .press(&token)
        .press(ENTER)
        .frame_at(dragged);

    let code = client.account().unwrap().support_code;
    browser
        .press("p")
        .press(&code.to_lowercase().replace('-', " "))
        .press(ENTER);
    assert!(browser.text("#saves").contains(MARKUP) && browser.text("#devices").contains(MARKUP));
    assert_eq!(
        browser.value("document.querySelectorAll('#saves .row').length"),
        1
    );
    while !browser.text("#saves").contains("verified") {
        browser.open(browser.value("location.href").as_str().unwrap());
    }
    let download = "fetch(document.querySelector('#saves a').href)\
        .then(it => it.arrayBuffer()).then(it => [...new Uint8Array(it)])";
    let save = browser.look("console-player").value(download);
    assert_eq!(
        Archive::from_bundle(serde_json::from_value(save).unwrap())
            .unwrap()
            .end(),
        Archive::open(home.join("sent.sunlog")).unwrap().end()
    );
    browser
        .press("p")
        .press(&code.replacen(&code[..1], if code.starts_with('7') { "8" } else { "7" }, 1))
        .press(ENTER)
        .wait_for(".notice")
        .look("console-no-player");

    browser
        .inbox(&server)
        .press("j")
        .press(ENTER)
        .wait_for("#build")
        .look("console-group")
        .click(".reports a")
        .wait_for("#frame[data-tick]")
        .look("console-forged");
    browser
        .click("#verdict a")
        .click("#build")
        .press("1.2")
        .press(ENTER)
        .wait_for(".status.good");
    for (build, status) in [("1.1.9", "Fixed in 1.2"), ("1.10", "Reopened by 1.10")] {
        client.send_report(&forged_report(build)).unwrap();
        assert_eq!(
            browser
                .inbox(&server)
                .look("console-marked")
                .text(".status"),
            status
        );
    }
    server.staff(["remove", "Ada"]);
    browser.inbox(&server).wait_for("#token");

    std::fs::write(home.join("forged.sunlog"), forged_report(MARKUP)).unwrap();
    tool(
        home,
        "triage sent.sunlog forged.sunlog --no-cache --html pages",
    );
    browser
        .open(&format!("file://{}/pages/index.html", home.display()))
        .look("offline-inbox")
        .press("j")
        .press(ENTER)
        .wait_for("#reproduction")
        .look("offline-group");
    browser
        .press("i")
        .wait_for(".faults")
        .press("jj")
        .press(ENTER);
    assert_eq!(browser.text("#note"), note);
    browser
        .wait_until("[...document.images].map(it => it.naturalWidth).join() == '480,480'")
        .look("offline-report");
}
