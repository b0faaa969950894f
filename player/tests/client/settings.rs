//! Settings: changed on their screen, kept in their file, and never a reason not to start.

use std::fs;
use std::path::PathBuf;

use sunstone_app::KeyCode::*;
use sunstone_app::controls::Action;
use sunstone_app::settings::Settings;

use super::*;

#[test]
fn what_is_changed_by_keys_or_mouse_is_there_after_a_restart() {
    let mut player = Player::at_title();
    player
        .click("Settings")
        .tap(&[KeyA, KeyA, KeyS, KeyS, KeyD]);
    player
        .click("Ambience less")
        .click("Reduced shake")
        .click("Window size")
        .look("settings");
    let changed = Settings {
        effects: 60,
        ambience: 60,
        music: 60,
        scale: 1,
        reduced_shake: true,
        ..Settings::default()
    };
    assert_eq!(player.restart().client.settings, changed);
}

impl Player {
    fn settings_file(&self) -> PathBuf {
        self.home.path().join("settings.toml")
    }

    pub(super) fn with_settings(bytes: impl AsRef<[u8]>) -> Self {
        let player = Self::at_title();
        fs::write(player.settings_file(), bytes).unwrap();
        player.restart()
    }

    fn settings_text(&mut self) -> String {
        fs::read_to_string(self.settle().settings_file()).unwrap()
    }

    /// Goes to another window, and comes back.
    fn refocus(&mut self) -> &mut Self {
        [false, true]
            .into_iter()
            .for_each(|it| self.client.set_focus(it).unwrap());
        self.settle()
    }
}

#[test]
fn one_bad_line_costs_only_its_value_and_is_kept_as_it_was_written() {
    let lines = [
        (
            "vsync = true",
            "line 2: `vsync` is not a setting of this version",
        ),
        (
            "effects = 900",
            "line 2: `effects` must be a whole number from 0 to 100",
        ),
        ("fulscreen = true", "did you mean `fullscreen`?"),
        ("effects = \"50\"", "whole number"),
        ("effects = 50%", "line 2: `effects` must be a whole number"),
        (
            "fullscreen = True",
            "line 2: `fullscreen` must be true or false",
        ),
        ("scaling = \"stretch\"", "must be \"fill\" or \"whole\""),
        ("up = 3", "line 2: `up` must be"),
        (
            "music = 70",
            "line 2: `music = 70` cannot be read: duplicate key",
        ),
        ("keys.bound.swing = [\"Spaec\"]", "names the key \"Spaec\""),
        ("keys.bound.swing = [\"KeyK\"", "line 2: `keys.bound.swing"),
        (
            "keys.bound.jetpack = [\"KeyJ\"]",
            "`jetpack` is not a setting",
        ),
        ("keys = 5", "`keys` is not a setting"),
        ("<<<<<<< HEAD", "line 2"),
        ("\u{1b}[31m = \u{7}", "line 2"),
    ];
    let expected = Settings {
        music: 20,
        hints: false,
        ..Settings::default()
    };
    for (line, words) in lines {
        let text = format!("music = 20\n{line}\nhints = false # I know it all\n");
        let mut player = Player::with_settings(&text);
        assert!(player.remark().contains(words), "{}", player.remark());
        assert_eq!(
            (player.page(), &player.client.settings),
            ("title", &expected),
            "{line}"
        );
        assert_eq!(player.settings_text(), text);
        player.click("Settings").click("Hints");
        assert_eq!(
            player.settings_text(),
            text.replace("hints = false", "hints = true")
        );
    }
}

#[test]
fn the_settings_screen_lists_every_problem_and_changing_a_value_mends_its_line() {
    let mut player = Player::with_settings(
        "music = loud\nvsync = true\n[keys.bound]\ntorch = [\"y\", \"Spaec\"]\neffects = 10\n",
    );
    assert!(
        player
            .look("settings-remark")
            .remark()
            .ends_with("Settings lists 3 more")
    );
    assert_eq!(player.client.display().key("torch", ""), "Y");
    player
        .click("Settings")
        .look("settings-with-problems")
        .click("Problems in the file");
    assert!(
        player
            .look("settings-problems")
            .told()
            .contains("line 5: `effects` is under a [heading]")
    );
    player.click("OK").click("Music");
    let text = player.settings_text();
    assert!(
        text.contains("# music = loud\n") && text.contains("\nmusic = 60\n"),
        "{text}"
    );
    assert!(
        !player
            .click("Problems in the file")
            .told()
            .contains("music")
    );
}

