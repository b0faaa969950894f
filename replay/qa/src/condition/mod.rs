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
mod reads;
mod subject;

use std::collections::{BTreeMap, VecDeque};

use anyhow::{Result, anyhow, bail};
use sunstone_engine::Digest;
use sunstone_plugin::erased::AnyGame;
use sunstone_plugin::walk::Selection;

use self::child::Child;
pub use self::child::PROGRAM;
pub use self::evaluator::serve_if_asked;
use self::messages::{Answer, Opening};
use self::subject::Subject;
use crate::differences::cut;
use crate::records::RecordWithState;

pub const HELP: &str = "\
A CONDITION is in jq's syntax. It is asked after each record, and sees the fields of `events --json`
(.seq .tick .place .record .kind .data) and of `state --json` (.live .flags .masks .seed .rules).";

/// A message quotes no more of a condition, or of its error, than this many characters.
const LONGEST_QUOTED: usize = 200;
/// How many questions may be without an answer. The answers must fit in the smallest pipe, of
/// 4 KiB, or each process could wait for the other to read.
const MOST_UNANSWERED: usize = 200;

/// How many records may wait for those answers, and how many answers are remembered.
const MOST_WAITING: usize = 10_000;
const MOST_REMEMBERED: usize = 100_000;

/// A jq condition. It holds if any of its results is neither false nor null. An error counts as false.
///
/// The evaluator is asked only about values that it has not seen in the parts that the condition reads. Questions are
/// pipelined, so that the two processes need not take turns. A `T` is kept with a record until it is known whether the
/// condition holds there.
pub struct Condition<T = ()> {
    pub text: String,
    evaluator: Child,
    subject: Subject,
    /// The number of each question, by the hash of what it is about, and that of the last record.
    questions: BTreeMap<Digest, usize>,
    last: Option<usize>,
    /// Whether it holds, for each question that has been answered.
    answers: Vec<bool>,
    waiting: VecDeque<(usize, T)>,
    /// The first error that the condition raised on a record, as in `"east" | .count`.
    first_error: Option<String>,
    has_been_worked_out: bool,
}

fn about(text: &str) -> String {
    format!("the condition {:?}", cut(text.to_owned(), LONGEST_QUOTED))
}

impl<T> Condition<T> {
    /// Fails if it is not jq, is past a limit, or has a name that the game does not.
    pub fn new(game: &AnyGame, text: &str) -> Result<Self> {
        let opening = Opening {
            game: game.name().to_owned(),
            text: text.to_owned(),
            seconds: limits::seconds()?,
        };
        let mut evaluator = Child::spawn()?;
        evaluator.send(&serde_json::to_vec(&opening)?);
        let reads = match evaluator.receive() {
            Answer::Ready(reads) => reads,
            Answer::Refused(problem) => bail!("{} {problem}", about(text)),
            _ => bail!("{} was answered before it was asked", about(text)),
        };
        Ok(Self {
            text: text.to_owned(),
            evaluator,
            subject: Subject::new(&Selection::of(&reads)),
            questions: BTreeMap::new(),
            last: None,
            answers: Vec::new(),
            waiting: VecDeque::new(),
            first_error: None,
            has_been_worked_out: false,
        })
    }

    /// Asks about a record, and does not wait for the answer. `keep` is called unless the condition is known not to hold.
    pub fn ask(
        &mut self,
        seen: &RecordWithState<'_>,
        keep: impl FnOnce() -> Result<T>,
    ) -> Result<()> {
        let question = match (self.subject.read(seen)?, self.last) {
            (false, Some(last)) => last,
            _ => self.find_question()?,
        };
        self.last = Some(question);
        if self.answers.get(question) != Some(&false) {
            self.waiting.push_back((question, keep()?));
        }
        Ok(())
    }

    fn find_question(&mut self) -> Result<usize> {
        if self.waiting.is_empty() && self.questions.len() > MOST_REMEMBERED {
            self.questions.clear();
            self.answers.clear();
        }
        let next = self.questions.len();
        let question = *self.questions.entry(self.subject.hash()).or_insert(next);
        if question == next {
            self.evaluator.send(&self.subject.question()?);
        }
        Ok(question)
    }

    /// Whether [`next_held`](Self::next_held) must be called, until it has no more, before more is asked.
    pub fn is_full(&self) -> bool {
        self.questions.len() - self.answers.len() >= MOST_UNANSWERED
            || self.waiting.len() >= MOST_WAITING
    }

    /// Waits for answers, and returns what was kept with the next record at which the condition holds.
    pub fn next_held(&mut self) -> Result<Option<T>> {
        while let Some((question, kept)) = self.waiting.pop_front() {
            while self.answers.len() <= question {
                self.receive()?;
            }
            if self.answers[question] {
                return Ok(Some(kept));
            }
        }
        Ok(None)
    }

    fn receive(&mut self) -> Result<()> {
        let answer = self.evaluator.receive();
        self.answers.push(matches!(answer, Answer::Yes));
        match answer {
            Answer::Refused(problem) => {
                self.waiting.clear();
                return Err(anyhow!("{} {problem}", about(&self.text)));
            }
            Answer::Failed(error) => self.first_error = self.first_error.take().or(error),
            _ => self.has_been_worked_out = true,
        }
        Ok(())
    }

    /// Call this if the condition never held. Fails if it raised an error on every record, and returns a warning if it did on
    /// some.
    pub fn check_meaningful(&self) -> Result<Option<String>> {
        match &self.first_error {
            Some(error) if !self.has_been_worked_out => {
                bail!("{} fails on every record: {error}", about(&self.text))
            }
            error => Ok(error
                .as_ref()
                .map(|it| format!("the condition was taken as false where it failed: {it}"))),
        }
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
