# Targets make .venv on first use. In a conda environment, `make test VENV=$CONDA_PREFIX` uses that.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.course-installed

.PHONY: lab demo test lint build bench

lab: $(INSTALLED)
	$(BIN)/jupyter lab --allow-root course/00_getting_started.ipynb

demo: $(INSTALLED)
	$(BIN)/autograde demo --class-dir demo-class

# nbval compares the outputs stored in solutions/. course/ stores none, so it only has to run.
# Tests run in parallel, so each gets one thread for its linear algebra.
test: $(INSTALLED)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist loadfile \
		--nbval --nbval-current-env tests solutions/[0-9]*.ipynb course/[0-9]*.ipynb

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

build: $(INSTALLED)
	$(BIN)/autograde build

bench: $(INSTALLED)
	$(BIN)/python -m pip install --quiet --editable '.[bench]'
	$(BIN)/python -m benchmarks.lessons
	$(BIN)/python -m benchmarks.commands
	$(BIN)/python -m benchmarks.algorithms
	$(BIN)/python -m benchmarks.grading

$(INSTALLED): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --editable '.[test]'
	touch $@
