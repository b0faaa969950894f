//! The miner: standing, walking, swinging and kneeling.

use sunstone_canvas::{Colour, Style};
use sunstone_engine::View;
use sunstone_mine::systems::floor::fixtures;
use sunstone_mine::systems::miner::task::Chore;
use sunstone_mine::systems::wilds::{health, jump, passage};
use sunstone_mine::{Event, Mine};

use super::things::PlacedSprite;
use super::wilds::creatures::FIREFLY_TICKS;
use super::{Stage, art};

/// From the soles of the feet to the bottom of a frame, which has room for the pickaxe.
const MARGIN: i32 = 8;
pub const STRIDE_TICKS: u64 = 28;
const JUMP_PIXELS: f32 = 14.0;
const KNEEL_TICKS: u32 = 14;

/// Returns the miner's sprite, or `None` while a summoning has turned them to fireflies.
pub fn standing(stage: &Stage<'_>, view: View<'_, Mine>) -> Option<PlacedSprite> {
    let live = view.state.live();
    let is_scattering =
        |it: &Event| matches!(it, Event::Passage(passage::Event::TurnedToFireflies { .. }));
    if stage
        .age_of(is_scattering)
        .is_some_and(|age| age < FIREFLY_TICKS)
    {
        return None;
    }
    let way = match live.body.facing.offset() {
        (0, 1) => "south",
        (0, _) => "north",
        _ => "east",
    };
    let (x, y) = stage.camera.show(live.body.position(view.now));
    let metal = live.pickaxe.facts(view.state.tuning()).ore;
    let style = Style::tinted(art::ore_colour(metal));
    let style = style.mirrored_if(live.body.facing.offset().0 < 0);
    let hurt = stage.age_of(|it| matches!(it, Event::Health(health::Event::MinerHurt { .. })));
    let style = Style {
        wash: (Colour::RED, hurt.map_or(0.0, |age| 0.7 - age as f32 / 50.0)),
        ..style
    };
    let (name, margin) = match live.has_fallen() {
        true => ("miner_fallen".to_owned(), 1),
        false => (format!("miner_{way}_{}", pose(stage, view)), MARGIN),
    };
    let flown = live
        .venture
        .lands
        .map_or(0.0, |it| it.since(view.now) as f32 / f32::from(jump::TICKS));
    let rise = (4.0 * flown * (1.0 - flown) * JUMP_PIXELS) as i32;
    Some(PlacedSprite {
        depth: y + 5,
        shadow: 6,
        ..PlacedSprite::new(&name, (x, y + 5 + margin - rise), style)
    })
}

fn pose(stage: &Stage<'_>, view: View<'_, Mine>) -> String {
    use fixtures::Event::{MarkerPlaced, PlankLaid};
    let live = view.state.live();
    let is_placing = |event: &Event| {
        matches!(
            event,
            Event::Fixtures(MarkerPlaced { .. } | PlankLaid { .. })
        )
    };
    if let Some(swing) = live.swing {
        let wind_up = swing.lands().since(swing.began).max(1) as f32;
        let frame = match view.now.since(swing.began) as f32 / wind_up {
            ..0.3 | 1.65.. => 0,
            ..0.8 => 1,
            ..1.0 => 2,
            _ => 3,
        };
        return format!("swing{frame}");
    }
    match live.task.map(|task| task.chore) {
        Some(Chore::Repairing) => {
            format!("swing{}", [3, 1, 1, 2][(stage.turns(40) * 4.0) as usize])
        }
        Some(Chore::PlacingCrystal | Chore::Camping) => "kneel".to_owned(),
        _ if live.venture.lands.is_some() => "walk1".to_owned(),
        _ if live.body.leg.is_moving() => {
            format!("walk{}", (stage.turns(STRIDE_TICKS) * 4.0) as i32)
        }
        _ if stage
            .age_of(is_placing)
            .is_some_and(|age| age < KNEEL_TICKS) =>
        {
            "kneel".to_owned()
        }
        _ => format!("idle{}", (stage.turns(110) * 2.0) as i32),
    }
}
