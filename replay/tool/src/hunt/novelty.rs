//! What has been seen, and what a step shows that has not.

use std::collections::HashSet;

use super::features::{FEATURES, Feature};

/// What each sort of news is worth.
pub const EVENT: u32 = 200;
pub const INPUT: u32 = 100;
pub const PLACE: u32 = 40;
pub const REFUSAL: u32 = 40;
pub const SUCCESSION: u32 = 30;
/// A new pair of features is worth one, and one step's are worth no more than this.
const MOST_FOR_PAIRS: u32 = 20;

/// What one step has shown.
#[derive(Default)]
pub struct News {
    /// Each by its hash, with its worth.
    facts: Vec<(u64, u32)>,
    pairs: Vec<[Feature; 2]>,
}

impl News {
    pub fn worth(&self) -> u32 {
        self.facts.iter().map(|it| it.1).sum::<u32>()
            + (self.pairs.len() as u32).min(MOST_FOR_PAIRS)
    }
}

/// All that the rounds before this one have kept a state for.
pub struct Seen {
    facts: HashSet<u64>,
    /// A bit for each pair of features that have held together.
    pairs: Vec<u64>,
}

fn bit([first, second]: [Feature; 2]) -> (usize, u64) {
    let index = usize::from(first) * FEATURES + usize::from(second);
    (index / 64, 1 << (index % 64))
}

impl Seen {
    pub fn new() -> Self {
        Self {
            facts: HashSet::new(),
            pairs: vec![0; FEATURES * FEATURES / 64],
        }
    }

    fn has_pair(&self, pair: [Feature; 2]) -> bool {
        let (word, mask) = bit(pair);
        self.pairs[word] & mask != 0
    }

    /// Returns the worth of what is still new in it.
    pub fn add(&mut self, mut news: News) -> u32 {
        news.facts.retain(|it| self.facts.insert(it.0));
        news.pairs.retain(|it| !self.has_pair(*it));
        for (word, mask) in news
            .pairs
            .iter()
            .flat_map(|&[first, second]| [bit([first, second]), bit([second, first])])
        {
            self.pairs[word] |= mask;
        }
        news.worth()
    }
}

/// One episode's view of that, with what it has seen itself.
pub struct NewsDetector<'a> {
    seen: &'a Seen,
    facts: HashSet<u64>,
    pairs: HashSet<[Feature; 2]>,
    pub news: News,
}

impl<'a> NewsDetector<'a> {
    pub fn new(seen: &'a Seen) -> Self {
        Self {
            seen,
            facts: HashSet::new(),
            pairs: HashSet::new(),
            news: News::default(),
        }
    }

    pub fn fact(&mut self, hash: u64, worth: u32) {
        if !self.seen.facts.contains(&hash) && self.facts.insert(hash) {
            self.news.facts.push((hash, worth));
        }
    }

    pub fn together(&mut self, first: Feature, others: &[Feature]) {
        for &second in others {
            if !self.seen.has_pair([first, second])
                && self.pairs.insert([first.min(second), first.max(second)])
            {
                self.news.pairs.push([first, second]);
            }
        }
    }
}
