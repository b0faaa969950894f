//! Going back in time: a save's expeditions, to branch from the start of any of them.

use std::path::Path;

use anyhow::Result;
use sunstone::mine::hud;
use sunstone::{Colour, Font, Rect};
use sunstone_core::Tick;
use sunstone_core::mine::{Event, Mine, travel};
use sunstone_store::Archive;

use super::Command;
use crate::client::controls::Action;
use crate::client::job::Job;
use crate::client::shelf::Slot;
use crate::client::ui::Ui;

struct Moment {
    tick: Tick,
    label: String,
    detail: String,
}

/// The latest first: a little while ago, and then each expedition.
fn moments(folder: &Path) -> Result<Vec<Moment>> {
    let log = Archive::open(folder)?;
    let replay = log.replay::<Mine>()?;
    let mut state = replay.genesis_state().clone();
    // Each one's start, the coins then, and its first and deepest floors.
    let mut expeditions: Vec<(Tick, u64, u32, u32)> = Vec::new();
    for entry in replay.steps() {
        let step = entry?.step;
        state.fold(&step)?;
        let depth = state.live().place.depth().map_or(0, |it| it.get());
        if step
            .events
            .contains(&Event::Travel(travel::Event::ExpeditionBegan))
        {
            expeditions.push((step.tick, state.live().coins, depth, depth));
        } else if let Some(latest) = expeditions.last_mut() {
            latest.3 = latest.3.max(depth);
        }
    }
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
    let expedition =
        |(index, (tick, coins, first, deepest)): (usize, (Tick, u64, u32, u32))| Moment {
            tick,
            label: format!("Expedition {}", index + 1),
            detail: format!("L{first} to L{deepest}, with {} coins", hud::coins(coins)),
        };
    Ok(lately
        .chain(expeditions.into_iter().enumerate().rev().map(expedition))
        .collect())
}

pub struct History {
    slot: Slot,
    moments: Option<Result<Vec<Moment>>>,
    reading: Job<Result<Vec<Moment>>>,
}

impl History {
    pub fn of(slot: Slot) -> Self {
        let folder = slot.folder.clone();
        Self {
            slot,
            moments: None,
            reading: Job::start(move |to| _ = to.send(moments(&folder))),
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
            .footer(room, &[(Action::Use, "Play on from there")])
            .then_some(Command::Close))
    }
}
