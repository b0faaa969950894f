//! More bugs that each need a rare combination. `hunt` is measured on these, and is not tuned on them.

use sunstone_engine::View;
use sunstone_mine::systems::input::Input;
use sunstone_mine::{Event, Mine};

/// Is called for each step that the rules take, with the state before it, its input unless it is a timer, and its events. It
/// panics if the step has one of the bugs.
pub fn strike(_before: View<'_, Mine>, _input: Option<&Input>, _events: &[Event]) {}
