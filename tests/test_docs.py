import re
from pathlib import Path

from bot.core.settings import Settings
from scripts.make_reference import REFERENCE, reference

ROOT = Path(__file__).parents[1]


def test_the_command_reference_is_current():
    assert REFERENCE.read_text(encoding="utf-8") == reference(), "run: uv run python -m scripts.make_reference"


def test_the_example_lists_every_setting():
    listed = set(re.findall(r"^(\w+)=", (ROOT / ".env.example").read_text(), re.MULTILINE))
    assert listed == {
        field.validation_alias or f"USHER_{name.upper()}" for name, field in Settings.model_fields.items()
    }


def test_paths_in_the_docs_exist():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path in re.findall(r"`((?:bot|data|engine|tests)/[\w./]+)`", page.read_text(encoding="utf-8")):
            assert (ROOT / path).exists(), f"{page.name} names {path}"


def test_links_between_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
