//! Playing the mine: walking and digging by keys or by mouse, and the menus that its props open.

mod cues;
pub mod hints;
mod hosting;
mod pointing;
mod wild_cues;

use anyhow::Result;
use sunstone::mine::{Ground, place_name};
use sunstone::{Canvas, Display, Draw};
use sunstone_core::mine::floor::terrain::Terrain;
use sunstone_core::mine::geometry::Direction;
use sunstone_core::mine::input::{Input, Refusal};
use sunstone_core::mine::place::Place;
use sunstone_core::mine::prompt::{Offer, prompt};
use sunstone_core::mine::task::Chore;
use sunstone_core::mine::wilds::{Deed, blow};
use sunstone_core::mine::{Mine, movement};
use sunstone_core::{Step, Tick};
use sunstone_store::{Error, SaveStatus, Session};

pub use self::cues::scene;
use self::hints::Hints;
use super::{Briefing, Hands, Log, Play, Sitting};
use crate::client::controls::{ACTIONS, Action, Button};
use crate::client::menu::Page;
use crate::client::overlay::{draw_hint, draw_saved};
use crate::client::screens::{Command, Screen};
use crate::sound::{Cue, Scene};

/// A rest goes by this many ticks at a time.
const RESTING_TICKS: u32 = 200;

pub struct Mining {
    pub session: Session<Mine>,
    pub sitting: Sitting,
    /// A screen that the game has asked for, until it is taken.
    pub screen: Option<Screen>,
    pub hints: Hints,
    /// The way from the miner to the pointer, and whether the right button is down to go there.
    aim: Option<Direction>,
    follows_aim: bool,
    /// An action that was asked for during a swing, and waits for it to end.
    queued: Option<(Button, Action)>,
    ground: Ground,
}

impl Play for Mining {
    fn parts(&self) -> (&dyn Log, &Sitting) {
        (&self.session, &self.sitting)
    }

    fn parts_mut(&mut self) -> (&mut dyn Log, &mut Sitting) {
        (&mut self.session, &mut self.sitting)
    }

    fn close(self: Box<Self>) -> Result<SaveStatus, Error> {
        self.session.close()
    }

    fn advance(&mut self, hands: Hands<'_>) -> Result<()> {
        let had_hint = self.hints.current().is_some();
        self.pass_time()?;
        if hands.settings.hints && !had_hint && self.hints.current().is_some() {
            self.sitting.cues.push(Cue::new("hint"));
        }
        Ok(())
    }

    fn press(&mut self, button: Button, action: Option<Action>, hands: Hands<'_>) -> Result<()> {
        let clicked = (button == Button::LeftMouse).then(|| pointing::target(&self.session, hands));
        self.follows_aim |= button == Button::RightMouse;
        match clicked.flatten().or(action) {
            Some(Action::Pause) => self.screen = Some(Screen::Pause),
            Some(Action::Map) => {
                self.let_go()?;
                self.screen = Some(Screen::Map);
            }
            Some(action) => {
                self.sitting.held.press(button, action);
                if action.offset().is_none() {
                    self.queued = Some((button, action));
                }
            }
            None => {}
        }
        Ok(())
    }

    fn follow_buttons(&mut self, _: Hands<'_>) -> Result<()> {
        self.obey_buttons()
    }

    /// Stopping also brings the map up to date.
    fn let_go(&mut self) -> Result<()> {
        self.forget_buttons();
        self.steer(None)
    }

    fn forget_buttons(&mut self) {
        (self.sitting.held, self.queued, self.follows_aim) = Default::default();
    }

    fn retreat(&mut self) -> Result<()> {
        self.queued = Some((Button::RightMouse, Action::Return));
        Ok(())
    }

    fn release(&mut self, button: Button) {
        self.sitting.held.release(button);
        self.follows_aim &= button != Button::RightMouse;
    }

    fn point(&mut self, hands: Hands<'_>) {
        self.aim = pointing::aim(&self.session, hands);
    }

    fn take_screen(&mut self) -> Option<Screen> {
        self.screen.take()
    }

    fn draw(&mut self, display: &Display, canvas: &mut Canvas) {
        Mine::draw(
            self.session.view(),
            self.session.recent(),
            display,
            &mut self.ground,
            canvas,
        );
    }

    fn draw_over(&self, hands: Hands<'_>, canvas: &mut Canvas) {
        if let Some(hint) = self.hints.current().filter(|_| hands.settings.hints) {
            let keys: Vec<_> = hint.keys.iter().map(|&it| hands.key(it)).collect();
            draw_hint(&keys, hint.words, canvas);
        }
        pointing::draw_tooltip(self.session.view().state.live().place, hands, canvas);
        // A quiet word for a moment after each arrival, once that is safe on the disk.
        let arrived = self.session.view().state.live().arrived;
        if self.sitting.saving.through > arrived
            && self.session.now().since(arrived) < 4 * Tick::PER_SECOND
        {
            draw_saved("Saved", canvas);
        }
    }

    fn scene(&self) -> Scene {
        scene(self.session.view().state.live().place)
    }

    fn whereabouts(&self) -> String {
        let place = self.session.view().state.live().place;
        let name = place_name(place);
        place
            .depth()
            .map_or(name.to_owned(), |depth| format!("{depth}, {name}"))
    }

