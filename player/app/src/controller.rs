//! The trait that turns a player's buttons into a game's inputs.

use anyhow::Result;
use sunstone_canvas::Canvas;
use sunstone_engine::{Game, State, Tick, View};
use sunstone_plugin::describe::{kind_and_details, record_json};
use sunstone_plugin::erased::Sort;
use sunstone_store::Replay;

use crate::controls::{Action, Button};
use crate::games::{GameInfo, Moment};
use crate::play::{Play, ScreenChoice};
use crate::sound::{Cue, Scene};
use crate::ui::Ui;

type Input<C> = <<C as Controller>::Game as Game>::Input;

/// Turns buttons into inputs. It contains no game rules, and nothing in it is saved.
///
/// Most games need only [`press`](Self::press). An error from [`Play::send`] must be passed on: it is
/// a bug in the rules, which the window then reports.
pub trait Controller: Default + 'static {
    /// The game that it plays.
    type Game: Game;

    /// The game's actions besides the four directions, in the order that the pause screen lists them.
    const ACTIONS: &'static [Action] = &[];

    /// Is called once when the button of an action goes down.
    ///
    /// # Errors
    /// Any error from [`Play::send`].
    fn press(&mut self, _play: &mut Play<'_, Self::Game>, _action: Action) -> Result<()> {
        Ok(())
    }

    /// Sends whatever it takes for the game to agree with the buttons that are held. It is called
    /// before and after each tick, and when a button goes down or up.
    ///
    /// # Errors
    /// Any error from [`Play::send`].
    fn follow_buttons(&mut self, _play: &mut Play<'_, Self::Game>) -> Result<()> {
        Ok(())
    }

    /// Returns the message to show for a refusal, if any. By default it is the refusal's name.
    fn describe_refusal(
        _input: &Input<Self>,
        refusal: &<Self::Game as Game>::Refusal,
    ) -> Option<String> {
        Some(label(Sort::Refusal, serde_json::to_value(refusal).ok()?).0)
    }

    /// Customises the game's text and options in the window's screens.
    fn describe(_info: &mut GameInfo) {}

    /// Customises the summary that the window's screens show for one save.
    fn summarise(_state: &State<Self::Game>, _summary: &mut Summary) {}

    /// Is called when any button goes down, whether or not it is bound to an action.
    #[doc(hidden)]
    fn press_button(
        &mut self,
        play: &mut Play<'_, Self::Game>,
        button: Button,
        action: Option<Action>,
    ) -> Result<()> {
        let Some(action) = action else { return Ok(()) };
        play.state.held.press(button, action);
        self.press(play, action)
    }

    #[doc(hidden)]
    fn release(&mut self, _button: Button) {}

    /// Discards any queued presses.
    #[doc(hidden)]
    fn forget_buttons(&mut self) {}

    /// Is called when the pointer moves.
    #[doc(hidden)]
    fn point(&mut self, _play: &Play<'_, Self::Game>) {}

    /// Advances the game by one tick.
    #[doc(hidden)]
    fn advance(&mut self, play: &mut Play<'_, Self::Game>) -> Result<()> {
        play.advance_to(play.view().now.after(1u32))
    }

    /// Is called when the player chooses the [`Summary::retreat`] button.
    #[doc(hidden)]
    fn retreat(&mut self, _play: &mut Play<'_, Self::Game>) -> Result<()> {
        Ok(())
    }

    /// Draws the screen that [`Play::open_screen`] asked for, and handles its gesture.
    #[doc(hidden)]
    fn run_screen(
        &mut self,
        _play: &Play<'_, Self::Game>,
        _ui: &mut Ui<'_>,
    ) -> Option<ScreenChoice<Input<Self>>> {
        Some(ScreenChoice::Close)
    }

    /// Whether that screen moves by itself, and so needs `animate` to be called at each tick.
    #[doc(hidden)]
    fn is_animating(&self) -> bool {
        false
    }

    #[doc(hidden)]
    fn animate(&mut self) {}

    /// Sends an input that was chosen on that screen, and returns whether the screen closes.
    #[doc(hidden)]
    fn choose(&mut self, play: &mut Play<'_, Self::Game>, input: Input<Self>) -> Result<bool> {
        Ok(play.send(input)?.is_none())
    }

    /// Draws overlays that are not part of a replay, such as hints.
    #[doc(hidden)]
    fn draw_over(&self, _play: &Play<'_, Self::Game>, _canvas: &mut Canvas) {}

    #[doc(hidden)]
    fn cue(_view: View<'_, Self::Game>, _event: &<Self::Game as Game>::Event) -> Option<Cue> {
        None
    }

    #[doc(hidden)]
    fn scene(_state: &State<Self::Game>) -> Scene {
        Scene::SILENT
    }

    /// Returns the moments to offer under "Go back in time", earliest first. By default they are
    /// the progression events.
    #[doc(hidden)]
    fn moments(replay: &Replay<'_, Self::Game>) -> Result<Vec<Moment>> {
        let mut moments = Vec::new();
        for entry in replay.steps() {
            let step = entry?.step;
            for event in step
                .events
                .iter()
                .filter(|it| Self::Game::is_progression(it))
            {
                let (label, detail) = label(Sort::Event, serde_json::to_value(event)?);
                moments.push(Moment {
                    tick: step.tick,
                    label,
                    detail,
                });
            }
        }
        Ok(moments)
    }
}

/// Returns a record's kind as capitalised words, and its details.
fn label(sort: Sort, payload: serde_json::Value) -> (String, String) {
    let (kind, details) = kind_and_details(&record_json(sort, payload));
    let mut words = kind.replace('_', " ");
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    (words, details)
}

/// The text that the window's screens show for one save. [`Controller::summarise`] customises it.
#[derive(Default)]
#[non_exhaustive]
pub struct Summary {
    /// Where the player is, for the window's title and the list of saves. By default it is the name
    /// of the place, if the game has places.
    pub place: String,
    /// How far they have come, for the pause screen and the list of saves, such as "12 apples".
    pub progress: String,
    /// Two lines that replace `place` and `progress` in the list of saves.
    #[doc(hidden)]
    pub card: Option<[String; 2]>,
    #[doc(hidden)]
    pub footnote: String,
    #[doc(hidden)]
    pub skipped_ticks: u64,
    /// The label of the button that takes the player back to safety, if that is possible now.
    #[doc(hidden)]
    pub retreat: Option<&'static str>,
    /// The keys that the pause screen lists.
    #[doc(hidden)]
    pub keys: Vec<(Action, &'static str)>,
}

impl Summary {
    /// The time played by a tick, less what was skipped.
    pub(crate) fn played(&self, through: Tick) -> Tick {
        Tick(through.0.saturating_sub(self.skipped_ticks))
    }
}
