//! Dicehall's initiative plugin.
