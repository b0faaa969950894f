//! Draws the player, the people, the triplets and the Item Cubes.

use sunstone_canvas::Colour;
use sunstone_canvas::noise::wave;
use sunstone_cube::body::{self, Pose};
use sunstone_cube::faces::{Face, Side};
use sunstone_cube::geometry::{Spot, Way};
use sunstone_cube::items::Whereabouts;
use sunstone_cube::people::{self, Reaction, patrol_clock};
use sunstone_cube::rolling::Cutscene;
use sunstone_cube::world::Material;
use sunstone_cube::{Event, Live, items, works};
use sunstone_engine::Tick;

use super::motion::{self, REACTION_TICKS, reacting, share};
use super::paint::{self, INK, PINK, SLATE, WHITE, inset, lit};
use super::space::{Brick, EAST, Point, SOUTH, UP};
use super::surface::Surface;
use super::{Glow, Stage, calls, deaths};

#[derive(Clone, Copy)]
enum Look {
    /// The player, with the face that is on each side.
    Player([Face; 6]),
    Person {
        colour: Colour,
        looks: Side,
        is_angry: bool,
        is_awake: bool,
    },
    Item,
    Shard(Colour),
}

/// A key dyes a face's edge, and an Item Cube its inside.
pub fn face_paint(live: &Live, face: Face) -> impl Fn(i32, i32) -> Colour + use<> {
    let dye = live.standing.works.dyes().find(|it| it.face == face);
    let (edge, is_full) = (
        dye.map_or(WHITE, |it| paint::of_key(it.colour)),
        live.cube_in(face).is_some(),
    );
    move |column, row| match (inset(column, row), is_full) {
        (..3, _) => edge,
        (3, _) => {
            if is_full {
                lit(PINK, 0.8)
            } else {
                lit(SLATE, 0.8)
            }
        }
        (..6, true) => PINK,
        (_, true) => PINK.mix(WHITE, 0.7),
        (..6, false) => SLATE,
        (_, false) => INK,
    }
}

pub fn draw(stage: &Stage<'_>, surface: &mut Surface<'_>, glows: &mut Vec<Glow>) {
    let mut figures = Vec::new();
    player(stage, &mut figures);
    residents(stage, &mut figures);
    for (cube, number) in stage.live.cubes.iter().zip(0_u8..) {
        if let Whereabouts::Lying(at) = *cube {
            let turns = stage.turns(360) + f32::from(number) * 0.37;
            let brick = Brick::standing(
                Point::on(at) + UP * (0.14 + 0.07 * wave(turns * 3.0)),
                0.36,
                0.36,
            );
            figures.push((brick.turned(brick.middle, (EAST, SOUTH), turns), Look::Item));
        }
    }
    figures.retain(|it| stage.camera.sees(it.0.middle, 0.0, 3.0));
    for (brick, _) in figures
        .iter()
        .filter(|it| !matches!(it.1, Look::Shard(_)) && casts_shadow(stage, it.0.middle))
    {
        surface.shadow(brick);
    }
    surface.sees_through = stage.is_fog_off;
    for (brick, look) in figures {
        match look {
            Look::Player(faces) => {
                let paints = faces.map(|face| face_paint(stage.live, face));
                surface.brick(&brick, |side, column, row| {
                    paints[side as usize](column, row)
                });
            }
            Look::Person {
                colour,
                looks,
                is_angry,
                is_awake,
            } => surface.brick(&brick, |side, column, row| {
                let eye = (side == looks).then(|| eye(is_angry, is_awake, column, row));
                eye.flatten()
                    .unwrap_or(colour.mix(WHITE, if inset(column, row) == 0 { 0.45 } else { 0.0 }))
            }),
            Look::Item => {
                for side in Side::ALL {
                    let face = brick.face(side);
                    let colour = PINK.mix(
                        WHITE,
                        (0.2 + 0.4 * face.normal().z + 0.2 * face.normal().y
                            - 0.1 * face.normal().x)
                            .max(0.0),
                    );
                    surface.quad(&face, |_, _| Some(colour));
                }
                glows.push(Glow {
                    at: brick.middle,
                    radius: 1.0,
                });
            }
            Look::Shard(colour) => surface.brick(&brick, |_, _, _| colour),
        }
    }
    surface.sees_through = false;
}

/// Nothing casts a shadow over an unrevealed illusion, since that would show which pieces are really there.
fn casts_shadow(stage: &Stage<'_>, middle: Point) -> bool {
    let square = Spot {
        x: middle.x as i16,
        y: middle.y as i16,
        z: 0,
    }
    .square();
    stage.view.state.flags().is_revealed
        || !stage
            .world
            .column(square)
            .iter()
            .any(|it| it.material == Material::Illusion)
}

fn eye(is_angry: bool, is_awake: bool, column: i32, row: i32) -> Option<Colour> {
    let aside = (2 * column - 15).abs() / 2;
    match (aside, row) {
        _ if is_angry && (1..6).contains(&aside) && row == 5 - aside / 2 => Some(INK),
        (2..5, 8) if !is_awake => Some(INK),
        (2..4, 7..10) if is_awake => Some(INK),
        (2..5, 6..10) if is_awake => Some(WHITE),
        _ => None,
    }
}

