//! Text fields, as people know them.

use std::path::Path;

use sunstone_app::KeyCode::*;

use super::*;

impl Player {
    /// Presses a key with Ctrl, which still types its letter as far as the window knows.
    pub(super) fn chord(&mut self, key: KeyCode) -> &mut Self {
        let letter = format!("{key:?}")
            .strip_prefix("Key")
            .unwrap_or_default()
            .to_lowercase();
        self.client.set_modifiers(Modifiers {
            command: true,
            by_words: true,
            ..Modifiers::default()
        });
        self.client.press(Button::Key(key), &letter, false).unwrap();
        self.finish_work().set_shifted(false)
    }

    fn shifted(&mut self, keys: &[KeyCode]) -> &mut Self {
        self.set_shifted(true).tap(keys).set_shifted(false)
    }

    pub(super) fn typed(&mut self) -> &str {
        let (screen, focus) = self.client.screens.last_mut().unwrap();
        screen.field(focus).unwrap().text()
    }
}

#[test]
fn the_caret_moves_selects_and_deletes_by_letters_and_words() {
    let mut player = Player::at_title();
    player.click("New game").type_in("deep old mine");
    assert_eq!(
        player
            .tap(&[Home])
            .type_in("A ")
            .tap(&[End, ArrowLeft])
            .type_in("-")
            .typed(),
        "A deep old min-e"
    );
    assert_eq!(
        player.tap(&[Backspace, Delete]).chord(Backspace).typed(),
        "A deep old "
    );
    player
        .chord(ArrowLeft)
        .shifted(&[End])
        .look("field-selected");
    assert_eq!(player.type_in("new").typed(), "A deep new");
    assert_eq!(player.chord(KeyA).type_in("x").typed(), "x");
    assert_eq!(player.chord(KeyZ).chord(KeyZ).typed(), "A deep old ");
    assert_eq!(player.chord(KeyY).typed(), "A deep new");
    // A shortcut that means nothing here types nothing.
    assert_eq!(player.chord(KeyS).typed(), "A deep new");
    assert_eq!(
        player.tap(&[Tab]).type_in("7").shifted(&[Tab]).typed(),
        "A deep new"
    );
}

#[test]
fn a_letter_with_marks_and_an_emoji_are_each_one_step() {
    let mut player = Player::at_title();
    player.click("New game").type_in("a👨‍👩‍👧ที่");
    assert_eq!(player.tap(&[ArrowLeft]).type_in("|").typed(), "a👨‍👩‍👧|ที่");
    assert_eq!(
        player.tap(&[Backspace, Backspace, End, Backspace]).typed(),
        "aที"
    );
    player
        .chord(KeyA)
        .type_in("מכרה 2 и 鉱山")
        .look("field-scripts");
    assert_eq!(player.tap(&[Enter]).names(), ["מכרה 2 и 鉱山"]);
}

#[test]
fn a_seed_is_pasted_as_the_command_line_takes_it_and_can_be_copied() {
    let (mut player, desktop) = Player::with_desktop();
    *desktop.clipboard.lock().unwrap() = "\u{200b} 0x2A\r\n".to_owned();
    player
        .click("New game")
        .type_in("Deep")
        .tap(&[Tab])
        .chord(KeyV)
        .tap(&[Enter]);
    assert_eq!(player.log().seed(), Seed(42));
    assert_eq!(
        player
            .tap(&[Escape])
            .click("Copy")
            .look("seed-copied")
            .remark(),
        "The seed 42 is on the clipboard"
    );
    assert_eq!(
        std::mem::take(&mut *desktop.clipboard.lock().unwrap()),
        "42"
    );
    player
        .click("Title screen")
        .click("Saves")
        .click("Deep")
        .click("Copy the seed");
    assert_eq!(
        player
            .click("Rename")
            .tap(&[End])
            .shifted(&[Insert])
            .typed(),
        "Deep42"
    );
    assert_eq!(player.shifted(&[Home]).chord(KeyX).typed(), "");
    assert_eq!(*desktop.clipboard.lock().unwrap(), "Deep42");

    // In a Russian layout, the key where V is still pastes.
    player.client.set_modifiers(Modifiers {
        command: true,
        ..Modifiers::default()
    });
    player.client.press(Button::Key(KeyV), "м", false).unwrap();
    assert_eq!(player.finish_work().typed(), "Deep42");
}

#[test]
fn a_paste_is_made_one_line_and_one_that_is_too_long_is_cut_with_a_word() {
    let (mut player, desktop) = Player::with_desktop();
    *desktop.clipboard.lock().unwrap() = format!("one\r\ntwo\t\u{1b}{}", "w".repeat(1 << 20));
    assert_eq!(
        player
            .click("New game")
            .chord(KeyV)
            .look("field-full")
            .typed(),
        format!("one two {}", "w".repeat(32))
    );
    assert_eq!(player.remark(), "There is room for only 40 letters");
    assert!(
        Player::at_title()
            .click("New game")
            .chord(KeyV)
            .told()
            .contains("no clipboard")
    );
}

