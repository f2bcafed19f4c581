//! Every request of every engine against the naive reference, at every batch length.

use hashwood_core::engine::{Kind, Runs};
use hashwood_core::slh::Family;
use hashwood_core::winternitz::Winternitz;
use hashwood_core::{Address, Error};
use hashwood_kernels::{Backend, SharedEngine};
use hashwood_reference::slh::{self as naive, Adrs};
use hashwood_testkit::{Rng, say};

/// Past twice the 32 lanes of the widest engine.
const LONGEST: usize = 67;

struct Case {
    family: Family,
    naive: naive::Params,
    n: usize,
    pk_seed: Vec<u8>,
    sk_seed: Vec<u8>,
    firsts: Vec<Address>,
    len: usize,
    rng: Rng,
}

impl Case {
    fn runs(&self) -> Runs<'_> {
        Runs::new(&self.firsts, self.len)
    }

    fn addresses(&self) -> Vec<Address> {
        let run = |first: &Address| {
            let first = *first;
            (0..self.len as u32).map(move |i| first.with_index(first.index + i))
        };
        self.firsts.iter().flat_map(run).collect()
    }

    fn nodes(&mut self, each: usize) -> Vec<u8> {
        self.rng.bytes(self.firsts.len() * self.len * each * self.n)
    }

    fn expect(&self, node: impl Fn(usize, Address) -> Vec<u8>) -> Vec<u8> {
        let addresses = self.addresses().into_iter().enumerate();
        addresses.flat_map(|(job, at)| node(job, at)).collect()
    }

    /// Has each engine work on a copy of `input`, whose front must become `expected`.
    fn check(
        &self,
        input: &[u8],
        expected: &[u8],
        request: impl Fn(&SharedEngine, &mut [u8]) -> hashwood_core::Result,
    ) {
        for backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
            let mut nodes = input.to_vec();
            let done = backend.slh(self.family, &self.pk_seed, |engine| {
                request(engine, &mut nodes)
            });
            let (name, family, n, runs) = (backend.name(), self.family, self.n, self.firsts.len());
            assert!(
                done.is_ok() && nodes[..expected.len()] == *expected,
                "{name}, {family:?}, n = {n}, {runs} runs of {}: {done:?}",
                self.len
            );
        }
    }
}

fn cases(seed: u64, longest: usize, mut test: impl FnMut(&mut Case)) {
    let mut rng = Rng::new(seed);
    for (family, name) in [(Family::Sha2, "SHA2"), (Family::Shake, "SHAKE")] {
        for n in [16, 24, 32] {
            for count in 0..=longest {
                let divisors: Vec<_> = (1..=count.max(3)).filter(|d| count % d == 0).collect();
                let runs = divisors[rng.below(divisors.len() as u64) as usize];
                let first = |_| Address {
                    tree: rng.next_u64(),
                    layer: rng.below(256) as u32,
                    key_pair: rng.next_u64() as u32,
                    index: rng.below((1 << 32) - 128) as u32,
                };
                test(&mut Case {
                    firsts: (0..runs).map(first).collect(),
                    len: count / runs,
                    family,
                    naive: naive::Params::named(&format!("SLH-DSA-{name}-{}f", 8 * n)).unwrap(),
                    n,
                    pk_seed: rng.bytes(n),
                    sk_seed: rng.bytes(n),
                    rng: Rng::new(rng.next_u64()),
                });
            }
        }
    }
}

fn adrs(at: Address, adrs_type: u32, second: u32, third: u32) -> Adrs {
    let mut adrs = Adrs([0; 32]);
    adrs.set_layer_address(at.layer);
    adrs.set_tree_address(at.tree);
    adrs.set_type_and_clear(adrs_type);
    adrs.set_key_pair_address(at.key_pair);
    adrs.set_chain_address(second);
    adrs.set_hash_address(third);
    adrs
}

