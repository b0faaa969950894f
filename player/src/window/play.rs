//! Turns buttons into inputs, and decides when game time passes. It holds no rule of the game.

use anyhow::Result;
use sunstone_core::Tick;
use sunstone_core::mine::Mine;
use sunstone_core::mine::backpack::Load;
use sunstone_core::mine::geometry::Direction;
use sunstone_core::mine::input::{Input, Refusal};
use sunstone_core::mine::prompt::prompt;
use sunstone_store::{SaveStatus, Session};

use super::keys::{Action, Button, Held};

/// The game waits for the disk once this much play is unacknowledged.
const MOST_UNSAVED_TICKS: u32 = 5 * Tick::PER_SECOND;

/// Game time passes only in `Playing`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Title,
    Playing,
    Paused,
    Map,
    Backpack { selected: usize },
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
        let status = self.session.status();
        std::mem::replace(&mut self.saving, status) != self.saving
    }

    pub fn is_saved(&self) -> bool {
        self.saving.through == self.session.now() && self.saving.acknowledged == self.session.end()
    }

    pub fn is_waiting_for_disk(&self) -> bool {
        self.session.now().since(self.saving.through) >= MOST_UNSAVED_TICKS
    }

    pub fn is_running(&self) -> bool {
        self.mode == Mode::Playing && !self.is_waiting_for_disk()
    }

    pub fn tick(&mut self) -> Result<()> {
        // A save can resume with the miner still walking, while no key is down.
        self.follow_buttons()?;
        self.session.advance_to(self.session.now().after(1u32))?;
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
        if let Some(action) = button.action().filter(|_| is_down) {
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
            (Mode::Title | Mode::Paused, Action::Leave) | (Mode::Quitting, _) => Mode::Quitting,
            (Mode::Playing, Action::Pause) => Mode::Paused,
            (Mode::Map, Action::Map) | (Mode::Backpack { .. }, Action::Backpack) => Mode::Playing,
            (_, Action::Map) => Mode::Map,
            (_, Action::Backpack) => Mode::Backpack { selected: 0 },
            (Mode::Title | Mode::Paused, _) | (_, Action::Pause) => Mode::Playing,
            (Mode::Backpack { selected }, _) => self.in_backpack(selected, action)?,
            (Mode::Playing, Action::Swing | Action::Use | Action::Return) => {
                self.queued = Some(action);
                Mode::Playing
            }
            (unchanged, _) => unchanged,
        };
        Ok(())
    }

    fn in_backpack(&mut self, selected: usize, action: Action) -> Result<Mode> {
        let stacks = |play: &Self| {
            Load::of(play.session.view().state)
                .stacks()
                .collect::<Vec<_>>()
        };
        let selected = match (action, stacks(self).get(selected)) {
            (Action::Steer(Direction::East), _) => selected + 1,
            (Action::Steer(Direction::West), _) => selected.saturating_sub(1),
            (Action::Leave, Some(&(item, count))) => {
                self.send(Input::Drop { item, count })?;
                selected
            }
            _ => selected,
        };
        Ok(Mode::Backpack {
            selected: selected.min(stacks(self).len().saturating_sub(1)),
        })
    }

    /// Sends whatever it takes for the game to agree with the buttons.
    fn follow_buttons(&mut self) -> Result<()> {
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
        let input = match self.queued.take() {
            Some(Action::Use) => prompt(view).map(|prompt| prompt.input),
            Some(Action::Return) if live.channel.is_open() => Some(Input::CancelReturn),
            Some(Action::Return) => Some(Input::Return),
            Some(_) => Some(Input::Swing),
            None => keeps_digging.then_some(Input::Swing),
        };
        input.map_or(Ok(()), |input| self.send(input))
    }

    fn send(&mut self, input: Input) -> Result<()> {
        if let Some(refusal) = self
            .session
            .send(input)?
            .first()
            .and_then(|step| step.refusal)
        {
            self.refusal = Some((self.session.now(), refusal));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use sunstone_core::{Cause, Seed};
    use winit::keyboard::KeyCode;

    use super::*;

    /// Presses (`true`) and releases keys, with so many ticks after each, and lists the inputs.
    fn inputs_after(
        script: &[(KeyCode, bool, u32)],
        then: impl FnOnce(&mut Play),
    ) -> Vec<(u64, Input)> {
        let mut play = Play::new(
            Session::in_memory(Seed(1), Default::default()).unwrap(),
            false,
        );
        for &(key, is_down, ticks) in script {
            play.button(Button::Key(key), is_down).unwrap();
            for _ in 0..ticks {
                play.check_saving();
                if play.is_running() {
                    play.tick().unwrap();
                }
            }
        }
        then(&mut play);
        let log = play.session.into_archive().unwrap();
        let steps = log
            .replay::<Mine>()
            .unwrap()
            .steps()
            .map(|entry| entry.unwrap().step);
        let input = |step: sunstone_core::Step<Mine>| match step.cause {
            Cause::Input(input) => Some((step.tick.0, input)),
            _ => None,
        };
        steps.filter_map(input).collect()
    }

    #[test]
    fn keys_become_headings_and_the_later_of_two_opposites_wins() {
        let script = [
            (KeyCode::KeyD, true, 2),
            (KeyCode::ArrowUp, true, 2),
            (KeyCode::KeyA, true, 2),
        ];
        let walks = [Direction::East, Direction::NorthEast, Direction::NorthWest].map(Input::Walk);
        assert_eq!(
            inputs_after(&script, |_| {}),
            [(0, walks[0]), (2, walks[1]), (4, walks[2])]
        );
    }

    #[test]
    fn holding_swings_again_and_a_tap_during_a_swing_waits_its_turn() {
        let held = inputs_after(&[(KeyCode::Space, true, 100)], |_| {});
        assert_eq!(held, [0, 48, 96].map(|tick| (tick, Input::Swing)));
        let taps = [true, false, true, false].map(|is_down| (KeyCode::Space, is_down, 10));
        let tapped = inputs_after(&[&taps[..], &[(KeyCode::KeyZ, true, 200)]].concat(), |_| {});
        assert_eq!(tapped, [(0, Input::Swing), (48, Input::Swing)]);
    }

    #[test]
    fn losing_focus_lets_go_of_every_key_and_pauses() {
        let inputs = inputs_after(&[(KeyCode::KeyS, true, 5)], |play| {
            play.lose_focus().unwrap();
            assert!(!play.is_running());
        });
        assert_eq!(
            inputs,
            [(0, Input::Walk(Direction::South)), (5, Input::Stop)]
        );
    }

    #[test]
    fn no_time_passes_on_the_pause_screen_the_map_or_the_backpack() {
        for key in [KeyCode::Escape, KeyCode::KeyM, KeyCode::Tab] {
            inputs_after(&[(key, true, 50), (key, true, 7)], |play| {
                assert_eq!(play.session.now(), Tick(7), "{key:?}");
            });
        }
    }

    #[test]
    fn the_game_waits_once_five_seconds_are_unacknowledged() {
        inputs_after(&[], |play| {
            while play.is_running() {
                play.tick().unwrap();
            }
            assert_eq!(play.session.now(), Tick(300));
            assert!(play.check_saving() && play.is_running());
        });
    }
}
