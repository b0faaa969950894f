//! Follows the chain from the genesis through whichever pieces have it, and on past any hole.

use std::collections::{BTreeMap, BTreeSet};

use sunstone_engine::Digest;

use super::pieces::{Holder, Piece};
use crate::error::Result;
use crate::log::mark::Mark;
use crate::log::record::EncodedStep;

/// A part of the log, and the piece that it was taken from. A hole has none.
pub struct Stretch {
    pub start: Mark,
    pub end: Mark,
    pub piece: Option<usize>,
}

pub struct Chain {
    /// Consecutive stretches, from the genesis to the last known record.
    pub stretches: Vec<Stretch>,
    /// The chain's mark at each record count where a piece starts or ends, or that will be looked up.
    passed: BTreeMap<u64, Mark>,
    /// The frames that have been unpacked, each with what was wrong with it, if anything.
    unpacked: BTreeMap<Digest, Option<String>>,
}

pub struct Route<'a> {
    pub pieces: &'a [Piece],
    /// Where the log is known to have reached.
    pub goal: Option<Mark>,
    /// Whether to ignore records past the goal, which a running game has not yet acknowledged.
    pub stops_at_goal: bool,
    /// Other marks that will be looked up with [`Chain::misses`].
    pub marks: Vec<Mark>,
}

impl Route<'_> {
    /// Calls `visit` with each step before the first hole, and the piece that it is from.
    pub fn walk(&self, mut visit: impl FnMut(&EncodedStep, &Piece) -> Result<()>) -> Result<Chain> {
        let pieces = self.pieces;
        let ends = pieces.iter().flat_map(|piece| [piece.start, piece.end]);
        let marks = ends.chain(self.goal).chain(self.marks.iter().copied());
        let watched: BTreeSet<_> = marks.map(|mark| mark.records).collect();
        let leads_to_goal = self.heads_that_lead_to_goal();
        let mut waiting: Vec<_> = (0..pieces.len()).collect();
        waiting.sort_by_key(|&index| std::cmp::Reverse(pieces[index].start.records));

        let (mut mark, mut around, mut has_hole) = (Mark::default(), Vec::new(), false);
        let mut chain = Chain {
            stretches: Vec::new(),
            passed: BTreeMap::from([(0, mark)]),
            unpacked: BTreeMap::new(),
        };
        loop {
            let is_short = self.goal.map(|goal| mark.records < goal.records);
            if is_short == Some(false) && self.stops_at_goal {
                return Ok(chain);
            }
            while let Some(index) = waiting.pop_if(|it| pieces[*it].start.records <= mark.records) {
                around.push(index);
            }
            // Past the goal, ignore spare pieces, as opening the save would.
            around.retain(|&index| {
                let piece = &pieces[index];
                piece.end.records > mark.records
                    && (is_short != Some(false) || piece.holder != Holder::Spare)
            });
            around.sort_by_key(|&index| {
                let piece = &pieces[index];
                let is_dead_end = !leads_to_goal.contains(&piece.end.head);
                std::cmp::Reverse((is_dead_end, piece.holder, !piece.is_sealed))
            });
            // One that does not continue the chain from here never will, so it is not tried again.
            let next = std::iter::from_fn(|| around.pop())
                .find_map(|index| Some((index, chain.steps_after(&mark, &pieces[index])?)));

            let start = mark;
            if let Some((index, steps)) = &next {
                for step in steps {
                    if !has_hole {
                        visit(step, &pieces[*index])?;
                    }
                    if watched.contains(&step.end.records) {
                        chain.passed.insert(step.end.records, step.end);
                    }
                }
                mark = pieces[*index].end;
            } else {
                let Some(beyond) = self.far_side(&mark, &waiting) else {
                    return Ok(chain);
                };
                (mark, has_hole) = (beyond, true);
                chain.passed.insert(mark.records, mark);
            }
            chain.stretches.push(Stretch {
                start,
                end: mark,
                piece: next.map(|(index, _)| index),
            });
        }
    }

    /// Returns the mark where the log resumes after a hole, or where it should have ended.
    fn far_side(&self, mark: &Mark, waiting: &[usize]) -> Option<Mark> {
        let mut later = waiting.iter().rev().map(|&index| &self.pieces[index]);
        match self.goal.filter(|goal| goal.records > mark.records) {
            Some(goal) => {
                let next = later.next().map(|piece| piece.start);
                Some(next.filter(|it| it.records < goal.records).unwrap_or(goal))
            }
            None => (later.find(|it| it.holder == Holder::Log && it.is_sealed)).map(|it| it.start),
        }
    }

    /// Returns the heads from which the goal can be reached. Where two pieces diverge, that shows
    /// which belongs to this log.
    fn heads_that_lead_to_goal(&self) -> BTreeSet<Digest> {
        let mut heads = BTreeSet::from_iter(self.goal.map(|goal| goal.head));
        let mut backwards: Vec<_> = self.pieces.iter().collect();
        backwards.sort_by_key(|piece| std::cmp::Reverse(piece.end.records));
        for piece in backwards {
            if heads.contains(&piece.end.head) {
                heads.insert(piece.start.head);
            }
        }
        heads
    }
}

impl Chain {
    fn unpack(&mut self, piece: &Piece) -> Option<Vec<EncodedStep>> {
        let steps = piece.block().map(|block| block.steps());
        let problem = match &steps {
            None => Some("it cannot be read again".to_owned()),
            Some(Err(crate::Error::Damaged { problem, .. })) => Some(problem.clone()),
            Some(other) => other.as_ref().err().map(ToString::to_string),
        };
        if steps.is_some() || !self.unpacked.contains_key(&piece.hash) {
            self.unpacked.insert(piece.hash, problem);
        }
        steps?.ok()
    }

    fn steps_after(&mut self, mark: &Mark, piece: &Piece) -> Option<Vec<EncodedStep>> {
        let mut steps = self.unpack(piece)?;
        let first = steps.iter().position(|step| step.start == *mark)?;
        Some(steps.split_off(first))
    }

    pub fn end(&self) -> Mark {
        self.stretches.last().map_or(Mark::default(), |it| it.end)
    }

    /// Whether the log is known not to pass through `mark`. Within a hole, nothing is known.
    pub fn misses(&self, mark: &Mark) -> bool {
        match self.passed.get(&mark.records) {
            Some(passed) => passed != mark,
            None => {
                let at = (self.stretches).partition_point(|it| it.end.records < mark.records);
                self.stretches.get(at).is_none_or(|it| it.piece.is_some())
            }
        }
    }

    /// What is wrong with a piece whose checksum is right, if anything is.
    pub fn flaw(&mut self, piece: &Piece) -> Option<String> {
        if !self.unpacked.contains_key(&piece.hash) {
            self.unpack(piece);
        }
        let is_foreign = self.misses(&piece.start) || self.misses(&piece.end);
        let foreign = is_foreign.then(|| "it holds records of another game or branch".to_owned());
        self.unpacked
            .get(&piece.hash)
            .cloned()
            .flatten()
            .or(foreign)
    }
}
