//! A page of Maren's daybook.

use sunstone_app::Action;
use sunstone_app::ui::{Gesture, Ui};
use sunstone_canvas::{Colour, Font, Rect};
use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::systems::journal::Discovery;
use sunstone_mine::values::place::Depth;
use sunstone_mine::values::region::Region;

use super::Choice;
use crate::story;

const PAPER: Colour = Colour::hex(0xe8_d4_a8);
const INK: Colour = Colour::hex(0x4a_2c_28);

pub fn run(view: View<'_, Mine>, depth: Depth, ui: &mut Ui<'_>) -> Option<Choice> {
    let words = story::words("note", depth.get());
    let paragraphs = Vec::from_iter(words.text.split('\n').map(|it| Font::Body.wrap(it, 280)));
    let height: i32 = paragraphs.iter().map(|it| it.len() as i32 * 13 + 7).sum();
    let room = ui.board(Rect::centred(330, height + 68), &words.title);
    ui.canvas.fill(room, PAPER);
    ui.canvas.outline(room, PAPER.shade(0.7));
    let mut y = room.y + 11;
    for paragraph in paragraphs {
        for line in paragraph {
            ui.canvas.fill(
                Rect::new(room.x + 8, y + 11, room.width - 16, 1),
                PAPER.shade(0.92),
            );
            ui.canvas.ink(room.x + 13, y, &line, Font::Body, INK);
            y += 13;
        }
        y += 7;
    }
    let entries = &view.state.flags().journal.0;
    let finale = entries
        .iter()
        .find(|it| it.what == Discovery::Note(depth) && depth.get() == Region::FINALE);
    let keys = Vec::from_iter(finale.map(|_| (Action::USE, "Set your sunstone down")));
    let is_accepted = ui.is_clicked(
        "The page",
        Rect {
            height: room.height + 20,
            width: room.width - 60,
            ..room
        },
    ) || ui.takes(Gesture::Accept);
    match (ui.footer(room, &keys), finale) {
        (false, Some(&entry)) if is_accepted => Some(Choice::PlayBack(entry)),
        (is_closed, _) => (is_closed || is_accepted).then_some(Choice::Close),
    }
}
