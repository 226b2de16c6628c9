//! A shortcut for the commonest lines: sums of numbers and numbered dice, perhaps with `kh` or `kl`.
//!
//! No macro can change how these are read, and they earn no note. For anything else, and for
//! anything wrong, it gives up and leaves the line to the full parser, which it must agree with.

use crate::cost::Cost;
use crate::error::Span;
use crate::limits::Limits;
use crate::number::Number;
use crate::spec::Spec;
use crate::tree::{Count, Die, End, Faces, Modifier, Node, Pool};

/// So many digits cannot overflow.
const MAX_DIGITS: usize = 18;

#[inline]
pub(super) fn plain_spec(line: &str, limits: &Limits) -> Option<Spec> {
    if line.len() > limits.max_tokens || limits.max_depth == 0 {
        return None;
    }
    let mut rest = line.as_bytes();
    let mut tree = term(&mut rest)?;
    if !rest.is_empty() {
        let mut parts = Vec::with_capacity(4);
        parts.push(tree);
        while let Some(sign) = rest.split_off_first() {
            parts.push(match sign {
                b'+' => term(&mut rest)?,
                b'-' => term(&mut rest)?.negated(),
                _ => return None,
            });
        }
        tree = Node::List(parts);
    }
    Some(Spec {
        cost: Cost::of(&tree),
        tree,
        source: line.to_owned(),
        span: Span::new(0, line.len()),
        remarks: None,
    })
}

#[inline(always)]
fn term(rest: &mut &[u8]) -> Option<Node> {
    let count = number(rest);
    let [b'd' | b'D', after @ ..] = *rest else {
        return count.map(|value| Node::Number(Number::clamped(value.cast_signed())));
    };
    *rest = after;
    let die = Die::with_sides(Number::clamped(number(rest)?.cast_signed())).ok()?;
    let mut modifiers = Vec::new();
    if let [b'k', letter @ (b'h' | b'l'), after @ ..] = *rest {
        *rest = after;
        let end = if *letter == b'h' {
            End::Highest
        } else {
            End::Lowest
        };
        modifiers = vec![Modifier::Keep(end, number(rest)?)];
    }
    Some(Node::Pool(Pool {
        count: count.map_or(Count::Implied, Count::Fixed),
        faces: Faces::Fixed(die),
        modifiers,
    }))
}

/// Takes a number that has no leading zero, which could make it a die's name.
#[inline(always)]
pub(super) fn number(rest: &mut &[u8]) -> Option<u64> {
    let [b'1'..=b'9', ..] = *rest else {
        return None;
    };
    let mut value = 0;
    for _ in 0..MAX_DIGITS {
        let [digit @ b'0'..=b'9', after @ ..] = *rest else {
            break;
        };
        (value, *rest) = (value * 10 + u64::from(digit - b'0'), after);
    }
    Some(value)
}
