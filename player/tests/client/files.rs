//! Files as people handle them: renamed, zipped, copied, misplaced, and chosen in a dialog.

use std::fs;
use std::path::{Path, PathBuf};

use sunstone_app::KeyCode::*;
use sunstone_store::Archive;

use super::*;

/// Another player's save, called "Gift", and its bundle.
fn gift() -> (Player, PathBuf, PathBuf) {
    let mut friend = Player::at_title();
    let slot = friend
        .new_game("Gift", "5")
        .client
        .library
        .slots()
        .remove(0);
    // As the tool and the earlier releases write it, with no name inside.
    let bundle = friend
        .client
        .library
        .write_bundle("Gift-", &Archive::open(&slot.folder).unwrap())
        .unwrap();
    (friend, slot.folder, bundle)
}

fn put(from: &Path, player: &Player, to: &str) -> PathBuf {
    let to = player.home.path().join(to);
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    if from.is_file() {
        fs::copy(from, &to).unwrap();
    }
    for entry in fs::read_dir(from).into_iter().flatten().flatten() {
        put(
            &entry.path(),
            player,
            to.join(entry.file_name()).to_str().unwrap(),
        );
    }
    to
}

#[test]
fn a_save_that_is_unzipped_too_deep_is_shown_and_played() {
    let ((_friend, save, _), mut player) = (gift(), Player::at_title());
    put(&save, &player, "saves/backup/saves/1");
    put(&save, &player, "saves/__MACOSX/1");
    assert_eq!(
        player.click("Saves").click("Gift").click("Play").now(),
        Tick(60)
    );
    assert_eq!(
        player.leave().new_game("Mine", "1").names(),
        ["Mine", "Gift"]
    );
}

#[test]
fn what_is_put_among_the_saves_is_offered_and_a_copy_by_hand_is_told_apart() {
    let (_friend, save, bundle) = gift();
    for (from, place, label) in [
        (&bundle, "saves/Gift.sunlog", "Gift"),
        (&bundle, "saves/in/x.SUNLOG.txt", "x"),
        (&save, "7", "Gift"),
        (&save, "saves", "Gift"),
    ] {
        let mut player = Player::at_title();
        put(from, &player, place);
        assert!(
            player
                .click("Saves")
                .click(label)
                .told()
                .contains("It is here as"),
            "{place}"
        );
        assert_eq!(player.names(), [label]);
    }
    let mut player = Player::at_title();
    put(&save, &player, "saves/1");
    put(&save, &player, "saves/1 - Copy");
    fs::write(
        player.home.path().join("saves/old.zip"),
        b"PK\x03\x04 and so on",
    )
    .unwrap();
    assert!(
        player
            .click("Saves")
            .settle()
            .look("saves-strays")
            .click("old.zip")
            .told()
            .contains("unzip it first")
    );
}

#[test]
fn a_bundle_is_found_and_named_whatever_a_browser_or_a_mail_has_called_it() {
    let (_friend, save, bundle) = gift();
    let names = [
        ("sunstone-Gift-1 (2).sunlog", "Gift"),
        ("sunstone-Gift-1 - Copy.sunlog.txt", "Gift"),
        ("From Ann.SUNLOG", "From Ann"),
        ("ATT00001.bin", "ATT00001.bin"),
    ];
    for (file, name) in names {
        let mut player = Player::at_title();
        put(&bundle, &player, &format!("exports/{file}"));
        assert_eq!(
            player.click("Saves").click("Import").click(file).names(),
            [name]
        );
    }
    let mut player = Player::at_title();
    put(&save, &player, "exports/unzipped/1");
    assert_eq!(
        player.click("Saves").click("Import").click("Gift").names(),
        ["Gift"]
    );
}

#[test]
fn dropping_a_part_of_a_save_or_the_folder_around_it_means_the_save() {
    let ((mut friend, save, _), mut player) = (gift(), Player::at_title());
    for part in [
        "head",
        "name.txt",
        "journal",
        "journal/tail",
        "sled/db",
        ".",
    ]
    .map(|it| save.join(it))
    .into_iter()
    .chain([friend.home.path().join("saves")])
    {
        assert!(
            player
                .drop_file(&part)
                .told()
                .starts_with("\"Gift\" runs through 0:00:01"),
            "{part:?}"
        );
        player.click("Cancel");
    }
    assert_eq!(
        friend.drop_file(save.join("head")).click("Play").page(),
        "game"
    );
    friend.leave().new_game("Second", "1");
    let labels = player
        .drop_file(friend.home.path().join("saves"))
        .look("choose-one")
        .labels();
    assert_eq!(labels[..2], ["Gift", "Second"]);
    assert!(player.click("Second").told().starts_with("\"Second\" runs"));
}

#[test]
fn several_files_that_are_dropped_together_are_asked_about_in_turn() {
    let ((_friend, _, bundle), mut player) = (gift(), Player::at_title());
    let page = player.home.path().join("page.sunlog");
    fs::write(&page, "<!DOCTYPE html><title>Sign in</title>").unwrap();
    [bundle, page]
        .into_iter()
        .for_each(|it| player.client.drop_file(it));
    assert!(
        player
            .click("Import")
            .told()
            .contains("is here as \"Gift\"")
    );
    assert!(
        player
            .click("OK")
            .settle()
            .told()
            .contains("page.sunlog: this is not a save: the file is a web page")
    );
}

