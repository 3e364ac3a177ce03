PYTHON ?= python3
BIN := .venv/bin
# The lowest numpy that pyproject.toml allows. A test checks that it gives the same bits.
OLDEST_NUMPY := numpy==2.1.0; python_version < "3.14"
FILM_PACKAGES := libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri
WINDOW_TEST_PACKAGES := libglx-mesa0 libopenal1 xvfb xdotool
BROWSER_PACKAGES := chromium chromium-driver

.PHONY: demo test perf fuzz soak compat pi

demo: .venv/installed
	@tools/need-packages $(FILM_PACKAGES)
	@mkdir -p bench-runs
	$(BIN)/python -m engine --seed 7 --movie "$$(mktemp -d bench-runs/demo-XXXX)/hunt.mp4"

test: .venv/dev-installed
	@$(MAKE) --no-print-directory pi INSTALL_PI=--if-possible
	@tools/need-packages $(FILM_PACKAGES) $(WINDOW_TEST_PACKAGES) $(BROWSER_PACKAGES) bubblewrap
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m compileall -q assets bench components content engine systems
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

.venv/installed: pyproject.toml engine/protocol/release.py
	$(PYTHON) -m venv .venv || { tools/need-packages python3-venv && $(PYTHON) -m venv .venv; }
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/dev-installed: .venv/installed Makefile
	$(BIN)/pip install --quiet --editable '.[dev,cluster,gym]'
	$(BIN)/pip install --quiet --upgrade --target .venv/oldest-numpy '$(OLDEST_NUMPY)'
	@touch $@
