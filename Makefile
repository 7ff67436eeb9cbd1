PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint docs
.DELETE_ON_ERROR:

run: .venv/has-alison
	@$(BIN)/alison

test: .venv/has-tools
	$(BIN)/pytest -q -n auto --dist loadgroup

lint: .venv/has-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/has-alison
	$(BIN)/python docs/generate.py

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ALISON needs Python 3.11 or newer; name one, as in: make PYTHON=python3.12")'
	@$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

# These files record an install, which is repeated only when pyproject.toml changes.
.venv/has-alison: pyproject.toml | .venv/pyvenv.cfg
	@echo "Installing ALISON in .venv..." >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -e . >&2
	@touch $@

.venv/has-tools: pyproject.toml | .venv/pyvenv.cfg
	@echo "Installing ALISON and its development tools in .venv..." >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".[dev]" >&2
	@touch $@ .venv/has-alison
