"""Find token-like secrets: keys of well-known shapes, and any long string that looks random."""

import re

from alison.text.display import CUSTOM_EMOJI

SHORTEST_SECRET = 20

_PEM = re.compile(r"-----BEGIN [A-Z0-9 ]{1,40}-----.*?(?:-----END [A-Z0-9 ]{1,40}-----|\Z)", re.DOTALL)
_ASSIGNED = re.compile(r"(?<![\w-])[\w-]{0,40}?(?:password|passwd|secret|token|api_?key) ?= ?\S{6,}", re.I | re.A)
_CANDIDATE = re.compile(rf"{CUSTOM_EMOJI.pattern}|(?<![\w+/.-])[\w+/.-]{{{SHORTEST_SECRET},}}+=*+", re.ASCII)
_KNOWN = re.compile(
    r"""(?<![A-Za-z0-9])(?:
        [\w-]{23,28}\.[\w-]{6}\.(?=[\w-]{0,26}[A-Z])[\w-]{27}      # Discord
      | mfa\.[\w-]{20} | eyJ[\w-]{8}                               # Discord, JWT
      | (?:sk|pk|rk)[-_](?:live|test|proj|ant)[-_][\w-]{12}
      | (?:sk-|gh[pousr]_|github_pat_|hf_|npm_)[A-Za-z0-9]{16}
      | (?:xox[a-z]-|glpat-|AIza|ya29\.|pypi-Ag)[\w-]{14} | A[KS]IA[A-Z0-9]{16}
      | [0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}
    )""",
    re.VERBOSE | re.ASCII,
)
_HEX = re.compile(r"[0-9a-fA-F]{32,}")
_UNBROKEN = re.compile(rf"[A-Za-z0-9]{{{SHORTEST_SECRET},}}")
_BASE64 = re.compile(r"[\w+/-]{32,}", re.ASCII)
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+")


def cut_secrets(text: str) -> str:
    """Put a NUL in the place of each secret."""
    if "-----BEGIN " in text:
        text = _PEM.sub("\0", text)
    if "=" in text:
        text = _ASSIGNED.sub("\0", text)
    if max(map(len, text.split()), default=0) < SHORTEST_SECRET:
        return text
    return _CANDIDATE.sub(lambda run: "\0" if not run[1] and _is_secret(run[0]) else run[0], text)


def _is_secret(run: str) -> bool:
    return bool(
        _KNOWN.search(run)
        or any(len(set(part)) > 6 and not part.isdigit() for part in _HEX.findall(run))
        or any(_looks_random(part) for part in _UNBROKEN.findall(run))
        or any(_mixes_case(part) and _looks_random(part) for part in _BASE64.findall(run))
    )


def _mixes_case(part: str) -> bool:
    return 0.2 < sum(map(str.isupper, part)) / len(part) < 0.75


def _looks_random(part: str) -> bool:
    """Words, CamelCase and laughter fall into long pieces or use few letters; a key changes kind all the time."""
    pieces = _PIECE.findall(part)
    return len(set(part.lower())) > 9 and sum(map(len, pieces)) < 3.8 * len(pieces)
