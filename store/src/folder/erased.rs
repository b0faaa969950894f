//! A game and its state behind trait objects. The rest of `folder` uses only these, so it is
//! compiled once and not once for each game.

use std::any::Any;
use std::marker::PhantomData;

use sunstone_engine::{Game, State, Tick};

use crate::Archive;
use crate::error::Result;
use crate::log::block::Unpacked;
use crate::log::genesis::Genesis;
use crate::log::mark::{Mark, Tip};
use crate::log::record::EncodedStep;
use crate::log::start::Start;
use crate::snapshot::{Contents, Packed, Snapshot};
use crate::{migration, replay};

pub type AnyGame = &'static dyn GameType;
pub type AnyState = Box<dyn StateType>;

pub fn game<G: Game>() -> AnyGame {
    &TypeOf::<G>(PhantomData)
}

pub trait GameType: Sync {
    fn schema(&self) -> u32;
    fn check_name(&self, genesis: &Genesis) -> Result<()>;
    fn check_playable(&self, mark: &Mark) -> Result<()>;
    fn is_old(&self, mark: &Mark) -> bool;
    fn first_state(&self, genesis: &Genesis) -> Result<AnyState>;
    fn last_state(&self, log: &Archive) -> Result<AnyState>;
    /// Returns `None` if the snapshot is damaged or of another schema.
    fn restore(&self, snapshot: &Snapshot) -> Option<AnyState>;
    /// Returns a `Receipt` of this game.
    fn plan_migration(&self, log: &Archive) -> Result<Box<dyn Any>>;
}

pub trait StateType: Any + Send {
    fn clone_box(&self) -> AnyState;
    fn schema(&self) -> u32;
    fn fold_step(&mut self, step: &EncodedStep) -> Result<()>;
    fn fold_block(&mut self, block: Unpacked) -> Result<()>;
    fn pack(&self) -> Result<Packed>;
    fn to_start(&self) -> Result<Start>;
    /// With `earlier`, it has only the parts that may have changed since that state.
    fn snapshot(&self, at: Tip, earlier: Option<&(AnyState, Contents)>) -> Result<Snapshot>;
    /// Returns the upgrade step that would follow `end`.
    fn upgrade(&self, end: &Mark, now: Tick) -> Result<EncodedStep>;
}

pub fn typed<G: Game>(state: &dyn StateType) -> &State<G> {
    (state as &dyn Any)
        .downcast_ref()
        .expect("a save has states of one game")
}

struct TypeOf<G>(PhantomData<G>);

impl<G: Game> GameType for TypeOf<G> {
    fn schema(&self) -> u32 {
        G::SCHEMA
    }

    fn check_name(&self, genesis: &Genesis) -> Result<()> {
        genesis.check_game::<G>()
    }

    fn check_playable(&self, mark: &Mark) -> Result<()> {
        migration::check_playable::<G>(mark)
    }

    fn is_old(&self, mark: &Mark) -> bool {
        migration::is_old::<G>(mark)
    }

    fn first_state(&self, genesis: &Genesis) -> Result<AnyState> {
        Ok(Box::new(genesis.state::<G>()?))
    }

    fn last_state(&self, log: &Archive) -> Result<AnyState> {
        Ok(Box::new(log.replay::<G>()?.state_at(log.through())?))
    }

    fn restore(&self, snapshot: &Snapshot) -> Option<AnyState> {
        Some(Box::new(snapshot.restore::<G>()?))
    }

    fn plan_migration(&self, log: &Archive) -> Result<Box<dyn Any>> {
        Ok(Box::new(log.replay::<G>()?.plan_migration()?))
    }
}

impl<G: Game> StateType for State<G> {
    fn clone_box(&self) -> AnyState {
        Box::new(self.clone())
    }

    fn schema(&self) -> u32 {
        G::SCHEMA
    }

    fn fold_step(&mut self, step: &EncodedStep) -> Result<()> {
        crate::Entry::new(step.decode()?, step).fold(self)
    }

    fn fold_block(&mut self, block: Unpacked) -> Result<()> {
        replay::entries_of(block).try_for_each(|entry| entry?.fold(self))
    }

    fn pack(&self) -> Result<Packed> {
        Packed::of(self)
    }

    fn to_start(&self) -> Result<Start> {
        Start::new::<G>(self.live())
    }

    fn snapshot(&self, at: Tip, earlier: Option<&(AnyState, Contents)>) -> Result<Snapshot> {
        Snapshot::since(
            self,
            at,
            earlier.map(|(state, contents)| (typed(&**state), contents)),
        )
    }

    fn upgrade(&self, end: &Mark, now: Tick) -> Result<EncodedStep> {
        Ok(migration::upgrade(self.clone(), end, now)?.0)
    }
}