/// The last position, and one up to it for each chain: uniform, or mostly at the extremes.
fn positions(case: &mut Case) -> (u8, Vec<u8>) {
    let last = [1, 3, 15, 15, 15, 15, 31, 255][case.rng.below(8) as usize];
    let (count, extreme) = (case.runs().count(), case.rng.below(3) == 0);
    let position = |_| match (extreme, case.rng.below(8)) {
        (true, 0..4) => 0,
        (true, 4..7) => last,
        _ => case.rng.below(u64::from(last) + 1) as u8,
    };
    (last, (0..count).map(position).collect())
}

fn kind(case: &mut Case) -> (Kind, u32) {
    [
        (Kind::OneTime, Adrs::TREE),
        (Kind::FewTime, Adrs::FORS_TREE),
    ][case.rng.below(2) as usize]
}

#[test]
fn the_engines_of_this_cpu_are_named() {
    let names = |available| -> Vec<_> {
        let backends = Backend::ALL
            .iter()
            .filter(|b| b.is_available() == available);
        backends.map(|backend| backend.name()).collect()
    };
    let (arch, ran, lacking) = (std::env::consts::ARCH, names(true), names(false));
    say(&format!(
        "{arch} engines run: {ran:?}; this CPU lacks: {lacking:?}"
    ));
    assert!(ran.contains(&"portable") && ran.contains(&"array"));
}

#[test]
fn walk() {
    cases(1, LONGEST, |case| {
        let ((last, from), nodes) = (positions(case), case.nodes(1));
        let expected = case.expect(|job, at| {
            let (node, from) = (&nodes[job * case.n..][..case.n], u32::from(from[job]));
            let adrs = adrs(at, Adrs::WOTS_HASH, at.index, 0);
            (case.naive).chain(node, from, u32::from(last) - from, &case.pk_seed, adrs)
        });
        case.check(&nodes, &expected, |e, nodes| {
            e.walk(case.runs(), &from, last, nodes)
        });
    });
}

#[test]
fn derive_walk() {
    cases(2, LONGEST, |case| {
        let ((_, to), junk) = (positions(case), case.nodes(1));
        let (pk_seed, sk_seed) = (&case.pk_seed, &case.sk_seed);
        let expected = case.expect(|job, at| {
            let sk = (case.naive).prf(pk_seed, sk_seed, adrs(at, Adrs::WOTS_PRF, at.index, 0));
            let adrs = adrs(at, Adrs::WOTS_HASH, at.index, 0);
            case.naive.chain(&sk, 0, to[job].into(), pk_seed, adrs)
        });
        case.check(&junk, &expected, |e, out| {
            e.derive_walk(sk_seed, case.runs(), &to, out)
        });
    });
}

#[test]
fn leaves() {
    // At most 16 leaves are hashed side by side.
    cases(3, 34, |case| {
        let count = case.runs().count();
        case.naive.lg_w = if (1..=8).contains(&count) {
            9 - count as u32
        } else {
            2
        };
        let (ots, junk) = (Winternitz::new(case.n, case.naive.lg_w), case.nodes(1));
        let expected = case.expect(|_, at| {
            let adrs = adrs(
                Address {
                    key_pair: at.index,
                    ..at
                },
                Adrs::WOTS_HASH,
                0,
                0,
            );
            case.naive.wots_pk_gen(&case.sk_seed, &case.pk_seed, adrs)
        });
        case.check(&junk, &expected, |e, out| {
            e.leaves(&case.sk_seed, ots, case.runs(), out)
        });
    });
}

#[test]
fn few_time_leaves() {
    cases(4, LONGEST, |case| {
        let junk = case.nodes(1);
        let (pk_seed, sk_seed, runs) = (&case.pk_seed, &case.sk_seed, case.runs());
        let secret =
            |at: Address| (case.naive).prf(pk_seed, sk_seed, adrs(at, Adrs::FORS_PRF, 0, at.index));
        let secrets = case.expect(|_, at| secret(at));
        let leaves = case.expect(|_, at| {
            (case.naive).f(pk_seed, adrs(at, Adrs::FORS_TREE, 0, at.index), &secret(at))
        });
        case.check(&junk, &secrets, |e, out| e.secrets(sk_seed, runs, out));
        case.check(&secrets, &leaves, |e, nodes| e.hash_secrets(runs, nodes));
        case.check(&junk, &leaves, |e, out| e.secret_leaves(sk_seed, runs, out));
    });
}

