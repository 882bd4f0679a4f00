PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test quick check

run: .venv/requirements.done
	$(BIN)/python -m ordinal_lab $(ARGS)

test: .venv/requirements-dev.done
	$(BIN)/python -m pytest $(ARGS)

quick: .venv/requirements-dev.done
	OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --ignore tests/browser $(ARGS)

check: .venv/requirements-dev.done node_modules/.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome check --error-on-warnings
	node_modules/.bin/tsc --checkJs

.venv/%.done: %.txt requirements.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --disable-pip-version-check -r $<
	touch $@

node_modules/.done: package.json
	npm install --no-audit --no-fund
	touch $@
