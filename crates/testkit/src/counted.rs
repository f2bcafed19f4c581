//! The LMS and XMSS vectors, from their many file formats into one shape.

use std::fs;
use std::path::Path;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::cases::read;
use crate::{Case, read_acvp, read_cases, vectors};

/// One key, and what a file of vectors says about it.
#[derive(Clone, Debug, Default)]
pub struct KeyVector {
    /// The file that it comes from.
    pub file: String,
    /// The name of its algorithm, with all levels.
    pub algorithm: String,
    /// SEED ‖ I, or SK_SEED ‖ SK_PRF ‖ PUB_SEED.
    pub seed: Option<Vec<u8>>,
    /// The raw public key.
    pub public_key: Option<Vec<u8>>,
    /// Signatures, good and bad.
    pub signed: Vec<Signed>,
}

/// One signature of a [`KeyVector`].
#[derive(Clone, Debug)]
pub struct Signed {
    /// Its number. Given only where the key has a seed.
    pub index: u64,
    /// What is signed.
    pub message: Vec<u8>,
    /// The signature, unless the file holds only its digest.
    pub signature: Option<Vec<u8>>,
    /// Whether it must verify.
    pub valid: bool,
    sha256: Vec<u8>,
}

impl Signed {
    fn whole(index: u64, message: Vec<u8>, signature: Vec<u8>) -> Self {
        let digest = Self::digest(index, message, Sha256::digest(&signature).to_vec());
        let signature = Some(signature);
        Self {
            signature,
            ..digest
        }
    }

    fn digest(index: u64, message: Vec<u8>, sha256: Vec<u8>) -> Self {
        let (signature, valid) = (None, true);
        Self {
            index,
            message,
            signature,
            valid,
            sha256,
        }
    }

    /// Whether `signature` is this one.
    pub fn is(&self, signature: &[u8]) -> bool {
        Sha256::digest(signature)[..] == self.sha256
    }
}

type Reader = fn(&Path) -> Vec<KeyVector>;

fn read_all(folder: &Path, files: &[(&str, Reader)]) -> Vec<KeyVector> {
    let mut all = Vec::new();
    for &(file, reader) in files {
        let keys = reader(&folder.join(file)).into_iter();
        all.extend(keys.map(|key| KeyVector {
            file: file.into(),
            ..key
        }));
    }
    all
}

/// Every LMS and HSS vector, or `None` after reporting a skip.
pub fn lms_vectors() -> Option<Vec<KeyVector>> {
    let files: [(_, Reader); _] = [
        ("rfc8554.json", rfc),
        ("rfc9858.json", rfc),
        ("acvp-keyGen.json", acvp),
        ("acvp-sigGen.json", acvp),
        ("acvp-sigVer.json", acvp),
        ("bc-depth_1.txt", bouncy_castle),
        ("bc-expansion.txt", bouncy_castle),
        ("botan-hss_lms_sig.vec", botan_hss),
        ("botan-lms.vec", botan_lms),
    ];
    Some(read_all(&vectors("lms")?, &files))
}

/// Every XMSS and XMSS^MT vector, or `None` after reporting a skip.
pub fn xmss_vectors() -> Option<Vec<KeyVector>> {
    let files: [(_, Reader); _] = [
        ("liboqs", liboqs),
        ("botan-xmss_verify.vec", botan_xmss),
        ("botan-xmss_keygen_reference.vec", botan_xmss),
        ("seeded.json", seeded),
    ];
    Some(read_all(&vectors("xmss")?, &files))
}

fn key(
    algorithm: String,
    seed: Option<Vec<u8>>,
    public_key: Option<Vec<u8>>,
    signed: impl IntoIterator<Item = Signed>,
) -> KeyVector {
    let (file, signed) = (String::new(), signed.into_iter().collect());
    KeyVector {
        file,
        algorithm,
        seed,
        public_key,
        signed,
    }
}

