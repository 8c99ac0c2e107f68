"""Words in any alphabet: which spellings are the same word, and what counts as a letter."""

import unicodedata

LENGTHS = range(3, 13)

# Lower-casing alone turns the dotted İ into two characters, and keeps Greek's two sigmas apart.
_ONE_LETTER = str.maketrans(
    "İ\N{GREEK SMALL LETTER FINAL SIGMA}\N{GREEK CAPITAL LETTER SIGMA}",
    "i" + 2 * "\N{GREEK SMALL LETTER SIGMA}",
)


def visible(text: str) -> str:
    """With accents composed, and without zero-width characters and soft hyphens."""
    if text.isascii():
        return text
    hidden = [ord(symbol) for symbol in set(text) if unicodedata.category(symbol) == "Cf"]
    return unicodedata.normalize("NFC", text.translate(dict.fromkeys(hidden)))


def fold(text: str) -> str:
    """The one spelling of a word: visible and in lower case, a character for each letter."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", visible(text).translate(_ONE_LETTER).lower())


def capitals(text: str) -> str:
    """For showing a word. A letter such as ß, whose capital is two letters, stays as it is."""
    return "".join(letter if len(letter.upper()) > 1 else letter.upper() for letter in text)


def is_word(text: str) -> bool:
    """Whether it is all letters, whatever their number. Digits and vowel marks count as letters."""
    return text.isalnum() or (
        text[:1].isalpha() and all(unicodedata.category(symbol)[0] in "LMN" for symbol in text)
    )


def case_of(text: str) -> tuple[bool, bool, bool]:
    """Equal for texts that are written alike: in lower case, in capitals, in both, or in digits."""
    return text.islower(), text.isupper(), text.isdigit()
