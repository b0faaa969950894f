//! The routes that make, join, show and delete an account.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use serde_json::Value;
use sunstone_sync::api;
use sunstone_sync::id::Id;

use super::caller::{InPath, Peer, Player};
use super::upload::JsonBody;
use super::{Shared, done};
use crate::refusal::{Answer, Refusal};
use crate::{accounts, secrets};

/// By then, whatever was being written to a deleted account has been.
const LAST_WRITES: Duration = Duration::from_secs(60);

pub async fn create(
    State(service): Shared,
    Extension(Peer(peer)): Extension<Peer>,
    JsonBody(device): JsonBody<api::NewDevice>,
) -> Answer<Json<api::Linked>> {
    service.limits.new_accounts.take(peer)?;
    let account = Id::random()?;
    let token = accounts::add_device(&service.bucket, account, &device.name).await?;
    Ok(Json(api::Linked {
        token,
        code: Some(accounts::new_code(&service.bucket, account, None).await?),
    }))
}

pub async fn join(
    State(service): Shared,
    Extension(Peer(peer)): Extension<Peer>,
    JsonBody(device): JsonBody<api::NewDevice>,
) -> Answer<Json<api::Linked>> {
    let wrong = |message| Refusal::new(StatusCode::FORBIDDEN, "wrong_code", message);
    // The guess is counted first, so that many at once gain nothing.
    service.limits.guesses.take(peer)?;
    let code = secrets::as_meant(&device.code).ok_or(wrong(
        "a join code has 8 letters and digits, and a recovery code 24",
    ))?;
    if code.len() == secrets::SHORT {
        service.limits.all_join_guesses.take(())?;
    }
    let account = accounts::redeem(&service.bucket, &code)
        .await?
        .ok_or(wrong("that code is wrong, or has expired or been used"))?;
    service.limits.guesses.give_back(&peer);
    let devices = accounts::devices(&service.bucket, account).await?;
    if devices.len() >= accounts::MOST_DEVICES {
        // One who has lost every disk has no device to unlink the others with.
        if code.len() == secrets::SHORT {
            let message = format!(
                "an account has at most {} devices; unlink one first",
                accounts::MOST_DEVICES
            );
            return Err(Refusal::new(
                StatusCode::CONFLICT,
                "too_many_devices",
                message,
            ));
        }
        accounts::remove_device(&service.bucket, account, devices[0].id).await?;
    }
    Ok(Json(api::Linked {
        token: accounts::add_device(&service.bucket, account, &device.name).await?,
        code: None,
    }))
}

pub async fn show(
    State(service): Shared,
    Player { account, device }: Player,
) -> Answer<Json<api::Account>> {
    Ok(Json(api::Account {
        account,
        device,
        devices: accounts::devices(&service.bucket, account).await?,
        used_bytes: service.count_bytes(account).await?,
        support_code: sunstone_sync::codes::support_code(account),
        limit_bytes: service.limits.account_bytes(),
    }))
}

pub async fn unlink(
    State(service): Shared,
    player: Player,
    InPath(device): InPath<Id>,
) -> Answer<Json<Value>> {
    accounts::remove_join_code(&service.bucket, player.account).await?;
    accounts::remove_device(&service.bucket, player.account, device).await?;
    Ok(done())
}

pub async fn join_code(State(service): Shared, player: Player) -> Answer<Json<api::Code>> {
    let expires_in_seconds = Some(service.limits.options.join_code_seconds.into());
    Ok(Json(api::Code {
        code: accounts::new_code(&service.bucket, player.account, expires_in_seconds).await?,
        expires_in_seconds,
    }))
}

pub async fn recovery_code(State(service): Shared, player: Player) -> Answer<Json<api::Code>> {
    Ok(Json(api::Code {
        code: accounts::new_code(&service.bucket, player.account, None).await?,
        expires_in_seconds: None,
    }))
}

pub async fn delete(State(service): Shared, Player { account, .. }: Player) -> Answer<Json<Value>> {
    // It goes on even if the client hangs up.
    tokio::spawn(accounts::delete(&service.bucket, account))
        .await
        .map_err(anyhow::Error::from)??;
    tokio::spawn(async move {
        tokio::time::sleep(LAST_WRITES).await;
        // If this fails, the next sweep does it.
        _ = accounts::finish_deleting(&service.bucket, account).await;
    });
    Ok(done())
}
