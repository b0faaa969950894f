//! Turns buttons into inputs, and decides when game time passes. It holds no rule of the game.

mod cues;
pub mod hints;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use sunstone_core::mine::Mine;
use sunstone_core::mine::floor::terrain::Terrain;
use sunstone_core::mine::geometry::Direction;
use sunstone_core::mine::input::{Input, Refusal};
use sunstone_core::mine::prompt::{Offer, prompt};
use sunstone_core::mine::task::Chore;
use sunstone_core::{Step, Tick};
use sunstone_store::{SaveStatus, Session};

pub use self::cues::scene;
use self::hints::Hints;
use super::controls::{Action, Button, Held};
use super::menu::Page;
use crate::sound::Cue;

/// The game waits for the disk once this much play is unacknowledged.
const MOST_UNSAVED_TICKS: u32 = 5 * Tick::PER_SECOND;
/// A rest goes by this many ticks at a time.
const RESTING_TICKS: u32 = 200;

pub struct Play {
    pub session: Session<Mine>,
    pub saving: SaveStatus,
    /// Why the last input was refused, or some other word for the player, and when it came.
    pub refusal: Option<(Tick, String)>,
    /// A menu that the game has asked for, and sounds that it has made, until they are taken.
    pub page: Option<Page>,
    pub cues: Vec<Cue>,
    pub hints: Hints,
    /// The way from the miner to the pointer, and whether the right button is down to go there.
    pub aim: Option<Direction>,
    pub follows_aim: bool,
    pub held: Held,
    /// The report that each panic has written, so that meeting one again writes no other.
    pub reported: BTreeMap<String, PathBuf>,
    /// Where the last rest got to. Time that was skipped is not play waiting to be saved.
    rested_until: Tick,
    /// An action that was asked for during a swing, and waits for it to end.
    queued: Option<(Button, Action)>,
}

impl Play {
    pub fn new(session: Session<Mine>) -> Self {
        Self {
            saving: session.status(),
            refusal: None,
            page: None,
            cues: Vec::new(),
            hints: Hints::default(),
            aim: None,
            follows_aim: false,
            held: Held::default(),
            reported: BTreeMap::new(),
            rested_until: Tick(0),
            queued: None,
            session,
        }
    }

    pub fn is_saved(&self) -> bool {
        self.saving.through == self.session.now() && self.saving.acknowledged == self.session.end()
    }

    pub fn is_waiting_for_disk(&self) -> bool {
        let safe = self.saving.through.max(self.rested_until);
        self.session.now().since(safe) >= MOST_UNSAVED_TICKS
    }

    pub fn tick(&mut self) -> Result<()> {
        // A save can resume with the miner still walking, while no key is down.
        self.follow_buttons()?;
        self.advance()?;
        self.follow_buttons()
    }

    /// Lets a tick pass, or many of a rest.
    pub(super) fn advance(&mut self) -> Result<()> {
        let (mut next, task) = (
            self.session.now().after(1u32),
            self.session.view().state.live().task,
        );
        if let Some(rest) = task.filter(|task| task.chore == Chore::Resting) {
            next = next.after(RESTING_TICKS).min(rest.ends);
            self.rested_until = next;
        }
        let steps = self.session.advance_to(next)?;
        self.hear(&steps);
        self.cues.extend(cues::steady(self.session.view()));
        self.hints.update(self.session.view());
        Ok(())
    }

    fn hear(&mut self, steps: &[Step<Mine>]) {
        let (view, events) = (
            self.session.view(),
            steps.iter().flat_map(|step| &step.events),
        );
        for cue in events.filter_map(|event| cues::of(view, event)) {
            // Ten of one sound at once are only a louder one.
            if !self.cues.iter().any(|it| it.name == cue.name) {
                self.cues.push(cue);
            }
        }
    }

    /// Lets go of every button, and stops the miner, which also brings the map up to date.
    pub fn let_go(&mut self) -> Result<()> {
        self.forget_buttons();
        self.steer(None)
    }

    pub fn forget_buttons(&mut self) {
        (self.held, self.queued, self.follows_aim) = (Held::default(), None, false);
    }

    pub fn bookmark(&mut self) -> Result<()> {
        self.session.bookmark("Bookmark")?;
        self.refusal = Some((self.session.now(), "Bookmarked for the replay".to_owned()));
        self.cues.push(Cue::new("ui_accept"));
        Ok(())
    }

    /// The action waits for any swing to end.
    pub fn ask(&mut self, button: Button, action: Action) {
        self.queued = Some((button, action));
    }

