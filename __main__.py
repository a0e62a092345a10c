"""Run the `sgsrl` command as `python -m sgsrl`."""

from .cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
