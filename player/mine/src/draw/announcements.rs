//! Temporary text over the world: items gathered, achievements, and the name of the place.

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_engine::View;
use sunstone_mine::systems::miner::goods::{self, Holder, Source};
use sunstone_mine::systems::miner::prompt::prompt;
use sunstone_mine::systems::miner::tools;
use sunstone_mine::systems::{Event, Mine, flags, travel};
use sunstone_mine::values::item::Item;

use super::wilds::words;
use super::{Stage, art};
use crate::story;

const TALLY_TICKS: u32 = 110;
const RIBBON_TICKS: u32 = 160;
const MIDDLE: i32 = Canvas::WIDTH / 2;

pub fn draw(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let (x, y) = stage.camera.show(view.state.live().body.position(view.now));
    let clear_of_prompt = if prompt(view).is_some() && !has_ribbon(stage) {
        22
    } else {
        0
    };
    tally(stage, (x, y - clear_of_prompt), canvas);
    let latest =
        |(tick, event): &(_, Event)| Some((stage.now.since(*tick), headline(stage, event)?));
    if let Some((age, (words, detail))) = stage.recent.iter().rev().find_map(latest) {
        // A ribbon that unrolls, and rolls up again.
        let open = (age.min(RIBBON_TICKS.saturating_sub(age)) as f32 / 10.0).min(1.0);
        let reach = ((Font::Heading.width(&words).max(Font::Body.width(detail)) / 2 + 40) as f32
            * open) as i32;
        for across in -reach..reach {
            let fade = ((reach - across.abs()) as f32 / 36.0).min(1.0);
            canvas.wash(
                Rect::new(MIDDLE + across, 58, 1, 33),
                Colour::NIGHT,
                0.6 * fade,
            );
            [57, 91]
                .into_iter()
                .for_each(|y| canvas.blend(MIDDLE + across, y, Colour::GOLD, 0.7 * fade));
        }
        if open == 1.0 {
            canvas.text_centred(MIDDLE, 63, &words, Font::Heading, Colour::GOLD);
            canvas.text_centred(MIDDLE, 77, detail, Font::Body, Colour::CREAM);
        }
    }
}

/// Whether the ribbon is showing, which a prompt must then avoid.
pub fn has_ribbon(stage: &Stage<'_>) -> bool {
    stage
        .age_of(|event| headline(stage, event).is_some())
        .is_some_and(|age| age < RIBBON_TICKS)
}

fn headline(stage: &Stage<'_>, event: &Event) -> Option<(String, &'static str)> {
    use flags::Event::{BlueprintLearned, ElevatorRepaired, HazardCleared};
    Some(match *event {
        Event::Progress(BlueprintLearned { tier }) => (
            format!("Tier {} blueprint", tier.get()),
            "The workshop can forge a better pickaxe",
        ),
        Event::Progress(ElevatorRepaired { .. }) => (
            "The elevator runs again".to_owned(),
            "Ride it to town and back",
        ),
        Event::Progress(HazardCleared { depth, .. }) => {
            (format!("{depth} is open"), "The guild has cleared the way")
        }
        Event::Travel(travel::Event::FloorEntered { depth, .. })
            if stage.now.0 > RIBBON_TICKS.into() =>
        {
            let floor = &stage.terrain.floor;
            let own = match (
                floor.landmark.filter(|_| depth.is_milestone()),
                floor.special,
            ) {
                (Some((_, landmark)), _) => Some(story::words("landmark", landmark)),
                (_, special) => special.map(|it| story::words("special", it)),
            };
            let title = own.map_or(depth.to_string(), |it| format!("{depth}: {}", it.title));
            (title, art::place_name(stage.place))
        }
        Event::Tools(tools::Event::PickaxeForged { tier, .. }) => (
            format!("Tier {} pickaxe", tier.get()),
            "Fresh from the forge",
        ),
        Event::Goods(goods::Event::CoinsGained {
            coins,
            source: Source::Find(_),
        }) => (format!("{coins} coins"), "Somebody left them here long ago"),
        _ => return words::news(stage, event),
    })
}

/// Draws the totals of recently gained items over the miner's head.
fn tally(stage: &Stage<'_>, (x, y): (i32, i32), canvas: &mut Canvas) {
    use goods::Event::{ItemsGained, ItemsMoved};
    let mut totals: Vec<(Item, u32)> = Vec::new();
    let (mut spilled, mut youngest) = (false, TALLY_TICKS);
    for (tick, event) in stage
        .recent
        .iter()
        .filter(|(tick, _)| stage.now.since(*tick) < TALLY_TICKS)
    {
        let Event::Goods(
            ItemsGained {
                item, count, into, ..
            }
            | ItemsMoved {
                item, count, into, ..
            },
        ) = *event
        else {
            continue;
        };
        match (into, totals.iter_mut().find(|(kind, _)| *kind == item)) {
            (Holder::Backpack, Some((_, total))) => *total = total.saturating_add(count),
            (Holder::Backpack, None) => totals.push((item, count)),
            (Holder::Ground(..) | Holder::Outside(..), _) => {
                spilled |= matches!(event, Event::Goods(ItemsGained { .. }))
            }
            _ => {}
        }
        youngest = stage.now.since(*tick);
    }
    let gains =
        (totals.iter()).map(|(item, n)| (format!("+{n} {}", art::item_name(*item)), Colour::CREAM));
    let lines = gains.chain(spilled.then(|| ("Backpack full".to_owned(), Colour::RED)));
    let top = y - 36 - (youngest / 2).min(5) as i32;
    for ((line, colour), row) in lines.zip(0..4) {
        canvas.caption(x, top - row * Font::LINE, &line, Font::Body, colour);
    }
}
