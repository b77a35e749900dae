PYTHON ?= python3
VENV ?= .venv
MARKS ?= not medium and not slow
MODEL_ENV = .venv-model
MODEL = HuggingFaceTB/SmolLM2-135M-Instruct
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test test-all lint test-lowest test-model faults bench screenshot

# Open the app on the sample, or on DATA=path.
run: $(VENV)/.app
	$(BIN)/stemreview $(or $(DATA),data/)

test: $(VENV)/.test
	$(BIN)/pytest -n auto -m '$(MARKS)' $(ARGS)

test-all: $(VENV)/.test-all $(VENV)/.trainers
	$(BIN)/pytest -n auto --hypothesis-profile=thorough $(ARGS)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests again, with each dependency at the lowest version that pyproject.toml allows.
test-lowest:
	$(PYTHON) -m venv .venv-lowest
	$(PYTHON) -c 'import tomllib; p = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
		extras = p["optional-dependencies"]; \
		print(*p["dependencies"], *extras["llm"], *extras["opencc"], *extras["parquet"], *extras["speech"], sep="\n")' \
		| sed 's/>=/==/' > .venv-lowest/lowest.txt
	$(MAKE) test VENV=.venv-lowest MARKS='not slow' PINS='-c .venv-lowest/lowest.txt'

# `judge` and `tune` against a real server with a small model.
test-model: $(VENV)/.test $(MODEL_ENV)/.ready
	STEMREVIEW_TEST_SERVER=$(abspath $(MODEL_ENV))/bin/transformers STEMREVIEW_TEST_MODEL=$(MODEL) \
		$(BIN)/pytest tests/llm/test_real_server.py

faults: $(VENV)/.test
	STEMREVIEW_FAULTS=long $(BIN)/pytest tests/faults --timeout 0

bench: $(VENV)/.test
	$(BIN)/python -m benchmarks $(ARGS)

screenshot: $(VENV)/.test
	$(BIN)/python -m tests.screenshot

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"stemreview needs Python 3.11 or newer. Choose one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml | $(BIN)/pip
	$(INSTALL) -e '.[all]'
	@touch $@

$(VENV)/.test: pyproject.toml | $(BIN)/pip
	$(INSTALL) $(PINS) -e '.[test]'
	@touch $@

$(VENV)/.test-all: $(VENV)/.test
	$(INSTALL) -e '.[test-all]'
	@touch $@

# tests/recipes reads the source of these and never imports it, so PyTorch is not needed.
$(VENV)/.trainers: Makefile | $(BIN)/pip
	rm -rf $(VENV)/trainers
	$(INSTALL) --no-deps --no-compile --ignore-requires-python --target $(VENV)/trainers trl==1.20.0 verl==0.9.1
	@touch $@

$(MODEL_ENV)/.ready:
	rm -rf $(MODEL_ENV)
	micromamba create -q -y -p $(abspath $(MODEL_ENV)) -c conda-forge python=3.12 pytorch-cpu pip
	$(MODEL_ENV)/bin/python -m pip install --quiet 'transformers[serving]' requests pillow
	$(MODEL_ENV)/bin/python -c 'from transformers import pipeline; pipeline("text-generation", "$(MODEL)")'
	@touch $@

$(VENV)/.lint: $(VENV)/.test
	$(INSTALL) -e '.[lint]'
	@touch $@
