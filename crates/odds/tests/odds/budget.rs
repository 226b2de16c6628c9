//! What happens when the exact odds are out of reach, or there are none.

use std::cell::Cell;

use dicehall_dice::{Limits, MathError};
use dicehall_odds::{Budget, Histogram, Method, Odds, OddsError, odds};

use crate::support::{odds_of, odds_within, rng, spec};

#[test]
fn past_the_steps_a_sample_is_within_its_stated_margin() {
    let exact = odds_of("60d20kh30");
    let sampled = odds_within(&spec("60d20kh30"), Budget::new(5_000_000, 64)).unwrap();
    let Method::Sampled { rolls, margin } = sampled.method() else {
        panic!("{:?}", sampled.method());
    };
    assert!(rolls >= 1000 && margin < 0.032);
    assert!((sampled.at_least(exact.median()) - exact.at_least(exact.median())).abs() < margin);
    assert!(sampled.fractions().is_none());
}

#[test]
fn past_the_memory_it_samples() {
    let method = |memory| {
        let budget = Budget::new(100_000_000, memory);
        odds_within(&spec("1d100000"), budget).unwrap().method()
    };
    assert_eq!(method(16), Method::Exact);
    assert!(matches!(method(1), Method::Sampled { .. }));
}

#[test]
fn the_enormous_is_refused_after_little_work() {
    let (spec, limits) = (spec("1000000d1000000"), Limits::default());
    let polls = Cell::new(0);
    let stop = || polls.replace(polls.get() + 1) > 200;
    let answer = odds(&spec, &limits, Budget::default(), &mut rng(), &stop);
    assert_eq!(answer.unwrap_err(), OddsError::TooLarge);
}

#[test]
fn every_kind_of_work_stops_when_asked() {
    for text in [
        "3000d6",
        "200d20kh30",
        "500d6dl2",
        "d500*d500",
        "(d99)d6",
        "300d6!",
        "d999999999",
    ] {
        let polls = Cell::new(0);
        let stop = || {
            polls.set(polls.get() + 1);
            polls.get() == 3
        };
        let answer = odds(
            &spec(text),
            &Limits::default(),
            Budget::default(),
            &mut rng(),
            &stop,
        );
        assert_eq!(
            (answer.err(), polls.get()),
            (Some(OddsError::Stopped), 3),
            "{text}"
        );
    }
}

#[test]
fn rolls_that_fail_have_a_chance_and_a_reason() {
    let odds = odds_of("6/(1d4-1)");
    let failure = odds.failure().unwrap();
    assert_eq!(
        (failure.p, failure.reason.as_str()),
        (0.25, "division by zero")
    );
    assert_eq!((odds.at_least(2.into()), odds.mean()), (0.75, 11.0 / 3.0));
}

#[test]
fn a_rolled_count_past_the_limit_of_dice_fails_as_the_roll_would() {
    let limits = Limits::default().with_max_dice(10);
    let budget = Budget::new(10_000_000, 64);
    let odds = odds(&spec("(1d2*8)d1"), &limits, budget, &mut rng(), &|| false).unwrap();
    assert_eq!(odds.highest(), 8.into());
    assert!((odds.failure().unwrap().p - 0.5).abs() < 0.05);
}

#[test]
fn a_group_member_that_overflows_fails_as_the_roll_would() {
    let spec = spec("{2@[4611686018427387904,1]+d2}kl1");
    let odds = odds_within(&spec, Budget::new(10_000_000, 64)).unwrap();
    assert!((odds.failure().unwrap().p - 0.25).abs() < 0.05);
}

#[test]
fn a_spec_that_always_fails_is_an_error() {
    let error = odds_within(&spec("1/(1d2*0)"), Budget::default()).unwrap_err();
    assert_eq!(error, OddsError::AlwaysFails(MathError::DivisionByZero));
}

#[test]
fn a_histogram_keeps_to_its_work_bound_but_always_advances() {
    let (spec, limits) = (spec("100d6"), Limits::default());
    let mut histogram = Histogram::new("100d6", &odds_of("100d6"), 20);
    assert_eq!(histogram.roll(&spec, &limits, &mut rng(), 50, 0), 1);
    assert_eq!(histogram.roll(&spec, &limits, &mut rng(), 50, u64::MAX), 50);
    assert!(histogram.roll(&spec, &limits, &mut rng(), u64::MAX, 100_000) < 1000);
}

#[test]
fn answers_can_cross_threads() {
    fn is_send<T: Send + Sync + 'static>() {}
    is_send::<(Odds, OddsError, Histogram)>();
}
