//! The compiler: one pass over a spec that finds all of its problems, and gives a plan only when there are none.

use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;

use super::action::{Render, Steps};
use super::document::{Document, Entry, Placed};
use super::field::{Field, Origin};
use super::inputs::Inputs;
use super::paging::{self, Paging, Signs};
use super::path::Path;
use super::plan::{Detail, Effect, Plan};
use super::reader::Reader;
use super::request::RequestTemplate;
use super::script::Script;
use super::sites::Sites;
use super::{name, validate};
use crate::diagnostic::{Code, Diagnostic, Source, codes};
use crate::html::{Expression, Selector};

const FORMAT: u64 = 1;
/// Past this many, the file is not a spec with slips in it.
const MAX_PROBLEMS: usize = 100;

/// `stem` is the name that the spec's file requires of it, if any.
pub fn compile(source: Arc<Source>, stem: Option<&str>) -> Result<Plan, Vec<Diagnostic>> {
    let mut problems = vec![];
    let plan = Document::parse(source, &mut problems).and_then(|document| plan(document, stem, &mut problems));
    if let Some(plan) = plan.filter(|_| problems.is_empty()) {
        return Ok(plan);
    }
    problems.sort_by_key(|problem| problem.labels.first().map(|label| label.span.start));
    problems.truncate(MAX_PROBLEMS);
    Err(problems)
}

fn plan(document: Document, stem: Option<&str>, problems: &mut Vec<Diagnostic>) -> Option<Plan> {
    let spec = &Entry { value: &document.value, place: String::new() };
    let compiler = &mut Compiler { document: &document, problems };
    if let Some(version) = spec.get("version").filter(|_| spec.number("version") > Some(FORMAT)) {
        let newer = Diagnostic::error(&codes::NEWER_FORMAT, format!("this webmint reads spec format {FORMAT} only"));
        compiler.report(newer.help("upgrade webmint"), &version, "a later format");
        return None;
    }
    compiler.problems.extend(validate::validate(&document));
    spec.value.as_object()?;

    let name = spec_name(compiler, spec, stem);
    let mut sites = Sites::default();
    for host in spec.get("hosts").iter().flat_map(Entry::one_or_many) {
        if host.value.as_str().is_some_and(|pattern| !sites.add(pattern)) {
            compiler.error(
                &codes::INVALID_VALUE,
                &host,
                "a host is `shop.example`, `shop.example:8080` or `*.shop.example`",
            );
        }
    }
    let request = RequestTemplate::compile(compiler, spec, &mut sites);
    let script = Script::compile(compiler, spec);
    let render = render(spec).unwrap_or_default();
    if render == Render::Http && script.has_actions() {
        compiler.useless(spec, &["actions"], "needs a browser, and `render` is \"http\"");
    }
    if render == Render::Browser && request.as_ref().is_some_and(|request| !request.is_plain_get()) {
        compiler.useless(spec, &["render"], "cannot be \"browser\" for a request that is not a GET");
    }
    let (paging, signs) = Paging::compile(compiler, spec, Kind::of(spec));
    let max_pages = paging::max_pages(compiler, spec);
    let templates = || request.iter().flat_map(RequestTemplate::templates).chain(script.templates()).map(|(it, _)| it);
    let paged = paging.as_ref().and_then(Paging::input);
    if let Some((input, _)) = paged.filter(|(input, _)| !templates().any(|it| it.inputs().any(|name| name == *input)))
        && request.is_some()
    {
        let message = format!("the request has no `{{{input}}}`, so every page would be the same");
        compiler.error(&codes::INVALID_TEMPLATE, &spec.get("next_page")?.get("input")?, message);
    }
    let inputs = Inputs::compile(compiler, spec, templates(), paged);
    let reader = Reader::compile(compiler, spec, spec.flag("single") == Some(true), signs)?;
    let key = spec
        .get("key")
        .iter()
        .flat_map(Entry::one_or_many)
        .filter_map(|it| column(compiler, &it, &reader.fields))
        .collect();
    let detail =
        spec.get("detail").filter(|it| it.value.is_object()).and_then(|it| detail(compiler, &it, render, &reader));
    // No browser makes plain JSON any better, whatever the host's pages have needed.
    let render = if render == Render::Auto && reader.query.is_none() { Render::Http } else { render };
    Some(Plan {
        name: name?,
        task: spec.text("task").map(String::from),
        effect: if spec.text("effect") == Some("write") { Effect::Write } else { Effect::Read },
        limit: spec.number("limit").map(|limit| limit as usize),
        request: request?,
        inputs,
        sites,
        render,
        reader,
        key,
        paging,
        max_pages,
        detail,
        script,
        document,
    })
}

fn spec_name(compiler: &mut Compiler, spec: &Entry, stem: Option<&str>) -> Option<String> {
    let (entry, name) = (spec.get("name")?, spec.text("name")?);
    if let Some(fault) = name::spec_fault(name) {
        compiler.error(&codes::INVALID_NAME, &entry, fault);
    } else if let Some(stem) = stem.filter(|stem| *stem != name) {
        let differs = Diagnostic::error(&codes::INVALID_NAME, format!("the name `{name}` is not the file's, `{stem}`"));
        compiler.report(differs.help("rename the file or the spec"), &entry, "here");
    }
    Some(name.into())
}

