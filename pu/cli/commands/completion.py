"""completion. Each script is whole in itself, so pressing Tab starts no Python and reads no archive."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from shlex import quote

from pu.cli import completion_spec
from pu.cli.commands import COMMANDS
from pu.cli.completion_spec import FILE, FOLDER, Argument
from pu.cli.console import Console

_LOADING = """to load it in every new shell:
  bash  echo 'eval "$(pu completion bash)"' >> ~/.bashrc
  zsh   echo 'eval "$(pu completion zsh)"' >> ~/.zshrc
  fish  echo 'pu completion fish | source' >> ~/.config/fish/config.fish"""

# It keeps to what bash 3.2 has, for macOS. bash hands over `--flag=value` as three words.
_BASH = r"""# Completion of pu for bash. Load it with: eval "$(pu completion bash)"
_pu_after() {
    case $1 in
@CASES@
        *) return 1 ;;
    esac
}

_pu() {
    local cur=${COMP_WORDS[COMP_CWORD]} command= flag= place=0 offer= word i
    for ((i = 1; i < COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        if [[ -n $flag ]]; then
            [[ $word == = ]] || flag=
        elif [[ $word == -?* ]]; then
            _pu_after "$command/$word" && flag=$word
        elif _pu_after "${command:+$command }$word/-"; then
            command=${command:+$command }$word
        elif [[ -n $command || $word != help ]]; then
            place=$((place + 1))
        fi
    done
    offer=
    if [[ -n $flag ]]; then
        [[ $cur == = ]] && cur=
        _pu_after "$command/$flag"
    elif [[ $cur == -* ]]; then
        _pu_after "$command/-"
    else
        _pu_after "$command/$place"
    fi
    COMPREPLY=()
    case $offer in
        -f | -d)
            compopt -o filenames 2>/dev/null
            while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen "$offer" -- "$cur") ;;
        *) COMPREPLY=($(compgen -W "$offer" -- "$cur")) ;;
    esac
}

if type compopt >/dev/null 2>&1; then complete -F _pu pu; else complete -o filenames -F _pu pu; fi
"""

_ZSH = r"""#compdef pu
# Completion of pu for zsh. Load it with: eval "$(pu completion zsh)", or save it as _pu in $fpath.
_pu() {
    local name=$1 curcontext=$curcontext state state_descr line
    local -A opt_args
    local -a menu
    case $name in
@CASES@
    esac
    (( $#menu )) || return 1
    _arguments -C @GLOBAL@ '(-): :->word' '(-)*:: :->rest' && return
    case $state in
        word) _describe command menu ;;
        rest) if [[ $words[1] == help ]]; then _pu; else _pu "${name:+$name }$words[1]"; fi ;;
    esac
}

if [[ $funcstack[1] == _pu ]]; then
    _pu
