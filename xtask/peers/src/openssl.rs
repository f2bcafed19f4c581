//! OpenSSL through libcrypto's EVP interface.
//!
//! As in `openssl speed`, the algorithm is fetched and each context set up once, outside the timing.
#![expect(unsafe_code, reason = "calls into C")]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use anyhow::{Result, ensure};
use hashwood::SigningKey;

use crate::contender::{Contender, Key, Peer};

pub const OPENSSL: Peer = Peer {
    name: "openssl",
    open,
    shares_key: true,
};

/// Any of OpenSSL's opaque objects.
type Object = *mut c_void;

// From <openssl/evp.h> and <openssl/crypto.h>.
unsafe extern "C" {
    safe fn OpenSSL_version(kind: c_int) -> *const c_char;
    fn EVP_PKEY_new_raw_private_key_ex(
        library: Object,
        name: *const c_char,
        query: *const c_char,
        key: *const u8,
        len: usize,
    ) -> Object;
    fn EVP_PKEY_free(key: Object);
    fn EVP_PKEY_CTX_new_from_name(
        library: Object,
        name: *const c_char,
        query: *const c_char,
    ) -> Object;
    fn EVP_PKEY_CTX_new_from_pkey(library: Object, key: Object, query: *const c_char) -> Object;
    fn EVP_SIGNATURE_fetch(library: Object, name: *const c_char, query: *const c_char) -> Object;
    fn EVP_PKEY_keygen_init(context: Object) -> c_int;
    fn EVP_PKEY_keygen(context: Object, key: *mut Object) -> c_int;
    fn EVP_PKEY_sign_message_init(context: Object, algorithm: Object, params: Object) -> c_int;
    fn EVP_PKEY_sign(
        context: Object,
        signature: *mut u8,
        len: *mut usize,
        message: *const u8,
        message_len: usize,
    ) -> c_int;
    fn EVP_PKEY_verify_message_init(context: Object, algorithm: Object, params: Object) -> c_int;
    fn EVP_PKEY_verify(
        context: Object,
        signature: *const u8,
        len: usize,
        message: *const u8,
        message_len: usize,
    ) -> c_int;
}

/// The name and version of the library in this process.
pub fn version() -> String {
    // SAFETY: it returns a static C string.
    unsafe { CStr::from_ptr(OpenSSL_version(0)) }
        .to_string_lossy()
        .into_owned()
}

/// Three initialised contexts, which live until the process ends.
struct OpenSsl {
    keygen: Object,
    sign: Object,
    verify: Object,
    signature_len: usize,
}

fn open(key: &Key) -> Result<Box<dyn Contender>> {
    let algorithm = key.algorithm;
    let key = SigningKey::from_seed(algorithm, &key.seed)?;
    let (name, bytes) = (CString::new(algorithm.to_string())?, key.to_bytes());
    // SAFETY: `name` and `bytes` outlive the calls, which copy them. Null stands for the default
    // library, query and parameters, and every object is checked for null before it is used.
    unsafe {
        let scheme = EVP_SIGNATURE_fetch(null_mut(), name.as_ptr(), null());
        let key = EVP_PKEY_new_raw_private_key_ex(
            null_mut(),
            name.as_ptr(),
            null(),
            bytes.as_ptr(),
            bytes.len(),
        );
        ensure!(
            !scheme.is_null() && !key.is_null(),
            "OpenSSL has no {algorithm}"
        );
        let keygen = EVP_PKEY_CTX_new_from_name(null_mut(), name.as_ptr(), null());
        let sign = EVP_PKEY_CTX_new_from_pkey(null_mut(), key, null());
        let verify = EVP_PKEY_CTX_new_from_pkey(null_mut(), key, null());
        ensure!(
            ![keygen, sign, verify].contains(&null_mut())
                && EVP_PKEY_keygen_init(keygen) == 1
                && EVP_PKEY_sign_message_init(sign, scheme, null_mut()) == 1
                && EVP_PKEY_verify_message_init(verify, scheme, null_mut()) == 1,
            "OpenSSL cannot set up {algorithm}"
        );
        Ok(Box::new(OpenSsl {
            keygen,
            sign,
            verify,
            signature_len: algorithm.signature_len(),
        }))
    }
}

impl Contender for OpenSsl {
    fn keygen(&self) {
        let mut key = null_mut();
        // SAFETY: the context is live, and the key that it makes is freed once.
        unsafe {
            assert_eq!(
                EVP_PKEY_keygen(self.keygen, &mut key),
                1,
                "OpenSSL's keygen"
            );
            EVP_PKEY_free(key);
        }
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        let mut signature = vec![0; self.signature_len];
        let mut len = signature.len();
        // SAFETY: the context is live, and each buffer has the length passed with it.
        let status = unsafe {
            EVP_PKEY_sign(
                self.sign,
                signature.as_mut_ptr(),
                &mut len,
                message.as_ptr(),
                message.len(),
            )
        };
        assert_eq!((status, len), (1, self.signature_len), "OpenSSL's signing");
        signature
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        // SAFETY: the context is live, and each buffer has the length passed with it.
        unsafe {
            EVP_PKEY_verify(
                self.verify,
                signature.as_ptr(),
                signature.len(),
                message.as_ptr(),
                message.len(),
            ) == 1
        }
    }
}
