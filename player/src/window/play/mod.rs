//! Turns buttons into inputs, and decides when game time passes. It holds no rule of the game.

use anyhow::Result;
use sunstone_core::Tick;
use sunstone_core::mine::Mine;
use sunstone_core::mine::input::{Input, Refusal};
use sunstone_core::mine::prompt::{Offer, prompt};
use sunstone_core::mine::task::Chore;
use sunstone_store::{Notice, SaveStatus, Session};

use super::keys::{Action, Button, Held};
use super::menu::{Cursor, Page};

/// The game waits for the disk once this much play is unacknowledged.
const MOST_UNSAVED_TICKS: u32 = 5 * Tick::PER_SECOND;

/// A rest goes by this many ticks at a time.
const RESTING_TICKS: u32 = 200;
const NOTICE_TICKS: u32 = 10 * Tick::PER_SECOND;

/// Game time passes only in `Playing`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Title,
    Playing,
    Paused,
    Map,
    Menu(Cursor),
    Quitting,
}

pub struct Play {
    pub session: Session<Mine>,
    pub mode: Mode,
    pub saving: SaveStatus,
    /// The last refusal, and when it came.
    pub refusal: Option<(Tick, Refusal)>,
    /// When this sitting began.
    pub resumed_at: Tick,
    /// How many of the store's notices have had their turn on screen, and when the next one's began.
    told: (usize, Tick),
    /// Where the last rest got to. Time that was skipped is not play waiting to be saved.
    rested_until: Tick,
    held: Held,
    /// An action that was asked for during a swing, and waits for it to end.
    queued: Option<Action>,
}

impl Play {
    pub fn new(session: Session<Mine>, shows_title: bool) -> Self {
        Self {
            mode: if shows_title {
                Mode::Title
            } else {
                Mode::Playing
            },
            saving: session.status(),
            refusal: None,
            resumed_at: session.now(),
            told: (0, session.now()),
            rested_until: Tick(0),
            held: Held::default(),
            queued: None,
            session,
        }
    }

    pub fn wants_to_quit(&self) -> bool {
        self.mode == Mode::Quitting
    }

    /// Asks how saving is going, and tells whether that has changed.
    pub fn check_saving(&mut self) -> bool {
        let (status, now) = (self.session.status(), self.session.now());
        if self.news().is_none() {
            self.told.1 = now;
        } else if now.since(self.told.1) >= NOTICE_TICKS {
            self.told = (self.told.0 + 1, now);
        }
        std::mem::replace(&mut self.saving, status) != self.saving
    }

    /// The notice whose turn it is.
    pub fn news(&self) -> Option<&Notice> {
        self.saving.notices.get(self.told.0)
    }

    pub fn is_saved(&self) -> bool {
        self.saving.through == self.session.now() && self.saving.acknowledged == self.session.end()
    }

    pub fn is_waiting_for_disk(&self) -> bool {
        self.session
            .now()
            .since(self.saving.through.max(self.rested_until))
            >= MOST_UNSAVED_TICKS
    }

    pub fn is_running(&self) -> bool {
        self.mode == Mode::Playing && !self.is_waiting_for_disk()
    }

    pub fn tick(&mut self) -> Result<()> {
        // A save can resume with the miner still walking, while no key is down.
        self.follow_buttons()?;
        let mut next = self.session.now().after(1u32);
        if let Some(rest) = self
            .session
            .view()
            .state
            .live()
            .task
            .filter(|task| task.chore == Chore::Resting)
        {
            next = next.after(RESTING_TICKS).min(rest.ends);
            self.rested_until = next;
        }
        self.session.advance_to(next)?;
        self.follow_buttons()
    }

    /// The window will not hear of keys that are let go from now on.
    pub fn lose_focus(&mut self) -> Result<()> {
        (self.held, self.queued) = (Held::default(), None);
        if self.mode == Mode::Playing {
            self.follow_buttons()?;
            self.mode = Mode::Paused;
        }
        Ok(())
    }

    pub fn button(&mut self, button: Button, is_down: bool) -> Result<()> {
        self.held.set(button, is_down);
        // A click swings the pickaxe, and must not sell a whole stack.
        let is_stray_click = button == Button::Mouse && matches!(self.mode, Mode::Menu(_));
        if let Some(action) = button.action().filter(|_| is_down && !is_stray_click) {
            self.press(action)?;
        }
        // At once and not at the next tick, so that the briefest tap still turns the miner.
        if self.is_running() {
            self.follow_buttons()
        } else {
            Ok(())
        }
    }

