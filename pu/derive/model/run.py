"""Going through the backlog. Each batch is a read, the model's turn, and a write, and no lock spans them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from pu.derive.model import apply, backlog, prompt, reply
from pu.derive.model.apply import Derived, Refusal
from pu.derive.model.backlog import Span
from pu.derive.model.prompt import ModelPrompt
from pu.facts import privacy
from pu.model import limits
from pu.model.errors import PuError, UsageError
from pu.model.messages import Message
from pu.store import clock, location
from pu.store.draft import Draft
from pu.store.index.view import View
from pu.store.store import Store

_ITEMS_PER_WRITE = 1000
_MOST_FRUITLESS_BATCHES = 3  # In a row, before a run gives up.

Progress = Callable[[Derived, int, int], None]


class Selection(NamedTuple):
    """Which unread captures to give a model."""

    most: int  # 0 for all.
    since: clock.Date | None
    until: clock.Date | None
    include_private: bool
    batch_size: int = backlog.BATCH_CAPTURES


class _Queue(NamedTuple):
    """Captures that may share a prompt. Private ones are kept apart, so that they leave no trace in another's cues."""

    positions: list[int]
    public: bool
    span: Span


def _queues(view: View, wanted: Selection) -> list[_Queue]:
    span = clock.span(wanted.since, wanted.until, view.now)
    public = backlog.positions(privacy.restrict(view.unrestricted(), public=True), span)
    queues = [_Queue(public[: wanted.most or None], True, span)]
    if wanted.include_private and not 0 < wanted.most <= len(public):
        seen = set(public)
        private = [at for at in backlog.positions(privacy.restrict(view, public=False), span) if at not in seen]
        queues.append(_Queue(private[: wanted.most - len(public) if wanted.most else None], False, span))
    return queues


def _next_prompt(view: View, queue: _Queue, start: int, size: int) -> tuple[ModelPrompt, int]:
    """The prompt for a queue's captures from `start` on, and how many of them that uses up."""
    window = queue.positions[start : start + size]
    captures = backlog.batch(privacy.restrict(view, public=queue.public), queue.span, window, size)
    return prompt.build(view, captures), window.index(captures[-1].position) + 1 if captures else len(window)


def _prompts(store: Store, queues: list[_Queue], size: int) -> Iterator[tuple[ModelPrompt, bool]]:
    """Each prompt, and whether it is public. It is made only when its turn comes, to show the names learned so far."""
    for queue in queues:
        start = 0
        while start < len(queue.positions):
            made, used = store.read(partial(_next_prompt, queue=queue, start=start, size=size))
            start += used
            if made.captures:
                yield made, queue.public


def first_prompt(store: Store, wanted: Selection) -> ModelPrompt:
    limits.not_negative(wanted.most)
    queues = store.read(lambda view: _queues(view, wanted))
    size = wanted.most or sum(len(queue.positions) for queue in queues)
    return next((made for made, _ in _prompts(store, queues, size)), ModelPrompt("", []))


def _write(
    store: Store, so_far: Derived, items: Sequence[object], *, public: bool, sent: Collection[str] | None = None
) -> Derived:
    """Record items in the derivation of `so_far`, and return what they came to."""

    def job(draft: Draft) -> Derived:
        privacy.restrict(draft.view, public=public)
        return apply.apply(draft, items, so_far.batch, sent)

    added = store.write(job, dry_run=so_far.dry_run)
    if not items:
        added = added._replace(refused=[Refusal(None, None, "bad-reply", "The reply has no JSON about a capture.")])
    return added._replace(batch=None) if so_far.dry_run else added


def apply_reply(store: Store, given: str | Sequence[object], *, include_private: bool, dry_run: bool) -> Derived:
    """Record a reply, or its items. It may be about any capture that a prompt could hold."""
    if isinstance(given, str) and len(given) > limits.REPLY_BYTES:
        raise limits.over_limit("a reply", limits.REPLY_BYTES, "Split it.")
    items = reply.items_in(given) if isinstance(given, str) else given
    result = Derived(dry_run=dry_run)
    for start in range(0, len(items) or 1, _ITEMS_PER_WRITE):
        result = result.plus(_write(store, result, items[start : start + _ITEMS_PER_WRITE], public=not include_private))
    return result


def derive(
    store: Store, command: str | None, wanted: Selection, *, timeout: float, dry_run: bool, progress: Progress | None
) -> Derived:
    """An error from the model has what was recorded before it as the fact `derived`."""
    from pu.derive.model.command import run

    command = _checked_command(command, wanted)
    if dry_run and not wanted.most:  # Trying a command must not send it the whole archive.
        wanted = wanted._replace(most=wanted.batch_size)
    store.require()
    queues = store.read(lambda view: _queues(view, wanted))
    total = sum(len(queue.positions) for queue in queues)
    result = Derived(dry_run=dry_run)
    fruitless = 0
    for made, public in _prompts(store, queues, wanted.batch_size):
        if progress:
            progress(result, result.read + result.unanswered, total)
        output = run(command, made.text, timeout)
        items = reply.items_in(output.reply.replace(made.text.strip(), ""))[:_ITEMS_PER_WRITE]
        added = Derived(unanswered=len(made.captures))
        if items or not output.failure:
            added = _write(store, result, items, public=public, sent=made.captures)
        result = result.plus(added)
        if output.failure:
            raise _with_result(output.failure, result)
        fruitless = 0 if added.read else fruitless + 1
        if fruitless == _MOST_FRUITLESS_BATCHES:
            break
    if fruitless == _MOST_FRUITLESS_BATCHES or (fruitless and not result.read):
        error = PuError("bad-reply", "The model's replies were of no use.", Message("derive.try-the-command"))
        raise _with_result(error, result)
    return result


def _checked_command(command: str | None, wanted: Selection) -> str:
    limits.not_negative(wanted.most)
    if wanted.batch_size < 1:
        raise UsageError("bad-number", "A batch needs at least one capture.", "Give a larger size.")
    command = location.model_command() if command is None else command
    if not command or not command.strip() or "\0" in command:
        raise UsageError("usage", "There is no model command.", Message("derive.give-a-command"))
    return command


def _with_result(error: PuError, result: Derived) -> PuError:
    error.facts["derived"] = result
    return error
