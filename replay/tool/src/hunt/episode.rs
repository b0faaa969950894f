//! One short run from a kept state: plays its steps, and notes what is new in them and what is wrong.

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};

use anyhow::Result;
use sunstone_engine::{Dice, Tick};
use sunstone_plugin::erased::{AnyGame, AnySimulation, AnyState, AnyStep, AnyValue, Sort};
use sunstone_qa::faults::{Fault, FaultDetector, Kind};

use super::Knowledge;
use super::features::{self, Feature, Features, feature, hash, mix};
use super::maximise::{Loop, Meter};
use super::novelty::{self, News, NewsDetector};
use super::recipes::{Circumstance, Recipe};
use super::trail::{Point, Trail};

/// How many kinds of event count as recent, and so as features of the state.
const RECENT_KINDS: usize = 5;
const MOST_INPUTS_LEARNT: usize = 24;
/// A recipe starts before one of so many last inputs. Most are far shorter, and a long one has the walk from one thing to the next.
const RECIPE_INPUTS: usize = 40;
const MOST_FAULTS: usize = 8;
/// A state is kept for every so many steps that an episode may take.
const STEPS_A_DISCOVERY: u64 = 60;

/// What one thread keeps from episode to episode.
pub struct Tools {
    pub simulation: Box<dyn AnySimulation>,
    pub detector: FaultDetector,
}

#[derive(Default)]
pub struct Findings {
    pub steps: u64,
    pub discoveries: Vec<(Point, News)>,
    pub event_kinds: BTreeSet<Cow<'static, str>>,
    pub recipes: Vec<(Recipe, Vec<Circumstance>)>,
    /// Those of its last state, as a sample.
    pub modes: Vec<Feature>,
    pub inputs_taken: Vec<Vec<u8>>,
    pub faults: Vec<(Fault, Trail)>,
    pub highest: Option<(f64, Point)>,
    pub endless: Option<Loop>,
}

/// All that it takes to go back to a moment of an episode.
#[derive(Clone)]
pub struct Bookmark {
    pub point: Point,
    features: Features,
    recent: Vec<Feature>,
}

pub struct Episode<'a> {
    pub game: &'static AnyGame,
    pub known: &'a Knowledge,
    pub dice: Dice,
    pub tools: &'a mut Tools,
    pub findings: Findings,
    pub meter: Option<Meter>,
    pub budget_steps: u64,
    /// That of the recipes that it makes.
    pub generation: u32,
    /// The states before the last few inputs, the latest first, and the modes at the start.
    earlier: VecDeque<Point>,
    first_modes: Vec<Feature>,
    circumstances: BTreeSet<Circumstance>,
    /// Whether the game cannot go on from here, because of a fault.
    pub is_stuck: bool,
    trail: Trail,
    /// A copy of the state, if the last step was a refusal. Most steps are, and this saves copying it for each.
    unchanged: Option<Box<dyn AnyState>>,
    detector: NewsDetector<'a>,
    features: Features,
    /// The latest first.
    recent: Vec<Feature>,
}

impl<'a> Episode<'a> {
    pub fn new(
        known: &'a Knowledge,
        tools: &'a mut Tools,
        start: &Point,
        (mut dice, budget_steps): (Dice, u64),
    ) -> Result<Self> {
        // It is slow to check the invariants after every event, so most episodes do so after every step.
        tools.detector.checks_invariants = dice.chance(10);
        let mut episode = Self {
            game: known.game,
            known,
            dice,
            tools,
            findings: Findings::default(),
            meter: known.maximised.as_deref().map(Meter::new),
            budget_steps,
            is_stuck: false,
            trail: start.trail.clone(),
            unchanged: None,
            detector: NewsDetector::new(&known.seen),
            features: Features::default(),
            generation: 0,
            earlier: VecDeque::new(),
            first_modes: Vec::new(),
            circumstances: BTreeSet::new(),
            recent: Vec::new(),
        };
        episode.go_back(&Bookmark {
            point: start.clone(),
            features: features::of(&*start.state, start.tick)?,
            recent: Vec::new(),
        })?;
        Ok(episode)
    }

    pub fn now(&self) -> Tick {
        self.tools.simulation.now()
    }

    pub fn is_over(&self) -> bool {
        self.is_stuck || self.findings.steps >= self.budget_steps
    }

    pub fn here(&self) -> Point {
        Point {
            state: self.tools.simulation.state().clone_box(),
            tick: self.now(),
            trail: self.trail.clone(),
        }
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark {
            point: self.here(),
            features: self.features.clone(),
            recent: self.recent.clone(),
        }
    }

    fn is_detailed(&self) -> bool {
        self.tools.detector.checks_invariants || self.tools.detector.condition.is_some()
    }

