//! The counters in town, the backpack and the dumbwaiter, by keys and by mouse.

use sunstone_app::KeyCode::*;
use sunstone_mine::systems::input::Departure;
use sunstone_mine::values::item::{Item, Pile};

use super::*;

/// A counter's name, an input that the bot gives there, and the tab that has it.
type Errand = (
    &'static str,
    fn(&Input) -> bool,
    Option<(&'static str, usize)>,
);

const ERRANDS: [Errand; 10] = [
    (
        "shop",
        |it| matches!(it, Input::Sell { .. }),
        Some(("Sell", 0)),
    ),
    (
        "shop-buy",
        |it| matches!(it, Input::BuySunstone),
        Some(("Buy", 1)),
    ),
    (
        "shop-orders",
        |it| matches!(it, Input::FillOrder(_)),
        Some(("Orders", 2)),
    ),
    (
        "workshop",
        |it| matches!(it, Input::Upgrade(_)),
        Some(("Tools", 0)),
    ),
    (
        "workshop-forge",
        |it| matches!(it, Input::Forge(_)),
        Some(("Tools", 0)),
    ),
    (
        "workshop-gear",
        |it| {
            matches!(
                it,
                Input::Craft {
                    item: Item::Gear(..),
                    ..
                }
            )
        },
        Some(("Gear", 3)),
    ),
    (
        "workshop-take",
        |it| matches!(it, Input::Withdraw { .. }),
        Some(("Take", 5)),
    ),
    ("elevator", |it| matches!(it, Input::RepairElevator), None),
    (
        "layout",
        |it| matches!(it, Input::Travel(place) if place.to_string() == "L30"),
        None,
    ),
    ("guild", |it| matches!(it, Input::Hire(_)), None),
];

#[test]
fn all_that_the_bot_does_at_a_counter_can_be_done_by_keys_and_by_mouse() {
    let (mut rehearsal, mut left) = (Rehearsal::new(2), ERRANDS.to_vec());
    while !left.is_empty() {
        let due = |it: &Rehearsal| {
            let input = it.turn.input?;
            left.iter().position(|errand| errand.1(&input))
        };
        let index = due(rehearsal.play_until(|it| due(it).is_some())).unwrap();
        let (name, is_wanted, tab) = left.remove(index);
        let [mut by_keys, mut by_mouse] = [&rehearsal; 2].map(Player::taking_over);
        by_keys
            .tap(&[KeyE])
            .tap(&vec![KeyD; tab.map_or(0, |it| it.1)]);
        let page = by_keys.menu();
        let view = by_keys.session::<Mine>().view();
        let rows = page.menu(view, tab.map_or(0, |it| it.1)).unwrap().rows;
        let usable = |input: Input| is_wanted(&input) && view.would_refuse(&input).is_none();
        let row = rows
            .iter()
            .position(|row| row.input.is_some_and(usable))
            .unwrap();
        by_keys.tap(&vec![KeyS; row]).look(name).tap(&[Enter]);

        let session = by_mouse.session::<Mine>();
        let prompt = sunstone_mine_client::draw::prompts::area(
            session.view(),
            session.recent(),
            &Default::default(),
        );
        by_mouse
            .client
            .point(Some(prompt.unwrap().middle()))
            .unwrap();
        by_mouse.tap_button(Button::LeftMouse);
        tab.into_iter().for_each(|(tab, _)| _ = by_mouse.click(tab));
        for _ in 0..row {
            if !by_mouse.labels().contains(&rows[row].label) {
                by_mouse.client.scroll(1).unwrap();
            }
        }
        by_mouse.click(&rows[row].label);
        for mut player in [by_keys, by_mouse] {
            assert_eq!(
                player.inputs().pop().map(|it| it.1),
                rows[row].input,
                "{name}"
            );
        }
    }
}

fn car(player: &Player) -> Pile {
    let state = player.session::<Mine>().view().state;
    state
        .masks()
        .get(&state.live().place)
        .unwrap()
        .dumbwaiter
        .clone()
}

#[test]
fn a_dumbwaiter_is_loaded_by_dragging_right_clicking_and_keys() {
    let mut player = Player::about_to(|input| *input == Input::SendDumbwaiter);
    player
        .tap(&[KeyE])
        .point_at("dumbwaiter 0")
        .look("dumbwaiter")
        .set_shifted(true);
    while !car(&player).is_empty() {
        player
            .point_at("dumbwaiter 0")
            .tap_button(Button::RightMouse);
    }
    player.set_shifted(false);
    let load =
        sunstone_mine::systems::miner::backpack::Load::of(player.session::<Mine>().view().state);
    let stacks: Vec<_> = load.stacks().collect();
    let slot = stacks
        .windows(2)
        .position(|pair| pair[0].0 == pair[1].0)
        .unwrap();
    let ((item, stack), from) = (stacks[slot], format!("backpack {slot}"));
    // The dumbwaiter has six slots.
    let all = player.live().backpack.count(item).min(6 * stack);

    let drag = |player: &mut Player, from: &str, to: &str| {
        player
            .point_at(from)
            .client
            .press(Button::LeftMouse, "", false)
            .unwrap();
        player
            .point_at(to)
            .client
            .release(Button::LeftMouse)
            .unwrap();
        car(player).count(item)
    };
    assert_eq!(drag(&mut player, &from, "backpack 0"), 0);
    assert_eq!(drag(&mut player, &from, "dumbwaiter 3"), stack);
    assert_eq!(drag(&mut player, "dumbwaiter 0", "backpack 5"), 0);
    assert_eq!(
        car(player.point_at(&from).tap_button(Button::RightMouse)).count(item),
        stack
    );
    assert_eq!(
        car(player.point_at("dumbwaiter 0").tap(&[KeyE])).count(item),
        0
    );
    player.set_shifted(true);
    assert_eq!(
        car(player.point_at(&from).tap_button(Button::RightMouse)).count(item),
        all
    );
    assert_eq!(
        car(player.point_at("dumbwaiter 0").tap(&[Space])).count(item),
        0
    );

    let stored = player.live().storage.count(item);
    player
        .point_at(&from)
        .tap(&[Space])
        .click("Send to the workshop")
        .wait(30)
        .look("dumbwaiter-leaves");
    assert_eq!(
        (player.page(), player.live().storage.count(item)),
        ("game", stored + all)
    );
}

#[test]
fn leaving_a_loaded_dumbwaiter_asks_first_and_staying_is_the_default() {
    let mut player = Player::about_to(|input| *input == Input::SendDumbwaiter);
    assert_eq!(player.tap(&[KeyR]).look("warning").page(), "menu");
    assert!(player.tap(&[KeyE]).client.is_running() && !player.live().channel.is_open());
    player.tap(&[KeyR, KeyS, KeyE]);
    assert!(player.client.is_running() && player.live().channel.is_open());
    player.wait(200).look("returning");
}

#[test]
fn the_backpack_drops_one_or_a_stack_and_the_map_opens() {
    let mut player = Player::about_to(|input| input.departure() == Some(Departure::Return));
    let (item, held) = player.live().backpack.iter().next().unwrap();
    player
        .tap(&[KeyM])
        .look("map")
        .click("Close")
        .tap(&[Tab])
        .look("backpack")
        .tap(&[KeyE]);
    assert_eq!(player.live().backpack.count(item), held - 1);
    player.point_at("backpack 0").tap_button(Button::RightMouse);
    assert_eq!(
        player.live().backpack.count(item),
        (held - 1).saturating_sub(20)
    );
}

#[test]
fn each_hazard_has_a_notice_at_its_shaft() {
    use sunstone_mine::systems::floor::terrain::Terrain;
    use sunstone_mine::systems::travel::hazard;
    use sunstone_mine::values::geometry::Direction;

    let (mut rehearsal, mut met) = (Rehearsal::new(3), Vec::new());
    while met.len() < 3 {
        let new = |it: &Rehearsal| hazard::below(it.view().state).filter(|it| !met.contains(it));
        let found = new(rehearsal.play_until(|it| new(it).is_some())).unwrap();
        met.push(found);

        // The way to the shaft, from each tile.
        let terrain = Terrain::here(rehearsal.view());
        let goal = terrain.floor.exit.offset(0, 1);
        let (mut ways, mut queue) = (
            std::collections::BTreeMap::new(),
            std::collections::VecDeque::from([goal]),
        );
        while let Some(at) = queue.pop_front() {
            for way in Direction::CARDINAL {
                let from = at.offset(-way.offset().0, -way.offset().1);
                if from != goal && terrain.is_open(from) && !ways.contains_key(&from) {
                    ways.insert(from, way);
                    queue.push_back(from);
                }
            }
        }
        let mut player = Player::taking_over(&rehearsal);
        while let Some(&way) = ways.get(&player.live().body.position(player.now()).tile()) {
            player.send_and_wait(Some(Input::Walk(way)), 3);
        }
        player
            .wait(200)
            .look(&format!("hazard-{found}"))
            .tap(&[KeyE])
            .look("notice");
        assert_eq!(player.menu(), Page::Notice);
    }
}

#[test]
fn the_buy_tab_counts_what_is_owned_in_words_that_cannot_be_taken_for_coins() {
    let player = Player::about_to(|it| matches!(it, Input::BuySunstone));
    let rows = sunstone_mine_client::play::menu::shop::wares(player.session::<Mine>().view());
    let note = |label: &str| {
        rows.iter()
            .find(|it| it.label == label)
            .unwrap()
            .note
            .as_str()
    };
    assert_eq!(note("Torch"), "8 coins");
    assert!(
        rows.iter()
            .all(|it| !it.note.contains("you have") && it.note.ends_with(" coins"))
    );
}
