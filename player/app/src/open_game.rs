//! A game that is being played, with its types erased.

use std::any::Any;

use anyhow::Result;
use sunstone_canvas::{Canvas, Display, Overlays};
use sunstone_engine::{Game, State, Tick, View};
use sunstone_plugin::erased::{AnyMoment, AnyRenderer, AnySession, AnyState, AnyValue, Subject};
use sunstone_store::Archive;

use crate::controller::{Controller, Summary};
use crate::controls::{self, Action, Button};
use crate::games::{AppGame, Moment};
use crate::play::{HeldInput, Play, PlayState, ScreenChoice, add_cue};
use crate::save_library::Slot;
use crate::sound::{Cue, Scene};
use crate::ui::Ui;

/// The game pauses until the disk catches up once this much play is unacknowledged.
const MOST_UNSAVED_TICKS: u32 = 5 * Tick::PER_SECOND;

pub struct OpenGame {
    pub(crate) game: &'static AppGame,
    pub slot: Slot,
    pub session: Box<dyn AnySession>,
    pub state: PlayState,
    pub controller: Box<dyn AnyController>,
    /// Whether the player has been told that another device has other play of this save.
    pub(crate) has_been_warned: bool,
    renderer: Box<dyn AnyRenderer>,
}

impl OpenGame {
    pub fn new(game: &'static AppGame, session: Box<dyn AnySession>, slot: Slot) -> Result<Self> {
        Ok(Self {
            game,
            slot,
            state: PlayState::new(session.status()),
            session,
            controller: game.controller()?,
            has_been_warned: false,
            renderer: game.renderer()?,
        })
    }

    /// Returns the controller, and the `AnyPlay` to pass to its methods.
    pub fn control<'a>(
        &'a mut self,
        input: HeldInput<'a>,
    ) -> (&'a mut dyn AnyController, AnyPlay<'a>) {
        (
            &mut *self.controller,
            AnyPlay {
                session: &mut *self.session,
                state: &mut self.state,
                input,
            },
        )
    }

    pub(crate) fn actions(&self) -> Vec<Action> {
        controls::with_common(self.game.actions)
    }

    pub(crate) fn is_saved(&self) -> bool {
        let saving = &self.state.saving;
        saving.through == self.session.now() && saving.acknowledged == self.session.end()
    }

    pub(crate) fn is_waiting_for_disk(&self) -> bool {
        let saved = self.state.saving.through.max(self.state.skipped_until);
        self.session.now().since(saved) >= MOST_UNSAVED_TICKS
    }

    pub(crate) fn tick(&mut self, input: HeldInput<'_>) -> Result<()> {
        let (controller, mut play) = self.control(input);
        // A save can resume with the player still moving, while no key is down.
        controller.follow_buttons(&mut play)?;
        controller.advance(&mut play)?;
        controller.follow_buttons(&mut play)
    }

    pub(crate) fn release(&mut self, button: Button) {
        self.state.held.release(button);
        self.controller.release(button);
    }

    pub(crate) fn forget_buttons(&mut self) {
        self.state.held = Default::default();
        self.controller.forget_buttons();
    }

    /// Releases every button, which stops the player.
    pub fn release_all(&mut self, input: HeldInput<'_>) -> Result<()> {
        self.forget_buttons();
        let (controller, mut play) = self.control(input);
        controller.follow_buttons(&mut play)
    }

    pub(crate) fn bookmark(&mut self) -> Result<()> {
        self.session.bookmark("Bookmark")?;
        self.state.message = Some((self.session.now(), "Bookmarked for the replay".to_owned()));
        self.state.cues.push(Cue::new("ui_accept"));
        Ok(())
    }

    /// Draws the frame that a replay would show.
    pub(crate) fn draw(&mut self, display: &Display, canvas: &mut Canvas) {
        self.renderer.draw(
            Subject::Session(&*self.session),
            display,
            Overlays::default(),
            canvas,
        );
    }

    pub(crate) fn summary(&self) -> Summary {
        summary(self.game, self.session.state())
    }
}

pub(crate) fn summary(game: &AppGame, state: &dyn AnyState) -> Summary {
    let keys = game.actions.iter().chain([&Action::FREEZE]);
    let mut summary = Summary {
        place: state.place(None).map(|it| it.text()).unwrap_or_default(),
        footnote: format!("Seed {}", state.seed()),
        keys: keys.map(|it| (*it, it.words())).collect(),
        ..Summary::default()
    };
    if let Ok(controller) = game.controller() {
        controller.summarise(state, &mut summary);
    }
    summary
}

/// [`Play`] with its game type erased.
pub struct AnyPlay<'a> {
    session: &'a mut dyn AnySession,
    state: &'a mut PlayState,
    input: HeldInput<'a>,
}

impl AnyPlay<'_> {
    pub fn typed<C: Controller>(&mut self) -> Play<'_, C::Game> {
        let session: &mut dyn Any = self.session;
        Play {
            session: session.downcast_mut().expect("a session of another game"),
            state: self.state,
            input: self.input,
            cue: C::cue,
            describe_refusal: C::describe_refusal,
        }
    }
}

