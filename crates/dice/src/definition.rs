//! A macro, and what is worked out once about the shape of its body.

use crate::error::Span;
use crate::lex::{Kind, Token, tokenize};
use crate::text::{folded, printable};
use crate::tree::Comparison;

/// A name, and the text that it stands for.
#[derive(Debug)]
pub struct Macro {
    name: String,
    body: String,
    folded: String,
    /// The kind and the bytes of the first two tokens, which each use looks at.
    opening: [(Kind, Span); 2],
    ends_with_operator: bool,
    ends_with_d: bool,
    may_pull: bool,
    has_comma: bool,
    /// What follows `# `.
    label: Option<String>,
}

impl Macro {
    pub(crate) fn new(name: &str, body: &str) -> Self {
        let body = printable(body).trim().to_owned();
        let folded = folded(&body).into_owned();
        let (tokens, end) = tokenize(&folded);
        // Folding keeps the number of characters, so the label can be taken as it was typed.
        let before_label = folded.chars().count() - end.text.chars().count() + 1;
        let label: String = body.chars().skip(before_label).collect();
        let label = Some(label.trim().to_owned()).filter(|label| !label.is_empty());
        let has_comma = tokens.iter().any(|token| token.gap.comma);
        let opening = [0, 1].map(|index| {
            tokens
                .get(index)
                .map_or((Kind::End, Span::default()), |token| {
                    (token.kind, token.span)
                })
        });
        let ends_with_operator = tokens.last().is_some_and(|last| match last.kind {
            Kind::Compare(comparison) => comparison != Comparison::Above,
            Kind::Plus | Kind::Minus | Kind::Operator(_) | Kind::Range | Kind::At => true,
            _ => last.is_word("x") || last.is_word("vs"),
        });
        let ends_with_d = tokens.last().is_some_and(|last| last.is_word("d"));
        let after = tokens.iter().skip(1).map(Some).chain([None]);
        let may_pull = tokens.iter().zip(after).any(|(token, next)| {
            matches!(token.kind, Kind::Pull(_))
                || token.text == ">" && !next.is_some_and(Token::is_number)
        });
        Self {
            name: name.to_owned(),
            body,
            folded,
            opening,
            ends_with_operator,
            ends_with_d,
            may_pull,
            has_comma,
            label,
        }
    }

    /// The name, as it was typed when defined.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn body(&self) -> &str {
        &self.body
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.opening[0].0 == Kind::End
    }

    pub(crate) fn folded(&self) -> &str {
        &self.folded
    }

    pub(crate) fn first_tokens(&self) -> [Token<'_>; 2] {
        self.opening.map(|(kind, span)| {
            let text = self.folded.get(span.range()).unwrap_or_default();
            Token {
                kind,
                text,
                span,
                gap: Default::default(),
                frame: 0,
            }
        })
    }

    pub(crate) fn ends_with_operator(&self) -> bool {
        self.ends_with_operator
    }

    pub(crate) fn ends_with_d(&self) -> bool {
        self.ends_with_d
    }

    pub(crate) fn has_comma(&self) -> bool {
        self.has_comma
    }

    pub(crate) fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    pub(crate) fn may_pull(&self) -> bool {
        self.may_pull
    }
}
