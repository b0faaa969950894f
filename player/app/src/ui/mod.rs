//! Immediate-mode menus for keyboard, gamepad and mouse. A screen is one function, run once for each gesture and once
//! for each frame: it draws its widgets, and learns which of them was chosen.

mod field;
mod list;
pub mod text_field;
mod widgets;

use sunstone_canvas::{Canvas, Rect};

pub use self::widgets::draw_icon;
use crate::controls::{Action, Keys};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Gesture {
    Move(i32, i32),
    Accept,
    Alternate,
    Back,
    /// Switches to the next tab (1) or the previous one (-1).
    Turn(i32),
    Point,
    Click,
    Release,
    RightClick {
        is_shifted: bool,
    },
    Scroll(i32),
    /// Moves through a list by that many screenfuls.
    Page(i32),
    /// A letter with Ctrl, for an editor.
    Shortcut(char),
    /// An action of a screen that has its own.
    Act {
        action: Action,
        is_shifted: bool,
    },
}

/// Something that can have the focus.
#[derive(Debug, Clone, PartialEq)]
pub struct Spot {
    pub label: String,
    pub area: Rect,
    /// Its row for navigation: up and down move between lines, and left and right along one.
    line: i32,
    is_shown: bool,
    is_field: bool,
}

/// A screen's UI state that persists between runs.
#[derive(Debug, Default)]
pub struct Focus {
    pub index: usize,
    pub tab: usize,
    /// The first row of its list that is shown.
    first_row: usize,
    is_scroll_bar_held: bool,
    spots: Vec<Spot>,
    /// The label and area of everything clickable, for tests and scripts to find.
    pub targets: Vec<(String, Rect)>,
}

impl Focus {
    /// Returns the label of what has the focus.
    pub fn label(&self) -> Option<&str> {
        self.spots.get(self.index).map(|it| it.label.as_str())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Response {
    pub has_focus: bool,
    /// It was activated by the use key or a click.
    pub is_chosen: bool,
    /// It was activated by the primary action or a right click.
    pub is_alternate: bool,
}

pub struct Ui<'a> {
    /// While a gesture is handled, this is one pixel, so that drawing costs next to nothing.
    pub canvas: &'a mut Canvas,
    /// The size of the picture.
    size: (i32, i32),
    pub is_shifted: bool,
    pub gesture: Option<Gesture>,
    pub pointer: Option<(i32, i32)>,
    pub focus: &'a mut Focus,
    pub keys: &'a Keys,
    pub is_on_pad: bool,
    pub sound: Option<&'static str>,
    spots: Vec<Spot>,
}

impl<'a> Ui<'a> {
    pub fn begin(
        (canvas, size): (&'a mut Canvas, (i32, i32)),
        focus: &'a mut Focus,
        (gesture, pointer): (Option<Gesture>, Option<(i32, i32)>),
        (keys, is_on_pad): (&'a Keys, bool),
    ) -> Self {
        focus.targets.clear();
        let mut ui = Self {
            canvas,
            size,
            is_shifted: false,
            gesture,
            pointer,
            focus,
            keys,
            is_on_pad,
            sound: None,
            spots: Vec::new(),
        };
        let moved = match gesture {
            Some(Gesture::Move(east, south)) => ui.neighbour(east, south),
            // A pointer that drifts while someone types must not take their field away.
            Some(Gesture::Point)
                if ui
                    .focus
                    .spots
                    .get(ui.focus.index)
                    .is_some_and(|it| it.is_field) =>
            {
                None
            }
            Some(Gesture::Point) if ui.focus.is_scroll_bar_held => None,
            Some(Gesture::Point | Gesture::Click | Gesture::RightClick { .. }) => {
                (ui.focus.spots.iter()).position(|it| it.is_shown && ui.points_at(it.area))
            }
            _ => None,
        };
        if let Some(index) = moved.filter(|&it| it != ui.focus.index) {
            (ui.focus.index, ui.sound) = (index, Some("ui_move"));
            ui.gesture.take_if(|it| matches!(it, Gesture::Move(..)));
        }
        ui
    }

    /// Ends the run, and returns the sound that the gesture should make.
    pub fn end(self) -> Option<&'static str> {
        self.focus.index = self.focus.index.min(self.spots.len().saturating_sub(1));
        self.focus.spots = self.spots;
        self.sound
    }

    fn neighbour(&self, east: i32, south: i32) -> Option<usize> {
        let spots = &self.focus.spots;
        let from = spots.get(self.focus.index)?;
        let across = |spot: &Spot| spot.area.middle().0 - from.area.middle().0;
        let others = spots.iter().enumerate();
        let found = if south == 0 {
            let beside = others.filter(|(_, it)| it.line == from.line && across(it) * east > 0);
            beside.min_by_key(|(_, it)| across(it).abs())
        } else {
            // Wrap around at the top and bottom.
            let lines = |spot: &Spot| ((spot.line - from.line) * south).rem_euclid(1 << 20);
            (others.filter(|(_, it)| it.line != from.line))
                .min_by_key(|(_, it)| (lines(it), across(it).abs()))
        };
        found.map(|(index, _)| index)
    }

    /// Whether what is drawn will be seen.
    pub fn is_seen(&self) -> bool {
        self.canvas.size() == self.size
    }

    /// Returns an area in the middle of the picture, whatever size that is.
    pub fn centred(&self, width: i32, height: i32) -> Rect {
        Rect::new(
            (self.size.0 - width) / 2,
            (self.size.1 - height) / 2,
            width,
            height,
        )
    }

    pub fn points_at(&self, area: Rect) -> bool {
        self.pointer.is_some_and(|it| area.contains(it))
    }

    /// Consumes the pending gesture if it is `gesture`, and returns whether it was.
    pub fn takes(&mut self, gesture: Gesture) -> bool {
        self.gesture.take_if(|it| *it == gesture).is_some()
    }

    pub fn key(&self, action: Action) -> String {
        self.keys.label(action, self.is_on_pad)
    }

    /// Registers a clickable area that never takes the focus, and returns whether it was clicked.
    pub fn is_clicked(&mut self, label: &str, area: Rect) -> bool {
        self.focus.targets.push((label.to_owned(), area));
        self.points_at(area) && self.takes(Gesture::Click)
    }

    /// Consumes a click in `area`, so that it does not reach what is behind it.
    pub fn swallow_click(&mut self, area: Rect) {
        if self.points_at(area) {
            self.takes(Gesture::Click);
        }
    }

    pub fn spot(&mut self, label: &str, area: Rect, line: i32) -> Response {
        let has_focus = self.spots.len() == self.focus.index;
        self.spots.push(Spot {
            label: label.to_owned(),
            area,
            line,
            is_shown: true,
            is_field: false,
        });
        let is_right_click = |it: &mut Gesture| matches!(it, Gesture::RightClick { .. });
        let is_chosen = self.is_clicked(label, area) || (has_focus && self.takes(Gesture::Accept));
        let is_alternate = (has_focus && self.takes(Gesture::Alternate))
            || (self.points_at(area) && self.gesture.take_if(is_right_click).is_some());
        if is_chosen {
            self.sound = Some("ui_accept");
        }
        Response {
            has_focus,
            is_chosen,
            is_alternate,
        }
    }
}
