//! A roll as it is shown: in a line, in the long form, aloud, and as data.

use std::fmt;

use serde::{Deserialize, Serialize};

pub use crate::marks::Marks;
use crate::number::Number;
use crate::tree::{Comparison, Condition};

/// A [`Tally`] counts each face only of dice with no more sides than this.
const TALLIED_SIDES: u64 = 100;

/// A roll as it is shown. It displays as `[3, 2, 4]+2 = 11`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// For a check, 1 or 0.
    pub total: Number,
    pub check: Option<Check>,
    /// The dice as shown, in pieces that can be coloured. They read fully without colour.
    pub pieces: Vec<Piece>,
    /// The first pools, in the order rolled.
    pub pools: Vec<ShownPool>,
    /// How many further pools there were.
    pub more_pools: u64,
    /// The raw faces of all dice numbered 1 to N, dropped and rerolled ones too (the first 32 kinds).
    pub tally: Vec<Tally>,
    pub(crate) calc: String,
    /// The reading of the first count.
    pub(crate) counted: Option<String>,
    pub(crate) is_count: bool,
}

impl Report {
    /// The pieces as plain text: `[3, 2, 4]+2`.
    pub fn dice_text(&self) -> String {
        self.pieces
            .iter()
            .map(|piece| piece.text.as_str())
            .collect()
    }

    /// What follows the `=`: `11`, `17, success by 2`, or `2 successes (counted dice of 8 or more)`.
    pub fn outcome(&self) -> String {
        self.with_outcome(String::new())
    }

    fn with_outcome(&self, mut text: String) -> String {
        let value = self.check.map_or(self.total, |check| check.total);
        value.write_to(&mut text);
        if self.is_count {
            text += if value == Number::ONE {
                " success"
            } else {
                " successes"
            };
        }
        if value.decimals().is_none() {
            text += &format!(" (about {:.4})", value.to_f64());
        }
        if let Some(counted) = &self.counted {
            text += &format!(" ({counted})");
        }
        if let Some(check) = self.check {
            text += &format!(", {check}");
        }
        text
    }

    /// A line for each pool in the order rolled, and then the sum.
    pub fn long_form(&self) -> Vec<String> {
        let more = (self.more_pools > 0).then(|| format!("... {} more pools", self.more_pools));
        let mut calc = String::with_capacity(self.calc.len() + 16);
        calc.extend(["Calc: ", &self.calc, "= "]);
        let pools = self.pools.iter().map(ShownPool::text);
        pools.chain(more).chain([self.with_outcome(calc)]).collect()
    }

    /// The dice with words in place of symbols, for a screen reader: `5, 1 dropped, 3, 6 plus 2`.
    pub fn spoken_dice(&self) -> String {
        let spoken: String = self.pieces.iter().map(Piece::spoken).collect();
        spoken
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace(" ,", ",")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes: usize = self.pieces.iter().map(|piece| piece.text.len()).sum();
        let mut line = String::with_capacity(bytes + 24);
        line.extend(self.pieces.iter().map(|piece| piece.text.as_str()));
        line.push_str(" = ");
        f.write_str(&self.with_outcome(line))
    }
}

/// How a check came out. It displays as `success by 2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    pub total: Number,
    pub target: Number,
    pub comparison: Comparison,
    pub success: bool,
}

impl Check {
    /// How far the total is from the target, unless that is too large a number.
    pub fn margin(&self) -> Option<Number> {
        self.total.minus(self.target).ok().map(Number::abs)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.success { "success" } else { "failure" })?;
        self.margin()
            .iter()
            .try_for_each(|margin| write!(f, " by {margin}"))?;
        if self.comparison != Comparison::AtLeast {
            write!(
                f,
                " (needed {})",
                Condition {
                    comparison: self.comparison,
                    value: self.target
                }
                .words(false)
            )?;
        }
        Ok(())
    }
}

/// A stretch of the dice as shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Piece {
    pub text: String,
    pub style: Style,
}

impl Piece {
    fn spoken(&self) -> String {
        const SYMBOLS: [(&str, &str); 16] = [
            ("[]", " no dice "),
            ("->", " giving "),
            (">=", " at least "),
            ("<=", " at most "),
            (">", " more than "),
            ("<", " less than "),
            ("=", " equal to "),
            ("+", " plus "),
            ("-", " minus "),
            ("*", " times "),
            ("/", " divided by "),
            ("\\", " divided whole by "),
            ("_", " through "),
            ("@", " of "),
            (" vs ", " versus "),
            ("...", " and "),
        ];
        const MARKS: [(&str, &str); 9] = [
            ("f", " failure"),
            ("r", " rerolled"),
            ("v", " lowered"),
            ("^", " raised"),
            ("!!", " compounded"),
            ("!", " exploded"),
            ("*", " success"),
            ("nat", "natural"),
            ("-", "minus "),
        ];
        let say = |table: &[(&str, &str)]| {
            let (mut rest, mut spoken) = (self.text.as_str(), String::new());
            while let Some(first) = rest.chars().next() {
                let (symbol, words) = table
                    .iter()
                    .find(|(symbol, _)| rest.starts_with(symbol))
                    .copied()
                    .unwrap_or_else(|| {
                        let plain = &rest[..first.len_utf8()];
                        (plain, if "[]{}".contains(first) { " " } else { plain })
                    });
                spoken += words;
                rest = &rest[symbol.len()..];
            }
            spoken
        };
        match self.style {
            Style::Label => format!(" labelled{}", self.text),
            Style::Plain => say(&SYMBOLS),
            Style::Dropped => say(&MARKS).replace(['(', ')'], "") + " dropped",
            _ => say(&MARKS).replace(['(', ')'], ""),
        }
    }
}

