//! Explores a game for faults. It keeps the states that showed something new, goes back to them, and plays on in other ways.
//!
//! The work is in rounds. A round's episodes know only what the rounds before it found, and their findings are taken in order,
//! so a hunt is the same on any number of threads.

mod episode;
mod features;
mod inputs;
mod kept;
pub mod maximise;
mod novelty;
mod plans;
mod recipes;
pub mod trail;
mod vary;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;
use sunstone_engine::{Dice, Seed};
use sunstone_plugin::erased::{AnyBot, AnyGame};
use sunstone_qa::faults::{Fault, FaultDetector};

use self::episode::{Episode, Findings, Tools};
use self::inputs::Inputs;
use self::kept::Kept;
use self::maximise::Loop;
use self::novelty::Seen;
use self::recipes::{Recipe, Recipes};
use self::trail::{Point, Start, Trail};

/// Of a round's episodes, one in three starts from a kept state, and the others change a recipe.
const EPISODES: usize = 24;
const EPISODE_STEPS: u64 = 500;
/// How far each of the two long games goes in its round, and how long the shortest lasts. Every second one lasts twice as long,
/// every fourth four times, and so on.
const LONG_GAME_STEPS: u64 = 2_500;
const LONG_GAME_ROUNDS: u64 = 80;

/// What every episode of a round may read.
pub struct Knowledge {
    game: &'static AnyGame,
    condition: Option<String>,
    /// The path of a value to make large.
    maximised: Option<String>,
    seen: Seen,
    recipes: Recipes,
    inputs: Inputs,
}

/// A bot that plays on from round to round, which takes the hunt deep into the game.
struct LongGame {
    bot: Box<dyn AnyBot>,
    point: Point,
    rounds_left: u64,
}

pub struct Hunt {
    known: Knowledge,
    seed: Seed,
    /// With none, it starts new games.
    saves: Vec<Point>,
    kept: Kept,
    long_games: [Option<LongGame>; 2],
    long_games_begun: [u64; 2],
    rounds: u64,
    pub steps: u64,
    pub event_kinds: BTreeSet<Cow<'static, str>>,
    pub highest: Option<(f64, Point)>,
}

/// The faults of one round, in order.
#[derive(Default)]
pub struct Round {
    pub faults: Vec<(Fault, Trail)>,
    pub endless: Option<Loop>,
}

thread_local! {
    static TOOLS: RefCell<Option<Tools>> = const { RefCell::new(None) };
}