    pub fn go_back(
        &mut self,
        Bookmark {
            point,
            features,
            recent,
        }: &Bookmark,
    ) -> Result<()> {
        self.tools.simulation.restart(&*point.state, point.tick);
        (self.trail, self.is_stuck, self.unchanged) = (point.trail.clone(), false, None);
        self.features.clone_from(features);
        self.recent.clone_from(recent);
        self.first_modes.clone_from(&features.modes);
        self.earlier = [point.clone()].into();
        self.meter.iter_mut().for_each(Meter::forget_moves);
        if self.is_detailed() {
            let fault = self.tools.detector.start(
                &*point.state,
                self.tools.simulation.cache(),
                point.tick,
            )?;
            self.fail(fault);
        }
        Ok(())
    }

    fn note_fault(&mut self, fault: Fault, trail: Trail) {
        if self.findings.faults.len() < MOST_FAULTS
            && self
                .findings
                .faults
                .iter()
                .all(|it| it.0.message != fault.message)
        {
            self.findings.faults.push((fault, trail));
        }
    }

    fn fail(&mut self, fault: Option<Fault>) {
        if let Some(fault) = fault {
            self.is_stuck = true;
            self.note_fault(fault, self.trail.clone());
        }
    }

    /// Runs the next timer that is due by `limit`, and returns its step. With none, it moves the clock there.
    pub fn next_timer(&mut self, limit: Tick) -> Result<Option<Box<dyn AnyStep>>> {
        if self.is_stuck {
            return Ok(None);
        }
        match self.tools.simulation.advance(limit) {
            Ok(Some(step)) => self.observe(&*step, None).map(|()| Some(step)),
            Ok(None) => Ok(None),
            Err(panic) => {
                self.fail(Some(panic.into()));
                Ok(None)
            }
        }
    }

    /// Lets time pass, unless the episode ends first.
    pub fn wait(&mut self, ticks: u32) -> Result<()> {
        let limit = self.now().after(ticks);
        while !self.is_over() && self.next_timer(limit)?.is_some() {}
        Ok(())
    }

    /// Returns whether the rules took the input. One that they refuse changes nothing, so it is left out of the trail.
    pub fn send(&mut self, input: &AnyValue) -> Result<bool> {
        while self.next_timer(self.now())?.is_some() {}
        if self.is_stuck {
            return Ok(false);
        }
        let trail = self.trail.clone();
        self.trail.push(self.now(), input.clone());
        let before =
            (self.unchanged.take()).unwrap_or_else(|| self.tools.simulation.state().clone_box());
        let is_taken = match self.tools.simulation.send(input) {
            Ok(step) => {
                let before = Point {
                    state: before,
                    tick: self.now(),
                    trail: trail.clone(),
                };
                if !step.is_refused() {
                    self.earlier.truncate(RECIPE_INPUTS - 1);
                    self.earlier.push_front(before.clone());
                }
                // A state from just before an input is one at which others can be tried in its place.
                let is_kept = step.is_refused() || self.dice.chance(50);
                self.observe(&*step, is_kept.then_some(&before))?;
                self.unchanged = step.is_refused().then_some(before.state);
                !step.is_refused()
            }
            Err(panic) => {
                self.findings.steps += 1;
                self.note_fault(panic.into(), self.trail.clone());
                false
            }
        };
        if !is_taken {
            self.trail = trail;
        } else if self.findings.inputs_taken.len() < MOST_INPUTS_LEARNT {
            let bytes = self.game.encode_input(input);
            if !self.known.inputs.is_known(&bytes) && !self.findings.inputs_taken.contains(&bytes) {
                self.findings.inputs_taken.push(bytes);
            }
        }
        Ok(is_taken)
    }

    fn observe(&mut self, step: &dyn AnyStep, point: Option<&Point>) -> Result<()> {
        self.unchanged = None;
        self.findings.steps += 1;
        let fault = self.check(step)?;
        self.note_records(step)?;
        self.fail(fault);
        if self.is_stuck {
            self.detector.news = News::default();
            return Ok(());
        }
        if step.event_count() > 0 {
            self.note_state()?;
        }
        self.keep_if_new(point);
        Ok(())
    }

    fn check(&mut self, step: &dyn AnyStep) -> Result<Option<Fault>> {
        let is_detailed = self.is_detailed();
        let Tools {
            simulation,
            detector,
        } = &mut *self.tools;
        let fault = is_detailed
            .then(|| detector.follow(step, simulation.cache()))
            .transpose()?
            .flatten();
        let needs_a_check = step.event_count() > 0 && !detector.checks_invariants;
        let broken = || {
            simulation
                .state()
                .check_invariants(simulation.cache(), step.tick())
                .err()
        };
        Ok(fault.or_else(|| {
            Some(Fault::new(
                Kind::Invariant,
                step.tick(),
                needs_a_check.then(broken)??.to_string(),
            ))
        }))
    }

