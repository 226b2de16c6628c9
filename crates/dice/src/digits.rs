//! Numbers as text without `fmt`, which would be most of the cost of showing a roll.

use crate::number::Number;

impl Number {
    /// Adds the text that it displays as.
    #[inline(always)]
    pub fn write_to(self, text: &mut String) {
        match self.as_whole().map(u64::try_from) {
            Some(Ok(whole)) => push_digits(text, whole),
            _ => self.write_in_full(text),
        }
    }

    #[inline(never)]
    fn write_in_full(self, text: &mut String) {
        match self.as_whole() {
            Some(whole) => push_long(text, whole),
            None => text.push_str(&self.to_string()),
        }
    }
}

/// Most of what a roll shows is a digit or two, for which a call to `memcpy` is slow.
#[inline(always)]
pub(crate) fn push_digits(text: &mut String, whole: u64) {
    if whole >= 100 {
        return push_long(text, whole);
    }
    let digit = |value: u64| char::from(b'0' + (value % 10) as u8);
    if whole >= 10 {
        text.push(digit(whole / 10));
    }
    text.push(digit(whole));
}

#[inline(never)]
fn push_long(text: &mut String, whole: impl itoa::Integer) {
    text.push_str(itoa::Buffer::new().format(whole));
}
