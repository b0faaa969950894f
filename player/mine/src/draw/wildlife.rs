//! Harmless animals. Each has a home tile, and is drawn where the miner's light would have driven it or drawn it. The rules know nothing of them.

use sunstone_canvas::Style;
use sunstone_canvas::noise::{ease, speck, wave};
use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::content::floor::Tile;
use sunstone_mine::systems::light::survey;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::region::Region;

use super::things::PlacedSprite;
use super::{Stage, TILE};

/// The share of open tiles that are a home.
const DENSITY: f32 = 0.014;
/// The furthest that one goes from home, in pixels.
const RANGE: f32 = 56.0;

#[derive(Clone, Copy, PartialEq)]
enum Habit {
    /// It keeps to the edge of the light.
    Shy,
    /// As `Shy`, in the air.
    Flying,
    /// It stops, and draws into its shell.
    Hiding,
    /// It comes toward the light.
    Curious,
}

fn species(region: Region, tile: Tile, roll: f32) -> Option<(&'static str, Habit)> {
    Some(match (region, tile) {
        (Region::Magma, Tile::Water) => return None,
        (_, Tile::Water) => ("fish", Habit::Shy),
        (Region::Shafts, Tile::Floor) => ("mouse", Habit::Shy),
        (Region::Caverns, Tile::Floor) if roll < 0.6 => ("bat", Habit::Flying),
        (Region::Caverns, Tile::Floor) => ("snail", Habit::Hiding),
        (Region::Rivers, Tile::Floor) => ("frog", Habit::Shy),
        (Region::Magma, Tile::Floor) => ("salamander", Habit::Curious),
        (Region::Bones, Tile::Floor) => ("bone_crab", Habit::Hiding),
        (Region::Crystal, Tile::Floor) => ("glass_beetle", Habit::Curious),
        (Region::Roots, Tile::Floor) => ("root_hare", Habit::Shy),
        (Region::City, Tile::Floor) => ("stone_cat", Habit::Curious),
        (Region::Dawn, Tile::Floor) => ("finch", Habit::Flying),
        _ => return None,
    })
}

pub fn standing(stage: &Stage<'_>, view: View<'_, Mine>) -> Vec<PlacedSprite> {
    let Some(depth) = stage.place.depth().filter(|_| stage.journal.is_some()) else {
        return Vec::new();
    };
    let salt = 200 + depth.get() % 1000;
    let homes = stage
        .camera
        .tiles(3)
        .filter(|at| speck(at.x, at.y, salt) < DENSITY && stage.terrain.is_open(*at));
    homes
        .filter_map(|home| animal(stage, view, Region::of(depth), home))
        .collect()
}

fn animal(
    stage: &Stage<'_>,
    view: View<'_, Mine>,
    region: Region,
    home: TilePos,
) -> Option<PlacedSprite> {
    let (tile, phase) = (stage.terrain.tile(home), speck(home.x, home.y, 65));
    let (name, habit) = species(region, tile, phase)?;
    let body = &view.state.live().body;
    let ((x, y), miner) = (
        stage.camera.show(home.centre()),
        stage.camera.show(body.position(view.now)),
    );
    let away = ((x - miner.0) as f32, (y - miner.1) as f32);
    let distance = (away.0 * away.0 + away.1 * away.1).sqrt().max(1.0);
    let light = survey::radius(view.state, survey::glow(view.state)).0 as f32 / 100.0 * TILE as f32;
    let alarm = (light * 0.6 - distance).max(0.0);
    let wanted = match habit {
        Habit::Shy | Habit::Flying => alarm.min(RANGE),
        Habit::Curious => -((light - distance) * 0.5).clamp(0.0, (distance - 26.0).max(0.0)),
        Habit::Hiding => 0.0,
    };
    // It goes as far as its own kind of ground does, and if that is not far enough it slips out of sight.
    let spot = |pixels: f32| {
        (
            x + (away.0 / distance * pixels) as i32,
            y + (away.1 / distance * pixels) as i32,
        )
    };
    let can_be = |pixels: &f32| {
        let at = stage.camera.tile_at(spot(*pixels + 4.0 * wanted.signum()));
        stage.terrain.is_open(at) && (habit == Habit::Flying || stage.terrain.tile(at) == tile)
    };
    let moved = (1..=wanted.abs() as i32 / 2)
        .map(|step| (step * 2) as f32 * wanted.signum())
        .take_while(can_be)
        .last()
        .unwrap_or(0.0);
    let is_shy = matches!(habit, Habit::Shy | Habit::Flying);
    let unseen = if is_shy {
        ease((alarm - moved - 8.0) / 20.0).max(ease(1.5 - distance / 16.0))
    } else {
        0.0
    };

    let (_, time) = stage.cycle(420, phase);
    let is_stirred = wanted.abs() > 2.0;
    let is_hiding = habit == Habit::Hiding && alarm > 0.0;
    let is_moving = match is_stirred {
        true => body.leg.is_moving() || habit == Habit::Flying,
        false => !is_hiding && wave(time + 0.25).abs() > 0.75,
    };
    let frame = if is_moving {
        1 + (stage.cycle(16, phase).1 * 2.0) as i32
    } else {
        0
    };
    let stroll = (wave(time) * 9.0).clamp(-6.0, 6.0) as i32 * i32::from(!is_hiding);
    let lift = if habit == Habit::Flying {
        (moved * 0.4).min(14.0) as i32
    } else {
        0
    };
    let faces_west = if is_stirred {
        away.0 * wanted < 0.0
    } else {
        wave(time + 0.25) < 0.0
    };
    let style = Style {
        sheer: unseen,
        sunk: 3 * i32::from(is_hiding),
        ..Style::default()
    };
    let (x, y) = spot(moved);
    let placed = PlacedSprite::new(
        &format!("{name}_{frame}"),
        (x + stroll, y + 4 - lift),
        style.mirrored_if(faces_west),
    );
    (unseen < 1.0).then_some(PlacedSprite {
        depth: y + 4,
        ..placed
    })
}
