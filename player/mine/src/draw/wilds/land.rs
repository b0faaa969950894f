//! The Wilds: the gate, the glades with their sites and dungeons, and the land that those have taken.

use sunstone_canvas::noise::{around, cloud, ease, speck, wave};
use sunstone_canvas::{Canvas, Colour, Rect, Style};
use sunstone_engine::{Hundredths, View};
use sunstone_mine::content::feature::Feature;
use sunstone_mine::content::floor::Tile;
use sunstone_mine::systems::wilds::glade::{CIRCLE_RADIUS, Dungeon, Glade, Occupant};
use sunstone_mine::systems::wilds::{self, health, site, sway};
use sunstone_mine::systems::{Event, Mine, town};
use sunstone_mine::values::context::Context;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::Place;

use super::{accent, look_of};
use crate::draw::art::sprite;
use crate::draw::lighting::Lamp;
use crate::draw::things::PlacedSprite;
use crate::draw::{Stage, TILE, town as scenery};

pub const CLAIM: Colour = Colour::hex(0x70_b8_ff);
const FIRE: Colour = Colour::hex(0xff_a0_48);
/// How long a building takes to rise at the end of its summoning. A meteor's falls, in less time.
const RISING_TICKS: f32 = 240.0;
const FALLING_TICKS: f32 = 50.0;

/// Returns the glades in or near view, or none when the Wilds are drawn without a mask.
pub(super) fn glades(stage: &Stage<'_>, view: View<'_, Mine>) -> Vec<(u8, Glade)> {
    let is_shown = |it: &(u8, Glade)| {
        stage.place == Place::Wilds
            && stage.terrain.mask.is_some()
            && stage.camera.sees(it.1.cairn, 13)
    };
    view.state
        .live()
        .wilds
        .numbered()
        .filter(is_shown)
        .collect()
}

/// Returns the context that holds the land round a glade, and its radius in tiles.
pub fn influence(view: View<'_, Mine>, glade: &Glade) -> Option<(Context, f32)> {
    let of_site = glade.site().map(|it| {
        (
            it.context,
            it.radius(view.now, &view.state.tuning().wilds.sites),
        )
    });
    let (context, radius) = of_site.or(glade
        .thriving()
        .map(|it| (it.lair.context, sway::claim_radius(&it))))?;
    Some((context, radius.0 as f32 / 100.0))
}

/// A wash of colour, with a ring of dashes that creeps round it.
fn territory(
    stage: &Stage<'_>,
    (x, y): (i32, i32),
    radius: f32,
    (wash, rim): (Option<Colour>, Colour),
    canvas: &mut Canvas,
) {
    if let Some(colour) = wash {
        canvas.disc((x, y), radius, colour, 0.34);
    }
    let dashes = (radius / 2.5) as i32;
    for (dash, dot) in (0..dashes).flat_map(|dash| (0..8).map(move |dot| (dash, dot))) {
        let (east, south) =
            around((dash as f32 + stage.turns(150) + dot as f32 / 16.0) / dashes as f32);
        canvas.wash(
            Rect::new(
                x + (east * radius) as i32,
                y + (south * radius) as i32,
                2,
                2,
            ),
            rim,
            0.6,
        );
    }
}

/// Drifts of flowers in the meadows, and reeds and lilies by the ponds.
fn flower(stage: &Stage<'_>, at: TilePos, canvas: &mut Canvas) {
    let (roll, terrain) = (speck(at.x, at.y, 88), &stage.terrain);
    if roll > 0.3 {
        return;
    }
    let is_wet = |at| terrain.tile(at) == Tile::Water;
    let is_bare = |at| terrain.tile(at) == Tile::Floor && !terrain.floor.dressing.contains_key(&at);
    let name = match () {
        () if at.square(1).all(is_wet) => ["lily_pad_0", "lily_pad_1"][usize::from(roll < 0.15)],
        () if is_bare(at) && at.sides().into_iter().any(is_wet) => "cattails",
        () if !at.square(1).all(is_bare) => return,
        () if roll < 0.012 => "toadstools",
        () if cloud(at.x, at.y, (5, 4), 89) > 0.55 + roll => {
            ["wildflowers_0", "wildflowers_1"][usize::from(roll < 0.08)]
        }
        () => return,
    };
    sprite(name).stand(
        canvas,
        stage.foot(at),
        Style::default().mirrored_if(speck(at.x, at.y, 82) > 0.5),
    );
}

