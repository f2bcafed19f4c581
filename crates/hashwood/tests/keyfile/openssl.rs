//! Keys and signatures cross to and from a live OpenSSL.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use hashwood::keyfile::{self, Error, Format, Hints, KeyFile};
use hashwood::{Algorithm, Options, PreHash, Signature, SigningKey, VerifyingKey};
use hashwood_testkit::{Rng, peer};
use tempfile::TempDir;

use crate::samples::*;
use crate::wrong_kind::assert_named;

struct OpenSsl {
    program: PathBuf,
    folder: TempDir,
}

impl OpenSsl {
    fn find() -> Option<Self> {
        let program = peer("HASHWOOD_OPENSSL")?;
        let folder = TempDir::new().unwrap();
        Some(Self { program, folder })
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), contents).unwrap();
    }

    fn attempt(&self, arguments: &str) -> Output {
        Command::new(&self.program)
            .args(arguments.split_whitespace())
            .current_dir(&self.folder)
            .output()
            .unwrap()
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> Vec<u8> {
        let output = self.attempt(arguments);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "openssl {arguments}: {errors}");
        output.stdout
    }
}

fn twelve_sets() -> impl Iterator<Item = Algorithm> {
    Algorithm::all().take(12)
}

#[test]
fn keys_cross_both_ways() {
    let Some(openssl) = OpenSsl::find() else {
        return;
    };
    for algorithm in twelve_sets() {
        let theirs = openssl.run(&format!("genpkey -algorithm {algorithm} -text"));
        let key = SigningKey::from_pem(&theirs).unwrap();
        assert_eq!(key.algorithm(), algorithm);
        key.validate().unwrap();
        openssl.write("theirs", theirs);

        for format in [Format::Pem, Format::Der] {
            let private = keyfile::encode_private(&key, format, None).unwrap();
            let public = keyfile::encode_public(&key.verifying_key(), format).unwrap();
            let convert = |input| openssl.run(&format!("pkey {input} -outform {format}"));
            assert_eq!(convert("-in theirs"), *private);
            assert_eq!(convert("-in theirs -pubout"), public);
            openssl.write("private", &private);
            openssl.write("public", &public);
            assert_eq!(convert("-in private"), *private);
            assert_eq!(convert("-in public -pubin"), public);
        }

        let encrypted = openssl.run("pkey -in theirs -aes256 -passout pass:theirs");
        let opened = SigningKey::from_encrypted_pem(encrypted, "theirs");
        assert_eq!(opened.unwrap(), key);
        openssl.write("ours", key.to_encrypted_pem("ours").unwrap());
        let opened = openssl.run("pkey -in ours -passin pass:ours");
        assert_eq!(opened, key.to_pem().unwrap().as_bytes());
    }
}

/// Signs with and without a context and a pre-hash, whose last OID arc is given.
fn signatures_cross(algorithm: Algorithm, pre_hash: &str, arc: u8) {
    let Some(openssl) = OpenSsl::find() else {
        return;
    };
    let key = SigningKey::generate(algorithm).unwrap();
    let public = key.verifying_key();
    openssl.write("key", key.to_pem().unwrap());
    openssl.write("pub", public.to_pem().unwrap());
    let mut rng = Rng::new(arc.into());
    let (message, context) = (rng.bytes(1000), rng.bytes(255));
    openssl.write("message", &message);

    // OpenSSL has no pre-hash mode, so it is given M' (FIPS 205, Algorithm 23) to sign as it is.
    let length = match pre_hash {
        "shake128" => "-xoflen 32",
        "shake256" => "-xoflen 64",
        _ => "",
    };
    let digest = openssl.run(&format!("dgst -{pre_hash} {length} -binary message"));
    let oid = oid(&format!("2.16.840.1.101.3.4.2.{arc}"));
    openssl.write("encoded", [&[1, 255], &context[..], &oid, &digest].concat());

    let with_context = Options::new().context(&context[..]);
    let pre_hash: PreHash = pre_hash.parse().unwrap();
    let context = hex::encode(&context);
    for (options, input) in [
        (Options::new(), "-in message".into()),
        (
            with_context.clone(),
            format!("-in message -pkeyopt hexcontext-string:{context}"),
        ),
        (
            with_context.pre_hash(pre_hash),
            "-in encoded -pkeyopt message-encoding:0".into(),
        ),
    ] {
        let sign = format!("pkeyutl -sign -inkey key -rawin {input} -pkeyopt deterministic:1");
        let theirs = keyfile::signature(&openssl.run(&sign), algorithm).unwrap();
        public.verify_with(&message, &theirs, &options).unwrap();
        assert!(public.verify_with(b"other", &theirs, &options).is_err());
        let ours = key.sign_with(&message, &options.clone().deterministic(true));
        assert!(ours.unwrap().as_bytes() == theirs.as_bytes(), "{input}");

        let verify = format!("pkeyutl -verify -pubin -inkey pub -rawin {input} -sigfile sig");
        let hedged = key.sign_with(&message, &options).unwrap();
        let mut hedged = hedged.as_bytes().to_vec();
        assert!(hedged != theirs.as_bytes());
        openssl.write("sig", &hedged);
        openssl.run(&verify);
        hedged[100] ^= 1;
        openssl.write("sig", &hedged);
        assert!(!openssl.attempt(&verify).status.success());
    }
}

