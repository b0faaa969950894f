//! The NPCs of a map in `frozen/`: their patrols, and talking to them.

use serde::{Deserialize, Serialize};
use sunstone_engine::TextError;
use sunstone_engine::{Misfit, State, Tick, parse_toml};

use crate::body::{self, Pose};
use crate::geometry::{Spot, Way};
use crate::world::World;
use crate::{Cube, Live, Play, triplets};

/// A patrol rolls one square in each beat, at its start.
const BEAT_TICKS: u64 = 80;
const ROLL_TICKS: u64 = 22;
/// The greatest height difference, in voxels, at which a person can be talked to.
const EARSHOT: u16 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reaction {
    Nod,
    Shake,
    Hop,
    Flip,
    Spin,
    Shiver,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub says: String,
    pub goes: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Page {
    pub id: Option<String>,
    pub says: String,
    pub reaction: Reaction,
    #[serde(default)]
    pub choices: Vec<Choice>,
    #[serde(default)]
    pub shows_map: bool,
    #[serde(default)]
    pub ends: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Opening {
    pub page: String,
    /// A lift that has not been opened.
    pub parked: Option<String>,
    #[serde(default)]
    deposited: u8,
    #[serde(default)]
    has_won: bool,
    #[serde(default)]
    is_revealed: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Person {
    pub name: String,
    pub colour: u32,
    pub voice: u16,
    /// Whether this person speaks for the triplets. The first triplet serves as its body.
    #[serde(default)]
    pub speaks_for_triplets: bool,
    /// The ends and corners of its patrol.
    pub route: Vec<Spot>,
    pub range: u32,
    /// What it shouts to a stranger, at a success, and at a death. The first map's people are silent.
    pub calls: Option<String>,
    pub cheers: Option<String>,
    pub groans: Option<String>,
    pub openings: Vec<Opening>,
    pub pages: Vec<Page>,
}

pub(crate) fn read(text: &str) -> Result<Vec<Person>, TextError> {
    #[derive(Deserialize)]
    struct File {
        people: Vec<Person>,
    }
    parse_toml::<File>(text, "").map(|it| it.people)
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Talk {
    pub person: u8,
    pub page: u8,
    pub choice: u8,
    pub began: Tick,
    pub page_began: Tick,
}

impl Talk {
    pub fn parts<'a>(&self, world: &'a World) -> Option<(&'a Person, &'a Page)> {
        let person = world.people.get(usize::from(self.person))?;
        Some((person, person.pages.get(usize::from(self.page))?))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    PageShown {
        person: u8,
        page: u8,
    },
    ChoiceMoved {
        choice: u8,
    },
    /// `paused_ticks` is the total time for which that person's patrol has been paused.
    TalkEnded {
        person: u8,
        paused_ticks: u64,
    },
}

pub fn apply(live: &mut Live, now: Tick, event: &Event) -> Result<(), Misfit> {
    match (event, &mut live.pose) {
        (&Event::PageShown { person, page }, pose) => {
            let began = if let Pose::Talking(talk) = pose {
                talk.began
            } else {
                now
            };
            *pose = Pose::Talking(Talk {
                person,
                page,
                choice: 0,
                began,
                page_began: now,
            });
        }
        (&Event::ChoiceMoved { choice }, Pose::Talking(talk)) => talk.choice = choice,
        (
            &Event::TalkEnded {
                person,
                paused_ticks,
            },
            pose @ Pose::Talking(_),
        ) => {
            *pose = Pose::Resting { wakes: None };
            live.patrols_paused.insert(person, paused_ticks);
        }
        _ => return Err(Misfit::new("nobody is talking")),
    }
    Ok(())
}

impl Person {
    pub fn page_named(&self, id: &str) -> Option<u8> {
        (0..)
            .zip(&self.pages)
            .find(|it| it.1.id.as_deref() == Some(id))
            .map(|it| it.0)
    }

    /// Returns its spot after `clock` ticks of patrol, and the direction and percentage of its roll from there.
    pub fn patrol(&self, clock: u64) -> (Spot, Way, u64) {
        let out = self.route.windows(2).flat_map(|leg| {
            let way = Way::ALL
                .into_iter()
                .min_by_key(|&it| leg[0].step(it).square().distance(leg[1].square()));
            std::iter::repeat_n(
                way.unwrap_or(Way::East),
                leg[0].square().distance(leg[1].square()) as usize,
            )
        });
        let mut ways: Vec<_> = out.collect();
        ways.extend(ways.clone().into_iter().rev().map(Way::opposite));
        let beat = (clock / BEAT_TICKS % ways.len().max(1) as u64) as usize;
        let at = ways[..beat]
            .iter()
            .fold(self.route[0], |at, &way| at.step(way));
        match ways.get(beat) {
            Some(&way) => (at, way, (clock % BEAT_TICKS * 100 / ROLL_TICKS).min(100)),
            None => (at, Way::East, 0),
        }
    }

    /// How many rolls a spot is from the nearest end or corner of its patrol.
    pub fn distance(&self, at: Spot) -> u32 {
        let each = self
            .route
            .iter()
            .map(|it| it.square().distance(at.square()));
        each.min().unwrap_or(0)
    }
}

/// How long a person has patrolled. One who is talked to finishes a roll, and then stands still.
pub fn patrol_clock(live: &Live, person: u8, now: Tick) -> u64 {
    let clock = |tick: Tick| {
        tick.0
            .saturating_sub(live.patrols_paused.get(&person).copied().unwrap_or(0))
    };
    match live.pose {
        Pose::Talking(talk) if talk.person == person => {
            let began = clock(talk.began);
            clock(now).min(began.max((began - began % BEAT_TICKS).saturating_add(ROLL_TICKS)))
        }
        _ => clock(now),
    }
}

/// Who is near enough to talk to.
pub fn nearby(world: &World, at: Spot) -> Option<u8> {
    let is_near = |person: &Person| {
        let reaches = |end: &Spot| {
            end.square().distance(at.square()) <= person.range && end.z.abs_diff(at.z) <= EARSHOT
        };
        person.route.iter().any(reaches)
    };
    let found = (0..).zip(&world.people).find(|it| is_near(it.1));
    found
        .filter(|_| !triplets::is_in_arena(world, at))
        .map(|it| it.0)
}

fn opening(state: &State<Cube>, person: &Person) -> Option<u8> {
    let (flags, works) = (state.flags(), state.live().standing.works);
    let holds = |it: &&Opening| {
        let lift = it
            .parked
            .as_deref()
            .and_then(|name| World::of(state).lift_named(name));
        !lift.is_some_and(|lift| works.is_open(lift))
            && flags.lamps_lit >= it.deposited
            && (flags.won_at.is_some() || !it.has_won)
            && (flags.is_revealed || !it.is_revealed)
    };
    person.page_named(&person.openings.iter().find(holds)?.page)
}

pub fn greet(game: &mut Play<'_>, person: u8) {
    let page = opening(
        game.state(),
        &World::of(game.state()).people[usize::from(person)],
    )
    .unwrap_or(0);
    game.emit(Event::PageShown { person, page });
}

pub fn read_on(game: &mut Play<'_>, talk: Talk) {
    let next = talk
        .parts(World::of(game.state()))
        .and_then(
            |(person, page)| match page.choices.get(usize::from(talk.choice)) {
                Some(choice) => person.page_named(&choice.goes),
                None => talk.page.checked_add(1).filter(|_| !page.ends),
            },
        );
    let (person, now) = (talk.person, game.now());
    match next {
        Some(page) => game.emit(Event::PageShown { person, page }),
        None => {
            let paused_ticks = now.0 - patrol_clock(game.state().live(), person, now);
            game.emit(Event::TalkEnded {
                person,
                paused_ticks,
            });
            body::carry_on(game);
        }
    }
}

/// North and west go up the list, and south and east go down it.
pub fn choose(game: &mut Play<'_>, talk: Talk, way: Way) {
    let count = talk
        .parts(World::of(game.state()))
        .map_or(0, |(_, page)| page.choices.len() as u8);
    if count > 1 {
        let by = if matches!(way, Way::North | Way::West) {
            count - 1
        } else {
            1
        };
        game.emit(Event::ChoiceMoved {
            choice: (talk.choice % count + by) % count,
        });
    }
}