#[test]
fn a_file_from_notepad_reads_the_same_and_keeps_its_comments_order_and_line_endings() {
    let text = "# Réglages\r\nhints = false\r\n\r\nmusic   = 20 # quiet\r\n[keys.bound]\r\ntorch = [\r\n  \"KeyQ\",\r\n]";
    let utf16: Vec<_> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (bytes, mark) in [
        (text.into(), ""),
        (format!("\u{feff}{text}").into_bytes(), "\u{feff}"),
        (utf16, ""),
    ] {
        let mut player = Player::with_settings(bytes);
        assert_eq!(
            (&player.client.remark, player.client.settings.music),
            (&None, 20)
        );
        player.click("Settings").click("Music");
        assert_eq!(
            player.settings_text(),
            mark.to_owned() + &text.replace("20", "30")
        );
    }
}

#[test]
fn bytes_that_are_not_text_cost_no_value_and_are_copied_before_the_file_is_written() {
    for bytes in [&b"# R\xe9glages\nmusic = 20\n"[..], b"music = 20\n\0\0\0\0"] {
        let mut player = Player::with_settings(bytes);
        assert!(player.remark().contains("not UTF-8"));
        player.click("Settings").click("Music").settle();
        assert_eq!(
            fs::read(player.home.path().join("settings.damaged-1.toml")).unwrap(),
            bytes
        );
        let player = player.restart();
        assert_eq!(
            (&player.client.remark, player.client.settings.music),
            (&None, 30)
        );
    }
}

#[test]
fn a_file_past_its_limits_is_refused_and_left_alone() {
    for (text, words) in [
        ("x\n".repeat(1_001), "limited to 1000 lines"),
        ("#".repeat(70_000), "limited to 65536 bytes"),
    ] {
        let mut player = Player::with_settings(&text);
        assert!(player.remark().contains(words));
        assert!(
            player
                .click("Settings")
                .click("Music")
                .remark()
                .contains("only until you quit")
        );
        assert_eq!(
            (player.client.settings.music, player.settings_text()),
            (60, text)
        );
    }
}

#[test]
fn two_running_copies_and_an_editor_each_keep_their_changes() {
    let mut first = Player::at_title();
    let mut second = Player {
        client: start(&APP, &first.home),
        home: TempDir::new().unwrap(),
    };
    first
        .click("Settings")
        .click("Keys")
        .click("Use")
        .tap(&[KeyK])
        .click("Sound and picture");
    let edited = first
        .settings_text()
        .replace("ambience = 70", "ambience = 5")
        + "later = 1\n";
    fs::write(first.settings_file(), edited).unwrap();
    second.click("Settings");
    for _ in 0..4 {
        first.click("Music");
        second.click("Effects less");
        [&mut first, &mut second]
            .into_iter()
            .for_each(|it| _ = it.client.poll().unwrap());
    }
    first.settle();
    second.settle();
    for player in [&mut first, &mut second] {
        let settings = &player.refocus().client.settings;
        assert_eq!(
            (settings.music, settings.effects, settings.ambience),
            (90, 40, 5)
        );
        assert_eq!(settings.keys.of(Action::USE), [KeyK, Enter]);
    }
    assert!(first.settings_text().contains("\nlater = 1\n"));
}

#[test]
fn a_new_file_has_the_usual_values_and_only_what_was_changed_besides() {
    let mut player = Player::at_title();
    player.click("Settings").click("Picture").click("Picture");
    assert!(player.settings_text().contains("scaling = \"fill\""));
    assert_eq!(player.restart().client.settings, Settings::default());
}

#[cfg(unix)]
#[test]
fn a_file_that_is_linked_from_dotfiles_stays_linked_with_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    for is_hard in [false, true] {
        let player = Player::at_title();
        let real = player.home.path().join("dotfiles/sunstone.toml");
        fs::create_dir(real.parent().unwrap()).unwrap();
        fs::write(&real, "music = 20\n").unwrap();
        fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
        match is_hard {
            true => fs::hard_link(&real, player.settings_file()).unwrap(),
            false => symlink("dotfiles/sunstone.toml", player.settings_file()).unwrap(),
        }
        let mut player = player.restart();
        player.click("Settings").click("Music").settle();
        assert_eq!(fs::read_to_string(&real).unwrap(), "music = 30\n");
        assert_eq!(
            fs::metadata(&real).unwrap().permissions().mode() & 0o777,
            0o640
        );

        fs::set_permissions(&real, PermissionsExt::from_mode(0o444)).unwrap();
        assert!(player.click("Music").remark().contains("read-only"));
        assert_eq!(
            (
                player.refocus().client.settings.music,
                player.settings_text().as_str()
            ),
            (40, "music = 30\n")
        );
        fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
        assert_eq!(player.refocus().settings_text(), "music = 40\n");
    }
}
