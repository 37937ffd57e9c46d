PYTHON ?= python3
VENV ?= .venv
FILE ?= examples/abstract.txt
BIN = $(VENV)/bin

.PHONY: run test lint

run: $(VENV)/installed
	@$(BIN)/titlesmith suggest "$(FILE)"

test: $(VENV)/installed-dev
	$(BIN)/pytest

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install --quiet torch==2.13.0 --editable ".[dev]"
	@touch $@
