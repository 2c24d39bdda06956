"""`python -m bench` runs every benchmark, and rewrites the figures in docs/speed.md and the README.

With arguments, it passes them to pytest and only prints, as in `python -m bench -k tilemap`.
"""

import subprocess
import sys

from bench.publish import RESULTS, ROOT, publish

RESULTS.parent.mkdir(exist_ok=True)
is_partial = bool(sys.argv[1:])
results = RESULTS.with_stem("partial") if is_partial else RESULTS
command = [sys.executable, "-m", "pytest", "bench", "--tb=line", "--benchmark-quiet", f"--benchmark-json={results}"]
status = subprocess.run([*command, *sys.argv[1:]], cwd=ROOT).returncode
if status in (0, 1) and not is_partial:  # 1: a target was missed
    publish()
sys.exit(status)
