"""From a text to its terms: stop words, stems, synonyms, and an ontology's broader concepts."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

import snowballstemmer  # type: ignore[import-untyped, unused-ignore]

from maintainer.config.measure import TextSettings
from maintainer.errors import SettingsError, unknown

# Negations stay, and so do words such as "back", "down" and "off", which a history needs.
_STOP_WORDS = """
    a about also am an and any are as at be because been being both but by can could did do does
    doing each for from had has have having he her hers herself him himself his how i if in into
    is it its itself me my myself of on onto or our ours s shall she should so some such than that
    the their theirs them themselves then there these they this those to us was we were what when
    where which while who whom whose why will with would you your yours
"""
_WORD = re.compile(r"[^\W_]+")
UNSTEMMED = "none"

Phrase = tuple[str, ...]


class Vocabulary:
    """What a base's settings say of words. Threads may share it."""

    def __init__(self, settings: TextSettings) -> None:
        languages = [*snowballstemmer.algorithms(), UNSTEMMED]
        if settings.language not in languages:
            message = unknown("language", settings.language, languages)
            raise SettingsError(f"similarity.text.language: {message}")
        self._settings = settings
        english = _STOP_WORDS if settings.language in ("porter", "english") else ""
        given = settings.stop_words
        self._stop_words = set(_words(english if given is None else " ".join(given)))
        self._phrases: dict[Phrase, str] = {}  # the term for each phrase that the settings name
        for head, others in settings.synonyms.items():
            self._add_synonyms(head, others)
        self._broader: dict[str, set[str]] = {}
        for concept, narrower in settings.ontology.items():
            self._broader.setdefault(term := self._term(concept), set())
            for phrase in narrower:
                self._broader.setdefault(self._term(phrase), set()).add(term)
        self._longest = {phrase[0]: len(phrase) for phrase in sorted(self._phrases, key=len)}

    def boost(self, term: str) -> float:
        return self._settings.boost if term in self._broader else 1.0

    def terms(self, texts: Iterable[str]) -> Iterator[list[str]]:
        """Yield each text's terms. A mention also counts for every concept above it."""
        above = cache(self._with_broader)
        for stems in self._stems(texts):
            yield [term for own in self._joined(stems) for term in above(own)]

    def _stems(self, texts: Iterable[str]) -> Iterator[Phrase]:
        language = self._settings.language  # a stemmer holds state, so each call has its own
        stem = cache(str if language == UNSTEMMED else snowballstemmer.stemmer(language).stemWord)
        for text in texts:
            yield tuple(stem(w) or w for w in _words(text) if w not in self._stop_words)

    def _joined(self, stems: Phrase) -> Iterator[str]:
        """Yield a term for each stem, or for the longest named phrase that starts there."""
        start = 0
        while start < len(stems):
            length = self._longest.get(stems[start], 1)
            while length > 1 and stems[start : start + length] not in self._phrases:
                length -= 1
            yield self._phrases.get(stems[start : start + length], stems[start])
            start += length

    def _with_broader(self, term: str) -> list[str]:
        found = [term]
        for own in found:
            found += sorted(self._broader.get(own, set()).difference(found))
        return found

    def _phrase(self, text: str) -> Phrase:
        [phrase] = self._stems([text])
        if not phrase:
            raise SettingsError(
                f"similarity.text: {text!r} holds only stop words, so it would never be found."
                " Give stop_words without it."
            )
        return phrase

    def _term(self, text: str) -> str:
        phrase = self._phrase(text)
        return self._phrases.setdefault(phrase, " ".join(phrase))

    def _add_synonyms(self, head: str, others: Iterable[str]) -> None:
        term = " ".join(self._phrase(head))
        for text in (head, *others):
            if self._phrases.setdefault(self._phrase(text), term) != term:
                raise SettingsError(f"similarity.text.synonyms: {text!r} is in two groups.")


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
