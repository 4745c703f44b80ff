"""Cuts English and Chinese text, or a mixture, into lower-case words."""

import re
import unicodedata

HAN = re.compile("([\u3400-\u9fff\U00020000-\U0003134f]+)")
WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
POSSESSIVE = re.compile(r"'s\b")


def split_words(text: str) -> list[str]:
    """The words in order. Full-width letters count as ordinary ones, and "cat's" as "cat"."""
    plain = POSSESSIVE.sub("", unicodedata.normalize("NFKC", text).lower().replace("’", "'"))
    if plain.isascii():
        return WORD.findall(plain)
    import rjieba

    # Splitting on a captured group puts the runs of Chinese, which has no spaces, at the odd places.
    parts = enumerate(HAN.split(plain))
    return [word for place, part in parts for word in (rjieba.cut(part) if place % 2 else WORD.findall(part))]


def word_parts(word: str) -> list[str]:
    """The words inside a Chinese compound, and the word itself."""
    if not HAN.match(word):
        return [word]
    import rjieba

    return rjieba.cut_for_search(word)
