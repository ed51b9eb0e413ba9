//! Tables of numbers, as people and spreadsheets save them.
//!
//! [`Table::read`] finds the layout from the first rows, and [`Table::numbers`] converts the columns
//! that are wanted, so the others may hold anything. [`Binding`] does both for formulas.

mod binding;
mod column;
mod layout;
mod names;
mod number;
mod rows;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;
use zekit::{Error, Result};

pub use binding::Binding;
use column::Column;
use layout::Layout;
use number::Decimal;
use rows::{Delimiter, Row, Rows};

use crate::{memory, say};

const MAX_BYTES: u64 = 1 << 30;
const MAX_COLUMNS: usize = 1 << 16;
/// What spreadsheets and their users call a row that sums up the others.
const SUMMARIES: [&str; 14] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "mean",
    "average",
    "median",
    "summe",
    "gesamt",
    "mittelwert",
    "totale",
    "totaal",
    "moyenne",
];

/// What settles a table whose layout is unclear.
#[derive(clap::Args)]
#[command(next_help_heading = "Tables (each is needed only when a message asks for it)")]
pub struct Dialect {
    /// What separates the cells
    #[arg(long, value_enum)]
    delimiter: Option<Delimiter>,
    /// What comes before the decimals; the other may group thousands
    #[arg(long, value_enum)]
    decimal: Option<Decimal>,
    /// The line that names the columns, or 0 for none
    #[arg(long, value_name = "LINE")]
    header: Option<usize>,
    /// The line of the first row of data
    #[arg(long, value_name = "LINE")]
    first_row: Option<usize>,
    /// The encoding of a file without a byte-order mark, such as windows-1252
    #[arg(long, value_name = "NAME", default_value = "utf-8", value_parser = encoding)]
    encoding: &'static Encoding,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("write a name such as windows-1252, shift_jis or utf-16le")
}

impl Dialect {
    /// What messages call a file, or standard input for `-`, and its text.
    pub fn read_text(&self, path: &Path) -> Result<(String, String)> {
        let is_piped = path == Path::new("-");
        let source = if is_piped { "standard input".into() } else { path.display().to_string() };
        let refusal = |why: &dyn Display| Error::InvalidArgument(format!("{source}: {why}"));
        let mut bytes = Vec::new();
        let fill = |from: &mut dyn Read, bytes: &mut Vec<u8>| {
            from.take(MAX_BYTES + 1).read_to_end(bytes).map(|length| length as u64)
        };
        let length = match (!is_piped).then(|| File::open(path)).transpose() {
            Ok(None) => fill(&mut io::stdin(), &mut bytes),
            Ok(Some(mut file)) => match file.metadata().map(|it| it.len()) {
                Ok(length @ 0..=MAX_BYTES) => {
                    memory::require(length as usize, 1)?;
                    let room = bytes.try_reserve_exact(length as usize).map_err(io::Error::from);
                    room.and_then(|()| fill(&mut file, &mut bytes))
                }
                length => length,
            },
            Err(error) => Err(error),
        };
        if length.map_err(|error| memory::unread(&source, &error))? > MAX_BYTES {
            return Err(refusal(&format_args!("a table may have at most {MAX_BYTES} bytes")));
        }
        // The text, in which a byte can become three, and a copy without its padding.
        memory::require(bytes.len(), if bytes.is_ascii() { 2 } else { 6 })?;
        Ok((source, self.encoding.decode(&bytes).0.into_owned()))
    }
}

pub struct Table {
    /// What messages call it.
    source: String,
    /// Has the file's lines, without the padding that the csv crate cannot skip.
    text: String,
    layout: Layout,
    decimal: Option<Decimal>,
    names: Vec<String>,
}

impl Table {
    /// Reads a file, or standard input for `-`. The header is likely to have some of the `expected`
    /// names, and no column gets one of those that are `taken`.
    pub fn read(path: &Path, dialect: &Dialect, expected: &[&str], taken: &[&str]) -> Result<Self> {
        Self::parse(dialect.read_text(path)?, dialect, expected, taken)
    }

