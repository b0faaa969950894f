//! Buttons become inputs.

use sunstone_app::{Action, Controller, GameInfo, KeyCode, PadButton, Play, Result, Summary};
use sunstone_engine::State;

use crate::rules::{Input, Orchard};

const WORK: Action =
    Action::new("work", "Plant, pick or sell", &[KeyCode::Space]).on_pad(PadButton::X);

#[derive(Default)]
pub struct OrchardController;

impl Controller for OrchardController {
    type Game = Orchard;

    const ACTIONS: &'static [Action] = &[WORK];

    fn press(&mut self, play: &mut Play<'_, Orchard>, action: Action) -> Result<()> {
        let input = match action {
            Action::LEFT => Input::WalkLeft,
            Action::RIGHT => Input::WalkRight,
            WORK => Input::Work,
            _ => return Ok(()),
        };
        play.send(input)?;
        Ok(())
    }

    fn describe(info: &mut GameInfo) {
        info.motto = "Plant, wait and pick";
    }

    fn summarise(state: &State<Orchard>, summary: &mut Summary) {
        summary.place = "The orchard".to_owned();
        summary.progress = format!("{} coins", state.flags().coins);
    }
}
