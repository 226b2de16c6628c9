//! Text to tokens. Nothing here fails, since any text may turn out to be a label.

use std::ops::ControlFlow;

use crate::error::Span;
use crate::number::{MAX_DECIMALS, MathError, Number};
use crate::text::{continues_word, is_misleading, starts_word};
use crate::tree::{Comparison, Operator};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bracket {
    Round,
    Square,
    Curly,
    /// Stands around the body of a macro that acts as one unit.
    Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    /// A number that a macro pulled in with its minus sign.
    Negative,
    Word,
    Plus,
    Minus,
    Operator(Operator),
    Range,
    At,
    Bang,
    Percent,
    Compare(Comparison),
    Open(Bracket),
    Close(Bracket),
    /// `$1` is 0.
    Pull(u8),
    /// `$name`.
    Named,
    /// A bracket that has been parsed already, by its place among the parser's held values.
    Held(u32),
    /// `#` and a letter.
    Option,
    /// The end of the specs. Its text is any label after `#`.
    End,
}

/// What stood between a token and the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Gap {
    pub space: bool,
    /// A `,` or a `;`.
    pub comma: bool,
    pub semicolon: bool,
    /// The first symbol that means nothing, or else one that misleads.
    pub dropped: Option<char>,
}

impl Gap {
    pub fn touches(self) -> bool {
        !self.space && !self.parts()
    }

    /// Whether it holds more than space.
    pub fn parts(self) -> bool {
        self.comma || self.dropped.is_some()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    pub gap: Gap,
    /// Which use of a macro it came from; 0 for the line itself.
    pub frame: u32,
}

impl Token<'_> {
    pub fn is_word(&self, word: &str) -> bool {
        self.kind == Kind::Word && self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Negative)
    }

    pub fn is_sign(&self) -> bool {
        matches!(self.kind, Kind::Plus | Kind::Minus)
    }

    pub fn is_paren(&self) -> bool {
        matches!(self.kind, Kind::Open(Bracket::Round) | Kind::Held(_))
    }

    #[inline]
    pub fn number(&self) -> Result<Number, MathError> {
        let value = match self.text.parse::<i64>() {
            Ok(whole) => Number::clamped(whole),
            Err(_) => decimal(self.text).ok_or(MathError::Overflow)??,
        };
        Ok(if self.kind == Kind::Negative {
            -value
        } else {
            value
        })
    }
}

fn decimal(text: &str) -> Option<Result<Number, MathError>> {
    let (whole, fraction) = text.split_once('.')?;
    let fraction = fraction.trim_end_matches('0');
    let places = u32::try_from(fraction.len())
        .ok()
        .filter(|places| *places <= MAX_DECIMALS)?;
    let mut digits = whole.bytes().chain(fraction.bytes());
    let numer = digits.try_fold(0_i128, |sum, digit| {
        sum.checked_mul(10)?.checked_add((digit - b'0').into())
    })?;
    Some(Number::ratio(numer, 10_i128.pow(places)))
}

/// Reads folded text.
pub(crate) struct Lexer<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(folded: &'a str) -> Self {
        Self {
            text: folded,
            offset: 0,
        }
    }

    /// The next token. Stop at [`Kind::End`].
    #[inline(always)]
    pub fn token(&mut self) -> Token<'a> {
        let (mut start, mut gap) = (self.offset, Gap::default());
        let (kind, bytes) = loop {
            match self.text.as_bytes().get(start..).unwrap_or_default() {
                [] => break (Kind::End, 0),
                [b' ', ..] => (gap.space, start) = (true, start + 1),
                [b'+', ..] => break (Kind::Plus, 1),
                digits @ [b'0'..=b'9', ..] => break (Kind::Number, number_length(digits)),
                [b'a'..=b'z', ..] => break (Kind::Word, word_length(&self.text[start..])),
                _ => match self.symbol(start, &mut gap) {
                    ControlFlow::Break(token) => break token,
                    ControlFlow::Continue(bytes) => start += bytes,
                },
            }
        };
        self.offset = start + bytes;
        Token {
            kind,
            text: &self.text[start..self.offset],
            span: Span::new(start, self.offset),
            gap,
            frame: 0,
        }
    }

    /// The token that starts here, or else the length of a character that joins the gap.
    fn symbol(&self, start: usize, gap: &mut Gap) -> ControlFlow<(Kind, usize), usize> {
        let rest = &self.text[start..];
        let mut chars = rest.chars();
        let Some(first) = chars.next() else {
            return ControlFlow::Break((Kind::End, 0));
        };
        if let Some(token) = classify(first, chars.next(), rest) {
            return ControlFlow::Break(token);
        }
        match first {
            // It means something only after a word that ends in `d`.
            '%' if self.text[..self.offset].ends_with(['d', 'D']) && !gap.parts() => {
                return ControlFlow::Break((Kind::Percent, 1));
            }
            ',' => gap.comma = true,
            ';' => (gap.comma, gap.semicolon) = (true, true),
            _ if first.is_whitespace() => gap.space = true,
            _ if is_misleading(first) => gap.dropped = Some(first),
            _ => gap.dropped = gap.dropped.or(Some(first)),
        }
        ControlFlow::Continue(first.len_utf8())
    }
}

