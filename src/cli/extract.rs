//! `webmint extract`.

use std::num::NonZeroUsize;

use super::{Browsing, Console, block_on};
use crate::diagnostic::{Exit, Failure};
use crate::ops::read::{self, ExtractOptions, Format};
use crate::spec::Render;

/// Print the readable text of pages, as a JSON array
#[derive(clap::Args)]
pub struct Arguments {
    /// The pages, which load concurrently
    #[arg(required = true, value_name = "URL")]
    urls: Vec<String>,
    /// The most characters of each page [default: 20000]
    #[arg(long, value_name = "N")]
    max_chars: Option<NonZeroUsize>,
    /// The form of `content`
    #[arg(long, default_value = "text")]
    format: Format,
    /// Load every page in the browser
    #[arg(long, conflicts_with = "render")]
    browser: bool,
    #[command(flatten)]
    browsing: Browsing,
}

impl Arguments {
    pub fn run(mut self, console: &Console) -> Result<Exit, Failure> {
        self.browsing.render = self.browsing.render.or(self.browser.then_some(Render::Browser));
        let context = self.browsing.context()?;
        let options =
            ExtractOptions { format: self.format, max_chars: self.max_chars.map(Into::into), browser: self.browser };
        let pages = block_on(&context, read::extract(&context, &self.urls, options))?;
        console.print_json(&pages)?;
        Ok(pages.iter().map(|page| page.state.into()).max().unwrap_or(Exit::Success))
    }
}
