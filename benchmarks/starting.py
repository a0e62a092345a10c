"""How long a new Python takes to give its first frame from an export."""

import argparse
import subprocess
import sys

from sgsrl.benchmarks.timing import median_seconds

SCRIPT = "import sys, sgsrl; assert sgsrl.load(sys.argv[1])('Ravi sold the van.')[0]['frames']"


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", help="an export's folder")
command = [sys.executable, "-I", "-c", SCRIPT, parser.parse_args().model]
print(f"{median_seconds(lambda: subprocess.run(command, check=True), 7):.2f} s, median of 7")
