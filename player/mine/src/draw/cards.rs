//! Cards over the world: the journal's newest entries one after another, and what a townsperson is saying. None stops play.

use sunstone_canvas::noise::ease;
use sunstone_canvas::{Canvas, Colour, Font, Rect, Style};
use sunstone_engine::{Tick, View};
use sunstone_mine::Mine;
use sunstone_mine::content::prop::Prop;
use sunstone_mine::content::relic::Relic;
use sunstone_mine::systems::journal::Discovery;
use sunstone_mine::systems::town::requests;
use sunstone_mine::values::place::Place;
use sunstone_mine::values::region::Region;

use super::art::sprite;
use super::{Stage, keeper};
use crate::story::{self, Words};

const WIDTH: i32 = 352;
const BOTTOM: i32 = 236;
/// Older entries than these would have been shown long ago.
const QUEUE: usize = 8;
const OPENING: Discovery = Discovery::Region(Region::Shafts);

fn seconds_shown(what: Discovery) -> u32 {
    match what {
        OPENING => 16,
        Discovery::Region(_) | Discovery::Beyond | Discovery::Strongbox(_) => 10,
        Discovery::Note(_) | Discovery::Elevator(_) | Discovery::Pickaxe(_) => 0,
        _ => 6,
    }
}

/// Returns the entry whose turn it is, with the ticks since its card came or until it goes, whichever are fewer.
fn current(view: View<'_, Mine>) -> Option<(Discovery, u32)> {
    let (entries, mut free) = (&view.state.flags().journal.0, Tick(0));
    entries[entries.len().saturating_sub(QUEUE)..]
        .iter()
        .find_map(|entry| {
            let start = entry.tick.max(free);
            free = start.after(seconds_shown(entry.what) * Tick::PER_SECOND);
            (start..free)
                .contains(&view.now)
                .then(|| (entry.what, view.now.since(start).min(free.since(view.now))))
        })
}

fn speaker(stage: &Stage<'_>, view: View<'_, Mine>) -> Option<Prop> {
    let miner = view.state.live().body.position(view.now).tile();
    let people = stage.terrain.props().filter(|it| {
        stage.place == Place::Base && stage.journal.is_some() && keeper(it.1).is_some()
    });
    let near = people
        .map(|(at, person)| (at.distance_squared(miner), person))
        .filter(|it| it.0 <= 5 && requests::is_present(view.state, it.1));
    near.min().map(|it| it.1)
}

/// Whether a card is where a hint would be.
pub fn has_card(view: View<'_, Mine>) -> bool {
    let display = Default::default();
    current(view).is_some_and(|it| it.0 != OPENING)
        || speaker(&Stage::here(view, &[], &display), view).is_some()
}

pub(super) fn draw(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    mark_requests(stage, view, canvas);
    if let Some((what, ticks)) = current(view) {
        let corner = match what {
            Discovery::Relic(_) => {
                let found = view
                    .state
                    .flags()
                    .journal
                    .0
                    .iter()
                    .take_while(|it| it.what != what)
                    .filter(|it| matches!(it.what, Discovery::Relic(_)));
                format!("Relic {} of {}", found.count() + 1, Relic::ALL.len())
            }
            Discovery::Tool(_) => format!("{} opens your kit", stage.display.key("kit", "Q")),
            Discovery::Charm(_) => "A charm".to_owned(),
            _ => String::new(),
        };
        let slide = ((1.0 - ease(ticks as f32 / 12.0)) * 10.0) as i32;
        let bottom = if what == OPENING { 121 } else { BOTTOM + slide };
        draw_card(
            &story::of(view.state, what),
            (&story::icon(what), &corner),
            bottom,
            canvas,
        );
    } else if let Some(person) = speaker(stage, view) {
        let mut words = story::speech(person, view.state.flags().deepest);
        if let Some((request, _)) = requests::asked_by(view.state, person)
            .next()
            .filter(|_| stage.cycle(720, 0.0).1 < 0.5)
        {
            words.text = story::words("request", request).title;
        }
        draw_card(
            &words,
            (&format!("{}_0", keeper(person).unwrap_or_default()), ""),
            BOTTOM,
            canvas,
        );
    }
}

fn draw_card(words: &Words, (icon, corner): (&str, &str), bottom: i32, canvas: &mut Canvas) {
    let room = WIDTH - 48;
    let lines = Font::Body.wrap(&words.text, room).len() as i32;
    let height = (20 + lines * Font::LINE).max(36);
    let area = Rect::new((Canvas::WIDTH - WIDTH) / 2, bottom - height, WIDTH, height);
    canvas.panel(area);
    let middle = (area.x + 20, area.middle().1);
    canvas.halo(middle, 17, Colour::GOLD, 0.25);
    sprite(icon).centre(canvas, middle, Style::tinted(Colour::GOLD));
    canvas.text(
        area.x + 40,
        area.y + 4,
        &words.title,
        Font::Body,
        Colour::GOLD,
    );
    canvas.text_right(
        area.right() - 7,
        area.y + 4,
        corner,
        Font::Body,
        Colour::MUTED,
    );
    canvas.paragraph(area.x + 40, area.y + 16, room, &words.text, Colour::CREAM);
}

/// Puts a mark over whoever has something to ask or to sell, and over a plot that can be built on.
fn mark_requests(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    if stage.place != Place::Base || stage.journal.is_none() {
        return;
    }
    // Beside someone, the prompt is where the mark would be.
    let miner = view.state.live().body.position(view.now).tile();
    for at in stage
        .terrain
        .props()
        .filter(|it| it.0.distance_squared(miner) > 5)
        .filter(|it| stage.camera.sees(it.0, 1) && super::goal::has_news(view.state, it.1))
        .map(|it| it.0)
    {
        let ((x, y), bob) = (stage.foot(at), i32::from(stage.turns(70) < 0.5));
        sprite("request").stand(canvas, (x, y - 26 - bob), Style::default());
    }
}
