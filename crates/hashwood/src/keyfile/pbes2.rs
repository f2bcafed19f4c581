//! Encrypted PKCS#8 (RFC 5958) with PBES2 (RFC 8018) and scrypt (RFC 7914).
//!
//! This joins the ciphers and key derivations itself, because the `pkcs5` crate (0.8) panics on
//! some parameters that a file can hold, and does not wipe the key that it derives.

use aes::{Aes128, Aes192, Aes256};
use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockCipherDecrypt, BlockModeDecrypt, BlockModeEncrypt, KeyInit, KeyIvInit};
use der::asn1::{AnyRef, Null, ObjectIdentifier, OctetStringRef, UintRef};
use der::{Decode, Encode, Sequence};
use pbkdf2::pbkdf2_hmac;
use sha2::{Sha224, Sha256, Sha384, Sha512, Sha512_224, Sha512_256};
use spki::AlgorithmIdentifierRef;
use zeroize::Zeroizing;

use super::{Error, Secret};
use crate::memory::with_clean_stack;

const ROUNDS: u32 = 600_000;
const MAX_ROUNDS: u64 = 10_000_000;
const MAX_SCRYPT_MIB: u64 = 256;
/// Of N × r × p, to which scrypt's time is proportional.
const MAX_SCRYPT_WORK: u64 = 1 << 23;
/// Of r × p. scrypt hashes the salt four times for each, whatever N is.
const MAX_SCRYPT_BLOCKS: u64 = 4096;
const MAX_SALT_LEN: usize = 1024;

const fn oid(dotted: &str) -> ObjectIdentifier {
    ObjectIdentifier::new_unwrap(dotted)
}

const PBES2: ObjectIdentifier = oid("1.2.840.113549.1.5.13");
const PBKDF2: ObjectIdentifier = oid("1.2.840.113549.1.5.12");
const SCRYPT: ObjectIdentifier = oid("1.3.6.1.4.1.11591.4.11");
const HMAC_SHA1: ObjectIdentifier = oid("1.2.840.113549.2.7");
const HMAC_SHA256: ObjectIdentifier = oid("1.2.840.113549.2.9");
const AES_256_CBC: ObjectIdentifier = oid("2.16.840.1.101.3.4.1.42");

/// PBKDF2 with one PRF: passphrase, salt, rounds, output.
type Pbkdf2 = fn(&[u8], &[u8], u32, &mut [u8]);

const PRFS: [(ObjectIdentifier, Pbkdf2); 7] = [
    (HMAC_SHA1, pbkdf2_hmac::<sha1::Sha1>),
    (oid("1.2.840.113549.2.8"), pbkdf2_hmac::<Sha224>),
    (HMAC_SHA256, pbkdf2_hmac::<Sha256>),
    (oid("1.2.840.113549.2.10"), pbkdf2_hmac::<Sha384>),
    (oid("1.2.840.113549.2.11"), pbkdf2_hmac::<Sha512>),
    (oid("1.2.840.113549.2.12"), pbkdf2_hmac::<Sha512_224>),
    (oid("1.2.840.113549.2.13"), pbkdf2_hmac::<Sha512_256>),
];

/// Decrypts in place with a key and an IV, and returns the length without the padding.
type Decrypt = fn(&[u8], &[u8], &mut [u8]) -> Option<usize>;

#[derive(Clone, Copy)]
struct Cipher {
    key_len: usize,
    block_len: usize,
    decrypt: Decrypt,
}

impl Cipher {
    fn find(id: ObjectIdentifier) -> Option<Self> {
        let ciphers = [
            (oid("2.16.840.1.101.3.4.1.2"), Self::cbc::<Aes128>()),
            (oid("2.16.840.1.101.3.4.1.22"), Self::cbc::<Aes192>()),
            (AES_256_CBC, Self::cbc::<Aes256>()),
            (oid("1.2.840.113549.3.7"), Self::cbc::<des::TdesEde3>()),
        ];
        lookup(&ciphers, id)
    }

