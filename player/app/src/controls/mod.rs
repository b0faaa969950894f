//! Buttons, and the actions that they are bound to.

mod keys;

use winit::keyboard::KeyCode;

pub use self::keys::{Clash, Keys, american_label};

/// The modifier keys that are held.
#[derive(Debug, Clone, Copy, Default)]
pub struct Modifiers {
    pub shift: bool,
    /// The key of shortcuts: Ctrl, or on a Mac Cmd.
    pub command: bool,
    /// The key that makes the arrows go by words: Ctrl, or on a Mac Option.
    pub by_words: bool,
    pub alt: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Key(KeyCode),
    LeftMouse,
    RightMouse,
    /// A gamepad's bindings are fixed.
    Pad(PadButton),
}

/// A button of a gamepad, named as on an Xbox pad. The left stick counts as the four directions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is what its name says")]
pub enum PadButton {
    Up,
    Down,
    Left,
    Right,
    A,
    B,
    X,
    Y,
    Back,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftStick,
    RightStick,
}

impl PadButton {
    fn label(self) -> &'static str {
        [
            "↑", "↓", "←", "→", "A", "B", "X", "Y", "Back", "LB", "RB", "LT", "RT", "L3", "R3",
        ][self as usize]
    }
}

/// Something that a player does with one button, which they can rebind in the settings. Declare each
/// as a constant, which can then be matched on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Action {
    name: &'static str,
    words: &'static str,
    keys: &'static [KeyCode],
    pad: Option<PadButton>,
    is_primary: bool,
    pub(crate) repeats: bool,
    pub(crate) gives_way: bool,
}

impl Action {
    /// W or the up arrow.
    pub const UP: Self =
        Self::new("up", "Move up", &[KeyCode::KeyW, KeyCode::ArrowUp]).on_pad(PadButton::Up);
    /// S or the down arrow.
    pub const DOWN: Self = Self::new("down", "Move down", &[KeyCode::KeyS, KeyCode::ArrowDown])
        .on_pad(PadButton::Down);
    /// A or the left arrow.
    pub const LEFT: Self = Self::new("left", "Move left", &[KeyCode::KeyA, KeyCode::ArrowLeft])
        .on_pad(PadButton::Left);
    /// D or the right arrow.
    pub const RIGHT: Self = Self::new("right", "Move right", &[KeyCode::KeyD, KeyCode::ArrowRight])
        .on_pad(PadButton::Right);
    /// E or Enter. It also chooses in menus.
    pub const USE: Self =
        Self::new("use", "Use", &[KeyCode::KeyE, KeyCode::Enter]).on_pad(PadButton::A);
    #[doc(hidden)]
    pub const FREEZE: Self =
        Self::new("freeze", "Freeze for a picture", &[KeyCode::KeyP]).on_pad(PadButton::RightStick);
    #[doc(hidden)]
    pub const PAUSE: Self = Self::new("pause", "Pause", &[KeyCode::Escape]).on_pad(PadButton::B);

    #[doc(hidden)]
    pub const BOOKMARK: Self = Self::new("bookmark", "Bookmark this moment", &[KeyCode::F7]);
    #[doc(hidden)]
    pub const REPORT: Self = Self::new("report", "Report a bug", &[KeyCode::F8]);
    #[doc(hidden)]
    pub const FULLSCREEN: Self = Self::new("fullscreen", "Fullscreen", &[KeyCode::F11]);

    /// `name` is its key in the settings file and in `Display::key`, so it must not change. `words` is the label that
    /// the player sees. `keys` are physical keys. The window itself has Escape, P, F7, F8 and F11.
    pub const fn new(name: &'static str, words: &'static str, keys: &'static [KeyCode]) -> Self {
        Self {
            name,
            words,
            keys,
            pad: None,
            is_primary: false,
            repeats: false,
            gives_way: false,
        }
    }

    /// Binds it to a gamepad button.
    #[must_use]
    pub const fn on_pad(self, button: PadButton) -> Self {
        Self {
            pad: Some(button),
            ..self
        }
    }

    /// Makes it the primary action: the left mouse button triggers it too, and it also chooses in menus.
    #[doc(hidden)]
    #[must_use]
    pub const fn primary(self) -> Self {
        Self {
            is_primary: true,
            ..self
        }
    }

    /// For an action that is newer than some settings files: it gives up a usual key that such a file has for something else.
    #[must_use]
    pub const fn giving_way(self) -> Self {
        Self {
            gives_way: true,
            ..self
        }
    }

    /// Makes it repeat while its button is held, on a screen that has its own actions.
    #[doc(hidden)]
    #[must_use]
    pub const fn repeating(self) -> Self {
        Self {
            repeats: true,
            ..self
        }
    }

    /// Returns the (east, south) offset of a direction, or `None` for any other action.
    pub fn offset(self) -> Option<(i32, i32)> {
        match self {
            Self::UP => Some((0, -1)),
            Self::DOWN => Some((0, 1)),
            Self::LEFT => Some((-1, 0)),
            Self::RIGHT => Some((1, 0)),
            _ => None,
        }
    }

    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        self.name
    }

    #[doc(hidden)]
    pub fn words(self) -> &'static str {
        self.words
    }

    #[doc(hidden)]
    pub fn pad(self) -> Option<PadButton> {
        self.pad
    }

    pub(crate) fn is_primary(self) -> bool {
        self.is_primary
    }
}

/// Returns the four directions, then `own`, then the other actions that every game has. Of two with
/// the same name, the first is kept.
pub fn with_common<'a>(own: impl IntoIterator<Item = &'a Action>) -> Vec<Action> {
    let mut all = vec![Action::UP, Action::DOWN, Action::LEFT, Action::RIGHT];
    for action in own.into_iter().chain(&[
        Action::USE,
        Action::FREEZE,
        Action::BOOKMARK,
        Action::REPORT,
        Action::FULLSCREEN,
        Action::PAUSE,
    ]) {
        if all.iter().all(|it| it.name != action.name) {
            all.push(*action);
        }
    }
    all
}

/// The buttons that are down, in the order they were pressed, each with what it does.
#[derive(Default)]
pub struct Held(Vec<(Button, Action)>);

impl Held {
    pub fn press(&mut self, button: Button, action: Action) {
        self.release(button);
        self.0.push((button, action));
    }

    pub fn release(&mut self, button: Button) {
        self.0.retain(|&(held, _)| held != button);
    }

    pub fn has(&self, button: Button) -> bool {
        self.0.iter().any(|&(held, _)| held == button)
    }

    /// Returns the held actions, most recently pressed first.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.0.iter().rev().map(|it| it.1)
    }
}
