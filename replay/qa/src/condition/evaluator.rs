//! The child process that runs a condition. One thread answers the questions, and the main thread
//! ends the process if an answer takes too much time or memory.

use std::io::{self, BufRead, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Result, anyhow};
use cpu_time::ProcessTime;
use jaq_core::data::JustLut;
use jaq_core::{Ctx, Filter, Vars};
use jaq_json::{Map, Rc, Val};
use sunstone_plugin::erased::{AnyGame, Games};

use super::LONGEST_QUOTED;
use super::check_names::check_names;
use super::compile::compile;
use super::limits::{Limit, MEMORY_BYTES, STACK_BYTES};
use super::messages::{Answer, Opening, Question};
use super::reads::reads;
use crate::differences::cut;
use crate::names::Names;
use crate::panics;

/// The argument that starts an evaluator. It bypasses clap, to keep it out of the completions.
pub const ARGUMENT: &str = "--evaluate-condition";
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

/// Goes up as the work on each message begins and as it ends, so it is odd during the work.
static PHASE: AtomicU64 = AtomicU64::new(0);

/// If this process was started as one, runs the evaluator until its stdin closes.
pub fn serve_if_asked(games: &'static Games) -> Option<ExitCode> {
    std::env::args_os().nth(1).filter(|it| it == ARGUMENT)?;
    panics::install_silent_hook();
    let Err(problem) = serve(games) else {
        return Some(ExitCode::SUCCESS);
    };
    _ = reply(&Answer::Refused(format!("{problem:#}")));
    Some(ExitCode::FAILURE)
}

/// Runs the worker thread, and enforces the limits. An error follows "the condition ...".
fn serve(games: &'static Games) -> Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let opening: Opening = serde_json::from_str(&line)?;
    let seconds = opening.seconds;
    let worker = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || answer_all(games, &opening))
        .map_err(|error| anyhow!("could not be given a thread: {error}"))?;

    let mut watched = (0, ProcessTime::try_now()?);
    while !worker.is_finished() {
        std::thread::sleep(WATCH_INTERVAL);
        let now = ProcessTime::try_now()?;
        let phase = PHASE.load(Ordering::Relaxed);
        if phase != watched.0 || phase.is_multiple_of(2) {
            watched = (phase, ProcessTime::try_now()?);
        } else if now.duration_since(watched.1).as_secs_f64() > seconds {
            return Err(anyhow!("{}", Limit::Time { seconds }));
        }
        if memory_stats::memory_stats().is_some_and(|it| it.physical_mem > MEMORY_BYTES) {
            return Err(anyhow!("{}", Limit::Memory));
        }
    }
    worker.join().unwrap_or_else(|panic| {
        Err(match sunstone_engine::panic_message(panic.as_ref()) {
            // Rust panics with this when an allocation's size overflows.
            problem if problem.contains("capacity overflow") => anyhow!("{}", Limit::Memory),
            problem => anyhow!(
                "is more than jaq can work out: {}",
                cut(problem, LONGEST_QUOTED)
            ),
        })
    })
}

fn watched<T>(work: impl FnOnce() -> T) -> T {
    PHASE.fetch_add(1, Ordering::Relaxed);
    let outcome = work();
    PHASE.fetch_add(1, Ordering::Relaxed);
    outcome
}

/// Each answer is written at once, so none is lost if the next question ends the process.
fn reply(answer: &Answer) -> Result<()> {
    let line = serde_json::to_string(answer)? + "\n";
    Ok(io::stdout().write_all(line.as_bytes())?)
}

fn answer_all(games: &Games, opening: &Opening) -> Result<()> {
    let mut evaluator = watched(|| prepare(games.named(&opening.game)?, &opening.text))?;
    reply(&Answer::Ready(watched(|| reads(&opening.text))))?;
    for line in io::stdin().lock().lines() {
        evaluator.take(serde_json::from_str(&line?)?);
        reply(&watched(|| evaluator.answer()))?;
    }
    Ok(())
}

fn prepare(game: &'static AnyGame, text: &str) -> Result<Evaluator> {
    let filter = compile(text).map_err(anyhow::Error::msg)?;
    check_names(text, &Names::of(game)).map_err(anyhow::Error::msg)?;
    Ok(Evaluator {
        filter,
        subject: Rc::default(),
        masks: Map::default(),
        has_failed: false,
    })
}

struct Evaluator {
    filter: Filter<JustLut<Val>>,
    /// The condition's input: the record's fields and the state's.
    subject: Rc<Map<Val, Val>>,
    masks: Map<Val, Val>,
    has_failed: bool,
}

impl Evaluator {
    fn take(&mut self, question: Question) {
        let subject = Rc::make_mut(&mut self.subject);
        if let Val::Obj(fields) = question.record {
            subject.extend(Rc::unwrap_or_clone(fields));
        }
        let mut put = |name: &str, val| _ = subject.insert(Val::from(name.to_owned()), val);
        for (name, part) in [("live", question.live), ("flags", question.flags)] {
            if let Some([part]) = part {
                put(name, part);
            }
        }
        if let Some(masks) = question.masks {
            let earlier = std::mem::take(&mut self.masks);
            for (place, mask) in masks {
                let place = Val::from(place);
                let mask = mask.map(|[it]| it).or_else(|| earlier.get(&place).cloned());
                self.masks.insert(place, mask.unwrap_or_default());
            }
            put("masks", Val::obj(self.masks.clone()));
        }
    }

    fn answer(&mut self) -> Answer {
        let context = Ctx::<JustLut<Val>>::new(&self.filter.lut, Vars::new([]));
        for result in self
            .filter
            .id
            .run((context, Val::Obj(Rc::clone(&self.subject))))
        {
            match result.map_err(jaq_core::Exn::get_err) {
                Ok(Val::Null | Val::Bool(false)) => {}
                Ok(_) => return Answer::Yes,
                Err(error) => {
                    let words = || error.map_or("it halts".to_owned(), |it| it.to_string());
                    let is_first = !std::mem::replace(&mut self.has_failed, true);
                    return Answer::Failed(is_first.then(|| cut(words(), LONGEST_QUOTED)));
                }
            }
        }
        Answer::No
    }
}
