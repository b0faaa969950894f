//! A whole session by real keys and a real mouse, and what the window shows of it.

use std::path::Path;
use std::time::Duration;

use sunstone_engine::State;
use sunstone_mine::Mine;
use sunstone_mine::content::prop::Prop;
use sunstone_mine::values::geometry::{Direction, Point, TilePos};
use sunstone_mine::values::place::Place;

use super::desktop::{Desktop, Game, eventually};
use super::{easy_seed, has_stopped_west_of, replay, saved};

pub fn once(save: &Path, what: &str, is_so: impl Fn(&State<Mine>) -> bool) -> State<Mine> {
    eventually(what, || Some(saved(save)).filter(&is_so))
}

/// Waits until all that has been pressed so far is in the save.
fn caught_up(game: &mut Game, save: &Path) -> State<Mine> {
    let later = game.so_far().number("tick", 0) + 10;
    eventually("it is saved", || {
        (game.so_far().number("ack", 1) > later).then_some(())
    });
    saved(save)
}

/// Across and then up or down, in strides that are each a little short.
fn walk_to(desktop: &Desktop, game: &mut Game, save: &Path, to: TilePos) {
    eventually("the miner is there", || {
        let here = caught_up(game, save).live().body.leg.from;
        let (east, south) = (to.centre().x - here.x, to.centre().y - here.y);
        let (key, points) = match here.tile() {
            at if at == to => return Some(()),
            at if at.x != to.x => (if east > 0 { "d" } else { "a" }, east),
            _ => (if south > 0 { "s" } else { "w" }, south),
        };
        let seconds = f64::from(points.abs()) / f64::from(Point::PER_TILE) / 5.0;
        desktop.keys(&format!("keydown {key} sleep {seconds:.2} keyup {key}"));
        None
    });
}

fn with_margins(frame: &[u8], (width, height): (usize, usize)) -> Vec<u8> {
    let (left, top) = ((width - 480) / 2, (height - 270) / 2);
    let mut window = [0, 0, 0, 255].repeat(width * height);
    for (y, row) in frame.chunks(480 * 4).enumerate() {
        window[((top + y) * width + left) * 4..][..row.len()].copy_from_slice(row);
    }
    window
}

/// Freezes the game, and compares the window with what the replay tool draws for that tick.
/// The frame must be in the middle of the window, with black around it.
pub fn check_frame(desktop: &Desktop, game: &mut Game, save: &str) {
    desktop.keys("key p");
    game.wait_for("frozen");
    let tick = game.so_far().number("tick", 0);
    eventually("it is saved", || {
        (game.so_far().number("ack", 1) == tick).then_some(())
    });
    eventually("the window shows the replay's frame", || {
        replay(
            desktop,
            &format!("frame {save} --at {tick} --png frame.png"),
        );
        let file = std::io::Cursor::new(std::fs::read(desktop.path("frame.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut drawn = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut drawn).unwrap();
        let shown = desktop.screenshot(game);
        let shown = shown.chunks(4).flat_map(|it| [it[2], it[1], it[0], 255]);
        shown
            .eq(with_margins(&drawn, desktop.window_size(game)))
            .then_some(())
    });
    desktop.keys("key p");
    game.wait_for("game");
}

#[test]
#[ignore = "needs Xvfb"]
fn from_the_title_to_a_first_sale_and_back_by_continue() {
    let (desktop, (seed, node, _)) = (Desktop::start(), easy_seed());
    let (save, mut game) = (
        desktop.path("data/saves/1"),
        desktop.launch("--data-dir data", false),
    );
    desktop.click(&mut game, ("title", "New game"), 1);
    game.wait_for("new_game");
    desktop.keys("type Wednesday");
    desktop.click(&mut game, ("new_game", "Seed"), 1);
    desktop.keys(&format!("type {seed}"));
    desktop.click(&mut game, ("new_game", "Start digging"), 1);
    game.wait_for("game");

    desktop.keys("keydown d");
    once(&save, "the miner is at the node", has_stopped_west_of(node));
    desktop.keys(&format!(
        "keyup d mousemove --window {} 300 135 mousedown 1",
        game.window
    ));
    once(&save, "there is ore", |state| {
        !state.live().backpack.is_empty()
    });
    check_frame(&desktop, &mut game, "data/saves/1");
    desktop.keys("mouseup 1 key r");
    let in_town = once(&save, "the miner is in town", |state| {
        state.live().place == Place::Base
    });

    let town = sunstone_mine::systems::town::map();
    walk_to(
        &desktop,
        &mut game,
        &save,
        town.find(Prop::Shop).unwrap().offset(0, 1),
    );
    check_frame(&desktop, &mut game, "data/saves/1");
    desktop.keys("key e");
    let (ore, _) = in_town.live().backpack.iter().next().unwrap();
    desktop.click(
        &mut game,
        ("menu", &sunstone_mine_client::draw::item_name(ore)),
        3,
    );
    once(&save, "it is sold", |state| {
        state.live().coins > 0 && state.live().backpack.count(ore) == 0
    });
    desktop.click(&mut game, ("menu", "Close"), 1);
    game.wait_for("game");
    desktop.keys("key Escape");
    desktop.click(&mut game, ("pause", "Quit"), 1);
    let left = game.ends_well().number("tick", 0);

    let mut game = desktop.launch("--data-dir data", false);
    desktop.click(&mut game, ("title", "Saves"), 1);
    desktop.click(&mut game, ("saves", "Wednesday"), 1);
    game.wait_for("save");
    desktop.keys("key Escape Escape");
    desktop.click(&mut game, ("title", "Continue"), 1);
    game.wait_for("game");
    assert_eq!(game.kill().number("resume", 1), left);
    assert!(saved(&save).live().coins > 0 && replay(&desktop, "verify data").contains("ok"));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_graphics_adapter_shows_the_same_pixels_too() {
    let desktop = Desktop::start();
    let mut game = desktop.launch("--save save --seed 1", true);
    desktop.keys("keydown space");
    once(&desktop.path("save"), "a swing is saved", |state| {
        state.live().swing.is_some()
    });
    check_frame(&desktop, &mut game, "save");
    assert_eq!(game.kill().last("screen"), ["pixels"]);
}

#[test]
#[ignore = "needs Xvfb"]
fn azerty_walks_by_place_and_losing_the_focus_lets_go_and_pauses() {
    let desktop = Desktop::start();
    assert!(
        desktop
            .command("setxkbmap", "fr")
            .status()
            .unwrap()
            .success()
    );
    let (mut game, save) = (
        desktop.launch("--save save --seed 1", false),
        desktop.path("save"),
    );
    // The key that is W in America.
    desktop.keys("keydown 25");
    once(&save, "the miner heads north", |state| {
        state.live().body.heading == Some(Direction::North)
    });

    desktop.keys(&format!("windowunmap --sync {}", game.window));
    game.wait_for("pause");
    desktop.keys(&format!(
        "keyup 25 windowmap --sync {0} windowfocus --sync {0}",
        game.window
    ));
    // A click any sooner is taken for the one that gave the focus.
    std::thread::sleep(Duration::from_millis(1000));
    desktop.click(&mut game, ("pause", "Resume"), 1);
    game.wait_for("game");
    assert_eq!(caught_up(&mut game, &save).live().body.heading, None);
    let settings = std::fs::read_to_string(desktop.path("sunstone/settings.toml")).unwrap();
    assert!(settings.contains("KeyW = \"Z\""), "{settings}");
}
