//! A screen in a real window, whose surface goes stale or whose graphics device is destroyed.

use std::process::Command;

use pixels::Pixels;
use sunstone_canvas::Colour;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::x11::EventLoopBuilderExtX11;
use winit::window::WindowId;

use super::gpu::MOST_SKIPPED_FRAMES;
use super::*;

const SIZE: PhysicalSize<u32> = PhysicalSize::new(Canvas::WIDTH as u32, Canvas::HEIGHT as u32);
const IS_ON_XVFB: &str = "SUNSTONE_TEST_IS_ON_XVFB";

struct Fixture {
    screen: Screen,
    frames: u32,
}

impl Fixture {
    fn pixels(&self) -> &Pixels<'static> {
        match &self.screen.backend {
            Some(Backend::Gpu(gpu)) => &gpu.pixels,
            _ => panic!("pixels is not in use"),
        }
    }

    fn present(&mut self, size: PhysicalSize<u32>) -> Frame {
        self.screen
            .present(&Canvas::default(), size, Scaling::Fill)
            .unwrap()
    }

    fn lose_device(&mut self) {
        self.pixels().device().destroy();
        assert_eq!(self.present(SIZE), Frame::Restarted);
    }

    /// Presents a new colour, and waits until the X server has it in every pixel of the window.
    fn assert_draws_with(&mut self, name: &str) {
        self.frames += 1;
        let colour = 0x20_40_00 + self.frames;
        let mut canvas = Canvas::default();
        canvas.dim(Colour::hex(colour), 1.0);
        assert_eq!(
            self.screen.present(&canvas, SIZE, Scaling::Fill).unwrap(),
            Frame::Done
        );
        assert_eq!(self.screen.name(), name);
        // softbuffer leaves its request for the event loop to flush. Any round trip does so too.
        assert_eq!(self.screen.window.inner_size(), SIZE);
        let id = u64::from(self.screen.window.id()).to_string();
        loop {
            let mut xwd = Command::new("xwd");
            let dump = xwd.args(["-silent", "-id", &id]).output().unwrap().stdout;
            let mut shown = dump[dump.len() - canvas.rgba().len()..].chunks(4);
            if shown.all(|pixel| pixel[..3] == colour.to_le_bytes()[..3]) {
                return;
            }
        }
    }
}

struct Runner(fn(&mut Fixture));

impl ApplicationHandler for Runner {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let attributes = Window::default_attributes().with_inner_size(SIZE);
        let window = Arc::new(event_loop.create_window(attributes).unwrap());
        let mut fixture = Fixture {
            screen: Screen::new(&window, "sunstone").unwrap(),
            frames: 0,
        };
        fixture.assert_draws_with("pixels");
        self.0(&mut fixture);
        event_loop.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}

/// Runs the calling test again in a process of its own on a private Xvfb, because winit allows a
/// process one event loop and takes the display from the environment. A hang fails after a minute.
fn in_a_window(test: fn(&mut Fixture)) {
    if std::env::var_os(IS_ON_XVFB).is_some() {
        let event_loop = EventLoop::builder()
            .with_x11()
            .with_any_thread(true)
            .build();
        return event_loop.unwrap().run_app(&mut Runner(test)).unwrap();
    }
    let runtime_folder = tempfile::tempdir().unwrap();
    let output = Command::new("xvfb-run")
        .args(["--auto-servernum", "timeout", "60"])
        .arg(std::env::current_exe().unwrap())
        .args(["--ignored", "--nocapture", "--exact"])
        .arg(std::thread::current().name().unwrap())
        .env(IS_ON_XVFB, "1")
        .env("XDG_RUNTIME_DIR", runtime_folder.path())
        .output()
        .expect("xvfb-run is installed");
    let has_run = String::from_utf8_lossy(&output.stdout).contains(" 1 passed");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && has_run,
        "{}\n{errors}",
        output.status
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn a_frame_of_a_size_that_the_window_no_longer_has_is_skipped() {
    in_a_window(|it| {
        for step in 1..=2 * MOST_SKIPPED_FRAMES {
            let stale = PhysicalSize::new(SIZE.width + step, SIZE.height);
            assert_eq!(it.present(stale), Frame::Skipped);
        }
        it.assert_draws_with("pixels");
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_surface_that_stays_stale_is_started_again() {
    in_a_window(|it| {
        let stale = PhysicalSize::new(600, 300);
        for _ in 0..MOST_SKIPPED_FRAMES {
            assert_eq!(it.present(stale), Frame::Skipped);
        }
        assert_eq!(it.present(stale), Frame::Restarted);
        it.assert_draws_with("pixels");
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_lost_device_is_replaced_by_another_or_by_softbuffer_if_it_did_not_last() {
    in_a_window(|it| {
        it.lose_device();
        it.assert_draws_with("pixels");
        for _ in 0..TRIAL_FRAMES {
            assert_eq!(it.present(SIZE), Frame::Done);
        }
        it.lose_device();
        it.assert_draws_with("pixels");
        it.lose_device();
        it.assert_draws_with("softbuffer");
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_device_that_is_lost_in_the_middle_of_a_frame_is_replaced() {
    in_a_window(|it| {
        // This runs in the next frame's submission: after it is acquired, before it is presented.
        let device = it.pixels().device().clone();
        let queue = it.pixels().queue();
        queue.on_submitted_work_done(move || device.destroy());
        // wgpu reports a destroyed device only once its queue is empty, which can take a frame more.
        assert!((0..2).any(|_| it.present(SIZE) == Frame::Restarted));
        it.assert_draws_with("pixels");
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_window_that_is_too_large_for_the_device_falls_back_to_softbuffer() {
    in_a_window(|it| {
        let too_wide = it.pixels().device().limits().max_texture_dimension_2d + 1;
        let size = PhysicalSize::new(too_wide, SIZE.height);
        assert_eq!(it.present(size), Frame::Restarted);
        it.assert_draws_with("softbuffer");
    });
}
