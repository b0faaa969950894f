//! Who a request is from: an address, a player's device, or staff.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, OnceLock};

use axum::extract::{ConnectInfo, FromRequestParts, Path, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use serde::de::DeserializeOwned;
use sunstone_sync::id::Id;

use super::Shared;
use crate::refusal::{Answer, Refusal};
use crate::service::Service;
use crate::{accounts, staff};

/// The address that limits are counted by. One customer has a whole /64 of IPv6.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

impl Peer {
    pub fn of(request: &Request, is_behind_proxy: bool) -> Self {
        let forwarded = || {
            request
                .headers()
                .get_all("x-forwarded-for")
                .iter()
                .next_back()?
                .to_str()
                .ok()?
                .rsplit(',')
                .next()?
                .trim()
                .parse()
                .ok()
        };
        let connected = request
            .extensions()
            .get::<ConnectInfo<SocketAddr>>()
            .map(|it| it.ip());
        let address: Option<IpAddr> = is_behind_proxy.then(forwarded).flatten().or(connected);
        Self(
            match address
                .unwrap_or(Ipv6Addr::UNSPECIFIED.into())
                .to_canonical()
            {
                IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
                other => other,
            },
        )
    }
}

/// The account or the member of staff, for the log.
#[derive(Clone, Default)]
pub struct Caller(pub Arc<OnceLock<String>>);

fn token(headers: &HeaderMap) -> &str {
    let value = headers
        .get(header::AUTHORIZATION)
        .and_then(|it| it.to_str().ok()?.split_once(' '));
    value
        .filter(|it| it.0.eq_ignore_ascii_case("bearer"))
        .map_or("", |it| it.1.trim())
}

/// A device whose token is good. Every key that a player's route uses starts from this account.
pub struct Player {
    pub account: Id,
    pub device: Id,
}

impl FromRequestParts<&'static Service> for Player {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, service: &&'static Service) -> Answer<Self> {
        let Some((account, device)) =
            accounts::authenticate(&service.bucket, token(&parts.headers)).await?
        else {
            // A bucket that is gone must not look like an account that is.
            service.bucket.probe().await?;
            return Err(Refusal::new(
                StatusCode::UNAUTHORIZED,
                "unlinked",
                "this device is not linked to an account here",
            ));
        };
        parts
            .extensions
            .get::<Caller>()
            .into_iter()
            .for_each(|it| _ = it.0.set(account.to_string()));
        service.limits.by_account.take(account)?;
        Ok(Self { account, device })
    }
}

pub async fn only_staff(State(service): Shared, request: Request, next: Next) -> Answer<Response> {
    let name = staff::authenticate(&service.bucket, token(request.headers())).await?;
    let name = name.ok_or(Refusal::new(
        StatusCode::FORBIDDEN,
        "staff_only",
        "this needs the token of a member of staff",
    ))?;
    request
        .extensions()
        .get::<Caller>()
        .into_iter()
        .for_each(|it| _ = it.0.set(format!("staff {name}")));
    Ok(next.run(request).await)
}

/// The ids in a path. A path with anything else in their place names nothing.
pub struct InPath<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for InPath<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Answer<Self> {
        Path::from_request_parts(parts, state)
            .await
            .map(|Path(it)| Self(it))
            .map_err(|_| Refusal::not_found())
    }
}
