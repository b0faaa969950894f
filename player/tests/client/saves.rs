//! Saves as a player sees them.

use std::fs;

use sunstone_app::KeyCode::*;
use sunstone_store::Archive;

use super::*;

impl Player {
    /// From the title screen.
    pub(super) fn start_game(&mut self, name: &str, seed: &str) -> &mut Self {
        self.click("New game")
            .type_in(name)
            .tap(&[Tab])
            .type_in(seed)
            .look("new-game")
            .tap(&[Enter])
    }

    /// Plays a new game for a second, and comes back.
    pub(super) fn new_game(&mut self, name: &str, seed: &str) -> &mut Self {
        self.start_game(name, seed).hold(KeyD).wait(60).leave()
    }

    pub(super) fn leave(&mut self) -> &mut Self {
        self.tap(&[Escape]).click("Title screen")
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.client
            .library
            .slots()
            .into_iter()
            .map(|slot| slot.name)
            .collect()
    }
}

#[test]
fn a_new_game_has_its_name_and_seed_and_continue_resumes_it() {
    let mut player = Player::at_title();
    assert!(
        !player
            .wait(400)
            .look("title")
            .labels()
            .contains(&"Continue".to_owned())
    );
    player.click("Saves").look("saves-none").tap(&[Escape]);
    player
        .new_game("First", "1")
        .new_game("Deep end", "wasd 42")
        .look("title-continue");
    let mut player = player.restart();
    assert_eq!(player.tap(&[Enter]).now(), Tick(60));
    assert_eq!(
        player.session::<Mine>().view().state.seed(),
        "wasd 42".parse().unwrap()
    );
    assert_eq!(player.names(), ["Deep end", "First"]);
}

#[test]
fn any_name_works_and_none_becomes_a_path() {
    let mut player = Player::at_title();
    let names = ["../../up", "C:\\CON", "Zoë и 鉱山", ".", "a/b*?\"<>|"];
    for name in names {
        player
            .new_game(name, "1")
            .click("Saves")
            .click(name)
            .click("Export")
            .click("OK");
        player.tap(&[Escape, Escape]);
    }
    assert!(player.names().iter().rev().eq(&names));
    let count = |folder: &str| {
        fs::read_dir(player.home.path().join(folder))
            .unwrap()
            .count()
    };
    assert_eq!([count("."), count("saves"), count("exports")], [2, 5, 5]);
    player
        .click("Saves")
        .click(".")
        .click("Rename")
        .type_in("Dot")
        .look("rename")
        .tap(&[Enter]);
    assert!(player.labels().contains(&"Dot".to_owned()));
}

#[test]
fn deleting_asks_first_and_can_be_undone_even_after_a_restart() {
    let mut player = Player::at_title();
    player
        .new_game("Precious", "1")
        .click("Saves")
        .click("Precious")
        .look("save")
        .click("Delete");
    assert_eq!(player.look("delete").tap(&[Enter]).names(), ["Precious"]);
    assert_eq!(player.click("Delete").click("Delete it").names(), [""; 0]);
    let mut player = player.restart();
    player
        .click("Saves")
        .click("Bring back Precious")
        .click("Precious")
        .click("Play");
    assert_eq!(player.now(), Tick(60));
}

#[test]
fn a_dropped_bundle_is_added_then_continued_and_kept_apart_once_the_two_have_parted() {
    let [mut desk, mut laptop] = [(); 2].map(|()| Player::at_title());
    let export = |from: &mut Player| {
        let slot = from.client.library.slots().remove(0);
        from.client.library.export(&slot).unwrap()
    };
    let play_on = |player: &mut Player, key| {
        player.client.show_title();
        player.click("Continue").hold(key).wait(30).leave();
    };
    laptop.drop_file(export(desk.new_game("Home", "1")));
    assert!(
        laptop
            .look("dropped")
            .click("Import")
            .told()
            .contains("is here as \"Home\"")
    );
    play_on(&mut laptop, KeyW);
    desk.click("Continue").drop_file(export(&mut laptop));
    desk.click("Import");
    assert!(desk.told().contains("brought up to"), "{}", desk.told());

    play_on(&mut laptop, KeyA);
    play_on(&mut desk, KeyS);
    desk.drop_file(export(&mut laptop));
    assert!(
        desk.click("Import")
            .look("imported")
            .told()
            .contains("played apart after 0:00:01")
    );
    assert_eq!(desk.names().len(), 2);
    desk.click("OK")
        .click("Import")
        .look("import")
        .click("sunstone-Home-1.sunlog");
    assert!(desk.told().contains("already has all"));

    desk.client.show_title();
    let stranger = desk.home.path().join("notes.txt");
    fs::write(&stranger, "Buy milk").unwrap();
    desk.click("Continue").drop_file(stranger);
    assert!(desk.told().contains("not a .sunlog"));
    assert_eq!(desk.click("OK").page(), "game");
}

