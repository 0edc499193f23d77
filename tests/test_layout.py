"""The folders keep to their imports, and the package holds all of them."""

import ast
import tomllib

import pytest

_BASE = {"ingest", "serialize", "specialists", "fidelity", "triage", "serving", "report"}
MAY_IMPORT = {
    "schema": set(),
    **{folder: set() for folder in _BASE},
    "review": _BASE,
    "finetune": _BASE | {"review"},
    "eval": _BASE | {"review", "finetune"},
    "outcomes": {"ingest", "report", "eval"},
    "clinic": {"review", "ingest", "report"},
    "cli": _BASE | {"review", "finetune", "eval", "outcomes", "clinic"},
}


def imported_folders(file, root):
    depth = len(file.relative_to(root).parts)
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level == depth:
            names = [node.module] if node.module else [alias.name for alias in node.names]
            yield from (name.partition(".")[0] for name in names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            assert not node.module.startswith("preceptor"), f"{file}: use a relative import"


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_what_it_may(root, folder):
    allowed = MAY_IMPORT[folder] | {"schema", folder}
    strays = {
        (str(file.relative_to(root)), name)
        for file in (root / folder).rglob("*.py")
        for name in imported_folders(file, root)
        if name not in allowed
    }
    assert not strays


def test_every_source_folder_is_packaged(root):
    listed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {
        ".".join(("preceptor", *file.parent.relative_to(root).parts))
        for folder in MAY_IMPORT
        for file in (root / folder).rglob("*.py")
    }
    assert found <= set(listed)
    assert not (root / "__init__.py").exists()


def test_the_weights_fit_their_budget(root):
    weights = [
        file
        for folder in MAY_IMPORT
        for file in (root / folder).rglob("*")
        if file.suffix in (".onnx", ".safetensors")
    ]
    assert 0 < sum(file.stat().st_size for file in weights) <= 55_000_000
