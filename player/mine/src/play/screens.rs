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

use super::flashback::Flashback;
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
        (self.flashback, self.first_tab) = (None, Some(page.first_tab()));
        play.open_screen(GameScreen {
            name: "menu",
            closed_by: match page {
                Page::Backpack => Some(actions::BACKPACK),
                Page::Kit => Some(actions::KIT),
                Page::Journal => Some(actions::JOURNAL),
                _ => None,
            },
        });
        play.state.cues.push(Cue::new("ui_page"));
        Ok(())
    }

    /// Opens the milestone's page, and writes it in the journal the first time.
    pub(super) fn read(&mut self, play: &mut Play<'_, Mine>) -> Result<()> {
        if play.view().would_refuse(&Input::Read).is_none() {
            self.send(play, Input::Read)?;
        }
        let depth = play.view().state.live().place.depth();
        depth.map_or(Ok(()), |it| self.open(play, Page::Note(it)))
    }

    pub(super) fn open_map(&mut self, play: &mut Play<'_, Mine>) {
        (self.page, self.flashback) = (None, None);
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
        ui.focus.tab = self.first_tab.take().unwrap_or(ui.focus.tab);
        if let Some(flashback) = &mut self.flashback {
            let is_over = flashback.run(&play.input.display(), ui);
            self.flashback.take_if(|_| is_over);
            return (is_over && matches!(self.page, Some(Page::Note(_))))
                .then_some(ScreenChoice::Close);
        }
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
            Choice::PlayBack(entry) => {
                self.flashback = Some(Flashback::of(play, entry, ui.focus.index));
                return None;
            }
        })
    }
}

/// Whether a menu closes once this input has been accepted.
pub fn closes_menu(input: Input) -> bool {
    use WildsInput::{
        CallRescue, Demolish, NewCharacter, OpposeCamp, Pass, PlayAs, ShareMeal, Stake, WakeAtCamp,
    };
    match input {
        Input::Rest | Input::SendDumbwaiter | Input::RepairElevator | Input::Hire(_) => true,
        Input::UseTool(_)
        | Input::BuyTool(_)
        | Input::BuyCharm(_)
        | Input::Build(_)
        | Input::ClaimSet(_)
        | Input::FillRequest(_)
        | Input::SendFreight => true,
        Input::Wilds(
            Pass | WakeAtCamp | CallRescue | Stake | Demolish | NewCharacter(_) | PlayAs(_)
            | OpposeCamp | ShareMeal,
        ) => true,
        _ => input.departure().is_some(),
    }
}
