//! The balance editor and its file: saving changes only what was edited, and no work is lost.

use std::fs;

use sunstone_app::KeyCode::*;
use sunstone_mine::content::tuning::Tuning;

use super::editor::SILVER;
use super::*;

impl Player {
    fn save(&mut self) -> Vec<u8> {
        self.chord(KeyS)
            .until(|it| it.editor().message() != "Saving…");
        fs::read(self.tuning_file()).unwrap()
    }

    fn change_outside(&mut self, text: &str, words: &str) -> &mut Self {
        sunstone_app::replace_file::replace_file(&self.tuning_file(), text).unwrap();
        self.until(|it| it.editor().message().contains(words))
    }

    fn close_window(&mut self) -> &mut Self {
        self.client.ask_to_quit().unwrap();
        self.finish_work()
    }
}

#[test]
fn a_file_that_is_saved_with_no_edit_is_the_same_byte_for_byte() {
    let odd = "\u{feff}floors.water=[ [1,8.50] ] # wet\r\nwalls.hp = 3_0\nfloors.carts = [[1, 2]]";
    let wide: Vec<_> = odd.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [Tuning::DEFAULT_TEXT.as_bytes(), odd.as_bytes(), &wide, b""] {
        let mut player = Player::in_the_editor(bytes);
        assert_eq!(player.save(), bytes);
        assert_eq!(
            player
                .click("Ores")
                .type_points("Silver", "1 1")
                .chord(KeyZ)
                .save(),
            bytes
        );
        assert_eq!(player.editor().message(), "Saved my.toml.");
    }
}

#[test]
fn saving_changes_only_the_keys_that_were_edited() {
    let whole = format!("\u{feff}{}", Tuning::DEFAULT_TEXT.replace('\n', "\r\n"));
    let mut player = Player::in_the_editor(&whole);
    let expected = whole.replace(
        "[[2, 0], [3, 8], [10, 38], [20, 36], [45, 14], [70, 0]]",
        "[[5, 0], [30, 62.5]]",
    );
    assert_eq!(
        String::from_utf8(player.type_points("Silver", "5 0, 30 62.5").save()).unwrap(),
        expected
    );
    assert_eq!(String::from_utf8(player.chord(KeyZ).save()).unwrap(), whole);

    let mut player = Player::in_the_editor(
        "# Wetter\n[floors]\nwater = [[1, 80]] # for the demo\n\n[miner]\nreach_tiles = 3\n",
    );
    player
        .click("Ores")
        .type_points("Silver", "1 9")
        .click("Floors")
        .type_points("Carts", "1 4");
    assert_eq!(
        String::from_utf8(player.save()).unwrap(),
        "# Wetter\n[floors]\nwater = [[1, 80]] # for the demo\ncarts = [[1, \
            4]]\n\n[miner]\nreach_tiles = 3\n\n[ores.silver]\ncurve = [[1, 9]]\n"
    );
}

#[test]
fn a_file_that_is_absent_is_made_by_saving_and_one_that_is_wrong_is_refused_with_its_line() {
    let mut player = Player::at_title();
    player.client.open_editor(&player.tuning_file()).unwrap();
    assert!(
        !player
            .type_points("Silver", "1 9")
            .look("editor-new")
            .tuning_file()
            .exists()
    );
    assert_eq!(
        &String::from_utf8(player.save())
            .unwrap()
            .parse::<Tuning>()
            .unwrap(),
        player.editor().tuning()
    );

    let mut second = start(&APP, &player.home);
    let mut refusal = |name: &str| {
        format!(
            "{:#}",
            second
                .open_editor(&player.home.path().join(name))
                .unwrap_err()
        )
    };
    fs::write(
        player.home.path().join("bad.toml"),
        "\n[floors]\nwaterr = 1",
    )
    .unwrap();
    assert!(refusal("my.toml").contains("open in another editor"));
    assert!(refusal("bad.toml").contains("line 3: unknown field `waterr`"));
    assert!(refusal("no/folder.toml").contains("its folder"));
    // One that only contradicts itself is what the editor is for.
    assert!(
        Player::in_the_editor("ores.copper.curve = [[1, 0]]")
            .editor()
            .problems()
            .any(|it| it.contains("occurs on no floor"))
    );
}

