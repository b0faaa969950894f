//! Two games that were played apart, side by side.

use anyhow::Result;
use sunstone_canvas::{Colour, Font, Rect};
use sunstone_engine::Tick;

use crate::App;
use crate::client::screens::Command;
use crate::client::screens::card::{Card, PICTURE};
use crate::controls::Action;
use crate::save_library::Slot;
use crate::ui::Ui;

pub struct Apart {
    /// This machine's, and the one that has arrived, each with where it was played.
    games: [(Slot, Card, String); 2],
    parted: Tick,
}

impl Apart {
    pub fn read(app: &App, games: [(Slot, String); 2], parted: Tick) -> Result<Self> {
        let [first, second] = games.map(|(slot, place)| {
            Card::read(app, &slot.folder, None).map(|card| (slot, card, place))
        });
        Ok(Self {
            games: [first?, second?],
            parted,
        })
    }

    pub fn run(&self, ui: &mut Ui<'_>) -> Option<Command> {
        let room = ui.board(Rect::centred(420, 246), "Two games, and both are kept");
        let words = format!(
            "\"{}\" was played on two machines while they were apart. The games are the \
                same up to {}. Play either: the other stays in your saves.",
            Font::Body.fit(&self.games[0].0.name, 150),
            self.parted
        );
        ui.canvas
            .paragraph(room.x, room.y, room.width, &words, Colour::CREAM);
        let mut chosen = None;
        for (((slot, card, place), label), column) in self
            .games
            .iter()
            .zip(["Play this one", "Play the other"])
            .zip(0..)
        {
            let area = Rect::new(
                room.x + column * (room.width + 8) / 2,
                room.y + 38,
                (room.width - 8) / 2,
                130,
            );
            let middle = area.middle().0;
            ui.canvas.well(area);
            ui.canvas.text_centred(
                middle,
                area.y + 5,
                &Font::Heading.fit(place, area.width - 8),
                Font::Heading,
                Colour::GOLD,
            );
            card.draw_picture((middle - PICTURE.width / 2, area.y + 21), ui.canvas);
            let since = Tick(card.through.0.saturating_sub(self.parted.0));
            let lines = [
                &card.place,
                &card.progress,
                &format!("{} played, {since} of it apart", card.through),
                &card.when,
            ];
            for (line, row) in lines.into_iter().filter(|it| !it.is_empty()).zip(0..) {
                ui.canvas.text_centred(
                    middle,
                    area.y + 78 + row * Font::LINE,
                    &Font::Body.fit(line, area.width - 8),
                    Font::Body,
                    Colour::CREAM,
                );
            }
            if ui.button(
                label,
                Rect::new(area.x, area.bottom() + 4, area.width, 21),
                0,
            ) {
                chosen = Some(Command::Play(slot.clone()));
            }
        }
        chosen.or(ui
            .footer(room, &[(Action::USE, "Play")])
            .then_some(Command::Close))
    }
}
