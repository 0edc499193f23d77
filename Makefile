PYTHON ?= python$(shell cat .python-version)
OUT ?= out
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet
UV := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraints constraints.txt
TORCH := $(shell grep '^torch==' constraints.txt)
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test loop benchmarks specialists

demo: .venv/core
	$(BIN)/preceptor review examples/sessions --sessions examples/sessions.csv --writer none --out $(OUT)/demo

# Train, review and evaluate, on bundled data alone. A rerun starts afresh.
loop: .venv/core
	rm -rf $(OUT)/loop
	$(BIN)/preceptor finetune qlora examples/loop.yaml --data examples/coded.csv --data examples/sessions --out $(OUT)/loop/adapter
	$(BIN)/preceptor review examples/sessions --sessions examples/sessions.csv --writer transformers --adapter $(OUT)/loop/adapter --out $(OUT)/loop/reports
	$(BIN)/preceptor eval techniques --data examples/coded.csv --writer transformers --adapter $(OUT)/loop/adapter --untuned --out $(OUT)/loop/results

test: .venv/all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/pytest

# Hours on two cores, which should be otherwise idle. Most read the corpora in ../shared/data.
BENCHMARKS ?= review deidentify pooling recordings clinic outcomes training generation \
	misc_codes risk architectures fusion
benchmarks: .venv/all
	for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python benchmarks/$$name.py || exit; done

# CORPORA is a folder that `preceptor download` has filled.
specialists: .venv/core
	for name in conversation sentences risk conversation-large risk-large; do \
		$(BIN)/preceptor finetune specialist $$name --data $(CORPORA) --out $(OUT)/$$name || exit; \
		[ $$name != risk-large ] || cp $(OUT)/$$name/encoder.onnx specialists/weights/large.onnx; \
		rm $(OUT)/$$name/encoder.* $(OUT)/$$name/tokenizer.json; \
		cp $(OUT)/$$name/* specialists/weights/$$name/; \
	done

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(PIP) uv

# On Linux the default torch is a CUDA build of several gigabytes. Without a GPU, take a CPU build
# from wherever pip is set to look, or else from its makers.
.venv/core: pyproject.toml constraints.txt | $(BIN)/uv
	command -v nvidia-smi >/dev/null \
		|| $(PIP) --no-deps '$(TORCH)+cpu' 2>/dev/null \
		|| $(UV) --no-deps --torch-backend cpu torch || true
	$(UV) --compile-bytecode --editable .
	touch $@

.venv/all: .venv/core
	$(UV) --compile-bytecode --editable '.[dev,clinic,outcomes,media,ray]'
	touch $@
