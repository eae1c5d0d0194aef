PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/python -m pip install --quiet

.PHONY: run test lint bench pictures requirements

run: .venv/has-app
	$(BIN)/streamlit run app.py $(FLAGS)

test: .venv/has-test
	$(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal $(FLAGS)

lint: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(FLAGS)

# The pictures of the home page and the README, taken from the running dashboard.
pictures: .venv/has-test
	$(BIN)/python -m benchmarks.pictures

# Pins the dependencies of pyproject.toml for every platform. Needs uv.
requirements:
	uv pip compile pyproject.toml --universal --python-version 3.11 --no-header --no-annotate --quiet -o requirements.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-app: requirements.txt | $(BIN)/python
	$(INSTALL) -r requirements.txt
	touch $@

.venv/has-%: requirements.txt pyproject.toml | $(BIN)/python
	$(INSTALL) -r requirements.txt -e ".[$*]"
	touch $@
