//! Folding a log: its steps, and its state at any tick.

use sunstone_engine::{Digest, Game, State, Step, Tick};

use crate::archive::{self, Source};
use crate::error::Result;
use crate::log::block::{Block, Unpacked};
use crate::log::mark::Mark;
use crate::log::read_ahead;
use crate::log::record::{self, EncodedStep};
use crate::migration::check_readable;
use crate::snapshot::{self, Snapshot};
use crate::{Archive, Error, RECENT_TICKS};

/// A step, with its place in the log.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Entry<G: Game> {
    /// The number of its first record. The genesis is record 0.
    pub seq: u64,
    /// The step.
    pub step: Step<G>,
    /// The mark just after the step.
    pub end: Mark,
}

impl<G: Game> Entry<G> {
    pub(crate) fn new(step: Step<G>, stored: &EncodedStep) -> Self {
        Self {
            seq: stored.start.records,
            step,
            end: stored.end,
        }
    }

    /// Applies the step to `state`. An event that does not fit is reported as damage.
    pub(crate) fn fold(&self, state: &mut State<G>) -> Result<()> {
        state.fold(&self.step).map_err(|misfit| {
            let tick = self.step.tick.0;
            Error::damaged(
                self.seq,
                format!("an event at tick {tick} cannot have happened: {misfit}"),
            )
        })
    }
}

#[inline]
fn read_entry<G: Game>(
    bytes: &[u8],
    record::Span {
        bytes: range,
        seq,
        end,
    }: record::Span,
) -> Result<Entry<G>> {
    record::read_step(&bytes[range], seq, &end).map(|step| Entry { seq, step, end })
}

/// The steps of one block.
pub(crate) fn entries<G: Game>(block: &Block) -> Result<Vec<Entry<G>>> {
    entries_of(block.unpack()?).collect()
}

pub(crate) fn entries_of<G: Game>(
    (bytes, spans): Unpacked,
) -> impl Iterator<Item = Result<Entry<G>>> {
    spans.into_iter().map(move |span| read_entry(&bytes, span))
}

/// Returns the last snapshot that `is_early_enough`, is intact, and lies on the chain that ends at
/// `end`. `places` are the snapshots' record counts. An unreadable one is skipped, since folding
/// the log produces the same state.
pub(crate) fn latest_snapshot<T>(
    (source, places): (&dyn Source, &[u64]),
    end: Mark,
    is_early_enough: impl Fn(&Mark) -> bool,
    restore: impl Fn(&Snapshot) -> Option<T>,
) -> Option<(T, Mark)> {
    let mark_at = |&records: &u64| source.snapshot_mark(records).ok().flatten();
    let is_early = |records: &u64| mark_at(records).is_none_or(|mark| is_early_enough(&mark));
    let mut places = &places[..places.partition_point(|&records| records <= end.records)];
    // Most readers want one of the last two snapshots, and then the binary search is skipped.
    if places.iter().nth_back(1).is_some_and(|it| !is_early(it)) {
        places = &places[..places.partition_point(is_early)];
    }
    let on_chain = |mark: &Mark| *mark == end || source.block_after(mark).is_ok();
    (places.iter().rev().filter_map(mark_at))
        .filter(|mark| is_early_enough(mark) && on_chain(mark))
        .find_map(|mark| Some((restore(&source.snapshot(&mark).ok()??)?, mark)))
}

/// A game as it was at one tick, with all that drawing it needs.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Moment<G: Game> {
    /// The tick.
    pub tick: Tick,
    /// The state after every step of that tick.
    pub state: State<G>,
    /// The events of the last [`RECENT_TICKS`] ticks, oldest first.
    pub recent: Vec<(Tick, G::Event)>,
}

impl<G: Game> Moment<G> {
    /// One hash for the whole state. Equal states have equal hashes, however they were reached.
    ///
    /// # Errors
    /// If the game's types do not encode.
    pub fn state_hash(&self) -> Result<Digest> {
        snapshot::state_hash(&self.state)
    }
}

/// Whether an event at `tick` is among those that drawing at `now` may use.
pub(crate) fn is_recent(tick: Tick, now: Tick) -> bool {
    now.since(tick) < RECENT_TICKS
}

/// An [`Archive`] read as one game.
pub struct Replay<'a, G: Game> {
    pub(crate) archive: &'a Archive,
    pub(crate) genesis_state: State<G>,
    pub(crate) snapshot_places: Vec<u64>,
}

impl<'a, G: Game> Replay<'a, G> {
    pub(crate) fn new(archive: &'a Archive) -> Result<Self> {
        let genesis_state = archive.genesis.state()?;
        check_readable::<G>(archive.end().schema)?;
        Ok(Self {
            archive,
            genesis_state,
            snapshot_places: archive.source.snapshot_places()?,
        })
    }

