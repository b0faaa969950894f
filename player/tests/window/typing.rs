//! Real keys, layouts, fonts and the real clipboard.

use std::process::Stdio;

use sunstone_engine::Seed;
use sunstone_store::Archive;

use super::desktop::{Desktop, eventually};
use super::playing::check_frame;

#[test]
#[ignore = "needs Xvfb"]
fn a_name_is_corrected_and_a_seed_is_pasted_and_copied() {
    let desktop = Desktop::start();
    std::fs::write(desktop.path("seed"), "0x2A\n").unwrap();
    // It ends when the game takes the clipboard over, or with the server.
    assert!(
        desktop
            .command("xclip", "-selection clipboard seed")
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .success()
    );
    let mut game = desktop.launch("--data-dir data", false);
    desktop.click(&mut game, ("title", "New game"), 1);
    game.wait_for("new_game");
    desktop.keys("key x ctrl+a i e Left n Home M Tab ctrl+v Return");
    game.wait_for("game");
    assert_eq!(
        std::fs::read_to_string(desktop.path("data/saves/1/name.txt")).unwrap(),
        "Mine"
    );
    assert_eq!(
        Archive::open(desktop.path("data/saves/1")).unwrap().seed(),
        Seed(42)
    );
    desktop.keys("key Escape ctrl+c");
    eventually("the seed is on the clipboard", || {
        let pasted = desktop
            .command("xclip", "-selection clipboard -out")
            .output()
            .unwrap();
        (pasted.stdout == b"42").then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_name_in_a_russian_layout_leaves_the_belts_labels_alone() {
    let desktop = Desktop::start();
    desktop.output("setxkbmap", "ru");
    let mut game = desktop.launch("--data-dir data --seed 1", false);
    desktop.click(&mut game, ("title", "New game"), 1);
    game.wait_for("new_game");
    // The keys that are T, G and C in America.
    desktop.keys("key 28 42 54 Return");
    game.wait_for_ticks(1);
    assert_eq!(
        std::fs::read_to_string(desktop.path("data/saves/1/name.txt")).unwrap(),
        "епс"
    );
    desktop.output("setxkbmap", "us");
    check_frame(&desktop, &mut game, "data/saves/1");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_name_in_hebrew_is_drawn_in_the_systems_letters() {
    // The name is written in gold beside Continue. Each letter that has no font is a tile 10 pixels wide.
    let name_width = |fonts: &str, is_right: fn(usize) -> bool| {
        let desktop = Desktop::start();
        super::replay(&desktop, "bot --out data/saves/1 --minutes 1");
        std::fs::write(desktop.path("data/saves/1/name.txt"), "ווווווווווווווווו").unwrap();
        std::fs::write(
            desktop.path("fonts.conf"),
            format!("<fontconfig><dir>{fonts}</dir></fontconfig>"),
        )
        .unwrap();
        let mut command = desktop.command(super::GAME, "--data-dir data --trace");
        command.env("FONTCONFIG_FILE", desktop.path("fonts.conf"));
        let game = desktop.launch_by(command, false);
        eventually("the name is drawn", || {
            let pixels = desktop.screenshot(&game);
            let is_gold = |it: &[u8]| it[2] > 170 && it[1] > 130 && it[0] < 130;
            let last = |y: usize| {
                pixels[(y * 480 + 192) * 4..][..4 * 180]
                    .chunks(4)
                    .rposition(is_gold)
            };
            is_right((102..113).filter_map(last).max()?).then_some(())
        });
    };
    name_width("/usr/share/fonts/truetype/dejavu", |width| {
        (34..80).contains(&width)
    });
    name_width("none", |width| (160..170).contains(&width));
}
