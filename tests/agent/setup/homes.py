"""Writing and reading the files of a temporary home, and running what they register."""

import json
import subprocess

import running

DAD = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "My dad died last week"})


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def load(path):
    return json.loads(path.read_bytes())


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def run(words, folder, stdin=DAD, **options):
    env = running.environment({"PU_HOME": None, "PATH": None})
    return subprocess.run(words, input=stdin.encode(), capture_output=True, cwd=folder, env=env, check=False, **options)