    /// The same, from what [`Dialect::read_text`] gives.
    pub fn parse(
        (source, text): (String, String),
        dialect: &Dialect,
        expected: &[&str],
        taken: &[&str],
    ) -> Result<Self> {
        let (layout, text) = Layout::find(&text, dialect, expected)
            .map_err(|why| Error::InvalidArgument(format!("{source}: {why}")))?;
        let names = names::of_columns(&layout.headings, taken);
        Ok(Self { source, text, layout, decimal: dialect.decimal, names })
    }

    /// What formulas and messages call each column.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each column's heading as it is written, which is empty where it has none.
    pub fn headings(&self) -> &[String] {
        &self.layout.headings
    }

    /// The first cell of every row.
    pub fn first_cells(&self) -> Vec<String> {
        let mut rows = Rows::new(&self.text, self.layout.delimiter, self.layout.start);
        let (mut row, mut cells) = (Row::default(), Vec::new());
        while rows.read(&mut row) {
            if !self.layout.is_comment(&row) {
                cells.push(row.cell(0).to_owned());
            }
        }
        cells
    }

    /// Whether a column holds mostly numbers.
    pub fn is_numeric(&self, place: usize) -> bool {
        self.layout.is_numeric.get(place) == Some(&true)
    }

    /// The place of a column, by its heading, by what a formula would call it, or by its number from 1.
    pub fn place(&self, name: &str) -> Result<usize> {
        let numbered = name.parse::<usize>().ok().filter(|it| (1..=self.names.len()).contains(it));
        let named = self.names.iter().position(|known| known == name);
        let named = named
            .or_else(|| {
                self.layout
                    .headings
                    .iter()
                    .position(|heading| heading == name && numbered.is_none())
            })
            .or_else(|| binding::resolve(self, &[name]).1.pop());
        named.or(numbered.map(|number| number - 1)).ok_or_else(|| {
            Error::InvalidArgument(format!("there is no column `{name}`: {}", self.describe()))
        })
    }

    /// The numbers of these columns, each with a value for every row.
    pub fn numbers(&self, wanted: &[usize]) -> Result<Vec<Vec<f64>>> {
        self.numbers_or(wanted, |_, _, _| None)
    }

    /// The same, but `stand_in` may give a value, from the row's number, the place and the cell.
    pub fn numbers_or(
        &self,
        wanted: &[usize],
        stand_in: impl Fn(usize, usize, &str) -> Option<f64>,
    ) -> Result<Vec<Vec<f64>>> {
        let Layout { delimiter, start, ref units, .. } = self.layout;
        // Columns double as they grow, and their users make a copy.
        memory::require(
            self.text.split(['\n', '\r']).filter(|it| !it.is_empty()).count(),
            24 * wanted.len() as u64,
        )?;
        let mut columns = Vec::from_iter(wanted.iter().map(|_| Column::new(self.decimal)));
        let (mut rows, mut row) = (Rows::new(&self.text, delimiter, start), Row::default());
        let (mut count, mut comments, mut scratch) = (0_usize, 0, String::new());
        let mut last = start;
        while rows.read(&mut row) {
            let fail = |place, why| self.fault(row.start, place, why, count == 0);
            if rows.has_open_quote(&row) {
                return Err(fail(None, "a quote opens here and is not closed".into()));
            }
            if self.layout.is_comment(&row) {
                comments += 1;
                continue;
            }
            self.layout.check_width(&row).map_err(|why| fail(None, why))?;
            for (column, &place) in columns.iter_mut().zip(wanted) {
                if let Some(value) = stand_in(count, place, row.cell(place)) {
                    column.push_value(value);
                    continue;
                }
                let pushed = column.push(row.cell(place), row.start, &mut scratch);
                pushed.map_err(|why| fail(Some(place), why))?;
            }
            (count, last) = (count + 1, row.start);
        }
        if count == 0 {
            return Err(Error::InvalidArgument(format!("{}: {}", self.source, layout::NO_ROWS)));
        }
        self.refuse_summary(last)?;
        if let &Some(start) = units {
            self.note(format_args!("line {} is taken as units", rows::line(&self.text, start)));
        }
        if comments > 0 {
            self.note(format_args!("comment lines skipped among the rows: {comments}"));
        }
        let mut shown = self.layout.decimals.clone();
        shown.extend(columns.iter().filter_map(Column::decimal));
        // Elsewhere 1.234 is what it seems, but spreadsheets write these as their region does.
        let may_be_localized =
            matches!(delimiter, Delimiter::Tab | Delimiter::Semicolon) && self.names.len() > 1;
        let finish = |(column, &place): (Column, &usize)| {
            let finished = column.finish(&shown, may_be_localized);
            finished.map_err(|(start, why)| self.fault(start, Some(place), why, false))
        };
        columns.into_iter().zip(wanted).map(finish).collect()
    }

