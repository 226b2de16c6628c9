//! Rolls that are made once and used in several places.
//!
//! A parenthesis that a macro pulls in, or that stands in a pick, is *held*: parsed once, and named
//! by a [`Node::Bound`]. The spec around it then binds it, or puts it back where it is used if
//! that means the same.

use std::collections::HashMap;

use super::{Parser, Shape, Term, Within};
use crate::error::{Error, ErrorKind, Result, Span};
use crate::lex::{Bracket, Gap, Kind, Token};
use crate::text::quoted;
use crate::tree::{Count, Faces, Node, Pool};

/// The most nodes that one level of nesting can add to a tree's height.
const NODES_PER_LEVEL: usize = 8;

impl<'a> Parser<'a> {
    /// Parses the next value, and gives a token that stands for its total.
    pub(super) fn hold_next_value(&mut self) -> Result<Token<'a>> {
        let first = *self.peek();
        let node = self.value()?.node;
        let id = match (self.constant(&node, first.span)?, node) {
            (Some(value), _) => {
                self.held.push(Some(value));
                self.held.len() - 1
            }
            (None, Node::Bound(id)) => id,
            (None, node) => self.hold_rolled(node),
        };
        let kind = Kind::Held(u32::try_from(id).map_err(|_| self.too_deep(first.span))?);
        Ok(Token {
            kind,
            text: "(",
            span: self.since(first.span),
            ..first
        })
    }

    pub(super) fn hold_rolled(&mut self, node: Node) -> usize {
        self.unbound.push((self.held.len(), node.bare()));
        self.held.push(None);
        self.held.len() - 1
    }

    pub(super) fn held_value(&self, id: usize) -> Node {
        self.held
            .get(id)
            .copied()
            .flatten()
            .map_or(Node::Bound(id), Node::literal)
    }

    /// Puts real parentheses around the next token, for a function that is given a held value.
    pub(super) fn wrap_in_parentheses(&mut self) {
        let inner = Token {
            gap: Gap::default(),
            ..self.next()
        };
        let bracket = |kind| Token { kind, ..inner };
        self.tokens.extend([
            bracket(Kind::Close(Bracket::Round)),
            inner,
            bracket(Kind::Open(Bracket::Round)),
        ]);
    }

    /// `{$a=(1d4);$a*$a}`, which is how a binding is printed.
    pub(super) fn named_roll(&mut self) -> Result<Term> {
        let (open, name, _) = (self.next(), self.next(), self.next());
        let outer = std::mem::replace(&mut self.scope.within, Within::Parens);
        let first_unbound = self.unbound.len();
        let value = self.value()?.node;
        let id = self.hold_rolled(value);
        self.named.push((name.text, id));
        let mut body = self.spec(Within::Parens)?.node;
        self.named.pop();
        self.close(&open)?;
        self.bind(first_unbound, &mut body, open.span)?;
        self.scope.within = outer;
        Ok(Shape::Braces.of(body))
    }

    pub(super) fn named_value(&mut self) -> Result<Term> {
        let token = self.next();
        match self
            .named
            .iter()
            .rfind(|(name, _)| name.eq_ignore_ascii_case(token.text))
        {
            Some((_, id)) => Ok(Shape::Paren.of(Node::Bound(*id))),
            None => {
                let message = format!(
                    "{} has no value; name a roll as in `{{$a=(1d4);$a*$a}}`",
                    quoted(token.text)
                );
                Err(Error::new(ErrorKind::UnknownName, token.span, message))
            }
        }
    }

    /// Binds around `body` the values held since `first`.
    pub(super) fn bind(&mut self, first: usize, body: &mut Node, start: Span) -> Result<()> {
        let held = self.unbound.split_off(first);
        let mut uses = HashMap::new();
        held.iter()
            .map(|(_, value)| value)
            .chain([&*body])
            .for_each(|node| count_uses(node, &mut uses));
        let tallest = NODES_PER_LEVEL * (self.limits.depth() + 1);
        let (mut values, mut order) = (
            Values {
                uses,
                waiting: HashMap::new(),
            },
            Vec::new(),
        );
        for (id, mut value) in held {
            values.place(&mut value, false);
            if value.height() > tallest {
                return Err(self.too_deep(self.since(start)));
            }
            values.waiting.insert(id, value);
            order.push(id);
        }
        values.place(body, true);
        if body.height() + values.waiting.len() > tallest {
            return Err(self.too_deep(self.since(start)));
        }
        for id in order.into_iter().rev() {
            if let Some(value) = values.waiting.remove(&id) {
                *body = Node::Bind {
                    id,
                    value: Box::new(value),
                    body: Box::new(body.take()),
                };
            }
        }
        Ok(())
    }
}

fn count_uses(node: &Node, uses: &mut HashMap<usize, usize>) {
    if let Node::Bound(id) = node {
        *uses.entry(*id).or_default() += 1;
    }
    node.each_child(|child| count_uses(child, uses));
}

struct Values {
    uses: HashMap<usize, usize>,
    waiting: HashMap<usize, Node>,
}

impl Values {
    /// Puts each value that has one use in the place of that use, unless the place is evaluated
    /// more than once. `listed` says whether the node's list matters, or only its total.
    fn place(&mut self, node: &mut Node, listed: bool) {
        match node {
            Node::Bound(_) => self.replace(node, listed),
            Node::Repeat { count, item, anew } => {
                self.place_count(count);
                if !*anew {
                    self.replace(item, true);
                }
            }
            Node::Pool(Pool { count, faces, .. }) => {
                self.place_count(count);
                match faces {
                    Faces::Sides(sides) => self.place(sides, false),
                    Faces::List { list, anew: false } => list
                        .parts_mut()
                        .iter_mut()
                        .for_each(|face| self.place_face(face)),
                    _ => {}
                }
            }
            Node::Bind { value, body, .. } => {
                self.place(value, false);
                self.place(body, true);
            }
            Node::List(_) | Node::Negate(_) | Node::Label(..) | Node::Group { .. } => {
                node.each_child_mut(|child| self.place(child, true));
            }
            _ => node.each_child_mut(|child| self.place(child, false)),
        }
    }

    fn place_count(&mut self, count: &mut Count) {
        if let Count::Rolled(count) = count {
            self.place(count, false);
        }
    }

    fn place_face(&mut self, face: &mut Node) {
        match face {
            Node::Range(..) => face.each_child_mut(|end| self.replace(end, false)),
            _ => self.replace(face, true),
        }
    }

    fn replace(&mut self, node: &mut Node, listed: bool) {
        if let Node::Bound(id) = *node
            && self.uses.get(&id) == Some(&1)
            && self.waiting.get(&id).is_some_and(Node::has_dice)
            && let Some(value) = self.waiting.remove(&id)
        {
            *node = if listed { value.totalled() } else { value };
        }
    }
}

/// Numbers the bindings from 0 in the order they are met, so that equal specs have equal trees.
pub(super) fn renumber(tree: &mut Node) {
    fn walk(node: &mut Node, ids: &mut HashMap<usize, usize>) {
        if let Node::Bind { id, .. } | Node::Bound(id) = node {
            let fresh = ids.len();
            *id = *ids.entry(*id).or_insert(fresh);
        }
        node.each_child_mut(|child| walk(child, ids));
    }
    walk(tree, &mut HashMap::new());
}
