//! Runs the real binary in a scratch folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use serde_json::Value;
use tempfile::TempDir;

pub struct Shell(Arc<TempDir>, &'static str);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../fixtures")
        .join(name)
}

impl Shell {
    pub fn new() -> Self {
        Self(Arc::new(TempDir::new().unwrap()), "")
    }

    /// With the first-dig scenario played into the save `dig`.
    pub fn after_first_dig() -> Self {
        let shell = Self::new();
        std::fs::copy(fixture("scenarios/first-dig.toml"), shell.path("dig.toml")).unwrap();
        shell.ok("run dig.toml --out dig");
        shell
    }

    /// With the 30-minute recording as `log.sunlog`, and imported as the save `save`.
    pub fn with_a_save() -> Self {
        let shell = Self::new();
        std::fs::copy(
            fixture("recordings/progress.sunlog"),
            shell.path("log.sunlog"),
        )
        .unwrap();
        shell.ok("import log.sunlog --out save");
        shell
    }

    pub fn rename(&self, from: &str, to: &str) {
        std::fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn flip(&self, name: &str, offset: usize) {
        let mut bytes = std::fs::read(self.path(name)).unwrap();
        bytes[offset] ^= 1;
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// The same folder, for a build that has these bugs. After an `@` comes the depth that they strike from.
    pub fn planted(&self, bug: &'static str) -> Self {
        Self(Arc::clone(&self.0), bug)
    }

    /// Single quotes keep an argument whole.
    pub fn command(&self, arguments: &str) -> Command {
        let arguments =
            arguments
                .split('\'')
                .enumerate()
                .flat_map(|(index, part)| match index % 2 {
                    0 => part.split_whitespace().collect(),
                    _ => vec![part],
                });
        let tool = Path::new(env!("CARGO_BIN_EXE_sunstone-replay"));
        let planted = tool
            .with_file_name("examples")
            .join(format!("planted{}", std::env::consts::EXE_SUFFIX));
        assert!(
            self.1.is_empty() || planted.exists(),
            "run `cargo build --example planted` first"
        );
        let mut command = Command::new(if self.1.is_empty() { tool } else { &planted });
        command
            .args(arguments)
            .env("SUNSTONE_PLANT", self.1.split('@').next().unwrap())
            .envs(
                self.1
                    .split_once('@')
                    .map(|it| ("SUNSTONE_PLANT_DEPTH", it.1)),
            )
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Ran {
        let ran = self.run(arguments);
        // The error comes last, where a long output cannot push it out of a log.
        assert_eq!(ran.status, 0, "{ran:?}\n{arguments}: {}", ran.stderr);
        ran
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, words: &str) {
        let ran = self.run(arguments);
        let says_so = ran.stderr.contains(words) || ran.stdout.contains(words);
        assert!(ran.status == status && says_so, "{arguments}: {ran:?}");
    }

    #[track_caller]
    pub fn lines(&self, arguments: &str) -> Vec<Value> {
        self.ok(&format!("{arguments} --json")).json_lines()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json")).stdout).unwrap()
    }

    /// The JSON of a command that must end in a finding.
    #[track_caller]
    pub fn finding(&self, arguments: &str) -> Value {
        let ran = self.run(&format!("{arguments} --json"));
        assert_eq!(ran.status, 1, "{arguments}: {ran:?}");
        serde_json::from_str(&ran.stdout).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// A picture's width, and its pixels.
    pub fn png(&self, name: &str) -> (usize, Vec<u8>) {
        let file = std::io::Cursor::new(std::fs::read(self.path(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        (
            reader.next_frame(&mut pixels).unwrap().width as usize,
            pixels,
        )
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            status: output.status.code().unwrap(),
            stdout,
            stderr,
        }
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Every file under a folder, by its path within it.
pub fn files(folder: &Path) -> Files {
    let mut found = Files::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            let within = files(&entry.path()).into_iter();
            found.extend(within.map(|(path, bytes)| (name.join(path), bytes)));
        } else {
            found.insert(name, std::fs::read(entry.path()).unwrap());
        }
    }
    found
}

/// Makes `folder` hold just `files`.
pub fn lay_out(folder: &Path, files: &Files) {
    _ = std::fs::remove_dir_all(folder);
    for (path, bytes) in files {
        let path = folder.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
}