fn json_list(path: &Path) -> Vec<Value> {
    serde_json::from_str(&read(path)).expect("a JSON list")
}

fn json_bytes(value: &Value) -> Option<Vec<u8>> {
    Some(hex::decode(value.as_str()?).expect("hex"))
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |total, &b| 256 * total + u64::from(b))
}

/// The name of these pairs of an LMS and an LM-OTS type code.
fn lms_name(scheme: &str, types: &[(u64, u64)]) -> String {
    let hash = ["SHA256", "SHA256-192", "SHAKE256", "SHAKE256-192"][types[0].0 as usize / 5 - 1];
    let level =
        |(lms, ots): &(u64, u64)| format!("H{}-W{}", 5 * (lms % 5 + 1), 1 << ((ots - 1) % 4));
    let levels: Vec<_> = types.iter().map(level).collect();
    format!("{scheme}-{hash}-{}", levels.join(","))
}

fn type_codes(bytes: &[u8]) -> (u64, u64) {
    (number(&bytes[..4]), number(&bytes[4..8]))
}

fn rfc(path: &Path) -> Vec<KeyVector> {
    let one = |case: &Value| {
        // The RFCs give these in their annotations of the signatures.
        let (algorithm, index) = match case["name"].as_str().and_then(|n| n.rsplit(' ').next()) {
            Some("1") => ("HSS-SHA256-H5-W8,H5-W8", 5 * 32 + 10),
            Some("2") => ("HSS-SHA256-H10-W4,H5-W8", 3 * 32 + 4),
            Some("A.1") => ("HSS-SHA256-192-H5-W8", 5),
            Some("A.2") => ("HSS-SHAKE256-192-H5-W8", 6),
            Some("A.3") => ("HSS-SHAKE256-H5-W8", 7),
            Some("A.4") => ("HSS-SHA256-192-H20-W4", 100),
            other => panic!("unknown case {other:?}"),
        };
        let top = &case["privateLevels"][0];
        let seed = json_bytes(&top["seed"]).zip(json_bytes(&top["i"]));
        let [message, signature] = ["message", "signature"].map(|n| json_bytes(&case[n]).expect(n));
        let seed = seed.map(|(seed, id)| [seed, id].concat());
        let signed = Signed::whole(index, message, signature);
        key(
            algorithm.into(),
            seed,
            json_bytes(&case["publicKey"]),
            [signed],
        )
    };
    json_list(path).iter().map(one).collect()
}

fn acvp(path: &Path) -> Vec<KeyVector> {
    let one = |case: &Case| {
        let public_key = case.bytes("publicKey");
        let seed = case
            .optional_bytes("seed")
            .map(|seed| [seed, case.bytes("i")].concat());
        let signed = case.optional_bytes("signature").map(|signature| Signed {
            valid: case.get("testPassed") != Some("false"),
            ..Signed::whole(0, case.bytes("message"), signature)
        });
        let algorithm = lms_name("LMS", &[type_codes(&public_key)]);
        key(algorithm, seed, Some(public_key), signed)
    };
    read_acvp(path).iter().map(one).collect()
}

/// `Name: value` lines, where names repeat. A key's signatures are every fifth, from 0.
fn bouncy_castle(path: &Path) -> Vec<KeyVector> {
    let one = |block: &str| {
        let values = |name: &'static str| {
            let pairs = block.lines().filter_map(|line| line.split_once(':'));
            pairs
                .filter(move |pair| pair.0 == name)
                .map(|pair| pair.1.trim())
        };
        let numbers = |name| values(name).map(|value| value.parse().expect("a number"));
        let bytes = |name| values(name).map(|value| hex::decode(value).expect("hex"));
        let types: Vec<_> = numbers("LMType").zip(numbers("LMOtsType")).collect();
        let message = bytes("Message").next().expect("a message");
        let signed = (0..)
            .zip(bytes("Signature"))
            .map(|(i, signature)| Signed::whole(5 * i, message.clone(), signature));
        key(
            lms_name("HSS", &types),
            bytes("Rand").next(),
            bytes("HSSPublicKey").next(),
            signed,
        )
    };
    read(path).split("Depth:").skip(1).map(one).collect()
}

