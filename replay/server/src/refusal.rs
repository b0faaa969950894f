//! Why a request is not done, as an HTTP answer.

use std::time::Duration;

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use sunstone_sync::api;

pub struct Refusal {
    pub status: StatusCode,
    code: &'static str,
    pub message: String,
    retry_after: Option<Duration>,
}

pub type Answer<T> = Result<T, Refusal>;

/// A refusal's code, which the answer carries to the log and the metrics.
#[derive(Clone, Copy)]
pub struct Refused(pub &'static str);

impl Refusal {
    pub fn new(status: StatusCode, code: &'static str, message: impl ToString) -> Self {
        Self {
            status,
            code,
            message: message.to_string(),
            retry_after: None,
        }
    }

    pub fn bad_request(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", message)
    }

    pub fn not_found() -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", "there is nothing here")
    }

    pub fn damaged(message: impl ToString) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "damaged", message)
    }

    pub fn too_many(code: &'static str, what: &str, wait: Duration) -> Self {
        let seconds = wait.as_secs() + 1;
        let time = if seconds < 120 {
            format!("{seconds} s")
        } else {
            format!("{} minutes", seconds.div_ceil(60))
        };
        Self::new(
            StatusCode::TOO_MANY_REQUESTS,
            code,
            format!("there have been too many {what}; try again in {time}"),
        )
        .for_a_while(seconds)
    }

    pub fn unavailable(message: &str) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", message).for_a_while(5)
    }

    fn for_a_while(self, seconds: u64) -> Self {
        Self {
            retry_after: Some(Duration::from_secs(seconds)),
            ..self
        }
    }
}

/// The cause is for the operator. It can name the bucket, so the player is not given it.
impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        tracing::error!(error = format!("{error:#}"), "the bucket failed");
        Self::unavailable("its storage is not working just now")
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let body = Json(api::Refusal {
            error: self.code.to_owned(),
            message: self.message,
        });
        let retry_after = self
            .retry_after
            .map(|it| [(header::RETRY_AFTER, it.as_secs())]);
        (
            self.status,
            retry_after,
            axum::Extension(Refused(self.code)),
            body,
        )
            .into_response()
    }
}
