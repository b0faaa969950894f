//! Draws with the `pixels` crate, and turns its endless retries and wgpu's panics into `Result`s.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow, bail, ensure};
use pixels::wgpu::PollType;
use pixels::{Pixels, ScalingMode, SurfaceTexture};
use sunstone_canvas::Canvas;
use sunstone_canvas::scaling::Placement;
use sunstone_engine::panic_message;
use winit::dpi::PhysicalSize;
use winit::window::Window;

use super::Frame;

/// A surface that skips more frames than this in a row, at one size, is lost and not just stale.
pub const MOST_SKIPPED_FRAMES: u32 = 30;

pub struct Gpu {
    pub(super) pixels: Pixels<'static>,
    /// The last frame's surface size and picture size, and whether its scale was whole.
    shape: Option<(PhysicalSize<u32>, (i32, i32), bool)>,
    skipped_frames: u32,
    /// Why the device was lost, once it is.
    loss: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Returns `None` if no adapter can draw in this window.
    pub fn new(window: &Arc<Window>, size: PhysicalSize<u32>) -> Option<Self> {
        let surface =
            SurfaceTexture::new(size.width.max(1), size.height.max(1), Arc::clone(window));
        let start = || Pixels::new(Canvas::WIDTH as u32, Canvas::HEIGHT as u32, surface);
        let pixels = catch_unwind(AssertUnwindSafe(start)).ok()?.ok()?;
        let loss = Arc::new(OnceLock::new());
        let reported = Arc::clone(&loss);
        pixels
            .device()
            .set_device_lost_callback(move |reason, message| {
                _ = reported.set(format!("{reason:?} {message}").trim_end().to_owned());
            });
        Some(Self {
            pixels,
            shape: None,
            skipped_frames: 0,
            loss,
        })
    }

    /// After an error, this device and its surface are unusable.
    pub fn present(
        &mut self,
        canvas: &Canvas,
        size: PhysicalSize<u32>,
        placement: Placement,
    ) -> Result<Frame> {
        // wgpu panics on most errors.
        let outcome = catch_unwind(AssertUnwindSafe(|| self.draw(canvas, size, placement)))
            .unwrap_or_else(|panic| Err(anyhow!(panic_message(panic.as_ref()))));
        if let Some(reason) = self.loss.get() {
            bail!("it was lost: {reason}");
        }
        outcome
    }

    fn draw(
        &mut self,
        canvas: &Canvas,
        size: PhysicalSize<u32>,
        placement: Placement,
    ) -> Result<Frame> {
        // pixels works out where the picture lies only when the surface is resized.
        let shape = (size, canvas.size(), placement.scale.fract() == 0.0);
        if self.shape.replace(shape) != Some(shape) {
            self.skipped_frames = 0;
            let (width, height) = canvas.size();
            if self.pixels.frame().len() != canvas.rgba().len() {
                self.pixels
                    .resize_buffer(width.unsigned_abs(), height.unsigned_abs())?;
            }
            self.pixels.set_scaling_mode(if shape.2 {
                ScalingMode::PixelPerfect
            } else {
                ScalingMode::Fill
            });
            self.pixels.resize_surface(size.width, size.height)?;
        }
        self.pixels.frame_mut().copy_from_slice(canvas.rgba());
        let frame = render_without_retrying(&self.pixels);
        // This runs wgpu's callbacks, which would pile up while a hidden window submits nothing.
        self.pixels.device().poll(PollType::Poll)?;
        let frame = frame?;
        self.skipped_frames = match frame {
            Frame::Skipped => self.skipped_frames + 1,
            _ => 0,
        };
        ensure!(
            self.skipped_frames <= MOST_SKIPPED_FRAMES,
            "its surface gives no frames"
        );
        Ok(frame)
    }
}

/// `Pixels::render`, but it skips the frame where that would retry.
///
/// While the surface is suboptimal, outdated or lost, pixels configures it again at the size that
/// it was last given and retries, without limit. So it never returns if the window has changed size
/// since. Its surface is private, so the frame cannot be acquired here instead.
///
/// The one way into that loop is that configuring waits for the queue and then, with no lock held,
/// runs the queue's callbacks on this thread. A callback that runs before there is a frame is
/// therefore inside a retry, and it unwinds out of it. `resume_unwind` calls no panic hook.
fn render_without_retrying(pixels: &Pixels<'_>) -> Result<Frame> {
    struct Retry;

    let is_acquiring = Arc::new(AtomicBool::new(true));
    let is_in_a_retry = Arc::clone(&is_acquiring);
    pixels.queue().on_submitted_work_done(move || {
        if is_in_a_retry.load(Ordering::Relaxed) {
            resume_unwind(Box::new(Retry));
        }
    });
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        pixels.render_with(|encoder, target, context| {
            is_acquiring.store(false, Ordering::Relaxed);
            context.scaling_renderer.render(encoder, target);
            Ok(())
        })
    }));
    is_acquiring.store(false, Ordering::Relaxed);
    match outcome {
        Ok(rendered) => Ok(rendered.map(|()| Frame::Done)?),
        Err(payload) if payload.is::<Retry>() => Ok(Frame::Skipped),
        Err(panic) => resume_unwind(panic),
    }
}
