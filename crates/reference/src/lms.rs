//! LMS and HSS, line by line from RFC 8554, with the hash functions of RFC 9858.
//!
//! `id` is the RFC's I. All that a signer picks at random is derived from SEED, in the way of
//! appendix A. It goes past the RFCs in two ways: SEED may have any length, and a tree any height.

use std::collections::HashMap;

use sha2::{Digest, Sha256};
use shake::{ExtendableOutput, Shake256};

const D_PBLC: [u8; 2] = [0x80, 0x80];
const D_MESG: [u8; 2] = [0x81, 0x81];
const D_LEAF: [u8; 2] = [0x82, 0x82];
const D_INTR: [u8; 2] = [0x83, 0x83];

/// The `i` of [`Params::derive`] that gives a leaf's randomizer C.
pub const RANDOMIZER: u16 = 0xfffd;
/// The `i` that gives the SEED of the tree below a leaf.
pub const CHILD_SEED: u16 = 0xfffe;
/// The `i` that gives, in its first 16 bytes, the I of the tree below a leaf.
pub const CHILD_ID: u16 = 0xffff;

/// The hash function of a parameter set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// SHA-256, cut to n bytes.
    Sha256,
    /// SHAKE256 with n bytes of output.
    Shake256,
}

/// Name, function and n of each hash, in the order of the type codes.
pub const HASHES: [(&str, Family, usize); 4] = [
    ("SHA256", Family::Sha256, 32),
    ("SHA256-192", Family::Sha256, 24),
    ("SHAKE256", Family::Shake256, 32),
    ("SHAKE256-192", Family::Shake256, 24),
];

/// An LMS parameter set and its LM-OTS set, which use the same hash (SP 800-208, section 4).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Params {
    /// The hash function.
    pub family: Family,
    /// Bytes in a hash value: both n and m.
    pub n: usize,
    /// Height of the tree.
    pub h: u32,
    /// Bits in a Winternitz digit: 1, 2, 4 or 8.
    pub w: u32,
}

fn u32str(x: u32) -> [u8; 4] {
    x.to_be_bytes()
}

fn u16str(x: u16) -> [u8; 2] {
    x.to_be_bytes()
}

/// Removes the first `len` bytes of `rest`, if there are that many.
fn take<'a>(rest: &mut &'a [u8], len: usize) -> Option<&'a [u8]> {
    rest.split_off(..len)
}

fn take_u32(rest: &mut &[u8]) -> Option<u32> {
    Some(u32::from_be_bytes(take(rest, 4)?.try_into().ok()?))
}

/// Section 3.1.3.
pub fn coef(s: &[u8], i: u32, w: u32) -> u32 {
    ((1 << w) - 1) & (u32::from(s[(i * w / 8) as usize]) >> (8 - (w * (i % (8 / w)) + w)))
}

/// The levels, top first, of a name such as `LMS-SHA256-192-H5-W8` or `HSS-SHA256-H10-W8,H5-W4`.
pub fn named(name: &str) -> Option<Vec<Params>> {
    let name = name.to_uppercase();
    let rest = name.strip_prefix("LMS-").or(name.strip_prefix("HSS-"))?;
    let (hash, levels) = rest.split_at(rest.find("-H")?);
    let &(_, family, n) = HASHES.iter().find(|known| known.0 == hash)?;
    levels[1..]
        .split(',')
        .map(|level| {
            let (h, w) = level.strip_prefix('H')?.split_once("-W")?;
            let (h, w) = (h.parse().ok()?, w.parse().ok()?);
            Some(Params { family, n, h, w })
        })
        .collect()
}

/// Type codes and derived numbers.
impl Params {
    /// The set with these type codes, if both are assigned and name one hash.
    pub fn from_types(lms_type: u32, ots_type: u32) -> Option<Self> {
        let (lms, ots) = (lms_type.checked_sub(5)?, ots_type.checked_sub(1)?);
        let &(_, family, n) = HASHES.get(lms as usize / 5)?;
        let (h, w) = (5 * (lms % 5 + 1), 1 << (ots % 4));
        (lms / 5 == ots / 4).then_some(Self { family, n, h, w })
    }

    fn hash_number(&self) -> u32 {
        let is_ours = |known: &(_, _, _)| (known.1, known.2) == (self.family, self.n);
        HASHES.iter().position(is_ours).expect("n is 24 or 32") as u32
    }

    /// The LMS type code, or 0 for a height that has none.
    pub fn lms_type(&self) -> u32 {
        match self.h {
            5 | 10 | 15 | 20 | 25 => 4 + 5 * self.hash_number() + self.h / 5,
            _ => 0,
        }
    }

