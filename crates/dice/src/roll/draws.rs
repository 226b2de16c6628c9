//! Faces for the evaluator: fresh from a source, or replayed from a roll's tape.

use smallvec::SmallVec;

use crate::source::Source;

/// The index of each face drawn, in order.
pub(super) type Tape = SmallVec<[u64; 12]>;

pub(super) trait Draws {
    /// The next `count` faces of a die with `size` of them.
    fn draw(&mut self, size: u64, count: usize) -> &[u64];

    /// Says that this many faces are about to be drawn.
    fn expect(&mut self, _count: u64) {}
}

/// A tape being written. Once it is past its room, it holds only the latest faces.
pub(super) struct Live<'a> {
    tape: &'a mut Tape,
    room: usize,
}

impl<'a> Live<'a> {
    #[inline]
    pub fn new(tape: &'a mut Tape, room: usize) -> Self {
        Self { tape, room }
    }

    pub fn is_whole(&self) -> bool {
        self.room > 0
    }
}

impl<S: Source + ?Sized> Draws for (&mut S, &mut Live<'_>) {
    #[inline]
    fn draw(&mut self, size: u64, count: usize) -> &[u64] {
        let (source, live) = self;
        if live.tape.len() + count > live.room {
            live.room = 0;
            live.tape.clear();
        }
        let start = live.tape.len();
        live.tape.resize(start + count, 0);
        let fresh = &mut live.tape[start..];
        source.fill(size, fresh);
        fresh
    }

    #[inline]
    fn expect(&mut self, count: u64) {
        let live = &mut *self.1;
        match usize::try_from(count) {
            Ok(count) if count <= live.room => live.tape.reserve(count),
            _ => live.room = 0,
        }
    }
}

pub(super) struct Replay<'a>(pub &'a [u64]);

impl Draws for Replay<'_> {
    #[inline]
    fn draw(&mut self, _size: u64, count: usize) -> &[u64] {
        self.0.split_off(..count).unwrap_or_default()
    }
}
