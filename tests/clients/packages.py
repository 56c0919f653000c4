"""The npm packages under test, each at one version, and installing them in the user's cache."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pu-test-clients"
ISOLATE = Path(__file__).with_name("isolate")

_CONDA_NODE = "nodejs=24"  # Installed only if the Node on PATH is too old.


class Package(NamedTuple):
    name: str
    version: str
    oldest_node: tuple[int, int] = (20, 0)

    @property
    def folder(self):
        return CACHE / f"{self.name.rpartition('/')[2]}-{self.version}"

    @property
    def programs(self):
        """The folder of its commands, and of the `node` that runs them."""
        return self.folder / "node_modules" / ".bin"


PACKAGES = {
    "claude-code": Package("@anthropic-ai/claude-code", "2.1.358"),
    "codex": Package("@openai/codex", "0.177.3"),
    "pi": Package("@earendil-works/pi-coding-agent", "1.10.0", oldest_node=(22, 19)),
    "gemini": Package("@google/gemini-cli", "0.72.0"),
    "opencode": Package("opencode-ai", "1.19.5"),
    "skills": Package("skills", "1.7.4", oldest_node=(22, 20)),
}


def install(package):
    """Make sure that the package is in the cache. If it is, the network is not used."""
    if (package.programs / "node").exists():
        return
    print(f"Installing {package.name} {package.version} in {package.folder}", file=sys.stderr)
    shutil.rmtree(package.folder, ignore_errors=True)
    package.folder.mkdir(parents=True)
    node = _node(package.oldest_node)
    npm = [node.with_name("npm"), "--prefix", package.folder, "--loglevel=error", "--no-update-notifier"]
    subprocess.run(
        [*npm, "install", "--ignore-scripts", "--no-audit", "--no-fund", f"{package.name}@{package.version}"],
        env=os.environ | {"PATH": f"{node.parent}{os.pathsep}{os.environ['PATH']}"},
        check=True,
    )
    # An install script may start the client, so it too runs only in isolation.
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([ISOLATE, scratch, node.parent, *npm, "rebuild", package.name], check=True)
    (package.programs / "node").symlink_to(node)  # Last, since it marks the package as installed.


def _node(oldest):
    """A Node of at least this version, with npm beside it."""
    from_conda = CACHE / "node" / "bin" / "node"
    for node in filter(None, map(shutil.which, ["node", from_conda])):
        if _version(node) >= oldest and Path(node).with_name("npm").exists():
            return Path(node)
    if not shutil.which("micromamba"):
        sys.exit(f"Put Node {oldest[0]}.{oldest[1]} or later on PATH, with npm, or micromamba to install it.")
    create = ["micromamba", "create", "--quiet", "--yes", "--prefix", CACHE / "node"]
    subprocess.run([*create, "--channel", "conda-forge", _CONDA_NODE], check=True)
    return from_conda


def _version(node):
    printed = subprocess.run([node, "--version"], capture_output=True, text=True, check=True).stdout
    major, minor, _ = printed.removeprefix("v").split(".", 2)
    return int(major), int(minor)
