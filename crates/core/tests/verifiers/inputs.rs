//! Keys and messages that are refused before any signature is read.

use hashwood_core::slh::{Bare, PreHash, PreHashed, Pure};

use super::*;

#[test]
fn a_public_key_has_one_length() {
    let slh = slh::Params::new(Family::Sha2, 16, 6, 2, 3, 5, 2).unwrap();
    let xmss = xmss::Params::xmss(1).unwrap();
    let prune = prune_horst::Params::new(8, 20, 2, 1).unwrap();
    let bytes = [0, 0, 0, 1].repeat(300);
    let has = |len: usize, parse: &dyn Fn(&[u8]) -> Option<Error>| {
        let errors = [len - 1, len, len + 1].map(|len| parse(&bytes[..len]));
        assert_eq!(errors, [Some(Error::Length), None, Some(Error::Length)]);
    };
    has(32, &|it| slh::PublicKey::new(&slh, it).err());
    has(68, &|it| xmss::PublicKey::new(xmss, it).err());
    has(128, &|it| prune_horst::PublicKey::new(prune, it).err());
    has(1056, &|it| sphincs256::PublicKey::new(it).err());
    let other_oid = xmss::PublicKey::new(xmss, &[0; 68]);
    assert_eq!(other_oid.err(), Some(Error::Parameters));
}

#[test]
fn a_message_has_the_form_of_its_scheme() {
    let params = slh::Params::new(Family::Sha2, 16, 6, 2, 3, 5, 2).unwrap();
    let key = slh::PublicKey::new(&params, &[0; 32]).unwrap();
    let engine = Scalar(Sha2Suite::category_1(Portable, key.seed()).unwrap());
    let bare = with_scratch(params.verify_scratch(1), 1, |scratch| {
        key.verify(&engine, &mut Bare(&b"m"[..]), &mut &[][..], scratch)
    });
    assert_eq!(bare, Err(Error::Parameters));

    let context = [255, 256].map(|len| Pure::new(&vec![0; len], &b"m"[..]).err());
    assert_eq!(context, [None, Some(Error::ContextTooLong)]);
    let digest = |len| PreHashed::from_digest(b"", PreHash::Sha256, &vec![0; len]).err();
    assert_eq!([31, 32].map(digest), [Some(Error::Length), None]);
}
