//! Messages that show the place and suggest a cure.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// Characters of a long line that are shown before the place, and at most of the place itself.
const CONTEXT: usize = 40;
/// Characters of a name that a message repeats, or that are compared for a suggestion.
const NAME_LENGTH: usize = 64;

/// Why a formula was refused. It displays as a whole message, with the place underlined.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FormulaError(String);

/// The candidate that `name` is most likely a misspelling of, if any is near.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |text: &str| -> String {
        text.chars().take(NAME_LENGTH).flat_map(char::to_lowercase).collect()
    };
    let name = fold(name);
    let length = name.chars().count();
    let rate = |candidate: &'a str| {
        let folded = fold(candidate);
        let distance = strsim::osa_distance(&name, &folded);
        let is_typo = distance <= (length / 3).max(1) && distance < length;
        let is_abbreviation = length >= 3 && folded.starts_with(&name);
        (is_typo || is_abbreviation).then_some((distance, candidate))
    };
    candidates.into_iter().filter_map(rate).min().map(|(_, candidate)| candidate)
}

/// A user's text between backticks, cut short if it is long.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(NAME_LENGTH) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// A range of bytes in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// From the start of this to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn mistake(self, message: impl Into<String>) -> Box<Mistake> {
        Box::new(Mistake { message: message.into(), span: Some(self), help: None })
    }
}

/// Boxed, to keep the frames of recursive functions small.
pub(super) type Result<T> = std::result::Result<T, Box<Mistake>>;

/// An error that has not yet met its text.
#[derive(Debug)]
pub(super) struct Mistake {
    message: String,
    span: Option<Span>,
    help: Option<String>,
}

impl Mistake {
    /// A mistake of the formula as a whole.
    pub fn general(message: String) -> Box<Self> {
        Box::new(Self { message, span: None, help: None })
    }

    pub fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }

    /// The same mistake, in a text that has `bytes` more before it.
    pub fn shifted(mut self: Box<Self>, bytes: usize) -> Box<Self> {
        self.span = self.span.map(|at| Span { start: at.start + bytes, end: at.end + bytes });
        self
    }

    pub fn render(&self, text: &str) -> FormulaError {
        let excerpt = self.span.map(|span| Excerpt::new(text, span));
        let title = match &excerpt {
            Some(at) => format!("{} (line {}, column {})", self.message, at.line, at.column),
            None => self.message.clone(),
        };
        let snippet = excerpt.as_ref().map(|at| {
            let underline = AnnotationKind::Primary.span(at.place.clone());
            Snippet::source(&at.text).line_start(at.line).annotation(underline)
        });
        let report = Group::with_title(Level::ERROR.no_name().primary_title(title))
            .elements(snippet)
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        // Wide enough that the renderer never trims the excerpt again.
        FormulaError(Renderer::plain().term_width(16 * CONTEXT).render(&[report]))
    }
}

/// The part of one line that surrounds a place.
struct Excerpt {
    line: usize,
    column: usize,
    text: String,
    place: std::ops::Range<usize>,
}

impl Excerpt {
    fn new(text: &str, span: Span) -> Self {
        const BREAKS: [char; 2] = ['\n', '\r'];
        let (earlier, later) = text.split_at(span.start);
        let line = 1 + earlier.matches(BREAKS).count() - earlier.matches("\r\n").count();
        let before = earlier.rsplit(BREAKS).next().unwrap_or("").trim_start_matches('\u{feff}');
        let later = later.split(BREAKS).next().unwrap_or("");
        let offset = |text: &str, count| text.char_indices().nth(count).map(|(at, _)| at);

        let column = before.chars().count();
        let mut text = match column > CONTEXT + 3 {
            true => format!("...{}", &before[offset(before, column - CONTEXT).unwrap_or(0)..]),
            false => before.to_owned(),
        };
        let shown = &later[..offset(later, 2 * CONTEXT).unwrap_or(later.len())];
        let place = text.len()..text.len() + shown.len().min(span.end - span.start);
        text += shown;
        if shown.len() < later.len() {
            text += "...";
        }
        Self { line, column: column + 1, text, place }
    }
}
