# Each target builds its own environment in .venv. It needs only Python 3.11 or later.

PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test notebooks lint clean

demo: .venv/installed
	$(BIN)/sudokulab compare -b cp -b pysat -b cpsat -b dlx -b backtracking

# The tests start many interpreters, which must find the bytecode of those before them.
test: .venv/installed-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --dist worksteal

# The settings make JupyterLab render a page of the manual, instead of opening its source.
notebooks: .venv/installed-notebooks
	$(BIN)/jupyter lab --allow-root --ServerApp.root_dir=. --LabApp.default_url=/lab/tree/notebooks \
		--LabApp.app_settings_dir=notebooks/.settings

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

clean:
	rm -rf .venv build dist *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@ .venv/installed
