"""The certificate for https://localhost. It is no authority, so trusting it vouches for nothing else."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from geda.files import replacing
from geda.install.home import changing

COMMON_NAME = "GEDA localhost"
LIFETIME = timedelta(days=800)  # macOS refuses a server certificate that lasts over 825 days
RENEW_WITHIN = timedelta(days=30)
_PEM = serialization.Encoding.PEM


@dataclass(frozen=True)
class Certificate:
    cert: Path
    key: Path

    @classmethod
    def at(cls, home: Path) -> "Certificate":
        return cls(home / "localhost.crt", home / "localhost.key")

    @property
    def fingerprint(self) -> str:
        """SHA-1, which is how both systems' trust stores name a certificate."""
        return self._load().fingerprint(hashes.SHA1()).hex().upper()

    @property
    def time_left(self) -> timedelta | None:
        """None where the files are missing, damaged or do not belong together."""
        try:
            certificate = self._load()
            key = serialization.load_pem_private_key(self.key.read_bytes(), None)
        except (OSError, ValueError):
            return None
        if key.public_key() != certificate.public_key():
            return None
        return certificate.not_valid_after_utc - datetime.now(UTC)

    @property
    def needs_renewal(self) -> bool:
        left = self.time_left
        return left is None or left < RENEW_WITHIN

    def _load(self) -> x509.Certificate:
        return x509.load_pem_x509_certificate(self.cert.read_bytes())


def ensure(home: Path) -> Certificate:
    """The certificate in `home`, made anew if it is missing or near its end."""
    certificate = Certificate.at(home)
    with changing(home):
        if certificate.needs_renewal:
            create(certificate)
    return certificate


def create(certificate: Certificate, lifetime: timedelta = LIFETIME) -> None:
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, COMMON_NAME)])
    loopback = [x509.DNSName("localhost"), *(x509.IPAddress(ip_address(ip)) for ip in ("127.0.0.1", "::1"))]
    usage = x509.KeyUsage(
        digital_signature=True,
        key_encipherment=True,
        key_cert_sign=False,
        crl_sign=False,
        content_commitment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
    now = datetime.now(UTC)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + lifetime)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.SubjectAlternativeName(loopback), critical=False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .sign(key, hashes.SHA256())
    )
    with replacing(certificate.key) as stream:
        stream.write(key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    with replacing(certificate.cert) as stream:
        stream.write(signed.public_bytes(_PEM))
