//! The balance editor: its curves, its floor, its warnings and its bots.

use std::fs;
use std::ops::Fn;
use std::path::PathBuf;

use sunstone_app::KeyCode::*;
use sunstone_editor::{BalanceEditor, position_of};
use sunstone_engine::Hundredths;
use sunstone_mine::bots::pace::Figure;
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::generator::generate;
use sunstone_mine::values::place::{Depth, Place};

use super::*;

pub const SILVER: &str = "ores.silver.curve";
const USUAL_SILVER: &str = "2 0, 3 8, 10 38, 20 36, 45 14, 70 0";

impl Player {
    pub(super) fn tuning_file(&self) -> PathBuf {
        self.home.path().join("my.toml")
    }

    pub(super) fn in_the_editor(file: impl AsRef<[u8]>) -> Self {
        let player = Self::at_title();
        fs::write(player.tuning_file(), file).unwrap();
        player.reopen_editor()
    }

    pub(super) fn reopen_editor(self) -> Self {
        let mut player = self.restart();
        player.client.open_editor(&player.tuning_file()).unwrap();
        player
    }

    pub(super) fn editor(&self) -> &BalanceEditor {
        (self.client.editor.as_deref().unwrap() as &dyn Any)
            .downcast_ref()
            .unwrap()
    }

    pub(super) fn curve(&self, key: &str) -> String {
        let points = self.editor().tuning().curve(key).unwrap().points();
        Vec::from_iter(
            points
                .iter()
                .map(|(depth, value)| format!("{} {value}", depth.get())),
        )
        .join(", ")
    }

    pub(super) fn until(&mut self, is_so: impl Fn(&Self) -> bool) -> &mut Self {
        // Only so that a broken editor fails the test instead of hanging it.
        for _ in 0..30_000 {
            self.client.poll().unwrap();
            if is_so(self) {
                return self;
            }
            std::thread::sleep(Duration::from_millis(4));
        }
        panic!("it never came to that: {}", self.editor().message());
    }

    /// Moves the pointer to a depth and a value, in hundredths, on the chart.
    fn point_to(&mut self, depth: u32, value: u64) -> &mut Self {
        let place = position_of(self.editor(), Depth::new(depth).unwrap(), Hundredths(value));
        self.client.point(Some(place)).unwrap();
        self
    }

    fn button_down(&mut self) -> &mut Self {
        self.client.press(Button::LeftMouse, "", false).unwrap();
        self
    }

    fn button_up(&mut self) -> &mut Self {
        self.client.release(Button::LeftMouse).unwrap();
        self
    }

    pub(super) fn type_points(&mut self, name: &str, points: &str) -> &mut Self {
        self.click(name).tap(&[Enter]).type_in(points).tap(&[Enter])
    }

    fn floor(&mut self) -> (u32, u64, u64) {
        let (depth, worth, was) = self
            .until(|it| it.editor().floor().is_some())
            .editor()
            .floor()
            .unwrap();
        (depth.get(), worth, was)
    }
}

#[test]
fn points_are_dragged_added_and_removed_and_each_gesture_is_one_step_to_undo() {
    let mut player = Player::in_the_editor("");
    player
        .click("Silver")
        .point_at("Point L10")
        .button_down()
        .point_to(20, 5_000)
        .point_to(30, 7_000);
    player
        .until(|it| it.editor().floor().is_some())
        .look("editor-dragging")
        .button_up();
    assert_eq!(player.curve(SILVER), "2 0, 3 8, 20 36, 30 70, 45 14, 70 0");
    player
        .point_to(100, 2_000)
        .button_down()
        .button_up()
        .point_at("Point L45")
        .tap_button(Button::RightMouse);
    assert_eq!(player.curve(SILVER), "2 0, 3 8, 20 36, 30 70, 70 0, 100 20");

    // A click on a point that does not move it, and a drag that is given up, are no steps.
    player
        .click("Point L20")
        .point_at("Point L3")
        .button_down()
        .point_to(150, 9_900)
        .tap(&[Escape])
        .button_up();
    player.click("Iron").chord(KeyZ).chord(KeyZ);
    assert_eq!(player.curve(SILVER), "2 0, 3 8, 20 36, 30 70, 45 14, 70 0");
    assert_eq!(player.click("Undo").curve(SILVER), USUAL_SILVER);
    assert_eq!(player.client.window_title(), "Sunstone - my.toml");
    assert_eq!(
        player.chord(KeyY).click("Redo").curve(SILVER),
        "2 0, 3 8, 20 36, 30 70, 45 14, 70 0, 100 20"
    );
    assert_eq!(player.client.window_title(), "Sunstone - my.toml (unsaved)");
}

