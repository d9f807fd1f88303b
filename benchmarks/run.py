"""Time learn beside its peers: python3 benchmarks/run.py [PART ...]"""

import argparse
import tempfile
from pathlib import Path

from bench import ROOT, Bench
from checking import cold_check, every_lesson, large_inputs, other_commands, verify_after_an_edit
from classes import a_class, large_classes
from diagnosing import diagnoses
from gradebook import term_gradebook
from kinds import kinds_of_check, lesson_commands
from notebooks import notebook_class
from real_class import real_class
from report import report_page
from saving import live_runner
from suites import suite_class
from tables import large_tables

ALL = (cold_check, diagnoses, live_runner, real_class, a_class, notebook_class, suite_class, verify_after_an_edit)
ALL += (other_commands, kinds_of_check, lesson_commands)
ALL += (every_lesson, large_inputs, large_tables, large_classes, term_gradebook, report_page)
PARTS = {part.__name__: part for part in ALL}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
parser.add_argument("--programs", type=Path, help="a course with real programs in each lesson's answers/ folder")
options = parser.parse_args()
chosen = options.parts or list(PARTS)
if unknown := set(chosen) - set(PARTS):
    parser.error(f"unknown part: {', '.join(unknown)}")
with tempfile.TemporaryDirectory() as scratch:
    bench = Bench((ROOT / ".venv-benchmarks").resolve(), Path(scratch), options.programs and options.programs.resolve())
    bench.install()
    for name in chosen:
        print(f"\n### {name}\n\n| Work | Result | Ratio |\n|---|---|---|")
        PARTS[name](bench)
