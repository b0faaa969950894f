//! Bookmarks, a crash record and attachments. They are stored with a log and checksummed, but are
//! outside its hash chain.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Fault, Game, Part, Tick};

use crate::error::Result;
use crate::log::{decode_as, encode};
use crate::migration::check_readable;
use crate::{Archive, Error};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extras {
    /// Sorted, with no duplicates.
    pub bookmarks: Vec<Bookmark>,
    pub crash: Option<Crash>,
    pub attachments: BTreeMap<String, Vec<u8>>,
}

/// A moment that someone has marked.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bookmark {
    /// The tick that was marked.
    pub tick: Tick,
    /// The text that describes it.
    pub label: String,
}

impl Bookmark {
    /// A longer label is cut to this many characters.
    const LONGEST_LABEL: usize = 200;

    pub(crate) fn new(tick: Tick, label: &str) -> Self {
        let label = label.chars().take(Self::LONGEST_LABEL).collect();
        Self { tick, label }
    }
}

pub fn merge(bookmarks: &mut Vec<Bookmark>, more: impl IntoIterator<Item = Bookmark>) {
    bookmarks.extend(more);
    bookmarks.sort();
    bookmarks.dedup();
}

/// The step after the end of a log, which the rules failed on and which was discarded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Crash {
    /// When it would have happened.
    pub tick: Tick,
    /// The fault's message.
    pub problem: String,
    /// The input with its schema, unless it was a timer that failed.
    input: Option<(u32, Vec<u8>)>,
}

impl Crash {
    pub(crate) fn new<G: Game>(fault: &Fault, input: Option<&G::Input>) -> Self {
        Self {
            tick: fault.tick,
            problem: fault.problem.clone(),
            input: input.and_then(|input| Some((G::SCHEMA, encode(input).ok()?))),
        }
    }

    /// Whether it was a timer that failed. Then the game cannot get past that tick.
    pub fn is_of_a_timer(&self) -> bool {
        self.input.is_none()
    }

    /// The input that set it off, unless that was a timer.
    ///
    /// # Errors
    /// If it is not an input of `G` that this build can read.
    pub fn input<G: Game>(&self) -> Result<Option<G::Input>> {
        let Some((schema, bytes)) = &self.input else {
            return Ok(None);
        };
        check_readable::<G>(*schema)?;
        let input = decode_as::<G, _>(Part::Input, *schema, bytes);
        input
            .map(Some)
            .map_err(|problem| Error::unreadable(0, format!("of the crash's input: {problem}")))
    }
}

impl Archive {
    /// The moments that have been marked, in order.
    pub fn bookmarks(&self) -> &[Bookmark] {
        &self.extras.bookmarks
    }

    /// The step that the rules failed on, if the log was taken just after one.
    /// [`Replay::verify`](crate::Replay::verify) tries it again.
    pub fn crash(&self) -> Option<&Crash> {
        self.extras.crash.as_ref()
    }

    /// Returns the bytes of the attached file with this name.
    pub fn attachment(&self, name: &str) -> Option<&[u8]> {
        self.extras.attachments.get(name).map(Vec::as_slice)
    }

    /// Attaches a file to the log, for [`write_bundle`](Self::write_bundle) to write. Nothing on
    /// the disk is changed, and a save folder keeps no attachments.
    pub fn attach(&mut self, name: &str, bytes: Vec<u8>) {
        self.extras.attachments.insert(name.to_owned(), bytes);
    }

    /// Leaves out the attachments and the bookmarks, which hold a player's words.
    #[doc(hidden)]
    pub fn remove_notes(&mut self) {
        self.extras.attachments.clear();
        self.extras.bookmarks.clear();
    }

    /// Copies from `whole` the bookmarks that lie within this log. The crash and the attachments
    /// describe the end of `whole`, so they are copied only if this log has the same end.
    pub(crate) fn inherit(mut self, whole: &Self) -> Self {
        if (self.end(), self.through()) == (whole.end(), whole.through()) {
            self.extras.clone_from(&whole.extras);
        }
        let span = self.origin().tick..=self.through();
        let within = whole
            .bookmarks()
            .iter()
            .filter(|it| span.contains(&it.tick));
        self.extras.bookmarks = within.cloned().collect();
        self
    }
}
