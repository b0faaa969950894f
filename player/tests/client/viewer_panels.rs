//! The viewer's search, its filter, its page of the state, and its sound.

use sunstone_app::KeyCode::*;
use sunstone_app::sound::Scene;
use sunstone_mine::Event;
use sunstone_mine::systems::miner::goods;

use super::viewer::events;
use super::*;

impl Player {
    fn panel(&mut self) -> Vec<String> {
        self.picture();
        self.client.viewer().unwrap().panel_lines()
    }

    fn search(&mut self, condition: &str) -> &mut Self {
        _ = sunstone_qa::condition::PROGRAM.set(env!("CARGO_BIN_EXE_sunstone").into());
        self.type_in(condition).tap(&[Enter]).settle()
    }
}

#[test]
fn a_search_goes_to_each_match_and_a_bad_condition_says_why() {
    let sales = events()
        .into_iter()
        .filter(|it| matches!(it.1, Event::Goods(goods::Event::CoinsGained { .. })));
    let (sales, mut player) = (Vec::from_iter(sales.map(|it| it.0)), Player::watching(0));
    player
        .tap(&[KeyS])
        .look("viewer-search")
        .search(".live.coin > 5")
        .look("viewer-search-failed");
    let Some((sunstone_app::client::screens::Screen::Search(form), _)) =
        player.client.screens.last()
    else {
        panic!("the form has closed")
    };
    assert!(
        form.problem
            .as_ref()
            .unwrap()
            .contains("the nearest is coins")
    );

    player
        .tap(&[Escape])
        .click("Search by a condition")
        .search(r#".kind == "coins_gained""#)
        .look("viewer-match");
    assert_eq!(
        (player.cursor(), player.remark().to_owned()),
        (sales[0], format!("Match 1 of {}", sales.len()))
    );
    assert_eq!(player.tap(&[KeyN, KeyN]).cursor(), sales[2]);
    assert_eq!(
        player.set_shifted(true).tap(&[KeyN, KeyN, KeyN]).cursor(),
        sales[sales.len() - 1]
    );
    // What holds from then on is one match.
    assert_eq!(
        player
            .set_shifted(false)
            .tap(&[KeyS])
            .search(".flags.deepest >= 3")
            .remark(),
        "Match 1 of 1"
    );
}

#[test]
fn the_log_hides_movement_at_first_and_lists_the_kinds_that_are_asked_for() {
    let mut player = Player::watching(50_000);
    let has = |lines: &[String], kind| lines.iter().any(|it| it.starts_with(kind));
    assert!(player.look("viewer-log").panel().len() == 16 && !has(&player.panel(), "moved"));
    player
        .tap(&[KeyL])
        .look("viewer-filter")
        .tap(&[ArrowDown, ArrowRight])
        .click("Use this filter");
    assert!((0..40).any(|_| has(&player.tap(&[Period]).panel(), "moved")));

    let lines = player
        .tap(&[KeyL])
        .type_in("COINS -spent")
        .tap(&[Enter])
        .look("viewer-filtered")
        .panel();
    assert!(
        lines.len() > 3 && lines.iter().all(|it| it.starts_with("coins_gained")),
        "{lines:?}"
    );
    let here = player.cursor();
    let next = events()
        .into_iter()
        .find(|it| it.0 > here && matches!(it.1, Event::Goods(goods::Event::CoinsGained { .. })));
    assert_eq!(player.tap(&[Period]).cursor(), next.unwrap().0);
}

#[test]
fn the_state_shows_the_backpack_the_storage_and_the_flags_as_they_then_were() {
    let mut player = Player::watching(108_000);
    let lines = player.tap(&[KeyI]).look("viewer-state").panel();
    let wanted = [
        "coins 1",
        "backpack",
        "iron 64",
        "storage",
        "iron 9",
        "flags",
        "deepest 12",
    ];
    assert_eq!(
        Vec::from_iter(lines.iter().filter(|it| wanted.contains(&it.as_str()))),
        wanted
    );
    assert!(
        player
            .tap(&[KeyI])
            .look("viewer-state-more")
            .tap(&[Home])
            .panel()
            .contains(&"storage none".to_owned())
    );
    assert!(
        player
            .click("The log")
            .tap(&[KeyG])
            .look("viewer-go-to")
            .click("State")
            .panel()
            .contains(&"deepest 1".to_owned())
    );
}

#[test]
fn it_is_heard_only_while_it_plays_forward_at_a_usual_speed() {
    let mut player = Player::watching(1_000);
    let mut listen = |keys: &[KeyCode]| {
        player.tap(keys).client.take_cues();
        (
            player.wait(600).client.take_cues().len() > 3,
            player.client.scene() != Scene::SILENT,
        )
    };
    assert_eq!(listen(&[]), (false, false));
    assert_eq!(listen(&[Space]), (true, true));
    assert_eq!(listen(&[ArrowUp, ArrowUp]), (false, false));
    assert_eq!(listen(&[ArrowDown, ArrowDown, KeyB]), (false, false));
}
