//! A state of the game, with the inputs that led to it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use sunstone_engine::{Seed, Tick};
use sunstone_plugin::erased::{AnyGame, AnySession, AnyState, AnyValue};
use sunstone_qa::shrinker::{Base, Timed};
use sunstone_store::{Archive, Error};

pub enum Start {
    NewGame(Seed),
    /// The end of a save.
    Save(PathBuf, Base),
}

impl Start {
    fn session(&self, game: &AnyGame) -> Result<Box<dyn AnySession>, Error> {
        let mut session = match self {
            Self::NewGame(seed) => game.in_memory(*seed, &game.default_tuning()),
            Self::Save(_, base) => game.at_base(&*base.state, base.tick),
        }?;
        if session.state().rules() != game.rules() {
            session.upgrade()?;
        }
        Ok(session)
    }
}

struct Link {
    input: Timed,
    earlier: Option<Arc<Link>>,
}

impl Drop for Link {
    /// A long chain would overflow the stack if each link dropped the next.
    fn drop(&mut self) {
        let mut next = self.earlier.take();
        while let Some(mut link) = next.and_then(Arc::into_inner) {
            next = link.earlier.take();
        }
    }
}

/// Trails that branch from one another share what they have in common.
#[derive(Clone)]
pub struct Trail {
    pub start: Arc<Start>,
    last: Option<Arc<Link>>,
}

impl Trail {
    pub fn push(&mut self, tick: Tick, input: AnyValue) {
        self.last = Some(Arc::new(Link {
            input: (tick, input),
            earlier: self.last.take(),
        }));
    }

    /// Returns the inputs since an earlier trail of the same play, unless there are more than `most`.
    pub fn since(&self, earlier: &Self, most: usize) -> Option<Vec<Timed>> {
        let is_later = |link: &&Link| {
            earlier
                .last
                .as_deref()
                .is_none_or(|it| !std::ptr::eq(it, *link))
        };
        let links = std::iter::successors(self.last.as_deref(), |it| it.earlier.as_deref())
            .take_while(is_later);
        let mut inputs = Vec::from_iter(links.take(most + 1).map(|it| it.input.clone()));
        inputs.reverse();
        (inputs.len() <= most).then_some(inputs)
    }

    /// Plays it from its start into a log. If it ends in a panic, the log has that as its crash.
    pub fn record(&self, game: &AnyGame, until: Tick) -> Result<Archive> {
        let links = Vec::from_iter(std::iter::successors(self.last.as_deref(), |it| {
            it.earlier.as_deref()
        }));
        let mut session = self.start.session(game)?;
        let mut play = || {
            for Link {
                input: (tick, input),
                ..
            } in links.iter().rev()
            {
                session.advance_to(*tick)?;
                session.send(input)?;
            }
            session.advance_to(until)
        };
        match play() {
            Ok(()) | Err(Error::Fault(_)) => Ok(session.into_archive()?),
            Err(error) => Err(error.into()),
        }
    }
}

#[derive(Clone)]
pub struct Point {
    pub state: Box<dyn AnyState>,
    pub tick: Tick,
    pub trail: Trail,
}

impl Point {
    pub fn at(start: Start, game: &AnyGame) -> Result<Self> {
        let session = start.session(game)?;
        Ok(Self {
            state: session.state().clone_box(),
            tick: session.now(),
            trail: Trail {
                start: Arc::new(start),
                last: None,
            },
        })
    }
}
