"""The `lanecurve` command, and `python -m lanecurve`, in a process of their own."""

import gc
import sys

from lanecurve.cli import main


class _WithoutPandas:
    """pyarrow imports pandas, if it can, at its first array: a third of a second that no file needs."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("the lanecurve command does not load pandas", name=name)


def _run() -> int:
    words = sys.argv[1:]
    if words[:1] in (["verify"], ["tally"]) and not any(word.startswith("--scheduler") for word in words):
        sys.meta_path.insert(0, _WithoutPandas())
        gc.set_threshold(100_000)  # imports make many objects and no garbage
    return main()


if __name__ == "__main__":
    sys.exit(_run())
