"""`python -m models.export SOURCE FOLDER` converts a detector for OpenVINO.

It is a process of its own, so that torch's memory and ultralytics' patches end with it.
"""

import json
import sys
from pathlib import Path

import openvino as ov
import torch

from models.hub import first_line
from models.openvino_network import NAMES_FILE, NETWORK_FILE
from models.torch_network import load_module


def export(source: Path, folder: Path) -> None:
    module = load_module(source)
    example = torch.zeros((1, 192, 320, 3), dtype=torch.uint8)
    any_size = {1: torch.export.Dim.DYNAMIC, 2: torch.export.Dim.DYNAMIC}
    program = torch.export.export(module, (example,), dynamic_shapes=(any_size,))
    network = ov.convert_model(program, input=[([1, -1, -1, 3], ov.Type.u8)])
    folder.mkdir()
    ov.save_model(network, folder / NETWORK_FILE, compress_to_fp16=False)
    (folder / NAMES_FILE).write_text(json.dumps(module.names))


if __name__ == "__main__":
    try:
        export(Path(sys.argv[1]), Path(sys.argv[2]))
    except Exception as error:
        sys.exit(first_line(error))
