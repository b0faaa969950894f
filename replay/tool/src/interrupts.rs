//! Handles Ctrl-C and other signals that end the tool, by removing its temporary files first.

use std::io::{IsTerminal, stderr};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use signal_hook::consts::signal::{SIGINT, SIGTERM};

/// A signal's handler can only set a flag, and this is how often that is looked at.
const POLL: Duration = Duration::from_millis(10);

pub fn clean_up_on_signals() -> Result<()> {
    let caught = Arc::new(AtomicUsize::new(0));
    #[cfg(unix)]
    let hang_up = Some(signal_hook::consts::signal::SIGHUP);
    #[cfg(not(unix))]
    let hang_up = None;
    // Under `nohup` there is no terminal, and SIGHUP must stay ignored.
    let hang_up = hang_up.filter(|_| stderr().is_terminal());
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
        signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)
            .context("could not listen for Ctrl-C")?;
    }
    let watch = move || {
        while caught.load(Ordering::SeqCst) == 0 {
            std::thread::sleep(POLL);
        }
        sunstone_store::remove_unfinished();
        crate::output::end_progress();
        // A shell stops its own loop only if the command dies of the signal.
        let signal = caught.load(Ordering::SeqCst) as i32;
        _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal)
    };
    let thread = std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(watch);
    thread.map(drop).context("could not listen for Ctrl-C")
}
