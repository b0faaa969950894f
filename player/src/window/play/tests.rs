//! Keys in, inputs out.

use sunstone_core::mine::geometry::Direction;
use sunstone_core::{Cause, Seed};
use winit::keyboard::KeyCode;

use super::*;

/// Presses (`true`) and releases keys, with so many ticks after each, and lists the inputs.
fn inputs_after(
    script: &[(KeyCode, bool, u32)],
    then: impl FnOnce(&mut Play),
) -> Vec<(u64, Input)> {
    let mut play = Play::new(
        Session::in_memory(Seed(1), Default::default()).unwrap(),
        false,
    );
    for &(key, is_down, ticks) in script {
        play.button(Button::Key(key), is_down).unwrap();
        for _ in 0..ticks {
            play.check_saving();
            if play.is_running() {
                play.tick().unwrap();
            }
        }
    }
    then(&mut play);
    let log = play.session.into_archive().unwrap();
    let steps = log
        .replay::<Mine>()
        .unwrap()
        .steps()
        .map(|entry| entry.unwrap().step);
    let input = |step: sunstone_core::Step<Mine>| match step.cause {
        Cause::Input(input) => Some((step.tick.0, input)),
        _ => None,
    };
    steps.filter_map(input).collect()
}

#[test]
fn keys_become_headings_and_the_later_of_two_opposites_wins() {
    let script = [
        (KeyCode::KeyD, true, 2),
        (KeyCode::ArrowUp, true, 2),
        (KeyCode::KeyA, true, 2),
    ];
    let walks = [Direction::East, Direction::NorthEast, Direction::NorthWest].map(Input::Walk);
    assert_eq!(
        inputs_after(&script, |_| {}),
        [(0, walks[0]), (2, walks[1]), (4, walks[2])]
    );
}

#[test]
fn holding_swings_again_and_a_tap_during_a_swing_waits_its_turn() {
    let held = inputs_after(&[(KeyCode::Space, true, 100)], |_| {});
    assert_eq!(held, [0, 48, 96].map(|tick| (tick, Input::Swing)));
    let taps = [true, false, true, false].map(|is_down| (KeyCode::Space, is_down, 10));
    let tapped = inputs_after(&[&taps[..], &[(KeyCode::KeyZ, true, 200)]].concat(), |_| {});
    assert_eq!(tapped, [(0, Input::Swing), (48, Input::Swing)]);
}

#[test]
fn losing_focus_lets_go_of_every_key_and_pauses() {
    let inputs = inputs_after(&[(KeyCode::KeyS, true, 5)], |play| {
        play.lose_focus().unwrap();
        assert!(!play.is_running());
    });
    assert_eq!(
        inputs,
        [(0, Input::Walk(Direction::South)), (5, Input::Stop)]
    );
}

#[test]
fn no_time_passes_on_the_pause_screen_the_map_or_the_backpack() {
    for key in [KeyCode::Escape, KeyCode::KeyM, KeyCode::Tab] {
        inputs_after(&[(key, true, 50), (key, true, 7)], |play| {
            assert_eq!(play.session.now(), Tick(7), "{key:?}");
        });
    }
}

#[test]
fn the_game_waits_once_five_seconds_are_unacknowledged() {
    inputs_after(&[], |play| {
        while play.is_running() {
            play.tick().unwrap();
        }
        assert_eq!(play.session.now(), Tick(300));
        assert!(play.check_saving() && play.is_running());
    });
}

/// A game that a bot has played up to the moment it would have sent an input like `wanted`.
fn about_to(wanted: impl Fn(&Input) -> bool) -> Play {
    use sunstone_core::Bot;
    let mut session = Session::<Mine>::in_memory(Seed(2), Default::default()).unwrap();
    let mut bot = sunstone_core::mine::bot::Progress::default();
    loop {
        let turn = bot.turn(session.view());
        if turn.input.as_ref().is_some_and(&wanted) {
            return Play::new(session, false);
        }
        turn.input
            .into_iter()
            .for_each(|input| _ = session.send(input).unwrap());
        session
            .advance_to(session.now().after(turn.wait_ticks))
            .unwrap();
        assert!(session.now() < Tick(8 * 216_000), "the bot never did that");
    }
}

/// Taps keys, drawing the screen after each as the window would.
fn tap(play: &mut Play, keys: &[KeyCode]) {
    for &key in keys {
        play.check_saving();
        [true, false]
            .into_iter()
            .for_each(|is_down| play.button(Button::Key(key), is_down).unwrap());
        crate::window::overlay::draw(play, &mut Default::default());
    }
}

fn page(play: &Play) -> Option<Page> {
    if let Mode::Menu(cursor) = play.mode {
        Some(cursor.page)
    } else {
        None
    }
}

