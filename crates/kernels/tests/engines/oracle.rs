//! Each scheme's naive reference, asked in the terms of the seam.

use hashwood_core::engine::Kind;
use hashwood_core::lms::Engines;
use hashwood_core::{Address, Result, lms, slh, xmss};
use hashwood_kernels::{Backend, SharedEngine};
use hashwood_reference as naive;
use hashwood_testkit::Rng;

#[derive(Clone, Copy, Debug)]
pub enum Suite {
    Slh(slh::Family, naive::slh::Params),
    Lms(lms::Params, naive::lms::Params),
    Xmss(xmss::Params, naive::xmss::Params),
}

/// Every hash and n of every scheme.
pub fn suites() -> Vec<Suite> {
    let mut all = Vec::new();
    for (family, name) in [(slh::Family::Sha2, "SHA2"), (slh::Family::Shake, "SHAKE")] {
        let named = |bits| naive::slh::Params::named(&format!("SLH-DSA-{name}-{bits}f")).unwrap();
        all.extend([128, 192, 256].map(|bits| Suite::Slh(family, named(bits))));
    }
    for (tree, ots) in [(9, 4), (14, 8), (19, 12), (24, 16)] {
        let naive = naive::lms::Params::from_types(tree, ots).unwrap();
        all.push(Suite::Lms(
            lms::Params::from_types(tree, ots).unwrap(),
            naive,
        ));
    }
    for (_, oid, naive) in naive::xmss::sets().into_iter().filter(|set| set.2.h == 10) {
        all.push(Suite::Xmss(xmss::Params::xmss(oid).unwrap(), naive));
    }
    assert_eq!(all.len(), 6 + 4 + 7);
    all
}

pub struct Oracle {
    pub suite: Suite,
    pub n: usize,
    pub seed: Vec<u8>,
    pub secret: Vec<u8>,
}

pub fn slh_adrs(at: Address, adrs_type: u32, second: u32, third: u32) -> naive::slh::Adrs {
    let mut adrs = naive::slh::Adrs([0; 32]);
    adrs.set_layer_address(at.layer);
    adrs.set_tree_address(at.tree);
    adrs.set_type_and_clear(adrs_type);
    adrs.set_key_pair_address(at.key_pair);
    adrs.set_chain_address(second);
    adrs.set_hash_address(third);
    adrs
}

fn xmss_tree(at: Address) -> naive::xmss::Adrs {
    naive::xmss::Adrs::of_tree(at.layer, at.tree)
}

fn xmss_chain(at: Address) -> naive::xmss::Adrs {
    let mut adrs = xmss_tree(at).ots(at.key_pair);
    adrs.set_chain_address(at.index);
    adrs
}

impl Oracle {
    pub fn new(suite: Suite, rng: &mut Rng) -> Self {
        let (n, seed_len) = match suite {
            Suite::Slh(_, naive) => (naive.n, naive.n),
            Suite::Lms(_, naive) => (naive.n, 16),
            Suite::Xmss(_, naive) => (naive.n, naive.n),
        };
        Self {
            suite,
            n,
            seed: rng.bytes(seed_len),
            secret: rng.bytes(n),
        }
    }

    pub fn engine<R>(
        &self,
        backend: Backend,
        work: impl FnOnce(&SharedEngine) -> Result<R>,
    ) -> Result<R> {
        match self.suite {
            Suite::Slh(family, _) => backend.slh(family, &self.seed, work),
            Suite::Lms(params, _) => backend.with(params, self.seed[..].try_into().unwrap(), work),
            Suite::Xmss(params, _) => backend.xmss(params, &self.seed, work),
        }
    }

    /// Uses every bit that the scheme has room for, and leaves room for a run.
    pub fn address(&self, rng: &mut Rng) -> Address {
        let (key_pairs, indices) = match self.suite {
            Suite::Lms(..) => (1 << 25, 1 << 16),
            _ => (1 << 32, 1 << 32),
        };
        Address {
            tree: rng.next_u64(),
            layer: rng.below(256) as u32,
            key_pair: rng.below(key_pairs) as u32,
            index: rng.below(indices - 128) as u32,
        }
    }

    pub fn start(&self, at: Address) -> Vec<u8> {
        let (seed, secret) = (&self.seed, &self.secret);
        match self.suite {
            Suite::Slh(_, naive) => naive.prf(
                seed,
                secret,
                slh_adrs(at, naive::slh::Adrs::WOTS_PRF, at.index, 0),
            ),
            Suite::Lms(_, naive) => naive.derive(seed, at.key_pair, at.index as u16, secret),
            Suite::Xmss(_, naive) => naive.prf_keygen(secret, seed, xmss_chain(at)),
        }
    }

    pub fn chain(&self, at: Address, node: &[u8], from: u8, to: u8) -> Vec<u8> {
        let (from, steps) = (from.into(), (to - from).into());
        match self.suite {
            Suite::Slh(_, naive) => naive.chain(
                node,
                from,
                steps,
                &self.seed,
                slh_adrs(at, naive::slh::Adrs::WOTS_HASH, at.index, 0),
            ),
            Suite::Lms(_, naive) => {
                naive.chain(&self.seed, at.key_pair, at.index as u16, node, from, steps)
            }
            Suite::Xmss(_, naive) => naive.chain(node, from, steps, &self.seed, xmss_chain(at)),
        }
    }

    /// The leaf of the one-time key at `key`, from its chain ends.
    pub fn compress(&self, key: Address, ends: &[u8]) -> Vec<u8> {
        let (seed, q) = (&self.seed, key.key_pair);
        match self.suite {
            Suite::Slh(_, naive) => {
                naive.t(seed, slh_adrs(key, naive::slh::Adrs::WOTS_PK, 0, 0), ends)
            }
            Suite::Lms(_, naive) => {
                naive.leaf_node(seed, (1 << 25) + q, &naive.compress(seed, q, ends))
            }
            Suite::Xmss(_, naive) => naive.ltree(ends, seed, xmss_tree(key).l_tree(q)),
        }
    }

    pub fn parent(&self, kind: Kind, height: u32, at: Address, pair: &[u8]) -> Vec<u8> {
        use naive::slh::Adrs;
        let (left, right) = pair.split_at(self.n);
        match self.suite {
            Suite::Slh(_, naive) => {
                let adrs_type = if kind == Kind::FewTime {
                    Adrs::FORS_TREE
                } else {
                    Adrs::TREE
                };
                naive.h(&self.seed, slh_adrs(at, adrs_type, height, at.index), pair)
            }
            Suite::Lms(_, naive) => {
                naive.interior_node(&self.seed, (1 << (25 - height)) + at.index, left, right)
            }
            Suite::Xmss(_, naive) => {
                let mut adrs = xmss_tree(at).hash_tree(height - 1, at.index);
                if kind == Kind::LTree {
                    adrs.set_type(naive::xmss::Adrs::L_TREE);
                    adrs.set_tree_height(height - 1);
                    adrs.set_tree_index(at.index);
                }
                adrs.set_l_tree_address(at.key_pair);
                naive.rand_hash(left, right, &self.seed, adrs)
            }
        }
    }

    /// One of the kinds of tree that the scheme has.
    pub fn kind(&self, rng: &mut Rng) -> Kind {
        match (self.suite, rng.below(2)) {
            (Suite::Slh(..), 0) => Kind::FewTime,
            (Suite::Xmss(..), 0) => Kind::LTree,
            _ => Kind::OneTime,
        }
    }
}
