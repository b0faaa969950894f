//! Buttons in, inputs and sounds out.

use std::collections::BTreeSet;
use sunstone_mine_client::play::actions;

use sunstone_app::KeyCode::*;
use sunstone_mine::bots::Chaos;
use sunstone_mine::values::geometry::Direction;
use sunstone_mine_client::draw::hud::belt;

use super::*;

#[test]
fn keys_become_headings_and_the_later_of_two_opposites_wins() {
    let mut player = Player::in_a_new_game();
    player
        .hold(KeyD)
        .wait(2)
        .hold(ArrowUp)
        .wait(2)
        .hold(KeyA)
        .wait(2);
    let walks = [Direction::East, Direction::NorthEast, Direction::NorthWest].map(Input::Walk);
    assert_eq!(
        player.inputs(),
        [(0, walks[0]), (2, walks[1]), (4, walks[2])]
    );
}

#[test]
fn holding_swings_again_and_a_tap_during_a_swing_waits_its_turn() {
    let held = Player::in_a_new_game().hold(Space).wait(100).inputs();
    assert_eq!(held, [0, 48, 96].map(|tick| (tick, Input::Swing)));
    let tapped = Player::in_a_new_game()
        .tap(&[Space])
        .wait(20)
        .tap(&[Space])
        .wait(200)
        .inputs();
    assert_eq!(tapped, [(0, Input::Swing), (48, Input::Swing)]);
}

#[test]
fn losing_focus_lets_go_of_every_key_and_pauses() {
    let mut player = Player::in_a_new_game();
    player.hold(KeyS).wait(5).client.set_focus(false).unwrap();
    assert_eq!((player.wait(50).page(), player.now()), ("pause", Tick(5)));
    player.client.set_focus(true).unwrap();
    let inputs = player.look("pause").tap(&[Escape]).wait(50).inputs();
    assert_eq!(
        inputs,
        [(0, Input::Walk(Direction::South)), (5, Input::Stop)]
    );
}

#[test]
fn no_time_passes_on_the_pause_screen_the_map_the_backpack_or_a_frozen_picture() {
    for key in [Escape, KeyM, Tab, KeyP] {
        let mut player = Player::in_a_new_game();
        assert_eq!(
            player.tap(&[key]).wait(50).tap(&[key]).wait(7).now(),
            Tick(7),
            "{key:?}"
        );
    }
}

#[test]
fn the_game_waits_once_five_seconds_are_unacknowledged() {
    let mut player = Player::in_a_new_game();
    while player.client.is_running() {
        player.client.tick().unwrap();
    }
    assert_eq!(player.look("slow-disk").now(), Tick(300));
    assert!(player.client.poll().unwrap() && player.client.is_running());
}

#[test]
fn each_tool_works_by_its_key_its_button_on_the_belt_and_the_gamepad() {
    for (key, name, input) in [
        (KeyT, "torch", Input::PlaceTorch),
        (KeyC, "crystal", Input::PlaceCrystal),
        (KeyF, "swap_sunstone", Input::SwapSunstone),
        (KeyG, "marker", Input::PlaceMarker(Direction::South)),
        (KeyR, "return", Input::Return),
    ] {
        let [mut by_key, mut by_mouse, mut by_pad] = [(); 3].map(|()| Player::in_a_new_game());
        let (_, area) = belt::buttons(by_key.session::<Mine>().view().state)
            .find(|it| it.0 == name)
            .unwrap();
        by_mouse.client.point(Some(area.middle())).unwrap();
        by_key.tap(&[key]);
        by_mouse.tap_button(Button::LeftMouse);
        by_pad.tap_button(Button::Pad(actions::named(name).unwrap().pad().unwrap()));
        for mut player in [by_key, by_mouse, by_pad] {
            assert_eq!(player.wait(1).inputs(), [(0, input)]);
        }
    }
}

