//! What the parts share: a hundred hours of the mine, a real server, and a bot that plays and pushes as the game does.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sunstone_engine::{Bot, Seed, Tick};
use sunstone_mine::Mine;
use sunstone_mine::bots::Progress;
use sunstone_store::{Archive, Session};
use sunstone_sync::{Remote, Report, Saves};
use tempfile::TempDir;

pub const HOUR: u64 = 216_000;
/// As in the window's schedule.
pub const PUSH_SECONDS: u32 = 28;
const PROGRESSION_SECONDS: u32 = 3;

pub struct Rig {
    pub log: Archive,
    scratch: TempDir,
    made: AtomicU32,
}

pub struct Server {
    pub process: Child,
    pub url: String,
    pub data: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub fn all_well(report: Result<Report>) -> Result<Report> {
    let mut report = report?;
    report.failures.pop().map_or(Ok(report), Err)
}

fn play(
    session: &mut Session<Mine>,
    ticks: u64,
    mut after_each_turn: impl FnMut(&mut Session<Mine>) -> Result<()>,
) -> Result<()> {
    let (mut bot, end) = (Progress::default(), session.now().after(ticks));
    while session.now() < end {
        let turn = bot.turn(session.view());
        turn.input.map(|it| session.send(it)).transpose()?;
        session.advance_to(session.now().after(turn.wait_ticks))?;
        after_each_turn(session)?;
    }
    Ok(())
}

/// Plays on in a save, and pushes when the window would. Returns how long each push took.
pub fn play_and_push(
    saves: &Saves,
    remote: &Remote,
    save: &Path,
    ticks: u64,
) -> Result<Vec<Duration>> {
    let (mut session, mut times) = (Session::<Mine>::open(save)?, Vec::new());
    let mut last = (Tick(0), 0);
    play(&mut session, ticks, |session| {
        let wait = if session.progressed_by() > last.1 {
            PROGRESSION_SECONDS
        } else {
            PUSH_SECONDS
        };
        if times.is_empty() || session.now().since(last.0) >= wait * Tick::PER_SECOND {
            session.flush()?;
            let started = Instant::now();
            all_well(saves.push(remote, save))?;
            times.push(started.elapsed());
            last = (session.now(), session.end().records);
        }
        Ok(())
    })?;
    session.close()?;
    all_well(saves.push(remote, save)).map(|_| times)
}

impl Rig {
    /// `SUNSTONE_WORKLOADS` names a folder that keeps the hundred hours between runs.
    pub fn new() -> Result<Self> {
        // It is on the same disk as the build, since the system's temporary folder may be in memory.
        let scratch = TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?;
        let bundle = std::env::var_os("SUNSTONE_WORKLOADS")
            .map_or(scratch.path().to_owned(), PathBuf::from)
            .join("100h.sunlog");
        if !bundle.exists() {
            eprintln!("playing 100 h");
            let mut session = Session::<Mine>::in_memory(Seed(7), Default::default())?;
            play(&mut session, 100 * HOUR, |_| Ok(()))?;
            session.into_archive()?.export(&bundle)?;
        }
        Ok(Self {
            log: Archive::open(bundle)?,
            scratch,
            made: AtomicU32::new(0),
        })
    }

    pub fn new_folder(&self) -> PathBuf {
        self.scratch
            .path()
            .join(self.made.fetch_add(1, Relaxed).to_string())
    }

    /// A new device, and the folder for its first save.
    pub fn device(&self) -> (Saves, PathBuf) {
        let folder = self.new_folder();
        (
            Saves::new(&folder).game(sunstone_mine_client::plugin()),
            folder.join("save"),
        )
    }

    pub fn server(&self, arguments: &str) -> Result<Server> {
        let own = self.new_folder();
        let within = |data| {
            format!(
                "{data}/{}",
                own.strip_prefix(env!("CARGO_TARGET_TMPDIR"))
                    .unwrap_or(&own)
                    .display()
            )
        };
        let data = std::env::var("SUNSTONE_DATA").map_or(own.display().to_string(), within);
        let mut command = Command::new(env!("CARGO_BIN_EXE_sunstone-server"));
        // Every player here has the one address.
        command.args([
            "--data",
            &data,
            "--listen",
            "127.0.0.1:0",
            "--accounts-an-hour",
            "99999",
            "--requests-a-minute",
            "999999",
        ]);
        let mut process = command
            .args(arguments.split_whitespace())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let line = BufReader::new(process.stdout.take().context("it has no output")?)
            .lines()
            .next()
            .context("the server did not start")??;
        Ok(Server {
            process,
            url: line.replace("listening ", ""),
            data,
        })
    }
}

impl Server {
    /// The sum of the metrics whose lines start so.
    pub fn metric(&self, start: &str) -> Result<f64> {
        use std::io::Write;
        let mut stream = std::net::TcpStream::connect(self.url.replace("http://", ""))?;
        stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n")?;
        let text = std::io::read_to_string(stream)?;
        Ok(text
            .lines()
            .filter(|it| it.starts_with(start))
            .filter_map(|it| it.rsplit(' ').next()?.parse::<f64>().ok())
            .sum())
    }

    pub fn wait_for_verdicts(&self) -> Result<()> {
        while self.metric("sunstone_saves_to_verify")? > 0.0 {
            std::thread::sleep(Duration::from_millis(50));
        }
        Ok(())
    }
}
