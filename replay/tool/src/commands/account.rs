//! `account`: shows an account on a server, and looks after it.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use sunstone_sync::api::{Code, Finding};
use sunstone_sync::id::Id;
use sunstone_sync::{Credentials, Server};

use crate::output::{Output, Verdict};

#[derive(clap::Args)]
#[command(
    after_help = "Example: sunstone-replay account --credentials my-account.json --join-code"
)]
pub struct Args {
    /// The file that `link` wrote
    #[arg(long, value_name = "FILE")]
    credentials: PathBuf,
    /// Print a short code by which one more device can join, for some minutes
    #[arg(long, group = "action")]
    join_code: bool,
    /// Print a new recovery code. The old one stops working
    #[arg(long, group = "action")]
    new_recovery_code: bool,
    /// End a device's token. The saves on that device stay
    #[arg(long, value_name = "DEVICE", group = "action")]
    unlink: Option<Id>,
    /// Delete the account with all that it holds. Give its id, to be sure. The saves on every device stay
    #[arg(long, value_name = "ACCOUNT", group = "action")]
    delete: Option<Id>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let credentials = Credentials::read(&args.credentials)?;
    let server = Server::new(&credentials)?;
    let of_code = |it: Code| {
        let lasts = it
            .expires_in_seconds
            .map(|it| format!("\nIt works once, within {} minutes.", it.div_ceil(60)));
        (json!(it), it.code + &lasts.unwrap_or_default())
    };
    let (result, words) = match (args.unlink, args.delete) {
        _ if args.join_code => of_code(server.new_join_code()?),
        _ if args.new_recovery_code => of_code(server.new_recovery_code()?),
        (Some(device), _) => {
            ensure!(
                server.account()?.devices.iter().any(|it| it.id == device),
                "the account has no device {device}"
            );
            server.unlink(device)?;
            (
                json!({ "unlinked": device }),
                format!("The device {device} is unlinked."),
            )
        }
        (_, Some(account)) => {
            ensure!(
                credentials.account()? == account,
                "these credentials are not of the account {account}"
            );
            server.delete_account()?;
            (
                json!({ "deleted": account }),
                "The account is deleted, with all that it held.".to_owned(),
            )
        }
        _ => return show(&server, out),
    };
    out.result(&result, || words).map(|()| Verdict::Ok)
}

fn show(server: &Server, out: &mut Output) -> Result<Verdict> {
    let (account, verdicts) = (server.account()?, server.verdicts()?);
    let mut lines = vec![format!(
        "Account {}, with the support code {}, and {:.1} of {} MB used",
        account.account,
        account.support_code,
        account.used_bytes as f64 / 1e6,
        account.limit_bytes / 1_000_000
    )];
    for device in &account.devices {
        lines.push(format!(
            "Device  {}  {}{}",
            device.id,
            device.name,
            if device.id == account.device {
                " (this one)"
            } else {
                ""
            }
        ));
    }
    for it in &verdicts {
        let place = it
            .tick
            .map(|tick| format!(" at {tick} (tick {})", tick.0))
            .unwrap_or_default();
        let problem = it
            .problem
            .as_ref()
            .map(|it| format!(": {it}"))
            .unwrap_or_default();
        let base = if it.base { ", from a base" } else { "" };
        lines.push(format!(
            "Save    {}  {} records, {}{base}{place}{problem}",
            it.save,
            it.records,
            it.verdict.name().replace('_', " ")
        ));
    }
    let mut result = json!(account);
    result["verdicts"] = json!(verdicts);
    out.result(&result, || lines.join("\n"))?;
    Ok(Verdict::ok_if(verdicts.iter().all(|it| {
        matches!(it.verdict, Finding::Verified | Finding::Pending)
    })))
}
