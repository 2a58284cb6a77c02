PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint

demo: .venv/.product
	@$(BIN)/maintainer demo

test: .venv/.test
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@echo "Installed. The first scan also compiles its kernels, which can take a minute."
	@touch $@

.venv/.test: .venv/.product
	$(INSTALL) -e '.[test]'
	@touch $@

.venv/.lint: .venv/.test
	$(INSTALL) -e '.[lint]'
	@touch $@
