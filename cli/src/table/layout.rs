//! What the first rows tell of a table: its delimiter, its header, and where its data starts.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use clap::ValueEnum;

use super::number::{Decimal, is_number, readings, shown_decimal};
use super::rows::{self, Delimiter, Row, Rows};
use super::{Dialect, MAX_COLUMNS, names, quote};

/// The rows that are looked at, and the bytes in which they must lie.
const SAMPLE_ROWS: usize = 256;
const SAMPLE_BYTES: usize = 1 << 22;

pub const NO_ROWS: &str = "there are no rows of numbers";

/// What stands for a missing number, and so never names a column.
const MISSING: &str = "- -- ? . na n/a nan null none inf -inf #n/a #div/0! #value! #ref! #num!";
const UNITS: &str = "- % s ms us µs ns sec min h m km cm mm um µm nm kg g mg l ml L mL mol K °C °F V \
                     mV A mA W kW J kJ N kN Pa kPa MPa bar Hz kHz rad deg ° s2 s^2 s² m2 m^2 m² m3 m³";

pub struct Layout {
    pub delimiter: Delimiter,
    /// The offsets of the header, of a row of units, and of the data.
    pub header: Option<usize>,
    pub units: Option<usize>,
    pub start: usize,
    /// One for each column; empty where it has none.
    pub headings: Vec<String>,
    /// The marks that its columns of numbers have shown.
    pub decimals: Vec<Decimal>,
    /// Whether each column holds mostly numbers.
    pub is_numeric: Vec<bool>,
    /// How many cells a row must have, and how many the header has with its empty ones.
    least_width: usize,
    header_width: usize,
}

impl Layout {
    /// The layout, and the text that its offsets refer to.
    pub fn find(
        text: &str,
        dialect: &Dialect,
        expected: &[&str],
    ) -> Result<(Self, String), String> {
        if text.bytes().take(8).any(|byte| byte < b'\t') {
            return Err("this is not text in the expected encoding; save a workbook as CSV, or \
                        give --encoding NAME"
                .into());
        }
        let first_line = text.split(['\n', '\r']).next().unwrap_or_default();
        let stated = first_line.trim_matches('"').strip_prefix("sep=");
        let stated = stated.and_then(|rest| Delimiter::from_str(rest.get(..1)?, false).ok());
        let text = &text[if stated.is_some() { first_line.len() } else { 0 }..];

        let given = dialect.header.filter(|&line| line > 0).or(dialect.first_row);
        let skipped = given.map_or(Ok(0), |line| rows::start_of_line(text, line))?;
        let delimiter = match dialect.delimiter.or(stated) {
            Some(delimiter) => delimiter,
            None => {
                let rest = &text[skipped..];
                likely_delimiter(&rest[..rest.floor_char_boundary(SAMPLE_BYTES)], dialect)?
            }
        };
        let text = delimiter.unpad(text);
        Ok((Self::with_delimiter(&text, delimiter, dialect, expected)?, text))
    }

