"""`pu completion`: print a script that lets Tab complete commands."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import completion_scripts
from pu.cli.completion_spec import Spec
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser

_LOADING = """to load it in every new shell:
  bash  echo 'eval "$(pu completion bash)"' >> ~/.bashrc
  zsh   echo 'eval "$(pu completion zsh)"' >> ~/.zshrc
  fish  echo 'pu completion fish | source' >> ~/.config/fish/config.fish"""
_SCRIPTS = {"bash": completion_scripts.bash, "zsh": completion_scripts.zsh, "fish": completion_scripts.fish}


def completion_arguments(parser: Parser) -> None:
    parser.add_argument("shell", choices=tuple(_SCRIPTS), help="the shell that will read the script")
    parser.epilog = f"{_LOADING}\n\n{parser.epilog}"


def completion(console: Console, args: Namespace) -> None:
    script = _SCRIPTS[args.shell](Spec(console.program))
    if console.json:
        console.dump({"shell": args.shell, "script": script})
    else:
        console.print(script.rstrip("\n"))


HANDLERS = {"completion": Handler(completion, completion_arguments)}
