"""`python -m bench` runs every benchmark, and rewrites the figures in docs/speed.md and the README.

With arguments, it passes them to pytest and only prints, as in `python -m bench -k tilemap`.
"""

import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from matplotlib.figure import Figure

ROOT = Path(__file__).parent.parent
RESULTS = ROOT / ".benchmarks" / "latest.json"
HEADLINES = (
    "`exact.over`, ARGB on xrgb8888",
    "`kirikiri.ps_overlay`, ARGB on xrgb8888",
    "`sphere.image_blend`, ARGB on rgb565",
    "10,000 alpha sprites",
    "A scrolling 8x8 tilemap at 1920x1080",
)
PACKAGES = ["numba", "numpy", "pygame-ce", "pillow", "opencv-python-headless", "skia-python"]


def table(*rows):
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([head, "|---" * len(rows[0]) + "|", *body])


def verdict(job):
    return job["target"] if job["met"] else f"**missed:** {job['target']}"


def figures(machine, jobs):
    races = [
        (job["job"], job["measured"], f"{job['alone']:.2f}x", ", ".join(job["peers"]), verdict(job))
        for job in jobs
        if "ratio" in job
    ]
    others = [(job["job"], job["measured"], verdict(job)) for job in jobs if "ratio" not in job]
    behind = [
        (name, f"{size[0]}x{size[1]}", f"{ratio:.2f}x", peer)
        for job in jobs
        for ratio, size, name, peer, _ in job.get("behind", [])
    ]
    cpu, versions = machine["cpu"], ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    vectors = "AVX-512" if "avx512bw" in cpu["flags"] else "AVX2" if "avx2" in cpu["flags"] else cpu["arch"]
    parts = [
        f"{cpu['brand_raw']} ({vectors}), {cpu['count']} logical CPUs, {machine['system']}, "
        f"Python {machine['python_version']}, {versions}.",
        table(("Job", "Speed against the fastest peer", "On one thread", "That peer", "Target"), *races),
        table(("Job", "Measured", "Target"), *others),
    ]
    return "\n\n".join(parts + [table(("Large job that is behind", "Size", "Speed", "Peer"), *behind)] * bool(behind))


def draw_chart(jobs, path):
    jobs = sorted((job for job in jobs if "ratio" in job), key=lambda job: job["ratio"])
    names, ratios = [job["job"].replace("`", "") for job in jobs], [job["ratio"] for job in jobs]
    axes = Figure((10, 1 + 0.24 * len(jobs)), layout="constrained").subplots()
    colors = ["#3b7dd8" if job["met"] else "#e08a2c" for job in jobs]
    axes.barh(names, [ratio - 1 for ratio in ratios], left=1, color=colors)
    axes.scatter([job["alone"] for job in jobs], names, s=12, color="#222", zorder=3)
    for row, job in enumerate(jobs):
        axes.annotate(f"{job['ratio']:.1f}x", (max(job["ratio"], job["alone"], 1) * 1.08, row), va="center", size=9)
    axes.set(xscale="log", xlim=(0.4, max(ratios) * 1.8), ylim=(-1, len(jobs)))
    axes.set_xlabel("Speed against the fastest peer. Dots: one thread. Orange: target missed.")
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.axvline(1, color="#222", linewidth=0.8)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.figure.savefig(path, dpi=100)


def headlines(jobs):
    rows = [(job["job"], f"{job['ratio']:.1f}x", f"{job['alone']:.1f}x") for job in jobs if job["job"] in HEADLINES]
    return table(("Job", "Speed", "On one thread"), *rows)


def rewrite(page, text):
    before, _, rest = page.read_text(encoding="utf-8").partition("<!-- figures -->")
    after = rest.partition("<!-- end -->")[2]
    page.write_text(f"{before}<!-- figures -->\n\n{text}\n\n<!-- end -->{after}", encoding="utf-8")


def publish():
    results = json.loads(RESULTS.read_text())
    jobs = [each["extra_info"] for each in results["benchmarks"] if "job" in each["extra_info"]]
    rewrite(ROOT / "docs" / "speed.md", figures(results["machine_info"], jobs))
    rewrite(ROOT / "README.md", headlines(jobs))
    draw_chart(jobs, ROOT / "docs" / "images" / "speed.png")


if __name__ == "__main__":
    RESULTS.parent.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "pytest", "bench", "--tb=line", "--benchmark-quiet", f"--benchmark-json={RESULTS}"]
    status = subprocess.run([*command, *sys.argv[1:]], cwd=ROOT).returncode
    if status in (0, 1) and not sys.argv[1:]:  # 1: a target was missed
        publish()
    sys.exit(status)
