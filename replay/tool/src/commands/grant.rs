//! `grant`: makes a signed gift for one save, and may send it to the player through the server.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use sunstone_engine::Grant;
use sunstone_plugin::erased::AnyState;
use sunstone_signing::grants::{self, Checked};
use sunstone_store::{Archive, transfer};
use sunstone_sync::id::Id;
use sunstone_sync::{Server, codes, seconds_now};

use super::provenance::describe_grant;
use super::{destination, item_name, keys};
use crate::games;
use crate::output::{self, Output, Verdict};

const STAFF_TOKEN: &str = "SUNSTONE_STAFF_TOKEN";

#[derive(clap::Args)]
#[command(
    group(clap::ArgGroup::new("gift").required(true).multiple(true)),
    after_help = "Examples:
  sunstone-replay grant their.sunlog --item silver=40 --key support-key --reason \"Lost in a purge\" --ticket 1234 --out 1234.grant
  sunstone-replay grant their.sunlog --home --key support-key --reason Stuck --out stuck.grant --server URL --player SUPPORT-CODE"
)]
pub struct Args {
    /// The player's save, or any copy or bug report of it. It is not changed
    #[arg(value_parser = super::save_argument())]
    save: PathBuf,
    /// So many of an item, such as silver=40. Give it again for another
    #[arg(long, value_name = "ITEM=COUNT", value_parser = parse_item, group = "gift")]
    item: Vec<(String, u64)>,
    /// Short for --item coins=N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), group = "gift")]
    coins: Option<u64>,
    /// Bring the player home from wherever they are stuck
    #[arg(long, group = "gift")]
    home: bool,
    /// A private SSH key. A passphrase is asked for, or taken from SUNSTONE_PASSPHRASE
    #[arg(long, value_name = "SSH_KEY")]
    key: PathBuf,
    /// Why it is given. The player reads this
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// The support ticket
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true
    )]
    ticket: String,
    /// Who gives it [default: the key's comment]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// The file for the player to open
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also send it through this server, with the staff token in SUNSTONE_STAFF_TOKEN
    #[arg(long, value_name = "URL", requires = "player")]
    server: Option<String>,
    /// The support code that the player reads out, or their account
    #[arg(long, value_name = "CODE", value_parser = parse_player, requires = "server")]
    player: Option<Id>,
    #[command(flatten)]
    trusted: keys::TrustedFlag,
}

fn parse_item(text: &str) -> Result<(String, u64)> {
    let item = text.split_once('=').and_then(|(name, count)| {
        Some((
            name.trim().to_owned(),
            count.trim().parse().ok().filter(|it| *it > 0)?,
        ))
    });
    item.context("give an item and how many, as in silver=40")
}

fn parse_player(text: &str) -> Result<Id> {
    codes::account_of(text)
        .or(text.trim().parse().ok())
        .context("a support code has 15 letters and digits, and this one is misread")
}

fn unsigned(args: &Args, (log, state): (&Archive, &dyn AnyState), by: String) -> Result<Grant> {
    let mut grant = Grant::default();
    for (name, count) in args
        .item
        .iter()
        .cloned()
        .chain(args.coins.map(|it| ("coins".to_owned(), it)))
    {
        let known = item_name::resolve(state, &name);
        if let (None, Some(near)) = (&known, item_name::nearest(state, &name)) {
            bail!("there is no item {name:?}; the nearest is {near}");
        }
        let name = known.unwrap_or(name);
        ensure!(
            grant.gift.items.insert(name.clone(), count).is_none(),
            "{name:?} is given twice"
        );
    }
    grant.gift.brings_home = args.home;
    (grant.id, grant.made_at) = (Id::random()?.to_string(), seconds_now());
    (grant.game, grant.records, grant.head) =
        (log.game().to_owned(), log.end().records, log.end().head);
    (grant.by, grant.reason, grant.ticket) = (
        by,
        args.reason.trim().to_owned(),
        args.ticket.trim().to_owned(),
    );
    Ok(grant)
}

/// Has a copy of the game take it, so that what cannot be given is refused here. Returns each holding before and after.
fn try_out(
    grant: &Arc<Grant>,
    log: &Archive,
    before: &dyn AnyState,
) -> Result<BTreeMap<String, [u64; 2]>> {
    let mut game = games::of(log)?.at_base(before, log.through())?;
    game.take_grant(Arc::clone(grant))?;
    let (both, mut changes) = (
        [before.holdings(), game.state().holdings()],
        BTreeMap::new(),
    );
    for name in both.iter().flat_map(BTreeMap::keys) {
        changes.insert(
            name.clone(),
            both.each_ref().map(|it| it.get(name).copied().unwrap_or(0)),
        );
    }
    changes.retain(|_, [before, after]| before != after);
    Ok(changes)
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    ensure!(!args.reason.trim().is_empty(), "--reason is empty");
    destination::check_file_is_free(&args.out)?;
    let connect = |url: &String| {
        Server::for_staff(
            url,
            &std::env::var(STAFF_TOKEN)
                .ok()
                .with_context(|| format!("--server needs a staff token in {STAFF_TOKEN}"))?,
        )
    };
    let server = args.server.as_ref().map(connect).transpose()?;
    let (log, key) = (super::open(&args.save)?, keys::read_private(&args.key)?);
    ensure!(
        !log.origin().is_synthetic,
        "{:?} is synthetic, and so no player's save",
        args.save
    );
    let by = [
        args.by.as_deref().unwrap_or_default().trim(),
        key.comment(),
        "Support",
    ]
    .into_iter()
    .find(|it| !it.is_empty());
    let state = games::replay(&log)?.state_at(log.through())?;
    let grant = Arc::new(grants::sign(
        unsigned(args, (&log, &*state), by.unwrap_or_default().to_owned())?,
        &key,
    )?);
    let checked = Checked::of(&grant, true, args.trusted.read()?.as_ref());
    ensure!(!checked.is_bad(), "it would be {}", checked.describe());
    let (changes, file) = (try_out(&grant, &log, &*state)?, grants::to_json(&grant));
    for taken in state.grants() {
        let is_same = !grant.ticket.is_empty() && taken.grant.ticket == grant.ticket;
        let lead = if is_same {
            "THIS TICKET HAS BEEN PAID: "
        } else {
            ""
        };
        output::note(format_args!(
            "{lead}at {} the save took {}",
            taken.tick,
            describe_grant(&taken.grant)
        ));
    }
    transfer::write_file(&args.out, format!("{file:#}\n").as_bytes(), false)?;
    if let Some((server, player)) = server.zip(args.player) {
        let advice = || {
            format!(
                "{:?} is made, but was not sent. If the server refuses the grant itself, delete it and sign another; \
                 otherwise send that same file later, from the console",
                args.out
            )
        };
        server.send_grant(player, &file).with_context(advice)?;
    }
    let mut result = sunstone_plugin::describe::grant_data(&grant);
    (result["grant"], result["key"], result["sent"]) = (
        args.out.to_string_lossy().into(),
        key.fingerprint().into(),
        args.server.is_some().into(),
    );
    result["changes"] = json!(changes);
    out.result(&result, || {
        let changes: String = changes.iter().map(|(name, [before, after])| format!("\n  {name}: {before} would become {after}")).collect();
        let next = match args.server {
            Some(_) => "It is sent. The game offers it at the title screen, or within five minutes of play.",
            None => "Send it to the player, who drops it on the game's window. Or send it from their page of the console.",
        };
        format!("{:?} gives {}\nIt is for this save, however far it is played on, and is taken once.{changes}\n{next}", args.out, describe_grant(&grant))
    })?;
    Ok(Verdict::Ok)
}
