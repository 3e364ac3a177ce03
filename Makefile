PYTHON ?= python3
BIN := .venv/bin
# The lowest numpy that pyproject.toml allows. A test checks that it gives the same bits.
OLDEST_NUMPY := numpy==2.1.0; python_version < "3.14"
FILM_PACKAGES := libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri
WINDOW_TEST_PACKAGES := libglx-mesa0 libopenal1 xvfb xdotool
BROWSER_PACKAGES := chromium chromium-driver

# The tests' packages are compiled as they are first imported, since most of their files never are.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-packages lint types pytest perf fuzz soak compat pi

demo: .venv/installed
	@tools/need-packages $(FILM_PACKAGES)
	@mkdir -p bench-runs
	$(BIN)/python -m engine --seed 7 --movie "$$(mktemp -d bench-runs/demo-XXXX)/hunt.mp4"

# Installs side by side, and then checks side by side. Every check runs, and any that fails fails the whole.
test:
	@$(MAKE) --no-print-directory --jobs .venv/dev-installed test-packages pi INSTALL_PI=--if-possible
	@$(MAKE) --no-print-directory --jobs --keep-going lint types pytest

test-packages: | $(BIN)/pip
	@tools/need-packages $(FILM_PACKAGES) $(WINDOW_TEST_PACKAGES) $(BROWSER_PACKAGES) bubblewrap

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports

types: .venv/dev-installed
	$(BIN)/mypy

pytest: .venv/dev-installed
	$(BIN)/pytest -n auto --maxprocesses 8 --dist worksteal

perf: .venv/installed
	$(BIN)/pip install --quiet --editable '.[gym,benchmark]'
	$(BIN)/pip install --quiet --no-deps 'PyFlyt>=0.29'
	@tools/need-packages $(FILM_PACKAGES) chromium
	$(BIN)/python -m compileall -q assets bench components content engine systems
	$(BIN)/python -m tools.perf $(PERF)

fuzz: .venv/installed
	$(BIN)/pip install --quiet --editable '.[fuzz]'
	$(BIN)/python -m tools.fuzz $(FUZZ)

soak: .venv/installed
	$(BIN)/python -m tools.soak $(SOAK)

compat:
	$(PYTHON) tools/compat.py

pi: .pi-runtime/pi

.pi-runtime/pi: tools/install-pi
	tools/install-pi $(INSTALL_PI)

$(BIN)/pip:
	$(PYTHON) -m venv .venv || { tools/need-packages python3-venv && $(PYTHON) -m venv .venv; }

.venv/installed: pyproject.toml engine/protocol/release.py | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/dev-installed: pyproject.toml engine/protocol/release.py Makefile | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[dev,cluster,gym]'
	$(BIN)/pip install --quiet --no-compile --upgrade --target .venv/oldest-numpy '$(OLDEST_NUMPY)'
	@touch .venv/installed $@
