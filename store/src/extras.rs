//! Annotations, a crash record and attachments. They are stored with a log and checksummed, but are
//! outside its hash chain.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Fault, Game, Part, Tick};

use crate::annotations::{Annotations, Bookmark, Sitting};
use crate::error::Result;
use crate::log::{decode, decode_as, encode};
use crate::migration::check_readable;
use crate::{Archive, Error};

/// The sittings are stored as this attachment, which builds from before them pass over.
const SITTINGS: &str = "sittings";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredExtras", into = "StoredExtras")]
pub struct Extras {
    pub annotations: Annotations,
    pub crash: Option<Crash>,
    pub attachments: BTreeMap<String, Vec<u8>>,
}

type StoredExtras = (Vec<Bookmark>, Option<Crash>, BTreeMap<String, Vec<u8>>);

impl From<StoredExtras> for Extras {
    fn from((bookmarks, crash, mut attachments): StoredExtras) -> Self {
        // Another game may have an attachment of its own by that name.
        let sittings: Option<Vec<Sitting>> =
            attachments.get(SITTINGS).and_then(|it| decode(it).ok());
        if sittings.is_some() {
            attachments.remove(SITTINGS);
        }
        let mut annotations = Annotations {
            bookmarks,
            sittings: sittings.unwrap_or_default(),
        };
        annotations.tidy();
        Self {
            annotations,
            crash,
            attachments,
        }
    }
}

impl From<Extras> for StoredExtras {
    fn from(
        Extras {
            annotations,
            crash,
            mut attachments,
        }: Extras,
    ) -> Self {
        if let Some(bytes) = encode(&annotations.sittings)
            .ok()
            .filter(|_| !annotations.sittings.is_empty())
        {
            attachments.entry(SITTINGS.to_owned()).or_insert(bytes);
        }
        (annotations.bookmarks, crash, attachments)
    }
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
        &self.extras.annotations.bookmarks
    }

    /// The latest thousand times that the save was open to play, in order.
    pub fn sittings(&self) -> &[Sitting] {
        &self.extras.annotations.sittings
    }

    #[doc(hidden)]
    pub fn annotations(&self) -> &Annotations {
        &self.extras.annotations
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

    /// Leaves out the attachments and the annotations, which hold a player's words and habits.
    #[doc(hidden)]
    pub fn remove_notes(&mut self) {
        self.extras.attachments.clear();
        self.extras.annotations = Annotations::default();
    }

    /// Copies from `whole` the annotations that lie within this log. The crash and the attachments
    /// describe the end of `whole`, so they are copied only if this log has the same end.
    pub(crate) fn inherit(mut self, whole: &Self) -> Self {
        if (self.end(), self.through()) == (whole.end(), whole.through()) {
            self.extras.clone_from(&whole.extras);
        }
        let span = self.origin().tick..=self.through();
        self.extras.annotations.clone_from(whole.annotations());
        self.extras.annotations.keep_within(span);
        self
    }
}
