import re
from pathlib import Path

import pytest

from configs.loading import load_settings
from configs.reference import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLES = [text for page in PAGES for text in re.findall(r"```yaml\n(?!# banks)(.*?)```", page.read_text(), re.DOTALL)]


def test_the_settings_reference_is_current():
    assert (ROOT / "docs/settings.md").read_text() == reference() + "\n"


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_of_settings_loads(example, tmp_path, monkeypatch):
    for variable in re.findall(r"\$\{(\w+)\}", example):
        monkeypatch.setenv(variable, "a-secret-of-some-length")
    (tmp_path / "example.yaml").write_text(example)
    assert load_settings(tmp_path / "example.yaml") != load_settings(None, {"data_dir": tmp_path / "data"})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_python_example_runs(processes, staged, ffmpeg):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/commands.md").read_text(), re.DOTALL)
    (processes.folder / "recordings").mkdir()
    ffmpeg(staged["gate"], "recordings/gate.mp4", "-t", "4")
    assert processes.run("python", "-c", example).stdout.split()[2:] == ["person_detected"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_files_that_a_page_names_exist(page):
    named = re.findall(r"[` ]((?:\w+/)+\w+\.py)", page.read_text())
    assert [name for name in named if not (ROOT / name).exists()] == []