    fn cbc<C: BlockCipherDecrypt + KeyInit>() -> Self {
        Self {
            key_len: C::key_size(),
            block_len: C::block_size(),
            decrypt: |key, iv, data| {
                let mode = cbc::Decryptor::<C>::new_from_slices(key, iv).ok()?;
                Some(mode.decrypt_padded::<Pkcs7>(data).ok()?.len())
            },
        }
    }
}

fn lookup<T: Copy>(table: &[(ObjectIdentifier, T)], id: ObjectIdentifier) -> Option<T> {
    table.iter().find(|row| row.0 == id).map(|row| row.1)
}

#[derive(Sequence)]
struct EncryptedPrivateKeyInfo<'a> {
    algorithm: AlgorithmIdentifierRef<'a>,
    data: &'a OctetStringRef,
}

#[derive(Sequence)]
struct Pbes2Params<'a> {
    kdf: AlgorithmIdentifierRef<'a>,
    cipher: AlgorithmIdentifierRef<'a>,
}

#[derive(Sequence)]
struct Pbkdf2Params<'a> {
    salt: &'a OctetStringRef,
    rounds: UintRef<'a>,
    key_len: Option<u16>,
    prf: Option<AlgorithmIdentifierRef<'a>>,
}

#[derive(Sequence)]
struct ScryptParams<'a> {
    salt: &'a OctetStringRef,
    n: UintRef<'a>,
    r: UintRef<'a>,
    p: UintRef<'a>,
    key_len: Option<u16>,
}

enum Kdf {
    Pbkdf2(Pbkdf2, u32),
    Scrypt(scrypt::Params),
}

/// An encrypted key whose parameters are supported and within the limits.
pub(super) struct EncryptedKey<'a> {
    kdf: Kdf,
    salt: &'a [u8],
    cipher: Cipher,
    iv: &'a [u8],
    data: &'a [u8],
}

impl<'a> EncryptedKey<'a> {
    pub fn decode(der: &'a [u8]) -> Result<Self, Error> {
        let info = EncryptedPrivateKeyInfo::from_der(der).map_err(|_| damaged())?;
        if info.algorithm.oid != PBES2 {
            return Err(unsupported("a scheme other than PBES2", info.algorithm.oid));
        }
        let Pbes2Params { kdf, cipher: mode } = parameters(info.algorithm)?;
        let (kdf, salt, key_len) = match kdf.oid {
            PBKDF2 => {
                let params: Pbkdf2Params<'_> = parameters(kdf)?;
                (params.check()?, params.salt, params.key_len)
            }
            SCRYPT => {
                let params: ScryptParams<'_> = parameters(kdf)?;
                (params.check()?, params.salt, params.key_len)
            }
            other => return Err(unsupported("an unusual key derivation", other)),
        };
        let cipher =
            Cipher::find(mode.oid).ok_or_else(|| unsupported("an unusual cipher", mode.oid))?;
        let iv = parameters::<&OctetStringRef>(mode)?.as_bytes();
        let (salt, data) = (salt.as_bytes(), info.data.as_bytes());
        if salt.len() > MAX_SALT_LEN {
            return Err(too_costly(format!("{MAX_SALT_LEN} bytes of salt")));
        }
        if key_len.is_some_and(|len| usize::from(len) != cipher.key_len)
            || iv.len() != cipher.block_len
            || data.is_empty()
            || data.len() % cipher.block_len != 0
        {
            return Err(damaged());
        }
        Ok(Self {
            kdf,
            salt,
            cipher,
            iv,
            data,
        })
    }

    /// The bytes inside. One wrong passphrase in 256 gives valid padding, so check what they are.
    pub fn decrypt(&self, passphrase: &[u8]) -> Result<Secret, Error> {
        // The key derivation and the cipher's key schedule leave copies of the key behind.
        with_clean_stack(|| self.derive_and_decrypt(passphrase))
    }