#[test]
fn going_back_in_time_lists_the_expeditions_and_branches_from_any() {
    let mut player = Player::at_title();
    let folder = player.client.library.new_folder();
    let mut session = Session::<Mine>::create(&folder, Seed(2), Default::default()).unwrap();
    play_until(&mut session, |input| *input == Input::RepairElevator);
    let (end, expeditions) = (session.end(), session.view().state.live().expeditions);
    player.begin(session);
    Slot::at(&folder).rename("The long dig").unwrap();
    player.game().slot = Slot::at(&folder);

    let labels = player.tap(&[Escape]).click("Go back in time").labels();
    assert_eq!(
        labels
            .iter()
            .filter(|it| it.starts_with("Expedition"))
            .count(),
        expeditions as usize
    );
    player.look("history").click("Expedition 2").click("OK");
    assert_eq!((player.page(), player.live().expeditions), ("game", 2));
    assert_eq!(
        (player.live().arrived, Archive::open(&folder).unwrap().end()),
        (player.now(), end)
    );
    player
        .wait(60)
        .leave()
        .new_game("Another", "9")
        .click("Saves")
        .settle()
        .look("saves");
    assert!(player.names()[1].starts_with("The long dig from 0:"));
}

#[test]
fn a_healed_save_is_told_of_and_one_past_healing_is_refused_with_advice() {
    let mut player = Player::at_title();
    let save = player.new_game("Hurt", "1").home.path().join("saves/1");
    fs::write(save.join("journal/tail"), "scribble").unwrap();
    assert!(
        player
            .click("Continue")
            .look("healed")
            .told()
            .contains("restored")
    );
    player.click("OK").leave();
    fs::write(save.join("journal/tail"), "scribble").unwrap();
    fs::remove_dir_all(save.join("sled")).unwrap();
    assert!(player.click("Continue").told().contains("repair"));
    player
        .click("OK")
        .click("Saves")
        .settle()
        .look("saves-damaged");
}

#[cfg(unix)]
#[test]
fn a_failure_to_save_is_loud_sounds_once_and_is_asked_about_before_quitting() {
    let mut player = Player::at_title();
    let save = player
        .new_game("Stuck", "1")
        .click("Continue")
        .home
        .path()
        .join("saves/1");
    // The head is gone, and its name for drafts is taken, so that it cannot be made again.
    fs::create_dir(save.join("draft.unfinished")).unwrap();
    fs::remove_file(save.join("head")).unwrap();
    for _ in 0..3 {
        player.wait(5).client.ask_to_quit().unwrap();
        assert!(!player.finish_work().client.wants_to_quit && player.told().contains("are lost"));
        player.tap(&[Enter]);
    }
    let alarms = player
        .look("failure")
        .client
        .take_cues()
        .into_iter()
        .filter(|it| it.name == "alarm");
    assert_eq!(alarms.count(), 1);
    fs::remove_dir(save.join("draft.unfinished")).unwrap();
    player.client.ask_to_quit().unwrap();
    assert!(player.finish_work().client.wants_to_quit);
    assert_eq!(Archive::open(&save).unwrap().through(), Tick(75));
}

#[test]
fn an_earlier_moment_of_a_save_is_offered_as_a_save_of_its_own() {
    let mut player = Player::at_title();
    let save = player.new_game("Home", "1").home.path().join("saves/1");
    let earlier = Archive::open(save).unwrap().until(Tick(20)).unwrap();
    let bundle = player
        .client
        .library
        .write_bundle("Home-", &earlier)
        .unwrap();
    player.drop_file(bundle.clone());
    assert!(player.click("Import").told().contains("goes on to 0:00:01"));
    player.look("import-earlier").click("Keep it");
    assert!(player.told().contains("is here as \"Home at 0:00:00\""));
    let kept = Archive::open(&player.client.library.slots()[0].folder).unwrap();
    assert_eq!((kept.end(), kept.through()), (earlier.end(), Tick(20)));

    player.click("OK").drop_file(bundle);
    assert!(
        player
            .click("Import")
            .told()
            .ends_with("already has all of that game.")
    );
    assert_eq!(player.names().len(), 2);
}

#[test]
fn a_game_that_was_played_apart_and_synced_in_is_told_of_and_can_be_added() {
    let [mut desk, mut laptop] = [(); 2].map(|()| Player::at_title());
    let [here, there] = [(&mut desk, KeyW), (&mut laptop, KeyA)].map(|(player, key)| {
        player
            .new_game("Home", "1")
            .click("Continue")
            .hold(key)
            .wait(130)
            .leave();
        player.home.path().join("saves/1")
    });
    for file in ["head", "journal/tail"] {
        fs::copy(
            there.join(file),
            here.join(format!("{file} (conflicted copy)")),
        )
        .unwrap();
    }
    assert!(
        desk.click("Continue")
            .look("two-games")
            .told()
            .contains("played apart after 0:00:01")
    );
    assert!(
        desk.click("Add the other")
            .told()
            .contains("is here as \"Other Home\"")
    );
    assert_eq!((desk.click("OK").page(), desk.now()), ("game", Tick(190)));
    let added = Archive::open(desk.home.path().join("saves/2")).unwrap();
    assert_eq!(added.end(), Archive::open(there).unwrap().end());
    desk.leave()
        .click("Saves")
        .click("Import")
        .look("import-branch");
    assert!(
        desk.click("Home, played apart")
            .told()
            .contains("\"Other Home\" already has all")
    );
}

#[cfg(unix)]
#[test]
fn a_save_that_is_deleted_during_play_comes_back_with_its_name() {
    let mut player = Player::at_title();
    player.start_game("Precious", "1").hold(KeyD).play_for(60);
    _ = fs::remove_dir_all(player.home.path().join("saves"));
    assert!(
        player
            .play_for(1)
            .settle()
            .look("removed")
            .told()
            .contains("Nothing is lost")
    );
    let now = player.now();
    assert_eq!(player.click("OK").leave().names(), ["Precious"]);
    assert_eq!(player.click("Continue").now(), now);
}
