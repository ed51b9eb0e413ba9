//! The ways in which a cell spells a number.

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    #[value(alias = ".")]
    Point,
    /// 1.234,5
    #[value(alias = ",")]
    Comma,
}

const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];
const MINUSES: [char; 4] = ['-', '−', '–', '－'];
/// These group thousands whatever the decimal mark is.
const GAPS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

impl Decimal {
    pub const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    /// The finite number that a cell spells with this mark.
    pub fn parse(self, cell: &str, scratch: &mut String) -> Option<f64> {
        let plain = match (self, cell.bytes().position(|byte| b",.".contains(&byte))) {
            (Self::Point, _) | (_, None) => cell.parse().ok(),
            (Self::Comma, Some(at)) if cell[at..].starts_with(',') => {
                scratch.clear();
                scratch.extend([&cell[..at], ".", &cell[at + 1..]]);
                scratch.parse().ok()
            }
            _ => None,
        };
        plain.or_else(|| self.parse_formatted(cell, scratch)).filter(|it: &f64| it.is_finite())
    }

    fn parse_formatted(self, cell: &str, plain: &mut String) -> Option<f64> {
        let (mark, grouping) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        fn bare(text: &str) -> &str {
            text.trim_matches(CURRENCIES).trim()
        }
        let cell = bare(cell);
        // Accountants bracket a negative number, and ledgers put its sign last.
        let negated = (cell.strip_prefix(MINUSES).or_else(|| cell.strip_suffix(MINUSES)))
            .or_else(|| cell.strip_prefix('(')?.strip_suffix(')'));
        let digits = bare(negated.unwrap_or(cell.strip_prefix('+').unwrap_or(cell)));

        plain.clear();
        plain.push(if negated.is_some() { '-' } else { '+' });
        // The digits since the last separator of thousands, if there was one.
        let (mut group, mut is_whole) = (None, true);
        for c in digits.chars() {
            let c = match c {
                '０'..='９' | '．' | '，' => char::from_u32(c as u32 - 0xfee0)?,
                'D' | 'd' => 'e', // Fortran's exponent
                '−' => '-',
                c => c,
            };
            if c.is_ascii_digit() {
                group = group.map(|count| count + usize::from(is_whole));
                plain.push(c);
            } else if is_whole && (c == grouping || GAPS.contains(&c)) {
                let may_lead = (2..=4).contains(&plain.len()) && !plain[1..].starts_with('0');
                group.map_or(may_lead, |count| count == 3).then_some(())?;
                group = Some(0);
            } else if c == mark || (group.is_none() && "eE+-".contains(c)) {
                is_whole = false;
                plain.push(if c == mark { '.' } else { c });
            } else {
                return None;
            }
        }
        plain.parse().ok().filter(|_| group.is_none_or(|count| count == 3))
    }
}

/// What a cell is with a decimal point, and with a decimal comma.
pub fn readings(cell: &str, scratch: &mut String) -> [Option<f64>; 2] {
    let with_point = Decimal::Point.parse(cell, scratch);
    let has_no_mark = cell.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    [with_point, if has_no_mark { with_point } else { Decimal::Comma.parse(cell, scratch) }]
}

pub fn is_number(cell: &str) -> bool {
    readings(cell, &mut String::new()) != [None; 2]
}

/// The mark that a cell must have been written with, if it tells.
pub fn shown_decimal(readings: [Option<f64>; 2]) -> Option<Decimal> {
    match readings {
        [Some(_), None] => Some(Decimal::Point),
        [None, Some(_)] => Some(Decimal::Comma),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_has_its_readings() {
        let read = |cell| readings(cell, &mut String::new());
        for cell in ["-1234.5", "−1,234.5", "(1,234.5)", "1234.5-", "-$1,234.50", "-1.2345D+03"] {
            assert_eq!(read(cell), [Some(-1234.5), None], "{cell}");
        }
        for cell in ["1234,5", "1.234,5", "1\u{a0}234,5 €", "+1,2345E3", "１２３４,５", "1'234,5"]
        {
            assert_eq!(read(cell), [None, Some(1234.5)], "{cell}");
        }
        assert_eq!(read("1,234"), [Some(1234.0), Some(1.234)]);
        assert_eq!(read("0,234"), [None, Some(0.234)]);
        assert_eq!(read("1.234.567"), [None, Some(1_234_567.0)]);
        for cell in
            ["", "-", "nan", "inf", "1e999", "1,23,4", "1 2", "--1", "5%", "31.01.2024", "1-2"]
        {
            assert_eq!(read(cell), [None; 2], "{cell}");
        }
    }
}
