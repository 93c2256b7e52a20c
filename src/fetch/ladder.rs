//! The ladder: the cheapest level that gives the page.

use url::Url;

use super::http::HttpLevel;
use super::{Fetched, Judge, Request, Retrieval};
use crate::net::{HostReport, Memory, NetworkSettings};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub network: NetworkSettings,
}

/// Retrieves pages. One is shared by all the work of a process, with its connections and its memory of hosts.
pub struct Fetcher {
    http: HttpLevel,
    memory: Memory,
}

impl Fetcher {
    pub fn new(settings: Settings) -> Self {
        Self { memory: Memory::new(&settings.network), http: HttpLevel::new(settings.network) }
    }

    pub async fn fetch(&self, request: &Request, retrieval: &Retrieval, judge: &mut dyn Judge) -> Fetched {
        if let Err(failure) = self.http.permit(&request.url, retrieval, &self.memory).await {
            return failure.into();
        }
        self.http.fetch(request, retrieval, &self.memory, judge).await
    }

    /// What is remembered about the URL's host.
    pub fn memory(&self, url: &Url) -> HostReport {
        self.memory.report(url)
    }

    /// Ends whatever the fetcher started.
    pub async fn shutdown(&self) {}
}
