use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::{Access, Disk, RealDisk};
use super::ledger::Ledger;
use super::mark::{self, Mark};
use super::place::Place;
use super::record::{Role, Share};
use super::state_file::StateFile;
use super::{Binding, Error, Reservation, Result, Status};
use crate::CountedKey;

/// Where the leaves of counted keys are counted.
///
/// Making one touches nothing. Any number of threads and processes may use the same count: each
/// waits its turn.
#[derive(Clone)]
pub struct Store {
    place: Arc<dyn Place>,
    marks: Option<PathBuf>,
    pub(super) disk: Arc<dyn Disk>,
}

impl Store {
    /// The file `KEY.state`, for the key file `KEY`.
    ///
    /// If `KEY` is a symbolic link, this is the state beside its target, unless there is one only
    /// beside the link. A hard link to a key is a copy of it.
    pub fn beside(key_path: impl AsRef<Path>) -> Self {
        Self::new(StateFile::Beside(key_path.as_ref().into()))
    }

    /// A state file with a path of its own, as for a key in a read-only folder.
    ///
    /// A symbolic link to a state file is followed. Other hard links to one are emptied when the
    /// count moves, so they read as damaged.
    pub fn file(state_path: impl AsRef<Path>) -> Self {
        Self::new(StateFile::At(state_path.as_ref().into()))
    }

    /// A PostgreSQL database, as `postgres://[user@][host][:port][/database][?name=value&…]`.
    ///
    /// What the URL leaves out comes from libpq's `PG…` variables, and the password from
    /// `PGPASSWORD` or the password file. A URL that holds a password is refused. Each request
    /// makes a connection of its own, and blocks.
    #[cfg(feature = "postgres")]
    pub fn postgres(url: &str) -> Result<Self> {
        Self::postgres_with(url, &|name| std::env::var_os(name))
    }

    #[cfg(feature = "postgres")]
    pub(super) fn postgres_with(url: &str, env: super::postgres::Env) -> Result<Self> {
        super::postgres::Database::new(url, env).map(Self::new)
    }

    fn new(place: impl Place + 'static) -> Self {
        Self {
            place: Arc::new(place),
            marks: mark::default_folder(),
            disk: Arc::new(RealDisk),
        }
    }

    /// Keeps marks in `folder`, not in `$XDG_STATE_HOME/hashwood/marks`.
    ///
    /// Marks catch only those copies of a key that use the same folder, and only those restores
    /// that leave it alone.
    #[must_use]
    pub fn with_marks(mut self, folder: impl AsRef<Path>) -> Self {
        self.marks = std::path::absolute(folder).ok();
        self
    }

    /// Checks that a new key could be counted here, and makes the marks folder and a database's
    /// tables. [`Store::create`] does so too; this finds a fault before hours of key generation.
    pub fn prepare(&self) -> Result<()> {
        Mark::prepare(&*self.disk, self.marks()?)?;
        self.for_new_key().binding().map(drop)
    }

    /// Binds a key that has just been generated to this store, and starts its count.
    ///
    /// **Call this first, then write the returned key to its file with a rename.** That rename is
    /// the one moment of change: a state file keeps the counts of earlier keys beside the new one,
    /// so after a crash either key that the file may hold has its count, and nothing needs to be
    /// undone or removed.
    ///
    /// A key made again from its seed goes on from the highest count or mark that it or any share
    /// of it has here, and may so be spent from the start. What it signed elsewhere cannot be
    /// known, so a key that was loaded, or has a count already, is [`Error::NotNew`].
    pub fn create(&self, key: CountedKey) -> Result<CountedKey> {
        if !key.is_new {
            return Err(Error::NotNew);
        }
        let store = self.for_new_key();
        store.start(key.with_share(key.leaves(), store.binding()?))
    }

    /// Where the count stands, also for a spent key. Changes nothing, and needs only to read.
    pub fn status(&self, key: &CountedKey) -> Result<Status> {
        let (share, disk) = (&Share::of(key), &*self.disk);
        // The mark first: it is written last, so another signer cannot make it seem ahead.
        let marked = Mark::peek(disk, self.marks()?, share)?;
        let transaction = self.place.begin(disk, share, Access::Read)?;
        let next = self.judge(share, transaction.ledger(), marked).next?;
        let end = share.leaves.end;
        Ok(Status { next, end })
    }

    /// Takes the next `count` leaves, or none.
    pub(crate) fn reserve(&self, key: &CountedKey, count: u64) -> Result<Reservation> {
        let end = key.leaves().end;
        let leaves = self.advance(key, Access::Update, |known| {
            let next = known.next?;
            match end - next {
                0 => Err(Error::Spent),
                remaining if remaining < count => Err(Error::TooFew {
                    wanted: count,
                    remaining,
                }),
                _ => Ok(next..next + count),
            }
        })?;
        Ok(Reservation { leaves })
    }

    /// Makes `to` the next leaf. The end of the key's range spends it.
    ///
    /// This never goes below the count or its mark. It is also the way back from a damaged or
    /// rolled-back state, and the caller then vouches that no copy of the key has used or will use
    /// any leaf from `to` on. A missing count stays [`Error::Missing`]: see [`Store::replace_lost`].
    pub fn skip(&self, key: &CountedKey, to: u64) -> Result<Status> {
        match self.status(key) {
            Err(missing @ Error::Missing { .. }) => Err(missing),
            _ => self.replace_lost(key, to),
        }
    }

