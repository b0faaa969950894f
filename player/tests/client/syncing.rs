//! Sync as a player meets it.

use std::fs;
use std::path::Path;

use sunstone_app::KeyCode::*;
use sunstone_app::client::screens::Screen;

use super::*;
use crate::server::Server;

impl Player {
    pub fn open_sync(&mut self) -> &mut Self {
        self.click("Settings").click("Sync")
    }

    pub fn back_to_title(&mut self) -> &mut Self {
        while self.page() != "title" {
            self.tap(&[Escape]);
        }
        self
    }

    /// Has a pass run now, as its timer soon would, and waits until its news is told.
    pub fn sync(&mut self) -> &mut Self {
        for _ in 0..2 {
            while self.settle().client.syncer.is_busy() {
                std::thread::sleep(Duration::from_millis(2));
            }
            self.client.syncer.schedule.hurry();
        }
        while self.settle().client.syncer.is_busy() {
            std::thread::sleep(Duration::from_millis(2));
        }
        self.settle()
    }

    fn use_folder(&mut self, folder: &Path) -> &mut Self {
        self.open_sync()
            .look("sync-off")
            .click("Use a folder")
            .type_in(folder.to_str().unwrap())
            .look("sync-folder-form");
        self.tap(&[Enter])
            .sync()
            .look("sync-folder")
            .back_to_title()
    }

    /// Returns the recovery code, with its screen still up.
    pub fn make_account(&mut self, server: &Server) -> String {
        self.open_sync()
            .click("New account on a server")
            .type_in(&server.url)
            .look("sync-server-form")
            .tap(&[Enter]);
        self.code()
    }

    fn code(&self) -> String {
        match &self.client.screens.last().unwrap().0 {
            Screen::RecoveryCode(it) => it.code.clone(),
            Screen::JoinCode(it) => it.code.clone(),
            other => panic!("the page is {}", other.name()),
        }
    }

    fn join(&mut self, server: &Server, code: &str) -> &mut Self {
        self.open_sync()
            .click("Join or restore with a code")
            .type_in(&server.url)
            .tap(&[Enter])
            .type_in(code)
            .look("sync-join-form")
            .tap(&[Enter])
    }

    fn heads(&self) -> Vec<String> {
        let head = |it: Slot| {
            sunstone_store::Archive::open(it.folder)
                .unwrap()
                .end()
                .head
                .to_string()
        };
        let mut heads: Vec<_> = self.client.library.slots().into_iter().map(head).collect();
        heads.sort();
        heads
    }

    fn is_safe(&self) -> bool {
        let connection = self.client.syncer.connection.as_ref().unwrap();
        self.client
            .library
            .slots()
            .iter()
            .all(|it| connection.status(&it.folder).is_current)
    }
}

/// Two machines that both have "Home" through a folder.
fn two_machines() -> (Player, Player, TempDir) {
    let (mut a, mut b, folder) = (
        Player::at_title(),
        Player::at_title(),
        TempDir::new().unwrap(),
    );
    a.new_game("Home", "1").sync();
    assert!(
        !a.look("title-sync-off")
            .home
            .path()
            .join("saves/.sync")
            .exists()
    );
    // A folder with other things in it gets one of the game's own, which the second machine finds.
    fs::write(folder.path().join("taxes.ods"), "").unwrap();
    a.use_folder(folder.path()).look("title-sync-on");
    b.use_folder(folder.path());
    assert!(a.is_safe() && b.names() == ["Home"] && folder.path().join("sunstone/saves").is_dir());
    (a, b, folder)
}

#[test]
fn two_games_that_were_played_apart_are_shown_side_by_side_and_both_stay() {
    let (mut a, mut b, folder) = two_machines();
    let (there, away) = (folder.path().join("sunstone"), folder.path().join("away"));
    a.click("Continue").hold(KeyA).wait(90).leave().sync();
    // As a mount point is, with no disk on it.
    fs::rename(&there, &away).unwrap();
    fs::create_dir(&there).unwrap();
    b.click("Continue")
        .hold(KeyS)
        .wait(150)
        .sync()
        .tap(&[Escape])
        .look("pause-offline")
        .click("Title screen")
        .sync()
        .look("title-offline");
    assert!(
        b.client.syncer.trouble.as_ref().unwrap().is_offline
            && !b.is_safe()
            && fs::remove_dir(&there).is_ok()
    );
    b.click("Saves")
        .settle()
        .look("saves-behind")
        .back_to_title();
    fs::rename(away, there).unwrap();
    for player in [&mut b, &mut a] {
        assert_eq!(player.sync().look("played-apart").page(), "apart");
        assert!(player.is_safe() && player.names() == ["Home", "Home"]);
        // Continue stays with the one that was played here.
        assert!(player.client.library.slots()[0].folder.ends_with("1"));
    }
    assert_eq!(a.heads(), b.heads());
    assert_eq!(
        (
            a.click("Play the other").now(),
            b.click("Play the other").now()
        ),
        (Tick(210), Tick(150))
    );
    a.leave().sync().click("Saves").settle().look("saves-safe");
}

#[test]
fn a_save_that_is_open_elsewhere_is_warned_of_until_that_machine_quits() {
    let (mut a, mut b, _folder) = two_machines();
    a.click("Continue").hold(KeyA).play_for(60).sync();
    assert!(
        b.sync()
            .click("Continue")
            .look("open-elsewhere")
            .told()
            .contains("was playing this save a moment ago")
    );
    b.click("Wait")
        .click("Saves")
        .settle()
        .look("saves-open-elsewhere")
        .back_to_title();
    a.wait(30).tap(&[Escape]).click("Quit");
    assert!(a.client.wants_to_quit);
    assert_eq!(b.sync().click("Continue").now(), Tick(150));

    // A game that is opened before the title has heard of the other is warned as soon as sync learns of it.
    let mut a = a.restart();
    b.hold(KeyS).play_for(60).sync();
    let slot = a.client.library.slots().remove(0);
    a.begin_in(slot);
    assert!(a.sync().told().contains("there will be two games"));
}

