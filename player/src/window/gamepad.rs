//! Gamepads, through gilrs. On Linux that needs libudev, so there it is the feature `gamepad`.

use gilrs::{Axis, Button, EventType, Gilrs};

use crate::client::controls::Action;

/// A stick counts as pressed past the first, and as let go within the second.
const TILT: (f32, f32) = (0.45, 0.3);

pub struct Gamepads {
    gilrs: Option<Gilrs>,
    /// What the stick is holding down, across and up.
    tilted: [Option<Action>; 2],
}

impl Gamepads {
    pub fn open() -> Self {
        Self {
            gilrs: Gilrs::new().ok(),
            tilted: [None; 2],
        }
    }

    pub fn is_connected(&self) -> bool {
        (self.gilrs.as_ref()).is_some_and(|it| it.gamepads().next().is_some())
    }

    /// Each action that has been pressed or let go since the last time.
    pub fn changes(&mut self) -> Vec<(Action, bool)> {
        let mut changes = Vec::new();
        while let Some(event) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            match event.event {
                EventType::ButtonPressed(button, _) => {
                    changes.extend(action(button).map(|it| (it, true)))
                }
                EventType::ButtonReleased(button, _) => {
                    changes.extend(action(button).map(|it| (it, false)))
                }
                EventType::AxisChanged(Axis::LeftStickX, tilt, _) => {
                    tilt_to(
                        &mut self.tilted[0],
                        [Action::Left, Action::Right],
                        tilt,
                        &mut changes,
                    );
                }
                EventType::AxisChanged(Axis::LeftStickY, tilt, _) => {
                    tilt_to(
                        &mut self.tilted[1],
                        [Action::Down, Action::Up],
                        tilt,
                        &mut changes,
                    );
                }
                EventType::Disconnected => {
                    self.tilted = [None; 2];
                    changes.extend(crate::client::controls::ACTIONS.map(|it| (it.0, false)));
                }
                _ => {}
            }
        }
        changes
    }
}

fn tilt_to(
    held: &mut Option<Action>,
    ends: [Action; 2],
    tilt: f32,
    changes: &mut Vec<(Action, bool)>,
) {
    let way = ends[usize::from(tilt > 0.0)];
    let now = (tilt.abs() > if *held == Some(way) { TILT.1 } else { TILT.0 }).then_some(way);
    if now != *held {
        changes.extend(std::mem::replace(held, now).map(|it| (it, false)));
        changes.extend(now.map(|it| (it, true)));
    }
}

fn action(button: Button) -> Option<Action> {
    Some(match button {
        Button::DPadUp => Action::Up,
        Button::DPadDown => Action::Down,
        Button::DPadLeft => Action::Left,
        Button::DPadRight => Action::Right,
        Button::South => Action::Use,
        Button::West => Action::Swing,
        Button::North => Action::Backpack,
        Button::East | Button::Start => Action::Pause,
        Button::Select => Action::Map,
        Button::LeftTrigger => Action::Torch,
        Button::LeftTrigger2 => Action::Marker,
        Button::RightTrigger => Action::Crystal,
        Button::RightTrigger2 => Action::SwapSunstone,
        Button::LeftThumb => Action::Return,
        Button::RightThumb => Action::Freeze,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stick_presses_once_and_does_not_chatter_at_the_edge() {
        let (mut held, mut changes) = (None, Vec::new());
        for tilt in [0.2, 0.5, 0.4, 0.46, -0.9, -0.1] {
            tilt_to(&mut held, [Action::Left, Action::Right], tilt, &mut changes);
        }
        let (left, right) = (Action::Left, Action::Right);
        assert_eq!(
            changes,
            [(right, true), (right, false), (left, true), (left, false)]
        );
    }
}
