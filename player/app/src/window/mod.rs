//! The window and its event loop: real time and real buttons in, frames and sound out.

mod clock;
#[cfg(has_gamepad)]
mod gamepad;
mod screen;
mod shutdown;
mod trace;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use sunstone_canvas::Canvas;
use sunstone_engine::panic_message;
use winit::dpi::PhysicalSize;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::monitor::MonitorHandle;
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::window::{Fullscreen, Window};

use self::clock::Clock;
use self::screen::{Frame, Screen};
pub use self::shutdown::exit_on_signals;
use self::trace::Trace;
use crate::client::Client;
use crate::controls::Button;
use crate::sound::{Speaker, Volumes};

/// How often a paused game checks whether a commit or a background read has finished.
const POLL: Duration = Duration::from_millis(50);
const SIZE: (u32, u32) = (Canvas::WIDTH.unsigned_abs(), Canvas::HEIGHT.unsigned_abs());

/// Plays until the window is closed. Whatever ends it, what was played is committed.
pub fn run(event_loop: EventLoop<()>, client: Client, trace: bool) -> Result<()> {
    let speaker = Speaker::open(client.app.title, client.app.sounds());
    let mut app = EventHandler {
        trace: trace.then(Trace::default),
        client,
        clock: Clock::default(),
        shown: None,
        canvas: Canvas::default(),
        speaker,
        #[cfg(has_gamepad)]
        gamepads: gamepad::Gamepads::open(),
        has_focus: false,
        scrolled: 0.0,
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
    canvas: Canvas,
    speaker: Speaker,
    #[cfg(has_gamepad)]
    gamepads: gamepad::Gamepads,
    has_focus: bool,
    /// Touchpad scrolling that does not yet add up to a whole row.
    scrolled: f64,
    outcome: Result<()>,
}

struct Shown {
    window: Arc<Window>,
    screen: Screen,
    title: String,
    /// The scale and fullscreen settings that were last applied to the window.
    shape: (u32, bool),
}

/// Returns the window's size. A scale of 0 picks one less than the largest that fits, to leave room for the desktop.
fn window_size(scale: u32, monitor: Option<MonitorHandle>) -> PhysicalSize<u32> {
    let most = monitor.map_or(3, |it| {
        (it.size().width / SIZE.0)
            .min(it.size().height / SIZE.1)
            .max(1)
    });
    let scale = match (scale, most) {
        (0, 1 | 2) => most,
        (0, _) => most - 1,
        _ => scale.min(most),
    };
    PhysicalSize::new(SIZE.0 * scale, SIZE.1 * scale)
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
        let (scale, fullscreen) = (self.client.settings.scale, self.client.settings.fullscreen);
        let monitor =
            (event_loop.primary_monitor()).or_else(|| event_loop.available_monitors().next());
        let attributes = Window::default_attributes()
            .with_title(self.client.app.title)
            .with_inner_size(window_size(scale, monitor))
            .with_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)))
            .with_min_inner_size(PhysicalSize::new(SIZE.0, SIZE.1));
        let window = Arc::new(
            event_loop
                .create_window(attributes)
                .context("cannot open a window")?,
        );
        let screen = Screen::new(&window, self.client.app.name)?;
        self.announce_screen(screen.name());
        self.shown = Some(Shown {
            window,
            screen,
            title: String::new(),
            shape: (scale, fullscreen),
        });
        Ok(())
    }

    fn announce_screen(&mut self, name: &'static str) {
        self.client.backend = name;
        if self.trace.is_some() {
            trace::say(format_args!("screen {name}"));
        }
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        let client = &mut self.client;
        match event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested => client.ask_to_quit()?,
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Resized(_) => {}
            // A window can be told that it lacks the focus before it has ever had it.
            WindowEvent::Focused(has_focus)
                if std::mem::replace(&mut self.has_focus, has_focus) != has_focus =>
            {
                client.set_focus(has_focus)?;
            }
            WindowEvent::ModifiersChanged(keys) => client.set_shifted(keys.state().shift_key()),
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } => self.key(&event)?,
            WindowEvent::MouseInput {
                state,
                button: button @ (MouseButton::Left | MouseButton::Right),
                ..
            } => {
                let button = if button == MouseButton::Left {
                    Button::LeftMouse
                } else {
                    Button::RightMouse
                };
                self.button(button, state.is_pressed())?;
            }
            WindowEvent::CursorMoved { position, .. } => {
                let size = self.shown.as_ref().map(|it| screen::inner_size(&it.window));
                let size = size.transpose()?;
                client.point(size.map(|size| screen::pixel_at(position, size)))?;
            }
            WindowEvent::CursorLeft { .. } => client.point(None)?,
            WindowEvent::MouseWheel { delta, .. } => {
                self.scrolled -= match delta {
                    MouseScrollDelta::LineDelta(_, rows) => rows.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / 40.0,
                };
                client.scroll(self.scrolled as i32)?;
                self.scrolled = self.scrolled.fract();
            }
            WindowEvent::DroppedFile(path) => client.drop_file(path)?,
            _ => return Ok(()),
        }
        // While ticks run, each one redraws, so a fast mouse must not add more frames.
        if !self.client.is_running() {
            self.request_redraw();
        }
        Ok(())
    }

    fn button(&mut self, button: Button, is_down: bool) -> Result<()> {
        match is_down {
            true => self.client.press(button, "", false),
            false => self.client.release(button),
        }
    }

    fn key(&mut self, event: &KeyEvent) -> Result<()> {
        let PhysicalKey::Code(code) = event.physical_key else {
            return Ok(());
        };
        if !event.state.is_pressed() {
            return self.client.release(Button::Key(code));
        }
        if let Some(letter) = event.key_without_modifiers().to_text() {
            self.client.settings.keys.learn(code, letter);
        }
        self.client.press(
            Button::Key(code),
            event.text.as_deref().unwrap_or_default(),
            event.repeat,
        )
    }

    /// Polls the gamepads. They cannot wake the event loop, so this returns how soon to poll again.
    #[cfg(has_gamepad)]
    fn poll_gamepads(&mut self) -> Result<Option<Duration>> {
        for (button, is_down) in self
            .gamepads
            .changes()
            .into_iter()
            .filter(|_| self.has_focus)
            .collect::<Vec<_>>()
        {
            self.button(Button::Pad(button), is_down)?;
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
        let title = self.client.window_title();
        if title != shown.title {
            shown.window.set_title(&title);
            shown.title = title;
        }
        let (scale, fullscreen) = (self.client.settings.scale, self.client.settings.fullscreen);
        if std::mem::replace(&mut shown.shape, (scale, fullscreen)) != (scale, fullscreen) {
            shown
                .window
                .set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
            if !fullscreen {
                _ = shown
                    .window
                    .request_inner_size(window_size(scale, shown.window.current_monitor()));
            }
        }
        self.client.draw(&mut self.canvas);
        let size = screen::inner_size(&shown.window)?;
        match shown.screen.present(&self.canvas, size)? {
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
        let mut has_changed = self.client.poll();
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
        let pauses = self
            .client
            .is_busy()
            .then_some(POLL)
            .into_iter()
            .chain(for_gamepads);
        let wake = pauses
            .map(|pause| now + pause)
            .chain(self.clock.next_tick())
            .min();
        Ok(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil))
    }

    /// Closes the save and stores the settings. It does not use the window, and can be repeated.
    fn close(&mut self) {
        let closed = self.client.close();
        if self.outcome.is_ok() {
            self.outcome = closed.context("the last moments of play could not be saved");
        }
    }
}
