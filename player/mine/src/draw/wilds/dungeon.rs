//! A dungeon's fittings: what lies on its floor, what stands on it, and what lights it.

use sunstone_canvas::noise::{speck, wave};
use sunstone_canvas::{Canvas, Colour, Style};
use sunstone_engine::{Hundredths, View};
use sunstone_mine::Mine;
use sunstone_mine::content::feature::Feature;
use sunstone_mine::systems::wilds::{blow, peril};
use sunstone_mine::values::geometry::{Direction, TilePos};

use crate::draw::art::sprite;
use crate::draw::lighting::Lamp;
use crate::draw::things::PlacedSprite;
use crate::draw::{Stage, TILE};

pub(super) fn in_view<'a>(
    stage: &'a Stage<'_>,
    margin: i32,
) -> impl Iterator<Item = (TilePos, Feature)> + 'a {
    let features = stage
        .place
        .lair()
        .into_iter()
        .flat_map(|_| stage.terrain.features());
    features.filter(move |it| stage.camera.sees(it.0, margin))
}

pub(super) fn worked(stage: &Stage<'_>, at: TilePos, name: &str) -> String {
    format!(
        "{name}{}",
        if stage.terrain.is_used(at) {
            "_used"
        } else {
            ""
        }
    )
}

pub fn draw_flat(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let style = Style::glowing(stage.biome.glow);
    for (at, feature) in in_view(stage, 2) {
        let name = match feature {
            Feature::Plate { .. } => worked(stage, at, "plate"),
            Feature::Snare => worked(stage, at, "snare"),
            Feature::Spikes { phase } => format!(
                "spikes_{}",
                peril::spikes(view.state, view.now, phase) as u8
            ),
            Feature::Belt(way) => {
                let name = ["north", "east", "south", "east"][way as usize / 2];
                format!("belt_{name}_{}", (stage.turns(14) * 4.0) as i32)
            }
            Feature::Hearth => "hearth".to_owned(),
            Feature::Pillar if stage.terrain.is_used(at) => "pillar_used".to_owned(),
            Feature::Throne => {
                sprite("throne").centre(canvas, stage.camera.show(at.centre()), style);
                continue;
            }
            _ => continue,
        };
        sprite(&name).stand(
            canvas,
            stage.foot(at),
            style.mirrored_if(feature == Feature::Belt(Direction::West)),
        );
    }
}

pub fn standing(stage: &Stage<'_>) -> Vec<PlacedSprite> {
    let Some(lair) = stage.place.lair() else {
        return Vec::new();
    };
    let (terrain, style) = (&stage.terrain, Style::glowing(stage.biome.glow));
    let mut all = vec![PlacedSprite::new(
        "stairs",
        stage.foot(terrain.floor.entry),
        style,
    )];
    all[0].depth -= TILE;
    for (at, feature) in in_view(stage, 3) {
        let (x, y) = stage.foot(at);
        let side = if terrain.is_opaque(at.offset(1, 0)) {
            ""
        } else {
            "_side"
        };
        let name = match feature {
            Feature::Door if !terrain.is_used(at) => format!("door{side}"),
            Feature::Gate if !terrain.is_used(at) => format!("gate{side}"),
            Feature::Pillar if !terrain.is_used(at) => "pillar".to_owned(),
            Feature::Key { .. } => worked(stage, at, "key_stand"),
            Feature::Lever { .. } | Feature::RiddleLever { .. } => worked(stage, at, "lever"),
            Feature::Urn => worked(stage, at, "urn"),
            Feature::Tablet { .. } | Feature::RiddleTablet { .. } | Feature::FireTablet { .. } => {
                "tablet".to_owned()
            }
            Feature::Lumber => "lumber".to_owned(),
            Feature::Altar => "altar".to_owned(),
            Feature::Brazier => format!(
                "brazier_{}",
                (stage.cycle(27, speck(at.x, at.y, 84)).1 * 3.0) as i32
            ),
            Feature::Ornament(sort) => format!("ornament_{}_{sort}", lair.context),
            _ => continue,
        };
        all.push(PlacedSprite {
            shadow: 7,
            ..PlacedSprite::new(&name, (x, y - 1), style)
        });
        let sigil = |number: u8, east: i32, rise: i32| PlacedSprite {
            depth: y,
            ..PlacedSprite::new(&format!("sigil_{number}"), (x + east, y - rise), style)
        };
        match feature {
            Feature::Lever { sigil: number, .. } | Feature::RiddleLever { sigil: number, .. } => {
                all.push(sigil(number, 0, 18))
            }
            Feature::RiddleTablet { clue, .. } => {
                let (first, _, second) = super::words::clue(clue);
                all.extend(
                    [Some(first), second]
                        .into_iter()
                        .zip([-6, 6])
                        .filter_map(|(it, east)| Some(sigil(it?, east, 11))),
                );
            }
            Feature::FireTablet { .. } => all.push(PlacedSprite {
                depth: y,
                ..PlacedSprite::new("item_ember", (x, y - 8), style)
            }),
            Feature::Tablet { sigils, .. } => all.extend(
                sigils
                    .into_iter()
                    .zip([-10, 0, 10])
                    .map(|(it, east)| sigil(it, east, 11)),
            ),
            _ => {}
        }
    }
    all
}

pub fn lamps(stage: &Stage<'_>) -> Vec<Lamp> {
    let lamp = |(at, feature): (TilePos, Feature)| {
        let unsteadiness = 0.08 * stage.flicker(speck(at.x, at.y, stage.cycle(7, 0.0).0) - 0.5);
        let colour = stage.biome.glow.mix(Colour::CREAM, 0.3);
        let is_lit = match feature {
            Feature::Brazier | Feature::Lens { .. } => true,
            Feature::FireBowl { .. } => stage.terrain.is_used(at),
            _ => false,
        };
        (is_lit && stage.is_explored(at))
            .then(|| Lamp::new(at, Hundredths(350), colour, 0.8 + unsteadiness))
    };
    in_view(stage, 4).filter_map(lamp).collect()
}

/// Draws haloes, and the fall radius of each pillar that would hit the monster.
pub fn draw_glow(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let monster = view
        .state
        .live()
        .wilds
        .creatures
        .monster()
        .filter(|it| it.is_awake());
    for (at, feature) in
        in_view(stage, 4).filter(|it| stage.is_explored(it.0) && !stage.terrain.is_used(it.0))
    {
        let (x, y) = stage.camera.show(at.centre());
        match feature {
            Feature::Brazier => canvas.halo((x, y - 10), 14, stage.biome.glow, 0.4),
            Feature::Key { .. }
            | Feature::Urn
            | Feature::RiddleTablet { .. }
            | Feature::FireTablet { .. } => canvas.halo(
                (x, y - 9),
                12,
                Colour::GOLD,
                0.3 + 0.1 * wave(stage.turns(90)),
            ),
            Feature::Pillar
                if monster.is_some_and(|it| {
                    it.position(view.now)
                        .is_within(blow::PILLAR_RADIUS, at.centre())
                }) =>
            {
                canvas.ring(
                    (x, y + 4),
                    11.0 + stage.turns(30) * 4.0,
                    0.6,
                    Colour::GOLD,
                    0.9,
                );
                canvas.halo((x, y - 10), 18, Colour::GOLD, 0.35);
            }
            _ => {}
        }
    }
}