    fn derive_and_decrypt(&self, passphrase: &[u8]) -> Result<Secret, Error> {
        let mut key = Zeroizing::new(vec![0; self.cipher.key_len]);
        match &self.kdf {
            Kdf::Pbkdf2(derive, rounds) => derive(passphrase, self.salt, *rounds, &mut key),
            Kdf::Scrypt(params) => {
                scrypt::scrypt(passphrase, self.salt, params, &mut key).map_err(|_| damaged())?;
            }
        }
        let mut der = Zeroizing::new(self.data.to_vec());
        let len = (self.cipher.decrypt)(&key, self.iv, &mut der).ok_or(Error::WrongPassphrase)?;
        der.truncate(len);
        Ok(der)
    }
}

impl Pbkdf2Params<'_> {
    fn check(&self) -> Result<Kdf, Error> {
        let prf = self.prf.map_or(HMAC_SHA1, |prf| prf.oid);
        let derive =
            lookup(&PRFS, prf).ok_or_else(|| unsupported("an unusual PBKDF2 hash", prf))?;
        match saturate(self.rounds) {
            0 => Err(damaged()),
            rounds @ 1..=MAX_ROUNDS => Ok(Kdf::Pbkdf2(derive, rounds as u32)),
            _ => Err(too_costly(format!("{MAX_ROUNDS} PBKDF2 rounds"))),
        }
    }
}

impl ScryptParams<'_> {
    fn check(&self) -> Result<Kdf, Error> {
        let [n, r, p] = [self.n, self.r, self.p].map(saturate);
        let blocks = r.saturating_mul(p);
        if n.saturating_mul(r) > (MAX_SCRYPT_MIB << 20) / 128 {
            return Err(too_costly(format!("{MAX_SCRYPT_MIB} MiB for scrypt")));
        }
        if blocks > MAX_SCRYPT_BLOCKS || blocks.saturating_mul(n) > MAX_SCRYPT_WORK {
            return Err(too_costly(format!(
                "{MAX_SCRYPT_BLOCKS} for scrypt's r × p, or {MAX_SCRYPT_WORK} for its N × r × p"
            )));
        }
        if n < 2 || !n.is_power_of_two() || blocks == 0 {
            return Err(damaged());
        }
        let params = scrypt::Params::new(n.ilog2() as u8, r as u32, p as u32);
        params.map(Kdf::Scrypt).map_err(|_| damaged())
    }
}

/// A number too large for `u64` is past every limit, not malformed.
fn saturate(number: UintRef<'_>) -> u64 {
    let digits = number.as_bytes().iter();
    digits.fold(0, |sum: u64, &digit| {
        sum.saturating_mul(256).saturating_add(digit.into())
    })
}

fn parameters<'a, T>(identifier: AlgorithmIdentifierRef<'a>) -> Result<T, Error>
where
    T: der::Choice<'a> + der::DecodeValue<'a>,
{
    let value = identifier.parameters.ok_or_else(damaged)?;
    value.decode_as().map_err(|_| damaged())
}

fn damaged() -> Error {
    Error::malformed("the encrypted key is damaged: its encryption parameters are not valid")
}

fn unsupported(what: &str, id: ObjectIdentifier) -> Error {
    Error::UnsupportedEncryption {
        scheme: format!("{what} (OID {id})"),
    }
}

fn too_costly(limit: String) -> Error {
    Error::TooCostly { limit }
}

/// Encrypts a key with PBKDF2-HMAC-SHA-256 and AES-256-CBC, which every reader knows.
pub(super) fn encrypt(der: &[u8], passphrase: &[u8]) -> Result<Vec<u8>, Error> {
    with_clean_stack(|| derive_and_encrypt(der, passphrase))
}

