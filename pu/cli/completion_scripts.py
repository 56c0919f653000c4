"""The completion scripts for bash, zsh and fish.

Each is whole in itself, so pressing Tab starts no Python and reads no archive. A word such as @CASES@ in a template
stands for lines that are made from the commands' parsers.
"""

from __future__ import annotations

from collections.abc import Iterator
from shlex import quote

from pu.cli.completion_spec import FILE, FOLDER, Argument, Spec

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


def _bash_offer(argument: Argument) -> str:
    """What may be typed as an argument's value: compgen's flag for files or folders, or else the choices."""
    return quote({FILE: "-f", FOLDER: "-d"}.get(argument.takes or "", " ".join(argument.choices)))


def _bash_cases(spec: Spec) -> Iterator[tuple[str, str]]:
    """What to offer after `COMMAND/-` (its flags), `COMMAND/--flag` (a value) and `COMMAND/N` (the Nth word)."""
    for name in spec.names():
        options, positionals = spec.options(name), spec.positionals(name)
        yield quote(f"{name}/-"), quote(" ".join(flag for option in options for flag in option.flags))
        if name in spec.menus:
            yield quote(f"{name}/0"), quote(" ".join(spec.menus[name]))
        for option in options:
            if option.takes:
                yield " | ".join(quote(f"{name}/{flag}") for flag in option.flags), _bash_offer(option)
        for place, positional in enumerate(positionals):
            yield quote(f"{name}/") + ("[0-9]*" if positional.repeats else str(place)), _bash_offer(positional)


def bash(spec: Spec) -> str:
    cases = (f"        {pattern}) offer={offer} ;;" for pattern, offer in _bash_cases(spec))
    return _BASH.replace("@CASES@", "\n".join(cases))


def _zsh_rules(argument: Argument) -> Iterator[str]:
    """An argument in the syntax of zsh's `_arguments`: one rule for each of its flags, or one for its place."""
    # Free text gets an empty list of choices, as a mere message would keep zsh from typing in a flag that fits.
    choices = f"({' '.join(argument.choices) or ' '})"
    action = {FILE: "_files", FOLDER: "_files -/"}.get(argument.takes or "", choices)
    value = f":{argument.label}:{action}" if argument.takes else ""
    repeats = "*" if argument.repeats else ""
    help = argument.help.translate({ord(mark): "\\" + mark for mark in "\\[]:$`"})
    for flag in argument.flags:
        equals = "=" if value and flag.startswith("--") else ""
        yield quote(f"{repeats}{flag}{equals}[{help}]{value}")
    if not argument.flags:
        yield quote(repeats + value)


def zsh(spec: Spec) -> str:
    def rules(arguments: list[Argument]) -> str:
        return " ".join(rule for argument in arguments for rule in _zsh_rules(argument))

    cases = []
    for name, menu in spec.menus.items():
        entries = " ".join(quote(f"{word}:{help}") for word, help in menu.items())
        cases.append(f"        {quote(name)}) menu=({entries}) ;;")
    for name, arguments in spec.commands.items():
        cases.append(f"        {quote(name)}) _arguments -S {rules(arguments)}; return ;;")
    return _ZSH.replace("@GLOBAL@", rules(spec.global_flags)).replace("@CASES@", "\n".join(cases))


def _fish_quote(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _fish_line(name: str, place: str, rule: str, help: str) -> str:
    return f"complete -c pu -n \"__pu_at '{name}'{place}\" {rule} -d {_fish_quote(help)}"


def _fish_offer(argument: Argument) -> str:
    if argument.takes == FOLDER:
        return "-a '(__fish_complete_directories)'"
    if argument.takes == FILE:
        return "-F"
    return f"-a '{' '.join(argument.choices)}'" if argument.choices else ""


def _fish_lines(spec: Spec, name: str) -> Iterator[str]:
    """The `complete` commands for what may follow `name`."""
    for word, help in spec.menus.get(name, {}).items():
        yield _fish_line(name, " -eq 0", f"-a {word}", help)
    for option in spec.options(name):
        rule = [f"-l {flag[2:]}" if flag.startswith("--") else f"-s {flag[1:]}" for flag in option.flags]
        if option.takes:
            rule += ["-r" if option.takes == FILE else "-x", _fish_offer(option)]
        yield _fish_line(name, "", " ".join(rule).strip(), option.help)
    for place, positional in enumerate(spec.positionals(name)):
        if offer := _fish_offer(positional):
            comparison = "-ge" if positional.repeats else "-eq"
            yield _fish_line(name, f" {comparison} {place}", offer, positional.label.lower())


def fish(spec: Spec) -> str:
    names = spec.names()
    flags_with_values = [
        f"{name}/{flag}" for name in names for option in spec.options(name) if option.takes for flag in option.flags
    ]
    lines = [
        f"set -g __pu_commands {' '.join(_fish_quote(name) for name in names if name)}",
        f"set -g __pu_valued {' '.join(map(_fish_quote, flags_with_values))}",
    ]
    for name in names:
        lines += _fish_lines(spec, name)
    return _FISH + "".join(line + "\n" for line in lines)
