//! Reading Dicehall's result lines.

use anyhow::{Context, Result, ensure};

/// `[Roll 17] Alice rolls 3d6: [3, 2, 4] = 9`, or `[Hidden 3] You roll 3d6: [3, 2, 4] = 9`.
pub struct ResultLine<'a> {
    pub is_hidden: bool,
    pub number: i64,
    pub roller: &'a str,
    /// All that follows the roller.
    pub rest: &'a str,
}

impl<'a> ResultLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let hidden = line.strip_prefix("[Hidden ");
        let (number, rest) = hidden.or(line.strip_prefix("[Roll "))?.split_once(']')?;
        let (roller, rest) = rest.trim_start().split_once(' ')?;
        Some(Self {
            is_hidden: hidden.is_some(),
            number: number.parse().ok()?,
            roller,
            rest,
        })
    }

    /// The dice and their total, as in `[3, 2, 4] = 9`.
    pub fn outcome(&self) -> &'a str {
        self.rest
            .rsplit_once(": ")
            .map_or("", |(_, outcome)| outcome)
    }

    pub fn check_3d6(&self) -> Result<()> {
        let numbers = self
            .outcome()
            .split(|letter: char| !letter.is_ascii_digit());
        let numbers = Vec::from_iter(numbers.filter_map(|number| number.parse::<u32>().ok()));
        let (total, dice) = numbers.split_last().context("a result has no total")?;
        ensure!(
            dice.len() == 3
                && dice.iter().all(|die| (1..=6).contains(die))
                && dice.iter().sum::<u32>() == *total,
            "this is no roll of 3d6: {}",
            self.rest
        );
        Ok(())
    }
}
