//! The messages between a program and its evaluator process, each a line of JSON.

use jaq_json::Val;
use serde::{Deserialize, Serialize};
use sunstone_plugin::walk::PathRead;

/// The first message. It is answered with [`Answer::Ready`].
#[derive(Serialize, Deserialize)]
pub struct Opening {
    pub game: String,
    pub text: String,
    /// The limit on processor time.
    pub seconds: f64,
}

/// What the condition reads of a record, and of the state just after it. A part of the state is `None` if it is as it was in
/// the last question, or is not read. Otherwise it is in an array, because it may itself be null.
#[derive(Deserialize)]
pub struct Question {
    pub record: Val,
    pub live: Option<[Val; 1]>,
    pub flags: Option<[Val; 1]>,
    /// Each place, with its mask if that has changed.
    pub masks: Option<Vec<(String, Option<[Val; 1]>)>>,
}

/// The evaluator's reply. Its JSON is short, because many answers must fit in the pipe's buffer.
#[derive(Serialize, Deserialize)]
pub enum Answer {
    Ready(Vec<PathRead>),
    Yes,
    No,
    /// The condition raised an error on this record. Only the first such answer has the message.
    #[serde(rename = "E")]
    Failed(Option<String>),
    /// A fatal error, as a message that follows "the condition ...". No more answers come.
    Refused(String),
}
