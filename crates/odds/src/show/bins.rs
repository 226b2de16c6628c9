//! Groups a wide range of totals into a few rows.

use dicehall_dice::Number;
use num_integer::Integer;

use crate::Odds;
use crate::odds::distance;

/// A tail with less probability than this may be folded into one row.
const TAIL: f64 = 0.0005;
/// Totals that need a finer scale than this are binned by their decimals.
const FINEST_SCALE: i128 = 1000;

/// The totals from `low` up to the next bin's.
#[derive(Clone, Debug)]
pub(super) struct Bin {
    pub low: Number,
    pub label: String,
}

/// At most `rows` bins (but at least 4 rows are allowed) that suit all these odds.
pub(super) fn bins(all: &[&Odds], rows: usize) -> Vec<Bin> {
    let rows = rows.max(4);
    let mut values: Vec<Number> = all.iter().flat_map(|odds| &odds.values).copied().collect();
    values.sort();
    values.dedup();
    if values.len() <= rows {
        return values.iter().map(single).collect();
    }
    let (first, last) = (values[0], values[values.len() - 1]);
    let low = all
        .iter()
        .filter_map(|odds| past_tail(odds.outcomes()))
        .min();
    let high = all
        .iter()
        .filter_map(|odds| past_tail(odds.outcomes().rev()))
        .max();
    let (low, high) = (low.unwrap_or(first), high.unwrap_or(last));
    // A short tail is not worth a row of its own.
    let short = distance(low, high) / rows as f64;
    let low = if distance(first, low) > short {
        low
    } else {
        first
    };
    let high = if distance(high, last) > short {
        high
    } else {
        last
    };
    let room = rows - usize::from(low > first) - usize::from(high < last);
    let (start, end) = (
        values.partition_point(|value| *value < low),
        values.partition_point(|value| *value <= high),
    );
    let (mut bins, next) = if end - start <= room {
        let singles = values[start..end].iter().map(single).collect();
        (singles, values.get(end).copied())
    } else {
        Ruler::of(&values, low, high).bins(low, high, room as i128)
    };
    let below = values.partition_point(|value| bins.first().is_some_and(|b: &Bin| *value < b.low));
    if let Some(highest) = values[..below].last() {
        let label = format!("{highest} or less");
        bins.insert(0, Bin { low: first, label });
    }
    if let Some(low) = next.filter(|next| *next <= last) {
        let label = format!("{low} or more");
        bins.push(Bin { low, label });
    }
    bins
}

/// The bin that a total falls in. One that is out of range goes to the nearest.
pub(super) fn index(bins: &[Bin], total: Number) -> usize {
    bins.partition_point(|bin| bin.low <= total)
        .saturating_sub(1)
}

/// The chance of each bin, or `None` where no total falls in it.
pub(super) fn shares(bins: &[Bin], odds: &Odds) -> Vec<Option<f64>> {
    let mut shares = vec![None; bins.len()];
    for (value, p) in odds.outcomes() {
        *shares[index(bins, value)].get_or_insert(0.0) += p;
    }
    shares
}

fn single(value: &Number) -> Bin {
    Bin {
        low: *value,
        label: value.to_string(),
    }
}

fn past_tail(mut outcomes: impl Iterator<Item = (Number, f64)>) -> Option<Number> {
    let mut passed = 0.0;
    let found = outcomes.find(|(_, p)| {
        passed += p;
        passed >= TAIL
    });
    found.map(|(value, _)| value)
}

/// Measures totals in ticks of `1 / scale`.
struct Ruler {
    scale: i128,
    /// The ticks between neighbouring totals, where they are evenly spaced. Bins are a multiple of
    /// it wide, so that each holds as many totals as the next.
    step: Option<i128>,
    first: Number,
    last: Number,
}

impl Ruler {
    fn of(values: &[Number], low: Number, high: Number) -> Self {
        let scale = values
            .iter()
            .try_fold(1, |scale: i128, value| match value.denom() {
                1 => Some(scale),
                denom => Some(scale.lcm(&denom.into())).filter(|scale| *scale <= FINEST_SCALE),
            });
        let decimals = (3.0 - distance(low, high).log10()).clamp(0.0, 15.0) as u32;
        let mut ruler = Self {
            scale: scale.unwrap_or(10_i128.pow(decimals)),
            step: None,
            first: values[0],
            last: values[values.len() - 1],
        };
        ruler.step = scale.map(|_| {
            let gaps = values
                .windows(2)
                .map(|pair| ruler.ticks(pair[1]) - ruler.ticks(pair[0]));
            gaps.fold(0, |step, gap| if step == 1 { 1 } else { gap.gcd(&step) })
        });
        ruler
    }

    fn ticks(&self, value: Number) -> i128 {
        (i128::from(value.numer()) * self.scale).div_euclid(value.denom().into())
    }

    fn value(&self, ticks: i128) -> Option<Number> {
        Number::ratio(ticks, self.scale).ok()
    }

    /// Equal bins that cover `low` to `high`, and where the one after them would begin.
    fn bins(&self, low: Number, high: Number, room: i128) -> (Vec<Bin>, Option<Number>) {
        let step = self.step.unwrap_or(1);
        // A d100 reads best as 1 to 5, 6 to 10; anything else from a round number.
        let first = self.ticks(self.first);
        let origin = if step > 1 || (first == 1 && self.step.is_some()) {
            first
        } else {
            0
        };
        let place = |value, width: i128| (self.ticks(value) - origin).div_euclid(width);
        let round = (0..26).flat_map(|power| [1, 2, 5].map(|n| n * 10_i128.pow(power)));
        let mut widths = round.map(|width| width * step);
        let width = widths.find(|width| place(high, *width) - place(low, *width) < room);
        let width = width.unwrap_or(i128::MAX / 4);
        let places = place(low, width)..=place(high, width);
        let next = self.value(origin + (places.end() + 1) * width);
        let bins = places.map(|place| self.bin(origin + place * width, width));
        (bins.collect(), next)
    }

    fn bin(&self, start: i128, width: i128) -> Bin {
        let low = self.value(start).unwrap_or(self.first);
        let Some(step) = self.step else {
            let end = self.value(start + width).unwrap_or(self.last);
            let label = format!("{low} to <{end}");
            return Bin { low, label };
        };
        let low = low.max(self.first);
        let high = self.value(start + width - step);
        match high.map_or(self.last, |high| high.min(self.last)) {
            high if high == low => single(&low),
            high => Bin {
                low,
                label: format!("{low} to {high}"),
            },
        }
    }
}
