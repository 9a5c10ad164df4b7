"""Team names: in any script, visible, and unlike each other."""

import unicodedata

import regex

from scoring.refusal import Refusal

INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{C}\N{BRAILLE PATTERN BLANK}]")
# Persian, Sinhala and other scripts are spelled with the two joiners. Emoji have them too, and variation selectors.
SPELLING = regex.compile(r"(?<=[\p{L}\p{M}\p{Emoji}])[\u200c\u200d]|(?<=\p{Emoji})[\ufe0e\ufe0f]")


def cleaned_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if INVISIBLE.search(SPELLING.sub("", name)):
        raise Refusal("The name holds an invisible character. Type it again.")
    return name


def normalised_name(name: str) -> str:
    """The same for names that differ only in case, in how they are encoded, or in what cannot be seen."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", INVISIBLE.sub("", name)).casefold())
