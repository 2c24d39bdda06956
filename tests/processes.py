"""Run a program in a Python of its own, for what depends on start-up or could kill the process."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).parent.parent


def start_python(program, folder, **environment):
    path, text = folder / "program.py", textwrap.dedent(program)
    if not path.exists() or path.read_text() != text:  # a new time stamp would empty its own Numba cache
        path.write_text(text)
    search_path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(ROOT)]))
    variables = os.environ | {"PYTHONPATH": search_path} | {name: str(value) for name, value in environment.items()}
    return subprocess.Popen(
        [sys.executable, path], cwd=folder, env=variables, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


def finish(process):
    try:
        output, errors = process.communicate(timeout=900)
    finally:
        process.kill()
    assert process.returncode == 0, f"exit status {process.returncode}\n{errors}"
    assert "Exception in thread" not in errors, errors  # which leaves the status at 0
    return output


def run_python(program, folder, **environment):
    """Returns what it prints. It must exit with status 0, and none of its threads may fail."""
    return finish(start_python(program, folder, **environment))
