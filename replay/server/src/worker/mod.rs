//! The processes that run a game's rules on what players send. Nothing can stop a thread whose rules never return, but a
//! process ends itself once it is over its budget, and the next question starts another.

pub mod reports;
pub mod saves;

use std::io::{self, BufRead, BufReader, Write};
use std::process::{self, Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use cpu_time::ProcessTime;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sunstone_plugin::erased::Games;
use sunstone_qa::encoded::Encoded;
use sunstone_qa::panics;
use sunstone_sync::id::Id;

use self::reports::{OpenLogs, Wanted};

pub const COMMAND: &str = "replay-worker";
const READY: &str = "\"ready\"";
const OUT_OF_TIME: i32 = 3;
const OUT_OF_MEMORY: i32 = 4;
const WATCH_INTERVAL: Duration = Duration::from_millis(50);

#[derive(clap::Args, Clone, Copy)]
pub struct Budget {
    /// The CPU time that the rules may take for one push, or for eight segments of a long save
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    verify_seconds: u32,
    /// The memory that they may take
    #[arg(long, value_name = "N", default_value_t = 512, value_parser = clap::value_parser!(u32).range(32..))]
    verify_megabytes: u32,
}

/// Each is a line of JSON, as is its answer.
#[derive(Serialize, Deserialize)]
pub enum Question {
    Verify(saves::Stretch),
    Triage(Encoded),
    /// `name` is the account and the report.
    Show {
        name: [Id; 2],
        bundle: Option<Encoded>,
        wanted: Wanted,
    },
}

impl Question {
    /// A report is a whole log, and a push only its last part.
    fn seconds(&self, budget: &Budget) -> u64 {
        u64::from(budget.verify_seconds)
            * if matches!(self, Self::Triage(_)) {
                10
            } else {
                1
            }
    }

    fn answer(self, games: &Games, open_logs: &mut OpenLogs) -> Result<Value> {
        Ok(match self {
            Self::Verify(stretch) => json!(saves::verify(games, stretch)),
            Self::Triage(bundle) => json!(reports::triage(games, bundle.0)),
            Self::Show {
                name,
                bundle,
                wanted,
            } => json!(panics::guard(|| open_logs.show(
                games,
                (name, bundle),
                wanted
            ))?),
        })
    }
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
    panics::install_silent_hook();
    let mut open_logs = OpenLogs::default();
    for line in io::stdin().lines() {
        let question: Question = serde_json::from_str(&line?)?;
        DEADLINE.store(
            cpu_milliseconds() + 1000 * question.seconds(budget),
            Relaxed,
        );
        let answer = question
            .answer(games, &mut open_logs)
            .map_err(|it| format!("{it:#}"));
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
        let mut command = Command::new(sunstone_qa::this_program()?);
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
    fn ask<T: DeserializeOwned>(&mut self, question: &[u8]) -> Option<Result<T, String>> {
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

    /// The inner error says why there is no answer, such as that the work was over its budget.
    pub fn ask<T: DeserializeOwned>(&self, question: &Question) -> Result<Result<T, String>> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut place = self
            .returned
            .wait_while(idle(), |it| it.is_empty())
            .unwrap_or_else(PoisonError::into_inner)
            .pop()
            .flatten();
        let answer = self.ask_at(&mut place, question);
        idle().push(place);
        self.returned.notify_one();
        answer
    }

    fn ask_at<T: DeserializeOwned>(
        &self,
        place: &mut Option<Worker>,
        question: &Question,
    ) -> Result<Result<T, String>> {
        let line = serde_json::to_string(question)? + "\n";
        // A worker that something else has ended, or that earlier saves have bloated, must not cost this one its verdict.
        for is_the_last_try in [false, true] {
            let is_fresh = place.is_none();
            let mut worker = place
                .take()
                .map_or_else(|| Worker::start(self.budget), Ok)
                .context("could not start a process to replay in")?;
            if let Some(answer) = worker.ask(line.as_bytes()) {
                *place = Some(worker);
                return Ok(answer);
            }
            let problem = match worker.process.wait()?.code() {
                Some(OUT_OF_TIME) => {
                    format!(
                        "the rules took more than {} s",
                        question.seconds(&self.budget)
                    )
                }
                Some(OUT_OF_MEMORY) if is_fresh => format!(
                    "the rules took more than {} MB",
                    self.budget.verify_megabytes
                ),
                _ if is_the_last_try => "the rules ended their process".to_owned(),
                _ => continue,
            };
            return Ok(Err(problem));
        }
        bail!("no worker answered")
    }
}
