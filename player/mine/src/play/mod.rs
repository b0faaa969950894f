//! Playing the mine: walking and digging by keys or by mouse, and the menus that its props open.

pub mod actions;
mod buttons;
mod cues;
pub mod echoes;
pub mod flashback;
pub mod hints;
pub mod menu;
mod pointing;
mod screens;
mod summary;
mod wild_cues;

use anyhow::Result;
use sunstone_app::client::overlay::{draw_hint, draw_saved};
use sunstone_app::controls::Button;
use sunstone_app::games::Moment;
use sunstone_app::play::ScreenChoice;
use sunstone_app::sound::{Cue, Scene};
use sunstone_app::ui::Ui;
use sunstone_app::{Action, Controller, GameInfo, Play, Summary};
use sunstone_canvas::Canvas;
use sunstone_engine::{State, Tick, View};
use sunstone_mine::content::kit::Tool;
use sunstone_mine::systems::input::{Input, Refusal};
use sunstone_mine::systems::miner::task::Chore;
use sunstone_mine::values::geometry::Direction;
use sunstone_mine::{Event, Mine};
use sunstone_store::Replay;

use self::echoes::Echoes;
use self::flashback::Flashback;
use self::hints::Hints;
use self::menu::{Page, Stack};
use crate::draw::{Camera, echo, has_card};

/// During a rest, each real tick advances the game by this many ticks.
const RESTING_TICKS: u32 = 200;

#[derive(Default)]
pub struct MineController {
    pub hints: Hints,
    /// The menu that was opened last, or `None` if that was the map.
    pub page: Option<Page>,
    /// The stack that the mouse is dragging in a menu.
    dragged: Option<Stack>,
    /// The direction from the miner to the pointer, and whether the right button is held to walk there.
    aim: Option<Direction>,
    follows_aim: bool,
    /// An action that was asked for during a swing, and waits for it to end.
    queued: Option<(Button, Action)>,
    queued_tool: Option<Tool>,
    /// The tab that the page is to open at, until it has been shown.
    first_tab: Option<usize>,
    pub echoes: Echoes,
    /// What is being played back over the journal, or as the finale.
    pub flashback: Option<Flashback>,
}

impl Controller for MineController {
    type Game = Mine;

    const ACTIONS: &'static [Action] = actions::ALL;

    fn press_button(
        &mut self,
        play: &mut Play<'_, Mine>,
        button: Button,
        action: Option<Action>,
    ) -> Result<()> {
        let clicked =
            (button == Button::LeftMouse).then(|| pointing::target(play.session, play.input));
        self.follows_aim |= button == Button::RightMouse;
        let pointed =
            pointing::tool(play.view().state, play.input).filter(|_| button == Button::LeftMouse);
        if let Some(tool) = pointed
            .map(|it| it.0)
            .or(actions::tool_on(button).filter(|_| action.is_none()))
        {
            self.queued_tool = Some(tool);
            return Ok(());
        }
        match clicked.flatten().or(action) {
            Some(Action::PAUSE) => play.pause(),
            Some(actions::MAP) => {
                play.state.held = Default::default();
                self.forget_buttons();
                // Stopping brings the map up to date.
                self.steer(play, None)?;
                self.open_map(play);
            }
            Some(action) => {
                play.state.held.press(button, action);
                if action.offset().is_none() {
                    self.queued = Some((button, action));
                }
            }
            None => {}
        }
        Ok(())
    }

    fn release(&mut self, button: Button) {
        self.follows_aim &= button != Button::RightMouse;
    }

    fn forget_buttons(&mut self) {
        (self.queued, self.queued_tool, self.follows_aim) = (None, None, false);
    }

    fn follow_buttons(&mut self, play: &mut Play<'_, Mine>) -> Result<()> {
        self.obey_buttons(play)
    }

    fn point(&mut self, play: &Play<'_, Mine>) {
        self.aim = pointing::aim(play.session, play.input);
    }

