"""Sets the number of CPU threads. OpenMP reads its settings when torch is first imported."""

import os

import joblib
import psutil

# How long an idle thread spins before it sleeps. This is enough to bridge the gap between two
# tensor operations. GNU OpenMP's default is 300,000.
_SPIN_COUNT = 1000


def share_cores() -> None:
    """Use every core that the process is allowed, and make idle threads sleep soon.

    When another program is busy, a spinning thread occupies the core that a working thread needs.
    """
    if not os.environ.keys() & {"OMP_WAIT_POLICY", "GOMP_SPINCOUNT"}:
        os.environ.update(OMP_WAIT_POLICY="PASSIVE", GOMP_SPINCOUNT=str(_SPIN_COUNT))
    is_only_process = os.environ.get("WORLD_SIZE", "1") == "1"
    if is_only_process and ("OMP_NUM_THREADS" not in os.environ or _is_launchers_default()):
        # This count obeys the process's affinity and a container's quota.
        os.environ["OMP_NUM_THREADS"] = str(joblib.cpu_count(only_physical_cores=True))


def _is_launchers_default() -> bool:
    """Tell whether `accelerate launch`, and not the user, asked for one thread."""
    if os.environ["OMP_NUM_THREADS"] != "1" or "ACCELERATE_USE_CPU" not in os.environ:
        return False
    process = psutil.Process()
    try:
        # In a venv on Windows, the parent is a stub with the same arguments, so it is skipped.
        arguments = process.cmdline()[1:]
        launcher = next(parent for parent in process.parents() if parent.cmdline()[1:] != arguments)
        command, environment = " ".join(launcher.cmdline()), launcher.environ()
    except (StopIteration, psutil.Error):
        return False  # There is no parent, or it is another user's and so is not the launcher.
    user_chose = "OMP_NUM_THREADS" in environment or "threads-per" in command.replace("_", "-")
    return "accelerate" in command and "launch" in command and not user_chose