#[test]
fn a_change_from_outside_is_read_again_under_the_unsaved_edits() {
    let mut player = Player::in_the_editor("");
    player
        .type_points("Silver", "1 9")
        .change_outside("ores.iron.curve = [[1, 3]]\n", "read again");
    assert_eq!(
        [player.curve(SILVER), player.curve("ores.iron.curve")],
        ["1 9", "1 3"]
    );

    player
        .change_outside(
            "ores.silver.curve = [[1, 4]]\n",
            "Silver was changed in the file too",
        )
        .look("editor-conflict");
    assert_eq!(
        [
            player.curve(SILVER),
            player.chord(KeyZ).curve(SILVER),
            player.chord(KeyY).curve(SILVER)
        ],
        ["1 9", "1 4", "1 9"]
    );

    // A file that is half written is not written over.
    player.change_outside("walls.hp = \n", "line 1");
    assert_eq!(player.save(), b"walls.hp = \n");
    assert!(player.editor().message().starts_with("Not saved"));
    // Nor is a change that comes just before the save.
    fs::write(player.tuning_file(), "walls.hp = 7\n").unwrap();
    assert_eq!(
        player.save(),
        b"walls.hp = 7\nores.silver.curve = [[1, 9]]\n"
    );

    fs::remove_file(player.tuning_file()).unwrap();
    player.until(|it| it.editor().message().contains("it is gone"));
    assert_eq!(
        player.save(),
        b"walls.hp = 7\nores.silver.curve = [[1, 9]]\n"
    );
}

#[test]
fn closing_asks_and_unsaved_work_comes_back_unless_it_is_discarded() {
    let mut player = Player::in_the_editor("");
    assert!(
        player
            .type_points("Silver", "1 9")
            .close_window()
            .look("editor-closing")
            .told()
            .contains("changes to Silver")
    );
    assert!(!player.click("Cancel").client.wants_to_quit);
    // What is still being typed counts too.
    player.click("Gold").tap(&[Enter]).type_in("20 5");
    assert!(player.close_window().click("Later").client.wants_to_quit);

    let mut player = player.reopen_editor();
    assert!(player.editor().message().contains("Gold, Silver are back"));
    assert_eq!(
        [player.curve(SILVER), player.curve("ores.gold.curve")],
        ["1 9", "20 5"]
    );
    assert!(player.close_window().click("Discard").client.wants_to_quit);

    let mut player = player.reopen_editor();
    assert_eq!(
        (
            player.editor().tuning(),
            fs::read(player.tuning_file()).unwrap()
        ),
        (&Tuning::default(), vec![])
    );
    player
        .type_points("Silver", "1 8")
        .close_window()
        .click("Save")
        .until(|it| it.client.wants_to_quit);
    let mut player = player.reopen_editor();
    assert_eq!(
        (player.curve(SILVER).as_str(), player.editor().message()),
        ("1 8", "")
    );
    assert!(player.close_window().client.wants_to_quit);
}

#[cfg(unix)]
#[test]
fn a_save_that_fails_keeps_the_work_and_the_window() {
    let mut player = Player::in_the_editor("");
    fs::set_permissions(
        player.tuning_file(),
        std::os::unix::fs::PermissionsExt::from_mode(0o444),
    )
    .unwrap();
    player
        .type_points("Silver", "1 9")
        .close_window()
        .click("Save")
        .until(|it| it.editor().message().contains("read-only"));
    assert!(!player.client.wants_to_quit);
    assert_eq!(player.reopen_editor().curve(SILVER), "1 9");
}
