//! The mouse in the mine: where it aims, and what it is over.

use sunstone::mine::hud::belt;
use sunstone::mine::{Camera, prompts};
use sunstone::{Canvas, Colour};
use sunstone_core::mine::Mine;
use sunstone_core::mine::geometry::Direction;
use sunstone_core::mine::place::Place;
use sunstone_store::Session;

use crate::client::controls::Action;
use crate::client::play::Hands;

/// Within this many pixels of the miner, the pointer points nowhere.
const DEAD_ZONE: i32 = 6;

/// The nearest of the eight directions from the miner to the pointer.
pub fn aim(session: &Session<Mine>, hands: Hands<'_>) -> Option<Direction> {
    let (view, (across, down)) = (session.view(), hands.pointer?);
    let camera = Camera::following(view, session.recent(), &hands.display());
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
pub fn target(session: &Session<Mine>, hands: Hands<'_>) -> Option<Action> {
    let pointer = hands.pointer?;
    let prompt = prompts::area(session.view(), session.recent(), &hands.display());
    // There is nothing to dig in town, so a click anywhere talks to whoever is near.
    let is_in_town = session.view().state.live().place == Place::Base;
    let on_belt = belt::buttons().find(|(_, area)| area.contains(pointer));
    (on_belt.and_then(|(name, _)| Action::named(name))).or(prompt
        .filter(|area| is_in_town || area.inset(-2).contains(pointer))
        .map(|_| Action::Use))
}

pub fn draw_tooltip(place: Place, hands: Hands<'_>, canvas: &mut Canvas) {
    for (name, area) in
        belt::buttons().filter(|(_, area)| hands.pointer.is_some_and(|it| area.contains(it)))
    {
        canvas.wash(area.inset(1), Colour::GOLD, 0.2);
        canvas.tag(
            area.middle().0,
            area.y - 21,
            None,
            Action::named(name).map_or("", |it| super::words_for(it, place)),
            Colour::CREAM,
        );
    }
}
