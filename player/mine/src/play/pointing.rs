//! The mouse in the mine: where it aims, and what it is over.

use super::actions;
use sunstone_app::controls::Action;
use sunstone_app::play::HeldInput;
use sunstone_canvas::{Canvas, Colour, Rect};
use sunstone_engine::State;
use sunstone_mine::Mine;
use sunstone_mine::content::kit::Tool;
use sunstone_mine::values::geometry::Direction;
use sunstone_mine::values::place::Place;
use sunstone_store::Session;

use crate::draw::hud::{belt, journal};
use crate::draw::{Camera, prompts};
use crate::story;

/// Within this many pixels of the miner, the pointer gives no direction.
const DEAD_ZONE: i32 = 6;

/// The nearest of the eight directions from the miner to the pointer.
pub fn aim(session: &Session<Mine>, held: HeldInput<'_>) -> Option<Direction> {
    let (view, (across, down)) = (session.view(), held.pointer?);
    let camera = Camera::following(view, session.recent(), &held.display());
    let (x, y) = camera.show(view.state.live().body.position(view.now));
    let (east, south) = (across - x, down - y);
    let part = |along: i32, other: i32| {
        if along.abs() * 12 > other.abs() * 5 {
            along.signum()
        } else {
            0
        }
    };
    Direction::of(part(east, south), part(south, east))
        .filter(|_| east.abs().max(south.abs()) > DEAD_ZONE)
}

/// The action of the HUD's button or the prompt that the pointer is on.
pub fn target(session: &Session<Mine>, held: HeldInput<'_>) -> Option<Action> {
    let pointer = held.pointer?;
    let prompt = prompts::area(session.view(), session.recent(), &held.display());
    // There is nothing to dig in town, so a click anywhere talks to whoever is near.
    let is_in_town = session.view().state.live().place == Place::Base;
    let on_belt = belt::buttons(session.view().state).find(|(_, area)| area.contains(pointer));
    (on_belt.and_then(|(name, _)| actions::named(name))).or(prompt
        .filter(|area| is_in_town || area.inset(-2).contains(pointer))
        .map(|_| Action::USE))
}

/// The tool whose button the pointer is on.
pub fn tool(state: &State<Mine>, held: HeldInput<'_>) -> Option<(Tool, Rect)> {
    let pointer = held
        .pointer
        .filter(|_| state.live().place.depth().is_some())?;
    journal::tool_buttons(state).find(|it| it.1.contains(pointer))
}

pub fn draw_tooltip(state: &State<Mine>, held: HeldInput<'_>, canvas: &mut Canvas) {
    let place = state.live().place;
    if let Some((tool, area)) = tool(state, held) {
        canvas.wash(area.inset(1), Colour::GOLD, 0.2);
        canvas.tag(
            area.x - 46,
            area.y + 2,
            None,
            &story::words("tool", tool).title,
            Colour::CREAM,
        );
    }
    for (name, area) in
        belt::buttons(state).filter(|(_, area)| held.pointer.is_some_and(|it| area.contains(it)))
    {
        canvas.wash(area.inset(1), Colour::GOLD, 0.2);
        canvas.tag(
            area.middle().0,
            area.y - 21,
            None,
            actions::named(name).map_or("", |it| actions::words_for(it, place)),
            Colour::CREAM,
        );
    }
}
