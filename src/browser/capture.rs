//! Records the JSON that a page asks for, so that mint can call the endpoint itself.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::devtools::{DevTools, text};
use super::traffic::{Traffic, headers};
use super::{BrowserError, Received, lock};
use crate::net::Request;

const MOST_EXCHANGES: usize = 500;

pub struct Capture {
    /// How many more bytes of bodies may be kept.
    room: usize,
    requests: usize,
    open: HashMap<String, Sent>,
    bodies_awaited: usize,
    kept: Vec<(usize, Request, Received)>,
}

struct Sent {
    position: usize,
    request: Request,
    has_body: bool,
    head: Option<Received>,
}

/// An exchange that is over, and whose bodies are still in the browser.
pub struct Finished(String, Sent);

impl Capture {
    pub fn new(room: usize) -> Self {
        Self { room, requests: 0, open: HashMap::new(), bodies_awaited: 0, kept: vec![] }
    }

    pub fn is_busy(&self) -> bool {
        self.bodies_awaited > 0
    }

    pub fn take(&mut self) -> Vec<(Request, Received)> {
        self.kept.sort_by_key(|(position, ..)| *position);
        self.kept.drain(..).map(|(_, request, response)| (request, response)).collect()
    }

    pub fn record(&mut self, method: &str, event: &Value) -> Option<Finished> {
        let id = text(&event["requestId"]);
        match method {
            // After a redirect, the request to repeat is still the first.
            "Network.requestWillBeSent"
                if matches!(text(&event["type"]), "XHR" | "Fetch") && !self.open.contains_key(id) =>
            {
                let sent = &event["request"];
                let request = Request::get(text(&sent["url"]).parse().ok()?);
                let request =
                    Request { method: text(&sent["method"]).into(), headers: headers(&sent["headers"]), ..request };
                self.requests += 1;
                let has_body = sent["hasPostData"] == true;
                self.open.insert(id.into(), Sent { position: self.requests, request, has_body, head: None });
            }
            "Network.responseReceived" => self.open.get_mut(id)?.head = Received::head(&event["response"]),
            "Network.loadingFailed" => drop(self.open.remove(id)),
            "Network.loadingFinished" => {
                let sent = self.open.remove(id).filter(|_| self.kept.len() < MOST_EXCHANGES)?;
                self.bodies_awaited += 1;
                return Some(Finished(id.into(), sent));
            }
            _ => {}
        }
        None
    }
}

/// Fetches the bodies, and keeps the exchange if its answer is JSON, whatever type the server declared.
pub async fn complete(finished: Finished, devtools: DevTools, session: Option<String>, traffic: Arc<Mutex<Traffic>>) {
    let Finished(id, Sent { position, mut request, has_body, head }) = finished;
    let read = async {
        let response = with_body(head?, &id, &devtools, session.as_deref()).await.ok()?;
        serde_json::from_slice::<IgnoredAny>(&response.body).ok()?;
        if has_body {
            let posted = devtools.call(session.as_deref(), "Network.getRequestPostData", json!({ "requestId": id }));
            request.body = Some(String::from_utf8(decoded(&posted.await.ok()?, "postData")).ok()?);
        }
        Some(response)
    };
    let response = read.await;
    let Some(capture) = &mut lock(&traffic).capture else { return };
    capture.bodies_awaited -= 1;
    if let Some(response) = response.filter(|response| response.body.len() <= capture.room) {
        capture.room -= response.body.len();
        capture.kept.push((position, request, response));
    }
}

/// Adds the body that the browser received. Text comes decoded, and so is UTF-8.
pub async fn with_body(
    head: Received,
    id: &str,
    devtools: &DevTools,
    session: Option<&str>,
) -> Result<Received, BrowserError> {
    let reply = devtools.call(session, "Network.getResponseBody", json!({ "requestId": id })).await?;
    let charset = if reply["base64Encoded"] == true { "" } else { "; charset=utf-8" };
    let content_type = head.content_type.map(|essence| essence + charset);
    Ok(Received { content_type, body: decoded(&reply, "body"), ..head })
}

fn decoded(reply: &Value, member: &str) -> Vec<u8> {
    let content = text(&reply[member]);
    if reply["base64Encoded"] == true { BASE64_STANDARD.decode(content).unwrap_or_default() } else { content.into() }
}
