//! The engines by name.

use hashwood_core::hash::Portable;
use hashwood_core::slh::Family;
use hashwood_core::{Error, Result, lms, xmss};

use crate::array::Array;
use crate::kernels::{Engines, Kernels, OneAtATime, Suite};
use crate::{Probe, SharedEngine};

/// Shows a backend's engines to the visitor, or gives `None` where the CPU lacks them.
type Open = fn(&mut dyn FnMut(&dyn Engines)) -> Option<()>;

/// A choice of instructions, which this CPU may or may not have.
#[derive(Clone, Copy, Debug)]
pub struct Backend {
    name: &'static str,
    open: Open,
}

impl Backend {
    /// Every backend of this architecture, the fastest first.
    pub const ALL: &'static [Self] = &[
        #[cfg(x86_engines)]
        Self::new("avx512", crate::x86::avx512),
        #[cfg(x86_engines)]
        Self::new("sha-ni", crate::x86::sha_ni),
        #[cfg(x86_engines)]
        Self::new("avx2", crate::x86::avx2),
        #[cfg(aarch64_engines)]
        Self::new("neon-sha3", crate::aarch64::sha3),
        #[cfg(aarch64_engines)]
        Self::new("neon-sha2", crate::aarch64::sha2),
        #[cfg(aarch64_engines)]
        Self::new("neon", crate::aarch64::neon),
        Self::new("portable", portable),
        Self::new("array", array),
    ];

    pub(crate) const fn new(name: &'static str, open: Open) -> Self {
        Self { name, open }
    }

    /// Its name, as `HASHWOOD_ENGINE` takes it.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// Whether this CPU has its instructions.
    pub fn is_available(self) -> bool {
        (self.open)(&mut |_| ()).is_some()
    }

    /// Calls `work` with the SLH-DSA engine for `pk_seed`, whose length is n.
    pub fn slh<R>(
        self,
        family: Family,
        pk_seed: &[u8],
        work: impl FnOnce(&SharedEngine) -> Result<R>,
    ) -> Result<R> {
        self.engine(Suite::Slh(family, pk_seed), work)
    }

    /// Calls `work` with the XMSS or XMSS^MT engine for the public `seed`.
    pub fn xmss<R>(
        self,
        params: xmss::Params,
        seed: &[u8],
        work: impl FnOnce(&SharedEngine) -> Result<R>,
    ) -> Result<R> {
        self.engine(Suite::Xmss(params, seed), work)
    }

    /// Shows each of its kernels to `visit`, for timing.
    pub fn probes(self, visit: &mut dyn FnMut(&dyn Probe)) {
        (self.open)(&mut |engines| engines.probes(visit));
    }

    fn engine<R>(self, suite: Suite, work: impl FnOnce(&SharedEngine) -> Result<R>) -> Result<R> {
        let (mut work, mut result) = (Some(work), Err(Error::Engine));
        (self.open)(&mut |engines| {
            let made = engines.engine(suite, &mut |engine| {
                if let Some(work) = work.take() {
                    result = work(engine);
                }
            });
            if let Err(error) = made {
                result = Err(error);
            }
        });
        result
    }
}

impl lms::Engines for Backend {
    type Engine<'e> = SharedEngine<'e>;

    fn with<R>(
        &self,
        params: lms::Params,
        id: &[u8; 16],
        work: impl FnOnce(&SharedEngine) -> Result<R>,
    ) -> Result<R> {
        self.engine(Suite::Lms(params, id), work)
    }
}

fn portable(visit: &mut dyn FnMut(&dyn Engines)) -> Option<()> {
    visit(&OneAtATime(Portable));
    Some(())
}

fn array(visit: &mut dyn FnMut(&dyn Engines)) -> Option<()> {
    let (words, longs) = (Array::<u32, 16>::zero(), Array::<u64, 8>::zero());
    visit(&Kernels::new(words, longs, longs, Portable));
    Some(())
}
