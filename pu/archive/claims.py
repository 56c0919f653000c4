"""Making claims, and deciding on them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pu.archive.base import Base
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.facts.claims.proposals import Decided, Proposal
    from pu.facts.claims.request import Source
    from pu.facts.claims.result import Claim
    from pu.facts.claims.write import Written
    from pu.store.draft import Draft


class Claims(Base):
    def _claim(self, kind: str, subject: str, value: str | None, given: dict[str, Any]) -> Written:
        from pu.facts.claims import write
        from pu.facts.claims.request import Request

        options = {name: given[name] for name in Request._fields[3:] if name in given}
        request = Request(kind, subject, value, **options)
        return self._write(lambda draft: write.write(draft, request))

    def set(
        self,
        entity: str,
        field: str,
        value: str | None,
        *,
        since: Date | None = None,
        until: Date | None = None,
        sources: Sequence[Source] = (),
        source_layer: str | None = None,
        confidence: float = 1.0,
        salience: int | None = None,
        phase: str | None = None,
        basis: str | None = None,
        corrects: str | None = None,
        yes: bool = False,
        private: bool = False,
        key: str | None = None,
    ) -> Written:
        """Claim that a field has a value, or with None that it is now unset. A change is only proposed, unless `yes`.

        Each of `sources` is a capture's id and words that are in it. With none, the claim is its own source.
        """
        return self._claim("PATCH", entity, value, locals())

    def assert_(
        self,
        entity: str,
        text: str,
        *,
        about: Sequence[str] = (),
        on: Date | None = None,
        since: Date | None = None,
        until: Date | None = None,
        layer: str = "fact",
        footprint: bool = False,
        against: Sequence[str] = (),
        sources: Sequence[Source] = (),
        source_layer: str | None = None,
        confidence: float = 1.0,
        salience: int | None = None,
        phase: str | None = None,
        basis: str | None = None,
        corrects: str | None = None,
        yes: bool = False,
        private: bool = False,
        key: str | None = None,
    ) -> Written:
        """Record a statement or an event about one or more entities. Many hold at once."""
        return self._claim("ASSERT", entity, text, locals())

    def note(
        self,
        target: str,
        text: str,
        *,
        layer: str = "fact",
        sources: Sequence[Source] = (),
        source_layer: str | None = None,
        confidence: float = 1.0,
        salience: int | None = None,
        phase: str | None = None,
        basis: str | None = None,
        corrects: str | None = None,
        yes: bool = False,
        private: bool = False,
        key: str | None = None,
    ) -> Written:
        """Remark on an entity or a claim."""
        return self._claim("ANNOTATE", target, text, locals())

    def flag(
        self,
        target: str,
        text: str,
        *,
        field: str | None = None,
        sources: Sequence[Source] = (),
        source_layer: str | None = None,
        confidence: float = 1.0,
        salience: int | None = None,
        phase: str | None = None,
        basis: str | None = None,
        corrects: str | None = None,
        yes: bool = False,
        private: bool = False,
        key: str | None = None,
    ) -> Written:
        """Doubt a claim, an entity or one of its fields. The doubt is shown beside it until it is resolved."""
        return self._claim("FLAG", target, text, locals())

    def flags(self, n: int = 50) -> list[Claim]:
        """The latest `n` doubts that are not resolved."""
        from pu.facts.claims import result
        from pu.recall import survey

        return self._recall(lambda state: result.present_all(state, survey.of_kind(state, "kind = 'FLAG'", n)))

    def pending(self, *, as_of: Date | None = None) -> list[Proposal]:
        """The proposals that wait for the person, with rivals together and by authority."""
        from pu.facts.claims import proposals

        return self._recall(proposals.pending, as_of)

    def confirm(self, id: str, *, force: bool = False, reason: str | None = None, by: str = "owner") -> Decided:
        """Apply a proposal. A stale one is refused unless it is forced."""
        from pu.facts.claims import proposals

        return self._write(lambda draft: proposals.confirm(draft, id, force=force, reason=reason, by=by))

    def reject(self, id: str, *, reason: str | None = None, by: str = "owner") -> Decided:
        from pu.facts.claims import proposals

        return self._write(lambda draft: proposals.reject(draft, id, reason=reason, by=by))

    def decide(
        self, ids: Sequence[str], *, accept: bool, force: bool = False, reason: str | None = None
    ) -> list[Decided]:
        """Confirm or reject several proposals, all or nothing."""
        from pu.facts.claims import proposals

        def one(draft: Draft, id: str) -> Decided:
            if accept:
                return proposals.confirm(draft, id, force=force, reason=reason)
            return proposals.reject(draft, id, reason=reason)

        return self._write(lambda draft: [one(draft, id) for id in ids])

    def revert(self, id: str, *, reason: str | None = None, by: str = "owner", key: str | None = None) -> Decided:
        """Withdraw an applied claim, a name, a link or a merge. Reverting it again brings it back."""
        from pu.facts.claims import proposals

        return self._write(lambda draft: proposals.revert(draft, id, reason=reason, by=by, key=key))

    def resolve(self, id: str, *, reason: str | None = None, by: str = "owner") -> Decided:
        """Settle a flag."""
        from pu.facts.claims import proposals

        return self._write(lambda draft: proposals.resolve(draft, id, reason=reason, by=by))

    def policy(self) -> dict[str, bool]:
        """For each source layer, whether it may change a field of equal or lower authority unasked."""
        from pu.facts.claims import proposals

        return self._recall(proposals.policy)

    def set_policy(self, source_layer: str, allow: bool) -> dict[str, bool]:
        from pu.facts.claims import proposals

        return self._write(lambda draft: proposals.set_policy(draft, source_layer, allow))