    /// Advances the game by one tick, or by many during a rest.
    fn advance(&mut self, play: &mut Play<'_, Mine>) -> Result<()> {
        let mut next = play.view().now.after(1u32);
        let task = play.view().state.live().task;
        if let Some(rest) = task.filter(|task| task.chore == Chore::Resting) {
            next = next.after(RESTING_TICKS).min(rest.ends);
            play.state.skipped_until = next;
        }
        play.advance_to(next)?;
        play.state.cues.extend(cues::steady(play.session.view()));
        play.state
            .cues
            .extend(wild_cues::steady(play.session.view()));
        self.echoes.follow(play);
        let had_hint = self.hints.current().is_some();
        self.hints.update(play.view());
        if play.input.settings.hints && !had_hint && self.hints.current().is_some() {
            play.state.cues.push(Cue::new("hint"));
        }
        Ok(())
    }

    fn retreat(&mut self, _: &mut Play<'_, Mine>) -> Result<()> {
        self.queued = Some((Button::RightMouse, actions::RETURN));
        Ok(())
    }

    fn run_screen(
        &mut self,
        play: &Play<'_, Mine>,
        ui: &mut Ui<'_>,
    ) -> Option<ScreenChoice<Input>> {
        self.show(play, ui)
    }

    fn is_animating(&self) -> bool {
        self.flashback.is_some()
    }

    fn animate(&mut self) {
        self.flashback.iter_mut().for_each(Flashback::advance);
    }

    fn choose(&mut self, play: &mut Play<'_, Mine>, input: Input) -> Result<bool> {
        Ok(self.send(play, input)? && screens::closes_menu(input))
    }

    fn draw_over(&self, play: &Play<'_, Mine>, canvas: &mut Canvas) {
        let (view, input) = (play.view(), play.input);
        if let Some(way) = self.echoes.way(view.state) {
            echo::draw(
                view,
                Camera::following(view, play.session.recent(), &input.display()),
                way,
                canvas,
            );
        }
        if let Some(hint) = self
            .hints
            .current()
            .filter(|_| input.settings.hints && !has_card(view))
        {
            let keys: Vec<_> = hint.keys.iter().map(|&it| input.key(it)).collect();
            draw_hint(&keys, hint.words, canvas);
        }
        pointing::draw_tooltip(view.state, input, canvas);
        // Show "Saved" for a few seconds after each arrival, once the arrival is acknowledged.
        let arrived = view.state.live().arrived;
        if !play.state.is_throwaway
            && play.state.saving.through > arrived
            && view.now.since(arrived) < 4 * Tick::PER_SECOND
        {
            draw_saved("Saved", canvas);
        }
    }

    fn describe_refusal(input: &Input, refusal: &Refusal) -> Option<String> {
        Some(match (input, refusal) {
            (_, Refusal::WouldLoseItems(_)) if input.departure().is_some() => return None,
            (Input::PlaceTorch, Refusal::NotCarried) => {
                "You have no torches. The shop sells them".to_owned()
            }
            (Input::SwapSunstone, Refusal::NotCarried) => {
                "You have no charged spare. The shop sells sunstones".to_owned()
            }
            (Input::UseTool(_), Refusal::NotCarried) => {
                "You do not have that tool. The tinker in town sells them".to_owned()
            }
            (Input::UseTool(Tool::Fork), Refusal::NothingToWorkOn) => {
                "Face a node to strike the fork on it".to_owned()
            }
            (Input::UseTool(Tool::Drill), Refusal::NothingToWorkOn) => {
                "Face rock or ore to drill it".to_owned()
            }
            _ => refusal.to_string(),
        })
    }

    fn cue(view: View<'_, Mine>, event: &Event) -> Option<Cue> {
        cues::of(view, event)
    }

    fn scene(state: &State<Mine>) -> Scene {
        cues::scene(state.live().place)
    }

    fn describe(info: &mut GameInfo) {
        summary::describe(info);
    }

    fn summarise(state: &State<Mine>, summary: &mut Summary) {
        summary::summarise(state, summary);
    }

    fn moments(replay: &Replay<'_, Mine>) -> Result<Vec<Moment>> {
        summary::moments(replay)
    }
}

impl MineController {
    /// Returns whether the input was accepted. A refusal that can be overruled becomes a question.
    pub fn send(&mut self, play: &mut Play<'_, Mine>, input: Input) -> Result<bool> {
        let refusal = play.send(input)?;
        if let (Some(Refusal::WouldLoseItems(depth)), Some(departure)) =
            (refusal, input.departure())
        {
            self.open(play, Page::Warning(departure, depth))?;
        }
        Ok(refusal.is_none())
    }
}
