"""What the person can do to improve recall: their own lexicon, and feedback on results."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.model import limits

if TYPE_CHECKING:
    from collections.abc import Sequence

    from pu.facts.feedback import Noted
    from pu.recall.learned_words import Word
    from pu.recall.owner_lexicon import Entry


class RecallTuningMethods(Base):
    def lexicon(self) -> list[Entry]:
        """List the person's own words and synonyms.

        Returns:
            The entries, each a group of words that mean the same, with any members and cues.

        Raises:
            PuError: Only the codes that `Archive` lists for every method.
        """
        from pu.recall import owner_lexicon

        return self._read_facts(owner_lexicon.entries)

    def add_words(self, *words: str, members: Sequence[str] = (), cues: Sequence[str] = ()) -> Entry:
        """Say that some words mean the same, so that a search for one finds the others.

        Args:
            words: The synonyms; or one word, which is then always searched whole.
            members: Kinds or examples of what they name. A search for the words finds these, but not the reverse.
            cues: Words that tell of it without naming it. They are found likewise, and count for less.

        Returns:
            The new entry, or an earlier one that holds all of these words.

        Raises:
            PuError: `bad-word`, `empty`.
        """
        from pu.recall import owner_lexicon

        return self._write(lambda draft: owner_lexicon.add(draft, words, members, cues))

    def remove_word(self, word: str) -> list[Entry]:
        """Revert every entry of the lexicon that holds a word.

        Args:
            word: The word.

        Returns:
            The entries that were reverted.

        Raises:
            PuError: `not-found`.
        """
        from pu.recall import owner_lexicon

        return self._write(lambda draft: owner_lexicon.remove(draft, word))

    def learned_words(self, n: int = 50) -> list[Word]:
        """List the names and words that recur in the archive, found by counting.

        Args:
            n: How many; 0 for all.

        Returns:
            The words, each with the number of captures that hold it.

        Raises:
            PuError: `bad-number`.
        """
        from pu.recall import learned_words

        limits.not_negative(n)
        return self._read(lambda view: learned_words.from_archive(view, n or view.words))

    def feedback(
        self, id: str, verdict: str, quote: str, *, source: str | None = None, key: str | None = None
    ) -> Noted:
        """Record what the user said about a capture or a claim, which raises or lowers it in recall.

        Args:
            id: The id of the capture or claim.
            verdict: "helpful" and "missed" raise it; "corrected" lowers it.
            quote: The user's own words about it.
            source: The id of the capture that holds those words. With none, they are captured.
            key: A name for this write. Repeating the call with it writes nothing more.

        Returns:
            The feedback's id, and the target's weight now, from -2 to 2.

        Raises:
            PuError: `ambiguous-id`, `damaged`, `empty`, `key-reused`, `not-found`, `not-the-user`,
                `quote-not-in-source`, `usage`.
        """
        from pu.facts import feedback

        return self._write(lambda draft: feedback.add(draft, id, verdict, quote, source, key))
