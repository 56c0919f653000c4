"""Which messages of a coding transcript are personal enough to import."""

from pu.importers.reader_types import ImportedMessage, Skipped
from pu.store import location

NOT_PERSONAL = Skipped("not personal")
IN_EXCLUDED_FOLDER = Skipped("in an excluded folder")


class TranscriptGate:
    """Judges the messages of one file, in order. An assistant's reply is kept only with the prompt that it answers."""

    def __init__(self) -> None:
        self._excluded_folders = location.excluded_folders()
        self._is_excluded: dict[str, bool] = {}  # For each folder met so far.
        self._first_folders: dict[str | None, str] = {}  # By session.
        self._last_prompt_kept: dict[str | None, bool] = {}  # By session.

    def judge(self, message: ImportedMessage) -> Skipped | str | None:
        """Why a message is skipped. For one that is kept: the gate's tier if it is a prompt, and else None."""
        verdict = self._verdict(message)
        if message.role == "user":
            self._last_prompt_kept[message.session] = not isinstance(verdict, Skipped)
        return verdict

    def _verdict(self, message: ImportedMessage) -> Skipped | str | None:
        from pu.text.gate.rules import judge

        if self._in_excluded_folder(message):
            return IN_EXCLUDED_FOLDER
        is_prompt = message.role == "user"
        if not is_prompt and not self._last_prompt_kept.get(message.session):
            return NOT_PERSONAL
        tier = judge(message.text).tier
        if tier == "skip":
            return NOT_PERSONAL
        return tier if is_prompt else None

    def _in_excluded_folder(self, message: ImportedMessage) -> bool:
        if message.folder:
            self._first_folders.setdefault(message.session, message.folder)
        # An agent may leave the folder where its session began, and is still working on that project.
        for folder in filter(None, (message.folder, self._first_folders.get(message.session))):
            if folder not in self._is_excluded:
                self._is_excluded[folder] = location.is_within(folder, self._excluded_folders)
            if self._is_excluded[folder]:
                return True
        return False
