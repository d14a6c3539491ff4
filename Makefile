# Not 3.15, for which ONNX Runtime has no build yet.
PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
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

# Pins the latest releases that pyproject.toml allows. Needs uv.
requirements:
	uv pip compile --quiet --upgrade --universal --python-version $(PYTHON_VERSION) --no-annotate \
		--custom-compile-command "make requirements" pyproject.toml -o requirements.txt
	uv pip compile --quiet --upgrade --universal --python-version $(PYTHON_VERSION) --no-annotate \
		--custom-compile-command "make requirements" --group dev -c requirements.txt -o requirements-dev.txt

$(VENV)/pyvenv.cfg: .python-version
	@$(PYTHON) -V 2>/dev/null | grep -qF ' $(PYTHON_VERSION).' || \
		{ echo "Python $(PYTHON_VERSION) is needed. Install it, or name it: make PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv --clear $(VENV)

$(VENV)/.installed: requirements.txt pyproject.toml $(VENV)/pyvenv.cfg
	@echo "Installing Python packages into $(VENV). This takes a minute or so, once."
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --no-deps -r requirements.txt -e .
	@touch $@

$(VENV)/.installed-dev: requirements-dev.txt $(VENV)/.installed
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --no-deps -r requirements-dev.txt
	@touch $@
