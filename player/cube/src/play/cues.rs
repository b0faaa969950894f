//! The Mini-World's sounds. A player relies on them while the cube is hidden from view.

use sunstone_app::sound::Cue;
use sunstone_cube::body::{self, Pose};
use sunstone_cube::checkpoint::{self, Death};
use sunstone_cube::rolling::Gait;
use sunstone_cube::world::{Material, World};
use sunstone_cube::{Cube, Event, flags, items, people, triplets, works};
use sunstone_engine::{State, Tick, View};

use crate::draw::{LETTERS_PER_TICK, Shout, shouts};

/// Each person's voice, in the order of the map's people.
const VOICES: [&str; 5] = [
    "voice_flute",
    "voice_gravel",
    "voice_rasp",
    "voice_chime",
    "voice_hum",
];
const SYLLABLE_TICKS: usize = 5;

pub fn is_indoors(state: &State<Cube>) -> bool {
    let at = state.live().standing.at;
    (World::of(state).column(at.square()).iter()).any(|it| {
        it.bottom > at.z && !matches!(it.material, Material::Walkway | Material::Illusion)
    })
}

pub fn of(view: View<'_, Cube>, event: &Event) -> Option<Cue> {
    let at = view.state.live().standing.at;
    let name = match *event {
        Event::Body(body::Event::Landed { gait }) => {
            match (gait, World::of(view.state).material(at)) {
                (Gait::Ride | Gait::Slide | Gait::CastOff | Gait::Sail | Gait::Brake, _) => {
                    return None;
                }
                _ if at.is_wet() => "step_water",
                (Gait::Drop, _) => "cube_drop",
                (_, Some(Material::Ice)) => "cube_ice",
                (Gait::Climb, _) => {
                    return Some(Cue {
                        pitch: 1.25,
                        ..Cue::new("cube_roll")
                    });
                }
                _ => "cube_roll",
            }
        }
        Event::Body(body::Event::Bumped { .. }) | Event::Works(works::Event::BlockStuck { .. }) => {
            "cube_bump"
        }
        Event::Body(body::Event::Leaned {
            is_over_a_drop: true,
            ..
        }) => "cube_teeter",
        Event::Body(body::Event::Moved { taken, .. }) => match taken.gait {
            _ if taken.is_fatal() => "cube_fall",
            Gait::Slide => "cube_slide",
            Gait::Push => "cube_push",
            Gait::CastOff => "cube_lift",
            _ => return None,
        },
        Event::Body(body::Event::Submerged { .. }) => "cube_splash",
        Event::Checkpoint(checkpoint::Event::Died {
            death: Death::Fell | Death::Drowned,
            ..
        }) if at.is_wet() => "cube_splash",
        Event::Checkpoint(checkpoint::Event::Died { .. }) => "cube_shatter",
        Event::Checkpoint(checkpoint::Event::Respawned { .. }) => "cube_respawn",
        Event::Checkpoint(checkpoint::Event::CheckpointSaved { .. }) => "cube_checkpoint",
        Event::Items(items::Event::CubePickedUp { .. }) => "cube_pickup",
        Event::Items(items::Event::CubeDropped { .. }) => "drop",
        // Each lamp rings a little higher than the last.
        Event::Progress(flags::Event::LampLit { lit }) => {
            return Some(Cue {
                pitch: 1.0 + f32::from(lit) / 24.0,
                ..Cue::new("cube_lamp")
            });
        }
        Event::Progress(_) => "discovery",
        Event::Works(works::Event::KeyTaken { .. }) => "cube_key",
        Event::Works(works::Event::KeyLost { .. }) => "cube_key_lost",
        Event::Works(works::Event::KeyUsed { .. } | works::Event::SwitchPressed { .. }) => {
            "cube_switch"
        }
        Event::Works(works::Event::LiftMoved { .. } | works::Event::BridgeSwung { .. }) => {
            "cube_lift"
        }
        Event::Works(works::Event::BlockRolled { .. }) => "cube_drop",
        Event::Triplets(triplets::Event::TripletRolled { triplet, to, .. }) => {
            let is_moving = view
                .state
                .live()
                .triplets
                .each
                .get(usize::from(triplet))?
                .from
                != to;
            let gain = 3.0 / (3.0 + to.square().distance(at.square()) as f32);
            return is_moving.then_some(Cue {
                gain,
                ..Cue::new("cube_stomp")
            });
        }
        Event::People(people::Event::PageShown { .. }) => "ui_page",
        Event::People(people::Event::ChoiceMoved { .. }) => "ui_move",
        _ => return None,
    };
    Some(Cue::new(name))
}

/// A syllable of gibberish, if one is due `age` ticks into some words. Its pitch comes from their letters, so they always sound the same.
fn syllable(view: View<'_, Cube>, person: u8, words: &str, age: u32) -> Option<Cue> {
    let (age, voice) = (
        age as usize,
        World::of(view.state).people.get(usize::from(person))?.voice,
    );
    let letter = words
        .as_bytes()
        .get(age * LETTERS_PER_TICK * 2 / 3)
        .filter(|_| age.is_multiple_of(SYLLABLE_TICKS))?;
    Some(Cue {
        pitch: f32::from(voice) / 100.0 * (0.8 + f32::from(letter % 7) * 0.08),
        ..Cue::new(VOICES[usize::from(person) % VOICES.len()])
    })
}

pub fn speech(view: View<'_, Cube>) -> Option<Cue> {
    let Pose::Talking(talk) = view.state.live().pose else {
        return None;
    };
    let (_, page) = talk.parts(World::of(view.state))?;
    syllable(
        view,
        talk.person,
        &page.says,
        view.now.since(talk.page_began),
    )
}

pub fn shouting(view: View<'_, Cube>, recent: &[(Tick, Event)]) -> Option<Cue> {
    let from_afar = |Shout {
                         person, words, age, ..
                     }| syllable(view, person, words, age);
    let cue = shouts(view, recent).into_iter().find_map(from_afar)?;
    Some(Cue { gain: 0.5, ..cue })
}
