//! Makes inputs of any game, from its stored bytes: at random, or from those that the rules have taken.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use sunstone_engine::{Dice, Seed};
use sunstone_plugin::describe::kind_and_data;
use sunstone_plugin::erased::{AnyGame, AnyValue};

/// How many of the inputs that were taken are remembered for each kind.
const TAKEN_KEPT: usize = 48;
const TAIL_BYTES: usize = 24;
const SAMPLES: u8 = 200;
/// The largest `u32`, as it is stored.
const LARGEST: [u8; 5] = [0xff, 0xff, 0xff, 0xff, 0x0f];

struct Kind {
    /// The bytes that name its variant.
    prefix: Vec<u8>,
    samples: Vec<Vec<u8>>,
    taken: VecDeque<Vec<u8>>,
    is_movement: bool,
}

pub struct Inputs {
    game: &'static AnyGame,
    kinds: Vec<Kind>,
}

/// Variants, lengths and most useful numbers are small.
fn random_tail(dice: &mut Dice) -> Vec<u8> {
    let mut tail = Vec::from_iter((0..TAIL_BYTES).map(|index| {
        let bound = 2 << dice.below(if index < 4 { 7 } else { 2 });
        dice.below(bound) as u8
    }));
    if dice.chance(8) {
        let at = dice.below(4) as usize;
        tail.splice(at..at, LARGEST);
    }
    tail
}

impl Inputs {
    pub fn of(game: &'static AnyGame) -> Self {
        let (mut dice, mut kinds) = (
            Seed(0).dice("kinds of input", &[]),
            BTreeMap::<_, BTreeSet<_>>::new(),
        );
        for first in 0..0x80 {
            let mut sample = |count: u8| {
                game.decode_input(
                    &[
                        &[first, count % 40][..if count < SAMPLES / 2 { 2 } else { 1 }],
                        &random_tail(&mut dice),
                    ]
                    .concat(),
                )
            };
            let samples = Vec::from_iter((0..SAMPLES).filter_map(&mut sample));
            // A variant that holds an enum of inputs, some plain and some not, is many kinds.
            let data = Vec::from_iter(
                samples
                    .iter()
                    .filter_map(|it| it.json().ok()?.as_object()?.values().next().cloned()),
            );
            let is_a_group =
                data.iter().any(|it| it.is_string()) && data.iter().any(|it| it.is_object());
            for bytes in samples.iter().map(|it| game.encode_input(it)) {
                let prefix = bytes
                    .iter()
                    .take(1 + usize::from(is_a_group))
                    .copied()
                    .collect::<Vec<_>>();
                kinds.entry(prefix).or_default().insert(bytes);
            }
        }
        let name =
            |bytes: &Vec<u8>| Some(kind_and_data(game.decode_input(bytes)?.json().ok()?, "").0);
        let kind = |(prefix, samples): (_, BTreeSet<_>)| Kind {
            prefix,
            is_movement: samples
                .first()
                .and_then(name)
                .is_some_and(|it| game.movement_kinds().contains(&it.as_str())),
            samples: samples.into_iter().collect(),
            taken: VecDeque::new(),
        };
        Self {
            game,
            kinds: kinds.into_iter().map(kind).collect(),
        }
    }

    pub fn kinds(&self) -> usize {
        self.kinds.len()
    }

    /// Whether there is more than one input of a kind.
    pub fn varies(&self, kind: usize) -> bool {
        self.kinds[kind].samples.len() > 1
    }

    pub fn is_movement(&self, kind: usize) -> bool {
        self.kinds[kind].is_movement
    }

    pub fn kind_of(&self, bytes: &[u8]) -> Option<usize> {
        let after = self.kinds.partition_point(|it| *it.prefix <= *bytes);
        after
            .checked_sub(1)
            .filter(|&it| bytes.starts_with(&self.kinds[it].prefix))
    }

    pub fn is_known(&self, bytes: &[u8]) -> bool {
        self.kind_of(bytes)
            .is_none_or(|kind| self.kinds[kind].taken.iter().any(|it| it == bytes))
    }

    pub fn learn(&mut self, bytes: Vec<u8>) {
        if let Some(kind) = self.kind_of(&bytes).filter(|_| !self.is_known(&bytes)) {
            let taken = &mut self.kinds[kind].taken;
            taken.truncate(TAKEN_KEPT);
            taken.push_front(bytes);
        }
    }

    fn taken<'a>(kind: &'a Kind, dice: &mut Dice) -> Option<&'a Vec<u8>> {
        kind.taken.get(dice.below(kind.taken.len() as u32) as usize)
    }

    /// The data of an input that was taken, of any kind, with its last number changed. So what can be sold is also dropped.
    fn crossed(&self, kind: &Kind, dice: &mut Dice) -> Option<Vec<u8>> {
        let length = kind.samples.first()?.len() - kind.prefix.len();
        let is_alike = |it: &&Kind| {
            it.taken
                .front()
                .is_some_and(|taken| (taken.len() - it.prefix.len()).min(2) == length.min(2))
        };
        let donor = *dice.pick(&Vec::from_iter(self.kinds.iter().filter(is_alike)))?;
        let mut bytes = [
            &kind.prefix,
            &Self::taken(donor, dice)?[donor.prefix.len()..],
        ]
        .concat();
        if length > 1 {
            bytes.pop();
            bytes.extend(*dice.pick(&[&[1][..], &[1], &[1], &[2], &[0], &[9], &LARGEST])?);
        }
        Some(bytes)
    }

    /// An input of a kind with the same data as another, if that fits it.
    pub fn like(&self, kind: usize, other: &AnyValue) -> Option<AnyValue> {
        let bytes = self.game.encode_input(other);
        let data = &bytes[self.kinds[self.kind_of(&bytes)?].prefix.len()..];
        self.game
            .decode_input(&[&self.kinds[kind].prefix, data].concat())
    }

    pub fn make(&self, kind: usize, dice: &mut Dice) -> Option<AnyValue> {
        let kind = &self.kinds[kind];
        let bytes = match dice.below(if kind.samples.len() > 1 { 10 } else { 1 }) {
            0 => None,
            1..5 => Self::taken(kind, dice).cloned(),
            5..8 => self.crossed(kind, dice),
            _ => Some([kind.prefix.clone(), random_tail(dice)].concat()),
        };
        bytes
            .and_then(|it| self.game.decode_input(&it))
            .or_else(|| self.game.decode_input(dice.pick(&kind.samples)?))
    }
}
