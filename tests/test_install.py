"""The package works from a wheel, away from the checkout."""

import shutil
import subprocess
import sys
import zipfile

import pytest
from support import LESSONS, ROOT


def test_a_wheel_carries_the_course_and_keeps_it_from_submissions(tmp_path):
    pytest.importorskip("setuptools", "70.1")
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"))
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    installed = tmp_path / "site-packages"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed)

    def files(folder):
        return {
            path.relative_to(folder)
            for path in folder.rglob("*.*")
            if path.is_file() and path.parent.name != "__pycache__"
        }

    for part in "lessons", "grader", "checks":
        assert files(installed / part) == files(ROOT / part)

    def check(answer):
        (tmp_path / "miniflow.py").write_text(answer)
        run = f"import sys; sys.path.insert(1, {str(installed)!r}); import cli; "
        run += "assert 'site-packages' in cli.__file__; cli.main()"
        return subprocess.run(
            [sys.executable, "-c", run, "check", "6", "miniflow.py"], cwd=tmp_path, capture_output=True
        )

    assert check((LESSONS / "lesson-06/solution/miniflow.py").read_text()).returncode == 0
    if sys.platform == "linux":
        copied = check(f"exec(open({str(installed / 'lessons/lesson-06/solution/miniflow.py')!r}).read())")
        assert copied.returncode == 1 and b"was stopped" in copied.stdout
