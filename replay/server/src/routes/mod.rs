//! The table of routes, and what is done around every request: the limit on its address, the log and the metrics.

mod account;
pub mod caller;
mod grants;
mod reports;
mod saves;
pub mod upload;

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use self::caller::{Caller, Peer};
use crate::refusal::{Answer, Refusal, Refused};
use crate::service::Service;

pub type Shared = State<&'static Service>;

pub fn all(service: &'static Service) -> Router {
    let staff = Router::new()
        .route("/v1/staff/reports", get(reports::list))
        .route("/v1/staff/reports/{account}/{report}", get(reports::get))
        .route(
            "/v1/staff/accounts/{account}/verdicts",
            get(saves::verdicts_for_staff),
        )
        .route("/v1/staff/accounts/{account}/grants", post(grants::add))
        .route(
            "/v1/staff/accounts/{account}/grants/{grant}",
            delete(grants::withdraw),
        )
        .route_layer(from_fn_with_state(service, caller::only_staff));
    Router::new()
        .route("/health", get(health))
        .route("/metrics", get(metrics))
        .route("/v1/accounts", post(account::create))
        .route("/v1/account", get(account::show).delete(account::delete))
        .route("/v1/devices", post(account::join))
        .route("/v1/devices/{device}", delete(account::unlink))
        .route("/v1/join-code", post(account::join_code))
        .route("/v1/recovery-code", post(account::recovery_code))
        .route("/v1/saves", get(saves::list_all))
        .route("/v1/saves/{save}", get(saves::list_one))
        .route(
            "/v1/saves/{save}/{folder}/{name}",
            get(saves::get).put(saves::put),
        )
        .route("/v1/removals", post(saves::remove))
        .route("/v1/verdicts", get(saves::verdicts))
        .route("/v1/grants", get(grants::list))
        .route("/v1/reports", post(reports::receive))
        .merge(staff)
        .merge(crate::console::routes())
        .fallback(async || {
            Refusal::new(
                StatusCode::NOT_FOUND,
                "no_route",
                "this server has no such route",
            )
        })
        .method_not_allowed_fallback(async || {
            Refusal::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "no_route",
                "this route does not take that method",
            )
        })
        .layer(from_fn_with_state(service, around))
        .with_state(service)
}

/// The answer of a request that has nothing to tell.
fn done() -> Json<Value> {
    Json(json!({}))
}

async fn health(State(service): Shared) -> Answer<Json<Value>> {
    service.bucket.probe().await?;
    Ok(Json(json!({ "ok": true })))
}

async fn metrics(State(service): Shared) -> impl IntoResponse {
    (
        [(
            header::CONTENT_TYPE,
            "application/openmetrics-text; version=1.0.0; charset=utf-8",
        )],
        service.metrics.text(),
    )
}

async fn admit(
    service: &Service,
    request: Request,
    caller: Caller,
    next: Next,
) -> Answer<Response> {
    let peer = Peer::of(&request, service.limits.options.behind_proxy);
    let allowance = service.limits.by_address.take(peer.0);
    let mut request = upload::read_if_small(request).await?;
    allowance?;
    request.extensions_mut().insert(peer);
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

/// It logs the route and not the path, and no header, body or address.
async fn around(State(service): Shared, request: Request, next: Next) -> Response {
    let route = request
        .extensions()
        .get::<MatchedPath>()
        .map_or("none", MatchedPath::as_str)
        .to_owned();
    let known = [
        Method::GET,
        Method::HEAD,
        Method::PUT,
        Method::POST,
        Method::DELETE,
    ];
    let method = known
        .iter()
        .find(|it| *it == request.method())
        .map_or("other", Method::as_str);
    let (started, caller) = (Instant::now(), Caller::default());
    let mut response = admit(service, request, caller.clone(), next)
        .await
        .into_response();
    let (status, seconds) = (response.status().as_u16(), started.elapsed().as_secs_f64());
    let refusal = response.extensions().get::<Refused>().map(|it| it.0);
    tracing::info!(
        method,
        route,
        status,
        refusal,
        caller = caller.0.get(),
        seconds,
        "request"
    );
    let metrics = &service.metrics;
    metrics
        .requests
        .get_or_create(&[
            ("method", method.to_owned()),
            ("route", route),
            ("status", status.to_string()),
        ])
        .inc();
    metrics.request_seconds.observe(seconds);
    refusal
        .into_iter()
        .for_each(|it| _ = metrics.refusals.get_or_create(&[("error", it)]).inc());
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    response
}
