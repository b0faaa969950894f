//! For each kind of event, some short stretches of play that end in it. Playing one again with a few changes brings the same
//! event in other circumstances, and one that shows new ones is kept to be changed further.

use std::collections::BTreeMap;

use sunstone_engine::{Dice, Tick};
use sunstone_qa::shrinker::Timed;

use super::features::{FEATURES, Feature, mix};
use super::trail::Point;

const KEPT_AN_EVENT: usize = 40;
/// Of a state's modes, only so many of the rarest are paired.
const MODES_PAIRED: usize = 12;
const TABLE_BITS: u32 = 27;

#[derive(Clone)]
pub struct Recipe {
    /// The hash of the event's kind, of the variants in its data, and of the kind of its step's cause.
    pub event: u64,
    pub start: Point,
    pub inputs: Vec<Timed>,
    pub end: Tick,
    /// How many times over it has been changed from plain play.
    pub generation: u32,
}

/// A bit of the table: an event with one mode, or with two.
pub type Circumstance = u32;

pub struct Recipes {
    /// Each with how often it has been played.
    by_event: BTreeMap<u64, Vec<(Recipe, u32)>>,
    seen: Vec<u64>,
    /// How many of the sampled states have had each mode.
    counts: Vec<u32>,
}

fn promise((recipe, plays): &(Recipe, u32)) -> u32 {
    1 + 60 * (1 + recipe.generation.min(4)).pow(2) / (1 + plays.min(&100)).pow(2)
}

impl Recipes {
    pub fn new() -> Self {
        Self {
            by_event: BTreeMap::new(),
            seen: vec![0; 1 << (TABLE_BITS - 6)],
            counts: vec![0; FEATURES],
        }
    }

    /// Lets every circumstance be new again. Otherwise the recipes from late in a game would push out all the early ones for good.
    pub fn forget_circumstances(&mut self) {
        self.seen.fill(0);
    }

    pub fn count(&mut self, modes: &[Feature]) {
        modes
            .iter()
            .for_each(|&it| self.counts[usize::from(it)] += 1);
    }

    pub fn rarest(&self, modes: &[Feature]) -> Vec<Feature> {
        let mut rarest = modes.to_vec();
        rarest.sort_unstable_by_key(|&it| (self.counts[usize::from(it)], it));
        rarest.truncate(MODES_PAIRED);
        rarest
    }

    fn has_seen(&self, it: Circumstance) -> bool {
        self.seen[it as usize / 64] & 1 << (it % 64) != 0
    }

    /// Pairs each of `modes` with each of the `rarest`, and with nothing.
    pub fn new_circumstances(
        &self,
        event: u64,
        modes: &[Feature],
        rarest: &[Feature],
    ) -> Vec<Circumstance> {
        let of = |first: Feature, second: Feature| {
            let hash = mix(
                mix(event, first.min(second).into()),
                first.max(second).into(),
            );
            (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - TABLE_BITS)) as Circumstance
        };
        let pairs = modes
            .iter()
            .flat_map(|&first| rarest.iter().map(move |&second| of(first, second)));
        pairs
            .chain(modes.iter().chain(rarest).map(|&it| of(it, it)))
            .filter(|it| !self.has_seen(*it))
            .collect()
    }

    pub fn add(&mut self, recipe: Recipe, circumstances: &[Circumstance]) {
        if circumstances.iter().all(|it| self.has_seen(*it)) {
            return;
        }
        circumstances
            .iter()
            .for_each(|it| self.seen[*it as usize / 64] |= 1 << (it % 64));
        let kept = self.by_event.entry(recipe.event).or_default();
        // Of those that promise least, the oldest goes.
        if let Some(least) = (0..kept.len())
            .min_by_key(|&it| promise(&kept[it]))
            .filter(|_| kept.len() == KEPT_AN_EVENT)
        {
            kept.remove(least);
        }
        kept.push((recipe, 0));
    }

    /// Every event is as likely, however seldom it happens.
    pub fn choose(&mut self, dice: &mut Dice) -> Option<Recipe> {
        let count = self.by_event.len() as u32;
        let kept = self.by_event.values_mut().nth(dice.below(count) as usize)?;
        let chosen = *dice.weighted(&Vec::from_iter(kept.iter().map(promise).enumerate()))?;
        kept[chosen].1 += 1;
        Some(kept[chosen].0.clone())
    }
}