#[test]
fn the_next_dropped_file_waits_while_the_first_is_watched() {
    let ((_friend, save, bundle), mut player) = (gift(), Player::at_title());
    [bundle, save]
        .into_iter()
        .for_each(|it| player.client.drop_file(it));
    assert!(
        player
            .finish_work()
            .told()
            .ends_with("One more file is waiting.")
    );
    assert_eq!(player.click("Watch").settle().page(), "viewer");
    assert!(
        player
            .tap(&[Escape])
            .settle()
            .told()
            .contains("runs through")
    );
}

#[test]
fn two_hundred_saves_are_listed_and_the_list_stays_where_one_was_deleted() {
    let (_friend, save, _) = gift();
    let mut player = Player::at_title();
    for number in 1..=200 {
        let folder = player.home.path().join(format!("saves/{number}"));
        fs::create_dir_all(folder.join("journal")).unwrap();
        for part in ["head", "journal/tail", "journal/000000000000.segment"] {
            fs::copy(save.join(part), folder.join(part)).unwrap();
        }
    }
    let last = player
        .click("Saves")
        .tap(&[End])
        .settle()
        .look("two-hundred")
        .labels();
    let labels = player
        .click(&last[1])
        .click("Delete")
        .click("Delete it")
        .labels();
    assert_eq!(
        (player.names().len(), &labels[1..3]),
        (199, &[last[0].clone(), last[2].clone()][..])
    );
}

#[test]
fn export_and_import_use_the_file_dialog() {
    let (mut player, desktop) = Player::with_desktop();
    let (stick, answer) = (TempDir::new().unwrap(), |path: PathBuf| {
        *desktop.answer.lock().unwrap() = Some(path)
    });
    player
        .new_game("Deep end", "1")
        .click("Saves")
        .click("Deep end");
    assert_eq!(
        (player.click("Export").page(), player.exports()),
        ("save", vec![])
    );
    assert!(
        desktop
            .suggested
            .lock()
            .unwrap()
            .ends_with("exports/sunstone-Deep-end-1.sunlog")
    );

    // The player has agreed to replace only the very name that they gave.
    fs::write(stick.path().join("mine.sunlog"), "older").unwrap();
    for (given, written) in [
        ("mine", "mine-2.sunlog"),
        ("mine.sunlog", "mine.sunlog"),
        ("new", "new.sunlog"),
    ] {
        answer(stick.path().join(given));
        assert!(player.click("Export").told().ends_with(written));
        assert_eq!(
            Archive::open(stick.path().join(written)).unwrap().through(),
            Tick(60)
        );
        player.click("OK");
    }
    assert_eq!(fs::read_dir(&stick).unwrap().count(), 3);
    answer(player.home.path().join("saves/1/head"));
    assert!(
        player
            .click("Export")
            .told()
            .contains("inside a save's folder")
    );

    let mut other = Player::at_title();
    assert!(
        other
            .click("Saves")
            .click("Import")
            .click("Choose a file…")
            .told()
            .contains("Drop the file")
    );
    other.click("OK").client.desktop = desktop.clone();
    answer(stick.path().join("new.sunlog"));
    assert_eq!(other.click("Choose a file…").names(), ["Deep end"]);
}

#[test]
fn a_long_list_is_paged_by_keys_and_by_its_scroll_bar() {
    let mut player = Player::at_title();
    fs::create_dir(player.home.path().join("saves")).unwrap();
    (10..50).for_each(|it| {
        fs::write(player.home.path().join(format!("saves/{it}.sunlog")), "").unwrap()
    });
    player.click("Saves");
    assert_eq!(player.tap(&[End]).labels()[..3], ["47", "48", "49"]);
    assert_eq!(
        player.tap(&[Home, PageDown]).labels()[..3],
        ["11", "12", "13"]
    );
    let top = player.client.page().1[0].1;
    player
        .client
        .point(Some((top.right() + 4, top.y + 90)))
        .unwrap();
    assert_eq!(
        player.tap_button(Button::LeftMouse).labels()[..3],
        ["29", "30", "31"]
    );
}

#[test]
fn a_copy_that_is_made_by_hand_does_not_become_the_save_that_continue_opens() {
    let mut player = Player::at_title();
    let old = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/format-3/mine-killed");
    let save = player.new_game("Mine", "1").home.path().join("saves/1");
    put(&save, &player, "saves/1 backup");
    put(&old, &player, "saves/2");
    let folders: Vec<_> = player
        .client
        .library
        .slots()
        .into_iter()
        .map(|it| it.folder)
        .collect();
    assert!(
        folders[0] == save && folders[2].ends_with("2"),
        "{folders:?}"
    );
}

#[test]
fn a_name_survives_an_export_and_a_blank_one_is_not_taken() {
    let [mut desk, mut laptop] = [(); 2].map(|()| Player::at_title());
    let name = "Zoë's 矿山 #2";
    desk.new_game(name, "1")
        .click("Saves")
        .click(name)
        .click("Rename")
        .type_in("  ")
        .tap(&[Enter]);
    desk.click(name).click("Export");
    assert_eq!(
        laptop
            .drop_file(desk.exports().remove(0))
            .click("Import")
            .names(),
        [name]
    );
}
