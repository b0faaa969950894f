//! The processes that run a game's rules on what players send. Nothing can stop a thread whose rules never return, but a
//! process ends itself once it is over its budget, and the next question starts another.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{self, Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};
use sunstone_engine::Tick;
use sunstone_plugin::erased::Games;
use sunstone_store::transfer::{self, Block, Tip};
use sunstone_store::{Archive, Error};
use sunstone_sync::api::Finding;

pub const COMMAND: &str = "replay-worker";
const READY: &str = "\"ready\"";
const OUT_OF_TIME: i32 = 3;
const OUT_OF_MEMORY: i32 = 4;
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
const LONGEST_PROBLEM: usize = 500;

#[derive(clap::Args, Clone, Copy)]
pub struct Budget {
    /// The CPU time that the rules may take for one push, or for eight segments of a long save
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    verify_seconds: u32,
    /// The memory that they may take
    #[arg(long, value_name = "N", default_value_t = 512, value_parser = clap::value_parser!(u32).range(32..))]
    verify_megabytes: u32,
}

/// Bytes, as base64.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Encoded(pub Vec<u8>);

impl From<Encoded> for String {
    fn from(bytes: Encoded) -> Self {
        STANDARD.encode(bytes.0)
    }
}

impl TryFrom<String> for Encoded {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        STANDARD.decode(text).map(Self)
    }
}

/// Each is a line of JSON, as is its answer.
#[derive(Serialize, Deserialize)]
struct Question {
    checkpoint: Option<Encoded>,
    blocks: Vec<Encoded>,
    tip: Tip,
}

#[derive(Serialize, Deserialize)]
pub struct Replayed {
    pub finding: Finding,
    pub tick: Option<Tick>,
    pub seq: Option<u64>,
    pub problem: Option<String>,
    pub base: bool,
    /// The state at the end, if all is verified.
    pub checkpoint: Encoded,
}

impl Replayed {
    fn new(finding: Finding, problem: impl ToString) -> Self {
        let problem = Some(problem.to_string().chars().take(LONGEST_PROBLEM).collect());
        Self {
            finding,
            tick: None,
            seq: None,
            problem,
            base: false,
            checkpoint: Encoded::default(),
        }
    }
}

fn replay(games: &Games, question: Question) -> Result<Replayed> {
    let read = |it: &Encoded| {
        transfer::read_block(&it.0)
            .ok()
            .context("a block does not decode")
    };
    let mut blocks: Vec<_> = question
        .checkpoint
        .iter()
        .map(read)
        .collect::<Result<_>>()?;
    for block in question.blocks.iter().map(read) {
        // The checkpoint can lie within the first.
        let start = blocks.last().map(|it| it.end).unwrap_or_default();
        blocks.extend(transfer::rest_of(&block?, &start)?);
    }
    let log = Archive::from_blocks(blocks, question.tip, Vec::new())?;
    let game = match games.named(log.game()) {
        Ok(game) => game,
        Err(error) => return Ok(Replayed::new(Finding::Unsupported, error)),
    };
    let base = log.origin().has_base;
    Ok(match game.replay(&log)?.verify_to_checkpoint()? {
        Ok(block) => Replayed {
            problem: None,
            base,
            checkpoint: Encoded(block.map(|it| it.frame().to_vec()).unwrap_or_default()),
            ..Replayed::new(Finding::Verified, "")
        },
        Err((tick, seq, reason)) => Replayed {
            tick: Some(tick),
            seq: Some(seq),
            base,
            ..Replayed::new(Finding::Failed, reason)
        },
    })
}

fn cpu_milliseconds() -> u64 {
    ProcessTime::try_now().map_or(0, |it| it.as_duration().as_millis() as u64)
}

/// The worker's side. It ends when the server's end of its input is closed.
pub fn answer_all(games: &Games, budget: &Budget) -> Result<()> {
    static DEADLINE: AtomicU64 = AtomicU64::new(u64::MAX);
    let most_bytes = budget.verify_megabytes as usize * 1_000_000;
    std::thread::spawn(move || {
        // Rules that wait for something take no CPU time, so each look at them counts for a little.
        let (mut watched, mut looks) = (u64::MAX, 0);
        loop {
            std::thread::sleep(WATCH_INTERVAL);
            let deadline = DEADLINE.load(Relaxed);
            looks = if std::mem::replace(&mut watched, deadline) == deadline {
                looks + 1
            } else {
                0
            };
            if cpu_milliseconds() + looks > deadline {
                process::exit(OUT_OF_TIME);
            } else if deadline < u64::MAX
                && memory_stats::memory_stats().is_some_and(|it| it.physical_mem > most_bytes)
            {
                process::exit(OUT_OF_MEMORY);
            }
        }
    });
    writeln!(io::stdout(), "\n{READY}")?;
    for line in io::stdin().lines() {
        DEADLINE.store(
            cpu_milliseconds() + 1000 * u64::from(budget.verify_seconds),
            Relaxed,
        );
        let answer =
            replay(games, serde_json::from_str(&line?)?).unwrap_or_else(|error| {
                match error.downcast_ref() {
                    Some(Error::Version { .. } | Error::Unreadable { .. }) => {
                        Replayed::new(Finding::Unsupported, error)
                    }
                    _ => Replayed::new(Finding::Failed, error),
                }
            });
        DEADLINE.store(u64::MAX, Relaxed);
        // The rules may have printed half a line.
        writeln!(io::stdout(), "\n{}", serde_json::to_string(&answer)?)?;
    }
    Ok(())
}

