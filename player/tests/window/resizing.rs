//! Resizing and fullscreen under a real window manager, with pixels.

use super::desktop::{Desktop, Game, eventually};
use super::playing::check_frame;

const MONITOR: (usize, usize) = (800, 450);
const LAST_SIZE: (usize, usize) = (640, 360);

/// Toggles the game's own setting, from the game and back to it.
fn toggle_fullscreen(desktop: &Desktop, game: &mut Game, times: usize) {
    desktop.keys("key Escape");
    desktop.click(game, ("pause", "Settings"), 1);
    desktop.click(game, ("settings", "Fullscreen"), 1);
    for toggle in 0..times {
        if toggle > 0 {
            // The picture moves under the pointer, which would choose another row if it were over it.
            desktop.keys("mousemove 0 0 key Return");
        }
        eventually("fullscreen is toggled", || {
            ((desktop.window_size(game) == MONITOR) == (toggle % 2 == 0)).then_some(())
        });
    }
    desktop.keys("key Escape Escape");
    game.wait_for("game");
}

/// Gives the window a new size every 16 ms, as dragging its corner does.
fn resize_fast(desktop: &Desktop, game: &Game, times: usize) {
    let sizes = (1..times).map(|step| (480 + step * 37 % 280, 270 + step * 23 % 130));
    let commands = sizes
        .chain([LAST_SIZE])
        .map(|(width, height)| format!("windowsize {} {width} {height} sleep 0.016 ", game.window));
    desktop.keys(&format!("windowmove {} 10 10", game.window));
    desktop.keys(&commands.collect::<String>());
    eventually("the window has its last size", || {
        (desktop.window_size(game) == LAST_SIZE).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn pixels_draws_on_after_twenty_toggles_of_fullscreen_and_two_hundred_resizes() {
    let desktop = Desktop::with_window_manager("800x450");
    let mut game = desktop.launch("--save save --seed 1", true);
    toggle_fullscreen(&desktop, &mut game, 20);
    resize_fast(&desktop, &game, 200);

    desktop.keys("key Escape");
    game.wait_for("pause");
    std::fs::write(
        desktop.path("sunstone/settings.toml"),
        "scaling = \"whole\"",
    )
    .unwrap();
    // The settings are read again when the window gets the focus back.
    desktop.keys(&format!(
        "windowminimize --sync {0} windowactivate --sync {0}",
        game.window
    ));
    // X refuses the focus to a window that is active but not yet mapped again.
    eventually("it has the focus", || {
        desktop.xdotool(&format!("windowfocus --sync {}", game.window))
    });
    desktop.keys("key Escape");
    game.wait_for("game");
    game.wait_for_ticks(10);
    check_frame(&desktop, &mut game, "save");
    let trace = game.kill();
    assert_eq!(trace.last("screen"), ["pixels"]);
    assert_eq!(trace.count("screen"), 1, "pixels was started again");
}

/// Returns the first and last column and row that are not black.
fn lit_area(desktop: &Desktop, game: &Game) -> [usize; 4] {
    let (width, pixels) = (desktop.window_size(game).0, desktop.screenshot(game));
    let lit = pixels
        .chunks(4)
        .enumerate()
        .filter(|it| it.1[..3] != [0; 3])
        .map(|it| (it.0 % width, it.0 / width));
    lit.fold(
        [usize::MAX, usize::MAX, 0, 0],
        |[left, top, right, bottom], (x, y)| [left.min(x), top.min(y), right.max(x), bottom.max(y)],
    )
}

#[test]
#[ignore = "needs Xvfb"]
fn fullscreen_fills_a_screen_of_any_size_and_whole_pixels_are_a_setting() {
    for has_vulkan in [true, false] {
        let desktop = Desktop::with_window_manager("1280x800");
        let mut game = desktop.launch("", has_vulkan);
        let wait_for_area = |game: &Game, area| {
            eventually("the picture is there", || {
                (lit_area(&desktop, game) == area).then_some(())
            })
        };
        desktop.keys("key F11");
        wait_for_area(&game, [0, 40, 1279, 759]);
        // Where the picture's own (128, 176) is now.
        desktop.keys("mousemove 341 509 click 1");
        game.wait_for("replays");
        desktop.keys("mousemove 0 0 key Escape Down Return");
        game.wait_for("settings");
        desktop.keys("key Down Down Down Down Return");
        wait_for_area(&game, [160, 130, 1119, 669]);
        desktop.keys("key alt+Return");
        eventually("it is a window again", || {
            (desktop.window_size(&game) == (960, 540)).then_some(())
        });
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn the_window_has_an_icon_and_comes_back_at_the_size_it_was_left() {
    let desktop = Desktop::with_window_manager("1280x800");
    let mut game = desktop.launch("", false);
    let properties = desktop.output(
        "xprop",
        &format!("-id {} WM_CLASS _NET_WM_ICON", game.window),
    );
    assert!(
        properties.contains("\"sunstone\"") && properties.contains("Icon (64 x 64)"),
        "{properties}"
    );
    let wait_for_size = |game: &Game, size| {
        eventually("it has that size", || {
            (desktop.window_size(game) == size).then_some(())
        })
    };
    desktop.keys(&format!(
        "windowsize --sync {} 700 500 key F11",
        game.window
    ));
    wait_for_size(&game, (1280, 800));
    desktop.keys("key ctrl+q");
    game.ends_well();

    game = desktop.launch("", false);
    wait_for_size(&game, (1280, 800));
    desktop.keys("key F11");
    wait_for_size(&game, (700, 500));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_fullscreen_from_the_window_manager_is_noticed_and_f11_ends_it() {
    let desktop = Desktop::with_window_manager("800x450");
    let mut game = desktop.launch("--data-dir data --save save", false);
    // It is noticed even straight after a toggle of the game's own.
    for size in [(800, 450), (480, 270)] {
        desktop.keys("key F11");
        eventually("it has toggled", || {
            (desktop.window_size(&game) == size).then_some(())
        });
    }
    let settings = || std::fs::read_to_string(desktop.path("data/settings.toml")).ok();
    eventually("that is stored", || {
        settings().filter(|it| !it.contains("fullscreen = true"))
    });
    desktop.output("wmctrl", &format!("-ir {} -b add,fullscreen", game.window));
    eventually("it is a setting", || {
        settings().filter(|it| it.contains("fullscreen = true"))
    });
    game.wait_for_ticks(5);
    desktop.keys("key F11");
    eventually("it is a window again", || {
        (desktop.window_size(&game) == (480, 270)).then_some(())
    });
}
