//! Describes any game's state roughly, as a set of small facts: this variant is chosen, that number is about so large, that
//! deadline is near.

use anyhow::Result;
use sunstone_engine::Tick;
use sunstone_plugin::erased::{AnyRecord, AnyState, Part};
use sunstone_plugin::walk::{Container, Leaf, Visitor};

/// Facts are hashed to this many numbers. Two that share one only hide each other.
pub const FEATURES: usize = 1 << 13;
pub type Feature = u16;

/// How many of a list's items are looked into.
const ITEMS: u64 = 4;
/// Stands for any tick that has gone by.
const PAST: u64 = 99;

/// FNV-1a, which is the same on every machine and in every build.
pub fn hash(start: u64, text: &str) -> u64 {
    text.bytes()
        .fold(start ^ 0xcbf2_9ce4_8422_2325, |hash, byte| {
            mix(hash, byte.into())
        })
}

pub fn mix(hash: u64, number: u64) -> u64 {
    (hash ^ number)
        .wrapping_mul(0x0100_0000_01b3)
        .rotate_left(23)
}

pub fn feature(hash: u64) -> Feature {
    (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - FEATURES.ilog2())) as Feature
}

/// Small numbers stand for themselves, and larger ones for their size, in so many steps for each factor of 16.
fn size(number: u128, exact: u128, steps: u32) -> u64 {
    match number.min(u32::MAX.into()) {
        small if small <= exact => small as u64,
        large => 100 + u64::from((large * large).ilog2() * steps / 8),
    }
}

struct Level {
    container: Container,
    path: u64,
    parts: u64,
    /// For a map: the sum of its numbers.
    total: u128,
}

/// Each list is in order, and has a feature once.
#[derive(Clone, Default)]
pub struct Features {
    pub all: Vec<Feature>,
    /// What the game is in the middle of, with no sizes: each variant, and whether each option, collection or deadline is set.
    pub modes: Vec<Feature>,
}

struct Describer<'a> {
    features: &'a mut Features,
    /// Flags are progress, and no mode.
    has_modes: bool,
    now: Tick,
    levels: Vec<Level>,
    path: u64,
    is_a_tick: bool,
    /// How many of the levels are maps, whose entries are only counted and summed.
    maps: u32,
}

pub fn of(state: &dyn AnyState, now: Tick) -> Result<Features> {
    let mut features = Features {
        all: Vec::with_capacity(256),
        modes: Vec::with_capacity(128),
    };
    let mut describer = Describer {
        features: &mut features,
        has_modes: true,
        now,
        levels: Vec::new(),
        path: 1,
        is_a_tick: false,
        maps: 0,
    };
    state.walk(Part::Live, &mut describer)?;
    describer.path = 2;
    state.walk_mask_here(&mut describer)?;
    (describer.path, describer.has_modes) = (3, false);
    state.walk(Part::Flags, &mut describer)?;
    for list in [&mut features.all, &mut features.modes] {
        list.sort_unstable();
        list.dedup();
    }
    Ok(features)
}

/// Hashes the names of the variants in an event: its kind, and such as where an item came from.
struct VariantNames(u64, u32);

impl Visitor for VariantNames {
    fn leaf(&mut self, leaf: Leaf<'_>) {
        // Only the kind, since plain variants in the data are such as directions.
        if let (Leaf::Variant(name), 0) = (leaf, self.1) {
            self.0 = hash(self.0, name);
        }
    }

    fn open(&mut self, container: Container) {
        self.1 += 1;
        if let Container::Variant(name) = container {
            self.0 = hash(self.0, name);
        }
    }

    fn enter(&mut self, _: &str) -> bool {
        self.1 < 3
    }

    fn close(&mut self, _: Container) {
        self.1 -= 1;
    }

    fn reads_map_keys(&self) -> bool {
        false
    }
}

