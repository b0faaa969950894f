//! What a controller is given: the session, the held buttons, and ways to show messages and play sounds.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use sunstone_canvas::Display;
use sunstone_engine::{Game, Step, Tick, View};
use sunstone_store::{SaveStatus, Session};

use crate::App;
use crate::client::screens::Screen;
use crate::controls::{Action, Held};
use crate::settings::Settings;
use crate::sound::Cue;

type DescribeRefusal<G> = fn(&<G as Game>::Input, &<G as Game>::Refusal) -> Option<String>;

/// A game that is being played, as its [`Controller`](crate::Controller) sees it.
pub struct Play<'a, G: Game> {
    #[doc(hidden)]
    pub session: &'a mut Session<G>,
    #[doc(hidden)]
    pub state: &'a mut PlayState,
    #[doc(hidden)]
    pub input: HeldInput<'a>,
    pub(crate) cue: fn(View<'_, G>, &G::Event) -> Option<Cue>,
    pub(crate) describe_refusal: DescribeRefusal<G>,
}

impl<G: Game> Play<'_, G> {
    /// The state and the tick.
    pub fn view(&self) -> View<'_, G> {
        self.session.view()
    }

    /// Sends an input now. Returns its refusal, if it was refused, which the player is also shown.
    ///
    /// # Errors
    /// If the rules have a bug. The step is left out, and the save is intact.
    pub fn send(&mut self, input: G::Input) -> Result<Option<G::Refusal>> {
        let steps = self.session.send(input.clone())?;
        self.hear(&steps);
        let refusal = steps.first().and_then(|step| step.refusal.clone());
        if let Some(words) = refusal
            .as_ref()
            .and_then(|it| (self.describe_refusal)(&input, it))
        {
            self.state.message = Some((self.session.now(), words));
            self.state.cues.push(Cue::new("refuse"));
        }
        Ok(refusal)
    }

    /// Returns the actions whose buttons are down, most recently pressed first.
    pub fn held(&self) -> impl Iterator<Item = Action> {
        self.state.held.actions()
    }

    #[doc(hidden)]
    pub fn advance_to(&mut self, tick: Tick) -> Result<()> {
        let steps = self.session.advance_to(tick)?;
        self.hear(&steps);
        Ok(())
    }

    /// Stops the clock, and shows what the controller's `run_screen` draws.
    #[doc(hidden)]
    pub fn open_screen(&mut self, screen: GameScreen) {
        self.state.asked_screen = Some(Screen::Game(screen));
    }

    #[doc(hidden)]
    pub fn pause(&mut self) {
        self.state.asked_screen = Some(Screen::Pause);
    }

    fn hear(&mut self, steps: &[Step<G>]) {
        let events = steps.iter().flat_map(|step| &step.events);
        for cue in events.filter_map(|event| (self.cue)(self.session.view(), event)) {
            add_cue(&mut self.state.cues, cue);
        }
    }
}

/// Several copies of a sound at once would only be louder, so it is added once.
pub(crate) fn add_cue(cues: &mut Vec<Cue>, cue: Cue) {
    if !cues.iter().any(|it| it.name == cue.name) {
        cues.push(cue);
    }
}

/// The window's own state for an open game. It is the same for every kind of game.
pub struct PlayState {
    pub saving: SaveStatus,
    /// A short message for the player, such as why an input was refused, and when it came.
    pub message: Option<(Tick, String)>,
    /// Sound cues that the game has queued, until the client takes them.
    pub cues: Vec<Cue>,
    pub held: Held,
    /// A screen that the game has asked for, until it is shown.
    pub asked_screen: Option<Screen>,
    /// The bug report written for each panic message, so that a repeated panic writes no second report.
    pub(crate) reported: BTreeMap<String, PathBuf>,
    /// The tick that play last skipped ahead to, as in a rest. Skipped ticks do not count as unsaved play.
    pub skipped_until: Tick,
    /// Whether it is a game that an editor started, which is not saved.
    pub is_throwaway: bool,
}

impl PlayState {
    pub(crate) fn new(mut saving: SaveStatus) -> Self {
        // The first poll then reports what opening the save found.
        saving.notices.clear();
        Self {
            saving,
            message: None,
            cues: Vec::new(),
            held: Held::default(),
            asked_screen: None,
            is_throwaway: false,
            reported: BTreeMap::new(),
            skipped_until: Tick(0),
        }
    }
}

/// The device that the player is using, where its pointer is, and their settings.
#[derive(Clone, Copy)]
pub struct HeldInput<'a> {
    pub app: &'a App,
    pub settings: &'a Settings,
    pub is_on_pad: bool,
    pub pointer: Option<(i32, i32)>,
}

impl HeldInput<'_> {
    pub fn display(&self) -> Display {
        self.settings.display(self.app, self.is_on_pad)
    }

    pub fn key(&self, action: Action) -> String {
        self.settings.keys.label(action, self.is_on_pad)
    }
}

/// A screen that the game defines, such as a menu or a map.
#[derive(Clone, Copy)]
pub struct GameScreen {
    /// For `--trace` and bug reports.
    pub name: &'static str,
    /// An action that closes it, besides Pause.
    pub closed_by: Option<Action>,
}

/// What the player chose on a [`GameScreen`].
pub enum ScreenChoice<I> {
    Close,
    Send(I),
    /// Closes the screen, and asks for confirmation before sending the input.
    Confirm(Question, I),
}

#[derive(Clone, Copy)]
pub struct Question {
    pub title: &'static str,
    pub words: &'static str,
    pub no: &'static str,
    pub yes: &'static str,
}
