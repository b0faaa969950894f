//! The routes by which players send bug reports, and staff fetch them.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use serde_json::{Value, json};
use sunstone_store::{Archive, Error};
use sunstone_sync::api::{self, LARGEST_REPORT_BYTES};
use sunstone_sync::id::Id;

use super::Shared;
use super::caller::{InPath, Player};
use super::upload::{self, Upload};
use crate::accounts;
use crate::refusal::{Answer, Refusal};

fn key(account: Id, report: Id) -> String {
    format!("{}/{report}.sunlog", accounts::reports(account))
}

/// A report is named by its hash, so one that is sent twice is kept once.
pub async fn receive(
    State(service): Shared,
    Player { account, .. }: Player,
    upload: Upload<LARGEST_REPORT_BYTES>,
) -> Answer<Json<api::Received>> {
    let bytes = upload.bytes.clone();
    let report = upload::check(move || {
        match Archive::from_bundle(bytes.to_vec()).and_then(|it| it.check_chain()) {
            Ok(()) | Err(Error::Version { .. }) => Ok(Id::of_bytes(&bytes)),
            Err(error) => Err(Refusal::damaged(error)),
        }
    })
    .await?;
    service
        .store(account, &key(account, report), upload.bytes.clone(), false)
        .await?;
    Ok(Json(api::Received { report }))
}

pub async fn list(State(service): Shared) -> Answer<Json<Vec<Value>>> {
    let mut stored = service.bucket.list("reports").await?;
    stored.sort_by_key(|it| std::cmp::Reverse(it.milliseconds));
    let reports = stored.iter().filter_map(|it| {
        let (account, report) = it.key.strip_prefix("reports/")?.strip_suffix(".sunlog")?.split_once('/')?;
        Some(json!({ "account": account, "report": report, "size": it.size, "received_at": it.milliseconds / 1000 }))
    });
    Ok(Json(reports.collect()))
}

pub async fn get(
    State(service): Shared,
    InPath((account, report)): InPath<(Id, Id)>,
) -> Answer<Bytes> {
    service
        .bucket
        .get(&key(account, report))
        .await?
        .ok_or_else(Refusal::not_found)
}
