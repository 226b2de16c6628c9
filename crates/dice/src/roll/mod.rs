//! Rolling. A roll keeps the faces it drew, and all that is shown of it is worked out from them by
//! the same code that worked out its total, so the two cannot disagree.

mod draws;
mod eval;
mod modify;
mod pool;
mod record;
mod watch;

use self::draws::{Live, Replay, Tape};
use self::eval::{Budget, Eval, Fault};
use self::record::Recorder;
use self::watch::Watch;
use crate::error::{Error, Limit, Result};
use crate::limits::Limits;
use crate::number::Number;
use crate::report::{Check, Report};
use crate::source::Source;
use crate::spec::Spec;

/// A roll of more dice than this does not keep its faces, and so needs no more memory.
const TAPE_FACES: usize = 1 << 20;

/// Rolls specs from one source, against one budget of dice and work. Make one for each command.
pub struct Roller<'a, S: ?Sized> {
    source: &'a mut S,
    limits: &'a Limits,
    budget: Budget,
}

impl<'a, S: Source + ?Sized> Roller<'a, S> {
    #[inline]
    pub fn new(source: &'a mut S, limits: &'a Limits) -> Self {
        Self {
            source,
            limits,
            budget: Budget::new(limits),
        }
    }

    /// Refuses at once if rolling these specs that many times is sure to be past the limit of dice.
    pub fn admit(&self, specs: &[Spec], times: u64) -> Result<()> {
        let mut dice = 0_u64;
        for spec in specs {
            dice = dice.saturating_add(spec.cost.least_dice.saturating_mul(times));
            if dice > self.budget.dice {
                return Err(Fault::Limit(Limit::Dice).explain(spec, self.limits));
            }
        }
        Ok(())
    }

    /// Rolls the spec, and records each die.
    #[inline]
    pub fn roll<'s>(&mut self, spec: &'s Spec) -> Result<Roll<'s>> {
        let mut roll = Roll {
            spec,
            limits: *self.limits,
            total: Number::ZERO,
            check: None,
            tape: Tape::new(),
            report: None,
        };
        if spec.work() > TAPE_FACES as u64 {
            self.roll_large(&mut roll)?;
        } else {
            (roll.total, roll.check) =
                self.run(spec, &mut Live::new(&mut roll.tape, usize::MAX), &mut ())?;
        }
        Ok(roll)
    }

    /// The faces may be too many to keep, so the report is made as they are drawn.
    fn roll_large(&mut self, roll: &mut Roll<'_>) -> Result<()> {
        let mut recorder = Recorder::new(self.limits.shown_dice);
        let mut live = Live::new(&mut roll.tape, TAPE_FACES);
        (roll.total, roll.check) = self.run(roll.spec, &mut live, &mut recorder)?;
        let taped = live.is_whole();
        roll.report = Some(Box::new((
            recorder.finish(roll.spec, roll.total, roll.check),
            taped,
        )));
        Ok(())
    }

    /// Rolls the spec for its total alone, as for a graph. It draws just what [`roll`](Self::roll) would.
    #[inline]
    pub fn total(&mut self, spec: &Spec) -> Result<Number> {
        Ok(self
            .run(spec, &mut Live::new(&mut Tape::new(), 0), &mut ())?
            .0)
    }

    #[inline]
    fn run(
        &mut self,
        spec: &Spec,
        live: &mut Live<'_>,
        watch: &mut impl Watch,
    ) -> Result<(Number, Option<Check>)> {
        self.admit(std::slice::from_ref(spec), 1)?;
        let mut eval = Eval::new(
            (&mut *self.source, live),
            watch,
            &mut self.budget,
            &spec.tree,
        );
        match eval.node(&spec.tree, false) {
            Ok(total) => Ok((total, eval.check)),
            Err(fault) => Err(fault.explain(spec, self.limits)),
        }
    }
}

impl Fault {
    #[cold]
    fn explain(self, spec: &Spec, limits: &Limits) -> Error {
        match self {
            Self::Math(cause) => Error::math(spec.span, cause),
            Self::Limit(limit @ Limit::Kept) => Error::limit(spec.span, limit, limits.max_kept),
            Self::Limit(limit @ Limit::Work) => Error::limit(spec.span, limit, limits.steps()),
            Self::Limit(limit) => Error::limit(spec.span, limit, limits.max_dice),
        }
    }
}

/// One roll of a spec.
#[derive(Clone, Debug)]
pub struct Roll<'a> {
    spec: &'a Spec,
    limits: Limits,
    total: Number,
    check: Option<Check>,
    tape: Tape,
    /// For a large roll: its report, and whether the tape holds all its faces.
    report: Option<Box<(Report, bool)>>,
}

impl Roll<'_> {
    pub fn spec(&self) -> &Spec {
        self.spec
    }

    /// The total. For a check it is 1 or 0.
    #[inline]
    pub fn total(&self) -> Number {
        self.total
    }

    /// The outcome, if the spec as a whole is a check.
    pub fn check(&self) -> Option<Check> {
        self.check
    }

    /// The list that the spec evaluated to, unless it took over a million dice or items.
    pub fn values(&self) -> Option<Vec<Number>> {
        if self.report.as_ref().is_some_and(|large| !large.1) {
            return None;
        }
        let mut budget = Budget {
            dice: 2 * TAPE_FACES as u64,
            steps: u64::MAX,
            kept: 2 * TAPE_FACES,
        };
        let mut unwatched = ();
        let mut eval = Eval::new(
            Replay(&self.tape),
            &mut unwatched,
            &mut budget,
            &self.spec.tree,
        );
        eval.node(&self.spec.tree, true).ok()?;
        Some(eval.list)
    }

    /// The roll as it is shown. Its size is bounded, however many dice were rolled.
    pub fn report(&self) -> Report {
        if let Some(large) = &self.report {
            return large.0.clone();
        }
        let mut recorder = Recorder::new(self.limits.shown_dice);
        let mut budget = Budget::new(&self.limits);
        let total = Eval::new(
            Replay(&self.tape),
            &mut recorder,
            &mut budget,
            &self.spec.tree,
        )
        .node(&self.spec.tree, false);
        debug_assert_eq!(total, Ok(self.total), "the same faces give the same total");
        recorder.finish(self.spec, self.total, self.check)
    }
}
