//! The bar chart of one spec, or of two side by side.

use super::bins::{self, Bin};
use super::sentences::{self, capitalized};
use super::{Screen, text};
use crate::{Method, Odds};

const ROWS: usize = 24;
/// Longer bars are no easier to read.
pub(super) const LONGEST_BAR: usize = 60;
const SHORTEST_PAIRED_BAR: usize = 4;

/// The odds of some specs, each with its name, as lines with no colour and no line ends.
///
/// A check gets one sentence. Two specs stand side by side where the screen has room, and end with
/// the chance that the first beats the second. No line begins with a name.
///
/// This takes time in proportion to the outcomes, so call it where the odds were worked out.
pub fn chart(specs: &[(&str, &Odds)], screen: &Screen) -> Vec<String> {
    let paired = match specs {
        [first, second] => side_by_side([*first, *second], screen),
        _ => None,
    };
    let mut lines = paired.unwrap_or_else(|| {
        let each = specs
            .iter()
            .flat_map(|(name, odds)| single(name, odds, screen));
        each.collect()
    });
    if let [(_, first), (_, second)] = specs {
        lines.extend(text::wrapped(&sentences::contest(first, second), screen));
    }
    lines
}

fn single(name: &str, odds: &Odds, screen: &Screen) -> Vec<String> {
    let say = |sentence: String| text::wrapped(&capitalized(&sentence), screen);
    let caveats = sentences::caveats(odds).flat_map(say);
    if odds.is_check {
        let chance = format!(": {}.", sentences::success(odds));
        let mut lines = text::titled("Chance of success for ", name, &chance, screen);
        lines.extend(caveats);
        return lines;
    }
    let bins = bins::bins(&[odds], ROWS);
    let rows = Rows::new(&bins, odds);
    let summary = say(sentences::summary(odds)).into_iter().chain(caveats);
    let mut lines = text::titled("Odds of ", name, ":", screen);
    if screen.screen_reader {
        lines.extend(summary);
        lines.extend(rows.sentences(&bins));
        return lines;
    }
    let mut columns = vec![labels(&bins)];
    columns.extend(rows.figures());
    let room = screen.width.saturating_sub(text::room_taken(&columns));
    columns.push(rows.bars(rows.tallest(), room, screen));
    lines.extend(text::table(&columns));
    lines.extend(summary);
    lines
}

fn side_by_side(specs: [(&str, &Odds); 2], screen: &Screen) -> Option<Vec<String>> {
    if screen.screen_reader || specs.iter().any(|(_, odds)| odds.is_check) {
        return None;
    }
    let bins = bins::bins(&specs.map(|(_, odds)| odds), ROWS);
    let rows = specs.map(|(_, odds)| Rows::new(&bins, odds));
    let labels = [labels(&bins)];
    let figures = rows.each_ref().map(Rows::figures);
    let [first_width, second_width] = figures.each_ref().map(|figures| text::room_taken(figures));
    let indent = text::room_taken(&labels);
    let taken = indent + first_width + second_width + text::GAP.len();
    let room = (screen.width.saturating_sub(taken) / 2).min(LONGEST_BAR / 2);
    if room < SHORTEST_PAIRED_BAR {
        return None;
    }
    let tallest = rows[0].tallest().max(rows[1].tallest());
    let mut columns = labels.to_vec();
    for (rows, figures) in rows.iter().zip(figures) {
        columns.extend(figures);
        columns.push(rows.bars(tallest, room, screen));
    }
    let first = text::name(specs[0].0, first_width + room);
    let padding = first_width + room - textwrap::core::display_width(&first) + text::GAP.len();
    let second = text::name(specs[1].0, second_width + room);
    let mut lines = vec![format!("{:indent$}{first}{:padding$}{second}", "Odds", "")];
    lines.extend(text::table(&columns));
    for (place, (_, odds)) in ["First", "Second"].into_iter().zip(specs) {
        for sentence in std::iter::once(sentences::summary(odds)).chain(sentences::caveats(odds)) {
            lines.extend(text::wrapped(&format!("{place}: {sentence}"), screen));
        }
    }
    Some(lines)
}

pub(super) fn labels(bins: &[Bin]) -> Vec<String> {
    text::column("Total", bins.iter().map(|bin| bin.label.clone()))
}

/// One spec's figures for each bin.
struct Rows {
    shares: Vec<f64>,
    chance: Vec<String>,
    at_least: Vec<String>,
}

impl Rows {
    fn new(bins: &[Bin], odds: &Odds) -> Self {
        let shares = bins::shares(bins, odds);
        let first = bins::index(bins, odds.lowest());
        let last = bins::index(bins, odds.highest());
        let whole = odds.failure.is_none();
        // Beyond the last outcome of a cut tail, something is still possible.
        let open = matches!(odds.method, Method::Truncated { .. });
        let only = whole && first == last && !open;
        let chance = |share: &Option<f64>| {
            text::percent(
                share.unwrap_or(0.0),
                share.is_some(),
                share.is_some() && only,
            )
        };
        let at_least = |row: usize| {
            let p = shares[row..].iter().flatten().sum();
            text::percent(p, row <= last, whole && row <= first)
        };
        Self {
            chance: shares.iter().map(chance).collect(),
            at_least: (0..bins.len()).map(at_least).collect(),
            shares: shares.iter().map(|share| share.unwrap_or(0.0)).collect(),
        }
    }

    fn figures(&self) -> [Vec<String>; 2] {
        [
            text::column("Chance", self.chance.iter().cloned()),
            text::column("At least", self.at_least.iter().cloned()),
        ]
    }

    fn tallest(&self) -> f64 {
        self.shares
            .iter()
            .copied()
            .fold(f64::MIN_POSITIVE, f64::max)
    }

    fn bars(&self, tallest: f64, room: usize, screen: &Screen) -> Vec<String> {
        let room = room.min(LONGEST_BAR);
        let bar = |share: &f64| text::bar(share / tallest, room, screen);
        text::bar_column(self.shares.iter().map(bar), room)
    }

    fn sentences(&self, bins: &[Bin]) -> impl Iterator<Item = String> {
        let rows = bins.iter().zip(&self.chance).zip(&self.at_least);
        rows.map(|((bin, chance), at_least)| {
            let [label, chance, at_least] =
                [&bin.label, chance, at_least].map(|s| text::in_words(s));
            format!("The chance of {label} is {chance}, and of at least that, {at_least}.")
        })
    }
}
