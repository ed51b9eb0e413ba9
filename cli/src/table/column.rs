//! One column's numbers, whose decimal mark may become clear only late, or never.

use super::number::{Decimal, readings, shown_decimal};
use super::quote;

pub struct Column {
    values: Vec<f64>,
    decimal: Option<Decimal>,
    /// While the mark is unknown: the rows that a decimal comma would change, and into what.
    doubts: Vec<(usize, f64)>,
    /// The offset of the first such row, and its cell.
    first_doubt: Option<(usize, String)>,
    /// Whether a doubt is of the form 1,234 rather than 1.234.
    doubts_a_comma: bool,
}

impl Column {
    pub fn new(decimal: Option<Decimal>) -> Self {
        Self { values: vec![], decimal, doubts: vec![], first_doubt: None, doubts_a_comma: false }
    }

    /// The mark that its cells have shown.
    pub fn decimal(&self) -> Option<Decimal> {
        self.decimal
    }

    /// Takes the cell of the row at the offset `start`, or says what is wrong with it.
    pub fn push(&mut self, cell: &str, start: usize, scratch: &mut String) -> Result<(), String> {
        let value = match self.decimal {
            Some(decimal) => decimal.parse(cell, scratch),
            None => {
                let both = readings(cell, scratch);
                self.decimal = shown_decimal(both);
                if let [Some(with_point), Some(with_comma)] = both
                    && with_point != with_comma
                {
                    self.doubts.push((self.values.len(), with_comma));
                    self.first_doubt.get_or_insert_with(|| (start, cell.to_owned()));
                    self.doubts_a_comma |= with_point.abs() > with_comma.abs();
                }
                both[0].or(both[1])
            }
        };
        self.values.push(value.ok_or_else(|| complaint(cell))?);
        Ok(())
    }

    /// Takes a value in place of a cell.
    pub fn push_value(&mut self, value: f64) {
        self.values.push(value);
    }

    /// Its values. Where its own cells leave the mark open, those `shown` elsewhere in the table
    /// settle it if they agree. Otherwise this gives the offset of a row and its ambiguity.
    pub fn finish(
        mut self,
        shown: &[Decimal],
        may_be_localized: bool,
    ) -> Result<Vec<f64>, (usize, String)> {
        let Some((start, cell)) = self.first_doubt else { return Ok(self.values) };
        let decimal = self.decimal.or(match Decimal::BOTH.map(|mark| shown.contains(&mark)) {
            [true, false] => Some(Decimal::Point),
            [false, true] => Some(Decimal::Comma),
            [false, false] if !self.doubts_a_comma && !may_be_localized => Some(Decimal::Point),
            _ => None,
        });
        match decimal {
            Some(Decimal::Point) => {}
            Some(Decimal::Comma) => self.doubts.iter().for_each(|&(row, it)| self.values[row] = it),
            None => {
                let (row, with_comma) = self.doubts[0];
                let (cell, with_point) = (quote(&cell), self.values[row]);
                let why = format!(
                    "{cell} is ambiguous: give --decimal point to read it as {with_point}, or \
                     --decimal comma to read it as {with_comma}"
                );
                return Err((start, why));
            }
        }
        Ok(self.values)
    }
}

fn complaint(cell: &str) -> String {
    let quoted = quote(cell);
    match shown_decimal(readings(cell, &mut String::new())) {
        Some(Decimal::Point) => {
            format!("{quoted} is not a number with this column's decimal comma")
        }
        Some(Decimal::Comma) => {
            format!("{quoted} is not a number with this column's decimal point")
        }
        None if cell.is_empty() => "the cell is empty".into(),
        None if cell.parse::<f64>().is_ok() => format!("{quoted} is not a finite number"),
        None if cell.contains(char::REPLACEMENT_CHARACTER) => {
            format!("{quoted} is not a number; --encoding NAME reads text that is not UTF-8")
        }
        None => format!("{quoted} is not a number"),
    }
}
