//! A real server on loopback, with its store in the scratch folder's `server/`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::shell::{Ran, Shell};

pub struct Server(Child, pub String);

/// `cargo test --workspace` builds it beside the tool.
fn command(shell: &Shell, arguments: &str) -> Command {
    let mut command = Command::new(
        Path::new(env!("CARGO_BIN_EXE_sunstone-replay")).with_file_name("sunstone-server"),
    );
    command
        .args(arguments.split_whitespace())
        .args(["--data", "server"])
        .current_dir(shell.path(""));
    command
}

impl Server {
    pub fn start(shell: &Shell, arguments: &str) -> Self {
        let mut command = command(shell, &format!("--listen 127.0.0.1:0 {arguments}"));
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let line = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self(process, line.replace("listening ", ""))
    }

    pub fn staff_token(shell: &Shell) -> String {
        Ran::of(&mut command(shell, "staff add Ada"))
            .stdout
            .trim()
            .to_owned()
    }

    /// Makes an account in `NAME.json`, and syncs the folder `NAME` with it. Returns the account.
    pub fn join(&self, shell: &Shell, name: &str) -> String {
        let linked = shell.json(&format!("link {} --credentials {name}.json", self.1));
        shell.ok(&format!("sync {name} --credentials {name}.json"));
        linked["account"].as_str().unwrap().to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
