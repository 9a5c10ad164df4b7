PYTHON ?= python3
BIN := .venv/bin
CSS := $(BIN)/css-beautify --indent-size=2 --space-around-combinator --end-with-newline

.PHONY: install demo test lint format benchmarks lock lowest

# uv installs the same packages several times faster than pip.
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --constraint requirements.txt

.venv/for-use: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt uv
	$(INSTALL) --editable .
	touch $@

.venv/for-development: .venv/for-use
	$(INSTALL) --editable '.[dev]'
	touch $@

install: .venv/for-development

demo: .venv/for-use
	$(BIN)/riskboard demo $(ARGS)

test: install
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djangofmt --check --extend-exclude documents templates
	$(BIN)/djangofmt --check --profile jinja templates/documents
	$(CSS) static/site.css | diff static/site.css -
	$(BIN)/mypy
	$(BIN)/lint-imports

format: install
	$(BIN)/ruff format .
	$(BIN)/djangofmt --extend-exclude documents templates
	$(BIN)/djangofmt --profile jinja templates/documents
	$(CSS) --replace static/site.css

benchmarks: install
	$(BIN)/python -m benchmarks $(ARGS)

# The tests, with the lowest version of each library that pyproject.toml allows.
lowest: install
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip compile --quiet --python $(BIN)/python --resolution lowest-direct pyproject.toml -o .venv/lowest/pins.txt
	$(BIN)/uv pip install --quiet --python .venv/lowest --constraint .venv/lowest/pins.txt --editable '.[dev]'
	.venv/lowest/bin/pytest $(ARGS)

lock: install
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate pyproject.toml -o requirements.txt
