//! Reading beside the writer, which never waits for it.

use std::path::Path;

use dicehall_world::{Row, Statement};
use sqlx::SqlitePool;
use sqlx::migrate::Migrator;
use sqlx::sqlite::SqlitePoolOptions;

use crate::{Error, inspect, sql};

/// Cheap to clone.
#[derive(Clone)]
pub struct Reader {
    pool: SqlitePool,
}

impl Reader {
    /// Opens a database that is in this program's format, whether or not a game is running on it.
    pub async fn open(path: &Path, migrator: &Migrator) -> Result<Self, Error> {
        inspect::require_up_to_date(&mut inspect::open_read_only(path).await?, migrator).await?;
        Self::connect(path, 1).await
    }

    /// The connections are all opened now and kept, so reading works when file descriptors run out.
    pub(crate) async fn connect(path: &Path, connections: u32) -> Result<Self, Error> {
        let pool = SqlitePoolOptions::new()
            .min_connections(connections)
            .max_connections(connections)
            .idle_timeout(None)
            .max_lifetime(None)
            .test_before_acquire(false)
            .after_connect(|connection, _| {
                Box::pin(async {
                    sqlx::query("SELECT 1 FROM sqlite_schema LIMIT 1")
                        .execute(connection)
                        .await
                        .map(drop)
                })
            })
            .connect_with(sql::options(path).read_only(true))
            .await?;
        Ok(Self { pool })
    }

    /// One list of rows for each query, all from one moment of the database.
    pub async fn read(&self, queries: Vec<Statement>) -> Result<Vec<Vec<Row>>, Error> {
        sql::read(&mut *self.pool.acquire().await?, queries).await
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }
}
