//! Certificates, revocation lists and CMS messages that are validly signed, and break one rule.

use std::time::{Duration, SystemTime};

use cms::content_info::ContentInfo;
use cms::signed_data::{SignedData, SignerInfo};
use der::asn1::{Any, BitString, ObjectIdentifier, OctetString};
use der::{Decode, Encode, Tagged};
use hashwood::cert::{Certificate, Error, PublicKey, Revoker, Template, Verifier};
use hashwood::cms::{Message, Trust, Unsigned};
use hashwood::{Algorithm, SigningKey};
use x509_cert::ext::Extension;

const DAY: Duration = Duration::from_secs(86_400);

/// One key stands behind every name.
fn key() -> SigningKey {
    SigningKey::from_seed(Algorithm::SLH_DSA_SHA2_128F, &[1; 48]).unwrap()
}

fn issue(template: Template, issuer: Option<&Certificate>) -> Certificate {
    let (key, now) = (key(), SystemTime::now());
    let (template, public) = (template.validity(now - DAY, now + DAY), key.verifying_key());
    let unsigned = match issuer {
        Some(issuer) => template.issued_by(issuer, &PublicKey::new(&public).unwrap()),
        None => template.self_signed(&public),
    };
    let unsigned = unsigned.unwrap();
    let signature = key.sign(unsigned.message()).unwrap();
    unsigned.attach(&signature).unwrap()
}

fn ca(name: usize, issuer: Option<&Certificate>) -> Certificate {
    let template = Template::new(&format!("CN={name}")).unwrap();
    issue(template.ca(None), issuer)
}

fn leaf(issuer: Option<&Certificate>) -> Certificate {
    issue(Template::new("CN=leaf").unwrap(), issuer)
}

/// Signed again, after a change to its extensions.
fn with_extensions(old: &Certificate, change: impl FnOnce(&mut Vec<Extension>)) -> Certificate {
    let mut parts = Vec::<Any>::from_der(old.as_der()).unwrap();
    let mut fields: Vec<Any> = parts[0].decode_as().unwrap();
    let last = fields.last_mut().unwrap();
    let mut extensions = Vec::from_der(last.value()).unwrap();
    change(&mut extensions);
    *last = Any::new(last.tag(), extensions.to_der().unwrap()).unwrap();
    let signature = key().sign(&fields.to_der().unwrap()).unwrap();
    parts[0] = Any::encode_from(&fields).unwrap();
    parts[2] = Any::encode_from(&BitString::from_bytes(signature.as_bytes()).unwrap()).unwrap();
    Certificate::from_der(&parts.to_der().unwrap()).unwrap()
}

#[track_caller]
fn refused<T>(verdict: Result<T, Error>, words: &str) {
    match verdict {
        Err(error @ Error::Refused { .. }) => assert!(error.to_string().contains(words), "{error}"),
        other => panic!("not refused: {:?}", other.err()),
    }
}

#[test]
fn an_extension_may_not_come_twice() {
    let root = ca(0, None);
    let (leaf, verifier) = (leaf(Some(&root)), Verifier::new(vec![root]));
    verifier.verify(&with_extensions(&leaf, |_| ())).unwrap();
    let twice = with_extensions(&leaf, |all| all.push(all[0].clone()));
    refused(verifier.verify(&twice), "one extension twice");
}

#[test]
fn a_chain_has_ten_certificates_and_a_search_a_hundred_tries() {
    let mut chain = vec![ca(0, None)];
    for name in 1..=10 {
        chain.push(ca(name, chain.last()));
    }
    let rooted = Verifier::new(chain[..1].to_vec());
    let verifier = rooted.clone().intermediates(chain[1..].to_vec());
    assert_eq!(verifier.verify(&chain[9]).unwrap().len(), 10);
    refused(verifier.verify(&chain[10]), "over 10 certificates");

    // Each takes two tries, as does the genuine one after them.
    let mut forged = chain[1].as_der().to_vec();
    *forged.last_mut().unwrap() ^= 1;
    let behind = |count| {
        let decoys = vec![Certificate::from_der(&forged).unwrap(); count];
        let verifier = rooted.clone().intermediates(decoys);
        verifier.intermediates([chain[1].clone()]).verify(&chain[2])
    };
    behind(49).unwrap();
    refused(behind(50), "over 100 to try");
}

