//! Finds every moment of a log at which a condition comes to hold.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use anyhow::Result;
use sunstone_plugin::erased::AnyGame;
use sunstone_qa::condition::Condition;
use sunstone_qa::search::{self, Position, Span};
use sunstone_store::{Archive, Cursor};

pub const MOST_MATCHES: usize = 10_000;

#[derive(Default)]
pub struct Matches {
    pub condition: String,
    /// The cursor just after the first record of each run that it holds through.
    pub cursors: Vec<Cursor>,
}

pub fn search(game: &AnyGame, path: &Path, condition: String) -> Result<Matches> {
    let (log, mut asked) = (Archive::open(path)?, Condition::new(game, &condition)?);
    let (mut cursors, mut next_in_run) = (Vec::new(), None);
    search::matches(
        game,
        &log,
        Span::default(),
        &mut asked,
        |Position { tick, seq, .. }| {
            if next_in_run.replace(seq + 1) != Some(seq) {
                cursors.push(Cursor {
                    tick,
                    records: seq + 1,
                });
            }
            if cursors.len() < MOST_MATCHES {
                Continue(())
            } else {
                Break(())
            }
        },
    )?;
    if cursors.is_empty() {
        asked.check_meaningful()?;
    }
    Ok(Matches { condition, cursors })
}

impl Matches {
    /// Returns the number of the next match after a cursor, or of the last before it. It goes round the ends.
    pub fn beside(&self, cursor: Cursor, is_forward: bool) -> Option<usize> {
        let before = self.cursors.partition_point(|it| {
            if is_forward {
                *it <= cursor
            } else {
                *it < cursor
            }
        });
        (before + self.cursors.len() - usize::from(!is_forward && !self.cursors.is_empty()))
            .checked_rem(self.cursors.len())
    }

    pub fn describe(&self, number: Option<usize>) -> String {
        let more = if self.cursors.len() == MOST_MATCHES {
            " or more"
        } else {
            ""
        };
        number.map_or("It never holds in this log".to_owned(), |it| {
            format!("Match {} of {}{more}", it + 1, self.cursors.len())
        })
    }
}
