"""Write the last full run's figures into docs/speed.md and the README. It runs alone as `python -m bench.publish`."""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

ROOT = Path(__file__).parent.parent
RESULTS = ROOT / ".benchmarks" / "latest.json"
PACKAGES = ["numba", "numpy", "pygame-ce", "blend2d-python", "pillow", "opencv-python-headless", "skia-python"]
FIRST_FILES = ["test_blends", "test_sprites", "test_games", "test_emulators", "test_threads", "test_corners"]
"""Their tables come first, in this order. Any other file's follow."""


def table(*rows):
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([head, "|---" * len(rows[0]) + "|", *body])


def race_row(name, job):
    share = f" ({job['of_limit']:.0%} of the limit)" if job["of_limit"] else ""
    return name, f"{job['alone']:.1f}x", f"{job['ratio']:.1f}x{share}", "; ".join(job["peers"])


def races(rows):
    return table(("Job", "One thread", "Default threads", "Against"), *rows)


def tables(jobs):
    for title in dict.fromkeys(job["table"] for job in jobs):
        own = [job for job in jobs if job["table"] == title]
        yield title
        if rows := [race_row(job["job"], job) for job in own if "ratio" in job]:
            yield races(rows)
        if rows := [(job["job"], job["measured"]) for job in own if "ratio" not in job]:
            yield table(("Job", "Measured"), *rows)


def describe(machine):
    cpu, versions = machine["cpu"], ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    build = "AVX2" if "avx2" in cpu["flags"] else cpu["arch"]
    return (
        f"Compiled for {build}, on {cpu['brand_raw']}{' with AVX-512' * ('avx512bw' in cpu['flags'])}, "
        f"{cpu['count']} logical CPUs, {machine['system']}, Python {machine['python_version']}, {versions}."
    )


def draw_chart(jobs, path):
    axes, rows = Figure((9, 1 + 0.42 * len(jobs)), layout="constrained").subplots(), np.arange(len(jobs))
    for figure, label, color, shift in (
        ("alone", "One thread", "#9dbeeb", -0.2),
        ("ratio", "Default threads", "#2f6bc0", 0.2),
    ):
        bars = axes.barh(rows + shift, [job[figure] for job in jobs], 0.4, color=color, label=label)
        axes.bar_label(bars, fmt="{:.1f}x", padding=3, size=8)
    axes.set_yticks(rows, [job["headline"].replace("`", "") for job in jobs])
    axes.set_xlabel("Speed against the fastest peer")
    axes.invert_yaxis()
    axes.axvline(1, color="#222", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    axes.figure.legend(loc="outside upper right", ncols=2, frameon=False)
    axes.figure.savefig(path, dpi=100)


def rewrite(page, marker, text):
    before, start, rest = page.read_text(encoding="utf-8").partition(f"<!-- {marker} -->")
    after = rest.partition("<!-- end -->")[2]
    page.write_text(f"{before}{start}\n\n{text}\n\n<!-- end -->{after}", encoding="utf-8")


def place(benchmark):
    file = Path(benchmark["fullname"].partition("::")[0]).stem
    return FIRST_FILES.index(file) if file in FIRST_FILES else len(FIRST_FILES)


def publish():
    results, page = json.loads(RESULTS.read_text()), ROOT / "docs" / "speed.md"
    jobs = [each["extra_info"] for each in sorted(results["benchmarks"], key=place) if "job" in each["extra_info"]]
    leading = [job for job in jobs if job.get("headline")]
    rows = [race_row(job["headline"], job) for job in leading]
    rewrite(ROOT / "README.md", "headlines", table(("Job", "One thread", "Default threads"), *(r[:3] for r in rows)))
    chart = "![The table above as bars](images/speed.png)"
    rewrite(page, "headlines", "\n\n".join([races(rows), chart, describe(results["machine_info"])]))
    rewrite(page, "figures", "\n\n".join(tables(jobs)))
    draw_chart(leading, ROOT / "docs" / "images" / "speed.png")


if __name__ == "__main__":
    publish()
