//! The open window: its title, icon, shape and input method, and the picture in it.

use std::sync::Arc;

use anyhow::{Context, Result};
use sunstone_canvas::scaling::{Placement, Scaling};
use sunstone_canvas::{Canvas, Rect};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Icon, Window};

use super::screen::{self, Frame, Screen};
use super::shape::Shape;
use crate::client::Client;
use crate::desktop::system::SystemDesktop;

pub struct Shown {
    pub window: Arc<Window>,
    pub screen: Screen,
    pub shape: Shape,
    pub desktop: Arc<SystemDesktop>,
    canvas: Canvas,
    title: String,
    /// Where the input method was last told that the caret is.
    caret: Option<Rect>,
}

/// The editor's picture can be larger than the window, so it is always made to fit.
fn scaling(client: &Client) -> Scaling {
    if client.shows_editor() {
        Scaling::Fill
    } else {
        client.settings.scaling
    }
}

impl Shown {
    pub fn open(event_loop: &ActiveEventLoop, client: &Client) -> Result<Self> {
        let monitor =
            (event_loop.primary_monitor()).or_else(|| event_loop.available_monitors().next());
        let (app, shape) = (client.app, Shape::load(client, monitor));
        let icon = Icon::from_rgba(app.draw_icon(4).rgba().to_vec(), 64, 64)?;
        let attributes = shape
            .attributes()
            .with_title(app.title)
            .with_window_icon(Some(icon));
        // A desktop finds the window's entry by this name. It is X11's class and Wayland's app id.
        #[cfg(all(unix, not(target_os = "macos")))]
        let attributes =
            winit::platform::x11::WindowAttributesExtX11::with_name(attributes, app.name, app.name);
        let window = Arc::new(
            event_loop
                .create_window(attributes)
                .context("cannot open a window")?,
        );
        Ok(Self {
            screen: Screen::new(&window, app.name)?,
            desktop: Arc::new(SystemDesktop::new(&window)),
            window,
            shape,
            canvas: Canvas::default(),
            title: String::new(),
            caret: None,
        })
    }

    /// Returns where the picture lies in the window now.
    pub fn placement(&self, client: &Client) -> Result<Placement> {
        let size = screen::inner_size(&self.window)?;
        Ok(Placement::of(
            self.canvas.size(),
            size.into(),
            scaling(client),
        ))
    }

    pub fn redraw(&mut self, client: &mut Client) -> Result<Frame> {
        let title = client.window_title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        self.shape.follow(&client.settings, &self.window);
        client.draw(&mut self.canvas);
        self.follow_caret(client)?;
        let size = screen::inner_size(&self.window)?;
        self.screen.present(&self.canvas, size, scaling(client))
    }

    /// An input method is allowed only while a field has the focus, since it would swallow the keys of the game.
    fn follow_caret(&mut self, client: &mut Client) -> Result<()> {
        let caret = client.caret_area();
        if std::mem::take(&mut client.must_reset_input_method) {
            self.window.set_ime_allowed(false);
            self.caret = None;
        }
        let before = std::mem::replace(&mut self.caret, caret);
        if before.is_some() != caret.is_some() {
            self.window.set_ime_allowed(caret.is_some());
        }
        if let Some(caret) = caret.filter(|_| before != caret) {
            let placement = self.placement(client)?;
            let position =
                PhysicalPosition::<f64>::from(placement.position_of((caret.x, caret.bottom())));
            self.window
                .set_ime_cursor_area(position, PhysicalSize::new(1, 1));
        }
        Ok(())
    }
}
