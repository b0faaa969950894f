//! The messages between the tool and its evaluator process, each a line of JSON.

use serde::{Deserialize, Serialize};

/// The first message. It is answered with [`Answer::Ready`].
#[derive(Serialize, Deserialize)]
pub struct Opening {
    pub game: String,
    pub text: String,
    /// The limit on processor time.
    pub seconds: f64,
}

/// A record, and the state just after it. The tool writes it from the game's types, and the
/// evaluator reads it as jaq's values. A part of the state is `None` if it is as it was in the
/// last question, or is not wanted. Otherwise it is in an array, because it may itself be null.
#[derive(Serialize, Deserialize)]
pub struct Question<Json, Live, Flags, Mask> {
    pub record: Json,
    pub seed: Json,
    pub rules: Json,
    pub live: Option<[Live; 1]>,
    pub flags: Option<[Flags; 1]>,
    pub masks: Option<MaskList<Mask>>,
}

/// Every place that is in memory, with its mask if that has changed.
pub type MaskList<Mask> = Vec<(String, Option<[Mask; 1]>)>;

/// The evaluator's reply. Its JSON is short, because many answers must fit in the pipe's buffer.
#[derive(Serialize, Deserialize)]
pub enum Answer {
    Ready,
    Yes,
    No,
    /// The condition raised an error on this record. Only the first such answer has the message.
    #[serde(rename = "E")]
    Failed(Option<String>),
    /// A fatal error, as a message that follows "the condition ...". No more answers come.
    Refused(String),
}