    /// Each record is held against the features of the state that it came in.
    fn note_records(&mut self, step: &dyn AnyStep) -> Result<()> {
        let (mut cause, mut shape) = (0, 0);
        for record in step.records() {
            let kind = record.kind()?;
            let (fact, worth) = match record.sort() {
                Sort::Event => (hash(1, &kind), novelty::EVENT),
                Sort::Refusal => (hash(cause, &kind), novelty::REFUSAL),
                _ => {
                    cause = hash(2, &kind);
                    if step.is_refused() {
                        continue;
                    }
                    (cause, novelty::INPUT)
                }
            };
            self.detector.fact(fact, worth);
            // Most inputs are refused almost anywhere, so only the reason tells one state from another.
            let this = feature(if record.sort() == Sort::Refusal {
                hash(3, &kind)
            } else {
                fact
            });
            self.detector.together(this, &self.features.all);
            self.detector.together(this, &self.recent);
            if record.sort() == Sort::Event {
                self.recent.first().into_iter().for_each(|&last| {
                    self.detector
                        .fact(mix(fact, last.into()), novelty::SUCCESSION)
                });
                self.recent.retain(|it| *it != this);
                self.recent.truncate(RECENT_KINDS - 1);
                self.recent.insert(0, this);
                if !self.game.movement_kinds().contains(&&*kind) {
                    self.note_recipe(
                        mix(hash(features::of_event(record)?, &kind), cause),
                        feature(shape),
                    );
                    shape = hash(shape, &kind);
                }
                self.findings.event_kinds.insert(kind);
            }
        }
        Ok(())
    }

    /// Keeps the play that has led to an event, if that has come with a new mode or pair of them. Where a recipe is being changed,
    /// only the modes that have been brought about since its start count as the first of a pair. `shape` stands for the step's
    /// events before this one, and counts as a mode.
    fn note_recipe(&mut self, event: u64, shape: Feature) {
        // An episode gives one for each event.
        if self.findings.recipes.iter().any(|it| it.0.event == event) {
            return;
        }
        let (recipes, modes) = (&self.known.recipes, &self.features.modes);
        let rarest = [recipes.rarest(modes), vec![shape]].concat();
        let brought = recipes.rarest(&Vec::from_iter(
            modes
                .iter()
                .copied()
                .filter(|it| self.first_modes.binary_search(it).is_err()),
        ));
        let mut new = recipes.new_circumstances(
            event,
            if self.generation > 0 { &brought } else { &[] },
            &rarest,
        );
        new.retain(|it| self.circumstances.insert(*it));
        let longest = self.one_of([4, 8, RECIPE_INPUTS]).min(self.earlier.len());
        let start = self
            .earlier
            .get(self.dice.below(longest as u32) as usize)
            .filter(|_| !new.is_empty());
        if let Some((start, inputs)) =
            start.and_then(|it| Some((it.clone(), self.trail.since(&it.trail, RECIPE_INPUTS)?)))
        {
            self.findings.recipes.push((
                Recipe {
                    event,
                    start,
                    inputs,
                    end: self.now(),
                    generation: self.generation,
                },
                new,
            ));
        }
    }

    pub fn finish(mut self) -> Findings {
        self.findings.modes = self.features.modes;
        self.findings
    }

    fn note_state(&mut self) -> Result<()> {
        let state = self.tools.simulation.state();
        let features = features::of(state, self.now())?;
        for &new in features
            .all
            .iter()
            .filter(|it| self.features.all.binary_search(it).is_err())
        {
            self.detector.together(new, &features.all);
        }
        state
            .place(None)
            .into_iter()
            .for_each(|it| self.detector.fact(hash(4, &it.text()), novelty::PLACE));
        self.features = features;
        Ok(())
    }

    /// News that no state is kept for is forgotten after the episode, so it can be found again.
    fn keep_if_new(&mut self, point: Option<&Point>) {
        let news = std::mem::take(&mut self.detector.news);
        let kept = &self.findings.discoveries;
        let least = (0..kept.len())
            .min_by_key(|&it| kept[it].1.worth())
            .filter(|_| kept.len() as u64 > self.budget_steps / STEPS_A_DISCOVERY);
        if news.worth() > least.map_or(0, |it| kept[it].1.worth()) {
            let point = point.map_or_else(|| self.here(), Point::clone);
            least
                .into_iter()
                .for_each(|it| _ = self.findings.discoveries.remove(it));
            self.findings.discoveries.push((point, news));
        }
    }
}