/// [`Controller`] with its game type erased.
pub trait AnyController: Any {
    fn press(
        &mut self,
        play: &mut AnyPlay<'_>,
        button: Button,
        action: Option<Action>,
    ) -> Result<()>;
    fn release(&mut self, button: Button);
    fn forget_buttons(&mut self);
    fn follow_buttons(&mut self, play: &mut AnyPlay<'_>) -> Result<()>;
    fn point(&mut self, play: &mut AnyPlay<'_>);
    fn advance(&mut self, play: &mut AnyPlay<'_>) -> Result<()>;
    fn retreat(&mut self, play: &mut AnyPlay<'_>) -> Result<()>;
    fn run_screen(
        &mut self,
        play: &mut AnyPlay<'_>,
        ui: &mut Ui<'_>,
    ) -> Option<ScreenChoice<AnyValue>>;
    fn choose(&mut self, play: &mut AnyPlay<'_>, input: &AnyValue) -> Result<bool>;
    fn is_animating(&self) -> bool;
    fn animate(&mut self);
    fn draw_over(&self, play: &mut AnyPlay<'_>, canvas: &mut Canvas);
    /// The sounds of a moment's events since a tick. `cache` is the game's.
    fn cues_after(&self, tick: Tick, moment: &dyn AnyMoment, cache: &dyn Any) -> Vec<Cue>;
    fn scene(&self, state: &dyn AnyState) -> Scene;
    fn summarise(&self, state: &dyn AnyState, summary: &mut Summary);
    fn moments(&self, log: &Archive) -> Result<Vec<Moment>>;
}

fn typed<G: Game>(state: &dyn AnyState) -> &State<G> {
    (state as &dyn Any)
        .downcast_ref()
        .expect("a state of another game")
}

impl<C: Controller> AnyController for C {
    fn press(
        &mut self,
        play: &mut AnyPlay<'_>,
        button: Button,
        action: Option<Action>,
    ) -> Result<()> {
        self.press_button(&mut play.typed::<C>(), button, action)
    }

    fn release(&mut self, button: Button) {
        Controller::release(self, button);
    }

    fn forget_buttons(&mut self) {
        Controller::forget_buttons(self);
    }

    fn follow_buttons(&mut self, play: &mut AnyPlay<'_>) -> Result<()> {
        Controller::follow_buttons(self, &mut play.typed::<C>())
    }

    fn point(&mut self, play: &mut AnyPlay<'_>) {
        Controller::point(self, &play.typed::<C>());
    }

    fn advance(&mut self, play: &mut AnyPlay<'_>) -> Result<()> {
        Controller::advance(self, &mut play.typed::<C>())
    }

    fn retreat(&mut self, play: &mut AnyPlay<'_>) -> Result<()> {
        Controller::retreat(self, &mut play.typed::<C>())
    }

    fn run_screen(
        &mut self,
        play: &mut AnyPlay<'_>,
        ui: &mut Ui<'_>,
    ) -> Option<ScreenChoice<AnyValue>> {
        Some(
            match Controller::run_screen(self, &play.typed::<C>(), ui)? {
                ScreenChoice::Close => ScreenChoice::Close,
                ScreenChoice::Send(input) => ScreenChoice::Send(AnyValue::new(input)),
                ScreenChoice::Confirm(question, input) => {
                    ScreenChoice::Confirm(question, AnyValue::new(input))
                }
            },
        )
    }

    fn choose(&mut self, play: &mut AnyPlay<'_>, input: &AnyValue) -> Result<bool> {
        let input: &<C::Game as Game>::Input = input.get();
        Controller::choose(self, &mut play.typed::<C>(), input.clone())
    }

    fn is_animating(&self) -> bool {
        Controller::is_animating(self)
    }

    fn animate(&mut self) {
        Controller::animate(self);
    }

    fn draw_over(&self, play: &mut AnyPlay<'_>, canvas: &mut Canvas) {
        Controller::draw_over(self, &play.typed::<C>(), canvas);
    }

    fn cues_after(&self, tick: Tick, moment: &dyn AnyMoment, cache: &dyn Any) -> Vec<Cue> {
        let both = (moment as &dyn Any)
            .downcast_ref::<sunstone_store::Moment<C::Game>>()
            .zip(cache.downcast_ref());
        let (moment, cache) = both.expect("a moment of another game");
        let (view, mut cues) = (View::new(&moment.state, cache, moment.tick), Vec::new());
        moment
            .recent
            .iter()
            .filter(|it| it.0 > tick)
            .filter_map(|it| C::cue(view, &it.1))
            .for_each(|it| add_cue(&mut cues, it));
        cues
    }

    fn scene(&self, state: &dyn AnyState) -> Scene {
        <C as Controller>::scene(typed(state))
    }

    fn summarise(&self, state: &dyn AnyState, summary: &mut Summary) {
        summary.skipped_ticks = C::Game::skipped_ticks(typed(state));
        <C as Controller>::summarise(typed(state), summary);
    }

    fn moments(&self, log: &Archive) -> Result<Vec<Moment>> {
        <C as Controller>::moments(&log.replay()?)
    }
}
