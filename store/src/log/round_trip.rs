//! Checks that a game's values survive encoding and decoding. serde lets a type skip a field, or
//! choose its layout by its value, and postcard then loses data or cannot read its own output.

use std::any::type_name;
use std::collections::BTreeSet;
use std::sync::Arc;

use sunstone_engine::{Cause, Data, Game, State, Step};

use super::decode;

const ADVICE: &str =
    "a stored type cannot use serde's `skip`, `skip_serializing_if`, `flatten` or `untagged`";

/// Encodes a value, and checks that the bytes decode to an equal one.
pub fn encode<T: Data>(value: &T) -> Result<Vec<u8>, String> {
    let failure = |why: String| format!("`{}` cannot be saved: {why}; {ADVICE}", type_name::<T>());
    let bytes = postcard::to_extend(value, Vec::new())
        .map_err(|error| failure(format!("it does not encode ({error})")))?;
    match decode::<T>(&bytes).map_err(failure)? {
        decoded if decoded == *value => Ok(bytes),
        _ => Err(failure("it does not come back equal".to_owned())),
    }
}

fn check<T: Data>(value: &T) -> Result<(), String> {
    encode(value).map(drop)
}

/// Checks a step's records, and those parts of the state that it has changed.
pub fn check_step<G: Game>(
    step: &Step<G>,
    before: &State<G>,
    after: &State<G>,
) -> Result<(), String> {
    match &step.cause {
        Cause::Input(input) => check(input)?,
        Cause::Timer(timer) => check(timer)?,
        // A tuning is checked as its record is made.
        _ => {}
    }
    step.refusal.iter().try_for_each(check)?;
    step.events.iter().try_for_each(check)?;
    if step.events.is_empty() {
        return Ok(());
    }
    check(after.live())?;
    if step.events.iter().any(G::is_progression) {
        check(after.flags())?;
    }
    let unchanged: BTreeSet<_> = (before.masks().shared().map(|it| Arc::as_ptr(it.1))).collect();
    (after.masks().shared())
        .filter(|(_, mask)| !unchanged.contains(&Arc::as_ptr(mask)))
        .try_for_each(|(place, mask)| check(place).and(check::<G::Mask>(mask)))
}
