"""What the hook and the MCP server do for an agent."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.archive.base import Base

if TYPE_CHECKING:
    from pu.facts.remember import Remembered
    from pu.facts.remember_request import RememberRequest
    from pu.recall.prompt_recall import Reminders
    from pu.recall.session_brief import Brief
    from pu.store.autocapture import Heard
    from pu.store.spool import Prompt
    from pu.text.gate.rules import Verdict


class Agents(Base):
    def gate(self, text: str) -> Verdict:
        """Whether automatic capture would keep `text`, and why. Nothing is read or written."""
        from pu.text.gate.rules import judge

        return judge(text)

    def consider(self, text: str, *, session: str | None = None, ref: str | None = None) -> Prompt | None:
        """A prompt as automatic capture would keep it, with its secrets masked; None if the gate skips it."""
        from pu.store import autocapture

        return autocapture.prepare(text, session, ref)

    def hear(self, prompt: Prompt, *, later: bool = False) -> Heard:
        """Keep a considered prompt, once however often this is called. On return it survives a crash.

        If the archive is busy or refuses, or with `later`, it is spooled, and the next read or write captures it.
        """
        from pu.store import autocapture

        return (autocapture.defer if later else autocapture.keep)(self._store, prompt)

    def catch_up(self) -> None:
        """Bring the index level and capture the spooled prompts, waiting for the lock as a write does."""
        self._store.require()
        self._store.write(lambda draft: None)

    def remind(self, prompt: str, *, session: str | None = None) -> Reminders:
        """The few facts and captures that bear strongly on a prompt; usually none. Those of `session` are left out."""
        from pu.recall.prompt_recall import remind

        return self._recall(lambda state: remind(state, prompt, session))

    def brief(self) -> Brief:
        """Who the owner is, what is due and what waits for them."""
        from pu.recall.session_brief import brief

        return self._recall(brief)

    def remember(self, telling: RememberRequest) -> Remembered:
        """Keep a message that an agent relays, with all that follows from it, and close it; all or nothing.

        Secrets are masked, and text that the capture gate skips is not kept. No claim has more authority than
        `L2_CHAT`, each needs a quote, and a change is only proposed.
        """
        from pu.facts import remember

        return remember.remember(self._store, self._write, telling)
