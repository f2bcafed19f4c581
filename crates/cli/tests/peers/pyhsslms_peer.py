"""pyhsslms as a peer. main.rs describes the requests; public keys are raw."""

import re
import sys
from pathlib import Path

import pyhsslms


def keygen(name):
    """Makes an HSS key. pyhsslms gives every level the same parameters."""
    match = re.fullmatch(r"HSS-(SHA256|SHAKE256)(-192)?-(.*)", name)
    family = "sha256" if match[1] == "SHA256" else "shake"
    n = 24 if match[2] else 32
    levels = match[3].lower().split(",")
    (level,) = set(levels)
    h, w = level.split("-")
    return pyhsslms.HssPrivateKey(
        levels=len(levels),
        lms_type=getattr(pyhsslms, f"lms_{family}_m{n}_{h}"),
        lmots_type=getattr(pyhsslms, f"lmots_{family}_n{n}_{w}"),
    )


def verify(public_key, message, signature):
    key = pyhsslms.HssPublicKey.deserialize(public_key)
    try:
        return key.verify(message, signature)
    except ValueError:  # It does not parse.
        return False


def main():
    key = None
    for line in sys.stdin:
        answer = "done"
        match line.split():
            case ["keygen", name, public]:
                key = keygen(name)
                Path(public).write_bytes(key.publicKey().serialize())
            case ["sign", message, signature]:
                Path(signature).write_bytes(key.sign(Path(message).read_bytes()))
            case ["verify", *files]:
                valid = verify(*(Path(file).read_bytes() for file in files))
                answer = "valid" if valid else "invalid"
            case _:
                sys.exit(f"unknown request: {line}")
        print(answer, flush=True)


if __name__ == "__main__":
    main()
