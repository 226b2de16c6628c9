//! Dicehall's telnet, TLS and web connections.