    fn briefing(&self) -> Briefing {
        let state = self.session.view().state;
        Briefing {
            progress: format!("down to L{}", state.flags().deepest),
            footnote: format!("Seed {}", state.seed()),
            retreat: (state.live().place != Place::Base)
                .then_some(("Return to town", Command::Retreat)),
            steering: "Walk",
            keys: ACTIONS[4..14]
                .iter()
                .map(|it| (it.0, words_for(it.0, state.live().place)))
                .collect(),
        }
    }
}

impl Mining {
    fn new(session: Session<Mine>) -> Self {
        Self {
            sitting: Sitting::new(&session),
            screen: None,
            hints: Hints::default(),
            aim: None,
            follows_aim: false,
            queued: None,
            ground: Ground::default(),
            session,
        }
    }

    /// Lets a tick pass, or many of a rest.
    pub fn pass_time(&mut self) -> Result<()> {
        let (mut next, task) = (
            self.session.now().after(1u32),
            self.session.view().state.live().task,
        );
        if let Some(rest) = task.filter(|task| task.chore == Chore::Resting) {
            next = next.after(RESTING_TICKS).min(rest.ends);
            self.sitting.skipped_until = next;
        }
        let steps = self.session.advance_to(next)?;
        self.hear(&steps);
        self.sitting.cues.extend(cues::steady(self.session.view()));
        self.sitting
            .cues
            .extend(wild_cues::steady(self.session.view()));
        self.hints.update(self.session.view());
        Ok(())
    }

    fn hear(&mut self, steps: &[Step<Mine>]) {
        let (view, events) = (
            self.session.view(),
            steps.iter().flat_map(|step| &step.events),
        );
        self.sitting
            .hear(events.filter_map(|event| cues::of(view, event)));
    }

    fn steer(&mut self, heading: Option<Direction>) -> Result<()> {
        if heading != self.session.view().state.live().body.heading {
            self.send(heading.map_or(Input::Stop, Input::Walk))?;
        }
        Ok(())
    }

    /// Whether there is rock, ore or a creature beside the miner that way.
    fn has_target(&self, way: Direction) -> bool {
        let view = self.session.view();
        let (terrain, (east, south)) = (Terrain::here(view), way.offset());
        let here = view.state.live().body.position(view.now).tile();
        let beside = [(east, south), (east, 0), (0, south)].map(|(x, y)| here.offset(x, y));
        let faces_a_creature = way == view.state.live().body.facing && blow::quarry(view).is_some();
        faces_a_creature
            || (beside.iter()).any(|&at| terrain.is_opaque(at) || terrain.is_target(at))
    }

    fn obey_buttons(&mut self) -> Result<()> {
        if self.screen.is_some() {
            return Ok(());
        }
        // Holding to dig walks on to the next thing to strike, so that a tunnel is made in one go.
        let is_afield = self.session.view().state.live().place != Place::Base;
        let is_digging = is_afield && self.sitting.held.is_swinging();
        let digs_by_mouse = is_digging && self.sitting.held.has(Button::LeftMouse);
        let is_clear = |way: &Direction| !self.has_target(*way);
        let aim = (self.aim).filter(|way| self.follows_aim || (digs_by_mouse && is_clear(way)));
        let heading = self.sitting.held.heading().or(aim);
        // A held key waits for firm ground, and is not refused at every tick.
        let keeps_digging = is_digging
            && movement::check_footing(self.session.view()).is_ok()
            && !heading.as_ref().is_some_and(is_clear);
        self.steer(heading)?;
        let (view, queued) = (self.session.view(), self.queued);
        let live = view.state.live();
        // It does not open by itself, or a click that was meant for a foe would choose from it.
        if live.has_fallen() && self.queued.take().is_some_and(|it| it.1 == Action::Use) {
            return self.open(Page::Fallen);
        }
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
                Some(Offer::Glade) => return self.open(Page::Glade),
                Some(Offer::Altar) => return self.open(Page::Altar),
                Some(Offer::Well) => return self.open(Page::Well),
                None => return Ok(()),
            },
            Some(Action::Return) if live.channel.is_open() => Input::CancelReturn,
            Some(Action::Return) => Input::Return,
            Some(Action::Backpack) => return self.open(Page::Backpack),
            Some(Action::Torch) if live.place.is_outside() => Input::Wilds(Deed::MakeCamp),
            Some(Action::Torch) => Input::PlaceTorch,
            Some(Action::Marker) => Input::PlaceMarker(live.body.facing),
            Some(Action::Crystal) if live.crystal.at.is_some() => Input::TakeCrystal,
            Some(Action::Crystal) => Input::PlaceCrystal,
            Some(Action::SwapSunstone) => Input::SwapSunstone,
            Some(Action::Swing) => {
                let is_by_mouse = queued.map_or(self.sitting.held.has(Button::LeftMouse), |it| {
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
        (self.screen, self.sitting.refusal) = (Some(Screen::Menu(page, None)), None);
        self.sitting.cues.push(Cue::new("ui_page"));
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
            (Some(refusal), _) => self
                .sitting
                .refuse(self.session.now(), explain(input, refusal)),
            (None, _) => {}
        }
        Ok(refusal.is_none())
    }
}

fn words_for(action: Action, place: Place) -> &'static str {
    match action {
        Action::Torch if place.is_outside() => "Make camp",
        _ => action.words(),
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
