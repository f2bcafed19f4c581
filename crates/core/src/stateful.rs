//! What LMS, HSS, XMSS and XMSS^MT have in common: a counter picks the leaf, and no leaf may sign
//! twice.

use core::ops::Range;

use crate::bits::low_bits;
use crate::engine::{Engine, MAX_N};
use crate::merkle::{Forest, Grower};
use crate::winternitz::Winternitz;
use crate::{Address, Error, Message, Result, Scratch, Sink};

/// The lasting count of a key's signatures.
pub trait Counter {
    /// Gives an index that it has never given, and returns only once no crash or power cut could
    /// make it give that index again.
    fn advance(&mut self) -> Result<u64>;
}

/// The right to make one signature. It cannot be copied, and signing uses it up.
#[derive(Debug)]
pub struct Reservation(u64);

impl Reservation {
    /// Advances the counter, which must be the one of the key that will sign.
    pub fn take(counter: &mut (impl Counter + ?Sized)) -> Result<Self> {
        counter.advance().map(Self)
    }

    /// The signature's index.
    pub fn index(&self) -> u64 {
        self.0
    }
}

/// The sizes of a key's trees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub(crate) n: u8,
    pub(crate) layers: u8,
    /// From the bottom layer up.
    pub(crate) heights: [u8; Self::MAX_LAYERS],
}

impl Shape {
    pub(crate) const MAX_LAYERS: usize = 12;

    /// The length of a node.
    pub const fn n(&self) -> usize {
        self.n as usize
    }

    /// The number of layers. Layer 0 signs messages.
    pub const fn layers(&self) -> u32 {
        self.layers as u32
    }

    /// The height of the trees of `layer`, or 0 above the top.
    pub const fn height(&self, layer: u32) -> u32 {
        if layer < self.layers() {
            self.heights[layer as usize] as u32
        } else {
            0
        }
    }

    /// The sum of the heights under `layer`.
    #[doc(hidden)]
    pub const fn height_below(&self, layer: u32) -> u32 {
        let (mut sum, mut below) = (0, 0);
        while below < layer {
            sum += self.height(below);
            below += 1;
        }
        sum
    }

    /// How many signatures the key makes: one for each bottom leaf, up to 2^63.
    pub const fn signatures(&self) -> u64 {
        let height = self.height_below(self.layers());
        1 << if height < 63 { height } else { 63 }
    }

    /// The leaf of `layer` that signature `index` uses.
    #[doc(hidden)]
    pub fn leaf(&self, index: u64, layer: u32) -> Address {
        let across = index.checked_shr(self.height_below(layer)).unwrap_or(0);
        Address {
            tree: across >> self.height(layer),
            layer,
            key_pair: 0,
            index: low_bits(across, self.height(layer)) as u32,
        }
    }
}

/// A message's digest for one leaf, with the randomizer that went into it.
#[doc(hidden)]
#[derive(Clone)]
pub struct Digest {
    pub(crate) index: u64,
    pub(crate) randomizer: [u8; MAX_N],
    pub(crate) bytes: [u8; MAX_N],
    /// The steps that a verifier walks, and then which try this was. Less is better.
    pub rank: (u32, u64),
}

impl Digest {
    /// The best of `tries`. `attempt` fills in the randomizer and the digest of one.
    pub(crate) fn search(
        shape: &Shape,
        ots: Winternitz,
        index: u64,
        tries: Range<u64>,
        mut attempt: impl FnMut(u64, &mut [u8], &mut [u8]) -> Result,
    ) -> Result<Self> {
        Error::Spent.unless(index < shape.signatures())?;
        let (n, mut best) = (shape.n(), None::<Self>);
        let (mut randomizer, mut bytes) = ([0; MAX_N], [0; MAX_N]);
        for number in tries {
            attempt(number, &mut randomizer[..n], &mut bytes[..n])?;
            let steps = ots
                .digits(&bytes[..n])
                .map(|digit| u32::from(ots.last() - digit));
            let rank = (steps.sum(), number);
            if best.as_ref().is_none_or(|best| rank < best.rank) {
                best = Some(Self {
                    index,
                    randomizer,
                    bytes,
                    rank,
                });
            }
        }
        best.ok_or(Error::Parameters)
    }
}

/// What a verifier checks a signature against.
#[doc(hidden)]
pub enum Signed<'a> {
    /// A message.
    Message(&'a mut dyn Message),
    /// The digest that the signer has just made, so that the message is not read again.
    Digest(&'a Digest),
}

impl Signed<'_> {
    /// Writes the digest under a signature's `randomizer`. `hash` does that for a message.
    #[inline]
    pub(crate) fn digest(
        self,
        randomizer: &[u8],
        out: &mut [u8],
        hash: impl FnOnce(&mut dyn Message, &mut [u8]) -> Result,
    ) -> Result {
        match self {
            Self::Message(message) => hash(message, out),
            Self::Digest(digest) => {
                out.copy_from_slice(&digest.bytes[..out.len()]);
                Error::InvalidSignature.unless(digest.randomizer.starts_with(randomizer))
            }
        }
    }
}

/// A private key of LMS, HSS, XMSS or XMSS^MT, with its engines.
///
/// Signing leaves traces of secrets on the stack, which only the caller knows the size of: clear
/// it afterwards.
pub trait StatefulKey: sealed::Sealed {
    /// The type of its engines.
    type Engine<'e>: Engine + ?Sized;

    /// The sizes of its trees.
    fn shape(&self) -> Shape;

    /// Signs `message`, which is read once. `grower` is [`Treehash`](crate::Treehash), which
    /// computes every tree anew; [`Bds::sign`](crate::Bds::sign) does not have to.
    ///
    /// A damaged key is only noticed at the end, so do not use the signature after an error.
    fn sign(
        &self,
        grower: &impl for<'e> Grower<Self::Engine<'e>>,
        reservation: Reservation,
        message: &mut dyn Message,
        sink: &mut dyn Sink,
        scratch: Scratch,
    ) -> Result {
        let digest = self.digest(&reservation, 0..1, message)?;
        self.sign_digest(grower, reservation, &digest, sink, scratch)
    }

    /// The root of the top tree.
    #[doc(hidden)]
    fn root(&self) -> &[u8];

    /// Lends the engine and the seed of one tree.
    #[doc(hidden)]
    fn with_tree<R>(
        &self,
        layer: u32,
        tree: u64,
        work: impl FnOnce(&Self::Engine<'_>, &Forest) -> Result<R>,
    ) -> Result<R>;

    /// Of the randomizers numbered `tries`, the one that verifies fastest (Wagner et al., section
    /// 5.1). Number 0 is the usual one. Each try reads the message.
    #[doc(hidden)]
    fn digest(
        &self,
        reservation: &Reservation,
        tries: Range<u64>,
        message: &mut dyn Message,
    ) -> Result<Digest>;

    /// The rest of signing.
    #[doc(hidden)]
    fn sign_digest(
        &self,
        grower: &impl for<'e> Grower<Self::Engine<'e>>,
        reservation: Reservation,
        digest: &Digest,
        sink: &mut dyn Sink,
        scratch: Scratch,
    ) -> Result;

    /// Checks a new signature without reading its message again.
    #[doc(hidden)]
    fn verify_digest(&self, digest: &Digest, signature: &[u8], scratch: Scratch) -> Result;
}

pub(crate) mod sealed {
    pub trait Sealed {}
}
