//! The "Go back in time" screen: lists a save's key moments, to branch from any of them.

use std::path::Path;

use anyhow::Result;
use sunstone_canvas::{Colour, Font, Rect};
use sunstone_engine::Tick;
use sunstone_store::Archive;

use super::Command;
use crate::App;
use crate::controls::Action;
use crate::games::Moment;
use crate::save_library::Slot;
use crate::ui::Ui;

pub struct History {
    pub slot: Slot,
    pub moments: Vec<Moment>,
}

impl History {
    /// Returns the moments to offer: one and five minutes ago, then the game's own and the bookmarks, latest first.
    pub fn moments(app: &App, folder: &Path) -> Result<Vec<Moment>> {
        let log = Archive::open(folder)?;
        let mut own = app.named(log.game())?.controller()?.moments(&log)?;
        own.extend(log.bookmarks().iter().map(|it| Moment {
            tick: it.tick,
            label: "Bookmark".to_owned(),
            detail: if it.label == "Bookmark" {
                String::new()
            } else {
                it.label.clone()
            },
        }));
        own.sort_by_key(|it| it.tick);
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
        let labels: Vec<_> = self.moments.iter().map(|it| it.label.clone()).collect();
        ui.list(
            list.inset(2),
            &labels,
            15,
            |canvas, index, area, response| {
                let (moment, y) = (&self.moments[index], area.y + 2);
                canvas.row(area, response.has_focus);
                canvas.text(area.x + 10, y, &moment.label, Font::Body, Colour::CREAM);
                canvas.text(
                    area.x + 110,
                    y,
                    &Font::Body.fit(&moment.detail, area.width - 165),
                    Font::Body,
                    Colour::MUTED,
                );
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
        if labels.is_empty() {
            ui.canvas.text(
                list.x + 8,
                list.y + 8,
                "There is no earlier moment yet.",
                Font::Body,
                Colour::MUTED,
            );
        }
        chosen.or(ui
            .footer(
                room,
                &[(Action::USE, "Play on from there")][..labels.len().min(1)],
            )
            .then_some(Command::Close))
    }
}
