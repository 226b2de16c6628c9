//! Dicehall's SQLite storage.
