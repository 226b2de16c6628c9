//! A whole line: where one spec ends and the next begins, and which label each has.

use super::doubt::misleading;
use super::plain::plain_spec;
use super::words::Meaning;
use super::{Parser, Shape, Within};
use crate::book::Book;
use crate::cost::Cost;
use crate::error::{Error, ErrorKind, Limit, Result, Span};
use crate::lex::Kind;
use crate::limits::Limits;
use crate::spec::{Note, NoteKind, Remarks, Spec};
use crate::text::{command_length, folded, is_misleading, printable};
use crate::tree::{End, Node};

/// Parses a line into one or more specs. Take any `#options` out first, with
/// [`split_options`](crate::split_options). A `roll` at its start is skipped.
///
/// If any spec is wrong, the whole line is refused. The number of dice is judged later, by the
/// [`Roller`](crate::Roller).
pub fn parse(line: &str, book: &Book, limits: &Limits) -> Result<Vec<Spec>> {
    if line.len() > limits.max_spec_bytes {
        let excess = Span::new(line.floor_char_boundary(limits.max_spec_bytes), line.len());
        return Err(Error::limit(excess, Limit::Bytes, limits.max_spec_bytes));
    }
    match plain_spec(line, limits) {
        Some(spec) => Ok(vec![spec]),
        None => parse_fully(line, book, limits),
    }
}

fn parse_fully(line: &str, book: &Book, limits: &Limits) -> Result<Vec<Spec>> {
    let folded = folded(line);
    let mut parser = Parser::new(line, book, limits);
    parser.read(&folded)?;
    let command = command_length(line, book);
    while command > 0
        && parser
            .tokens
            .last()
            .is_some_and(|token| token.span.range().end <= command)
    {
        parser.tokens.pop();
    }
    parser.specs().map_err(|error| {
        // A name that holds an invisible character looks like one that exists.
        let unseen = line
            .get(error.span())
            .and_then(|text| text.chars().find(|c| is_misleading(*c)));
        match unseen.or(parser.misleading) {
            Some(symbol) if matches!(error.kind(), ErrorKind::UnknownName | ErrorKind::Syntax) => {
                misleading(line, error.span().start, symbol)
            }
            _ => error,
        }
    })
}

