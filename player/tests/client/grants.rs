//! A gift from support, as the player and the staff meet it.

use std::path::PathBuf;

use sunstone_app::KeyCode::*;
use sunstone_mine::values::ore::Ore;
use sunstone_sync::Credentials;

use super::browser::{Browser, ENTER};
use super::ssh_keys::write_key;
use super::*;
use crate::server::{Server, tool};

const SILVER: &str = "--item silver=40 --by Ada --reason Your~silver~was~lost~when~L14~was~purged.~Sorry! --ticket 4821";

impl Player {
    /// Has support make a grant for the first save, as it is now.
    fn grant(&self, name: &str, arguments: &str) -> PathBuf {
        ["ada", "eve"]
            .iter()
            .for_each(|it| write_key(self.home.path(), it));
        assert!(
            tool(
                self.home.path(),
                &format!("grant saves/1 {arguments} --out {name}")
            )
            .contains("taken once")
        );
        self.home.path().join(name)
    }

    fn silver(&self) -> u32 {
        self.live().storage.count(Ore::Silver)
    }
}

#[test]
fn a_dropped_grant_finds_its_save_and_is_taken_once() {
    let mut player = Player::at_title();
    player.new_game("Home", "1");
    let (gift, home) = (
        player.grant("gift.txt", &format!("--key ada {SILVER}")),
        player.grant("home.grant", "--key ada --home --reason Stuck"),
    );
    player.new_game("Away", "2");
    assert!(
        player
            .drop_file(&gift)
            .look("grant-offer")
            .told()
            .contains("Ada sends 40 silver to \"Home\"")
    );
    assert_eq!(player.tap(&[Enter]).page(), "title");
    assert!(
        player
            .drop_file(&gift)
            .click("Take it")
            .look("grant-taken")
            .told()
            .contains("at the workshop, under Take")
    );
    assert_eq!(
        (player.silver(), &*player.game().slot.name.clone()),
        (40, "Home")
    );
    assert!(
        player
            .tap(&[Enter])
            .drop_file(&gift)
            .told()
            .contains("taken once")
    );

    let text = std::fs::read_to_string(&gift).unwrap();
    std::fs::write(&gift, text.replace(": 40", ": 4000")).unwrap();
    assert!(
        player
            .tap(&[Enter])
            .drop_file(&gift)
            .look("grant-altered")
            .told()
            .contains("altered")
    );
    player
        .tap(&[Enter])
        .hold(KeyD)
        .play_for(30)
        .drop_file(&home)
        .click("Take it")
        .tap(&[Enter])
        .play_for(30);
    assert_eq!(
        (player.live().place.to_string(), player.silver()),
        ("base".to_owned(), 40)
    );
    let log = player.log();
    assert!(log.replay::<Mine>().unwrap().verify().unwrap().is_none() && log.sittings().len() == 2);

    let mut stranger = Player::at_title();
    assert!(
        stranger
            .new_game("Other", "2")
            .drop_file(home)
            .look("grant-other-save")
            .told()
            .contains("None of the saves here")
    );
}

#[test]
#[ignore = "needs a browser"]
fn staff_send_a_grant_from_the_console_and_see_it_taken() {
    let folder = TempDir::new().unwrap();
    write_key(folder.path(), "ada");
    let (server, mut player) = (Server::in_folder(folder), Player::at_title());
    player.make_account(&server);
    player.back_to_title().new_game("Home", "1").sync();
    let credentials = Credentials::read(player.home.path().join("credentials.json")).unwrap();
    let page = format!(
        "{}/console/players/?code={}",
        server.url,
        credentials.account().unwrap()
    );
    let browser = Browser::start();
    browser
        .open(&page)
        .click("#token")
        .press(&server.staff(["add", "Ada"]))
        .press(ENTER)
        .wait_for("#grant-file")
        .look("console-no-grants");
    let send = |file: PathBuf| {
        browser
            .open(&page)
            .choose_file("#grant-file", &file)
            .wait_until("document.querySelector('#grant-text').value")
            .click(".granting button")
    };

    let strangers = player.grant(
        "eve.grant",
        "--key eve --coins 9 --by <marquee>x --reason <marquee>y --ticket <marquee>z",
    );
    assert!(
        send(strangers.clone())
            .text(".notice")
            .contains("UNKNOWN KEY")
    );
    send(player.grant("slip.grant", "--key ada --item silver=4000 --reason Oops"))
        .click(".grants button")
        .wait_until("!document.querySelector('.grants')");
    assert!(
        send(player.grant("gift.grant", &format!("--key ada {SILVER}")))
            .text(".grants")
            .contains("Waiting")
    );
    browser.look("console-grant-waiting");

    assert!(player.sync().told().contains("40 silver"));
    player
        .click("Take it")
        .tap(&[Enter])
        .drop_file(strangers)
        .click("Take it")
        .tap(&[Enter])
        .play_for(5);
    assert_eq!(player.sync().silver(), 40);
    while !browser.open(&page).text(".grants").contains("Unknown key") {}
    let listed = browser.look("console-grants").text(".grants");
    assert!(
        listed.contains("Trusted key")
            && listed.contains("<marquee>y")
            && !listed.contains("Waiting"),
        "{listed}"
    );
    assert_eq!(player.restart().sync().page(), "title");
}
