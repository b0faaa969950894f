//! Real servers and buckets, each on a free port of loopback.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use sunstone_sync::api::{Finding, Verdict};
use sunstone_sync::{Credentials, Remote};
use tempfile::{NamedTempFile, TempDir};

use crate::eventually;

const KEYS: [&str; 2] = ["trial-key", "trial-secret"];

pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Where a server keeps its data.
#[derive(Clone)]
pub enum Data {
    Folder(PathBuf),
    Bucket { endpoint: String, prefix: String },
}

impl Data {
    /// The server of the diary, which `cargo test` builds as an example.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(
            Path::new(env!("CARGO_BIN_EXE_sunstone-server"))
                .with_file_name("examples/diary_server"),
        );
        command.args(arguments.split_whitespace()).arg("--data");
        self.name_last(command)
    }

    /// Adds the store as the last argument, with no variables but those that reach it.
    pub fn name_last(&self, mut command: Command) -> Command {
        command.env_clear();
        match self {
            Self::Folder(folder) => command.arg(folder),
            Self::Bucket { endpoint, prefix } => {
                command.arg(format!("s3://saves/{prefix}")).envs([
                    ("AWS_ENDPOINT_URL", endpoint.as_str()),
                    ("AWS_ACCESS_KEY_ID", KEYS[0]),
                    ("AWS_SECRET_ACCESS_KEY", KEYS[1]),
                ])
            }
        };
        command
    }

    pub fn staff_token(&self, name: &str) -> String {
        String::from_utf8(
            self.command(&format!("staff add {name}"))
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
        .trim()
        .to_owned()
    }
}

pub struct Server {
    pub process: Process,
    pub url: String,
    pub data: Data,
    log: NamedTempFile,
    _folder: Option<TempDir>,
}

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn refusal(&self) -> (u16, String) {
        (
            self.status,
            self.json()["error"].as_str().unwrap_or_default().to_owned(),
        )
    }
}

/// Sends just these bytes, and returns the answer if there is one.
pub fn exchange(url: &str, request: &[u8], hangs_up: bool) -> Option<Answer> {
    let mut stream = TcpStream::connect(url.strip_prefix("http://")?).ok()?;
    _ = stream.write_all(request);
    if hangs_up {
        _ = stream.shutdown(std::net::Shutdown::Write);
    }
    let mut bytes = Vec::new();
    _ = stream.read_to_end(&mut bytes);
    let end = bytes.windows(4).position(|it| it == b"\r\n\r\n")?;
    let head = String::from_utf8_lossy(&bytes[..end]).into_owned();
    Some(Answer {
        status: head.split(' ').nth(1)?.parse().ok()?,
        head,
        body: bytes[end + 4..].to_vec(),
    })
}

/// `line` is a method and a path, and may go on with headers.
pub fn request(line: &str, token: &str, body: &[u8]) -> Vec<u8> {
    let (first, headers) = line
        .split_once('\n')
        .map_or((line, String::new()), |it| (it.0, format!("{}\r\n", it.1)));
    let head = format!(
        "{first} HTTP/1.1\r\nhost: test\r\nconnection: close\r\nauthorization: Bearer {token}\r\n{headers}content-length: {}\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}

impl Server {
    pub fn with_a_folder(arguments: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let server = Self::on(&Data::Folder(folder.path().to_owned()), arguments);
        Self {
            _folder: Some(folder),
            ..server
        }
    }

    pub fn on(data: &Data, arguments: &str) -> Self {
        let log = NamedTempFile::new().unwrap();
        let mut command = data.command(&format!("--listen 127.0.0.1:0 {arguments}"));
        let mut process = Process(
            command
                .stdout(Stdio::piped())
                .stderr(log.reopen().unwrap())
                .spawn()
                .unwrap(),
        );
        let mut line = String::new();
        BufReader::new(process.0.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let url = line
            .trim()
            .strip_prefix("listening ")
            .unwrap_or_else(|| panic!("{}", fs::read_to_string(&log).unwrap()))
            .to_owned();
        Self {
            process,
            url,
            data: data.clone(),
            log,
            _folder: None,
        }
    }

    pub fn folder(&self) -> &Path {
        match &self.data {
            Data::Folder(folder) => folder,
            Data::Bucket { .. } => panic!("it has a bucket"),
        }
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub fn ask(&self, line: &str, token: &str, body: &[u8]) -> Answer {
        exchange(&self.url, &request(line, token, body), false).unwrap()
    }

    /// Returns its first device's credentials, and its recovery code.
    pub fn new_account(&self) -> (Credentials, String) {
        let (credentials, code) = Credentials::link(&self.url, None).unwrap();
        (credentials, code.unwrap())
    }

    pub fn new_remote(&self) -> (Credentials, Remote) {
        let (credentials, _) = self.new_account();
        let remote = Remote::server(&credentials).unwrap();
        (credentials, remote)
    }
}

pub fn client(credentials: &Credentials) -> sunstone_sync::Server {
    sunstone_sync::Server::new(credentials).unwrap()
}

/// Waits until every head has its verdict.
pub fn verdicts(credentials: &Credentials) -> Vec<Verdict> {
    eventually("all is replayed", || {
        client(credentials)
            .verdicts()
            .ok()
            .filter(|all| all.iter().all(|it| it.verdict != Finding::Pending))
    })
}

/// The program `minio`, from `SUNSTONE_MINIO` or the path. With `SUNSTONE_S3`, the bucket `saves` at that endpoint is used instead.
pub struct Minio {
    process: Option<Process>,
    ports: [u16; 2],
    folder: TempDir,
}

impl Minio {
    pub fn new() -> Self {
        let ports = [(); 2]
            .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|it| it.local_addr().unwrap().port());
        let mut minio = Self {
            process: None,
            ports,
            folder: TempDir::new().unwrap(),
        };
        fs::create_dir_all(minio.folder.path().join("data/saves")).unwrap();
        if std::env::var_os("SUNSTONE_S3").is_none() {
            minio.start();
        }
        minio
    }

    fn endpoint(&self) -> String {
        std::env::var("SUNSTONE_S3").unwrap_or(format!("http://127.0.0.1:{}", self.ports[0]))
    }

    pub fn start(&mut self) {
        let [address, console] = self.ports.map(|it| format!("127.0.0.1:{it}"));
        let mut command =
            Command::new(std::env::var_os("SUNSTONE_MINIO").unwrap_or("minio".into()));
        command
            .args([
                "server",
                "data",
                "--certs-dir",
                "certs",
                "--address",
                &address,
                "--console-address",
                &console,
            ])
            .current_dir(&self.folder);
        command.envs([
            ("MINIO_ROOT_USER", KEYS[0]),
            ("MINIO_ROOT_PASSWORD", KEYS[1]),
            ("MINIO_UPDATE", "off"),
            ("MINIO_BROWSER", "off"),
        ]);
        let log = File::create(self.folder.path().join("log")).unwrap();
        self.process = Some(Process(
            command
                .stdout(Stdio::null())
                .stderr(log)
                .spawn()
                .expect("MinIO is installed"),
        ));
        let is_ready = || {
            exchange(
                &self.endpoint(),
                b"GET /minio/health/cluster HTTP/1.0\r\nhost: 127.0.0.1\r\n\r\n",
                false,
            )
            .filter(|it| it.status == 200)
        };
        eventually("MinIO is ready", is_ready);
    }

    pub fn kill(&mut self) {
        self.process = None;
    }

    pub fn data(&self, prefix: &str) -> Data {
        Data::Bucket {
            endpoint: self.endpoint(),
            prefix: format!("{}/{prefix}", self.ports[0]),
        }
    }
}
