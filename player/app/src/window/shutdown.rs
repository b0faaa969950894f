//! Runs the event loop so that the save is closed however it ends: by quitting, by Cmd+Q, by a
//! signal, or by the loss of the X server.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sunstone_plugin::describe::escape_controls;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use super::EventHandler;
use crate::desktop::NoDesktop;

/// How long after the first signal a second one ends the process. It cannot be at once, because a
/// log-off sends SIGTERM and SIGHUP together.
const TIME_TO_CLOSE: Duration = Duration::from_secs(3);
/// What a shell reports for a process that Ctrl+C has ended.
const INTERRUPTED: i32 = 130;

thread_local! {
    static CLOSE_AT_EXIT: RefCell<CloseAtExit> = RefCell::default();
}

/// Makes SIGINT, SIGTERM and SIGHUP end the event loop, and a second signal end a stuck game.
pub fn exit_on_signals(event_loop: &EventLoop<()>) -> Result<()> {
    let proxy = event_loop.create_proxy();
    let mut first_signal: Option<Instant> = None;
    ctrlc::set_handler(move || {
        if let Some(first) = first_signal {
            std::thread::sleep(TIME_TO_CLOSE.saturating_sub(first.elapsed()));
            std::process::exit(INTERRUPTED);
        }
        first_signal = Some(Instant::now());
        // This fails only if the loop has ended already.
        _ = proxy.send_event(());
    })
    .context("cannot listen for signals")
}

pub(super) fn run_and_close(event_loop: EventLoop<()>, app: EventHandler) -> Result<()> {
    let mut handler = Handler(Rc::new(RefCell::new(app)));
    CLOSE_AT_EXIT.with_borrow_mut(|it| it.0 = Rc::downgrade(&handler.0));
    let ran = event_loop
        .run_app(&mut handler)
        .context("the window failed");
    finish(&mut handler.0.borrow_mut()).and(ran)
}

/// Closes the save if it is still open, and returns the first error of the run.
fn finish(app: &mut EventHandler) -> Result<()> {
    app.close();
    std::mem::replace(&mut app.outcome, Ok(()))
}

/// Finishes the run if the process exits from inside the event loop, which then never returns.
///
/// Xlib calls `exit` when it loses the server, and AppKit calls it on Cmd+Q. That unwinds nothing,
/// but it does drop the calling thread's thread-locals.
#[derive(Default)]
struct CloseAtExit(Weak<RefCell<EventHandler>>);

impl Drop for CloseAtExit {
    fn drop(&mut self) {
        // If the exit came in the middle of an event, the save is not closed, as if the process had been killed.
        if let Some(app) = self.0.upgrade()
            && let Ok(mut app) = app.try_borrow_mut()
            && let Err(error) = finish(&mut app)
        {
            app.client.app.note(escape_controls(&format!("{error:#}")));
        }
    }
}

/// Borrows the game for one event at a time, so that [`CloseAtExit`] can borrow it between events.
struct Handler(Rc<RefCell<EventHandler>>);

impl ApplicationHandler for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let mut app = self.0.borrow_mut();
        if app.shown.is_none() {
            app.attempt(event_loop, |app| app.open_window(event_loop));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let mut app = self.0.borrow_mut();
        app.attempt(event_loop, |app| app.handle(event_loop, event));
    }

    /// The only user event is a signal.
    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        event_loop.exit();
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if !event_loop.exiting() {
            self.0.borrow_mut().attempt(event_loop, |app| {
                app.keep_time()
                    .map(|flow| event_loop.set_control_flow(flow))
            });
        }
    }

    /// On Cmd+Q and at a Mac's log-off, the process ends right after this.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let mut app = self.0.borrow_mut();
        // Close the save first, because a lost display can hang or end the process.
        app.close();
        // The surface must be dropped while the display connection is still open.
        app.shown = None;
        // This hands what was copied to the clipboard manager, if there is one.
        app.client.desktop = Arc::new(NoDesktop);
    }
}
