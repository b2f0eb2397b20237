PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: run test lint bench chaos

run: .venv/.run
	$(BIN)/jobgate serve

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto $(if $(ALL),,-m "not slow")

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

SEED ?= 1
chaos: .venv/.dev
	$(BIN)/python -m tests.chaos --database sqlite --seed $(SEED)
	$(BIN)/python -m tests.chaos --database postgresql --seed $(SEED)
	$(BIN)/pytest tests/chaos/drills.py --capture no

bench: .venv/.dev
	@$(BIN)/python -m bench $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[dev]'
	touch $@ .venv/.run
