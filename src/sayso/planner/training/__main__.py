"""Rebuilds the heads that ship in the package."""

import os


def main() -> None:
    # The matrices are small, so more threads only spin. numpy reads this when it is first imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from sayso.planner import heads
    from sayso.planner.training.build import build

    build(report=print).save()
    print(f"Wrote {heads.PATH} ({heads.PATH.stat().st_size / 1e6:.2f} MB)")


if __name__ == "__main__":
    main()
