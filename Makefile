PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint benchmarks lock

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
	$(BIN)/pytest $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: install
	$(BIN)/python -m benchmarks $(ARGS)

lock: install
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate pyproject.toml -o requirements.txt
