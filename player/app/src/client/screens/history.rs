//! The "Go back in time" screen: lists a save's key moments, to branch from any of them.

use std::path::Path;

use anyhow::Result;
use sunstone_canvas::{Colour, Font, Rect};
use sunstone_engine::Tick;
use sunstone_store::Archive;

use super::Command;
use crate::App;
use crate::client::job::Job;
use crate::controls::Action;
use crate::games::Moment;
use crate::save_library::Slot;
use crate::ui::Ui;

/// Returns the moments to offer: one and five minutes ago, then the game's own, latest first.
fn moments(app: &App, folder: &Path) -> Result<Vec<Moment>> {
    let log = Archive::open(folder)?;
    let own = app.named(log.game())?.controller()?.moments(&log)?;
    let lately = [("A minute ago", 1), ("Five minutes ago", 5)]
        .into_iter()
        .filter_map(|(label, minutes)| {
            let tick = Tick(
                log.through()
                    .0
                    .checked_sub(minutes * 60 * u64::from(Tick::PER_SECOND))?,
            );
            let (label, detail) = (label.to_owned(), String::new());
            Some(Moment {
                tick,
                label,
                detail,
            })
        });
    Ok(lately.chain(own.into_iter().rev()).collect())
}

pub struct History {
    slot: Slot,
    moments: Option<Result<Vec<Moment>>>,
    reading: Job<Result<Vec<Moment>>>,
}

impl History {
    pub fn of(app: &'static App, slot: Slot) -> Self {
        let folder = slot.folder.clone();
        Self {
            slot,
            moments: None,
            reading: Job::start(move |to| _ = to.send(moments(app, &folder))),
        }
    }

    pub fn poll(&mut self) -> bool {
        self.moments = self.moments.take().or_else(|| self.reading.next_result());
        self.moments.is_none()
    }

    pub fn run(&self, ui: &mut Ui<'_>) -> Option<Command> {
        let room = ui.board(Rect::centred(380, 240), "Go back in time");
        let words = "Play on from an earlier moment, in a new save. This one stays just as it is.";
        let top = ui
            .canvas
            .paragraph(room.x, room.y, room.width, words, Colour::CREAM)
            + 5;
        let (list, mut chosen) = (
            Rect::new(room.x, top, room.width, room.bottom() - top),
            None,
        );
        ui.canvas.well(list);
        let remark = match &self.moments {
            None => "Reading the log…".to_owned(),
            Some(Err(error)) => format!("The log cannot be read: {error:#}"),
            Some(Ok(moments)) if moments.is_empty() => "There is no earlier moment yet.".to_owned(),
            Some(Ok(moments)) => {
                let labels: Vec<_> = moments.iter().map(|it| it.label.clone()).collect();
                ui.list(
                    list.inset(2),
                    &labels,
                    15,
                    |canvas, index, area, response| {
                        let (moment, y) = (&moments[index], area.y + 2);
                        canvas.row(area, response.has_focus);
                        canvas.text(area.x + 10, y, &moment.label, Font::Body, Colour::CREAM);
                        canvas.text(area.x + 110, y, &moment.detail, Font::Body, Colour::MUTED);
                        canvas.text_right(
                            area.right() - 6,
                            y,
                            &moment.tick.to_string(),
                            Font::Body,
                            Colour::GOLD,
                        );
                        if response.is_chosen {
                            chosen = Some(Command::Branch(self.slot.clone(), moment.tick));
                        }
                    },
                );
                String::new()
            }
        };
        ui.canvas.paragraph(
            list.x + 8,
            list.y + 8,
            list.width - 16,
            &remark,
            Colour::MUTED,
        );
        chosen.or(ui
            .footer(room, &[(Action::USE, "Play on from there")])
            .then_some(Command::Close))
    }
}
