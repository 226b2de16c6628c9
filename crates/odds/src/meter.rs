//! Counts work and memory against a budget, and asks now and then whether to stop.

use std::cell::Cell;
use std::rc::Rc;

use dicehall_dice::MathError;

/// A step is about a nanosecond, so this is about half a millisecond.
const STEPS_BETWEEN_POLLS: u64 = 500_000;

/// Why a calculation gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// Whole-number weights met an explosion, which has no last outcome.
    Endless,
    OverBudget,
    Stopped,
}

pub(crate) type Work<T> = Result<T, Halt>;

pub(crate) struct Meter<'a> {
    steps_left: Cell<u64>,
    since_poll: Cell<u64>,
    bytes_left: Rc<Cell<u64>>,
    stop: &'a dyn Fn() -> bool,
    failure: Cell<Option<MathError>>,
}

impl<'a> Meter<'a> {
    pub fn new(steps: u64, bytes: u64, stop: &'a dyn Fn() -> bool) -> Self {
        Self {
            steps_left: Cell::new(steps),
            since_poll: Cell::new(0),
            bytes_left: Rc::new(Cell::new(bytes)),
            stop,
            failure: Cell::new(None),
        }
    }

    /// Gives up at once on a job that is known not to fit. Charges nothing.
    pub fn afford(&self, steps: u64) -> Work<()> {
        if steps > self.steps_left.get() {
            return Err(Halt::OverBudget);
        }
        Ok(())
    }

    /// Charges for work that is about to be done.
    #[inline]
    pub fn spend(&self, steps: u64) -> Work<()> {
        self.afford(steps)?;
        self.steps_left.set(self.steps_left.get() - steps);
        self.since_poll.set(self.since_poll.get() + steps);
        if self.since_poll.get() >= STEPS_BETWEEN_POLLS {
            self.since_poll.set(0);
            if (self.stop)() {
                return Err(Halt::Stopped);
            }
        }
        Ok(())
    }

    pub fn steps_left(&self) -> u64 {
        self.steps_left.get()
    }

    /// Reserves memory until the lease is dropped.
    pub fn lease(&self, bytes: u64) -> Work<Lease> {
        let mut lease = Lease {
            bytes: 0,
            bytes_left: Rc::clone(&self.bytes_left),
        };
        lease.resize(bytes)?;
        Ok(lease)
    }

    /// Records that some rolls end in an error. Their weight is simply missing from the result.
    pub fn fail(&self, reason: MathError) {
        self.failure.set(self.failure.get().or(Some(reason)));
    }

    pub fn failure(&self) -> Option<MathError> {
        self.failure.get()
    }
}

pub(crate) struct Lease {
    bytes: u64,
    bytes_left: Rc<Cell<u64>>,
}

impl Lease {
    pub fn resize(&mut self, bytes: u64) -> Work<()> {
        let room = self.bytes_left.get() + self.bytes;
        self.bytes_left
            .set(room.checked_sub(bytes).ok_or(Halt::OverBudget)?);
        self.bytes = bytes;
        Ok(())
    }

    pub fn grow(&mut self, bytes: u64) -> Work<()> {
        self.resize(self.bytes.saturating_add(bytes))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.bytes_left.set(self.bytes_left.get() + self.bytes);
    }
}
