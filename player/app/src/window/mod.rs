//! The window and its event loop: real time and real buttons in, frames and sound out.

mod clock;
#[cfg(has_gamepad)]
mod gamepad;
mod keyboard;
mod mouse;
mod screen;
mod shape;
mod shown;
mod shutdown;
mod trace;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use sunstone_engine::panic_message;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};

use self::clock::Clock;
use self::mouse::Mouse;
use self::screen::Frame;
use self::shown::Shown;
pub use self::shutdown::exit_on_signals;
use self::trace::Trace;
use crate::client::Client;
use crate::desktop::fonts::SystemFonts;
use crate::sound::{Speaker, Volumes};

/// How often a search of the system's fonts is checked on.
const FONT_POLL: Duration = Duration::from_millis(20);

/// Plays until the window is closed. Whatever ends it, what was played is committed.
pub fn run(event_loop: EventLoop<()>, client: Client, trace: bool) -> Result<()> {
    let speaker = Speaker::open(client.app.title, client.app.sounds());
    let mut app = EventHandler {
        trace: trace.then(Trace::default),
        client,
        clock: Clock::default(),
        shown: None,
        fonts: SystemFonts::default(),
        speaker,
        #[cfg(has_gamepad)]
        gamepads: gamepad::Gamepads::open(),
        has_focus: false,
        mouse: Mouse::default(),
        outcome: Ok(()),
    };
    app.trace();
    shutdown::run_and_close(event_loop, app)
}

struct EventHandler {
    client: Client,
    clock: Clock,
    trace: Option<Trace>,
    shown: Option<Shown>,
    fonts: SystemFonts,
    speaker: Speaker,
    #[cfg(has_gamepad)]
    gamepads: gamepad::Gamepads,
    has_focus: bool,
    mouse: Mouse,
    outcome: Result<()>,
}