/// How a [`Piece`] may be coloured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Style {
    Plain,
    Dropped,
    Rerolled,
    Exploded,
    /// Raised or lowered by `min` or `max`.
    Clamped,
    NaturalHigh,
    NaturalLow,
    Success,
    Failure,
    /// A label on a term: the roller's own words, in quotes.
    Label,
}

/// One pool of a roll. It displays as its line of the long form: `3d6= +3+2+4= 9`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShownPool {
    /// Such as `4d6kh3`.
    pub name: String,
    /// N, if the faces are 1 to N.
    pub sides: Option<u64>,
    /// Its "dice" are the members of a `{…}` group, which earlier pools rolled.
    pub group: bool,
    /// Its total is a count of dice.
    pub counted: bool,
    pub dice: Vec<ShownDie>,
    /// How many further dice there were.
    pub more: u64,
    pub total: Number,
}

impl ShownPool {
    fn text(&self) -> String {
        let mut text = String::with_capacity(self.name.len() + 3 * self.dice.len() + 8);
        text.extend([&self.name, "= "]);
        for (index, die) in self.dice.iter().enumerate() {
            if self.counted {
                text.extend([if index == 0 { "" } else { " " }, &die.text()]);
                continue;
            }
            text.extend((!die.is_live()).then_some('('));
            text.extend((!die.value.is_negative()).then_some('+'));
            die.value.write_to(&mut text);
            text.extend(die.marks.each_symbol());
            text.extend((!die.is_live()).then_some(')'));
        }
        if self.more > 0 {
            let space = if self.dice.is_empty() { "" } else { " " };
            text += &format!("{space}... {} more", self.more);
        }
        text.push_str("= ");
        self.total.write_to(&mut text);
        text
    }
}

impl fmt::Display for ShownPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}

/// One die of a pool. It displays with its marks: `(1)`, `(1r)`, `6!`, `9*`, `nat 20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShownDie {
    pub value: Number,
    pub marks: Marks,
}

impl ShownDie {
    /// Whether it counts: it was neither dropped nor rerolled.
    pub fn is_live(&self) -> bool {
        !self.marks.has(Marks::DROPPED.and(Marks::REROLLED))
    }

    fn text(&self) -> String {
        let mut text = String::with_capacity(8);
        self.write_to(&mut text);
        text
    }

    pub(crate) fn write_to(&self, text: &mut String) {
        let (before, after) = match self.marks {
            Marks::NATURAL_HIGH | Marks::NATURAL_LOW => ("nat ", ""),
            _ if self.is_live() => ("", ""),
            _ => ("(", ")"),
        };
        text.push_str(before);
        self.value.write_to(text);
        text.extend(self.marks.each_symbol());
        text.push_str(after);
    }

    /// What it adds to its pool's total.
    pub(crate) fn worth(&self, counted: bool) -> Number {
        match (counted, self.is_live()) {
            (true, _) => Number::clamped(self.marks.score()),
            (false, true) => self.value,
            (false, false) => Number::ZERO,
        }
    }

    pub fn style(&self) -> Style {
        let styles = [
            (Marks::DROPPED, Style::Dropped),
            (Marks::REROLLED, Style::Rerolled),
            (Marks::SUCCESS, Style::Success),
            (Marks::FAILURE, Style::Failure),
            (Marks::EXPLODED, Style::Exploded),
            (Marks::NATURAL_HIGH, Style::NaturalHigh),
            (Marks::NATURAL_LOW, Style::NaturalLow),
            (Marks::RAISED.and(Marks::LOWERED), Style::Clamped),
        ];
        styles
            .iter()
            .find(|(mark, _)| self.marks.has(*mark))
            .map_or(Style::Plain, |(_, style)| *style)
    }
}

impl fmt::Display for ShownDie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.marks {
            Marks::NONE => self.value.fmt(f),
            _ => f.write_str(&self.text()),
        }
    }
}

/// The faces rolled on one kind of die.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    pub sides: u64,
    pub count: u64,
    pub sum: u128,
    /// How often each face came up, from 1. It is empty for a die of more than 100 sides.
    pub faces: Vec<u64>,
}

impl Tally {
    pub fn new(sides: u64) -> Self {
        let faces = vec![
            0;
            if sides <= TALLIED_SIDES {
                sides as usize
            } else {
                0
            }
        ];
        Self {
            sides,
            count: 0,
            sum: 0,
            faces,
        }
    }

    /// Adds faces that are counted from 0.
    pub fn add(&mut self, faces: &[u64]) {
        self.count += faces.len() as u64;
        for face in faces {
            self.sum += u128::from(*face) + 1;
            if let Some(count) = self.faces.get_mut(*face as usize) {
                *count += 1;
            }
        }
    }
}