else
    (( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
    compdef _pu pu
fi
"""

_FISH = r"""# Completion of pu for fish. Load it with: pu completion fish | source
function __pu_at --description 'Whether the cursor is in this command, and at this place in it'
    set -l name ''
    set -l place 0
    set -l value
    for word in (commandline -opc)[2..-1]
        set -l longer (string trim -- "$name $word")
        if set -q value[1]
            set value
        else if string match -qr -- '^-.' $word
            contains -- "$name/$word" $__pu_valued; and set value yes
        else if contains -- $longer $__pu_commands
            set name $longer
        else if test "$longer" != help
            set place (math $place + 1)
        end
    end
    test "$name" = "$argv[1]"; or return 1
    set -q argv[2]; or return 0
    not set -q value[1]; and test $place $argv[2..3]
end

complete -c pu -e
complete -c pu -f
"""


def _bash_offer(one: Argument) -> str:
    return quote({FILE: "-f", FOLDER: "-d"}.get(one.takes or "", " ".join(one.choices)))


def _bash_cases() -> Iterator[tuple[str, str]]:
    """What to offer after `COMMAND/-` (its flags), `COMMAND/--flag` (a value) and `COMMAND/N` (the Nth word)."""
    menus = completion_spec.menus()
    for name in (*menus, *COMMANDS):
        found = completion_spec.global_flags() if name in menus else completion_spec.arguments_of(name)
        yield quote(f"{name}/-"), quote(" ".join(flag for one in found for flag in one.flags))
        if name in menus:
            yield quote(f"{name}/0"), quote(" ".join(menus[name]))
        for one in found:
            if one.flags and one.takes:
                yield " | ".join(quote(f"{name}/{flag}") for flag in one.flags), _bash_offer(one)
        for place, one in enumerate(one for one in found if not one.flags):
            yield quote(f"{name}/") + ("[0-9]*" if one.repeats else str(place)), _bash_offer(one)


def _bash() -> str:
    return _BASH.replace("@CASES@", "\n".join(f"        {key}) offer={offer} ;;" for key, offer in _bash_cases()))


def _zsh_specs(one: Argument) -> Iterator[str]:
    # For free text an empty list, as a mere message would keep zsh from typing in a flag that fits.
    listed = f"({' '.join(one.choices) or ' '})"
    action = {FILE: "_files", FOLDER: "_files -/"}.get(one.takes or "", listed)
    value = f":{one.label}:{action}" if one.takes else ""
    help = one.help.translate({ord(mark): "\\" + mark for mark in "\\[]:$`"})
    for flag in one.flags:
        yield quote(f"{'*' * one.repeats}{flag}{'=' * bool(value and flag.startswith('--'))}[{help}]{value}")
    if not one.flags:
        yield quote("*" * one.repeats + value)


def _zsh() -> str:
    cases = [
        f"        {quote(name)}) menu=({' '.join(quote(f'{word}:{help}') for word, help in menu.items())}) ;;"
        for name, menu in completion_spec.menus().items()
    ]
    for name in COMMANDS:
        specs = " ".join(spec for one in completion_spec.arguments_of(name) for spec in _zsh_specs(one))
        cases.append(f"        {quote(name)}) _arguments -S {specs}; return ;;")
    leading = " ".join(spec for one in completion_spec.global_flags() for spec in _zsh_specs(one))
    return _ZSH.replace("@GLOBAL@", leading).replace("@CASES@", "\n".join(cases))


def _fish_quote(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _fish_line(name: str, place: str, rule: str, help: str) -> str:
    return f"complete -c pu -n \"__pu_at '{name}'{place}\" {rule} -d {_fish_quote(help)}"


def _fish_offer(one: Argument) -> str:
    if one.takes == FOLDER:
        return "-a '(__fish_complete_directories)'"
    return "-F" if one.takes == FILE else f"-a '{' '.join(one.choices)}'" * bool(one.choices)


def _fish() -> str:
    menus, lines, valued = completion_spec.menus(), [], []
    for name in (*menus, *COMMANDS):
        found = completion_spec.global_flags() if name in menus else completion_spec.arguments_of(name)
        lines += [_fish_line(name, " -eq 0", f"-a {word}", help) for word, help in menus.get(name, {}).items()]
        for one in (one for one in found if one.flags):
            rule = [f"-l {flag[2:]}" if flag.startswith("--") else f"-s {flag[1:]}" for flag in one.flags]
            if one.takes:
                rule += ["-r" if one.takes == FILE else "-x", _fish_offer(one)]
                valued += [f"{name}/{flag}" for flag in one.flags]
            lines.append(_fish_line(name, "", " ".join(rule).strip(), one.help))
        for place, one in enumerate(one for one in found if not one.flags):
            if offer := _fish_offer(one):
                lines.append(_fish_line(name, f" {'-ge' if one.repeats else '-eq'} {place}", offer, one.label.lower()))
    tables = {"commands": [*filter(None, menus), *COMMANDS], "valued": valued}
    settings = [f"set -g __pu_{table} {' '.join(map(_fish_quote, words))}" for table, words in tables.items()]
    return _FISH + "".join(line + "\n" for line in (*settings, *lines))


_SCRIPTS = {"bash": _bash, "zsh": _zsh, "fish": _fish}


def completion_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=tuple(_SCRIPTS), help="the shell that will read the script")
    parser.epilog = f"{_LOADING}\n\n{parser.epilog}"


def completion(console: Console, args: Namespace) -> None:
    script = _SCRIPTS[args.shell]()
    if console.json:
        console.dump({"shell": args.shell, "script": script})
    else:
        console.print(script.rstrip("\n"))
