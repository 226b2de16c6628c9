//! The commonest terms, such as `5` and `-2d6`, when what follows cannot be a part of them. They
//! skip the levels between a list and a value, and must come out as they would from those.

use super::words::Meaning;
use super::{Parser, Shape, Term, plain};
use crate::lex::{Kind, Token};
use crate::number::Number;
use crate::tree::{Count, Die, Faces, Node, Pool};

impl Parser<'_> {
    #[inline(always)]
    pub(super) fn plain_term(&mut self) -> Option<Term> {
        let mut rest = self.tokens.as_slice();
        let sign = take(&mut rest, |sign| sign.is_sign().then_some(sign.kind));
        let count = take(&mut rest, whole_number);
        let is_letter = |token: &Token| {
            (matches!(token.text, "d" | "D") && (count.is_none() || token.gap.touches()))
                .then_some(())
        };
        let sides = match take(&mut rest, is_letter) {
            Some(()) => Some(take(&mut rest, |sides| {
                whole_number(sides).filter(|_| sides.gap.touches())
            })?),
            None => None,
        };
        let left = rest.len();
        if count.or(sides).is_none() || !self.term_ends_at(self.tokens.len() - left) {
            return None;
        }
        let number = |value: u64| Number::clamped(value.cast_signed());
        let term = match sides {
            Some(sides) => Shape::Pool.of(Node::Pool(Pool {
                count: count.map_or(Count::Implied, Count::Fixed),
                faces: Faces::Fixed(Die::with_sides(number(sides)).ok()?),
                modifiers: Vec::new(),
            })),
            None => Shape::Number.of(Node::Number(number(count?))),
        };
        for token in self.tokens.drain(left..) {
            self.reached = self.reached.max(token.span.end);
        }
        self.deepest = self.deepest.max(self.depth);
        if sign != Some(Kind::Minus) {
            return Some(term);
        }
        self.scope.alone = false;
        Some(term.negated())
    }

    #[inline(always)]
    fn term_ends_at(&self, place: usize) -> bool {
        match self.ahead(place).kind {
            Kind::End | Kind::Plus | Kind::Minus | Kind::Close(_) => true,
            Kind::Word => {
                matches!(self.meaning_at(place), Meaning::Unknown)
                    && self.modifier_at(place, false).is_none()
            }
            _ => false,
        }
    }
}

/// Takes the next token if `read` accepts it, and no dropped symbol before it needs a note.
#[inline(always)]
fn take<T>(tokens: &mut &[Token], read: impl FnOnce(&Token) -> Option<T>) -> Option<T> {
    let (next, rest) = tokens.split_last()?;
    let value = read(next).filter(|_| next.gap.dropped.is_none())?;
    *tokens = rest;
    Some(value)
}

#[inline(always)]
fn whole_number(token: &Token) -> Option<u64> {
    let mut digits = token.text.as_bytes();
    plain::number(&mut digits).filter(|_| token.kind == Kind::Number && digits.is_empty())
}