fn botan_hss(path: &Path) -> Vec<KeyVector> {
    let one = |case: &Case| {
        let private = case.bytes("PrivateKey");
        let (types, seed) = private[12..].split_at(8 * number(&private[..4]) as usize);
        let types: Vec<_> = types.chunks(8).map(type_codes).collect();
        let signed = Signed::whole(
            number(&private[4..12]),
            case.bytes("Msg"),
            case.bytes("Signature"),
        );
        key(lms_name("HSS", &types), Some(seed.to_vec()), None, [signed])
    };
    read_cases(path).iter().map(one).collect()
}

fn botan_lms(path: &Path) -> Vec<KeyVector> {
    let one = |case: &Case| {
        let public_key = case.bytes("PublicKey");
        let seed = [&case.bytes("Seed"), &public_key[8..24]].concat();
        let q = case.text("q").parse().expect("a number");
        let signed = Signed::digest(q, case.bytes("Msg"), case.bytes("HashSig"));
        let algorithm = lms_name("LMS", &[type_codes(&public_key)]);
        key(algorithm, Some(seed), Some(public_key), [signed])
    };
    read_cases(path).iter().map(one).collect()
}

fn liboqs(folder: &Path) -> Vec<KeyVector> {
    let entries = fs::read_dir(folder).expect("a folder");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("a file").path()).collect();
    paths.sort();
    let one = |path: &Path| {
        let name = path.file_stem().expect("a name").to_string_lossy();
        let (scheme, set) = name.split_once('-').expect("a scheme and a set");
        let cases = read_cases(path);
        let (public_key, private) = (cases[0].bytes("pk"), cases[0].bytes("sk"));
        let n = (public_key.len() - 4) / 2;
        // The index before the seeds varies in length; the root and PUB_SEED after them are known.
        let root = private.windows(2 * n).position(|w| w == &public_key[4..]);
        let root = root.expect("the public key in the private key");
        let seed = [&private[root - 2 * n..root], &public_key[4 + n..]].concat();
        let signed = Signed::whole(0, cases[1].bytes("msg"), cases[1].bytes("sm"));
        let algorithm = format!("{scheme}-{}", set.replace('-', "/"));
        key(algorithm, Some(seed), Some(public_key), [signed])
    };
    paths.iter().map(|path| one(path)).collect()
}

fn botan_xmss(path: &Path) -> Vec<KeyVector> {
    let one = |case: &Case| {
        let algorithm = format!("XMSS-{}", case.text("Params").trim_start_matches("XMSS-"));
        let seed = case.get("SecretSeed").map(|_| {
            ["SecretSeed", "SecretPrf", "PublicSeed"]
                .map(|name| case.bytes(name))
                .concat()
        });
        let signed = case
            .optional_bytes("Signature")
            .map(|signature| Signed::whole(0, case.bytes("Msg"), signature));
        key(algorithm, seed, Some(case.bytes("PublicKey")), signed)
    };
    read_cases(path).iter().map(one).collect()
}

fn seeded(path: &Path) -> Vec<KeyVector> {
    let one = |case: &Value| {
        let bytes = |name: &str| json_bytes(&case[name]).expect(name);
        let index = case["index"].as_u64().expect("an index");
        let signed = Signed {
            signature: json_bytes(&case["signature"]),
            ..Signed::digest(index, bytes("message"), bytes("signatureSha256"))
        };
        let seed = ["skSeed", "skPrf", "pubSeed"].map(bytes).concat();
        let algorithm = case["name"].as_str().expect("a name").into();
        key(algorithm, Some(seed), Some(bytes("publicKey")), [signed])
    };
    json_list(path).iter().map(one).collect()
}