    /// A row of totals, at the offset `last`, would pass for data if its label's column is unused.
    fn refuse_summary(&self, last: usize) -> Result<()> {
        let [first, label] = [self.layout.start, last].map(|start| {
            let mut row = Row::default();
            Rows::new(&self.text, self.layout.delimiter, start).read(&mut row);
            row.cells().find(|cell| !cell.is_empty()).unwrap_or_default().to_owned()
        });
        let word = label.trim_end_matches([':', ' ']).to_lowercase();
        if label == first || !SUMMARIES.contains(&&*word) {
            return Ok(());
        }
        let advice = "remove it, or rename it if it is data";
        let why = format!("the row {} may be a spreadsheet's totals: {advice}", quote(&label));
        Err(self.fault(last, None, why, false))
    }

    /// A sentence on the columns' names, and where they come from.
    pub fn describe(&self) -> String {
        const SHOWN: usize = 40;
        let mut columns = Vec::from_iter((0..self.names.len().min(SHOWN)).map(|at| self.label(at)));
        columns.extend((self.names.len() > SHOWN).then(|| "...".into()));
        let origin = match self.layout.header {
            Some(start) => format!("from line {}", rows::line(&self.text, start)),
            None => "as no header was found".into(),
        };
        let (source, columns) = (&self.source, columns.join(", "));
        let garbled = columns.contains([char::REPLACEMENT_CHARACTER, '\0']);
        let advice = if garbled {
            "--encoding NAME reads text that is not UTF-8"
        } else {
            "--header LINE names another line"
        };
        format!("the columns of {source} are {columns} ({origin}; {advice})")
    }

    /// A column's name, and its heading if that differs.
    fn label(&self, place: usize) -> String {
        let (name, heading) = (quote(&self.names[place]), quote(&self.layout.headings[place]));
        if heading == name || heading == quote("") { name } else { format!("{name} for {heading}") }
    }

    fn fault(&self, start: usize, place: Option<usize>, why: String, is_first: bool) -> Error {
        let column = place.map(|at| format!(", column {} ({})", at + 1, self.label(at)));
        let advice = "; if the data starts further down, give --first-row LINE or --header LINE";
        Error::InvalidArgument(format!(
            "{}, line {}{}: {why}{}",
            self.source,
            rows::line(&self.text, start),
            column.unwrap_or_default(),
            if is_first { advice } else { "" }
        ))
    }

    fn note(&self, message: impl Display) {
        say("note", format_args!("{}: {message}", self.source));
    }
}

/// A file's text between backticks, short and safe for a terminal.
pub fn quote(text: &str) -> String {
    format!("`{}`", shorten(text, 64).replace(char::is_control, "\u{fffd}"))
}

pub fn shorten(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
