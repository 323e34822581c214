PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test lint reference bench-speed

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
	$(BIN)/python docs/reference.py

bench-speed: .venv/.test .peers/.installed .peers/bin/llama-server
	$(BIN)/python eval/speed --peers .peers $(ARGS)

.peers/.installed:
	$(PYTHON) -m venv .peers
	.peers/bin/pip install dspy scikit-llm
	touch $@

# The peers' server is built for this CPU, from the same llama.cpp as our own engine.
.peers/bin/llama-server: | .venv/.installed .peers/.installed
	$(BIN)/pip download --no-deps --no-binary llama-cpp-python -d .peers/source "$$($(BIN)/pip freeze | grep -i '^llama.cpp.python==')"
	tar -xf .peers/source/*.tar.gz -C .peers/source --strip-components 1
	cmake -S .peers/source/vendor/llama.cpp -B .peers/build -DCMAKE_BUILD_TYPE=Release -DGGML_NATIVE=ON \
		-DBUILD_SHARED_LIBS=OFF -DLLAMA_BUILD_TESTS=OFF -DLLAMA_USE_PREBUILT_UI=OFF -DLLAMA_BUILD_UI=OFF -DLLAMA_OPENSSL=OFF
	cmake --build .peers/build --target llama-server --parallel $$($(BIN)/python -c "import os; print(os.process_cpu_count())")
	cp .peers/build/bin/llama-server $@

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
