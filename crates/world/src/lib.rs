//! Dicehall's players, rooms, commands and plugin interface.
