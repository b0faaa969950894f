//! Records panics without printing them. A panic in a game's rules is a finding, and `shrink`
//! triggers it thousands of times.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};
use sunstone_engine::panic_message;

thread_local! {
    /// The message and the source location of this thread's last panic.
    static LAST: RefCell<Option<(String, String)>> = const { RefCell::new(None) };
}

pub fn install_silent_hook() {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic
            .location()
            .map(|it| format!("{}:{}", within_crate(it.file()), it.line()));
        LAST.set(place.map(|place| (panic_message(panic.payload()), place)));
    }));
}

/// Cuts a source path down to `crate/src/...`, without the builder's own folders.
fn within_crate(file: &str) -> String {
    let parts: Vec<_> = file.split(['/', '\\']).collect();
    let source = parts.iter().rposition(|part| *part == "src");
    parts[source.unwrap_or(0).saturating_sub(1)..].join("/")
}

/// Returns the file and line of this thread's last panic, if its message was `problem`.
pub fn location(problem: &str) -> Option<String> {
    LAST.with_borrow(|last| last.clone().filter(|it| it.0 == problem).map(|it| it.1))
}

/// Returns a panic's message, with its source location if that is known.
pub fn located(problem: &str) -> String {
    location(problem).map_or(problem.to_owned(), |place| format!("{problem}, at {place}"))
}

/// Turns a panic of the program's own into an error.
pub fn guard<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let problem = located(&panic_message(panic.as_ref()));
        Err(anyhow!(
            "this program has a bug; please report it ({problem})"
        ))
    })
}
