//! The client of a Sunstone server.

use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use ureq::http::{Method, Request, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use super::{Entry, Objects, RemoteError};
use crate::id::Id;
use crate::keys::Key;
use crate::{Credentials, api};

const LARGEST_ANSWER_BYTES: u64 = 64 << 20;
/// A server that asks for no longer a pause is waited for, this many times. After a longer one the request fails, and so does
/// every other until it is over.
const SHORT_PAUSE: Duration = Duration::from_secs(2);
const MOST_PAUSES: u32 = 10;
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);

/// A server's URL, which has been checked.
#[doc(hidden)]
#[derive(Clone)]
pub struct Address {
    pub url: String,
    pub host: String,
    pub is_loopback: bool,
}

impl Address {
    /// Without a scheme it is https, or on loopback http.
    pub fn parse(text: &str, allows_http: bool) -> Result<Self> {
        let text = text.trim().trim_end_matches('/').trim_end_matches("/v1");
        let (scheme, rest) = text
            .split_once("://")
            .map_or((None, text), |it| (Some(it.0.to_lowercase()), it.1));
        let invalid =
            || format!("{text:?} is not a server's address, such as https://saves.example.org");
        let uri: Uri = format!("https://{rest}")
            .parse()
            .ok()
            .with_context(invalid)?;
        let host = uri
            .host()
            .filter(|it| !it.is_empty() && !rest.contains(['@', '?', '#']))
            .with_context(invalid)?;
        let is_loopback = host.eq_ignore_ascii_case("localhost")
            || host
                .trim_matches(['[', ']'])
                .parse()
                .is_ok_and(|it: IpAddr| it.is_loopback());
        let scheme = scheme.unwrap_or(if is_loopback { "http" } else { "https" }.to_owned());
        match scheme.as_str() {
            "http" if !is_loopback && !allows_http => bail!(
                "plain http would show your saves and your token to the network; use https, or give --allow-http to `link`"
            ),
            "http" | "https" => Ok(Self {
                url: format!("{scheme}://{rest}"),
                host: host.to_lowercase(),
                is_loopback,
            }),
            _ => bail!(invalid()),
        }
    }
}

#[doc(hidden)]
pub struct Server {
    address: Address,
    token: Option<String>,
    agent: ureq::Agent,
    /// The last refusal that asked for a long pause, and when that ends.
    paused: Mutex<Option<(Instant, RemoteError)>>,
}

#[allow(
    deprecated,
    reason = "the other provider is post-quantum, but is a large C library to build"
)]
fn tls() -> TlsConfig {
    let config = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    #[cfg(any(windows, target_os = "macos"))]
    let config = config.provider(ureq::tls::TlsProvider::NativeTls);
    #[cfg(not(any(windows, target_os = "macos")))]
    let config =
        config.unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    config.build()
}

impl Server {
    pub fn new(credentials: &Credentials) -> Result<Self> {
        let address = Address::parse(&credentials.server, credentials.allow_http)?;
        Ok(Self {
            token: Some(credentials.token.clone()),
            ..Self::at(address)
        })
    }

    pub fn for_staff(url: &str, token: &str) -> Result<Self> {
        Ok(Self {
            token: Some(token.trim().to_owned()),
            ..Self::at(Address::parse(url, false)?)
        })
    }

    pub(crate) fn at(address: Address) -> Self {
        let seconds = |it| Some(Duration::from_secs(it));
        let config = ureq::Agent::config_builder()
            .tls_config(tls())
            .http_status_as_error(false)
            // A redirect could lead to plain http, or to another host.
            .max_redirects(0)
            .proxy(ureq::Proxy::try_from_env().filter(|_| !address.is_loopback))
            .user_agent("sunstone")
            .accept("")
            .max_idle_connections_per_host(6)
            .timeout_resolve(seconds(10))
            .timeout_connect(seconds(10))
            .timeout_per_read(seconds(30))
            .timeout_per_write(seconds(30))
            .timeout_global(seconds(600));
        Self {
            address,
            token: None,
            agent: config.build().into(),
            paused: Mutex::default(),
        }
    }

    fn unreachable(&self, cause: impl std::fmt::Display) -> RemoteError {
        let cause = cause.to_string();
        let cause = match cause.trim_start_matches("io: ") {
            raw if raw.contains("certificate") => {
                format!("its certificate is not to be trusted ({raw})")
            }
            raw if raw.contains("corrupt message") => "it does not speak https".to_owned(),
            raw => raw.to_owned(),
        };
        RemoteError::Unreachable(format!("{} cannot be reached: {cause}", self.address.url))
    }

