//! Which requests reach the page, and what a proxy in front of it changes.

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use url::Url;

use crate::web::foreign_name;

/// Serves `routes` to those who come by one of our names, both at the root and under the path of
/// `public_url`. Some proxies take that path off themselves, and others pass it on.
pub fn guard(routes: Router, public_url: Option<Url>) -> Router {
    let public_name = public_url.as_ref().and_then(Url::domain).map(String::from);
    let sub_path = public_url.as_ref().map_or("", |url| url.path().trim_end_matches('/'));
    // The path is changed in a router of its own, since that must happen before a route is chosen.
    let under_sub_path = Router::new()
        .fallback_service(routes.clone())
        .layer(from_fn_with_state(sub_path.to_owned(), remove_sub_path));
    // The root goes first, so that a sub-path such as `/status/` hides no route.
    routes.fallback_service(under_sub_path).layer(from_fn_with_state(public_name, check_name))
}

/// The name is checked on whichever address the bot listens. In a container that is 0.0.0.0, even
/// where the port is published on loopback only.
///
/// `Origin` is not checked. No request changes anything, and a browser shows no answer of ours to
/// another site's page.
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

async fn remove_sub_path(
    State(sub_path): State<String>,
    mut request: Request,
    next: Next,
) -> Response {
    match request.uri().path().strip_prefix(&sub_path) {
        // The page's own links are relative, so its address must end in a slash.
        Some("") => Redirect::temporary(&format!("{sub_path}/")).into_response(),
        Some(rest) if rest.starts_with('/') => {
            *request.uri_mut() = rest.parse().unwrap_or_default();
            next.run(request).await
        }
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}
