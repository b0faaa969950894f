//! The client, driven as a player drives it. With `SUNSTONE_PICTURES=FOLDER`, each screen that a test
//! looks at is written there.

mod browser;
mod console;
mod cube;
mod desktop;
mod editor;
mod editor_files;
mod files;
mod formats;
mod fragile;
mod gamepad;
mod grants;
mod journal;
mod keys;
mod menus;
mod playing;
mod replays;
mod reports;
mod saves;
mod settings;
mod sound;
#[path = "../../../replay/tests/cli/ssh_keys.rs"]
mod ssh_keys;
mod syncing;
mod tasks;
mod typing;
mod viewer;
mod viewer_panels;
mod wilds;

use std::any::Any;
use std::sync::LazyLock;
use std::time::Duration;

use sunstone_app::KeyCode;
use sunstone_app::client::Client;
use sunstone_app::client::presets::Presets;
use sunstone_app::controls::{Button, Modifiers};
use sunstone_app::open_game::OpenGame;
use sunstone_app::save_library::{SaveLibrary, Slot};
use sunstone_app::{App, Controller, Play};
use sunstone_canvas::Canvas;
use sunstone_engine::{Bot, Cause, Game, Seed, Tick, parse_toml};
use sunstone_mine::Mine;
use sunstone_mine::bots::Progress;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::live::Live;
use sunstone_mine::systems::setup::Setup;
use sunstone_mine_client::play::MineController;
use sunstone_mine_client::play::menu::Page;
use sunstone_store::Session;
use tempfile::TempDir;

use crate::rehearsal::Rehearsal;

struct Player {
    client: Client,
    home: TempDir,
}

static APP: LazyLock<App> = LazyLock::new(sunstone::app);

fn start(app: &'static App, home: &TempDir) -> Client {
    let library = SaveLibrary::new(app, home.path().to_owned(), home.path().join("exports"));
    Client::new(
        home.path().join("settings.toml"),
        library,
        Presets::default(),
    )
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

impl Player {
    fn game(&mut self) -> &mut OpenGame {
        self.client.play.as_mut().unwrap()
    }

    fn session<G: Game>(&self) -> &Session<G> {
        let session: &dyn Any = &*self.client.play.as_ref().unwrap().session;
        session.downcast_ref().unwrap()
    }

    /// Lends the mine's controller, as the client does to let it act.
    fn mining<T>(&mut self, act: impl FnOnce(&mut MineController, &mut Play<'_, Mine>) -> T) -> T {
        let (game, input) = self.client.playing().unwrap();
        let (controller, mut play) = game.control(input);
        let controller: &mut dyn Any = controller;
        act(
            controller.downcast_mut().unwrap(),
            &mut play.typed::<MineController>(),
        )
    }

    /// Sends an input and lets time pass, whatever buttons are held.
    fn send_and_wait(&mut self, input: Option<Input>, ticks: u32) {
        self.mining(|controller, play| {
            input.map(|input| controller.send(play, input).unwrap());
            (0..ticks).for_each(|_| controller.advance(play).unwrap());
        });
    }

    /// The menu of the mine that is shown.
    fn menu(&mut self) -> Page {
        assert_eq!((self.page(), self.client.screens.len()), ("menu", 1));
        self.mining(|controller, _| controller.page.unwrap())
    }

    /// Ends the game, but keeps its session.
    fn take_session(&mut self) -> Session<Mine> {
        let session: Box<dyn Any> = self.client.play.take().unwrap().session;
        *session.downcast().unwrap()
    }

    fn at_title() -> Self {
        Self::at_title_of(&APP)
    }

    fn at_title_of(app: &'static App) -> Self {
        let home = TempDir::new().unwrap();
        let client = start(app, &home);
        Self { client, home }
    }

    /// Quits, and starts the game again.
    fn restart(self) -> Self {
        let Self { mut client, home } = self;
        client.close().unwrap();
        let client = start(client.app, &home);
        Self { client, home }
    }

    fn with<G: Game>(session: Session<G>) -> Self {
        let mut player = Self::at_title();
        player.begin(session);
        player
    }

    fn begin<G: Game>(&mut self, session: Session<G>) {
        let game = self.client.app.named(G::NAME).unwrap();
        self.client
            .begin(OpenGame::new(game, Box::new(session), Slot::at(self.home.path())).unwrap());
    }

    fn in_a_new_game() -> Self {
        Self::with(Session::<Mine>::in_memory(Seed(1), Default::default()).unwrap())
    }

    fn arranged(setup: &str, tuning: &str) -> Self {
        let setup: Setup = parse_toml(setup, "").unwrap();
        let state = setup.arrange(Seed(1), tuning.parse().unwrap()).unwrap();
        Self::with(Session::from_state(state, Tick(0)).unwrap())
    }

    fn taking_over(rehearsal: &Rehearsal) -> Self {
        let view = rehearsal.view();
        Self::with(Session::from_state(view.state.clone(), view.now).unwrap())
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
        self.client.play.as_ref().unwrap().session.now()
    }

    fn live(&self) -> &Live {
        self.session::<Mine>().view().state.live()
    }

    fn hold(&mut self, key: KeyCode) -> &mut Self {
        self.client.press(Button::Key(key), "", false).unwrap();
        self.finish_work()
    }

    /// Waits as a player does, until what they asked for is done.
    fn finish_work(&mut self) -> &mut Self {
        while self.client.is_working() {
            std::thread::sleep(Duration::from_millis(1));
            self.client.poll().unwrap();
        }
        self
    }

    fn drop_file(&mut self, path: impl Into<std::path::PathBuf>) -> &mut Self {
        self.client.drop_file(path.into());
        self.finish_work()
    }

    fn set_shifted(&mut self, shift: bool) -> &mut Self {
        self.client.set_modifiers(Modifiers {
            shift,
            ..Modifiers::default()
        });
        self
    }

    #[track_caller]
    fn remark(&mut self) -> &str {
        self.settle()
            .client
            .remark
            .as_deref()
            .expect("there is a remark")
    }

    fn tap_button(&mut self, button: Button) -> &mut Self {
        self.client.press(button, "", false).unwrap();
        self.finish_work().client.release(button).unwrap();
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
            self.client.poll().unwrap();
            if self.finish_work().client.is_running() {
                self.client.tick().unwrap();
            }
        }
        self
    }

    /// The same, with time for the disk to keep up.
    fn play_for(&mut self, ticks: u32) -> &mut Self {
        for chunk in (0..ticks).step_by(200) {
            self.wait((ticks - chunk).min(200));
            self.game().session.flush().unwrap();
        }
        self
    }

    /// Until saving and reading are done.
    fn settle(&mut self) -> &mut Self {
        while (
            self.client.poll().unwrap(),
            self.client.next_poll().is_some(),
        )
            .1
        {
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
        self.finish_work();
        match self.client.screens.last() {
            Some((sunstone_app::client::screens::Screen::Dialog(dialog), _)) => &dialog.words,
            _ => panic!("there is no dialog on {}", self.page()),
        }
    }

    /// All that has been played so far.
    fn log(&mut self) -> sunstone_store::Archive {
        self.game().session.archive_later()().unwrap()
    }

    /// The files among the exports, by name.
    fn exports(&self) -> Vec<std::path::PathBuf> {
        let mut found = self.client.library.bundles();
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
        let input = |step: sunstone_engine::Step<Mine>| match step.cause {
            Cause::Input(input) => Some((step.tick.0, input)),
            _ => None,
        };
        steps.filter_map(input).collect()
    }
}
