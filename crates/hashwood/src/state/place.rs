//! What a file and a database have in common. All judgement of counts is in `store`.

use super::disk::{Access, Disk};
use super::ledger::Ledger;
use super::record::{Record, Share};
use super::{Binding, Result};

/// Somewhere to keep counts.
pub trait Place: Send + Sync {
    /// For messages.
    fn name(&self) -> String;

    /// Makes ready to count a new key, and says how that key is to be bound.
    fn prepare(&self, disk: &dyn Disk) -> Result<Binding>;

    /// Checks that `share` is bound here, and reads its count. Unless `access` is `Read`, no one
    /// else can change that count until the transaction ends.
    fn begin<'a>(
        &'a self,
        disk: &'a dyn Disk,
        share: &Share,
        access: Access,
    ) -> Result<Box<dyn Transaction + 'a>>;

    /// The same place, as it is known to a key file that has yet to be written.
    fn for_new_key(&self) -> Option<Box<dyn Place>> {
        None
    }
}

/// Changes nothing unless it is committed.
pub trait Transaction {
    fn ledger(&self) -> &Ledger;

    /// Succeeds only once `record` would outlast a power cut. After an error it may be either way.
    fn commit(self: Box<Self>, record: &Record) -> Result<()>;
}
