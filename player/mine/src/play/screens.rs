//! The map and the menus, as screens that stop the clock.

use anyhow::Result;
use sunstone_app::Play;
use sunstone_app::play::{GameScreen, Question, ScreenChoice};
use sunstone_app::sound::Cue;
use sunstone_app::ui::Ui;
use sunstone_canvas::{Canvas, Colour, Rect};
use sunstone_mine::Mine;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::wilds::WildsInput;

use super::menu::{Choice, Page};
use super::{MineController, actions};
use crate::draw::map;

const DEMOLISH: Question = Question {
    title: "Demolish this dungeon?",
    words: "Its seams, its sacrifices and whatever you left inside go with it.",
    no: "Leave it",
    yes: "Demolish it",
};

impl MineController {
    pub(super) fn open(&mut self, play: &mut Play<'_, Mine>, page: Page) -> Result<()> {
        (self.page, self.dragged, play.state.message) = (Some(page), None, None);
        play.open_screen(GameScreen {
            name: "menu",
            closed_by: (page == Page::Backpack).then_some(actions::BACKPACK),
        });
        play.state.cues.push(Cue::new("ui_page"));
        Ok(())
    }

    pub(super) fn open_map(&mut self, play: &mut Play<'_, Mine>) {
        self.page = None;
        play.open_screen(GameScreen {
            name: "map",
            closed_by: Some(actions::MAP),
        });
    }

    pub(super) fn show(
        &mut self,
        play: &Play<'_, Mine>,
        ui: &mut Ui<'_>,
    ) -> Option<ScreenChoice<Input>> {
        let Some(page) = self.page else {
            map::draw(play.view(), ui.pointer, ui.canvas);
            return ui
                .footer(Rect::new(336, 0, 130, 241), &[])
                .then_some(ScreenChoice::Close);
        };
        let choice = page.run(play.view(), &mut self.dragged, ui);
        // A list shows refusals beside its rows. A grid cannot, so draw the message here.
        if let (Page::Backpack | Page::Dumbwaiter, Some((_, refusal))) = (page, &play.state.message)
        {
            ui.canvas
                .tag(Canvas::WIDTH / 2, 6, None, refusal, Colour::AMBER);
        }
        Some(match choice? {
            Choice::Send(input @ Input::Wilds(WildsInput::Demolish)) => {
                ScreenChoice::Confirm(DEMOLISH, input)
            }
            Choice::Send(input) => ScreenChoice::Send(input),
            Choice::Close => ScreenChoice::Close,
        })
    }
}

/// Whether a menu closes once this input has been accepted.
pub fn closes_menu(input: Input) -> bool {
    use WildsInput::{CallRescue, Demolish, NewCharacter, Pass, PlayAs, Stake, WakeAtCamp};
    match input {
        Input::Rest | Input::SendDumbwaiter | Input::RepairElevator | Input::Hire(_) => true,
        Input::Wilds(
            Pass | WakeAtCamp | CallRescue | Stake | Demolish | NewCharacter(_) | PlayAs(_),
        ) => true,
        _ => input.departure().is_some(),
    }
}
