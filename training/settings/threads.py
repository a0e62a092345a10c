"""Sets the CPU's threads. It must run before torch is imported, when OpenMP reads the settings."""

import os

import joblib
import psutil

# Enough to bridge the gap between two operations. GNU OpenMP's own default is 300,000.
_SPINS = 1000


def share_cores() -> None:
    """Use every core that the process may have, and leave a core to others while waiting on it.

    A thread that spins holds the core that its partner needs, whenever another program is busy.
    """
    if not os.environ.keys() & {"OMP_WAIT_POLICY", "GOMP_SPINCOUNT"}:
        os.environ.update(OMP_WAIT_POLICY="PASSIVE", GOMP_SPINCOUNT=str(_SPINS))
    is_alone = os.environ.get("WORLD_SIZE", "1") == "1"
    if is_alone and ("OMP_NUM_THREADS" not in os.environ or _is_launchers_default()):
        # This count obeys the process's affinity and a container's quota.
        os.environ["OMP_NUM_THREADS"] = str(joblib.cpu_count(only_physical_cores=True))


def _is_launchers_default() -> bool:
    """Tell whether `accelerate launch`, and not the user, asked for one thread."""
    if os.environ["OMP_NUM_THREADS"] != "1" or "ACCELERATE_USE_CPU" not in os.environ:
        return False
    process = psutil.Process()
    try:
        # In a venv on Windows, the parent only redirects to the real Python, with our arguments.
        arguments = process.cmdline()[1:]
        launcher = next((p for p in process.parents() if p.cmdline()[1:] != arguments), None)
        if launcher is None:
            return False
        command, environment = " ".join(launcher.cmdline()), launcher.environ()
    except psutil.Error:
        return False  # The launcher would be a process of this user's, and so readable.
    is_chosen = "OMP_NUM_THREADS" in environment or "threads-per" in command.replace("_", "-")
    return "accelerate" in command and "launch" in command and not is_chosen
