//! The first record of a log: a genesis, or a base for a log that starts from a state.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Edition, Game, Seed, State, Tick};

use super::decode;
use super::mark::Mark;
use super::record::{self, BASE, EncodedStep, Envelope, GENESIS, Versions};
use super::start::Start;
use crate::error::{Error, Result};
use crate::migration::check_readable;
use crate::snapshot::Packed;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Genesis {
    pub game: String,
    pub seed: Seed,
    pub versions: Versions,
    /// It is encoded after the other fields, in a record of kind `BASE`.
    #[serde(skip)]
    pub base: Option<Base>,
    /// The start state, which is stored in the block and not in the record. A base needs none, and
    /// logs of formats 1 to 3 have none.
    #[serde(skip)]
    pub start: Option<Start>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Base {
    /// The mark in the original log at which this one was trimmed. With `None`, a new chain starts.
    pub parent: Option<Mark>,
    pub is_synthetic: bool,
    /// The tick of the state, and the first tick that may be looked at. The steps between the two
    /// are there for drawing.
    pub tick: Tick,
    pub shown_from: Tick,
    /// The state, in the schema of the genesis's versions. Unlike a snapshot, it is upcast when read.
    pub state: Packed,
}

/// Where a log's history begins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The first tick that can be looked at.
    pub tick: Tick,
    /// Whether it starts at a base: a state that is taken on trust, in place of what led to it.
    pub has_base: bool,
    /// Whether a scenario or a shrink built or changed that state, so that the log is not real play.
    pub is_synthetic: bool,
    /// For a trimmed log, the mark in the original log that it continues from.
    pub parent: Option<Mark>,
}

impl Genesis {
    pub fn new<G: Game>(seed: Seed, edition: &Edition<G>) -> Result<Self> {
        Ok(Self {
            game: G::NAME.to_owned(),
            seed,
            versions: Versions::of(edition)?,
            base: None,
            start: Some(Start::new::<G>(&G::start(&edition.tuning))?),
        })
    }

    /// Returns the first record of a new chain that starts from any state, played or not.
    pub fn synthetic<G: Game>(state: &State<G>, tick: Tick) -> Result<Self> {
        let base = Base {
            parent: None,
            is_synthetic: true,
            tick,
            shown_from: tick,
            state: Packed::of(state)?,
        };
        Self::based(state, base)
    }

    /// Returns the first record of this log trimmed at `parent`, where the state is `state`.
    pub fn trimmed<G: Game>(&self, state: &State<G>, parent: Mark, from: Tick) -> Result<Self> {
        let base = Base {
            parent: Some(parent),
            is_synthetic: self.origin().is_synthetic,
            tick: parent.tick,
            shown_from: from,
            state: Packed::of(state)?,
        };
        Self::based(state, base)
    }

    fn based<G: Game>(state: &State<G>, base: Base) -> Result<Self> {
        let edition = Edition::<G>::new(state.rules(), G::Tuning::clone(state.tuning()));
        Ok(Self {
            game: G::NAME.to_owned(),
            seed: state.seed(),
            versions: Versions::of(&edition)?,
            base: Some(base),
            start: None,
        })
    }

    pub fn tick(&self) -> Tick {
        self.base.as_ref().map_or(Tick(0), |base| base.tick)
    }

    pub fn origin(&self) -> Origin {
        self.base.as_ref().map_or(Origin::default(), |base| Origin {
            tick: base.shown_from,
            has_base: true,
            is_synthetic: base.is_synthetic,
            parent: base.parent,
        })
    }

    pub fn to_step(&self) -> Result<EncodedStep> {
        let mut bytes = Vec::new();
        match &self.base {
            None => record::put(&mut bytes, GENESIS, 0, self)?,
            Some(base) => record::put(&mut bytes, BASE, base.tick.0, &(self, base))?,
        }
        EncodedStep::after(&Mark::default(), bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match record::take(bytes) {
            Some((envelope, [])) if matches!(envelope.kind, GENESIS | BASE) => {
                Self::read(&envelope).map_err(|problem| Error::damaged(0, problem))
            }
            _ => Err(Error::damaged(0, "the log does not start with a genesis")),
        }
    }

    pub(super) fn read(envelope: &Envelope<'_>) -> std::result::Result<Self, String> {
        if envelope.kind == GENESIS {
            return decode(envelope.payload);
        }
        let (genesis, base): (Self, Base) = decode(envelope.payload)?;
        let fits = |parent: Mark| parent.records > 0 && parent.tick == base.tick;
        if base.shown_from < base.tick || !base.parent.is_none_or(fits) {
            return Err("the base's ticks or its parent make no sense".to_owned());
        }
        Ok(Self {
            base: Some(base),
            ..genesis
        })
    }

    /// The state before any step, if this is a log of `G` that this build can read.
    pub fn state<G: Game>(&self) -> Result<State<G>> {
        self.check_game::<G>()?;
        let Some(base) = &self.base else {
            let edition = self.versions.edition(0)?;
            return match &self.start {
                Some(start) => start.state(self.seed, edition),
                None => Ok(State::legacy(self.seed, edition)),
            };
        };
        check_readable::<G>(self.versions.schema)?;
        let state: State<G> = base.state.unpack(self.versions.schema)?;
        (Some(state).filter(|state| state.seed() == self.seed))
            .ok_or_else(|| Error::damaged(0, "the base does not hold a state of this game"))
    }

    /// Whether it stores no start state, and so depends on this build's `Game::legacy_start`.
    #[cfg(feature = "disk")]
    pub fn lacks_start(&self) -> bool {
        self.base.is_none() && self.start.is_none()
    }

    pub fn check_game<G: Game>(&self) -> Result<()> {
        if self.game != G::NAME {
            return Err(Error::WrongGame {
                found: self.game.clone(),
                expected: G::NAME,
            });
        }
        Ok(())
    }
}
