"""The page of benchmarks. A section is a module's docstring, its command, the hardware, and whatever it printed."""

import os
import platform
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "benchmarks.md"
# In the page's order.
BENCHMARKS = (
    "rounds",
    "leagues",
    "guarantee",
    "cheats",
    "certificates",
    "protections",
    "paired",
    "cases",
    "free",
    "free_scale",
    "race",
    "race_fields",
    "fide",
    "odds",
    "cut",
    "estimates",
    "leaderboard",
    "tiers",
    "tiers_budget",
    "peer",
    "judged",
    "paper_budget",
    "paper_confidence",
    "paper_elimination",
    "start_up",
    "keys",
    "scale",
    "long_queue",
    "race_speed",
    "swiss_speed",
    "bracket_speed",
    "judged_speed",
    "leaderboard_speed",
    "importing",
    "exporting",
    "running",
    "flaky",
    "kills",
    "backups",
    "phones",
    "hall_while_pairing",
)


def regenerate(name: str) -> bool:
    """Each runs in its own process, so that none inherits another's memory or imports."""
    print(f"\n## {name}\n", flush=True)
    lines, command = [], [sys.executable, "-X", "utf8", "-u", "-m", f"benchmarks.{name}"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8") as benchmark:
        assert benchmark.stdout is not None
        for line in benchmark.stdout:
            print(line, end="", flush=True)
            lines.append(line)
    if benchmark.returncode or not lines:
        return False
    rewrite(name, hardware(), "".join(lines))
    return True


def rewrite(name: str, measured_on: str, figures: str) -> None:
    method = import_module(f"benchmarks.{name}").__doc__ or ""
    introduction, *others = re.split(r"^## ", PAGE.read_text("utf-8"), flags=re.MULTILINE)
    sections = {text.partition("\n")[0]: text for text in others}
    sections[name] = (
        f"{name}\n\n{method.strip()}\n\n`python -m benchmarks {name}` on {measured_on}\n\n{figures.strip()}"
    )
    ordered = [sections[each] for each in BENCHMARKS if each in sections]
    PAGE.write_text("\n\n## ".join(text.strip() for text in (introduction, *ordered)) + "\n", "utf-8", newline="\n")


def hardware() -> str:
    details = Path("/proc/cpuinfo")  # On Linux, the standard library does not name the processor.
    named = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    load = f", at a load average of {os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else ""  # Windows has none.
    return (
        f"{os.cpu_count()} cores of {named[1] if named else platform.processor()}, with {platform.system()} and "
        f"Python {platform.python_version()}{load}."
    )
