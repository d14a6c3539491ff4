PYTHON ?= python3
PORT ?= 8000
VENV := .venv
BIN := $(VENV)/bin
# Packages are compiled as they are first imported. Unless that is kept, every start repeats it.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help demo run install test lint requirements

help:
	@echo "make demo   start on a fictional news day (PORT=$(PORT))"
	@echo "make run    start your own newsroom"
	@echo "make test   run every test"
	@echo "make lint   run ruff, mypy and import-linter"

demo: install
	@exec $(BIN)/intheknow up --demo --port $(PORT)

run: install
	@exec $(BIN)/intheknow up --port $(PORT)

install: $(VENV)/.installed

test: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses=2 --dist=loadgroup

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins again from pyproject.toml. Needs uv.
requirements:
	uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make requirements" pyproject.toml -o requirements.txt
	uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make requirements" --group dev -c requirements.txt -o requirements-dev.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing Python packages into $(VENV). This takes a minute or so, once."
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --no-deps -r requirements.txt -e .
	@touch $@

$(VENV)/.installed-dev: requirements-dev.txt $(VENV)/.installed
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --no-deps -r requirements-dev.txt
	@touch $@