pub fn of_event(record: AnyRecord<'_>) -> Result<u64> {
    let mut names = VariantNames(0, 0);
    record.step.walk(record.index, &mut names)?;
    Ok(names.0)
}

impl Describer<'_> {
    fn add_mode(&mut self, hash: u64) {
        self.features
            .modes
            .extend(self.has_modes.then_some(feature(hash)));
    }
}

impl Visitor for Describer<'_> {
    fn leaf(&mut self, leaf: Leaf<'_>) {
        let is_a_tick = std::mem::take(&mut self.is_a_tick);
        let fact = match (leaf, self.levels.last_mut()) {
            (Leaf::Unsigned(number), Some(level)) if level.container == Container::Map => {
                return level.total = level.total.saturating_add(number);
            }
            _ if self.maps > 0 => return,
            // Numbers in a list are mostly coordinates.
            (
                Leaf::Unsigned(_) | Leaf::Signed(_),
                Some(Level {
                    container: Container::List,
                    ..
                }),
            ) => return,
            (Leaf::Unsigned(tick), _) if is_a_tick => tick
                .checked_sub(self.now.0.into())
                .map_or(PAST, |left| size(left, 0, 1)),
            (Leaf::Unsigned(number), _) => size(number, 3, 2),
            (Leaf::Signed(number), _) => {
                size(number.unsigned_abs(), 1, 1) + 1000 * u64::from(number < 0)
            }
            (Leaf::Float(number), _) => size(number.abs().ceil() as u128, 1, 2),
            (Leaf::Bool(is_true), _) => is_true.into(),
            (Leaf::Null, _) => u64::MAX,
            // Each of an endless run of places would be new.
            (Leaf::Text(name) | Leaf::Variant(name), _) => {
                hash(0, name.trim_end_matches(|it: char| it.is_ascii_digit()))
            }
        };
        self.features.all.push(feature(mix(self.path, fact)));
        match leaf {
            Leaf::Unsigned(_) if is_a_tick => {
                self.add_mode(mix(self.path, u64::from(fact == PAST)))
            }
            Leaf::Unsigned(_) | Leaf::Signed(_) | Leaf::Float(_) => {
                self.add_mode(mix(self.path, fact.min(1)))
            }
            _ => self.add_mode(mix(self.path, fact)),
        }
    }

    fn open(&mut self, container: Container) {
        if let (Container::Variant(name), 0) = (container, self.maps) {
            self.features.all.push(feature(hash(self.path, name)));
            self.add_mode(hash(self.path, name));
        }
        self.maps += u32::from(container == Container::Map);
        self.levels.push(Level {
            container,
            path: self.path,
            parts: 0,
            total: 0,
        });
    }

    fn enter(&mut self, key: &str) -> bool {
        let Some(level) = self.levels.last_mut() else {
            return false;
        };
        level.parts += 1;
        self.path = hash(level.path, key);
        match level.container {
            Container::Map => self.maps == 1,
            _ if self.maps > 0 => false,
            Container::List => level.parts <= ITEMS,
            _ => true,
        }
    }

    fn close(&mut self, container: Container) {
        self.maps -= u32::from(container == Container::Map);
        let Some(Level {
            path, parts, total, ..
        }) = self.levels.pop().filter(|_| self.maps == 0)
        else {
            return;
        };
        if matches!(container, Container::List | Container::Map) {
            self.add_mode(mix(mix(path, 4), parts.min(1)));
        }
        match container {
            Container::List => self
                .features
                .all
                .push(feature(mix(mix(path, 1), size(parts.into(), 4, 2)))),
            Container::Map => self.features.all.extend(
                [
                    mix(mix(path, 2), size(parts.into(), 12, 4)),
                    mix(mix(path, 3), size(total, 1, 4)),
                ]
                .map(feature),
            ),
            _ => {}
        }
    }

    fn newtype(&mut self, name: &'static str) {
        self.is_a_tick = name == "Tick";
    }

    fn reads_map_keys(&self) -> bool {
        false
    }
}
