"""The certificate and the pairing token: made on first use, kept, and readable by their owner alone."""

import os
import secrets
import ssl
import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from platformdirs import user_data_path

from flickcue.core.errors import SettingError

VALID_DAYS = 820  # iOS refuses more than 825
TOKEN_BYTES = 16


def home() -> Path:
    return user_data_path("flickcue", appauthor=False)


def pairing_token() -> str:
    """The same from run to run, so that a paired phone finds its way back after a restart."""
    path = home() / "pairing-token"
    if not path.exists() or len(path.read_bytes().strip()) < TOKEN_BYTES:
        _keep(path, secrets.token_urlsafe(TOKEN_BYTES).encode())
    return path.read_text("ascii").strip()


def own_certificate(hosts: Sequence[str]) -> Path:
    """A file with a self-signed certificate and its key. It is replaced only once it has run out."""
    path = home() / "phone.pem"
    if not path.exists() or _expired(path):
        _keep(path, _self_signed(hosts))
    return path


def tls(certificate: Path, key: Path | None = None) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise SettingError(
            f"Cannot use the certificate {certificate}: {error.strerror}. Give a PEM file and its unencrypted key."
        ) from error
    return context


def _expired(path: Path) -> bool:
    try:
        return x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc < datetime.now(UTC)
    except ValueError:  # damaged
        return True


def _keep(path: Path, secret: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)  # private from its first byte
    with os.fdopen(descriptor, "wb") as file:
        file.write(secret)
    Path(draft).replace(path)


def _self_signed(hosts: Sequence[str]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "flickcue")])
    start = datetime.now(UTC) - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + timedelta(days=VALID_DAYS))
        .add_extension(x509.SubjectAlternativeName(map(_alternative_name, hosts)), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + private


def _alternative_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host)