    fn send_once(&self, method: &Method, path: &str, body: &[u8]) -> Result<Vec<u8>, RemoteError> {
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}/v1/{path}", self.address.url));
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        if body.len() > api::SMALL_BODY_BYTES {
            request = request.header("expect", "100-continue");
        }
        let exchange = || {
            let mut response = match body {
                [] if *method != Method::POST => self.agent.run(request.body(())?),
                _ => self.agent.run(request.body(body)?),
            }?;
            let bytes = response
                .body_mut()
                .with_config()
                .limit(LARGEST_ANSWER_BYTES)
                .read_to_vec()?;
            Ok::<_, ureq::Error>((response, bytes))
        };
        let (response, bytes) = exchange().map_err(|it| self.unreachable(it))?;
        if response.status().is_success() {
            return Ok(bytes);
        }
        let Ok(api::Refusal { error, message }) = serde_json::from_slice(&bytes) else {
            return Err(self.unreachable(format_args!(
                "it answered {}, and not as a Sunstone server does",
                response.status()
            )));
        };
        let seconds = response
            .headers()
            .get("retry-after")
            .and_then(|it| it.to_str().ok()?.parse().ok());
        Err(RemoteError::Refused {
            code: error,
            message: "the server refused: "
                .chars()
                .chain(message.chars().take(300))
                .collect(),
            retry_after: seconds.map(|it| Duration::from_secs(it).min(LONGEST_PAUSE)),
        })
    }

    fn send(&self, method: Method, path: &str, body: &[u8]) -> Result<Vec<u8>> {
        let paused = || self.paused.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, refusal)) = paused().as_ref().filter(|it| Instant::now() < it.0) {
            bail!(refusal.clone());
        }
        let mut pauses = 0..MOST_PAUSES;
        loop {
            match self.send_once(&method, path, body) {
                Err(RemoteError::Refused {
                    retry_after: Some(pause),
                    ..
                }) if pause <= SHORT_PAUSE && pauses.next().is_some() => std::thread::sleep(pause),
                Err(
                    refusal @ RemoteError::Refused {
                        retry_after: Some(pause),
                        ..
                    },
                ) => {
                    *paused() = Some((Instant::now() + pause, refusal.clone()));
                    bail!(refusal);
                }
                other => return Ok(other?),
            }
        }
    }

    fn parse<T: DeserializeOwned>(&self, answer: &[u8]) -> Result<T> {
        Ok(serde_json::from_slice(answer)
            .map_err(|_| self.unreachable("it did not answer as a Sunstone server does"))?)
    }

    fn ask<T: DeserializeOwned>(&self, method: Method, path: &str, body: &[u8]) -> Result<T> {
        self.parse(&self.send(method, path, body)?)
    }

    pub(crate) fn post<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T> {
        self.ask(Method::POST, path, &serde_json::to_vec(body)?)
    }

    pub fn account(&self) -> Result<api::Account> {
        self.ask(Method::GET, "account", &[])
    }

    pub fn verdicts(&self) -> Result<Vec<api::Verdict>> {
        self.ask(Method::GET, "verdicts", &[])
    }

    /// Returns the JSON of each grant that staff have sent to this account, taken or not.
    pub fn grants(&self) -> Result<Vec<serde_json::Value>> {
        self.ask(Method::GET, "grants", &[])
    }

    pub fn send_grant(&self, account: Id, grant: &serde_json::Value) -> Result<()> {
        self.post::<serde_json::Map<_, _>>(&format!("staff/accounts/{account}/grants"), grant)
            .map(drop)
    }

    pub fn new_join_code(&self) -> Result<api::Code> {
        self.ask(Method::POST, "join-code", &[])
    }

    /// The code before it stops working.
    pub fn new_recovery_code(&self) -> Result<api::Code> {
        self.ask(Method::POST, "recovery-code", &[])
    }

    pub fn unlink(&self, device: Id) -> Result<()> {
        self.send(Method::DELETE, &format!("devices/{device}"), &[])
            .map(drop)
    }

    pub fn delete_account(&self) -> Result<()> {
        self.send(Method::DELETE, "account", &[]).map(drop)
    }

    pub fn send_report(&self, bundle: &[u8]) -> Result<Id> {
        ensure!(
            bundle.len() <= api::LARGEST_REPORT_BYTES,
            "a server takes a report of at most {} MiB",
            api::LARGEST_REPORT_BYTES >> 20
        );
        Ok(self
            .ask::<api::Received>(Method::POST, "reports", bundle)?
            .report)
    }
}

impl Objects for Server {
    fn list(&self, save: Option<Id>) -> Result<Vec<Entry>> {
        let objects: Vec<api::Object> = self.ask(
            Method::GET,
            &save.map_or("saves".to_owned(), |it| format!("saves/{it}")),
            &[],
        )?;
        let entry = |it: api::Object| {
            Some(Entry {
                key: Key::parse(&it.key)?,
                size: it.size,
                stamp: it.stamp,
            })
        };
        Ok(objects.into_iter().filter_map(entry).collect())
    }

    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>> {
        match self.send(Method::GET, &key.to_string(), &[]) {
            Err(error) if RemoteError::is(&error, "not_found") => Ok(None),
            other => other.map(Some),
        }
    }

    /// A hotel's login page answers 200 too, so only the server's own answer counts.
    fn put(&self, key: &Key, bytes: &[u8]) -> Result<()> {
        self.ask::<serde_json::Map<_, _>>(Method::PUT, &key.to_string(), bytes)
            .map(drop)
    }

    fn remove(&self, keys: &[Key]) -> Result<()> {
        keys.chunks(api::MOST_REMOVALS).try_for_each(|keys| {
            let keys = keys.iter().map(Key::to_string).collect();
            self.post::<serde_json::Map<_, _>>("removals", &api::Removals { keys })
                .map(drop)
        })
    }
}