#[test]
fn the_tool_keys_send_their_inputs() {
    for (key, input) in [
        (KeyCode::KeyT, Input::PlaceTorch),
        (KeyCode::KeyC, Input::PlaceCrystal),
        (KeyCode::KeyF, Input::SwapSunstone),
    ] {
        assert_eq!(inputs_after(&[(key, true, 1)], |_| {}), [(0, input)]);
    }
    assert_eq!(
        inputs_after(&[(KeyCode::KeyG, true, 1)], |_| {}),
        [(0, Input::PlaceMarker(Direction::South))]
    );
}

#[test]
fn every_input_that_the_bot_gives_at_a_counter_is_in_that_counters_menu() {
    let wanted: [fn(&Input) -> bool; 10] = [
        |input| matches!(input, Input::Sell { .. }),
        |input| matches!(input, Input::BuySunstone),
        |input| matches!(input, Input::FillOrder(_)),
        |input| {
            matches!(
                input,
                Input::Craft {
                    item: sunstone_core::mine::item::Item::Gear(..),
                    ..
                }
            )
        },
        |input| matches!(input, Input::Upgrade(_)),
        |input| matches!(input, Input::Forge(_)),
        |input| matches!(input, Input::Withdraw { .. }),
        |input| matches!(input, Input::RepairElevator),
        |input| matches!(input, Input::Travel(place) if place.to_string() == "L10"),
        |input| matches!(input, Input::Hire(_)),
    ];
    for (index, is_wanted) in wanted.into_iter().enumerate() {
        let mut play = about_to(is_wanted);
        tap(&mut play, &[KeyCode::KeyE]);
        let Mode::Menu(start) = play.mode else {
            panic!("no menu for {index}")
        };
        let view = play.session.view();
        let usable = |row: &super::super::menu::Row| {
            row.input
                .is_some_and(|i| is_wanted(&i) && view.would_refuse(&i).is_none())
        };
        let find = |tab| {
            Some((
                tab,
                Cursor { tab, ..start }
                    .menu(view)
                    .rows
                    .iter()
                    .position(usable)?,
            ))
        };
        let (tab, row) = (0..start.menu(view).tabs.len().max(1))
            .find_map(find)
            .unwrap();

        let before = view.state.clone();
        tap(
            &mut play,
            &[
                vec![KeyCode::KeyD; tab],
                vec![KeyCode::KeyS; row],
                vec![KeyCode::Enter],
            ]
            .concat(),
        );
        assert!(*play.session.view().state != before, "{index}");
    }
}

#[test]
fn a_rest_goes_by_quickly_and_is_not_taken_for_a_slow_disk() {
    let mut play = about_to(|input| *input == Input::Rest);
    tap(&mut play, &[KeyCode::KeyE, KeyCode::KeyD, KeyCode::KeyE]);
    let rest = play.session.view().state.live().task.unwrap();
    for _ in 0..60 {
        assert!(play.is_running());
        play.tick().unwrap();
    }
    assert!(play.session.now() >= rest.ends && rest.ends.since(rest.began) > 6000);
}

#[test]
fn leaving_a_loaded_dumbwaiter_asks_first_and_staying_is_the_default() {
    let mut play = about_to(|input| *input == Input::SendDumbwaiter);
    tap(&mut play, &[KeyCode::KeyR]);
    assert!(matches!(page(&play), Some(Page::Warning(..))));
    tap(&mut play, &[KeyCode::KeyE]);
    assert!(play.is_running() && !play.session.view().state.live().channel.is_open());
    tap(&mut play, &[KeyCode::KeyR, KeyCode::KeyS, KeyCode::KeyE]);
    assert!(play.is_running() && play.session.view().state.live().channel.is_open());
}

#[test]
fn the_backpack_opens_once_the_swing_is_over_and_the_pause_screen_can_return() {
    inputs_after(
        &[(KeyCode::Space, true, 10), (KeyCode::Tab, true, 100)],
        |play| {
            assert_eq!(
                (page(play), play.session.now()),
                (Some(Page::Backpack), Tick(48))
            );
            assert!(!play.session.view().state.live().is_locked());
        },
    );
    assert_eq!(
        inputs_after(
            &[(KeyCode::Escape, true, 5), (KeyCode::KeyR, true, 5)],
            |_| {}
        ),
        [(0, Input::Return)]
    );
}

#[test]
fn unloading_a_dumbwaiter_never_slips_into_sending_it() {
    let mut play = about_to(|input| *input == Input::SendDumbwaiter);
    let is_gone = |play: &Play| {
        let state = play.session.view().state;
        state
            .masks()
            .get(&state.live().place)
            .unwrap()
            .dumbwaiter_gone
    };
    tap(
        &mut play,
        &[
            vec![KeyCode::KeyE, KeyCode::KeyD],
            vec![KeyCode::Space; 9],
            vec![KeyCode::KeyA],
            vec![KeyCode::KeyE; 3],
        ]
        .concat(),
    );
    assert!(!is_gone(&play) && page(&play) == Some(Page::Dumbwaiter));
    tap(&mut play, &[KeyCode::KeyA, KeyCode::KeyE]);
    assert!(is_gone(&play) && play.is_running());
}
