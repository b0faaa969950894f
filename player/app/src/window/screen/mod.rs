//! Shows a canvas in the window: with the `pixels` crate if there is a graphics adapter, and with `softbuffer` if there
//! is none or it keeps failing.

mod gpu;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::io::Write;
use std::num::NonZeroU32;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use sunstone_canvas::Canvas;
use sunstone_canvas::scaling::{Placement, Scaling};
use winit::dpi::PhysicalSize;
use winit::window::Window;

use self::gpu::Gpu;

/// If pixels is started again and fails within this many frames, softbuffer takes over.
const TRIAL_FRAMES: u32 = 120;

pub struct Screen {
    /// The program's name, for messages.
    program: &'static str,
    window: Arc<Window>,
    /// `None` only if no backend could be started after a failure.
    backend: Option<Backend>,
    trial_frames_left: u32,
}

enum Backend {
    Gpu(Box<Gpu>),
    Soft(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

/// The result of presenting a frame.
#[derive(Debug, PartialEq)]
pub enum Frame {
    /// It was presented, or the window is hidden and needs none.
    Done,
    /// The surface did not match the window. Draw again.
    Skipped,
    /// The graphics device failed, and there is a new backend. Draw again.
    Restarted,
}

impl Screen {
    pub fn new(window: &Arc<Window>, program: &'static str) -> Result<Self> {
        Ok(Self {
            program,
            window: Arc::clone(window),
            backend: Some(Backend::best(window, inner_size(window)?)?),
            trial_frames_left: 0,
        })
    }

    pub fn name(&self) -> &'static str {
        match self.backend {
            Some(Backend::Gpu(_)) => "pixels",
            Some(Backend::Soft(_)) => "softbuffer",
            None => "none",
        }
    }

    /// Makes one attempt to show the canvas. The window may have changed since `size` was read.
    pub fn present(
        &mut self,
        canvas: &Canvas,
        size: PhysicalSize<u32>,
        scaling: Scaling,
    ) -> Result<Frame> {
        let (Some(width), Some(height)) =
            (NonZeroU32::new(size.width), NonZeroU32::new(size.height))
        else {
            // The window is minimised.
            return Ok(Frame::Done);
        };
        let placement = Placement::of(canvas.size(), size.into(), scaling);
        match &mut self.backend {
            Some(Backend::Gpu(gpu)) => match gpu.present(canvas, size, placement) {
                Ok(Frame::Done) => {
                    self.trial_frames_left = self.trial_frames_left.saturating_sub(1);
                    Ok(Frame::Done)
                }
                Ok(frame) => Ok(frame),
                Err(failure) => self.restart(size, &failure).map(|()| Frame::Restarted),
            },
            Some(Backend::Soft(surface)) => {
                surface.resize(width, height).map_err(cannot_draw)?;
                let mut buffer = surface.buffer_mut().map_err(cannot_draw)?;
                placement.enlarge(canvas, &mut buffer, size.width as usize);
                buffer.present().map_err(cannot_draw)?;
                Ok(Frame::Done)
            }
            None => Err(cannot_draw("it has no surface")),
        }
    }

    fn restart(&mut self, size: PhysicalSize<u32>, failure: &anyhow::Error) -> Result<()> {
        // A window can have only one swapchain, so the old one goes first.
        self.release();
        // A surface also fails when its window is gone, and then no other can be made.
        inner_size(&self.window)?;
        self.backend = Some(match self.trial_frames_left {
            0 => Backend::best(&self.window, size)?,
            _ => Backend::soft(&self.window)?,
        });
        self.trial_frames_left = TRIAL_FRAMES;
        _ = writeln!(
            std::io::stderr(),
            "{}: the graphics device failed ({failure:#}), so drawing starts again with {}",
            self.program,
            self.name()
        );
        Ok(())
    }

    /// Drops the backend, catching the panic that wgpu raises if the device was lost in the middle of a frame.
    fn release(&mut self) {
        let backend = self.backend.take();
        _ = catch_unwind(AssertUnwindSafe(|| drop(backend)));
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.release();
    }
}

impl Backend {
    fn best(window: &Arc<Window>, size: PhysicalSize<u32>) -> Result<Self> {
        match Gpu::new(window, size) {
            Some(gpu) => Ok(Self::Gpu(Box::new(gpu))),
            None => Self::soft(window),
        }
    }

    fn soft(window: &Arc<Window>) -> Result<Self> {
        let context = softbuffer::Context::new(Arc::clone(window)).map_err(cannot_draw)?;
        let surface = softbuffer::Surface::new(&context, Arc::clone(window));
        surface.map(Self::Soft).map_err(cannot_draw)
    }
}

/// Returns the window's inner size. winit panics if the X server has gone, so that becomes an error
/// and not a bug report.
pub fn inner_size(window: &Window) -> Result<PhysicalSize<u32>> {
    catch_unwind(AssertUnwindSafe(|| window.inner_size()))
        .map_err(|_| anyhow!("the window or its display has gone"))
}

fn cannot_draw(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("cannot draw in the window: {error}")
}
