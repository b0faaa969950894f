//! `redeem`: has a save take a grant, as the game does when the player opens one.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use sunstone_engine::{Grant, TakenGrant};
use sunstone_signing::Trusted;
use sunstone_signing::grants::{self, Checked};
use sunstone_store::{Archive, is_save_folder};
use sunstone_sync::{Credentials, Server};

use super::keys::TrustedFlag;
use super::provenance::{describe_grant, grant_json};
use crate::games;
use crate::output::{self, Output, Verdict};

#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if a grant is refused.

Examples:
  sunstone-replay redeem my-save 1234.grant
  sunstone-replay redeem my-save --credentials me.json")]
pub struct Args {
    /// A save folder
    #[arg(value_parser = super::save_argument())]
    save: PathBuf,
    /// The file that `grant` made
    #[arg(required_unless_present = "credentials")]
    grant: Option<PathBuf>,
    /// Take those that are waiting for this save on the server. It is the file that `link` wrote
    #[arg(long, value_name = "FILE", conflicts_with = "grant")]
    credentials: Option<PathBuf>,
    #[command(flatten)]
    trusted: TrustedFlag,
}

fn taken_at(grant: &Grant, log: &Archive) -> Result<Option<sunstone_engine::Tick>> {
    let state = games::replay(log)?.state_at(log.through())?;
    Ok(state
        .grants()
        .iter()
        .find(|it| it.grant.id == grant.id)
        .map(|it| it.tick))
}

fn waiting(credentials: &Credentials, log: &Archive) -> Result<Vec<Arc<Grant>>> {
    let mut waiting = Vec::new();
    for file in Server::new(credentials)?.grants()? {
        let grant = grants::from_json(file)?;
        if grants::is_for(&grant, log)? && taken_at(&grant, log)?.is_none() {
            waiting.push(grant);
        }
    }
    Ok(waiting)
}

/// A refusal is found before the save is opened to play, so that it changes nothing.
fn take(grant: &Arc<Grant>, args: &Args, trusted: Option<&Trusted>) -> Result<(Value, String)> {
    let log = Archive::open(&args.save)?;
    let checked = Checked::of(grant, grants::is_for(grant, &log)?, trusted);
    let refusal = match taken_at(grant, &log)? {
        _ if checked.is_bad() => Some((
            json!(checked.check),
            format!("it is {}", checked.describe()),
        )),
        Some(tick) => Some((
            json!("taken_before"),
            format!("this save has taken it already, at {tick}"),
        )),
        None => None,
    };
    if let Some((refused, why)) = refusal {
        let json = json!({ "ok": false, "id": grant.id, "refused": refused, "problem": why, "key": checked.key });
        return Ok((
            json,
            format!("The grant is refused, and nothing is changed: {why}"),
        ));
    }
    let game = games::of(&log)?;
    drop(log);
    let mut session = game
        .open(&args.save)
        .and_then(|resume| resume())
        .with_context(|| format!("cannot open {:?}", args.save))?;
    let taken = TakenGrant::new(session.now(), grant);
    session.take_grant(Arc::clone(grant))?;
    session.close()?.notices.iter().for_each(output::note);
    let mut json = grant_json(&taken, &checked);
    json["ok"] = true.into();
    Ok((
        json,
        format!(
            "{:?} has taken {}\n  It is {}.",
            args.save,
            describe_grant(grant),
            checked.describe()
        ),
    ))
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    ensure!(
        !grants::looks_like_grant(&args.save),
        "give the save first, and then the grant"
    );
    let (log, trusted) = (super::open(&args.save)?, args.trusted.read()?);
    ensure!(
        is_save_folder(&args.save),
        "only a save folder can take a grant; `import` makes one of {:?}",
        args.save
    );
    let all = match &args.credentials {
        Some(path) => waiting(&Credentials::read(path)?, &log)?,
        None => Vec::from_iter(args.grant.as_deref().map(grants::read).transpose()?),
    };
    output::end_progress();
    if all.is_empty() {
        out.narrate("No grant is waiting for this save.")?;
    }
    let mut verdict = Verdict::Ok;
    for grant in &all {
        let (json, words) = take(grant, args, trusted.as_ref())?;
        verdict = verdict.max(Verdict::ok_if(json["ok"] == true));
        out.result(&json, || words)?;
    }
    Ok(verdict)
}
