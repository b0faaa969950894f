//! `link`: makes an account on a server, or joins one.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sunstone_sync::Credentials;

use crate::output::{Output, Verdict};

#[derive(clap::Args)]
#[command(
    after_help = "Example: sunstone-replay link https://saves.example.org --credentials my-account.json"
)]
pub struct Args {
    /// The server
    url: String,
    /// A new file for this device's token, which only you can read
    #[arg(long, value_name = "FILE")]
    credentials: PathBuf,
    /// Join the account that has this recovery code or join code
    #[arg(long)]
    code: Option<String>,
    /// Allow plain http to another machine, which shows the token and the saves to the network
    #[arg(long)]
    allow_http: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let path = &args.credentials;
    ensure!(
        path.symlink_metadata().is_err(),
        "{path:?} already exists, and may be the only way into an account; choose another name"
    );
    // A join code works only once, so it must not be spent on a file that cannot be written.
    Credentials::check_writable(path)?;
    let (credentials, code) =
        Credentials::link_allowing(&args.url, args.code.as_deref(), args.allow_http)?;
    let written = credentials.write(path);
    match &code {
        Some(code) => written
            .with_context(|| format!("an account was made, with the recovery code {code}"))?,
        None => written?,
    }
    let mut result = json!({ "server": credentials.server, "account": credentials.account()?, "device": credentials.device()? });
    let words = match code {
        Some(code) => {
            result["code"] = json!(code);
            format!(
                "Made an account. Its recovery code is\n\n    {code}\n\nKeep that away from \
                    this disk. It is shown only now, and nothing else gets a lost account back."
            )
        }
        None => "This device has joined the account.".to_owned(),
    };
    out.result(&result, || words)?;
    Ok(Verdict::Ok)
}
