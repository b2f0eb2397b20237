"""The encryption of files: AES, padded in the way of PKCS#7."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from gateway.channels.base import Unreadable
from gateway.channels.wechat import texts

MAX_PADDING = 32  # WeCom pads to twice the block size


def encrypt(content: bytes, key: bytes) -> bytes:
    padding = 16 - len(content) % 16
    encryptor = Cipher(algorithms.AES(key), modes.ECB()).encryptor()
    return encryptor.update(content + bytes([padding]) * padding) + encryptor.finalize()


def decrypt(sealed: bytes, key: bytes, *, chained: bool = False) -> bytes:
    """WeChat gives a wrong key for some files that are sent again. Only the padding shows it."""
    try:
        mode = modes.CBC(key[:16]) if chained else modes.ECB()
        decryptor = Cipher(algorithms.AES(key), mode).decryptor()
        padded = decryptor.update(sealed) + decryptor.finalize()
    except ValueError:
        raise Unreadable(texts.WRONG_KEY) from None
    padding = padded[-1] if padded else 0
    if not (0 < padding <= MAX_PADDING and padded.endswith(bytes([padding]) * padding)):
        raise Unreadable(texts.WRONG_KEY)
    return padded[:-padding]
