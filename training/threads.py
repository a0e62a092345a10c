"""Undoes the default of `accelerate launch`, which holds even a lone process to one thread."""

import os

import psutil
import torch


def use_every_core() -> None:
    """Use all cores if the launcher, and not the user, asked for one thread."""
    process = psutil.Process()
    launcher = process.parent()
    try:
        if os.environ.get("OMP_NUM_THREADS") != "1" or launcher is None:
            return
        command, environment = " ".join(launcher.cmdline()), launcher.environ()
    except psutil.Error:
        return  # The launcher would be a process of this user's, and so readable.
    is_launcher = "accelerate" in command and "launch" in command
    is_chosen = "OMP_NUM_THREADS" in environment or "threads-per-process" in command.replace(
        "_", "-"
    )
    if is_launcher and not is_chosen and "ACCELERATE_USE_CPU" in os.environ:
        cores = psutil.cpu_count(logical=False) or 1
        allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else cores
        torch.set_num_threads(min(cores, allowed))
