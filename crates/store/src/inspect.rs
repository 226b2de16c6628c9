//! Looking a database over, without changing it, before anything relies on it.

use std::path::Path;

use sqlx::migrate::Migrator;
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use crate::{Error, sql};

pub async fn open_read_only(path: &Path) -> Result<SqliteConnection, Error> {
    if !path.is_file() {
        return Err(Error::Missing);
    }
    Ok(sql::options(path).read_only(true).connect().await?)
}

/// A first start that was killed before it had a write-ahead log leaves a rollback journal.
/// SQLite plays that back at the first read, but only on a connection that may write.
pub async fn undo_half_done_write(path: &Path) -> Result<(), Error> {
    let mut journal = path.as_os_str().to_owned();
    journal.push("-journal");
    if Path::new(&journal).exists() {
        let mut connection = sql::options(path).connect().await?;
        sqlx::query("SELECT 1 FROM sqlite_schema LIMIT 1")
            .execute(&mut connection)
            .await?;
        connection.close().await?;
    }
    Ok(())
}

/// Whether every migration has been applied. An empty database has had none.
pub async fn is_up_to_date(
    connection: &mut SqliteConnection,
    migrator: &Migrator,
) -> Result<bool, Error> {
    let tables: Vec<String> =
        sqlx::query_scalar("SELECT name FROM sqlite_schema WHERE type = 'table'")
            .fetch_all(&mut *connection)
            .await?;
    if !tables.iter().any(|table| table == "_sqlx_migrations") {
        return if tables.is_empty() {
            Ok(false)
        } else {
            Err(Error::Foreign)
        };
    }
    let applied: Vec<(i64, Vec<u8>)> =
        sqlx::query_as("SELECT version, checksum FROM _sqlx_migrations ORDER BY version")
            .fetch_all(connection)
            .await?;
    let known = migrator
        .iter()
        .map(|migration| migration.version)
        .max()
        .unwrap_or(0);
    for (version, checksum) in &applied {
        match migrator
            .iter()
            .find(|migration| migration.version == *version)
        {
            Some(migration) if *migration.checksum == **checksum => {}
            None if *version > known => {
                return Err(Error::Newer {
                    found: *version,
                    known,
                });
            }
            _ => return Err(Error::Foreign),
        }
    }
    Ok(applied.len() == migrator.iter().len())
}

pub async fn require_up_to_date(
    connection: &mut SqliteConnection,
    migrator: &Migrator,
) -> Result<(), Error> {
    if is_up_to_date(connection, migrator).await? {
        Ok(())
    } else {
        Err(Error::Older)
    }
}

/// Reads every page.
pub async fn check_pages(connection: &mut SqliteConnection) -> Result<(), Error> {
    let verdict: String = sqlx::query_scalar("PRAGMA quick_check(1)")
        .fetch_one(connection)
        .await?;
    if verdict == "ok" {
        Ok(())
    } else {
        Err(Error::Corrupt(verdict.replace('\n', " ")))
    }
}