#[test]
fn parents() {
    cases(5, LONGEST, |case| {
        let ((kind, adrs_type), pairs) = (kind(case), case.nodes(2));
        let height = 1 + case.rng.below(30) as u32;
        let expected = case.expect(|job, at| {
            let pair = &pairs[2 * job * case.n..][..2 * case.n];
            (case.naive).h(&case.pk_seed, adrs(at, adrs_type, height, at.index), pair)
        });
        case.check(&pairs, &expected, |e, nodes| {
            e.parents(kind, height, case.runs(), nodes)
        });
    });
}

#[test]
fn climb() {
    cases(6, LONGEST, |case| {
        let ((kind, adrs_type), n) = (kind(case), case.n);
        let (from, levels) = (case.rng.below(26) as u32, case.rng.below(6) as usize);
        let (nodes, paths) = (case.nodes(1), case.nodes(levels));
        let heights = from..from + levels as u32;
        let expected = case.expect(|job, at| {
            let path = heights.clone().zip(paths[job * levels * n..].chunks(n));
            path.fold(nodes[job * n..][..n].to_vec(), |node, (z, sibling)| {
                let mut pair = [&node[..], sibling];
                pair.rotate_left(at.index as usize >> z & 1);
                let adrs = adrs(at, adrs_type, z + 1, at.index >> (z + 1));
                case.naive.h(&case.pk_seed, adrs, &pair.concat())
            })
        });
        let leaves = case.addresses();
        case.check(&nodes, &expected, |e, nodes| {
            e.climb(kind, heights.clone(), &leaves, nodes, &paths)
        });
    });
}

#[test]
fn compress() {
    cases(7, LONGEST, |case| {
        let (nodes, at) = (case.nodes(1), case.firsts[0].with_index(0));
        for (kind, adrs_type) in [
            (Kind::OneTime, Adrs::WOTS_PK),
            (Kind::FewTime, Adrs::FORS_ROOTS),
        ] {
            let expected = case
                .naive
                .t(&case.pk_seed, adrs(at, adrs_type, 0, 0), &nodes);
            let piece = 1 + case.rng.below(200) as usize;
            case.check(&case.sk_seed, &expected, |e, out| {
                e.compress(
                    kind,
                    &at,
                    &mut |absorb| nodes.chunks(piece).try_for_each(absorb),
                    out,
                )
            });
        }
    });
}

#[test]
fn requests_of_the_wrong_shape_are_refused() {
    let (seed, at, ots) = ([1; 16], Address::ZERO, Winternitz::new(16, 4));
    for backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
        assert_eq!(
            backend.slh(Family::Sha2, &[0; 17], |_| Ok(())),
            Err(Error::Length)
        );
        let refusals = backend.slh(Family::Sha2, &seed, |e| {
            let (runs, nodes) = (Runs::one(&at, 9), &mut [0; 9 * 16]);
            Ok([
                e.walk(runs, &[0; 8], 15, nodes),
                e.walk(runs, &[0; 9], 15, &mut nodes[1..]),
                e.derive_walk(&seed[1..], runs, &[0; 9], nodes),
                e.leaves(&seed, ots, runs, &mut nodes[16..]),
                e.secret_leaves(&seed[1..], runs, nodes),
                e.parents(Kind::OneTime, 1, runs, nodes),
                e.climb(Kind::OneTime, 0..2, &[at; 9], nodes, &[0; 9 * 16]),
            ])
        });
        assert_eq!(refusals, Ok([Err(Error::Engine); 7]), "{}", backend.name());
    }
}