impl Parser<'_> {
    pub(super) fn specs(&mut self) -> Result<Vec<Spec>> {
        if self.tokens.is_empty() {
            return Err(Error::syntax(self.end.span, "there is nothing to roll"));
        }
        if let Some(refusal) = self
            .label_at(0)
            .then(|| self.foreign_refusal(None))
            .flatten()
            && (1..4).any(|place| self.ahead(place).gap.space && self.dice_at(place))
        {
            return Err(refusal);
        }
        let mut specs = Vec::with_capacity(1);
        loop {
            let shape = self.line_spec(&mut specs)?;
            if self.peek().kind == Kind::End {
                self.finish_labels(&mut specs);
                return Ok(specs);
            }
            if !self.peek().gap.space || !self.value_at(0) {
                return Err(self.unexpected());
            }
            if let Some(before) = specs.last_mut() {
                self.refuse_doubtful_spec(&before.tree)?;
                if shape == Shape::Number {
                    note_number_alone(before);
                }
            }
        }
    }

    fn line_spec(&mut self, specs: &mut Vec<Spec>) -> Result<Shape> {
        self.spec_start = self.peek().span;
        self.open_several_results()?;
        self.note_leading_sign();
        let mut term = self.spec(Within::Line)?;
        let span = self.since(self.spec_start);
        if !self.line.is_ascii() || self.misleading.is_some() {
            self.refuse_misleading_text(span)?;
        }
        if !self.held.is_empty() {
            super::bind::renumber(&mut term.node);
        }
        if let (Kind::End, Some(symbol)) = (self.peek().kind, self.peek().gap.dropped) {
            self.note_dropped(symbol);
        }
        let source = self.source(span);
        if !self.label.parts.is_empty() {
            self.take_label(specs);
        }
        specs.push(Spec {
            cost: Cost::of(&term.node),
            tree: term.node,
            source,
            span,
            remarks: self.remarks.take(),
        });
        Ok(term.shape)
    }

    /// Splices in a macro such as `1d20 attack, 1d8 damage`, so that its body is read as a line.
    fn open_several_results(&mut self) -> Result<()> {
        if self.tokens.len() > self.after_line_macro {
            // This is a later result of that macro.
            self.remarks.clone_from(&self.line_remarks);
            return Ok(());
        }
        (self.line_frame, self.after_line_macro) = (0, usize::MAX);
        if let Meaning::Macro(found) = self.meaning_at(0)
            && self.gives_several_results(found.item)
        {
            let (name, frame) = (*self.peek(), self.frames.len() + 1);
            let rest = self.expand(found, false)?;
            let next = rest.checked_sub(1).and_then(|next| self.tokens.get(next));
            if next.is_some_and(|next| !(next.gap.comma && next.gap.space))
                || !self.unbound.is_empty()
            {
                return Err(super::expand::not_alone(&name));
            }
            self.line_frame = u32::try_from(frame).map_err(|_| self.too_deep(name.span))?;
            self.after_line_macro = rest;
            self.line_remarks.clone_from(&self.remarks);
        }
        Ok(())
    }

    /// The spec as typed, without the words that label the roll.
    fn source(&mut self, span: Span) -> String {
        if self.label.spans.is_empty() && self.advantage.is_none() {
            return printable(self.typed(span)).into_owned();
        }
        let (mut source, mut start) = (String::with_capacity(span.range().len()), span.start);
        for label in self.label.spans.drain(..) {
            let before = self.line.get(start as usize..label.start as usize);
            source.extend([before.unwrap_or_default(), " "]);
            start = label.end;
        }
        source += self.typed(Span { start, ..span });
        match self.advantage.take().filter(|_| self.line_frame == 0) {
            Some(End::Highest) => source += " adv",
            Some(End::Lowest) => source += " dis",
            None => {}
        }
        match printable(&source) {
            std::borrow::Cow::Owned(safe) => safe,
            std::borrow::Cow::Borrowed(_) => source,
        }
    }

    /// Gives the unmarked label to the spec being finished, and to any before it that share it.
    fn take_label(&mut self, before: &mut [Spec]) {
        let parts = self.label.parts.drain(..);
        let label = parts
            .reduce(|label, part| label + " " + &part)
            .unwrap_or_default();
        if self.label.shared {
            let unlabelled = before
                .iter_mut()
                .rev()
                .take_while(|spec| spec.label().is_none());
            unlabelled.for_each(|spec| remarks(spec).label = Some(label.clone()));
        }
        self.remarks().label = Some(label);
    }

    /// Adds the label after `# ` to every spec. One that is left with none takes its macro's.
    fn finish_labels(&self, specs: &mut [Spec]) {
        let marked = (!self.end.text.is_empty()).then(|| {
            let mut marked = self.typed(self.end.span).chars();
            marked.next();
            printable(marked.as_str())
        });
        let marked = marked.as_deref().map_or("", str::trim);
        for spec in specs {
            if marked.is_empty() && spec.remarks.is_none() {
                continue;
            }
            let remarks = remarks(spec);
            remarks.label = match (remarks.label.take(), marked) {
                (own, "") => own.or(remarks.macro_label.take()),
                (Some(own), marked) => Some(format!("{own}, {marked}")),
                (None, marked) => Some(marked.to_owned()),
            };
        }
    }

    /// Dice Maiden reads `+d20` as advantage.
    fn note_leading_sign(&mut self) {
        if self.peek().is_sign() && self.ahead(1).is_word("d") && self.ahead(2).text == "20" {
            self.note(NoteKind::OtherRoller, || {
                "A sign before `d20` only adds or subtracts it; write `d20 adv` or `d20 dis` to roll it twice.".into()
            });
        }
    }
}

fn remarks(spec: &mut Spec) -> &mut Remarks {
    spec.remarks.get_or_insert_default()
}

fn note_number_alone(spec: &mut Spec) {
    if let Node::Number(count) = spec.tree.core() {
        let text = format!(
            "`{count}` was read as a spec of its own; write `#repeat:{count}` to repeat a roll."
        );
        let kind = NoteKind::NumberAlone;
        remarks(spec).notes.push(Note { kind, text });
    }
}
