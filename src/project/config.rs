//! `webmint.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{CONFIG_FILE, ExtractSettings, SearchSettings};
use crate::browser::BrowserSettings;
use crate::diagnostic::{Diagnostic, Failure, Source, codes};
use crate::fetch::Preset;
use crate::lint::Levels;
use crate::net::NetworkSettings;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub extract: ExtractSettings,
    pub limits: Limits,
    pub lints: Levels,
    pub model: super::ModelSettings,
    pub network: NetworkSettings,
    pub search: SearchSettings,
    pub browser: BrowserSettings,
    pub presets: BTreeMap<String, Preset>,
    /// The one host, as `host` or `host:port`, that each secret may be sent to.
    pub secrets: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// How deep a page's elements may nest.
    pub nesting: usize,
    pub spec_bytes: u64,
    /// The most pages that a run of `"all"` reads.
    pub pages: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { nesting: 2048, spec_bytes: 1 << 20, pages: 1000 }
    }
}

impl Config {
    pub fn parse(text: String) -> Result<Self, Failure> {
        toml::from_str(&text).map_err(|error| {
            let source = Source::new(CONFIG_FILE, text);
            let diagnostic = Diagnostic::error(&codes::INVALID_CONFIG, error.message()).in_file(&source);
            Failure::usage(match error.span() {
                Some(span) => diagnostic.at(&source, span, ""),
                None => diagnostic,
            })
        })
    }
}
