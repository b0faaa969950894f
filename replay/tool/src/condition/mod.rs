//! Conditions in jq's syntax. The input is a record as `events --json` prints it, together with the
//! state just after that record, as `state --json` prints it.
//!
//! jaq has no limits, and in Rust a failed allocation or a full stack ends the process. So a
//! condition is parsed and run in a child process, the evaluator, which can end without harm.

mod check_names;
mod child;
mod compile;
mod evaluator;
mod limits;
mod messages;

use std::collections::VecDeque;

use anyhow::{Result, anyhow, bail};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use sunstone_plugin::erased::{AnyGame, AnyState, AnyValue, Part};

use self::child::Child;
pub use self::evaluator::serve_if_asked;
use self::messages::{Answer, MaskList, Opening, Question};
use crate::differences::cut;

pub const HELP: &str = "\
A CONDITION is in jq's syntax. It is asked after each record, and sees the fields of `events --json`
(.seq .tick .place .record .kind .data) and of `state --json` (.live .flags .masks .seed .rules).";

/// A message quotes no more of a condition, or of its error, than this many characters.
const LONGEST_QUOTED: usize = 200;
/// How many questions may be without an answer. The answers must fit in the smallest pipe, of
/// 4 KiB, or each process could wait for the other to read.
const MOST_WAITING: usize = 200;

/// A jq condition. It holds if any of its results is neither false nor null. An error counts as false.
///
/// Questions are pipelined, so that the two processes need not take turns at each record. A `T` is
/// kept with a record until it is known whether the condition holds there.
pub struct Condition<T = ()> {
    pub text: String,
    evaluator: Child,
    waiting: VecDeque<(Value, T)>,
    /// Whether the evaluator is given `live`, `flags` and `masks`. The state is most of the work,
    /// so a part of it is there only if the condition names it.
    is_named: [bool; 3],
    /// The state as the evaluator has it. A part is sent only when it has changed.
    sent: Option<Box<dyn AnyState>>,
    /// The first error that the condition raised on a record, as in `"east" | .count`.
    first_error: Option<String>,
    has_been_worked_out: bool,
}

impl<T> Condition<T> {
    /// Fails if it is not jq, is past a limit, or has a name that the game does not.
    pub fn new(game: &AnyGame, text: &str) -> Result<Self> {
        let opening = Opening {
            game: game.name().to_owned(),
            text: text.to_owned(),
            seconds: limits::seconds()?,
        };
        let mut condition = Self {
            text: text.to_owned(),
            evaluator: Child::spawn()?,
            waiting: VecDeque::new(),
            is_named: ["live", "flags", "masks"].map(|it| text.contains(it) || text.contains("..")),
            sent: None,
            first_error: None,
            has_been_worked_out: false,
        };
        condition.evaluator.send(&opening)?;
        condition.receive()?;
        Ok(condition)
    }

    /// Asks about a record as `events` lists it, and does not wait for the answer.
    pub fn ask(&mut self, record: Value, state: &dyn AnyState, kept: T) -> Result<()> {
        let [has_live, has_flags, has_masks] = self.is_named;
        let sent = self.sent.as_deref();
        let text = |part, is_new: bool| {
            is_new
                .then(|| state.part_text(part).map(|it| [it]))
                .transpose()
        };
        let question = Question {
            record: &record,
            seed: &json!(state.seed()),
            rules: &json!(state.rules()),
            live: text(
                Part::Live,
                has_live && !sent.is_some_and(|it| it.has_same_live(state)),
            )?,
            flags: text(
                Part::Flags,
                has_flags && !sent.is_some_and(|it| it.has_same_flags(state)),
            )?,
            masks: has_masks
                .then(|| changed_masks(sent, state))
                .transpose()?
                .flatten(),
        };
        if question.live.is_some() || question.flags.is_some() || question.masks.is_some() {
            self.sent = Some(state.clone_box());
        }
        self.evaluator.send(&question)?;
        self.waiting.push_back((record, kept));
        Ok(())
    }

    /// Whether [`next_held`](Self::next_held) must be called before more is asked.
    pub fn is_full(&self) -> bool {
        self.waiting.len() >= MOST_WAITING
    }

    /// Waits for answers, and returns the next record at which the condition holds.
    pub fn next_held(&mut self) -> Result<Option<(Value, T)>> {
        while let Some(kept) = self.waiting.pop_front() {
            match self.receive()? {
                Answer::Yes => {
                    self.has_been_worked_out = true;
                    return Ok(Some(kept));
                }
                Answer::Failed(error) => self.first_error = self.first_error.take().or(error),
                _ => self.has_been_worked_out = true,
            }
        }
        Ok(None)
    }

    fn receive(&mut self) -> Result<Answer> {
        match self.evaluator.receive() {
            Answer::Refused(problem) => {
                self.waiting.clear();
                Err(anyhow!("{} {problem}", self.about()))
            }
            answer => Ok(answer),
        }
    }

    fn about(&self) -> String {
        format!("the condition {:?}", cut(self.text.clone(), LONGEST_QUOTED))
    }

    /// Call this if the condition never held. Fails if it raised an error on every record, and
    /// warns if it did on some.
    pub fn check_meaningful(&self) -> Result<()> {
        let Some(error) = &self.first_error else {
            return Ok(());
        };
        if !self.has_been_worked_out {
            bail!("{} fails on every record: {error}", self.about());
        }
        crate::output::note(format_args!(
            "the condition was taken as false where it failed: {error}"
        ));
        Ok(())
    }
}

/// Returns `None` if the masks are those that were sent.
fn changed_masks(
    sent: Option<&dyn AnyState>,
    state: &dyn AnyState,
) -> Result<Option<MaskList<Box<RawValue>>>> {
    let (old, new) = (sent.map(AnyState::mask_addresses), state.mask_addresses());
    if old.as_ref() == Some(&new) {
        return Ok(None);
    }
    let entry = |(index, place): (usize, &AnyValue)| {
        let is_new = !old.iter().flatten().any(|&it| it == new[index]);
        let mask = is_new
            .then(|| state.part_text(Part::Mask(index)))
            .transpose()?;
        Ok((place.text(), mask.map(|it| [it])))
    };
    state
        .mask_places()
        .iter()
        .enumerate()
        .map(entry)
        .collect::<Result<_>>()
        .map(Some)
}

/// The plain paths in a condition, such as `live.coins`, apart from any in quotes.
pub fn paths(text: &str) -> impl Iterator<Item = &str> {
    let is_of_a_path = |it: char| it.is_alphanumeric() || "._$])?".contains(it);
    let code = text.split('"').step_by(2);
    code.flat_map(move |code| code.split(move |it| !is_of_a_path(it)))
        .filter_map(|word| word.strip_prefix('.')?.split([']', ')', '?']).next())
        .filter(|path| path.starts_with(char::is_alphabetic))
}
