"""The fields that each type of new record takes, so that mypy checks what is written as well as what is read.

Import this under `TYPE_CHECKING` only.
"""

from typing import Literal, Protocol, overload

from pu.model.record_types import (
    ArchiveBody,
    BatchBody,
    BlobMove,
    CaptureBody,
    ClaimBody,
    ClockBody,
    CloseBody,
    DecisionBody,
    DerivationBody,
    DismissalBody,
    EntityBody,
    Erased,
    EvidenceBody,
    FeedbackBody,
    FieldAliasBody,
    FileBody,
    FollowupBody,
    HideBody,
    HoldBody,
    KeyBody,
    LexiconBody,
    LinkBody,
    MergeBody,
    NameBody,
    PolicyBody,
    QuoteRange,
    ReadingBody,
    RetractionBody,
    StepBody,
    TombstoneBody,
    TraitBody,
    WeightBody,
    WithdrawBody,
    WrittenStatus,
)
from pu.model.vocabulary import Action, Basis, EntityType, FeedbackVerdict, Kind, Layer, Role, SourceLayer, StepAction


class BodyFactory(Protocol):
    """Makes a body with a fresh id and salt. A field given as None or False is left out.

    A capture may be given its `id`, so that a second attempt to write it can find the first.
    """

    @overload
    def __call__(self, record_type: Literal["archive"], /) -> ArchiveBody: ...

    @overload
    def __call__(
        self,
        record_type: Literal["capture"],
        /,
        *,
        blob: str,
        start: int,
        size: int,
        sha256: str,
        role: Role,
        id: str | None = ...,
        at: str | None = ...,
        session: str | None = ...,
        speaker: str | None = ...,
        ref: str | None = ...,
        encoding: str | None = ...,
        name: str | None = ...,
        media: str | None = ...,
        attached_to: str | None = ...,
        corrects: str | None = ...,
        derived_from: str | None = ...,
        open: bool = ...,
        file: str | None = ...,
        identity: str | None = ...,
        masked: bool = ...,
        via: str | None = ...,
        tier: str | None = ...,
        file_name: str | None = ...,
        path_hash: str | None = ...,
        title: str | None = ...,
        tags: list[str] | None = ...,
        private: bool = ...,
        batch: str | None = ...,
    ) -> CaptureBody: ...

    @overload
    def __call__(self, record_type: Literal["batch"], /, *, private: bool = ...) -> BatchBody: ...

    @overload
    def __call__(
        self,
        record_type: Literal["file"],
        /,
        *,
        batch: str,
        format: str,
        name: str,
        sha256: str,
        size: int,
        kept: bool = ...,
        repeats: bool = ...,
        private: bool = ...,
    ) -> FileBody: ...

    @overload
    def __call__(self, record_type: Literal["key"], /, *, key: str, request: str, result: list[str]) -> KeyBody: ...

    @overload
    def __call__(
        self, record_type: Literal["entity"], /, *, name: str, entity_type: EntityType | None = ..., private: bool = ...
    ) -> EntityBody: ...

    @overload
    def __call__(self, record_type: Literal["name"], /, *, entity: str, name: str, primary: bool = ...) -> NameBody: ...

    @overload
    def __call__(
        self,
        record_type: Literal["trait"],
        /,
        *,
        entity: str,
        entity_type: EntityType | None = ...,
        private: bool = ...,
    ) -> TraitBody: ...

    @overload
    def __call__(
        self,
        record_type: Literal["link"],
        /,
        *,
        entities: list[str],
        label: str | None = ...,
        quotes: list[QuoteRange] | None = ...,
        private: bool = ...,
        batch: str | None = ...,
    ) -> LinkBody: ...

    @overload
    def __call__(self, record_type: Literal["merge"], /, *, entity: str, into: str) -> MergeBody: ...

    @overload
    def __call__(self, record_type: Literal["field"], /, *, field: str, alias: str) -> FieldAliasBody: ...

    @overload
    def __call__(
        self,
        record_type: Literal["claim"],
        /,
        *,
        kind: Kind,
        status: WrittenStatus,
        entities: list[str],
        quotes: list[QuoteRange],
        layer: Layer,
        source_layer: SourceLayer,
        confidence: float,
        salience: int,
        field: str | None = ...,
        value: str | None = ...,
        since: str | None = ...,
        until: str | None = ...,
        on: str | None = ...,
        said: str | None = ...,
        basis: Basis | None = ...,
        phase: str | None = ...,
        target: str | None = ...,
        corrects: str | None = ...,
        displaces: list[str] | None = ...,
        against: list[str] | None = ...,
        footprint: bool = ...,
        backlog: bool = ...,
        private: bool = ...,
    ) -> ClaimBody: ...

    @overload
    def __call__(
        self,
        record_type: Literal["evidence"],
        /,
        *,
        target: str,
        quotes: list[QuoteRange],
        source_layer: SourceLayer,
        confidence: float,
        against: list[str] | None = ...,
    ) -> EvidenceBody: ...

    @overload
    def __call__(
        self,
        record_type: Literal["decision"],
        /,
        *,
        target: str,
        action: Action,
        by: str,
        reason: str | None = ...,
        displaces: list[str] | None = ...,
        settles: bool = ...,
        keeps: bool = ...,
    ) -> DecisionBody: ...

    @overload
    def __call__(
        self, record_type: Literal["hold"], /, *, target: str, displaces: list[str] | None = ..., lifted: bool = ...
    ) -> HoldBody: ...

    @overload
    def __call__(
        self, record_type: Literal["policy"], /, *, source_layer: SourceLayer, allow: bool = ...
    ) -> PolicyBody: ...

    @overload
    def __call__(
        self,
        record_type: Literal["close"],
        /,
        *,
        capture: str,
        reason: str,
        reader: str | None = ...,
        batch: str | None = ...,
    ) -> CloseBody: ...

    @overload
    def __call__(
        self, record_type: Literal["dismissal"], /, *, target: str, digest: str, private: bool = ...
    ) -> DismissalBody: ...

    @overload
    def __call__(
        self,
        record_type: Literal["followup"],
        /,
        *,
        text: str,
        due: str,
        entities: list[str],
        quotes: list[QuoteRange],
        every: str | None = ...,
        private: bool = ...,
    ) -> FollowupBody: ...

    @overload
    def __call__(
        self,
        record_type: Literal["step"],
        /,
        *,
        target: str,
        action: StepAction,
        due: str | None = ...,
        reason: str | None = ...,
    ) -> StepBody: ...

    @overload
    def __call__(
        self,
        record_type: Literal["lexicon"],
        /,
        *,
        words: list[str],
        members: list[str] | None = ...,
        cues: list[str] | None = ...,
    ) -> LexiconBody: ...

    @overload
    def __call__(
        self, record_type: Literal["feedback"], /, *, target: str, verdict: FeedbackVerdict, quotes: list[QuoteRange]
    ) -> FeedbackBody: ...

    @overload
    def __call__(self, record_type: Literal["weight"], /, *, batch: str) -> WeightBody: ...

    @overload
    def __call__(self, record_type: Literal["withdraw"], /, *, batch: str) -> WithdrawBody: ...

    @overload
    def __call__(self, record_type: Literal["derivation"], /) -> DerivationBody: ...

    @overload
    def __call__(
        self,
        record_type: Literal["reading"],
        /,
        *,
        target: str,
        derivation: str | None = ...,
        cues: list[str] | None = ...,
        made: list[str] | None = ...,
    ) -> ReadingBody: ...

    @overload
    def __call__(self, record_type: Literal["retraction"], /, *, derivation: str) -> RetractionBody: ...

    @overload
    def __call__(self, record_type: Literal["clock"], /, *, time: str) -> ClockBody: ...

    @overload
    def __call__(
        self, record_type: Literal["hide"], /, *, captures: list[str], identities: list[str], records: list[str]
    ) -> HideBody: ...

    @overload
    def __call__(
        self,
        record_type: Literal["tombstone"],
        /,
        *,
        erased: list[Erased],
        blobs: list[BlobMove],
        pepper: str,
        identities: list[str],
    ) -> TombstoneBody: ...
