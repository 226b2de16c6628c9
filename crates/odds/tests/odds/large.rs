//! Specs too large for brute force, held to identities and to known figures.

use dicehall_odds::Method;

use crate::support::{fractions, odds_of, try_spec};

/// `*1` hides a sum's dice from the sum around it, and a group of two hides that they are alike.
#[test]
fn different_kernels_agree() {
    for (one_way, another) in [
        ("60d6", "(20d6*1)+(40d6*1)"),
        ("30d6-20d8+1d100+3", "(30d6*1)-(20d8*1)+(1d100*1)+3"),
        ("40@[1,1,2,7.5]", "(2@[1,1,2,7.5]*1)+(38@[1,1,2,7.5]*1)"),
        ("25@best", "(2@best*1)+(23@best*1)"),
        ("60d6dl3", "{30d6+30@[1_6,1_6]}dl3"),
        ("60d6dh2", "{30d6+30@[1_6,1_6]}dh2"),
        ("50d4dl2>=3f1", "{25d4+25@[1_4,1_4]}dl2>=3f1"),
        ("100d20kh10", "210-100d20kl10"),
        ("30d6dh12dl13", "35-30d6dh13dl12"),
        ("70d6kh4", "70d6kh4ro7"),
        ("max(40d6,40d6)", "-min(-40d6,-40d6)"),
    ] {
        let (one, other) = (odds_of(one_way), odds_of(another));
        assert_eq!(fractions(&one), fractions(&other), "{one_way}");
    }
}

#[test]
fn specs_several_times_the_benchmarks_stay_exact_in_the_game() {
    for (text, mean) in [
        ("5000d6", 17500.0),
        ("1000d6-1000d8", -1000.0),
        ("(1d50)d20", 25.5 * 10.5),
        ("3000d10>=8", 900.0),
        ("1000d6dl1", 3499.0),
        ("2d50000kh1", 33_333.833_33),
        ("1000d6 vs 1000d6+9000", 0.0),
    ] {
        let odds = odds_of(text);
        assert_eq!(
            (odds.method(), odds.mean()),
            (Method::Exact, mean),
            "{text}"
        );
    }
    let odds = odds_of("300d20kh30");
    assert_eq!(odds.method(), Method::Exact);
    assert_eq!((odds.lowest(), odds.highest()), (30.into(), 600.into()));
}

#[test]
fn a_thousand_dice_have_the_known_spread() {
    let odds = odds_of("1000d6");
    assert_eq!((odds.outcomes().len(), odds.median()), (5001, 3500.into()));
    assert!((odds.deviation() - (35_000.0_f64 / 12.0).sqrt()).abs() < 1e-9);
    assert!((odds.at_least(1000.into()) - 1.0).abs() < 1e-13);
}

#[test]
fn the_cut_holds_for_the_whole_spec() {
    for (text, mean) in [
        ("1d6!", 4.2),
        ("40d6!", 168.0),
        ("500d6!!", 2100.0),
        ("1d2!", 3.0),
        ("1d6!p", 4.0),
        ("(1d4!)d4!", 100.0 / 9.0),
        ("1d6!*1d6!", 4.2 * 4.2),
        ("20d6!dl0", 84.0),
        (&["1d6!"; 30].join("+"), 126.0),
    ] {
        let odds = odds_of(text);
        let Method::Truncated { left_out } = odds.method() else {
            panic!("{text} is {:?}", odds.method());
        };
        let missing = 1.0 - odds.outcomes().map(|(_, p)| p).sum::<f64>();
        assert!(left_out < 1e-12 && missing < left_out + 1e-13, "{text}");
        assert!((odds.mean() / mean - 1.0).abs() < 1e-10, "{text}");
        assert!(odds.fractions().is_none());
    }
}

#[test]
fn kept_and_dropped_explosions_add_up_to_the_whole() {
    for (pool, mean) in [("10d6!", 42.0), ("6d6!p", 24.0)] {
        let kept = odds_of(&format!("{pool}kh3")).mean();
        let dropped = odds_of(&format!("{pool}dh3")).mean();
        assert!((kept + dropped - mean).abs() < 1e-9, "{pool}");
    }
}

#[test]
fn the_deepest_specs_fit_a_workers_stack() {
    for (open, close) in [("abs(1*", ")"), ("[", ",1]"), ("{", "+1}kh1"), ("(", ")d1")] {
        let nested = |depth| format!("{}d2{}", open.repeat(depth), close.repeat(depth));
        let deepest = (30..=64)
            .rev()
            .map(nested)
            .find(|text| try_spec(text).is_ok());
        let odds = odds_of(&deepest.unwrap());
        assert_eq!((odds.method(), odds.highest()), (Method::Exact, 2.into()));
    }
}
