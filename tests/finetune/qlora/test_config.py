import pytest

from preceptor.finetune.qlora.config import Config, load_config
from preceptor.schema.errors import SettingsError


def test_the_defaults_are_the_t4_preset():
    assert load_config() == Config()


def test_the_paper_preset_has_the_papers_settings():
    paper = load_config("paper")
    settings = paper.rank, paper.alpha, paper.learning_rate, paper.batch_size, paper.epochs
    assert settings == (64, 16, 2e-4, 4, 5)
    assert (paper.optimizer, paper.accumulate) == ("paged_adamw_32bit", 1)


def test_a_file_from_notepad_is_read_and_options_override_it(tmp_path):
    path = tmp_path / "run.yaml"
    path.write_text("learning_rate: 1e-4\r\nmax_steps: 5\r\n", encoding="utf-16")
    config = load_config(path, max_steps=7, model=None)
    assert (config.learning_rate, config.max_steps) == (1e-4, 7)


def test_every_fault_shows_at_once(tmp_path, preceptor):
    path = tmp_path / "run.yaml"
    path.write_text("rank: 0\nlearning_rte: 1\noptimizer: sgd\n")
    result = preceptor("finetune", "qlora", path, "--data", "x", "--out", tmp_path / "o", status=1)
    [line] = result.stderr.splitlines()
    assert all(name in line for name in ("run.yaml", "rank", "learning_rte", "optimizer"))


def test_an_unknown_preset_names_the_known_ones():
    with pytest.raises(SettingsError, match=r"cpu, demo, paper, t4"):
        load_config("a100")


def test_every_setting_is_documented(root):
    page = (root / "docs" / "training.md").read_text()
    assert [name for name in Config.model_fields if f"`{name}`" not in page] == []
