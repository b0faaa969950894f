//! The routes by which staff send grants, and players fetch them.

use axum::Json;
use axum::extract::State;
use serde_json::Value;
use sunstone_signing::grants::{from_json, to_json};
use sunstone_sync::id::Id;

use super::caller::{InPath, Player};
use super::upload::JsonBody;
use super::{Shared, done};
use crate::grants;
use crate::refusal::{Answer, Refusal};

pub async fn list(State(service): Shared, player: Player) -> Answer<Json<Vec<Value>>> {
    Ok(Json(
        grants::list(service, player.account)
            .await?
            .iter()
            .map(|it| to_json(it))
            .collect(),
    ))
}

pub async fn add(
    State(service): Shared,
    InPath(account): InPath<Id>,
    JsonBody(file): JsonBody<Value>,
) -> Answer<Json<Value>> {
    let grant = from_json(file).map_err(Refusal::bad_request)?;
    grants::add(service, account, grant).await.map(|()| done())
}

pub async fn withdraw(
    State(service): Shared,
    InPath((account, grant)): InPath<(Id, Id)>,
) -> Answer<Json<Value>> {
    grants::withdraw(service, account, grant).await?;
    Ok(done())
}