/// The tokens of folded text, and its [`Kind::End`].
#[inline]
pub(crate) fn tokenize(folded: &str) -> (Vec<Token<'_>>, Token<'_>) {
    let (mut lexer, mut tokens) = (Lexer::new(folded), Vec::with_capacity(16));
    loop {
        match lexer.token() {
            end if end.kind == Kind::End => return (tokens, end),
            token => tokens.push(token),
        }
    }
}

/// Moves spans, which are in order, from the folded text to the text as typed.
#[cold]
pub(crate) fn unfold<'s>(spans: impl Iterator<Item = &'s mut Span>, folded: &str, typed: &str) {
    let starts = |text| str::char_indices(text).map(|(start, _)| start);
    let mut places = starts(folded).zip(starts(typed)).peekable();
    let mut moved = |offset: u32| {
        while places
            .next_if(|(from, _)| *from < offset as usize)
            .is_some()
        {}
        places.peek().map_or(typed.len(), |(_, to)| *to)
    };
    for span in spans {
        *span = Span::new(moved(span.start), moved(span.end));
    }
}

/// The token at the start of `text`, and its length. [`Lexer::token`] takes `+` and digits itself.
#[inline]
fn classify(first: char, second: Option<char>, text: &str) -> Option<(Kind, usize)> {
    let kind = match (first, second) {
        ('.', Some('0'..='9')) => {
            return Some((Kind::Number, number_length(text.as_bytes())));
        }
        _ if starts_word(first) => return Some((Kind::Word, word_length(text))),
        ('>', Some('=')) => return Some((Kind::Compare(Comparison::AtLeast), 2)),
        ('<', Some('=')) => return Some((Kind::Compare(Comparison::AtMost), 2)),
        ('=', Some('=')) => return Some((Kind::Compare(Comparison::Equal), 2)),
        ('$', Some(digit @ '1'..='9')) => return Some((Kind::Pull(digit as u8 - b'1'), 2)),
        ('$', Some(c)) if c.is_ascii_alphabetic() => {
            return Some((Kind::Named, 1 + word_length(&text[1..])));
        }
        ('#', Some(c)) if starts_word(c) => {
            return Some((Kind::Option, 1 + word_length(&text[1..])));
        }
        ('#', next) if next.is_none_or(char::is_whitespace) => {
            return Some((Kind::End, text.len()));
        }
        ('-', _) => Kind::Minus,
        ('*', _) => Kind::Operator(Operator::Times),
        ('/', _) => Kind::Operator(Operator::Over),
        ('\\', _) => Kind::Operator(Operator::OverCut),
        ('_', _) => Kind::Range,
        ('@', _) => Kind::At,
        ('!', _) => Kind::Bang,
        ('=', _) => Kind::Compare(Comparison::Equal),
        ('>', _) => Kind::Compare(Comparison::Above),
        ('<', _) => Kind::Compare(Comparison::Below),
        ('≥', _) => Kind::Compare(Comparison::AtLeast),
        ('≤', _) => Kind::Compare(Comparison::AtMost),
        ('(', _) => Kind::Open(Bracket::Round),
        ('[', _) => Kind::Open(Bracket::Square),
        ('{', _) => Kind::Open(Bracket::Curly),
        (')', _) => Kind::Close(Bracket::Round),
        (']', _) => Kind::Close(Bracket::Square),
        ('}', _) => Kind::Close(Bracket::Curly),
        _ => return None,
    };
    Some((kind, first.len_utf8()))
}

#[inline(always)]
fn number_length(text: &[u8]) -> usize {
    let digits = |from: usize| {
        let rest = text.get(from..).unwrap_or_default();
        rest.iter().take_while(|byte| byte.is_ascii_digit()).count()
    };
    let whole = digits(0);
    match text.get(whole) {
        Some(b'.') if digits(whole + 1) > 0 => whole + 1 + digits(whole + 1),
        _ => whole,
    }
}

#[inline(always)]
fn word_length(text: &str) -> usize {
    let ascii = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    match text.as_bytes().get(ascii) {
        Some(128..) => text.find(|c| !continues_word(c)).unwrap_or(text.len()),
        _ => ascii,
    }
}
