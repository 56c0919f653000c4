"""The query by which the hook recognises a prompt that it has stored before."""

from pu.store.index.scope import Scope


def identified_in_session(view: Scope, session: str | None) -> list[tuple[str, str | None, bytes, bytes]]:
    """The id, ref, SHA-256 and identity of each capture of a session that has an identity. Hidden ones too."""
    equals = "=" if session else "IS"  # Only the first can use the index of sessions, and only the second finds NULL.
    where = f"session {equals} ? AND identity IS NOT NULL"
    return list(view._capture_rows("id, ref, sha256, identity", where, (session,), hidden_too=True))
