//! The light sources in view, with their colours and flicker.

use sunstone_canvas::noise::{ease, speck, wave};
use sunstone_canvas::{Canvas, Colour};
use sunstone_engine::{Hundredths, View};
use sunstone_mine::content::prop::Prop;
use sunstone_mine::content::scenery::Beacon;
use sunstone_mine::systems::light::sunstone::{self, Glow};
use sunstone_mine::systems::light::torch::{self, Flame};
use sunstone_mine::systems::light::{sight, survey};
use sunstone_mine::systems::travel::hazard::Hazard;
use sunstone_mine::values::geometry::{Point, TilePos};
use sunstone_mine::values::place::Place;
use sunstone_mine::{Event, Mine};

use super::light_map::LightMap;
use super::wilds::{creatures, dungeon, land};
use super::{Stage, TILE, glowing, landmark, town};

const SUNSTONE: [f32; 3] = [1.22, 1.07, 0.82];
const DIMMING_TICKS: f32 = 90.0;
const DARK: f32 = 0.25;
/// What the miner sees by with no light at all.
const NIGHT_EYES: [f32; 3] = [0.3, 0.33, 0.46];

pub struct Lamp {
    pub at: Point,
    /// In tiles.
    pub radius: f32,
    pub colour: [f32; 3],
    /// The way that a torch faces, as it lights nothing behind its wall. It is (0, 0) for other lamps.
    pub facing: (i32, i32),
}

impl Lamp {
    pub fn new(at: TilePos, radius: Hundredths, colour: Colour, strength: f32) -> Self {
        let colour = colour
            .0
            .map(|channel| f32::from(channel) / 255.0 * strength);
        Self {
            at: at.centre(),
            radius: tiles(radius) + 0.6,
            colour,
            facing: (0, 0),
        }
    }
}

/// Multiplies the canvas by the light that falls on it.
pub fn shine(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let mut lamps = match stage.place {
        Place::Base => town::lamps(stage).map(street_lamp).collect(),
        Place::Wilds => Vec::new(),
        Place::Floor(_) | Place::Dungeon(_) => lamps_below(stage, view),
    };
    lamps.extend(
        [land::lamps(stage, view), dungeon::lamps(stage)]
            .into_iter()
            .flatten(),
    );
    lamps.extend(creatures::lamp(stage, view));
    let mut light = LightMap::remembered(stage);
    for lamp in lamps
        .iter()
        .filter(|it| stage.camera.sees(it.at.tile(), it.radius as i32 + 1))
    {
        light.add(
            Some(&stage.terrain).filter(|_| !stage.place.is_open_air()),
            lamp,
        );
    }
    light.soften();
    light.apply(stage, canvas);
    canvas.awaits_light = false;
}

/// How much of its usual glow the explored ground keeps. With an empty sunstone that fades to almost none.
pub fn memory(stage: &Stage<'_>, view: View<'_, Mine>) -> f32 {
    if stage.place.depth().is_none() || survey::glow(view.state) != Glow::Empty {
        return 1.0;
    }
    let dimmed =
        stage.age_of(|it| matches!(it, Event::Sunstone(sunstone::Event::SunstoneDimmed { .. })));
    DARK + (1.0 - DARK) * dimmed.map_or(0.0, |age| ease(1.0 - age as f32 / DIMMING_TICKS))
}

fn street_lamp(((x, y), radius, colour): ((i32, i32), i32, Colour)) -> Lamp {
    let radius = Hundredths(radius.unsigned_abs() as u64 * 100 / TILE as u64);
    Lamp {
        at: TilePos::new(0, 0).centre().offset(
            (x - 8) * Point::PER_TILE / TILE,
            (y - 8) * Point::PER_TILE / TILE,
        ),
        ..Lamp::new(TilePos::new(0, 0), radius, colour, 0.9)
    }
}

fn lamps_below(stage: &Stage<'_>, view: View<'_, Mine>) -> Vec<Lamp> {
    let terrain = &stage.terrain;
    let flicker =
        |at: TilePos, ticks| stage.flicker(speck(at.x, at.y, stage.cycle(ticks, 0.0).0) - 0.5);
    let mut lamps = Vec::new();
    for (at, beacon) in survey::beacons(terrain) {
        let pulse = 0.07 * wave(stage.cycle(200, speck(at.x, at.y, 30)).1);
        let strength = if matches!(beacon, Beacon::Sunbeam | Beacon::Magma) {
            1.2
        } else {
            1.0
        };
        let (origin, colour) = (
            sight::beacon_origin(at, beacon),
            glowing::beacon_colour(stage, at, beacon),
        );
        lamps.push(Lamp::new(origin, beacon.radius(), colour, strength + pulse));
    }
    for at in survey::burning_lampposts(terrain) {
        let strength = 1.2 + 0.08 * flicker(at, 7);
        lamps.push(Lamp::new(
            at,
            Prop::LAMPPOST_RADIUS,
            Colour::hex(0xff_b8_68),
            strength,
        ));
    }
    for (wall, torch) in torch::burning(terrain) {
        let unsteadiness = match torch.flame {
            Flame::Steady => 0.1 * flicker(wall, 6),
            _ => 0.6 * flicker(wall, 3),
        };
        let (radius, colour) = (
            view.state.tuning().torch.radius.get(),
            glowing::flame_colour(torch),
        );
        lamps.push(Lamp {
            facing: torch.facing.offset(),
            ..Lamp::new(
                wall.toward(torch.facing),
                radius,
                colour,
                1.3 + unsteadiness,
            )
        });
    }
    if stage.hazard == Some(Hazard::Dermin) {
        lamps.push(Lamp::new(
            terrain.floor.exit,
            Hundredths(300),
            glowing::DERMIN,
            1.2,
        ));
    }
    lamps.extend(landmark::lamp(stage));
    lamps.push(sunstone_lamp(stage, view));
    lamps
}

fn tiles(length: Hundredths) -> f32 {
    length.0 as f32 / 100.0
}

fn sunstone_lamp(stage: &Stage<'_>, view: View<'_, Mine>) -> Lamp {
    let glow = survey::glow(view.state);
    let radius_of = |glow: Glow| tiles(survey::radius(view.state, glow));
    let mut radius = radius_of(glow);
    let dimmed =
        stage.age_of(|it| matches!(it, Event::Sunstone(sunstone::Event::SunstoneDimmed { .. })));
    if let (Some(age), Some(&before)) = (dimmed, Glow::ALL.get(glow as usize + 1)) {
        radius += (radius_of(before) - radius) * ease(1.0 - age as f32 / DIMMING_TICKS);
    }
    let breath = wave(stage.turns(170));
    let (unsteadiness, strength) = match glow {
        Glow::Bright | Glow::Soft => (0.16 * breath, 1.0 + 0.025 * breath),
        Glow::Dim => (
            stage.flicker(0.4 * (speck(0, 0, stage.cycle(4, 0.0).0) - 0.5)),
            0.95,
        ),
        Glow::Empty => (0.0, 1.0),
    };
    Lamp {
        at: view.state.live().body.position(view.now),
        radius: radius + 1.0 + unsteadiness,
        colour: if glow == Glow::Empty {
            NIGHT_EYES
        } else {
            SUNSTONE
        }
        .map(|channel| channel * strength),
        facing: (0, 0),
    }
}