#[test]
fn a_list_is_from_a_ca_and_not_from_the_future() {
    let (root, now) = (ca(0, None), SystemTime::now());
    let unsigned = Revoker::new(&root, None).unwrap().finish(now + DAY);
    let unsigned = unsigned.unwrap();
    let list = unsigned.attach(&key().sign(unsigned.message()).unwrap());
    let (list, leaf) = (list.unwrap(), leaf(Some(&root)));
    let verifier = Verifier::new(vec![root.clone()]).revocation_lists([list.clone()]);
    assert!(verifier.verify(&leaf).unwrap()[0].revocation_checked);
    let early = verifier.at(now - DAY / 2).verify(&leaf);
    refused(early, "list of \"CN=0\": it is not valid until");

    let constraints = ObjectIdentifier::new_unwrap("2.5.29.19");
    let demoted = with_extensions(&root, |all| all.retain(|it| it.extn_id != constraints));
    let error = Revoker::new(&demoted, Some(&list)).unwrap_err();
    assert!(error.to_string().contains("not a CA"), "{error}");
}

/// The verdict on a genuine message, after a change to what no signature covers.
fn cms_with(change: impl FnOnce(&mut SignedData, &mut Vec<SignerInfo>)) -> Result<(), Error> {
    let (key, chain) = (key(), [leaf(None)]);
    let unsigned = Unsigned::attached(&chain, b"m")?;
    let message = unsigned.attach(&key.sign(unsigned.message())?)?;
    let mut info = ContentInfo::from_der(message.as_der()).unwrap();
    let mut data: SignedData = info.content.decode_as().unwrap();
    let mut signers = data.signer_infos.0.clone().into_vec();
    change(&mut data, &mut signers);
    data.signer_infos = signers.try_into().unwrap();
    info.content = Any::encode_from(&data).unwrap();
    let trust = Trust::Key(key.verifying_key());
    let message = Message::parse(&info.to_der().unwrap())?;
    message.verify(&trust).map(drop)
}

#[test]
fn cms_keeps_its_signed_type_and_digest() {
    cms_with(|_, _| ()).unwrap();
    let [firmware, sha512] =
        ["1.2.840.113549.1.9.16.1.16", "2.16.840.1.101.3.4.2.3"].map(ObjectIdentifier::new_unwrap);
    refused(
        cms_with(|data, _| data.encap_content_info.econtent_type = firmware),
        "its content type is not the signed one",
    );
    refused(
        cms_with(|_, signers| signers[0].digest_alg.oid = sha512),
        "its algorithms are not the signed ones",
    );
}

#[test]
fn cms_has_one_to_sixteen_signers_and_a_hundred_certificates() {
    let signers = |count: u8| {
        cms_with(|_, signers| {
            let genuine = signers.pop().unwrap();
            signers.extend((0..count).map(|i| {
                // These are longer, so they sort after the genuine one.
                let padded = [genuine.signature.as_bytes(), &vec![0; i.into()]].concat();
                let signature = OctetString::new(padded).unwrap();
                SignerInfo {
                    signature,
                    ..genuine.clone()
                }
            }));
        })
    };
    signers(16).unwrap();
    refused(signers(0), "no signer");
    refused(signers(17), "over 16");

    let certificates = |count: u8| {
        cms_with(|data, _| {
            let own = data.certificates.take().unwrap().0.into_vec().remove(0);
            let copies = (0..count).map(|i| {
                let mut der = own.to_der().unwrap();
                *der.last_mut().unwrap() ^= i;
                Decode::from_der(&der).unwrap()
            });
            data.certificates = Some(Vec::from_iter(copies).try_into().unwrap());
        })
    };
    certificates(100).unwrap();
    refused(certificates(101), "over 100 certificates");
}
