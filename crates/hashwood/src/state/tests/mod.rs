//! These live inside the crate because the failing disk must exist in no other build.

mod counting;
mod faults;
mod files;
#[cfg(feature = "postgres")]
mod postgres;
#[cfg(feature = "postgres")]
mod postgres_login;
#[cfg(feature = "postgres")]
mod postgres_settings;
mod rivals;
mod simulated_disk;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, thread};

use tempfile::TempDir;

use self::simulated_disk::SimulatedDisk;
use super::{Error, Result, Store};
use crate::{Algorithm, CountedKey, Options};

/// The same 32 leaves for the same `seed`.
fn key(seed: u8) -> CountedKey {
    let algorithm: Algorithm = "LMS-SHA256-H5-W1".parse().unwrap();
    let seed = vec![seed; algorithm.seed_len()];
    CountedKey::from_seed_with(algorithm, &seed, &Options::new()).unwrap()
}

/// A folder with the marks of one user.
struct Machine(TempDir);

impl Machine {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the key of seed 1, counted in `k.state`, and `used` leaves gone.
    fn with_key(used: u64) -> (Self, Store, CountedKey) {
        let machine = Self::new();
        let store = machine.store("k");
        let key = store.create(key(1)).unwrap();
        assert_eq!(take(&store, &key, used).unwrap(), 0..used);
        (machine, store, key)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn store(&self, key_name: &str) -> Store {
        self.adopt(Store::beside(self.path(key_name)))
    }

    fn adopt(&self, store: Store) -> Store {
        store.with_marks(self.path("marks"))
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    /// The names in a folder of this machine.
    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }
}

fn mark_of(key: &CountedKey) -> String {
    format!("marks/{}", hex::encode(key.verifying_key().fingerprint()))
}

fn take(store: &Store, key: &CountedKey, count: u64) -> Result<Range<u64>> {
    Ok(store.reserve(key, count)?.leaves)
}

fn next(store: &Store, key: &CountedKey) -> u64 {
    store.status(key).unwrap().next()
}

fn on(disk: &Arc<SimulatedDisk>, store: &Store) -> Store {
    let mut store = store.clone();
    store.disk = disk.clone();
    store
}

/// Each store, on a thread of its own, takes leaves until it is refused. Gives them all, sorted.
fn race(stores: &[Store], key: &CountedKey) -> Vec<u64> {
    let drain = |store| {
        let mut leaves = Vec::new();
        loop {
            match take(store, key, 1) {
                Ok(taken) => leaves.extend(taken),
                Err(Error::Spent | Error::RolledBack { .. }) => return leaves,
                Err(error) => panic!("{error}"),
            }
        }
    };
    let mut leaves: Vec<u64> = thread::scope(|scope| {
        let threads = stores.iter().map(|store| scope.spawn(move || drain(store)));
        let threads: Vec<_> = threads.collect();
        threads
            .into_iter()
            .flat_map(|t| t.join().unwrap())
            .collect()
    });
    leaves.sort_unstable();
    leaves
}

/// The call must fail with an error of this form, which is returned.
macro_rules! refused {
    ($call:expr, $error:pat) => {
        match $call {
            Err(error @ $error) => error,
            other => panic!("not {}: {other:?}", stringify!($error)),
        }
    };
}
use refused;
