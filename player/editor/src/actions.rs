//! The editor's keys, and what each does.

use sunstone_app::Action;
use sunstone_app::KeyCode::*;
use sunstone_app::ui::Gesture;

use crate::BalanceEditor;

const LEFT: Action = Action::new("editor_left", "Editor: shallower", &[ArrowLeft]).repeating();
const RIGHT: Action = Action::new("editor_right", "Editor: deeper", &[ArrowRight]).repeating();
const UP: Action = Action::new("editor_up", "Editor: raise the point", &[ArrowUp]).repeating();
const DOWN: Action =
    Action::new("editor_down", "Editor: lower the point", &[ArrowDown]).repeating();
const PREVIOUS_CURVE: Action =
    Action::new("editor_previous_curve", "Editor: previous curve", &[PageUp]).repeating();
const NEXT_CURVE: Action =
    Action::new("editor_next_curve", "Editor: next curve", &[PageDown]).repeating();
pub const NEXT_POINT: Action = Action::new("editor_next_point", "Editor: next point", &[Tab]);
const ADD: Action = Action::new("editor_add", "Editor: add a point", &[Insert, KeyA]);
const REMOVE: Action = Action::new(
    "editor_remove",
    "Editor: remove the point",
    &[Delete, Backspace],
);
pub const TYPE: Action = Action::new(
    "editor_type",
    "Editor: type the points",
    &[Enter, NumpadEnter],
);
pub const RESET: Action = Action::new("editor_reset", "Editor: the built-in curve", &[KeyO]);
pub const SEED: Action = Action::new("editor_seed", "Editor: another seed", &[KeyN]);
pub const PLAY: Action = Action::new("editor_play", "Editor: play here", &[KeyP]);

pub const ALL: &[Action] = &[
    LEFT,
    RIGHT,
    UP,
    DOWN,
    PREVIOUS_CURVE,
    NEXT_CURVE,
    NEXT_POINT,
    ADD,
    REMOVE,
    TYPE,
    RESET,
    SEED,
    PLAY,
];

impl BalanceEditor {
    pub(crate) fn handle_key(&mut self, gesture: Gesture, is_shifted: bool) {
        let (far, way) = if is_shifted { (10, -1) } else { (1, 1) };
        match gesture {
            Gesture::Back => self.cancel(),
            // The curve must not change under the pointer.
            _ if self.drag.is_some() => {}
            Gesture::Accept if self.typing.is_some() => _ = self.finish_typing(),
            Gesture::Shortcut('s') => self.save(),
            Gesture::Shortcut(letter @ ('y' | 'z')) => self.undo(letter == 'y' || is_shifted),
            Gesture::Act { action, .. } if self.typing.is_none() => match action {
                LEFT => self.nudge(-far, 0),
                RIGHT => self.nudge(far, 0),
                UP => self.nudge(0, far),
                DOWN => self.nudge(0, -far),
                PREVIOUS_CURVE => self.turn_curve(-1),
                NEXT_CURVE => self.turn_curve(1),
                NEXT_POINT => self.turn_point(way),
                ADD => self.add_point(),
                REMOVE => self.point.into_iter().for_each(|it| self.remove_point(it)),
                TYPE => self.start_typing(),
                RESET => self.reset_curve(),
                SEED => self.turn_seed(way),
                PLAY => self.play_here(),
                _ => {}
            },
            _ => {}
        }
    }
}
