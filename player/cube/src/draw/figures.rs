//! Draws the player, the people, the triplets and the Item Cubes.

use sunstone_canvas::Colour;
use sunstone_canvas::noise::{around, ease, speck, wave};
use sunstone_cube::body::{self, Pose};
use sunstone_cube::faces::{Face, Side};
use sunstone_cube::geometry::{Spot, Way};
use sunstone_cube::items::Whereabouts;
use sunstone_cube::people::{Person, Reaction, patrol_clock};
use sunstone_cube::rolling::Cutscene;
use sunstone_cube::world::Material;
use sunstone_cube::{Event, Live};

use super::motion::{self, REACTION_TICKS, reacting, share};
use super::paint::{self, INK, PINK, SLATE, WHITE, inset, lit};
use super::space::{Brick, EAST, Point, SOUTH, UP};
use super::surface::Surface;
use super::{Glow, Stage};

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
    let (mut brick, faces) = motion::player(stage.view);
    let (now, whole) = (
        stage.now,
        Look::Player(Side::ALL.map(|side| faces.face(side))),
    );
    match stage.live.pose {
        Pose::Dying { began, ends, .. } => {
            let part = share(now, began, ends);
            return shards(brick, figures, |offset, roll| {
                let lift = (part * (2.0 + 3.0 * roll) - 4.0 * part * part).max(-0.4 - offset.z);
                (
                    offset + Point { z: 0.0, ..offset } * (part * (2.0 + 3.0 * roll)) + UP * lift,
                    1.0 - part * part,
                )
            });
        }
        Pose::Respawning { began, ends, .. } if ends.since(now) > 14 => {
            let part = share(now, began.after(28u32), sunstone_engine::Tick(ends.0 - 16));
            return shards(brick, figures, |offset, roll| {
                // From the bottom layer up.
                let near = ease(part * 2.0 - (offset.z + 0.34) * 1.1 - roll * 0.25);
                let (east, south) = around(roll + near * 0.4);
                (
                    offset + Point::new(east, south, 2.0) * (1.0 - near),
                    near.sqrt(),
                )
            });
        }
        Pose::Watching {
            sight: Cutscene::Ending,
            began,
            ..
        } if now.since(began) < 3 * REACTION_TICKS => {
            brick = reacting(
                brick,
                Reaction::Hop,
                Way::South,
                (now.since(began) % REACTION_TICKS) as f32 / REACTION_TICKS as f32,
            );
        }
        Pose::Resting { .. } => {
            let bump = stage
                .recent
                .iter()
                .rev()
                .find_map(|(tick, event)| match *event {
                    Event::Body(body::Event::Bumped { way }) => Some((way, now.since(*tick))),
                    _ => None,
                });
            if let Some((way, age @ ..8)) = bump {
                brick = brick.moved(Point::toward(way) * (-0.07 * wave(age as f32 / 16.0)));
            }
        }
        _ => {}
    }
    figures.push((brick, whole));
}

/// Splits the player into 27 pieces. `place` takes a piece's home and its number, and returns its position and size.
fn shards(
    whole: Brick,
    figures: &mut Vec<(Brick, Look)>,
    place: impl Fn(Point, f32) -> (Point, f32),
) {
    for number in 0..27 {
        let offset = Point::new(
            (number % 3 - 1) as f32,
            (number / 3 % 3 - 1) as f32,
            (number / 9 - 1) as f32,
        );
        let (at, size) = place(offset * (1.0 / 3.0), speck(number, 0, 5));
        let colour = if offset.dot(offset) < 1.5 {
            SLATE
        } else {
            WHITE
        };
        figures.extend(
            (size > 0.05).then_some((whole.scaled(size / 3.0).moved(at), Look::Shard(colour))),
        );
    }
}

/// The way that is most nearly toward the player.
fn facing(stage: &Stage<'_>, from: Point) -> Way {
    let along = |way: &Way| Point::toward(*way).dot(Point::on(stage.live.standing.at) - from);
    Way::ALL
        .into_iter()
        .max_by(|one, other| along(one).total_cmp(&along(other)))
        .unwrap_or(Way::South)
}

/// Returns a person's box, and whether they are at rest and not in a roll.
fn patrolling(stage: &Stage<'_>, number: u8, person: &Person) -> (Brick, bool) {
    if person.speaks_for_triplets {
        return (Brick::on(person.route[0]), true);
    }
    match person.patrol(patrol_clock(stage.live, number, stage.now)) {
        (at, way, 100) => (Brick::on(at.step(way)), true),
        (at, way, part) => (Brick::on(at).rolled(way, 0.0, part as f32 / 400.0), false),
    }
}

fn residents(stage: &Stage<'_>, figures: &mut Vec<(Brick, Look)>) {
    for (number, person) in (0..).zip(&stage.world.people) {
        let (colour, is_angry) = (Colour::hex(person.colour), person.speaks_for_triplets);
        let mut bodies = vec![patrolling(stage, number, person)];
        if is_angry {
            bodies = Vec::from(stage.live.triplets.each.map(|it| {
                let way = Way::ALL.into_iter().find(|&way| it.from.step(way) == it.at);
                match way.zip(it.lands) {
                    Some((way, lands)) => (
                        Brick::on(it.from).rolled(
                            way,
                            0.0,
                            0.25 * share(stage.now, it.began, lands),
                        ),
                        false,
                    ),
                    None => (Brick::on(it.at), true),
                }
            }));
        }
        for (mut brick, is_still) in bodies {
            if let Pose::Talking(talk) = stage.live.pose
                && let Some((_, page)) = talk
                    .parts(stage.world)
                    .filter(|_| talk.person == number && is_still)
            {
                let began = talk.page_began.max(talk.began.after(12u32));
                brick = reacting(
                    brick,
                    page.reaction,
                    facing(stage, brick.middle),
                    share(stage.now, began, began.after(REACTION_TICKS)),
                );
            }
            // Eyes are shut during a roll, to hide that they jump back to the front face.
            let is_awake = is_still && (stage.now.0 + u64::from(number) * 50) % 220 > 6;
            let toward = Point::on(stage.live.standing.at) - Point::on(person.route[0]);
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