impl EventHandler {
    /// A fault in the rules is shown in the window. Any other error or panic closes it.
    fn attempt(
        &mut self,
        event_loop: &ActiveEventLoop,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let outcome = work(self);
            if outcome.is_err() {
                self.request_redraw();
            }
            self.client.report_fault(outcome)
        }));
        let report_panic = |panic: Box<dyn Any + Send>| {
            Err(anyhow!(
                self.client.report_panic(&panic_message(panic.as_ref()))
            ))
        };
        if self.outcome.is_ok() {
            self.outcome = outcome.unwrap_or_else(report_panic);
        }
        if self.outcome.is_err() || self.client.wants_to_quit {
            event_loop.exit();
        }
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let shown = Shown::open(event_loop, &self.client)?;
        self.announce_screen(shown.screen.name());
        self.client.desktop = shown.desktop.clone();
        self.shown = Some(shown);
        Ok(())
    }

    fn announce_screen(&mut self, name: &'static str) {
        self.client.backend = name;
        if self.trace.is_some() {
            trace::say(format_args!("screen {name}"));
        }
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        let (client, Some(shown)) = (&mut self.client, &mut self.shown) else {
            return Ok(());
        };
        match event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested => client.ask_to_quit()?,
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Resized(size) => shown
                .shape
                .note_resize(size, &shown.window)
                .into_iter()
                .for_each(|it| client.adopt_fullscreen(it)),
            // A window can be told that it lacks the focus before it has ever had it.
            WindowEvent::Focused(has_focus)
                if std::mem::replace(&mut self.has_focus, has_focus) != has_focus =>
            {
                shown.desktop.has_lost_focus.fetch_or(!has_focus, Relaxed);
                self.mouse.focused_at =
                    (has_focus && client.page().0 == "pause").then(Instant::now);
                client.set_focus(has_focus)?;
            }
            WindowEvent::ModifiersChanged(keys) => {
                client.set_modifiers(keyboard::modifiers(keys.state()))
            }
            WindowEvent::Ime(event) => keyboard::input_method(client, event)?,
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } => keyboard::key(client, &event)?,
            WindowEvent::MouseInput { state, button, .. } => {
                self.mouse.button(client, button, state)?
            }
            WindowEvent::CursorMoved { position, .. } => {
                let pixel = shown.placement(client)?.pixel_at(position.into());
                self.mouse.move_to(client, pixel)?;
            }
            WindowEvent::CursorLeft { .. } => client.point(None)?,
            WindowEvent::MouseWheel { delta, .. } => self.mouse.wheel(client, delta)?,
            WindowEvent::DroppedFile(path) => client.drop_file(path),
            _ => return Ok(()),
        }
        // While ticks run, each one redraws, so a fast mouse must not add more frames.
        if !self.client.is_running() {
            self.request_redraw();
        }
        Ok(())
    }

    /// Polls the gamepads. They cannot wake the event loop, so this returns how soon to poll again.
    #[cfg(has_gamepad)]
    fn poll_gamepads(&mut self) -> Result<Option<Duration>> {
        use crate::controls::Button;

        for (button, change) in self
            .gamepads
            .changes(Instant::now())
            .into_iter()
            .filter(|_| self.has_focus)
        {
            match change {
                gamepad::Change::Released => self.client.release(Button::Pad(button))?,
                _ => self.client.press(
                    Button::Pad(button),
                    "",
                    change == gamepad::Change::Repeated,
                )?,
            }
            self.request_redraw();
        }
        let is_awaited = self.has_focus && self.gamepads.is_connected();
        Ok(Some(Duration::from_millis(if is_awaited {
            16
        } else {
            1000
        })))
    }

    #[cfg(not(has_gamepad))]
    fn poll_gamepads(&mut self) -> Result<Option<Duration>> {
        Ok(None)
    }

    fn request_redraw(&self) {
        if let Some(shown) = &self.shown {
            shown.window.request_redraw();
        }
    }

    fn redraw(&mut self) -> Result<()> {
        let Some(shown) = &mut self.shown else {
            return Ok(());
        };
        match shown.redraw(&mut self.client)? {
            Frame::Done => return Ok(()),
            Frame::Skipped => {}
            Frame::Restarted => {
                let name = shown.screen.name();
                self.announce_screen(name);
            }
        }
        self.request_redraw();
        Ok(())
    }

    fn trace(&mut self) {
        if let Some(trace) = &mut self.trace {
            trace.update(&self.client);
        }
    }

    fn sound(&mut self) {
        let settings = &self.client.settings;
        let [effects, ambience, music] =
            [settings.effects, settings.ambience, settings.music].map(|it| it as f32 / 100.0);
        self.speaker.set_volumes(Volumes {
            effects,
            ambience,
            music,
        });
        self.speaker.set_scene(self.client.scene());
        self.client
            .take_cues()
            .into_iter()
            .for_each(|cue| self.speaker.play(cue));
    }

    /// Runs the ticks that are due, and returns when to wake next.
    fn keep_time(&mut self) -> Result<ControlFlow> {
        let (for_gamepads, now) = (self.poll_gamepads()?, Instant::now());
        let mut has_changed = self.client.poll()? | self.fonts.poll();
        if let Some(is_fullscreen) = self
            .shown
            .as_mut()
            .and_then(|it| it.shape.settle(&it.window))
        {
            self.client.adopt_fullscreen(is_fullscreen);
            has_changed = true;
        }
        self.trace();
        if !self.client.is_running() {
            self.clock.stop();
        } else {
            for _ in 0..self.clock.ticks_due(now) {
                if self.client.is_running() {
                    self.client.tick()?;
                }
                has_changed = true;
            }
        }
        self.sound();
        self.trace();
        if has_changed {
            self.request_redraw();
        }
        let for_fonts = self.fonts.is_busy().then_some(FONT_POLL);
        let pauses = [
            self.client.next_poll(),
            self.client.next_editor_poll(),
            self.client.next_sync_poll(),
            self.shown.as_ref().and_then(|it| it.shape.time_to_settle()),
            for_fonts,
            for_gamepads,
        ]
        .into_iter()
        .flatten();
        let wake = pauses
            .map(|pause| now + pause)
            .chain(self.clock.next_tick())
            .min();
        Ok(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil))
    }

    /// Closes the save and stores the settings. It does not use the window, and can be repeated.
    fn close(&mut self) {
        let closed = self.client.close();
        if let Some(Err(error)) = self.shown.as_mut().map(|it| it.shape.store()) {
            self.client.app.note(format_args!(
                "the window's size could not be kept: {error:#}"
            ));
        }
        if self.outcome.is_ok() {
            self.outcome = closed;
        }
    }
}
