//! The window's size and fullscreen, and the size that it had last time. That belongs to this machine, so it is kept with the
//! saves and not with the settings.

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use sunstone_canvas::Canvas;
use sunstone_engine::{parse_toml, read_text};
use winit::dpi::PhysicalSize;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window, WindowAttributes};

use crate::client::Client;
use crate::replace_file::replace_file;
use crate::settings::Settings;

/// For this long after the game has toggled fullscreen, a new size may be late news of that or of the toggle before.
const LATE_NEWS: Duration = Duration::from_secs(2);
const PICTURE: PhysicalSize<u32> =
    PhysicalSize::new(Canvas::WIDTH.unsigned_abs(), Canvas::HEIGHT.unsigned_abs());

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Size {
    /// The setting that the window was resized from. Once that changes, the size is forgotten.
    scale: u32,
    width: u32,
    height: u32,
    maximized: bool,
}

impl Size {
    /// A scale of 0 picks one less than the largest that fits, to leave room for the desktop. `least` is the scale that the
    /// picture needs.
    fn usual((scale, least): (u32, u32), monitor: Option<&MonitorHandle>) -> Self {
        let most = monitor.map_or(3, |it| {
            (it.size().width / PICTURE.width)
                .min(it.size().height / PICTURE.height)
                .max(1)
        });
        let times = match (scale, most) {
            (0, 1 | 2) => most,
            (0, _) => most - 1,
            _ => scale,
        }
        .max(least)
        .min(most);
        Self {
            scale,
            width: PICTURE.width * times,
            height: PICTURE.height * times,
            maximized: false,
        }
    }

    fn physical(self) -> PhysicalSize<u32> {
        PhysicalSize::new(self.width, self.height)
    }
}

pub struct Shape {
    file: PathBuf,
    least_scale: u32,
    /// Its size when it is neither fullscreen nor maximised.
    size: Size,
    stored: Size,
    is_fullscreen: bool,
    toggled: Instant,
    /// The last size that came too soon after a toggle to be trusted.
    unsettled: Option<PhysicalSize<u32>>,
    monitor_size: Option<PhysicalSize<u32>>,
}

impl Shape {
    /// A remembered size that is unreadable, or does not fit this monitor, is passed over.
    pub fn load(client: &Client, monitor: Option<MonitorHandle>) -> Self {
        let (settings, least_scale) = (
            &client.settings,
            client
                .picture_size()
                .0
                .unsigned_abs()
                .div_ceil(PICTURE.width),
        );
        let name = if client.shows_editor() {
            "editor-window.toml"
        } else {
            "window.toml"
        };
        let (file, monitor_size) = (
            client.library.data.join(name),
            monitor.as_ref().map(MonitorHandle::size),
        );
        let most = monitor_size.unwrap_or(PhysicalSize::new(8192, 8192));
        let text = File::open(&file).and_then(read_text).unwrap_or_default();
        let remembered = parse_toml(&text, "").ok().filter(|it: &Size| {
            it.scale == settings.scale
                && (PICTURE.width..=most.width).contains(&it.width)
                && (PICTURE.height..=most.height).contains(&it.height)
        });
        let size =
            remembered.unwrap_or(Size::usual((settings.scale, least_scale), monitor.as_ref()));
        Self {
            file,
            least_scale,
            size,
            stored: size,
            is_fullscreen: settings.fullscreen,
            toggled: Instant::now(),
            unsettled: None,
            monitor_size,
        }
    }

    pub fn attributes(&self) -> WindowAttributes {
        Window::default_attributes()
            .with_inner_size(self.size.physical())
            .with_maximized(self.size.maximized)
            .with_fullscreen(self.is_fullscreen.then_some(Fullscreen::Borderless(None)))
            .with_min_inner_size(PICTURE)
    }

    /// Applies any change in the settings.
    pub fn follow(&mut self, settings: &Settings, window: &Window) {
        if std::mem::replace(&mut self.is_fullscreen, settings.fullscreen) != settings.fullscreen {
            (self.toggled, self.unsettled) = (Instant::now(), None);
            self.monitor_size = window.current_monitor().map(|it| it.size());
            window.set_fullscreen(self.is_fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        if !self.is_fullscreen && self.size.scale != settings.scale {
            self.size = Size::usual(
                (settings.scale, self.least_scale),
                window.current_monitor().as_ref(),
            );
            window.set_maximized(false);
            _ = window.request_inner_size(self.size.physical());
        }
    }

    /// Returns whether it is fullscreen now, if the window manager has just changed that by itself.
    pub fn note_resize(&mut self, size: PhysicalSize<u32>, window: &Window) -> Option<bool> {
        let is_settled = self.toggled.elapsed() > LATE_NEWS;
        self.unsettled = (!is_settled).then_some(size);
        if self.is_fullscreen {
            return (is_settled && size == self.size.physical() && Some(size) != self.monitor_size)
                .then_some(false);
        }
        let is_maximized = window.is_maximized();
        if Some(size) == self.monitor_size {
            return (is_settled && !is_maximized && size != self.size.physical()).then_some(true);
        }
        self.size.maximized = is_maximized;
        if !is_maximized && size.width > 0 && size.height > 0 {
            (self.size.width, self.size.height) = size.into();
        }
        None
    }

    pub fn time_to_settle(&self) -> Option<Duration> {
        self.unsettled
            .map(|_| LATE_NEWS.saturating_sub(self.toggled.elapsed()))
    }

    /// Looks again at a size that came soon after a toggle, once no more news of that can come.
    pub fn settle(&mut self, window: &Window) -> Option<bool> {
        let size = self
            .unsettled
            .filter(|_| self.toggled.elapsed() > LATE_NEWS)?;
        self.note_resize(size, window)
    }

    pub fn store(&mut self) -> anyhow::Result<()> {
        if std::mem::replace(&mut self.stored, self.size) != self.size {
            replace_file(&self.file, toml::to_string(&self.size)?)?;
        }
        Ok(())
    }
}
