//! Each context's mechanism: valves, starlight, seedbeds and war fires. And the notes of the tablets that have been read.

use sunstone_canvas::noise::{speck, wave};
use sunstone_canvas::{Canvas, Colour, Font, Rect, Style};
use sunstone_mine::content::feature::Feature;
use sunstone_mine::systems::wilds::puzzle::{self, FIRE_PITCH};
use sunstone_mine::values::geometry::TilePos;

use super::dungeon::{in_view, worked};
use super::words;
use crate::draw::art::sprite;
use crate::draw::things::PlacedSprite;
use crate::draw::{Stage, TILE};

/// The three sets of valves differ in lightness as well as in hue, and each has its own count of dots.
const VALVES: [u32; 3] = [0xf0_58_78, 0x68_e0_f8, 0xf8_d8_48];
const STARLIGHT: Colour = Colour::hex(0xc0_f0_ff);
const FIRE: Colour = Colour::hex(0xff_88_30);
/// How far above the ground a beam runs, in pixels.
const BEAM_RISE: i32 = 7;

fn valve(set: u8) -> Style {
    Style::tinted(Colour::hex(VALVES[usize::from(set)]))
}

fn is_shut(stage: &Stage<'_>, at: TilePos, membrane: Feature) -> bool {
    membrane.blocks(at, |at| stage.terrain.is_used(at))
}

fn beams(stage: &Stage<'_>) -> Vec<Vec<TilePos>> {
    let lenses = in_view(stage, 20).filter(|it| matches!(it.1, Feature::Lens { .. }));
    lenses
        .map(|it| puzzle::beam(&stage.terrain, it.0, |at| stage.terrain.is_used(at)))
        .collect()
}

pub fn draw_flat(stage: &Stage<'_>, canvas: &mut Canvas) {
    for (at, feature) in in_view(stage, FIRE_PITCH) {
        match feature {
            Feature::Seedbed { .. } => sprite(&worked(stage, at, "seedbed")).stand(
                canvas,
                stage.foot(at),
                Style::default(),
            ),
            Feature::Membrane { set, .. } if !is_shut(stage, at, feature) => {
                sprite("membrane_open").stand(canvas, stage.foot(at), valve(set))
            }
            // A channel of oil joins the bowls that flip each other.
            Feature::FireBowl { .. } => {
                let (x, y) = stage.camera.show(at.centre());
                for other in puzzle::linked_fires(&stage.terrain, at)
                    .into_iter()
                    .filter(|&it| it > at)
                {
                    let channel = Rect::new(
                        x - 1,
                        y + 1,
                        (other.x - at.x) * TILE + 3,
                        (other.y - at.y) * TILE + 3,
                    );
                    canvas.wash(channel, Colour::NIGHT, 0.7);
                    canvas.wash(channel.inset(1), FIRE, 0.8);
                }
            }
            _ => {}
        }
    }
}

pub fn standing(stage: &Stage<'_>) -> Vec<PlacedSprite> {
    let (terrain, lit) = (&stage.terrain, beams(stage).concat());
    let upright = |(at, feature): (TilePos, Feature)| {
        let plain = Style::glowing(stage.biome.glow);
        let (name, style) = match feature {
            Feature::Gland { switch, set, .. } => (worked(stage, switch, "gland"), valve(set)),
            Feature::Membrane { set, .. } if is_shut(stage, at, feature) => (
                ["membrane_side", "membrane"][usize::from(terrain.is_opaque(at.offset(1, 0)))]
                    .to_owned(),
                valve(set),
            ),
            Feature::Lens { .. } => ("lens".to_owned(), plain),
            Feature::Mirror { starts_rising, .. } => (
                format!("mirror_{}", u8::from(starts_rising == terrain.is_used(at))),
                plain,
            ),
            Feature::StarCrystal { .. } => (
                ["star_crystal", "star_crystal_lit"][usize::from(lit.contains(&at))].to_owned(),
                plain,
            ),
            Feature::FireBowl { .. } if terrain.is_used(at) => (
                format!(
                    "fire_bowl_{}",
                    (stage.cycle(24, speck(at.x, at.y, 84)).1 * 3.0) as i32
                ),
                plain,
            ),
            Feature::FireBowl { .. } => ("fire_bowl".to_owned(), plain),
            _ => return None,
        };
        let (x, y) = stage.foot(at);
        Some(PlacedSprite {
            shadow: 7,
            ..PlacedSprite::new(&name, (x, y - 1), style)
        })
    };
    in_view(stage, 3).filter_map(upright).collect()
}

