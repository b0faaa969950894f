//! What triage has found of each bug report. It is kept in the bucket for each build, and can be made again.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};
use sunstone_qa::triage::{Examined, Outcome};
use sunstone_sync::id::Id;
use tokio::runtime::Handle;

use crate::accounts;
use crate::service::Service;
use crate::worker::reports::Triaged;
use crate::worker::{Pool, Question};

/// The inbox has the newest so many reports.
pub const MOST_REPORTS: usize = 20_000;
const READ_AT_ONCE: usize = 16;
/// Another build's findings are left for this long, in case its server is running too.
const OTHER_BUILDS_SECONDS: u64 = 24 * 3600;

#[derive(Clone, Copy)]
pub struct Received {
    pub account: Id,
    pub report: Id,
    pub size: u64,
    pub milliseconds: u64,
}

/// Lists the reports in a folder of them, the newest first.
pub async fn list(service: &Service, folder: &str) -> Result<Vec<Received>> {
    let mut reports = Vec::from_iter(service.bucket.list(folder).await?.into_iter().filter_map(
        |it| {
            let (account, report) = it
                .key
                .strip_prefix("reports/")?
                .strip_suffix(".sunlog")?
                .split_once('/')?;
            Some(Received {
                account: account.parse().ok()?,
                report: report.parse().ok()?,
                size: it.size,
                milliseconds: it.milliseconds,
            })
        },
    ));
    reports.sort_by_key(|it| std::cmp::Reverse(it.milliseconds));
    Ok(reports)
}

fn key(service: &Service, account: Id, report: Id) -> String {
    format!(
        "{}/{report}_{}.json",
        accounts::findings(account),
        service.program
    )
}

/// One that is damaged counts as absent, and is removed so that it can be made again.
pub async fn read(service: &Service, account: Id, report: Id) -> Result<Option<Triaged>> {
    let key = key(service, account, report);
    match service
        .bucket
        .get(&key)
        .await?
        .map(|it| serde_json::from_slice(&it))
    {
        Some(Err(_)) => service.bucket.remove([key]).await.map(|()| None),
        other => Ok(other.transpose()?),
    }
}

/// Examines a report, unless that has been done. It blocks.
pub fn make(
    service: &Service,
    (workers, runtime): (&Pool, &Handle),
    account: Id,
    report: Id,
) -> Result<()> {
    if runtime.block_on(read(service, account, report))?.is_some() {
        return Ok(());
    }
    let Some(bundle) =
        runtime.block_on(service.bucket.get(&accounts::report_key(account, report)))?
    else {
        return Ok(());
    };
    let failed = |why| Triaged {
        examined: Examined {
            outcome: Outcome::Unexamined(why),
            ..Examined::default()
        },
        reproduction: None,
    };
    let triaged = workers
        .ask(&Question::Triage(sunstone_qa::encoded::Encoded(
            bundle.into(),
        )))?
        .unwrap_or_else(failed);
    runtime
        .block_on(
            service
                .bucket
                .create_json(&key(service, account, report), &triaged),
        )
        .map(drop)
}

/// Queues the reports that this build has not examined, and removes what other builds found.
pub async fn sweep(service: &Service) -> Result<()> {
    let (ending, stored) = (
        format!("_{}.json", service.program),
        service.bucket.list("findings").await?,
    );
    let (ours, others): (Vec<_>, Vec<_>) =
        stored.into_iter().partition(|it| it.key.ends_with(&ending));
    let is_old = |milliseconds: u64| {
        milliseconds / 1000 + OTHER_BUILDS_SECONDS < sunstone_sync::seconds_now()
    };
    service
        .bucket
        .remove(Vec::from_iter(
            others
                .into_iter()
                .filter(|it| is_old(it.milliseconds))
                .map(|it| it.key),
        ))
        .await?;
    let done: std::collections::HashSet<_> = ours.into_iter().map(|it| it.key).collect();
    for it in list(service, "reports")
        .await?
        .iter()
        .take(MOST_REPORTS)
        .filter(|it| !done.contains(&key(service, it.account, it.report)))
    {
        service.queue.wait_for_room().await;
        service.queue.add_report(it.account, it.report);
    }
    Ok(())
}

/// The findings that have been read, without their bundles. A finding never changes.
#[derive(Default)]
pub struct Remembered(Mutex<HashMap<[Id; 2], Arc<Triaged>>>);

impl Remembered {
    /// Returns `None` for a report that is still to be examined, and queues it.
    pub async fn get(
        &self,
        service: &Service,
        account: Id,
        report: Id,
    ) -> Result<Option<Arc<Triaged>>> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(triaged) = all().get(&[account, report]) {
            return Ok(Some(Arc::clone(triaged)));
        }
        let Some(mut triaged) = read(service, account, report).await? else {
            service.queue.add_report(account, report);
            return Ok(None);
        };
        triaged
            .reproduction
            .iter_mut()
            .for_each(|it| it.bundle.0 = Vec::new());
        let mut all = all();
        if all.len() > 2 * MOST_REPORTS {
            all.clear();
        }
        Ok(Some(Arc::clone(
            all.entry([account, report]).or_insert(triaged.into()),
        )))
    }

    /// Returns those of the reports that have been examined.
    pub async fn get_all(
        &self,
        service: &Service,
        reports: Vec<Received>,
    ) -> Result<Vec<(Received, Arc<Triaged>)>> {
        let get = |it: Received| async move {
            anyhow::Ok(
                self.get(service, it.account, it.report)
                    .await?
                    .map(|triaged| (it, triaged)),
            )
        };
        let found: Vec<_> = stream::iter(reports)
            .map(get)
            .buffered(READ_AT_ONCE)
            .try_collect()
            .await?;
        Ok(found.into_iter().flatten().collect())
    }
}