impl Player {
    fn begin_in(&mut self, slot: Slot) {
        let (game, session) = (
            self.client.app.named(Mine::NAME).unwrap(),
            Session::<Mine>::open(&slot.folder).unwrap(),
        );
        self.client
            .begin(OpenGame::new(game, Box::new(session), slot).unwrap());
    }
}

#[test]
fn a_save_that_has_not_all_arrived_is_named_until_it_has() {
    let (_a, _b, folder) = two_machines();
    let save = fs::read_dir(folder.path().join("sunstone/saves"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    fs::rename(save.join("segments"), save.join("late")).unwrap();
    let mut player = Player::at_title();
    assert!(
        player
            .use_folder(folder.path())
            .client
            .syncer
            .waiting
            .as_ref()
            .unwrap()
            .contains("\"Home\"")
    );
    fs::rename(save.join("late"), save.join("segments")).unwrap();
    assert!(player.sync().names() == ["Home"] && player.client.syncer.waiting.is_none());
}

#[test]
fn a_rename_and_a_deletion_reach_the_other_machine_which_can_bring_the_save_back() {
    let (mut a, mut b, _folder) = two_machines();
    a.click("Saves")
        .click("Home")
        .click("Rename")
        .type_in("Hearth")
        .tap(&[Enter])
        .sync();
    assert_eq!(b.sync().names(), ["Hearth"]);
    a.click("Hearth").click("Delete").click("Delete it").sync();
    assert!(b.sync().told().contains("\"Hearth\" to the trash") && b.names().is_empty());
    b.click("OK")
        .click("Saves")
        .click("Bring back Hearth")
        .sync();
    assert_eq!(a.sync().labels()[0], "Hearth");
}

#[test]
fn the_recovery_code_must_be_noted_and_devices_join_and_are_unlinked_and_the_account_is_deleted() {
    let (server, mut a, mut b) = (Server::start(), Player::at_title(), Player::at_title());
    let first = a.new_game("Home", "1").make_account(&server);
    assert_eq!(
        a.type_in("????").tap(&[Enter]).look("recovery-code").page(),
        "recovery_code"
    );
    let mut a = a.restart();
    assert!(!a.sync().look("title-no-code").client.syncer.is_code_noted);
    let code = a
        .open_sync()
        .click("New recovery code")
        .click("Make one")
        .code();
    assert!(
        a.type_in(&code[code.len() - 4..].to_lowercase())
            .tap(&[Enter])
            .look("sync-server")
            .client
            .syncer
            .is_code_noted
    );

    assert!(
        b.join(&server, &first)
            .told()
            .contains("that code is wrong")
    );
    let short = a.click("Add a device").look("join-code").code();
    assert_eq!(
        b.back_to_title().join(&server, &short).sync().names(),
        ["Home"]
    );
    let labels = a
        .click("Done")
        .click("Your devices")
        .look("devices")
        .labels();
    a.click(labels.iter().find(|it| !it.contains("this one")).unwrap())
        .click("Unlink it");
    assert!(
        b.sync()
            .look("sync-unlinked")
            .client
            .syncer
            .trouble
            .as_ref()
            .unwrap()
            .words
            .contains("not linked")
    );
    b.click("Turn sync off");
    a.tap(&[Escape])
        .click("Delete the account")
        .click("Delete it all");
    assert!(
        b.back_to_title()
            .join(&server, &code)
            .told()
            .contains("that code is wrong")
    );
    assert!(
        [a, b]
            .iter()
            .all(|it| it.names() == ["Home"] && !it.home.path().join("credentials.json").exists())
    );
}

#[test]
fn a_report_is_sent_only_if_the_player_says_so_and_waits_while_offline() {
    let (mut server, mut player) = (Server::start(), Player::at_title());
    player.make_account(&server);
    player.back_to_title().start_game("Home", "1").wait(30);
    assert!(
        player
            .tap(&[F8])
            .type_in("Private")
            .tap(&[Enter])
            .look("report-offer")
            .told()
            .contains("can replay it")
    );
    player.click("Not now").sync();
    server.stop();
    player
        .tap(&[F8])
        .type_in("The ladder floats")
        .tap(&[Enter])
        .click("Send it")
        .sync();
    assert!(server.reports().is_empty());
    // A crash that ends the program is offered at the next start.
    player.client.report_panic("out of ladders");
    let mut player = player.restart();
    server.start_again();
    player.look("crash-offer").click("Send it").sync();
    let token = sunstone_sync::Credentials::read(player.home.path().join("credentials.json"))
        .unwrap()
        .token;
    let reports: Vec<_> = server
        .reports()
        .iter()
        .map(|it| String::from_utf8_lossy(&fs::read(it).unwrap()).into_owned())
        .collect();
    assert!(
        reports.len() == 2
            && ["\"note\": \"The ladder floats", "out of ladders"]
                .iter()
                .all(|words| reports.iter().any(|it| it.contains(words)))
    );
    assert!(
        reports
            .iter()
            .all(|it| !it.contains(token.rsplit('.').next().unwrap()))
    );
    assert!(
        fs::read_dir(player.home.path().join("outbox"))
            .unwrap()
            .next()
            .is_none()
            && player.restart().page() == "title"
    );
}
