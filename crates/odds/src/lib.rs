//! Exact odds and charts for Dicehall's dice language.
