"""SHA-256, without the milliseconds that it takes to load OpenSSL.

`hashlib` is the faster by far, but a short command hashes too little to repay importing it. So a process starts with
the interpreter's own SHA-256, as the standard `random` module does, and changes over once it has hashed enough.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hashlib import _Hash
    from hashlib import sha256 as _light_sha256
else:
    try:
        if sys.version_info >= (3, 12):
            from _sha2 import sha256 as _light_sha256
        else:
            from _sha256 import sha256 as _light_sha256
    except ImportError:  # A Python may be built without it.
        from hashlib import sha256 as _light_sha256

_WORTH_OPENSSL_BYTES = 1 << 19  # Hashing this much the slow way takes about as long as loading OpenSSL.

_hashed_bytes = 0
_openssl_sha256 = None


def sha256(data: bytes) -> _Hash:
    """`hashlib.sha256(data)`. For a stream, whose size is not known, use `hashlib` itself."""
    global _hashed_bytes, _openssl_sha256
    if _openssl_sha256 is None:
        _hashed_bytes += len(data)
        if _hashed_bytes < _WORTH_OPENSSL_BYTES:
            return _light_sha256(data)
        import hashlib

        _openssl_sha256 = hashlib.sha256
    return _openssl_sha256(data)
