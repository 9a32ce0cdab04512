"""The key that the secrets are encrypted with: its file, and the forms in which it leaves the hub."""

import base64
import json
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC

from agenthub.core.errors import InvalidInputError

KEY_FILE = "secrets.key"
KEY_BYTES = 32
SALT_BYTES = 16
NONCE_BYTES = 12
WRAPPED_BYTES = 88
ROUNDS = 600_000


def read_key(file: Path) -> bytes | None:
    """None if it is missing or damaged."""
    with suppress(OSError, ValueError):
        Fernet(key := file.read_bytes().strip())
        return key
    return None


def create_key(file: Path, key: bytes) -> None:
    """Write the file, unless there is one."""
    with suppress(FileExistsError), open(file, "xb", opener=private) as created:
        created.write(key)
        created.flush()
        os.fsync(created.fileno())


def private(path: str, flags: int) -> int:
    """Open a file that only its owner may read."""
    return os.open(path, flags, 0o600)


def fits(key: bytes | None, sealed: Collection[bytes]) -> bool:
    """Tell whether these secrets were encrypted with this key. One that opens is proof."""
    for secret in sealed:
        with suppress(InvalidToken):
            if key and Fernet(key).decrypt(secret) is not None:
                return True
    return not sealed


def wrap(key: bytes, passphrase: str) -> str:
    salt, nonce = os.urandom(SALT_BYTES), os.urandom(NONCE_BYTES)
    return base64.b64encode(salt + nonce + _cipher(passphrase, salt).encrypt(nonce, key, None)).decode()


def parse_key(text: str, ask_passphrase: Callable[[], str]) -> bytes:
    """Take a key, plain or wrapped, alone or in the JSON that it came in."""
    with suppress(ValueError, RecursionError):
        if isinstance(reply := json.loads(text), dict):
            text = str(reply.get("encrypted_key") or reply.get("key"))
    try:
        data = base64.urlsafe_b64decode(text)
    except ValueError:
        data = b""
    if len(data) == KEY_BYTES:
        return base64.urlsafe_b64encode(data)
    if len(data) != WRAPPED_BYTES:
        raise InvalidInputError("This is not a key, or a part of it is missing. Nothing was changed.")
    salt, rest = data[:SALT_BYTES], data[SALT_BYTES:]
    try:
        return _cipher(ask_passphrase(), salt).decrypt(rest[:NONCE_BYTES], rest[NONCE_BYTES:], None)
    except InvalidTag as error:
        raise InvalidInputError("The passphrase is wrong, or the key is damaged. Nothing was changed.") from error


def derive(passphrase: str, salt: bytes) -> bytes:
    return PBKDF2HMAC(SHA256(), KEY_BYTES, salt, ROUNDS).derive(passphrase.encode(errors="surrogatepass"))


def _cipher(passphrase: str, salt: bytes) -> AESGCM:
    return AESGCM(derive(passphrase, salt))
