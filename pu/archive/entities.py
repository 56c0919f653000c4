"""Making, naming, linking and looking up entities."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.facts.entities.edit import Named
    from pu.facts.entities.pages import Card, EntityPage
    from pu.facts.entities.undeclared import SeenName
    from pu.model.entities import Entity
    from pu.recall.hits import Hit


class EntityMethods(Base):
    def add_entity(
        self, name: str, *, type: str | None = None, aliases: Sequence[str] = (), private: bool = False
    ) -> Named:
        """Make an entity, or fill in the one that has this name. One of another type is left alone, as a namesake.

        Args:
            name: What it is called.
            type: Such as "person", "place" or "organization".
            aliases: Its other names.
            private: Never show it, or what names it, to an agent.

        Returns:
            The entity as it is now, and whether anything changed.

        Raises:
            PuError: `ambiguous-entity`, `bad-name`, `empty`, `usage`.
        """
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.add(draft, name, type, aliases, private))

    def alias(self, entity: str, *aliases: str) -> Named:
        """Give an entity more names.

        Args:
            entity: An entity's name, alias or id.
            aliases: The other names.

        Returns:
            The entity as it is now, whether anything changed, and the id that `revert` takes.

        Raises:
            PuError: `ambiguous-entity`, `bad-name`, `empty`, `no-entity`.
        """
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.alias(draft, entity, aliases))

    def rename(self, entity: str, name: str) -> Named:
        """Change an entity's name. The old one stays as an alias.

        Args:
            entity: An entity's name, alias or id.
            name: The new name.

        Returns:
            The entity as it is now, whether anything changed, and the id that `revert` takes.

        Raises:
            PuError: `ambiguous-entity`, `bad-name`, `empty`, `no-entity`.
        """
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.rename(draft, entity, name))

    def set_type(self, entity: str, type: str) -> Named:
        """Change an entity's type.

        Args:
            entity: An entity's name, alias or id.
            type: Such as "person", "place" or "organization".

        Returns:
            The entity as it is now, whether anything changed, and the id that `revert` takes.

        Raises:
            PuError: `ambiguous-entity`, `bad-type`, `no-entity`, `usage`.
        """
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.retype(draft, entity, type))

    def link(self, first: str, second: str, label: str | None = None) -> Named:
        """Link two entities. A new name makes an entity.

        Args:
            first: One entity's name, alias or id.
            second: The other's.
            label: How they are related, read from the first to the second, such as "lives in".

        Returns:
            The first entity, whether the link is new, and the link's id.

        Raises:
            PuError: `ambiguous-entity`, `bad-name`, `empty`, `same-entity`.
        """
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.link(draft, first, second, label))

    def merge(self, entity: str, into: str) -> Named:
        """Make `entity` part of `into`. All their names go on working.

        Args:
            entity: The duplicate.
            into: The entity whose name stays.

        Returns:
            The entity as it is now, whether anything changed, and the id that `revert` takes.

        Raises:
            PuError: `ambiguous-entity`, `no-entity`.
        """
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.merge(draft, entity, into))

    def alias_field(self, field: str, alias: str) -> str | None:
        """Make two field names one field.

        Args:
            field: A field's name.
            alias: Another name for that field.

        Returns:
            The id that `revert` takes, or None if they were one already.

        Raises:
            PuError: `empty`.
        """
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.alias_field(draft, field, alias))

    def entities(
        self,
        *,
        type: str | None = None,
        where: Mapping[str, str] | None = None,
        as_of: Date | None = None,
        on: Date | None = None,
    ) -> list[Entity]:
        """List entities.

        Args:
            type: Only those of this type.
            where: Only those whose fields have these values, in any case.
            as_of: Read only what had been recorded by then.
            on: Give what held at this date; by default at `as_of`, or now.

        Returns:
            The entities by name, with the owner first.

        Raises:
            PuError: `ambiguous-date`, `bad-date`, `usage`.
        """
        from pu.facts.entities import pages

        return self._read_facts(lambda state: pages.listed(state, type, where or {}), as_of, on)

    def undeclared_names(self, *, as_of: Date | None = None) -> list[SeenName]:
        """List the commonest speakers and names in the notes that no entity has. They are not facts.

        Args:
            as_of: Read only what had been recorded by then.

        Returns:
            Speakers first, each with how many captures it said and how many mention it.

        Raises:
            PuError: `ambiguous-date`, `bad-date`.
        """
        from pu.facts.entities import undeclared

        return self._read_facts(undeclared.seen_names, as_of)

    def entity(self, name: str, *, as_of: Date | None = None, on: Date | None = None) -> EntityPage:
        """Look up an entity's page.

        Args:
            name: An entity's name, alias or id; or any speaker or word in the notes, whose page is not `declared`.
            as_of: Read only what had been recorded by then.
            on: Give what held at this date; by default at `as_of`, or now.

        Returns:
            Its state, its names and the latest captures that are linked to it.

        Raises:
            PuError: `ambiguous-date`, `ambiguous-entity`, `bad-date`, `no-entity`.
        """
        from pu.facts.entities import pages, undeclared

        return self._read_facts(lambda state: pages.page(state, undeclared.find(state, name)), as_of, on)

    def card(self, first: str, second: str, *, as_of: Date | None = None, on: Date | None = None) -> Card:
        """Find what two entities share.

        Args:
            first: One entity's name, alias or id; or any speaker or word in the notes.
            second: The other's.
            as_of: Read only what had been recorded by then.
            on: Give what held at this date; by default at `as_of`, or now.

        Returns:
            Their links, equal fields and common neighbours, and the claims, follow-ups and captures about both.

        Raises:
            PuError: `ambiguous-date`, `ambiguous-entity`, `bad-date`, `no-entity`, `same-entity`.
        """
        from pu.facts.entities import pages

        return self._read_facts(lambda state: pages.card(state, first, second), as_of, on)

    def mentioning(self, entity: str, n: int = 10) -> list[Hit]:
        """List the latest notes that name an entity. Only those that were recorded last are read; `log` reads all.

        Args:
            entity: An entity's name, alias or id.
            n: The most to give.

        Returns:
            The passage of each that has the name, the latest said first.

        Raises:
            PuError: `ambiguous-entity`, `bad-number`, `no-entity`.
        """
        from pu.model import limits
        from pu.recall.mentioning import mentioning

        limits.not_negative(n)
        return self._read_facts(lambda state: mentioning(state, entity, n))
