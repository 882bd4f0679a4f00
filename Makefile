PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check
# One test runs on each core, so threads inside BLAS would only wait for each other.
# The tests start hundreds of Pythons, which must not each compile the sources again.
PYTEST := PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n logical --dist worksteal

.PHONY: run test quick check

run: .venv/requirements.done
	$(BIN)/python -m ordinal_lab $(ARGS)

test: .venv/requirements-dev.done
	$(PYTEST) $(ARGS)

quick: .venv/requirements-dev.done
	$(PYTEST) --ignore tests/browser $(ARGS)

check: .venv/requirements-dev.done node_modules/.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome check --error-on-warnings
	node_modules/.bin/tsc --checkJs

.venv/requirements.done: requirements.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) -r $<
	touch $@

.venv/requirements-dev.done: requirements-dev.txt requirements.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) -r $<
	touch $@

node_modules/.done: package.json
	npm install --no-audit --no-fund
	touch $@
