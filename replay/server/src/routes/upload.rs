//! Reads a request's body, within limits on its size, on its time, and on all such bodies together.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use serde::de::DeserializeOwned;
use sunstone_sync::api::SMALL_BODY_BYTES;
use tokio::sync::SemaphorePermit;
use tokio::time::timeout;

use crate::refusal::{Answer, Refusal};
use crate::service::Service;

/// A body may take this long, and a second more for each of so many bytes.
const PATIENCE: Duration = Duration::from_secs(20);
const SLOWEST_BYTES_A_SECOND: u64 = 60_000;

fn length(body: &Body) -> Answer<u64> {
    body.size_hint().exact().ok_or(Refusal::new(
        StatusCode::LENGTH_REQUIRED,
        "bad_request",
        "a body needs a Content-Length",
    ))
}

async fn read(body: Body, length: u64) -> Answer<Bytes> {
    let read = timeout(
        PATIENCE + Duration::from_secs(length / SLOWEST_BYTES_A_SECOND),
        to_bytes(body, length as usize),
    )
    .await;
    let read = read.map_err(|_| {
        Refusal::new(
            StatusCode::REQUEST_TIMEOUT,
            "too_slow",
            "the body took too long to arrive",
        )
    })?;
    read.map_err(|_| Refusal::bad_request("the body was cut off"))
}

/// A refusal can be lost if the connection is closed with some of the body unread, so a small one is always read first.
pub async fn read_if_small(request: Request) -> Answer<Request> {
    let (parts, body) = request.into_parts();
    let body = match body.size_hint().exact() {
        Some(length) if (1..=SMALL_BODY_BYTES as u64).contains(&length) => {
            read(body, length).await?.into()
        }
        _ => body,
    };
    Ok(Request::from_parts(parts, body))
}

/// A body of at most `LIMIT` bytes.
pub struct Upload<const LIMIT: usize> {
    pub bytes: Bytes,
    _room: Option<SemaphorePermit<'static>>,
}

impl<const LIMIT: usize> FromRequest<&'static Service> for Upload<LIMIT> {
    type Rejection = Refusal;

    async fn from_request(request: Request, service: &&'static Service) -> Answer<Self> {
        let body = request.into_body();
        let length = length(&body)?;
        if length > LIMIT as u64 {
            return Err(Refusal::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                "too_large",
                format!("the body is limited to {LIMIT} bytes"),
            ));
        }
        let room = (length > SMALL_BODY_BYTES as u64)
            .then(|| service.limits.large_bodies.try_acquire_many(length as u32));
        let room = room
            .transpose()
            .map_err(|_| Refusal::unavailable("it is busy with other uploads"))?;
        Ok(Self {
            bytes: read(body, length).await?,
            _room: room,
        })
    }
}

pub struct JsonBody<T>(pub T);

impl<T: DeserializeOwned> FromRequest<&'static Service> for JsonBody<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, service: &&'static Service) -> Answer<Self> {
        let upload = Upload::<SMALL_BODY_BYTES>::from_request(request, service).await?;
        let text: &[u8] = if upload.bytes.is_empty() {
            b"{}"
        } else {
            &upload.bytes
        };
        // The parser's own message could quote a code.
        let refuse = |it: serde_json::Error| {
            Refusal::bad_request(format!(
                "the body is not the JSON that this route takes, at column {}",
                it.column()
            ))
        };
        serde_json::from_slice(text).map(Self).map_err(refuse)
    }
}

/// Runs work that blocks, such as the check of an upload, off the threads that serve requests.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Answer<T> + Send + 'static,
) -> Answer<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(anyhow::Error::from)?
}
