//! TLS, with libpq's meanings of `sslmode`.

use std::io;
use std::net::TcpStream;
use std::path::Path;
use std::sync::Arc;

use der::oid::ObjectIdentifier;
use der::{Decode, Encode};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, ClientConnection, DigitallySignedStruct, RootCertStore,
    SignatureScheme, StreamOwned,
};
use sha2::{Digest, Sha256, Sha384, Sha512};
use x509_cert::Certificate;
use x509_cert::ext::pkix::SubjectAltName;

use super::password::read_private;
use super::settings::{Roots, Settings, SslMode};

pub type Stream = StreamOwned<ClientConnection, TcpStream>;

/// A TLS client on `socket`, whose handshake has yet to run.
pub fn wrap(socket: TcpStream, settings: &Settings) -> io::Result<Stream> {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but AWS-LC takes minutes to build"
    )]
    let provider = Arc::new(crypto::ring::default_provider());
    let verifier = Verifier {
        trusted: trusted(settings)?,
        check_name: settings.ssl_mode == SslMode::VerifyFull,
        algorithms: provider.signature_verification_algorithms,
    };
    let versions = match settings.tls13_only {
        true => &[&rustls::version::TLS13],
        false => rustls::DEFAULT_VERSIONS,
    };
    let builder = ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(versions)
        .map_err(io::Error::other)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let config = match &settings.identity {
        Some((chain, path)) => {
            // A group may read it, as libpq allows for a key that root owns.
            let key = read_private(path, "sslkey", 0o037)?;
            let key = PrivateKeyDer::from_pem_slice(&key)
                .map_err(|_| unusable("sslkey", path, "it holds no unencrypted PEM key"))?;
            let config = builder.with_client_auth_cert(certificates("sslcert", chain)?, key);
            config.map_err(|error| unusable("sslkey", path, error))?
        }
        None => builder.with_no_client_auth(),
    };
    let name = ServerName::try_from(settings.host.clone()).map_err(io::Error::other)?;
    let client = ClientConnection::new(Arc::new(config), name).map_err(io::Error::other)?;
    Ok(StreamOwned::new(client, socket))
}

/// As in libpq, roots are checked in every mode if there are any.
fn trusted(settings: &Settings) -> io::Result<Option<Vec<CertificateDer<'static>>>> {
    match &settings.roots {
        Some(Roots::File(path)) => certificates("sslrootcert", path).map(Some),
        Some(Roots::System) => Ok(Some(rustls_native_certs::load_native_certs().certs)),
        None if settings.ssl_mode < SslMode::VerifyCa => Ok(None),
        None => Err(io::Error::other(
            "this sslmode needs a root certificate; set PGSSLROOTCERT to its file, or to `system`",
        )),
    }
}

fn certificates(what: &str, path: &Path) -> io::Result<Vec<CertificateDer<'static>>> {
    let text = std::fs::read(path).map_err(|error| unusable(what, path, error))?;
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
    let found: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(text).collect();
    let found = found.ok().filter(|found| !found.is_empty());
    found.ok_or_else(|| unusable(what, path, "it holds no PEM certificate"))
}

/// Of a kind that no `sslmode` answers by trying again without TLS.
fn unusable(what: &str, path: &Path, why: impl std::fmt::Display) -> io::Error {
    let message = format!("cannot use {what} {}: {why}", path.display());
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

/// RFC 5929's `tls-server-end-point`, if the certificate's signature algorithm names its hash.
pub fn end_point(stream: &Stream) -> Option<Vec<u8>> {
    const RSA: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1");
    const ECDSA: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.4.3");
    let der = stream.conn.peer_certificates()?.first()?;
    let oid = parse(der).ok()?.signature_algorithm().oid;
    match (oid.parent()?, oid.arcs().last()?) {
        (RSA, 4 | 5 | 11) | (ECDSA, 2) => Some(Sha256::digest(der).to_vec()),
        (RSA, 12) | (ECDSA, 3) => Some(Sha384::digest(der).to_vec()),
        (RSA, 13) | (ECDSA, 4) => Some(Sha512::digest(der).to_vec()),
        _ => None,
    }
}

fn parse(der: &CertificateDer) -> Result<Certificate, CertificateError> {
    Certificate::from_der(der).map_err(|_| CertificateError::BadEncoding)
}

#[derive(Debug)]
struct Verifier {
    /// `None` accepts any certificate: the connection is private, and the server unproven.
    trusted: Option<Vec<CertificateDer<'static>>>,
    check_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Some(trusted) = &self.trusted else {
            return Ok(ServerCertVerified::assertion());
        };
        let parsed = ParsedCertificate::try_from(leaf)?;
        if trusted.contains(leaf) {
            // A self-signed server is its own root, which the Web's rules do not allow.
            check_dates(&parse(leaf)?, now)?;
        } else {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(trusted.iter().cloned());
            let all = self.algorithms.all;
            verify_server_cert_signed_by_trust_anchor(&parsed, &roots, intermediates, now, all)?;
        }
        if self.check_name && !has_only_common_name(leaf, name) {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, leaf, signature, &self.algorithms)
    }

    /// By the bare key, so that `require` also reaches a server with an X.509 v1 certificate.
    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let key = parse(leaf)?
            .tbs_certificate()
            .subject_public_key_info()
            .to_der();
        let key = key.map_err(|_| CertificateError::BadEncoding)?.into();
        crypto::verify_tls13_signature_with_raw_key(message, &key, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn check_dates(certificate: &Certificate, now: UnixTime) -> Result<(), CertificateError> {
    let validity = certificate.tbs_certificate().validity();
    let [from, to] = [validity.not_before, validity.not_after].map(|t| t.to_unix_duration());
    match now.as_secs() {
        now if now < from.as_secs() => Err(CertificateError::NotValidYet),
        now if now > to.as_secs() => Err(CertificateError::Expired),
        _ => Ok(()),
    }
}

/// libpq goes by the common name of a certificate that has no alternative names.
fn has_only_common_name(leaf: &CertificateDer, host: &ServerName) -> bool {
    parse(leaf).is_ok_and(|certificate| {
        let fields = certificate.tbs_certificate();
        let name = fields.subject().common_name().ok().flatten();
        matches!(fields.get_extension::<SubjectAltName>(), Ok(None))
            && name.is_some_and(|name| name.value().eq_ignore_ascii_case(&host.to_str()))
    })
}
