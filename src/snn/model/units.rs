//! Brian2's names for units, in the coherent system of ms, mV, pA, nS, pF and µm.

/// Each unit's long names, its symbol, and its size as a power of ten.
const UNITS: [(&[&str], &str, i32); 11] = [
    (&["second"], "s", 3),
    (&["volt"], "V", 3),
    (&["amp", "ampere"], "A", 12),
    (&["siemens"], "S", 9),
    (&["farad"], "F", 12),
    (&["ohm"], "ohm", -9),
    (&["hertz"], "Hz", -3),
    (&["coulomb"], "C", 15),
    (&["meter", "metre"], "m", 6),
    (&["molar"], "M", 3),
    (&["kelvin"], "K", 0),
];
const PREFIXES: [(&str, i32); 9] = [
    ("f", -15),
    ("p", -12),
    ("n", -9),
    ("u", -6),
    ("m", -3),
    ("c", -2),
    ("k", 3),
    ("M", 6),
    ("G", 9),
];
/// The only symbols that are units, since most others are likely names of parameters.
const SHORT: [&str; 24] = [
    "ms", "us", "mV", "mA", "uA", "nA", "pA", "mS", "uS", "nS", "uF", "nF", "pF", "Hz", "kHz",
    "MHz", "cm", "mm", "um", "mM", "uM", "nM", "uV", "pS",
];

fn exponent(name: &str) -> Option<i32> {
    let is_short = SHORT.contains(&name);
    [("", 0)].into_iter().chain(PREFIXES).find_map(|(prefix, shift)| {
        let stem = name.strip_prefix(prefix)?;
        let unit = UNITS
            .iter()
            .find(|(names, symbol, _)| names.contains(&stem) || (is_short && stem == *symbol))?;
        Some(unit.2 + shift)
    })
}

/// The value of a unit, such as `mV`, `msecond` or `cm2`, or of a constant.
pub fn value(name: &str) -> Option<f64> {
    let power = |digit: char, times| Some(exponent(name.strip_suffix(digit)?)? * times);
    match name {
        "pi" => Some(std::f64::consts::PI),
        "inf" => Some(f64::INFINITY),
        "True" => Some(1.0),
        "False" => Some(0.0),
        _ => format!("1e{}", exponent(name).or(power('2', 2)).or(power('3', 3))?).parse().ok(),
    }
}

/// Whether any word of a text is a unit.
pub fn mentions_unit(text: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| exponent(word).is_some())
}
