//! Cuts Brian2's equations into their parts. The formula language reads the right sides.

use std::ops::Range;

use zekit_compiler::formula::scalar::{refusal, without_comments};
use zekit_compiler::formula::{FormulaError, check_name, limits};

use super::Values;
use crate::error::suggestion;

/// The most equations in a text.
pub const MAX_LINES: usize = 1000;

pub const HELD: &str = "unless refractory";
pub const EVENT_DRIVEN: &str = "event-driven";
pub const SHARED: &str = "shared";
pub const ONCE_A_STEP: &str = "constant over dt";
const FLAGS: [&str; 5] = [HELD, EVENT_DRIVEN, "constant", SHARED, ONCE_A_STEP];
const UNSUPPORTED: [&str; 3] = ["clock-driven", "summed", "linked"];

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// `dv/dt = …`
    Derivative,
    /// `I = …`
    Expression,
    /// `I : amp`
    Parameter,
}

pub struct Line {
    pub form: Form,
    pub name: String,
    pub place: Range<usize>,
    /// The right side, without its unit and flags.
    pub value: Range<usize>,
    pub flags: Vec<&'static str>,
    pub values: Values,
}

/// The form and name of a line that starts so, and where its right side starts.
fn head(piece: &str) -> Option<(Form, &str, usize)> {
    let mark = piece.find(['=', ':'])?;
    let (left, is_colon) = (piece[..mark].trim_matches(is_blank), piece[mark..].starts_with(':'));
    let derivative = left.split_once('/').filter(|(_, below)| below.trim() == "dt" && !is_colon);
    let (form, name) = match derivative {
        Some((above, _)) => (Form::Derivative, above.trim().strip_prefix('d')?),
        None if is_colon => (Form::Parameter, left),
        None => (Form::Expression, left),
    };
    let is_head = check_name(name).is_ok() && !piece[mark..].starts_with("==");
    is_head.then_some((form, name, mark + usize::from(!is_colon)))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

fn is_unfinished(value: &str) -> bool {
    value.trim_end().ends_with(['+', '-', '*', '/', '^', '='])
        || value.matches('(').count() > value.matches(')').count()
}

pub fn lines(text: &str) -> Result<Vec<Line>, FormulaError> {
    if text.len() > limits::TEXT_BYTES {
        return Err(refusal(
            text,
            0..0,
            format!("the equations are longer than {} bytes", limits::TEXT_BYTES),
        ));
    }
    let (code, mut lines, mut start) = (without_comments(text), Vec::<Line>::new(), 0);
    for piece in code.split(['\n', '\r', ';']) {
        let (place, indent) =
            (start..start + piece.len(), piece.len() - piece.trim_start_matches(is_blank).len());
        let shown = start + indent..place.end;
        start = place.end + 1;
        // An equation runs on until its unit, or until a line that can only start another.
        let open = lines.last_mut().filter(|last| !code[last.value.clone()].contains(':'));
        match (head(piece), open) {
            _ if shown.is_empty() => {}
            (None, Some(last)) => last.value.end = place.end,
            (Some((Form::Parameter, ..)), Some(last))
                if is_unfinished(&code[last.value.clone()]) =>
            {
                last.value.end = place.end;
            }
            (None, None) => {
                return Err(refusal(text, shown, "expected `dx/dt = …`, `x = …` or `x : unit`"));
            }
            (Some((form, name, value)), _) => {
                let fault = match name {
                    _ if lines.len() == MAX_LINES => {
                        format!("there are more than {MAX_LINES} equations")
                    }
                    "t" | "dt" => format!("`{name}` is the time's own name"),
                    _ if lines.iter().any(|line| line.name == name) => {
                        format!("`{name}` is defined twice")
                    }
                    _ => {
                        let value = place.start + value..place.end;
                        lines.push(Line {
                            form,
                            name: name.into(),
                            place: shown,
                            value,
                            flags: Vec::new(),
                            values: Values::Reals,
                        });
                        continue;
                    }
                };
                return Err(refusal(text, shown, fault));
            }
        }
    }
    lines.iter_mut().try_for_each(|line| trim(text, &code, line))?;
    Ok(lines)
}

/// Takes the flags and the unit off a line's right side.
fn trim(text: &str, code: &str, line: &mut Line) -> Result<(), FormulaError> {
    let (start, value) = (line.value.start, code[line.value.clone()].trim_end());
    let colon = value.find(':');
    let mut end = value.len();
    if let Some((before, inside)) = value.strip_suffix(')').and_then(|value| value.rsplit_once('('))
    {
        let words =
            inside.split(',').map(|flag| flag.split_whitespace().collect::<Vec<_>>().join(" "));
        let follows_unit = colon.is_some() && !before.trim_end().ends_with(['*', '/', ':', '(']);
        for word in words {
            let place = start + before.len()..start + value.len();
            match FLAGS.iter().find(|&&flag| flag == word) {
                Some(flag) if follows_unit || flag.contains([' ', '-']) => line.flags.push(flag),
                _ if UNSUPPORTED.contains(&&*word) && (follows_unit || word.contains('-')) => {
                    return Err(refusal(
                        text,
                        place,
                        format!("`{word}` variables are not supported"),
                    ));
                }
                _ if follows_unit => {
                    let hint = suggestion(&word, FLAGS);
                    return Err(refusal(
                        text,
                        place,
                        format!("there is no flag `{word:.64}`{hint}"),
                    ));
                }
                _ => {}
            }
        }
        if !line.flags.is_empty() {
            end = end.min(before.len());
        }
    }
    let unit = colon.and_then(|colon| value.get(colon + 1..end)).unwrap_or_default();
    if !is_unit(unit) {
        let fault = "expected a unit, and then any flags in one pair of brackets";
        return Err(refusal(text, start + end - unit.len()..start + end, fault));
    }
    line.values = match unit.trim() {
        "integer" => Values::Integers,
        "boolean" => Values::Truths,
        _ => Values::Reals,
    };
    line.value.end = start + colon.map_or(end, |colon| colon.min(end));
    Ok(())
}

/// Whether a text is no more than words and numbers with operators between them.
fn is_unit(text: &str) -> bool {
    let is_word = |word: &str| {
        word.trim().trim_start_matches('-').chars().all(|c| c.is_alphanumeric() || "._".contains(c))
    };
    let is_factor = |factor: &str| {
        is_word(
            factor
                .trim_start_matches(|c: char| c == '(' || c.is_whitespace())
                .trim_end_matches(|c: char| c == ')' || c.is_whitespace()),
        )
    };
    text.split(['*', '/', '^']).all(is_factor)
}
