//! The routes that list, read, create and remove the objects of saves, and show their verdicts.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::Uri;
use serde_json::Value;
use sunstone_sync::api;
use sunstone_sync::id::Id;
use sunstone_sync::keys::{Key, Name, TipKind};
use sunstone_sync::push::{self, Flaw, LARGEST_OBJECT_BYTES};

use super::caller::{InPath, Player};
use super::upload::{self, JsonBody, Upload};
use super::{Shared, done};
use crate::accounts;
use crate::refusal::{Answer, Refusal};
use crate::service::Service;
use crate::verify::listing::{Listing, stored_key};

fn key_of(uri: &Uri) -> Option<Key> {
    Key::parse(uri.path().strip_prefix("/v1/")?)
}

async fn list(service: &Service, account: Id, folder: &str) -> Answer<Json<Vec<api::Object>>> {
    let prefix = accounts::folder(account) + "/";
    let stored = service.bucket.list(&format!("{prefix}{folder}")).await?;
    // A server that was killed has left its queue undone.
    Listing::of(&stored).queue_unverified(service, account);
    let objects = stored.iter().filter_map(|it| {
        let key = it
            .key
            .strip_prefix(&prefix)
            .filter(|it| Key::parse(it).is_some())?;
        Some(api::Object {
            key: key.to_owned(),
            size: it.size,
            stamp: it.milliseconds,
        })
    });
    Ok(Json(objects.collect()))
}

pub async fn list_all(State(service): Shared, player: Player) -> Answer<Json<Vec<api::Object>>> {
    list(service, player.account, "saves").await
}

pub async fn list_one(
    State(service): Shared,
    player: Player,
    InPath(save): InPath<Id>,
) -> Answer<Json<Vec<api::Object>>> {
    list(service, player.account, &format!("saves/{save}")).await
}

pub async fn get(State(service): Shared, player: Player, uri: Uri) -> Answer<Bytes> {
    let key = key_of(&uri).ok_or_else(Refusal::not_found)?;
    service
        .bucket
        .get(&stored_key(player.account, &key))
        .await?
        .ok_or_else(Refusal::not_found)
}

pub async fn put(
    State(service): Shared,
    Player { account, .. }: Player,
    uri: Uri,
    upload: Upload<LARGEST_OBJECT_BYTES>,
) -> Answer<Json<Value>> {
    let key = key_of(&uri).ok_or(Refusal::bad_request(
        "that is not the name of a segment or a tip",
    ))?;
    let bytes = upload.bytes.clone();
    upload::blocking(move || match push::check(&key.name, &bytes) {
        Ok(()) | Err(Flaw::TooNew) => Ok(()),
        Err(flaw) => Err(Refusal::damaged(format!("the upload {flaw}"))),
    })
    .await?;
    let is_a_marker = matches!(key.name, Name::Tip(it) if it.kind == TipKind::Deleted);
    service
        .store(
            account,
            &stored_key(account, &key),
            upload.bytes.clone(),
            is_a_marker,
        )
        .await?;
    if matches!(key.name, Name::Tip(_)) && !is_a_marker {
        service.queue.add(account, key.save);
    }
    Ok(done())
}

pub async fn remove(
    State(service): Shared,
    Player { account, .. }: Player,
    JsonBody(removals): JsonBody<api::Removals>,
) -> Answer<Json<Value>> {
    let keys: Option<Vec<_>> = removals.keys.iter().map(|it| Key::parse(it)).collect();
    let keys = keys.ok_or(Refusal::bad_request(
        "one of those is not the name of a segment or a tip",
    ))?;
    service
        .bucket
        .remove(Vec::from_iter(
            keys.iter().map(|it| stored_key(account, it)),
        ))
        .await?;
    service.forget_count(account);
    // That removes their verdicts.
    keys.iter()
        .for_each(|it| service.queue.add(account, it.save));
    Ok(done())
}

async fn verdicts_of(service: &Service, account: Id) -> Answer<Json<Vec<api::Verdict>>> {
    let listing = Listing::of_account(service, account).await?;
    listing.queue_unverified(service, account);
    Ok(Json(listing.verdicts(service).await?))
}

pub async fn verdicts(State(service): Shared, player: Player) -> Answer<Json<Vec<api::Verdict>>> {
    verdicts_of(service, player.account).await
}

pub async fn verdicts_for_staff(
    State(service): Shared,
    InPath(account): InPath<Id>,
) -> Answer<Json<Vec<api::Verdict>>> {
    verdicts_of(service, account).await
}
