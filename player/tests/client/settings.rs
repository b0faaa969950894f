//! Settings: changed on their screen, kept in their file, and never a reason not to start.

use std::fs;

use sunstone_app::KeyCode::*;
use sunstone_app::controls::Action;
use sunstone_app::settings::Settings;
use sunstone_mine::values::geometry::Direction;

use super::*;

#[test]
fn what_is_changed_by_keys_or_mouse_is_there_after_a_restart() {
    let mut player = Player::at_title();
    player
        .click("Settings")
        .tap(&[KeyA, KeyA, KeyS, KeyS, KeyD]);
    player
        .click("Ambience less")
        .click("Reduced shake")
        .click("Window size")
        .look("settings");
    let changed = Settings {
        effects: 60,
        ambience: 60,
        music: 60,
        scale: 1,
        reduced_shake: true,
        ..Settings::default()
    };
    assert_eq!(player.restart().client.settings, changed);
}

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
fn a_damaged_file_is_reported_and_set_aside_and_the_game_starts() {
    let mut player = Player::at_title();
    let damages: [(&[u8], &str); 4] = [
        (b"music = 20\nmusci = 3", "line 2: unknown field `musci`"),
        (b"effects = 900", "from 0 to 100"),
        (b"\xff\xfe\0", "not UTF-8"),
        (
            b"[keys.bound]\nswing = [\"Spaec\"]",
            "line 2: unknown variant `Spaec`. It is kept as",
        ),
    ];
    for ((bytes, words), number) in damages.into_iter().zip(1..) {
        fs::write(player.home.path().join("settings.toml"), bytes).unwrap();
        player = player.restart();
        assert!(
            player.look("settings-damaged").told().contains(words),
            "{}",
            player.told()
        );
        assert_eq!(
            (player.click("OK").page(), &player.client.settings),
            ("title", &Settings::default())
        );
        let aside = player
            .home
            .path()
            .join(format!("settings.damaged-{number}.toml"));
        assert_eq!(fs::read(aside).unwrap(), bytes);
    }
}