    fn with_delimiter(
        text: &str,
        delimiter: Delimiter,
        dialect: &Dialect,
        expected: &[&str],
    ) -> Result<Self, String> {
        let offset = |line| rows::start_of_line(text, line);
        let header_at = dialect.header.filter(|&line| line > 0).map(offset).transpose()?;
        let data_at = dialect.first_row.map(offset).transpose()?;
        if header_at.is_some() && data_at.is_some() && data_at <= header_at {
            return Err("--first-row must come after --header".into());
        }
        let top = Sample::new(text, delimiter, header_at.unwrap_or(0));
        let lower = data_at.map(|start| Sample::new(text, delimiter, start));
        let body = lower.as_ref().unwrap_or(&top);
        if top.rows.iter().chain(&body.rows).any(|row| row.width() > MAX_COLUMNS) {
            return Err(format!("a table may have at most {MAX_COLUMNS} columns"));
        }
        let first_whole = body.first_whole().ok_or(NO_ROWS)?;
        let header = match dialect.header {
            Some(_) => top.rows.first().filter(|_| header_at.is_some()),
            None => body
                .header(&top.rows, data_at.unwrap_or(first_whole), expected)
                .or_else(|| top.header_below_title(expected).filter(|_| data_at.is_none())),
        };
        let mut below = top.rows.iter().filter(|row| header.is_none_or(|it| row.start > it.start));
        let units = below.clone().next().filter(|row| {
            header.is_some()
                && is_units(row)
                && !body.numeric_cells(row).all(|it| it.is_empty() || is_missing(it))
        });
        let start = match header {
            _ if data_at.is_some() => data_at,
            Some(_) => below.nth(units.iter().count()).map(|row| row.start),
            None => below.find(|row| body.may_be_data(row)).map(|row| row.start),
        };

        let mut headings = header.map(|row| body.headings(row)).unwrap_or_default();
        // Only a header with a place for them, if an empty one, may leave columns unnamed.
        let header_width = header.map_or(0, |row| row.width() + headings.len() - row.filled);
        let width = if header.is_some() { body.width.min(header_width) } else { body.width };
        headings.resize(headings.len().max(width), String::new());
        let least_width = match delimiter {
            Delimiter::Space => headings.len(),
            _ => body.is_numeric.iter().rposition(|&it| it).map_or(0, |last| last + 1),
        };
        Ok(Self {
            delimiter,
            header: header.map(|row| row.start),
            units: units.filter(|_| data_at.is_none()).map(|row| row.start),
            start: start.ok_or(NO_ROWS)?,
            headings,
            decimals: body.decimals(first_whole),
            is_numeric: body.is_numeric.clone(),
            least_width,
            header_width: if delimiter == Delimiter::Space { 0 } else { header_width },
        })
    }

    /// A row whose first column is text, and which has all its cells, is data even after `# `.
    pub fn is_comment(&self, row: &Row) -> bool {
        has_comment_mark(row) && (self.is_numeric[0] || row.filled < self.least_width.max(2))
    }

    /// Refuses a row whose cells may have slipped into other columns.
    pub fn check_width(&self, row: &Row) -> Result<(), String> {
        let columns = self.headings.len();
        let width = cell_count(row, self.delimiter);
        if width < self.least_width {
            let missing = format!("column {}", width + 1);
            return Err(format!("the row ends before {missing} of {}", columns.max(width + 1)));
        }
        if row.filled > columns && width != self.header_width {
            let (count, extra) = (row.filled, quote(row.cell(row.filled - 1)));
            return Err(format!(
                "the row has {count} cells, up to {extra}, but the table has {columns} columns; \
                 quote any cell that holds the delimiter, or give another --delimiter"
            ));
        }
        Ok(())
    }
}

/// Of those that split most of the rows, the one that gives a matching header, or else only numbers.
fn likely_delimiter(text: &str, dialect: &Dialect) -> Result<Delimiter, String> {
    let sample = |&delimiter: &Delimiter| Sample::new(&delimiter.unpad(text), delimiter, 0);
    let samples = Vec::from_iter(Delimiter::value_variants().iter().map(sample));
    let most = samples.iter().map(Sample::split_rows).max().unwrap_or(0);
    let splitting = samples.iter().filter(|it| it.split_rows() * 3 >= most * 2);
    let best = splitting.min_by_key(|it| Reverse((it.has_matching_header(), it.is_all_numbers())));
    let Some(best) = best.filter(|_| most > 0) else {
        // One column, whose cells may hold a comma.
        let is_whole = |it: &&Sample| it.delimiter == Delimiter::Tab && it.first_whole().is_some();
        return Ok(samples.iter().find(is_whole).map_or(Delimiter::Comma, |it| it.delimiter));
    };
    // 1,5 is two cells or one, and a single word above it is a title or a header. Numbers
    // such as 1.5,3 are neither.
    let whole = &samples[Delimiter::Tab as usize];
    let is_one_number = |row: &Row| row.filled == 1 && is_number(row.cell(0));
    let titles = whole.rows.iter().take_while(|row| !is_one_number(row)).count();
    let (above, data) = whole.rows.split_at(titles);
    let may_be_one_column = best.delimiter == Delimiter::Comma
        && (best.width == 1 || !best.has_matching_header())
        && !data.is_empty()
        && !above.last().is_some_and(|row| row.cell(0).split(',').all(|it| is_number(it.trim())))
        && data.iter().all(is_one_number);
    let has_name = above.last().is_some_and(|row| !has_comment_mark(row));
    let is_ragged = !data.iter().all(|row| row.cell(0).contains(','));
    match dialect.decimal {
        _ if !may_be_one_column => Ok(best.delimiter),
        Some(Decimal::Comma) => Ok(Delimiter::Tab),
        _ if is_ragged && (has_name || best.width == 1) => Ok(Delimiter::Tab),
        _ if has_name => Err(format!(
            "{} is ambiguous: give --delimiter comma if it is several cells, or --decimal comma if \
             it is one number with decimals",
            quote(data[0].cell(0))
        )),
        _ => Ok(best.delimiter),
    }
}

