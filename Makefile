PYTHON ?= python3
VENV ?= .venv
PRESET ?= default
PARSER ?= udpipe
BIN := $(VENV)/bin
DATA := $(if $(UD),--data "$(UD)")
# build/ is ours, so a run may replace one with other settings there.
STORE := -o build/results --force

.PHONY: demo test lint wheel experiments results tables measure parsers bench

demo: $(VENV)/installed
	$(BIN)/harmonize detect experiments/language --html build/demo/report.html
	$(BIN)/harmonize unify experiments/language -o build/demo/unified
	$(BIN)/harmonize experiment demo --parser fast --html build/demo/experiment.html
	@echo "Open $(CURDIR)/build/demo/report.html"
	@echo "Review the repairs: $(BIN)/harmonize review build/demo/unified"

test: $(VENV)/installed-dev
	$(BIN)/pytest

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Build a wheel, install it in a new environment, and run the main job from another folder.
wheel: $(VENV)/installed
	rm -rf build/wheel
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir build/wheel .
	PYTHON="$(PYTHON)" sh tests/installed.sh "$(CURDIR)"/build/wheel/harmonize-*.whl

experiments: $(VENV)/installed
	$(BIN)/harmonize experiment paper $(DATA) --parser $(PARSER) --preset $(PRESET) $(STORE) --html build/results/paper.html

# Rebuild the tables in experiments/results. The JSON files quote treebank sentences, so they stay out.
results: $(VENV)/installed
	$(BIN)/harmonize experiment paper $(DATA) --preset default --preset quick $(STORE)
	$(BIN)/harmonize experiment suggested $(DATA) $(STORE)
	$(BIN)/harmonize experiment merge --seeds 1 $(DATA) $(STORE)
	cd build/results && cp paper.tsv paper-relations.tsv suggested.tsv merge.tsv *-summary.tsv "$(CURDIR)/experiments/results/"

tables: $(VENV)/installed
	$(BIN)/python -m benchmarks.paper_tables "$(UD)"

measure: $(VENV)/installed-bench
	for name in detection bundled_rules latin punctuation agreement answer_keys rediscovery validity unification thresholds coverage; do $(BIN)/python -m benchmarks.$$name || exit 1; done

parsers: $(VENV)/installed
	$(BIN)/python -m benchmarks.fast_parser $(PART)
	$(BIN)/python -m benchmarks.pooling

bench: $(VENV)/installed-bench
	$(BIN)/python -m benchmarks.speed $(PART)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@ $(VENV)/installed
