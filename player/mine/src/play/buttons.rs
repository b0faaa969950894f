//! The inputs that the held and queued buttons ask for.

use anyhow::Result;
use sunstone_app::controls::Button;
use sunstone_app::{Action, Play};
use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::miner::movement;
use sunstone_mine::systems::miner::prompt::{Offer, prompt};
use sunstone_mine::systems::wilds::{WildsInput, blow, brambles, jump};
use sunstone_mine::values::geometry::Direction;
use sunstone_mine::values::place::Place;

use super::menu::Page;
use super::{MineController, actions};

/// Returns the direction of the held keys. Of two opposite keys, the one pressed later wins.
fn heading(play: &Play<'_, Mine>) -> Option<Direction> {
    let offsets = || play.held().filter_map(Action::offset);
    let east = offsets().map(|it| it.0).find(|&it| it != 0);
    let south = offsets().map(|it| it.1).find(|&it| it != 0);
    Direction::of(east.unwrap_or(0), south.unwrap_or(0))
}

/// Whether there is rock, ore, brambles or a creature beside the miner that way.
fn has_target(view: View<'_, Mine>, way: Direction) -> bool {
    let (terrain, (east, south)) = (Terrain::here(view), way.offset());
    let here = view.state.live().body.position(view.now).tile();
    let beside = [(east, south), (east, 0), (0, south)].map(|(x, y)| here.offset(x, y));
    let faces_a_creature = way == view.state.live().body.facing && blow::quarry(view).is_some();
    let is_thorny = !brambles::in_the_way(view, here.offset(east, south)).is_empty();
    faces_a_creature
        || is_thorny
        || (beside.iter()).any(|&at| terrain.is_opaque(at) || terrain.is_target(at))
}

impl MineController {
    pub(super) fn steer(
        &mut self,
        play: &mut Play<'_, Mine>,
        heading: Option<Direction>,
    ) -> Result<()> {
        if heading != play.view().state.live().body.heading {
            self.send(play, heading.map_or(Input::Stop, Input::Walk))?;
        }
        Ok(())
    }

    pub(super) fn obey_buttons(&mut self, play: &mut Play<'_, Mine>) -> Result<()> {
        if play.state.asked_screen.is_some() {
            return Ok(());
        }
        // Holding the swing button also walks on to the next target, so that a tunnel is dug in one go.
        let is_afield = play.view().state.live().place != Place::Base;
        let is_digging = is_afield && play.held().any(|it| it == actions::SWING);
        let digs_by_mouse = is_digging && play.state.held.has(Button::LeftMouse);
        let is_clear = |way: &Direction| !has_target(play.view(), *way);
        let aim = (self.aim).filter(|way| self.follows_aim || (digs_by_mouse && is_clear(way)));
        let heading = heading(play).or(aim);
        // A held key sends no swing on a moving floor, where it would be refused at every tick.
        let keeps_digging = is_digging
            && movement::check_footing(play.view()).is_ok()
            && !heading.as_ref().is_some_and(is_clear);
        self.steer(play, heading)?;
        let (view, queued) = (play.view(), self.queued);
        let live = view.state.live();
        // The fallen menu opens only on the use key, or a click that was meant for a foe could choose from it.
        if live.has_fallen() && self.queued.take().is_some_and(|it| it.1 == Action::USE) {
            return self.open(play, Page::Fallen);
        }
        if live.is_locked() {
            return Ok(());
        }
        if let Some(tool) = self.queued_tool.take() {
            return self.send(play, Input::UseTool(tool)).map(drop);
        }
        self.queued = None;
        let input = match queued
            .map(|it| it.1)
            .or(keeps_digging.then_some(actions::SWING))
        {
            Some(Action::USE) => match prompt(view).map(|prompt| prompt.offer) {
                Some(Offer::Act(input)) => input,
                Some(Offer::Visit(prop)) => return self.open(play, Page::of(prop)),
                Some(Offer::Entrance) => return self.open(play, Page::Layout),
                Some(Offer::Notice) => return self.open(play, Page::Notice),
                Some(Offer::Glade) => return self.open(play, Page::Glade),
                Some(Offer::Altar) => return self.open(play, Page::Altar),
                Some(Offer::Settler) => return self.open(play, Page::Settler),
                Some(Offer::Well) => return self.open(play, Page::Well),
                Some(Offer::Note) => return self.read(play),
                None => return Ok(()),
            },
            Some(actions::RETURN) if live.channel.is_open() => Input::CancelReturn,
            Some(actions::RETURN) => Input::Return,
            Some(actions::BACKPACK) => return self.open(play, Page::Backpack),
            Some(actions::KIT) => return self.open(play, Page::Kit),
            Some(actions::JOURNAL) => return self.open(play, Page::Journal),
            Some(actions::TORCH) if live.place.is_outside() => Input::Wilds(WildsInput::MakeCamp),
            Some(actions::TORCH) => Input::PlaceTorch,
            Some(actions::MARKER) => Input::PlaceMarker(live.body.facing),
            Some(actions::CRYSTAL) if live.crystal.at.is_some() => Input::TakeCrystal,
            Some(actions::CRYSTAL) => Input::PlaceCrystal,
            Some(actions::JUMP | actions::SWAP_SUNSTONE) if jump::is_allowed(view) => {
                Input::Wilds(WildsInput::Jump)
            }
            Some(actions::SWAP_SUNSTONE) => Input::SwapSunstone,
            Some(actions::SWING) => {
                let is_by_mouse = queued.map_or(play.state.held.has(Button::LeftMouse), |it| {
                    it.0 == Button::LeftMouse
                });
                // Steer for zero ticks, to turn the miner toward the pointer.
                if let Some(aim) = self.aim.filter(|&it| is_by_mouse && it != live.body.facing) {
                    self.steer(play, Some(aim))?;
                    self.send(play, Input::Swing)?;
                    return self.steer(play, heading);
                }
                Input::Swing
            }
            _ => return Ok(()),
        };
        self.send(play, input).map(drop)
    }
}
