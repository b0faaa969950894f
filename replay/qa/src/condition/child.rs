//! The parent's handle to the evaluator process: sends it questions and reads its answers.

use std::io::{BufRead, BufReader, BufWriter, PipeReader, Write};
use std::path::PathBuf;
use std::process::{self, ChildStdin, Command, Stdio};
use std::sync::OnceLock;

use anyhow::{Context, Result};

use super::evaluator::ARGUMENT;
use super::limits::Limit;
use super::messages::Answer;

/// The program that is started as the evaluator, if it is not this one. A test's own program cannot be.
pub static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

pub struct Child {
    process: process::Child,
    questions: BufWriter<ChildStdin>,
    /// Its stdout and stderr together. Rust reports a stack overflow or a failed allocation on stderr.
    answers: BufReader<PipeReader>,
}

impl Child {
    pub fn spawn() -> Result<Self> {
        let spawn = || {
            let (answers, writer) = std::io::pipe()?;
            let mut process = Command::new(
                PROGRAM
                    .get()
                    .cloned()
                    .map_or_else(std::env::current_exe, Ok)?,
            )
            .arg(ARGUMENT)
            // A backtrace could fill the pipe while the tool is still writing.
            .env("RUST_BACKTRACE", "0")
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()?;
            anyhow::Ok(Self {
                questions: BufWriter::new(process.stdin.take().context("it has no input")?),
                answers: BufReader::new(answers),
                process,
            })
        };
        spawn().context("could not start the process that evaluates the condition")
    }

    /// Sends a message. A write fails only if the evaluator has exited, so that is ignored:
    /// [`receive`](Self::receive) reports why, after the earlier answers.
    pub fn send(&mut self, line: &[u8]) {
        _ = self
            .questions
            .write_all(line)
            .and_then(|()| self.questions.write_all(b"\n"));
    }

    pub fn receive(&mut self) -> Answer {
        _ = self.questions.flush();
        let mut last_words = String::new();
        for line in (&mut self.answers).split(b'\n').map_while(Result::ok) {
            match serde_json::from_slice(&line) {
                Ok(answer) => return answer,
                Err(_) => last_words += &String::from_utf8_lossy(&line),
            }
        }
        Answer::Refused(if last_words.contains("overflowed its stack") {
            Limit::Stack.to_string()
        } else if last_words.contains("memory allocation of") {
            Limit::Memory.to_string()
        } else {
            let status = self.process.wait();
            let status = status.map_or_else(|error| error.to_string(), |it| it.to_string());
            format!("was not worked out, because its process ended ({status}) {last_words}")
        })
    }
}

impl Drop for Child {
    /// Kills the process, which may still be working on questions that are no longer wanted.
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
