//! Opening files from a shell, from the desktop and from a file dialog.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use sunstone_store::Archive;

use super::desktop::{Desktop, eventually};
use super::{GAME, replay};

/// The game, with a `zenity` that writes down its arguments and answers with `answer`.
fn with_zenity(desktop: &Desktop, arguments: &str, answer: &str) -> Command {
    let script = format!("#!/bin/sh\necho \"$@\" >asked\necho \"$PWD/{answer}\"\n");
    std::fs::write(desktop.path("zenity"), script).unwrap();
    std::fs::set_permissions(desktop.path("zenity"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = desktop.command(GAME, arguments);
    command.env("PATH", desktop.path(""));
    command
}

#[test]
#[ignore = "needs Xvfb"]
fn a_file_on_the_command_line_is_imported_and_is_exported_through_the_dialog_or_without_one() {
    let desktop = Desktop::start();
    replay(&desktop, "bot --out a.sunlog --minutes 1");
    let mut game = desktop.launch_by(
        with_zenity(
            &desktop,
            "a.sunlog --data-dir data --trace",
            "chosen.sunlog",
        ),
        false,
    );
    desktop.click(&mut game, ("dialog", "Import"), 1);
    desktop.click(&mut game, ("dialog", "OK"), 1);
    desktop.click(&mut game, ("saves", "a"), 1);
    for written in ["chosen.sunlog", "data/exports/sunstone-a-1.sunlog"] {
        desktop.click(&mut game, ("save", "Export"), 1);
        desktop.click(&mut game, ("dialog", "OK"), 1);
        assert_eq!(
            Archive::open(desktop.path(written)).unwrap().end(),
            Archive::open(desktop.path("a.sunlog")).unwrap().end()
        );
        _ = std::fs::remove_file(desktop.path("zenity"));
    }
    assert!(
        std::fs::read_to_string(desktop.path("asked"))
            .unwrap()
            .contains("--save")
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn the_desktop_entry_opens_a_bundle_whatever_it_is_called() {
    let desktop = Desktop::start();
    replay(&desktop, "bot --out a.sunlog --minutes 1");
    std::fs::rename(desktop.path("a.sunlog"), desktop.path("attachment")).unwrap();
    let data = "my \"games\" at 100% $HOME";
    assert!(
        desktop
            .command(GAME, "desktop-entry --data-dir")
            .arg(data)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(
        desktop.output("desktop-file-validate", "applications/sunstone.desktop"),
        ""
    );

    // The game that this starts prints no trace, so it is followed by its files.
    let game = desktop.launch_by(desktop.command("gio", "open attachment"), false);
    eventually("the game asks what to do with it", || {
        // Only a dialog's frame has this colour.
        let pixels = desktop.screenshot(&game);
        let is_wood = |it: &[u8]| it[..3] == [0x3e, 0x67, 0xa0];
        pixels[135 * 480 * 4..][..480 * 4]
            .chunks(4)
            .any(is_wood)
            .then_some(())
    });
    desktop.keys("key Right Return");
    eventually("it is imported", || {
        Archive::open(desktop.path(data).join("saves/1")).ok()
    });
    desktop.keys("key ctrl+q");
    game.ends_well();

    desktop.output(GAME, "desktop-entry --remove");
    assert!(
        !desktop
            .output("gio", "mime application/x-sunlog")
            .contains("sunstone")
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn a_fatal_error_with_no_terminal_is_shown_in_a_dialog() {
    let desktop = Desktop::start();
    let status = |arguments| {
        with_zenity(&desktop, arguments, "")
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!(
        (status("gone.sunlog"), desktop.path("asked").exists()),
        (Some(2), false)
    );
    assert_eq!(status("--error-dialog gone.sunlog"), Some(2));
    let asked = std::fs::read_to_string(desktop.path("asked")).unwrap();
    assert!(
        asked.contains("--error")
            && asked.contains("\"gone.sunlog\" is neither a file nor a command"),
        "{asked}"
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn a_resting_pointer_and_the_second_half_of_a_double_click_press_nothing() {
    let desktop = Desktop::start();
    replay(&desktop, "bot --out data/saves/1 --minutes 1");
    // Where Settings will be.
    desktop.keys("mousemove 128 199");
    let mut game = desktop.launch("--data-dir data", false);
    desktop.keys("key Down Down Down Return");
    let (x, y) = game.target("saves", "1");
    desktop.keys(&format!("mousemove {x} {y} click --repeat 2 --delay 20 1"));
    // Play is now under the pointer.
    game.wait_for("save");
    desktop.keys("key Escape Escape");
    game.wait_for("title");
    assert!(!game.kill().has("resume"));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_click_that_gives_the_focus_back_presses_nothing() {
    let desktop = Desktop::start();
    let mut game = desktop.launch("--save save", false);
    desktop.keys("key Escape");
    let ((x, y), window) = (game.target("pause", "Quit"), game.window.clone());
    desktop.keys(&format!(
        "windowunmap --sync {window} windowmap --sync {window} mousemove {x} {y} sleep 0.5 \
        windowfocus {window} click 1 sleep 0.5 key Escape"
    ));
    game.wait_for("game");
    game.wait_for_ticks(10);
    assert!(game.kill().has("resume"));
}