fn render(page: &Entry) -> Option<Render> {
    Render::deserialize(page.get("render")?.value).ok()
}

/// The column that an entry names.
fn column(compiler: &mut Compiler, entry: &Entry, fields: &[Field]) -> Option<usize> {
    let name = entry.value.as_str()?;
    let index = fields.iter().position(|field| field.name == name);
    if index.is_none() && !fields.is_empty() {
        let unknown = Diagnostic::error(&codes::UNKNOWN_FIELD, format!("the page has no field `{name}`"));
        compiler.report(unknown.suggest(name, fields.iter().map(|field| field.name.as_str())), entry, "here");
    }
    index
}

fn detail(compiler: &mut Compiler, entry: &Entry, usual: Render, listing: &Reader) -> Option<Detail> {
    let wait_selector = compiler.selector(entry, "wait_selector").map(|selector| selector.as_str().into());
    let reader = Reader::compile(compiler, entry, true, Signs::default())?;
    for field in reader.fields.iter().filter(|field| listing.fields.iter().any(|other| other.name == field.name)) {
        let twice = Diagnostic::error(&codes::DUPLICATE_KEY, format!("the row already has a field `{}`", field.name));
        let span = compiler.document.key_span(&field.place);
        compiler.problems.push(twice.at(&compiler.document.source, span, "give it another name"));
    }
    let from = entry.get("from")?;
    let column = from.holding(column(compiler, &from, &listing.fields)?);
    Some(Detail {
        column,
        render: render(entry).unwrap_or(usual),
        steps: Steps { wait_selector, ..Steps::default() },
        reader,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Dom,
    Http,
}

impl Kind {
    pub fn of(page: &Entry) -> Self {
        if page.text("kind") == Some("http") { Self::Http } else { Self::Dom }
    }
}

/// What the stages share: the document, the problems so far, and the parsers of its small languages.
pub struct Compiler<'a> {
    pub document: &'a Document,
    pub problems: &'a mut Vec<Diagnostic>,
}

impl Compiler<'_> {
    pub fn report(&mut self, diagnostic: Diagnostic, entry: &Entry, label: &str) {
        self.problems.push(self.document.label(diagnostic, &entry.place, label));
    }

    pub fn error(&mut self, code: &'static Code, entry: &Entry, message: impl Into<String>) {
        self.report(Diagnostic::error(code, message), entry, "here");
    }

    pub fn error_on_key(&mut self, code: &'static Code, entry: &Entry, message: impl Into<String>) {
        let span = self.document.key_span(&entry.place);
        self.problems.push(Diagnostic::error(code, message).at(&self.document.source, span, "here"));
    }

    pub fn error_within(&mut self, code: &'static Code, entry: &Entry, part: Range<usize>, message: String) {
        let span = self.document.span_within(&entry.place, part);
        self.problems.push(Diagnostic::error(code, message).at(&self.document.source, span, "here"));
    }

    /// Reports each of the keys that the object has, since it would silently do nothing.
    pub fn useless(&mut self, object: &Entry, keys: &[&str], reason: &str) {
        for key in keys {
            if let Some(entry) = object.get(key).filter(|entry| entry.value != false) {
                self.error_on_key(&codes::CONFLICTING_KEYS, &entry, format!("`{key}` {reason}"));
            }
        }
    }

    pub fn exclusive(&mut self, object: &Entry, key: &str, others: &[&str]) {
        if object.get(key).is_some_and(|entry| entry.value != false) {
            self.useless(object, others, &format!("cannot go with `{key}`"));
        }
    }

    /// One of the five keys that may stand in `http` or beside it.
    pub fn http_key<'v>(&mut self, page: &Entry<'v>, key: &str) -> Option<Entry<'v>> {
        let inside = page.get("http").and_then(|http| http.get(key));
        if inside.is_some() {
            self.useless(page, &[key], "is also given in `http`");
        }
        inside.or(page.get(key))
    }

    pub fn selector(&mut self, object: &Entry, key: &str) -> Option<Placed<Selector>> {
        let entry = object.get(key)?;
        match Selector::parse(entry.value.as_str()?) {
            Ok(selector) => return Some(entry.holding(selector)),
            Err(error) => self.error_within(&codes::INVALID_SELECTOR, &entry, error.span, error.message),
        }
        None
    }

    pub fn path(&mut self, entry: &Entry) -> Option<Placed<Path>> {
        let path = Path::parse(entry.value.as_str()?);
        let path = path.map_err(|(message, span)| self.error_within(&codes::INVALID_PATH, entry, span, message));
        path.ok().map(|path| entry.holding(path))
    }

    pub fn origin(&mut self, entry: &Entry, kind: Kind) -> Option<Placed<Origin>> {
        let origin = match kind {
            Kind::Http => Origin::Json(self.path(entry)?.value),
            Kind::Dom => Origin::Page(
                Expression::parse(entry.value.as_str()?)
                    .map_err(|error| self.error_within(&codes::INVALID_SELECTOR, entry, error.span, error.message))
                    .ok()?,
            ),
        };
        Some(entry.holding(origin))
    }
}
