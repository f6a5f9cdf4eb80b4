PYTHON ?= python3
BIN = .venv/bin
BENCH = PYTHONDONTWRITEBYTECODE= $(BIN)/python

.PHONY: demo test check bench accuracy

demo: .venv/base
	$(BIN)/flickcue demo

test: .venv/dev
	$(BIN)/pytest --numprocesses auto --dist loadfile --no-loadscope-reorder

check: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# With SETS=folder, accuracy on the public data sets in it is measured too.
bench: .venv/bench
	$(BENCH) benchmarks/all.py $(SETS)

# Accuracy alone. SECTIONS="headlines confidence" picks some of its tables.
accuracy: .venv/bench
	$(BENCH) benchmarks/accuracy.py $(SETS) $(SECTIONS)

.venv/base: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/dev .venv/bench: .venv/base
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$(@F)]"
	touch $@
