//! The default limits, and commands that come close to them.

use anyhow::{Context, Result};

use crate::names::letters;

/// A default setting, such as `("roll", "max_dice")`.
pub fn limit(section: &str, key: &str) -> Result<usize> {
    let settings: toml::Table = include_str!("../../../config/dicehall.toml").parse()?;
    let value = settings
        .get(section)
        .and_then(|section| section.get(key)?.as_integer());
    Ok(value
        .with_context(|| format!("there is no setting {section}.{key}"))?
        .try_into()?)
}

/// `1d6+1d6+...`, in at most this many bytes.
pub fn long_sum(bytes: usize) -> String {
    vec!["1d6"; (bytes + 1) / 4].join("+")
}

/// Defines `wide`, which expands to a little over a thousand tokens.
pub fn define_wide() -> String {
    format!("roll #define:wide={}", vec!["1"; 512].join("+"))
}

/// A spec that expands to about this many thousands of tokens.
pub fn wide_sum(thousands: usize) -> String {
    vec!["wide"; thousands].join("+")
}

/// An import of this many macros, each with a body of at most `bytes`.
pub fn import(macros: usize, bytes: usize) -> String {
    // A random die makes every import a change that must be written.
    let body = long_sum(bytes).replacen('6', &rand::random_range(2..10).to_string(), 1);
    let lines = (0..macros).map(|number| format!("m{}={body}\r\n", letters(number)));
    format!("roll #import\r\n{}.", String::from_iter(lines))
}

/// The import with the most macros and bytes that is allowed.
pub fn largest_import() -> Result<String> {
    let macros = limit("roll", "max_macros")? - 1;
    let room = limit("roll", "max_definition_bytes")? - define_wide().len();
    Ok(import(macros, room / macros - "maaaaa".len()))
}
