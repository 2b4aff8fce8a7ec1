.PHONY: demo test install lint

demo: install
	@scripts/install-programs redis-server
	.venv/bin/nightporter demo

test: install
	@scripts/install-programs redis-server ffmpeg mosquitto chromium mediamtx
	PATH="$(CURDIR)/.venv/bin:$(CURDIR)/.tools/bin:$$PATH" pytest --numprocesses 3 --dist loadfile

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

install: .venv/installed

.venv/installed: pyproject.toml
	@scripts/install-python
	@touch $@
