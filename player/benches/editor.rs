//! How soon the balance editor answers a drag, beside a frame of the game in the same run.

use std::any::Any;
use std::time::{Duration, Instant};

use sunstone_app::client::Client;
use sunstone_app::controls::Button;
use sunstone_app::save_library::SaveLibrary;
use sunstone_app::{KeyCode, Result};
use sunstone_canvas::Canvas;
use sunstone_editor::{BalanceEditor, position_of};
use sunstone_engine::Hundredths;
use sunstone_mine::values::place::Depth;

fn editor(client: &Client) -> &BalanceEditor {
    let editor: &dyn Any = client.editor.as_deref().expect("it is open");
    editor.downcast_ref().expect("it is the mine's")
}

/// Returns the median and the 99th percentile, in milliseconds.
fn percentiles(mut times: Vec<Duration>) -> [f64; 2] {
    times.sort();
    [50, 99].map(|it| times[times.len() * it / 100].as_secs_f64() * 1e3)
}

fn main() -> Result<()> {
    let (app, home) = (Box::leak(Box::new(sunstone::app())), tempfile::tempdir()?);
    let library = SaveLibrary::new(app, home.path().to_owned(), home.path().to_owned());
    let mut client = Client::new(
        home.path().join("settings.toml"),
        library,
        Default::default(),
    );
    client.open_editor(&home.path().join("tuning.toml"))?;
    let (mut canvas, mut redraws, mut floors, mut frames) =
        (Canvas::default(), Vec::new(), Vec::new(), Vec::new());
    for (step, depth) in (2..=200)
        .chain((2..200).rev())
        .filter_map(Depth::new)
        .enumerate()
    {
        let started = Instant::now();
        client.point(Some(position_of(editor(&client), depth, Hundredths(7_000))))?;
        if step == 0 {
            client.press(Button::LeftMouse, "", false)?;
        }
        client.poll()?;
        client.draw(&mut canvas);
        redraws.push(started.elapsed());
        while editor(&client).floor().is_none() {
            std::thread::sleep(client.next_editor_poll().unwrap_or_default());
            client.poll()?;
        }
        client.draw(&mut canvas);
        floors.push(started.elapsed());
    }
    client.release(Button::LeftMouse)?;
    client.press(Button::Key(KeyCode::KeyP), "p", false)?;
    for _ in 0..400 {
        let started = Instant::now();
        client.tick()?;
        client.draw(&mut canvas);
        frames.push(started.elapsed());
    }
    let frame = percentiles(frames)[0];
    println!("A frame of the game, which has a quarter of the pixels: {frame:.1} ms");
    for (what, times) in [
        ("A drag is redrawn", redraws),
        ("The floor follows", floors),
    ] {
        let [median, p99] = percentiles(times);
        println!(
            "{what} in {median:.1} ms ({:.1} times that), and at p99 in {p99:.1} ms",
            median / frame
        );
    }
    Ok(())
}
