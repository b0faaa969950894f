//! The balance editor, with a real mouse.

use serde_json::Value;

use super::desktop::{Desktop, Game, eventually};
use super::replay;

/// Returns how many silver nodes five seeds have on L75 to L79.
fn deep_silver(desktop: &Desktop) -> usize {
    let floors = replay(
        desktop,
        "catalog --seed 1 --seeds 5 --depths 75..79 --tuning my.toml --json",
    );
    let count = |line| {
        let floor: Value = serde_json::from_str(line).unwrap();
        floor["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["ore"] == "silver")
            .count()
    };
    floors.lines().map(count).sum()
}

fn drag_silvers_peak_to_l77(desktop: &Desktop) -> Game {
    let mut game = desktop.launch("tune my.toml --data-dir data", false);
    assert_eq!(desktop.window_size(&game), (960, 540));
    desktop.click(&mut game, ("editor", "Silver"), 1);
    let ((x, y), window) = (game.target("editor", "Point L10"), game.window.clone());
    desktop.keys(&format!("mousemove --window {window} {x} {y} mousedown 1"));
    for floors in [1, 20, 45, 67] {
        desktop.keys(&format!(
            "mousemove --window {window} {} {y}",
            x + 3 * floors
        ));
    }
    desktop.keys("mouseup 1");
    game.target("editor", "Point L77");
    game
}

#[test]
#[ignore = "needs Xvfb"]
fn silvers_peak_is_dragged_deeper_and_saved_and_the_catalog_has_silver_there() {
    let (desktop, before) = (
        Desktop::with_monitor("1280x800"),
        "# For the demo\n[miner]\nreach_tiles = 3\n",
    );
    std::fs::write(desktop.path("my.toml"), before).unwrap();
    assert_eq!(deep_silver(&desktop), 0);
    let game = drag_silvers_peak_to_l77(&desktop);
    desktop.keys("key ctrl+s");
    let text = eventually("it is saved", || {
        std::fs::read_to_string(desktop.path("my.toml"))
            .ok()
            .filter(|it| it != before)
    });
    assert_eq!(
        text,
        format!(
            "{before}\n[ores.silver]\ncurve = [[2, 0], [3, 8], [20, 36], [45, 14], [70, 0], [77, 38]]\n"
        )
    );
    assert!(deep_silver(&desktop) > 100);
    game.signal("TERM");
    game.ends_well();
}

#[test]
#[ignore = "needs Xvfb"]
fn unsaved_work_outlives_a_kill_and_the_graphics_adapter_shows_both_sizes_of_picture() {
    let desktop = Desktop::with_monitor("1280x800");
    let game = drag_silvers_peak_to_l77(&desktop);
    eventually("there is a draft", || {
        let mut drafts = desktop
            .path("data/drafts")
            .read_dir()
            .ok()?
            .flatten()
            .filter(|it| it.path().extension().is_some_and(|it| it == "toml"));
        drafts.find(|it| std::fs::read_to_string(it.path()).is_ok_and(|it| it.contains("[77, 38]")))
    });
    game.kill();

    let mut game = desktop.launch("tune my.toml --data-dir data", true);
    game.target("editor", "Point L77");
    let wait_for_corner = |game: &Game, is_the_editors: bool| {
        eventually("the picture has changed", || {
            ((desktop.screenshot(game)[..3] == [0x2e, 0x1e, 0x2a]) == is_the_editors).then_some(())
        });
    };
    wait_for_corner(&game, true);
    desktop.keys("key p");
    game.wait_for_ticks(5);
    wait_for_corner(&game, false);
    desktop.keys("key Escape Up Up Up Return");
    wait_for_corner(&game, true);
    assert_eq!(game.kill().count("screen"), 1);
    assert!(!desktop.path("my.toml").exists() && !desktop.path("data/saves").exists());
}
