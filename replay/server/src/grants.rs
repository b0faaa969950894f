//! The grants that staff have sent to an account. Each stays after it is taken, since only a save knows that.

use std::sync::Arc;

use anyhow::Result;
use axum::http::StatusCode;
use sunstone_engine::Grant;
use sunstone_signing::grants::{self, Checked};
use sunstone_sync::id::Id;
use sunstone_sync::replica::Replica;

use crate::accounts;
use crate::reader::Reader;
use crate::refusal::{Answer, Refusal};
use crate::routes::upload;
use crate::service::Service;
use crate::verify::listing::Listing;

const MOST_GRANTS: usize = 100;

fn folder(account: Id) -> String {
    format!("{}/grants", accounts::folder(account))
}

fn key(account: Id, grant: impl std::fmt::Display) -> String {
    format!("{}/{grant}.grant", folder(account))
}

/// The oldest first. One that is damaged is left out, and `audit` finds it.
pub async fn list(service: &Service, account: Id) -> Result<Vec<Arc<Grant>>> {
    let mut all = Vec::new();
    for object in service.bucket.list(&folder(account)).await? {
        let bytes = service.bucket.get(&object.key).await?;
        all.extend(bytes.and_then(|it| grants::parse(&String::from_utf8_lossy(&it)).ok()));
    }
    all.sort_by_key(|it| it.made_at);
    Ok(all)
}

fn is_for_one_of(grant: &Grant, reader: &Reader, listing: &Listing) -> Result<bool> {
    for (&save, objects) in &listing.0 {
        let mut replica = Replica::new(reader, save, objects.names.iter().copied());
        for head in replica.heads() {
            if replica.has_had_head(&head, grant.records, &grant.head)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Refuses one that is altered, is for none of the account's saves, or has a key that the server's list lacks.
pub async fn add(service: &'static Service, account: Id, grant: Arc<Grant>) -> Answer<()> {
    let refuse = |why: String| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, "bad_grant", why);
    let (listing, reader, sent) = (
        Listing::of_account(service, account).await?,
        Reader::new(service, account),
        grant.clone(),
    );
    let check = move || {
        Ok(Checked::of(
            &sent,
            is_for_one_of(&sent, &reader, &listing)?,
            service.trusted.as_ref(),
        ))
    };
    let checked = upload::blocking(check).await?;
    if checked.is_bad() {
        return Err(refuse(format!("the grant is {}", checked.describe())));
    } else if service.bucket.list(&folder(account)).await?.len() >= MOST_GRANTS {
        return Err(refuse(format!(
            "an account is limited to {MOST_GRANTS} grants; withdraw some"
        )));
    }
    service
        .bucket
        .create_json(&key(account, &grant.id), &grants::to_json(&grant))
        .await?;
    Ok(())
}

/// A save that has taken it keeps it.
pub async fn withdraw(service: &Service, account: Id, grant: Id) -> Result<()> {
    service.bucket.remove([key(account, grant)]).await
}