    fn press(&mut self, action: Action) -> Result<()> {
        self.mode = match (self.mode, action) {
            (Mode::Title | Mode::Paused, Action::Quit) | (Mode::Quitting, _) => Mode::Quitting,
            (Mode::Playing, Action::Pause) => Mode::Paused,
            (Mode::Map, Action::Map) | (Mode::Menu(_), Action::Backpack) => Mode::Playing,
            (_, Action::Map) => {
                // Stopping brings the map up to date.
                if self.session.view().state.live().body.heading.is_some() {
                    self.send(Input::Stop)?;
                }
                Mode::Map
            }
            // The backpack waits for a swing to end too, or nothing in it could be dropped.
            (_, Action::Backpack) | (Mode::Paused, Action::Return) => {
                self.queued = Some(action);
                Mode::Playing
            }
            (Mode::Title | Mode::Paused, _) | (_, Action::Pause) => Mode::Playing,
            (Mode::Menu(cursor), _) => return self.in_menu(cursor, action),
            (unchanged, Action::Steer(_) | Action::Quit) | (unchanged @ Mode::Map, _) => unchanged,
            (Mode::Playing, _) => {
                self.queued = Some(action);
                Mode::Playing
            }
        };
        Ok(())
    }

    fn in_menu(&mut self, cursor: Cursor, action: Action) -> Result<()> {
        let view = self.session.view();
        let menu = cursor.menu(view);
        let row = menu.rows.get(cursor.row);
        let input = match action {
            Action::Steer(direction) => {
                self.mode = Mode::Menu(cursor.moved(view, direction.offset()));
                return Ok(());
            }
            Action::Use => row.and_then(|row| row.input),
            Action::Swing => row.and_then(|row| row.bulk).map(|(_, input)| input),
            _ => None,
        };
        // "Stay" and a bare notice are answered by closing them. An empty tab is not.
        if input.is_some() || (action == Action::Use && menu.tabs.is_empty()) {
            self.mode = Mode::Playing;
        }
        let Some(input) = input else { return Ok(()) };
        let is_accepted = self.send(input)?;
        // A menu stays open for more, unless the miner has gone, or what it was about has.
        let is_last = input.departure().is_some()
            || matches!(
                input,
                Input::Rest | Input::SendDumbwaiter | Input::RepairElevator | Input::Hire(_)
            );
        if self.mode == Mode::Playing && !(is_accepted && is_last) {
            self.mode = Mode::Menu(cursor.moved(self.session.view(), (0, 0)));
            self.refusal = None;
        }
        Ok(())
    }

    /// Sends whatever it takes for the game to agree with the buttons.
    fn follow_buttons(&mut self) -> Result<()> {
        if self.mode != Mode::Playing {
            return Ok(());
        }
        let heading = self.held.heading();
        if heading != self.session.view().state.live().body.heading {
            self.send(heading.map_or(Input::Stop, Input::Walk))?;
        }
        let view = self.session.view();
        let live = view.state.live();
        if live.is_locked() {
            return Ok(());
        }
        let keeps_digging = self.held.is_swinging() && live.place.depth().is_some();
        let input = match self
            .queued
            .take()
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
            Some(Action::Swing) => Input::Swing,
            _ => return Ok(()),
        };
        self.send(input).map(drop)
    }

    fn open(&mut self, page: Page) -> Result<()> {
        (self.mode, self.refusal) = (Mode::Menu(Cursor::at_top(page)), None);
        Ok(())
    }

    /// Tells whether the input was accepted. A refusal that can be overruled becomes a question.
    fn send(&mut self, input: Input) -> Result<bool> {
        let refusal = self
            .session
            .send(input)?
            .first()
            .and_then(|step| step.refusal);
        match (refusal, input.departure()) {
            (Some(Refusal::WouldLoseItems(depth)), Some(departure)) => {
                self.open(Page::Warning(departure, depth))?
            }
            (Some(refusal), _) => self.refusal = Some((self.session.now(), refusal)),
            (None, _) => {}
        }
        Ok(refusal.is_none())
    }
}

#[cfg(test)]
mod tests;