/// The first rows, as one delimiter splits them.
struct Sample {
    delimiter: Delimiter,
    rows: Vec<Row>,
    /// The most common width among the rows that hold a number.
    width: usize,
    is_numeric: Vec<bool>,
}

impl Sample {
    fn new(text: &str, delimiter: Delimiter, start: usize) -> Self {
        let (mut reader, mut row) = (Rows::new(text, delimiter, start), Row::default());
        let rows = std::iter::from_fn(|| reader.read(&mut row).then(|| row.clone()));
        let rows = rows.take(SAMPLE_ROWS).take_while(|row| row.start - start < SAMPLE_BYTES);
        let rows = Vec::from_iter(rows);
        let mut by_width = BTreeMap::<_, Vec<_>>::new();
        for row in rows.iter().filter(|row| has_number(row)) {
            by_width.entry(row.filled).or_default().push(row);
        }
        let (width, usual) = by_width.into_iter().max_by_key(|it| it.1.len()).unwrap_or_default();
        let numbers = |place| usual.iter().filter(|row| is_number(row.cell(place))).count();
        let is_numeric = (0..width).map(|place| numbers(place) * 2 >= usual.len()).collect();
        Self { delimiter, rows, width, is_numeric }
    }

    fn numeric_cells<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a str> {
        (0..self.width).filter(|&place| self.is_numeric[place]).map(|place| row.cell(place))
    }

    /// How many rows have several cells and a number.
    fn split_rows(&self) -> usize {
        // Between spaces, `1, 2` has the wrong delimiter.
        let is_cut = |row: &Row| {
            let is_cut = |cell: &str| cell.strip_suffix([',', ';']).is_some_and(is_number);
            self.delimiter == Delimiter::Space && row.cells().any(is_cut)
        };
        self.rows
            .iter()
            .filter(|row| cell_count(row, self.delimiter) > 1 && has_number(row) && !is_cut(row))
            .count()
    }

    fn is_all_numbers(&self) -> bool {
        self.is_numeric.iter().all(|&it| it)
    }

    fn has_matching_header(&self) -> bool {
        let header = self.first_whole().and_then(|end| self.header(&self.rows, end, &[]));
        header.is_some_and(|row| self.matches(row))
    }

    /// Between spaces no cell is empty; elsewhere the last columns may mostly be.
    fn matches(&self, header: &Row) -> bool {
        let count = self.headings(header).len();
        let is_padded = || self.rows.last().is_some_and(|row| row.width() == header.width());
        count == self.width || (self.delimiter != Delimiter::Space && is_padded())
    }

    /// The offset of the first row with a number wherever most have one, or else with any number.
    fn first_whole(&self) -> Option<usize> {
        let mut rows = self.rows.iter().filter(|row| has_number(row));
        let is_whole = |row: &&Row| {
            (self.delimiter != Delimiter::Space || row.filled == self.width)
                && self.numeric_cells(row).all(is_number)
        };
        rows.clone().find(is_whole).or(rows.next()).map(|row| row.start)
    }

    /// Whether a row above the first whole one is damaged data rather than a title.
    fn may_be_data(&self, row: &Row) -> bool {
        !has_comment_mark(row) && self.numeric_cells(row).any(|it| is_number(it) || is_missing(it))
    }

