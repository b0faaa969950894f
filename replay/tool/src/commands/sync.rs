//! `sync`: brings a folder of saves and a remote together, both ways, once.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use sunstone_store::is_save_folder;
use sunstone_sync::{Credentials, Outcome, Remote, RemoteDamage, Saves, Synced, move_to_trash};

use crate::games;
use crate::output::{self, Output, Verdict};

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay sync my-saves --remote /mnt/nas/sunstone")]
pub struct Args {
    /// A folder of save folders, which is made if it is absent
    #[arg(value_name = "DIR")]
    saves: PathBuf,
    /// A folder, which is made if it is absent, or a server [default: the server in the credentials]
    #[arg(
        long,
        value_name = "FOLDER|URL",
        required_unless_present = "credentials"
    )]
    remote: Option<OsString>,
    /// For a server: the file that `link` wrote
    #[arg(long, value_name = "FILE")]
    credentials: Option<PathBuf>,
    /// Also read every copy on the remote, and send again any that is damaged
    #[arg(long)]
    check: bool,
    /// First move this save to the trash, which deletes it on every device
    #[arg(long, value_name = "SAVE")]
    delete: Vec<PathBuf>,
    /// Where deleted saves go [default: DIR/.trash]
    #[arg(long, value_name = "DIR")]
    trash: Option<PathBuf>,
}

fn remote(args: &Args) -> Result<Remote> {
    let url = args
        .remote
        .as_ref()
        .and_then(|it| it.to_str())
        .filter(|it| it.contains("://"));
    let folder = match (&args.credentials, &args.remote) {
        (Some(file), None) => return Remote::server(&Credentials::read(file)?),
        (Some(file), Some(url)) if !Path::new(url).is_dir() => {
            return Remote::server(&Credentials::read(file)?.at(&url.to_string_lossy())?);
        }
        (None, Some(folder)) if url.is_none() => Path::new(folder),
        (None, _) if url.is_some_and(|it| it.starts_with("s3:")) => {
            bail!("a bucket is reached through a server: start one with it as --data")
        }
        (None, _) => bail!("a server needs --credentials FILE, which `link` writes"),
        (Some(_), _) => bail!("--credentials is for a server, and the remote is a folder"),
    };
    ensure!(
        !looks_like_a_server(folder),
        "{folder:?} looks like a server, which needs --credentials FILE; for a folder of that \
        name, put ./ before it"
    );
    let own = Remote::own_folder_within(folder, games::program().name.trim_end_matches("-replay"));
    Remote::new_folder(own.as_deref().unwrap_or(folder), &args.saves)
}

fn looks_like_a_server(folder: &Path) -> bool {
    let name = folder.to_string_lossy();
    let has_port = name
        .rsplit_once(':')
        .is_some_and(|it| it.1.parse::<u16>().is_ok());
    let has_domain = name.matches('.').count() > 1
        || [".com", ".org", ".net"].iter().any(|it| name.ends_with(it));
    !name.contains(['/', '\\']) && !folder.exists() && (has_port || has_domain)
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    ensure!(
        !is_save_folder(&args.saves),
        "{:?} is one save; give the folder that it is in",
        args.saves
    );
    let (remote, trash) = (
        remote(args)?,
        args.trash.clone().unwrap_or(args.saves.join(".trash")),
    );
    let deleted: Vec<_> = args
        .delete
        .iter()
        .map(|it| one_of(&args.saves, it))
        .collect::<Result<_>>()?;
    for save in deleted {
        move_to_trash(&save, &trash).with_context(|| format!("cannot delete {save:?}"))?;
    }
    let saves = Saves::new(&args.saves)
        .trash(trash)
        .games(games::all().iter());
    let report = if args.check {
        saves.check(&remote)
    } else {
        saves.sync(&remote)
    }?;
    for save in &report.saves {
        out.result(&to_json(save), || describe(save))?;
    }
    if report.saves.is_empty() && report.failures.is_empty() && report.waiting.is_empty() {
        out.narrate("There are no saves, here or on the remote.")?;
    }
    out.flush()?;
    if report.was_emptied {
        output::note(
            "the remote had none of what was sent to it before; if its disk is not mounted, these copies are not where you think",
        );
    }
    report.waiting.iter().for_each(output::note);
    let failures = report.failures.iter().map(|error| {
        output::note(format_args!("{error:#}"));
        if error.is::<RemoteDamage>() {
            Verdict::Finding
        } else {
            Verdict::of(error)
        }
    });
    let has_finding = report
        .saves
        .iter()
        .any(|it| it.outcome == Outcome::KeptBoth || it.is_behind);
    Ok(failures.fold(Verdict::ok_if(!has_finding), Verdict::max))
}

/// Takes a save's path, or its name among the saves.
fn one_of(saves: &Path, save: &Path) -> Result<PathBuf> {
    let is_within = |it: &PathBuf| {
        it.canonicalize()
            .ok()
            .zip(saves.canonicalize().ok())
            .is_some_and(|(it, saves)| it.starts_with(saves))
    };
    let found = [save.to_owned(), saves.join(save)]
        .into_iter()
        .find(|it| is_save_folder(it) && is_within(it));
    found.with_context(|| format!("{save:?} is not one of the saves in {saves:?}"))
}

fn to_json(save: &Synced) -> Value {
    let mut line = json!({
        "save": save.folder.to_string_lossy(), "outcome": save.outcome, "records": save.end.records, "head": save.end.head,
        "ticks": save.through, "id": save.id, "name": save.name, "behind": save.is_behind,
    });
    if let Some((other, at)) = &save.parted {
        line["parted"] = json!({ "from": other.to_string_lossy(), "seq": at.records, "tick": at.tick, "time": at.tick.to_string() });
    }
    line
}

fn describe(save: &Synced) -> String {
    let outcome = json!(save.outcome)
        .as_str()
        .unwrap_or_default()
        .replace('_', " ");
    let mut words = format!(
        "{outcome:<15}{:?}: {} records through {}",
        save.folder, save.end.records, save.through
    );
    if save.folder.file_name().is_some_and(|it| *it != *save.name) {
        words += &format!(", called {:?}", save.name);
    }
    words += &format!(" ({})", save.id);
    if let Some((other, at)) = &save.parted {
        words += &format!(
            "\n{:15}It was played apart from {other:?} after {} (tick {}). Both stay.",
            "", at.tick, at.tick.0
        );
    }
    if save.is_behind {
        words += &format!(
            "\n{:15}The remote has other play of it. Close the game, and sync again.",
            ""
        );
    }
    words
}
