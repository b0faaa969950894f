//! What is drawn over the world: the lamps, the cube's six faces, prompts, meters and headlines.

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_cube::body::{self, Pose};
use sunstone_cube::checkpoint::{self, Death};
use sunstone_cube::faces::Side;
use sunstone_cube::rolling::Cutscene;
use sunstone_cube::world::{CUBES, Feature};
use sunstone_cube::{Event, Offer, items, sections, triplets, works};

use super::camera::Camera;
use super::daylight::tone;
use super::figures::face_paint;
use super::paint::{FOAM, INK, PINK, SLATE, TEXELS, WHITE, lit};
use super::space::{Brick, Point, Quad, UP};
use super::surface::texel;
use super::{Stage, calls, compass, motion, slate};

const MIDDLE: i32 = Canvas::WIDTH / 2;
pub const FACES: Rect = Rect::new(6, 28, 72, 66);
const HEADLINE_TICKS: u32 = 150;

pub fn draw(stage: &Stage<'_>, canvas: &mut Canvas) {
    match stage.live.pose {
        Pose::Talking(talk) => {
            compass::draw(stage, canvas);
            return slate::draw(stage, talk, canvas);
        }
        Pose::Watching {
            sight: Cutscene::Reveal,
            ..
        } => return,
        Pose::Watching {
            sight: Cutscene::Ending,
            began,
            ..
        } => return ending(stage, stage.now.since(began), canvas),
        _ => {}
    }
    lamps(stage, canvas);
    compass::draw(stage, canvas);
    faces(stage, canvas);
    calls::draw(stage, canvas);
    let teetered = stage.age_of(|it| {
        matches!(
            it,
            Event::Body(body::Event::Leaned {
                is_over_a_drop: true,
                ..
            })
        )
    });
    if teetered.is_some_and(|age| age < 90) && !stage.live.pose.is_dead() {
        canvas.tag(
            MIDDLE,
            210,
            None,
            "A deadly drop! The compass shows each in red",
            Colour::CREAM,
        );
    }
    let picked_up =
        stage.age_of(|it| matches!(it, Event::Items(items::Event::CubePickedUp { .. })));
    if picked_up.is_some() && stage.live.deposited() == 0 {
        canvas.tag(
            MIDDLE,
            192,
            None,
            "It counts once it is in a pillar at the hub",
            Colour::CREAM,
        );
    }
    let (x, y) = stage
        .camera
        .pixel(motion::player(stage.view).0.middle + UP * 1.5);
    let (key, tuning) = (
        Some(stage.display.key("use", "E")),
        stage.view.state.tuning(),
    );
    let offer = match stage.live.offer(stage.world) {
        Ok(Offer::Deposit(..)) => Some("Push the cube in".to_owned()),
        Ok(Offer::Talk(person)) => Some(format!(
            "Talk to {}",
            stage.world.people[usize::from(person)]
                .name
                .replacen("The ", "the ", 1)
        )),
        Ok(Offer::Drop(_)) => Some("Drop the cube".to_owned()),
        _ => None,
    };
    // Draw it low enough to hide neither the player nor the pillar or person that it is about.
    offer
        .into_iter()
        .for_each(|words| canvas.tag(MIDDLE, 228, key, &words, Colour::CREAM));
    if let (Some(Feature::KeySwitch(it)), Pose::Resting { .. }) = (
        stage.world.features.get(&stage.live.standing.at),
        stage.live.pose,
    ) && !stage.live.standing.works.is_open(it.opens)
    {
        let words = match stage.live.standing.works.holds(it.colour) {
            true => "Land on this switch with the dyed face down",
            false => "This switch needs the key of its colour",
        };
        canvas.tag(MIDDLE, 246, None, words, Colour::CREAM);
    }
    let (meter, most) = (Rect::new(x - 16, y, 32, 6), tuning.hiding_ticks.get());
    let spent = stage.live.triplets.cover.spent(stage.now, most);
    if let Some(drowns) = stage.live.drowns {
        canvas.bar(
            meter,
            drowns.since(stage.now) as f32 / tuning.breath_ticks.get() as f32,
            FOAM,
        );
    } else if spent > 0
        && triplets::is_in_arena(stage.world, stage.live.standing.at)
        && !stage.live.pose.is_dead()
    {
        canvas.bar(meter, 1.0 - spent as f32 / most as f32, Colour::GREEN);
    }
    let latest = stage
        .recent
        .iter()
        .rev()
        .find_map(|(tick, event)| Some((stage.now.since(*tick), headline(event)?)));
    if let Some((age @ ..HEADLINE_TICKS, words)) = latest {
        let slide = 26 - age.min(HEADLINE_TICKS - age).min(13) as i32 * 2;
        let width = Font::Heading.width(words) + 20;
        glass(Rect::new(MIDDLE - width / 2, 6 - slide, width, 20), canvas);
        canvas.text_centred(MIDDLE, 10 - slide, words, Font::Heading, WHITE);
    }
}

