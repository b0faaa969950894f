//! What the mine's buttons do.

use sunstone_app::KeyCode::{KeyC, KeyF, KeyG, KeyI, KeyJ, KeyM, KeyQ, KeyR, KeyT, Space, Tab};
use sunstone_app::controls::Button;
use sunstone_app::{Action, KeyCode, PadButton};
use sunstone_mine::content::kit::Tool;
use sunstone_mine::values::place::Place;

pub const SWING: Action = Action::new("swing", "Swing the pickaxe", &[Space])
    .on_pad(PadButton::X)
    .primary();
pub const RETURN: Action =
    Action::new("return", "Return to town", &[KeyR]).on_pad(PadButton::LeftStick);
pub const TORCH: Action =
    Action::new("torch", "Place a torch", &[KeyT]).on_pad(PadButton::LeftBumper);
pub const MARKER: Action =
    Action::new("marker", "Place a glow marker", &[KeyG]).on_pad(PadButton::LeftTrigger);
pub const CRYSTAL: Action =
    Action::new("crystal", "Resonance crystal", &[KeyC]).on_pad(PadButton::RightBumper);
pub const SWAP_SUNSTONE: Action =
    Action::new("swap_sunstone", "Change sunstone", &[KeyF]).on_pad(PadButton::RightTrigger);
pub const MAP: Action = Action::new("map", "Map", &[KeyM]).on_pad(PadButton::Back);
pub const BACKPACK: Action = Action::new("backpack", "Backpack", &[Tab, KeyI]).on_pad(PadButton::Y);

pub const KIT: Action = Action::new("kit", "Tools and charms", &[KeyQ])
    .on_pad(PadButton::RightStick)
    .giving_way();
pub const JOURNAL: Action = Action::new("journal", "Journal", &[KeyJ]).giving_way();
/// A gamepad has no button to spare, so outside the gate `SWAP_SUNSTONE` jumps too.
pub const JUMP: Action =
    Action::new("jump", "Jump, outside the gate", &[KeyCode::ShiftLeft]).giving_way();

/// The digits use the tools, unless the player has given them to something else.
pub fn tool_on(button: Button) -> Option<Tool> {
    use KeyCode::{Digit1, Digit2, Digit3, Digit4, Digit5, Digit6};
    let keys = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6].map(Button::Key);
    keys.into_iter()
        .zip(Tool::ALL)
        .find(|it| it.0 == button)
        .map(|it| *it.1)
}

pub const ALL: &[Action] = &[
    SWING,
    Action::USE,
    RETURN,
    TORCH,
    MARKER,
    CRYSTAL,
    SWAP_SUNSTONE,
    MAP,
    BACKPACK,
    KIT,
    JOURNAL,
    JUMP,
];

pub fn named(name: &str) -> Option<Action> {
    ALL.iter()
        .copied()
        .chain([Action::PAUSE])
        .find(|it| it.name() == name)
}

pub fn words_for(action: Action, place: Place) -> &'static str {
    match action {
        TORCH if place.is_outside() => "Make camp",
        _ => action.words(),
    }
}