macro_rules! signatures_cross {
    ($($test:ident: $algorithm:ident, $pre_hash:literal, $arc:literal;)*) => {$(
        #[test]
        fn $test() {
            signatures_cross(Algorithm::$algorithm, $pre_hash, $arc);
        }
    )*};
}

signatures_cross! {
    signatures_cross_sha2_128s: SLH_DSA_SHA2_128S, "sha256", 1;
    signatures_cross_sha2_128f: SLH_DSA_SHA2_128F, "sha512-256", 6;
    signatures_cross_sha2_192s: SLH_DSA_SHA2_192S, "sha384", 2;
    signatures_cross_sha2_192f: SLH_DSA_SHA2_192F, "sha512", 3;
    signatures_cross_sha2_256s: SLH_DSA_SHA2_256S, "sha512", 3;
    signatures_cross_sha2_256f: SLH_DSA_SHA2_256F, "shake256", 12;
    signatures_cross_shake_128s: SLH_DSA_SHAKE_128S, "shake128", 11;
    signatures_cross_shake_128f: SLH_DSA_SHAKE_128F, "sha3-256", 8;
    signatures_cross_shake_192s: SLH_DSA_SHAKE_192S, "sha3-384", 9;
    signatures_cross_shake_192f: SLH_DSA_SHAKE_192F, "shake256", 12;
    signatures_cross_shake_256s: SLH_DSA_SHAKE_256S, "shake256", 12;
    signatures_cross_shake_256f: SLH_DSA_SHAKE_256F, "sha3-512", 10;
}

#[test]
fn hedged_signatures_and_certificates_come_across() {
    let Some(openssl) = OpenSsl::find() else {
        return;
    };
    let key = key(1);
    openssl.write("key", key.to_pem().unwrap());
    openssl.write("config", "");
    openssl.write("message", "release");
    openssl.run("req -config config -x509 -key key -subj /O=Example/CN=Releases -out cert");
    let signature = openssl.run("pkeyutl -sign -inkey key -rawin -in message");
    let signature = Signature::from_bytes(signature);
    for output in ["-text", "-outform DER", "-addtrust codeSigning", "-pubkey"] {
        let file = openssl.run(&format!("x509 -in cert {output}"));
        let public = VerifyingKey::from_pem(&file).unwrap();
        public.verify(b"release", &signature).unwrap();
        let file = parse(file).unwrap();
        let subject = file.certificate().unwrap().subject();
        assert_eq!(subject, "CN=Releases,O=Example");
    }
}