/// Draws beams, and the dots that tell the sets of valves apart without their colours.
pub fn draw_glow(stage: &Stage<'_>, canvas: &mut Canvas) {
    let shimmer = 0.8 + 0.15 * stage.flicker(wave(stage.turns(40)));
    for pair in beams(stage)
        .iter()
        .flat_map(|it| it.windows(2))
        .filter(|it| stage.is_explored(it[0]))
    {
        let [(x, y), (to_x, to_y)] = [pair[0], pair[1]].map(|it| stage.camera.show(it.centre()));
        let line = Rect::new(
            x.min(to_x),
            y.min(to_y) - BEAM_RISE,
            (to_x - x).abs().max(1),
            (to_y - y).abs().max(1),
        );
        canvas.wash(line.inset(-1), stage.biome.glow, 0.3);
        canvas.wash(line, STARLIGHT, shimmer);
    }
    for (at, feature) in in_view(stage, 1).filter(|it| stage.is_explored(it.0)) {
        if let Feature::Gland { set, gate, .. } | Feature::Membrane { set, gate, .. } = feature
            && !stage.terrain.is_used(gate)
        {
            let (x, y) = stage.foot(at);
            for dot in 0..=i32::from(set) {
                let area = Rect::new(x - 1 - 2 * i32::from(set) + 4 * dot, y - 4, 2, 2);
                canvas.fill(area.inset(-1), Colour::NIGHT);
                canvas.fill(area, Colour::CREAM);
            }
        }
    }
}

/// Lists what each tablet that has been read says, down the right side, until its gate is open.
pub fn draw_notes(stage: &Stage<'_>, canvas: &mut Canvas) {
    let (terrain, mut top) = (&stage.terrain, 39);
    let is_wanted = |&(at, it): &(TilePos, Feature)| {
        terrain.is_used(at) && it.lock().is_some_and(|gate| !terrain.is_used(gate))
    };
    for (_, feature) in terrain.features().filter(is_wanted) {
        match feature {
            Feature::RiddleTablet { clue, .. } => {
                let (first, words, second) = words::clue(clue);
                let words = &format!("lever {words}");
                let width = Font::Body.width(words) + 22 + second.map_or(0, |_| 12);
                let area = Rect::new(Canvas::WIDTH - 4 - width, top, width, 17);
                canvas.panel(area);
                canvas.text(area.x + 17, top + 3, words, Font::Body, Colour::CREAM);
                for (sigil, x) in [(Some(first), area.x + 9), (second, area.right() - 9)] {
                    sigil.into_iter().for_each(|it| {
                        sprite(&format!("sigil_{it}")).centre(
                            canvas,
                            (x, top + 8),
                            Style::default(),
                        )
                    });
                }
                top += 18;
            }
            Feature::FireTablet { gate } => top += draw_pattern(stage, gate, top, canvas) + 1,
            _ => {}
        }
    }
}

/// Draws which bowls must burn, as they lie in their room. Returns the height that it took.
fn draw_pattern(stage: &Stage<'_>, gate: TilePos, top: i32, canvas: &mut Canvas) -> i32 {
    let bowls = Vec::from_iter(
        puzzle::parts(&stage.terrain, gate).filter_map(|it| match it.1 {
            Feature::FireBowl { is_wanted, .. } => {
                Some((it.0.x / FIRE_PITCH, it.0.y / FIRE_PITCH, is_wanted))
            }
            _ => None,
        }),
    );
    let span = |axis: fn(&(i32, i32, bool)) -> i32| {
        let least = bowls.iter().map(axis).min().unwrap_or(0);
        (least, bowls.iter().map(axis).max().unwrap_or(0) - least + 1)
    };
    let ((west, columns), (north, rows)) = (span(|it| it.0), span(|it| it.1));
    let area = Rect::new(
        Canvas::WIDTH - 12 - columns * 10,
        top,
        columns * 10 + 8,
        rows * 10 + 8,
    );
    canvas.panel(area);
    for &(x, y, is_wanted) in &bowls {
        let cell = Rect::new(
            area.x + 5 + (x - west) * 10,
            top + 5 + (y - north) * 10,
            8,
            8,
        );
        canvas.outline(cell, Colour::MUTED);
        if is_wanted {
            canvas.fill(cell, FIRE);
            canvas.fill(cell.inset(2), Colour::GOLD);
        }
    }
    area.height
}
