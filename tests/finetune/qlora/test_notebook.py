"""Train, review and evaluate by the notebook's own commands, on the small model."""

import json


def test_the_notebooks_commands_run(root, preceptor, table, tmp_path):
    session = tmp_path / "short.txt"
    session.write_text("Therapist: How was your week?\nClient: Fine.\nTherapist: Stop smoking.\n")
    config = tmp_path / "quick.yaml"
    config.write_text("model: small\nrank: 4\nwritten: false\nbatch_tokens: 128\naccumulate: 1\n")
    cells = json.loads((root / "examples" / "t4.ipynb").read_text())["cells"]
    lines = [line for cell in cells for line in cell["source"] if line.startswith("!preceptor")]
    values = {"CONFIG": config, "DATA": table, "SESSIONS": session, "WRITER": "transformers"}
    for line in lines:
        if "download" not in line:
            words = [word.format(LIMIT="--max-steps=2", **values) for word in line.split()]
            preceptor(*words[1:], cwd=tmp_path)

    card = json.loads((tmp_path / "adapter" / "preceptor.json").read_text())
    assert (card["tasks"], card["four_bit"]) == (["code", "report"], True)
    report = json.loads((tmp_path / "reports" / "short.json").read_text())
    assert report["provenance"]["adapter"] and report["provenance"]["demonstration"]
    assert all(turn["llm_codes"] for turn in report["turns"])
    assert (tmp_path / "results" / "techniques.html").is_file()
