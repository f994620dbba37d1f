//! [`OddSite`], a proxy in front of the practice site that makes the site misbehave for a test.
//!
//! The proxy adds the test's own script to each page, to imitate an advert or a change to the site.
//! It can also change the response to Done, the site's submit button.

use std::future::pending;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};

use crate::harness::{Home, Practice, Server, forward};

/// The helpers that a test's script can use:
///
/// - `report(text)` sends a text to the test, which reads it with [`OddSite::reports`].
/// - `isResult` is true on the result page of a win.
/// - `add(html, parent)` appends an element and returns it.
/// - `afterFirstMove(act)` calls `act` after the first click.
/// - `holdDoneUntil(promise)` delays the submission until `promise` resolves.
const PRELUDE: &str = "
    const report = (text) => navigator.sendBeacon('/report', text);
    const isResult = document.body.dataset.arrival === 'won';
    const add = (html, parent = document.body) => {
        parent.insertAdjacentHTML('beforeend', html);
        return parent.lastElementChild;
    };
    const afterFirstMove = (act) => document.addEventListener('mouseup', act, { once: true });
    const holdDoneUntil = (promise) => addEventListener('submit', (event) => {
        event.preventDefault();
        promise.then(() => setTimeout(() => event.submitter.click()));
    }, { once: true });";

/// How the proxy responds to Done. In every case the practice site first judges the submission.
#[derive(Clone, Copy, Debug)]
pub enum DoneAnswer {
    /// Send the result page, as the real site does.
    Page,
    /// Send an HTTP redirect to the result page. Its address includes a `#fragment`.
    Redirect,
    /// Send a page whose script navigates to the result page a moment later.
    ScriptRedirect,
    /// Send 204 No Content, so that the browser stays on the game's page.
    NoContent,
    /// Keep the connection open, and never respond.
    Never,
}

/// A running proxy, and the practice site behind it.
pub struct OddSite {
    /// The proxy's host and port, for `--base-url`.
    pub address: String,
    pub practice: Practice,
    proxy: Arc<Proxy>,
    _server: Server,
}

/// The state that the proxy's request handlers share.
struct Proxy {
    practice_url: String,
    /// The `<script>` element to add to each page.
    script: String,
    done_answer: DoneAnswer,
    /// The HTML of each result page so far. A redirect leads to `/result/INDEX`.
    result_pages: Mutex<Vec<String>>,
    /// The texts that the script has reported, and a line for each download that was requested.
    reports: Mutex<Vec<String>>,
}

impl OddSite {
    /// Starts an ordinary practice site, and a proxy that only adds `script` to its pages.
    pub fn with_script(home: &Home, script: &str) -> Self {
        Self::start(Practice::start(home, ""), script, DoneAnswer::Page)
    }

    /// Starts a proxy in front of `practice`.
    pub fn start(practice: Practice, script: &str, done_answer: DoneAnswer) -> Self {
        let proxy = Arc::new(Proxy {
            practice_url: practice.url.clone(),
            script: format!("<script>{{ {PRELUDE}\n{script} }}</script>"),
            done_answer,
            result_pages: Mutex::default(),
            reports: Mutex::default(),
        });
        let routes = Router::new()
            .route("/report", post(report))
            .route("/offer/{name}", get(offer))
            .route("/result/{number}", get(result_page))
            .fallback(page);
        let server = Server::start(routes.with_state(proxy.clone()));
        Self { address: server.address.clone(), practice, proxy, _server: server }
    }

    /// Returns whether the practice site has judged any submission yet.
    pub fn has_judged_done(&self) -> bool {
        !self.proxy.result_pages.lock().unwrap().is_empty()
    }

    /// Returns the texts that have been reported so far, sorted and without duplicates.
    pub fn reports(&self) -> Vec<String> {
        let mut reports = self.proxy.reports.lock().unwrap().clone();
        reports.sort();
        reports.dedup();
        reports
    }
}

async fn report(State(proxy): State<Arc<Proxy>>, text: String) {
    proxy.reports.lock().unwrap().push(text);
}

/// Serves `/offer/NAME` as a file to download, and records that it was requested.
async fn offer(State(proxy): State<Arc<Proxy>>, Path(name): Path<String>) -> Response {
    proxy.reports.lock().unwrap().push(format!("{name} was offered"));
    let kind = match name.rsplit('.').next() {
        Some("pdf") => "application/pdf",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    let headers = [(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, "attachment")];
    (headers, "harmless").into_response()
}

async fn result_page(State(proxy): State<Arc<Proxy>>, Path(number): Path<usize>) -> Html<String> {
    Html(proxy.result_pages.lock().unwrap()[number].clone())
}

/// Forwards a request to the practice site. If the response is a page, this adds the script to it.
async fn page(State(proxy): State<Arc<Proxy>>, request: Request) -> Response {
    if request.uri().path() != "/" {
        return forward(request, &proxy.practice_url).await;
    }
    let (head, form) = request.into_parts();
    let form = axum::body::to_bytes(form, usize::MAX).await.unwrap();
    // The Done button adds the field `ready` to the form.
    let is_done = head.method == Method::POST && String::from_utf8_lossy(&form).contains("&ready=");

    let answer = forward(Request::from_parts(head, Body::from(form)), &proxy.practice_url).await;
    let html = axum::body::to_bytes(answer.into_body(), usize::MAX).await.unwrap();
    let html = String::from_utf8_lossy(&html).replace("</body>", &proxy.script);
    if is_done { respond_to_done(&proxy, html).await } else { Html(html).into_response() }
}

/// Stores the result page `html`, and responds in the way that the test has chosen.
async fn respond_to_done(proxy: &Proxy, html: String) -> Response {
    let address = {
        let mut result_pages = proxy.result_pages.lock().unwrap();
        result_pages.push(html.clone());
        format!("/result/{}#verdict", result_pages.len() - 1)
    };
    match proxy.done_answer {
        DoneAnswer::Page => Html(html).into_response(),
        DoneAnswer::Redirect => Redirect::to(&address).into_response(),
        DoneAnswer::ScriptRedirect => {
            let script = format!("setTimeout(() => location.replace('{address}'), 300)");
            Html(format!("<p>One moment</p><script>{script}</script>")).into_response()
        }
        DoneAnswer::NoContent => StatusCode::NO_CONTENT.into_response(),
        DoneAnswer::Never => pending().await,
    }
}
