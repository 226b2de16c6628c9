//! Dicehall's roll plugin.
