//! Resizing and fullscreen under a real window manager, with pixels.

use crate::desktop::{Desktop, Game, eventually};
use crate::playing::check_frame;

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
    let desktop = Desktop::with_window_manager();
    let mut game = desktop.launch("--save save --seed 1", true);
    toggle_fullscreen(&desktop, &mut game, 20);
    resize_fast(&desktop, &game, 200);

    game.wait_for_ticks(10);
    check_frame(&desktop, &mut game, "save");
    let trace = game.kill();
    assert_eq!(trace.last("screen"), ["pixels"]);
    assert_eq!(trace.count("screen"), 1, "pixels was started again");
}