    fn steer(&mut self, heading: Option<Direction>) -> Result<()> {
        if heading != self.session.view().state.live().body.heading {
            self.send(heading.map_or(Input::Stop, Input::Walk))?;
        }
        Ok(())
    }

    /// Whether there is rock or ore beside the miner that way.
    fn has_target(&self, way: Direction) -> bool {
        let view = self.session.view();
        let (terrain, (east, south)) = (Terrain::here(view), way.offset());
        let here = view.state.live().body.position(view.now).tile();
        let beside = [(east, south), (east, 0), (0, south)].map(|(x, y)| here.offset(x, y));
        (beside.iter()).any(|&at| terrain.is_opaque(at) || terrain.node(at).is_some())
    }

    /// Sends whatever it takes for the game to agree with the buttons.
    pub fn follow_buttons(&mut self) -> Result<()> {
        if self.page.is_some() {
            return Ok(());
        }
        // Holding to dig walks on to the next thing to strike, so that a tunnel is made in one go.
        let is_below = self.session.view().state.live().place.depth().is_some();
        let is_digging = is_below && self.held.is_swinging();
        let digs_by_mouse = is_digging && self.held.has(Button::LeftMouse);
        let is_clear = |way: &Direction| !self.has_target(*way);
        let aim = (self.aim).filter(|way| self.follows_aim || (digs_by_mouse && is_clear(way)));
        let heading = self.held.heading().or(aim);
        let keeps_digging = is_digging && !heading.as_ref().is_some_and(is_clear);
        self.steer(heading)?;
        let (view, queued) = (self.session.view(), self.queued);
        let live = view.state.live();
        if live.is_locked() {
            return Ok(());
        }
        self.queued = None;
        let input = match queued
            .map(|it| it.1)
            .or(keeps_digging.then_some(Action::Swing))
        {
            Some(Action::Use) => match prompt(view).map(|prompt| prompt.offer) {
                Some(Offer::Act(input)) => input,
                Some(Offer::Visit(prop)) => return self.open(Page::of(prop)),
                Some(Offer::Entrance) => return self.open(Page::Layout),
                Some(Offer::Notice) => return self.open(Page::Notice),
                None => return Ok(()),
            },
            Some(Action::Return) if live.channel.is_open() => Input::CancelReturn,
            Some(Action::Return) => Input::Return,
            Some(Action::Backpack) => return self.open(Page::Backpack),
            Some(Action::Torch) => Input::PlaceTorch,
            Some(Action::Marker) => Input::PlaceMarker(live.body.facing),
            Some(Action::Crystal) if live.crystal.at.is_some() => Input::TakeCrystal,
            Some(Action::Crystal) => Input::PlaceCrystal,
            Some(Action::SwapSunstone) => Input::SwapSunstone,
            Some(Action::Swing) => {
                let is_by_mouse = queued.map_or(self.held.has(Button::LeftMouse), |it| {
                    it.0 == Button::LeftMouse
                });
                // A step of no length turns the miner to the pointer.
                if let Some(aim) = self.aim.filter(|&it| is_by_mouse && it != live.body.facing) {
                    self.steer(Some(aim))?;
                    self.send(Input::Swing)?;
                    return self.steer(heading);
                }
                Input::Swing
            }
            _ => return Ok(()),
        };
        self.send(input).map(drop)
    }

    fn open(&mut self, page: Page) -> Result<()> {
        (self.page, self.refusal) = (Some(page), None);
        Ok(())
    }

    /// Tells whether the input was accepted. A refusal that can be overruled becomes a question.
    pub fn send(&mut self, input: Input) -> Result<bool> {
        let steps = self.session.send(input)?;
        self.hear(&steps);
        let refusal = steps.first().and_then(|step| step.refusal);
        match (refusal, input.departure()) {
            (Some(Refusal::WouldLoseItems(depth)), Some(departure)) => {
                self.open(Page::Warning(departure, depth))?;
            }
            (Some(refusal), _) => {
                self.refusal = Some((self.session.now(), explain(input, refusal)));
                self.cues.push(Cue::new("refuse"));
            }
            (None, _) => {}
        }
        Ok(refusal.is_none())
    }
}

fn explain(input: Input, refusal: Refusal) -> String {
    match (input, refusal) {
        (Input::PlaceTorch, Refusal::NotCarried) => {
            "You have no torches. The shop sells them".to_owned()
        }
        (Input::SwapSunstone, Refusal::NotCarried) => {
            "You have no charged spare. The shop sells sunstones".to_owned()
        }
        _ => refusal.to_string(),
    }
}