#[test]
fn a_click_swings_toward_the_pointer_and_the_right_button_walks_there() {
    let mut player = Player::in_a_new_game();
    let start = player.live().body.leg.from;
    player.client.point(Some((60, 140))).unwrap();
    player.tap_button(Button::LeftMouse);
    assert_eq!(
        player.live().swing.unwrap().target,
        start.tile().toward(Direction::West)
    );
    assert_eq!(player.wait(60).live().body.leg.from, start);

    player.client.point(Some((340, 40))).unwrap();
    player.client.press(Button::RightMouse, "", false).unwrap();
    assert_eq!(player.live().body.heading, Some(Direction::NorthEast));
    player.client.release(Button::RightMouse).unwrap();
    assert_eq!(player.live().body.heading, None);
}

#[test]
fn a_rest_goes_by_quickly_and_is_not_taken_for_a_slow_disk() {
    let mut player = Player::about_to(|input| *input == Input::Rest);
    let rest = player.tap(&[KeyE, KeyD, KeyE]).live().task.unwrap();
    for _ in 0..60 {
        assert!(player.client.is_running());
        player.client.tick().unwrap();
    }
    assert!(player.now() >= rest.ends && rest.ends.since(rest.began) > 6000);
}

#[test]
fn the_backpack_opens_once_the_swing_is_over_and_the_pause_screen_can_return() {
    let mut player = Player::in_a_new_game();
    player.hold(Space).wait(10).tap(&[Tab]).wait(100);
    assert_eq!((player.page(), player.now()), ("menu", Tick(48)));
    let mut player = Player::in_a_new_game();
    assert_eq!(
        player.tap(&[Escape]).click("Return to town").inputs(),
        [(0, Input::Return)]
    );
}

#[test]
fn the_first_hints_stay_until_they_are_learnt() {
    let mut player = Player::in_a_new_game();
    let hint = |player: &mut Player| {
        player.mining(|controller, _| controller.hints.current().map(|it| it.words))
    };
    assert_eq!(hint(player.wait(900).look("first-hint")), Some("to walk"));
    assert!(
        hint(player.hold(KeyD).wait(200))
            .unwrap()
            .contains("mine it")
    );
    let with = player.picture();
    player.client.settings.hints = false;
    assert!(player.picture() != with);
}

/// Two bots' inputs go through the client, as a player's would.
#[test]
fn every_sound_that_play_makes_has_a_recipe() {
    let mut heard = BTreeSet::new();
    let bots: [(Box<dyn Bot<Mine>>, u64); 2] = [
        (Box::new(Progress::default()), 40),
        (Box::new(Chaos::default()), 15),
    ];
    for (mut bot, minutes) in bots {
        let mut player = Player::in_a_new_game();
        while player.now().0 < minutes * 3600 {
            let turn = bot.turn(player.session().view());
            player.send_and_wait(turn.input, turn.wait_ticks);
            heard.extend(player.client.take_cues().into_iter().map(|cue| cue.name));
        }
    }
    assert!(heard.iter().all(|name| sound::is_known(name)), "{heard:?}");
    for name in [
        "hit_ore",
        "break_wall",
        "step_stone",
        "step_grass",
        "pickup",
        "coins",
        "ladder",
        "crystal_pulse",
        "channel",
    ] {
        assert!(heard.contains(name), "{name} is not among {heard:?}");
    }
}

#[test]
fn holding_to_dig_makes_a_tunnel_by_keys_and_by_mouse() {
    let [mut by_keys, mut by_mouse] = [(); 2].map(|()| Player::in_a_new_game());
    by_keys.hold(KeyD).hold(Space);
    by_mouse.client.point(Some((400, 135))).unwrap();
    by_mouse.client.press(Button::LeftMouse, "", false).unwrap();
    for mut player in [by_keys, by_mouse] {
        let state = player.wait(1500).session::<Mine>().view().state;
        assert!(state.masks().get(&state.live().place).unwrap().dug.len() >= 4);
    }
}
