"""Tab, pressed in each real shell that is installed."""

import os
import shutil
import subprocess

import pytest
from running import PATIENCE, posix_only

pytestmark = posix_only

OFFERS = {
    "pu re": "reindex reject replay resolve restore revert review reweight",
    "pu --home folder --json cap": "capture",
    "pu help cap": "capture",
    "pu --j": "--json",
    "pu followup ": "add close due list snooze",
    "pu entity --home folder l": "link list",
    "pu ask --de": "--deep",
    "pu ask entity --de": "--deep",
    "pu followup snooze --un": "--until",
    "pu restore --sc": "--scope",
    "pu entity add Mei --ty": "--type",
    "pu entity add Mei --type p": "person place",
    "pu entity type --json Mei g": "game group",
    "pu feedback --quote yes 3f9a ": "corrected helpful missed",
    "pu restore x --scope ": "all code data",
    "pu import --format cl": "claude-ai claude-code",
    "pu completion ": "bash fish zsh",
    "pu import one.zip fi": "file.txt",
    "pu capture --attach fi": "file.txt",
    "pu snapshot --to f": "folder",
    "pu ask fi": "",
    "pu capture --speaker fi": "",
}

BASH = """source ./script
while IFS= read -r line; do
    read -ra COMP_WORDS <<< "$line"
    [[ $line == *' ' ]] && COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _pu
    echo "${COMPREPLY[*]}"
done < lines
"""
FISH = """source ./script
while read line
    echo (complete -C $line | string replace -r '\\t.*' '')
end < lines
"""
# zsh completes only inside its line editor, so a second zsh is typed at, and notes what is added as a match.
ZSH = r"""zmodload zsh/zpty
cat > start <<'END'
autoload -Uz compinit; compinit -u -D; source ./script
compadd() {
    local -a matched
    if (( ! ${@[(I)-[OAD]]} )); then builtin compadd -O matched "$@"; offered+=($matched); fi
    builtin compadd "$@"
}
note() {
    typeset -gU offered=(); zle complete-word
    (( $#offered == 1 )) && offered=(${${${=BUFFER}[-1]}%=})  # A lone match must also have been typed in.
    print -r -- $offered >> noted; BUFFER=; print NOTED
}
unsetopt auto_list auto_menu; zle -N note; bindkey '^I' note; print READY
END
zpty inner zsh -f -i
zpty -w inner 'source start'; zpty -r inner seen '*READY*'
while IFS= read -r line; do zpty -wn inner "$line"$'\t'; zpty -r inner seen '*NOTED*'; done < lines
zpty -d inner; cat noted
"""


@pytest.mark.parametrize(
    ("shell", "driver"), [("bash", BASH), ("zsh", ZSH), ("fish", FISH)], ids=["bash", "zsh", "fish"]
)
def test_tab_offers_commands_flags_choices_and_files(pu, tmp_path, home, shell, driver):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (tmp_path / "folder").mkdir()
    (tmp_path / "file.txt").touch()
    (tmp_path / "script").write_bytes(pu("completion", shell).stdout)
    (tmp_path / "lines").write_text("".join(line + "\n" for line in OFFERS))
    env = {**os.environ, "TERM": "xterm"}
    done = subprocess.run(
        [shell, "-c", driver], cwd=tmp_path, env=env, capture_output=True, timeout=PATIENCE, text=True
    )
    assert done.stderr == ""
    offered = (sorted({word.rstrip("/") for word in line.split()}) for line in done.stdout.splitlines())
    found = dict(zip(OFFERS, offered, strict=True))
    if shell == "fish":  # It also offers what holds the typed letters further in.
        found = {line: [word for word in found[line] if word.startswith(line.split(" ")[-1])] for line in found}
    assert {line: " ".join(words) for line, words in found.items()} == OFFERS
    assert not home.exists()
