//! Small random specs that between them use the whole language.

use proptest::prelude::*;
use proptest::sample::select;

/// The macros that the specs may use.
pub const MACROS: [(&str, &str); 7] = [
    ("f", "@[-10,2_(>-1),(>+10)]"),
    ("square", ">*>"),
    ("both", "$1d2+$1"),
    ("pair", "2@[>,>+1]"),
    ("w", "@[1_>]"),
    ("best", "2d2kh1"),
    ("mixed", "d2,d3"),
];

fn any_of(texts: &'static [&'static str]) -> BoxedStrategy<String> {
    select(texts).prop_map(String::from).boxed()
}

fn ranking() -> BoxedStrategy<String> {
    let names = select(&["kh", "kl", "dh", "dl"][..]);
    let keeps = (names, select(&[0, 1, 1, 1, 2, 2, 3][..]));
    prop_oneof![
        4 => keeps.prop_map(|(name, count)| format!("{name}{count}")),
        1 => any_of(&["min2", "max2", "max1", "min3", "s"]),
    ]
    .boxed()
}

fn rerolling() -> BoxedStrategy<String> {
    any_of(&["ro1", "ro<=2", "ro>2", "ro1ro3"])
}

fn endless() -> BoxedStrategy<String> {
    any_of(&[
        "r1", "r>2", "r1r3", "!3", "!!3", "!p3", "!=1", "!>2", "!!=2", "!p=1", "!s", "!!s",
    ])
}

fn modifiers(one: BoxedStrategy<String>) -> BoxedStrategy<String> {
    let count = any_of(&["", "", "", "", "", ">=2", "<3", "=2", ">=3f1", ">=2f<=2"]);
    let list = prop::collection::vec(one, 0..4);
    (list, count)
        .prop_map(|(list, count)| list.concat() + &count)
        .boxed()
}

fn pool(inner: BoxedStrategy<String>, modifier: BoxedStrategy<String>) -> BoxedStrategy<String> {
    let count = prop_oneof![
        6 => any_of(&["0", "1", "1", "2", "2", "3", "3", "4"]),
        1 => any_of(&["(d2)", "(d3-1)", "(d3-2)", "(d4/2)"]),
    ];
    let faces = prop_oneof![
        6 => any_of(&["d2", "d3", "d3", "d4", "dF", "w3", "f3", "@[1,1,3]", "@[0.5,1.5,3]"]),
        2 => any_of(&["d(d3)", "d(d2+1)", "d(d3-1)", "@[d2,3]", "@[(d2),3]", "@[1_(d3)]"]),
        1 => any_of(&["@[-1,2,1000]", "@[[1,2],[2,3]]", "@[(1/3),2,3]"]),
        1 => inner.prop_map(|list| format!("@[{list}]")),
    ];
    (count, faces, modifiers(modifier))
        .prop_map(|(count, faces, modifiers)| format!("{count}{faces}{modifiers}"))
        .boxed()
}

fn specs(modifier: BoxedStrategy<String>) -> BoxedStrategy<String> {
    let small = any_of(&[
        "d2", "d3", "2", "0", "1.5", "2d2", "best", "mixed", "1_3", "dF",
    ]);
    let leaf = prop_oneof![small.clone(), pool(small, modifier.clone())];
    let nested = leaf.prop_recursive(3, 6, 2, move |inner| {
        let one = any_of(&[
            "-A",
            "(A)",
            "abs(A)",
            "sgn(A)",
            "floor((A)/2)",
            "ceil((A)/2)",
            "round((A)/2)",
            "rnd(A)",
            "[A]",
            "2@(A)",
            "square(A)",
            "both(A)",
            "pair(A)",
            "(A)@best",
            "(A)@3",
            "(A)@mixed",
            "(A)[fire]",
            "(A)*1d2d2",
            "{A}M",
            "{A}M",
            "{-A}M",
            "{2@best+A}M",
        ]);
        let two = any_of(&[
            "A+B",
            "A-B",
            "(A,B)",
            "(A)*(B)",
            "(A)/(B)",
            "(A)\\(B)",
            "(A)(B)",
            "(A)_(B)",
            "max((A),(B))",
            "min((A),(B),2)",
            "(A vs B)",
            "((A)<(B))",
            "((A)=(B))",
            "[A,B]",
            "[(A)_(B)]",
            "{A,B}M",
            "{A+B}M",
            "{A-B}M",
            "{A,B,d2}M",
        ]);
        let form = (
            prop_oneof![one, two],
            inner.clone(),
            inner.clone(),
            modifiers(ranking()),
        );
        let filled = form.prop_map(|(form, a, b, modifiers)| {
            let fill = |letter| match letter {
                'A' => a.clone(),
                'B' => b.clone(),
                'M' => modifiers.clone(),
                other => other.to_string(),
            };
            form.chars().map(fill).collect::<String>()
        });
        prop_oneof![3 => filled, 1 => pool(inner, modifier.clone())]
    });
    nested.boxed()
}

/// Specs whose every roll ends after a few dice.
pub fn finite_specs() -> BoxedStrategy<String> {
    specs(prop_oneof![2 => ranking(), 1 => rerolling()].boxed())
}

/// Specs that may also explode, or reroll until a die no longer matches.
pub fn endless_specs() -> BoxedStrategy<String> {
    let modifier = prop_oneof![3 => ranking(), 1 => rerolling(), 4 => endless()].boxed();
    prop_oneof![specs(modifier.clone()), pool(any_of(&["d2,d3"]), modifier)].boxed()
}
