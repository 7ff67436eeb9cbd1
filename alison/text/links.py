"""Find links, invites and e-mail addresses.

Every pattern starts only at the beginning of a run and never gives back what it took, so time stays linear.
"""

import re

# Unspaced scripts are left out, so that an address inside a Chinese sentence does not take the sentence with it.
_NAME = r"a-z0-9_\u00c0-\u052f\-"
_REST = r"[^\s<>\0、。，！？（）「」]*+"

# Endings that are also words (it, no, to) or file types (sh, py, rs) need a path or a longer host to count.
_COMMON_ENDINGS = (
    "com|org|net|edu|gov|mil|info|biz|io|gg|co|me|tv|ly|fm|ai|dev|app|xyz|icu|moe|wiki|site|online|shop|store|tech|"
    "club|blog|cloud|gift|onion|eu|uk|de|fr|nl|ru|su|ua|cn|jp|kr|tw|hk|br|ca|au|nz|ch|se|dk|fi|es|pt|cz|sk|hu|ro|gr|"
    "tr|ir|za|mx|ar|cl|vn|tk|ws|cx|рф"
)
_WORD_ENDINGS = "it|no|be|at|us|is|to|pl|ie"
_FILE_TYPES = (
    "d|js|ts|py|gz|xz|conf|cfg|ini|list|lst|txt|log|exe|dll|deb|rpm|iso|img|bin|tar|zip|rar|jpg|png|gif|pdf|doc|"
    "html|css|xml|json|toml|yaml|yml|cpp|old|bak|local"
)
_END = rf"(?![{_NAME}])"
_LABEL = rf"[{_NAME}]++\."

_ADDRESS = re.compile(rf"(?:mailto:|(?<![{_NAME}.+%]))[{_NAME}.+%]{{1,256}}+@(?:{_LABEL})+[^\W\d_][{_NAME}]++", re.I)
_SCHEME = re.compile(
    rf"(?:[a-z][a-z0-9+]{{0,19}}+://|(?<![\w:])(?:mailto:\w|magnet:\?|tel:\+?\d|spotify:\w|data:[a-z]++/)){_REST}", re.I
)
_INVITE = re.compile(rf"(?:\bdiscord ?\. ?gg/|(?<!\S)\.gg/){_REST}", re.IGNORECASE)
_HOST = re.compile(
    rf"""(?<![{_NAME}])(?<![{_NAME}]\.)(?!(?:asp|vb|ado)\.net(?![{_NAME}/.]))
    (?: (?:{_LABEL})*? www\d?\.[{_NAME}]++
      | (?:{_LABEL})+ (?:com|org|net){_END}
      | (?:{_LABEL})+ (?:{_COMMON_ENDINGS}){_END}(?!\.\w|['’][a-z])
      | (?<!/) (?:{_LABEL}){{2,}} (?:{_WORD_ENDINGS}){_END}(?!\.\w|['’][a-z])
      | (?<![/.\\]) (?:{_LABEL})+ (?!(?:{_FILE_TYPES})/) [a-z]{{2,24}}+ (?=(?::\d++)?/\w)
      | (?:\d{{1,3}}\.){{3}}\d{{1,3}} (?=:\d++/|/[a-z])
    ) (?:\.[{_NAME}]++)*+ (?::\d++)? (?:(?:/|[?\#](?=\w)){_REST})?""",
    re.IGNORECASE | re.VERBOSE,
)
_DOTTED = re.compile(r"\.\w(?<=[\w-]..)")
_TIGHT_COLON = re.compile(r":(?://|[\w?+](?<=[a-zA-Z]..))")
_MASKED = re.compile(
    r"""\[([^\[\]]*+)\] \(\ *+<? (?:[a-z]++://|[\w-]++\.[a-z]{2}) (?:[^\s()]|\([^\s()]*+\))*+
    (?:\ ++"[^"\n]*+")? \ *+\)""",
    re.IGNORECASE | re.VERBOSE,
)


def cut_links(text: str) -> str:
    """Put a NUL in the place of each link, invite and e-mail address. A masked link leaves its label."""
    if "](" in text:
        text = _MASKED.sub(r"\1", text)
    if _TIGHT_COLON.search(text):
        text = _SCHEME.sub(_gap, text)
    if "@" in text:
        text = _ADDRESS.sub("\0", text)
    if "gg/" in text:
        text = _INVITE.sub(_gap, text)
    if _DOTTED.search(text):
        text = " ".join([_HOST.sub(_gap, word) if "." in word else word for word in text.split(" ")])
    return text


def _gap(link: re.Match[str]) -> str:
    """Give back the punctuation that ends the sentence rather than the link."""
    body = link[0].rstrip(".,;:!?)]\"'”»*_~`")
    ending = link[0][len(body) :]
    return "\0" + ending.replace(")", "", max(0, body.count("(") - body.count(")")))
