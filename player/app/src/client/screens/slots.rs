//! The list of saves, each with a thumbnail of where play stopped, and the menu for one save.

use anyhow::Result;
use sunstone_canvas::{Canvas, Colour, Font, Rect};

use super::Command;
use super::bundles::Purpose;
use super::card::{Card, PICTURE};
use crate::App;
use crate::client::job::Job;
use crate::controls::Action;
use crate::save_library::{SaveLibrary, Slot};
use crate::sync::Connection;
use crate::ui::{Ui, draw_icon};

/// What the list shows. Reading it waits for the disk.
pub struct Listing {
    slots: Vec<Slot>,
    /// What lies among the saves, and can be imported.
    strays: Vec<Slot>,
    deleted: Option<String>,
}

impl Listing {
    pub fn of(library: &SaveLibrary) -> Self {
        Self {
            slots: library.slots(),
            strays: library.strays().iter().map(|it| Slot::at(it)).collect(),
            deleted: library.last_deleted().map(|it| it.name),
        }
    }

    pub fn count(&self) -> usize {
        self.slots.len()
    }

    pub fn latest(&self) -> Option<Slot> {
        self.slots.first().cloned()
    }
}

pub struct Slots {
    /// The saves, and from `first_stray` on the strays.
    slots: Vec<Slot>,
    first_stray: usize,
    /// The cards that have been loaded so far, in the order of the slots.
    cards: Vec<Result<Card>>,
    reading: Job<Result<Card>>,
    deleted: Option<String>,
}

impl Slots {
    pub fn new(app: &'static App, listing: Listing, connection: Option<Connection>) -> Self {
        let (first_stray, slots) = (
            listing.slots.len(),
            [listing.slots, listing.strays].concat(),
        );
        let to_read = slots.clone();
        Self {
            slots,
            first_stray,
            cards: Vec::new(),
            reading: Job::start(move |to| {
                _ = to_read.iter().enumerate().try_for_each(|(index, it)| {
                    to.send(Card::read(
                        app,
                        &it.folder,
                        connection.as_ref().filter(|_| index < first_stray),
                    ))
                    .ok()
                })
            }),
            deleted: listing.deleted,
        }
    }

    /// Returns what sets a row apart: that it is not imported, or if another save has the same name, its device or its folder.
    fn aside(&self, index: usize) -> (String, Colour) {
        let slot = &self.slots[index];
        let namesakes = self.slots[..self.first_stray]
            .iter()
            .filter(|it| it.name == slot.name);
        let from = self
            .cards
            .get(index)
            .and_then(|it| it.as_ref().ok()?.from.as_deref());
        match namesakes.count() {
            _ if matches!(self.cards.get(index), Some(Err(_))) && index >= self.first_stray => {
                (String::new(), Colour::MUTED)
            }
            _ if index >= self.first_stray => ("Choose to import".to_owned(), Colour::AMBER),
            1 => (String::new(), Colour::MUTED),
            _ if from.is_some() => (format!("From {}", from.unwrap_or_default()), Colour::MUTED),
            _ => (
                format!(
                    "Folder {}",
                    slot.folder
                        .file_name()
                        .unwrap_or_default()
                        .to_string_lossy()
                ),
                Colour::MUTED,
            ),
        }
    }

    /// Whether any save is shown as other than safe elsewhere, or is still to be shown.
    pub fn may_be_stale(&self) -> bool {
        let is_safe = |it: &Card| it.safety.as_ref().is_some_and(|it| it.1 == Colour::GREEN);
        self.cards.len() < self.first_stray
            || !self.cards[..self.first_stray].iter().flatten().all(is_safe)
    }

    pub fn poll(&mut self) -> bool {
        self.cards
            .extend(std::iter::from_fn(|| self.reading.next_result()));
        !self.reading.is_done()
    }

