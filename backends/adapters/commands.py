"""The `command` option of the backends that run an outside program. No shell ever sees it."""

import os
import re
import shlex
import shutil
from pathlib import Path


def split(command: str) -> list[str]:
    """Split as a shell does, but keep the backslashes of a path: only spaces and quotes escape."""
    protected = re.sub(r"""\\(?![ "'])""", "\0", command)
    return [word.replace("\0", "\\") for word in shlex.split(protected)]


def checked(text: object) -> str:
    """The command as text. Raises ValueError if its quotes do not pair up."""
    split(str(text))
    return str(text)


def files_named(command: str) -> list[Path]:
    """The program, and any script or other file that the command names."""
    named = (shutil.which(word) or word for word in split(command))
    return [Path(name) for name in named if os.path.isfile(name)]


def last_words(verb: str, output: str) -> str:
    """A sentence to append to a message, which quotes the last line of the output if it has one."""
    return "".join(f" It {verb}: {line[:200]}" for line in output.strip().splitlines()[-1:])
