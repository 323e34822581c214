PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test lint reference

demo: .venv/.installed
	$(BIN)/promptclf review examples/sponsorship-agreement.txt

test: .venv/.test
	$(BIN)/python -m pytest

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict promptclf
	$(BIN)/lint-imports

reference: .venv/.installed
	$(BIN)/python -m typer --app app promptclf.cli utils docs --name promptclf --title Commands --output docs/commands.md

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -e .
	touch $@

.venv/.test: .venv/.installed
	$(BIN)/pip install -e ".[test]"
	touch $@

# mypy reads the types of the optional libraries, which the test extra installs.
.venv/.lint: .venv/.test
	$(BIN)/pip install -e ".[lint]"
	touch $@
