//! The credits: the player's own figures, and everyone who had a part in this game.

use sunstone_canvas::{Canvas, Colour, Font};
use sunstone_engine::{Game, Tick, View};
use sunstone_mine::Mine;
use sunstone_mine::content::prop::Prop;
use sunstone_mine::content::relic::Relic;
use sunstone_mine::systems::journal::Discovery;
use sunstone_mine::systems::town::requests;

use crate::draw::goal::ore_gathered;
use crate::draw::{draw_logo, keeper};
use crate::story;

const LINE: i32 = 15;

pub fn lines(view: View<'_, Mine>) -> Vec<(String, Font)> {
    let (state, entries) = (view.state, &view.state.flags().journal.0);
    let count = |is_it: fn(&Discovery) -> bool| entries.iter().filter(|it| is_it(&it.what)).count();
    let figures = vec![
        format!(
            "{} played, up to trip {}",
            Tick(view.now.0.saturating_sub(Mine::skipped_ticks(state))),
            state.live().expeditions
        ),
        format!("{} ore mined", ore_gathered(view)),
        format!("{} elevators running again", state.flags().elevators.len()),
        format!(
            "{} of {} relics",
            count(|it| matches!(it, Discovery::Relic(_))),
            Relic::ALL.len()
        ),
    ];
    let people = Prop::ALL
        .iter()
        .filter(|it| keeper(**it).is_some() && requests::is_present(state, **it))
        .map(|&it| story::name(it));
    let mut parties = Vec::from_iter(entries.iter().filter_map(|it| match it.what {
        Discovery::Party(_, party) => Some(party),
        _ => None,
    }));
    parties.sort();
    parties.dedup();
    let sections = [
        ("Light carried by you", figures),
        (
            "With the people of Lantern Hollow",
            Vec::from_iter(people)
                .chunks(3)
                .map(|it| it.join("  ·  "))
                .collect(),
        ),
        (
            "The way was cleared by",
            parties
                .into_iter()
                .map(|it| story::party(it)[0].clone())
                .collect(),
        ),
        (
            "In memory of",
            vec![
                "Maren Oake and the Hoistwrights".to_owned(),
                "and the Carriers, who took the stairs".to_owned(),
            ],
        ),
        (
            "Thank you for playing",
            vec![
                "Every step of it is in your save.".to_owned(),
                "The mine goes on.".to_owned(),
            ],
        ),
    ];
    let section = |(heading, lines): (&str, Vec<String>)| {
        let body = lines.into_iter().map(|it| (it, Font::Body));
        Vec::from_iter(
            [
                (String::new(), Font::Body),
                (heading.to_owned(), Font::Heading),
            ]
            .into_iter()
            .chain(body),
        )
    };
    sections
        .into_iter()
        .filter(|it| !it.1.is_empty())
        .flat_map(section)
        .collect()
}

/// They rise until the last lines are in the middle, and stay.
pub fn draw(lines: &[(String, Font)], age: u32, canvas: &mut Canvas) {
    let most = 40 + lines.len() as i32 * LINE;
    let top = 200 - (age.saturating_sub(60) / 2).min(most.unsigned_abs()) as i32;
    draw_logo(canvas, (Canvas::WIDTH / 2, top - 70));
    for ((line, font), row) in lines.iter().zip(0..) {
        let colour = if *font == Font::Heading {
            Colour::GOLD
        } else {
            Colour::CREAM
        };
        canvas.text_centred(Canvas::WIDTH / 2, top + row * LINE, line, *font, colour);
    }
}