#[test]
fn a_drag_stays_within_the_curves_limits_and_with_shift_slides_it_whole() {
    let mut player = Player::in_the_editor("");
    player
        .click("Silver")
        .point_at("Point L20")
        .set_shifted(true)
        .button_down()
        .point_to(45, 0);
    assert_eq!(
        player.curve(SILVER),
        "27 0, 28 8, 35 38, 45 36, 70 14, 95 0"
    );
    assert_eq!(
        player
            .point_to(6, 0)
            .button_up()
            .set_shifted(false)
            .curve(SILVER),
        "1 37, 6 36, 31 14, 56 0"
    );

    player
        .click("Floors")
        .click("Room radius")
        .point_at("Point L35")
        .button_down();
    player.client.point(Some((5_000, 5_000))).unwrap();
    player.client.point(None).unwrap();
    assert!(
        player
            .button_up()
            .curve("floors.room_radius")
            .ends_with("105 6.4, 200 3")
    );
    assert!(
        player
            .chord(KeyZ)
            .curve("floors.room_radius")
            .contains("35 5.4")
    );
}

#[test]
fn a_curve_is_edited_by_keys_alone() {
    let mut player = Player::in_the_editor("");
    player.tap(&[
        PageDown, PageDown, PageDown, Tab, ArrowRight, ArrowUp, ArrowUp,
    ]);
    // A point stops short of its neighbour.
    assert_eq!(player.curve(SILVER), "2 2, 3 8, 10 38, 20 36, 45 14, 70 0");
    player
        .tap(&[Delete])
        .set_shifted(true)
        .tap(&[ArrowRight])
        .set_shifted(false)
        .tap(&[KeyA]);
    assert_eq!(
        player.curve(SILVER),
        "3 8, 10 38, 12 37.6, 20 36, 45 14, 70 0"
    );
    assert_eq!(player.tap(&[KeyO]).curve(SILVER), USUAL_SILVER);
}

#[test]
fn it_opens_on_a_curve_that_the_file_changes_and_the_wheel_zooms_around_the_pointer() {
    let mut player = Player::in_the_editor("ores.silver.curve = [[2, 0], [3, 8], [90, 0]]");
    let x_of = |player: &Player, depth| {
        position_of(player.editor(), Depth::new(depth).unwrap(), Hundredths(0)).0
    };
    assert!(player.labels().contains(&"Point L90".to_owned()));
    let before = x_of(&player, 4) - x_of(&player, 3);
    player.point_to(3, 800).client.scroll(-20).unwrap();
    assert!(x_of(&player, 4) - x_of(&player, 3) > 9 * before);
    assert!(
        !player
            .look("editor-zoomed")
            .labels()
            .contains(&"Point L90".to_owned())
    );
    player
        .point_to(3, 800)
        .button_down()
        .point_to(5, 800)
        .button_up();
    assert_eq!(player.curve(SILVER), "2 0, 5 8, 90 0");
    // A point that is chosen by key is brought into view.
    assert!(
        player
            .tap(&[Tab])
            .labels()
            .contains(&"Point L90".to_owned())
    );
}

#[test]
fn a_tuning_that_the_game_refuses_is_not_played_and_closing_says_so() {
    let mut player = Player::in_the_editor("");
    player.type_points("Silver", "100 0, 101 50").tap(&[KeyP]);
    assert!(player.page() == "editor" && player.editor().message().contains("refuses"));
    player.client.ask_to_quit().unwrap();
    assert!(
        player
            .finish_work()
            .told()
            .contains("the game refuses the file")
    );
}

#[test]
fn typed_points_are_taken_in_any_order_and_a_mistake_is_named_and_changes_nothing() {
    let mut player = Player::in_the_editor("");
    for text in [
        "L9 50, l5 0.5, L300 1",
        "[[5, 0.5], [9, 50], [300, 1]]",
        "5:0.5 9:50% 300=1",
    ] {
        assert_eq!(
            player.type_points("Silver", text).curve(SILVER),
            "5 0.5, 9 50, 300 1"
        );
        player.chord(KeyZ);
    }
    let mistakes = [
        ("5 101", "from 0 to 100"),
        ("5 1, 5 2", "L5 has two"),
        ("5", "a depth and a value"),
        ("0 5", "not a depth"),
        ("5 -1", "from 0 up"),
        (" ", "one or more"),
    ];
    for (text, words) in mistakes {
        player
            .type_points("Silver", text)
            .click("Iron")
            .look("editor-typing");
        assert!(
            player.editor().message().contains(words),
            "{}",
            player.editor().message()
        );
        assert!(
            player.client.caret_area().is_some()
                && player.tap(&[Escape]).curve(SILVER) == USUAL_SILVER
        );
    }
}