    pub fn run(&self, app: &'static App, ui: &mut Ui<'_>) -> Option<Command> {
        let room = ui.board(Rect::centred(420, 258), "Saves");
        let (labels, mut chosen): (Vec<_>, _) =
            (self.slots.iter().map(|it| it.name.clone()).collect(), None);
        let list = Rect {
            height: 180,
            ..room
        };
        ui.list(list, &labels, 60, |canvas, index, area, response| {
            canvas.row(area, response.has_focus);
            self.draw_card(index, area, canvas);
            if response.is_chosen || response.is_alternate {
                let slot = self.slots[index].clone();
                chosen = Some(if index < self.first_stray {
                    Command::ShowSlot(slot)
                } else {
                    Command::Import(slot.folder)
                });
            }
        });
        if labels.is_empty() {
            let (x, y) = list.middle();
            ui.canvas.text_centred(
                x,
                y - 12,
                "There are no saves yet.",
                Font::Body,
                Colour::CREAM,
            );
            ui.canvas.text_centred(
                x,
                y,
                "Start a new game, drop a .sunlog file here, or restore under Settings, Sync.",
                Font::Body,
                Colour::MUTED,
            );
        }
        let undo = self
            .deleted
            .as_ref()
            .map(|name| format!("Bring back {name}"));
        let first = app.playable().next();
        let buttons = [first.map(|_| "New game"), Some("Import"), undo.as_deref()];
        let buttons: Vec<_> = buttons.into_iter().flatten().collect();
        let pressed = ui.buttons(
            &buttons,
            Rect::new(room.x, list.bottom() + 4, room.width, 20),
            10_000,
        );
        let pressed = pressed.map(|label| match (label, first) {
            ("New game", Some(game)) => Command::ShowNewGame(game),
            ("Import", _) => Command::ShowBundles(Purpose::Import),
            _ => Command::Undelete,
        });
        chosen.or(pressed).or(ui
            .footer(room, &[(Action::USE, "Choose")])
            .then_some(Command::Close))
    }

    fn draw_card(&self, index: usize, area: Rect, canvas: &mut Canvas) {
        let frame = Rect::new(area.x + 10, area.y + 4, PICTURE.width, PICTURE.height);
        let (x, width) = (frame.right() + 9, area.right() - frame.right() - 14);
        canvas.well(frame.inset(-1));
        let (aside, colour) = self.aside(index);
        let aside = Font::Body.fit(&aside, 110);
        canvas.text_right(x + width, area.y + 6, &aside, Font::Body, colour);
        canvas.text(
            x,
            area.y + 5,
            &Font::Heading.fit(
                &self.slots[index].name,
                width - Font::Body.width(&aside) - 4,
            ),
            Font::Heading,
            Colour::GOLD,
        );
        let (lines, colour) = match self.cards.get(index) {
            None => (vec!["Reading…".to_owned()], Colour::MUTED),
            Some(Ok(card)) => {
                card.draw_picture((frame.x, frame.y), canvas);
                let when_off = (index < self.first_stray)
                    .then(|| ("Only on this disk".to_owned(), Colour::MUTED));
                if let Some((words, colour)) = card.safety.as_ref().or(when_off.as_ref()) {
                    canvas.text(
                        x,
                        area.y + 45,
                        &Font::Body.fit(words, width),
                        Font::Body,
                        *colour,
                    );
                }
                let mut facts = vec![
                    format!("{} played", card.played),
                    card.progress.clone(),
                    card.when.clone(),
                ];
                facts.retain(|it| !it.is_empty());
                (vec![card.place.clone(), facts.join(" · ")], Colour::CREAM)
            }
            Some(Err(error)) => {
                draw_icon(canvas, frame.middle(), "warning");
                (Font::Body.wrap(&format!("{error:#}"), width), Colour::AMBER)
            }
        };
        for (line, row) in lines.iter().zip(0..3) {
            canvas.text(
                x,
                area.y + 21 + row * Font::LINE,
                &Font::Body.fit(line, width),
                Font::Body,
                colour,
            );
        }
    }
}

pub fn actions(slot: &Slot, ui: &mut Ui<'_>) -> Option<Command> {
    let room = ui.board(Rect::centred(220, 230), &slot.name);
    let choices = [
        ("Play", Command::Play(slot.clone())),
        ("Watch", Command::Watch(slot.folder.clone())),
        ("Go back in time", Command::ShowHistory(Some(slot.clone()))),
        ("Rename", Command::ShowRename(slot.clone())),
        ("Copy the seed", Command::CopySeed(Some(slot.clone()))),
        ("Export", Command::Export(slot.clone())),
        ("Delete", Command::AskToDelete(slot.clone())),
    ];
    let chosen = ui.column(choices, Rect::new(room.x, room.y + 2, room.width, 21));
    chosen.or(ui.footer(room, &[]).then_some(Command::Close))
}
