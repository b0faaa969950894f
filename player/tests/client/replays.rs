//! What is played through the client replays exactly.

use sunstone_app::KeyCode::*;
use sunstone_mine::systems::input::Departure;

use super::*;

/// What must be so of a log that only a person's buttons have made.
fn check_replays(player: &mut Player) {
    let (live, log) = (player.session::<Mine>().view().state.clone(), player.log());
    let replay = log.replay::<Mine>().unwrap();
    assert_eq!(replay.verify().unwrap(), None);
    assert!(replay.state_at(log.through()).unwrap() == live);
}

/// Opens a screen by `keys`, goes `depth` choices into it in every way that there is, and backs out.
fn cancel_at_every_step(player: &mut Player, keys: &[KeyCode]) {
    let (before, mut pages) = (player.session::<Mine>().end(), 0);
    for tabs in 0..6 {
        for downs in 0..4 {
            player.tap(keys);
            pages += u32::from(player.page() != "game");
            player
                .tap(&vec![ArrowRight; tabs])
                .tap(&vec![ArrowDown; downs]);
            while player.page() != "game" {
                player.tap(&[Escape]);
            }
        }
    }
    assert_eq!(
        (pages, player.session::<Mine>().end()),
        (24, before),
        "{keys:?}"
    );
}

#[test]
fn every_dialog_cancelled_at_every_step_leaves_no_record_and_the_log_verifies() {
    let mut player = Player::at_title();
    player.start_game("Mine", "1").wait(30);
    let into_pause = |downs| [&[Escape][..], &vec![ArrowDown; downs], &[Enter]].concat();
    for keys in [
        vec![Escape],
        vec![Tab],
        vec![KeyM],
        vec![KeyP],
        vec![F8],
        into_pause(2),
        into_pause(3),
        into_pause(4),
    ] {
        cancel_at_every_step(&mut player, &keys);
    }
    check_replays(&mut player);

    let counters: [fn(&Input) -> bool; 6] = [
        |it| matches!(it, Input::Sell { .. }),
        |it| matches!(it, Input::Upgrade(_)),
        |it| matches!(it, Input::RepairElevator),
        |it| matches!(it, Input::Travel(_)),
        |it| matches!(it, Input::SendDumbwaiter),
        |it| matches!(it, Input::Hire(_)),
    ];
    let mut player = Player::about_to(|_| true);
    for is_there in counters {
        player.mining(|_, play| play_until(play.session, is_there));
        let (game, input) = player.client.playing().unwrap();
        game.release_all(input).unwrap();
        cancel_at_every_step(player.settle(), &[KeyE]);
    }
    check_replays(&mut player);
}

#[test]
fn a_warning_that_is_cancelled_is_recorded_as_a_refusal_and_never_as_the_move() {
    let mut player = Player::about_to(|it| *it == Input::SendDumbwaiter);
    let place = player.live().place;
    assert_eq!(player.tap(&[KeyR]).page(), "menu");
    assert_eq!(player.tap(&[Escape]).wait(400).live().place, place);
    check_replays(&mut player);
    let last = player
        .inputs()
        .into_iter()
        .rfind(|it| it.1.departure() == Some(Departure::Return));
    assert_eq!(last.unwrap().1, Input::Return);
}
