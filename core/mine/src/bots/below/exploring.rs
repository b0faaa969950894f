//! What the progress bot does below out of curiosity: sights, pages, strongboxes and its tools.

use super::{ANYWHERE, Choice, DETOUR, Outlook};
use crate::content::kit::Tool;
use crate::content::prop::Prop;
use crate::systems::input::Input;
use crate::systems::journal::{Discovery, relics, story};
use crate::systems::kit::{self, uses};
use crate::systems::miner::reach;
use crate::systems::town::parties;
use crate::values::geometry::TilePos;
use crate::values::place::Place;

impl Outlook<'_> {
    fn has_seen(&self, what: Discovery) -> bool {
        self.view.state.flags().journal.has(what)
    }

    /// Returns something on this floor that is not in the journal yet.
    pub(super) fn sightsee(&self) -> Option<Choice> {
        let (state, place) = (self.view.state, Place::Floor(self.depth));
        let strongbox = parties::strongbox(state, &self.terrain, place)
            .filter(|_| !self.has_seen(Discovery::Strongbox(self.depth)));
        let note = story::note_at(state, &self.terrain, place)
            .filter(|_| !self.has_seen(Discovery::Note(self.depth)));
        let landmark = self
            .terrain
            .floor
            .landmark
            .filter(|it| !self.has_seen(Discovery::Landmark(it.1)));
        (self.nearest(strongbox.map(|it| it.0), ANYWHERE, Input::OpenStrongbox))
            .or_else(|| self.nearest(note, ANYWHERE, Input::Read))
            .or_else(|| self.nearest(landmark.map(|it| it.0), ANYWHERE, Input::Stop))
            .or_else(|| self.follow_the_rod())
    }

    fn follow_the_rod(&self) -> Option<Choice> {
        let at = kit::at_work(self.view.state.live(), Tool::Rod, self.view.now)?.at;
        let is_shut = self.props(&[Prop::Cart, Prop::RelicChest]).contains(&at);
        let input = if is_shut { Input::Search } else { Input::Swing };
        let is_there = is_shut || self.terrain.pockets().any(|it| it == at);
        self.nearest(is_there.then_some(at), 3 * DETOUR, input)
    }

    /// Returns the uses of tools that it would like here. Some may be refused.
    pub(super) fn tool_wishes(&self) -> impl Iterator<Item = Input> {
        let (state, miner) = (self.view.state, reach::underfoot(self.view));
        let is_worth_it = move |&&tool: &&Tool| {
            let Some(figures) = kit::tuning(state, tool).filter(|_| {
                self.view.now >= state.live().kit.ready(tool) && kit::owns(state, tool)
            }) else {
                return false;
            };
            let is_first_here = state
                .live()
                .kit
                .uses
                .get(&tool)
                .is_none_or(|it| it.began < state.live().arrived);
            let aimed = || uses::aim(self.view, tool, figures).map_or(Vec::new(), |it| it.1);
            let is_near = |at: &TilePos| miner.is_within(figures.radius.get(), *at);
            match tool {
                Tool::Rod => is_first_here && relics::next_at(state, self.depth).is_some(),
                Tool::Charge => {
                    self.terrain
                        .nodes()
                        .map(|it| it.0)
                        .chain(self.mask.scanned.iter().copied())
                        .filter(is_near)
                        .count()
                        >= 2
                }
                Tool::Lantern => self.mask.mined.len() == 1,
                Tool::Drill => aimed()
                    .iter()
                    .any(|at| self.terrain.node(*at).is_some() || self.mask.scanned.contains(at)),
                Tool::Fork => aimed().len() >= 2,
                Tool::Moths => {
                    is_first_here
                        && !self
                            .mask
                            .explored
                            .contains(self.terrain.floor.exit.offset(0, -3))
                }
            }
        };
        Tool::ALL
            .iter()
            .filter(is_worth_it)
            .map(|&it| Input::UseTool(it))
    }
}