    /// The same as [`Store::skip`], and starts a count if there is none here.
    ///
    /// A count is usually missing because this is the wrong store. If it still exists elsewhere,
    /// the key then has two, and will use leaves twice.
    pub fn replace_lost(&self, key: &CountedKey, to: u64) -> Result<Status> {
        let end = key.leaves().end;
        self.advance(key, Access::Create, |Known { floor, .. }| {
            let allowed = (floor..=end).contains(&to);
            allowed
                .then_some(to..to)
                .ok_or(Error::SkipRange { to, floor, end })
        })?;
        Ok(Status { next: to, end })
    }

    /// Moves the next `count` leaves into a new key, which is counted in `to`.
    ///
    /// The caller then writes that key to its file, as after [`Store::create`]. The leaves leave
    /// this store before they reach the other, so a failure midway can only waste them.
    ///
    /// A share is known by its range, so it cannot have the whole range of `key`: a key that has
    /// never signed keeps at least one leaf.
    pub fn split(&self, key: &CountedKey, count: u64, to: &Self) -> Result<CountedKey> {
        let Range { start, end } = key.leaves();
        let take = |next: u64| match (end - next).min((end - start).saturating_sub(1)) {
            _ if next == end => Err(Error::Spent),
            most if (1..=most).contains(&count) => Ok(next..next + count),
            most => Err(Error::SplitSize {
                wanted: count,
                most,
            }),
        };
        // Whatever can be foreseen fails before a leaf is spent.
        let leaves = take(self.status(key)?.next)?;
        let to = to.for_new_key();
        let binding = to.binding()?;
        to.rehearse_start(&key.with_share(leaves, binding))?;

        let leaves = self.advance(key, Access::Update, |known| take(known.next?))?;
        to.start(key.with_share(leaves, binding))
    }

    fn for_new_key(&self) -> Self {
        let mut store = self.clone();
        if let Some(place) = self.place.for_new_key() {
            store.place = place.into();
        }
        store
    }

    fn binding(&self) -> Result<Binding> {
        self.place.prepare(&*self.disk)
    }

    fn marks(&self) -> Result<&Path> {
        self.marks.as_deref().ok_or(Error::NoMarksFolder)
    }

    fn start(&self, mut key: CountedKey) -> Result<CountedKey> {
        self.advance(&key, Access::Create, |known| match known.next {
            // This key has been counted here before, and how far is lost.
            Err(damaged @ Error::Damaged { .. }) if known.is_listed => Err(damaged),
            _ => Ok(known.floor..known.floor),
        })?;
        key.is_new = false;
        Ok(key)
    }

    /// Opens all that `start` will write to.
    fn rehearse_start(&self, key: &CountedKey) -> Result<()> {
        let (share, disk) = (&Share::of(key), &*self.disk);
        Mark::lock(disk, self.marks()?, share)?.stage(share, share.leaves.start)?;
        self.place.begin(disk, share, Access::Read).map(drop)
    }

    /// Moves the count and then its mark to the end of the range that `choose` gives. Every write
    /// goes through here.
    fn advance(
        &self,
        key: &CountedKey,
        access: Access,
        choose: impl FnOnce(Known) -> Result<Range<u64>>,
    ) -> Result<Range<u64>> {
        let (share, disk) = (&Share::of(key), &*self.disk);
        // Always the mark and then the count, and never two of either, so no one waits in a ring.
        let mut mark = Mark::lock(disk, self.marks()?, share)?;
        let transaction = self.place.begin(disk, share, access)?;
        let leaves = choose(self.judge(share, transaction.ledger(), mark.floor(share)))?;
        // Staged first, so that a full or read-only marks folder wastes nothing.
        mark.stage(share, leaves.end)?;
        transaction.commit(&share.record(Role::Count, leaves.end))?;
        // Only now: a mark ahead of a count that a crash undid would look like a rollback.
        mark.commit()?;
        Ok(leaves)
    }

    fn judge(&self, share: &Share, ledger: &Ledger, marked: u64) -> Known {
        let of_key = ledger.records.iter();
        let of_key = of_key.filter(|record| record.fingerprint == share.fingerprint);
        let trusted = of_key.clone().filter(|r| share.trusts(Role::Count, r));
        let floor = share.floor(trusted).max(marked);
        let own = ledger.records.iter().find(|record| share.owns(record));

        let place = self.place.name();
        let damaged = |place, why| Err(Error::Damaged { place, why, floor });
        let next = match (ledger.flaw, own) {
            (Some(flaw), _) => damaged(place, flaw.why()),
            (None, Some(own)) if !share.trusts(Role::Count, own) => {
                damaged(place, "it fails its authentication")
            }
            (None, Some(own)) if own.next < floor => Err(Error::RolledBack {
                place,
                next: own.next,
                floor,
            }),
            (None, Some(own)) => Ok(own.next),
            (None, None) => Err(Error::Missing {
                place,
                found: match of_key.count() {
                    _ if ledger.records.is_empty() => "",
                    0 => ", which belongs to another key or is damaged",
                    _ => ", which counts another share of this key or is damaged",
                },
                floor,
            }),
        };
        Known {
            next,
            floor,
            is_listed: own.is_some(),
        }
    }
}

/// What the count and the marks say of a share.
struct Known {
    /// The next leaf, or why the count cannot be used.
    next: Result<u64>,
    /// The lowest leaf that nothing shows to be taken.
    floor: u64,
    /// Whether there is a record for it, sound or not.
    is_listed: bool,
}

/// The state file's path, or the database's address.
impl fmt::Display for Store {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.place.name())
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Store({self})")
    }
}
