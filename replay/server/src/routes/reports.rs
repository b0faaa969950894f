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
use crate::findings::{self, Received};
use crate::refusal::{Answer, Refusal};

/// A report is named by its hash, so one that is sent twice is kept once.
pub async fn receive(
    State(service): Shared,
    Player { account, .. }: Player,
    upload: Upload<LARGEST_REPORT_BYTES>,
) -> Answer<Json<api::Received>> {
    let bytes = upload.bytes.clone();
    let report = upload::blocking(move || {
        match Archive::from_bundle(bytes.to_vec()).and_then(|it| it.check_chain()) {
            Ok(()) | Err(Error::Version { .. }) => Ok(Id::of_bytes(&bytes)),
            Err(error) => Err(Refusal::damaged(error)),
        }
    })
    .await?;
    service
        .store(
            account,
            &accounts::report_key(account, report),
            upload.bytes.clone(),
            false,
        )
        .await?;
    service.queue.add_report(account, report);
    Ok(Json(api::Received { report }))
}

pub async fn list(State(service): Shared) -> Answer<Json<Vec<Value>>> {
    let describe = |it: Received| json!({ "account": it.account, "report": it.report, "size": it.size, "received_at": it.milliseconds / 1000 });
    Ok(Json(
        findings::list(service, "reports")
            .await?
            .into_iter()
            .map(describe)
            .collect(),
    ))
}

pub async fn get(
    State(service): Shared,
    InPath((account, report)): InPath<(Id, Id)>,
) -> Answer<Bytes> {
    service
        .bucket
        .get(&accounts::report_key(account, report))
        .await?
        .ok_or_else(Refusal::not_found)
}