fn headline(event: &Event) -> Option<&'static str> {
    Some(match *event {
        Event::Sections(sections::Event::SectionFound { section, .. }) => section.name(),
        Event::Checkpoint(checkpoint::Event::CheckpointSaved { is_new: true }) => "Checkpoint",
        Event::Checkpoint(checkpoint::Event::Died { death, .. }) => match death {
            Death::Fell => "Too far to fall",
            Death::Drowned => "Out of breath",
            Death::Caught => "Flattened",
            Death::GaveUp => "Back to the checkpoint",
        },
        Event::Works(works::Event::KeyLost { .. }) => "The key flies home",
        _ => return None,
    })
}

pub fn glass(area: Rect, canvas: &mut Canvas) {
    canvas.wash(area.inset(1), INK, 0.72);
    canvas.outline(area, SLATE);
}

/// Draws the lamp counter in groups of four, as on the pillars. Each lamp is deposited, carried or not yet found.
fn lamps(stage: &Stage<'_>, canvas: &mut Canvas) {
    let (lit, carried) = (stage.live.deposited(), stage.live.carried());
    glass(Rect::new(6, 6, 122, 20), canvas);
    for lamp in 0..CUBES {
        let number = lamp as i32;
        let area = Rect::new(
            11 + number / 4 * 13 + number % 2 * 5,
            11 + number / 2 % 2 * 5,
            4,
            4,
        );
        canvas.fill(area, if lamp < lit + carried { PINK } else { SLATE });
        if (lit..lit + carried).contains(&lamp) {
            canvas.fill(area.inset(1), INK);
        }
    }
    canvas.text_right(123, 10, &format!("{lit}/{CUBES}"), Font::Body, WHITE);
}

/// The player's cube, with its three hidden faces drawn out as if in mirrors.
fn faces(stage: &Stage<'_>, canvas: &mut Canvas) {
    glass(FACES, canvas);
    let brick = Brick::standing(UP * -0.5, 1.0, 1.0);
    let camera = Camera::new(
        Point::default(),
        (FACES.middle().0, FACES.y + 29),
        0.75,
        0.0,
    );
    for side in Side::ALL {
        let mut quad = brick.face(side);
        if matches!(side, Side::Down | Side::North | Side::West) {
            quad = Quad {
                across: quad.down,
                down: quad.across,
                ..quad
            }
            .moved(quad.normal() * 1.45);
        }
        let paint = face_paint(stage.live, stage.live.standing.faces.face(side));
        camera.scan(&quad, |x, y, across, down| {
            canvas.put(
                x,
                y,
                lit(
                    paint(texel(across, TEXELS), texel(down, TEXELS)),
                    tone(quad.normal()).max(0.8),
                ),
            );
        });
    }
}

fn ending(stage: &Stage<'_>, age: u32, canvas: &mut Canvas) {
    if (200..600).contains(&age) {
        let deaths = match stage.live.deaths {
            0 => "without one mishap".to_owned(),
            1 => "with one mishap".to_owned(),
            deaths => format!("with {deaths} mishaps"),
        };
        let time = stage.view.state.flags().won_at.unwrap_or(stage.now);
        glass(Rect::new(MIDDLE - 110, 226, 220, 36), canvas);
        canvas.text_centred(
            MIDDLE,
            231,
            "Every lamp is lit",
            Font::Heading,
            PINK.mix(WHITE, 0.4),
        );
        canvas.text_centred(
            MIDDLE,
            246,
            &format!("All {CUBES} cubes home in {time}, {deaths}"),
            Font::Body,
            WHITE,
        );
    }
}
