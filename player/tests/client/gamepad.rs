//! The whole program with only a gamepad.

use std::collections::BTreeSet;

use sunstone_app::PadButton::{self, *};

use super::*;

struct Pad {
    player: Player,
    seen: BTreeSet<&'static str>,
}

impl Pad {
    fn press(&mut self, buttons: &[PadButton]) -> &mut Self {
        for &button in buttons {
            self.seen
                .insert(self.player.tap_button(Button::Pad(button)).settle().page());
        }
        self
    }

    /// Walks the focus along each row in turn, until it is on that label, and presses A.
    #[track_caller]
    fn choose(&mut self, label: &str) -> &mut Self {
        for _ in 0..20 {
            let along_a_row = [[Left; 12], [Right; 12]].concat();
            let has_rows = !matches!(self.player.page(), "settings" | "menu");
            for button in along_a_row.into_iter().filter(|_| has_rows).chain([Down]) {
                if self.player.client.screens.last().unwrap().1.label() == Some(label) {
                    return self.press(&[A]);
                }
                self.player
                    .client
                    .press(Button::Pad(button), "", false)
                    .unwrap();
            }
        }
        panic!("{label:?} cannot be reached on {}", self.player.page());
    }
}

#[test]
fn a_save_is_named_and_every_screen_is_reached_and_left() {
    let mut pad = Pad {
        player: Player::with_desktop().0,
        seen: BTreeSet::new(),
    };
    pad.choose("New game").player.look("pad-new-game");
    pad.press(&[A])
        .choose("Z")
        .choose("o")
        .choose("x")
        .press(&[X])
        .choose("Accents")
        .choose("ë")
        .press(&[Y]);
    pad.choose("Cyrillic")
        .press(&[LeftTrigger])
        .choose("Я")
        .player
        .look("pad-keyboard");
    pad.press(&[B])
        .choose("Seed")
        .choose("7")
        .choose("Done")
        .choose("Start digging");
    assert_eq!(
        (pad.player.names(), pad.player.log().seed()),
        (vec!["Zoë Я".to_owned()], Seed(7))
    );

    pad.player.play_for(120);
    pad.press(&[Y, B, Back, B, RightStick, B, B])
        .player
        .look("pad-pause");
    pad.choose("Go back in time")
        .press(&[B])
        .choose("Settings")
        .press(&[RightBumper, A, B, B]);
    pad.choose("Report a bug")
        .press(&[A])
        .choose("A")
        .press(&[B])
        .choose("Write the report")
        .choose("Watch it");
    pad.player.look("pad-viewer");
    pad.press(&[LeftStick, A])
        .choose("9")
        .press(&[B])
        .choose("Go there")
        .press(&[Right]);
    assert_eq!(
        pad.player.client.viewer().unwrap().cursor().unwrap().tick,
        Tick(10)
    );

    pad.press(&[B, B])
        .choose("Title screen")
        .choose("Replays")
        .press(&[B])
        .choose("Saves")
        .choose("Import")
        .press(&[B]);
    // The dialog would be cancelled, so this shows that it is not asked.
    pad.choose("Zoë Я")
        .choose("Export")
        .choose("OK")
        .choose("Rename")
        .press(&[A])
        .choose("B")
        .press(&[B])
        .choose("Keep this name");
    assert_eq!(
        (pad.player.names(), pad.player.exports().len()),
        (vec!["B".to_owned()], 2)
    );
    // In the mine, that stick opens the kit.
    pad.player
        .begin(Session::<sunstone_cube::Cube>::in_memory(Seed(1), Default::default()).unwrap());
    pad.press(&[RightStick, B, B]).choose("Title screen");
    assert!(pad.choose("Quit").player.client.wants_to_quit);
    let all = "dialog frozen game go_to history import keyboard map menu new_game pause rename \
        replays report save saves settings title viewer";
    assert_eq!(Vec::from_iter(pad.seen).join(" "), all);
}