    /// The LM-OTS type code.
    pub fn ots_type(&self) -> u32 {
        1 + 4 * self.hash_number() + self.w.ilog2()
    }

    /// Appendix B: the digits of a digest.
    pub fn u(&self) -> u32 {
        8 * self.n as u32 / self.w
    }

    /// Appendix B: the digits of a checksum.
    pub fn v(&self) -> u32 {
        ((((1 << self.w) - 1) * self.u()).ilog2() + 1).div_ceil(self.w)
    }

    /// Appendix B: the number of chains.
    pub fn p(&self) -> u32 {
        self.u() + self.v()
    }

    /// Bytes in an LMS public key.
    pub fn public_key_len(&self) -> usize {
        24 + self.n
    }

    /// Bytes in an LMS signature.
    pub fn signature_len(&self) -> usize {
        12 + self.n * (1 + self.p() + self.h) as usize
    }

    /// H of the concatenation of `parts`.
    pub fn hash(&self, parts: &[&[u8]]) -> Vec<u8> {
        let mut out = vec![0; 32];
        match self.family {
            Family::Sha256 => out.copy_from_slice(&Sha256::digest(parts.concat())),
            Family::Shake256 => Shake256::digest_xof(parts.concat(), &mut out),
        }
        out.truncate(self.n);
        out
    }
}

/// LM-OTS (section 4).
impl Params {
    /// Appendix A: `x_q[i]`, the start of chain `i` of leaf `q`.
    pub fn derive(&self, id: &[u8], q: u32, i: u16, seed: &[u8]) -> Vec<u8> {
        self.hash(&[id, &u32str(q), &u16str(i), &[0xff], seed])
    }

    /// The inner loop of algorithms 1, 3 and 4b: `steps` steps of chain `i` from position `start`.
    pub fn chain(&self, id: &[u8], q: u32, i: u16, x: &[u8], start: u32, steps: u32) -> Vec<u8> {
        let mut tmp = x.to_vec();
        for j in start..start + steps {
            tmp = self.hash(&[id, &u32str(q), &u16str(i), &[j as u8], &tmp]);
        }
        tmp
    }

    /// K, from the ends of all chains.
    pub fn compress(&self, id: &[u8], q: u32, y: &[u8]) -> Vec<u8> {
        self.hash(&[id, &u32str(q), &D_PBLC, y])
    }

    /// Derives the start of each chain and walks it `steps[i]` steps, as algorithms 1 and 3 do.
    fn ots_walk(&self, id: &[u8], q: u32, seed: &[u8], steps: &[u32]) -> Vec<u8> {
        let mut y = Vec::new();
        for (i, &a) in (0..).zip(steps) {
            y.extend(self.chain(id, q, i, &self.derive(id, q, i, seed), 0, a));
        }
        y
    }

    /// Algorithm 1: K.
    pub fn ots_public_key(&self, id: &[u8], q: u32, seed: &[u8]) -> Vec<u8> {
        let steps = vec![(1 << self.w) - 1; self.p() as usize];
        self.compress(id, q, &self.ots_walk(id, q, seed, &steps))
    }

    /// Q.
    pub fn message_digest(&self, id: &[u8], q: u32, c: &[u8], message: &[u8]) -> Vec<u8> {
        self.hash(&[id, &u32str(q), &D_MESG, c, message])
    }

    /// The digits of Q ‖ Cksm(Q) (algorithm 2).
    pub fn digits(&self, digest: &[u8]) -> Vec<u32> {
        let sum: u32 = (0..self.u())
            .map(|i| (1 << self.w) - 1 - coef(digest, i, self.w))
            .sum();
        let ls = 16 - self.v() * self.w;
        let s = [digest, &u16str((sum << ls) as u16)].concat();
        (0..self.p()).map(|i| coef(&s, i, self.w)).collect()
    }

    /// Algorithm 3, with the randomizer `c`.
    pub fn ots_sign(&self, id: &[u8], q: u32, seed: &[u8], c: &[u8], message: &[u8]) -> Vec<u8> {
        let digits = self.digits(&self.message_digest(id, q, c, message));
        let y = self.ots_walk(id, q, seed, &digits);
        [&u32str(self.ots_type()), c, &y].concat()
    }

    /// Algorithm 4b, step 3: Kc.
    pub fn ots_candidate(&self, id: &[u8], q: u32, c: &[u8], y: &[u8], message: &[u8]) -> Vec<u8> {
        let digits = self.digits(&self.message_digest(id, q, c, message));
        let mut z = Vec::new();
        for ((i, a), y) in (0..).zip(digits).zip(y.chunks(self.n)) {
            z.extend(self.chain(id, q, i, y, a, (1 << self.w) - 1 - a));
        }
        self.compress(id, q, &z)
    }
}