pub fn draw_flat(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    for at in stage
        .camera
        .tiles(2)
        .filter(|_| stage.place == Place::Wilds)
    {
        flower(stage, at, canvas);
    }
    for (_, glade) in glades(stage, view) {
        let middle = stage.camera.show(glade.cairn.centre());
        if let Some((context, radius)) = influence(view, &glade) {
            let stain = look_of(context).stain;
            territory(
                stage,
                middle,
                radius * TILE as f32,
                (Some(Colour::hex(stain)), accent(context)),
                canvas,
            );
            let is_taken = |at: &TilePos| {
                (at.distance_squared(glade.cairn) as f32) < (radius - 0.6).powi(2)
                    && speck(at.x, at.y, 80) < 0.24
            };
            for at in glade
                .cairn
                .square(radius as i32)
                .filter(is_taken)
                .filter(|&at| stage.terrain.tile(at) == Tile::Floor)
            {
                let name = format!("blight_{context}_{}", (speck(at.x, at.y, 81) * 3.0) as i32);
                sprite(&name).centre(
                    canvas,
                    stage.camera.show(at.centre()),
                    Style::default().mirrored_if(speck(at.x, at.y, 82) > 0.5),
                );
            }
        } else if glade.is_claimed() {
            territory(stage, middle, 5.5 * TILE as f32, (None, CLAIM), canvas);
        }
        if glade.occupant == Occupant::Ruin {
            sprite("ruin").stand(canvas, (middle.0, middle.1 + 14), Style::default());
        }
    }
}

pub fn standing(stage: &Stage<'_>, view: View<'_, Mine>) -> Vec<PlacedSprite> {
    let gate = |at: TilePos, rise: i32| {
        let (x, y) = stage.foot(at);
        PlacedSprite::new("town_gate", (x, y - rise), Style::default())
    };
    let mut all = Vec::new();
    if let Some(at) = stage.gate {
        all.push(gate(at, -26));
    } else if stage.place == Place::Wilds {
        all.push(gate(stage.terrain.floor.entry, 10));
        all.extend(
            stage
                .camera
                .tiles(4)
                .filter_map(|at| scenery::forest(stage, at)),
        );
    }
    let glades = glades(stage, view);
    for (at, _) in stage.terrain.features().filter(|it| it.1 == Feature::Cairn) {
        if glades
            .iter()
            .all(|it| it.1.cairn != at || it.1.is_empty() || awaits_its_meteor(view, it.0))
        {
            all.push(PlacedSprite::new("cairn", stage.foot(at), Style::default()));
        }
    }
    for (number, glade) in glades {
        all.extend(
            glade
                .site()
                .into_iter()
                .filter(|_| !awaits_its_meteor(view, number))
                .flat_map(|it| sprouting(stage, view, (number, glade.cairn), it)),
        );
        all.extend(glade.dungeon().map(|it| building(stage, view, &glade, it)));
        let stake = if glade.is_claimed() {
            "stake"
        } else {
            "stake_lapsed"
        };
        all.extend(
            glade
                .claim
                .map(|_| PlacedSprite::new(stake, stage.foot(glade.stake()), Style::default())),
        );
    }
    let flame = format!("campfire_{}", (stage.turns(24) * 3.0) as i32);
    all.extend(
        fire(stage, view).map(|at| PlacedSprite::new(&flame, stage.foot(at), Style::default())),
    );
    all
}

fn awaits_its_meteor(view: View<'_, Mine>, glade: u8) -> bool {
    view.state.live().venture.meteors.contains_key(&glade)
}

/// The miner's campfire, if it is in this place.
pub fn fire(stage: &Stage<'_>, view: View<'_, Mine>) -> Option<TilePos> {
    let camp = health::resurrection_point(view.state.live())?;
    (camp.place == stage.place && stage.terrain.mask.is_some()).then_some(camp.fire)
}

/// A site, and at the end of its summoning the building that comes.
fn sprouting(
    stage: &Stage<'_>,
    view: View<'_, Mine>,
    (number, cairn): (u8, TilePos),
    site: site::Site,
) -> Vec<PlacedSprite> {
    let is_grown = site.growth(view.now, &view.state.tuning().wilds.sites) >= Hundredths(50);
    let is_blow = |it: &Event| matches!(*it, Event::Site(site::Event::SitePushedBack { glade, .. }) if glade == number);
    let wobble = stage
        .age_of(is_blow)
        .and_then(|age| [2, -2, 1, -1].get(age as usize / 2))
        .unwrap_or(&0);
    let (x, y) = stage.foot(cairn);
    let mut all = vec![PlacedSprite::new(
        &format!("site_{}_{}", site.context, u8::from(is_grown)),
        (x + wobble, y),
        Style::default(),
    )];
    let left = site
        .summons
        .map_or(f32::MAX, |due| due.since(view.now) as f32);
    let coming = PlacedSprite::new(
        &format!("dungeon_{}", site.context),
        (x, y),
        Style::default(),
    );
    if site.context == Context::Meteor && left < FALLING_TICKS {
        let height = (left / FALLING_TICKS * 320.0) as i32;
        all.push(PlacedSprite {
            foot: (x + height / 4, y - height),
            depth: y + TILE * 20,
            ..coming
        });
    } else if site.context != Context::Meteor && left < RISING_TICKS {
        let sunk = (ease(left / RISING_TICKS) * coming.sprite.height as f32) as i32;
        let shudder = if stage.display.reduced_shake {
            0
        } else {
            left as i32 / 3 % 2
        };
        all.push(PlacedSprite {
            foot: (x + shudder, y + sunk),
            style: Style {
                sunk,
                ..coming.style
            },
            ..coming
        });
    }
    all
}

