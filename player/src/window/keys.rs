//! Which key does what. Keys are bound by their place on the keyboard, not by their letter.

use sunstone_core::mine::geometry::Direction;
use winit::keyboard::KeyCode;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Key(KeyCode),
    Mouse,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Steer(Direction),
    Swing,
    Use,
    Return,
    Torch,
    Marker,
    Crystal,
    SwapSunstone,
    Map,
    Backpack,
    /// From the pause screen.
    Quit,
    Pause,
}

/// The controls, as the pause screen lists them.
pub const HELP: [(&str, &str); 10] = [
    ("WASD / arrows", "Walk"),
    ("Space / click", "Swing the pickaxe (hold to dig)"),
    ("E", "Use what is beside you"),
    ("R", "Return to town"),
    ("T", "Put a torch on the wall"),
    ("G", "Glow marker, the way you face"),
    ("C", "Place or take the crystal"),
    ("F", "Change to a fresh sunstone"),
    ("M, Tab", "Map, backpack"),
    ("Esc", "Pause"),
];

impl Button {
    pub fn action(self) -> Option<Action> {
        let Self::Key(code) = self else {
            return Some(Action::Swing);
        };
        Some(match code {
            KeyCode::KeyW | KeyCode::ArrowUp => Action::Steer(Direction::North),
            KeyCode::KeyA | KeyCode::ArrowLeft => Action::Steer(Direction::West),
            KeyCode::KeyS | KeyCode::ArrowDown => Action::Steer(Direction::South),
            KeyCode::KeyD | KeyCode::ArrowRight => Action::Steer(Direction::East),
            KeyCode::Space => Action::Swing,
            KeyCode::KeyE | KeyCode::Enter => Action::Use,
            KeyCode::KeyR => Action::Return,
            KeyCode::KeyM => Action::Map,
            KeyCode::Tab => Action::Backpack,
            KeyCode::KeyQ => Action::Quit,
            KeyCode::KeyT => Action::Torch,
            KeyCode::KeyG => Action::Marker,
            KeyCode::KeyC => Action::Crystal,
            KeyCode::KeyF => Action::SwapSunstone,
            KeyCode::Escape => Action::Pause,
            _ => return None,
        })
    }
}

/// The buttons that are down, in the order they were pressed.
#[derive(Default)]
pub struct Held(Vec<Button>);

impl Held {
    pub fn set(&mut self, button: Button, is_down: bool) {
        self.0.retain(|&held| held != button);
        self.0.extend(is_down.then_some(button));
    }

    fn actions(&self) -> impl Iterator<Item = Action> {
        self.0.iter().filter_map(|button| button.action())
    }

    pub fn is_swinging(&self) -> bool {
        self.actions().any(|action| action == Action::Swing)
    }

    /// Of two opposite keys, the later wins.
    pub fn heading(&self) -> Option<Direction> {
        let (mut east, mut south) = (0, 0);
        for action in self.actions() {
            match action {
                Action::Steer(way @ (Direction::East | Direction::West)) => east = way.offset().0,
                Action::Steer(way) => south = way.offset().1,
                _ => {}
            }
        }
        Direction::of(east, south)
    }
}
