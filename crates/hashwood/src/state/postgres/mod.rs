//! The PostgreSQL store.
//!
//! Statements are built from integers and hex alone, and all settings are local to a transaction.

mod connection;
mod password;
mod settings;
mod tls;

use std::io;

use base16ct::HexDisplay;

use self::connection::Connection;
pub use self::settings::Env;
use self::settings::Settings;
use super::disk::{Access, Disk};
use super::ledger::Ledger;
use super::place::{Place, Transaction};
use super::record::{Record, Share};
use super::{Binding, Error, Result};

const VERSION: u32 = 1;

/// Each statement must see what was committed while it waited for a lock, hence the isolation.
/// A signer that stalls or vanishes loses its lock well before the others give up.
const BEGIN: &str = "
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL search_path = pg_catalog;
    SET LOCAL client_min_messages = warning;
    SET LOCAL idle_in_transaction_session_timeout = '30s';
    SET LOCAL lock_timeout = '100s'";

/// Forces a durable commit, and finds what would undo one.
const FITNESS: &str = "
    SELECT CASE
        WHEN pg_is_in_recovery() THEN 'standby'
        WHEN current_setting('fsync') <> 'on' THEN 'fsync'
        WHEN EXISTS (SELECT FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
                     WHERE nspname = 'hashwood' AND relpersistence <> 'p') THEN 'unlogged'
        ELSE 'fit' END,
    set_config('synchronous_commit', CASE current_setting('synchronous_commit')
        WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true)";

/// A scan, unlike `to_regclass`, sees what another signer committed while we waited.
const SCHEMA: &str = "
    SELECT count(c.oid) FROM pg_namespace n
    LEFT JOIN pg_class c ON c.relnamespace = n.oid AND relname = 'store'
    WHERE nspname = 'hashwood' GROUP BY n.oid";

/// A key may have 2^63 leaves, one more than `bigint` can count to.
const TABLES: &str = "
    CREATE TABLE hashwood.store (
        one boolean PRIMARY KEY DEFAULT true CHECK (one),
        version integer NOT NULL,
        id bytea NOT NULL CHECK (length(id) = 16));
    CREATE TABLE hashwood.counts (
        fingerprint bytea NOT NULL,
        first_leaf numeric(20) NOT NULL,
        end_leaf numeric(20) NOT NULL,
        next_leaf numeric(20) NOT NULL,
        tag bytea NOT NULL,
        PRIMARY KEY (fingerprint, first_leaf, end_leaf))";

const SCHEMA_LOCK: i64 = i64::from_be_bytes(*b"hashwood");

pub struct Database(Settings);

impl Database {
    pub fn new(url: &str, env: Env) -> Result<Self> {
        let settings = Settings::new(url, env).map_err(|why| Error::Settings { why })?;
        Ok(Self(settings))
    }

    fn connect(&self) -> Result<Open<'_>> {
        let mut open = Open {
            database: self,
            connection: Connection::open(&self.0).map_err(|e| self.failed(e))?,
            ledger: Ledger::default(),
        };
        open.query(BEGIN)?;
        let why = match open.value(FITNESS)?.as_deref() {
            Some("fit") => return Ok(open),
            Some("standby") => "it is a standby, whose counts may be behind; name the primary",
            Some("fsync") => "it runs with fsync = off, so a power cut could undo a count",
            _ => "the schema hashwood has an unlogged table, which a crash would empty",
        };
        Err(self.failed(why))
    }

    fn failed(&self, why: impl ToString) -> Error {
        Error::Database {
            place: self.name(),
            why: why.to_string(),
        }
    }
}

impl Place for Database {
    fn name(&self) -> String {
        self.0.to_string()
    }

    fn prepare(&self, _: &dyn Disk) -> Result<Binding> {
        let mut id = [0; 16];
        getrandom::fill(&mut id).map_err(|e| self.failed(io::Error::from(e)))?;
        let mut open = self.connect()?;
        let id = open.id_or_set_up(id)?;
        open.finish()?;
        Ok(Binding::Postgres(id))
    }

    fn begin<'a>(
        &'a self,
        _: &'a dyn Disk,
        share: &Share,
        access: Access,
    ) -> Result<Box<dyn Transaction + 'a>> {
        let wrong_store = || Error::WrongStore {
            place: self.name(),
            bound: share.binding,
        };
        let Binding::Postgres(bound) = share.binding else {
            return Err(wrong_store());
        };
        let mut open = self.connect()?;
        // A skip may stand an empty database in for a lost one, as it may a missing file.
        let id = match access {
            Access::Create => Some(open.id_or_set_up(bound)?),
            Access::Read | Access::Update => open.id()?,
        };
        match id {
            Some(id) if id == bound => open.read(share, access)?,
            Some(_) => return Err(wrong_store()),
            None => {}
        }
        Ok(Box::new(open))
    }
}

/// A transaction, which the server rolls back when the connection closes.
struct Open<'a> {
    database: &'a Database,
    connection: Connection,
    ledger: Ledger,
}