/// A rotting building turns grey and sinks.
fn building(
    stage: &Stage<'_>,
    view: View<'_, Mine>,
    glade: &Glade,
    dungeon: Dungeon,
) -> PlacedSprite {
    let whole = view.state.tuning().wilds.keeping.rot_seconds.ticks() as f32;
    let rotting = dungeon.rot().filter(|_| !glade.is_claimed());
    let decay = rotting.map_or(0.0, |it| {
        (1.0 - it.crumbles.since(view.now) as f32 / whole).max(0.0)
    });
    let grey = if dungeon.is_thriving() {
        0.0
    } else {
        0.25 + 0.45 * decay
    };
    let ((x, y), sunk) = (stage.foot(glade.cairn), (decay * 14.0) as i32);
    let style = Style {
        wash: (Colour::hex(0x60_68_60), grey),
        sunk,
        ..Style::default()
    };
    PlacedSprite {
        depth: y - 2,
        ..PlacedSprite::new(
            &format!("dungeon_{}", dungeon.lair.context),
            (x, y + sunk),
            style,
        )
    }
}

pub fn lamps(stage: &Stage<'_>, view: View<'_, Mine>) -> Vec<Lamp> {
    let glows = glades(stage, view).into_iter().filter_map(|(_, glade)| {
        Some(Lamp::new(
            glade.cairn,
            Hundredths(350),
            accent(influence(view, &glade)?.0),
            0.7,
        ))
    });
    glows
        .chain(fire(stage, view).map(|at| Lamp::new(at, Hundredths(450), FIRE, 1.2)))
        .collect()
}

/// Summoning circles, the dust of a building that has come or gone, and the star in the town's well.
pub fn draw_glow(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    if stage.gate.is_some() {
        let (x, y) = stage.foot(town::WELL);
        sprite("star_well_glow").centre(
            canvas,
            (x - 2, y - 12 + (wave(stage.turns(120)) * 2.0) as i32),
            Style::default(),
        );
    }
    for (number, glade) in glades(stage, view) {
        let (x, y) = stage.camera.show(glade.cairn.centre());
        if let Some(site) = glade.site().filter(|it| it.summons.is_some()) {
            circle(stage, (x, y), accent(site.context), canvas);
        }
        let is_upheaval = |it: &Event| match *it {
            Event::Site(
                site::Event::DungeonSummoned { glade, .. } | site::Event::SiteCleared { glade, .. },
            )
            | Event::Rot(wilds::rot::Event::DungeonCrumbled { glade, .. }) => glade == number,
            _ => false,
        };
        let time = stage
            .age_of(is_upheaval)
            .map_or(1.0, |age| age as f32 / 70.0);
        for puff in (0..22).filter(|_| time < 1.0) {
            let ((east, south), out) = (
                around(puff as f32 / 22.0),
                (28.0 + 30.0 * speck(puff, 0, 83)) * (0.5 + time.sqrt()),
            );
            let spot = (x + (east * out) as i32, y - 8 + (south * out * 0.6) as i32);
            canvas.disc(
                spot,
                7.0 + time * 8.0,
                Colour::hex(0xd8_c8_a8),
                0.5 * (1.0 - time),
            );
        }
    }
}

fn circle(stage: &Stage<'_>, (x, y): (i32, i32), colour: Colour, canvas: &mut Canvas) {
    let radius = CIRCLE_RADIUS.0 as f32 / 100.0 * TILE as f32;
    canvas.disc(
        (x, y),
        radius,
        Colour::RED,
        0.17 + 0.06 * stage.flicker(wave(stage.turns(60))),
    );
    for (inward, colour) in [(0.0, Colour::RED), (1.0, Colour::RED), (12.0, colour)] {
        canvas.ring((x, y), radius - inward, 1.0, colour, 0.9);
    }
    let point = |index: i32, reach: f32| {
        let (east, south) = around(index as f32 / 14.0 + stage.turns(1400));
        (x + (east * reach) as i32, y + (south * reach) as i32)
    };
    for index in 0..14 {
        sprite(&format!("sigil_{}", index % 3)).centre(
            canvas,
            point(index, radius - 6.5),
            Style {
                wash: (colour, 0.6),
                ..Style::default()
            },
        );
    }
    for (corner, step) in (0..7).flat_map(|corner| (0..55).map(move |step| (corner * 2, step))) {
        let (from, to) = (
            point(corner, radius - 12.0),
            point(corner + 6, radius - 12.0),
        );
        canvas.blend(
            from.0 + (to.0 - from.0) * step / 55,
            from.1 + (to.1 - from.1) * step / 55,
            colour.tints()[2],
            0.7,
        );
    }
}