#[test]
fn an_input_method_shows_what_it_composes_and_types_only_what_it_commits() {
    let mut player = Player::at_title();
    assert_eq!(player.client.caret_area(), None);
    let (empty, caret) = (
        player.click("New game").picture(),
        player.client.caret_area().unwrap(),
    );
    player.client.compose("kou".to_owned());
    assert!(player.look("field-composing").picture() != empty && player.typed().is_empty());
    assert!(player.client.caret_area().unwrap().x > caret.x);
    player.client.compose(String::new());
    player.client.type_text("鉱".to_owned()).unwrap();
    assert_eq!(player.typed(), "鉱");
}

#[test]
fn a_click_keeps_what_is_being_composed_in_its_own_field_and_only_once() {
    let mut player = Player::at_title();
    player.click("New game").client.compose("やま".to_owned());
    player
        .click("Seed")
        .client
        .type_text("やま".to_owned())
        .unwrap();
    assert_eq!(player.typed(), "");
    player
        .click("Name")
        .tap(&[KeyCode::End])
        .client
        .compose("だ".to_owned());
    assert_eq!(player.click("Start digging").game().slot.name, "やまだ");
}

#[test]
fn the_mouse_places_the_caret_and_selects_and_a_drifting_pointer_takes_no_focus() {
    let mut player = Player::at_title();
    let start = player
        .click("New game")
        .client
        .caret_area()
        .unwrap()
        .middle();
    let after_one = player.type_in("one").client.caret_area().unwrap().middle();
    player
        .type_in(" two")
        .point_at("Seed")
        .point_at("Start digging")
        .type_in("!");
    player.client.point(Some(after_one)).unwrap();
    player.client.press(Button::LeftMouse, "", false).unwrap();
    player.client.point(Some(start)).unwrap();
    player.client.release(Button::LeftMouse).unwrap();
    assert_eq!(player.type_in("1").typed(), "1 two!");
}

#[test]
fn a_long_note_wraps_and_the_arrows_go_by_its_lines() {
    let mut player = Player::in_a_new_game();
    let note = "The cart went through the wall, and took my silver with it. ".repeat(7);
    player
        .tap(&[F8])
        .type_in(&note)
        .tap(&[ArrowUp, ArrowUp])
        .shifted(&[Home])
        .look("note-long");
    let typed = player.tap(&[Home]).type_in("|").typed().to_owned();
    let at = typed.find('|').unwrap();
    assert!(
        typed.replace('|', "") == note
            && typed[..at].ends_with(' ')
            && (100..note.len() - 100).contains(&at)
    );
    assert!(player.chord(Home).type_in("|").typed().starts_with("|The"));
}

#[test]
fn any_keys_in_any_order_keep_a_field_whole() {
    let (mut player, _) = Player::with_desktop();
    player.start_game("Mine", "1").tap(&[F8]);
    let mut dice = Seed(1).dice("typing", &[]);
    let texts = [
        "a",
        " ",
        "two words ",
        "אבג ",
        "\u{301}",
        "👍🏽",
        "ที่\n",
        "\u{202e}",
        "wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww",
    ];
    let keys = [ArrowLeft, ArrowRight, Home, End, Backspace, Delete];
    for _ in 0..400 {
        match dice.below(8) {
            0..3 => player.type_in(texts[dice.below(9) as usize]),
            3 => player.tap(&[keys[dice.below(6) as usize]]),
            4 => player.shifted(&[keys[dice.below(5) as usize]]),
            5 => player.chord(keys[dice.below(6) as usize]),
            6 => player.chord([KeyZ, KeyY, KeyC, KeyX, KeyV][dice.below(5) as usize]),
            _ => player.click("What went wrong?"),
        };
        assert!(player.typed().chars().count() <= 500);
    }
}

#[test]
fn the_viewer_goes_to_a_time_as_the_command_line_takes_it() {
    let mut player = Player::at_title();
    player
        .drop_file(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/recordings/progress.sunlog"),
        )
        .click("Watch")
        .settle();
    for (time, tick) in [
        ("1:30", 5_400),
        ("2m 5s", 7_500),
        ("77", 77),
        ("9h", 108_000),
    ] {
        player
            .tap(&[KeyG])
            .type_in(time)
            .look("go-to")
            .tap(&[Enter]);
        assert_eq!(
            player.client.viewer().unwrap().cursor().unwrap().tick,
            Tick(tick)
        );
    }
    assert_eq!(
        player.remark(),
        "This log runs from 0:00:00 through 0:30:00"
    );
    assert_eq!(
        player
            .click("Go to a time")
            .type_in("soon")
            .tap(&[Enter])
            .page(),
        "go_to"
    );
}

#[test]
fn a_note_has_lines_and_is_still_there_after_escape() {
    let (mut player, desktop) = Player::with_desktop();
    *desktop.clipboard.lock().unwrap() = "1. Dig\r\n2. Fall\n".to_owned();
    player
        .start_game("Mine", "1")
        .tap(&[F8])
        .type_in("Steps:")
        .shifted(&[Enter])
        .chord(KeyV)
        .tap(&[Escape, F8]);
    assert_eq!(
        player
            .tap(&[ArrowUp, End])
            .type_in("!")
            .look("note-lines")
            .typed(),
        "Steps:\n1. Dig\n2. Fall!\n"
    );
    assert_eq!(player.tap(&[Enter]).click("OK").tap(&[F8]).typed(), "");
}
