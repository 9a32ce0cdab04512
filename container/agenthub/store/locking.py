"""A backup that is encrypted with a passphrase, so that it can leave the machine."""

import os
from collections.abc import Iterator
from typing import BinaryIO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from agenthub.core.errors import InvalidInputError
from agenthub.store.keys import NONCE_BYTES, SALT_BYTES, derive

MARK = b"agenthub-locked-1\n"
TAG_BYTES = 16
PIECE_BYTES = 256 * 1024


def locked(plain: BinaryIO, passphrase: str) -> Iterator[bytes]:
    """Give the mark, a salt, a nonce, the AES-GCM text and its tag. This closes the file."""
    with plain:
        salt, nonce = os.urandom(SALT_BYTES), os.urandom(NONCE_BYTES)
        cipher = Cipher(algorithms.AES(derive(passphrase, salt)), modes.GCM(nonce)).encryptor()
        yield MARK + salt + nonce
        while piece := plain.read(PIECE_BYTES):
            yield cipher.update(piece)
        yield cipher.finalize() + cipher.tag


def unlock(source: BinaryIO, target: BinaryIO, passphrase: str) -> None:
    """Read on from the mark. What was written is not to be trusted if this raises."""
    salt, nonce, rest = source.read(SALT_BYTES), source.read(NONCE_BYTES), source.read(TAG_BYTES)
    try:
        cipher = Cipher(algorithms.AES(derive(passphrase, salt)), modes.GCM(nonce)).decryptor()
        while piece := source.read(PIECE_BYTES):
            rest += piece
            target.write(cipher.update(rest[:-TAG_BYTES]))
            rest = rest[-TAG_BYTES:]
        target.write(cipher.finalize_with_tag(rest))
    except (InvalidTag, ValueError) as error:
        raise InvalidInputError("The passphrase is wrong, or the backup is damaged. Nothing was changed.") from error
