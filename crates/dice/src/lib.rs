//! Dicehall's dice language: parse, roll and explain.