    /// The state before any step, which folding [`steps`](Self::steps) starts from. In a log with a
    /// base, it is the base's state.
    pub fn genesis_state(&self) -> &State<G> {
        &self.genesis_state
    }

    /// Every step, in order. After an error there are no more.
    pub fn steps(&self) -> impl Iterator<Item = Result<Entry<G>>> + use<'a, G> {
        self.steps_after(self.archive.start)
    }

    /// The steps after `mark`, which is any [`Entry::end`] or [`Archive::end`] of this log. It is
    /// how a reader follows a save that is being played.
    pub fn steps_after(&self, mark: Mark) -> impl Iterator<Item = Result<Entry<G>>> + use<'a, G> {
        let (source, end) = (self.archive.source.as_ref(), self.archive.tip.mark);
        // A mark within a block is reached from the last snapshot before it, where a block starts.
        let earlier = (self.snapshot_places.iter().rev())
            .filter(|&&records| records < mark.records)
            .filter_map(|&records| source.snapshot_mark(records).ok()?);
        let start = (std::iter::once(mark).chain(earlier))
            .find(|start| *start == end || source.block_after(start).is_ok())
            .unwrap_or(self.archive.start);
        let blocks = archive::blocks(source, start, end)
            .filter(move |block| !block.as_ref().is_ok_and(|b| b.end.records <= mark.records));
        let mut blocks = read_ahead::unpack(blocks);
        let (mut bytes, mut spans, mut is_broken) = (Vec::new(), Vec::new().into_iter(), false);
        // A step is decoded only when it is asked for, so a seek pays for none that lie past it.
        std::iter::from_fn(move || {
            while !is_broken {
                let outcome = match spans.find(|span: &record::Span| span.seq >= mark.records) {
                    Some(span) => read_entry(&bytes, span),
                    None => match blocks.next()? {
                        Ok((_, unpacked)) => {
                            (bytes, spans) = (unpacked.0, unpacked.1.into_iter());
                            continue;
                        }
                        Err(error) => Err(error),
                    },
                };
                is_broken = outcome.is_err();
                return Some(outcome);
            }
            None
        })
    }

    /// A state from no later than `tick`, and the steps that follow it. The state is the nearest
    /// snapshot, or failing that the genesis. At the end of a save folder it is the last state.
    pub fn resume_by(
        &self,
        tick: Tick,
    ) -> (
        State<G>,
        impl Iterator<Item = Result<Entry<G>>> + use<'a, G>,
    ) {
        let (end, is_folder) = (self.archive.end(), self.archive.source.is_folder());
        let last = (is_folder && tick >= end.tick).then(|| self.state_at(self.archive.through()));
        let (state, mark) = match last {
            Some(Ok(state)) => (state, end),
            // If the last state could not be folded, iterating the steps returns the same error.
            _ => self.start_from(|mark| mark.tick <= tick),
        };
        (state, self.steps_after(mark))
    }

    pub(crate) fn start_from(&self, is_early_enough: impl Fn(&Mark) -> bool) -> (State<G>, Mark) {
        latest_snapshot(
            (self.archive.source.as_ref(), &self.snapshot_places),
            self.archive.tip.mark,
            &is_early_enough as &dyn Fn(&Mark) -> bool,
            Snapshot::restore,
        )
        .unwrap_or_else(|| (self.genesis_state.clone(), self.archive.start))
    }

    /// The state after every step of `tick`. In a save folder it is folded on from the nearest
    /// snapshot, so the cost does not grow with the history.
    ///
    /// # Errors
    /// If `tick` is past the end, or the log is damaged on the way there.
    pub fn state_at(&self, tick: Tick) -> Result<State<G>> {
        Ok(self.fold_to(tick, |mark| mark.tick <= tick)?.state)
    }

    /// The state at `tick`, with the events that led up to it.
    ///
    /// # Errors
    /// As for [`state_at`](Self::state_at).
    pub fn moment(&self, tick: Tick) -> Result<Moment<G>> {
        self.fold_to(tick, |mark| !is_recent(mark.tick, tick))
    }

    fn fold_to(&self, tick: Tick, is_early_enough: impl Fn(&Mark) -> bool) -> Result<Moment<G>> {
        self.archive.check_reaches(tick)?;
        let (mut state, start) = self.start_from(is_early_enough);
        let mut recent = Vec::new();
        for entry in self.steps_after(start) {
            let entry = entry?;
            let when = entry.step.tick;
            if when > tick {
                break;
            }
            entry.fold(&mut state)?;
            if is_recent(when, tick) {
                recent.extend(entry.step.events.into_iter().map(|event| (when, event)));
            }
        }
        Ok(Moment {
            tick,
            state,
            recent,
        })
    }
}
