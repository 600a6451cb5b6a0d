"""Whether `neon` or `portable` should be the default on Arm, by llvm-mca's models of recent cores.

As estimates.py, but it needs llvm-mca 22, such as that in conda-forge's llvm-tools.
"""

from estimates import ARM, OPERATIONS, cycles, functions, trace

CPUS = ("cortex-a72", "neoverse-n1", "neoverse-n2", "neoverse-v1", "neoverse-v2", "ampere1")
SHOWN = {
    title: f"operation{i}"
    for i, (title, _, _) in enumerate(OPERATIONS)
    if title in ("doubling", "X25519 step")
}


def cycles_a_row(backend: str, lanes: int, function: str, cpu: str) -> float:
    compiler, architecture = ARM
    return cycles(trace(functions(backend, compiler), function), architecture, cpu) / lanes


if __name__ == "__main__":
    print("| `portable` over `neon`, in cycles |", " | ".join(CPUS), "|")
    print("|---|" + "--:|" * len(CPUS))
    for title, function in SHOWN.items():
        ratios = [
            cycles_a_row("portable", 1, function, cpu) / cycles_a_row("neon", 2, function, cpu)
            for cpu in CPUS
        ]
        print(f"| {title} |", " | ".join(f"{ratio:.2f}" for ratio in ratios), "|")
