//! A save opened to read, whatever its game and whether it is a folder or a bundle.

use std::io::{Cursor, Write};
use std::time::{Duration, SystemTime};

use sunstone_engine::{Game, Seed, Tick};

use crate::bundle::{self, Bundle};
use crate::error::Result;
use crate::extras::Extras;
use crate::log::block::Block;
use crate::log::genesis::{Genesis, Origin};
use crate::log::mark::{Mark, Tip};
use crate::snapshot::Snapshot;
use crate::{Error, Notice, Replay, limits, progress};

/// The storage that a log is read from: a save folder or a bundle.
pub(crate) trait Source: Send + Sync {
    /// The block that starts exactly at `mark`.
    fn block_after(&self, mark: &Mark) -> Result<Block>;

    fn is_folder(&self) -> bool {
        false
    }

    /// The count of records at each snapshot, ascending.
    fn snapshot_places(&self) -> Result<Vec<u64>> {
        Ok(Vec::new())
    }

    /// Returns the mark of the snapshot after `records` records, or `None` if it is missing or
    /// damaged. The snapshot may belong to another log.
    fn snapshot_mark(&self, _records: u64) -> Result<Option<Mark>> {
        Ok(None)
    }

    fn snapshot(&self, _mark: &Mark) -> Result<Option<Snapshot>> {
        Ok(None)
    }

    /// The state that a game would resume from.
    fn current_state(&self) -> Result<CurrentState> {
        Ok(CurrentState::NotKept)
    }
}

#[cfg_attr(
    not(feature = "disk"),
    expect(dead_code, reason = "only folders have one")
)]
pub(crate) enum CurrentState {
    /// A bundle has none.
    NotKept,
    Whole(Box<Snapshot>),
    /// There should be one, and this is why it cannot be read.
    Unavailable(&'static str),
}

struct Observed<F>(Box<dyn Source>, F);

impl<F: Fn(u64) + Send + Sync> Source for Observed<F> {
    fn block_after(&self, mark: &Mark) -> Result<Block> {
        (self.0.block_after(mark)).inspect(|block| self.1(block.end.records))
    }

    fn is_folder(&self) -> bool {
        self.0.is_folder()
    }

    fn snapshot_places(&self) -> Result<Vec<u64>> {
        self.0.snapshot_places()
    }

    fn snapshot_mark(&self, records: u64) -> Result<Option<Mark>> {
        self.0.snapshot_mark(records)
    }

    fn snapshot(&self, mark: &Mark) -> Result<Option<Snapshot>> {
        self.0.snapshot(mark)
    }

    fn current_state(&self) -> Result<CurrentState> {
        self.0.current_state()
    }
}

/// The blocks from `start` to `end`. It stops after an error.
pub(crate) fn blocks(
    source: &dyn Source,
    start: Mark,
    end: Mark,
) -> impl Iterator<Item = Result<Block>> {
    let mut next = Some(start);
    std::iter::from_fn(move || {
        let mark = next.take().filter(|mark| *mark != end)?;
        let block = progress::report(
            mark.records - start.records,
            end.records.saturating_sub(start.records),
        )
        .and_then(|()| source.block_after(&mark))
        .and_then(|block| {
            if block.end.records < end.records || block.end == end {
                Ok(block)
            } else {
                Err(Error::damaged(
                    mark.records,
                    "the chain does not lead to the save's head",
                ))
            }
        });
        next = block.as_ref().ok().map(|block| block.end);
        Some(block)
    })
}

/// A save folder or a bundle, opened to read. Reading writes nothing, anywhere.
pub struct Archive {
    pub(crate) source: Box<dyn Source>,
    pub(crate) genesis: Genesis,
    /// Where the genesis ends and the steps start.
    pub(crate) start: Mark,
    pub(crate) tip: Tip,
    pub(crate) extras: Extras,
    pub(crate) notices: Vec<Notice>,
    in_use: bool,
}

impl Archive {
    pub(crate) fn new(
        source: impl Source + 'static,
        tip: Tip,
        extras: Extras,
        in_use: bool,
    ) -> Result<Self> {
        Error::if_past("a log", tip.through.0, limits::TICKS, "ticks")?;
        let first = source.block_after(&Mark::default())?;
        let genesis = first.genesis()?;
        if genesis.origin().tick > tip.through {
            return Err(Error::damaged(0, "the log ends before its base"));
        }
        Ok(Self {
            source: Box::new(source),
            genesis,
            start: first.end,
            tip,
            extras,
            notices: Vec::new(),
            in_use,
        })
    }

    /// Reads a bundle from memory.
    ///
    /// # Errors
    /// If the bytes are not a bundle, are damaged, or are of a newer format.
    pub fn from_bundle(bytes: Vec<u8>) -> Result<Self> {
        Bundle::open(Cursor::new(bytes))
    }

    /// The name of the game, as in [`Game::NAME`].
    pub fn game(&self) -> &str {
        &self.genesis.game
    }

    /// The game's seed.
    pub fn seed(&self) -> Seed {
        self.genesis.seed
    }

    /// Where the log's history begins: at the genesis, or at a base.
    pub fn origin(&self) -> Origin {
        self.genesis.origin()
    }

    /// The end of the log: how many records it has, its head, and the versions in force.
    pub fn end(&self) -> Mark {
        self.tip.mark
    }

    /// The last tick that was played, which may be after the last record.
    pub fn through(&self) -> Tick {
        self.tip.through
    }

    /// When the last commit was made. A log that was never in a folder has no such time.
    pub fn saved_at(&self) -> Option<SystemTime> {
        SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(self.tip.saved_at?))
    }

    /// Whether a game had the save open. Then only the journal and the snapshots are read, up to
    /// the last acknowledged record.
    pub fn is_in_use(&self) -> bool {
        self.in_use
    }

    /// Warnings about the folder's other files, such as a second history.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// Reads the log as a game of `G`.
    ///
    /// # Errors
    /// If it is of another game, or of a newer schema than this build has.
    pub fn replay<G: Game>(&self) -> Result<Replay<'_, G>> {
        Replay::new(self)
    }

    /// Writes the whole log as a bundle.
    ///
    /// # Errors
    /// If the log is damaged, or `out` fails.
    pub fn write_bundle(&self, out: impl Write) -> Result<()> {
        bundle::write(out, (&self.tip, &self.extras), self.blocks())
    }

    /// From now on, calls `progress` with the record count at the end of each block that is read.
    #[doc(hidden)]
    #[must_use]
    pub fn observed(self, progress: impl Fn(u64) + Send + Sync + 'static) -> Self {
        let source = Box::new(Observed(self.source, progress));
        Self { source, ..self }
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = Result<Block>> {
        blocks(self.source.as_ref(), Mark::default(), self.tip.mark)
    }
}