    /// The row before the offset `end` that is most like a header, if any is.
    fn header<'a>(&self, rows: &'a [Row], end: usize, expected: &[&str]) -> Option<&'a Row> {
        let expected: HashSet<_> = expected.iter().map(|name| name.to_lowercase()).collect();
        let rate = |row: &'a Row| {
            let headings = self.headings(row);
            let distinct: HashSet<_> = headings.iter().filter(|it| !it.is_empty()).collect();
            let is_known = |it: &&&String| expected.contains(&names::identifier(it).to_lowercase());
            let known = distinct.iter().filter(is_known).count();
            let matches = self.matches(row);
            let is_title = headings.len() < self.width.min(2)
                || (!matches && (self.delimiter == Delimiter::Space || has_comment_mark(row)));
            let is_header =
                (known > 0 && (matches || !is_title)) || !(is_title || self.may_be_data(row));
            is_header.then(|| ((matches, known, !is_units(row), distinct.len()), row))
        };
        let rated = rows.iter().take_while(|row| row.start < end).filter_map(rate);
        rated.max_by_key(|&(rating, _)| rating).map(|(_, row)| row)
    }

    /// The header under a title such as `Year;2024`, which passes for data where the first column is
    /// text. Only the expected names tell the two apart.
    fn header_below_title(&self, expected: &[&str]) -> Option<&Row> {
        let is_expected = |cell: &str| {
            expected.iter().any(|name| name.eq_ignore_ascii_case(&names::identifier(cell)))
        };
        let mut labelled = self.rows.iter().take_while(|row| !is_number(row.cell(0)));
        labelled.find(|row| !has_number(row) && row.cells().any(is_expected))
    }

    /// A header's cells, without the `#` that NumPy and gnuplot put first, or a label such as `Data:`.
    fn headings(&self, row: &Row) -> Vec<String> {
        let is_spaced = self.delimiter == Delimiter::Space;
        let mut headings = Vec::<String>::new();
        for (place, cell) in row.cells().enumerate() {
            let cell = if place == 0 { cell.trim_start_matches(['#', ' ']) } else { cell };
            match headings.last_mut() {
                Some(last) if is_spaced && is_bracketed(cell) => *last += &format!(" {cell}"),
                None if is_spaced && cell.is_empty() && row.filled != self.width => {}
                None if is_spaced && cell.ends_with(':') && row.filled == self.width + 1 => {}
                _ => headings.push(cell.to_owned()),
            }
        }
        headings
    }

    fn decimals(&self, start: usize) -> Vec<Decimal> {
        let rows = self.rows.iter().filter(|row| row.start >= start);
        let cells = rows.flat_map(|row| self.numeric_cells(row));
        let shown = cells.filter_map(|cell| shown_decimal(readings(cell, &mut String::new())));
        let shown = Vec::from_iter(shown);
        Decimal::BOTH.into_iter().filter(|mark| shown.contains(mark)).collect()
    }
}

/// Spaces at the end of a row make no cell.
fn cell_count(row: &Row, delimiter: Delimiter) -> usize {
    if delimiter == Delimiter::Space { row.filled } else { row.width() }
}

fn has_number(row: &Row) -> bool {
    row.cells().any(is_number) && row.cell(0) != "#"
}

fn has_comment_mark(row: &Row) -> bool {
    let is_code_fence = row.filled == 1 && row.cell(0).starts_with("```");
    is_code_fence || row.cell(0) == "#" || row.cell(0).starts_with("# ")
}

fn is_missing(cell: &str) -> bool {
    MISSING.split(' ').any(|word| word.eq_ignore_ascii_case(cell))
}

fn is_bracketed(cell: &str) -> bool {
    cell.starts_with(['(', '[']) && cell.ends_with([')', ']']) && !is_number(cell)
}

fn is_units(row: &Row) -> bool {
    let is_symbol = |part| UNITS.split(' ').any(|unit| unit == part);
    let is_unit = |cell| is_bracketed(cell) || str::split(cell, '/').all(is_symbol);
    let cells = || row.cells().filter(|cell| !cell.is_empty());
    cells().all(is_unit) && !cells().all(is_missing)
}