#[test]
fn encryption_schemes_cross() {
    let Some(openssl) = OpenSsl::find() else {
        return;
    };
    let key = key(1);
    openssl.write("key", key.to_pem().unwrap());
    let encrypt = |how| openssl.run(&format!("pkcs8 -topk8 -in key -passout pass:pä55 {how}"));
    let open = |file: &[u8], passphrase: &str| {
        KeyFile::parse(file, &Hints::new().passphrase(passphrase.as_bytes()))
    };
    for how in [
        "-outform DER",
        "-v2 aes-128-cbc -v2prf hmacWithSHA1",
        "-v2 aes-192-cbc -v2prf hmacWithSHA224",
        "-v2 aes-256-cbc -v2prf hmacWithSHA384",
        "-v2 aes-256-cbc -v2prf hmacWithSHA512 -saltlen 64",
        "-v2 aes-256-cbc -v2prf hmacWithSHA512-224",
        "-v2 aes-256-cbc -v2prf hmacWithSHA512-256 -iter 1",
        "-v2 des3",
        "-scrypt",
        "-scrypt -scrypt_N 256 -scrypt_r 3 -scrypt_p 5 -v2 aes-128-cbc",
    ] {
        println!("{how}");
        let file = encrypt(how);
        assert!(matches!(parse(&file), Err(Error::PassphraseNeeded)));
        assert!(matches!(open(&file, "pa55"), Err(Error::WrongPassphrase)));
        assert_eq!(open(&file, "pä55").unwrap().signing_key().unwrap(), key);
    }
    assert_says(parse(encrypt("-v1 PBE-SHA1-3DES")), "other than PBES2");
    assert_says(parse(encrypt("-v2 camellia-256-cbc")), "unusual cipher");

    let der = keyfile::encode_private(&key, Format::Der, Some("pä55".as_bytes())).unwrap();
    openssl.write("ours", der);
    let opened = openssl.run("pkey -in ours -passin pass:pä55");
    assert_eq!(opened, key.to_pem().unwrap().as_bytes());
    let wrong = openssl.attempt("pkey -in ours -passin pass:pa55");
    assert!(!wrong.status.success());
}

#[test]
fn other_files_of_openssl_are_named() {
    let Some(openssl) = OpenSsl::find() else {
        return;
    };
    let both = |command: &str, what: &str, is_key| {
        for format in ["PEM", "DER"] {
            let file = openssl.run(&format!("{command} -outform {format}"));
            assert_named(&file, what, is_key);
        }
    };
    for (name, more) in [
        ("RSA", "-pkeyopt bits:1024"),
        ("EC", "-pkeyopt group:P-256"),
        ("Ed25519", ""),
        ("Ed448", ""),
        ("X25519", ""),
        ("ML-DSA-44", ""),
        ("ML-KEM-768", ""),
    ] {
        openssl.run(&format!("genpkey -algorithm {name} {more} -out {name}"));
        let family = name.rsplit_once('-').map_or(name, |(family, _)| family);
        let private = format!("an {family} private key");
        both(&format!("pkcs8 -topk8 -nocrypt -in {name}"), &private, true);
        let public = format!("an {family} public key");
        both(&format!("pkey -pubout -in {name}"), &public, true);
    }
    both("rsa -in RSA -traditional", "an RSA private key", true);
    both("rsa -in RSA -RSAPublicKey_out", "an RSA public key", true);
    both("ec -in EC", "an EC private key", true);

    openssl.write("config", "");
    openssl.write("key", key(1).to_pem().unwrap());
    let request = "req -config config -subj /CN=a -new";
    let what = "a certificate signing request";
    both(&format!("{request} -key key"), what, false);
    let certify = format!("{request} -x509 -key EC");
    both(&certify, "an EC certificate", true);
    openssl.write("cert", openssl.run(&certify));
    let sign = "cms -sign -in cert -signer cert -inkey EC";
    both(sign, "a CMS message", false);
    both(&format!("{sign} -stream"), "a CMS message", false);

    let store = openssl.run("pkcs12 -export -in cert -inkey EC -passout pass:x");
    assert_named(&store, "a PKCS#12 key store", true);
    let signature = openssl.run("dgst -sha256 -sign EC cert");
    assert_named(&signature, "an ECDSA signature", false);
    let dump = openssl.run("pkey -in key -text -noout");
    assert_named(&dump, "OpenSSL's description of a private key", true);
}
