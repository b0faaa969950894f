//! Panics. One in a game's rules is a finding, which a shrinking meets thousands of times, so none
//! is printed as it happens.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};
use sunstone_core::panic_words;

thread_local! {
    /// What this thread's last panic said, and where in the source it was.
    static LAST: RefCell<Option<(String, String)>> = const { RefCell::new(None) };
}

pub fn hush() {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic
            .location()
            .map(|it| format!("{}:{}", within_crate(it.file()), it.line()));
        LAST.set(place.map(|place| (panic_words(panic.payload()), place)));
    }));
}

/// A path without the folders of whoever built the program.
fn within_crate(file: &str) -> String {
    let parts: Vec<_> = file.split(['/', '\\']).collect();
    let source = parts.iter().rposition(|part| *part == "src");
    parts[source.unwrap_or(0).saturating_sub(1)..].join("/")
}

/// The file and the line of the panic that has just said `problem`.
pub fn location(problem: &str) -> Option<String> {
    LAST.with_borrow(|last| last.clone().filter(|it| it.0 == problem).map(|it| it.1))
}

/// What a panic said, with its place if that is known.
pub fn located(problem: &str) -> String {
    location(problem).map_or(problem.to_owned(), |place| format!("{problem}, at {place}"))
}

/// Turns a panic of the tool's own into an error.
pub fn guard<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let problem = located(&panic_words(panic.as_ref()));
        Err(anyhow!("this tool has a bug; please report it ({problem})"))
    })
}
