//! Hands winit's mouse to the client.

use std::time::{Duration, Instant};

use anyhow::Result;
use winit::event::{ElementState, MouseButton, MouseScrollDelta};

use crate::client::Client;
use crate::controls::Button;

const DOUBLE_CLICK: Duration = Duration::from_millis(500);
/// A click this soon after the window has got the focus is the one that gave it.
const FOCUSING: Duration = Duration::from_millis(200);
/// How far a hand strays between the clicks of a double click, in the picture's pixels.
const STRAY: i32 = 2;

#[derive(Default)]
pub struct Mouse {
    position: Option<(i32, i32)>,
    /// When and where the left button last went down, and on which page.
    last_click: Option<(Instant, (i32, i32), &'static str)>,
    /// When the window got the focus back, with the pause menu up.
    pub focused_at: Option<Instant>,
    /// Touchpad scrolling that does not yet add up to a whole row.
    scrolled: f64,
}

impl Mouse {
    /// A window that opens under the pointer is told that it has moved, and that must not take the focus from the first button.
    pub fn move_to(&mut self, client: &mut Client, position: (i32, i32)) -> Result<()> {
        if self.position.replace(position).is_none() {
            client.find_pointer(position);
        }
        client.point(Some(position))
    }

    pub fn button(
        &mut self,
        client: &mut Client,
        button: MouseButton,
        state: ElementState,
    ) -> Result<()> {
        let button = match button {
            MouseButton::Left => Button::LeftMouse,
            MouseButton::Right => Button::RightMouse,
            _ => return Ok(()),
        };
        match state {
            ElementState::Released => client.release(button),
            ElementState::Pressed
                if button == Button::LeftMouse && self.is_a_stray_click(client) =>
            {
                Ok(())
            }
            ElementState::Pressed => client.press(button, "", false),
        }
    }

    /// The second half of a double click must not press whatever the first half has brought up. Nor must the click that
    /// brings the player back press the menu that came up while they were away.
    fn is_a_stray_click(&mut self, client: &Client) -> bool {
        let (page, (x, y)) = (client.page().0, self.position.unwrap_or_default());
        if page == "pause"
            && self
                .focused_at
                .take()
                .is_some_and(|it| it.elapsed() < FOCUSING)
        {
            return true;
        }
        self.last_click
            .replace((Instant::now(), (x, y), page))
            .is_some_and(|(time, at, before)| {
                time.elapsed() < DOUBLE_CLICK
                    && (x - at.0).abs().max((y - at.1).abs()) <= STRAY
                    && (before != page || client.is_working())
            })
    }

    pub fn wheel(&mut self, client: &mut Client, delta: MouseScrollDelta) -> Result<()> {
        self.scrolled -= match delta {
            MouseScrollDelta::LineDelta(_, rows) => rows.into(),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / 40.0,
        };
        let rows = self.scrolled as i32;
        self.scrolled = self.scrolled.fract();
        client.scroll(rows)
    }
}
