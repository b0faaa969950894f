//! Conditions in jq's syntax. One is asked of a record as `events --json` gives it, together with
//! the state just after that record, as `state --json` gives it.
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
use std::ptr;

use anyhow::{Result, anyhow, bail};
use serde_json::{Value, json};
use sunstone::qa::readable::words;
use sunstone_core::{Game, Masks, State};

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

/// It holds if any of its results is neither false nor null. Where it fails, it does not hold.
///
/// The questions run ahead of the answers, so that the two processes need not take turns at each
/// record. A `T` is kept with a record until it is known whether the condition holds there.
pub struct Condition<G: Game, T = ()> {
    pub text: String,
    evaluator: Child,
    waiting: VecDeque<(Value, T)>,
    /// Whether the evaluator is given `live`, `flags` and `masks`. The state is most of the work,
    /// so a part of it is there only if the condition names it.
    is_named: [bool; 3],
    /// Each part of the state as the evaluator has it. A part is sent only when it has changed.
    live: Option<G::Live>,
    flags: Option<G::Flags>,
    masks: Option<Masks<G>>,
    /// What went wrong the first time that it could not be worked out, as in `"east" | .count`.
    first_error: Option<String>,
    has_been_worked_out: bool,
}

/// Gives `part`, and keeps a copy of it, if it is not what was kept.
fn if_changed<'a, P: Clone + PartialEq>(kept: &mut Option<P>, part: &'a P) -> Option<[&'a P; 1]> {
    (kept.as_ref() != Some(part)).then(|| {
        *kept = Some(part.clone());
        [part]
    })
}

impl<G: Game, T> Condition<G, T> {
    /// Fails if it is not jq, is past a limit, or has a name that the game does not.
    pub fn new(text: &str) -> Result<Self> {
        let opening = Opening {
            game: G::NAME.to_owned(),
            text: text.to_owned(),
            seconds: limits::seconds()?,
        };
        let mut condition = Self {
            text: text.to_owned(),
            evaluator: Child::spawn()?,
            waiting: VecDeque::new(),
            is_named: ["live", "flags", "masks"].map(|it| text.contains(it) || text.contains("..")),
            live: None,
            flags: None,
            masks: None,
            first_error: None,
            has_been_worked_out: false,
        };
        condition.evaluator.send(&opening)?;
        condition.receive()?;
        Ok(condition)
    }

    /// Asks about a record as `events` lists it, and does not wait for the answer.
    pub fn ask(&mut self, record: Value, state: &State<G>, kept: T) -> Result<()> {
        let [has_live, has_flags, has_masks] = self.is_named;
        let question = Question {
            record: &record,
            seed: &json!(state.seed()),
            rules: &json!(state.rules()),
            live: has_live
                .then(|| if_changed(&mut self.live, state.live()))
                .flatten(),
            flags: has_flags
                .then(|| if_changed(&mut self.flags, state.flags()))
                .flatten(),
            masks: has_masks
                .then(|| self.changed_masks(state.masks()))
                .flatten(),
        };
        self.evaluator.send(&question)?;
        self.waiting.push_back((record, kept));
        Ok(())
    }

    /// While a clone of the masks is kept, one that is written to gets another address.
    fn changed_masks<'a>(&mut self, masks: &'a Masks<G>) -> Option<MaskList<&'a G::Mask>> {
        let address = |(place, mask): (&G::Place, &G::Mask)| (place.clone(), ptr::from_ref(mask));
        let kept = self.masks.as_ref();
        if kept.is_some_and(|it| it.iter().map(address).eq(masks.iter().map(address))) {
            return None;
        }
        let kept = self.masks.replace(masks.clone());
        let entry = |(place, mask): (&G::Place, &'a G::Mask)| {
            let earlier = kept.as_ref().and_then(|it| it.get(place));
            let is_same = earlier.is_some_and(|it| ptr::eq(it, mask));
            (words(place), (!is_same).then_some([mask]))
        };
        Some(masks.iter().map(entry).collect())
    }

    /// Whether [`next_held`](Self::next_held) must be called before more is asked.
    pub fn is_full(&self) -> bool {
        self.waiting.len() >= MOST_WAITING
    }

    /// Waits for the answers, up to the next record at which it holds.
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

    /// For when it has never held. That says nothing if it could never be worked out.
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

/// The plain paths in a condition, such as `live.coins`, apart from any in quotes.
pub fn paths(text: &str) -> impl Iterator<Item = &str> {
    let is_of_a_path = |it: char| it.is_alphanumeric() || "._$])?".contains(it);
    let code = text.split('"').step_by(2);
    code.flat_map(move |code| code.split(move |it| !is_of_a_path(it)))
        .filter_map(|word| word.strip_prefix('.')?.split([']', ')', '?']).next())
        .filter(|path| path.starts_with(char::is_alphabetic))
}