/// Runs an episode with this thread's tools.
fn run_episode<T>(
    known: &Knowledge,
    start: &Point,
    chance: (Dice, u64),
    play: impl FnOnce(&mut Episode<'_>) -> Result<T>,
) -> Result<(Findings, T)> {
    TOOLS.with_borrow_mut(|tools| {
        let tools = match tools {
            Some(tools) => tools,
            None => tools.insert(Tools {
                simulation: known.game.simulation(&*start.state),
                detector: FaultDetector::new(
                    known.game,
                    start.state.clone(),
                    known.condition.as_deref(),
                    false,
                )?,
            }),
        };
        let mut episode = Episode::new(known, tools, start, chance)?;
        let outcome = play(&mut episode)?;
        Ok((episode.finish(), outcome))
    })
}

fn explore(episode: &mut Episode<'_>, is_a_first_visit: bool) -> Result<()> {
    let styles = episode.game.bot_styles();
    // The last style is `random`, which an episode's own random play does better.
    let style = episode
        .dice
        .pick(&styles[..styles.len() - 1])
        .map(|it| it.0);
    match (episode.dice.below(10), style) {
        (0..7, _) if is_a_first_visit => episode.sweep(),
        (0..2, _) => episode.sweep(),
        (2..5 | 7, _) | (_, None) => episode.play_at_random(),
        (_, style) => episode.play_hampered(&mut *episode.game.bot(style)?),
    }
}

enum Plan {
    /// With whether it is the first visit to that state.
    Explore(Point, bool),
    Vary(Recipe),
}

impl Plan {
    fn run(&self, known: &Knowledge, chance: (Dice, u64)) -> Result<Findings> {
        let (findings, ()) = match self {
            Self::Explore(point, is_first) => {
                run_episode(known, point, chance, |it| explore(it, *is_first))
            }
            Self::Vary(recipe) => run_episode(known, &recipe.start, chance, |it| it.vary(recipe)),
        }?;
        Ok(findings)
    }
}

impl Hunt {
    pub fn new(
        game: &'static AnyGame,
        seed: Seed,
        saves: Vec<Point>,
        [condition, maximised]: [Option<String>; 2],
    ) -> Self {
        let mut kept = Kept::default();
        saves
            .iter()
            .for_each(|it| kept.add(it.clone(), novelty::EVENT));
        Self {
            known: Knowledge {
                game,
                condition,
                maximised,
                seen: Seen::new(),
                recipes: Recipes::new(),
                inputs: Inputs::of(game),
            },
            seed,
            saves,
            kept,
            long_games: [None, None],
            long_games_begun: [0, 0],
            rounds: 0,
            steps: 0,
            event_kinds: BTreeSet::new(),
            highest: None,
        }
    }

    /// The first long game is always played by the game's first bot, and the second by each in turn but `random`, from the last.
    fn begin_long_game(&mut self, which: usize) -> Result<LongGame> {
        let (game, number) = (self.known.game, self.long_games_begun[which]);
        self.long_games_begun[which] += 1;
        if which == 0 {
            self.known.recipes.forget_circumstances();
        }
        let mut dice = self.seed.dice("hunt/long game", &[which as u64, number]);
        let seed = if (which, number) == (0, 0) {
            self.seed
        } else {
            Seed(dice.below(u32::MAX).into())
        };
        let point = dice
            .pick(&self.saves)
            .cloned()
            .map_or_else(|| Point::at(Start::NewGame(seed), game), Ok)?;
        self.kept.add(point.clone(), novelty::PLACE);
        let styles = game.bot_styles();
        let count = (styles.len() - 1).max(1);
        let style = styles[which * (count - 1 - number as usize % count)].0;
        let rounds_left = (LONG_GAME_ROUNDS << (number + 1).trailing_zeros()) >> which;
        Ok(LongGame {
            bot: game.bot(Some(style))?,
            point,
            rounds_left,
        })
    }

    fn plan_episodes(&mut self, count: usize, dice: &mut Dice) -> Vec<Plan> {
        let mut plans = Vec::from_iter(
            (0..count * 2 / 3).filter_map(|_| self.known.recipes.choose(dice).map(Plan::Vary)),
        );
        plans.extend(
            self.kept
                .choose(count - plans.len(), dice)
                .into_iter()
                .map(|(point, is_first)| Plan::Explore(point, is_first)),
        );
        let highest = self
            .highest
            .iter()
            .cycle()
            .map(|it| Plan::Explore(it.1.clone(), false));
        plans
            .iter_mut()
            .step_by(5)
            .zip(highest)
            .for_each(|(plan, highest)| *plan = highest);
        plans
    }

    /// Plays one round, of at most about `most_steps`.
    pub fn play_round(&mut self, most_steps: u64) -> Result<Round> {
        let (number, which) = (self.rounds, (self.rounds % 2) as usize);
        self.rounds += 1;
        let mut long_game = self.long_games[which]
            .take()
            .map_or_else(|| self.begin_long_game(which), Ok)?;
        let (seed, long_steps) = (self.seed, LONG_GAME_STEPS.min(most_steps.div_ceil(3)));
        let count = ((most_steps - long_steps) / EPISODE_STEPS).min(EPISODES as u64) as usize;
        let starts = self.plan_episodes(count, &mut seed.dice("hunt/round", &[number]));

        let (known, dice) = (&self.known, |episode: usize| {
            seed.dice("hunt/episode", &[number, episode as u64])
        });
        let mut explored = Ok(Vec::new());
        let (findings, (goes_on, point)) = rayon::in_place_scope(|scope| {
            let episodes = starts.par_iter().enumerate().with_max_len(1);
            let run = |(index, plan): (usize, &Plan)| plan.run(known, (dice(index), EPISODE_STEPS));
            let explored = &mut explored;
            scope.spawn(move |_| *explored = episodes.map(run).collect::<Result<Vec<_>>>());
            run_episode(
                known,
                &long_game.point,
                (dice(EPISODES), long_steps),
                |it| Ok((it.play_long(&mut *long_game.bot, which == 1)?, it.here())),
            )
        })?;
        (long_game.point, long_game.rounds_left) = (point, long_game.rounds_left - 1);
        self.long_games[which] = Some(long_game).filter(|it| goes_on && it.rounds_left > 0);

        let mut round = Round::default();
        [findings]
            .into_iter()
            .chain(explored?)
            .for_each(|it| self.take(it, &mut round));
        Ok(round)
    }

    /// Call this if the condition never held, as for `Condition::check_meaningful`. It goes by what the long games met.
    pub fn check_condition(&self) -> Result<Option<String>> {
        TOOLS.with_borrow(|tools| {
            tools
                .as_ref()
                .and_then(|it| it.detector.condition.as_ref())
                .map_or(Ok(None), |it| it.check_meaningful())
        })
    }

    fn take(&mut self, findings: Findings, round: &mut Round) {
        self.steps += findings.steps.max(1);
        self.event_kinds.extend(findings.event_kinds);
        findings
            .inputs_taken
            .into_iter()
            .for_each(|it| self.known.inputs.learn(it));
        self.known.recipes.count(&findings.modes);
        findings
            .recipes
            .into_iter()
            .for_each(|(recipe, new)| self.known.recipes.add(recipe, &new));
        for (point, news) in findings.discoveries {
            match self.known.seen.add(news) {
                0 => {}
                worth => self.kept.add(point, worth),
            }
        }
        if let Some(highest) = findings
            .highest
            .filter(|new| self.highest.as_ref().is_none_or(|old| new.0 > old.0))
        {
            self.highest = Some(highest);
        }
        round.faults.extend(findings.faults);
        round.endless = round.endless.take().or(findings.endless);
    }
}
