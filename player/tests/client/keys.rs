//! The table of keys: rebinding, clashes, labels and the desktop's shortcuts.

use sunstone_app::KeyCode::*;
use sunstone_app::controls::Action;
use sunstone_mine::values::geometry::Direction;

use super::*;

#[test]
fn a_key_can_be_rebound_and_no_action_is_left_without_one() {
    let mut player = Player::at_title();
    player
        .click("Settings")
        .click("Keys")
        .click("Swing the pickaxe")
        .look("keys")
        .tap(&[KeyT]);
    player.click("Use").tap(&[Escape]);
    let mut player = player.restart();
    player.begin(Session::<Mine>::in_memory(Seed(1), Default::default()).unwrap());
    assert_eq!(player.client.display().key("torch", ""), "Space");
    assert_eq!(player.client.settings.keys.of(Action::USE), [KeyE, Enter]);
    assert_eq!(
        player.tap(&[Space, KeyT]).inputs(),
        [(0, Input::PlaceTorch), (0, Input::Swing)]
    );
}

#[test]
fn on_azerty_keys_go_by_their_place_and_are_labelled_by_their_letter() {
    let mut player = Player::in_a_new_game();
    for (code, letter) in [
        (KeyW, "z"),
        (KeyA, "q"),
        (KeyM, ","),
        (KeyS, "s"),
        (KeyE, "鉱"),
    ] {
        player.client.settings.keys.learn(code, letter);
    }
    player.client.press(Button::Key(KeyW), "z", false).unwrap();
    assert_eq!(player.live().body.heading, Some(Direction::North));
    let display = player.restart().client.display();
    let labels = ["up", "left", "map", "down", "use"].map(|action| display.key(action, ""));
    assert_eq!(labels, ["Z", "Q", ",", "S", "E"]);
}

#[test]
fn typing_in_another_layout_relabels_nothing() {
    let mut player = Player::at_title();
    player.click("New game");
    for (code, letter) in [(KeyT, "е"), (KeyG, "п"), (KeyW, "z")] {
        player.client.learn_label(code, letter);
        player
            .client
            .press(Button::Key(code), letter, false)
            .unwrap();
    }
    // Nor does a key of another script that is pressed in play.
    player.tap(&[Enter]).client.learn_label(KeyC, "с");
    let display = player.client.display();
    assert_eq!(
        ["torch", "marker", "up", "crystal"].map(|it| display.key(it, "")),
        ["T", "G", "W", "C"]
    );
    assert_eq!(player.names(), ["епz"]);
}

#[test]
fn an_action_that_takes_f8_says_so_and_bug_reports_get_its_old_key() {
    let mut player = Player::in_a_new_game();
    player
        .tap(&[Escape])
        .click("Settings")
        .click("Keys")
        .click("Place a torch")
        .tap(&[F8]);
    assert_eq!(
        player.look("keys-moved").remark(),
        "F8 was for \"Report a bug\", which is now on T"
    );
    assert_eq!(player.tap(&[Escape, Escape, F8]).page(), "game");
    assert_eq!(player.tap(&[KeyT]).page(), "report");
    assert_eq!(player.inputs(), [(0, Input::PlaceTorch)]);
}

#[test]
fn a_clash_in_the_file_is_shown_and_the_key_does_what_the_player_chose() {
    let mut player = Player::with_settings("[keys.bound]\ntorch = [\"F8\"]\n");
    assert!(
        player
            .remark()
            .contains("F8 is for both \"Place a torch\" and \"Report a bug\"")
    );
    player
        .click("Settings")
        .click("Keys")
        .tap(&[PageDown])
        .look("keys-clash");
    player.begin(Session::<Mine>::in_memory(Seed(1), Default::default()).unwrap());
    assert_eq!(player.tap(&[F8]).inputs(), [(0, Input::PlaceTorch)]);
}

#[test]
fn the_viewers_keys_are_in_the_table_and_clash_only_with_what_works_there() {
    let mut player = Player::at_title();
    player
        .click("Settings")
        .click("Keys")
        .tap(&[End, PageUp, PageUp])
        .look("keys-viewer")
        .click("Viewer: take control")
        .tap(&[KeyR]);
    assert_eq!(player.client.remark, None);
    player
        .tap(&[PageUp, PageUp, PageUp])
        .click("Fullscreen")
        .tap(&[KeyR]);
    assert_eq!(
        player.remark(),
        "R was for \"Return to town\", which is now on F11, and for \"Viewer: take control\", which is now on F11"
    );
    player.click("Back to the usual keys");
    assert_eq!(player.restart().client.settings.keys, Default::default());
}

#[test]
fn f11_and_alt_enter_toggle_fullscreen_everywhere_and_do_nothing_else() {
    let mut player = Player::at_title();
    let alt = Modifiers {
        alt: true,
        ..Modifiers::default()
    };
    let toggle_both_ways = |player: &mut Player, page| {
        assert!(player.tap(&[F11]).client.settings.fullscreen);
        player.client.set_modifiers(alt);
        // Alt+Tab opens no backpack either.
        assert!(!player.tap(&[Enter, Tab]).client.settings.fullscreen);
        assert_eq!(player.set_shifted(false).page(), page);
    };
    toggle_both_ways(&mut player, "title");
    toggle_both_ways(player.click("New game"), "new_game");
    toggle_both_ways(player.tap(&[Enter]), "game");
    assert_eq!(
        player.log().end().records,
        Player::in_a_new_game().log().end().records
    );
    toggle_both_ways(
        player.leave().click("Replays").click("My mine").settle(),
        "viewer",
    );
}

#[test]
fn ctrl_q_quits_unless_ctrl_is_one_of_the_games_buttons() {
    for (settings, quits) in [("", true), ("keys.bound.swing = \"ControlLeft\"", false)] {
        let mut player = Player::with_settings(settings);
        player.start_game("Mine", "1").chord(KeyQ);
        assert_eq!(player.client.wants_to_quit, quits);
    }
}

#[test]
fn a_habitual_shortcut_does_nothing_in_play() {
    let mut player = Player::in_a_new_game();
    assert_eq!(player.chord(KeyC).chord(KeyS).chord(KeyR).inputs(), []);
}

#[test]
fn alt_tab_gives_up_a_rebinding_and_alt_alone_can_be_bound() {
    let (mut player, alt) = (
        Player::at_title(),
        Modifiers {
            alt: true,
            ..Modifiers::default()
        },
    );
    player
        .click("Settings")
        .click("Keys")
        .click("Use")
        .hold(AltLeft)
        .client
        .set_modifiers(alt);
    player
        .tap(&[Tab])
        .set_shifted(false)
        .client
        .release(Button::Key(AltLeft))
        .unwrap();
    // Most window managers keep the Tab to themselves.
    player
        .click("Use")
        .hold(AltLeft)
        .client
        .set_focus(false)
        .unwrap();
    player.client.release(Button::Key(AltLeft)).unwrap();
    assert_eq!(player.client.settings.keys.of(Action::USE), [KeyE, Enter]);
    assert_eq!(
        player
            .click("Use")
            .tap(&[AltLeft])
            .client
            .display()
            .key("use", ""),
        "Left Alt"
    );
}
