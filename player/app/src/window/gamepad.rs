//! Gamepads, through gilrs. On Linux that needs libudev, so there it is the feature `gamepad`.

use std::time::{Duration, Instant};

use gilrs::{Axis, Button, EventType, Gilrs};

use crate::controls::PadButton;

/// Stick thresholds: it counts as pressed above the first, and as released below the second.
const TILT: (f32, f32) = (0.45, 0.3);

/// A held direction repeats in menus, after the first of these and then at the second.
const REPEAT: (Duration, Duration) = (Duration::from_millis(400), Duration::from_millis(90));

const BUTTONS: [(Button, PadButton); 16] = [
    (Button::DPadUp, PadButton::Up),
    (Button::DPadDown, PadButton::Down),
    (Button::DPadLeft, PadButton::Left),
    (Button::DPadRight, PadButton::Right),
    (Button::South, PadButton::A),
    (Button::West, PadButton::X),
    (Button::North, PadButton::Y),
    (Button::East, PadButton::B),
    (Button::Start, PadButton::B),
    (Button::Select, PadButton::Back),
    (Button::LeftTrigger, PadButton::LeftBumper),
    (Button::LeftTrigger2, PadButton::LeftTrigger),
    (Button::RightTrigger, PadButton::RightBumper),
    (Button::RightTrigger2, PadButton::RightTrigger),
    (Button::LeftThumb, PadButton::LeftStick),
    (Button::RightThumb, PadButton::RightStick),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Pressed,
    Repeated,
    Released,
}

pub struct Gamepads {
    gilrs: Option<Gilrs>,
    /// The direction that the stick is pressing on each axis: horizontal, then vertical.
    tilted: [Option<PadButton>; 2],
    /// The direction that was pressed last, and when it next repeats.
    repeating: Option<(PadButton, Instant)>,
}

impl Gamepads {
    pub fn open() -> Self {
        Self {
            gilrs: Gilrs::new().ok(),
            tilted: [None; 2],
            repeating: None,
        }
    }

    pub fn is_connected(&self) -> bool {
        (self.gilrs.as_ref()).is_some_and(|it| it.gamepads().next().is_some())
    }

    /// Returns what has happened to the buttons since the last call.
    pub fn changes(&mut self, now: Instant) -> Vec<(PadButton, Change)> {
        use PadButton::{Down, Left, Right, Up};
        let mut changes = Vec::new();
        for (button, is_down) in self.read() {
            self.repeating.take_if(|it| is_down || it.0 == button);
            if is_down && matches!(button, Up | Down | Left | Right) {
                self.repeating = Some((button, now + REPEAT.0));
            }
            changes.push((
                button,
                if is_down {
                    Change::Pressed
                } else {
                    Change::Released
                },
            ));
        }
        if let Some((button, due)) = self.repeating.as_mut().filter(|it| it.1 <= now) {
            *due = now + REPEAT.1;
            changes.push((*button, Change::Repeated));
        }
        changes
    }

    /// Returns each button that was pressed or released since the last call.
    fn read(&mut self) -> Vec<(PadButton, bool)> {
        let mut changes = Vec::new();
        while let Some(event) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            match event.event {
                EventType::ButtonPressed(button, _) => {
                    changes.extend(pad_button(button).map(|it| (it, true)))
                }
                EventType::ButtonReleased(button, _) => {
                    changes.extend(pad_button(button).map(|it| (it, false)))
                }
                EventType::AxisChanged(Axis::LeftStickX, tilt, _) => {
                    tilt_to(
                        &mut self.tilted[0],
                        [PadButton::Left, PadButton::Right],
                        tilt,
                        &mut changes,
                    );
                }
                EventType::AxisChanged(Axis::LeftStickY, tilt, _) => {
                    tilt_to(
                        &mut self.tilted[1],
                        [PadButton::Down, PadButton::Up],
                        tilt,
                        &mut changes,
                    );
                }
                EventType::Disconnected => {
                    self.tilted = [None; 2];
                    changes.extend(BUTTONS.map(|it| (it.1, false)));
                }
                _ => {}
            }
        }
        changes
    }
}

fn tilt_to(
    held: &mut Option<PadButton>,
    ends: [PadButton; 2],
    tilt: f32,
    changes: &mut Vec<(PadButton, bool)>,
) {
    let way = ends[usize::from(tilt > 0.0)];
    let now = (tilt.abs() > if *held == Some(way) { TILT.1 } else { TILT.0 }).then_some(way);
    if now != *held {
        changes.extend(std::mem::replace(held, now).map(|it| (it, false)));
        changes.extend(now.map(|it| (it, true)));
    }
}

fn pad_button(button: Button) -> Option<PadButton> {
    BUTTONS.iter().find(|it| it.0 == button).map(|it| it.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stick_presses_once_and_does_not_chatter_at_the_edge() {
        let (mut held, mut changes) = (None, Vec::new());
        for tilt in [0.2, 0.5, 0.4, 0.46, -0.9, -0.1] {
            tilt_to(
                &mut held,
                [PadButton::Left, PadButton::Right],
                tilt,
                &mut changes,
            );
        }
        let (left, right) = (PadButton::Left, PadButton::Right);
        assert_eq!(
            changes,
            [(right, true), (right, false), (left, true), (left, false)]
        );
    }
}