fn player(stage: &Stage<'_>, figures: &mut Vec<(Brick, Look)>) {
    let ((mut brick, faces), now) = (motion::player(stage.view), stage.now);
    let shard = |(brick, colour)| (brick, Look::Shard(colour));
    match stage.live.pose {
        Pose::Dying { death, began, ends } => {
            return figures.extend(
                deaths::dying(brick, death, share(now, began, ends))
                    .into_iter()
                    .map(shard),
            );
        }
        Pose::Respawning { began, ends, .. } if ends.since(now) > 14 => {
            let part = share(now, began.after(28u32), Tick(ends.0 - 16));
            return figures.extend(deaths::respawning(brick, part).into_iter().map(shard));
        }
        Pose::Watching {
            sight: Cutscene::Ending,
            began,
            ..
        } if now.since(began) < 3 * REACTION_TICKS => {
            let part = (now.since(began) % REACTION_TICKS) as f32 / REACTION_TICKS as f32;
            brick = reacting(brick, Reaction::Hop, Way::South, part);
        }
        Pose::Resting { .. }
        | Pose::Talking(_)
        | Pose::Watching {
            sight: Cutscene::Lift(_),
            ..
        } => brick = at_rest(stage, brick),
        _ => {}
    }
    figures.push((brick, Look::Player(Side::ALL.map(|side| faces.face(side)))));
}

/// Returns the player's cube as it reacts to the latest thing that has happened since it last leaned.
fn at_rest(stage: &Stage<'_>, brick: Brick) -> Brick {
    let is_a_lean = |event: &Event| matches!(event, Event::Body(body::Event::Leaned { .. }));
    let mut since = stage.recent.iter().rev().take_while(|it| !is_a_lean(&it.1));
    let moved = since.find_map(|(tick, event)| {
        let part = share(stage.now, *tick, tick.after(REACTION_TICKS * 3 / 4));
        let reaction = match *event {
            Event::Body(body::Event::Bumped { way }) => {
                let recoil = wave(stage.now.since(*tick).min(8) as f32 / 16.0);
                return Some(brick.moved(Point::toward(way) * (-0.07 * recoil)));
            }
            Event::Items(items::Event::CubePickedUp { .. }) => Reaction::Flip,
            Event::Items(items::Event::CubeDeposited { .. })
            | Event::Works(works::Event::KeyUsed { .. }) => Reaction::Hop,
            Event::Works(works::Event::KeyTaken { .. }) => Reaction::Spin,
            Event::Works(works::Event::KeyLost { .. }) => Reaction::Shake,
            Event::Body(body::Event::Surfaced) => Reaction::Shiver,
            Event::People(people::Event::PageShown { .. }) => Reaction::Nod,
            _ => return None,
        };
        Some(if part < 1.0 {
            reacting(brick, reaction, Way::South, part)
        } else {
            brick
        })
    });
    moved.unwrap_or(brick)
}

/// The way that is most nearly toward the player.
fn facing(stage: &Stage<'_>, from: Point) -> Way {
    let along = |way: &Way| Point::toward(*way).dot(Point::on(stage.live.standing.at) - from);
    Way::ALL
        .into_iter()
        .max_by(|one, other| along(one).total_cmp(&along(other)))
        .unwrap_or(Way::South)
}

/// Returns a person's box, or the three of the triplets, each with whether it is at rest and not in a roll.
pub fn bodies(stage: &Stage<'_>, number: u8) -> Vec<(Brick, bool)> {
    let person = &stage.world.people[usize::from(number)];
    if person.speaks_for_triplets {
        return Vec::from(stage.live.triplets.each.map(|it| {
            let way = Way::ALL.into_iter().find(|&way| it.from.step(way) == it.at);
            match way.zip(it.lands) {
                Some((way, lands)) => (
                    Brick::on(it.from).rolled(way, 0.0, 0.25 * share(stage.now, it.began, lands)),
                    false,
                ),
                None => (Brick::on(it.at), true),
            }
        }));
    }
    vec![
        match person.patrol(patrol_clock(stage.live, number, stage.now)) {
            (at, way, 100) => (Brick::on(at.step(way)), true),
            (at, way, part) => (Brick::on(at).rolled(way, 0.0, part as f32 / 400.0), false),
        },
    ]
}

fn residents(stage: &Stage<'_>, figures: &mut Vec<(Brick, Look)>) {
    let shouts = calls::shouts(stage.view, stage.recent);
    for (number, person) in (0..).zip(&stage.world.people) {
        let (colour, is_angry) = (Colour::hex(person.colour), person.speaks_for_triplets);
        let in_talk = match stage.live.pose {
            Pose::Talking(talk) if talk.person == number => {
                talk.parts(stage.world).map(|(_, page)| {
                    (
                        page.reaction,
                        stage
                            .now
                            .since(talk.page_began.max(talk.began.after(12u32))),
                    )
                })
            }
            _ => None,
        };
        let from_afar = shouts.iter().find(|it| it.person == number);
        for (mut brick, is_still) in bodies(stage, number) {
            if let Some((reaction, age @ ..REACTION_TICKS)) =
                in_talk.or(from_afar.map(|it| (it.reaction, it.age)))
            {
                brick = reacting(
                    brick,
                    reaction,
                    facing(stage, brick.middle),
                    age as f32 / REACTION_TICKS as f32,
                );
            }
            // Eyes are shut during a roll, to hide that they jump back to the front face.
            let is_awake = is_still && (stage.now.0 + u64::from(number) * 50) % 220 > 6;
            let toward = Point::on(stage.live.standing.at) - brick.middle;
            let looks = if toward.x > toward.y {
                Side::East
            } else {
                Side::South
            };
            figures.push((
                brick,
                Look::Person {
                    colour,
                    looks,
                    is_angry,
                    is_awake,
                },
            ));
        }
    }
}
