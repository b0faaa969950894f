//! A real server on loopback, which `cargo test --workspace` builds beside the game.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

pub struct Server {
    process: Child,
    pub url: String,
    data: TempDir,
}

/// Runs the tool that is built beside the game, and returns what it prints. A `~` is a space within an argument.
pub fn tool(folder: &Path, arguments: &str) -> String {
    let mut command =
        Command::new(Path::new(env!("CARGO_BIN_EXE_sunstone")).with_file_name("sunstone-replay"));
    String::from_utf8(
        command
            .args(arguments.split(' ').map(|it| it.replace('~', " ")))
            .current_dir(folder)
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap()
}

fn spawn(data: &Path, address: &str) -> (Child, String) {
    let mut command =
        Command::new(Path::new(env!("CARGO_BIN_EXE_sunstone")).with_file_name("sunstone-server"));
    let mut process = command
        .args(["--listen", address, "--data"])
        .arg(data.join("store"))
        .args(
            ["--trusted", "ada.pub"]
                .iter()
                .filter(|_| data.join("ada.pub").exists()),
        )
        .current_dir(data)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let line = BufReader::new(process.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    (process, line.replace("listening ", ""))
}

impl Server {
    pub fn start() -> Self {
        Self::in_folder(TempDir::new().unwrap())
    }

    /// It trusts the key `ada.pub`, if the folder has that.
    pub fn in_folder(data: TempDir) -> Self {
        let (process, url) = spawn(data.path(), "127.0.0.1:0");
        Self { process, url, data }
    }

    pub fn stop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }

    pub fn start_again(&mut self) {
        (self.process, self.url) = spawn(self.data.path(), &self.url.replace("http://", ""));
    }

    pub fn staff(&self, arguments: [&str; 2]) -> String {
        let mut command = Command::new(
            Path::new(env!("CARGO_BIN_EXE_sunstone")).with_file_name("sunstone-server"),
        );
        let output = command
            .arg("staff")
            .args(arguments)
            .arg("--data")
            .arg(self.data.path().join("store"))
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn reports(&self) -> Vec<PathBuf> {
        let within = |folder: PathBuf| {
            std::fs::read_dir(folder)
                .into_iter()
                .flatten()
                .map(|it| it.unwrap().path())
        };
        within(self.data.path().join("store/reports"))
            .flat_map(within)
            .collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}
