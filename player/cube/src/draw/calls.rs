//! What people shout from afar: a call to a stranger, a cheer for a success, and a groan at a death.

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_cube::body::Pose;
use sunstone_cube::checkpoint::{self, Death};
use sunstone_cube::people::{self, Person, Reaction};
use sunstone_cube::world::World;
use sunstone_cube::{Cube, Event, items, works};
use sunstone_engine::{Tick, View};

use super::paint::{INK, WHITE};
use super::space::UP;
use super::{Stage, compass, figures, hud};

/// People notice what happens within this many rolls of their patrol.
const SIGHT: u32 = 13;
const SHOUT_TICKS: u32 = 110;
const CALL_EVERY_TICKS: u64 = 240;

pub struct Shout {
    pub person: u8,
    pub words: &'static str,
    pub reaction: Reaction,
    pub age: u32,
}

/// Whether an event is a success or a death, if it is either.
fn is_success(event: &Event) -> Option<bool> {
    match event {
        Event::Items(items::Event::CubePickedUp { .. } | items::Event::CubeDeposited { .. })
        | Event::Works(works::Event::KeyUsed { .. } | works::Event::SwitchPressed { .. }) => {
            Some(true)
        }
        Event::Checkpoint(checkpoint::Event::Died { death, .. }) if *death != Death::GaveUp => {
            Some(false)
        }
        _ => None,
    }
}

pub fn shouts(view: View<'_, Cube>, recent: &[(Tick, Event)]) -> Vec<Shout> {
    let (live, world) = (view.state.live(), World::of(view.state));
    let latest = recent
        .iter()
        .rev()
        .find_map(|(tick, event)| Some((view.now.since(*tick), is_success(event)?)));
    let at = match live.pose {
        Pose::Respawning { from, .. } => from,
        _ => live.standing.at,
    };
    let shout = |(number, person): (u8, &'static Person)| {
        // Anyone who has been talked to has paused.
        let is_a_stranger =
            !live.patrols_paused.contains_key(&number) && people::nearby(world, at) != Some(number);
        let (words, reaction, age) = match latest {
            // The triplets are glad of what the others regret.
            Some((age @ ..SHOUT_TICKS, is_good)) if is_good != person.speaks_for_triplets => {
                (&person.cheers, Reaction::Flip, age)
            }
            Some((age @ ..SHOUT_TICKS, _)) => (&person.groans, Reaction::Shake, age),
            _ if is_a_stranger => (
                &person.calls,
                Reaction::Hop,
                (view.now.0 % CALL_EVERY_TICKS) as u32,
            ),
            _ => return None,
        };
        let words = words
            .as_deref()
            .filter(|_| age < SHOUT_TICKS && person.distance(at) <= SIGHT)?;
        Some(Shout {
            person: number,
            words,
            reaction,
            age,
        })
    };
    let people = (0..)
        .zip(&world.people)
        .filter(|_| !matches!(live.pose, Pose::Talking(_)));
    people.filter_map(shout).collect()
}

pub fn draw(stage: &Stage<'_>, canvas: &mut Canvas) {
    for shout in shouts(stage.view, stage.recent) {
        let person = &stage.world.people[usize::from(shout.person)];
        let (x, y) = stage
            .camera
            .pixel(figures::bodies(stage, shout.person)[0].0.middle + UP * 2.4);
        let (width, hue) = (
            Font::Body.width(shout.words) + 10,
            Colour::hex(person.colour),
        );
        // A call must cover neither the compass nor the cube's faces.
        let x = match y - 14 {
            top if top < compass::AREA.bottom()
                && (Canvas::WIDTH / 2..Canvas::WIDTH).contains(&x) =>
            {
                x.min(compass::AREA.x - 2 - width / 2)
            }
            top if top < hud::FACES.bottom() && x >= 0 => x.max(hud::FACES.right() + 2 + width / 2),
            _ => x,
        };
        let area = Rect::new(
            x - width / 2,
            y - 14 + 6u32.saturating_sub(shout.age) as i32,
            width,
            15,
        );
        canvas.wash(area, hue.mix(INK, 0.68), 0.88);
        canvas.outline(area, hue.mix(WHITE, 0.55));
        for row in 0..3 {
            canvas.fill(
                Rect::new(x - 2 + row, area.bottom() + row, 5 - 2 * row, 1),
                hue.mix(WHITE, 0.55),
            );
        }
        canvas.text_centred(x, area.y + 2, shout.words, Font::Body, WHITE);
    }
}