impl Open<'_> {
    fn query(&mut self, sql: &str) -> Result<Vec<Vec<String>>> {
        let answer = self.connection.query(sql);
        Ok(answer.map_err(|e| self.database.failed(e))?.rows)
    }

    fn value(&mut self, sql: &str) -> Result<Option<String>> {
        Ok(self.query(sql)?.into_iter().flatten().next())
    }

    fn lock(&mut self, name: i64) -> Result<()> {
        self.query(&format!("SELECT pg_advisory_xact_lock('{name}'::bigint)"))
            .map(drop)
    }

    /// The identifier of the database's store, if it has one.
    fn id(&mut self) -> Result<Option<[u8; 16]>> {
        if self.value(SCHEMA)?.as_deref() != Some("1") {
            return Ok(None);
        }
        let version = self.value("SELECT version FROM hashwood.store")?;
        if let Some(version) = version.and_then(|text| text.parse().ok())
            && version != VERSION
        {
            let place = self.database.name();
            return Err(Error::Version { place, version });
        }
        let id = self.value("SELECT encode(id, 'hex') FROM hashwood.store")?;
        let id = id.as_deref().and_then(unhex).map(Some);
        id.ok_or_else(|| self.database.failed("the table hashwood.store is damaged"))
    }

    fn id_or_set_up(&mut self, new: [u8; 16]) -> Result<[u8; 16]> {
        if let Some(id) = self.id()? {
            return Ok(id);
        }
        // `IF NOT EXISTS` fails when two race, and needs the right to create even if it need not.
        self.lock(SCHEMA_LOCK)?;
        if let Some(id) = self.id()? {
            return Ok(id);
        }
        if self.value(SCHEMA)?.is_none() {
            self.query("CREATE SCHEMA hashwood")?;
        }
        self.query(&format!(
            "{TABLES}; INSERT INTO hashwood.store (version, id) VALUES ({VERSION}, {})",
            bytea(&new)
        ))?;
        Ok(new)
    }

    /// Reads the counts of every share of the key. The lock is the key's, as its row may not exist.
    fn read(&mut self, share: &Share, access: Access) -> Result<()> {
        let fingerprint = share.fingerprint;
        if access != Access::Read {
            self.lock(i64::from_be_bytes(std::array::from_fn(|i| fingerprint[i])))?;
        }
        let rows = self.query(&format!(
            "SELECT first_leaf, end_leaf, next_leaf, encode(tag, 'hex') FROM hashwood.counts
             WHERE fingerprint = {}",
            bytea(&fingerprint)
        ))?;
        // A count or a tag that cannot be read becomes one that fails its authentication.
        let record = |row: Vec<String>| {
            let [start, end, next, tag] = <[String; 4]>::try_from(row).ok()?;
            Some(Record {
                fingerprint,
                leaves: start.parse().ok()?..end.parse().ok()?,
                next: next.parse().unwrap_or(u64::MAX),
                tag: unhex(&tag).unwrap_or_default(),
            })
        };
        self.ledger.records = rows.into_iter().filter_map(record).collect();
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        let answer = self.connection.query("COMMIT");
        let answer = answer.map_err(|e| self.database.failed(e))?;
        // A cancelled wait for a synchronous standby is reported as a warning and a success.
        let why = match answer.warning {
            None if answer.tag == "COMMIT" => return Ok(()),
            None => "it was rolled back".into(),
            Some(warning) => warning,
        };
        let why = format!("the commit may not be durable: {why}");
        Err(self.database.failed(why))
    }
}

impl Transaction for Open<'_> {
    fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    fn commit(mut self: Box<Self>, record: &Record) -> Result<()> {
        let mut records = self.ledger.records.iter();
        let old = records.find(|old| old.leaves == record.leaves);
        // Even if the lock failed to hold someone off, only the row that was read is replaced.
        let unchanged = match old {
            Some(old) if old.tag == [0; 32] => "true".into(),
            Some(old) => format!("c.tag = {}", bytea(&old.tag)),
            None => "false".into(),
        };
        let written = self.query(&format!(
            "INSERT INTO hashwood.counts AS c VALUES ({}, {}, {}, {}, {})
             ON CONFLICT (fingerprint, first_leaf, end_leaf) DO UPDATE
             SET next_leaf = excluded.next_leaf, tag = excluded.tag WHERE {unchanged}
             RETURNING next_leaf",
            bytea(&record.fingerprint),
            record.leaves.start,
            record.leaves.end,
            record.next,
            bytea(&record.tag),
        ))?;
        if written != [[record.next.to_string()]] {
            return Err(self
                .database
                .failed("the count changed while it was locked"));
        }
        self.finish()
    }
}

fn bytea(bytes: &[u8]) -> String {
    format!("decode('{:x}', 'hex')", HexDisplay(bytes))
}

fn unhex<const N: usize>(text: &str) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    let len = base16ct::lower::decode(text, &mut bytes).ok()?.len();
    (len == N).then_some(bytes)
}
