//! Middleware for the live page that checks each request's host name, and supports a reverse proxy.
//!
//! The host name is checked to prevent DNS rebinding, in which a hostile site points its own name
//! at this machine and then reads the page through the user's browser. With `--public-url`, the
//! user allows one public name. That URL may also have a *sub-path*, as in
//! `https://home.example/lightup/`.

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use url::Url;

use crate::web::foreign_name;

/// Wraps `routes` so that requests with an unknown host name are rejected.
///
/// The routes are served both at the root and under the sub-path of `public_url`, because some
/// proxies remove the sub-path and others pass it on.
pub fn guard(routes: Router, public_url: Option<Url>) -> Router {
    let public_name = public_url.as_ref().and_then(Url::domain).map(String::from);
    let sub_path = public_url.as_ref().map_or("", |url| url.path().trim_end_matches('/'));

    // A layer runs only after its router has chosen a route. So the layer that removes the sub-path
    // goes on an outer router, which then passes every request to `routes`.
    let under_sub_path = Router::new()
        .fallback_service(routes.clone())
        .layer(from_fn_with_state(sub_path.to_owned(), remove_sub_path));

    // The routes at the root are tried first, so that a sub-path such as `/status/` cannot hide
    // one.
    routes.fallback_service(under_sub_path).layer(from_fn_with_state(public_name, check_name))
}

/// Rejects a request whose `Host` is a domain name with a dot, unless that name is `public_name`.
///
/// The check also applies when the bot listens on 0.0.0.0, because a bot in a container does so
/// even if its port is published only on loopback. The `Origin` header needs no check: no request
/// changes anything, and a browser does not let another site's page read the responses.
async fn check_name(
    State(public_name): State<Option<String>>,
    request: Request,
    next: Next,
) -> Response {
    if let Some(name) = foreign_name(request.headers())
        && Some(&name) != public_name.as_ref()
    {
        let why = format!(
            "This page is not served under the name {name}.\nIf that name is yours, start the bot \
             with --public-url (or LIGHTUP_PUBLIC_URL) and the address that your browser shows.\n"
        );
        return (StatusCode::FORBIDDEN, why).into_response();
    }
    next.run(request).await
}

/// Removes `sub_path` from the start of the request's path. A request outside the sub-path gets a
/// 404.
async fn remove_sub_path(
    State(sub_path): State<String>,
    mut request: Request,
    next: Next,
) -> Response {
    match request.uri().path().strip_prefix(&sub_path) {
        // The page's links are relative, so they work only if its address ends in a slash.
        Some("") => Redirect::temporary(&format!("{sub_path}/")).into_response(),
        Some(rest) if rest.starts_with('/') => {
            *request.uri_mut() = rest.parse().unwrap_or_default();
            next.run(request).await
        }
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}
