//! The window and its event loop: real time and real keys in, frames out.

mod clock;
mod keys;
mod menu;
mod overlay;
pub mod play;
mod screen;
mod trace;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sunstone::mine::place_name;
use sunstone::{Canvas, Draw};
use sunstone_core::mine::Mine;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{Window, WindowId};

use self::clock::Clock;
use self::keys::Button;
use self::play::Play;
use self::screen::Screen;
use self::trace::Trace;

/// How often a game that is standing still looks to see whether its last commit is done.
const SAVE_POLL: Duration = Duration::from_millis(100);

/// Plays until the window is closed. Whatever ends it, what was played is committed.
pub fn run(event_loop: EventLoop<()>, play: Play, trace: bool) -> Result<()> {
    let mut app = App {
        trace: trace.then(|| Trace::begin(&play.session)),
        play,
        clock: Clock::default(),
        shown: None,
        canvas: Canvas::default(),
        cache: Default::default(),
        has_focus: false,
        outcome: Ok(()),
    };
    let ran = event_loop.run_app(&mut app).context("the window failed");
    let closed = app
        .play
        .session
        .close()
        .context("the last moments of play could not be saved");
    app.outcome.and(ran).and(closed.map(drop))
}

struct App {
    play: Play,
    clock: Clock,
    trace: Option<Trace>,
    shown: Option<Shown>,
    canvas: Canvas,
    cache: <Mine as Draw>::Cache,
    has_focus: bool,
    outcome: Result<()>,
}

struct Shown {
    window: Arc<Window>,
    screen: Screen,
    title: String,
}

impl App {
    fn finish_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if self.outcome.is_ok() {
            self.outcome = outcome;
        }
        if self.outcome.is_err() || self.play.wants_to_quit() {
            event_loop.exit();
        }
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let (width, height) = (Canvas::WIDTH.unsigned_abs(), Canvas::HEIGHT.unsigned_abs());
        let monitor = event_loop
            .primary_monitor()
            .or_else(|| event_loop.available_monitors().next());
        let fitting = |size: PhysicalSize<u32>| (size.width / width).min(size.height / height);
        // One step less than fills the monitor, which leaves room for the desktop around it.
        let scale = monitor.map_or(2, |monitor| match fitting(monitor.size()) {
            0 | 1 => 1,
            most => (most - 1).max(2),
        });
        let attributes = Window::default_attributes()
            .with_title("Sunstone")
            .with_inner_size(PhysicalSize::new(width * scale, height * scale))
            .with_min_inner_size(PhysicalSize::new(width, height));
        let window = Arc::new(
            event_loop
                .create_window(attributes)
                .context("cannot open a window")?,
        );
        let screen = Screen::new(&window)?;
        if let Some(trace) = &self.trace {
            trace.screen(screen.name());
        }
        self.shown = Some(Shown {
            window,
            screen,
            title: String::new(),
        });
        Ok(())
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Resized(_) => {}
            WindowEvent::Focused(has_focus) => {
                if std::mem::replace(&mut self.has_focus, has_focus) && !has_focus {
                    self.play.lose_focus()?;
                }
            }
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } if !event.repeat => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    self.play
                        .button(Button::Key(code), event.state.is_pressed())?;
                }
            }
            WindowEvent::MouseInput {
                state,
                button: MouseButton::Left,
                ..
            } => {
                self.play.button(Button::Mouse, state.is_pressed())?;
            }
            _ => return Ok(()),
        }
        self.request_redraw();
        Ok(())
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
        let session = &self.play.session;
        let place = session.view().state.live().place;
        let title = format!("Sunstone - {place}, {}", place_name(place));
        if title != shown.title {
            shown.window.set_title(&title);
            shown.title = title;
        }
        Mine::draw(
            session.view(),
            session.recent(),
            &mut self.cache,
            &mut self.canvas,
        );
        overlay::draw(&self.play, &mut self.canvas);
        shown
            .screen
            .present(&self.canvas, shown.window.inner_size())
    }

    /// Runs the ticks that are due, and says when to wake next.
    fn keep_time(&mut self) -> Result<ControlFlow> {
        let now = Instant::now();
        let mut has_changed = self.play.check_saving();
        if self.play.is_running() {
            for _ in 0..self.clock.ticks_due(now) {
                self.play.tick()?;
                has_changed = true;
            }
        } else {
            self.clock.stop();
        }
        if let Some(trace) = &mut self.trace {
            trace.update(&self.play.session);
        }
        if has_changed {
            self.request_redraw();
        }
        let wake = self
            .clock
            .next_tick()
            .or((!self.play.is_saved()).then(|| now + SAVE_POLL));
        Ok(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil))
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.shown.is_none() {
            let outcome = self.open_window(event_loop);
            self.finish_on_error(event_loop, outcome);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.handle(event_loop, event);
        self.finish_on_error(event_loop, outcome);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if !event_loop.exiting() {
            let outcome = self
                .keep_time()
                .map(|flow| event_loop.set_control_flow(flow));
            self.finish_on_error(event_loop, outcome);
        }
    }

    /// The surface must go while the connection to the display is still there.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.shown = None;
    }
}