/// LMS (section 5). Node `r` has the children 2r and 2r + 1, and leaf `q` is node 2^h + q.
impl Params {
    /// Section 5.3: the node `r` that holds the one-time public key `k`.
    pub fn leaf_node(&self, id: &[u8], r: u32, k: &[u8]) -> Vec<u8> {
        self.hash(&[id, &u32str(r), &D_LEAF, k])
    }

    /// Section 5.3: the node `r`, from its children.
    pub fn interior_node(&self, id: &[u8], r: u32, left: &[u8], right: &[u8]) -> Vec<u8> {
        self.hash(&[id, &u32str(r), &D_INTR, left, right])
    }

    /// The node of leaf `q`, from the seed.
    pub fn leaf(&self, id: &[u8], q: u32, seed: &[u8]) -> Vec<u8> {
        self.leaf_node(id, (1 << self.h) + q, &self.ots_public_key(id, q, seed))
    }

    /// The loop of algorithm 6a, step 4: from the value of node `r`, up the siblings in `path`.
    pub fn climb(&self, id: &[u8], mut r: u32, node: &[u8], path: &[u8]) -> Vec<u8> {
        let mut tmp = node.to_vec();
        for sibling in path.chunks(self.n) {
            tmp = if r % 2 == 1 {
                self.interior_node(id, r / 2, sibling, &tmp)
            } else {
                self.interior_node(id, r / 2, &tmp, sibling)
            };
            r /= 2;
        }
        tmp
    }

    /// Algorithms 6 and 6a, for a key of this set.
    pub fn verify(&self, public_key: &[u8], message: &[u8], signature: &[u8]) -> bool {
        let check = |mut key: &[u8], mut sig: &[u8]| {
            let key_types = (take_u32(&mut key)?, take_u32(&mut key)?);
            let id = take(&mut key, 16)?;
            let (q, ots_type) = (take_u32(&mut sig)?, take_u32(&mut sig)?);
            let c = take(&mut sig, self.n)?;
            let y = take(&mut sig, self.n * self.p() as usize)?;
            let types = (take_u32(&mut sig)?, ots_type);
            if types != key_types || types != (self.lms_type(), self.ots_type()) {
                return None;
            }
            if q >= 1 << self.h || sig.len() != self.n * self.h as usize {
                return None;
            }
            let r = (1 << self.h) + q;
            let leaf = self.leaf_node(id, r, &self.ots_candidate(id, q, c, y, message));
            Some(self.climb(id, r, &leaf, sig) == key)
        };
        check(public_key, signature) == Some(true)
    }
}

/// An LMS private key with every node of its tree.
#[derive(Clone, Debug)]
pub struct Tree {
    params: Params,
    seed: Vec<u8>,
    id: Vec<u8>,
    t: Vec<Vec<u8>>,
}

impl Tree {
    /// Algorithm 5 and section 5.3.
    pub fn new(params: Params, seed: &[u8], id: &[u8]) -> Self {
        let mut t = vec![Vec::new(); 1 << params.h];
        t.extend((0..1 << params.h).map(|q| params.leaf(id, q, seed)));
        for r in (1..1 << params.h).rev() {
            t[r] = params.interior_node(id, r as u32, &t[2 * r], &t[2 * r + 1]);
        }
        let (seed, id) = (seed.to_vec(), id.to_vec());
        Self {
            params,
            seed,
            id,
            t,
        }
    }

    /// `T[r]`.
    pub fn node(&self, r: u32) -> &[u8] {
        &self.t[r as usize]
    }

    /// Section 5.3.
    pub fn public_key(&self) -> Vec<u8> {
        let types = [self.params.lms_type(), self.params.ots_type()].map(u32str);
        [types.as_flattened(), &self.id, self.node(1)].concat()
    }

    /// The authentication path of leaf `q`, lowest node first.
    pub fn path(&self, q: u32) -> Vec<u8> {
        let r = (1 << self.params.h) + q;
        (0..self.params.h)
            .flat_map(|i| self.node((r >> i) ^ 1).to_vec())
            .collect()
    }

    fn derive(&self, q: u32, i: u16) -> Vec<u8> {
        self.params.derive(&self.id, q, i, &self.seed)
    }

    /// Section 5.4.1, with the derived randomizer.
    pub fn sign(&self, q: u32, message: &[u8]) -> Vec<u8> {
        self.sign_with(q, &self.derive(q, RANDOMIZER), message)
    }

