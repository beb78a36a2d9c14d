"""The entry point. `emit` is dispatched before anything else is imported."""

import os
import sys


def main() -> None:
    if sys.argv[1:2] == ["emit"] and "--help" not in sys.argv:
        try:
            from hookd.hook.emit import emit

            emit(sys.argv[2:])
        finally:
            # Exit 2 would block the person's prompt, and tearing down the interpreter is waste.
            os._exit(0)

    from hookd.cli.main import run

    run()


if __name__ == "__main__":
    main()
