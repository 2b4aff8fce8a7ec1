"""Prints the project's dependencies, less those that only workers, training and evaluation need."""

import tomllib
from pathlib import Path

HEAVY = (
    "diskcache",
    "num2words",
    "openvino",
    "safetensors",
    "scikit",
    "sentence",
    "timm",
    "torch",
    "transformers",
    "ultra",
)

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
print(*(it for it in project["dependencies"] if not it.startswith(HEAVY)), sep="\n")
