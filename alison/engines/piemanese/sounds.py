"""How a spelling sounds, and how far apart two sounds or spellings are.

A pronunciation is a string with one character for each of the 39 ARPAbet phonemes.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

PHONEMES = "AauOWYeREiIoQVUbCdDfghJklmnNprsStTvwyzZ"
ARPABET = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH"
LONGEST = 20

_C = "[bcdfghjklmnpqrstvwxz]"
_MAGIC_E = "(?=(?:[bcdfgklmnprstvz]|th)e(?:[sd]|ly)?$)"
# The first rule that matches at a place wins.
_RULES = {
    "^kn|^gn": "n", "^wr": "r", "wh": "w", "^ps": "s", "mb$": "m", "t?ch": "C", "[st]ion": "Sun", "sh": "S",
    "ph": "f", "^th(?=[ae][tnmyr]?e?$|is$)": "D", "th": "T", "ck|cc(?![eiy])": "k", "qu": "kw", "dge?": "J",
    "ng": "N", "n(?=k)": "N", "eigh": "E", "igh": "Y", "[ao]ugh(?=t)": "O", "ough": "o", "gh": "g",
    "s?c(?=[eiy])": "s", "g(?=e$)": "J", "[cq]": "k", "^x": "z", "x": "ks", "j": "J",
    "e[ea]": "I", "oo(?=[kd])": "V", "oo|ew|ue$|ui": "U", "o[ae]|ow$|oh$": "o", "o[uw]|ao": "W", "o[iy]": "Q",
    "ai$|uy": "Y", "a[iye]|e[iy]": "E", "a[uw]|a(?=l[lk])": "O", "ie": "I", "ah(?![aeiou])": "A",
    "eh(?![aeiou])": "e", "uh(?![aeiou])": "u", "[eiu]r+(?![aeiouy])": "R", "a(?=r)": "A", "o(?=r)": "O",
    f"a{_MAGIC_E}": "E", f"e{_MAGIC_E}": "I", f"[iy]{_MAGIC_E}": "Y", f"o{_MAGIC_E}": "o", f"u{_MAGIC_E}": "U",
    f"(?<={_C})le$": "ul", "(?<=^.)e$|(?<=^.h)e$": "I", f"(?<=..{_C})e$|(?<=.[^aeioutd])e(?=d$)|(?<=^[aeiou].)e$": "",
    "y(?=[aeiou])": "y", f"(?<=^{_C})y$|(?<=^{_C}{_C})y$": "Y", "[iy]$": "I", "y": "i",
    "a$": "u", "o$": "o", "u$": "U", "o": "A", "(?<=[bdglmnrv])s$": "z",
    "1": "wun", "2": "tU", "4": "fOr", "8": "Et", "9": "nYn", "0": "o", "3": "e", "5": "s", "7": "t", "6": "siks",
}  # fmt: skip
_RULE = re.compile("|".join(f"({pattern})" for pattern in _RULES))
_SOUNDS = ("", *_RULES.values())
_LETTER_NAMES = {"b": "bI", "c": "sI", "d": "dI", "k": "kE", "m": "em", "n": "en", "r": "Ar", "u": "yU", "y": "wY"}
_RUN = re.compile(r"(.)\1+")
_BROAD = str.maketrans(
    {"A": "a", "u": "a", "O": "o", "W": "au", "Y": "ai", "R": "er", "E": "ei", "I": "i", "Q": "oi", "V": "u", "U": "u"}
    | {"D": "d", "T": "t", "N": "n", "z": "s", "Z": "S"}
)
_CONSONANTS = str.maketrans("vCJ", "bSg", "aeiouwyh")
_SIMPLER = (("ing$", "in"), ("ph", "f"), ("^wh", "w"), ("(?<=.[^aeiou])e$|(?<=[aeiou])g?h$|(?<=m)[bn]$", ""))
_CODES = bytes(PHONEMES.find(chr(byte)) % (len(PHONEMES) + 1) for byte in range(256))


def squeeze(text: str) -> str:
    """Collapse each run of a character."""
    return _RUN.sub(lambda run: run[1], text)


def letters(text: str) -> str:
    """A word or phrase as a hurried writer would type it: no apostrophes and no spaces."""
    return text.replace("'", "").replace(" ", "")


def pronounce(spelling: str) -> str:
    """Read any lower-case spelling aloud by rule. Digits are read as sounds."""
    return _LETTER_NAMES.get(spelling) or squeeze(_RULE.sub(lambda rule: _SOUNDS[rule.lastindex or 0], spelling))


def broad(sound: str) -> str:
    """A pronunciation with five vowels, and without the differences that accents lose."""
    return sound.translate(_BROAD)


def skeleton(broad_sound: str) -> str:
    """The consonants of a broad pronunciation, after its first sound."""
    first = broad_sound[:1]
    return ("a" if first in "aeiou" else first) + broad_sound[1:].translate(_CONSONANTS)


def simplify(spelling: str) -> str:
    """The spelling that the classic grapheme distance compares."""
    for pattern, simpler in _SIMPLER:
        spelling = re.sub(pattern, simpler, spelling)
    return squeeze(spelling)


def phoneme_distances(costs: NDArray[np.float32], first: Sequence[str], second: Sequence[str]) -> NDArray[np.float32]:
    """The feature-weighted edit distance of each pair. The last row of `costs` is for inserting and deleting."""
    (left, left_sizes), (right, right_sizes) = _encoded(first), _encoded(second)
    gap, width = costs[-1, 0], len(right)
    # Each cell holds its distance less the gaps that lead to it, so that a gap costs nothing here.
    savings = (costs - 2 * gap).ravel()
    row = np.zeros((width + 1, len(first)), np.float32)
    found = np.zeros(len(first), np.float32)
    for place, phonemes in enumerate(left, 1):
        np.minimum(row[1:], row[:-1] + savings.take(phonemes * len(costs) + right), out=row[1:])
        for column in range(width):
            np.minimum(row[column], row[column + 1], out=row[column + 1])
        ending = np.flatnonzero(left_sizes == place)
        found[ending] = row[right_sizes[ending], ending]
    return np.asarray(found + gap * (left_sizes + right_sizes), np.float32)


def _encoded(sounds: Sequence[str]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    sizes = np.minimum([*map(len, sounds)], LONGEST).astype(np.intp)
    width = int(sizes.max(initial=1))
    padded = "".join([sound[:width].ljust(width) for sound in sounds]).encode("ascii", "replace").translate(_CODES)
    return np.ascontiguousarray(np.frombuffer(padded, np.uint8).reshape(-1, width).T, np.intp), sizes
