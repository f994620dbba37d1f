# Each target installs what it lacks, and says so first.
.PHONY: demo test test-fast test-python lint cross-check wine-test docker-test dist

# Wins a 25x25 game on the practice site.
demo:
	@scripts/setup.sh cc browser
	cargo run --locked -- play --practice --size 25x25 --difficulty easy

# All tests, with real games in Chrome and Firefox, and the checks of the Python package.
test:
	@scripts/setup.sh cc chrome firefox xvfb pulseaudio ntfy prometheus nginx caddy latex
	cargo test --locked
	scripts/python-test.sh

# The tests of the Rust code that need no browser.
test-fast:
	@scripts/setup.sh cc latex
	cargo test --locked --lib --test cli --test compat --test solvers --test generator
	cargo test --locked --doc

# Ruff, mypy and the tests of the Python package.
test-python:
	scripts/python-test.sh

lint:
	scripts/lint.sh

# Type-checks the code for macOS and Windows.
cross-check:
	scripts/cross-check.sh

# Builds for Windows, and runs the tests and some games under Wine.
wine-test:
	scripts/wine-test.sh

# Makes this machine's release archive in target/dist.
dist:
	@scripts/setup.sh cc
	scripts/dist.sh

# Builds the image, and runs the Compose file against the practice service.
docker-test:
	docker/test.sh
