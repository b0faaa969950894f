//! What released builds stored, in the viewer and in play.

use std::path::{Path, PathBuf};
use sunstone_mine_client::play::actions;

use sunstone_app::KeyCode::*;
use sunstone_app::controls::Action;
use sunstone_app::settings::Settings;
use sunstone_store::Archive;

use super::*;

const FORMATS: [&str; 4] = ["format-1", "format-2", "format-3", "format-4"];

fn folder(format: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../fixtures")
        .join(format)
}

#[test]
fn every_released_save_plays_in_the_viewer_to_its_end() {
    let entries = FORMATS
        .iter()
        .flat_map(|it| folder(it).read_dir().unwrap())
        .map(|it| it.unwrap().path());
    let saves: Vec<_> = entries
        .filter(|it| it.extension().is_some_and(|it| it == "json"))
        .map(|it| it.with_extension(""))
        .collect();
    assert!(saves.len() >= 93);
    for save in saves {
        let (mut player, log) = (Player::at_title(), Archive::open(&save).unwrap());
        let (end, start) = (log.through(), Tick(log.through().0.saturating_sub(60)));
        player
            .client
            .watch(Slot::at(&save), log, Some(start))
            .unwrap();
        let before = player.settle().picture();
        let cursor = player
            .tap(&[Space])
            .wait(if end > start { 70 } else { 0 })
            .client
            .viewer()
            .unwrap()
            .cursor();
        assert_eq!(cursor.unwrap().tick, end, "{save:?}");
        assert!(end == start || player.picture() != before, "{save:?}");
    }
}

#[test]
fn every_released_settings_file_is_read_whole() {
    for format in FORMATS {
        let home = TempDir::new().unwrap();
        let path = home.path().join("settings.toml");
        std::fs::copy(folder(format).join("settings.toml"), &path).unwrap();
        let (settings, problems) = Settings::load(&path, &APP).unwrap();
        assert_eq!(
            (problems, settings.music, settings.reduced_shake),
            (vec![], 20, true)
        );
        assert_eq!(
            [actions::TORCH, Action::UP, actions::KIT].map(|it| settings.keys.label(it, false)),
            ["Q", "Z", "-"]
        );
    }
}