struct Worker {
    process: Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    fn start(budget: Budget) -> Result<Self> {
        // On Linux this is still the running program after an upgrade has replaced its file.
        let program = if cfg!(target_os = "linux") {
            "/proc/self/exe".into()
        } else {
            std::env::current_exe()?
        };
        let mut command = Command::new(program);
        command.args([
            COMMAND.to_owned(),
            format!("--verify-seconds={}", budget.verify_seconds),
            format!("--verify-megabytes={}", budget.verify_megabytes),
        ]);
        // The rules have no use for the bucket's keys.
        std::env::vars_os()
            .filter(|it| it.0.as_encoded_bytes().starts_with(b"AWS_"))
            .for_each(|it| _ = command.env_remove(it.0));
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let (questions, answers) = process
            .stdin
            .take()
            .zip(process.stdout.take())
            .context("it has no pipes")?;
        let mut worker = Self {
            process,
            questions,
            answers: BufReader::new(answers),
        };
        let is_ready = worker.lines().any(|it| it == READY.as_bytes());
        is_ready.then_some(worker).context("it ended at once")
    }

    fn lines(&mut self) -> impl Iterator<Item = Vec<u8>> {
        (&mut self.answers).split(b'\n').map_while(Result::ok)
    }

    /// Returns `None` if the process ends first.
    fn ask(&mut self, question: &[u8]) -> Option<Replayed> {
        self.questions.write_all(question).ok()?;
        self.lines().find_map(|it| serde_json::from_slice(&it).ok())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub struct Pool {
    /// A place for each worker that is not busy. It is empty until one is needed.
    idle: Mutex<Vec<Option<Worker>>>,
    returned: Condvar,
    budget: Budget,
}

impl Pool {
    pub fn new(count: usize, budget: Budget) -> Self {
        Self {
            idle: Mutex::new((0..count).map(|_| None).collect()),
            returned: Condvar::new(),
            budget,
        }
    }

    pub fn replay(
        &self,
        checkpoint: Option<&[u8]>,
        blocks: &[Block],
        tip: Tip,
    ) -> Result<Replayed> {
        let blocks = blocks
            .iter()
            .map(|it| Encoded(it.frame().to_vec()))
            .collect();
        let question = serde_json::to_string(&Question {
            checkpoint: checkpoint.map(|it| Encoded(it.to_vec())),
            blocks,
            tip,
        })? + "\n";
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut place = self
            .returned
            .wait_while(idle(), |it| it.is_empty())
            .unwrap_or_else(PoisonError::into_inner)
            .pop()
            .flatten();
        let answer = self.ask(&mut place, question.as_bytes());
        idle().push(place);
        self.returned.notify_one();
        answer
    }

    fn ask(&self, place: &mut Option<Worker>, question: &[u8]) -> Result<Replayed> {
        // A worker that something else has ended, or that earlier saves have bloated, must not cost this one its verdict.
        for is_the_last_try in [false, true] {
            let is_fresh = place.is_none();
            let mut worker = place
                .take()
                .map_or_else(|| Worker::start(self.budget), Ok)
                .context("could not start a process to replay in")?;
            if let Some(answer) = worker.ask(question) {
                *place = Some(worker);
                return Ok(answer);
            }
            let problem = match worker.process.wait()?.code() {
                Some(OUT_OF_TIME) => {
                    format!("the rules took more than {} s", self.budget.verify_seconds)
                }
                Some(OUT_OF_MEMORY) if is_fresh => format!(
                    "the rules took more than {} MB",
                    self.budget.verify_megabytes
                ),
                _ if is_the_last_try => "the rules ended their process".to_owned(),
                _ => continue,
            };
            return Ok(Replayed::new(Finding::OverBudget, problem));
        }
        bail!("no worker answered")
    }
}
