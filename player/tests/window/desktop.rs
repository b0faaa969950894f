//! A private X server, and the real game running on it.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Only so that a broken game fails the test instead of hanging it.
const TIMEOUT: Duration = Duration::from_secs(60);

/// A process that is killed when the test is done with it, however the test ends.
struct Process(Child);

impl Process {
    fn signal(&self, name: &str) {
        let mut kill = Command::new("kill");
        kill.args(["-s", name, &self.0.id().to_string()]);
        assert!(kill.status().expect("kill is installed").success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop {
    window_manager: Option<Process>,
    server: Process,
    display: String,
    home: TempDir,
}

pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + TIMEOUT;
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

impl Desktop {
    pub fn start() -> Self {
        Self::with_monitor("800x450")
    }

    pub fn with_monitor(size: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            &format!("{size}x24"),
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let mut server = Process(
            server
                .stdout(Stdio::piped())
                .spawn()
                .expect("Xvfb is installed"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self {
            window_manager: None,
            server,
            display: format!(":{number}"),
            home: TempDir::new().unwrap(),
        }
    }

    /// The same, under openbox. Without a window manager there is no fullscreen.
    pub fn with_window_manager(size: &str) -> Self {
        let mut desktop = Self::with_monitor(size);
        let mut openbox = desktop.command("openbox", "--sm-disable --startup");
        openbox
            .arg("touch openbox-is-ready")
            .env("HOME", desktop.home.path())
            .env_remove("XDG_CACHE_HOME")
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        desktop.window_manager = Some(Process(openbox.spawn().expect("openbox is installed")));
        eventually("openbox is ready", || {
            desktop.path("openbox-is-ready").exists().then_some(())
        });
        desktop
    }

    pub fn signal_server(&self, name: &str) {
        self.server.signal(name);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.home)
            .env("DISPLAY", &self.display);
        command
            .env("XDG_RUNTIME_DIR", self.home.path())
            .env("XDG_CONFIG_HOME", self.home.path())
            .env("XDG_DATA_HOME", self.home.path())
            .env(
                "PULSE_SERVER",
                format!("unix:{}", self.path("no-sound").display()),
            )
            .env(
                "DBUS_SESSION_BUS_ADDRESS",
                format!("unix:path={}", self.path("no-bus").display()),
            )
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Runs a program that must succeed, and returns what it printed.
    pub fn output(&self, program: &str, arguments: &str) -> String {
        let output = self.command(program, arguments).output().expect(program);
        assert!(output.status.success(), "{program}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn xdotool(&self, arguments: &str) -> Option<String> {
        let output = self
            .command("xdotool", arguments)
            .output()
            .expect("xdotool is installed");
        output
            .status
            .success()
            .then(|| String::from_utf8(output.stdout).unwrap().trim().to_owned())
    }

    pub fn keys(&self, arguments: &str) {
        self.output("xdotool", arguments);
    }

    /// Starts the game, and waits until it is drawing and has the keyboard.
    pub fn launch(&self, arguments: &str, has_vulkan: bool) -> Game {
        self.launch_by(
            self.command(super::GAME, &format!("{arguments} --trace")),
            has_vulkan,
        )
    }

    pub fn launch_by(&self, mut command: Command, has_vulkan: bool) -> Game {
        if !has_vulkan {
            command
                .env("VK_ICD_FILENAMES", "none")
                .env("VK_DRIVER_FILES", "none")
                .env("WGPU_BACKEND", "vulkan");
        }
        let mut process = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        let (sender, lines) = mpsc::channel();
        let stdout = BufReader::new(process.0.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });

        let window = eventually("the window is open", || {
            self.xdotool(&format!("search --onlyvisible --name ^{}.-", super::TITLE))
        });
        self.keys(&format!("windowfocus --sync {window}"));
        Game {
            process,
            lines,
            seen: Trace(Vec::new()),
            window,
        }
    }

    /// Moves the real pointer to what has that label on that page, and presses a button.
    pub fn click(&self, game: &mut Game, (page, label): (&str, &str), button: u8) {
        let (x, y) = game.target(page, label);
        self.keys(&format!(
            "mousemove --window {} {x} {y} click {button}",
            game.window
        ));
    }

    pub fn window_size(&self, game: &Game) -> (usize, usize) {
        let geometry = self.xdotool(&format!("getwindowgeometry {}", game.window));
        let geometry = geometry.unwrap();
        let size = geometry.split_whitespace().last().unwrap();
        let (width, height) = size.split_once('x').unwrap();
        (width.parse().unwrap(), height.parse().unwrap())
    }

    /// The window's pixels, as blue, green, red and a spare byte.
    pub fn screenshot(&self, game: &Game) -> Vec<u8> {
        let (width, height) = self.window_size(game);
        let dump = self
            .command("xwd", &format!("-silent -nobdrs -id {}", game.window))
            .output()
            .expect("xwd is installed");
        dump.stdout[dump.stdout.len().saturating_sub(width * height * 4)..].to_vec()
    }
}

pub struct Game {
    process: Process,
    lines: Receiver<String>,
    seen: Trace,
    pub window: String,
}

/// All that the game printed.
pub struct Trace(Vec<String>);

impl Game {
    /// Ends it with SIGKILL.
    pub fn kill(mut self) -> Trace {
        self.process.0.kill().unwrap();
        self.rest()
    }

    fn rest(mut self) -> Trace {
        self.seen.0.extend(self.lines.iter());
        self.seen
    }

    pub fn so_far(&mut self) -> &Trace {
        self.seen.0.extend(self.lines.try_iter());
        &self.seen
    }

    pub fn wait_for(&mut self, page: &str) {
        eventually(&format!("the page is {page}"), || {
            let line = self
                .so_far()
                .0
                .iter()
                .rfind(|line| line.starts_with("page "))?;
            (line[5..] == *page).then_some(())
        });
    }

    /// Returns where that label is on that page, in the picture's pixels.
    pub fn target(&mut self, page: &str, label: &str) -> (i32, i32) {
        self.wait_for(page);
        eventually(&format!("there is a {label}"), || {
            let is_it = |line: &&String| {
                line.starts_with("target ") && line.splitn(4, ' ').last() == Some(label)
            };
            let mut place = self
                .so_far()
                .0
                .iter()
                .rfind(is_it)?
                .split(' ')
                .skip(1)
                .map(|it| it.parse().ok());
            place.next()?.zip(place.next()?)
        })
    }

    /// Waits until the game has run some more ticks.
    pub fn wait_for_ticks(&mut self, count: u64) {
        let mut tick = || {
            let trace = Some(self.so_far()).filter(|it| it.has("tick"))?;
            Some(trace.number("tick", 0))
        };
        let start = eventually("the game ticks", &mut tick);
        eventually("the game ticks on", || {
            tick().filter(|now| *now >= start + count)
        });
    }

    pub fn signal(&self, name: &str) {
        self.process.signal(name);
    }

    pub fn ends(mut self) -> (ExitStatus, Trace) {
        let status = eventually("the game ends", || self.process.0.try_wait().unwrap());
        (status, self.rest())
    }

    pub fn ends_well(self) -> Trace {
        let (status, trace) = self.ends();
        assert!(status.success(), "{status}");
        trace
    }
}

impl Trace {
    /// The words after `name` on the last line that starts with it.
    pub fn last(&self, name: &str) -> Vec<&str> {
        let line = self
            .0
            .iter()
            .rfind(|line| line.starts_with(name))
            .unwrap_or_else(|| panic!("no {name}"));
        line.split(' ').skip(1).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.count(name) > 0
    }

    pub fn count(&self, name: &str) -> usize {
        self.0.iter().filter(|line| line.starts_with(name)).count()
    }

    pub fn number(&self, name: &str, index: usize) -> u64 {
        self.last(name)[index].parse().unwrap()
    }
}
