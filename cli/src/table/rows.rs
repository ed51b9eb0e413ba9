//! Text as rows of cells, through the csv crate.

use csv::{Reader, ReaderBuilder, StringRecord};

/// In the order in which they are preferred.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Delimiter {
    #[value(alias = "\t", alias = "\\t")]
    Tab,
    #[value(alias = ";")]
    Semicolon,
    #[value(alias = "|")]
    Bar,
    #[value(alias = ",")]
    Comma,
    /// Any run of spaces and tabs
    #[value(alias = " ")]
    Space,
}

impl Delimiter {
    fn byte(self) -> u8 {
        b"\t;|, "[self as usize]
    }

    /// The text without the blanks before each cell, which would hide its quotes from the csv
    /// crate or, between columns that are lined up, count as empty cells. Every line stays.
    pub fn unpad(self, text: &str) -> String {
        if self != Self::Space && !text.contains(" \"") {
            return text.to_owned();
        }
        let delimiter = char::from(self.byte());
        let mut kept = String::with_capacity(text.len());
        let (mut is_at_start, mut has_quotes, mut is_inside) = (true, false, false);
        for mut c in text.chars() {
            if self == Self::Space && c == '\t' && !is_inside {
                c = ' ';
            }
            if is_at_start {
                if c == ' ' {
                    continue;
                }
                has_quotes = c == '"';
            }
            is_inside ^= has_quotes && c == '"';
            is_at_start = !is_inside && [delimiter, '\n', '\r'].contains(&c);
            kept.push(c);
        }
        kept
    }
}

#[derive(Clone, Default)]
pub struct Row {
    record: StringRecord,
    /// The offset of its first byte.
    pub start: usize,
    /// How many cells it has, up to the last that holds something.
    pub filled: usize,
}

impl Row {
    /// How many cells it has, the empty ones too.
    pub fn width(&self) -> usize {
        self.record.len()
    }

    /// Empty past the row's end.
    pub fn cell(&self, place: usize) -> &str {
        self.record.get(place).unwrap_or_default().trim()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.filled).map(|place| self.cell(place))
    }
}

pub struct Rows<'a> {
    text: &'a str,
    first: usize,
    reader: Reader<&'a [u8]>,
}

impl<'a> Rows<'a> {
    /// The rows from the offset `first` on.
    pub fn new(text: &'a str, delimiter: Delimiter, first: usize) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter.byte());
        Self { text, first, reader: builder.from_reader(&text.as_bytes()[first..]) }
    }

    fn offset(&self) -> usize {
        self.first + self.reader.position().byte() as usize
    }

    /// Reads the next row that holds anything, if there is one.
    pub fn read(&mut self, row: &mut Row) -> bool {
        loop {
            let after = self.offset();
            if !self.reader.read_record(&mut row.record).expect("it is UTF-8, and in memory") {
                return false;
            }
            if let Some(last) = (0..row.width()).rfind(|&place| !row.cell(place).is_empty()) {
                let breaks = self.text[after..].bytes().take_while(|byte| b"\r\n".contains(byte));
                (row.start, row.filled) = (after + breaks.count(), last + 1);
                return true;
            }
        }
    }

    /// Whether a stray quote has made the row that was just read swallow the lines after it.
    pub fn has_open_quote(&self, row: &Row) -> bool {
        let spans_lines = |text: &str| text.bytes().any(|byte| byte == b'\n' || byte == b'\r');
        if !spans_lines(row.record.as_slice()) {
            return false;
        }
        let mut rest = &self.text[row.start..self.offset()];
        row.record.iter().filter(|cell| spans_lines(cell)).any(|cell| {
            // Padding after the closing quote ends up in the cell.
            let written = |cell: &str| format!("\"{}\"", cell.replace('"', "\"\""));
            let forms = [cell, cell.trim_end_matches(' ')];
            let found = forms.into_iter().find_map(|form| rest.split_once(&written(form)));
            found.map(|(_, after)| rest = after).is_none()
        })
    }
}

/// The offset of each line, whether LF, CRLF or CR ends them.
fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let breaks =
        text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
    [0].into_iter().chain(breaks.map(|(at, _)| at + 1))
}

/// The number, from 1, of the line that holds an offset.
pub fn line(text: &str, offset: usize) -> usize {
    line_starts(text).take_while(|&start| start <= offset).count()
}

pub fn start_of_line(text: &str, line: usize) -> Result<usize, String> {
    let start = line.checked_sub(1).and_then(|index| line_starts(text).nth(index));
    start.filter(|&start| start < text.len()).ok_or_else(|| format!("there is no line {line}"))
}
