import re
import subprocess
import sys
import tomllib
from pathlib import Path

import driftline
import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/python.md").read_text()


@pytest.mark.filterwarnings("ignore::driftline.DriftlineWarning")
def test_the_examples_run_in_order(tmp_path, monkeypatch, capsys):
    examples = re.findall(
        r"^```python\n(.*?)^```", PAGE + (ROOT / "README.md").read_text(), re.MULTILINE | re.DOTALL
    )
    assert len(examples) > 3
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples:
        exec(example, names)  # noqa: S102
        assert capsys.readouterr().out.strip()


def test_the_page_names_every_function():
    for name in driftline.__all__:
        assert name[0].isupper() or f"`{name}(" in PAGE


def test_the_package_has_the_cores_version_and_needs_no_optional_library():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["version"] == driftline.__version__
    script = "import sys, driftline; print({'anndata', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