    /// Section 5.4.1, with the randomizer `c`.
    pub fn sign_with(&self, q: u32, c: &[u8], message: &[u8]) -> Vec<u8> {
        assert!(q < 1 << self.params.h, "no leaf {q}");
        let ots = self.params.ots_sign(&self.id, q, &self.seed, c, message);
        let lms_type = u32str(self.params.lms_type());
        [&u32str(q)[..], &ots, &lms_type, &self.path(q)].concat()
    }

    /// The tree that leaf `q` signs.
    pub fn child(&self, q: u32, params: Params) -> Self {
        let id = self.derive(q, CHILD_ID);
        Self::new(params, &self.derive(q, CHILD_SEED), &id[..16])
    }
}

/// An HSS private key (section 6). It keeps each tree that it builds, and signs at any index.
#[derive(Clone, Debug)]
pub struct Hss {
    levels: Vec<Params>,
    /// By the leaves that lead to them from the top.
    trees: HashMap<Vec<u32>, Tree>,
}

impl Hss {
    /// Section 6.1. `levels` starts at the top.
    pub fn new(levels: &[Params], seed: &[u8], id: &[u8]) -> Self {
        Self {
            levels: levels.to_vec(),
            trees: HashMap::from([(Vec::new(), Tree::new(levels[0], seed, id))]),
        }
    }

    /// The tree that these leaves lead to; the top tree for none.
    pub fn tree(&mut self, leaves: &[u32]) -> &Tree {
        if !self.trees.contains_key(leaves) {
            let (&q, above) = leaves.split_last().expect("the top tree is kept");
            let params = self.levels[leaves.len()];
            let child = self.tree(above).child(q, params);
            self.trees.insert(leaves.to_vec(), child);
        }
        &self.trees[leaves]
    }

    /// Section 6.1.
    pub fn public_key(&self) -> Vec<u8> {
        let top = self.trees[&Vec::new()].public_key();
        [&u32str(self.levels.len() as u32)[..], &top].concat()
    }

    /// The leaf of each level, top first, that signature number `index` uses.
    pub fn leaves(&self, mut index: u64) -> Vec<u32> {
        let mut q = Vec::new();
        for level in self.levels.iter().rev() {
            q.insert(0, (index % (1 << level.h)) as u32);
            index >>= level.h;
        }
        assert_eq!(index, 0, "the key has no such signature");
        q
    }

    /// Section 6.2, with derived randomizers.
    pub fn sign(&mut self, index: u64, message: &[u8]) -> Vec<u8> {
        self.sign_with(index, None, message)
    }

    /// Section 6.2, with `c`, if given, as the randomizer of the message's own signature.
    pub fn sign_with(&mut self, index: u64, c: Option<&[u8]>, message: &[u8]) -> Vec<u8> {
        let q = self.leaves(index);
        let nspk = q.len() - 1;
        let mut signature = u32str(nspk as u32).to_vec();
        for i in 0..nspk {
            let child = self.tree(&q[..=i]).public_key();
            signature.extend(self.tree(&q[..i]).sign(q[i], &child));
            signature.extend(child);
        }
        let bottom = self.tree(&q[..nspk]);
        signature.extend(match c {
            Some(c) => bottom.sign_with(q[nspk], c, message),
            None => bottom.sign(q[nspk], message),
        });
        signature
    }
}

/// The set that an LMS public key names.
pub fn params_of(mut public_key: &[u8]) -> Option<Params> {
    Params::from_types(take_u32(&mut public_key)?, take_u32(&mut public_key)?)
}

/// Algorithm 6.
pub fn lms_verify(public_key: &[u8], message: &[u8], signature: &[u8]) -> bool {
    params_of(public_key).is_some_and(|params| params.verify(public_key, message, signature))
}

/// Section 6.3.
pub fn hss_verify(public_key: &[u8], message: &[u8], signature: &[u8]) -> bool {
    let check = || {
        let (mut key, mut rest) = (public_key, signature);
        let (l, nspk) = (take_u32(&mut key)?, take_u32(&mut rest)?);
        if !(1..=8).contains(&l) || nspk != l - 1 {
            return None;
        }
        for _ in 0..nspk {
            let sig = take(&mut rest, params_of(key)?.signature_len())?;
            let len = params_of(rest)?.public_key_len();
            let child = take(&mut rest, len)?;
            if !lms_verify(key, child, sig) {
                return None;
            }
            key = child;
        }
        Some(lms_verify(key, message, rest))
    };
    check() == Some(true)
}
