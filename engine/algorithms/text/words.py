"""Cuts English and Chinese text, or a mixture, into lower-case words."""

import re
import unicodedata

from engine.algorithms.text.stop_words import STOP_WORDS

HAN = re.compile("([\u3400-\u9fff\U00020000-\U0003134f]+)")
WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
POSSESSIVE = re.compile(r"'s\b")


def _cut(chinese: str) -> list[str]:
    """不 (not) stays on the word after it: dropped as a stop word, it would turn 不好吃 into its opposite."""
    import rjieba

    words: list[str] = []
    for word in rjieba.cut(chinese):
        if words and words[-1] == "不" and word not in STOP_WORDS:
            words[-1] += word
        else:
            words.append(word)
    return words


def split_words(text: str) -> list[str]:
    """The words in order. Full-width letters count as ordinary ones, and "cat's" as "cat"."""
    plain = POSSESSIVE.sub("", unicodedata.normalize("NFKC", text).lower().replace("’", "'"))
    if plain.isascii():
        return WORD.findall(plain)
    # Splitting on a captured group puts the runs of Chinese, which has no spaces, at the odd places.
    parts = enumerate(HAN.split(plain))
    return [word for place, part in parts for word in (_cut(part) if place % 2 else WORD.findall(part))]


def word_parts(word: str) -> list[str]:
    """The words inside a Chinese compound, and the word itself."""
    if not HAN.match(word):
        return [word]
    import rjieba

    return rjieba.cut_for_search(word)
