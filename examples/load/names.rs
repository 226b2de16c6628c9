//! Names for players, rooms and macros.

/// A number as a word in which no two letters look alike.
pub fn letters(number: usize) -> String {
    let digits = format!("{number:05}").into_bytes().into_iter();
    digits
        .map(|digit| char::from(b'a' + digit - b'0'))
        .collect()
}