fn derive_and_encrypt(der: &[u8], passphrase: &[u8]) -> Result<Vec<u8>, Error> {
    if passphrase.is_empty() {
        return Err(Error::EmptyPassphrase);
    }
    let (mut salt, mut iv) = ([0; 16], [0; 16]);
    getrandom::fill(&mut salt)
        .and_then(|()| getrandom::fill(&mut iv))
        .map_err(|error| Error::cannot_encode(format!("no random numbers: {error}")))?;
    let mut key = Zeroizing::new([0; 32]);
    pbkdf2_hmac::<Sha256>(passphrase, &salt, ROUNDS, &mut key[..]);

    let mut buffer = Zeroizing::new(vec![0; der.len() + iv.len()]);
    buffer[..der.len()].copy_from_slice(der);
    let data = cbc::Encryptor::<Aes256>::new((&*key).into(), (&iv).into())
        .encrypt_padded::<Pkcs7>(&mut buffer, der.len())
        .map_err(|_| Error::cannot_encode("there is no room for the padding"))?;
    wrap(&salt, &iv, data).map_err(Error::cannot_encode)
}

fn wrap(salt: &[u8], iv: &[u8], data: &[u8]) -> der::Result<Vec<u8>> {
    let identifier = |oid, parameters| AlgorithmIdentifierRef {
        oid,
        parameters: Some(parameters),
    };
    let rounds = ROUNDS.to_be_bytes();
    let kdf = Pbkdf2Params {
        salt: OctetStringRef::new(salt)?,
        rounds: UintRef::new(&rounds)?,
        key_len: None,
        prf: Some(identifier(HMAC_SHA256, Null.into())),
    }
    .to_der()?;
    let scheme = Pbes2Params {
        kdf: identifier(PBKDF2, AnyRef::from_der(&kdf)?),
        cipher: identifier(AES_256_CBC, OctetStringRef::new(iv)?.into()),
    }
    .to_der()?;
    EncryptedPrivateKeyInfo {
        algorithm: identifier(PBES2, AnyRef::from_der(&scheme)?),
        data: OctetStringRef::new(data)?,
    }
    .to_der()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs::File;
    use std::hint::black_box;
    use std::os::unix::fs::FileExt;

    use super::*;

    /// The stack that `work` used, as it left it.
    fn stack_after(work: &mut dyn FnMut()) -> Vec<u8> {
        /// Keeps the frames of `work` below those that read them.
        #[inline(never)]
        fn lower(work: &mut dyn FnMut()) -> usize {
            let gap = [0u8; 16 << 10];
            black_box(&gap);
            work();
            black_box(&gap).as_ptr().addr()
        }
        let mut stack = vec![0; 512 << 10];
        let start = lower(work) - stack.len();
        let memory = File::open("/proc/self/mem").unwrap();
        memory.read_exact_at(&mut stack, start as u64).unwrap();
        stack
    }

    #[test]
    fn the_derived_key_does_not_stay_on_the_stack() {
        let mut der = Vec::new();
        let encrypting = stack_after(&mut || der = encrypt(b"key", b"secret").unwrap());
        let mut file = EncryptedKey::decode(&der).unwrap();
        file.kdf = Kdf::Pbkdf2(pbkdf2_hmac::<Sha256>, 1);
        let decrypting = stack_after(&mut || drop(file.decrypt(b"secret")));
        let unwiped = stack_after(&mut || drop(file.derive_and_decrypt(b"secret")));

        let holds_key = |stack: &[u8], rounds| {
            let mut key = [0; 32];
            pbkdf2_hmac::<Sha256>(b"secret", file.salt, rounds, &mut key);
            stack
                .windows(16)
                .any(|found| key.chunks(16).any(|half| half == found))
        };
        assert!(!holds_key(&encrypting, ROUNDS));
        assert!(!holds_key(&decrypting, 1));
        // An optimised build may leave nothing to find.
        assert!(holds_key(&unwiped, 1) || !cfg!(debug_assertions));
    }
}
