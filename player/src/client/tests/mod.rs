//! The client, driven as a player drives it. With `SUNSTONE_PICTURES=FOLDER`, each screen that a test
//! looks at is written there.

mod cube;
mod formats;
mod menus;
mod playing;
mod replays;
mod reports;
mod saves;
mod settings;
mod viewer;
mod wilds;

use std::time::Duration;

use sunstone::Canvas;
use sunstone_core::mine::Mine;
use sunstone_core::mine::bot::Progress;
use sunstone_core::mine::input::Input;
use sunstone_core::mine::live::Live;
use sunstone_core::{Bot, Cause, Seed, Tick};
use sunstone_store::Session;
use tempfile::TempDir;
use winit::keyboard::KeyCode;

use super::Client;
use super::controls::Button;
use super::games::Hosted;
use super::play::Play;
use super::play::mine::Mining;
use super::presets::Presets;
use super::shelf::{Shelf, Slot};

struct Player {
    client: Client,
    home: TempDir,
}

fn start(home: &TempDir) -> Client {
    let shelf = Shelf::new(home.path().to_owned(), home.path().join("exports"));
    Client::new(home.path().join("settings.toml"), shelf, Presets::default())
}

/// Has a bot play up to the moment that it would send an input like `wanted`.
fn play_until(session: &mut Session<Mine>, wanted: impl Fn(&Input) -> bool) {
    let mut bot = Progress::default();
    loop {
        let turn = bot.turn(session.view());
        if turn.input.as_ref().is_some_and(&wanted) {
            return;
        }
        turn.input.map(|input| session.send(input).unwrap());
        session
            .advance_to(session.now().after(turn.wait_ticks))
            .unwrap();
        assert!(session.now() < Tick(12 * 216_000), "the bot never did that");
    }
}

impl Client {
    fn session(&self) -> Option<&Session<Mine>> {
        Some(&self.play()?.as_game::<Mining>()?.session)
    }
}

impl Player {
    fn mining(&mut self) -> &mut Mining {
        self.client.playing().unwrap().0.as_game_mut().unwrap()
    }

    /// Ends the game, but keeps its session.
    fn take_session(&mut self) -> Session<Mine> {
        let play: Box<dyn std::any::Any> = self.client.play.take().unwrap().0;
        play.downcast::<Mining>().unwrap().session
    }

    fn at_title() -> Self {
        let home = TempDir::new().unwrap();
        let client = start(&home);
        Self { client, home }
    }

    /// Quits, and starts the game again.
    fn restart(self) -> Self {
        let Self { mut client, home } = self;
        client.close().unwrap();
        let client = start(&home);
        Self { client, home }
    }

    fn with<G: Hosted>(session: Session<G>) -> Self {
        let mut player = Self::at_title();
        player
            .client
            .begin(G::play(session), Slot::at(player.home.path()));
        player
    }

    fn in_a_new_game() -> Self {
        Self::with(Session::<Mine>::in_memory(Seed(1), Default::default()).unwrap())
    }

    fn about_to(wanted: impl Fn(&Input) -> bool) -> Self {
        let mut session = Session::in_memory(Seed(2), Default::default()).unwrap();
        play_until(&mut session, wanted);
        Self::with(session)
    }

    fn page(&self) -> &'static str {
        self.client.page().0
    }

    fn now(&self) -> Tick {
        self.client.play().unwrap().log().now()
    }

    fn live(&self) -> &Live {
        self.client.session().unwrap().view().state.live()
    }

    fn hold(&mut self, key: KeyCode) -> &mut Self {
        self.client.press(Button::Key(key), "", false).unwrap();
        self
    }

    fn tap_button(&mut self, button: Button) -> &mut Self {
        self.client.press(button, "", false).unwrap();
        self.client.release(button).unwrap();
        self
    }

    fn tap(&mut self, keys: &[KeyCode]) -> &mut Self {
        keys.iter()
            .for_each(|&key| _ = self.tap_button(Button::Key(key)));
        self
    }

    fn type_in(&mut self, text: &str) -> &mut Self {
        self.client
            .press(Button::Key(KeyCode::KeyW), text, false)
            .unwrap();
        self
    }

    /// Gives the game that many chances to tick.
    fn wait(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.client.poll();
            if self.client.is_running() {
                self.client.tick().unwrap();
            }
        }
        self
    }

    /// The same, with time for the disk to keep up.
    fn play_for(&mut self, ticks: u32) -> &mut Self {
        for chunk in (0..ticks).step_by(200) {
            self.wait((ticks - chunk).min(200));
            self.client
                .playing()
                .unwrap()
                .0
                .parts_mut()
                .0
                .flush()
                .unwrap();
        }
        self
    }

    /// Until saving and reading are done.
    fn settle(&mut self) -> &mut Self {
        while (self.client.poll(), self.client.is_busy()).1 {
            std::thread::sleep(Duration::from_millis(2));
        }
        self
    }

    fn labels(&mut self) -> Vec<String> {
        self.settle()
            .client
            .page()
            .1
            .iter()
            .map(|it| it.0.clone())
            .collect()
    }

    #[track_caller]
    fn point_at(&mut self, label: &str) -> &mut Self {
        let targets = self.settle().client.page().1;
        let found = targets.iter().find(|it| it.0 == label);
        let (_, area) = found.unwrap_or_else(|| panic!("there is no {label:?} among {targets:?}"));
        let middle = area.middle();
        self.client.point(Some(middle)).unwrap();
        self
    }

    #[track_caller]
    fn click(&mut self, label: &str) -> &mut Self {
        self.point_at(label).tap_button(Button::LeftMouse)
    }

    fn picture(&mut self) -> Canvas {
        let mut canvas = Canvas::default();
        self.client.draw(&mut canvas);
        canvas
    }

    fn look(&mut self, name: &str) -> &mut Self {
        let canvas = self.picture();
        assert!(
            canvas.rgba().chunks(4).all(|pixel| pixel[3] == 255),
            "{name}"
        );
        if let Some(folder) = std::env::var_os("SUNSTONE_PICTURES") {
            let path = std::path::Path::new(&folder).join(format!("{name}.png"));
            std::fs::write(path, canvas.to_png().unwrap()).unwrap();
        }
        self
    }

    /// The words of the dialog that is shown.
    fn told(&mut self) -> &str {
        while self.page() == "importing" {
            self.settle();
        }
        match self.client.screens.last() {
            Some((super::Screen::Dialog(dialog), _)) => &dialog.words,
            _ => panic!("there is no dialog on {}", self.page()),
        }
    }

    /// All that has been played so far.
    fn log(&mut self) -> sunstone_store::Archive {
        self.client
            .playing()
            .unwrap()
            .0
            .parts_mut()
            .0
            .archive()
            .unwrap()
    }

    /// The files among the exports, by name.
    fn exports(&self) -> Vec<std::path::PathBuf> {
        let mut found = self.client.shelf.bundles();
        found.sort();
        found
    }

    /// Ends the game, and lists its inputs with their ticks.
    fn inputs(&mut self) -> Vec<(u64, Input)> {
        let log = self.take_session().into_archive().unwrap();
        let steps = log
            .replay::<Mine>()
            .unwrap()
            .steps()
            .map(|entry| entry.unwrap().step);
        let input = |step: sunstone_core::Step<Mine>| match step.cause {
            Cause::Input(input) => Some((step.tick.0, input)),
            _ => None,
        };
        steps.filter_map(input).collect()
    }
}
