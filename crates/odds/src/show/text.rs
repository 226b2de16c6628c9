//! Figures, bars and tables.

use textwrap::core::display_width;

use super::Screen;

pub(super) const GAP: &str = "  ";
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// A percentage with two decimals. What is possible never shows as 0, nor what is uncertain as 100.
pub(super) fn percent(p: f64, possible: bool, certain: bool) -> String {
    match p {
        _ if certain => "100%".to_owned(),
        _ if !possible => "0%".to_owned(),
        ..0.00005 => "<0.01%".to_owned(),
        0.99995.. => ">99.99%".to_owned(),
        _ => format!("{:.2}%", p * 100.0),
    }
}

/// A cell of a table, as it is said in a sentence.
pub(super) fn in_words(percent: &str) -> String {
    let percent = percent.replace(".00%", "%");
    let short = match percent.strip_suffix("0%").filter(|rest| rest.contains('.')) {
        Some(rest) => format!("{rest}%"),
        None => percent,
    };
    short.replace('<', "under ").replace('>', "over ")
}

/// A figure to two decimals, or three significant digits if it is small, without trailing zeros.
pub(super) fn figure(number: f64) -> String {
    if number.abs() < 1e-9 {
        return "0".to_owned();
    }
    let decimals = (2.0 - number.abs().log10().floor()).max(2.0) as usize;
    let text = format!("{number:.decimals$}");
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A count with its thousands set apart.
pub(super) fn thousands(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

/// A bar that fills this share of its room.
pub(super) fn bar(share: f64, room: usize, screen: &Screen) -> String {
    let cells = share.clamp(0.0, 1.0) * room as f64;
    if screen.ascii {
        return "#".repeat(cells.round() as usize);
    }
    let eighths = (cells * 8.0).round() as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}

/// A spec's name on one line, in at most this many columns.
pub(super) fn name(name: &str, room: usize) -> String {
    let mut name: String = name.replace(char::is_control, " ");
    if display_width(&name) <= room {
        return name;
    }
    let mut used = 3;
    let fits = name.char_indices().find(|(_, letter)| {
        used += display_width(letter.encode_utf8(&mut [0; 4]));
        used > room
    });
    name.truncate(fits.map_or(0, |(end, _)| end));
    name + "..."
}

/// A line that names a spec between two texts. The name is cut, and never wrapped, so that
/// nothing a player typed can begin a line.
pub(super) fn titled(before: &str, spec: &str, after: &str, screen: &Screen) -> Vec<String> {
    const LEAST_ROOM: usize = 24;
    if screen.screen_reader {
        return vec![format!("{before}{}{after}", name(spec, usize::MAX))];
    }
    let room = screen.width.saturating_sub(before.len());
    let one_line = room.saturating_sub(display_width(after));
    if one_line >= display_width(spec).min(LEAST_ROOM) {
        return vec![format!("{before}{}{after}", name(spec, one_line))];
    }
    let mut lines = vec![format!("{before}{}", name(spec, room))];
    lines.extend(wrapped(after.trim_start_matches([':', ' ']), screen));
    lines
}

pub(super) fn wrapped(sentence: &str, screen: &Screen) -> Vec<String> {
    if screen.screen_reader {
        return vec![sentence.to_owned()];
    }
    let lines = textwrap::wrap(sentence, screen.width.max(1)).into_iter();
    lines
        .filter(|line| !line.is_empty())
        .map(Into::into)
        .collect()
}

/// Cells under a heading, all padded on the left to one width.
pub(super) fn column(heading: &str, cells: impl Iterator<Item = String>) -> Vec<String> {
    let cells: Vec<_> = std::iter::once(heading.to_owned()).chain(cells).collect();
    let width = cells.iter().map(String::len).max().unwrap_or(0);
    cells.iter().map(|cell| format!("{cell:>width$}")).collect()
}

/// Bars, padded to their room, under an empty heading.
pub(super) fn bar_column(bars: impl Iterator<Item = String>, room: usize) -> Vec<String> {
    let bars = std::iter::once(String::new()).chain(bars);
    bars.map(|bar| format!("{bar:<room$}")).collect()
}

/// The room that these columns take, with a gap after each.
pub(super) fn room_taken(columns: &[Vec<String>]) -> usize {
    let headings = columns.iter().filter_map(|column| column.first());
    headings.map(|heading| heading.len() + GAP.len()).sum()
}

pub(super) fn table(columns: &[Vec<String>]) -> Vec<String> {
    let rows = columns.iter().map(Vec::len).min().unwrap_or(0);
    let line = |row: usize| {
        let cells: Vec<&str> = columns.iter().map(|column| column[row].as_str()).collect();
        cells.join(GAP).trim_end().to_owned()
    };
    (0..rows).map(line).collect()
}