#[test]
fn every_curve_can_be_shown_and_changed() {
    let mut player = Player::in_the_editor("");
    let keys: Vec<_> = Tuning::default()
        .curves()
        .into_iter()
        .map(|it| it.0)
        .collect();
    for _ in &keys {
        player.tap(&[Tab, ArrowUp, ArrowRight, PageDown]);
    }
    let usual = Tuning::default();
    assert!(
        keys.iter()
            .all(|it| player.editor().tuning().curve(it).unwrap().points()
                != usual.curve(it).unwrap().points())
    );
    for (tab, name) in [
        ("Floors", "Water"),
        ("Scenery", "Wall mushrooms"),
        ("Rules", "Elevator ore"),
    ] {
        player.click(tab).click(name).point_to(45, 0).floor();
        player.look(&format!("editor-{tab}"));
    }
}

#[test]
fn the_floor_is_the_real_one_at_the_pointers_depth_and_follows_the_curve_and_the_seed() {
    let worth = |seed, depth, tuning: &Tuning| {
        let floor = generate(Seed(seed), Place::Floor(Depth::new(depth).unwrap()), tuning);
        let price = |ore| u64::from(tuning.ore(ore).price.get());
        floor
            .nodes
            .values()
            .map(|it| price(it.ore) * u64::from(it.abundance))
            .sum::<u64>()
            + floor
                .veins
                .values()
                .map(|it| price(it.0) * u64::from(it.1))
                .sum::<u64>()
    };
    let (mut player, usual) = (Player::in_the_editor(""), Tuning::default());
    assert_eq!(
        player.click("Diamond").point_to(37, 5_000).floor(),
        (37, worth(1, 37, &usual), worth(1, 37, &usual))
    );
    let (_, richer, was) = player.button_down().point_to(37, 9_000).floor();
    assert_eq!(
        (richer, was),
        (worth(1, 37, player.editor().tuning()), worth(1, 37, &usual))
    );
    assert!(richer > 2 * was);
    // Off the chart, it stays at the depth that was last clicked.
    let (depth, richer, _) = player
        .button_up()
        .point_to(150, 0)
        .click("Another seed")
        .tap(&[KeyN])
        .floor();
    assert_eq!(
        (depth, richer),
        (37, worth(3, 37, player.editor().tuning()))
    );
    assert_eq!(player.click("Compare from here").floor().2, richer);
}

#[test]
fn a_contradiction_shows_during_the_drag_that_makes_it() {
    let mut player = Player::in_the_editor("");
    assert_eq!(player.editor().problems().count(), 0);
    player
        .click("Copper")
        .point_at("Point L22")
        .set_shifted(true)
        .button_down()
        .point_to(32, 0);
    assert_eq!(
        Vec::from_iter(player.editor().problems()),
        ["The tier 2 pickaxe is meant from L16, but its copper first occurs on L21."]
    );
    player.point_to(60, 0).floor();
    assert_eq!(
        player
            .look("editor-contradiction")
            .editor()
            .problems()
            .next(),
        Some(
            "hazards.materials needs copper, but copper does not occur above L31, so it must start on L30 or sooner"
        )
    );
    assert_eq!(player.point_to(22, 0).editor().problems().count(), 0);
}

#[test]
fn play_here_is_a_game_with_matching_gear_that_leaves_nothing_behind() {
    let mut player = Player::in_the_editor("");
    player
        .type_points("Silver", "1 100")
        .point_to(93, 0)
        .tap(&[KeyP])
        .hold(KeyS)
        .wait(30)
        .look("editor-playing");
    let state = player.session::<Mine>().view().state;
    assert_eq!(
        (state.live().place.depth(), state.live().pickaxe.tier.get()),
        (Depth::new(93), 4)
    );
    assert_eq!(
        (&**state.tuning(), state.flags().elevators.len()),
        (player.editor().tuning(), 9)
    );
    assert_eq!(player.picture().size(), (480, 270));
    player
        .tap(&[Escape])
        .look("editor-pause")
        .click("Back to the editor");
    assert_eq!(
        (
            player.page(),
            player.picture().size(),
            player.curve(SILVER).as_str()
        ),
        ("editor", (960, 540), "1 100")
    );
    assert!(!player.home.path().join("saves").exists());
}

#[test]
fn bots_play_both_tunings_and_their_times_come_in_from_the_top() {
    let mut player = Player::in_the_editor("");
    player.click("Rules").type_points("Hp factor", "1 4");
    let first = Figure::Elevator(10);
    let [was, now] = player
        .until(|it| it.editor().pace(first).iter().all(Option::is_some))
        .editor()
        .pace(first)
        .map(Option::unwrap);
    // The figures of docs/tuning.md.
    assert_eq!(
        [was.least, was.median, was.most].map(|it| Tick(it).to_string()),
        ["0:29:58", "0:34:19", "0:35:36"]
    );
    assert!(now.median > was.most, "{now:?}");
}
