//! `attest`: writes a signed manifest of saves and their heads.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use sunstone_plugin::describe::counted;
use sunstone_signing::Purpose;
use sunstone_store::transfer::write_file;

use super::batch::{Many, failure};
use super::manifest::{Entry, Header};
use super::parallel::Job;
use super::{destination, keys};
use crate::output::{self, Output, Verdict};
use crate::sources::Wanted;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sunstone-replay attest all-saves/ --key ~/.ssh/id_ed25519 --out june.manifest
  sunstone-replay audit all-saves/ --against june.manifest --trusted allowed_signers")]
pub struct Args {
    #[command(flatten)]
    pub many: Many,
    /// A private SSH key. A passphrase is asked for, or taken from SUNSTONE_PASSPHRASE
    #[arg(long, value_name = "SSH_KEY")]
    key: PathBuf,
    /// The manifest. Its signature is FILE.sig, in the namespace `sunstone`
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

/// A head is signed only once the whole chain has been followed to it.
fn entry(job: &Job<'_>) -> Result<Entry> {
    let log = job.save.open()?;
    super::note_troubles(&job.save.name, &log);
    log.check_chain()?;
    Ok(Entry::of(job.save, &log))
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let signature = keys::signature_of(&args.out);
    [&args.out, &signature]
        .into_iter()
        .try_for_each(|it| destination::check_file_is_free(it))?;
    let key = keys::read_private(&args.key)?;
    let mut manifest = serde_json::to_vec(&Header::now(args.many.share))?;
    let (mut count, mut left_out, mut verdict) = (0, Vec::new(), Verdict::Ok);
    let batch = args.many.batch(("attest", "attesting"), Wanted::Saves)?;
    batch.for_each(
        out,
        |job| job.cached("", || entry(&job), |_| true),
        |done, _| {
            match done.outcome {
                Ok(entry) => {
                    manifest.push(b'\n');
                    serde_json::to_writer(&mut manifest, &entry)?;
                    count += 1;
                }
                Err(error) => {
                    let report = failure(&error);
                    output::note(format_args!(
                        "{:?} is left out: {}",
                        done.name, report.words
                    ));
                    left_out.push(
                        json!({ "save": done.name.to_string_lossy(), "error": report.words }),
                    );
                    verdict = verdict.max(report.verdict);
                }
            }
            Ok(())
        },
    )?;
    ensure!(
        count > 0 || left_out.is_empty(),
        "no save could be read, so there is no manifest"
    );
    manifest.push(b'\n');
    let signed = key.sign(&manifest, Purpose::Attestation)?;
    write_file(&args.out, &manifest, false)?;
    write_file(&signature, signed.as_bytes(), false)?;
    let result = json!({
        "ok": left_out.is_empty(), "manifest": args.out.to_string_lossy(), "signature": signature.to_string_lossy(),
        "key": key.fingerprint(), "saves": count, "left_out": left_out,
    });
    let but = Some(left_out.len())
        .filter(|it| *it > 0)
        .map(|it| format!(", and LEAVES OUT {it} that could not be read"));
    out.result(&result, || {
        format!(
            "{:?} has the heads of {}{}.\n{signature:?} is its signature, by {}.",
            args.out,
            counted(count, "save"),
            but.unwrap_or_default(),
            key.fingerprint()
        )
    })?;
    Ok(verdict)
}
