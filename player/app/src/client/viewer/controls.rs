//! What the viewer can be told to do, and its keys and gamepad buttons.

use sunstone_engine::Tick;
use sunstone_store::Cursor;
use winit::keyboard::KeyCode::*;

use crate::controls::{Action, PadButton};
use crate::ui::Gesture;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Control {
    /// Plays forward (1) or backward (-1), or pauses if already playing that way.
    Play(i64),
    Tick(i64),
    Event(bool),
    Landmark(bool),
    Speed(isize),
    Zoom(i32),
    Seek(Tick),
    GoTo(Cursor),
    AskForTime,
    Search,
    Match(bool),
    Filter,
    Log,
    State,
    Fog,
    Deltas,
    Panel,
    Hide,
    TakeOver,
    Close,
}

const TABLE: [(Action, Control); 23] = [
    (
        Action::new("viewer_play", "Viewer: play or pause", &[Space, Enter]).on_pad(PadButton::A),
        Control::Play(1),
    ),
    (
        Action::new("viewer_backwards", "Viewer: play backwards", &[KeyB]).on_pad(PadButton::X),
        Control::Play(-1),
    ),
    (
        Action::new("viewer_slower", "Viewer: slower", &[ArrowDown]).on_pad(PadButton::Down),
        Control::Speed(-1),
    ),
    (
        Action::new("viewer_faster", "Viewer: faster", &[ArrowUp]).on_pad(PadButton::Up),
        Control::Speed(1),
    ),
    (
        Action::new(
            "viewer_previous_tick",
            "Viewer: previous tick",
            &[ArrowLeft],
        )
        .on_pad(PadButton::Left)
        .repeating(),
        Control::Tick(-1),
    ),
    (
        Action::new("viewer_next_tick", "Viewer: next tick", &[ArrowRight])
            .on_pad(PadButton::Right)
            .repeating(),
        Control::Tick(1),
    ),
    (
        Action::new("viewer_previous_event", "Viewer: previous event", &[Comma])
            .on_pad(PadButton::LeftTrigger)
            .repeating(),
        Control::Event(false),
    ),
    (
        Action::new("viewer_next_event", "Viewer: next event", &[Period])
            .on_pad(PadButton::RightTrigger)
            .repeating(),
        Control::Event(true),
    ),
    (
        Action::new("viewer_previous_mark", "Viewer: previous mark", &[PageUp])
            .on_pad(PadButton::LeftBumper)
            .repeating(),
        Control::Landmark(false),
    ),
    (
        Action::new("viewer_next_mark", "Viewer: next mark", &[PageDown])
            .on_pad(PadButton::RightBumper)
            .repeating(),
        Control::Landmark(true),
    ),
    (
        Action::new("viewer_start", "Viewer: go to the start", &[Home]),
        Control::Seek(Tick(0)),
    ),
    (
        Action::new("viewer_end", "Viewer: go to the end", &[End]),
        Control::Seek(Tick(u64::MAX)),
    ),
    (
        Action::new("viewer_go_to", "Viewer: go to a time", &[KeyG]).on_pad(PadButton::LeftStick),
        Control::AskForTime,
    ),
    (
        Action::new(
            "viewer_search",
            "Viewer: search by a condition",
            &[KeyS, Slash],
        ),
        Control::Search,
    ),
    (
        Action::new("viewer_next_match", "Viewer: next match", &[KeyN]).repeating(),
        Control::Match(true),
    ),
    (
        Action::new("viewer_filter", "Viewer: filter the log", &[KeyL]),
        Control::Filter,
    ),
    (
        Action::new("viewer_state", "Viewer: the state", &[KeyI]),
        Control::State,
    ),
    (
        Action::new("viewer_zoom", "Viewer: zoom the timeline", &[KeyZ]),
        Control::Zoom(1),
    ),
    (
        Action::new("viewer_fog", "Viewer: fog and darkness", &[KeyF])
            .on_pad(PadButton::RightStick),
        Control::Fog,
    ),
    (
        Action::new("viewer_mask", "Viewer: delta mask", &[KeyM]),
        Control::Deltas,
    ),
    (
        Action::new("viewer_log", "Viewer: inputs and events", &[Tab]).on_pad(PadButton::Y),
        Control::Panel,
    ),
    (
        Action::new("viewer_hide", "Viewer: only the picture", &[KeyH]),
        Control::Hide,
    ),
    (
        Action::new("viewer_take_control", "Viewer: take control", &[KeyT]).on_pad(PadButton::Back),
        Control::TakeOver,
    ),
];

pub fn actions() -> impl Iterator<Item = Action> {
    TABLE.iter().map(|it| it.0)
}

/// Returns all the actions that work in the viewer.
pub fn group() -> Vec<Action> {
    actions()
        .chain([Action::FULLSCREEN, Action::PAUSE])
        .collect()
}

impl Control {
    /// `direction` is the way that the viewer is playing.
    pub(super) fn of(gesture: Gesture, direction: i64) -> Option<Self> {
        match gesture {
            Gesture::Act { action, is_shifted } => {
                Some(match TABLE.iter().find(|it| it.0 == action)?.1 {
                    Self::Play(1) if direction < 0 => Self::Play(direction),
                    Self::Tick(way) if is_shifted => Self::Event(way > 0),
                    Self::Match(_) if is_shifted => Self::Match(false),
                    Self::Zoom(_) if is_shifted => Self::Zoom(-1),
                    other => other,
                })
            }
            Gesture::Scroll(rows) => Some(Self::Zoom(-rows)),
            Gesture::Back => Some(Self::Close),
            _ => None,
        }
    }

    /// The action whose key does this.
    pub(super) fn action(self) -> Action {
        TABLE
            .iter()
            .find(|it| it.1 == self)
            .map_or(Action::PAUSE, |it| it.0)
    }
}
